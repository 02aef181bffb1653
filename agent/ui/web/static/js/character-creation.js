// Making a character. The server judges each change, and this shows what it says.

import { post } from "./api.js";
import { counted, fill, h, refill, titled } from "./dom.js";
import { draft, kept } from "./unsent-text.js";
import { button, field, figures, gauge, select } from "./widgets.js";

const ORIGINS = [
  ["wasteland", "The wasteland"],
  ["vault", "A vault"],
];

export function characterMaker(onerror) {
  let terms = {};
  let stats = {}; // as shown
  let skills = {};
  let latest = 0;
  const made = draft("new character", {}); // the stats and skills chosen under each rule set
  const name = kept("new name", h("input", { maxlength: 40, placeholder: "Drifter" }));
  const background = kept("new background", h("input", { maxlength: 400 }));
  const origin = kept("new origin", select(ORIGINS, { onchange: judge }));
  const [scores, perks, outcome] = [h("div"), h("div"), h("div", { "aria-live": "polite" })];

  const typed = () => ({
    name: name.value,
    background: background.value,
    origin: origin.value,
    stats,
    skills,
  });

  async function judge() {
    const request = ++latest;
    const asked = { ...terms, ...typed(), ...made[terms.rules] };
    const verdict = await post("character", asked).catch(onerror);
    if (!verdict || request !== latest) return;
    stats = verdict.stats;
    if (!verdict.fixed) made[terms.rules].stats = stats;
    refill(scores, verdict.points ? bought(verdict) : rolled(verdict));
    refill(
      perks,
      verdict.picks.map(([value, wanted]) => picker(verdict, value, wanted)),
    );
    fill(
      outcome,
      figures(verdict.figures),
      verdict.problems.map((each) => h("p.bad", each)),
      !verdict.problems.length && h("p.good", verdict.warning || "Fit for the wasteland."),
    );
  }

  function bought({ points, lowest, highest }) {
    const left = points - Object.values(stats).reduce((sum, each) => sum + each);
    const step = (stat, by, verb, sign) => {
      const allowed = () => stats[stat] + by >= lowest && stats[stat] + by <= highest;
      const change = () => {
        if (allowed()) stats[stat] += by;
        judge();
      };
      const labels = { "aria-label": `${verb} ${stat}, now ${stats[stat]}` };
      return button(sign, change, {
        id: `${verb}-${stat}`,
        "aria-disabled": !allowed(),
        ...labels,
      });
    };
    const control = (stat) => [
      step(stat, -1, "Lower", "−"),
      h("b", stats[stat]),
      step(stat, 1, "Raise", "+"),
    ];
    const balance = `${counted(Math.abs(left), "point")} ${left < 0 ? "over" : "to spend"}`;
    return statRows(`Stats: ${balance}`, highest, control);
  }

  function rolled({ fixed, highest }) {
    const swap = (stat, score) => {
      const other = Object.keys(stats).find((each) => stats[each] === score);
      [stats[other], stats[stat]] = [stats[stat], score];
      judge();
    };
    const pool = [...new Set(Object.values(stats))].sort((a, b) => b - a).map((n) => [n, n]);
    const control = (stat) => {
      const onchange = ({ target }) => swap(stat, Number(target.value));
      const attributes = { id: `score-${stat}`, "aria-label": titled(stat), disabled: fixed };
      return select(pool, { ...attributes, onchange }, stats[stat]);
    };
    return statRows(`Stats: ${fixed ? "as rolled" : "arrange your rolls"}`, highest, control);
  }

  function statRows(legend, highest, control) {
    const row = (stat) =>
      h("div.stat-row", h("span", titled(stat)), gauge(stats[stat] / highest), control(stat));
    return h("fieldset", h("legend", legend), Object.keys(stats).map(row));
  }

  function picker({ barred, picks }, value, wanted) {
    const box = ([skill, reason]) => {
      const checked = skills[skill] === value;
      const onchange = ({ target }) => {
        if (target.checked) skills[skill] = value;
        else delete skills[skill];
        judge();
      };
      const disabled = Boolean(reason) && !checked;
      const input = h("input", {
        type: "checkbox",
        id: `${skill}-${value}`,
        checked,
        disabled,
        onchange,
      });
      return h("label.tick", input, h("span", titled(skill)), reason && h("small", reason));
    };
    const legend = `Skills: pick ${wanted}${picks.length > 1 ? ` at level ${value}` : ""}`;
    return h("fieldset", h("legend", legend), h("div.ticks", Object.entries(barred).map(box)));
  }

  /** Judge by these rules, house switches and dice. */
  function use(next) {
    ({ stats, skills } = made[next.rules] ??= { stats: {}, skills: {} });
    terms = next;
    judge();
  }

  const element = h(
    "div.workshop",
    h(
      "div.fields",
      field("Name", name),
      field("Where did you grow up?", origin),
      field("Describe yourself in a line", background),
    ),
    h("div.columns", h("div", scores, outcome), perks),
  );
  return { element, typed, use };
}
