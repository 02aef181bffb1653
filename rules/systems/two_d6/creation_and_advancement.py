"""Making a 2d6 character, and improving one without levels."""

from rules.action_draft import Turn
from rules.character import Build, Character
from rules.dice import face
from rules.events import XpGained
from rules.house_rules import House
from rules.ruleset_interface import Creation, Deed, Improvement
from rules.state import DAY
from rules.systems.two_d6.checks import modifier
from rules.systems.two_d6.combat import movement
from rules.systems.two_d6.health import nightly_recovery
from rules.systems.two_d6.tables import CHARACTERISTICS, DEX, END, SKILLS, STR

MAX_SCORE, MAX_SKILL = 15, 4
MARKS_A_LEVEL = 3  # there are no levels: one stands for an adventure's worth of training
WEEK = 7 * DAY
CREATION = Creation(
    stats=CHARACTERISTICS,
    skills=tuple(SKILLS),
    starting_skills=(1, 1, 1, 0, 0, 0),
    lowest=2,
    highest=12,
    points=None,
    armour="leathers",
    weapons={"guns": "10mm-pistol", "melee": "machete"},
)


def roll_stats(seed: str) -> tuple[int, ...]:
    dice = [face(seed, "creation", n + 1, 6) for n in range(2 * len(CHARACTERISTICS))]
    return tuple(a + b for a, b in zip(dice[::2], dice[1::2], strict=True))


def hit_points(stats: dict[str, int], level: int) -> int:
    return max(10, stats[STR] + stats[END])


def skill_cost(value: int) -> int:
    return 3 * value if value else 2


def score_cost(score: int) -> int:
    return 6 if score > CREATION.highest else 3


def skill_problem(build: Build, skill: str, value: int) -> str:
    if skill not in SKILLS:
        return f"{skill.title()} is not a skill. Choose from {', '.join(SKILLS)}."
    return "" if 0 <= value <= MAX_SKILL else f"{skill.title()} must be 0 to {MAX_SKILL}."


def problems(build: Build, house: House) -> list[str]:
    if set(build.stats) != set(CHARACTERISTICS):
        return [f"Give exactly these characteristics: {', '.join(CHARACTERISTICS)}."]
    found = [
        f"{name.title()} must be {CREATION.lowest} to {MAX_SCORE}, not {score}."
        for name, score in build.stats.items()
        if not CREATION.lowest <= score <= MAX_SCORE
    ]
    found += filter(None, (skill_problem(build, *skill) for skill in build.skills.items()))
    if not found and (cost := _marks_spent(build) + (build.picks or 0)) > _marks(build):
        found.append(
            "A new character has scores up to 12, three skills at 1 and three at 0. "
            f"This one needs {cost} training marks, and has earned {_marks(build)}."
        )
    return found


def create(name: str, build: Build, house: House) -> Character:
    hp = hit_points(build.stats, 0)
    return Character(
        id=name,
        player=True,
        stats={each: build.stats[each] for each in CHARACTERISTICS},
        xp=_marks(build),
        picks=_marks(build) - _marks_spent(build) if build.picks is None else build.picks,
        hp=hp,
        max_hp=hp,
        **build.model_dump(include={"name", "background", "origin", "skills"}),
    )


def derived(character: Character, house: House) -> dict[str, str]:
    scores = character.stats.items()
    return {
        "Modifiers": ", ".join(f"{name[:3].title()} {modifier(n):+}" for name, n in scores),
        "Initiative": str(character.stats[DEX]),
        "Movement": f"{movement(character)} m",
        "Healing": f"{nightly_recovery(character)} HP a night",
        "Training marks": str(character.picks),
    }


def rating(who: Character, stat: str) -> int:
    """A score less 2, so that the averages agree. Everyone's luck is average."""
    nearest = {"agility": "dexterity", "perception": "intelligence"}.get(stat, stat)
    return max(1, min(10, who.stats.get(nearest, 7) - 2))


def reward(t: Turn, who: Character, deed: Deed | int) -> None:
    who = t.character(who.id)
    marks = deed // 100 if isinstance(deed, int) else int(deed == "objective")
    if who.player and marks:
        t.update(who, xp=who.xp + marks, picks=who.picks + marks)
        t.emit(XpGained(who=who, points=marks, label="training mark" + "s" * (marks > 1)))


def improvements(character: Character) -> list[Improvement]:
    skills = {name: character.skills.get(name, -1) + 1 for name in SKILLS}
    scores = {name: score + 1 for name, score in character.stats.items()}
    top = "That is as high as it goes."
    return [
        *(Improvement(k, n, skill_cost(n), WEEK, top * (n > MAX_SKILL)) for k, n in skills.items()),
        *(Improvement(k, n, score_cost(n), WEEK, top * (n > MAX_SCORE)) for k, n in scores.items()),
    ]


def improve(t: Turn, who: Character, improvement: Improvement) -> None:
    raised = {improvement.name: improvement.value}
    if improvement.name in SKILLS:
        t.update(who, skills=who.skills | raised)
    else:
        gained = hit_points(who.stats | raised, 0) - hit_points(who.stats, 0)
        t.update(who, stats=who.stats | raised, max_hp=who.max_hp + gained, hp=who.hp + gained)


def _marks(build: Build) -> int:
    return max(build.xp, MARKS_A_LEVEL * build.level)


def _marks_spent(build: Build) -> int:
    """The fewest marks that could have bought this build."""
    values = sorted(build.skills.values(), reverse=True)
    starts = [*CREATION.starting_skills, *[-1] * len(values)]
    skills = (range(start + 1, value + 1) for start, value in zip(starts, values, strict=False))
    scores = (range(CREATION.highest + 1, score + 1) for score in build.stats.values())
    return sum(skill_cost(n) for steps in skills for n in steps) + sum(
        score_cost(n) for steps in scores for n in steps
    )
