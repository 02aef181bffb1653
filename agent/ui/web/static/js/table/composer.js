// One box for whatever the Overseer enters, with the words that make it a command.

import { fill, h } from "../dom.js";
import { field, form, select } from "../widgets.js";

const MODES = {
  post: {
    label: "Enter a post",
    example: "She ducks behind the pump. If the dog charges, she fires.",
    line: (text, who) => `${who}: ${text}`,
  },
  add: {
    label: "Add a character",
    example: "Paste a sheet, or name one: juno, pell, sable or ox",
    line: (text) => `add ${text}`,
  },
  foe: { label: "Bring on foes", example: "raider x2", line: (text) => `foe ${text}` },
  check: {
    label: "Call a check",
    example: "lockpick hard",
    line: (text, who) => `check ${who} ${text}`,
  },
  override: {
    label: "Override",
    example: "hp 12, or: weapon=machete bleeding=0",
    line: (text, who) => `set ${who} ${text}`,
  },
  narrate: {
    label: "Narrate",
    example: "Your own words for the post",
    line: (text) => `narrate ${text}`,
  },
  command: { label: "Any command", example: "scene The mill", line: (text) => text },
};

export function composer(command) {
  const modes = Object.entries(MODES).map(([id, { label }]) => [id, label]);
  const mode = select(modes, { onchange: adapt });
  const who = select([]);
  const whose = field("Who", who);
  const text = h("textarea", { rows: 2, required: true, onkeydown: shortcut });

  function adapt() {
    const { example, line } = MODES[mode.value];
    text.placeholder = example;
    whose.hidden = line.length < 2;
  }

  function shortcut({ key, ctrlKey, metaKey }) {
    if (key === "Enter" && (ctrlKey || metaKey)) element.requestSubmit();
  }

  function show({ stages }) {
    const [names, chosen] = [stages.flatMap(({ seats }) => seats.map((each) => each.sheet.name)), who.value];
    fill(who, names.map((name) => h("option", { selected: name === chosen }, name)));
    if (!names.length) mode.value = "add";
    adapt();
  }

  function open(wanted, name, words) {
    [mode.value, who.value, text.value] = [wanted, name, words];
    adapt();
    text.focus();
  }

  const element = form(
    () => command(MODES[mode.value].line(text.value, who.value), () => (text.value = "")),
    h("div.row", field("What", mode), whose),
    h("div.entering", field("Text", text), h("button", { title: "Ctrl-Enter" }, "Enter")),
  );
  element.classList.add("composer");
  return { element, show, open };
}
