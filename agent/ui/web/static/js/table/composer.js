// One box for whatever the Overseer enters, with the words that make it a command.

import { fill, h } from "../dom.js";
import { field, form, select } from "../widgets.js";

const MODES = {
  post: {
    label: "Enter a post",
    named: true,
    example: "She ducks behind the pump. If the dog charges, she fires.",
  },
  add: { label: "Add a character", example: "Paste a sheet, or name one: juno, pell, sable or ox" },
  foe: { label: "Bring on foes", example: "raider x2" },
  check: { label: "Call a check", named: true, example: "lockpick hard" },
  set: { label: "Override", named: true, example: "hp 12, or: weapon=machete bleeding=0" },
  narrate: { label: "Narrate", example: "Your own words for the post" },
  any: { label: "Any command", example: "scene The mill" },
};

export function composer(command) {
  const modes = Object.entries(MODES).map(([id, { label }]) => [id, label]);
  const mode = select(modes, { onchange: adapt });
  const who = select([]);
  const whose = field("Who", who);
  const text = h("textarea", { rows: 2, required: true, onkeydown: shortcut });

  function adapt() {
    const { example, named } = MODES[mode.value];
    text.placeholder = example;
    whose.hidden = !named;
  }

  /** The hints show whole commands, so one typed in full goes as it is. */
  function line() {
    const [verb, words] = [mode.value, text.value.trim()];
    const begins = (lead) => words.toLowerCase().startsWith(lead.toLowerCase());
    if (verb === "post") {
      const signed = [...who.options].some(({ value }) => begins(`${value}:`));
      return signed ? words : `${who.value}: ${words}`;
    }
    if (verb === "any" || begins(`${verb} `)) return words;
    return MODES[verb].named ? `${verb} ${who.value} ${words}` : `${verb} ${words}`;
  }

  function shortcut({ key, ctrlKey, metaKey }) {
    if (key === "Enter" && (ctrlKey || metaKey)) element.requestSubmit();
  }

  function show({ stages }) {
    const [names, chosen] = [
      stages.flatMap(({ seats }) => seats.map((each) => each.sheet.name)),
      who.value,
    ];
    fill(
      who,
      names.map((name) => h("option", { selected: name === chosen }, name)),
    );
    if (!names.length) mode.value = "add";
    adapt();
  }

  function open(wanted, name, words) {
    [mode.value, who.value, text.value] = [wanted, name, words];
    adapt();
    text.focus();
  }

  const element = form(
    () => command(line(), () => (text.value = "")),
    h("div.row", field("What", mode), whose),
    h("div.entering", field("Text", text), h("button", { title: "Ctrl-Enter" }, "Enter")),
  );
  element.classList.add("composer");
  return { element, show, open };
}
