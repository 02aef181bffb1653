// The second screen: who you are, what you carry and what you have found.

import { fill, h, refill, titled } from "../dom.js";
import { button, figures, gauge, tags } from "../widgets.js";
import { journalPanel, quests } from "./journal.js";
import { centre, drawnMap } from "./map.js";
import { memoryPanel, oraclePanel } from "./noted-facts.js";
import { actions, entry, listed, section, vitals } from "./panel-parts.js";
import { people } from "./people-here.js";

const STEPS = { ArrowRight: 1, ArrowLeft: -1 };

export function sidePanel(path, play) {
  const panels = {
    Map: map,
    Journal: journalPanel(path, play),
    People: people,
    Pack: pack,
    Sheet: sheet,
    Oracle: oraclePanel(path, play),
    Memory: memoryPanel(path, play),
  };
  const names = Object.keys(panels);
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
    centre(fill(panel, panels[chosen](game, play)));
  }

  const element = h("aside.screen.side", { "aria-label": "Panels" }, summary, tabs, panel);
  return { element, show, choose };
}

const scores = (values) =>
  figures(Object.fromEntries(Object.entries(values).map(([name, n]) => [titled(name), n])));

function map(game, play) {
  return [drawnMap(game, play), section("In hand", quests(game, "open"))];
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

function pack(game, play) {
  const item = ({ name, count, in_use: held, numbers, text, strikes, strikes_left: left }, index) =>
    entry(
      count > 1 ? `${name} ×${count}` : name,
      held && "in use",
      h("small", numbers || text),
      left < strikes &&
        h("p.vitals", gauge(left / strikes), h("small", `${left} of ${strikes} strikes left`)),
      !game.ended && actions(game.pack[index].actions, name, play),
    );
  return [listed(game.sheet.inventory.map(item), "Your pockets are empty."), recipes(game, play)];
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
      ready && actions({ [`Make ${ready.chance}`]: ready.command }, each.name, play),
    );
  };
  const ordered = game.recipes.toSorted((a, b) => !offer(a) - !offer(b));
  return h(
    "details",
    h("summary", `Recipes: ${game.recipes.filter(offer).length} that you can make now`),
    h("p.dim", "Or invent something: “make a nail bat from the plank and the nails”."),
    listed(ordered.map(recipe), "Nothing comes to mind."),
  );
}
