// How a fight tends to go, from playing it many times.

import { post } from "../api.js";
import { fill, h } from "../dom.js";
import { field, figures, form, select, worker } from "../widgets.js";
import { bars, deskScreen, percentage, rulesChooser } from "./frame.js";

const RANGES = ["Contact", "Short", "Intermediate", "Long", "Very long"];

export async function forecastPage() {
  const { status, run } = worker();
  const rules = await rulesChooser(showKnown);
  const foes = h("input", { required: true, maxlength: 400, value: "2 raiders" });
  const range = select([...RANGES.entries()], {}, 1);
  const [known, result] = [h("p.dim"), h("div", { "aria-live": "polite" })];
  const member = ({ id, title }, index) =>
    h("label.tick", h("input", { type: "checkbox", value: id, checked: !index }), h("span", title));
  const party = h("div.ticks", rules.current().characters.map(member));

  function showKnown() {
    fill(known, `Foes: ${rules.current().foes.join(", ").replaceAll("-", " ")}.`);
  }

  async function play() {
    const forecast = await post("forecasts", {
      rules: rules.current().id,
      party: [...party.querySelectorAll(":checked")].map((each) => each.value),
      foes: foes.value,
      bands: Number(range.value),
    });
    fill(result, report(forecast));
  }

  showKnown();
  return deskScreen(
    "Forecast",
    "Play a fight hundreds of times before your players meet it.",
    form(
      () => run("Fighting", play),
      h("div.fields", rules.element, field("Foes", foes), field("Starting range", range)),
      known,
      h("fieldset", h("legend", "Party"), party),
      h("div.row", h("button.primary", "Run the fights"), status),
    ),
    result,
  );
}

function report({ party, fights, win, any_death: anyDeath, dies, rounds, stalemates }) {
  const row = (label, estimate) => ({
    label,
    ...estimate,
    note: `${percentage(estimate.low)} to ${percentage(estimate.high)}`,
  });
  const rows = [
    { ...row("Party wins", win), marked: true },
    ...party.map((name, index) => row(`${name} dies`, dies[index])),
    ...(party.length > 1 ? [row("Anyone dies", anyDeath)] : []),
  ];
  return h(
    "article.ruling",
    bars(`${fights} fights, with 95% intervals`, rows),
    figures({ "Rounds, on average": rounds.value.toFixed(1), Undecided: stalemates }),
    h("p.dim", "The party takes no cover and never runs, so good play does better."),
  );
}
