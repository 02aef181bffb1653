"""Each house switch in a player's words."""

from typing import NamedTuple


class HouseRule(NamedTuple):
    question: str
    answers: dict[str, str]
    only: str = ""  # the rule set that it belongs to, if not all


HOUSE_RULES = {
    "death": HouseRule(
        "What happens when you would die?",
        {"written": "The story ends", "left-for-dead": "You wake later, robbed, and play on"},
    ),
    "naturals": HouseRule(
        "Do the best and worst rolls always decide?",
        {"plain": "No, only the total counts", "automatic": "Yes, whatever the odds"},
    ),
    "missing-perk": HouseRule(
        "May you try what you have no skill for?",
        {"penalty": "Yes, at -6", "forbid": "No"},
        "special",
    ),
    "enemy-criticals": HouseRule(
        "Can enemies score critical hits?", {"off": "No, only you can", "on": "Yes"}, "special"
    ),
    "bleeding": HouseRule(
        "Which wounds bleed?",
        {"every-hit": "Every cut or shot that gets through", "criticals": "Only critical hits"},
        "special",
    ),
    "turn-order": HouseRule(
        "Who goes first in a fight?",
        {"players-first": "You do", "agility": "Whoever has the highest Agility"},
        "special",
    ),
    "xp-curve": HouseRule(
        "How quickly do you gain levels?",
        {"written": "At the rulebook's pace", "fast": "Faster: at 100, 300 and 600 XP"},
        "special",
    ),
    "stat-rolls": HouseRule(
        "Who places your rolled stats?",
        {"assigned": "You arrange them", "in-order": "The dice do, in order"},
        "2d6",
    ),
}
