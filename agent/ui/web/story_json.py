"""The log as a page shows it. Only events that the player may see get this far."""

import re
from itertools import islice, takewhile, zip_longest
from typing import Any
from unicodedata import normalize

from agent.campaign.info_pages import percent, unwrapped
from agent.campaign.log_entry_types import Entry
from agent.campaign.store import Campaign
from agent.narrate.rolls_and_changes import changes, explain, price_paid, reason
from agent.solo.turn_report import Report
from agent.ui.story_passages import StoryPassage, passages
from rules.dice import Notation
from rules.events import Event, Roll
from rules.view import View, sentence, visible

Json = dict[str, Any]
TURNS_A_PAGE = 40
MOST_FOUND = 30
_MOST_RECALLED = 8


def so_far(campaign: Campaign, view: View) -> Json:
    """The latest turns, and a recap if there is more before them."""
    first = campaign.last.turn - TURNS_A_PAGE + 1
    newest = campaign.entries("standing", newest_first=True)
    told = list(passages(takewhile(lambda each: each.turn >= first, newest)))[::-1]
    shown = {line for each in told for line in each.entry.recap}
    recap = campaign.recap(len(shown) + _MOST_RECALLED) if first > 0 else []
    return {
        "story": [passage(each, view) for each in told],
        "previously": [line for line in recap if line not in shown][-_MOST_RECALLED:],
    }


def page_from(first_turn: int, campaign: Campaign, view: View) -> list[Json]:
    entries = campaign.entries("standing", turns=range(first_turn, first_turn + TURNS_A_PAGE))
    return [passage(each, view) for each in passages(entries)]


def search(words: str, campaign: Campaign) -> Json:
    """The latest passages that hold all of some words, whatever their case and accents."""
    wanted = _folded(words).split()
    if not wanted:
        raise ValueError("Type a word to look for.")
    found = (
        {
            "number": each.entry.number,
            "turn": each.entry.turn,
            "said": each.said,
            "prose": each.prose,
        }
        for each in passages(campaign.entries("standing", newest_first=True))
        if all(map(_folded(f"{each.said} {each.prose}").__contains__, wanted))
    )
    return {"found": list(islice(found, MOST_FOUND)), "more": next(found, None) is not None}


def _folded(text: str) -> str:
    return re.sub(r"[\u0300-\u036f'\u2019\"]", "", normalize("NFKD", text.casefold()))


def passage(told: StoryPassage, view: View) -> Json:
    entry = told.entry
    seen = visible(entry.events)
    return {
        "number": entry.number,
        "turn": entry.turn,
        "is_turn": bool(entry.events) and not entry.prep,
        "heading": told.heading,
        "said": told.said,
        "rolls": [
            _card(event, event.roll, view)
            | {"why": reason(following), "price": price_paid(following)}
            for event, following in zip_longest(seen, seen[1:])
            if event.roll
        ],
        "prose": told.body,
        "tellings": told.tellings if len(told.tellings) > 1 else (),
        "changes": changes(seen, view),
        "refused": entry.refusal is not None,
        "perhaps": entry.refusal.choices if entry.refusal else (),
    }


def aside(report: Report, last: Entry, after: int) -> Json | None:
    """What a line came to, where that makes no passage of the story: help, say, or an undo."""
    unlogged = report.number == after or (report.refusal and not (last.refusal or last.prep))
    if unlogged or last.undoes is not None:
        text = unwrapped(report.narration) if report.page else report.narration
        return {"text": text, "page": report.page, "refused": bool(report.refusal)}
    return None


def _card(event: Event, roll: Roll, view: View) -> Json:
    check = roll.check
    line, *working = explain(event, view.rules)
    return {
        "who": sentence(event.who.name) if event.who else "",
        "mine": bool(event.who and event.who.id == view.sheet.id),
        "name": check.name,
        "rule": check.rule,
        "sides": Notation.parse(check.dice).sides,
        "faces": roll.faces,
        "total": roll.total,
        "passed": roll.passed if check.needs else None,
        "chance": percent(roll.chance) if check.needs else "",
        "line": line,
        "working": [each.strip() for each in working],
    }
