"""What can go wrong with a save, in words for the player."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

_DAMAGED = "the save is damaged, or is not Overseer's. It has been left as it is"
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space; every earlier turn is safe",
    sqlite3.SQLITE_IOERR: "the disk is full or failing. Every earlier turn is safe",
    sqlite3.SQLITE_READONLY: "the save or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "the save cannot be opened. Its folder may be read-only",
    sqlite3.SQLITE_BUSY: "another Overseer is writing to it. Try again",
}


class CampaignError(Exception):
    """A campaign could not be read or written. Nothing was changed."""


class OutOfDate(CampaignError):
    def __init__(self) -> None:
        super().__init__(
            "This campaign has been played in another window, so that line was not played. "
            "This is how things stand now."
        )


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, _DAMAGED)
        raise CampaignError(f"Campaign {name}: {cause}.") from error
    except (zlib.error, ValidationError, UnicodeDecodeError) as error:
        raise CampaignError(f"Campaign {name}: {_DAMAGED}.") from error
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        raise CampaignError(f"Campaign {name}: {error.strerror}{where}.") from error
