"""What each tier is worth at a bench, in a ruin and across a counter."""

from rules.catalogue import Item
from rules.character import Character
from rules.check_odds import Challenge, Roll
from rules.ruleset_interface import Work
from rules.systems.special.checks import trained


def work(grade: int) -> Work:
    return Work(parts=grade, minutes=60 * grade, spoiled=1, bench=True)


def parts_found(who: Character, challenge: Challenge, roll: Roll) -> int:
    efficient = challenge.purpose == "harvest" and trained(who, "survival") == 3
    return challenge.grade + efficient


def strikes_repaired(who: Character, item: Item) -> int:
    """Dodgy, reasonable or excellent."""
    tier = max(1, trained(who, "repair"))
    return item.strikes if tier == 3 else tier


def barter_margin(who: Character, roll: Roll) -> int:
    return 10 * max(1, trained(who, "barter"))
