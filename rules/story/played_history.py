"""What has really happened in a story, for whoever writes what comes next."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from rules.adventure_format import Clue, Faction, Person, Place, Quest
from rules.character import Character
from rules.dice import face
from rules.state import Deal, State
from rules.story_state import CHAPTERS, MOST_CHAPTERS, Resolution, Storyline
from rules.world import deals, factions
from rules.world.name_matching import is_proper, words
from rules.world.noted_facts import indexed, told
from rules.world.passing_time import time_of_day
from rules.world.wasteland.chapter_start_and_end import resolution, storyline

T = TypeVar("T")


class CastMember(NamedTuple):
    name: str
    text: str
    status: str
    dead: bool
    facts: tuple[str, ...]


class PlayedChapter(NamedTuple):
    title: str
    ending: Resolution
    late: bool
    unlearnt: tuple[str, ...]  # clues that are true all the same


class History:
    def __init__(self, state: State, told: str = "") -> None:
        """`told` is a model's telling of the story, which may not have named all that was there."""
        self.state, self.who, self._told = state, state.party[0], words(told)
        self.story: Storyline = storyline(state)
        self.number = len(self.story.chapters) + 1  # of the next chapter
        self.played = [
            PlayedChapter(
                state.get(Quest, each.id).name,
                ending,
                bool(state.mark(each.late)),
                tuple(state.get(Clue, c).text for c in each.clues if c not in state.game.clues),
            )
            for each in self.story.chapters
            if (ending := resolution(state, each))
        ]
        length = CHAPTERS + sum(each.ending.abandoned for each in self.played)
        self.last = self.number >= min(length, MOST_CHAPTERS)

    @property
    def here(self) -> str:
        return self.place(str(self.who.place))

    @property
    def time(self) -> str:
        return time_of_day(self.state.game.minutes)

    def was_named(self, name: str) -> bool:
        return not self._told or is_named(name, self._told)

    def shuffled(self, deck: str, cards: Sequence[T]) -> list[T]:
        """In the order that this campaign always has them."""
        seed = self.state.dice.seed
        order = sorted(range(len(cards)), key=lambda i: face(seed, f"story/{deck}", i, 10**6))
        return [cards[i] for i in order]

    def place(self, name: str) -> str:
        return self.state.get(Place, name).name

    @property
    def clues(self) -> list[str]:
        learnt = (c for each in self.story.chapters for c in each.clues)
        return [self.state.get(Clue, c).text for c in learnt if c in self.state.game.clues]

    @property
    def knows_the_secret(self) -> bool:
        return any(each.secret in self.state.game.clues for each in self.story.chapters)

    @property
    def facts(self) -> tuple[str, ...]:
        state = self.state
        struck = (state.get(Deal, name) for name in state.game.deals)
        promises = (f"A deal, {each.status}: {deals.describe(state, each)}" for each in struck)
        return (*told(state, self.who), *told(state, state.game), *promises)

    @property
    def standings(self) -> dict[str, int]:
        heard_of = (name for name in self.story.factions if name in self.state.game.factions)
        return {self.state.get(Faction, f).name: factions.standing(self.state, f) for f in heard_of}

    @property
    def places(self) -> list[str]:
        """Where each chapter began, and where the story ended, if the player got there."""
        chapters = self.story.chapters
        ends = (*(each.places[0] for each in chapters), chapters[-1].places[-1])
        been = (name for name in ends if self.state.site(name).visited is not None)
        return list(dict.fromkeys(map(self.place, been)))

    def people(self, *, this_story: bool = False) -> list[CastMember]:
        """Those who have been seen."""
        places = {name for each in self.story.chapters for name in each.places}
        return [
            self._acquaintance(each)
            for each in self._cast()
            if self.seen(each)
            and (each.follows or not this_story or self.state.get(Person, each.id).place in places)
        ]

    def person(self, name: str) -> Character | None:
        """Whoever in this world already has that name."""
        if found := same_name(name, {each.name: each for each in self._cast()}):
            return next(each for each in self._cast() if each.name == found)
        far = indexed(self.state, name)
        return far if isinstance(far, Character) and words(far.name) == words(name) else None

    def is_dead(self, name: str) -> bool:
        return bool((person := self.person(name)) and person.dead)

    def seen(self, person: Character) -> bool:
        home = self.state.get(Person, person.id).place
        visited = bool(home) and self.state.site(home).visited is not None
        return person.met or person.dead or visited or bool(self.state.mark(f"recast/{person.id}"))

    def _cast(self) -> list[Character]:
        names = dict.fromkeys((*self.story.cast, *self.state.game.companions))
        return [self.state.character(name) for name in names]

    def _acquaintance(self, person: Character) -> CastMember:
        states = {
            "dead": person.dead,
            "with the player": person.follows,
            "beaten": self.state.mark(f"defeated/{person.id}"),
            "gone": not person.place,
        }
        status = next((word for word, holds in states.items() if holds), person.attitude)
        text = self.state.get(Person, person.id).text
        return CastMember(person.name, text, status, person.dead, told(self.state, person))


def is_named(name: str, told: frozenset[str]) -> bool:
    """Its last word will do, as "the Tithe" does for the Iron Tithe."""
    return words(name.split()[-1]) <= told


def _words(name: str) -> frozenset[str]:
    """A small model may write Whisperer's Rest as whisperers_rest."""
    return words(name.replace("'", "").replace("\u2019", ""))


def same_name(name: str, names: Iterable[str]) -> str | None:
    """The one meant: 'Voss' is 'Captain Voss', and the other way round."""
    said, known = _words(name), {each: _words(each) for each in names}
    exact = (each for each, its in known.items() if its == said and (said or each == name))
    close = (each for each, its in known.items() if said and its and (said < its or its < said))
    return next(exact, None) or next((e for e in close if is_proper(e) == is_proper(name)), None)
