"""The scene as the solo game's reader needs it for a post, and what a clause names in it."""

import re

from agent.interpret.clause_verb_and_objects import Wording
from agent.interpret.parser_types import Situation, situation
from agent.language.inflection import NUMBERS
from agent.language.mentions import HEAD
from rules.engine import Character, State
from rules.view import PersonView

_ORDINALS = ("", "first", "second", "third", "fourth", "fifth", "sixth")


def as_seen_by(state: State, who: Character) -> Situation:
    """Only people, their own gear and weapons have names: "shot" must not be a trauma shot."""
    known, others = situation(state, who.id), state.present(who.place)
    foes = {each.id for each in others if each.ally != who.ally}
    people = [_as_called(each, each.id in foes) for each in known.view.place.people]
    place = known.view.place.model_copy(update={"people": people, "exits": ()})
    view = known.view.model_copy(update={"place": place, "at_hand": ()})
    items = ((each, state.item(each.id)) for each in known.gear)
    gear = [each for each, item in items if item.kind == "weapon" and item.task != "unarmed"]
    return known._replace(view=view, gear=gear, places=[], recipes=[], skills=[])


def named(wording: Wording, pool: str) -> list[str]:
    """The ids, in the pool's order. The same words may fit several."""
    found = (wording.mention(each) for each in wording.scene.pools[pool])
    return [each.thing.id for each in found if each and each.fit >= HEAD]


def _as_called(person: PersonView, is_foe: bool) -> PersonView:
    """They are shown as unhurt, so that "the wound" names nobody and "the wounded raider" does."""
    aliases = [*person.aliases, *re.findall(r"\b[A-Z]\w{2,}", person.name)]
    if numbered := re.fullmatch(r"(?:.+ )?(\w+) ([1-6])", person.name):
        noun, n = numbered[1], int(numbered[2])
        aliases += [f"{noun}{n}", f"{noun[0]}{n}", f"{noun} {NUMBERS[n]}", f"{_ORDINALS[n]} {noun}"]
    aliases += [f"wounded {each}" for each in aliases if person.hp < person.max_hp]
    fields = {"hostile": is_foe, "aliases": tuple(aliases), "hp": person.max_hp}
    return person.model_copy(update=fields)
