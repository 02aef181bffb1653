"""What the built-in reader is given, and what it makes of a line."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal, NamedTuple

from rules import engine, view
from rules.actions import Action
from rules.base_types import Named, Refusal
from rules.engine import Plan, State
from rules.hidden_responses import responses
from rules.journal import Journal, journal
from rules.view import MapPlace, Option, RecipeView, Thing, View


class Situation(NamedTuple):
    """What the player knows, which is all that a reading may tell them."""

    view: View
    places: list[MapPlace]
    recipes: list[RecipeView]
    gear: list[Thing]  # everything in the rulebook, to know a claim to it
    skills: list[str]
    haunts: list[Thing]  # people met elsewhere, each with the id of the place where they were
    cast: list[Thing]  # all people and places, to know them when the player names them
    responses: dict[tuple[str, str], str]  # evidence of what is meant, and never to be shown
    journal: Callable[[], Journal]
    plan: Callable[[Action], Plan | Refusal]
    recent: tuple[str, ...] = ()  # ids last acted on or mentioned, newest first, for pronouns
    last: Action | None = None  # what "again" repeats
    continuing: bool = False  # the line has done something already, and this is the rest of it
    offered: tuple[str, ...] = ()  # the labels of the choices that the game has just asked about


def _haunts(state: State, places: Iterable[MapPlace]) -> list[Thing]:
    known = (each.id for each in places if each.visited and not each.here)
    met = (each for place in known for each in state.present(place) if each.met and not each.dead)
    called = {each.id: each.aliases for each in state.content.adventure.people.values()}
    return [Thing(id=str(e.place), name=e.name, aliases=called.get(e.id, ())) for e in met]


def _things(named: Iterable[Named]) -> list[Thing]:
    return [Thing(id=each.id, name=each.name, aliases=each.aliases) for each in named]


def situation(
    state: State,
    who_id: str,
    recent: Iterable[str] = (),
    last: Action | None = None,
    *,
    continuing: bool = False,
    seen: View | None = None,
) -> Situation:
    """`seen` saves building the view again."""
    who, items = state.character(who_id), state.content.catalogue.items.values()
    tale, places = state.content.adventure, view.known_map(state, who_id)
    return Situation(
        seen or view.view(state, who_id),
        places,
        view.blueprints(state),
        _things(each for each in items if not each.innate),
        [each.name for each in state.rules.improvements(who)],
        _haunts(state, places),
        _things([*tale.people.values(), *tale.places.values()]),
        responses(state, who_id),
        partial(journal, state, who_id),
        partial(engine.plan, state, who_id, caller="player" if who.player else "overseer"),
        tuple(recent),
        last,
        continuing,
    )


class Reading(NamedTuple):
    """A line's first step.

    act:     do `action`, then read `rest` afresh in the situation that follows
    answer:  a question, a look, a boast or a negation; `reply` answers it and nothing changes
    ask:     `reply` asks which of `choices` was meant, best first
    remark:  a gesture or idle words, which `reply` lets pass and a model may make more of
    """

    kind: Literal["act", "answer", "ask", "remark"]
    action: Action | None = None
    rest: str = ""
    reply: str = ""
    choices: tuple[Option, ...] = ()
    certain: bool = False  # every word was accounted for, so a model would add nothing
    about: tuple[str, ...] = ()  # the ids that the line referred to
    refused: str = ""  # a refusal's code, when the answer is to an order that cannot be carried out
    open_question: bool = False  # a question about nothing here, in no topic's own words
    suggestions: tuple[Option, ...] = ()  # offered after `choices`, on no evidence from the line
