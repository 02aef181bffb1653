"""The tables and figures that only the SPECIAL rules have, as play uses them."""

from rules.base_types import Task
from rules.catalogue import Item
from rules.character import Character
from rules.queries import WhatIf, blank
from rules.ruleset_interface import Blow
from rules.systems.special.checks import MISSING_PERK, speech_tier
from rules.systems.special.combat import TARGETED, throwing_range, weapon_skill
from rules.systems.special.creation_and_levelling import level_at, minimums, picks_by, xp_for
from rules.systems.special.criticals import SNEAK_MURDER, Critical, critical, table_row
from rules.systems.special.tables import (
    BANDS,
    CHALLENGE_ROLLS,
    OUTDOOR_SKILLS,
    STATS,
    TIER_LEVELS,
    UNLISTED_ROLLS,
    A,
    C,
    E,
    I,
    L,
    P,
    S,
)

__all__ = [
    "BANDS",
    "CHALLENGE_ROLLS",
    "FACES",
    "MISSING_PERK",
    "OUTDOOR_SKILLS",
    "ROLLS",
    "SNEAK_MURDER",
    "STATS",
    "TARGETED",
    "TIER_LEVELS",
    "UNLISTED_ROLLS",
    "A",
    "C",
    "Critical",
    "E",
    "I",
    "L",
    "P",
    "S",
    "critical_on",
    "level_at",
    "minimums",
    "picks_by",
    "speech_tier",
    "striker",
    "table_row",
    "throwing_range",
    "weapon_skill",
    "xp_for",
]  # fmt: skip

FACES = range(1, 21)
ROLLS: dict[Task, tuple[str, str, str | None]] = CHALLENGE_ROLLS | UNLISTED_ROLLS


def striker(who: Character, *, sneak_murder: bool) -> Character:
    skills = who.skills | ({"sneak": 3} if sneak_murder else {})
    return who.model_copy(update={"hidden": sneak_murder, "skills": skills})


def critical_on(what_if: WhatIf, who: Character, wound: str, luck_roll: int, die: int) -> Critical:
    """What a hit does when the Luck roll and the table's die show these faces."""
    weapon = Item.model_validate({"id": "blow", "name": "blow", "kind": "weapon", "wound": wound})
    return critical(
        what_if.scratch_turn(who, dice=(luck_roll, die)), Blow(who, blank("foe"), weapon)
    )
