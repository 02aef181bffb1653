"""Checking a model's narration against what happened, a sentence at a time."""

import re
from collections.abc import Sequence
from itertools import pairwise

from agent.factcheck import attacks, numbers, people
from agent.factcheck.items import Items
from agent.factcheck.mentions import MentionReader
from agent.factcheck.outcomes import Outcomes, reversible
from agent.factcheck.patterns import word
from agent.factcheck.turn_facts import Known, TurnFacts
from agent.language.stems import stems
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


def split_sentences(text: str) -> list[str]:
    boundaries = _BOUNDARY.finditer(text, len(text) - len(text.lstrip()))
    ends = [each.end() for each in boundaries if not _TITLE.search(text[: each.end()])]
    return [text[start:end] for start, end in pairwise([0, *ends, len(text)])]


class FactCheck:
    """For one narration of one turn. Names in `background`, such as lore, are no invention."""

    def __init__(
        self, events: Sequence[Event], view: View, known: Known = (), background: str = ""
    ) -> None:
        self._facts = TurnFacts(events, view, known, background)
        self._authored = " ".join(stems(self._facts.authored))
        self._reader = MentionReader(self._facts)
        self._items = Items(self._facts)
        self._outcomes = Outcomes(self._facts)
        self._past_is_memory = not events  # or once the telling is known to be in the present

    def problem(self, passage: str) -> str | None:
        """The fact that the next sentence or few contradict, if there is one."""
        found: list[str] = []
        told = []
        for sentence in split_sentences(passage):
            read = self._reader.read(sentence)
            is_past = bool(word("past-tense").search(read.text))
            self._past_is_memory |= not is_past and not word("past").search(read.text)
            if (is_past and self._past_is_memory) or " ".join(stems(sentence)) in self._authored:
                continue
            told += read.clauses
            for judge in (numbers, attacks, people):
                found += judge.problems(self._facts, read)
            found += self._items.problems(read)
        found += self._outcomes.problems(told)
        return capitalised(found[0]) if found else None
