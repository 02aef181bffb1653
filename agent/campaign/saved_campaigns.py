"""The folder of saved campaigns."""

import json
import os
import re
import sqlite3
import sys
import tempfile
from contextlib import closing
from datetime import datetime
from difflib import get_close_matches
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple
from unicodedata import category

from agent.campaign.errors import CampaignError, explained
from agent.campaign.log_entry_types import Header
from agent.campaign.schema import APPLICATION_ID, MIGRATIONS, migrate
from agent.campaign.store import Campaign
from agent.model.settings import home
from rules.base_types import slug

_LONGEST_NAME = 60
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³])(\..*)?")


class Listing(NamedTuple):
    name: str
    played: datetime
    mode: str = ""
    adventure: str = ""
    rules: str = ""
    party: tuple[str, ...] = ()
    turn: int = 0
    ended: str | None = None
    problem: str = ""
    goal: str = ""  # that it began with

    @property
    def summary(self) -> str:
        progress = f"ended ({self.ended})" if self.ended else f"turn {self.turn}"
        who = ", ".join(self.party) or "A table"
        return f"{who} in {self.adventure} ({self.rules}), {progress}, {self.played:%d %b %H:%M}"


def exists(name: str) -> bool:
    return _path(name).exists()


def file_id(name: str) -> int:
    """Differs for a campaign that has been deleted and made again while it was open."""
    return _existing(name).stat().st_ino


def unused_name(wanted: str) -> str:
    base = "-".join(re.findall(r"[^\W_]+", wanted.lower()))[: _LONGEST_NAME - 8] or "campaign"
    names = (base if number == 1 else f"{base}-{number}" for number in count(1))
    return next(name for name in names if not (_WINDOWS_DEVICE.fullmatch(name) or exists(name)))


def keep(campaign: Campaign, name: str) -> Campaign:
    """Move a campaign from memory to disk. The file appears whole or not at all."""
    path = _path(name)
    with explained(name):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, "draft")
            with closing(sqlite3.connect(draft)) as copy:
                campaign.db.backup(copy)
            _require_unused(path)
            draft.rename(path)
    campaign.close()
    return _open(path, campaign.header)


def load(name: str) -> Campaign:
    return _open(_existing(name))


def _open(path: Path, header: Header | None = None) -> Campaign:
    db = _connect(path)
    try:
        with explained(path.stem):
            if _is_writable(path):
                db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = FULL")
            migrate(db)
        return Campaign(db, path.stem, header)
    except CampaignError:
        db.close()
        raise


def rename(name: str, new: str) -> str:
    """The copy is whole before the old file goes, so a failure loses nothing."""
    if _existing(name) != _path(new):
        with closing(load(name)) as campaign:
            keep(campaign, new).close()
        delete(name)
    return _path(new).stem


def branch(name: str, new: str, turn: int | None = None) -> Campaign:
    """A new campaign that is the old one as it stood after a turn, by default its latest."""
    _require_unused(_path(new))
    with closing(load(name)) as old:
        latest = old.last.turn
        if turn is not None and not 0 <= turn <= latest:
            raise CampaignError(f"{old.name} has turns 0 to {latest}. Choose one of those.")
        later = (
            each.number for each in old.entries("turns") if turn is not None and each.turn > turn
        )
        end = next(later, old.last.number + 1)
        opening, *rest = islice(old.entries(), end)
        copy = Campaign.create(old.header, opening)
    for entry in rest:
        copy.append(entry)
    return keep(copy, new)


def delete(name: str) -> None:
    path = _existing(name)
    with explained(path.stem):
        for suffix in ("", "-wal", "-shm"):
            Path(f"{path}{suffix}").unlink(missing_ok=True)


def listings() -> list[Listing]:
    """The latest played first."""
    found = map(_listing, _folder().glob("*.db"))
    return sorted(found, key=lambda listing: listing.played, reverse=True)


def _listing(path: Path) -> Listing:
    files = filter(Path.exists, (path, Path(f"{path}-wal")))
    played = datetime.fromtimestamp(max(file.stat().st_mtime for file in files))
    try:
        with closing(_connect(path)) as db, explained(path.stem):
            summary, turn, ended = db.execute(
                "SELECT summary, turn, ended FROM header, log ORDER BY number DESC LIMIT 1"
            ).fetchone()
        return Listing(path.stem, played, turn=turn, ended=ended, **json.loads(summary))
    except (CampaignError, ValueError, TypeError) as error:
        return Listing(path.stem, played, problem=str(error))


def _connect(path: Path) -> sqlite3.Connection:
    with explained(path.stem):
        db = sqlite3.connect(_uri(path), uri=True, isolation_level=None, check_same_thread=False)
        (application,) = db.execute("PRAGMA application_id").fetchone()
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if application != APPLICATION_ID:
            db.close()
            raise sqlite3.DatabaseError
    if version > len(MIGRATIONS):
        db.close()
        raise CampaignError(
            f"Campaign {path.stem} was saved by a newer Overseer. Upgrade to play it."
        )
    return db


def _uri(path: Path) -> str:
    uri = path.resolve().as_uri()
    if _is_writable(path):
        return uri
    # SQLite would need to make files beside it even to read, unless it is told that it is final.
    return f"{uri}?mode=ro" if Path(f"{path}-wal").exists() else f"{uri}?immutable=1"


def _is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)


def _require_unused(path: Path) -> None:
    if path.exists():
        raise CampaignError(f"There is already a campaign called {path.stem}.")


def _existing(name: str) -> Path:
    if not (path := _path(name)).exists():
        names = [file.stem for file in _folder().glob("*.db")]
        near = "".join(f" Did you mean {each}?" for each in get_close_matches(path.stem, names, 1))
        raise CampaignError(f"No campaign is called {path.stem}.{near}")
    return path


def _path(name: str) -> Path:
    tidy = slug(name)
    unmarked = "".join(each for each in tidy if not category(each).startswith("M"))
    if len(tidy) > _LONGEST_NAME or not re.fullmatch(r"\w[\w'’.,!()#&-]*", unmarked):  # noqa: RUF001
        raise CampaignError(
            f"A campaign's name is 1 to {_LONGEST_NAME} letters, digits, spaces or hyphens, "
            "and cannot be a path."
        )
    if sys.platform == "win32" and _WINDOWS_DEVICE.fullmatch(tidy):
        raise CampaignError(f"Windows keeps the name {tidy} for a device. Choose another.")
    return _folder() / f"{tidy}.db"


def _folder() -> Path:
    return home() / "campaigns"
