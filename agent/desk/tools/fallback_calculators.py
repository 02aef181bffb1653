"""Calculators for a rule set that has none of its own."""

from pydantic import Field

from agent.desk.tools.calculator_base import (
    Calculator,
    Desk,
    Finding,
    Name,
    Skills,
    Stats,
    odds_of,
    require,
)
from rules.base_types import Grade, Task
from rules.queries import Challenge


class TaskCheck(Calculator):
    """The odds of a task, or of an attack with a weapon."""

    name = "check"
    task: Task = "notice"
    grade: Grade = Field(1, description="1 easy, 2 normal, 3 hard")
    weapon: Name = Field("", description="in place of the task")
    stats: Stats = Field({}, description="by full name")
    skills: Skills = Field({}, description="value of each")

    def run(self, desk: Desk) -> Finding:
        who = desk.who(self.stats, self.skills)
        if self.weapon:
            check = desk.attack(who, desk.item(self.weapon), 1)
        else:
            check = desk.check(who, Challenge(task=self.task, grade=self.grade))
        require(who, check.rule)
        return odds_of(check)


class SheetFigures(Calculator):
    """Hit points, and whatever else follows from the stats."""

    name = "derived"
    stats: Stats = Field({}, description="by full name")

    def run(self, desk: Desk) -> Finding:
        who = desk.who(self.stats)
        hp = desk.rules.hit_points(who.stats, who.level)
        require(who, "hit-points")
        found = Finding(f"{hp} HP.", ["hit-points"], figure=hp)
        if who.stats.keys() >= set(desk.rules.CREATION.stats):
            found.working += (f"{k}: {v}." for k, v in desk.rules.derived(who, desk.house).items())
        return found
