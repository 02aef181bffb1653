"""What the world asks of a rule set. Each package in `rules.systems` fits it as a module."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from rules.action_draft import Turn
from rules.base_types import Hazard, Limb, Stat, Task, Threat
from rules.catalogue import Item
from rules.character import Build, Character
from rules.check_odds import Challenge, Check, Roll
from rules.conditions import Conditions
from rules.house_rules import House

Deed = Threat | Literal["check", "objective", "roleplay"]


class Creation(NamedTuple):
    """Enough for a front end to guide a player through making a character."""

    stats: tuple[str, ...]
    skills: tuple[str, ...]
    starting_skills: tuple[int, ...]  # the value of each skill that a new character picks
    lowest: int
    highest: int
    points: int | None  # none when the scores are rolled
    armour: str
    weapons: dict[str, str]  # the starting weapon for each skill; the first is the default


class Improvement(NamedTuple):
    name: str
    value: int
    cost: int
    minutes: int
    problem: str  # empty when it may be taken


class Work(NamedTuple):
    """The terms of crafting at one grade."""

    parts: int
    minutes: int
    spoiled: int  # parts lost on a failure
    bench: bool
    worth: int | None = None  # the most that the result may be worth


class Blow(NamedTuple):
    attacker: Character
    target: Character
    weapon: Item
    aimed: bool = False
    limb: Limb | None = None

    @property
    def distance(self) -> int:
        return self.attacker.distance_to(self.target)


class RuleSet(Protocol):
    NAME: str
    TITLE: str
    BLURB: str
    FOLDER: Path  # holds its rulebook, and its numbers for gear, foes and characters
    CONDITIONS: Conditions
    CREATION: Creation
    BLAST_RADIUS: int

    # Characters
    def roll_stats(self, seed: str) -> tuple[int, ...]: ...
    def problems(self, build: Build, house: House) -> list[str]: ...
    def skill_problem(self, build: Build, skill: str, value: int) -> str: ...
    def create(self, name: str, build: Build, house: House) -> Character: ...
    def hit_points(self, stats: dict[str, int], level: int) -> int: ...
    def derived(self, character: Character, house: House) -> dict[str, str]: ...
    def reward(self, t: Turn, who: Character, deed: Deed | int) -> None:
        """A number is XP as SPECIAL counts it, where an objective is worth 100."""
        ...

    def rating(self, who: Character, stat: Stat) -> int:
        """One of their stats, or the nearest thing to it, from 1 to 10."""
        ...

    def improvements(self, character: Character) -> list[Improvement]: ...
    def improve(self, t: Turn, who: Character, improvement: Improvement) -> None: ...

    # Checks
    def check(self, who: Character, challenge: Challenge, house: House) -> Check: ...
    def trained(self, who: Character, task: Task) -> int:
        """The highest grade at which they are at home, or 0."""
        ...

    # Fights. An action is a 'move', 'draw', 'attack', 'aim', 'act' or 'done'.
    def span(self, bands: int) -> int: ...
    def describe_distance(self, distance: int) -> str: ...
    def stride(self, who: Character) -> int:
        """How far their next move takes them: 0 if they cannot move again this turn."""
        ...

    def actions_left(self, who: Character) -> int: ...
    def turn_order(self, fighters: Sequence[Character], house: House) -> list[Character]: ...
    def reach(self, who: Character, weapon: Item) -> int: ...
    def attack_check(self, blow: Blow, house: House) -> Check: ...
    def land(self, t: Turn, blow: Blow, roll: Roll | None) -> None:
        """What follows an attack roll. A trap has no roll, and always hits."""
        ...

    # Health
    def end_turn(self, t: Turn, who: Character) -> None: ...
    def survives(self, t: Turn, who: Character) -> bool: ...
    def hazard(self, t: Turn, who: Character, hazard: Hazard) -> int: ...
    def aid_problem(self, patient: Character, aid: Item) -> str: ...
    def recovery(self, who: Character, midnights: int, nights_slept: int, nursed: bool) -> int: ...
    def aid(self, t: Turn, medic: Character, aid: Item, roll: Roll | None) -> int: ...

    # Crafting and trade
    def work(self, grade: int) -> Work: ...
    def parts_found(self, who: Character, challenge: Challenge, roll: Roll) -> int: ...
    def strikes_repaired(self, who: Character, item: Item) -> int: ...
    def barter_margin(self, who: Character, roll: Roll) -> int: ...
