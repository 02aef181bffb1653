"""Bleeding, hazards and healing."""

from rules.action_draft import Turn
from rules.base_types import Hazard
from rules.catalogue import Item
from rules.character import Character
from rules.check_odds import Roll
from rules.events import BleedingBegan
from rules.systems.special.criticals import NO_CRITICAL, cripple, roll_critical
from rules.systems.special.tables import E
from rules.world.hit_points import hurt, knock_out

HAZARD_DAMAGE = {"light": 5, "serious": 10, "deadly": 20}
HAZARD_LUCK = 5


def bleeding_rate(damage: int, *, heavily: bool) -> int:
    """A tenth of the wound, or half: to the nearest point, halves up, and at least 1."""
    share = 2 if heavily else 10
    return max(1, (2 * damage + share) // (2 * share))


def bleed(t: Turn, who: Character, damage: int, *, heavily: bool) -> None:
    if who.nature != "machine":
        rate = bleeding_rate(damage, heavily=heavily)
        t.update(who, bleeding=(*who.bleeding, (rate, heavily)))
        t.emit(BleedingBegan(whom=who, rate=rate, severity="heavy" if heavily else "ordinary"))


def end_turn(t: Turn, who: Character) -> None:
    hurt(t, who, sum(rate for rate, _ in who.bleeding), "bleeding")


def survives(t: Turn, who: Character) -> bool:
    """Nobody does: 0 HP is dead."""
    return False


def hazard(t: Turn, who: Character, hazard: Hazard) -> int:
    """Where enemies score criticals, so does a hazard, on the blunt table."""
    crit = NO_CRITICAL
    if t.house.enemy_criticals == "on":
        crit = roll_critical(t, who, HAZARD_LUCK, "blunt")
    cripple(t, None, who, crit.limbs)
    if crit.knocks_out:
        knock_out(t, who)
    return t.character(who.id).hp if crit.kills else HAZARD_DAMAGE[hazard] * crit.multiplier


def healing_rate(who: Character) -> int:
    return who.stats[E] + 6


def recovery(who: Character, midnights: int, nights_slept: int, nursed: bool) -> int:
    return midnights * healing_rate(who)


def aid_problem(patient: Character, aid: Item) -> str:
    """There is none: aid may be tried for as long as the supplies last."""
    return ""


def aid(t: Turn, medic: Character, aid: Item, roll: Roll | None) -> int:
    return t.total(medic, "Healing", aid.heals, "medical-supplies")
