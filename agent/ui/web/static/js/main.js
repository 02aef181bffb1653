// The address after # chooses the page.

import { deskPage } from "./desk/rulings.js";
import { forecastPage } from "./desk/forecast.js";
import { rulebookPage } from "./desk/rulebook.js";
import { fill, h, toast } from "./dom.js";
import { leavePage } from "./unsent-text.js";
import { homePage } from "./home.js";
import { modelPage } from "./model-settings.js";
import { newGamePage } from "./new-game.js";
import { playPage } from "./play/page.js";
import { tablesPage } from "./table/table-list.js";
import { tablePage } from "./table/page.js";
import { closeDialog, screen } from "./widgets.js";

// Each is given a signal that fires on leaving, and the rest of the address.
// It returns its title, its content and, if need be, something to do once that is shown.
const PAGES = {
  home: homePage,
  new: newGamePage,
  play: playPage,
  model: modelPage,
  desk: deskPage,
  forecast: forecastPage,
  rulebook: rulebookPage,
  tables: tablesPage,
  table: tablePage,
};
let visit = new AbortController();

async function page(name, signal, rest) {
  try {
    if (!Object.hasOwn(PAGES, name)) throw new Error("There is no such page.");
    return await PAGES[name](signal, ...rest.map(decodeURIComponent));
  } catch ({ message }) {
    const back = h("a", { href: "#/" }, "Back to your campaigns");
    return { title: "No signal", content: screen(h("h1", "No signal"), h("p", message), back) };
  }
}

async function route() {
  visit.abort();
  leavePage();
  closeDialog();
  visit = new AbortController();
  const { signal } = visit;
  const [first, ...rest] = location.hash.slice(2).split("/");
  const name = first || "home";
  const { title, content, shown } = await page(name, signal, rest);
  if (signal.aborted) return;
  document.title = `${title} · Overseer`;
  for (const link of document.querySelectorAll("[data-pages]")) {
    link.ariaCurrent = link.dataset.pages.split(" ").includes(name) ? "true" : null;
  }
  const heading = fill(document.querySelector("main"), content).querySelector("h1");
  heading.tabIndex = -1;
  heading.focus();
  shown?.();
}

addEventListener("hashchange", route);
addEventListener("redraw", ({ detail }) => route().then(() => toast(detail)));
route();
