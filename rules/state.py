"""The state of a game: small immutable entities, each under its own key.

Nothing here walks over every entity, so a turn costs the same however large the world grows.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Protocol, TypeVar, cast

from pydantic import Field

from rules.adventure_format import (
    Adventure,
    Clock,
    Clue,
    Exit,
    Faction,
    Feature,
    FoeNumbers,
    ItemNumbers,
    Person,
    Place,
    Quest,
    StoryFoe,
    StoryItem,
    Trigger,
)
from rules.base_types import LONGEST_WISH, Entity, Frozen, Id
from rules.catalogue import Catalogue, Foe, Item, Recipe
from rules.character import Character, Pack
from rules.conditions import Conditions
from rules.events import DealStatus, Event
from rules.house_rules import House
from rules.story_state import Storyline

if TYPE_CHECKING:
    from rules.ruleset_interface import RuleSet

E = TypeVar("E", bound=Entity)
DAY = 24 * 60
# Rises when an action comes to do something else. A campaign keeps its own, and so still replays.
REVISION = 1
StoryText = Annotated[str, Field(max_length=LONGEST_WISH)]


class Story(Frozen):
    """The player's own wishes for the tale. They grant nothing."""

    backstory: StoryText = ""
    goal: StoryText = ""
    setting: StoryText = ""
    tone: StoryText = ""
    avoid: StoryText = ""


class Content(Frozen):
    """What a campaign is played from. It keeps its own copy, so later edits cannot reach it."""

    rules: str
    catalogue: Catalogue
    adventure: Adventure
    story: Story = Story()
    revision: int = 0  # `REVISION` when the campaign began
    # The character's numbers are to be made from the story's words, if there is a model.
    described: bool = Field(False, exclude_if=lambda described: not described)

    @cached_property
    def entities(self) -> dict[str, Entity]:
        book, tale = self.catalogue, self.adventure
        tables: list[Mapping[str, Entity]] = [
            book.items, self.foes, book.recipes,
            tale.places, tale.features, tale.people, tale.recipes, tale.quests,
            tale.clues, tale.factions, tale.clocks,
            {name: self.item_of(item) for name, item in tale.items.items()},
        ]  # fmt: skip
        return {key(type(each), each.id): each for table in tables for each in table.values()}

    @cached_property
    def foes(self) -> dict[str, Foe]:
        return self.catalogue.foes | {k: self.foe_of(v) for k, v in self.adventure.foes.items()}

    def item_of(self, story: StoryItem) -> Item:
        plain = Item(id=story.id, name=story.name, kind="stuff", small=True)
        like = self.catalogue.items.get(story.like or story.id, plain)
        own = story.model_dump(exclude={"like", "numbers", "use"}, exclude_none=True)
        own |= story.numbers.get(self.rules, ItemNumbers()).model_dump(exclude_none=True)
        if like.kind == "stuff" and (story.afflicts or story.cures):
            own["kind"] = "chem"
        return like.model_copy(update=own | {"basis": "house"})

    def foe_of(self, story: StoryFoe) -> Foe:
        like, numbers = self.catalogue.foes[story.like], story.numbers.get(self.rules, FoeNumbers())
        own = story.model_dump(exclude={"like", "numbers"}, exclude_none=True)
        own |= numbers.model_dump(exclude_none=True)
        own |= {"stats": like.stats | numbers.stats, "skills": like.skills | numbers.skills}
        return like.model_copy(update=own)


class Game(Entity):
    house: House = House()
    began: int = 0
    minutes: int = 0  # since midnight of the first day
    party: tuple[Id, ...] = ()
    companions: tuple[Id, ...] = ()
    open_quests: tuple[Id, ...] = ()
    closed_quests: tuple[tuple[Id, str], ...] = ()  # the latest few, and how each ended
    manual_foes: bool = False  # a human Overseer plays everyone who is not a player
    ended: str | None = None
    facts: tuple[Id, ...] = ()
    clues: tuple[Id, ...] = ()  # learnt, oldest first
    factions: tuple[Id, ...] = ()  # heard of
    errands: tuple[tuple[Id, Id, int], ...] = ()  # who is away, from where, and until when
    deals: tuple[Id, ...] = ()  # those still open, and the latest few others
    spoken_to: tuple[Id, ...] = ()  # the latest few
    triggers: tuple[Id, ...] = ()  # these two are the current chapter's
    clocks: tuple[Id, ...] = ()


class Dice(Entity):
    seed: str
    open: int = 0  # how many have been rolled in each stream
    secret: int = 0
    held: dict[Id, tuple[tuple[int, int], ...]] = {}  # rolled in advance: each number and its sides


class Site(Entity):
    """How things stand in a `Place`."""

    exits: tuple[Exit, ...] = ()
    characters: tuple[Id, ...] = ()
    features: tuple[Id, ...] = ()
    items: Pack = ()
    caps: int = 0
    snares: tuple[tuple[Id, Id], ...] = ()  # each trap set here, and who set it
    visited: int | None = None  # the minute of the last arrival
    facts: tuple[Id, ...] = ()


class Fight(Entity):
    """Its id is its place's."""

    foes: tuple[Id, ...] = ()  # none once it is over
    round: int = 0
    queue: tuple[Id, ...] = ()  # who has yet to finish this round


class Mark(Entity):
    """A story flag, or, with a slash in its id, something the engine must not repeat."""

    id: str
    value: int = 0


class Fact(Entity):
    text: str
    about: Id | None = None  # a person or a place; otherwise the world
    promise: bool = False
    forgotten: bool = False

    @property
    def line(self) -> str:
        return f"Promise: {self.text}" if self.promise else self.text


class Deal(Entity):
    person: Id
    player: Id
    you_owe: tuple[str, ...] = ()
    done: tuple[str, ...] = ()  # what the player owed, and has done
    they_owe: tuple[str, ...] = ()
    caps: int = 0  # these two are the part of that which changes hands
    goods: Pack = ()
    made: int = 0
    due: int | None = None  # the minute by which the player must do their part
    credit: int = 0  # favours that paying up gives back
    paid: int = 0
    status: DealStatus = "open"


class Captivity(Entity):
    """Its id is the prisoner's."""

    bonds: Id | None = None
    foes: tuple[Id, ...] = ()  # who will be hostile again afterwards
    weapon: Id = "fists"


class Byname(Entity):
    """Its id is the words of a name."""

    id: str
    subject: Id


class Plot(Entity):
    """Where a place lies on the wasteland's grid."""

    cell: tuple[int, int] = (0, 0)
    blocks: tuple[Id, ...] = ()  # what bars the roads onward
    explored: bool = False  # its roads, and the places at their ends, have been dealt


class Echo(Frozen):
    """A deed that has yet to come back."""

    kind: str
    person: Id
    place: Id
    due: int  # in places found


class Frontier(Entity):
    echoes: tuple[Echo, ...] = ()
    saga: Id | None = None
    next_saga: int = 0  # in places found


KINDS: dict[str, type[Entity]] = {
    kind.__name__: kind
    for kind in (
        *(Game, Dice, Site, Fight, Mark, Fact, Byname, Plot, Frontier, Character),
        *(Place, Feature, Person, Quest, Item, Foe, Recipe),  # these can be made in play too
        *(Clue, Faction, Clock, Trigger, Deal, Captivity, Storyline),
    )
}


def key(kind: type[Entity], name: str) -> str:
    return f"{kind.__name__}:{name}"


class Entities(Protocol):
    def get(self, key: str, /) -> Entity | None: ...


@dataclass(frozen=True)
class State:
    rules: "RuleSet"
    content: Content
    saved: Entities  # may be read lazily from disk
    fresh: dict[str, Entity]  # changed since then

    def at(self, where: str) -> Entity | None:
        return self.fresh.get(where) or self.saved.get(where) or self.content.entities.get(where)

    def find(self, kind: type[E], name: str | None) -> E | None:
        return cast("E | None", self.at(f"{kind.__name__}:{name}")) if name else None

    def get(self, kind: type[E], name: str | None) -> E:
        at = f"{kind.__name__}:{name}"
        return cast("E", self.fresh.get(at) or self.saved.get(at) or self.content.entities[at])

    @property
    def game(self) -> Game:
        return self.get(Game, "game")

    @property
    def dice(self) -> Dice:
        return self.get(Dice, "dice")

    @property
    def house(self) -> House:
        return self.game.house

    @property
    def conditions(self) -> Conditions:
        own = self.content.adventure.conditions
        return {**self.rules.CONDITIONS, **own} if own else self.rules.CONDITIONS

    @property
    def day(self) -> int:
        return self.game.minutes // DAY + 1

    @property
    def party(self) -> list[Character]:
        return [self.character(name) for name in self.game.party]

    def character(self, name: str) -> Character:
        return self.get(Character, name)

    def item(self, name: str) -> Item:
        return self.get(Item, name)

    def site(self, place: str | None) -> Site:
        return self.get(Site, place)

    def present(self, place: str | None) -> list[Character]:
        return [self.character(name) for name in self.site(place).characters]

    def hostiles(self, place: str | None) -> list[Character]:
        return [each for each in self.present(place) if each.hostile]

    def fight(self, place: str | None) -> Fight | None:
        fight = self.find(Fight, place)
        return fight if fight and fight.foes else None

    def mark(self, name: str) -> int:
        mark = self.find(Mark, name)
        return mark.value if mark else 0


def apply(state: State, event: Event) -> State:
    """The state after an event. No rule runs here, so old events mean what they always did."""
    changed = {at: patched(at, state.at(at), fields) for at, fields in event.changes.items()}
    return replace(state, fresh=state.fresh | changed)


def patched(where: str, entity: Entity | None, fields: dict[str, Any]) -> Entity:
    kind = KINDS[where.partition(":")[0]]
    kept = {name: getattr(entity, name) for name in entity.model_fields_set} if entity else {}
    return kind.model_validate(kept | fields)


def dump(entity: Entity) -> dict[str, Any]:
    # Without defaults, a field added in a later release changes no stored hash.
    return entity.model_dump(mode="json", exclude_defaults=True)


def fingerprint(where: str, dumped: dict[str, Any]) -> int:
    """A state's hash is the XOR of these, so a turn rehashes only what it touched."""
    text = json.dumps([where, dumped], sort_keys=True)
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:16])
