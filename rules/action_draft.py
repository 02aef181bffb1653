"""The draft in which one action is worked out. Thrown away on a refusal, it changes nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from rules.base_types import Entity, Refused
from rules.character import Character
from rules.check_odds import Check, Modifier, Roll, ratio
from rules.dice import Notation, face
from rules.events import Changed, Event, Rolled
from rules.state import E, Mark, State, dump, key

# What an option's label warns of: no going back, a known trap, or days of training.
Caution = Literal["", "final", "trap", "slow"]


class Awaited(NamedTuple):
    check: Check
    aim: str
    numbers: Sequence[int]  # the dice that it had before it was undone


@dataclass(frozen=True)
class Turn(State):
    actor: str = ""
    entered: list[int] = field(default_factory=list)  # the actor's physical dice, used first
    awaited: list[Awaited] = field(default_factory=list)  # the action's own check, until rolled
    events: list[Event] = field(default_factory=list)
    _changes: dict[str, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def on(cls, state: State, actor: str = "", entered: Sequence[int] = ()) -> "Turn":
        return cls(state.rules, state.content, state.saved, dict(state.fresh), actor, list(entered))

    def add(self, entity: E) -> E:
        where = key(type(entity), entity.id)
        self.fresh[where] = entity
        self._changes[where] = dump(entity)
        return entity

    def update(self, entity: E, **fields: object) -> E:
        """Set fields on the latest version of an entity, and return the result."""
        latest = self.get(type(entity), entity.id)
        fields = {name: value for name, value in fields.items() if getattr(latest, name) != value}
        if fields:
            where = key(type(entity), entity.id)
            self.fresh[where] = latest = latest.model_copy(update=fields)
            patch = latest.model_dump(mode="json", include=set(fields))
            self._changes.setdefault(where, {}).update(patch)
        return latest

    def put(self, blank: Entity, **fields: object) -> None:
        """Update an entity, starting from `blank` if there is none yet."""
        self.update(self.find(type(blank), blank.id) or self.add(blank), **fields)

    def set_mark(self, name: str, value: int = 1) -> None:
        self.put(Mark(id=name), value=value)

    def first_time(self, name: str) -> bool:
        if self.mark(name):
            return False
        self.set_mark(name)
        return True

    def emit(self, event: Event) -> None:
        """Record an event, with every change made since the last one."""
        self.events.append(event.model_copy(update={"changes": dict(self._changes)}))
        self._changes.clear()

    def close(self) -> State:
        if self._changes:
            self.emit(Changed())
        return State(self.rules, self.content, self.saved, self.fresh)

    def roll(self, who: Character, check: Check, *, secret: bool = False) -> Roll:
        count, sides, _ = Notation.parse(check.dice)
        own = self.awaited and who.id == self.actor and self.awaited[0].check.target == check.target
        _, aim, before = self.awaited.pop() if own else (check, "", ())
        numbers = [*before, *[0] * count][: 0 if check.waived else count]
        dice = [self._die(who, sides, secret, number) for number in numbers]
        natural = sum(pips for pips, _ in dice)
        roll = Roll(
            check=check,
            faces=tuple(pips for pips, _ in dice),
            numbers=tuple(number for _, number in dice),
            total=natural + check.bonus,
            passed=check.passes(natural),
            chance=ratio(check.chance) if check.needs else None,
        )
        if check.needs and not secret and "prepared" in who.conditions:
            left = self.character(who.id).conditions.items()
            self.update(who, conditions={name: ends for name, ends in left if name != "prepared"})
        self.emit(Rolled(who=who, roll=roll, secret=secret, aim=aim))
        return roll

    def total(self, who: Character, name: str, dice: str, rule: str, *added: Modifier) -> int:
        """Roll damage, healing or on a table. A flat figure needs no roll."""
        check = Check(name=name, dice=dice, rule=rule, modifiers=added)
        return self.roll(who, check).total if Notation.parse(dice).dice else check.bonus

    def _die(
        self, who: Character, sides: int, secret: bool, again: int = 0
    ) -> tuple[int, int | None]:
        if self.entered and who.id == self.actor and not secret:
            if not 1 <= (pips := self.entered.pop(0)) <= sides:
                raise Refused("bad-die", f"A d{sides} cannot show {pips}.")
            return pips, None
        dice, stream = self.dice, "secret" if secret else "open"
        held = () if secret else dice.held.get(self.actor, ())
        if again and again != dice.open + 1:
            number = again
        elif number := next((n for n, shape in held if shape == sides), 0):
            left = tuple(die for die in held if die != (number, sides))
            self.update(dice, held=dice.held | {self.actor: left})
        else:
            number = getattr(dice, stream) + 1
            self.update(dice, **{stream: number})
        return face(dice.seed, stream, number, sides), number


@dataclass(frozen=True)
class Plan:
    """An action that has been found legal. Only `run` rolls dice or changes anything."""

    label: str
    run: Callable[[Turn], object]
    check: Check | None = None
    stakes: str = ""  # what success and failure would each bring
    confirm: bool = False  # so costly that a player should agree to the stakes first
    caution: Caution = ""
    aim: str = ""  # what its check is a try for, where the label is only someone's words
    free: bool = False  # takes no time, so wounds do not bleed
