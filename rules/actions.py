"""Everything a character can do. Each class is also a model's tool and a typed command.

Fields that name a thing take its id or its name. Docstrings and descriptions go to the model.
"""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from rules.base import Frozen, Limb, Slugged, slug
from rules.catalogue import Invention

Caller = Literal["player", "model", "overseer"]
Name = Annotated[str, Field(max_length=120)]
Count = Annotated[int, Field(ge=1, le=99)]


class Action(Frozen):
    callers: ClassVar[tuple[Caller, ...]] = ("player", "model", "overseer")
    takes_turn: ClassVar[bool] = True  # false for what can be done at any moment, even dead

    @classmethod
    def verb(cls) -> str:
        return slug(cls.__name__)


class Go(Action):
    """Walk to an exit or a known place."""

    to: Name
    sneak: bool = False


class Attack(Action):
    """Shoot, strike or throw something at someone."""

    target: Name
    weapon: Name = ""
    mode: Annotated[Literal["once", "twice", "aimed"], Slugged] = "once"
    limb: Annotated[Limb, Slugged] | None = None


class Move(Action):
    """Move in or before a fight."""

    how: Annotated[Literal["closer", "back", "cover", "hide", "flee", "wait"], Slugged]
    target: Name = ""


class Attempt(Action):
    """Try a listed way on a thing or person."""

    target: Name
    way: Name = ""


class Talk(Action):
    """Speak to someone, on a listed topic if one fits."""

    person: Name
    topic: Name = ""


class Search(Action):
    """Search this place."""

    how: Annotated[Literal["here", "salvage", "harvest", "forage", "scout"], Slugged] = "here"


class Take(Action):
    """Pick up an item, or "all"."""

    item: Name


class Drop(Action):
    """Put an item down."""

    item: Name
    count: Count = 1


class Use(Action):
    """Use, apply, wear or draw a carried item."""

    item: Name
    on: Name = ""


class Craft(Action):
    """Make a recipe, or invent an item from carried parts."""

    item: Name
    parts: tuple[Name, ...] = Field((), max_length=12)
    kind: Annotated[Invention, Slugged] | None = None


class Repair(Action):
    """Mend a worn weapon or armour."""

    item: Name


class Trade(Action):
    """Deal with someone. Prices are fixed by the engine."""

    how: Annotated[Literal["buy", "sell", "haggle", "give", "steal", "plant"], Slugged]
    person: Name = ""
    item: Name = ""
    count: Count = 1


class Gamble(Action):
    """Bet caps against someone who runs a game."""

    person: Name = ""
    caps: int = Field(10, ge=1)


class Rest(Action):
    """Let hours pass, or sleep until morning if none are given."""

    hours: int | None = Field(None, ge=1, le=168)


class Improve(Action):
    """Spend a pick on a skill or stat."""

    skill: Name
