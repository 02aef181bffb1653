"""Commands that bring people, items and places on to the stage, move them and show them."""

import json
import re
import tomllib
from collections.abc import Iterable
from contextlib import suppress

from agent.campaign import info_pages
from agent.table import name_lookup
from agent.table.command_draft import TableDraft
from agent.table.commands.arguments import counted, flagged, head_and_fields
from agent.table.commands.overrides import set_fields
from agent.table.compose_forum_post import condition
from agent.table.reading.sheet_parser import read_sheets
from agent.table.sheet_preview import SheetPreview, from_data
from rules import content
from rules.base_types import Attitude, Refused, slug
from rules.content import Item
from rules.engine import Character, State
from rules.overseer import (
    AddItem,
    AddPerson,
    AddPlace,
    AddPlayer,
    Conceal,
    MoveCharacters,
    RemoveCharacter,
    RestParty,
    describe,
    is_lurking,
    time_of_day,
)
from rules.view import listed, matches, matches_plural, sentence, view, words

MAX_AT_ONCE = 12
MAX_NAME = 36


def add(draft: TableDraft, text: str) -> str:
    text, waive = flagged(text, "anyway")
    return "\n\n".join(_add(draft, each, waive) for each in sheets_in(draft.state, text))


def read(draft: TableDraft, text: str) -> str:
    """How `add` would take it."""
    shown = []
    for each in sheets_in(draft.state, flagged(text, "anyway")[0]):
        notes = (f"! {note}" for note in (*each.notes, *problems(draft.state, each)))
        shown.append("\n".join(filter(None, [each.text, *notes])) or "Nothing is in doubt.")
    return "\n\n".join(shown)


def sheets_in(state: State, text: str) -> list[SheetPreview]:
    ready = content.ready_made(state.rules.NAME)
    if slug(text) in ready:
        return [SheetPreview(build=ready[slug(text)])]
    if len(text.split()) < 3 and text[:1] != "{":
        problem = f"There is no file or ready-made character called {text[:60]!r}. " * bool(text)
        raise Refused("no-sheet", f"{problem}Paste a sheet, or name {listed(ready, 'or')}.")
    with suppress(ValueError, RecursionError):
        if "stats" in (data := json.loads(text) if text[:1] == "{" else tomllib.loads(text)):
            return [from_data(data, state)]
    return read_sheets(text, state)


def problems(state: State, read: SheetPreview) -> list[str]:
    if not read.build:
        return [read.problem]
    if read.build.rules != state.rules.NAME:
        return [f"That sheet is not for the {state.rules.TITLE} rules."]
    return list(state.rules.problems(read.build, state.house))


def _add(draft: TableDraft, read: SheetPreview, waive: bool) -> str:
    state, build, wrong = draft.state, read.build, " ".join(problems(draft.state, read))
    if not build or build.rules != state.rules.NAME:
        raise Refused("other-rules" if build else "bad-sheet", wrong)
    _require_new_name(draft, build.name)
    if wrong and not waive:
        advice = "Fix the sheet, or allow it with `add anyway`. `read` shows how it was read."
        raise Refused("illegal-character", f"{build.name}: {wrong} {advice}")
    place = name_lookup.occupied(state)[0]
    draft.do(AddPlayer(build=build, place=place, waive=waive))
    if state.content.adventure.opening:
        draft.tell(place)
    draft.notes += (f"{build.name}: {note}" for note in read.notes)
    given = {"hp": str(read.hp or ""), "pronoun": read.pronoun or ""}
    fields = {name: value for name, value in given.items() if value}
    set_fields(draft, "character", draft.state.game.party[-1], fields, secret=True)
    return f"Added.\n\n{_sheet(draft, draft.state.party[-1])}"


def foe(draft: TableDraft, text: str) -> str:
    return _cast(draft, text, "hostile", "raider")


def npc(draft: TableDraft, text: str) -> str:
    return _cast(draft, text, "neutral", "settler")


def remove(draft: TableDraft, text: str) -> str:
    who = name_lookup.character(draft.state, text)
    draft.do(RemoveCharacter(who=who.id))
    return f"{sentence(who.name)} is out of the game."


def item(draft: TableDraft, text: str) -> str:
    name, fields = head_and_fields(text)
    if not name:
        return _catalogue((i.name, i.kind) for i in name_lookup.items(draft) if not i.innate)
    if not fields and matches(name, name_lookup.items(draft)):
        return _item_line(draft, name_lookup.item(draft, name))
    if any(words(each.name) == words(name) for each in name_lookup.items(draft)):
        raise Refused("taken", f"There is already such an item. To change it: set {name} ...")
    like = name_lookup.item(draft, fields.pop("like")).id if "like" in fields else None
    if not like and fields.keys() & {"damage", "protection", "heals"}:
        raise Refused("like-what", "Say what it is like, such as like=bat or like=leathers.")
    draft.do(AddItem(id=(made := f"own-{draft.number}"), name=_checked(name), like=like))
    draft.table = draft.table.but(items=(*draft.table.items, made))
    set_fields(draft, "item", made, fields, secret=True)
    return f"Made up. {_item_line(draft, draft.state.item(made))}"


def place(draft: TableDraft, text: str) -> str:
    name, fields = head_and_fields(text)
    if not name:
        return "Places: " + ", ".join(each.name for each in name_lookup.places(draft.state))
    if any(words(each.name) == words(name) for each in name_lookup.places(draft.state)):
        raise Refused("taken", f"There is already such a place. To go there: move party to {name}")
    here = name_lookup.occupied(draft.state)[0]
    draft.do(AddPlace(name=_checked(name), beside=here))
    set_fields(draft, "place", draft.state.site(here).exits[-1].to, fields, secret=True)
    return f"Made up. To go there: move party to {name}"


def move(draft: TableDraft, text: str) -> str:
    who, _, where = re.sub(r"(?i) to ", " to ", text).partition(" to ")
    if not where:
        raise Refused("usage", "Write it like: move Juno, Ox to the mill")
    people, rest = name_lookup.several(draft.state, who)
    if rest or not people:
        name_lookup.character(draft.state, rest)
    there = name_lookup.place(draft.state, where)
    for each in filter(is_lurking, people):
        draft.do(Conceal(who=each.id, place=there.id))
    draft.do(MoveCharacters(who=tuple(c.id for c in people if not is_lurking(c)), place=there.id))
    if there.text:
        draft.tell(there.id)
    return f"At {there.name}: {listed(each.name for each in draft.state.present(there.id))}."


def rest(draft: TableDraft, text: str) -> str:
    draft.do(RestParty.model_validate({"hours": text.split()[0]} if text else {}))
    healed = [f"{e.whom.name} heals {e.amount}." for e in draft.events if e.whom and e.amount]
    return " ".join([f"It is now {time_of_day(draft.state.game.minutes)}.", *healed])


def sheet(draft: TableDraft, text: str) -> str:
    people = name_lookup.several(draft.state, text or "party")[0]
    return "\n\n".join(_sheet(draft, who) for who in people) or "There is no party yet."


def _cast(draft: TableDraft, text: str, attitude: Attitude, usual: str) -> str:
    text, secret = flagged(text, "secret")
    head, fields = head_and_fields(text)
    head, hidden = flagged(head, "hidden")
    last = next(reversed(fields), "")
    if last and (trailing := flagged(f"- {fields[last]}", "hidden"))[1]:
        fields[last], hidden = trailing[0][2:], True
    fields |= {"hidden": "yes"} if hidden or secret else {}
    name, count = counted(head)
    kinds = list(draft.state.content.foes.values())
    if not name:
        return _catalogue((each.name, each.threat) for each in kinds)
    if not 1 <= count <= MAX_AT_ONCE:
        raise Refused("too-many", f"Bring on 1 to {MAX_AT_ONCE} at a time.")
    known = matches_plural(name, kinds)
    if "like" in fields:
        like = name_lookup.one(fields.pop("like"), kinds, "kind of foe")
    elif known:
        like = known[0]
        name = like.name
    else:
        like = next(iter(matches(name.split()[-1], kinds) or matches(usual, kinds)))
        draft.notes.append(f"The numbers are those of a {like.name}. Choose others with like=KIND.")
    at = fields.pop("at", "")
    where = name_lookup.place(draft.state, at).id if at else name_lookup.occupied(draft.state)[0]
    made = []
    for called in _numbered(draft, _checked(name), count):
        draft.do(AddPerson(name=called, like=like.id, place=where, attitude=attitude))
        made.append(draft.state.site(where).characters[-1])
        set_fields(draft, "character", made[-1], fields, secret=True)
    people = map(draft.state.character, made)
    return "\n".join(
        f"{sentence(who.name)}: {condition(draft.state, who)}{', hidden' * is_lurking(who)}"
        for who in people
    )


def _numbered(draft: TableDraft, name: str, count: int) -> list[str]:
    """Several of a kind are 'Raider 1', 'Raider 2' and so on."""
    taken = {
        each.name.lower() for each in name_lookup.cast(draft.state) if each.player or not each.dead
    }
    taken |= {
        c.name.lower() for at in name_lookup.occupied(draft.state) for c in draft.state.present(at)
    }
    kin = [each for each in taken if re.fullmatch(rf"{re.escape(name.lower())}( \d+)?", each)]
    if count == 1 and not kin:
        return [name]
    start = max((int(each[len(name) :] or 1) for each in kin), default=0) + 1
    return [f"{name.title() if name.islower() else name} {n}" for n in range(start, start + count)]


def _checked(name: str) -> str:
    if len(name) > MAX_NAME or not words(name) or ":" in name:
        raise Refused("bad-name", f"A name has 1 to {MAX_NAME} characters, and no colon.")
    return name


def _require_new_name(draft: TableDraft, name: str) -> None:
    if not words(name) or ":" in name:
        raise Refused("bad-name", "A name needs a word in it, and no colon.")
    if any(words(each.name) == words(name) for each in draft.state.party):
        raise Refused("taken", f"{name} is already in the party. To replace them: remove {name}")


def _sheet(draft: TableDraft, who: Character) -> str:
    scene = view(draft.state, who.id)
    carried = (f"{i.name} x{i.count}" if i.count > 1 else i.name for i in scene.sheet.inventory)
    return f"{info_pages.sheet(scene)}\nCarrying: {', '.join(carried) or 'nothing'}"


def _item_line(draft: TableDraft, thing: Item) -> str:
    numbers = describe(draft.state.rules, thing) or "no numbers"
    return f"{sentence(thing.name)} ({thing.kind}): {numbers}."


def _catalogue(entries: Iterable[tuple[str, str]]) -> str:
    groups: dict[str, list[str]] = {}
    for name, group in entries:
        groups.setdefault(group, []).append(name)
    return info_pages.table((sentence(group), ", ".join(each)) for group, each in groups.items())
