"""Figures and names as an answer words them."""

from fractions import Fraction

from rules.base_types import title
from rules.events import ratio


def odds(chance: Fraction) -> str:
    if chance in (0, 1):
        return "certain (100%)" if chance else "impossible (0%)"
    return f"{ratio(chance)} ({float(chance) * 100:.4g}%)"


def plural(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def perk(skill: str, tier: int) -> str:
    return f"{title(skill)} T{tier}" if tier else f"no {title(skill)}"
