"""Making a SPECIAL character, and how one grows."""

from rules.action_draft import Turn
from rules.base_types import title
from rules.character import Build, Character
from rules.events import Levelled, XpGained
from rules.house_rules import House
from rules.ruleset_interface import Creation, Deed, Improvement
from rules.systems.special.combat import throwing_range
from rules.systems.special.health import healing_rate
from rules.systems.special.tables import (
    BANDS,
    MINIMUMS,
    OUTDOOR_SKILLS,
    STATS,
    TIER_LEVELS,
    XP,
    E,
    S,
)

POINTS = 5 * len(STATS) + 5
CREATION = Creation(
    stats=STATS,
    skills=tuple(MINIMUMS),
    starting_skills=(1, 1, 1),
    lowest=1,
    highest=10,
    points=POINTS,
    armour="vault-suit",
    weapons={
        "small-guns": "10mm-pistol",
        "energy-weapons": "laser-pistol",
        "big-guns": "flamer",
        "melee": "bat",
        "unarmed": "brass-knuckles",
    },
)


def roll_stats(seed: str) -> tuple[int, ...]:
    """None are rolled: they are bought with points."""
    return ()


def hit_points(stats: dict[str, int], level: int) -> int:
    return 15 + stats[S] + 2 * stats[E] + level * (stats[E] + 2)


def xp_for(level: int, house: House) -> int:
    """The total XP at which a level is reached."""
    return 50 * level * (level + 1) if house.xp_curve == "fast" else 100 * ((1 << level) - 1)


def level_at(xp: int, house: House) -> int:
    level = 0
    while xp >= xp_for(level + 1, house):
        level += 1
    return level


def picks_by(level: int) -> int:
    return len(CREATION.starting_skills) + level // 3


def minimums(skill: str, tier: int) -> dict[str, int]:
    return {k: v for at, mins in MINIMUMS[skill].items() if at <= tier for k, v in mins.items()}


def skill_problem(build: Build, skill: str, value: int) -> str:
    indoors = build.origin == "vault" and not (build.level or build.xp)
    return _skill_problem(build.stats, build.level, indoors, skill, value)


def problems(build: Build, house: House) -> list[str]:
    if set(build.stats) != set(STATS):
        return [f"Give exactly these stats: {', '.join(STATS)}."]
    found = [
        f"{stat.title()} must be 1 to 10, not {score}."
        for stat, score in build.stats.items()
        if not CREATION.lowest <= score <= CREATION.highest
    ]
    if (spent := sum(build.stats.values())) > POINTS:
        found.append(f"That is {spent} points of {POINTS}.")
    build = build.model_copy(update={"level": max(build.level, level_at(build.xp, house))})
    found += filter(None, (skill_problem(build, *skill) for skill in build.skills.items()))
    picked, allowed = sum(build.skills.values()) + (build.picks or 0), picks_by(build.level)
    if picked > allowed:
        found.append(f"That is {picked} skill picks of {allowed}.")
    return found


def create(name: str, build: Build, house: House) -> Character:
    xp = max(build.xp, xp_for(build.level, house))
    level = level_at(xp, house)
    hp = hit_points(build.stats, level)
    unspent = picks_by(level) - sum(build.skills.values())
    return Character(
        id=name,
        player=True,
        stats={stat: build.stats[stat] for stat in STATS},
        level=level,
        xp=xp,
        picks=unspent if build.picks is None else build.picks,
        hp=hp,
        max_hp=hp,
        **build.model_dump(include={"name", "background", "origin", "skills"}),
    )


def derived(character: Character, house: House) -> dict[str, str]:
    return {
        "Level": str(character.level),
        "XP": f"{character.xp} of {xp_for(character.level + 1, house)}",
        "Healing": f"{healing_rate(character)} HP a day",
        "Throws": BANDS[throwing_range(character)],
        "Skill picks": str(character.picks),
    }


def rating(who: Character, stat: str) -> int:
    return who.stats[stat]


def reward(t: Turn, who: Character, deed: Deed | int) -> None:
    who = t.character(who.id)
    if not who.player or who.dead:
        return
    points = deed if isinstance(deed, int) else XP[deed]
    who = t.update(who, xp=who.xp + points)
    t.emit(XpGained(who=who, points=points, label="XP"))
    for level in range(who.level + 1, level_at(who.xp, t.house) + 1):
        gained = who.stats[E] + 2
        who = t.update(
            who,
            level=level,
            max_hp=who.max_hp + gained,
            hp=who.hp + gained if who.hp else 0,
            picks=who.picks + picks_by(level) - picks_by(level - 1),
        )
        t.emit(Levelled(who=who, level=level, hp_gained=gained))


def improvements(character: Character) -> list[Improvement]:
    indoors = character.origin == "vault" and not character.surfaced
    tiers = {skill: character.skills.get(skill, 0) + 1 for skill in MINIMUMS}
    stats, level = character.stats, character.level
    return [
        Improvement(skill, tier, 1, 0, _skill_problem(stats, level, indoors, skill, tier))
        for skill, tier in tiers.items()
    ]


def improve(t: Turn, who: Character, improvement: Improvement) -> None:
    t.update(who, skills=who.skills | {improvement.name: improvement.value})


def _skill_problem(stats: dict[str, int], level: int, indoors: bool, skill: str, tier: int) -> str:
    name = title(skill)
    if skill not in MINIMUMS:
        return f"{name} is not a skill. Choose from {', '.join(MINIMUMS)}."
    if tier not in TIER_LEVELS:
        return f"{name} has tiers 1 to 3."
    if level < TIER_LEVELS[tier]:
        return f"{name} tier {tier} needs level {TIER_LEVELS[tier]}."
    if indoors and skill in OUTDOOR_SKILLS:
        return f"{name} cannot be learned before leaving the vault."
    needs = minimums(skill, tier)
    short = [f"{stat.title()} {score}" for stat, score in needs.items() if stats[stat] < score]
    return f"{name} needs {' and '.join(short)}." if short else ""
