// One passage of the story: what was said, the dice, the prose and what changed.

import { h, paragraphs } from "../dom.js";
import { button, tags } from "../widgets.js";

export function passage(told, rules, branchFrom) {
  const { number, turn, is_turn: isTurn, said, rolls, prose, changes, refused, perhaps } = told;
  const label = `Branch from turn ${turn}`;
  const marker = { class: "turn", title: label, "aria-label": label };
  return h(
    "article.passage",
    { "data-refused": refused, "data-number": number },
    told.heading && h("h2.chapter", told.heading),
    said &&
      h(
        "div.asked",
        h("p.said", said),
        isTurn && button(`turn ${turn}`, () => branchFrom(turn), marker),
      ),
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
  { who, mine, name, rule, sides, faces, total, passed, chance, why, price, line, working },
  rules,
) {
  const result = passed === null ? total : passed ? "Pass" : price ? "At a price" : "Fail";
  return h(
    "details.roll",
    { "data-mine": mine, "data-result": passed !== null && result },
    h(
      "summary",
      h(
        "span.dice",
        faces.map((face) => h("span.die", { "data-sides": sides }, face)),
      ),
      h("span.what", h("b", name), h("small", [who, chance, why].filter(Boolean).join(" · "))),
      h("span.result", result),
    ),
    h("p.sum", line),
    price && h("p", `It only just failed, and so it works at a price. ${price}`),
    working.map((each) => h("p", each)),
    rule && h("a", { href: `#/rulebook/${rules}/${rule}` }, "Read the rule"),
  );
}

/** An answer that is no part of the story. A page's rows become a table where they have labels. */
export function aside({ text, page, refused }) {
  const row = (line) => {
    const [, label, rest] = line.match(/^(\S.*?) {2,}(.+)/) ?? [];
    return label ? h("p.labelled", h("b", label), h("span", rest)) : h("p", line || " ");
  };
  return h("div.aside", { "data-refused": refused }, page ? text.split("\n").map(row) : text);
}

/** A passage for a screen reader: once and whole, rather than a word at a time. */
export const spoken = ({ heading, rolls, prose, changes }) =>
  [heading, ...rolls.map((each) => `${each.line}.`), prose, changes.join(". ")].join(" ");
