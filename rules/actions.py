"""Everything a character can do. Each class is also a model's tool and a typed command.

Fields that name a thing take its id or its name. Docstrings and descriptions go to the model.
"""

import shlex
from collections.abc import Iterable
from functools import lru_cache
from textwrap import shorten
from typing import Annotated, ClassVar, Literal, get_args, get_origin

from pydantic import BeforeValidator, Field, ValidationError

from rules.base_types import (
    LONGEST_WISH,
    Frozen,
    Limb,
    OrderKind,
    Refusal,
    Slugged,
    Task,
    reason_for,
    slug,
)
from rules.catalogue import Invention
from rules.stake_syntax import EFFECTS, Stakes
from rules.story_premise import Belonging, Premise
from rules.story_state import Compiled

Caller = Literal["player", "model", "overseer", "prep"]  # prep writes a story's chapters
Name = Annotated[str, Field(max_length=120)]
Count = Annotated[int, Field(ge=1, le=99)]
OneLine = BeforeValidator(lambda text: " ".join(text.split()) if isinstance(text, str) else text)
Line = Annotated[str, Field(min_length=1, max_length=240), OneLine]
Why = Annotated[
    str,
    Field(description="In six words at most, shown with the roll: what makes it so easy or hard"),
    BeforeValidator(
        lambda text: shorten(text, 60, placeholder="") if isinstance(text, str) else text
    ),
]
Price = Annotated[
    str,
    Field(
        max_length=240, description="If the roll only just fails, it works, and this is the cost"
    ),
    OneLine,
]
Question = Annotated[
    str, BeforeValidator(lambda text: text[:400] if isinstance(text, str) else text)
]

# What a character sheet calls things, under either rule set.
_SHEET_NAMES = {
    "strength": "force", "perception": "notice", "endurance": "endure", "charisma": "speech",
    "intelligence": "reason", "agility": "dodge", "dexterity": "dodge", "explosives": "traps",
    "guns": "small-guns", "heavy-weapons": "big-guns", "athletics": "climb",
    "security": "lockpick", "first-aid": "medicine", "persuade": "speech",
}  # fmt: skip
AsTask = BeforeValidator(lambda name: _SHEET_NAMES.get(slug(str(name)), slug(str(name))))
Success = Literal[
    "nothing", "open", "block", "reveal", "befriend", "hurt", "distract", "disable",
    "give", "join", "leave", "fight", "truce", "salvage",
]  # fmt: skip
Failure = Literal["nothing", "time", "hazard", "pay", "block", "anger", "fight", "leave"]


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

    how: Annotated[Literal["closer", "back", "cover", "hide", "flee", "wait", "surrender"], Slugged]
    target: Name = ""


class Attempt(Action):
    """Try a listed way on a thing or person."""

    target: Name
    way: Name = ""


class Talk(Action):
    """Speak to someone: a listed topic, or else the question. show: an item or clue."""

    person: Name
    topic: Question = ""
    show: Name = ""
    how: Annotated[Literal["ask", "persuade", "pay", "accuse"], Slugged] = "ask"


class Order(Action):
    """Order a companion. follow also asks anyone to join."""

    person: Name
    to: Annotated[OrderKind, Slugged] = "follow"
    target: Name = ""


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


class Improvise(Action):
    """Try something unlisted. Set the stakes before the roll."""

    what: Line
    skill: Annotated[Task, AsTask] = "luck"
    difficulty: Annotated[Literal["trivial", "easy", "normal", "hard"], Slugged] = "normal"
    target: Name = ""
    success: Annotated[Success, Slugged] = "nothing"
    failure: Annotated[Failure, Slugged] = "time"
    win: Stakes = Field((), description=f'As "get Ann: rope". Effects: {" ".join(EFFECTS)}')
    lose: Stakes = Field((), description='What failure costs, as "hurt me" or "anger Ann"')
    offer: Stakes = Field((), description="What the player puts up: pay, time or promise")
    why: Why = ""
    price: Price = ""


class Introduce(Action):
    """Bring something new into the story. A quest is done `at` a place."""

    callers = ("model", "overseer")

    kind: Annotated[Literal["person", "place", "quest", "encounter"], Slugged]
    name: Annotated[str, Field(min_length=1, max_length=40), OneLine]
    text: Line
    at: Name = ""
    weapon: Annotated[str, Field(max_length=40, description="An encounter's"), OneLine] = ""


class Note(Action):
    """Remember a fact or promise about a person or place."""

    takes_turn = False

    text: Line
    about: Name = ""
    promise: bool = False


class Rename(Action):
    """Give someone in the story the name that the player has chosen for them."""

    callers = ("model", "overseer")
    takes_turn = False

    person: Name
    name: Annotated[str, Field(min_length=1, max_length=40), OneLine]


class Forget(Action):
    """Strike out a noted fact."""

    callers = ("player", "overseer")
    takes_turn = False

    fact: Line


class Reward(Action):
    """Reward good roleplay, rarely."""

    callers = ("model", "overseer")
    takes_turn = False

    why: Line


class Oracle(Action):
    """Roll yes or no on what the story has not fixed."""

    takes_turn = False

    question: Line
    likelihood: Annotated[Literal["unlikely", "even", "likely"], Slugged] = "even"


class Goal(Action):
    """Start a new story, when the player declares a new long-term goal."""

    callers = ("player", "model")
    takes_turn = False

    text: Annotated[str, Field(min_length=1, max_length=LONGEST_WISH), OneLine]


class Conclude(Action):
    """End the chapter in the player's own way. The next is written from it.

    With a skill: their own plan to settle it, or to take the story elsewhere; trivial if it is
    done already, or nobody stands in its way. With none: they give it up, or change sides.
    """

    callers = ("player", "model")

    how: Line
    skill: Annotated[Task, AsTask] | None = None
    difficulty: Annotated[Literal["trivial", "easy", "normal", "hard"], Slugged] = "normal"
    leaves_with: Name = Field("", description="A person here who would then join the player")
    why: Why = ""
    price: Price = ""


Ruling = Improvise | Conclude


class FitCharacter(Action):
    callers = ("prep",)
    takes_turn = False

    name: str
    stats: dict[str, int]
    skills: dict[str, int]
    belongings: tuple[Belonging, ...] = ()
    wears: str = ""  # a name for the armour that they start with


class BeginChapter(Action):
    callers = ("prep",)
    takes_turn = False

    premise: Premise
    compiled: Compiled


class TellEpilogue(Action):
    callers = ("prep",)
    takes_turn = False

    text: str
    goals: tuple[str, ...] = ()


@lru_cache(maxsize=1024)  # most options outlast a turn
def command(action: Action) -> str:
    """As it is typed, with the first field alone and the rest named: `attack raider mode=twice`."""
    first = next(iter(type(action).model_fields), None)
    parts = [action.verb()]
    for name, value in action.model_dump(mode="json", exclude_defaults=True).items():
        text = ",".join(value) if isinstance(value, list) else str(value)
        text = shlex.quote(text.lower() if isinstance(value, bool) else text)
        parts.append(text if name == first else f"{name}={text}")
    return " ".join(parts)


def read_command(line: str, kinds: Iterable[type[Action]]) -> Action | Refusal | None:
    """The action in a line with a `field=value` in it. Any other line is not a command."""
    try:
        verb, *given = shlex.split(line)
    except ValueError:
        return None
    kind = next((kind for kind in kinds if kind.verb() == verb.lower()), None)
    if not kind or not any("=" in word for word in given):
        return None
    bare = " ".join(word for word in given if "=" not in word)
    fields: dict[str, object] = {next(iter(kind.model_fields), ""): bare} if bare else {}
    choices = get_args(next(iter(kind.model_fields.values())).annotation)
    if " " in bare and bare.partition(" ")[0].lower() in choices:  # `trade steal dorcas item=x`
        fields = dict(zip(kind.model_fields, bare.split(" ", 1), strict=False))
    for name, _, value in (word.partition("=") for word in given if "=" in word):
        field = kind.model_fields.get(name.lower())
        several = field and get_origin(field.annotation) is tuple
        fields[name.lower()] = value.split(",") if several else value
    return validated(kind, fields)


def validated(kind: type[Action], fields: object) -> Action | Refusal:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        return Refusal(code="malformed", message=f"{kind.verb()}: {reason_for(error)}.")
