"""Every calculator, by rule set and name. They only read, so anyone may be handed them."""

from agent.desk.tools import common, special_rolls, special_sheet, special_wounds, two_d6
from agent.desk.tools.base import Calculator, Desk, Finding, Missing
from rules.base import Refused

_COMMON = (common.Search, common.Lookup, common.Legal, common.Price, common.Craft)
_OWN: dict[str, tuple[type[Calculator], ...]] = {
    "special": (
        special_rolls.Attempt,
        special_rolls.Attack,
        special_wounds.Damage,
        special_wounds.Criticals,
        special_wounds.Bleeding,
        special_wounds.Wear,
        special_sheet.Derived,
        special_sheet.Levels,
        special_sheet.Learning,
    ),
    "2d6": (two_d6.Attempt, two_d6.Damage, two_d6.Derived, two_d6.Training),
}
TOOLS = {rules: {tool.name: tool for tool in (*own, *_COMMON)} for rules, own in _OWN.items()}


def calculate(calculator: Calculator, desk: Desk) -> Finding:
    """Run one. Where it cannot give a number, the finding says why."""
    try:
        return calculator.run(desk)
    except Missing as missing:
        return missing.finding(desk)
    except Refused as refused:
        cites = ["missing-tier"] if refused.refusal.code == "missing-perk" else []
        return Finding(f"No. {refused}" if cites else str(refused), cites, computed=False)


__all__ = ["TOOLS", "Calculator", "Desk", "Finding", "Missing", "calculate"]
