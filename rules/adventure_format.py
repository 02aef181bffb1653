"""The adventure format. It needs no rule set's numbers, so each adventure plays under all."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field

from rules.base_types import (
    Attitude,
    Bench,
    Entity,
    Frozen,
    Grade,
    Hazard,
    Id,
    Named,
    Slugged,
    Task,
    Threat,
    slug,
)
from rules.catalogue import Recipe
from rules.dice import Notation
from rules.effects import Caps, Condition, ConditionType, Effects, Ids

Direction = Literal[
    "north", "south", "east", "west", "northeast", "northwest", "southeast", "southwest",
    "up", "down", "in", "out",
]  # fmt: skip
_Unspaced = BeforeValidator(lambda v: slug(v).replace("-", "") if isinstance(v, str) else v)
_T = TypeVar("_T")


def _keys_as_ids(tables: Any) -> Any:
    if not isinstance(tables, dict):
        return tables
    return {key: {**v, "id": key} if isinstance(v, dict) else v for key, v in tables.items()}


ById = Annotated[dict[Id, _T], BeforeValidator(_keys_as_ids)]


class Passage(Frozen):
    """Text that is shown only while its condition holds."""

    when: Condition = Condition()
    text: str


class Way(Entity):
    """One thing to try on a feature or a person. With no task, it just works."""

    label: str
    words: tuple[str, ...] = ()  # how else a player might put it
    task: Annotated[Task, Slugged] | None = None
    grade: Grade = 1
    edge: int = Field(0, ge=-2, le=2)
    when: Condition = Condition()  # unseen until this holds
    needs: Ids = ()  # seen, but refused without these items
    price: Caps = 0
    opens: bool = False  # opens the feature, or gets the person out of the way
    retry: bool = False
    final: bool = False  # a choice that cannot be taken back
    success: str
    then: Effects = Effects()
    failure: str = ""
    otherwise: Effects = Effects()
    accuses: Id | None = None  # to accuse this person is to take this way
    warnings: tuple[Passage, ...] = ()  # the first that holds is given once, before it is taken


class Topic(Entity):
    """Something that a person knows. They tell it on any one of its terms, or freely if none."""

    label: str
    words: tuple[str, ...] = ()
    when: Condition = Condition()
    says: str
    then: Effects = Effects()  # the first time only
    price: Caps = 0
    task: Annotated[Task, Slugged] | None = None
    grade: Grade = 1
    shown: Ids = ()  # any one of these clues or items
    freely: Condition | None = None
    refuses: str = ""  # what they say until then


class Secret(Frozen):
    cover: str
    tell: str
    truth: str
    when: Condition | None = None  # or by a `reveal` effect
    broken_by: Ids = ()  # clues or items to confront them with
    proof: int = Field(1, ge=1)  # how many of those it takes
    denies: str = ""  # what they say to too few
    admits: str = ""
    then: Effects = Effects()


class Exit(Frozen):
    to: Id
    direction: Annotated[Direction, _Unspaced] | None = None
    blocked_by: Ids = ()  # features or people, all of which must be opened
    when: Condition = Condition()  # unseen until this holds
    minutes: int = Field(10, ge=0, le=10_080)
    one_way: bool = False


class Place(Named):
    again: str = ""  # shown on later visits
    passages: tuple[Passage, ...] = ()
    exits: tuple[Exit, ...] = ()
    depth: int = Field(2, ge=1, le=4)  # short, intermediate, long or very long
    cover: bool = True
    vault: bool = False
    benches: tuple[Annotated[Bench, Slugged], ...] = ()
    items: Ids = ()
    salvage: Grade | None = None
    wild: Grade | None = None
    finds: Ids = ()  # what salvage or harvest yields first
    seam: bool = False  # salvage here also pays in caps


class Feature(Named):
    """A door, a container, a terminal, a trap or a piece of scenery."""

    place: Id
    opened_text: str = ""
    hidden: Annotated[Literal["search", "story"], Slugged] | None = None
    trap: Annotated[Hazard, Slugged] | None = None  # springs on whoever takes the exit it blocks
    sprung_text: str = ""
    items: Ids = ()
    caps: Caps = 0
    ways: ById[Way] = {}


class Person(Named):
    """Anyone who is not a player: a trader, a raider, a rat or a turret."""

    place: Id | None = None  # none until an effect sends them somewhere
    foe: Id = "settler"  # whose numbers they fight with
    pronoun: Annotated[Literal["he", "she", "they", "it"], Slugged] = "they"
    attitude: Annotated[Attitude, Slugged] = "neutral"
    alert: bool = False  # a hostile who attacks on sight, with no chance to sneak
    faction: Id | None = None
    side: Id | None = None  # attack one, and the others here join in
    distance: int = Field(2, ge=0, le=4)  # where a fight starts; 0 is contact
    charisma: int = Field(5, ge=1, le=10)
    voice: str = ""
    wants: str = ""
    greeting: str = ""
    passages: tuple[Passage, ...] = ()  # the last that holds replaces the greeting
    secret: Secret | None = None
    topics: ById[Topic] = {}
    about: dict[str, str] = {}  # ids or words, between commas = what they say of that
    shrugs: tuple[str, ...] = ()  # for anything else
    joins: Condition | None = None  # they come along if asked while this holds
    stays: str = ""  # otherwise, why they will not
    asides: dict[Id, str] = {}  # place or clue = what they say of it, unasked, as a companion
    ways: ById[Way] = {}
    items: Ids = ()
    caps: Caps = 0
    stock: Ids = ()
    gambles: Grade | None = None


def _rollable(amount: str) -> str:
    Notation.parse(amount)
    return amount


Amount = Annotated[str, BeforeValidator(str), AfterValidator(_rollable)]


class ItemNumbers(Frozen):
    damage: Amount | None = None
    heals: Amount | None = None
    protection: int | None = Field(None, ge=0, le=100)
    strikes: int | None = Field(None, ge=0, le=100)


class ItemUse(Frozen):
    """What happens when an item is used by itself."""

    label: str = ""
    when: Condition = Condition()
    text: str
    then: Effects = Effects()
    kept: bool = False


class StoryItem(Named):
    like: Id | None = None  # a catalogue item whose numbers it shares
    caps: Caps | None = None
    numbers: dict[Id, ItemNumbers] = {}  # by rule set, where it differs from that item
    afflicts: Ids | None = None
    cures: Ids | None = None
    use: ItemUse | None = None


class FoeNumbers(Frozen):
    hp: int | None = Field(None, ge=1, le=1_000)
    actions: int | None = Field(None, ge=1, le=2)
    stats: dict[Id, Annotated[int, Field(ge=1)]] = {}
    skills: dict[Id, Annotated[int, Field(ge=0, le=3)]] = {}


class StoryFoe(Named):
    """A kind of foe. Whatever is left out is as for the standard one that it is like."""

    like: Id = "raider"
    threat: Annotated[Threat, Slugged] | None = None
    nature: Annotated[Literal["person", "beast", "machine"], Slugged] | None = None
    fearless: bool | None = None
    weapon: Id | None = None
    armour: Id | None = None
    items: Ids | None = None
    caps: Caps | None = None
    numbers: dict[Id, FoeNumbers] = {}  # by rule set


class Lead(Passage):
    to: Id | None = None  # in the wasteland, a place whose bearing is given


class Quest(Named):
    passages: tuple[Lead, ...] = ()  # as they come up


class Trigger(Entity):
    """Happens once, outside a fight, when its condition first holds."""

    when: Condition
    text: str = ""
    then: Effects = Effects()


class Clue(Named):
    """Something that the player can learn. It is kept in the journal."""


class Faction(Named):
    standing: int = Field(0, ge=-3, le=3)  # the player's, at the start


class Clock(Named):
    """A threat that grows. Each tick shows a sign, and the last its `text`, and does `then`."""

    when: Condition = Condition()  # it runs while this holds
    hours: int = Field(6, ge=1)  # a tick; a fight is one too
    signs: tuple[str, ...] = ()
    then: Effects = Effects()


class Ending(Named):
    passages: tuple[Passage, ...] = ()


class Wastes(Frozen):
    """The tables from which an endless adventure grows. They are templates until dealt."""

    words: dict[str, Annotated[tuple[str, ...], Field(min_length=1)]] = {}
    traits: dict[str, Annotated[tuple[dict[str, Any], ...], Field(min_length=1)]] = {}
    kin: dict[str, Annotated[Ids, Field(min_length=1)]] = {}  # foes that a scene asks for together
    scenes: dict[str, dict[str, dict[str, Any]]] = {}  # by kind, and then by name


class Adventure(Frozen):
    format: Literal[1]
    id: Id
    title: str
    blurb: str = ""
    opening: str
    start: Id
    hour: int = Field(8, ge=0, le=23)
    endless: bool = False  # the wasteland grows beyond its places
    chapters: bool = False  # and a story is written for the player's goal
    then: Effects = Effects()
    places: ById[Place]
    features: ById[Feature] = {}
    people: ById[Person] = {}
    items: ById[StoryItem] = {}
    foes: ById[StoryFoe] = {}
    conditions: ById[ConditionType] = {}
    recipes: ById[Recipe] = {}
    quests: ById[Quest] = {}
    clues: ById[Clue] = {}
    factions: ById[Faction] = {}
    clocks: ById[Clock] = {}
    triggers: ById[Trigger] = {}
    endings: ById[Ending] = {}
    wastes: Wastes = Wastes()
