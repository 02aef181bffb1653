"""A campaign as JSON Lines: a header, then every entry in its log, undone ones included."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from agent.campaign import json_lines
from agent.campaign.errors import CampaignError
from agent.campaign.log_entry_types import Entry, Header
from agent.campaign.store import Campaign

FORMAT = "overseer-transcript"


class Transcript(NamedTuple):
    name: str
    header: Header
    entries: Iterator[Entry]


def lines(campaign: Campaign) -> Iterator[str]:
    models = sorted({entry.model for entry in campaign.entries() if entry.model})
    labels = {"name": campaign.name, "models": models, "entries": campaign.last.number + 1}
    yield json_lines.first_line(FORMAT, campaign.header, **labels)
    for entry in campaign.entries():
        yield entry.model_dump_json(exclude_defaults=True) + "\n"


def read(path: Path) -> Transcript:
    """A transcript whose entries are read as they are asked for. Any fault is a ValueError."""
    return Transcript(*json_lines.read(path, FORMAT, Header, Entry))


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
