// The Overseer's tools: each is a small form that makes one command.

import { h, sentence, titled } from "../dom.js";
import { ask, button, exportLinks, field, menu, select } from "../widgets.js";
import { itemPicker, tick } from "./controls.js";
import { openAdd } from "./add-character.js";

const EXPORTS = {
  markdown: "Every post, in Markdown",
  bbcode: "Every post, in BBCode",
  transcript: "Transcript (holds secrets and seeds)",
};
const named = (ids) => ids.map((each) => [each, titled(each)]);
const number = (value, max) => h("input", { type: "number", min: 1, max, value, required: true });
const pickers = (...fields) => h("div.pickers", fields);

export function toolbar(desk) {
  const tool = (label, open) => button(label, () => open(desk));
  const others = {
    "Move or rest": travel,
    "Make up an item": makeItem,
    "Ask the rules": askRules,
    "Type a command": typeCommand,
  };
  const more = () =>
    menu(
      "More",
      Object.entries(others).map(([label, open]) => tool(label, open)),
      exportLinks(desk.table.campaign, EXPORTS),
    );
  const tools = {
    "Add character": openAdd,
    "Bring on": bringOn,
    Check: check,
    Roll: roll,
    Reward: reward,
    Scene: scene,
  };
  return h(
    "div.table-tools",
    Object.entries(tools).map(([label, open]) => tool(label, open)),
    button("More", more),
  );
}

function people({ stages }, { partyOnly = false } = {}) {
  const seats = stages
    .flatMap((each) => each.seats)
    .filter(({ sheet, side }) => sheet.hp && (side === "party" || !partyOnly));
  return select([
    ["party", "The whole party"],
    ...seats.map(({ sheet }) => [sheet.id, sentence(sheet.name)]),
  ]);
}

function bringOn({ table, send }) {
  const kind = select(
    table.pickers.foes.map(({ id, name, threat }) => [id, `${sentence(name)} (${threat})`]),
    {},
    "raider",
  );
  const [count, name] = [number(1, 12), h("input", { maxlength: 36, placeholder: "Optional" })];
  const side = select([
    ["foe", "A foe"],
    ["npc", "A bystander"],
  ]);
  const range = select(named(["short", "intermediate", "long"]));
  const pronoun = select([["", "They or it"], ...named(["he", "she"])]);
  const hidden = tick("Hidden from the party");
  const body = [
    pickers(field("Kind", kind), field("How many", count), field("Name", name)),
    pickers(field("As", side), field("Range", range), field("Pronoun", pronoun)),
    hidden.element,
  ];
  ask("Bring on", body, "Bring on", () => {
    const called = name.value.trim() || table.pickers.foes.find(({ id }) => id === kind.value).name;
    const fields = {
      like: kind.value,
      range: range.value,
      pronoun: pronoun.value,
      hidden: hidden.checked() && "yes",
    };
    const given = Object.entries(fields).filter(([, value]) => value);
    return send(
      `${side.value} ${called} x${count.value} ${given.map((each) => each.join("=")).join(" ")}`,
      { quiet: true },
    );
  });
}

function check({ table, send }) {
  const [who, task] = [people(table), select(named(table.pickers.tasks), {}, "notice")];
  const difficulty = select([["", "Plain"], ...named(["easy", "normal", "hard"])]);
  const bonus = h("input", { type: "number", min: -20, max: 20, value: 0 });
  const secret = tick("In secret");
  const fields = pickers(
    field("Who", who),
    field("Skill", task),
    field("Difficulty", difficulty),
    field("Bonus", bonus),
  );
  ask("Call a check", [fields, secret.element], "Roll", () => {
    const edge = Number(bonus.value) ? `${bonus.value > 0 ? "+" : ""}${Number(bonus.value)}` : "";
    return send(`check ${who.value} ${task.value} ${difficulty.value} ${edge}${secret.word()}`, {
      quiet: secret.checked(),
    });
  });
}

function roll({ send }) {
  const [dice, why] = [
    h("input", { value: "1d20", required: true }),
    h("input", { maxlength: 80 }),
  ];
  const secret = tick("In secret");
  ask(
    "Roll dice",
    [pickers(field("Dice", dice), field("What for", why)), secret.element],
    "Roll",
    () => send(`roll ${dice.value} ${why.value}${secret.word()}`, { quiet: secret.checked() }),
  );
}

function reward({ table, send }) {
  const [who, count] = [people(table, { partyOnly: true }), number(50, 1_000_000)];
  const what = itemPicker(table.pickers, {
    onchange: () => (count.value = ["xp", "caps"].includes(what.value) ? 50 : 1),
  });
  what.prepend(
    h("option", { value: "xp", selected: true }, "XP"),
    h("option", { value: "caps" }, "Caps"),
  );
  what.value = "xp";
  const secret = tick("Keep it out of the post");
  const fields = pickers(field("Who", who), field("What", what), field("How many each", count));
  ask("Reward", [fields, secret.element], "Give", () =>
    send(`give ${who.value} ${count.value} ${what.value}${secret.word()}`),
  );
}

function scene({ send }) {
  const title = h("input", { maxlength: 80, required: true });
  const hint =
    "Once dice have been rolled, this closes the scene for good, and the next post reveals its seed.";
  ask("A new scene", field("Title", title, hint), "Open it", () => send(`scene ${title.value}`));
}

function travel(desk) {
  const { table, send } = desk;
  const [who, where] = [people(table), select([["", "Stay here"], ...table.pickers.places])];
  const made = h("input", { maxlength: 36 });
  const hours = h("input", { type: "number", min: 0, max: 720, value: 0 });
  const body = [
    pickers(field("Who", who), field("To", where), field("Or a new place", made)),
    field("Hours that the party then rests", hours),
  ];
  ask("Move or rest", body, "Go", async () => {
    const name = made.value.trim();
    if (name && !desk.table.pickers.places.some(([, known]) => known === name))
      await send(`place ${name}`);
    if (name || where.value) await send(`move ${who.value} to ${name || where.value}`);
    if (Number(hours.value)) await send(`rest ${hours.value}`);
  });
}

function makeItem({ table, send }) {
  const name = h("input", { maxlength: 36, required: true });
  const like = itemPicker(table.pickers, {}, "", "Nothing: it has no numbers");
  ask("Make up an item", pickers(field("Name", name), field("Works like", like)), "Make it", () =>
    send(`item ${name.value} ${like.value ? `like=${like.value}` : "caps=0"}`),
  );
}

function askRules({ send }) {
  const question = h("input", { required: true });
  const hint = "Name one of the party to use their sheet.";
  ask("Ask the rules", field("Question", question, hint), "Ask", () =>
    send(`rule ${question.value}`),
  );
}

function typeCommand({ send }) {
  const line = h("textarea", { rows: 3, required: true, placeholder: "help" });
  ask("Type a command", field("Command", line), "Run", () => send(line.value));
}
