// A question's reading as controls. Changing one changes the answer.

import { fillAround, h, refill, sentence } from "../dom.js";
import { button, select } from "../widgets.js";

let forms = 0;

/** `onchange` is given a field's name and its new value, or null. `first` leads the controls. */
export function readingForm(onchange, first) {
  const prefix = `reading-${++forms}`;
  const [grid, doubts] = [h("div.figures-read"), h("div.row")];
  const added = new Set();
  let inputs = new Map();

  function input({ name, kind, value, choices }) {
    const id = `${prefix}-${name}`;
    const current = inputs.get(name);
    if (current === document.activeElement && kind.startsWith("number")) return current;
    const send = (read) => (event) => onchange(name, read(event.target));
    if (kind === "flag") {
      return h("input", { id, type: "checkbox", checked: value, onchange: send((e) => e.checked) });
    }
    if (kind === "choice") {
      const options = name === "asks" || name === "outcome" ? choices : [["", "Not given"], ...choices];
      const chosen = (e) => (e.value === "" ? null : options[e.selectedIndex][0]);
      return select(options, { id, onchange: send(chosen) }, value ?? "");
    }
    if (kind === "numbers") {
      const numbers = (e) => e.value.match(/\d+/g)?.map(Number) ?? null;
      return h("input", { id, value: value?.join(", "), oninput: send(numbers) });
    }
    const number = (e) => (e.value === "" ? null : Number(e.value));
    return h("input", { id, type: "number", value, oninput: send(number) });
  }

  function labelled({ name, label, kind, mark }) {
    const control = inputs.get(name);
    const parts = [h("label", { for: control.id }, sentence(label)), control, mark && h("small", mark)];
    if (!control.isConnected) {
      const attributes = { "data-kind": kind, "data-mark": mark || null, "data-name": name };
      return h("div.figure-read", attributes, parts);
    }
    fillAround(control, parts);
    if (mark) control.parentNode.dataset.mark = mark;
    else delete control.parentNode.dataset.mark;
    return control.parentNode;
  }

  function show(answer) {
    const { controls, reading } = answer;
    const isShown = (each) => each.is_shown || added.has(each.name);
    const shown = controls.filter(isShown);
    inputs = new Map(shown.map((each) => [each.name, input(each)]));
    const add = ({ target: { value: name } }) => {
      added.add(name);
      show(answer);
      inputs.get(name).focus();
    };
    const others = controls.filter((each) => !isShown(each));
    const choices = others.map(({ name, label }) => [name, sentence(label)]);
    choices.sort((a, b) => a[1].localeCompare(b[1]));
    const more = select([["", "Add…"], ...choices], { id: `${prefix}-more`, onchange: add });
    const moreField = h("div.figure-read", h("label", { for: more.id }, "Something else"), more);
    const fields = shown.map(labelled);
    const all = [first, fields, controls.length > 0 && moreField];
    const beingTyped = fields.find((each) => each.isConnected);
    if (beingTyped) fillAround(beingTyped, all);
    else refill(grid, all);
    const unread = reading?.unread ?? [];
    refill(
      doubts,
      unread.length > 0 && [
        h("p.bad", `Not read: ${unread.map((each) => `“${each}”`).join(", ")}.`),
        button("It makes no difference", () => onchange("unread", null), { class: "quiet" }),
      ],
    );
  }

  return { element: h("fieldset.read-as", h("legend", "Read as"), grid, doubts), show };
}
