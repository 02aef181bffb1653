"""Weighing what is asked of people against what is put up."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.character import Character
from rules.state import State
from rules.world import deals, improvisation_limits
from rules.world.name_matching import the
from rules.world.stakes.stake_types import Terms, cannot

GAPS = (10, 25, 60)  # in caps, the most that an easy, a normal and a hard check can bridge
GOODWILL = {"friendly": 10, "wary": -10}
CASH = 3  # favours for each cap, where goods, which sell for half, count once
RISK = 5  # what a costly failure counts for
SWEETENER = 15  # so much more than is asked makes any ruling a step easier


class Valuation(NamedTuple):
    grade: int = 1  # the easiest allowed
    favours: int = 0  # what comes out of that budget
    fair: bool = False  # real goods pay for all that is asked
    sweetened: bool = False


def price(state: State, won: Sequence[Terms], *, risky: bool) -> Valuation:
    """`won` is all that a success brings, with what is put up."""
    givers = {each.party.id: each.party for each in won if each.party and each.asks}
    if not givers:
        return Valuation(sweetened=sum(each.pays + each.sweetens for each in won) >= SWEETENER)
    grade, favours, fair, sweetened = 1, 0, True, True
    for giver in givers.values():
        theirs = [each for each in won if each.party and each.party.id == giver.id]
        asked, paid = sum(each.asks for each in theirs), sum(each.pays for each in theirs)
        cash = sum(each.cash for each in theirs)
        soft = sum(each.sweetens for each in won if each in theirs or not each.party)
        soft += GOODWILL.get(giver.attitude, 0) + RISK * risky
        soft -= SWEETENER * deals.distrusts(state, giver)
        unpaid = max(0, asked - paid)
        favours += unpaid + (CASH - 1) * min(cash, unpaid)
        over = -(
            (improvisation_limits.left(state, "favours") - favours)
            // (CASH if cash >= unpaid else 1)
        )
        if (short := max(unpaid - soft - GAPS[-1], over if unpaid else 0)) > 0:
            raise _too_dear(giver, unpaid, cash, min(short, unpaid))
        grade = max(grade, 1 + sum(unpaid - soft > gap for gap in GAPS[:-1]))
        fair = fair and not unpaid and not giver.hostile
        sweetened = sweetened and paid + soft - asked >= SWEETENER
    return Valuation(grade, favours, fair, sweetened)


def _too_dear(giver: Character, unpaid: int, cash: int, short: int) -> Exception:
    name = the(giver.name)
    if cash >= unpaid and (spare := cash - short) > 0:
        why = f"{name} cannot spare so much: {spare} caps at the most."
        return cannot(why, f"{spare} caps from {giver.name}", code="too-dear")
    why = f"{name} wants more for that: another {short} caps, or their worth."
    nearest = (f"offer pay {giver.name}: {short} caps", f"discount {giver.name}")
    return cannot(why, *nearest[: 1 + bool(giver.stock)], code="too-dear")
