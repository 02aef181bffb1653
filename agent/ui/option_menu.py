"""The few options that a screen shows, and the rest, which it folds away.

A screen numbers them in this order. `play --json` and MCP keep the engine's own.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from agent.campaign.log_entry_types import Offer
from agent.interpret.exact_choices import seeks_consent
from rules.view import View

MOST_SHOWN = 8
FOLDS = {"trade": "Trade", "craft": "Make and mend", "train": "Train"}
MORE = "More"
_ORDER = ("fight", "story", "talk", "go", "gear")
# How many of each sort earn a place for each one of a sort that is not listed.
_SHARES = {"story": 3, "talk": 3, "go": 4, "attack": 3, "move": 2, "gear": 1.5}


class OptionMenu(NamedTuple):
    shown: list[Offer]
    folded: dict[str, list[Offer]]  # by heading

    @property
    def numbered(self) -> list[Offer]:
        return [*self.shown, *(offer for fold in self.folded.values() for offer in fold)]

    def command_for(self, line: str) -> str:
        """The command of the option that a line gives the number of, or else the line itself."""
        typed = re.fullmatch(r"(?:option +|[#(\[])?(\d{1,9})[)\]]?[.!]*", line.strip(), re.I)
        offers, number = self.numbered, int(typed[1]) if typed else 0
        return offers[number - 1].command if 1 <= number <= len(offers) else line


def option_menu(offers: Sequence[Offer], view: View) -> OptionMenu:
    """Answers come first. While a yes or a no is awaited, no other option has a number."""
    answers = [each for each in offers if each.group == "answer"]
    if seeks_consent(offers):
        return OptionMenu(answers, {})
    shown = answers + _that_matter(offers[len(answers) :], view, max(0, MOST_SHOWN - len(answers)))
    folded: dict[str, list[Offer]] = {heading: [] for heading in (MORE, *FOLDS.values())}
    chosen = {each.command for each in shown}
    for offer in offers:
        if offer.command not in chosen:
            folded[FOLDS.get(offer.group, MORE)].append(offer)
    return OptionMenu(shown, {heading: fold for heading, fold in folded.items() if fold})


def _that_matter(offers: Sequence[Offer], view: View, most: int) -> list[Offer]:
    """Each sort of option takes its turn, so that a talkative person cannot hide the way out."""
    candidates = [each for each in offers if each.group not in FOLDS]
    if len(candidates) > most + 1:  # a fold that held one would save no room
        explored = {f"go {each.id}" for each in view.place.exits if each.visited}
        taken: Counter[str] = Counter()
        waits = {}
        for offer in sorted(candidates, key=lambda each: each.command in explored):
            sort = _sort(offer)
            waits[offer.command] = taken[sort] / _SHARES.get(sort, 1)
            taken[sort] += 1
        best = sorted(candidates, key=lambda each: waits[each.command])[:most]
        endings = {each.command for each in view.options if each.caution == "final"}
        if any(each.command in endings for each in best):  # to show only some would be a hint
            best += [each for each in candidates if each.command in endings]
        candidates = [each for each in candidates if each in best]
    return sorted(candidates, key=lambda each: (*_ORDER, each.group).index(each.group))


def _sort(offer: Offer) -> str:
    if offer.group != "fight":
        return offer.group
    return "flee" if offer.command == "move flee" else offer.command.split()[0]
