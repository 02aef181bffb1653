"""Bringing places, things and people into a game, whoever made them up."""

import re

from rules.action_draft import Turn
from rules.adventure_format import Direction, Exit, Feature, Person, Place
from rules.base_types import Refused
from rules.catalogue import Foe, Item
from rules.character import Build, Character, Stack
from rules.state import Site, State
from rules.world.inventory import BARE_HANDS, added, in_use, packed
from rules.world.name_matching import matches, words

STARTING_KIT = ("first-aid-kit",)
MAX_PARTY = 8
OPPOSITE: dict[Direction | None, Direction] = {
    "north": "south", "south": "north", "east": "west", "west": "east",
    "northeast": "southwest", "southwest": "northeast",
    "northwest": "southeast", "southeast": "northwest",
    "up": "down", "down": "up", "in": "out", "out": "in",
}  # fmt: skip


def fresh_id(t: Turn, name: str) -> str:
    """An id that nothing has yet, for something made in play."""
    t.set_mark("count/ids", number := t.mark("count/ids") + 1)
    stem = "-".join(re.findall("[a-z0-9]+", name.lower().replace("'", "")))[:30].strip("-")
    return f"{stem or 'new'}-x{number}"


def add_site(t: Turn, place: Place) -> None:
    t.add(Site(id=place.id, items=packed(place.items)))


def connect(t: Turn, place: str, way_out: Exit) -> None:
    """Add an exit and, unless there is one already, the way back."""
    others = tuple(each for each in t.site(place).exits if each.to != way_out.to)
    t.update(t.site(place), exits=(*others, way_out))
    far = t.site(way_out.to)
    if not way_out.one_way and all(each.to != place for each in far.exits):
        back = {"to": place, "direction": OPPOSITE.get(way_out.direction)}
        t.update(far, exits=(*far.exits, way_out.model_copy(update=back)))


def add_feature(t: Turn, feature: Feature) -> None:
    site = t.site(feature.place)
    t.update(site, features=(*site.features, feature.id))


def add_person(t: Turn, person: Person) -> Character:
    foe = t.get(Foe, person.foe)
    hp = foe.hp or t.rules.hit_points(foe.stats, 0)
    gear = [name for name in (foe.weapon, foe.armour) if name and not t.item(name).innate]
    wares = [name for name in person.stock if t.item(name).caps or t.item(name).kind != "part"]
    body = Character(
        id=person.id,
        name=person.name,
        hp=hp,
        max_hp=hp,
        caps=foe.caps + person.caps,
        pack=packed((*person.items, *foe.items, *gear)),
        stock=packed(wares),  # a part with no price can only be found
        attitude=person.attitude,
        alerted=person.alert,
        **foe.model_dump(
            include={
                "stats",
                "skills",
                "weapon",
                "armour",
                "actions",
                "threat",
                "nature",
                "fearless",
            }
        ),
    )
    return relocate(t, t.add(body), person.place)


def add_player(t: Turn, build: Build, place: str) -> Character:
    """Add a player character to the party."""
    if len(t.game.party) >= MAX_PARTY:
        raise Refused("party-full", f"A party has at most {MAX_PARTY} characters.")
    name = "pc-" + ("-".join(sorted(w for w in words(build.name) if w.isascii())) or "wanderer")
    if t.find(Character, name):
        name = f"{name}-{len(t.game.party) + 1}"
    who = t.add(equipped(t, name, build))
    t.update(t.game, party=(*t.game.party, name))
    return relocate(t, who, place)


def equipped(state: State, name: str, build: Build) -> Character:
    """A legal build as a character with its gear."""
    creation = state.rules.CREATION
    if problems := state.rules.problems(build, state.house):
        raise Refused("illegal-character", " ".join(problems))
    by_skill = [weapon for skill, weapon in creation.weapons.items() if skill in build.skills]
    weapon = _gear(state, build.weapon or [*by_skill, *creation.weapons.values()][0], "weapon")
    new = build.items is None
    worn = build.armour or (creation.armour if new else None)
    armour = _gear(state, worn, "armour") if worn else None
    items = [_gear(state, each) for each in (STARTING_KIT if build.items is None else build.items)]
    items = [each for each in (weapon, armour) if each and each not in items] + items
    wear = {_gear(state, each).id: strikes for each, strikes in build.wear.items()}
    stacks = (
        Stack(item=each.id, wear=min(wear.pop(each.id, 0), each.strikes))
        for each in items
        if not each.innate
    )
    pack = added((), *stacks)
    gear = {
        "pack": pack,
        "caps": build.caps,
        "weapon": weapon.id if in_use(pack, weapon) else BARE_HANDS,
        "armour": armour.id if armour and in_use(pack, armour) else None,
    }
    return state.rules.create(name, build, state.house).model_copy(update=gear)


def relocate(t: Turn, who: Character, place: str | None) -> Character:
    who = t.character(who.id)
    if who.place:
        left = t.site(who.place)
        t.update(left, characters=tuple(name for name in left.characters if name != who.id))
    if place:
        t.update(t.site(place), characters=(*t.site(place).characters, who.id))
    who = t.update(who, place=place, came_from=who.place, hidden=False, talking_to=None)
    return stand_down(t, who)


def stand_down(t: Turn, who: Character) -> Character:
    """Back to where they stand when nobody is fighting."""
    bands = 0
    if who.place and not who.ally:
        # Foes who have seen you run wait near the door, so ducking in and out is not safe.
        farthest = t.get(Place, who.place).depth if who.hostile and not who.met else 1
        bands = min(t.get(Person, who.id).distance, farthest)
    return t.update(who, position=t.rules.span(bands), in_cover=False, fleeing=False, spent=())


def _gear(state: State, name: str, kind: str | None = None) -> Item:
    stock = [i for i in state.content.catalogue.items.values() if kind in (None, i.kind)]
    if len(found := matches(name, stock)) != 1:
        hint = f" Did you mean {' or '.join(each.id for each in found[:4])}?" if found else ""
        raise Refused("unknown-item", f"No one {kind or 'item'} is called {name!r}.{hint}")
    return found[0]
