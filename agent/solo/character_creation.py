"""What any front end offers, and checks, when someone starts a game or makes a character."""

from rules.engine import Build, House, RuleSet

NAMELESS = "Drifter"
OWN_STORY = "wasteland"  # the adventure whose story is written from the player's goal
DESCRIBED = (
    "Someone I describe",
    "A model makes your sheet from your words. With none, you are Juno.",
)
EXAMPLE_GOALS = (
    "Find my sister Mara, who was taken by slavers from the Iron Tithe.",
    "Get the last working vaccine to Saltmarsh before the fever does.",
    "Prove that Mayor Coyle is selling our water to raiders.",
)
STORY_QUESTIONS = {
    "backstory": "Who were you, before this?",
    "goal": "What are you after?",
    "setting": "Where in the ruined world are we?",
    "tone": "What tone would you like (grim, wry, hopeful)?",
    "avoid": "Any topics to keep out?",
}


def introduction(build: Build) -> str:
    best = ", ".join(skill.replace("-", " ") for skill, value in build.skills.items() if value)
    return f"{build.background} Good at: {best}."


def first_stats(rules: RuleSet, seed: str) -> dict[str, int]:
    """The scores as they were rolled, or else the points shared out evenly."""
    terms = rules.CREATION
    if not terms.points:
        return dict(zip(terms.stats, rules.roll_stats(seed), strict=True))
    share, extra = divmod(terms.points, len(terms.stats))
    return {stat: share + (place < extra) for place, stat in enumerate(terms.stats)}


def stats_are_fixed(rules: RuleSet, house: House) -> bool:
    return not rules.CREATION.points and house.stat_rolls == "in-order"


def stat_problems(rules: RuleSet, build: Build, seed: str, house: House) -> list[str]:
    points, scores, first = rules.CREATION.points, build.stats.values(), first_stats(rules, seed)
    if stats_are_fixed(rules, house) and build.stats != first:
        return ["Keep the scores in the order that you rolled them."]
    if not points and sorted(scores) != sorted(first.values()):
        return ["Use each number that you rolled, once."]
    if problems := rules.problems(build.model_copy(update={"skills": {}}), house):
        return problems
    if points and sum(scores) < points:
        return [f"That is {sum(scores)} points of {points}. Spend them all."]
    return []


def barred_skills(rules: RuleSet, build: Build) -> dict[str, str]:
    """Every skill, with the reason that it cannot be picked, if there is one."""
    return {skill: rules.skill_problem(build, skill, 1) for skill in rules.CREATION.skills}


def skill_picks(rules: RuleSet, build: Build) -> dict[int, int]:
    """How many skills to pick at each value. Lopsided stats may leave too few to choose from."""
    available = sum(not reason for reason in barred_skills(rules, build).values())
    values = rules.CREATION.starting_skills[:available]
    return {value: values.count(value) for value in values}


def figures(rules: RuleSet, build: Build, house: House) -> dict[str, str]:
    character = rules.create("new", build, house)
    return {"Health": f"{character.max_hp} HP", **rules.derived(character, house)}


def warning(rules: RuleSet, build: Build) -> str:
    if build.skills.keys() & rules.CREATION.weapons:
        return ""
    return "You have no fighting skill, so expect to lose most fights."
