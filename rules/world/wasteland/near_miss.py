"""In a player's own story, a roll that only just fails works after all, at a price named before it.

Otherwise a run of bad dice leaves the story standing at one obstacle.
"""

from fractions import Fraction
from typing import NamedTuple

from rules.action_draft import Turn
from rules.character import Character
from rules.check_odds import Check, Modifier
from rules.dice import Notation
from rules.state import State
from rules.world.name_matching import sentence
from rules.world.noted_facts import record
from rules.world.wasteland.chapter_start_and_end import storyline

LEAST_CHANCE = Fraction(1, 4)  # a long shot gets no such help


class Result(NamedTuple):
    passed: bool | None = None  # None if there was no roll
    price: str = ""  # what was paid for a near miss


def price_for(state: State, check: Check, named: str) -> str:
    """The price that was named, if the rule applies to this check."""
    applies = named and storyline(state).chapters and check.chance >= LEAST_CHANCE
    return sentence(f"{named.rstrip('.')}.") if applies else ""


def stakes(price: str) -> str:
    return price and f" If it only just fails, it works, at a price: {price}"


def roll(t: Turn, who: Character, check: Check, price: str) -> Result:
    """A near miss is by a fifth of a die: 4 on a d20, and 1 on 2d6. The worst roll never is."""
    rolled, margin = t.roll(who, check), Notation.parse(check.dice).sides // 5
    eased = check.modified(Modifier(label="near miss", value=margin, rule="improvising"))
    is_near = eased.model_copy(update={"naturals": True}).passes(sum(rolled.faces))
    if rolled.passed or not (price and is_near):
        return Result(rolled.passed)
    record(t, price, None)
    return Result(True, price)
