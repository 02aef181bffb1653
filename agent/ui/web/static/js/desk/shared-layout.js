// What the desk's pages share: their tabs, the choice of rules, and bar charts.

import { get } from "../api.js";
import { h } from "../dom.js";
import { field, screen, select } from "../widgets.js";

const TABS = { Rulings: "desk", Forecast: "forecast", Rulebook: "rulebook" };
let lastChosen;

export function deskScreen(title, lead, ...children) {
  const tab = ([name, page]) => h("a", { href: `#/${page}`, "aria-current": name === title }, name);
  const tabs = h("nav.tabs", { "aria-label": "Desk" }, Object.entries(TABS).map(tab));
  return { title, content: screen(tabs, h("h1", title), h("p.lead", lead), children) };
}

/** A choice of rules that is remembered from page to page. */
export async function rulesChooser(onchange, chosen = lastChosen) {
  const { rules } = await get("choices");
  const changed = () => onchange((lastChosen = control.value));
  const control = select(
    rules.map(({ id, title }) => [id, title]),
    { onchange: changed },
    chosen,
  );
  return {
    element: field("Rules", control),
    current: () => rules.find((each) => each.id === control.value),
  };
}

export const percentage = (share) => `${(share * 100).toFixed(1)}%`;

/** Each bar has a label, a value from 0 to 1 and a note, and may have an interval. */
export function bars(caption, rows) {
  const row = ({ label, value, low = value, high = value, note, marked }) =>
    h(
      "tr",
      { "data-marked": marked },
      h("th", { scope: "row" }, label),
      h("td.plot", h("span.bar", { vars: { value, low, high } })),
      h("td", h("b", percentage(value))),
      h("td.dim", note),
    );
  return h("table.bars", h("caption", caption), h("tbody", rows.map(row)));
}
