"""Every calculator, by rule set and name. They only read, so anyone may be handed them."""

from agent.desk.tools import (
    common,
    legality,
    special_attacks,
    special_criticals,
    special_rolls,
    special_sheet,
    special_wounds,
    two_d6_checks,
    two_d6_sheet,
)
from agent.desk.tools.base import Calculator, Desk, Finding, Missing, calculate

_COMMON: tuple[type[Calculator], ...] = (
    common.Search,
    common.Lookup,
    legality.Legal,
    common.Price,
    common.Craft,
)
_OWN: dict[str, tuple[type[Calculator], ...]] = {
    "special": (
        special_rolls.Attempt,
        special_attacks.Attack,
        special_wounds.Damage,
        special_criticals.Criticals,
        special_wounds.Bleeding,
        special_sheet.Derived,
        special_sheet.Levels,
        special_sheet.Learning,
        special_wounds.Wear,
        special_attacks.Handling,
        special_sheet.Overview,
    ),
    "2d6": (
        two_d6_checks.Attempt,
        two_d6_sheet.Damage,
        two_d6_sheet.Derived,
        two_d6_sheet.Training,
    ),
}
TOOLS = {rules: {tool.name: tool for tool in (*own, *_COMMON)} for rules, own in _OWN.items()}


__all__ = ["TOOLS", "Calculator", "Desk", "Finding", "Missing", "calculate"]
