"""Finding what the Overseer named. Unlike a player, they can see everything."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from agent.table.command_draft import TableDraft
from rules.base_types import Refused
from rules.content import Item
from rules.engine import Character, State
from rules.overseer import Handle, Place, handle, lurkers
from rules.view import N, listed, matches, matches_plural, unambiguous

PARTY = ("party", "all", "everyone", "everybody")
_MOST_NAMED = 40
_MOST_SUGGESTED = 8
_LONGEST_NAME = 6  # words


def one(name: str, things: Sequence[N], kind: str) -> N:
    found = matches_plural(name.strip(), things)
    if not found:
        known = {each.name.lower(): each.name for each in things}
        all_if_few = list(known) if len(known) <= _MOST_SUGGESTED else []
        near = get_close_matches(name.lower()[:80], known, 3) or all_if_few
        hint = f" Try {listed((known[each] for each in near), 'or')}." if near else ""
        problem = f"No {kind} is called {name[:60]!r}." if name.strip() else f"Name a {kind}."
        raise Refused("not-found", problem + hint)
    return unambiguous(found)


def occupied(state: State) -> list[str]:
    """Where the party is, or where it will start."""
    places = dict.fromkeys(each.place for each in state.party if each.place)
    return list(places) or [state.content.adventure.start]


def places(state: State) -> list[Place]:
    found = list(dict.fromkeys([*occupied(state), *state.content.adventure.places]))
    for place in found:
        found += [way.to for way in state.site(place).exits if way.to not in found]
    return [state.get(Place, each) for each in found]


def place(state: State, name: str) -> Place:
    return one(name, places(state), "place")


def items(draft: TableDraft) -> list[Item]:
    state = draft.state
    carried = (stack.item for each in state.party for stack in each.pack)
    names = (*draft.table.items, *carried, *state.content.adventure.items)
    found = (state.find(Item, name) for name in (*names, *state.content.catalogue.items))
    return list({each.id: each for each in found if each}.values())


def item(draft: TableDraft, name: str) -> Item:
    return one(name, items(draft), "item")


def cast(state: State) -> list[Character]:
    return [*(each for at in places(state) for each in state.present(at.id)), *lurkers(state)]


def candidates(state: State, name: str) -> list[Handle]:
    """Whom a name could mean: the living beside the party before anyone else."""
    near = [each for where in occupied(state) for each in state.present(where)]
    for among in ([each for each in near if each.player or not each.dead], near + lurkers(state)):
        if found := matches(name.strip(), [handle(state, each) for each in among]):
            return found
    return matches(name.strip(), [handle(state, each) for each in cast(state)])


def character(state: State, name: str) -> Character:
    near = [handle(state, each) for where in occupied(state) for each in state.present(where)]
    return state.character(one(name, candidates(state, name) or near, "character").id)


def leading(state: State, text: str) -> tuple[Character, str]:
    """The character whose name a text begins with, and the rest of it."""
    words = list(re.finditer(r"[^\s:,]+", text[:200]))[:_LONGEST_NAME]
    for word in reversed(words):
        name = text[: word.end()]
        if ":" not in name and matches(word[0], candidates(state, name)):
            return character(state, name), text[word.end() :].lstrip(":, \n")
    return character(state, words[0][0] if words else ""), ""


def several(state: State, text: str) -> tuple[list[Character], str]:
    """As `leading`, for 'party', or 'Juno, Pell and Ox'."""
    first, _, rest = text.strip().partition(" ")
    if first.lower() in PARTY:
        return [each for each in state.party if not each.dead], rest
    found: list[Character] = []
    while text and len(found) < _MOST_NAMED:
        if found and not candidates(state, text.split()[0].strip(",")):
            break
        head, joint, tail = (*re.split(r"(,| and )", text, maxsplit=1), "", "")[:3]
        who, rest = leading(state, head.strip())
        found.append(who)
        text = (rest + joint + tail if rest else tail).strip()
        if rest:
            break
    return found, text
