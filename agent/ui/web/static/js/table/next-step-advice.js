// The table's advice, for someone who has buttons and types no commands.

import { sentence } from "../dom.js";

export const withoutCommands = (text) =>
  text
    .split(/(?<=[.?])\s+/)
    .filter((each) => !each.includes("`"))
    .join(" ") || text.replaceAll("`", "");

export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** The button that moves play on, if there is one, and what the table is waiting for. */
export function nextStep({ stages, draft }) {
  const [seats, intents] = ["seats", "intents"].map((key) => stages.flatMap((each) => each[key]));
  const named = (test) => listed(intents.filter(test).map(({ name }) => sentence(name)));
  const awaited = named(({ source }) => source === "awaited");
  const doubtful = named(({ doubts }) => doubts.length);
  if (!seats.some(({ side }) => side === "party")) return { hint: "Add a character to begin." };
  if (awaited) {
    return { label: "Resolve anyway", line: "resolve anyway", hint: `Waiting for ${awaited}.` };
  }
  if (intents.length) {
    const hint = doubtful ? `Check the reading for ${doubtful}.` : "Everyone is ready.";
    return { label: "Resolve", line: "resolve", hint };
  }
  if (seats.some(({ side, hidden, sheet }) => side === "foe" && sheet.hp && !hidden)) {
    return { label: "Start the fight", line: "fight", hint: "Or enter a post." };
  }
  return { hint: draft.has_news ? "Publish the post when it is ready." : "Enter the next posts." };
}
