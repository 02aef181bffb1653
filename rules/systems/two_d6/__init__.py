"""The 2d6 rules, and our supplement to them."""

from rules.systems.two_d6.checks import check, trained
from rules.systems.two_d6.combat import (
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
from rules.systems.two_d6.crafting_scavenging_barter import (
    barter_margin,
    parts_found,
    strikes_repaired,
    work,
)
from rules.systems.two_d6.creation_and_advancement import (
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
from rules.systems.two_d6.health import aid, aid_problem, end_turn, hazard, recovery, survives
from rules.systems.two_d6.tables import CONDITIONS, FOLDER

NAME = "2d6"
TITLE = "2d6"
BLURB = "Five stats, and quicker fights."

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
