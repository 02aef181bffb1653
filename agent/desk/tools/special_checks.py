"""SPECIAL challenge rolls."""

from typing import Annotated, Literal

from pydantic import Field

from agent.desk.tools.calculator_base import (
    Amount,
    Bonus,
    Calculator,
    Desk,
    Finding,
    Skills,
    Stats,
    Tries,
    calculate,
    cited,
    odds_of,
    repeated,
    require,
)
from agent.desk.tools.formatting import odds, perk
from agent.desk.tools.special_sheet import Learning
from rules.base_types import Grade, Limb, Task
from rules.engine import Character
from rules.events import Check, Modifier
from rules.queries import Challenge
from rules.queries.special import MISSING_PERK, STATS, speech_tier

D20 = Annotated[int, Field(ge=1, le=20)]
_ARMS: tuple[Limb, ...] = ("left-arm", "right-arm")


class ChallengeRoll(Calculator):
    """What an attack and any other roll have in common."""

    stats: Stats = Field({}, description="by full name")
    skills: Skills = Field({}, description="tiers held; none means untrained")
    modifier: Bonus = 0
    crippled_arms: int = Field(0, ge=0, le=2)
    target: Amount | None = Field(None, description="in place of stats")
    rolled: D20 | None = None
    tries: Tries = 1
    every: bool = Field(False, description="try must succeed")
    otherwise: Skills = Field({}, description="tiers that may be held instead")

    def check(self, desk: Desk) -> Check:
        raise NotImplementedError

    def _finished(self, found: Finding, desk: Desk) -> Finding:
        if self.tries > 1 and found.chance is not None:
            repeated(found, found.chance, self.tries, every=self.every)
        for skill, tier in self.skills.items():
            learning = Learning(skill=skill, tier=min(3, tier or 1), stats=self.stats)
            if tier and self.stats and not desk.character and (bar := learning.problem(desk)):
                found.add(f"Mind that these stats could not have learnt it: {bar}")
        for skill, tier in self.otherwise.items():
            other = self.model_copy(update={"skills": self.skills | {skill: tier}, "otherwise": {}})
            assumed, instead = perk(skill, self.skills.get(skill, 0)), perk(skill, tier)
            verdict = calculate(other, desk).verdict
            found.add(f"I assumed {assumed}. With {instead}: {verdict}")
        return found

    def _who(self, desk: Desk) -> Character:
        who = desk.who(self.stats if self.target is None else dict.fromkeys(STATS, 0), self.skills)
        held = {skill: tier for skill, tier in who.skills.items() if tier}
        crippled = dict.fromkeys(_ARMS[: self.crippled_arms], 0) or who.crippled
        return who.model_copy(update={"skills": held, "crippled": crippled})

    def _adjusted(self, check: Check) -> Check:
        base = Modifier(label="target", value=self.target or 0, rule="challenge-rolls")
        own = Modifier(label="modifier", value=self.modifier, rule="circumstances")
        terms = tuple(each for each in (base, *check.modifiers, own) if each.value)
        changes = {"modifiers": terms, "target": sum(each.value for each in terms)}
        if self.target is not None:
            changes["rule"] = base.rule
        return check.model_copy(update=changes)

    def _judged(self, check: Check, passes: str, fails: str) -> Finding:
        found = odds_of(check)
        if self.rolled is not None:
            outcome = passes if check.passes(self.rolled) else fails
            found.verdict = f"{outcome}: rolled {self.rolled}, needing {check.target} or under."
            found.add(f"The chance was {odds(check.chance)}.", "challenge-rolls")
        if self._naturals_are_in_question(check):
            how = "decide by themselves here" if check.naturals else "are not special"
            found.add(f"A natural 1 and a natural 20 {how}.", "naturals")
        return found

    def _naturals_are_in_question(self, check: Check) -> bool:
        beyond_the_die = not 0 < (check.target or 0) < 20
        failed_on_1 = self.rolled == 1 and not check.passes(1)
        passed_on_20 = self.rolled == 20 and check.passes(20)
        return beyond_the_die or failed_on_1 or passed_on_20


class SpecialCheck(ChallengeRoll):
    """The target and odds of a roll that is not an attack, or whether a die passes."""

    name = "check"
    task: Task
    grade: Grade = Field(1, description="the tier it needs")
    purpose: Literal["", "craft", "harvest", "explosive"] = ""
    listener: int | None = Field(None, ge=0, le=30, description="their Charisma")
    helped: bool = False

    def check(self, desk: Desk) -> Check:
        who = self._who(desk)
        asked = self.model_dump(include={"task", "grade", "purpose", "listener", "helped"})
        check = desk.check(who, Challenge(**asked))
        require(who, *cited(check))
        return self._adjusted(check)

    def run(self, desk: Desk) -> Finding:
        check = self.check(desk)
        found = self._judged(check, "Pass", "Fail")
        if self.listener is not None:
            tier = speech_tier(self._who(desk).stats["charisma"], self.listener)
            needs = f"A listener of Charisma {self.listener} calls for Speech T{tier}"
            if self._who(desk).skills.get("speech", 0) < tier and self.rolled is None:
                found.verdict = f"{found.verdict} {needs}, so it is tried at {MISSING_PERK}."
                found.cites.append("speech")
            else:
                found.add(f"{needs}.", "speech")
        return self._finished(found, desk)
