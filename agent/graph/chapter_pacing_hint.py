"""Where a chapter stands. A model that is not told ends each one in two or three turns."""

from itertools import islice, takewhile
from typing import Literal

from agent.campaign.store import Campaign
from rules.view import View

Pace = Literal["", "early", "rising", "ripe", "late", "over"]
_FROM: dict[Pace, int] = {"late": 8, "ripe": 5, "rising": 2, "early": 0}  # turns played


def untold_opening(campaign: Campaign) -> str:
    """That of a chapter written from the player's line, until a model has been asked about it."""
    latest = campaign.entries("standing", newest_first=True)
    last = next((each for each in latest if each.prep or each.exchanges), campaign.last)
    openings = (each.text for each in last.events if last.prep and each.kind == "chapter")
    return next((text for text in openings if text not in last.narration), "")


def pace(campaign: Campaign, view: View) -> Pace:
    """Blank outside a story of the player's own."""
    if not (view.goal and view.chapter):
        return ""
    if view.epilogue_due:
        return "over"
    latest = islice(campaign.entries("turns", newest_first=True), _FROM["late"])
    played = sum(1 for _ in takewhile(lambda each: not each.prep, latest))
    return next(name for name, least in _FROM.items() if played >= least)
