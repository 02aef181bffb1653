// Small parts that the side panels share.

import { get } from "../api.js";
import { fill, h, sentence } from "../dom.js";
import { kept } from "../unsent-text.js";
import { button, field, form, gauge, once } from "../widgets.js";

export const vitals = ({ hp, max_hp: most, caps }) =>
  h("p.vitals", h("span", `${hp}/${most} HP`), gauge(hp / most), h("span", `${caps} caps`));

export const entry = (title, note, ...rest) =>
  h("li", (title || note) && h("p.entry", h("b", sentence(title)), note && h("span", note)), rest);

export const listed = (entries, empty) =>
  entries.length ? h("ul.entries", entries) : h("p.dim", empty);

/** A heading and its entries, or nothing if there are none. */
export const section = (title, entries) =>
  entries.length > 0 && [h("h3", title), h("ul.entries", entries)];

/** A row of buttons, from each one's label and the line that it plays. */
export const actions = (lines, about, play, ...more) =>
  h(
    "div.actions",
    Object.entries(lines).map(([label, line]) =>
      button(
        label,
        once(() => play(line)),
        { "aria-label": `${label}: ${about}` },
      ),
    ),
    more,
  );

/** For what grows with the game: it is fetched only while it is on show, once for each turn. */
export function fetched(path, draw) {
  const element = h("div");
  let shownFor;
  return ({ number }) => {
    if (shownFor === number) return element;
    shownFor = number;
    get(path).then(
      (found) => shownFor === number && fill(element, draw(found)),
      ({ message }) => fill(element, h("p.bad", message)),
    );
    return element;
  };
}

/** A form that plays a slash command with what is typed in it. */
export function commandForm(command, label, verb, path, play) {
  const input = kept(`${command} ${path}`, h("input", { required: true, maxlength: 2000 }));
  const submit = () => play(`/${command} ${input.value}`, () => (input.value = ""));
  return form(submit, h("div.one-line", field(label, input), h("button", verb)));
}
