"""SPECIAL criticals: how likely they are, and what the tables say."""

from fractions import Fraction
from itertools import pairwise
from typing import Literal

from pydantic import Field

from agent.desk.tools.base import (
    Calculator,
    Desk,
    Finding,
    Stats,
    Tries,
    odds,
    plural,
    repeated,
    require,
)
from agent.desk.tools.special_rolls import D20, Attack
from rules.special.criticals import BLUNT, SHARP, SNEAK_MURDER, Critical, roll_critical
from rules.special.tables import L

Wound = Literal["sharp", "blunt", "burn"]


class Criticals(Calculator):
    """The chance of a critical or an instant kill, or what a roll on the table does."""

    name = "critical"
    stats: Stats = Field({}, description="luck")
    wound: Wound | None = None
    sneak_murder: bool = False
    luck_roll: D20 | None = None
    table_roll: int | None = Field(None, ge=1, le=25)
    wanted: Literal["critical", "kill", "knockout"] = "critical"
    tries: Tries = 1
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
            found.add(f"Then {count} of the table's 20 faces do it.", table_rule(wound))
            found.cites += ["critical-dice", *(["past-the-table"] if bonus else [])]
        if self.attack and found.chance is not None:
            hit = self.attack.check(desk).chance
            found.add(found.verdict, "critical-dice")
            found.add(f"The attack hits {odds(hit)}.")
            found.chance *= hit
            found.verdict = f"For each attack, counting misses: {odds(found.chance)}."
        if self.tries > 1 and found.chance is not None:
            repeated(found, found.chance, self.tries, every=False)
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
        rows = (f"{w.title()}, {total}: {effect(row_at(w, total), w)}." for w in wounds)
        found = Finding(" ".join(rows), [table_rule(wound) for wound in wounds])
        if total != die:
            found.add(f"{die} + {SNEAK_MURDER.value} (sneak murder) = {total}.", "sneak-murder")
        found.cites += ["past-the-table"] * (total > 20) + ["burns"] * (self.wound == "burn")
        return found


def first_row(multiplier: int) -> int:
    """The lowest roll on the tables that multiplies damage by this much."""
    return next(lowest for lowest, row in SHARP.items() if row.multiplier == multiplier)


def table_rule(wound: str) -> str:
    return "blunt-criticals" if wound == "blunt" else "sharp-criticals"


def row_at(wound: str, total: int) -> Critical:
    table = BLUNT if wound == "blunt" else SHARP
    return next(table[low] for low, high in pairwise([*table, total + 1]) if total < high)


def effect(row: Critical, wound: str) -> str:
    effects = (
        row.name,
        row.limbs and f"{plural(row.limbs, 'limb')} crippled",
        row.bleeds and wound == "sharp" and "heavy bleeding",
        row.kills and "dead",
    )
    return ", ".join(each for each in effects if isinstance(each, str))
