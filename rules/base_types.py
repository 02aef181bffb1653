"""The few words that every part of the engine shares."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError


@lru_cache(maxsize=4096)
def slug(text: str) -> str:
    """'Small Guns', 'small_guns' and ' small-guns' are one name."""
    return "-".join(text.lower().replace("_", " ").split())


def title(name: str) -> str:
    """'small-guns' as 'Small Guns'."""
    return name.replace("-", " ").title()


Slugged = BeforeValidator(lambda value: slug(value) if isinstance(value, str) else value)
Id = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]*$", max_length=80), Slugged]
_GRADES = {"easy": 1, "normal": 2, "hard": 3}
_Worded = BeforeValidator(lambda v: _GRADES.get(slug(v), v) if isinstance(v, str) else v)
Grade = Annotated[int, Field(ge=1, le=3), _Worded]
"""Easy, normal or hard: a tier under SPECIAL, a difficulty under 2d6."""

Basis = Literal["written", "ruling", "house"]
Threat = Literal["weak", "even", "strong"]
Hazard = Literal["light", "serious", "deadly"]
Attitude = Literal["hostile", "wary", "neutral", "friendly"]
WARMER: dict[Attitude, Attitude] = {"wary": "neutral", "neutral": "friendly"}
COLDER: dict[Attitude, Attitude] = {"friendly": "neutral", "neutral": "wary"}
Bench = Literal["workbench", "laboratory", "campfire", "medbay"]
Range = Literal["contact", "short", "intermediate", "long", "very-long"]
RANGES: tuple[str, ...] = get_args(Range)  # by band
Stat = Literal["strength", "perception", "endurance", "charisma", "intelligence", "agility", "luck"]
Limb = Literal["left-arm", "right-arm", "left-leg", "right-leg"]
OrderKind = Literal["follow", "wait", "stay-back", "attack", "heal", "use", "hand-over"]

# What someone tries to do, in words that each rule set turns into its own numbers.
Task = Literal[
    "small-guns", "energy-weapons", "big-guns", "melee", "unarmed", "throwing",
    "medicine", "lockpick", "repair", "science", "sneak", "steal", "traps",
    "speech", "barter", "gambling", "survival", "prospecting",
    "notice", "force", "endure", "climb", "dodge", "reason", "luck",
]  # fmt: skip

LONGEST_WISH = 2_000  # characters in a goal, a backstory or the like


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def __deepcopy__(self, memo: object = None) -> Self:
        """Pydantic deep-copies a default for every instance, but a frozen value can be shared."""
        return self


class Entity(Frozen):
    """Something that the state holds under its kind and id."""

    id: Id


class Named(Entity):
    name: str = Field(min_length=1, max_length=80)
    aliases: tuple[str, ...] = ()
    text: str = ""


class Refusal(Frozen):
    code: str
    message: str
    choices: tuple[str, ...] = ()


class Refused(Exception):
    """Raised inside the engine. `decide` returns its refusal."""

    def __init__(self, code: str, message: str, choices: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.refusal = Refusal(code=code, message=message, choices=tuple(choices)[:8])


def reason_for(error: Exception) -> str:
    """An error's message. A failed validation gives its first few fields, without their input."""
    if not isinstance(error, ValidationError):
        return str(error)
    faults = error.errors()[:4]
    return "; ".join(f"{'.'.join(map(str, e['loc']))[:40]}: {e['msg']}" for e in faults)
