"""The story as the player saw it: no undone turns, and each turn as it was last told."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from agent.campaign.log_entry_types import Entry


class StoryPassage(NamedTuple):
    entry: Entry
    prose: str
    tellings: tuple[str, ...]  # every version of the prose, the first first

    @classmethod
    def of(cls, entry: Entry, retellings: Iterable[str] = ()) -> "StoryPassage":
        tellings = entry.narration, *retellings
        return cls(entry, tellings[-1], tuple(dict.fromkeys(tellings)))

    @property
    def said(self) -> str:
        return self.entry.label or self.entry.input

    @property
    def heading(self) -> str:
        """The title of a chapter or an epilogue. Its prose begins with this too."""
        events = self.entry.events if self.entry.prep else ()
        titled = (each.what for each in events if each.kind in ("chapter", "epilogue"))
        return next((each.name for each in titled if each), "")

    @property
    def body(self) -> str:
        return self.prose.removeprefix(self.heading).strip()


def passages(entries: Iterable[Entry]) -> Iterator[StoryPassage]:
    """From standing entries, in either order. Only a turn's own entries can retell it."""
    for _, group in groupby(entries, lambda each: each.turn):
        of_turn = list(group)
        in_order = sorted(of_turn, key=lambda each: each.number)
        for entry in of_turn:
            if entry.undoes is None and entry.retells is None:
                retold = (each.narration for each in in_order if each.retells == entry.number)
                yield StoryPassage.of(entry, retold)
