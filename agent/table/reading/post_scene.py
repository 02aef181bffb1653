"""The scene as the solo game's reader needs it for a post."""

import re

from agent.interpret.nameable_things import Scene
from agent.interpret.parser_types import situation
from agent.language.inflection import NUMBERS
from rules.engine import Character, State
from rules.view import PersonView

_ORDINALS = ("", "first", "second", "third", "fourth", "fifth", "sixth")


def as_seen_by(state: State, who: Character) -> Scene:
    """Only people, their own gear and weapons have names: "shot" must not be a trauma shot."""
    known, others = situation(state, who.id), state.present(who.place)
    foes = {each.id for each in others if each.ally != who.ally}
    people = [_as_called(each, each.id in foes) for each in known.view.place.people]
    place = known.view.place.model_copy(update={"people": people, "exits": ()})
    view = known.view.model_copy(update={"place": place, "at_hand": ()})
    items = ((each, state.item(each.id)) for each in known.gear)
    gear = [each for each, item in items if item.kind == "weapon" and item.task != "unarmed"]
    return Scene(known._replace(view=view, gear=gear, places=[], recipes=[], skills=[]))


def _as_called(person: PersonView, is_foe: bool) -> PersonView:
    """They are shown as unhurt, so that "the wound" names nobody and "the wounded raider" does."""
    aliases = [*person.aliases, *re.findall(r"\b[A-Z]\w{2,}", person.name)]
    if numbered := re.fullmatch(r"(?:.+ )?(\w+) ([1-6])", person.name):
        noun, n = numbered[1], int(numbered[2])
        aliases += [f"{noun}{n}", f"{noun[0]}{n}", f"{noun} {NUMBERS[n]}", f"{_ORDINALS[n]} {noun}"]
    aliases += ["animal", "beast", "creature"] * (person.nature == "beast")
    aliases += [f"wounded {each}" for each in aliases if person.hp < person.max_hp]
    fields = {"hostile": is_foe, "aliases": tuple(aliases), "hp": person.max_hp}
    return person.model_copy(update=fields)
