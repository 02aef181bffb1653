"""The character whom a player's words describe, as a legal new one under either rule set."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

from rules.actions import FitCharacter
from rules.base_types import Refused, Task
from rules.character import Build
from rules.check_odds import Challenge
from rules.state import State
from rules.story_premise import CharacterIdea
from rules.world.name_matching import words

MOST_BELONGINGS = 5
# For picks that are left over. Nobody is made a fighter who did not ask to be.
_HANDY: tuple[Task, ...] = ("speech", "survival", "repair", "medicine", "barter", "sneak")


def fitted(state: State, idea: CharacterIdea) -> FitCharacter:
    """Only a name that the player gave is taken, and numbers only if they left those open."""
    who, wishes = state.party[0], state.content.story
    is_theirs = words(idea.name) and words(idea.name) <= words(f"{wishes.goal} {wishes.backstory}")
    name = idea.name[:40] if is_theirs else who.name
    if not state.content.described:
        return FitCharacter(name=name, stats=who.stats, skills=who.skills)
    build = Build(name=name, rules=state.rules.NAME, stats=who.stats)
    build = _best_arranged(state, build, (*idea.good_at, "endure"))
    belongings = idea.belongings[:MOST_BELONGINGS]
    return FitCharacter(
        name=name, stats=build.stats, skills=build.skills, belongings=belongings, wears=idea.wears
    )


def _best_arranged(state: State, build: Build, tasks: Sequence[Task]) -> Build:
    """Swap two scores at a time for as long as that helps. Each task counts double the next."""
    skills = filter(None, (_skill_for(state, build, task) for task in (*tasks, *_HANDY)))
    wanted = list(dict.fromkeys((*skills, *state.rules.CREATION.skills)))

    def with_scores(scores: dict[str, int]) -> Build:
        bare = build.model_copy(update={"stats": scores})
        legal = (each for each in wanted if not state.rules.skill_problem(bare, each, 1))
        picks = dict(zip(legal, state.rules.CREATION.starting_skills, strict=False))
        return bare.model_copy(update={"skills": picks})

    def fitness(each: Build) -> float:
        return sum(_chance(state, each, task) / 2**n for n, task in enumerate(tasks))

    best = with_scores(build.stats)
    while True:
        now = best.stats
        swaps = (with_scores(now | {a: now[b], b: now[a]}) for a, b in combinations(now, 2))
        if (better := max([best, *swaps], key=fitness)) is best:
            return best
        best = better


def _skill_for(state: State, build: Build, task: Task) -> str | None:
    def training(skills: dict[str, int]) -> int:
        who = state.rules.create("new", build.model_copy(update={"skills": skills}), state.house)
        return state.rules.trained(who, task)

    untrained = training({})
    return next((e for e in state.rules.CREATION.skills if training({e: 1}) > untrained), None)


def _chance(state: State, build: Build, task: Task) -> float:
    """At a check of the middle grade as well, since an easy one may be nearly certain."""
    who, chance = state.rules.create("new", build, state.house), 0.0
    for grade in (1, 2):
        with suppress(Refused):
            chance += state.rules.check(who, Challenge(task=task, grade=grade), state.house).chance
    return chance
