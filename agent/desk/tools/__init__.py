"""Every calculator, by rule set and name. They only read, so anyone may be handed them."""

from agent.desk.tools import (
    character_legality,
    fallback_calculators,
    lookups,
    special_attacks,
    special_checks,
    special_criticals,
    special_damage_and_wear,
    special_sheet,
    two_d6_checks,
    two_d6_damage_and_sheet,
)
from agent.desk.tools.calculator_base import Calculator, Desk, Finding, Missing, calculate
from rules.engine import RULE_SETS

__all__ = ["TOOLS", "Calculator", "Desk", "Finding", "Missing", "calculate", "tools_for"]

_COMMON: tuple[type[Calculator], ...] = (
    lookups.RuleSearch,
    lookups.Lookup,
    character_legality.Legal,
    lookups.Price,
    lookups.CraftingCost,
)
_OWN: dict[str, tuple[type[Calculator], ...]] = {
    "special": (
        special_checks.SpecialCheck,
        special_attacks.SpecialAttack,
        special_damage_and_wear.SpecialDamage,
        special_criticals.Criticals,
        special_damage_and_wear.SpecialBleeding,
        special_sheet.SpecialDerived,
        special_sheet.Levels,
        special_sheet.Learning,
        special_damage_and_wear.Wear,
        special_attacks.Handling,
        special_sheet.Overview,
    ),
    "2d6": (
        two_d6_checks.TwoD6Check,
        two_d6_damage_and_sheet.TwoD6Damage,
        two_d6_damage_and_sheet.TwoD6Derived,
        two_d6_damage_and_sheet.Training,
    ),
}


def tools_for(rules: str) -> dict[str, type[Calculator]]:
    """A rule set with no calculators of its own gets those that any rule set can answer."""
    own = _OWN.get(rules, (fallback_calculators.TaskCheck, fallback_calculators.SheetFigures))
    return {tool.name: tool for tool in (*own, *_COMMON)}


TOOLS = {rules: tools_for(rules) for rules in RULE_SETS}
