"""Going down, hazards and healing."""

from rules.action_draft import Turn
from rules.base_types import Hazard
from rules.catalogue import Item
from rules.character import Character
from rules.check_odds import Modifier, Roll
from rules.systems.two_d6.checks import modifier, task_check
from rules.systems.two_d6.tables import END

HAZARD_DAMAGE = {"light": "1d6", "serious": "2d6", "deadly": "3d6"}


def end_turn(t: Turn, who: Character) -> None:
    """Nothing lingers: there is no bleeding."""


def survives(t: Turn, who: Character) -> bool:
    return t.roll(who, task_check(who, END, "routine", t.house)).passed


def hazard(t: Turn, who: Character, hazard: Hazard) -> int:
    return t.total(who, "Hazard", HAZARD_DAMAGE[hazard], "hazards")


def nightly_recovery(who: Character) -> int:
    return max(1, 3 + modifier(who.stats[END]))


def recovery(who: Character, midnights: int, nights_slept: int, nursed: bool) -> int:
    return nights_slept * nightly_recovery(who) * (2 if nursed else 1)


def aid_problem(patient: Character, aid: Item) -> str:
    return "Those wounds have had their first aid." if aid.task and patient.treated else ""


def aid(t: Turn, medic: Character, aid: Item, roll: Roll | None) -> int:
    margin = [Modifier(label="margin", value=roll.margin, rule="first-aid")] if roll else []
    return t.total(medic, "Healing", aid.heals, "first-aid", *margin)
