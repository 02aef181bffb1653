"""2d6 checks and attacks."""

from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from agent.desk.tools.calculator_base import (
    Amount,
    Bonus,
    Calculator,
    Desk,
    Finding,
    Name,
    Tries,
    needed,
    odds_of,
    repeated,
)
from agent.desk.tools.formatting import odds
from rules.base_types import Refused, title
from rules.engine import Character
from rules.events import Check, Modifier
from rules.queries import blank
from rules.queries.two_d6 import MAX_SCORE, MAX_SKILL, SKILLS, STR, TARGET, TASKS, aids, task_check

Score = Annotated[int, Field(ge=0, le=MAX_SCORE)]
Difficulty = Literal[
    "simple", "easy", "routine", "average", "difficult", "very-difficult", "formidable"
]
_ANY_SKILL = "guns"  # stands in when the question names none: the sum is the same for all
_NO_MODIFIER = 7  # a score


class TwoD6Check(Calculator):
    """What a check or an attack needs on the dice and its odds, or whether a roll passes."""

    name = "check"
    characteristic: Name = ""
    score: Score | None = None
    score_modifier: Bonus | None = Field(None, description="in place of the score")
    skill: Name = ""
    value: int | None = Field(None, ge=0, le=MAX_SKILL, description="of the skill")
    untrained: bool = False
    difficulty: Difficulty = "average"
    modifier: Bonus = 0
    target: int | None = Field(None, ge=0, le=30)
    tool: Literal["", "good", "makeshift"] = ""
    helped: bool = False
    weapon: Name = ""
    metres: Amount | None = None
    cover: bool = False
    unseen: bool = False
    down: bool = Field(False, description="the check at 0 HP")
    rolled: int | None = Field(None, ge=2, le=12, description="on the dice")
    total: Bonus | None = Field(None, description="with all modifiers")
    tries: Tries = 1
    every: bool = Field(False, description="try must succeed")

    def check(self, desk: Desk) -> Check:
        skill = self.skill or (
            TASKS[desk.item(self.weapon).task or "unarmed"] if self.weapon else ""
        )
        if skill and skill not in SKILLS:
            raise Refused("no-skill", f"The skills are {', '.join(SKILLS)}.")
        stat, sheet = self.characteristic or SKILLS.get(skill, ""), desk.character
        score = sheet.stats.get(stat) if self.score is None and sheet else self.score
        value = sheet.skills.get(skill) if self.value is None and sheet else self.value
        skilled = bool(skill) or self.untrained or value is not None
        rolled = (skill or _ANY_SKILL) if skilled else STR
        held = {} if self.untrained or value is None else {rolled: value}
        is_scored = score is not None and self.score_modifier is None
        stats = dict.fromkeys(desk.rules.CREATION.stats, score if is_scored else _NO_MODIFIER)
        who = blank("asker", stats=stats, skills=held)
        label = f"{stat.title() or 'score'} {score}" if is_scored else "characteristic modifier"
        given = Modifier(label=label, value=self.score_modifier or 0, rule="modifiers")
        extra = [*aids(self.tool, helped=self.helped), *self._in_battle(desk, who)]
        check = task_check(who, rolled, self.difficulty, desk.house, *extra, given)
        own, *others, _ = check.modifiers
        if held:
            others[0] = others[0].model_copy(update={"label": f"{title(skill) or 'skill'} {value}"})
        terms = (given.model_copy(update={"value": own.value + given.value}), *others)
        changes: dict[str, object] = {"modifiers": terms, "name": title(skill or stat) or "Check"}
        if self.target not in (None, TARGET):
            changes |= {"target": self.target, "waived": False}
        check = check.model_copy(update=changes)
        other = Modifier(label="other modifiers", value=self.modifier, rule="skill-checks")
        return check.modified(other) if self.modifier else check

    def run(self, desk: Desk) -> Finding:
        try:
            check = self.check(desk)
        except Refused as refused:
            if refused.refusal.code != "out-of-range":
                raise
            limit = desk.farthest(desk.who({}), desk.item(self.weapon))
            verdict = f"No: out of range. It reaches {desk.rules.describe_distance(limit)} at most."
            return Finding(verdict, ["beyond-range", "weapons"], chance=Fraction(0))
        if self.total is not None:
            outcome = "Pass" if self.total >= (check.target or 0) else "Fail"
            verdict = f"{outcome}: a total of {self.total}, needing {check.target} or more."
            return Finding(verdict, ["target"])
        found = odds_of(check)
        if self.rolled is not None:
            _judge(found, check, self.rolled)
        self._add_remarks(desk, found, check)
        if self.tries > 1:
            repeated(found, check.chance, self.tries, every=self.every)
        return found

    def _add_remarks(self, desk: Desk, found: Finding, check: Check) -> None:
        if not 2 < needed(check) <= 12 or self.rolled in (2, 12):
            found.cites.append("automatic" if check.naturals else "naturals")
        if self.target not in (None, TARGET):
            found.cites.append("moved-target")
            if self.difficulty != "average":
                found.add("That counts both; we would use only one of them.", "one-difficulty")
        if check.waived and (rolled := check.model_copy(update={"waived": False})).chance < 1:
            found.verdict = f"No roll is needed: {odds(check.chance)}."
            found.add(f"If the Overseer wants one: {odds_of(rolled).verdict}", "trivial", "waived")
        if self.weapon:
            found.cites.append("attack")
        if self.down:
            found.add(desk.rule_text("down"), "down")

    def _in_battle(self, desk: Desk, who: Character) -> list[Modifier]:
        """What range, cover and surprise add to an attack."""
        if not (self.weapon or self.cover or self.unseen):
            return []
        weapon = desk.item(self.weapon or "10mm-pistol")
        metres = 1 if self.metres is None or not self.weapon else self.metres
        untrained = who.model_copy(update={"skills": {}})
        check = desk.attack(untrained, weapon, metres, cover=self.cover, unseen=self.unseen)
        return list(check.modifiers[2:])


def _judge(found: Finding, check: Check, rolled: int) -> None:
    outcome, total = "Pass" if check.passes(rolled) else "Fail", rolled + check.bonus
    added = f"{rolled} {check.bonus:+} = {total}" if check.bonus else total
    found.verdict = f"{outcome}: {added}, needing {check.target} or more."
    found.add(f"The chance was {odds(check.chance)}.", "target")
    if total == check.target:
        found.add("Equal is enough: the source says 'over' once, but its formulas say >=.")
