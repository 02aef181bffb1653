// The second screen: who you are, what you carry and what you have found.

import { fill, h, refill, sentence, titled } from "../dom.js";
import { button, figures, gauge, once, tags } from "../widgets.js";
import { centre, drawnMap } from "./map.js";

const PANELS = {
  Map: map,
  Sheet: sheet,
  Pack: pack,
  Quests: quests,
  People: people,
  Recipes: recipes,
};
const STEPS = { ArrowRight: 1, ArrowLeft: -1 };

export function sidePanel(play) {
  const names = Object.keys(PANELS);
  let [chosen] = names;
  let game;
  const summary = h("div");
  const tabs = h("div.tabs", { role: "tablist", "aria-label": "Your game", onkeydown: step });
  const panel = h("div.panel", { role: "tabpanel", tabindex: 0 });

  function choose(name) {
    chosen = name;
    show(game);
    panel.scrollTop = 0;
    document.getElementById(`tab-${name}`).focus();
  }

  function step({ key }) {
    if (key in STEPS) choose(names.at((names.indexOf(chosen) + STEPS[key]) % names.length));
  }

  const tab = (name) =>
    button(name, () => choose(name), {
      id: `tab-${name}`,
      role: "tab",
      "aria-selected": name === chosen,
      tabindex: name === chosen ? 0 : -1,
    });

  function show(latest) {
    game = latest;
    fill(summary, h("h2.name", game.sheet.name), vitals(game.sheet), tags(game.sheet.conditions));
    refill(tabs, names.map(tab));
    panel.setAttribute("aria-labelledby", `tab-${chosen}`);
    centre(fill(panel, PANELS[chosen](game, play)));
  }

  const element = h("aside.screen.side", { "aria-label": "Sheet and map" }, summary, tabs, panel);
  return { element, show };
}

export const vitals = ({ hp, max_hp: most, caps }) =>
  h("p.vitals", h("span", `${hp}/${most} HP`), gauge(hp / most), h("span", `${caps} caps`));

const entry = (title, note, ...rest) =>
  h("li", h("p.entry", h("b", sentence(title)), note && h("span", note)), rest);

const listed = (entries, empty) => (entries.length ? h("ul.entries", entries) : h("p.dim", empty));

const scores = (values) =>
  figures(Object.fromEntries(Object.entries(values).map(([name, n]) => [titled(name), n])));

function map(game, play) {
  const open = game.quests.filter((each) => each.status === "open");
  return [drawnMap(game, play), open.length > 0 && [h("h3", "In hand"), quests({ quests: open })]];
}

function sheet({ sheet: me }) {
  return [
    me.background && h("p.flavour", me.background),
    h("h3", "Stats"),
    scores(me.stats),
    h("h3", "Skills"),
    scores(me.skills),
    h("h3", "Standing"),
    figures({ Weapon: me.weapon, Armour: me.armour ?? "none", ...me.derived }),
  ];
}

function pack({ sheet: me }) {
  const item = ({ name, count, in_use: held, numbers, text, strikes, strikes_left: left }) =>
    entry(
      count > 1 ? `${name} ×${count}` : name,
      held && "in use",
      h("small", numbers || text),
      strikes > 0 &&
        h("p.vitals", gauge(left / strikes), h("small", `${left} of ${strikes} strikes left`)),
    );
  return listed(me.inventory.map(item), "Your pockets are empty.");
}

function quests(game) {
  const quest = ({ name, status, text }) =>
    status === "open" ? entry(name, "", h("p.flavour", text)) : entry(name, status);
  return listed(game.quests.map(quest), "Nobody has asked anything of you yet.");
}

function people(game) {
  const present = ({ name, text, attitude, companion, dead }) =>
    entry(name, dead ? "dead" : companion ? "with you" : attitude, !dead && h("p.flavour", text));
  return [
    h("h3", "Here"),
    listed(game.people.map(present), "Nobody but you."),
    h("h3", "Met elsewhere"),
    listed(
      game.met.map(({ name, dead }) => entry(name, dead && "dead")),
      "Nobody yet.",
    ),
  ];
}

function recipes(game, play) {
  const offer = ({ id }) => game.options.find((each) => each.command === `craft ${id}`);
  const recipe = (each) => {
    const ready = offer(each);
    return entry(
      each.name,
      each.bench && `at a ${each.bench}`,
      h("p.flavour", `From ${each.parts}`),
      h("small", each.text),
      ready &&
        button(
          `${ready.label} ${ready.chance}`,
          once(() => play(ready.command)),
        ),
    );
  };
  const ordered = game.recipes.toSorted((a, b) => !offer(a) - !offer(b));
  return [
    h("p.dim", "Or invent something: “make a nail bat from the plank and the nails”."),
    listed(ordered.map(recipe), "Nothing comes to mind."),
  ];
}
