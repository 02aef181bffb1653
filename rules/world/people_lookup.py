"""Who is here, and which of them a name means."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.adventure_format import Person, Topic, Way
from rules.base_types import Refused
from rules.caching import once_per_view
from rules.character import Character
from rules.state import State
from rules.world.name_matching import matches, pick, sentence, the


class Handle(NamedTuple):
    """What something with no name of its own can be called."""

    id: str
    name: str
    aliases: tuple[str, ...]


def handle(state: State, who: Character) -> Handle:
    person = state.find(Person, who.id)
    return Handle(who.id, who.name, person.aliases if person else ())


def labelled(choice: Way | Topic, *also: str) -> Handle:
    return Handle(choice.id, choice.label, (*choice.words, *also))


@once_per_view
def others(state: State, who: Character) -> list[Character]:
    return [each for each in state.present(who.place) if each.id != who.id and each.standing]


def somebody(
    state: State, who: Character, name: str, among: Sequence[Character], *, nearest: bool = False
) -> Character:
    """One of `among`. With `nearest`, a name that fits several means the first of them."""
    handles = [handle(state, each) for each in among]
    found = matches(name, handles) if name.strip() else handles
    if found and nearest:
        return state.character(found[0].id)
    if not name.strip() and who.talking_to in [each.id for each in among]:
        return state.character(str(who.talking_to))
    if not found:
        for each in matches(name, [handle(state, c) for c in state.present(who.place)]):
            if not (down := state.character(each.id)).standing:
                code, how = ("dead", "dead") if down.dead else ("helpless", "out cold")
                raise Refused(code, sentence(f"{the(down.name)} is {how}."))
    missing = f"You see no {name} here for that." if name else "There is nobody here for that."
    return state.character(pick(name, handles, "nobody-there", missing).id)
