"""Stakes in things and caps. They change hands; only props and small finds come from nothing."""

import re
from collections.abc import Sequence
from typing import cast, get_args

from rules.action_draft import Turn
from rules.adventure_format import Feature, Person
from rules.base_types import Refused
from rules.catalogue import Invention, Item
from rules.character import Character, Pack
from rules.events import Haggled
from rules.state import State
from rules.world import deals, fight_start_and_costs, improvisation_limits, story_gear
from rules.world.companions import lent_mark
from rules.world.evaluate_requirements import is_open
from rules.world.inventory import (
    added,
    carried,
    count,
    gain,
    hand_over,
    is_prop,
    kinds,
    lose,
    packed,
    pay,
    some,
    without,
)
from rules.world.name_matching import matches, matches_plural, the, words
from rules.world.obstacle_attempts import obstacles, ways
from rules.world.people_lookup import others
from rules.world.player_capture import CAPTIVE
from rules.world.stakes.places import by_other_means
from rules.world.stakes.stake_types import AGAINST, CEILING, Terms, Try, cannot
from rules.world.stealing import HANDFUL
from rules.world.trade import MOST_MARGIN, is_trader, margin_with, selling_price
from rules.world.wasteland.chapter_start_and_end import storyline

GIFTS = (5, 10, 20)  # caps, by grade, where no sum is named
UNPRICED = 10  # what a part or a keepsake counts for, if it has no list price
COMMON = 30  # the dearest thing that might just be lying about
MOST_PROPS = 30
GEAR_A_CHAPTER = 3
MAX_NAME = 40
_POCKETS = {"everything", "pockets", "belongings", "whatever", "contents"}
_SOME = re.compile(r"(?:(?:an?|the|some|my|your|his|her|their|its)\s+)*", re.IGNORECASE)
_AS_GEAR = re.compile(rf"(.+) as (?:an? )?({'|'.join(get_args(Invention))}|armor)", re.IGNORECASE)
_MANY = re.compile(r"(\d{1,2})\s*x?\s+(\D.*)")


def get(attempt: Try) -> Terms:
    state, who, wanted = attempt.state, attempt.who, attempt.stake.detail
    if words(wanted) - {"few"} == {"caps"} or deals.caps_in(wanted):
        return _caps(attempt, attempt.person(), deals.caps_in(wanted) or GIFTS[attempt.grade - 1])
    number, name = _counted(wanted)
    if gear := _AS_GEAR.fullmatch(name):
        kind = gear[2].lower().replace("armor", "armour")
        return _gear(attempt, gear[1], cast("Invention", kind))
    target = attempt.target if attempt.target != who else None
    named = [target] if isinstance(target, Character) and not target.dead else []
    if words(name) & _POCKETS and named:
        return _emptied(attempt, named[0])
    if item := _among(name, kinds(state, state.site(who.place).items)):
        return _picked_up(attempt, item, number)
    traders = [each for each in others(state, who) if not each.player and each.stock]
    for holder in named or traders:
        if item := _among(name, kinds(state, (*holder.stock, *holder.pack))):
            return from_person(attempt, holder, item, number)
    for thing in obstacles(state, who):
        for way in ways(state, who, thing) if not target or target.id == thing.id else ():
            if item := _among(name, [state.item(each) for each in way.then.give]):
                return by_other_means(attempt, thing, way)._replace(
                    text=f"you get {the(item.name)}"
                )
    if isinstance(target, Feature) and target.items and not is_open(state, target.id):
        why = f"whatever {the(target.name)} holds, you have not got into it yet."
        if _among(name, [state.item(each) for each in target.items]) or words(name) & _POCKETS:
            raise cannot(why, f"open {target.name}")
    book, tale = state.content.catalogue.items, state.content.adventure.items
    real = [state.item(each) for each in (*tale, *book) if not state.item(each).innate]
    said = {words(name), words(name.removesuffix("s"))}
    exact = [item for item in real if said & {words(item.name), words(item.id)}]
    alike = [i for i in real if i.id in book and said & set(map(words, i.aliases))]
    if not (exact or alike):
        return _prop(attempt, name)
    item = min(exact or alike, key=lambda each: each.caps)
    common = (item.caps <= COMMON and item.grade == 1) or item.kind == "part"
    if item.id in tale or not common or (item.caps == 0 and item.kind == "armour"):
        raise _none_to_be_had(attempt, name, named)
    return _found(attempt, item, named)._replace(grade=item.grade)


def gift(attempt: Try) -> Terms:
    """`success=give`: the thing that the words ask for if it is on sale, or else a few caps."""
    state = attempt.state
    fight_start_and_costs.require_peace(state, attempt.who)
    person, caps = attempt.person(), GIFTS[attempt.grade - 1]
    if person.nature != "person":
        raise cannot(f"{the(person.name)} has nothing to give.")
    for item in () if attempt.as_released else kinds(state, person.stock):
        if words(item.name) <= words(attempt.action.what):
            return from_person(attempt, person, item, 1)
    improvisation_limits.require(state, "caps", caps)

    def run(t: Turn) -> None:
        improvisation_limits.charge(t, "caps", caps)
        pay(t, attempt.who, caps, "given")

    attempt.claimed["caps"] += caps
    return Terms(f"{the(person.name)} gives you {caps} caps", run, [f"{person.id}/give"], CEILING)


def salvage(attempt: Try) -> Terms:
    """`success=salvage`: the part that the words ask for, if the grade allows, or else scrap."""
    state, action = attempt.state, attempt.action
    fight_start_and_costs.require_peace(state, attempt.who, hiding_will_do=True)
    stock = state.content.catalogue.items
    parts = [i for i in stock.values() if i.kind == "part" and i.grade <= attempt.grade]
    named = (part for part in parts if words(part.name) <= words(f"{action.what} {action.target}"))
    terms = _found(attempt, next(named, stock["scrap-metal"]), [])
    return terms._replace(keys=[f"{attempt.who.place}/salvage"])


def from_person(attempt: Try, holder: Character, item: Item, number: int) -> Terms:
    who, held = attempt.who, count((*holder.stock, *holder.pack), item.id)
    if held < number + attempt.claimed[f"{holder.id}/{item.id}"]:
        raise cannot(f"{the(holder.name)} has only {held}.", f"get {holder.name}: {item.name}")
    attempt.claimed[f"{holder.id}/{item.id}"] += number
    text = f"you get {_called(item, number)} from {the(holder.name)}"
    terms = Terms(text, lambda t: hand_over(t, holder, who, item.id, number))
    if _is_helpless(holder) and not count(holder.stock, item.id):
        return terms
    keys = [f"{holder.id}/get/{item.id}"]
    if holder.hostile:  # it would be theirs to loot in any case
        return terms._replace(keys=keys, ceiling=AGAINST[holder.threat], grade=2, removes=True)
    if holder.follows and attempt.state.mark(lent_mark(holder, item.id)):
        raise cannot(f"{the(holder.name)} would hand that back for the asking.", "order hand-over")
    grade = 1 if item.caps or is_prop(item) or item.kind == "part" else 2  # the story may need it
    worth = (item.caps or UNPRICED) * number
    return terms._replace(keys=keys, ceiling=CEILING, grade=grade, party=holder, asks=worth)


def pay_(attempt: Try) -> Terms:
    """To someone, it is paid only if the try works. To nobody, it is used up in trying."""
    state, who, wanted = attempt.state, attempt.who, attempt.stake.detail
    to = _payee(attempt)
    if not wanted or words(wanted) - {"few"} == {"caps"} or deals.caps_in(wanted):
        return _paid_caps(attempt, to, deals.caps_in(wanted) or GIFTS[attempt.grade - 1])
    number, name = _counted(wanted)
    try:
        item = _among(name, kinds(state, who.pack)) or carried(state, who, name)
    except Refused as refused:
        instead = (f"pay: {each}" for each in refused.refusal.choices)
        nearest = (f"promise: {name}", "time: 1 hour", *instead)
        raise cannot(refused.refusal.message, *nearest, code="not-carried") from None
    if is_needed(state, item) and not (to and deals.owed(state, to, item)):
        raise cannot(f"you may need {the(item.name)} yet.", f"promise: {item.name}")
    key = f"{attempt.side == 'lose'}/{item.id}"
    attempt.claimed[key] += number
    if (held := count(who.pack, item.id)) < attempt.claimed[key]:
        raise cannot(f"you have only {held}.", code="not-carried")
    goods = some(who.pack, item.id, number)
    worth = sum(selling_price(item, MOST_MARGIN, each.wear) * each.count for each in goods)

    def run(t: Turn) -> None:
        gone = lose(t, who, item.id, "given" if to else "used", number)
        if to:
            t.update(to, pack=added(t.character(to.id).pack, *gone))

    thing = _called(item, number)
    used = f"you {'lose' if attempt.side == 'lose' else 'use up'} {thing}"
    return Terms(
        f"you give {the(to.name)} {thing}" if to else used,
        run,
        costly=attempt.side == "lose",
        spent=not to,
        party=to,
        pays=worth,
        sweetens=0 if worth else UNPRICED,
    )


def discount(attempt: Try) -> Terms:
    state, who, trader = attempt.state, attempt.who, attempt.person()
    fight_start_and_costs.require_peace(state, who)
    if not is_trader(state, trader):
        offered = ways(state, who, state.get(Person, trader.id))
        nearest = (f"achieve {trader.name}: {w.id}, offering less" for w in offered if w.price)
        raise cannot(f"{the(trader.name)} has no wares to mark down.", *nearest)
    if (now := margin_with(state, trader)) >= MOST_MARGIN:
        raise cannot(f"{the(trader.name)} can go no lower.", code="already-done")
    percent = min(MOST_MARGIN, max(now, 10) + 10 * (1 + (attempt.grade == 3)))

    def run(t: Turn) -> None:
        t.set_mark(f"haggled/{trader.id}/{t.day}", percent + 1)
        t.emit(Haggled(who=who, whom=trader, task="barter", passed=True, percent=percent))

    text = f"{the(trader.name)}'s prices are {percent}% better today"
    return Terms(text, run, [f"{trader.id}/discount"], CEILING)


def is_needed(state: State, item: Item) -> bool:
    """Whether the story may turn on it."""
    return not (item.caps or is_prop(item) or item.id in state.content.catalogue.items)


def _is_helpless(person: Character) -> bool:
    return not person.standing or CAPTIVE in person.conditions


def _emptied(attempt: Try, holder: Character) -> Terms:
    """All that a prisoner carries, but not a trader's wares and takings."""
    if not _is_helpless(holder):
        why = f"{the(holder.name)} will not stand still for that."
        raise cannot(why, "trade steal", f"capture {holder.name}", f"get {holder.name}: one thing")

    def run(t: Turn) -> None:
        for stack in t.character(holder.id).pack:
            hand_over(t, holder, attempt.who, stack.item, stack.count, wares=False)
        caps = min(HANDFUL, t.character(holder.id).caps) * t.first_time(f"frisked/{holder.id}")
        t.update(holder, caps=t.character(holder.id).caps - caps)
        pay(t, attempt.who, caps, "found")

    return Terms(f"you empty {the(holder.name)}'s pockets", run)


def _caps(attempt: Try, holder: Character, caps: int) -> Terms:
    attempt.claimed[f"{holder.id}/caps"] += caps
    if holder.caps < attempt.claimed[f"{holder.id}/caps"]:
        if not holder.caps:
            raise _none_to_be_had(attempt, "caps", [holder])
        why = f"{the(holder.name)} can raise only {holder.caps} caps."
        raise cannot(why, f"get {holder.name}: {holder.caps} caps", code="purse-empty")

    def run(t: Turn) -> None:
        paid = min(caps, (giver := t.character(holder.id)).caps)
        t.update(giver, caps=giver.caps - paid)
        pay(t, attempt.who, paid, "given")

    text, keys = f"you get {caps} caps from {the(holder.name)}", [f"{holder.id}/give"]
    ceiling = AGAINST[holder.threat] if holder.hostile else CEILING
    return Terms(text, run, keys, ceiling, party=holder, asks=caps, cash=caps)


def _paid_caps(attempt: Try, to: Character | None, caps: int) -> Terms:
    who, losing = attempt.who, attempt.side == "lose"
    left = who.caps - attempt.claimed[f"{losing}/caps"]
    if not left or (caps > left and not losing):
        nearest = [f"pay: {left} caps"] * bool(left) + [f"promise: pay {caps} caps"]
        raise cannot(f"you have only {who.caps} caps.", *nearest, code="too-poor")
    attempt.claimed[f"{losing}/caps"] += (caps := min(caps, left))

    def run(t: Turn) -> None:
        if to:
            t.update(to, caps=t.character(to.id).caps + min(caps, t.character(who.id).caps))
        pay(t, who, -caps, "paid")

    text = f"you pay {the(to.name)} {caps} caps" if to else f"you lose {caps} caps"
    text = text if to or losing else f"you pay {caps} caps"
    return Terms(text, run, costly=losing, mild=caps <= GIFTS[1], party=to, pays=caps)


def _payee(attempt: Try) -> Character | None:
    """Whoever the stake names. Failing that, the ruling's target, unless it is a foe."""
    target = attempt.target
    if not isinstance(target, Character) or target.player or not target.standing:
        return None
    if attempt.stake.target:
        return target
    return None if target.hostile or attempt.side == "lose" else target


def _picked_up(attempt: Try, item: Item, number: int) -> Terms:
    who = attempt.who

    def run(t: Turn) -> None:
        site = t.site(who.place)
        goods: Pack = some(site.items, item.id, number)
        t.update(site, items=without(site.items, *goods))
        gain(t, who, goods, "took")

    watched = attempt.state.hostiles(who.place)
    keys = [f"{who.place}/get/{item.id}"] * bool(watched)
    return Terms(f"you pick up {the(item.name)}", run, keys, CEILING)


def _found(attempt: Try, item: Item, givers: Sequence[Character]) -> Terms:
    """One ordinary thing that no author listed, paid for from the budget."""
    worth = item.caps or UNPRICED * (item.kind == "part")
    attempt.claimed["caps"] += worth
    if improvisation_limits.left(attempt.state, "caps") < attempt.claimed["caps"]:
        raise _none_to_be_had(attempt, item.name, givers, "over-budget")

    def run(t: Turn) -> None:
        improvisation_limits.charge(t, "caps", worth)
        gain(t, attempt.who, packed([item.id]), "given" if givers else "found")

    keys = [f"{attempt.who.place}/find/{item.id}"]
    return Terms(f"you come away with {the(item.name)}", run, keys, CEILING)


def _prop(attempt: Try, name: str) -> Terms:
    """A thing with no numbers and no price. It can be carried, shown, given and put up."""
    props = [each for each in kinds(attempt.state, attempt.who.pack) if is_prop(each)]
    if any(words(each.name) == words(name) for each in props):
        raise cannot(f"you have {the(name)} already.", code="already-done")
    if len(props) >= MOST_PROPS:
        raise cannot("your pockets are full of odds and ends. Drop one first.", code="too-many")
    return _new_thing(attempt, name, None)


def _gear(attempt: Try, name: str, kind: Invention) -> Terms:
    state, who, chapters = attempt.state, attempt.who, storyline(attempt.state).written
    attempt.claimed["gear"] += 1
    if state.mark("count/gear") + attempt.claimed["gear"] > GEAR_A_CHAPTER * chapters:
        why = f"{the(name)} would not serve as gear until the story has moved on."
        raise cannot(why, f"get: {name}", code="over-budget")
    terms = _new_thing(attempt, name, story_gear.numbers(state, who, kind, chapters))
    older = [e for e in kinds(state, who.pack) if is_prop(e) and words(e.name) == words(name)]

    def run(t: Turn) -> None:
        t.set_mark("count/gear", t.mark("count/gear") + 1)
        terms.run(t)
        for each in older:  # it has been made to work, or to work better
            t.update(who, pack=without(t.character(who.id).pack, *some(who.pack, each.id, 1)))

    keys = [f"{who.place}/get/{kind}"] * bool(state.hostiles(who.place))
    return Terms(terms.text, run, keys, CEILING)


def _new_thing(attempt: Try, name: str, like: Item | None) -> Terms:
    if not (words(name) and len(name) <= MAX_NAME and name.isprintable()):
        raise Refused("bad-name", f"Give the thing a plain name of up to {MAX_NAME} letters.")
    return Terms(f"you now have {the(name)}", lambda t: story_gear.give(t, attempt.who, name, like))


def _none_to_be_had(
    attempt: Try, name: str, holders: Sequence[Character], code: str = "not-here"
) -> Refused:
    for holder in holders:
        nearest = [f"get {holder.name}: {each.name}" for each in kinds(attempt.state, holder.stock)]
        nearest.append(f"promise {holder.name}: what they will do for you")
        return cannot(f"{the(holder.name)} has no {name} to spare.", *nearest[-8:], code=code)
    why = f"there is no {name} to be had here."
    return cannot(why, f"get: makeshift {name}", "reveal", code=code)


def _counted(wanted: str) -> tuple[int, str]:
    wanted = wanted[_SOME.match(wanted).end() :].rstrip(".")  # type: ignore[union-attr]
    many = _MANY.fullmatch(wanted)
    return (max(1, int(many[1])), many[2]) if many else (1, wanted)


def _among(name: str, items: Sequence[Item]) -> Item | None:
    return next(iter(matches_plural(name, items) or matches(name, items)), None)


def _called(item: Item, number: int) -> str:
    return f"{item.name} x{number}" if number > 1 else the(item.name)
