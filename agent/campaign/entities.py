"""The current state beside the log: one row for each entity, read only when it is needed."""

import json
import sqlite3
from collections.abc import Iterable
from typing import Any

from agent.campaign.errors import explained
from rules.base import Entity
from rules.events import Event
from rules.state import KINDS, Content, dump, fingerprint, patched

Before = dict[str, dict[str, Any] | None]
"""For each entity touched, its changed fields' old values, or None if it had no row."""

_MOST_CACHED = 5_000
_MOST_ACQUAINTANCES = 300


class SavedEntities:
    def __init__(self, db: sqlite3.Connection, name: str, content: Content) -> None:
        self._db, self._name, self._content = db, name, content
        self._cache: dict[str, Entity | None] = {}

    def get(self, key: str, /) -> Entity | None:
        try:
            return self._cache[key]
        except KeyError:
            pass
        with explained(self._name):
            row = self._db.execute("SELECT value FROM entity WHERE key = ?", (key,)).fetchone()
            found = KINDS[key.partition(":")[0]].model_validate_json(row[0]) if row else None
        self._cache[key] = found
        return found

    def forget(self) -> None:
        self._cache.clear()

    def apply(self, events: Iterable[Event]) -> tuple[Before, int]:
        """Write events' changes. Returns the way back, and what to XOR into the state hash."""
        if len(self._cache) > _MOST_CACHED:
            self.forget()
        changes: dict[str, dict[str, Any]] = {}
        for event in events:
            for key, fields in event.changes.items():
                changes.setdefault(key, {}).update(fields)
        before: Before = {}
        difference = 0
        for key, fields in changes.items():
            old = self.get(key)
            before[key] = old.model_dump(mode="json", include=set(fields)) if old else None
            new = patched(key, old or self._content.entities.get(key), fields)
            difference ^= self._put(key, new)
        return before, difference

    def restore(self, before: Before) -> int:
        difference = 0
        for key, fields in before.items():
            old = None if fields is None else patched(key, self.get(key), fields)
            difference ^= self._put(key, old)
        return difference

    def acquaintances(self) -> list[tuple[str, bool]]:
        """The people most lately met or affected: each one's name, and whether they are dead."""
        rows = self._db.execute(
            "SELECT json_extract(value, '$.name'), json_extract(value, '$.dead') FROM entity"
            " WHERE met AND met = 1 ORDER BY rowid DESC LIMIT ?",
            (_MOST_ACQUAINTANCES,),
        )
        return [(name, bool(dead)) for name, dead in rows]

    def _put(self, key: str, new: Entity | None) -> int:
        old = self.get(key)
        difference = fingerprint(key, dump(old)) if old else 0
        self._cache[key] = new
        if new is None:
            self._db.execute("DELETE FROM entity WHERE key = ?", (key,))
            return difference
        fields = dump(new)
        self._db.execute(
            "REPLACE INTO entity VALUES (?, ?, ?)",
            (
                key,
                json.dumps(fields, separators=(",", ":")),
                fields.get("met") or fields.get("dead"),
            ),
        )
        return difference ^ fingerprint(key, fields)
