"""What the built-in reader is given, and what it makes of a line."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal, NamedTuple

from rules import engine
from rules.actions import Action
from rules.base_types import Refusal
from rules.engine import Plan, State
from rules.view import (
    MapPlace,
    Option,
    RecipeView,
    Thing,
    View,
    blueprints,
    known_map,
    responses,
    view,
)


class Situation(NamedTuple):
    """What the player knows, which is all that a reading may tell them."""

    view: View
    places: list[MapPlace]
    recipes: list[RecipeView]
    gear: list[Thing]  # everything in the rulebook, to know a claim to it
    skills: list[str]
    haunts: list[Thing]  # people met elsewhere, each with the id of the place where they were
    aliases: dict[str, tuple[str, ...]]  # of people and places, to know them when asked about
    responses: dict[tuple[str, str], str]  # evidence of what is meant, and never to be shown
    plan: Callable[[Action], Plan | Refusal]
    recent: tuple[str, ...] = ()  # ids last acted on or mentioned, newest first, for pronouns
    last: Action | None = None  # what "again" repeats
    continuing: bool = False  # the line has done something already, and this is the rest of it
    offered: tuple[str, ...] = ()  # the labels of the choices that the game has just asked about


def haunts(state: State, who_id: str) -> list[Thing]:
    known = (each.id for each in known_map(state, who_id) if each.visited and not each.here)
    people = (
        each for place in known for each in state.present(place) if each.met and not each.dead
    )
    return [Thing(id=str(each.place), name=each.name) for each in people]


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
    tale = state.content.adventure
    return Situation(
        seen or view(state, who_id),
        known_map(state, who_id),
        blueprints(state),
        [
            Thing(id=each.id, name=each.name, aliases=each.aliases)
            for each in items
            if not each.innate
        ],
        [each.name for each in state.rules.improvements(who)],
        haunts(state, who_id),
        {each.id: each.aliases for each in (*tale.people.values(), *tale.places.values())},
        responses(state, who_id),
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
