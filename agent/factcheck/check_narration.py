"""Checking a model's narration against what happened, a sentence at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence

from agent.factcheck import attacks, deaths, numbers, presence
from agent.factcheck.items import Items
from agent.factcheck.mentions import MentionReader
from agent.factcheck.outcomes import Outcomes, reversible
from agent.factcheck.patterns import word
from agent.factcheck.turn_facts import TurnFacts
from rules.events import Event
from rules.view import View
from rules.view import sentence as capitalised

_BOUNDARY = re.compile(r"""[.!?…]+["'”’»)*_]*\s+(?=[^\sa-z])|[。！？]+[」』”]?(?=.)|\n\s*(?=\S)""")  # noqa: RUF001
_TITLE = re.compile(r"\b(Mr|Mrs|Ms|Dr|St|Sgt|Cpl|Lt|Capt|Prof)\.\s+$")


def sentences(buffer: str) -> tuple[list[str], str]:
    """The whole sentences in streamed text, with their white space, and what is left over.

    A sentence is whole once the next has begun, so the last is always in the remainder. One that
    the next could overturn is kept with it: "The lock holds. Then it gives."
    """
    *whole, rest = split_sentences(buffer)
    found, held = [], ""
    for sentence in whole:
        held += sentence
        if not reversible(sentence):
            found.append(held)
            held = ""
    return found, held + rest


def split_sentences(text: str) -> Iterator[str]:
    start = 0
    for boundary in _BOUNDARY.finditer(text):
        piece = text[start : boundary.end()]
        if piece.strip() and not _TITLE.search(piece):
            yield piece
            start = boundary.end()
    yield text[start:]


class FactCheck:
    """For one narration of one turn. `known` names people met elsewhere, and if they are dead.

    `background` is any other text, such as the player's lore, whose names are no invention.
    """

    def __init__(
        self,
        events: Sequence[Event],
        view: View,
        known: Iterable[tuple[str, bool]] = (),
        background: str = "",
    ) -> None:
        self._facts = TurnFacts(events, view, known, background)
        self._authored = _letters(self._facts.authored)
        self._reader = MentionReader(self._facts)
        self._items = Items(self._facts)
        self._outcomes = Outcomes(self._facts, self._items)
        self._past_is_memory = not events  # or once the telling is known to be in the present

    def problem(self, passage: str) -> str | None:
        """The fact that the next sentence or few contradict, if there is one."""
        found: list[str] = []
        told = []
        for sentence in split_sentences(passage):
            told.append(read := self._reader.read(sentence))
            is_past = bool(word("past-tense").search(read.text))
            if is_past and self._past_is_memory:
                told.pop()
                continue
            self._past_is_memory |= not is_past and not word("past").search(read.text)
            if _letters(sentence) not in self._authored:
                for judge in (numbers, attacks, deaths, presence):
                    found += judge.problems(self._facts, read)
                found += self._items.problems(read)
            elif read.clauses:
                told.clear()  # the author has the last word
        found += self._outcomes.problems(told)
        return capitalised(found[0]) if found else None


def _letters(text: str) -> str:
    return " ".join(["", *re.findall(r"\w+", text.lower()), ""])
