"""Promises and bargains: who owes what and when, and what people do when it is kept or broken."""

import re
from collections.abc import Iterator, Sequence

from rules.action_draft import Turn
from rules.actions import Improvise
from rules.adventure_format import Quest
from rules.base_types import WARMER, Refused
from rules.catalogue import Item
from rules.character import Character
from rules.events import DealChanged, DealStatus, Event, Ref
from rules.state import DAY, Deal, State
from rules.world import factions, improvisation_limits
from rules.world.add_entities import fresh_id
from rules.world.apply_effects import set_attitude
from rules.world.hit_points import dismiss
from rules.world.inventory import hand_over, pay
from rules.world.name_matching import is_proper, listed, sentence, the, words
from rules.world.noted_facts import record
from rules.world.passing_time import time_of_day

MOST_OPEN = 8
REMEMBERED = 6  # closed deals, in the journal
_CAPS = re.compile(r"\b(\d{1,6}) ?caps?\b", re.IGNORECASE)
_SPAN = re.compile(r"\b(\d{1,4}|an?|one) ?(min|h|day|week)(?:ute|our|r)?s?\b", re.IGNORECASE)
_UNITS = {"min": 1, "h": 60, "day": DAY, "week": 7 * DAY}
# A promise that begins with one of these is judged by what happens to whoever it names.
_DEFEAT, _SPARE, _BRING, _VISIT = (
    {"defeat", "kill", "clear"}, {"spare", "protect"}, {"bring", "escort", "rescue"}, {"visit"},
)  # fmt: skip


def caps_in(text: str) -> int:
    return sum(map(int, _CAPS.findall(text)))


def minutes_in(text: str) -> int:
    if not (span := _SPAN.search(text)):
        return DAY * ("tomorrow" in words(text))
    return (int(span[1]) if span[1].isdecimal() else 1) * _UNITS[span[2].lower()]


def open_deals(state: State) -> list[Deal]:
    deals = (state.get(Deal, name) for name in state.game.deals)
    return [deal for deal in deals if deal.status == "open"]


def distrusts(state: State, person: Character) -> bool:
    return bool(state.mark(f"let-down/{person.id}"))


def owed(state: State, person: Character, item: Item) -> bool:
    """Whether they have been promised this."""
    theirs = (deal for deal in open_deals(state) if deal.person == person.id)
    return any(_names(term, item) for deal in theirs for term in deal.you_owe)


def ways_to_settle(state: State, person: Character) -> Iterator[Improvise]:
    """For options: paying a debt, or reporting a deed that the engine cannot see done."""
    name = the(person.name)
    for deal in (each for each in open_deals(state) if each.person == person.id):
        terms, fresh = listed(deal.you_owe)[:120], state.game.minutes < deal.made + 60
        if (debt := caps_in(listed((*deal.done, *deal.you_owe))) - deal.paid) > 0:
            what, stake = (
                f"Pay {name} the {debt} caps that you owe",
                f"pay {person.id}: {debt} caps",
            )
        elif terms and not fresh and not any(_verb(each) in _SPARE for each in deal.you_owe):
            what, stake = f"Tell {name} that it is done: {terms}", f"keep {person.id}: {terms}"
        elif not (terms or fresh):
            what, stake = f"Call in what {name} owes you", f"keep {person.id}"
        else:
            continue
        yield Improvise(what=what, difficulty="trivial", target=person.id, win=(stake,))


def undone(state: State, term: str) -> str:
    """What shows that a promise is not yet kept, where the engine can tell."""
    tale, verb = state.content.adventure, _verb(term)
    for quest in (state.get(Quest, name) for name in state.game.open_quests):
        if words(quest.name) <= words(term):
            return f'"{quest.name}" is not finished yet.'
    for foe in map(state.character, tale.people if verb in _DEFEAT else ()):
        if foe.hostile and foe.place and _names(term, foe):
            return f"{the(foe.name)} is still at large."
    for item in map(state.item, tale.items if verb in _BRING else ()):
        if _names(term, item):
            return "that is done only by handing it over."
    return ""


def require_room(state: State, person: Character) -> None:
    if person.nature == "beast":
        raise Refused("no-way", sentence(f"{the(person.name)} understands none of it."))
    if len(open_deals(state)) >= MOST_OPEN:
        raise Refused("too-many", "You have too many promises outstanding. Settle one first.")


def describe(state: State, deal: Deal) -> str:
    name = the(state.character(deal.person).name)
    yours, theirs = listed((*deal.done, *deal.you_owe)), listed(deal.they_owe)
    due = f" (by {time_of_day(deal.due)})" if deal.due and deal.status == "open" else ""
    done = " You have done your part." if deal.done and not deal.you_owe else ""
    parts = [
        f"You promised {name}: {yours}{due}." * bool(yours),
        sentence(f"{name} promised you: {theirs}.") * bool(theirs),
    ]
    return " ".join(filter(None, parts)) + done * (deal.status == "open")


def strike(t: Turn, promises: Sequence[Deal], credit: int) -> None:
    """One deal for each person, from the promises of one ruling. `credit` went unpaid in it."""
    for person in dict.fromkeys(each.person for each in promises):
        theirs = [each for each in promises if each.person == person]
        deal = Deal(
            id=fresh_id(t, "deal"),
            person=person,
            player=theirs[0].player,
            you_owe=tuple(term for each in theirs for term in each.you_owe),
            they_owe=tuple(term for each in theirs for term in each.they_owe),
            caps=sum(each.caps for each in theirs),
            goods=tuple(stack for each in theirs for stack in each.goods),
            due=min((each.due for each in theirs if each.due), default=None),
            made=t.game.minutes,
            credit=credit,
        )
        credit = 0
        closed = [name for name in t.game.deals if t.get(Deal, name).status != "open"]
        kept = (name for name in t.game.deals if name not in closed[:-REMEMBERED])
        t.update(t.game, deals=(*kept, t.add(deal).id))
        t.update(t.character(person), met=True)
        _announce(t, deal, "made")


def keep(t: Turn, deal: Deal) -> None:
    """The player's side is done. If they had none, the other's is called in."""
    if (deal := t.get(Deal, deal.id)).status != "open":
        return None
    person = t.character(deal.person)
    if not deal.you_owe:
        return _make_good(t, deal)
    deal = t.update(deal, done=(*deal.done, *deal.you_owe), you_owe=(), due=None)
    t.update(deal, status="open" if deal.they_owe else "kept")
    _announce(t, deal, "kept")
    record(t, f"You kept your word to {the(person.name)}: {listed(deal.done)}.", person.id)
    if t.first_time(f"trusted/{person.id}"):
        set_attitude(t, person, WARMER.get(person.attitude, person.attitude))
        if (faction := factions.faction_of(t, person.id)) and factions.standing(t, faction) < 1:
            factions.change_standing(t, faction, 1)
    return None


def close(t: Turn, deal: Deal, status: DealStatus) -> None:
    """`broken` by the player, or `void` through no fault of theirs."""
    if (deal := t.get(Deal, deal.id)).status != "open":
        return
    person = t.character(deal.person)
    _announce(t, t.update(deal, status=status), status)
    if status == "broken":
        t.set_mark(f"let-down/{person.id}")
        terms = listed((*deal.done, *deal.you_owe))
        record(t, f"You broke your word to {the(person.name)}: {terms}.", person.id)
        if person.attitude != "hostile":
            dismiss(t, person)
            set_attitude(t, person, "wary")
        if faction := factions.faction_of(t, person.id):
            factions.change_standing(t, faction, -1)


def review(t: Turn, before: State) -> bool:
    """Judge the deals that were open by what this action did. Says whether any changed."""
    events = list(t.events)
    for name in (deal.id for deal in open_deals(before)):
        deal = t.get(Deal, name)
        person, was = t.character(deal.person), before.character(deal.person)
        turned = person.dead or (person.attitude == "hostile" and was.attitude != "hostile")
        paid = max(0, person.caps - was.caps) if any(map(_is_payment, events)) else 0
        if turned:
            struck = any(e.kind == "attacked" and _is(e.whom, person) for e in events)
            close(t, deal, "broken" if deal.you_owe and (struck or not person.dead) else "void")
        elif any(_breaks(term, event) for term in deal.you_owe for event in events):
            close(t, deal, "broken")
        elif deal.status == "open":
            _tick_off(t, t.update(deal, paid=deal.paid + paid), events)
    return len(t.events) > len(events)


def _tick_off(t: Turn, deal: Deal, events: Sequence[Event]) -> None:
    late = deal.due is not None and t.game.minutes > deal.due
    left = tuple(term for term in deal.you_owe if not _is_met(t, deal, term, events, late))
    if deal.you_owe and not left:
        improvisation_limits.charge(t, "favours", -min(deal.credit, deal.paid))
        keep(t, deal)
    elif late:
        return close(t, deal, "broken")
    else:
        met = (term for term in deal.you_owe if term not in left)
        t.update(deal, you_owe=left, done=(*deal.done, *met))
    deal = t.get(Deal, deal.id)
    together = t.character(deal.person).place == t.character(deal.player).place
    if deal.status == "open" and deal.done and not deal.you_owe and together:
        _make_good(t, deal)
    return None


def _make_good(t: Turn, deal: Deal) -> None:
    person, player = t.character(deal.person), t.character(deal.player)
    if (deal.caps or deal.goods) and person.place != player.place:
        raise Refused("not-here", sentence(f"{the(person.name)} is not here to pay."))
    _announce(t, t.update(deal, status="kept"), "honoured")
    for stack in deal.goods:
        hand_over(t, person, player, stack.item, stack.count)
    t.update(person, caps=person.caps - (caps := min(deal.caps, person.caps)))
    pay(t, player, caps, "given")
    record(t, sentence(f"{the(person.name)} has granted you: {listed(deal.they_owe)}."), person.id)


def _is_met(t: Turn, deal: Deal, term: str, events: Sequence[Event], late: bool) -> bool:
    verb, person = _verb(term), t.character(deal.person)
    if caps := caps_in(term):
        return deal.paid >= caps + sum(map(caps_in, deal.done))
    if verb in _SPARE:
        return late
    here = t.present(t.character(deal.player).place)
    if verb in _DEFEAT and not any(each.hostile and _names(term, each) for each in here):
        met = (ref for e in events for ref in (e.who, e.whom) if ref and _names(term, ref))
        if any(t.mark(f"defeated/{ref.id}") for ref in met):
            return True
    together = person in here
    brought = (each for each in here if each.follows and each != person and _names(term, each))
    if verb in _BRING and together and any(brought):
        return True
    for event in (each for each in events if each.what and _names(term, each.what)):
        if event.kind == "quest" and event.status == "finished":
            return words(event.what.name) <= words(term)
        if (event.kind, event.detail) == ("lost", "given") and together:
            return True
        if event.kind == "arrived" and verb in _VISIT:
            return True
    return False


def _breaks(term: str, event: Event) -> bool:
    if event.kind == "quest":
        return event.status == "failed" and words(event.what.name) <= words(term)
    doomed = event.kind == "died" and event.whom and _names(term, event.whom)
    return bool(doomed) and _verb(term) in _SPARE | _BRING


def _names(term: str, thing: Ref | Item | Character) -> bool:
    """By its whole name, by a common name's last word, or by any word of a proper one."""
    said = words(term)
    said |= {word.removesuffix("s") for word in said}
    parts = thing.name.split()
    titled = isinstance(thing, Character) and is_proper(thing.name)
    return any(0 < len(words(n)) == len(words(n) & said) for n in (parts if titled else parts[-1:]))


def _verb(term: str) -> str:
    return term.lower().removeprefix("to ").partition(" ")[0]


def _is(ref: Ref | None, person: Character) -> bool:
    return ref is not None and ref.id == person.id


def _is_payment(event: Event) -> bool:
    return event.kind == "caps" and event.why == "paid"


def _announce(t: Turn, deal: Deal, status: str) -> None:
    who, whom = t.character(deal.player), t.character(deal.person)
    text = describe(t, deal.model_copy(update={"status": "open" if status == "made" else "kept"}))
    t.emit(DealChanged(who=who, whom=whom, status=status, text=text))
