"""What only a human Overseer may do. None of it has a planner in the engine, so none is a tool."""

from collections.abc import Sequence

from rules import engine
from rules.base import Refusal, Refused
from rules.overseer.decree import Decree
from rules.state import State
from rules.turn import Turn


def decree(
    state: State, action: Decree, actor: str = "", dice: Sequence[int] = ()
) -> engine.Outcome | Refusal:
    """As `engine.decide`. The `actor` is whoever's physical or held dice it may use."""
    t = Turn.on(state, actor, dice)
    try:
        action.run(t)
        engine.settle(t)
    except Refused as refused:
        return refused.refusal
    return engine.Outcome(t.events, t.close())
