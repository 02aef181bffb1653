"""Rounds in Dexterity order: one move, then one action."""

from collections.abc import Sequence

from rules.action_draft import Turn
from rules.base_types import Refused
from rules.catalogue import Item
from rules.character import Character
from rules.check_odds import Check, Modifier, Roll
from rules.events import Happened
from rules.house_rules import House
from rules.ruleset_interface import Blow
from rules.systems.two_d6.checks import from_conditions, modifier, task_check
from rules.systems.two_d6.tables import DEX, METRES, STR, TASKS
from rules.world.hit_points import hurt

BLAST_RADIUS = 3  # metres


def span(bands: int) -> int:
    return METRES[bands]


def describe_distance(distance: int) -> str:
    return f"{distance} m" if distance else "contact"


def movement(who: Character) -> int:
    return 6 + max(modifier(who.stats[DEX]), modifier(who.stats[STR]))


def stride(who: Character) -> int:
    return movement(who)


def actions_left(who: Character) -> int:
    """Drawing a weapon takes the place of the move. The action ends the turn."""
    acted = any(each not in ("move", "draw") for each in who.spent)
    return 0 if acted else max(0, 2 - len(who.spent))


def turn_order(fighters: Sequence[Character], house: House) -> list[Character]:
    return sorted(fighters, key=lambda each: (-each.stats[DEX], not each.player))


def reach(who: Character, weapon: Item) -> int:
    return weapon.range


def attack_check(blow: Blow, house: House) -> Check:
    who, weapon = blow.attacker, blow.weapon
    if blow.distance > 2 * weapon.range:
        raise Refused("out-of-range", "That is out of range.")
    if blow.aimed:
        raise Refused("cannot-aim", "These rules have no aimed attacks: just attack.")
    extra = (
        Modifier(label=label, value=value, rule=rule)
        for applies, label, value, rule in (
            (blow.distance > weapon.range, "beyond range", -2, "beyond-range"),
            (blow.target.in_cover and blow.distance, "cover", -2, "cover"),
            (who.hidden, "unseen", 2, "unseen-attacker"),
        )
        if applies
    )
    task = weapon.task or "unarmed"
    return task_check(who, TASKS[task], "average", house, *from_conditions(who, task), *extra)


def land(t: Turn, blow: Blow, roll: Roll | None) -> None:
    if roll and not roll.passed:
        return
    armour = t.item(blow.target.armour) if blow.target.armour else None
    terms = {"margin": roll.margin if roll else 0, "armour": -armour.protection if armour else 0}
    added = (Modifier(label=k, value=n, rule="damage") for k, n in terms.items() if n)
    if (damage := t.total(blow.attacker, "Damage", blow.weapon.damage, "damage", *added)) > 0:
        hurt(t, blow.target, damage, blow.weapon.wound)
    else:
        t.emit(Happened(kind="blocked", who=blow.attacker, whom=blow.target, what=armour))
