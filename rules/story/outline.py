"""A chapter in story terms, as a model or the tables write it. Things are referred to by name.

Docstrings and descriptions here go to the model.
"""

from typing import Annotated, Literal

from pydantic import Field

from rules.base_types import Slugged
from rules.story_premise import Idea, Label, Name, Passage, Pronoun, Prose

PlaceKind = Literal["settlement", "ruin", "wilds", "vault"]
Distance = Literal["steps", "an-hour", "a-day", "days"]
Gap = Literal["at-once", "hours", "next-dusk", "next-morning", "days", "a-week-or-more"]
ObstacleKind = Literal[
    "lock", "terrain", "radiation", "guard", "raider", "beast", "ghoul", "mutant", "machine"
]  # fmt: skip
Skill = Literal[
    "speech", "barter", "sneak", "lockpick", "repair", "science", "medicine", "survival",
    "climb", "force", "traps",
]  # fmt: skip
Side = Literal["opposition", "allies", "neither"]


class PlaceIdea(Idea):
    name: Name
    text: Prose = Field(description="What is seen on arriving. Leave its people out")
    kind: Annotated[PlaceKind, Slugged] = "ruin"
    reached_from: Name = Field("", description="An earlier place; by default the one before")
    distance: Annotated[Distance, Slugged] = Field("an-hour", description="The journey to it")


class Trace(Idea):
    place: Name
    thing: Name = Field(description="An object there, in lower case")
    text: Prose = Field(description="How it looks at a glance")
    found: Prose = Field(description="What a closer look shows")


class ClueIdea(Idea):
    name: Name
    text: Prose = Field(description="The fact, in one sentence")
    traces: tuple[Trace, ...] = Field((), description="Up to 2 objects that give it away")
    is_the_secret: bool = Field(False, description="It gives away the story's secret")


class Knowledge(Idea):
    about: Name = Field(description="The subject, such as: the night convoy. It is no spoiler")
    says: Prose = Field(description="Their own words, in quotation marks")
    terms: Annotated[Literal["freely", "for-pay", "if-persuaded"], Slugged] = "freely"
    clue: Name = Field("", description="The clue that this gives, if any")


class Lie(Idea):
    cover: Prose = Field(description="What they claim")
    tell: Prose = Field(description="A visible sign that something is off")
    truth: Prose = Field(description="Their confession, in quotation marks")
    caught_by: Name = Field(description="The clue that breaks the cover")


class PersonIdea(Idea):
    name: Name
    pronoun: Pronoun = "they"
    place: Name
    look: Prose = Field(description="What anyone can see")
    voice: Label = Field("", description="How they talk")
    wants: Label = Field("", description="What they openly want")
    greeting: Prose = Field("", description="Their first words, in quotation marks")
    role: Annotated[Literal["local", "trader", "fighter", "leader"], Slugged] = "local"
    weapon: Name = Field("", description="What a fighter or leader fights with, in lower case")
    weapon_is: Annotated[Literal["a-gun", "melee", "their-body"], Slugged] = "a-gun"
    side: Annotated[Side, Slugged] = "neither"
    attitude: Annotated[Literal["friendly", "neutral", "wary"], Slugged] = "neutral"
    knows: tuple[Knowledge, ...] = Field((), description="2 to 4 things")
    secret: Lie | None = None
    joins: Annotated[Literal["never", "if-persuaded", "if-asked", "at-once"], Slugged] = Field(
        "if-persuaded", description="To travel with the player. never is rare"
    )


class WayIdea(Idea):
    label: Label = Field(description="As a command: Climb the fence")
    skill: Annotated[Skill | Literal["time", "caps"], Slugged] = Field(
        description="time and caps need no roll"
    )
    success: Prose
    failure: Prose = ""


class ObstacleIdea(Idea):
    kind: Annotated[ObstacleKind, Slugged]
    name: Name = Field("", description="One thing or creature, in lower case")
    text: Prose = ""
    weapon: Name = Field("", description="What a creature fights with, in lower case")
    before: Name = Field(description="The place that it bars")
    spot: Name = Field("", description="A new name for where it stands, on the way there")
    spot_text: Prose = ""
    ways: tuple[WayIdea, ...] = Field((), description="3 ways past, one by time or caps")


class ClockIdea(Idea):
    name: Name = Field(description="No spoiler")
    signs: tuple[Prose, ...] = Field(description="3 growing signs, which could be noticed anywhere")
    full: Prose = Field(description="What happens if the player is slow. The story goes on")
    takes: Annotated[Literal["hours", "days"], Slugged] = Field("hours", description="To fill")
    ambush: bool = Field(True, description="Nameless fighters then attack. False if unwanted")


class OutcomeIdea(Idea):
    label: Label = Field(description="As a command: Trade yourself for her")
    cost: Label = Field("", description="What it will cost, in a few words, shown beforehand")
    by: Annotated[Literal["choosing", "paying", "fighting"] | Skill, Slugged] = "choosing"
    result: Passage = Field(description="The scene if it works. After fighting, name no dead")
    failure: Prose = Field("", description="For a skill: the scene if it fails")
    wins: bool = Field(True, description="False if the chapter's aim is given up")
    needs_clue: Name = Field("", description="It is hidden until this clue is learnt")
    lost_if_late: bool = Field(False, description="A full clock removes it")
    favours: Annotated[Side, Slugged] = Field("neither", description="Only if it takes a side")
    joins: tuple[Name, ...] = Field((), description="Who goes with the player")
    leaves: tuple[Name, ...] = ()
    dies: tuple[Name, ...] = ()
    gains: Name = Field("", description="A thing that the player carries away")


class ChoiceIdea(Idea):
    name: Name = Field(description="An object at the last place on which it centres, in lower case")
    text: Prose = Field(description="The dilemma, as it can be seen")
    outcomes: tuple[OutcomeIdea, ...] = Field(description="2 or 3")


class Outline(Idea):
    """Write the chapter."""

    title: Name = ""
    opening: Passage = Field("", description="Read out as the chapter begins")
    later: Annotated[Gap, Slugged] = Field("at-once", description="When it begins, after the last")
    arrives: bool = Field(False, description="The opening carries the character to the first place")
    aim: Prose = Field("", description="What to do next, for the quest log")
    places: tuple[PlaceIdea, ...] = Field((), description="3 to 6. The choice is at the last")
    clues: tuple[ClueIdea, ...] = Field(
        (), description="2 to 4. The first tells the way to the last place"
    )
    people: tuple[PersonIdea, ...] = Field((), description="3 to 5")
    obstacles: tuple[ObstacleIdea, ...] = Field((), description="Up to 2")
    clock: ClockIdea | None = Field(None, description="What the opposition is doing meanwhile")
    choice: ChoiceIdea | None = None


class Fate(Idea):
    name: Name
    dead: bool = False
    text: Prose = Field(description="What became of them, by name")


class Epilogue(Idea):
    """Write the epilogue."""

    fates: tuple[Fate, ...] = Field((), description="One for each person listed")
    closing: Passage = Field("", description="The last word, about the player's character")
    next_goals: tuple[Label, ...] = Field((), description="3, each as the player might put it")
