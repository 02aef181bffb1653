"""Running a transcript through today's rules, to see whether it is still the same game.

Only mechanics are compared. Each entry's recorded steps are played from the recorded state, so no
change of wording, reader or model can make a difference.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from agent import table
from agent.campaign import json_lines, transcript_files
from agent.campaign.errors import CampaignError
from agent.campaign.log_entry_types import Entry, Header
from agent.campaign.store import Campaign
from agent.desk import record_and_replay_rulings
from agent.graph.turn_draft import Draft
from agent.model.call_limit_and_log import RecordedModel
from agent.model.settings import MINIMUM_CONTEXT, Settings
from agent.solo import new_campaign
from agent.solo.session import Session
from rules import content
from rules.base_types import Refusal
from rules.engine import State, dump
from rules.events import Event

Comparison = tuple[str, dict[str, Any], dict[str, Any]]  # where, what was recorded, what is now
_WORDING = {"name", "text", "label", "aliases", "words", "rule"}
_WORDING_EVENTS = ("told", "changed")


def replay(path: Path, *, reread: bool = False) -> str | None:
    """The first turn and field that differ, or None if it is the same game.

    With `reread`, each line is read afresh, with the model's recorded replies.
    """
    is_rulings = json_lines.format_of(path) == "overseer-rulings"
    try:
        for where, then, now in (record_and_replay_rulings.comparisons if is_rulings else _game)(
            path, reread
        ):
            if difference := next(_differences(then, now), ""):
                return f"{where}: {difference}"
    except (LookupError, CampaignError) as error:
        raise ValueError(f"{path} refers to something that it does not hold: {error}") from None
    return None


def record(path: Path, settings: Settings) -> int:
    """Play a transcript's lines afresh in today's edition, and rewrite it. Returns the turns."""
    name, header, rows = transcript_files.read(path)
    if not (entries := list(rows)):
        raise ValueError(f"{path} ends before its game begins.")
    if not (model := next((each.model for each in entries if each.model), None)):
        settings = Settings()
    elif not settings.model:
        raise ValueError(f"{path} was played with {model}. Name a model with --model.")
    for _, campaign in _play_lines(_todays_edition(header), entries, settings):
        if failures := [each.error for each in campaign.last.exchanges if each.error]:
            raise ValueError(f"{path} is unchanged, because the model failed: {failures[0]}")
    campaign.name, draft = name, path.with_name(f"{path.name}.new")
    draft.write_text("".join(transcript_files.lines(campaign)), encoding="utf-8")
    draft.replace(path)
    return campaign.last.turn


def _game(path: Path, reread: bool) -> Iterator[Comparison]:
    _, header, entries = transcript_files.read(path)
    if not (first := next(entries, None)):
        raise ValueError(f"{path} ends before its game begins.")
    header = _todays_numbers(header)
    past = Campaign.create(header, first)
    played: Iterable[tuple[Entry, Campaign | None]]
    if header.mode == "table":
        played = table.rerun(header, chain([first], entries), reread=reread)
    elif reread:
        played = _play_lines(header, chain([first], entries))
    else:
        played = chain([(first, new_campaign.begin(header))], zip_longest(entries, ()))
    for recorded, live in played:
        events, refusal, state = (
            (live.last.events, live.last.refusal, live.state)
            if live
            else _play_steps(past, recorded)
        )
        keys = [] if recorded.undoes else _touched([*recorded.events, *events])
        now = _mechanics(events, refusal, state, keys)  # first, as `state` reads from `past`
        if recorded is not first:
            past.append(recorded)
        then = _mechanics(recorded.events, recorded.refusal, past.state, keys)
        now["events"] = _as_recorded(now["events"], then["events"])
        then["state_hash"], now["state_hash"] = recorded.state_hash, past.last.state_hash
        said = f" ({recorded.input[:60]!r})" if recorded.input else ""
        yield f"turn {recorded.turn}{said}", then, now


def _play_lines(
    header: Header, entries: Iterable[Entry], settings: Settings | None = None
) -> Iterator[tuple[Entry, Campaign]]:
    """Each entry, and the campaign after its line. With no `settings`, replies are as recorded."""
    if header.mode == "table":
        yield from table.rerun(header, entries, reread=True)
        return
    session = Session(new_campaign.begin(header), settings)
    for number, recorded in enumerate(entries):
        if not settings:
            model = RecordedModel(recorded.model, recorded.exchanges)
            session.model = model if recorded.model else None
            context = max(recorded.context, MINIMUM_CONTEXT)
            session.settings = Settings(
                context=context,
                confirm=recorded.confirm,
                narration="whole" if recorded.whole else "framed",
            )
        if number:
            session.repeat(recorded)
        yield recorded, session.campaign


def _play_steps(past: Campaign, entry: Entry) -> tuple[Sequence[Event], Refusal | None, State]:
    draft = Draft.of(past)
    for step in entry.steps:
        if refusal := draft.attempt(step):
            return draft.events, refusal, draft.state
    if entry.refused:  # it must still be refused, though the reason may be put differently
        return draft.events, draft.copy().attempt(entry.refused) and entry.refusal, draft.state
    return draft.events, entry.refusal, draft.state


def _todays_numbers(header: Header) -> Header:
    """The transcript's own adventure and list of gear, with today's numbers for that gear."""
    then, today = header.content.catalogue, content.catalogue(header.content.rules)
    tables = {
        table: {
            name: new.model_copy(update={"name": old.name, "aliases": old.aliases})
            if (new := getattr(today, table).get(name))
            else old
            for name, old in getattr(then, table).items()
        }
        for table in ("items", "foes")
    }
    return _with_content(header, catalogue=then.model_copy(update=tables))


def _todays_edition(header: Header) -> Header:
    adventure = header.content.adventure
    if header.bundled and adventure.id in content.adventures():
        adventure = content.adventure(adventure.id)
    catalogue = content.catalogue(header.content.rules)
    return _with_content(header, adventure=adventure, catalogue=catalogue)


def _with_content(header: Header, **fields: object) -> Header:
    changed = type(header.content)(**dict(header.content) | fields)
    return header.model_copy(update={"content": changed})


def _mechanical(events: Sequence[Event]) -> list[Event]:
    return [event for event in events if event.kind not in _WORDING_EVENTS]


def _touched(events: Iterable[Event]) -> list[str]:
    keys = dict.fromkeys(key for event in events for key in event.changes)
    return [key for key in keys if not key.startswith("Byname:")]  # those are made of names


def _mechanics(
    events: Sequence[Event], refusal: Refusal | None, state: State, keys: Iterable[str]
) -> dict[str, Any]:
    return {
        "refusal": refusal and refusal.code,
        "events": [
            {"kind": each.kind}
            | each.model_dump(mode="json", exclude={"changes"}, exclude_defaults=True)
            for each in _mechanical(events)
        ],
        "state": {key: (entity := state.at(key)) and dump(entity) for key in keys},
    }


def _as_recorded(now: list[dict[str, Any]], then: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Events without the fields that they have gained since the recording."""
    pairs = zip(now, chain(then, now), strict=False)
    return [{name: new[name] for name in new if name in old} or new for new, old in pairs]


def _differences(then: Any, now: Any, field: str = "") -> Iterator[str]:
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then | now:
            if key not in _WORDING:
                yield from _differences(then.get(key), now.get(key), f"{field}.{key}".lstrip("."))
    elif isinstance(then, list) and isinstance(now, list):
        for place, pair in enumerate(zip_longest(then, now)):
            yield from _differences(*pair, field=f"{field}[{place}]")
    elif then != now and not (_is_prose(then) or _is_prose(now)):
        old, new = ("nothing" if value is None else str(value) for value in (then, now))
        yield f"{field} was {old[:80]}, and is now {new[:80]}"


def _is_prose(value: object) -> bool:
    """Ids, dice and chances have no capitals or spaces."""
    return isinstance(value, str) and (" " in value or value != value.lower())
