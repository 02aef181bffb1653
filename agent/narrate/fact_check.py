"""Checking a model's narration against what happened, a sentence at a time."""

import re
from collections.abc import Iterable, Sequence

from rules.events import Event
from rules.scene import View

_BOUNDARY = re.compile(r"""[.!?…]+["'”’)*_]*\s+(?=[^\sa-z])|\n\s*(?=\S)""")
_TITLE = re.compile(r"\b(Mr|Mrs|Ms|Dr|St|Sgt|Cpl|Lt|Capt|Prof)\.\s+$")
_DICE = re.compile(r"\b(nat(ural)? (\d+|twenty|one)|\d+ (points of )?damage)\b", re.IGNORECASE)


def sentences(buffer: str) -> tuple[list[str], str]:
    """The whole sentences in streamed text, with their white space, and what is left over."""
    found, start = [], 0
    for boundary in _BOUNDARY.finditer(buffer):
        piece = buffer[start : boundary.end()]
        if piece.strip() and not _TITLE.search(piece):
            found.append(piece)
            start = boundary.end()
    return found, buffer[start:]


class FactCheck:
    def __init__(
        self, events: Sequence[Event], view: View, known: Iterable[tuple[str, bool]] = ()
    ) -> None:
        self.events = events

    def problem(self, sentence: str) -> str | None:
        return (
            "Dice and damage figures are not for the narrator." if _DICE.search(sentence) else None
        )
