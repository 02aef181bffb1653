// Who is on the stage, and what each will do when the Overseer resolves.

import { h, sentence } from "../dom.js";
import { button, gauge } from "../widgets.js";

const SOURCES = {
  post: "posted",
  default: "default",
  proposed: "proposed",
  awaited: "no post yet",
};

/** `open(mode, who, text)` readies the composer. */
export function board({ stages }, open) {
  const seat = ({ sheet: { id, name, hp, max_hp: most }, side, condition }) =>
    h(
      "li.fighter.seat",
      { "data-side": hp ? { foe: "theirs" }[side] : "down" },
      h("p", h("b", sentence(name)), h("small", side)),
      gauge(hp / most),
      h("small", condition),
      button("Override", () => open("set", name, `hp ${hp}`), {
        id: `override-${id}`,
        class: "quiet",
        "aria-label": `Override ${name}`,
      }),
    );
  const intent = ({ id, name, source, actions, commands, doubts, locked }) =>
    h(
      "li.intent",
      { "data-source": source },
      h(
        "p",
        h("b", sentence(name)),
        " ",
        h("small", locked ? "rolled in advance" : SOURCES[source]),
      ),
      h(
        "div",
        h("p", sentence(actions.join("; ")) || "Does nothing"),
        doubts.map((each) => h("p.bad", each)),
      ),
      button("Edit", () => open("post", name, source === "awaited" ? "" : commands.join("; ")), {
        id: `edit-${id}`,
        class: "quiet",
        "aria-label": `Edit what ${name} does`,
      }),
    );
  return stages.map(({ name, round, seats, intents }) => [
    h("h2", name, round !== null && (round ? ` · round ${round}` : " · ambush")),
    h("ul.seats", seats.map(seat)),
    intents.length > 0 && [h("h3", "To be resolved"), h("ul", intents.map(intent))],
  ]);
}
