"""How much may be made up. Every allowance grows with honest progress, and with nothing else."""

from typing import Literal, NamedTuple

from rules.action_draft import Turn
from rules.base_types import Refused
from rules.state import State

Allowance = Literal["caps", "favours", "reward", "person", "place", "encounter", "quest"]
Milestone = Literal["place", "quest"]  # one found, or one finished


class Budget(NamedTuple):
    start: int
    gain: int
    every: int
    milestone: Milestone


BUDGETS: dict[Allowance, Budget] = {
    "caps": Budget(15, 3, 1, "place"),
    "favours": Budget(75, 4, 1, "place"),
    "reward": Budget(1, 1, 2, "place"),
    "person": Budget(2, 1, 2, "place"),
    "place": Budget(1, 1, 3, "place"),
    "encounter": Budget(1, 1, 10, "place"),
    "quest": Budget(1, 1, 4, "quest"),
}


def left(state: State, allowance: Allowance) -> int:
    start, gain, every, milestone = BUDGETS[allowance]
    earned = gain * (progress(state, milestone) // every)
    return start + earned - state.mark(f"spent/{allowance}")


def require(state: State, allowance: Allowance, amount: int = 1) -> None:
    if left(state, allowance) < amount:
        message = "There is no more of that to be had until the story has moved on."
        raise Refused("over-budget", message)


def charge(t: Turn, allowance: Allowance, amount: int = 1) -> None:
    t.set_mark(f"spent/{allowance}", t.mark(f"spent/{allowance}") + amount)


def progress(state: State, milestone: Milestone) -> int:
    return state.mark(f"progress/{milestone}")


def made_up(state: State, name: str) -> bool:
    return bool(state.mark(f"introduced/{name}"))


def pays_little(state: State, name: str) -> bool:
    """A model could make up foes and quests faster than an honest player finds them."""
    return bool(state.content.revision) and made_up(state, name)


def note_progress(t: Turn) -> None:
    """Count this turn's milestones. What was made up earns nothing towards making up more."""
    for event in t.events:
        found = event.kind == "arrived" and event.visit == "first"
        finished = event.kind == "quest" and event.status == "finished"
        if (found or finished) and event.what and not made_up(t, event.what.id):
            milestone: Milestone = "place" if found else "quest"
            t.set_mark(f"progress/{milestone}", progress(t, milestone) + 1)
