"""Overruling a death: finding in the log what followed from it, and putting that right."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from agent.campaign.log_entry_types import Entry
from agent.table.command_draft import TableDraft
from agent.table.records import OverruledDeath
from rules.engine import Character, key
from rules.events import Event
from rules.overseer import Revive
from rules.view import listed, sentence, the

_DROPPED = ("pack", "stock", "weapon", "armour", "caps", "follows")
_STORY = ("quest", "told", "ended", "revealed", "opened")


def overrule(draft: TableDraft, who: Character, hp: int, *, secret: bool) -> None:
    entry, at, had = _death(draft, who)
    after = entry.events[at + 1 :] if entry else ()
    rewards = takewhile(lambda each: each.kind in ("xp", "levelled"), after)
    xp = {e.who.id: e.amount for e in rewards if e.kind == "xp" and e.who}
    fought = draft.state.fight(who.place)
    revive = Revive.model_validate({"who": who.id, "hp": hp, "xp": xp, "secret": secret} | had)
    draft.do(revive)
    if entry:
        events = _as_if_alive(as_it_stands(entry, draft), who.id, hp)
        prose = entry.narration and draft.narration_of(events, who.place)
        death = OverruledDeath(
            by=draft.number, entry=entry.number, who=who.id, hp=hp, narration=prose
        )
        draft.table = draft.table.but(overruled=(*draft.table.overruled, death), drafted=None)
    now = draft.state.character(who.id)
    back = [the(draft.state.item(s.item).name) for s in now.pack if not who.player]
    mended = [f"{who.name} has {listed(back)} again."] * bool(back)
    mended += ["The XP for the kill is taken back."] * bool(xp)
    if not fought and (fight := draft.state.fight(who.place)):
        mended.append(
            f"The fight goes on with round {fight.round}; the party's range and cover are reset."
        )
    draft.notes += map(sentence, mended)
    draft.notes += (f"Left as it was: {each}" for each in _left(draft, revive, entry, after))


def as_it_stands(entry: Entry, draft: TableDraft) -> Sequence[Event]:
    """An entry's events, without the deaths that have been overruled."""
    events: Sequence[Event] = entry.events
    for death in draft.table.overruled:
        events = (
            _as_if_alive(events, death.who, death.hp) if death.entry == entry.number else events
        )
    return events


def _death(draft: TableDraft, who: Character) -> tuple[Entry | None, int, dict[str, Any]]:
    """The entry that holds the death, its place there, and what they had just before."""
    found, at, had = None, 0, dict[str, Any]()
    for entry in draft.campaign.entries("standing", newest_first=True):
        for n, event in reversed(list(enumerate(entry.events))):
            if found:
                had = event.changes.get(key(Character, who.id), {}) | had
            elif event.kind == "died" and event.whom and event.whom.id == who.id:
                found, at = entry, n
        if had.keys() >= {*_DROPPED} or "stats" in had:
            break
    return found, at, {name: had[name] for name in _DROPPED if name in had}


def _as_if_alive(events: Sequence[Event], who: str, hp: int) -> list[Event]:
    kept: list[Event] = []
    for event in events:
        is_theirs = event.whom is not None and event.whom.id == who
        if is_theirs and event.kind == "hurt" and not event.hp:
            kept.append(event.model_copy(update={"hp": hp}))
        elif not (is_theirs and event.kind in ("died", "critical")):
            kept += [] if event.kind in ("fight-ended", "levelled", "ended") else [event]
    return kept


def _left(
    draft: TableDraft, revive: Revive, entry: Entry | None, after: Sequence[Event]
) -> Iterator[str]:
    now = draft.state.character(revive.who)
    held = {each.item for each in (*now.pack, *now.stock)}
    gone = [the(draft.state.item(s.item).name) for s in revive.pack if s.item not in held]
    if gone := gone + [f"{revive.caps - now.caps} caps"] * (now.caps < revive.caps):
        yield f"whoever picked up {listed(gone)} keeps it. `take` and `give` move it back."
    if not entry:
        return
    if entry.label:
        yield f"every roll since, and any turn that {the(now.name)} missed. See `undo`."
    if any(each.kind in _STORY and not now.player for each in after):
        yield "what the adventure did about the death."
    if entry.number <= draft.table.published:
        yield "the post that told of it. The next one carries the correction."
    elif draft.table.narration and draft.table.narration[0] > entry.number:
        yield "your own narration, which may still tell of it."
