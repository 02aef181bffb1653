// Who is on the stage, and what each will do when the Overseer resolves.

import { h, sentence } from "../dom.js";
import { button, gauge, select } from "../widgets.js";
import { openSheet } from "./sheet.js";
import { openTurn } from "./order-editor.js";
import { withoutCommands } from "./next-step-advice.js";

const SOURCES = { default: "default", proposed: "proposed", awaited: "no post yet" };

export function board(desk) {
  const { stages, secret_rolls: secrets } = desk.table;
  const stage = (each) => [
    h(
      "h2",
      each.name,
      each.round !== null && (each.round ? ` · round ${each.round}` : " · ambush"),
    ),
    h(
      "ul.seats",
      each.seats.map((seat) => !isFallen(seat) && row(desk, seat, each.intents)),
    ),
    fallen(desk, each.seats.filter(isFallen)),
    ground(desk, each),
  ];
  return [
    stages.map(stage),
    secrets.length > 0 && [
      h("h2", "Secret rolls, for your eyes"),
      h(
        "ul.dim",
        secrets.map((each) => h("li", each)),
      ),
    ],
  ];
}

const isFallen = ({ side, condition }) => side !== "party" && condition.startsWith("dead");

function fallen(desk, seats) {
  const name = ({ sheet: { id, name } }) =>
    button(sentence(name), () => openSheet(desk, id), {
      class: "quiet",
      "aria-label": `${name}'s sheet`,
    });
  return seats.length > 0 && h("div.row", h("span.dim", "Dead:"), seats.map(name));
}

function row(desk, { sheet, side, condition, hidden }, intents) {
  const { id, name, hp, max_hp: most } = sheet;
  const intent = intents.find((each) => each.id === id);
  const control = (label, open) =>
    button(label, () => open(desk, id), {
      id: `${label}-${id}`,
      class: "quiet",
      "aria-label": `${label}: ${name}`,
    });
  const verb = side === "party" && (!intent || intent.source === "awaited") ? "Post" : "Change";
  return h(
    "li.seat",
    { "data-source": intent?.source, "data-hidden": hidden },
    h(
      "div.fighter",
      { "data-side": hp ? { foe: "theirs" }[side] : "down" },
      h("p", h("b", sentence(name)), h("small", hidden ? "hidden" : side)),
      gauge(hp / most),
      h("small", condition.replace(/(, unaware)?, hidden$/, "")),
    ),
    h("div.intent", intent && reading(desk, intent)),
    h(
      "div.controls",
      hp > 0 && control(intent || verb === "Post" ? verb : "Act", openTurn),
      control("Sheet", openSheet),
    ),
  );
}

function reading(desk, { id, name, source, actions, steps, said, doubts, locked, question }) {
  const note = locked ? "rolled in advance" : SOURCES[source];
  const quotes = steps.some((each) => each.said) ? steps.map((each) => each.said) : said;
  const accept = () => desk.act(`yes ${id}`, { quiet: true });
  return [
    h("p", sentence(actions.join("; ")) || "Does nothing", note && h("small", ` · ${note}`)),
    [...new Set(quotes)].map((each) => each && h("p.source", h("q", each))),
    doubts.map((each) => h("p.doubt", withoutCommands(each))),
    doubts.length > 0 &&
      source === "post" &&
      button(question ? "Yes, they do" : "That is right", accept, {
        id: `yes-${id}`,
        class: "quiet",
        "aria-label": `${question ? "Yes, they do" : "That is right"}: ${name}`,
      }),
  ];
}

function ground(desk, { ground: things, seats }) {
  const party = seats.filter(({ side, sheet }) => side === "party" && sheet.hp);
  const takers = party.map(({ sheet }) => [sheet.id, sheet.name]);
  const thing = ([id, words]) => {
    const choices = [
      ["", "Give to…"],
      ...(id === "caps" ? [["party", "Share out"]] : []),
      ...takers,
    ];
    const onchange = ({ target }) => desk.act(`loot ${target.value} ${id}`);
    return h("li", h("label", h("span", sentence(words)), select(choices, { onchange })));
  };
  const lying = Object.entries(things);
  return lying.length > 0 && [h("h3", "On the ground"), h("ul.loot", lying.map(thing))];
}
