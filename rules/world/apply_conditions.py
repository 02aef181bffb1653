"""Gaining and losing conditions: doses of radiation, chems, and what wears off with time."""

from rules.action_draft import Turn
from rules.character import Character
from rules.conditions import stage_held
from rules.effects import ConditionType
from rules.events import Happened, Ref
from rules.state import State
from rules.world.hit_points import apply_hazard


def afflict(t: Turn, who: Character, name: str) -> None:
    """One dose. It gives a condition, makes it worse, or starts its time again."""
    who, types = t.character(who.id), t.conditions
    if who.dead or who.nature == "machine" or is_warded(t, who, name):
        return
    condition, before = types[name], None
    hooked = forms_habit(t, who, condition)
    if stage := stage_held(types, who, name):
        before, condition = types[stage], types[types[stage].worsens_to or stage]
    _remove(t, who, stage, condition.leaves)
    _add(t, who, condition, t.game.minutes)
    if hooked:
        _add(t, who, types[str(condition.habit)], t.game.minutes)
    if before and before.overdose:
        apply_hazard(t, t.character(who.id), before.overdose)


def is_warded(state: State, who: Character, name: str) -> bool:
    return any(name in state.conditions[each].wards for each in who.conditions)


def forms_habit(state: State, who: Character, dose: ConditionType) -> bool:
    """Whether they are still on an earlier dose, coming down from it, or hooked already."""
    return bool(dose.habit) and any(
        each in (dose.leaves, dose.habit) or state.conditions[each].habit == dose.habit
        for each in who.conditions
    )


def cure(t: Turn, who: Character, name: str) -> None:
    """End a condition at whatever stage it has reached. It leaves nothing behind."""
    while stage := stage_held(t.conditions, t.character(who.id), name):
        _end(t, who, t.conditions[stage])


def wear_off(t: Turn, who: Character) -> None:
    """End each condition whose time is up. What one leaves began when it ended."""
    while due := [
        (ends, name)
        for name, ends in t.character(who.id).conditions.items()
        if 0 < ends <= t.game.minutes
    ]:
        ended, name = min(due)
        _end(t, who, condition := t.conditions[name])
        if condition.leaves:
            _add(t, who, t.conditions[condition.leaves], ended)


def _add(t: Turn, who: Character, condition: ConditionType, since: int) -> None:
    who, name = t.character(who.id), condition.id
    ends = condition.minutes and since + condition.minutes
    own = {} if name in t.rules.CONDITIONS else {name: condition}
    t.update(
        who, conditions=who.conditions | {name: ends}, story_conditions=who.story_conditions | own
    )
    felt = who.player and name not in who.conditions and not 0 < ends <= t.game.minutes
    what = Ref(id=name, name=condition.label)
    t.emit(Happened(kind="afflicted", whom=who, what=what, text=condition.text * felt))


def _end(t: Turn, who: Character, condition: ConditionType) -> None:
    _remove(t, who, condition.id)
    t.emit(Happened(kind="cured", whom=who, what=Ref(id=condition.id, name=condition.label)))


def _remove(t: Turn, who: Character, *names: str | None) -> None:
    who = t.character(who.id)
    t.update(
        who,
        conditions={k: v for k, v in who.conditions.items() if k not in names},
        story_conditions={k: v for k, v in who.story_conditions.items() if k not in names},
    )
