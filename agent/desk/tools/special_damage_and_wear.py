"""SPECIAL damage, bleeding and wear."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import accumulate, islice, repeat

from pydantic import Field

from agent.desk.tools.calculator_base import (
    Amount,
    Calculator,
    Desk,
    Finding,
    Missing,
    Name,
    Stats,
    require,
)
from agent.desk.tools.formatting import plural
from agent.desk.tools.special_attacks import SpecialAttack
from agent.desk.tools.special_checks import D20
from agent.desk.tools.special_criticals import Wound, effect, table_rule
from rules.content import Item
from rules.queries import HitResult
from rules.queries.special import FACES, SNEAK_MURDER, Critical, striker, table_row
from rules.view import listed

_MOST_HITS = 100
_LARGE = 10_000  # a wound whose bleeding needs no rounding
_GIVEN_ARMOUR = Item(id="given", name="armour", kind="armour", basis="written", strikes=_LARGE)


class _Hit(Calculator):
    weapon: Name = ""
    damage: Amount | None = Field(None, description="in place of the weapon's")
    adds_strength: bool = Field(False, description="to that damage")
    stats: Stats = Field({}, description="strength, for melee")
    armour: Name = ""
    threshold: Amount | None = Field(None, description="in place of the armour's")
    hp: Amount | None = Field(None, description="the victim's")
    foe: Name = Field("", description="the victim, if it is a stock foe")
    wound: Wound | None = None
    worn: Amount = Field(0, description="strikes that the armour has taken")
    hits: int = Field(1, ge=1, le=_MOST_HITS)

    def _gear(self, desk: Desk) -> tuple[Item, Item | None]:
        if not self.weapon and self.damage is None:
            raise Missing("the weapon or its damage", "armour" if self.armour else "damage")
        plain = Item(id="blow", name="blow", kind="weapon", basis="written", wound="sharp")
        weapon = desk.item(self.weapon) if self.weapon else plain
        if self.damage is not None:
            task = "melee" if self.adds_strength else None
            given = {"damage": str(self.damage), "wound": weapon.wound, "task": task}
            weapon = plain.model_copy(update=given)
        armour = desk.item(self.armour) if self.armour else None
        if armour and 0 < armour.strikes <= self.worn:
            armour = None  # broken already
        if self.threshold is not None:
            armour = _GIVEN_ARMOUR.model_copy(update={"protection": self.threshold})
        return weapon.model_copy(update={"wound": self.wound or weapon.wound}), armour

    def _struck(
        self, desk: Desk, weapons: Iterable[Item], row: int = 0, *, sneak_murder: bool = False
    ) -> Iterator[HitResult]:
        """With a `row` of the critical table, the one hit is a critical."""
        attacker = striker(desk.who(self.stats | {"luck": 1}), sneak_murder=sneak_murder)
        weapon, armour = self._gear(desk)
        nature = desk.foe(self.foe).nature if self.foe else "person"
        margin, dice = (0, [1, row]) if row else (None, [])
        for hit in desk.hits(
            attacker, weapons, armour, worn=self.worn, nature=nature, margin=margin, dice=dice
        ):
            require(attacker, "strength-damage", *_gear_cites(weapon))
            yield hit

    def _sum(self, desk: Desk, weapon: Item, armour: Item | None, multiplier: int = 1) -> str:
        terms = weapon.damage + (f" ({weapon.name})" if weapon.id != "blow" else "")
        if weapon.task in ("melee", "unarmed"):
            terms += f" + {desk.who(self.stats).stats['strength']} (Strength)"
        if multiplier > 1:
            terms = f"({terms}) x {multiplier}" if "+" in terms else f"{terms} x {multiplier}"
        return terms + (f" - {armour.protection} (DT of the {armour.name})" if armour else "")


class SpecialDamage(_Hit):
    """What a hit does against armour, with or without a critical, and how many hits kill."""

    name = "damage"
    table_roll: int | None = Field(None, ge=1, le=25, description="on the critical table")
    sneak_murder: bool = False
    later_hits: tuple[Amount, ...] = Field((), max_length=10, description="their damage")

    def run(self, desk: Desk) -> Finding:
        weapon, armour = self._gear(desk)
        die = min(self.table_roll or 0, FACES[-1])
        (hit,) = self._struck(desk, [weapon], die, sneak_murder=self.sneak_murder)
        bonus = SNEAK_MURDER.value * self.sneak_murder
        dealt, crit = hit.damage, table_row(weapon.wound, die + bonus) if die else None
        verdict = f"{dealt} damage gets through." if armour else f"{dealt} damage."
        found = Finding(verdict if dealt else "No damage: the armour stops it all.", figure=dealt)
        found.cites += [*(["armour"] if armour else []), *_gear_cites(weapon, armour)]
        found.uses(weapon, armour)
        if not hit.kills:
            multiplier = crit.multiplier if crit else 1
            found.add(f"{self._sum(desk, weapon, armour, multiplier)}: {dealt}.")
        if armour:
            found.verdict += f" The armour takes {'a' if hit.armour_strikes else 'no'} strike."
        if self.worn and self.armour and armour and armour.strikes:
            left = armour.strikes - self.worn - hit.armour_strikes
            found.verdict += " That breaks it." if hit.breaks_armour else f" It has {left} left."
            found.cites.append("strikes")
        if crit:
            self._critical(hit, found, weapon, crit)
        elif self.later_hits:
            self._in_turn(desk, found, weapon)
        elif dealt and (self.hits > 1 or self.hp):
            self._volley(desk, found, weapon)
        found.cites = found.cites or ["damage"]
        return found

    def _critical(self, hit: HitResult, found: Finding, weapon: Item, crit: Critical) -> None:
        found.cites.insert(0, table_rule(weapon.wound))
        murder = f" + {SNEAK_MURDER.value} (sneak murder)" if self.sneak_murder else ""
        found.add(f"{self.table_roll}{murder} on the table: {effect(crit, weapon.wound)}.")
        if "armour" in found.cites or (crit.multiplier == 1 and not crit.kills):
            found.cites.append("critical-armour")
        if weapon.wound == "burn":
            found.cites.append("burns")
        if hit.kills:
            found.verdict = f"Dead outright: {crit.name}."
            return
        if hit.damage:
            found.verdict += f" Critical: {effect(crit, weapon.wound)}."
        if hit.bleeding:
            found.add(f"It bleeds {hit.bleeding} a turn.", "heavy-bleeding", "bleeding-amount")
        if self.hp:
            found.add(_left(self.hp, hit.damage))

    def _in_turn(self, desk: Desk, found: Finding, weapon: Item) -> None:
        """Hits of different sizes on one victim."""
        hits = list(self._struck(desk, [weapon, *(_doing(weapon, n) for n in self.later_hits)]))
        each = [hit.damage for hit in hits]
        found.figure = sum(each)
        found.verdict = f"{' + '.join(map(str, each))} = {sum(each)} damage gets through."
        if "armour" in found.cites:
            strikes = sum(hit.armour_strikes for hit in hits)
            found.verdict += f" The armour takes {plural(strikes, 'strike')}."
        if self.hp:
            found.verdict += f" {_left(self.hp, sum(each))}"
        _note_breakage(hits, found)

    def _volley(self, desk: Desk, found: Finding, weapon: Item) -> None:
        hits: list[HitResult] = []
        for hit in islice(self._struck(desk, repeat(weapon)), _MOST_HITS):
            hits.append(hit)
            if len(hits) >= self.hits and sum(each.damage for each in hits) >= (self.hp or 0):
                break
        totals = list(accumulate(hit.damage for hit in hits))
        found.figure = totals[self.hits - 1]
        if self.hits > 1:
            found.verdict += f" {self.hits} hits do {totals[self.hits - 1]}."
        if self.hp:
            found.verdict += f" {_left(self.hp, totals[self.hits - 1])}"
            if kills := next((n for n, sum_ in enumerate(totals, 1) if sum_ >= self.hp), 0):
                found.verdict += f" It takes {plural(kills, 'hit')} to kill."
                found.add("That leaves out bleeding and criticals.", "death")
        _note_breakage(hits, found)


class SpecialBleeding(_Hit):
    """HP lost each turn to a wound, and how long the victim lasts."""

    name = "bleeding"
    other_wounds: tuple[Amount, ...] = Field((), max_length=10)
    heavy: bool = False
    turns: Amount | None = None
    rate: int | None = Field(None, ge=1, le=10_000, description="if it is known")

    def run(self, desk: Desk) -> Finding:
        rule = "heavy-bleeding" if self.heavy else "bleeding"
        if self.rate and not self.weapon and self.damage is None:
            return self._lasting(Finding(f"{self.rate} HP a turn.", [rule]), self.rate, 0)
        if not self.weapon and self.damage is None:
            raise Missing("the wound's damage", rule, "bleeding-amount")
        weapon, armour = self._gear(desk)
        weapons = [*[weapon] * self.hits, *(_doing(weapon, n) for n in self.other_wounds)]
        row = next(die for die in FACES if table_row("sharp", die).bleeds) if self.heavy else 0
        if row:
            hits = [hit for each in weapons for hit in self._struck(desk, [each], row)]
        else:
            hits = list(self._struck(desk, weapons))
        if not any(hit.damage for hit in hits):
            return Finding(
                "No bleeding: nothing gets through.", ["armour", "bleeding-trigger"], figure=0
            )
        if not (rate := sum(hit.bleeding for hit in hits)):
            is_flesh = not self.foe or desk.foe(self.foe).nature != "machine"
            why = {"blunt": "bleeding", "sharp": "bleeding-trigger"}.get(weapon.wound, "burns")
            why = why if is_flesh else "burns"
            return Finding("No bleeding.", [why], [desk.rule_text(why)], figure=0)
        found = Finding(f"{rate} HP a turn, until first aid.", [rule, *_gear_cites(weapon)])
        found.uses(weapon, armour)
        if armour or weapon.id != "blow":
            found.add(f"The wound is {self._sum(desk, weapon, armour)}: {hits[0].damage}.")
        found.add(desk.rule_text(rule))
        found.working += (f"A wound of {hit.damage} bleeds {hit.bleeding}." for hit in hits)
        (large,) = self._struck(desk, [_doing(weapon, _LARGE)], row)
        if armour or hits[1:] or rate * large.damage != large.bleeding * hits[0].damage:
            found.cites.append("bleeding-amount")  # the share was rounded, or is of a part
        return self._lasting(found, rate, sum(hit.damage for hit in hits))

    def _lasting(self, found: Finding, rate: int, hit: int) -> Finding:
        found.figure = rate
        if self.turns:
            found.verdict += f" Over {plural(self.turns, 'turn')} that is {rate * self.turns}."
        if self.hp:
            found.verdict += f" From {self.hp} HP, dead in {plural(-(-self.hp // rate), 'turn')}."
            if hit and (after := self.hp - hit) > 0:
                lasts = plural(-(-after // rate), "turn")
                found.add(f"If the hit itself is still to come off: {after} HP, and {lasts}.")
            if self.turns:
                found.add(f"After {self.turns}: {_left(self.hp, rate * self.turns)}")
        return found


class Wear(Calculator):
    """How many strikes an item has left, and what a repair restores."""

    name = "wear"
    item: Name = ""
    rolled: D20 | None = Field(None, description="to hit")
    taken: Amount = Field(0, description="strikes so far")
    repair_tier: int | None = Field(None, ge=0, le=3)

    def run(self, desk: Desk) -> Finding:
        if self.rolled is not None:
            return self._after_a_roll(desk, self.rolled)
        if not self.item:
            raise Missing("the weapon or armour", "strikes")
        item = desk.item(self.item)
        if not item.strikes:
            return Finding(f"No wear: {item.name} takes no strikes.", ["strikes"])
        left = max(0, item.strikes - self.taken)
        found = Finding(f"The {item.name} can take {plural(item.strikes, 'strike')}.", figure=left)
        found.cites += _gear_cites(item)
        found.uses(item)
        if self.repair_tier is not None and not item.repairable:
            found.verdict = f"No: the {item.name} cannot be repaired."
        elif self.repair_tier is not None:
            mender = desk.who({}, {"repair": self.repair_tier})
            mended = desk.rules.strikes_repaired(mender, item)
            verdict = f"A successful repair restores up to {plural(mended, 'strike')}."
            return Finding(verdict, ["repairs"], figure=mended)
        elif self.taken:
            found.add(found.verdict, "strikes")
            state = f"has {plural(left, 'strike')} left" if left else "is broken"
            found.verdict = f"After {plural(self.taken, 'strike')} the {item.name} {state}."
        if item.kind == "armour":
            found.add("It takes one whenever damage gets past its threshold.", "armour")
        else:
            rolls = _wearing_rolls(desk, item)
            tail = f", so it should last about {round(left / sum(rolls.values()))} more attacks"
            faces = listed(map(str, rolls), "or")
            found.add(f"It takes one on a miss with a {faces}{tail * bool(left)}.", "weapon-wear")
        return found

    def _after_a_roll(self, desk: Desk, die: int) -> Finding:
        if die not in _wearing_rolls(desk, desk.item(self.item or "10mm-pistol")):
            return Finding(f"No: a {die} gives the weapon no strike.", ["weapon-wear"], figure=0)
        verdict = f"If the {die} misses, the weapon takes a strike. Only the last breaks it."
        found = Finding(verdict, ["weapon-wear"], figure=1)
        if self.item:
            after = Wear(item=self.item, taken=self.taken + 1).run(desk)
            found.verdict = f"If the {die} misses, it takes a strike. {after.verdict}"
            found.cites += after.cites
        return found


def _wearing_rolls(desk: Desk, weapon: Item) -> dict[int, Fraction]:
    shot = SpecialAttack(weapon=weapon.id, target=1, skills={str(weapon.task): weapon.grade})
    return desk.wearing_rolls(shot.check(desk), weapon)


def _doing(weapon: Item, damage: int) -> Item:
    return weapon.model_copy(update={"damage": str(damage), "task": None})


def _note_breakage(hits: list[HitResult], found: Finding) -> None:
    if any(hit.breaks_armour for hit in hits):
        found.add("The armour breaks on the way, and then stops nothing.", "strikes")


def _left(hp: int, damage: int) -> str:
    return f"That leaves {hp - damage} of {hp} HP." if damage < hp else f"That kills at {hp} HP."


def _gear_cites(*items: Item | None) -> list[str]:
    named = [item for item in items if item and item.id not in ("blow", "given")]
    cites = ["sample-gear" for item in named if item.basis == "written"]
    cites += ["fists" for item in named if item.id == "fists"]
    return cites + [str(item.task) for item in named if item.task in ("melee", "unarmed")]
