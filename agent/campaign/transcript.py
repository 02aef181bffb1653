"""A campaign as JSON Lines: a header, then every entry in its log, undone ones included."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from agent.campaign.errors import CampaignError
from agent.campaign.records import Entry, Header
from agent.campaign.store import Campaign

FORMAT, VERSION = "overseer-transcript", 1
MAX_FILE_BYTES = 200_000_000
MAX_LINE = 4_000_000  # characters; the header holds the whole adventure
_M = TypeVar("_M", bound=BaseModel)


class Transcript(NamedTuple):
    name: str
    header: Header
    entries: Iterator[Entry]


def lines(campaign: Campaign) -> Iterator[str]:
    models = sorted({entry.model for entry in campaign.entries() if entry.model})
    label = {"format": FORMAT, "version": VERSION, "name": campaign.name, "models": models}
    label["entries"] = campaign.last.number + 1
    header = campaign.header.model_dump(mode="json", exclude_defaults=True)
    yield json.dumps(label | header, ensure_ascii=False, separators=(",", ":")) + "\n"
    for entry in campaign.entries():
        yield entry.model_dump_json(exclude_defaults=True) + "\n"


def format_of(path: Path) -> object:
    return next(_rows(path), ("", {}))[1].get("format")


def read(path: Path) -> Transcript:
    """A transcript whose entries are read as they are asked for. Any fault is a ValueError."""
    rows = _rows(path)
    where, first = next(rows, ("", {}))
    if first.pop("format", None) != FORMAT:
        raise ValueError(f"{path} is not the transcript of a campaign.")
    if (version := first.pop("version", None)) != VERSION:
        raise ValueError(
            f"{path} is in format {str(version)[:20]}, and this Overseer reads up to {VERSION}. "
            "Upgrade to a newer one."
        )
    name = str(first.pop("name", "") or path.stem)
    first.pop("models", None)
    entries = _entries(path, rows, first.pop("entries", None))
    return Transcript(name, _validated(Header, first, where), entries)


def restore(path: Path) -> Campaign:
    """The campaign in a transcript, in memory. Its recorded outcomes are applied, not rerun."""
    name, header, entries = read(path)
    campaign = None
    for entry in entries:
        try:
            if campaign:
                campaign.append(entry)
            else:
                campaign = Campaign.create(header, entry, name)
            fits = campaign.last == entry
        except (CampaignError, LookupError):
            fits = False
        if not fits:
            raise ValueError(
                f"{path}: entry {entry.number} does not follow from those before it. "
                "A line has been changed or is missing."
            )
    if not campaign:
        raise ValueError(f"{path} ends before its game begins.")
    return campaign


def _entries(
    path: Path, rows: Iterator[tuple[str, dict[str, Any]]], promised: object
) -> Iterator[Entry]:
    count = 0
    for where, row in rows:
        count += 1
        yield _validated(Entry, row, where)
    if isinstance(promised, int) and count < promised:
        raise ValueError(
            f"{path} has been cut short: it holds {count} of its {promised} entries. "
            'To use what is left, take "entries" out of its first line.'
        )


def _rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    where, number = str(path), 0
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"the limit is {MAX_FILE_BYTES:,} bytes.")
        with path.open(encoding="utf-8-sig") as file:
            while line := file.readline(MAX_LINE + 1):
                number += 1
                where = f"{path}, line {number}"
                if len(line) > MAX_LINE:
                    raise ValueError(f"the limit is {MAX_LINE:,} characters a line.")
                if line.strip():
                    if not isinstance(row := json.loads(line), dict):
                        raise ValueError("this is not part of a transcript.")
                    yield where, row
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except (json.JSONDecodeError, RecursionError):
        raise ValueError(f"{where}: this is not a line of JSON, or it was cut short.") from None
    except ValueError as error:
        raise ValueError(f"{where}: {error}") from None


def _validated(kind: type[_M], row: dict[str, Any], where: str) -> _M:
    try:
        return kind.model_validate(row)
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"]))[:80]
        raise ValueError(f"{where}: {field}: {problem['msg']}.") from None
