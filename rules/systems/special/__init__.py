"""The SPECIAL d20 rules."""

from rules.systems.special.checks import check, trained
from rules.systems.special.combat import (
    BLAST_RADIUS,
    actions_left,
    attack_check,
    describe_distance,
    land,
    reach,
    span,
    stride,
    turn_order,
)
from rules.systems.special.crafting_scavenging_barter import (
    barter_margin,
    parts_found,
    strikes_repaired,
    work,
)
from rules.systems.special.creation_and_levelling import (
    CREATION,
    create,
    derived,
    hit_points,
    improve,
    improvements,
    problems,
    rating,
    reward,
    roll_stats,
    skill_problem,
)
from rules.systems.special.health import aid, aid_problem, end_turn, hazard, recovery, survives
from rules.systems.special.tables import CONDITIONS, FOLDER

NAME = "special"
TITLE = "SPECIAL d20"
BLURB = "Seven stats, perks and levels."

__all__ = [
    "BLAST_RADIUS",
    "BLURB",
    "CONDITIONS",
    "CREATION",
    "FOLDER",
    "NAME",
    "TITLE",
    "actions_left",
    "aid",
    "aid_problem",
    "attack_check",
    "barter_margin",
    "check",
    "create",
    "derived",
    "describe_distance",
    "end_turn",
    "hazard",
    "hit_points",
    "improve",
    "improvements",
    "land",
    "parts_found",
    "problems",
    "rating",
    "reach",
    "recovery",
    "reward",
    "roll_stats",
    "skill_problem",
    "span",
    "stride",
    "strikes_repaired",
    "survives",
    "trained",
    "turn_order",
    "work",
]  # fmt: skip
