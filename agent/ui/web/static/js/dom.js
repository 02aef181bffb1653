// Building pages. Strings only ever become text nodes, so no text can become markup.

/** An element. Its tag may carry classes, as in "p.dim"; attributes may be left out. */
export function h(tag, ...rest) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.classList.add(...classes);
  return filled(element, rest);
}

export function svg(name, ...rest) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", name), rest);
}

function filled(element, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "vars") setVariables(element, value);
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, rest);
}

function setVariables(element, variables) {
  for (const [name, value] of Object.entries(variables)) {
    element.style.setProperty(`--${name}`, value);
  }
}

/** Replace an element's children. False, null and "" are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((each) => each || each === 0);

/** Fill an element, and give the focus back to whichever new child has the same id. */
export function refill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  fill(element, children);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** Fill an element without taking `kept` out of the page, which would lose a half-typed number. */
export function fillAround(kept, ...children) {
  const nodes = present(children);
  for (const child of [...kept.parentNode.childNodes]) if (child !== kept) child.remove();
  kept.before(...nodes.slice(0, nodes.indexOf(kept)));
  kept.after(...nodes.slice(nodes.indexOf(kept) + 1));
}

export function announce(text) {
  fill(document.getElementById("announcer"), h("p", text));
}

/** Say briefly, at the top of the page, that something was done. */
export function toast(text) {
  const note = h("p.toast", text);
  fill(document.getElementById("toasts"), note);
  setTimeout(() => note.remove(), 5000);
}

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const titled = (id) => id.split("-").map(sentence).join(" ");
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const paragraphs = (text) => text.split(/\n{2,}/).map((each) => each && h("p", each));
