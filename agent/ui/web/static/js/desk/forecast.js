// How a fight tends to go, from playing it many times. Forecasts stand side by side.

import { get, post } from "../api.js";
import { announce, fill, h } from "../dom.js";
import { button, field, figures, form, select, worker } from "../widgets.js";
import { bars, deskScreen, percentage, rulesChooser } from "./shared-layout.js";

const RANGES = ["Contact", "Short", "Intermediate", "Long", "Very long"];
const SHEETS = {
  special: "Mae: S5 P7 E6 C4 I5 A8 L5, level 2, small guns, hunting rifle, leathers",
  "2d6": "Mae: Str 7 End 8 Dex 10 Int 6 Cha 5, guns 1, shotgun",
};
const MOST_KEPT = 6;
const results = h("div.forecasts"); // kept from visit to visit
let runs = 0;

export async function forecastPage() {
  const { status, run } = worker();
  const [rules, saved] = await Promise.all([rulesChooser(showSources), get("forecasts/parties")]);
  const foes = h("input", { required: true, maxlength: 400, value: "2 raiders" });
  const range = select([...RANGES.entries()], {}, 1);
  const source = h("select", { onchange: showParty });
  const typed = h("textarea", { rows: 2, maxlength: 3000 });
  const [known, party] = [h("p.dim"), h("div.ticks")];

  function showSources() {
    const { id, foes: names } = rules.current();
    const own = saved.filter((each) => each.rules === id);
    const option = ({ name }) => h("option", { value: name }, name);
    fill(source, h("option", { value: "" }, "Ready-made characters"), own.map(option));
    fill(known, `Foes: ${names.join(", ").replaceAll("-", " ")}.`);
    typed.placeholder = SHEETS[id] ?? "";
    showParty();
  }

  function showParty() {
    const names = saved.find((each) => each.name === source.value)?.party;
    const people = names?.map((id) => ({ id, title: id })) ?? rules.current().characters;
    const box = (id, index) => ({ type: "checkbox", value: id, checked: Boolean(names) || !index });
    const member = ({ id, title }, index) =>
      h("label.tick", h("input", box(id, index)), h("span", title));
    fill(party, people.map(member));
  }

  async function play() {
    const forecast = await post("forecasts", {
      rules: rules.current().id,
      campaign: source.value,
      party: [...party.querySelectorAll(":checked")].map((each) => each.value),
      typed: typed.value.split("\n").filter((line) => line.trim()),
      foes: foes.value,
      bands: Number(range.value),
    });
    results.prepend(report(forecast, rules.current().title, source.value));
    results.children[MOST_KEPT]?.remove();
    announce(`The party wins ${percentage(forecast.win.value)} of the time.`);
  }

  showSources();
  return deskScreen(
    "Forecast",
    "Play a fight hundreds of times before your players meet it. Change a side, and compare.",
    form(
      () => run("Fighting", play),
      h("div.fields", rules.element, field("Foes", foes), field("Starting range", range)),
      known,
      h(
        "fieldset.party",
        h("legend", "Party"),
        h("div.fields", field("From", source)),
        party,
        field("And anyone else, one to a line", typed),
      ),
      h("div.row", h("button.primary", "Run the fights"), status),
    ),
    results,
    h("p.dim", "The party starts unhurt, takes no cover and never runs, so good play does better."),
  );
}

function report(forecast, rules, campaign) {
  const { party, foes, bands, fights, win, any_death: anyDeath, dies, rounds } = forecast;
  const row = (label, estimate) => ({
    label,
    ...estimate,
    note: `${Math.floor(estimate.low * 100)}–${Math.ceil(estimate.high * 100)}%`,
  });
  const rows = [
    { ...row("Party wins", win), marked: true },
    ...party.map((name, index) => row(`${name.split(" ")[0]} dies`, dies[index])),
    ...(party.length > 1 ? [row("Anyone dies", anyDeath)] : []),
  ];
  const counts = [...Map.groupBy(foes, (each) => each)];
  const against = counts.map(([id, all]) => `${id.replaceAll("-", " ")} ×${all.length}`);
  const setting = [rules, campaign, `${RANGES[bands].toLowerCase()} range`].filter(Boolean);
  const remove = { class: "quiet", "aria-label": `Remove forecast ${++runs}` };
  const card = h(
    "article.ruling",
    h("h2.said", `${runs}. ${party.join(", ")} against ${against.join(", ")}`),
    h("p.dim", setting.join(" · ")),
    bars(`${fights} fights, with 95% intervals`, rows),
    figures({ "Rounds, on average": rounds.value.toFixed(1), Undecided: forecast.stalemates }),
    h(
      "div.row",
      button("Remove", () => card.remove(), remove),
    ),
  );
  return card;
}
