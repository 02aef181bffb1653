"""What a player's goal is about. Like all that a model writes of a story, it holds no numbers.

Docstrings and descriptions here go to the model.
"""

import re
from functools import partial
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from rules.base_types import Slugged, Task

GoalKind = Literal[
    "rescue", "recover", "avenge", "deliver", "expose", "defend", "escape", "build"
]  # fmt: skip
Pronoun = Annotated[Literal["he", "she", "they", "it"], Slugged]
_ONE_PARAGRAPH = 700  # characters
_SENTENCE_END = re.compile(r"(?<=[.!?]) |(?<=[.!?][\"”»]) ")
_FIGURE = re.compile(r"\d[\d,]* ?(?:bottle ?)?(?:caps|xp|hp|hit points|experience)\b", re.I)


def _clipped(limit: int, text: object) -> object:
    """Long text is cut, as that costs less than asking again. Only the engine states a figure."""
    if not isinstance(text, str):
        return text
    kept = ""
    for paragraph in text[: limit * 4].replace("**", "").splitlines():
        plain = " ".join("".join(c if c.isprintable() else " " for c in paragraph).split())
        for sentence in filter(None, _SENTENCE_END.split(plain)):
            if kept and len(kept) + len(sentence) > limit:
                return _cut(kept, limit)
            kept += "" if _FIGURE.search(sentence) else f"{sentence} "
        kept = kept.rstrip() + ("\n\n" if limit > _ONE_PARAGRAPH else " ") * bool(kept)
    return _cut(kept, limit)


def _cut(text: str, limit: int) -> str:
    """Between words, if it has any."""
    text = text.strip()
    return text if len(text) <= limit else text[: limit + 1].rpartition(" ")[0] or text[:limit]


_SOME = Field(min_length=1)
Name = Annotated[str, _SOME, BeforeValidator(partial(_clipped, 60))]
Label = Annotated[str, _SOME, BeforeValidator(partial(_clipped, 120))]
Prose = Annotated[str, _SOME, BeforeValidator(partial(_clipped, _ONE_PARAGRAPH))]
Passage = Annotated[str, _SOME, BeforeValidator(partial(_clipped, 2000))]


class Idea(BaseModel):
    model_config = ConfigDict(frozen=True, extra="ignore", defer_build=True)


class NamedPerson(Idea):
    name: Name
    pronoun: Pronoun = "they"
    who: Label = Field(description="What they are to the player's character")


class Belonging(Idea):
    name: Name = Field(description="As in a list: Dutch's shotgun, brass scales")
    weapon: Annotated[Literal["no", "gun", "melee"], Slugged] = "no"


class CharacterIdea(Idea):
    """The player's character, from their own words alone."""

    name: Name = Field("", description="Only if they gave one")
    good_at: tuple[Annotated[Task, Slugged], ...] = Field(
        (), description="5, best first: what their past taught, and what their story will need"
    )
    belongings: tuple[Belonging, ...] = Field(
        (), description="Up to 5 things that they say they carry, or that their trade needs"
    )
    wears: Name = Field("", description="As in a list: patched greatcoat, steel casing")


class Premise(Idea):
    """Set down what the whole story is about."""

    title: Name = ""
    kind: Annotated[GoalKind, Slugged] = "recover"
    sought: Name = Field("", description="In a few words, who or what; for deliver, the load")
    sought_is_person: bool = Field(False, description="True for a living person")
    pronoun: Pronoun = Field("they", description="For the one who is sought")
    hopes: tuple[Label, ...] = Field((), description="4 scenes that this player hopes to play")
    opposition: Name = Field("", description="The group that stands in the way")
    opposition_text: Prose = Field("", description="What everyone knows of them")
    leader: Name = Field("", description="Their leader's name")
    leader_wants: Prose = Field("", description="What drives them")
    allies: Name = Field("", description="A group with its own reasons to help")
    allies_text: Prose = Field("", description="What everyone knows of them")
    secret: Prose = Field("", description="A truth, unknown to the player, that raises the stakes")
    people: tuple[NamedPerson, ...] = Field(
        (), description="Other living people whom the player spoke of. Name any who have no name"
    )
    places: tuple[Name, ...] = Field((), description="Places that the player named")
    table_rules: tuple[Prose, ...] = Field(
        (), description="Up to 3 short rules of this story's own, which the player is shown"
    )
    few_people: bool = Field(False, description="They want solitude, or to explore, more than talk")
    plain_rolls: bool = Field(
        False, description="Dice figures would jar: it is quiet, or read aloud"
    )
    about_money: bool = Field(False, description="The goal is to make a sum of money grow")
    character: CharacterIdea | None = Field(None, exclude=True)  # the sheet keeps it
