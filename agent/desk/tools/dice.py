"""The odds of the bare dice."""

from fractions import Fraction

from agent.desk.tools.base import Amount, Calculator, Desk, Finding
from agent.desk.tools.wording import odds
from rules.odds import totals

_DICE = {"special": (1, 20, "challenge-rolls"), "2d6": (2, 6, "dice")}


class BareDice(Calculator):
    """The chance that the dice show from `low` to `high`."""

    name = ""  # it is not offered to a model
    low: Amount = 0
    high: Amount

    def run(self, desk: Desk) -> Finding:
        dice, sides, rule = _DICE[desk.rules.NAME]
        ways = totals(dice, sides)
        shown = [n for n in sorted(ways) if self.low <= n <= self.high]
        count = sum(ways[n] for n in shown)
        chance = Fraction(count, sides**dice)
        span = " to ".join(dict.fromkeys(map(str, shown[:1] + shown[-1:]))) or "That"
        working = [f"{count} of the {sides**dice} ways that the dice can fall."]
        return Finding(f"{span} on {dice}d{sides}: {odds(chance)}.", [rule], working, chance)
