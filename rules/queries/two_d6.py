"""The tables and figures that only the 2d6 rules have, as play uses them."""

from rules.systems.two_d6.checks import TARGET, UNTRAINED, aids, modifier, task_check
from rules.systems.two_d6.creation_and_advancement import (
    MAX_SCORE,
    MAX_SKILL,
    score_cost,
    skill_cost,
)
from rules.systems.two_d6.tables import CRAFT_GRADES, DEX, DIFFICULTIES, END, SKILLS, STR, TASKS

__all__ = [
    "CRAFT_GRADES", "DEX", "DIFFICULTIES", "END", "MAX_SCORE", "MAX_SKILL", "SKILLS", "STR",
    "TARGET", "TASKS", "UNTRAINED", "aids", "modifier", "score_cost", "skill_cost", "task_check",
]  # fmt: skip
