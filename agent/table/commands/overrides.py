"""Commands by which the Overseer overrides the rules. Each change is logged."""

import re
from collections.abc import Mapping

from agent.campaign import info_pages
from agent.language import inflection
from agent.table import compose_forum_post, name_lookup, party_gains_and_losses
from agent.table.command_draft import TableDraft
from agent.table.commands.arguments import counted, flagged, head_and_fields
from agent.table.overruled_death import overrule
from rules.base_types import Refused, slug
from rules.content import Item
from rules.engine import SWITCHES, Character
from rules.overseer import (
    OVERRIDE,
    Award,
    Conceal,
    GiveItem,
    Loot,
    Place,
    Reveal,
    SetField,
    field_name,
    is_lurking,
    is_unseen,
    stage_of,
)
from rules.view import listed, matches, sentence, the

PRONOUNS = ("he", "she", "they", "it")
_NO = ("no", "false", "off", "n", "0")
_MONEY_AND_XP = {"cap": "caps", "caps": "caps", "bottle-caps": "caps", "xp": "xp", "exp": "xp"}


def set_(draft: TableDraft, text: str) -> str:
    text, secret = flagged(text, "secret")
    head, fields = head_and_fields(text)
    first, _, after = head.partition(" ")
    if first.lower() in ("house", "game") or slug(first) in SWITCHES or not head:
        kind, ids, rest = "game", ["game"], head if slug(first) in SWITCHES else after
    elif first.lower() in name_lookup.PARTY or name_lookup.candidates(
        draft.state, first.strip(",")
    ):
        people, rest = name_lookup.several(draft.state, head)
        kind, ids = "character", [each.id for each in people]
    else:
        kind, ids, rest = _thing(draft, head)
    if rest and not fields:
        field, value = _field_and_value(draft, rest)
        fields = {field: value}
    elif rest or not fields:
        raise Refused("usage", "Write it like: set Juno hp 12, or: set Juno hp=12 caps=+30")
    for name in ids:
        set_fields(draft, kind, name, fields, secret=secret)
    return _overrides(draft)


def house(draft: TableDraft, text: str) -> str:
    if text:
        return set_(draft, f"house {text}")
    rows = (
        (name, f"{getattr(draft.state.house, name.replace('-', '_'))} (of {', '.join(values)})")
        for name, values in SWITCHES.items()
    )
    return info_pages.table(rows)


def give(draft: TableDraft, text: str, sign: int = 1) -> str:
    text, secret = flagged(text, "secret")
    if found := re.fullmatch(r"(?i)(.+) (?:to|from) (.+)", text):
        text = f"{found[2]} {found[1]}" if name_lookup.candidates(draft.state, found[2]) else text
    people, rest = name_lookup.several(draft.state, text)
    name, count = counted(re.sub(r"(?i)(?<=\d)(?=xp|caps)| each$", " ", rest).strip())
    field = _MONEY_AND_XP.get(slug(name))
    for who in people:
        unseen = secret or is_unseen(draft.state, who)
        if field and who.player and not unseen:
            draft.do(Award.model_validate({"who": who.id, field: sign * count}))
        elif field:
            set_fields(draft, "character", who.id, {field: f"{sign * count:+}"}, secret=unseen)
        else:
            thing = name_lookup.item(draft, name).id
            draft.do(GiveItem(who=who.id, item=thing, count=sign * count, secret=unseen))
            given = (*draft.table.secret_gear, *[(who.id, thing)] * unseen)
            draft.table = draft.table.but(secret_gear=tuple(dict.fromkeys(given)))
    return _overrides(draft) if secret else _gains(draft) or _overrides(draft)


def loot(draft: TableDraft, text: str) -> str:
    people, name = name_lookup.several(draft.state, text)
    if not people or not all(each.player and not each.dead for each in people):
        raise Refused("usage", "Name who takes it, as in: loot Juno shotgun, or: loot party caps")
    site = draft.state.site(people[0].place)
    people = [each for each in people if each.place == site.id]
    lying = [draft.state.item(each.item) for each in site.items]
    everything, caps_alone = slug(name) in ("", "all", "everything"), slug(name) == "caps"
    if not (site.caps if caps_alone else lying or site.caps):
        raise Refused("not-here", "There is nothing like that on the ground.")
    if people[1:] and lying and not caps_alone:
        raise Refused("usage", "Only caps can be shared. Name one character for each thing.")
    things = (
        lying if everything else [] if caps_alone else [name_lookup.one(name, lying, "thing here")]
    )
    share, over = divmod(site.caps if everything or caps_alone else 0, len(people))
    for n, who in enumerate(people):
        draft.do(Loot(who=who.id, items=tuple(e.id for e in things), caps=share + (n < over)))
    return _gains(draft)


def hide(draft: TableDraft, text: str, value: str = "yes") -> str:
    who = name_lookup.character(draft.state, text)
    set_fields(draft, "character", who.id, {"hidden": value}, secret=True)
    return f"{sentence(who.name)} is {'hidden from' if value == 'yes' else 'seen by'} the party."


def unhide(draft: TableDraft, text: str) -> str:
    return hide(draft, text, "no")


def take(draft: TableDraft, text: str) -> str:
    return give(draft, text, -1)


def set_fields(
    draft: TableDraft, kind: str, name: str, fields: Mapping[str, str], *, secret: bool
) -> None:
    who = draft.state.character(name) if kind == "character" else None
    hides = slug(fields.get("hidden", "no")) not in _NO
    secret = secret or bool(who and not who.ally and (hides or is_unseen(draft.state, who)))
    for field in sorted(fields, key=lambda each: each == "hp"):  # it depends on the rest
        value, who = fields[field], who and draft.state.character(name)
        if who and not who.ally and field == "hidden":
            _set_hidden(draft, who, hidden=hides)
            continue
        if who and who.dead and (hp := _revives(field, value)):
            overrule(draft, who, hp, secret=secret)
            continue
        if field in ("weapon", "armour") and slug(value) != "none":
            stock = [each for each in name_lookup.items(draft) if each.kind == field]
            value = name_lookup.one(value, stock, field).id
        if field == "pronoun" and name in draft.state.game.party:
            if value.lower() not in PRONOUNS:
                raise Refused("bad-value", f"A pronoun is {listed(PRONOUNS, 'or')}.")
            draft.call(name, value.lower())
            continue
        action = {"kind": kind, "id": name, "field": field, "value": value, "secret": secret}
        draft.do(SetField.model_validate(action))


def _set_hidden(draft: TableDraft, who: Character, *, hidden: bool) -> None:
    if hidden:
        post = compose_forum_post.draft(draft.campaign, draft.table)
        if who.name.lower() in f"{post.narration} {post.rolls} {post.overrides}".lower():
            draft.notes.append(f"The draft already names {the(who.name)}. `undo` takes that out.")
        draft.do(Conceal(who=who.id, place=stage_of(who)))
    elif is_lurking(who) or who.hidden:
        draft.do(Reveal(who=who.id))
        if stage_of(who) in name_lookup.occupied(draft.state):
            draft.prose.append(sentence(f"{inflection.counted(who.name)} comes into view."))


def _revives(field: str, value: str) -> int:
    """The hit points that a setting would give someone who is dead."""
    if field == "hp" and re.fullmatch(r"\+?[0-9]{1,9}", value):
        return int(value)
    return int(field == "dead" and slug(value) in _NO)


def _gains(draft: TableDraft) -> str:
    return " ".join(party_gains_and_losses.gains(draft.events, draft.state))


def _thing(draft: TableDraft, text: str) -> tuple[str, list[str], str]:
    """The item or place whose name a text begins with."""
    said, things = (
        text.split(),
        list[Item | Place]((*name_lookup.places(draft.state), *name_lookup.items(draft))),
    )
    for end in range(min(len(said), 6), 0, -1):
        if matches(name := " ".join(said[:end]), things):
            thing = name_lookup.one(name, things, "item or place")
            return type(thing).__name__.lower(), [thing.id], " ".join(said[end:])
    raise Refused("not-found", f"No character, item or place is called {said[0][:60]!r}.")


def _field_and_value(draft: TableDraft, text: str) -> tuple[str, str]:
    said = text.split()
    pairs = (*draft.state.rules.CREATION.skills, *SWITCHES, "max-hp", "in-cover", "knocked-out")
    size = 2 if slug(" ".join(said[:2])) in pairs else 1
    value = " ".join(said[size:])
    return field_name(" ".join(said[:size])), value.removeprefix("to ") or "yes"


def _overrides(draft: TableDraft) -> str:
    logged = [each for each in draft.events if each.detail == OVERRIDE]
    lines = (f"{'Secret override' if e.secret else 'Override'}: {e.text}" for e in logged)
    return "\n".join(lines) or ("Noted." if draft.state.party else "There is no party yet.")
