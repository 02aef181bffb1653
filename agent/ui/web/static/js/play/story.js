// The story: what was said, the dice, the prose and what changed.

import { fill, h, paragraphs } from "../dom.js";
import { tags } from "../widgets.js";

const UNTOLD = { rolls: [], prose: "", changes: [], perhaps: [] };

export function storyLog(rules) {
  const element = h("div.log");
  let drawn = new Map(); // kept between turns, so that an opened dice card stays open
  let arriving = null;
  let journeys = new Map(); // a click on the map is logged as a command, and shown in words
  const draw = (told) => passage({ ...told, said: journeys.get(told.said) ?? told.said }, rules);

  function show({ story, previously, map }) {
    journeys = new Map(map.map(({ exact, name }) => [exact, `Go to ${name}`]));
    const before = drawn;
    drawn = new Map();
    for (const told of story) {
      const key = `${told.number} ${told.prose}`;
      drawn.set(key, before.get(key) ?? draw(told));
    }
    arriving = null;
    const recap = previously.length > 0 && h("p.previously", `Previously: ${previously.join(" ")}`);
    fill(element, recap, [...drawn.values()]);
  }

  /** Show the turn now being played, or as much of it as is known. */
  function begin(told) {
    arriving?.element.remove();
    arriving = { element: draw({ ...UNTOLD, ...told }), prose: "" };
    arriving.element.classList.add("arriving");
    element.append(arriving.element);
  }

  function extend(prose) {
    arriving.prose += prose;
    fill(arriving.element.querySelector(".prose"), paragraphs(arriving.prose));
  }

  return { element, show, begin, extend, latest: () => element.lastElementChild ?? element };
}

function passage({ said, rolls, prose, changes, refused, perhaps }, rules) {
  return h(
    "article.passage",
    { "data-refused": refused },
    said && h("p.said", said),
    rolls.length > 0 &&
      h(
        "div.rolls",
        rolls.map((each) => diceCard(each, rules)),
      ),
    h("div.prose", paragraphs(prose)),
    perhaps.length > 0 && h("p.dim", `Perhaps: ${perhaps.join(", ")}.`),
    tags(changes),
  );
}

function diceCard(
  { who, mine, name, rule, sides, faces, total, passed, chance, line, working },
  rules,
) {
  const result = passed === null ? total : passed ? "Pass" : "Fail";
  return h(
    "details.roll",
    { "data-mine": mine, "data-result": passed !== null && result },
    h(
      "summary",
      h(
        "span.dice",
        faces.map((face) => h("span.die", { "data-sides": sides }, face)),
      ),
      h("span.what", h("b", name), h("small", [who, chance].filter(Boolean).join(" · "))),
      h("span.result", result),
    ),
    h("p.sum", line),
    working.map((each) => h("p", each)),
    rule && h("a", { href: `#/rulebook/${rules}/${rule}` }, "Read the rule"),
  );
}

export const aside = ({ text, page, refused }) =>
  h(page ? "pre.aside" : "p.aside", { "data-refused": refused }, text);

/** A passage for a screen reader: once and whole, rather than a word at a time. */
export const spoken = (told) =>
  told
    ? [...told.rolls.map((each) => `${each.line}.`), told.prose, told.changes.join(". ")].join(" ")
    : "";
