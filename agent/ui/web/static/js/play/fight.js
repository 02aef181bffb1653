// The range bands, from you outwards, and how everyone in them is faring.

import { counted, h, sentence } from "../dom.js";
import { gauge } from "../widgets.js";

export function battlefield({ fight, sheet }) {
  const band = ({ name, fighters }, index) =>
    h(
      "div.band",
      { "data-empty": index > 0 && !fighters.length },
      h("h3", name),
      index === 0 && fighter({ ...sheet, companion: true }),
      fighters.map((each) => fighter({ ...each, range: each.range !== name && each.range })),
    );
  const lamps = Array.from({ length: fight.actions_left ?? 0 }, () => h("span.lamp"));
  return h(
    "section.battlefield",
    h(
      "div.round",
      h("h2", fight.round === null ? "Danger" : fight.round ? `Round ${fight.round}` : "Ambush"),
      fight.round !== null && h("p", lamps, `${counted(fight.actions_left, "action")} left`),
    ),
    h("div.bands", fight.bands.map(band)),
  );
}

function fighter({ name, hp, max_hp: most, weapon, range, conditions, companion, hostile }) {
  return h(
    "div.fighter",
    { "data-side": companion ? "ours" : hostile ? "theirs" : "down" },
    h("p", h("b", sentence(name)), h("span", `${hp}/${most} HP`)),
    gauge(hp / most),
    h("small", [weapon, range].filter(Boolean).join(" · ")),
    conditions.length > 0 && h("small.conditions", conditions.join(", ")),
  );
}
