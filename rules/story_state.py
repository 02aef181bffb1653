"""A story of the player's own, as the game keeps it. `rules.story` writes its chapters."""

from rules.adventure_format import Adventure
from rules.base_types import Entity, Frozen, Grade, Id
from rules.story_premise import Premise

CHAPTERS = 3  # and one more for each that was abandoned
MOST_CHAPTERS = 5
ROAD_MINUTES = 180


class Resolution(Frozen):
    """One way in which a chapter can end."""

    flag: Id
    text: str
    wins: bool = False
    abandoned: bool = False


class Chapter(Entity):
    """Its id is also that of its quest, of its clock, and of the flag set when it is over."""

    places: tuple[Id, ...]  # from the first to that of the choice
    clues: tuple[Id, ...] = ()
    secret: Id | None = None  # the clue that gives away the story's secret
    grade: Grade = 1  # of a roll that settles it
    resolutions: tuple[Resolution, ...] = ()
    last: bool = False
    minutes: int = ROAD_MINUTES  # of the road to its first place

    @property
    def late(self) -> str:
        """The flag that its clock sets."""
        return f"{self.id}-late"


class Compiled(Frozen):
    chapter: Chapter
    adventure: Adventure


class Storyline(Entity):
    goal: str = ""  # none between stories
    offers: tuple[str, ...] = ()  # goals to choose from
    premise: Premise | None = None
    chapters: tuple[Chapter, ...] = ()
    strayed: int = 0  # places found outside the chapter since it was last visited

    # These last from one story to the next.
    written: int = 0  # chapters
    cast: tuple[Id, ...] = ()  # the latest few
    factions: tuple[Id, ...] = ()  # the opposition, and then the allies
    earlier: tuple[str, ...] = ()  # how the last story went
