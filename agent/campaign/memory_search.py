"""Recall by relevance. The index is derived from the log, and an undo rewinds it too."""

import re
import sqlite3
import textwrap
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from agent.campaign.log_entry_types import Entry

_ROWS_AN_ENTRY = 64  # a row's id is its entry's number times this, plus its place
_HALF = _ROWS_AN_ENTRY // 2  # the first half is for the record, and the second for prose
_PASSAGE = 280  # characters
_MOST_TERMS = 24
_RELEVANT = 0.5  # the share of the best match's score that another needs
_Row = tuple[str, str | None]
_COMMON = """
    about after again all and any are ask back been but can did does for from get had has have her
    here him his how into its just like look not now off one our out over said say she some take
    tell than that the their them then there they this try use was were what when where which who
    why will with would you your
"""
COMMON_WORDS = frozenset(_COMMON.split())


class Recollection(NamedTuple):
    row: int  # in the order that they happened
    turn: int
    text: str
    fact: str | None  # the key of the story fact, if it is one

    @property
    def attributed(self) -> str:
        """With when it was, and whether it is on record or was only said in the telling."""
        source = "you narrated" if self.row % _ROWS_AN_ENTRY >= _HALF else "on record"
        return f"[Turn {self.turn}, {source}] {self.text}"


class Memory:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def index(self, entry: Entry) -> None:
        """Index an entry's story. A retelling takes the place of the prose that it retells."""
        if entry.retells is None:
            self._replace(entry.number * _ROWS_AN_ENTRY, _record(entry))
        told = entry.number if entry.retells is None else entry.retells
        self._replace(told * _ROWS_AN_ENTRY + _HALF, _prose(entry))

    def rewind(self, number: int) -> None:
        """Forget that entry and all after it."""
        self._db.execute("DELETE FROM memory WHERE rowid >= ?", (number * _ROWS_AN_ENTRY,))

    def recall(self, cue: str, limit: int, before: int) -> list[Recollection]:
        """What best matches some words, from the entries before a number."""
        said = dict.fromkeys(re.findall(r"[^\W_]{3,}", cue.lower()))
        terms = [f'"{word}"' for word in said if word not in COMMON_WORDS][:_MOST_TERMS]
        if not terms:
            return []
        rows = self._db.execute(
            "SELECT -rank * (1 + (fact IS NOT NULL)) AS score, rowid, text, fact FROM memory"
            " WHERE memory MATCH ? AND rowid < ? ORDER BY score DESC, rowid DESC LIMIT ?",
            (" OR ".join(terms), before * _ROWS_AN_ENTRY, limit),
        ).fetchall()
        found: dict[str, Recollection] = {}
        for score, row, text, fact in rows:
            if score * (1 + bool(rows[0][3])) >= _RELEVANT * rows[0][0]:
                when = "SELECT turn FROM log WHERE number = ?"
                (turn,) = self._db.execute(when, (row // _ROWS_AN_ENTRY,)).fetchone()
                found.setdefault(text, Recollection(row, turn, text, fact))
        return list(found.values())

    def _replace(self, first: int, rows: Iterable[_Row]) -> None:
        self._db.execute(
            "DELETE FROM memory WHERE rowid BETWEEN ? AND ?", (first, first + _HALF - 1)
        )
        self._db.executemany(
            "INSERT INTO memory (rowid, text, fact) VALUES (?, ?, ?)",
            [(rowid, *row) for rowid, row in enumerate(islice(rows, _HALF), first)],
        )


def _record(entry: Entry) -> Iterable[_Row]:
    """What the engine knows to have happened, and what the player said to someone."""
    for event in entry.events:
        for key, fields in event.changes.items():
            if key.startswith("Fact:") and "text" in fields:
                about = f"{event.what.name}: " if event.kind == "noted" and event.what else ""
                yield about + fields["text"], key
    yield from ((line, None) for line in entry.recap)
    for event in entry.events:
        if event.kind == "said" and event.who and event.text and not event.secret:
            yield from _passages(f"{event.who.name}: ", event.text)
    if any(event.kind == "said" for event in entry.events) and len(entry.input.split()) > 4:
        yield from _passages("Player: ", entry.input)


def _prose(entry: Entry) -> Iterable[_Row]:
    """The built-in narrator says nothing that the events do not, so only a model's prose counts."""
    if entry.edited or any(exchange.reply and exchange.reply.text for exchange in entry.exchanges):
        yield from _passages("", entry.narration)


def _passages(speaker: str, text: str) -> Iterable[_Row]:
    passage = ""
    for sentence in re.split(r"(?<=[.!?])\s+", " ".join(text.split())):
        for piece in textwrap.wrap(sentence, _PASSAGE):
            if passage and len(passage) + len(piece) > _PASSAGE:
                yield speaker + passage, None
                passage = ""
            passage = f"{passage} {piece}".strip()
    if passage:
        yield speaker + passage, None
