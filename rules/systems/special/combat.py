"""Range bands, two-action turns, attacks, armour and wear."""

from collections.abc import Sequence

from rules.action_draft import Turn
from rules.base_types import Refused
from rules.catalogue import Item
from rules.character import Character
from rules.check_odds import Challenge, Check, Modifier, Roll
from rules.events import CriticalHit, Happened
from rules.house_rules import House
from rules.ruleset_interface import Blow
from rules.systems.special.checks import challenge_roll
from rules.systems.special.criticals import NO_CRITICAL, cripple, critical
from rules.systems.special.health import bleed
from rules.systems.special.tables import BANDS, A, S
from rules.world.hit_points import fall, hurt, knock_out
from rules.world.inventory import strike

TARGETED = ("small-guns", "energy-weapons", "melee", "unarmed")
BLAST_RADIUS = 0  # contact


def span(bands: int) -> int:
    """Positions are counted in moves, and each band is one move further."""
    return bands


def describe_distance(distance: int) -> str:
    return BANDS[min(distance, len(BANDS) - 1)]


def actions_left(who: Character) -> int:
    crawled = "move" in who.spent and _bad_legs(who) == 2
    if crawled or "aim" in who.spent or "done" in who.spent:
        return 0
    return max(0, who.actions - len(who.spent))


def stride(who: Character) -> int:
    """Only a player on two good legs moves twice in a turn."""
    limited = not who.player or _bad_legs(who)
    crawling = _bad_legs(who) == 2
    if (limited and "move" in who.spent) or (crawling and who.spent):
        return 0
    return 1


def turn_order(fighters: Sequence[Character], house: House) -> list[Character]:
    if house.turn_order == "agility":
        return sorted(fighters, key=lambda each: (-each.stats[A], not each.player))
    return sorted(fighters, key=lambda each: (not each.player, not each.hostile))


def throwing_range(who: Character) -> int:
    return 1 if who.stats[S] <= 5 else 2 if who.stats[S] <= 8 else 3


def reach(who: Character, weapon: Item) -> int:
    return throwing_range(who) if weapon.task == "throwing" else weapon.range


def attack_check(blow: Blow, house: House) -> Check:
    who, weapon, task = blow.attacker, blow.weapon, blow.weapon.task or "unarmed"
    shot = bool(weapon.range) and task != "throwing"
    over = blow.distance - max(reach(who, weapon), weapon.aimed_range if blow.aimed else 0)
    if over > shot:
        raise Refused("out-of-range", "That is out of range.")
    if blow.aimed and task not in TARGETED:
        raise Refused("cannot-aim", "Big guns and throws cannot be aimed.")
    if blow.aimed and who.spent:
        raise Refused("cannot-aim", "An aimed attack takes a whole turn, from where you stand.")
    extra = (
        Modifier(label=label, value=value, rule=rule)
        for applies, label, value, rule in (
            (blow.aimed, "aimed", 2, "targeted-attacks"),
            (over > 0, "beyond range", -6, "beyond-range"),
            (blow.target.in_cover and blow.distance, "cover", -2, "cover"),
            (who.hidden and who.skills.get("sneak", 0) >= 2, "sneak attack", 2, "sneak-attack"),
        )
        if applies
    )
    return challenge_roll(
        who, Challenge(task=task, grade=weapon.grade), weapon_skill(weapon), house, *extra
    )


def land(t: Turn, blow: Blow, roll: Roll | None) -> None:
    attacker, target, weapon = blow.attacker, blow.target, blow.weapon
    if roll and not roll.passed:
        if roll.faces == (20,):
            strike(t, attacker, weapon)
        return
    damage = t.total(attacker, "Damage", weapon.damage, "damage")
    if weapon.task in ("melee", "unarmed"):
        damage += attacker.stats[S]
    armour = t.item(target.armour) if target.armour else None
    threshold = armour.protection if armour else 0
    crit = critical(t, blow) if roll else NO_CRITICAL
    through = damage * crit.multiplier - threshold
    if through <= 0:
        t.emit(Happened(kind="blocked", who=attacker, whom=target, what=armour))
        return
    if crit.name:
        t.emit(
            CriticalHit(who=attacker, whom=target, what=weapon, label=crit.name, kills=crit.kills)
        )
    if armour:
        strike(t, target, armour)
    hurt(t, target, through, weapon.wound)
    if not (target := t.character(target.id)).hp:
        return
    if crit.kills:
        fall(t, target)
        return
    if weapon.wound == "sharp" and (crit.bleeds or t.house.bleeding == "every-hit"):
        bleed(t, target, damage - threshold, heavily=crit.bleeds)
    cripple(t, attacker, target, crit.limbs - bool(armour and armour.guards_limbs), blow.limb)
    if crit.knocks_out:
        knock_out(t, target)


def weapon_skill(weapon: Item) -> str | None:
    if weapon.task != "throwing":
        return weapon.task
    return "explosives" if weapon.blast else "melee" if weapon.wound == "sharp" else None


def _bad_legs(who: Character) -> int:
    return sum(limb.endswith("leg") for limb in who.crippled)
