"""One stake as it is asked for, and the terms on which the engine would grant it."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from rules.action_draft import Turn
from rules.actions import Improvise
from rules.adventure_format import Feature, Place, Way
from rules.base_types import Refused
from rules.character import Character
from rules.stake_syntax import DETAIL_FIRST, Stake
from rules.state import Deal, State
from rules.world.evaluate_requirements import exits, features
from rules.world.name_matching import matches, sentence, the, words
from rules.world.obstacle_attempts import Obstacle
from rules.world.people_lookup import Handle, handle, others, somebody

Target = Character | Feature | Place | None
Side = Literal["win", "lose", "offer"]
CEILING = Fraction(3, 4)
AGAINST = {"weak": Fraction(3, 4), "even": Fraction(1, 2), "strong": Fraction(3, 10)}
GRADES = {"trivial": 1, "easy": 1, "normal": 2, "hard": 3}
_ONESELF = {"me", "myself", "self", "you", "player"}


class Hurdle(NamedTuple):
    """Something that the author has set odds for, and the ways that set them."""

    thing: Obstacle
    ways: Sequence[Way]
    eases: bool = True  # a good idea is as likely as the best of them, whatever else limits it


class Terms(NamedTuple):
    text: str
    run: Callable[[Turn], object] = lambda t: None
    keys: Sequence[str] = ()  # what it is a try for, whatever the words; none needs no roll
    ceiling: Fraction = Fraction(1)
    grade: int = 1  # the easiest allowed
    hurdles: Sequence[Hurdle] = ()
    failed: bool = False  # an ordinary check for the same thing has failed
    removes: bool = False  # puts someone out of the way; the ceilings of these multiply
    costly: bool = False  # the player should agree to it first
    mild: bool = False  # but as a loss, it is not worth stopping the story to ask
    spent: bool = False  # put up whether the try works or not
    party: Character | None = None  # who gives or receives what follows
    asks: int = 0  # in caps, the worth of what they would part with
    cash: int = 0  # how much of that is caps
    pays: int = 0  # and of the real goods that they would get
    sweetens: int = 0  # and of work, promises and keepsakes
    deal: Deal | None = None


class Try(NamedTuple):
    state: State
    who: Character
    action: Improvise
    stake: Stake
    side: Side
    claimed: Counter[str]  # what the ruling's earlier stakes have spoken for
    as_released: bool  # a ruling of the first release, in one of its campaigns

    @property
    def grade(self) -> int:
        return GRADES[self.action.difficulty]

    @property
    def name(self) -> str:
        """What the stake is aimed at. `hurt: rat` is as good as `hurt rat`."""
        effect, target, detail = self.stake
        if target or effect in DETAIL_FIRST:
            return target or self.action.target
        names_one = self.is_me(detail) or in_sight(self.state, self.who, detail)
        return detail if names_one else self.action.target

    @property
    def target(self) -> Target:
        return self.who if self.is_me(self.name) else in_sight(self.state, self.who, self.name)

    @property
    def fighting(self) -> bool:
        return bool(self.state.fight(self.who.place))

    def is_me(self, name: str) -> bool:
        said = words(name)
        mine = said <= _ONESELF | words(self.who.name)
        return name == self.who.id or bool(said and mine and not self.as_released)

    def person(self, *, down: bool = False) -> Character:
        """Whoever it is aimed at, or else the only one it could be. `down` allows the senseless."""
        if isinstance(target := self.target, Character) and not target.player:
            if target.standing or (down and not target.dead):
                return target
            somebody(self.state, self.who, target.id, [])  # says that they are dead, or out cold
        present = [each for each in others(self.state, self.who) if not each.player]
        foes = [each for each in present if each.hostile]
        by_means_of = target and not self.stake.target and (foes or not self.as_released)
        name = "" if by_means_of else self.name
        return somebody(self.state, self.who, name, foes or present, nearest=bool(foes))

    def subject(self) -> Character:
        """For what may befall anyone: a failure falls on the player unless it names another."""
        if self.target == self.who or (self.side != "win" and not self.stake.target):
            return self.who
        return self.person()


def in_sight(state: State, who: Character, name: str) -> Target:
    """Any other target is scenery, which the engine does not track."""
    people = [each for each in state.present(who.place) if not each.player]
    people.sort(key=lambda each: (not each.standing, not each.hostile))
    things: dict[Handle, Target] = {handle(state, each): each for each in people}
    things |= {Handle(f.id, f.name, f.aliases): f for f in features(state, who)}
    for way_out in exits(state, who, who.place):
        place = state.get(Place, way_out.to)
        things[Handle(place.id, place.name, (*place.aliases, way_out.direction or ""))] = place
    return next((things[each] for each in matches(name, list(things))), None)


def cannot(why: str, *nearest: str, code: str = "no-way") -> Refused:
    """A reason in the story's terms, with the stakes that could be granted instead."""
    return Refused(code, sentence(why), dict.fromkeys(nearest))


def says(attempt: Try, someone: Character, they: str, you: str) -> str:
    return f"you {you}" if someone.id == attempt.who.id else f"{the(someone.name)} {they}"
