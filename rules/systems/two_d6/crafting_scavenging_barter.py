"""The supplement's terms for crafting, scavenging and barter."""

from rules.catalogue import Item
from rules.character import Character
from rules.check_odds import Challenge, Roll
from rules.ruleset_interface import Work
from rules.state import DAY

WORK = (
    Work(parts=1, minutes=60, spoiled=1, bench=False, worth=30),
    Work(parts=3, minutes=4 * 60, spoiled=2, bench=True, worth=150),
    Work(parts=6, minutes=DAY, spoiled=3, bench=True, worth=500),
)


def work(grade: int) -> Work:
    return WORK[grade - 1]


def parts_found(who: Character, challenge: Challenge, roll: Roll) -> int:
    return 1 + roll.margin // 2


def strikes_repaired(who: Character, item: Item) -> int:
    """Gear does not wear under these rules, so any wear it came with is mended at once."""
    return item.strikes


def barter_margin(who: Character, roll: Roll) -> int:
    return 20 if roll.margin >= 4 else 10
