"""Running the game: seeds, checks, fights and whose turn it is."""

from pydantic import Field

from rules.action_draft import Turn
from rules.base_types import Id, Refused, Task
from rules.character import Character
from rules.check_odds import Challenge, Check, Modifier
from rules.dice import Notation
from rules.events import Attempted
from rules.overseer.action_base_class import OverseerAction
from rules.state import Fight, State
from rules.world import fight_start_and_costs
from rules.world.apply_effects import set_attitude
from rules.world.obstacle_attempts import skill_check

MAX_CIRCUMSTANCE = 20
OVERSEER = Character(id="overseer", name="Overseer", stats={}, hp=1, max_hp=1)
_GRADES = {
    "easy": 1, "normal": 2, "average": 2, "medium": 2, "hard": 3, "difficult": 3,
    "t1": 1, "t2": 2, "t3": 3,
}  # fmt: skip


class Reseed(OverseerAction):
    """Roll from a fresh seed, with dice numbered from 1 again."""

    seed: str

    def run(self, t: Turn) -> None:
        t.update(t.game, manual_foes=True)
        t.update(t.dice, seed=self.seed, open=0, secret=0, held={})


class HoldDice(OverseerAction):
    """Hold dice for someone's next action. With none, let go of any that are held."""

    sets_up = False

    who: Id
    dice: tuple[tuple[int, int], ...] = ()  # each number and its sides

    def run(self, t: Turn) -> None:
        dice = t.dice
        held = {name: each for name, each in (dice.held | {self.who: self.dice}).items() if each}
        t.update(dice, held=held, open=max((dice.open, *(number for number, _ in self.dice))))


class CallCheck(OverseerAction):
    """Call for a check. As a `deed`, it takes an action in a fight."""

    sets_up = False

    who: Id
    task: Task
    difficulty: str = ""
    bonus: int = Field(0, ge=-MAX_CIRCUMSTANCE, le=MAX_CIRCUMSTANCE)
    secret: bool = False
    deed: bool = False

    def check(self, state: State) -> Check:
        check = self._graded(state)
        if not self.bonus:
            return check
        return check.modified(Modifier(label="Overseer", value=self.bonus, rule=check.rule))

    def run(self, t: Turn) -> None:
        who, check = t.character(self.who), self.check(t)
        passed = t.roll(who, check, secret=self.secret).passed
        tried = f"{check.name} check"
        t.emit(
            Attempted(
                kind="improvised",
                who=who,
                task=self.task,
                passed=passed,
                label=tried,
                secret=self.secret,
            )
        )
        if self.deed:
            fight_start_and_costs.spend(t, who, "act")

    def _graded(self, state: State) -> Check:
        """The rule set's own difficulty of that name, or else a grade, or else the plain check."""
        who, ladder = state.character(self.who), {}
        for grade, edge in ((1, 0), (2, 0), (3, 0), (1, 1), (1, 2), (3, -1), (3, -2)):
            challenge = Challenge(task=self.task, grade=grade, edge=edge)
            try:
                ladder[grade, edge] = skill_check(state, who, challenge)
            except Refused:
                if not ladder or _GRADES.get(self.difficulty) == grade:
                    raise
        if not self.difficulty:
            return min(ladder.values(), key=lambda check: len(check.modifiers))
        for check in ladder.values():
            if any(each.label == self.difficulty for each in check.modifiers):
                return check
        if self.difficulty not in _GRADES:
            message = f"{self.difficulty[:40]!r} is not a difficulty. Try easy, normal or hard."
            raise Refused("no-difficulty", message)
        return ladder[_GRADES[self.difficulty], 0]


class RollDice(OverseerAction):
    """Roll dice for any purpose."""

    dice: str
    purpose: str = Field("roll", max_length=80)
    secret: bool = False

    def run(self, t: Turn) -> None:
        if not Notation.parse(self.dice).dice:
            raise Refused("no-dice", "Name some dice, such as 2d6+1 or d20.")
        t.roll(OVERSEER, Check(name=self.purpose, dice=self.dice, rule=""), secret=self.secret)


class StartFight(OverseerAction):
    """Start a fight. Those named turn hostile, and `first` acts before anyone."""

    place: Id
    foes: tuple[Id, ...] = ()
    first: Id | None = None
    ambush: bool = False

    def run(self, t: Turn) -> None:
        for name in self.foes:
            set_attitude(t, t.character(name), "hostile")
        if not t.hostiles(self.place):
            raise Refused("no-foes", "Nobody here is hostile. Bring someone on with: foe raider")
        if not t.fight(self.place):
            first = t.character(self.first) if self.first else None
            fight_start_and_costs.begin(
                t, self.place, "ambush" if self.ambush else "spotted", first
            )


class Requeue(OverseerAction):
    """Let someone act next or, with `last`, after everyone else this round."""

    sets_up = False

    who: Id
    last: bool = False

    def run(self, t: Turn) -> None:
        current = t.get(Fight, t.character(self.who).place)
        others = tuple(name for name in current.queue if name != self.who)
        t.update(current, queue=(*others, self.who) if self.last else (self.who, *others))


class EndTurn(OverseerAction):
    """End a turn that has actions to spare, with nothing to tell."""

    sets_up = False

    who: Id

    def run(self, t: Turn) -> None:
        fight_start_and_costs.spend(t, t.character(self.who), "done")
