// Every rule in words, with contents and a search. A citation opens it at one of them.

import { get } from "../api.js";
import { announce, counted, fill, h } from "../dom.js";
import { field } from "../widgets.js";
import { deskScreen, rulesChooser } from "./shared-layout.js";

export async function rulebookPage(signal, name, cited) {
  const rules = await rulesChooser((id) => (location.hash = `#/rulebook/${id}`), name);
  const book = await get(`rulebook/${rules.current().id}`);
  const search = h("input", { type: "search", maxlength: 200, oninput: show });
  const pages = h("div");

  const rule = ({ id, title, basis, text }) =>
    h(
      "article.rule",
      { "data-cited": id === cited, tabindex: id === cited && -1 },
      h("h3", title, " ", h("span.stamp", { "data-basis": basis }, basis)),
      h("p", text),
    );

  function showAll() {
    const sections = [...Map.groupBy(book, (each) => each.section)];
    const link = ({ id, title }) =>
      h("li", h("a", { href: `#/rulebook/${rules.current().id}/${id}` }, title));
    const listed = ([section, entries]) =>
      h("details", h("summary", `${section} (${entries.length})`), h("ul", entries.map(link)));
    fill(
      pages,
      h("nav.contents", { "aria-label": "Contents" }, h("h2", "Contents"), sections.map(listed)),
      sections.map(([section, entries]) => [h("h2", section), entries.map(rule)]),
    );
  }

  async function show() {
    const words = search.value.trim();
    if (!words) return showAll();
    const path = `rulebook/${rules.current().id}/search?words=${encodeURIComponent(words)}`;
    const { ids, message } = await get(path).catch((error) => error);
    if (words !== search.value.trim()) return;
    const found = ids?.map((id) => rule(book.find((each) => each.id === id))) ?? [];
    const heading = found.length ? `${counted(found.length, "rule")}, best first` : "No rule found";
    fill(pages, h("h2", message ?? heading), found);
    announce(message ?? heading);
  }

  showAll();
  const page = deskScreen(
    "Rulebook",
    "A rule is as written in the source, our ruling on it, or a house rule where it is silent.",
    h("div.ask", rules.element, field("Find", search)),
    pages,
  );
  return { ...page, shown: () => pages.querySelector("[data-cited]")?.focus() };
}
