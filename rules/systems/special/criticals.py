"""Critical hits, and the limbs that they cripple."""

from typing import NamedTuple, get_args

from rules.action_draft import Turn
from rules.base_types import Limb
from rules.character import Character
from rules.check_odds import Check, Modifier
from rules.events import LimbChanged
from rules.ruleset_interface import Blow
from rules.state import DAY
from rules.systems.special.tables import L

MENDING = 7 * DAY
SNEAK_MURDER = Modifier(label="sneak murder", value=5, rule="sneak-murder")


class Critical(NamedTuple):
    name: str
    multiplier: int = 1
    limbs: int = 0
    bleeds: bool = False  # heavily
    knocks_out: bool = False
    kills: bool = False


NO_CRITICAL = Critical("")
# Each row under the lowest roll that reaches it.
BLUNT = {
    1: Critical("knocked out", knocks_out=True),
    6: Critical("double damage", 2, limbs=1),
    12: Critical("triple damage", 3, limbs=2),
    17: Critical("crushed", kills=True),
}
SHARP = {
    1: Critical("deep wound", bleeds=True),
    6: Critical("double damage", 2, bleeds=True),
    12: Critical("triple damage", 3, limbs=1, bleeds=True),
    17: Critical("bloody mess", kills=True),
}


def critical(t: Turn, blow: Blow) -> Critical:
    who = blow.attacker
    if not who.player and t.house.enemy_criticals == "off":
        return NO_CRITICAL
    murder = (SNEAK_MURDER,) if who.hidden and who.skills.get("sneak", 0) >= 3 else ()
    return roll_critical(t, who, who.stats[L], blow.weapon.wound, *murder)


def roll_critical(t: Turn, who: Character, luck: int, wound: str, *bonus: Modifier) -> Critical:
    """A d20 against Luck, and then another on the table."""
    modifiers = (Modifier(label="Luck", value=luck, rule="critical-hits"), *bonus)
    check = Check(
        name="Critical",
        dice="d20",
        rule="critical-hits",
        modifiers=modifiers,
        needs="under",
        target=sum(each.value for each in modifiers),
    )
    if not t.roll(who, check).passed:
        return NO_CRITICAL
    rule = "blunt-criticals" if wound == "blunt" else "sharp-criticals"
    return table_row(wound, t.total(who, "Critical table", "d20", rule, *bonus))


def table_row(wound: str, total: int) -> Critical:
    table = BLUNT if wound == "blunt" else SHARP
    return table[max(lowest for lowest in table if lowest <= total)]


def cripple(
    t: Turn, attacker: Character | None, target: Character, limbs: int, aim: Limb | None = None
) -> None:
    """The limb aimed at goes first. The others are rolled for, among those still whole."""
    for _ in range(limbs):
        target = t.character(target.id)
        whole: list[Limb] = [limb for limb in get_args(Limb) if limb not in target.crippled]
        if not whole:
            return
        if aim and aim in whole:
            whole = [aim]
        roller = attacker or target
        n = t.total(roller, "Limb", f"d{len(whole)}", "crippling") if len(whole) > 1 else 1
        t.update(target, crippled=target.crippled | {whole[n - 1]: t.game.minutes + MENDING})
        t.emit(LimbChanged(kind="crippled", who=attacker, whom=target, limb=whole[n - 1]))
