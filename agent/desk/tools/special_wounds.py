"""SPECIAL damage, criticals, bleeding and wear. Each blow is landed in a throwaway game."""

from fractions import Fraction
from itertools import pairwise
from typing import Literal

from pydantic import Field

from agent.desk.tools.base import (
    Amount,
    Calculator,
    Desk,
    Finding,
    Missing,
    Name,
    Stats,
    blank,
    odds,
    plural,
    require,
)
from agent.desk.tools.special_rolls import D20, Attack
from rules import special
from rules.catalogue import Item
from rules.character import Stack
from rules.odds import Check, Roll
from rules.ruleset import Blow
from rules.special.criticals import BLUNT, SHARP, SNEAK_MURDER, Critical, roll_critical
from rules.special.health import bleeding_rate
from rules.special.tables import L, S
from rules.turn import Turn

Wound = Literal["sharp", "blunt", "burn"]
_UNKILLABLE = 10**6
_MOST_HITS = 100
_A_HIT = Roll(
    check=Check(name="Hit", dice="d20", rule="challenge-rolls"),
    faces=(1,), numbers=(None,), total=1, passed=True, chance=None,
)  # fmt: skip


class _Hit(Calculator):
    weapon: Name = ""
    damage: Amount | None = Field(None, description="in place of the weapon's")
    stats: Stats = Field({}, description="strength, for melee")
    armour: Name = ""
    threshold: Amount | None = Field(None, description="in place of the armour's")
    hp: Amount | None = Field(None, description="the victim's")

    def _gear(self, desk: Desk, wound: Wound | None = None) -> tuple[Item, Item | None]:
        if not self.weapon and self.damage is None:
            raise Missing("the weapon or its damage", "armour" if self.armour else "damage")
        plain = Item(id="blow", name="blow", kind="weapon", basis="written", wound="sharp")
        weapon = desk.item(self.weapon) if self.weapon else plain
        if self.damage is not None:
            weapon = plain.model_copy(update={"damage": str(self.damage), "wound": weapon.wound})
        armour = desk.item(self.armour) if self.armour else None
        if self.threshold is not None:
            armour = Item(
                id="given", name="armour", kind="armour", basis="written", protection=self.threshold
            )
        return weapon.model_copy(update={"wound": wound or weapon.wound}), armour

    def _struck(self, desk: Desk, weapon: Item, armour: Item | None, row: int = 0) -> Turn:
        """One hit. With a `row` of the critical table, the Luck roll is taken as passed."""
        attacker = desk.who(self.stats | {L: 1})
        worn = {"armour": armour.id, "pack": (Stack(item=armour.id),)} if armour else {}
        victim = blank("victim", hp=_UNKILLABLE, max_hp=_UNKILLABLE, **worn)
        t = desk.scratch(attacker, victim, dice=(1, row) if row else ())
        if armour:
            t.add(armour)
        special.land(t, Blow(attacker, victim, weapon), _A_HIT if row else None)
        require(attacker, "strength-damage", *_gear_cites(weapon))
        return t

    def _sum(self, desk: Desk, weapon: Item, armour: Item | None, multiplier: int = 1) -> str:
        terms = weapon.damage + (f" ({weapon.name})" if weapon.id != "blow" else "")
        if weapon.task in ("melee", "unarmed"):
            terms += f" + {desk.who(self.stats).stats[S]} (Strength)"
        if multiplier > 1:
            terms = f"({terms}) x {multiplier}" if "+" in terms else f"{terms} x {multiplier}"
        return terms + (f" - {armour.protection} (DT of the {armour.name})" if armour else "")


class Damage(_Hit):
    """What a hit does against armour, with or without a critical, and how many hits kill."""

    name = "damage"
    wound: Wound | None = None
    table_roll: int | None = Field(None, ge=1, le=25, description="on the critical table")
    hits: int = Field(1, ge=1, le=_MOST_HITS)

    def run(self, desk: Desk) -> Finding:
        weapon, armour = self._gear(desk, self.wound)
        row = min(self.table_roll or 0, 20)
        t = self._struck(desk, weapon, armour, row)
        dealt, crit = _dealt(t), _row(weapon.wound, row) if row else None
        verdict = f"{dealt} damage gets through." if armour else f"{dealt} damage."
        found = Finding(verdict if dealt else "No damage: the armour stops it all.")
        found.cites += [*(["armour"] if armour else []), *_gear_cites(weapon, armour)]
        found.uses(weapon, armour)
        found.add(f"{self._sum(desk, weapon, armour, crit.multiplier if crit else 1)}: {dealt}.")
        if armour:
            found.verdict += f" The armour takes {'a' if dealt else 'no'} strike."
        if crit:
            self._critical(t, found, weapon, crit)
        elif self.hits > 1 or self.hp:
            self._volley(t, found, weapon)
        found.cites = found.cites or ["damage"]
        return found

    def _critical(self, t: Turn, found: Finding, weapon: Item, crit: Critical) -> None:
        found.cites.insert(0, _table_rule(weapon.wound))
        found.add(f"{self.table_roll} on the table: {_effect(crit, weapon.wound)}.")
        if "armour" in found.cites or (crit.multiplier == 1 and not crit.kills):
            found.cites.append("critical-armour")
        if weapon.wound == "burn":
            found.cites.append("burns")
        if t.character("victim").dead:
            found.verdict = f"Dead outright: {crit.name}."
            return
        if _dealt(t):
            found.verdict += f" Critical: {_effect(crit, weapon.wound)}."
        for rate, _ in t.character("victim").bleeding:
            found.add(f"It bleeds {rate} a turn.", "heavy-bleeding", "bleeding-amount")
        if self.hp:
            found.add(_left(self.hp, _dealt(t)))

    def _volley(self, t: Turn, found: Finding, weapon: Item) -> None:
        totals = [_dealt(t)]
        attacker = t.character(t.actor)
        while totals[0] and len(totals) < _MOST_HITS:
            if len(totals) >= self.hits and totals[-1] >= (self.hp or 0):
                break
            special.land(t, Blow(attacker, t.character("victim"), weapon), None)
            totals.append(_UNKILLABLE - t.character("victim").hp)
        total = totals[min(self.hits, len(totals)) - 1]
        if self.hits > 1:
            found.verdict += f" {self.hits} hits do {total}."
        if self.hp:
            found.verdict += f" {_left(self.hp, total)}"
            if kills := next((n for n, sum_ in enumerate(totals, 1) if sum_ >= self.hp), 0):
                found.verdict += f" It takes {plural(kills, 'hit')} to kill."
                found.add("That leaves out bleeding and criticals.", "death")
        if any(event.kind == "broke" for event in t.events):
            found.add("The armour breaks on the way, and then stops nothing.", "strikes")


class Bleeding(_Hit):
    """HP lost each turn to a wound, and how long the victim lasts."""

    name = "bleeding"
    other_wounds: tuple[Amount, ...] = Field((), max_length=10)
    heavy: bool = False
    turns: Amount | None = None

    def run(self, desk: Desk) -> Finding:
        rule = "heavy-bleeding" if self.heavy else "bleeding"
        if not self.weapon and self.damage is None:
            raise Missing("the wound's damage", rule, "bleeding-amount")
        weapon, armour = self._gear(desk)
        if weapon.wound != "sharp":
            why = "burns" if weapon.wound == "burn" else "bleeding"
            return Finding("No bleeding: only sharp weapons and bullets cause it.", [why])
        if not (dealt := _dealt(self._struck(desk, weapon, armour))):
            return Finding("No bleeding: nothing gets through.", ["armour", "bleeding-trigger"])
        wounds, share = (dealt, *self.other_wounds), 2 if self.heavy else 10
        rates = [bleeding_rate(each, heavily=self.heavy) for each in wounds]
        rate = sum(rates)
        found = Finding(f"{rate} HP a turn, until first aid.", [rule, *_gear_cites(weapon)])
        found.uses(weapon, armour)
        if armour or weapon.id != "blow":
            found.add(f"The wound is {self._sum(desk, weapon, armour)}: {dealt}.")
        for wound, each in zip(wounds, rates, strict=True):
            rounded = f", rounded to {each}" if wound % share else ""
            found.add(f"{wound} / {share} = {wound / share:g}{rounded}.")
        if armour or self.other_wounds or any(wound % share for wound in wounds):
            found.cites.append("bleeding-amount")
        if self.turns:
            found.verdict += f" Over {plural(self.turns, 'turn')} that is {rate * self.turns}."
        if self.hp:
            found.verdict += f" From {self.hp} HP, dead in {plural(-(-self.hp // rate), 'turn')}."
            if (after := self.hp - sum(wounds)) > 0:
                lasts = plural(-(-after // rate), "turn")
                found.add(f"If the hit itself is still to come off: {after} HP, and {lasts}.")
            if self.turns:
                found.add(f"After {self.turns}: {_left(self.hp, rate * self.turns)}")
        return found


class Criticals(Calculator):
    """The chance of a critical or an instant kill, or what a roll on the table does."""

    name = "critical"
    stats: Stats = Field({}, description="luck")
    wound: Wound | None = None
    sneak_murder: bool = False
    luck_roll: D20 | None = None
    table_roll: int | None = Field(None, ge=1, le=25)
    wanted: Literal["critical", "kill", "knockout"] = "critical"
    attack: Attack | None = None  # for the chance on each attack, and not each hit

    def run(self, desk: Desk) -> Finding:
        if self.table_roll is not None and self.luck_roll is None:
            return self._looked_up(self.table_roll)
        who = desk.who(self.stats)
        luck = who.stats[L]
        require(who, "critical-hits")
        bonus = (SNEAK_MURDER,) if self.sneak_murder else ()
        wound = "blunt" if self.wanted == "knockout" else self.wound or "sharp"

        def rolled(*dice: int) -> Critical:
            return roll_critical(desk.scratch(who, dice=dice), who, luck, wound, *bonus)

        target = sum(bool(rolled(die, 1).name) for die in range(1, 21))
        rows, chance = [rolled(1, die) for die in range(1, 21)], Fraction(target, 20)
        verdict = f"A hit is critical on {target} or under on a d20: {odds(chance)}."
        found = Finding(verdict, ["critical-hits", *(each.rule for each in bonus)], [], chance)
        found.add(f"Luck {luck}{''.join(f' + {m.value} ({m.label})' for m in bonus)}.")
        if self.wanted != "critical":
            count = sum(row.kills if self.wanted == "kill" else row.knocks_out for row in rows)
            found.chance = chance * Fraction(count, 20)
            what = "kills outright" if self.wanted == "kill" else "knocks out, if blunt"
            found.verdict = f"The chance that a hit {what}: {odds(found.chance)}."
            found.add(verdict)
            found.add(f"Then {count} of the table's 20 faces do it.", _table_rule(wound))
            found.cites += ["critical-dice", *(["past-the-table"] if bonus else [])]
        if self.attack and found.chance is not None:
            hit = self.attack.check(desk).chance
            found.add(found.verdict, "critical-dice")
            found.add(f"The attack hits {odds(hit)}.")
            found.chance *= hit
            found.verdict = f"For each attack, counting misses: {odds(found.chance)}."
        if self.luck_roll is not None:
            passed = rolled(self.luck_roll, 1).name
            needing = f"rolled {self.luck_roll}, needing {target} or under"
            found.verdict = f"{'A critical' if passed else 'No critical'}: {needing}."
            if passed and self.table_roll:
                row = self._looked_up(self.table_roll)
                found.verdict += f" {row.verdict}"
                found.cites += row.cites
        return found

    def _looked_up(self, die: int) -> Finding:
        total = die + SNEAK_MURDER.value * (self.sneak_murder and die <= 20)
        wounds: list[Wound] = [self.wound] if self.wound else ["sharp", "blunt"]
        rows = (f"{w.title()}, {total}: {_effect(_row(w, total), w)}." for w in wounds)
        found = Finding(" ".join(rows), [_table_rule(wound) for wound in wounds])
        if total != die:
            found.add(f"{die} + {SNEAK_MURDER.value} (sneak murder) = {total}.", "sneak-murder")
        found.cites += ["past-the-table"] * (total > 20) + ["burns"] * (self.wound == "burn")
        return found


class Wear(Calculator):
    """How many strikes an item has left, and what a repair restores."""

    name = "wear"
    item: Name
    taken: Amount = Field(0, description="strikes so far")
    repair_tier: int | None = Field(None, ge=0, le=3)

    def run(self, desk: Desk) -> Finding:
        item = desk.item(self.item)
        if not item.strikes:
            return Finding(f"No wear: {item.name} takes no strikes.", ["strikes"])
        left = max(0, item.strikes - self.taken)
        found = Finding(f"The {item.name} can take {plural(item.strikes, 'strike')}.")
        found.cites += _gear_cites(item)
        found.uses(item)
        if self.repair_tier is not None and not item.repairable:
            found.verdict = f"No: the {item.name} cannot be repaired."
        elif self.repair_tier is not None:
            mender = desk.who({}, {"repair": self.repair_tier})
            mended = plural(special.strikes_repaired(mender, item), "strike")
            return Finding(f"A successful repair restores up to {mended}.", ["repairs"])
        elif self.taken:
            found.add(found.verdict, "strikes")
            state = f"has {plural(left, 'strike')} left" if left else "is broken"
            found.verdict = f"After {plural(self.taken, 'strike')} the {item.name} {state}."
        if item.kind == "armour":
            found.add("It takes one whenever damage gets past its threshold.", "armour")
        else:
            lasts = f"{20 * left} attacks on average"
            found.add(f"It takes one on a miss with a 20, so it lasts {lasts}.", "weapon-wear")
        return found


def first_row(multiplier: int) -> int:
    """The lowest roll on the tables that multiplies damage by this much."""
    return next(lowest for lowest, row in SHARP.items() if row.multiplier == multiplier)


def _dealt(t: Turn) -> int:
    return next((event.amount or 0 for event in t.events if event.kind == "hurt"), 0)


def _left(hp: int, damage: int) -> str:
    return f"That leaves {hp - damage} of {hp} HP." if damage < hp else f"That kills at {hp} HP."


def _gear_cites(*items: Item | None) -> list[str]:
    named = [item for item in items if item and item.id not in ("blow", "given")]
    cites = ["sample-gear" for item in named if item.basis == "written"]
    cites += ["fists" for item in named if item.id == "fists"]
    return cites + [str(item.task) for item in named if item.task in ("melee", "unarmed")]


def _table_rule(wound: str) -> str:
    return "blunt-criticals" if wound == "blunt" else "sharp-criticals"


def _row(wound: str, total: int) -> Critical:
    table = BLUNT if wound == "blunt" else SHARP
    return next(table[low] for low, high in pairwise([*table, total + 1]) if total < high)


def _effect(row: Critical, wound: str) -> str:
    effects = (
        row.name,
        row.limbs and f"{plural(row.limbs, 'limb')} crippled",
        row.bleeds and wound == "sharp" and "heavy bleeding",
        row.kills and "dead",
    )
    return ", ".join(each for each in effects if isinstance(each, str))
