"""The opposition's plans, which advance with time and with noise."""

from rules.action_draft import Turn
from rules.adventure_format import Clock
from rules.character import Character
from rules.events import Told
from rules.state import State
from rules.world.apply_effects import apply_effects
from rules.world.evaluate_requirements import holds


def running(state: State, who: Character) -> list[Clock]:
    names = (*state.content.adventure.clocks, *state.game.clocks)
    clocks = (state.get(Clock, name) for name in names)
    return [each for each in clocks if holds(state, who, each.when)]


def shown(state: State, clock: Clock) -> tuple[str, ...]:
    """The signs up to the latest one seen, and then the clock's own text once it is full."""
    return (*clock.signs, clock.text)[: state.mark(f"clock/{clock.id}")]


def is_full(state: State, clock: Clock) -> bool:
    return state.mark(f"clock/{clock.id}") > len(clock.signs)


def advance(t: Turn, who: Character) -> bool:
    """Show the next clock that has moved on, and say whether one had."""
    for clock in running(t, who):
        if t.first_time(f"started/{clock.id}"):
            t.set_mark(f"since/{clock.id}", t.game.minutes)
        hours = (t.game.minutes - t.mark(f"since/{clock.id}")) // 60
        full = len(clock.signs) + 1
        ticks = min(full, hours // clock.hours + t.mark(f"ticks/{clock.id}"))
        if ticks > t.mark(f"clock/{clock.id}"):
            t.set_mark(f"clock/{clock.id}", ticks)
            t.emit(Told(who=who, text=shown(t, clock)[-1]))
            if ticks == full:
                apply_effects(t, who, clock.then)
            return True
    return False


def note_noise(t: Turn, who: Character) -> None:
    if any(event.kind == "fight-began" for event in t.events):
        for clock in running(t, who):
            t.set_mark(f"ticks/{clock.id}", t.mark(f"ticks/{clock.id}") + 1)
