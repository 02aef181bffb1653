"""The tables of the 2d6 rules and their supplement."""

from pathlib import Path

from rules.base_types import Task
from rules.conditions import condition_types

FOLDER = Path(__file__).parent
CONDITIONS = condition_types(FOLDER)

STR, END, DEX, INT, CHA = CHARACTERISTICS = (
    "strength", "endurance", "dexterity", "intelligence", "charisma",
)  # fmt: skip
MODIFIERS = {0: -3, 1: -2, 3: -1, 6: 0, 9: 1, 12: 2, 15: 3}  # under the lowest score of each row
DIFFICULTIES = {
    "simple": 6,
    "easy": 4,
    "routine": 2,
    "average": 0,
    "difficult": -2,
    "very-difficult": -4,
    "formidable": -6,
}
GRADES = ("routine", "average", "difficult")
CRAFT_GRADES = ("routine", "average", "very-difficult")

SKILLS = {
    "melee": STR,
    "heavy-weapons": STR,
    "athletics": END,
    "survival": END,
    "guns": DEX,
    "sneak": DEX,
    "security": DEX,
    "first-aid": INT,
    "repair": INT,
    "science": INT,
    "persuade": CHA,
    "barter": CHA,
}
# The skill, or else the characteristic, that each task rolls.
TASKS: dict[Task, str] = {
    "small-guns": "guns", "energy-weapons": "guns", "big-guns": "heavy-weapons",
    "melee": "melee", "unarmed": "melee", "throwing": "athletics", "climb": "athletics",
    "medicine": "first-aid", "repair": "repair", "science": "science", "sneak": "sneak",
    "lockpick": "security", "steal": "security", "traps": "security",
    "speech": "persuade", "barter": "barter", "survival": "survival", "prospecting": "survival",
    "gambling": INT, "notice": INT, "reason": INT, "luck": INT,
    "force": STR, "endure": END, "dodge": DEX,
}  # fmt: skip
METRES = (0, 6, 12, 30, 60)  # contact, short, intermediate, long and very long
