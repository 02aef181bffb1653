"""What a calculator is, what it may look at, and what it returns."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Annotated, ClassVar

from pydantic import BeforeValidator, Field

from agent.desk.tools.formatting import odds
from rules import content
from rules.base_types import Frozen, Id, Refused
from rules.content import Foe, Item
from rules.engine import Character
from rules.events import Check
from rules.queries import WhatIf, blank, rulebook
from rules.view import N, listed, matches, sentence


def pairs(value: object) -> object:
    """'agility 7, perception 6' stands for a mapping too."""
    if not isinstance(value, str):
        return value
    text = value.lower()[:400].replace("untrained", "-1")
    found = re.findall(r"([^\W\d][a-z -]*?)(?:[ :=]*t?(-?\d+)|(?= *(?:,|$)))", text)
    return {name: number or 1 for name, number in found}


Stats = Annotated[dict[Id, Annotated[int, Field(ge=0, le=30)]], BeforeValidator(pairs)]
Skills = Annotated[dict[Id, Annotated[int, Field(ge=0, le=9)]], BeforeValidator(pairs)]
Amount = Annotated[int, Field(ge=0, le=10_000)]
Bonus = Annotated[int, Field(ge=-30, le=30)]
Tries = Annotated[int, Field(ge=1, le=20)]
Name = Annotated[str, Field(max_length=80)]


@dataclass
class Finding:
    verdict: str
    cites: list[str] = field(default_factory=list)  # rule ids; the first carries the verdict
    working: list[str] = field(default_factory=list)
    chance: Fraction | None = None
    see_also: list[str] = field(default_factory=list)  # rules quoted beside it, not relied on
    figure: int | None = None  # the number asked for, where that is not a chance
    ours: list[str] = field(default_factory=list)  # house gear and foes whose figures it used
    computed: bool = True  # false when it only quotes a rule or asks for a figure
    check: Check | None = None  # the roll, for a chart
    tries: tuple[Fraction, int] | None = None  # the chance of each, and how many, if several
    is_one_of_several: bool = False  # each has a chance, and so the answer has no single one
    legal: bool | None = None
    call: "Calculator | None" = None  # what was run

    @property
    def tool(self) -> str:
        return self.call.name if self.call else ""

    def add(self, line: str, *cites: str) -> None:
        self.working.append(line)
        self.cites += cites

    def uses(self, *items: Item | None) -> None:
        self.ours += [item.name for item in items if item and item.basis == "house"]


class Missing(Exception):
    """A figure that was not given. The rules named are quoted in place of a number."""

    def __init__(self, wanted: str, *cites: str) -> None:
        super().__init__(wanted)
        self.cites = list(dict.fromkeys(cites))

    def finding(self, desk: "Desk") -> Finding:
        rules = " ".join(map(desk.rule_text, self.cites))
        working = [rules] if rules else []
        return Finding(f"For a number, I need {self}.", self.cites, working, computed=False)


class Scores(dict[str, int]):
    """Stats that note which of them the engine asked for in vain."""

    def __init__(self, known: dict[str, int]) -> None:
        super().__init__(known)
        self.absent: list[str] = []

    def __missing__(self, stat: str) -> int:
        self.absent.append(stat.title())
        return 0


def require(who: Character, *cites: str) -> None:
    if isinstance(who.stats, Scores) and who.stats.absent:
        raise Missing(listed(dict.fromkeys(who.stats.absent)), *cites)


@dataclass(frozen=True)
class Desk(WhatIf):
    """The rules and house switches in force, and the asker's sheet if there is one."""

    character: Character | None = None

    def who(self, stats: dict[str, int], skills: dict[str, int] | None = None) -> Character:
        """The sheet in play, or a blank one, with these figures laid over it."""
        if unknown := set(stats) - set(self.rules.CREATION.stats):
            known = ", ".join(self.rules.CREATION.stats)
            raise Refused("no-stat", f"{min(unknown)} is not a stat. They are {known}.")
        if unknown := set(skills or ()) - set(self.rules.CREATION.skills):
            known = ", ".join(self.rules.CREATION.skills)
            raise Refused("no-skill", f"{min(unknown)} is not a skill. They are {known}.")
        sheet = self.character or blank("asker", player=True)
        changes = {"stats": Scores(sheet.stats | stats), "skills": sheet.skills | (skills or {})}
        return sheet.model_copy(update=changes | {"place": None, "hidden": False})

    def item(self, name: str) -> Item:
        return _one(name, content.catalogue(self.rules.NAME).items, "item")

    def foe(self, name: str) -> Foe:
        return _one(name, content.catalogue(self.rules.NAME).foes, "foe")

    def rule_text(self, rule: str) -> str:
        return rulebook(self.rules.NAME)[rule].text


def _one(name: str, known: dict[str, N], kind: str) -> N:
    found = [known[name]] if name in known else matches(name, list(known.values()))
    if len(found) != 1:
        hint = f" Try {listed([each.id for each in found[:4]], 'or')}." if found else ""
        raise Refused(f"unknown-{kind}", f"No one {kind} is called {name!r}.{hint}")
    return found[0]


class Calculator(Frozen):
    """A question with its figures in place. Running one changes nothing."""

    name: ClassVar[str] = ""  # only those in `TOOLS` have one

    def run(self, desk: Desk) -> Finding:
        raise NotImplementedError


def calculate(calculator: Calculator, desk: Desk) -> Finding:
    """Run one. Where it cannot give a number, the finding says why."""
    try:
        found = calculator.run(desk)
    except Missing as missing:
        found = missing.finding(desk)
    except Refused as refused:
        cites = ["missing-tier"] if refused.refusal.code == "missing-perk" else []
        found = Finding(f"No. {refused}" if cites else str(refused), cites, computed=False)
    return replace(found, call=calculator)


def cited(check: Check) -> list[str]:
    return [check.rule, *(each.rule for each in check.modifiers)]


def needed(check: Check) -> int:
    """On the dice."""
    return (check.target or 0) - check.bonus


def odds_of(check: Check) -> Finding:
    """What a check needs, its chance, and the sum behind it."""
    if check.needs == "under":
        verdict = f"{check.target} or under on a {check.dice}: {odds(check.chance)}."
        terms = (f"{'-+'[m.value >= 0]} {abs(m.value)} ({m.label})" for m in check.modifiers)
        working = f"{' '.join(terms).removeprefix('+ ') or 0} = {check.target}."
    else:
        verdict = f"{needed(check)} or more on the dice: {odds(check.chance)}."
        if check.chance in (0, 1):
            verdict = f"It cannot {'fail' if check.chance else 'pass'}: {odds(check.chance)}."
        working = sentence(", ".join(f"{m.label}: {m.value:+}" for m in check.modifiers))
        working += (
            f". Net {check.bonus:+}, so {needed(check)} on {check.dice} makes {check.target}."
        )
    return Finding(verdict, cited(check), [working], check.chance, check=check)


def repeated(found: Finding, chance: Fraction, tries: int, *, every: bool) -> None:
    """Lead with the chance over several tries: that every one succeeds, or that any does."""
    always, once = chance**tries, at_least_once(chance, tries)
    all_of = f"All {tries} tries: {odds(always)}."
    any_of = f"At least one of {tries} tries: {odds(once)}."
    found.working = [f"Each try: {found.verdict}", *found.working, any_of if every else all_of]
    found.tries = (chance, tries)
    found.verdict, found.chance = (all_of, always) if every else (any_of, once)


def at_least_once(chance: Fraction, tries: int) -> Fraction:
    return 1 - (1 - chance) ** tries
