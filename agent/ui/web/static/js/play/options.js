// What could be done next, numbered as in the terminal, with the odds of each.

import { h } from "../dom.js";
import { once } from "../widgets.js";

const GROUPS = {
  answer: "Answer",
  fight: "Fight",
  story: "Try",
  talk: "Talk",
  go: "Go",
  gear: "Do",
  craft: "Make",
  trade: "Trade",
  train: "Train",
};
const MOST_UNFOLDED = 8;
const unfolded = new Set();

export function options(game, play) {
  const numbered = game.options.map((each, index) => ({ ...each, number: index + 1 }));
  const groups = [...new Set(numbered.map((each) => each.group))];
  const choice = ({ number, label, chance, command }) =>
    h(
      "button.option",
      { type: "button", onclick: once(() => play(command)) },
      h("span.number", number),
      h("span.label", label),
      chance && h("span.chance", { vars: { share: chance } }, chance),
    );
  const row = (group) => {
    const buttons = numbered.filter((each) => each.group === group).map(choice);
    const title = GROUPS[group] ?? group;
    const long = buttons.length > MOST_UNFOLDED && ["trade", "craft", "train"].includes(group);
    return h(
      "div.group",
      { role: "group", "aria-label": title, "data-group": group },
      h("span.group-name", { "aria-hidden": true }, title),
      long ? folded(group, buttons) : h("div.choices", buttons),
    );
  };
  return h("section.options", h("h2.unseen", "Options"), groups.map(row));
}

function folded(group, buttons) {
  const ontoggle = ({ target }) => (target.open ? unfolded.add(group) : unfolded.delete(group));
  return h(
    "details",
    { open: unfolded.has(group), ontoggle },
    h("summary", `${buttons.length} choices`),
    h("div.choices", buttons),
  );
}
