"""A check before and after its dice, and its exact chance."""

from collections import Counter
from fractions import Fraction
from functools import cache, lru_cache
from typing import Annotated, Literal

from pydantic import Field

from rules.base_types import Frozen, Grade, Task
from rules.dice import Notation

Ratio = Annotated[str, Field(pattern=r"^[0-9]{1,60}/[1-9][0-9]{0,59}$")]


class Challenge(Frozen):
    """What is being tried, before a rule set puts numbers on it."""

    task: Task
    grade: Grade = 1
    purpose: Literal["", "craft", "harvest", "explosive"] = ""
    listener: int | None = None  # the Charisma, 1 to 10, of whoever is being persuaded
    edge: int = 0  # circumstances, from -2 to +2 steps
    helped: bool = False
    tool: Literal["", "good", "makeshift"] = ""


class Modifier(Frozen):
    label: str
    value: int
    rule: str


class Check(Frozen):
    """Rolling under, the modifiers add up to the target. Rolling over, they add to the dice."""

    name: str
    dice: str
    rule: str
    modifiers: tuple[Modifier, ...] = ()
    needs: Literal["under", "over"] | None = None  # None for damage and tables
    target: int | None = None
    naturals: bool = False  # the best roll always passes, and the worst always fails
    waived: bool = False  # too easy to roll

    @property
    def bonus(self) -> int:
        added = 0 if self.needs == "under" else sum(each.value for each in self.modifiers)
        return Notation.parse(self.dice).bonus + added

    @property
    def chance(self) -> Fraction:
        if self.waived:
            return Fraction(1)
        return _chance(self)

    def modified(self, modifier: Modifier) -> "Check":
        """With one more modifier, and so no longer too easy to roll."""
        target = (self.target or 0) + (modifier.value if self.needs == "under" else 0)
        changed = {"modifiers": (*self.modifiers, modifier), "target": target, "waived": False}
        return self.model_copy(update=changed)

    def passes(self, natural: int) -> bool:
        if self.waived or self.target is None:
            return True
        if self.naturals:
            dice, sides, _ = Notation.parse(self.dice)
            if natural in (dice, dice * sides):
                return (natural == dice) == (self.needs == "under")
        if self.needs == "under":
            return natural <= self.target
        return natural + self.bonus >= self.target


class Roll(Frozen):
    check: Check
    faces: tuple[int, ...]
    numbers: tuple[int | None, ...]  # each die's place in its stream; None for a physical die
    total: int
    passed: bool
    chance: Ratio | None

    @property
    def margin(self) -> int:
        """By how much it passed."""
        target = self.check.target
        if target is None or not self.passed or self.check.waived:
            return 0
        return max(0, target - self.total if self.check.needs == "under" else self.total - target)


@lru_cache(maxsize=1024)
def _chance(check: Check) -> Fraction:
    dice, sides, _ = Notation.parse(check.dice)
    ways = totals(dice, sides)
    return Fraction(sum(n for natural, n in ways.items() if check.passes(natural)), sides**dice)


@cache
def totals(dice: int, sides: int) -> dict[int, int]:
    """In how many ways the dice can make each total."""
    ways = Counter({0: 1})
    for _ in range(dice):
        before, ways = ways, Counter()
        for total, n in before.items():
            for pips in range(1, sides + 1):
                ways[total + pips] += n
    return dict(ways)


def ratio(chance: Fraction) -> str:
    return f"{chance.numerator}/{chance.denominator}"
