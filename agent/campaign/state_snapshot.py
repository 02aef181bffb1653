"""The current state beside the log: one row for each entity, read only when it is needed."""

import json
import sqlite3
from collections.abc import Iterable
from typing import Any

from agent.campaign.errors import explained
from agent.campaign.save_row_compression import Packer
from rules.base_types import Entity
from rules.engine import KINDS, Character, Content, dump, fingerprint, patched
from rules.events import Event

Before = dict[str, dict[str, Any] | None]
"""For each entity touched, its changed fields' old values, or None if it had no row."""

_MOST_CACHED = 5_000
_MOST_ACQUAINTANCES = 300


class SavedEntities:
    def __init__(self, db: sqlite3.Connection, name: str, content: Content, packer: Packer) -> None:
        self._db, self._name, self._content, self._packer = db, name, content, packer
        self._cache: dict[str, Entity | None] = {}
        self._fingerprints: dict[str, int] = {}  # of the rows written since the cache was cleared

    def get(self, key: str, /) -> Entity | None:
        try:
            return self._cache[key]
        except KeyError:
            pass
        with explained(self._name):
            row = self._db.execute("SELECT value FROM entity WHERE key = ?", (key,)).fetchone()
            kind = KINDS[key.partition(":")[0]]
            found = kind.model_validate_json(self._packer.unpack(row[0])) if row else None
        self._cache[key] = found
        return found

    def forget(self) -> None:
        self._cache.clear()
        self._fingerprints.clear()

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

    def acquaintances(self, most: int = _MOST_ACQUAINTANCES) -> list[tuple[str, bool]]:
        """The people most lately met or affected: each one's name, and whether they are dead."""
        with explained(self._name):
            query = "SELECT key FROM entity WHERE met ORDER BY met DESC LIMIT ?"
            keys = self._db.execute(query, (most,)).fetchall()
        people = (self.get(key) for (key,) in keys)
        return [(each.name, each.dead) for each in people if isinstance(each, Character)]

    def _put(self, key: str, new: Entity | None) -> int:
        difference = self._fingerprints.pop(key, None)
        if difference is None:
            difference = fingerprint(key, dump(old)) if (old := self.get(key)) else 0
        self._cache[key] = new
        if new is None:
            self._db.execute("DELETE FROM entity WHERE key = ?", (key,))
            return difference
        fields = dump(new)
        value = self._packer.pack(json.dumps(fields, separators=(",", ":"), ensure_ascii=False))
        self._db.execute(
            "INSERT INTO entity VALUES (?, ?, iif(?, (SELECT max(number) + 1 FROM log), NULL))"
            " ON CONFLICT DO UPDATE SET value = excluded.value, met = excluded.met",
            (key, value, isinstance(new, Character) and (new.met or new.dead)),
        )
        self._fingerprints[key] = fingerprint(key, fields)
        return difference ^ self._fingerprints[key]
