"""The odds of an improvised check. They never fall as a character gets better."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import get_args

from rules.base_types import Refused, Task
from rules.character import Character
from rules.check_odds import Challenge, Check, Modifier
from rules.effects import ConditionType
from rules.house_rules import House
from rules.state import State
from rules.world.obstacle_attempts import refuse_retry, skill_check, way_check
from rules.world.stakes.stake_types import Hurdle, Terms

LONG_SHOT = Fraction(1, 6)  # the least to which an author's odds can hold an idea
MOST_ADJUSTMENT = 40  # where a natural roll always passes, no penalty is enough


def check_for(
    state: State, who: Character, challenge: Challenge, won: Sequence[Terms], *, good_idea: bool
) -> Check:
    """Held under every stake's ceiling. A good idea is no worse than the author's best way."""
    rolled = [each for each in won if each.keys]
    removals = prod((each.ceiling for each in rolled if each.removes), start=Fraction(1))
    ceiling, floor = min([removals, *(each.ceiling for each in rolled)]), Fraction(0)
    hurdles = [hurdle for each in rolled for hurdle in each.hurdles if _is_rolled(hurdle)]
    for hurdle in hurdles:
        step = int(good_idea and "prepared" not in who.conditions)
        ceiling = min(ceiling, max(LONG_SHOT, _best(state, who, hurdle, step)))
    obstacles = sum(max(each.removes, len(each.hurdles)) for each in rolled)
    if len(hurdles) == obstacles == 1:
        listed = _best(state, who, hurdles[0], 0) * hurdles[0].eases
        ceiling, floor = max(ceiling, listed), listed * good_idea
    return _between(skill_check(state, who, challenge), floor, ceiling)


def check_as_released(state: State, who: Character, challenge: Challenge, won: Terms) -> Check:
    """The first release went by the author's ways of the same skill, and gave no step."""
    ceiling = won.ceiling
    for hurdle in won.hurdles:
        checks = dict(_checks(state, who, hurdle, 0))
        same = [checks[w.id] for w in hurdle.ways if w.task == challenge.task and w.id in checks]
        odds = (check.chance for check in same or checks.values())
        ceiling = min(ceiling, max(filter(None, odds), default=ceiling))
    return _between(skill_check(state, who, challenge), Fraction(0), ceiling)


def easiest_grade(hurdle: Hurdle) -> int:
    """Where the author asks only for a key, a price or time, doing without is hard."""
    return min((way.grade for way in hurdle.ways if way.task), default=3 if hurdle.ways else 1)


def has_failed(state: State, who: Character, hurdle: Hurdle, task: Task) -> bool:
    """Whether an author's way has failed here. To try it again in other words is refused."""
    tasks = {way.id: way.task for way in hurdle.ways}
    for name, check in _checks(state, who, hurdle, 0):
        if tasks[name] == task:
            refuse_retry(state, f"{hurdle.thing.id}/{name}", check)
    return any(state.mark(f"failed/{hurdle.thing.id}/{name}") for name in tasks)


def skill_odds(state: State, who: Character) -> dict[Task, tuple[int, int, int]]:
    """Per cent, for an easy, a normal and a hard check of each skill, with no help or ceiling."""
    sheet = tuple(who.stats.items()), tuple(who.skills.items()), tuple(who.conditions)
    own = tuple(who.story_conditions.items())
    return _skill_odds(state.rules.check, state.house, *sheet, own)


@lru_cache(maxsize=64)  # they are in every view, and seldom change
def _skill_odds(
    check: Callable[[Character, Challenge, House], Check],
    house: House,
    stats: tuple[tuple[str, int], ...],
    skills: tuple[tuple[str, int], ...],
    conditions: tuple[str, ...],
    story_conditions: tuple[tuple[str, ConditionType], ...],
) -> dict[Task, tuple[int, int, int]]:
    sheet = {
        "stats": dict(stats),
        "skills": dict(skills),
        "story_conditions": dict(story_conditions),
    }
    afflictions = dict.fromkeys(conditions, 0)
    who = Character(id="x", name="", player=True, hp=1, max_hp=1, conditions=afflictions, **sheet)

    def percent(task: Task, grade: int) -> int:
        with suppress(Refused):
            return round(100 * check(who, Challenge(task=task, grade=grade), house).chance)
        return 0

    return {t: (percent(t, 1), percent(t, 2), percent(t, 3)) for t in get_args(Task)}


def _is_rolled(hurdle: Hurdle) -> bool:
    return any(way.task for way in hurdle.ways)


def _checks(state: State, who: Character, hurdle: Hurdle, step: int) -> Iterator[tuple[str, Check]]:
    for way in hurdle.ways:
        with suppress(Refused):  # a way that they may not even try gives no chance
            eased = way.model_copy(update={"edge": way.edge + step})
            if check := way_check(state, who, hurdle.thing, eased):
                yield way.id, check


def _best(state: State, who: Character, hurdle: Hurdle, step: int) -> Fraction:
    return max((c.chance for _, c in _checks(state, who, hurdle, step)), default=Fraction(0))


def _between(check: Check, floor: Fraction, ceiling: Fraction) -> Check:
    """The check, with the least adjustment that brings its chance within bounds."""
    adjusted, by = check, 0

    def adjust(change: int) -> Check:
        label = f"held to {float(ceiling):.0%}" if change < 0 else "good idea"
        return check.modified(Modifier(label=label, value=change, rule="improvising"))

    while adjusted.chance < floor and by < MOST_ADJUSTMENT:
        adjusted = adjust(by := by + 1)
    while adjusted.chance > ceiling and by > -MOST_ADJUSTMENT:
        adjusted = adjust(by) if (by := by - 1) else check
    return adjusted
