// Every rule in words. A citation opens it at one of them.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { field } from "../widgets.js";
import { deskScreen, rulesChooser } from "./frame.js";

export async function rulebookPage(signal, name, cited) {
  const rules = await rulesChooser((id) => (location.hash = `#/rulebook/${id}`), name);
  const book = await get(`rulebook/${rules.current().id}`);
  const search = h("input", { type: "search", oninput: show });
  const pages = h("div");

  const rule = ({ id, title, basis, text }) =>
    h(
      "article.rule",
      { "data-cited": id === cited, tabindex: id === cited && -1 },
      h("h3", title, " ", h("span.stamp", { "data-basis": basis }, basis)),
      h("p", text),
    );

  function show() {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = book.filter(({ title, text, keywords }) =>
      words.every((word) => `${title} ${text} ${keywords}`.toLowerCase().includes(word)),
    );
    const sections = [...Map.groupBy(found, (each) => each.section)];
    fill(
      pages,
      sections.map(([section, entries]) => [h("h2", section), entries.map(rule)]),
      !found.length && h("p.dim", "No rule has those words."),
    );
  }

  show();
  const page = deskScreen(
    "Rulebook",
    "A rule is as written in the source, our ruling on it, or a house rule where it is silent.",
    h("div.ask", rules.element, field("Find", search)),
    pages,
  );
  return { ...page, shown: () => pages.querySelector("[data-cited]")?.focus() };
}
