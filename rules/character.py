"""A character as a person writes it down, and as it stands in play."""

from typing import Annotated, Literal

from pydantic import Field

from rules.base_types import Attitude, Entity, Frozen, Id, Limb, OrderKind, Slugged, Threat
from rules.effects import ConditionType

Origin = Literal["vault", "wasteland"]
MAX_LEVEL = 30
MAX_ITEMS = 500


class Build(Frozen):
    """The character file."""

    format: Literal[1] = 1
    name: str = Field(min_length=1, max_length=40)
    rules: Id
    background: str = Field("", max_length=400)
    origin: Annotated[Origin, Slugged] = "wasteland"
    level: int = Field(0, ge=0, le=MAX_LEVEL)
    xp: int = Field(0, ge=0, le=10**12)
    picks: int | None = Field(None, ge=0)  # unspent; otherwise all that the skills leave over
    stats: dict[Id, int]
    skills: dict[Id, int] = {}
    weapon: Id | None = None
    armour: Id | None = None
    items: tuple[Id, ...] | None = Field(None, max_length=MAX_ITEMS)  # or the starting kit
    wear: dict[Id, Annotated[int, Field(ge=0)]] = {}
    caps: int = Field(50, ge=0, le=10**9)


class Stack(Frozen):
    item: Id
    count: int = Field(1, ge=1)
    wear: int = 0  # strikes taken
    # Used in preference to others of its kind. Left out when false, so old changes still match.
    chosen: bool = Field(False, exclude_if=lambda chosen: not chosen)


Pack = tuple[Stack, ...]


class Character(Entity):
    """A player character, or the body of a `Person`."""

    name: str
    player: bool = False
    background: str = ""
    origin: Origin = "wasteland"
    surfaced: bool = False
    stats: dict[str, int]
    skills: dict[str, int] = {}
    level: int = 0
    xp: int = 0
    picks: int = 0

    hp: int
    max_hp: int
    bleeding: tuple[tuple[int, bool], ...] = ()  # per wound: HP a turn, and whether it is heavy
    crippled: dict[Limb, int] = {}  # the minute at which each limb mends
    conditions: dict[Id, int] = {}  # any others, and the minute at which each ends; 0 is never
    story_conditions: dict[Id, ConditionType] = {}  # what an adventure's own ones do to a roll
    treated: bool = False  # has had first aid since last being hurt
    knocked_out: bool = False
    dead: bool = False

    caps: int = 0
    pack: Pack = ()
    weapon: Id = "fists"
    armour: Id | None = None

    place: Id | None = None
    came_from: Id | None = None
    hidden: bool = False
    talking_to: Id | None = None

    position: int = 0
    in_cover: bool = False
    fleeing: bool = False
    dazed: bool = False  # loses the next turn
    actions: int = 2
    spent: tuple[str, ...] = ()  # this turn's actions so far

    attitude: Attitude = "neutral"
    threat: Threat = "even"
    nature: Literal["person", "beast", "machine"] = "person"
    fearless: bool = False
    alerted: bool = False
    aside: bool = False  # no longer in anyone's way
    follows: Id | None = None
    order: OrderKind = "follow"  # a companion's standing order
    order_target: Id | None = None
    met: bool = False
    unmasked: bool = False
    stock: Pack = ()
    facts: tuple[Id, ...] = ()

    @property
    def standing(self) -> bool:
        return not (self.dead or self.knocked_out)

    @property
    def ally(self) -> bool:
        return self.player or self.follows is not None

    @property
    def hostile(self) -> bool:
        return self.attitude == "hostile" and self.standing and not self.ally

    def distance_to(self, other: "Character") -> int:
        return abs(self.position - other.position)
