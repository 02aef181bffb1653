"""The tables of the SPECIAL d20 rules."""

from pathlib import Path

from rules.base_types import Task
from rules.conditions import condition_types

FOLDER = Path(__file__).parent
CONDITIONS = condition_types(FOLDER)

S, P, E, C, I, A, L = STATS = (  # noqa: E741
    "strength", "perception", "endurance", "charisma", "intelligence", "agility", "luck",
)  # fmt: skip

# The two stats that a task adds up, and the skill it calls for.
CHALLENGE_ROLLS: dict[Task, tuple[str, str, str | None]] = {
    "small-guns": (A, P, "small-guns"),
    "energy-weapons": (A, P, "energy-weapons"),
    "big-guns": (S, P, "big-guns"),
    "melee": (S, A, "melee"),
    "unarmed": (S, A, "unarmed"),
    "throwing": (S, P, None),
    "medicine": (I, P, "medicine"),
    "lockpick": (P, A, "lockpick"),
    "repair": (I, P, "repair"),
    "science": (I, P, "science"),
    "sneak": (P, A, "sneak"),
    "steal": (A, L, "steal"),
    "traps": (P, A, "explosives"),
    "speech": (C, C, "speech"),
    "barter": (C, C, "speech"),
    "gambling": (L, L, "gambling"),
    "survival": (E, P, "survival"),
    "prospecting": (P, L, "prospecting"),
}
UNLISTED_ROLLS: dict[Task, tuple[str, str, str | None]] = {
    "notice": (P, P, None),
    "force": (S, S, None),
    "endure": (E, E, None),
    "climb": (S, A, None),
    "dodge": (A, A, None),
    "reason": (I, I, None),
    "luck": (L, L, None),
}

# By tier, the stats needed to learn a skill. Each holds for the tiers above it too.
MINIMUMS: dict[str, dict[int, dict[str, int]]] = {
    "small-guns": {1: {I: 3}},
    "energy-weapons": {1: {I: 6}},
    "big-guns": {1: {S: 6}},
    "melee": {},
    "unarmed": {},
    "explosives": {},
    "medicine": {1: {I: 5}, 2: {I: 6}, 3: {I: 7}},
    "science": {1: {I: 5}, 2: {I: 6}, 3: {I: 7}},
    "repair": {1: {I: 4}},
    "lockpick": {1: {A: 5, P: 5}},
    "steal": {1: {A: 6, P: 6}},
    "sneak": {1: {A: 6, P: 6}},
    "speech": {1: {C: 5}, 3: {C: 7}},
    "gambling": {3: {I: 6, C: 6}},
    "survival": {2: {E: 5, P: 5}},
    "prospecting": {1: {P: 6}},
}
OUTDOOR_SKILLS = ("survival", "prospecting")
TIER_LEVELS = {1: 0, 2: 6, 3: 12}
XP = {"check": 10, "weak": 25, "even": 50, "strong": 100, "objective": 100, "roleplay": 5}
BANDS = ("contact", "short range", "intermediate range", "long range", "very long range")
