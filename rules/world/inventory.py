"""What characters carry. Every item and cap that changes hands goes through here."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from rules.action_draft import Turn
from rules.caching import cached_by_identity
from rules.catalogue import Item
from rules.character import Character, Pack, Stack
from rules.events import CapsChanged, Happened, ItemMoved, Worn
from rules.state import State
from rules.world.name_matching import pick

BARE_HANDS = "fists"
PROP = "prop-"  # how the id of a thing with no numbers begins


def is_prop(item: Item) -> bool:
    return item.id.startswith(PROP)


def packed(items: Iterable[str]) -> Pack:
    return tuple(Stack(item=item, count=n) for item, n in Counter(items).items())


@cached_by_identity  # options ask about every item in a pack, several times each
def _by_item(pack: Pack) -> dict[str, list[Stack]]:
    index: dict[str, list[Stack]] = {}
    for stack in pack:
        index.setdefault(stack.item, []).append(stack)
    return index


def count(pack: Pack, item: str) -> int:
    return sum(stack.count for stack in _by_item(pack).get(item, ()))


def added(pack: Pack, *more: Stack) -> Pack:
    return _packed(_counted((*pack, *more)))


def without(pack: Pack, *gone: Stack) -> Pack:
    return _packed(_counted(pack) - _counted(gone))


def _counted(stacks: Pack) -> Counter[tuple[str, int, bool]]:
    counts: Counter[tuple[str, int, bool]] = Counter()
    for stack in stacks:
        counts[stack.item, stack.wear, stack.chosen] += stack.count
    return counts


def _packed(counts: Counter[tuple[str, int, bool]]) -> Pack:
    return tuple(_stack(*kind, n) for kind, n in counts.items())


@lru_cache(maxsize=2048)  # a pack is rebuilt whenever one thing in it changes
def _stack(item: str, wear: int, chosen: bool, n: int) -> Stack:
    return Stack(item=item, wear=wear, chosen=chosen, count=n)


def some(pack: Pack, item: str, wanted: int) -> Pack:
    """That many of an item, the most worn first."""
    taken = []
    for stack in sorted(_by_item(pack).get(item, ()), key=lambda s: (-s.wear, s.chosen)):
        if n := min(wanted, stack.count):
            taken.append(_stack(item, stack.wear, stack.chosen, n))
            wanted -= n
    return tuple(taken)


def unbroken(pack: Pack, item: Item) -> list[Stack]:
    """One from each stack of an item that can still be used."""
    stacks = _by_item(pack).get(item.id, ())
    whole = (stack for stack in stacks if stack.wear < item.strikes or not item.strikes)
    return [_stack(item.id, stack.wear, stack.chosen, 1) for stack in whole]


def in_use(pack: Pack, item: Item) -> Stack | None:
    """The one that would be wielded or worn: the one chosen, or else the most worn."""
    return max(unbroken(pack, item), key=lambda stack: (stack.chosen, stack.wear), default=None)


def choosing(pack: Pack, one: Stack) -> Pack:
    """The pack with that one chosen, and no other of its kind."""
    rest = (
        _stack(s.item, s.wear, s.chosen and s.item != one.item, s.count) for s in without(pack, one)
    )
    return added((), *rest, _stack(one.item, one.wear, True, 1))


def kinds(state: State, pack: Pack) -> list[Item]:
    return [state.item(name) for name in _by_item(pack)]


def carried(state: State, who: Character, name: str, also: Iterable[Item] = ()) -> Item:
    if count(who.pack, name):  # options name things by id, and there are many options
        return state.item(name)
    missing = f"You go through your pack twice, and there is no {name or 'such thing'} in it."
    return pick(name, [*kinds(state, who.pack), *also], "not-carried", missing)


def gain(t: Turn, who: Character, stacks: Pack, how: str) -> None:
    for stack in stacks:
        who = t.character(who.id)
        pack = added(who.pack, _stack(stack.item, stack.wear, False, stack.count))
        equipped = t.content.revision and stack.item in (who.weapon, who.armour)
        if equipped and (held := in_use(who.pack, t.item(stack.item))) and held.wear < stack.wear:
            pack = choosing(pack, held)
        t.update(who, pack=pack)
        t.emit(
            ItemMoved(kind="gained", who=who, what=t.item(stack.item), count=stack.count, how=how)
        )


def lose(t: Turn, who: Character, item: str, how: str, wanted: int = 1) -> Pack:
    pack = t.character(who.id).pack
    if gone := some(pack, item, wanted):
        _put_away(t, t.update(who, pack=without(pack, *gone)))
        t.emit(ItemMoved(kind="lost", who=who, what=t.item(item), count=count(gone, item), how=how))
    return gone


def pay(t: Turn, who: Character, caps: int, why: str) -> None:
    """Add caps, or take away as many as they have."""
    had = t.character(who.id).caps
    if caps := max(caps, -had):
        t.update(who, caps=had + caps)
        t.emit(CapsChanged(who=who, change=caps, caps=had + caps, why=why))


def strike(t: Turn, who: Character, item: Item) -> None:
    """One strike of wear. The last one breaks it."""
    pack = t.character(who.id).pack
    if not item.strikes or not (stack := in_use(pack, item)):
        return
    worn = stack.model_copy(update={"wear": stack.wear + 1})
    _put_away(t, t.update(who, pack=added(without(pack, stack), worn)))
    if left := item.strikes - worn.wear:
        t.emit(Worn(who=who, what=item, strikes_left=left))
    else:
        t.emit(Happened(kind="broke", who=who, what=item))


def hand_over(
    t: Turn, giver: Character, who: Character, item: str, wanted: int, *, wares: bool = True
) -> None:
    """From someone's wares first, and then from their pack, as many as they still have."""
    giver = t.character(giver.id)
    sold = some(giver.stock, item, wanted * wares)
    own = some(giver.pack, item, wanted - count(sold, item))
    left = {"stock": without(giver.stock, *sold), "pack": without(giver.pack, *own)}
    _put_away(t, t.update(giver, **left))
    gain(t, who, added(sold, *own), "given")


def drop_weapon(t: Turn, who: Character) -> None:
    who, site = t.character(who.id), t.site(who.place)
    if held := in_use(who.pack, weapon := t.item(who.weapon)):
        t.update(site, items=added(site.items, _stack(held.item, held.wear, False, 1)))
        t.update(who, pack=without(who.pack, held), weapon=BARE_HANDS)
        t.emit(ItemMoved(kind="lost", who=who, what=weapon, count=1, how="dropped"))


def take_up_weapon(t: Turn, who: Character, weapon: str) -> None:
    site = t.site(who.place)
    if found := some(site.items, weapon, 1):
        t.update(site, items=without(site.items, *found))
        gain(t, who, found, "took")
        _put_away(t, t.update(who, weapon=weapon))


def drop_everything(t: Turn, who: Character) -> None:
    """Everything they have lands on the ground."""
    who, site = t.character(who.id), t.site(who.place)
    t.update(site, items=added(site.items, *who.pack, *who.stock), caps=site.caps + who.caps)
    _put_away(t, t.update(who, pack=(), stock=(), caps=0))


def is_story_item(state: State, item: Item) -> bool:
    """The story may need it, so it is not to be parted with lightly."""
    return not item.caps or item.id in state.content.adventure.items


def drop_story_items(t: Turn, who: Character) -> None:
    """For someone who leaves the game: the story may need what they carry."""
    who, site = t.character(who.id), t.site(who.place)
    needed = [stack for stack in who.pack if stack.item not in t.content.catalogue.items]
    if t.content.revision:
        needed = [stack for stack in needed if is_story_item(t, t.item(stack.item))]
    t.update(site, items=added(site.items, *needed))
    _put_away(t, t.update(who, pack=without(who.pack, *needed)))


def _put_away(t: Turn, who: Character) -> None:
    weapon = t.item(who.weapon)
    if not weapon.innate and not in_use(who.pack, weapon):
        t.update(who, weapon=BARE_HANDS)
    if who.armour and not (worn := t.item(who.armour)).innate and not in_use(who.pack, worn):
        t.update(who, armour=None)
