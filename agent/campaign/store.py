"""One campaign in one SQLite file. The log holds outcomes, so opening it reruns no rule."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import Literal

from agent.campaign.errors import CampaignError, OutOfDate, explained
from agent.campaign.log_entry_types import Entry, Header, Step, taken_back, unspent
from agent.campaign.memory_search import Memory, Recollection
from agent.campaign.save_row_compression import Packer, dictionary_from
from agent.campaign.schema import migrate
from agent.campaign.state_snapshot import Before, SavedEntities
from rules import engine
from rules.engine import Fact
from rules.events import Event

Selection = Literal["all", "standing", "turns", "highlights"]
_SELECTIONS: dict[Selection, str] = {
    "all": "1",
    "standing": "standing",
    "turns": "standing AND changed",
    "highlights": "standing AND notable",
}


class Campaign:
    def __init__(self, db: sqlite3.Connection, name: str, header: Header | None = None) -> None:
        """`header` spares reading it again, if it has been read from a copy of this save."""
        self.name, self.db = name, db
        with explained(name):
            row = db.execute("SELECT dictionary, body FROM header").fetchone()
            dictionary, body = map(zlib.decompress, row or (b"", b""))
            self.header = header or Header.model_validate_json(body)
        self._packer = Packer(dictionary)
        self.entities = SavedEntities(db, name, self.header.content, self._packer)
        self.state = engine.resume(self.header.content, self.entities)
        self.memory = Memory(db)
        self.last = Entry(number=-1)
        self.refresh()

    @classmethod
    def create(cls, header: Header, opening: Entry, name: str = "") -> "Campaign":
        """A campaign in memory. `campaign_folder.keep` puts it on disk."""
        db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        migrate(db)
        summary = _summary(header, [build.name for build in header.party])
        body = header.model_dump_json(exclude_defaults=True).encode()
        dictionary = dictionary_from(header.content, opening)
        row = summary, zlib.compress(dictionary), zlib.compress(body)
        db.execute("INSERT INTO header VALUES (?, ?, ?)", row)
        campaign = cls(db, name, header)
        campaign.append(opening)
        return campaign

    def close(self) -> None:
        self.db.close()

    def refresh(self) -> bool:
        """Catch up with another process's turns, and say whether there were any."""
        if self._newest() == self.last.number:
            return False
        self.entities.forget()
        self.last = next(self.entries(newest_first=True))
        return True

    def append(self, entry: Entry) -> Entry:
        """Log an entry and make its changes, all or nothing. Returns it numbered and hashed."""
        with self._writing():
            if self._newest() != self.last.number:
                raise OutOfDate
            turn, state_hash = self.last.turn, int(self.last.state_hash or "0", 16)
            undone = unspent(self.last.undone, entry.events)
            if (first := entry.undoes) is not None:
                turns = self.entries("turns", newest_first=True)
                undone = taken_back(undone, takewhile(lambda each: each.number >= first, turns))
                turn, difference = self._take_back(first)
                state_hash ^= difference
            before, difference = self.entities.apply(entry.events)
            changed = bool(entry.events) and entry.undoes is None and self.last.number >= 0
            entry = entry.model_copy(
                update={
                    "number": self.last.number + 1,
                    "turn": turn + (changed and not entry.prep),
                    "undone": undone,
                    "style": entry.style or self.last.style,
                    "state_hash": f"{state_hash ^ difference:032x}",
                }
            )
            columns = entry.number, entry.turn, changed, bool(entry.recap), self.state.game.ended
            body = self._packed(entry, before)
            self.db.execute("INSERT INTO log VALUES (?, ?, 1, ?, ?, ?, ?)", (*columns, body))
            self.memory.index(entry)
            if entry.prep:  # it may have given the character their own name
                summary = _summary(self.header, [who.name for who in self.state.party])
                self.db.execute("UPDATE header SET summary = ?", (summary,))
        self.last = entry
        return entry

    def amend(
        self, entry: Entry, steps: Sequence[Step] = (), events: Sequence[Event] = ()
    ) -> Entry:
        """Store the last entry again, with its prose and any notes made while it was told."""
        with self._writing():
            body, standing = self.db.execute(
                "SELECT body, standing FROM log WHERE number = ?", (entry.number,)
            ).fetchone()
            before = self._before(body)
            if events and self._newest() == entry.number:
                later, difference = self.entities.apply(events)
                for key, fields in later.items():
                    first = before.setdefault(key, fields)
                    before[key] = first and (fields or {}) | first
                grown = {"steps": (*entry.steps, *steps), "events": (*entry.events, *events)}
                state_hash = f"{int(entry.state_hash, 16) ^ difference:032x}"
                entry = entry.model_copy(update=grown | {"state_hash": state_hash})
            packed = self._packed(entry, before)
            self.db.execute("UPDATE log SET body = ? WHERE number = ?", (packed, entry.number))
            if standing:
                self.memory.index(entry)
        self.last = entry
        return entry

    def entries(
        self, which: Selection = "all", *, newest_first: bool = False, turns: range | None = None
    ) -> Iterator[Entry]:
        """Entries, read only as they are asked for."""
        order = "DESC" if newest_first else "ASC"
        span = f" AND turn >= {turns.start} AND turn < {turns.stop}" if turns else ""
        with explained(self.name):
            for (body,) in self.db.execute(
                f"SELECT body FROM log WHERE {_SELECTIONS[which]}{span} ORDER BY number {order}"
            ):
                yield Entry.model_validate_json(self._packer.unpack(body).partition(b"\n")[0])

    def last_turn(self) -> Entry | None:
        """The latest entry that changed the game and has not been undone."""
        return next((e for e in self.entries("turns", newest_first=True) if not e.prep), None)

    def recap(self, limit: int) -> list[str]:
        """The latest things worth remembering, oldest first."""
        lines: list[str] = []
        for entry in self.entries("highlights", newest_first=True):
            lines[:0] = entry.recap
            if len(lines) >= limit:
                break
        return lines[-limit:]

    def recall(self, cue: str, limit: int, before: int) -> list[str]:
        return [each.text for each in self.recollections(cue, limit, before)]

    def recollections(self, cue: str, limit: int, before: int) -> list[Recollection]:
        """What best matches some words before an entry, less any fact since struck out."""
        with explained(self.name):
            found = self.memory.recall(cue, limit, before)
        facts = (key and self.entities.get(key) for key in (each.fact for each in found))
        struck = [isinstance(fact, Fact) and fact.forgotten for fact in facts]
        return [each for each, gone in zip(found, struck, strict=True) if not gone]

    def _newest(self) -> int:
        with explained(self.name):
            (number,) = self.db.execute("SELECT coalesce(max(number), -1) FROM log").fetchone()
        return int(number)

    def _take_back(self, first: int) -> tuple[int, int]:
        """Reverse each turn from an entry on. Returns the turn before it, and the hash's change."""
        turn, difference = self.last.turn, 0
        rows = self.db.execute(
            "SELECT body, turn FROM log WHERE standing AND changed AND number >= ?"
            " ORDER BY number DESC",
            (first,),
        )
        for body, undone in rows.fetchall():
            difference ^= self.entities.restore(self._before(body))
            turn = undone - 1
        if turn == self.last.turn or first < 1:
            raise CampaignError("There is nothing to undo.")
        self.db.execute("UPDATE log SET standing = 0 WHERE number >= ?", (first,))
        self.memory.rewind(first)
        return turn, difference

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with explained(self.name), self.db:
                self.db.execute("BEGIN IMMEDIATE")
                yield
        except BaseException:
            self.entities.forget()  # the cache may hold what was rolled back
            raise

    def _packed(self, entry: Entry, before: Before) -> bytes:
        way_back = json.dumps(before, separators=(",", ":"))
        return self._packer.pack(f"{entry.model_dump_json(exclude_defaults=True)}\n{way_back}")

    def _before(self, body: bytes) -> Before:
        before: Before = json.loads(self._packer.unpack(body).partition(b"\n")[2])
        return before


def _summary(header: Header, party: Sequence[str]) -> str:
    """What a list of campaigns shows, without opening each."""
    content = header.content
    about = {"adventure": content.adventure.title, "rules": content.rules}
    return json.dumps({"mode": header.mode, **about, "goal": content.story.goal, "party": party})
