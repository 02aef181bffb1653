// One character's turn: the post, and each action that was read from it, with pickers to mend it.

import { post } from "../api.js";
import { h, refill, sentence, titled } from "../dom.js";
import { discard, kept } from "../unsent-text.js";
import { button, field, menu, select, worker } from "../widgets.js";
import { withoutCommands } from "./next-step-advice.js";

const ACTIONS = {
  "attack once": "Attack",
  "attack twice": "Attack twice",
  "attack aimed": "Aimed attack",
  use: "Use or draw",
  "move cover": "Take cover",
  "move closer": "Close in",
  "move back": "Back away",
  "move flee": "Run away",
  "move hide": "Creep up unseen",
  "move wait": "Wait",
  check: "Skill check",
};
const CUES = { attacks: "attacks", closes: "comes closer", flees: "backs off", moves: "moves" };
const LIMBS = ["left-arm", "right-arm", "left-leg", "right-leg"];

export function seatOf({ stages }, id) {
  const stage = stages.find(({ seats }) => seats.some(({ sheet }) => sheet.id === id));
  const seat = stage.seats.find(({ sheet }) => sheet.id === id);
  return { stage, ...seat, intent: stage.intents.find((each) => each.id === id) };
}

export function openTurn(desk, id) {
  const { status, run } = worker();
  const { sheet, side, intent } = seatOf(desk.table, id);
  const text = h("textarea", { rows: 5, required: true, onkeydown: shortcut }, intent?.post);
  const key = `${desk.path} post ${id}`;
  kept(key, text);
  const stop = button("Stop waiting", () => post(`${desk.path}/stop`, {}), { hidden: true });
  const steps = h("div.stack");
  let notes = [];

  const send = (line, waiting = "Working") =>
    run(waiting, async () => {
      try {
        ({ notes } = await desk.send(line, { quiet: true }));
      } finally {
        show();
      }
    });

  async function read(event) {
    event.preventDefault();
    const before = desk.table;
    stop.hidden = !before.model;
    await send(`post ${id}: ${text.value}`, "Reading");
    if (desk.table !== before) discard(key);
    stop.hidden = true;
  }

  function shortcut({ key, ctrlKey, metaKey }) {
    if (key === "Enter" && (ctrlKey || metaKey)) text.form.requestSubmit();
  }

  const show = () =>
    refill(
      steps,
      reading(desk.table, id, send),
      notes.map((each) => h("p.dim", each)),
    );
  show();
  menu(
    `${sheet.name}'s turn`,
    h(
      "form.wide",
      { onsubmit: read },
      field(side === "party" ? "Their post" : "In words, if you like", text),
      h("div.row", status, stop, h("button.primary", { title: "Ctrl-Enter" }, "Read it")),
    ),
    steps,
  );
}

function reading(table, id, send) {
  const seat = seatOf(table, id);
  const { intent, side, stage, hidden } = seat;
  const isPosted = Boolean(intent) && intent.source !== "awaited";
  const steps = isPosted ? intent.steps : [];
  const own = steps.map(({ doubt }) => doubt);
  const doubts = isPosted ? intent.doubts.filter((each) => !own.includes(each)) : [];
  const control = (label, line) => button(label, () => send(line), { id: line.split(" ")[0] });
  const physical = h("input", { placeholder: "7 13", size: 8, id: "physical" });
  const first = { verb: stage.round === null ? "check" : "attack", fields: {}, timing: "now" };
  return [
    intent?.by_model && h("small", `Read by ${table.model ?? "a model"}.`),
    h(
      "ol.steps",
      steps.map((step, n) => pickers(table, seat, step, n + 1, send)),
    ),
    doubts.map((each) => h("p.doubt", withoutCommands(each))),
    h(
      "div.row.starts",
      isPosted &&
        intent.doubts.length > 0 &&
        control(intent.question ? "Yes, they do" : "That is right", `yes ${id}`),
      control("Add an action", `correct ${id} ${steps.length + 1} ${command(seat, first)}`),
      intent?.condition && control("The condition is met", `trigger ${id}`),
      side === "party" && stage.round !== null && !isPosted && control("Absent", `absent ${id}`),
      steps.length > 0 && !hidden && control("Roll in advance", `advance ${id}`),
      isPosted && intent.source !== "proposed" && control("Take it out", `cancel ${id}`),
    ),
    steps.length > 0 &&
      h(
        "details",
        h("summary", "Physical dice"),
        h(
          "div.one-line",
          field("Faces, in order", physical),
          button("Use", () => send(`dice ${id} ${physical.value}`)),
        ),
      ),
  ];
}

function pickers(table, seat, step, number, send) {
  const { sheet, stage, intent, side } = seat;
  const { verb, fields, timing } = step;
  const when = { now: "", held: intent.condition, otherwise: "otherwise" }[timing];
  const correct = (words, lead = when) =>
    send(`correct ${sheet.id} ${number} ${lead && `${lead}: `}${words}`);
  const picker = (label, choices, chosen, change) => {
    const known = choices.some(([value]) => value === chosen);
    const attributes = { id: `${label}-${number}`, onchange: ({ target }) => change(target.value) };
    const other = known ? [] : [[chosen, label === "Action" ? step.label : sentence(chosen)]];
    return field(label, select([...other, ...choices], attributes, chosen));
  };
  const part = (label, name, choices) =>
    picker(label, choices, fields[name] ?? "", (value) =>
      correct(command(seat, { verb, fields: { ...fields, [name]: value } })),
    );

  function changeAction(value) {
    if (!ACTIONS[value]) return correct(value);
    const [newVerb, way] = value.split(" ");
    const kept = newVerb === verb ? fields : {};
    return correct(command(seat, { verb: newVerb, fields: { ...kept, mode: way, how: way } }));
  }

  const others = stage.seats.filter(
    (each) => each.sheet.id !== sheet.id && !each.hidden && !/^dead/.test(each.condition),
  );
  const people = others.map((each) => [each.sheet.id, sentence(each.sheet.name)]);
  const carried = (...kinds) =>
    sheet.inventory
      .filter(({ kind }) => kinds.includes(kind))
      .map((each) => [each.id, sentence(each.name)]);
  const watched = others.filter((each) => (each.side === "party") !== (side === "party"));
  const times = [
    ["", "Now"],
    ...watched.flatMap(({ sheet: { id, name } }) =>
      Object.entries(CUES).map(([cue, words]) => [`if ${id} ${cue}`, `If ${name} ${words}`]),
    ),
    ...(intent.condition && timing !== "held" ? [["otherwise", "Otherwise"]] : []),
  ];
  const kind =
    { attack: `attack ${fields.mode ?? "once"}`, move: `move ${fields.how}` }[verb] ?? verb;
  const actions = [...Object.entries(ACTIONS), ...(table.pickers.options[sheet.id] ?? [])];
  const weapons = [["", sentence(sheet.weapon)], ...carried("weapon"), ["fists", "Fists"]];
  return h(
    "li",
    step.said && h("p.source", h("q", step.said)),
    h(
      "div.pickers",
      picker("Action", actions, ACTIONS[kind] ? kind : step.command, changeAction),
      (verb === "attack" || kind === "move closer") && part("Target", "target", people),
      verb === "attack" &&
        part(
          "Weapon",
          "weapon",
          weapons.filter(([, name], n) => !n || name !== weapons[0][1]),
        ),
      kind === "attack aimed" &&
        part("Limb", "limb", [["", "Any"], ...LIMBS.map((each) => [each, titled(each)])]),
      verb === "use" && [
        part("Item", "item", [
          ...carried("aid", "weapon", "armour", "trap", "stuff"),
          ...table.pickers.at_hand,
        ]),
        part("On", "on", [["", "Themselves"], ...people]),
      ],
      verb === "check" && [
        part(
          "Skill",
          "task",
          table.pickers.tasks.map((each) => [each, titled(each)]),
        ),
        part("Difficulty", "difficulty", [
          ["", "Plain"],
          ...["easy", "normal", "hard"].map((each) => [each, sentence(each)]),
        ]),
      ],
      picker("When", times, when, (value) => correct(step.command, value)),
    ),
    h(
      "div.row.between",
      h("p", h("b", step.label), step.doubt && h("span.doubt", withoutCommands(step.doubt))),
      button("Remove", () => correct("none", ""), {
        class: "quiet",
        "aria-label": `Remove action ${number}`,
      }),
    ),
  );
}

/** An exact command, with something sensible for whatever has not been picked yet. */
function command({ stage, side, sheet }, { verb, fields }) {
  const foe = stage.seats.find(
    (each) => each.sheet.hp && !each.hidden && (each.side === "party") !== (side === "party"),
  );
  const aid = sheet.inventory.find(({ kind }) => kind === "aid");
  const {
    target = foe?.sheet.id ?? sheet.id,
    item = aid?.id ?? "dressing",
    task = "notice",
  } = fields;
  const { mode = "once", weapon, limb, how, on, difficulty } = fields;
  const wanted = {
    attack: { target, weapon, mode, limb: mode === "aimed" && limb },
    move: { how, target: how === "closer" && target },
    use: { item, on },
    check: { task, difficulty },
  }[verb];
  const given = Object.entries(wanted).filter(([, value]) => value);
  return [verb, ...given.map(([name, value]) => `${name}="${value}"`)].join(" ");
}
