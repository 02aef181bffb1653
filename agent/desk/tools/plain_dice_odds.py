"""The odds of the bare dice."""

from fractions import Fraction

from agent.desk.tools.calculator_base import Amount, Calculator, Desk, Finding
from agent.desk.tools.formatting import odds
from rules.dice import Notation
from rules.queries import Challenge, totals


class BareDice(Calculator):
    """The chance that the dice show from `low` to `high`."""

    low: Amount = 0
    high: Amount

    def run(self, desk: Desk) -> Finding:
        dice, sides, _ = Notation.parse(desk.check(desk.who({}), Challenge(task="luck")).dice)
        rule = "skill-checks" if dice > 1 else "challenge-rolls"
        ways = totals(dice, sides)
        shown = [n for n in sorted(ways) if self.low <= n <= self.high]
        count = sum(ways[n] for n in shown)
        chance = Fraction(count, sides**dice)
        span = " to ".join(dict.fromkeys(map(str, shown[:1] + shown[-1:]))) or "That"
        working = [f"{count} of the {sides**dice} ways that the dice can fall."]
        return Finding(f"{span} on {dice}d{sides}: {odds(chance)}.", [rule], working, chance)
