"""Characteristic and skill checks: 2d6 and modifiers, 8 or more."""

from rules import conditions
from rules.base_types import Task, title
from rules.character import Character
from rules.check_odds import Challenge, Check, Modifier
from rules.house_rules import House
from rules.systems.two_d6.tables import (
    CONDITIONS,
    CRAFT_GRADES,
    DIFFICULTIES,
    GRADES,
    MODIFIERS,
    SKILLS,
    TASKS,
)

TARGET = 8
UNTRAINED = -3
TOOLS = {"good": 1, "makeshift": -2}
# A check of these is rolled even when it cannot fail, because its margin counts.
BY_MARGIN = ("guns", "heavy-weapons", "melee", "athletics", "first-aid", "barter", "survival")


def modifier(score: int) -> int:
    return MODIFIERS[max(lowest for lowest in MODIFIERS if lowest <= score)]


def trained(who: Character, task: Task) -> int:
    """There are no tiers here, so skill 0, 1 and 2 stand in for the three grades."""
    return min(3, who.skills.get(TASKS[task], -1) + 1)


def check(who: Character, challenge: Challenge, house: House) -> Check:
    grade = challenge.grade
    if challenge.listener is not None:
        grade = 1 + (challenge.listener > 4) + (challenge.listener > 7)
    ladder = list(DIFFICULTIES)
    rung = ladder.index((CRAFT_GRADES if challenge.purpose == "craft" else GRADES)[grade - 1])
    difficulty = ladder[max(0, min(len(ladder) - 1, rung - challenge.edge))]
    extra = aids(challenge.tool, helped=challenge.helped) + from_conditions(who, challenge.task)
    return task_check(who, TASKS[challenge.task], difficulty, house, *extra)


def from_conditions(who: Character, task: Task) -> list[Modifier]:
    return conditions.modifiers(CONDITIONS, who, task, step=1)


def aids(tool: str, *, helped: bool) -> list[Modifier]:
    extra = [Modifier(label="help", value=1, rule="help")] if helped else []
    if tool:
        extra.append(Modifier(label=f"{tool} tool", value=TOOLS[tool], rule="tools"))
    return extra


def task_check(who: Character, name: str, difficulty: str, house: House, *extra: Modifier) -> Check:
    """A check of the skill or the characteristic with that name."""
    characteristic = SKILLS.get(name, name)
    score = modifier(who.stats[characteristic])
    modifiers = [Modifier(label=characteristic.title(), value=score, rule="modifiers")]
    if name in who.skills:
        modifiers.append(Modifier(label=title(name), value=who.skills[name], rule="skill-values"))
    elif name in SKILLS:
        modifiers.append(Modifier(label="untrained", value=UNTRAINED, rule="untrained"))
    if ease := DIFFICULTIES[difficulty]:
        label = difficulty.replace("-", " ")
        modifiers.append(Modifier(label=label, value=ease, rule="difficulties"))
    made = Check(
        name=title(name),
        dice="2d6",
        rule="skill-checks" if name in SKILLS else "characteristic-checks",
        modifiers=(*modifiers, *extra),
        needs="over",
        target=TARGET,
        naturals=house.naturals == "automatic",
    )
    trivial = ease >= DIFFICULTIES["easy"] and who.skills.get(name, 0) >= 2
    certain = name not in BY_MARGIN and made.chance == 1
    return made.model_copy(update={"waived": True}) if trivial or certain else made
