// Who is here, and what can be said or shown to them. Companions take their orders here.

import { h, sentence } from "../dom.js";
import { button, closeDialog, gauge, menu } from "../widgets.js";
import { actions, entry, listed, section } from "./panel-parts.js";

export function people(game, play) {
  const companions = game.people.filter((each) => each.companion && !each.dead);
  const others = game.people.filter((each) => !companions.includes(each));
  const elsewhere = game.met.map(({ name, dead }) => entry(name, dead && "dead"));
  return [
    section(
      "With you",
      companions.map((each) => companion(each, game, play)),
    ),
    h("h3", "Here"),
    listed(
      others.map((each) => bystander(each, game, play)),
      "Nobody else.",
    ),
    section("Met lately", elsewhere),
  ];
}

function bystander(person, game, play) {
  if (person.dead) return entry(person.name, "dead");
  const { name, attitude, text } = person;
  return entry(name, attitude, h("p.flavour", text), controls(person, game, play));
}

function companion(person, game, play) {
  const { name, order, hp, max_hp: most, weapon, conditions, gear } = person;
  const carried = ([item, lines]) =>
    h("div", h("small", sentence(item)), actions(lines, item, play));
  return entry(
    name,
    order || "at your side",
    h("p.vitals", h("span", `${hp}/${most} HP`), gauge(hp / most)),
    h("small", [weapon, ...conditions].join(" · ")),
    controls(person, game, play),
    Object.entries(gear).map(carried),
  );
}

function controls(person, game, play) {
  const { id, name, listening } = person;
  const { clues, sheet } = game;
  const picker = (verb, things, line) => {
    const pick = (thing) => {
      const chosen = () => {
        closeDialog();
        play(line(thing.id));
      };
      const label = [h("b", sentence(thing.name)), h("span", thing.text)];
      return button(label, chosen, { class: "found" });
    };
    const open = () => menu(`${verb} ${name}`, things.map(pick));
    return things.length > 0 && button(`${verb}…`, open, { "aria-label": `${verb}: ${name}` });
  };
  const shown = [...clues.toReversed(), ...sheet.inventory];
  return actions(
    person.actions,
    name,
    play,
    listening && picker("Show", shown, (thing) => `talk person=${id} show=${thing}`),
    listening &&
      picker("Give", sheet.inventory, (item) => `trade how=give person=${id} item=${item}`),
  );
}
