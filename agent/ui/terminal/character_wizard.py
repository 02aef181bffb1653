"""Guided character creation. It needs no model, and the rule set judges every answer."""

import re
from difflib import get_close_matches

from agent.campaign import info_pages
from agent.solo import character_creation
from agent.ui.terminal import ask_and_validate as ask
from rules.base_types import slug, title
from rules.engine import Build, House, Origin, RuleSet


def create(rules: RuleSet, seed: str, house: House) -> Build:
    name = (
        ask.text("\nWhat is your name?", 40, character_creation.NAMELESS)
        or character_creation.NAMELESS
    )
    background = ask.text("Describe yourself in a line, or press Enter.", 400)
    while True:
        build = Build(
            name=name, background=background, rules=rules.NAME, origin=_origin(), stats={}
        )
        build = build.model_copy(update={"stats": _stats(rules, build, seed, house)})
        build = build.model_copy(update={"skills": _skills(rules, build)})
        ask.say(f"\n{name}", "bold")
        scores = {
            "Stats": info_pages.scores(build.stats),
            "Skills": info_pages.scores(build.skills),
        }
        ask.say(
            info_pages.table((scores | character_creation.figures(rules, build, house)).items())
        )
        if warning := character_creation.warning(rules, build):
            ask.say(warning, "yellow")
        if ask.choose("Ready?", {"yes": ("Yes, begin", ""), "": ("No, start again", "")}):
            return build


def _origin() -> Origin:
    choices = {"": ("The wasteland", ""), "vault": ("A vault", "Outdoor skills must wait.")}
    return "vault" if ask.choose("Where did you grow up?", choices) else "wasteland"


def _stats(rules: RuleSet, build: Build, seed: str, house: House) -> dict[str, int]:
    terms, first = rules.CREATION, character_creation.first_stats(rules, seed)
    names = ", ".join(stat.title() for stat in terms.stats)
    if character_creation.stats_are_fixed(rules, house):
        ask.say(f"\nYou rolled: {info_pages.scores(first)}.")
        return first
    example = [str(score) for score in first.values()]
    if terms.points:
        task = f"Share out {terms.points} points, {terms.lowest} to {terms.highest} each"
    else:
        task = f"You rolled {', '.join(example)}. Arrange them"
    ask.say(f"\n{task}, in this order:", "bold")
    ask.say(names)
    while True:
        answer = ask.text(">", 200, " ".join(example))
        scores = [int(score) for score in re.findall(r"-?[0-9]{1,3}", answer)]
        stats = dict(zip(_order(answer, terms.stats), scores, strict=False))
        if len(scores) != len(terms.stats):
            problems = [f"Give {len(terms.stats)} numbers, one for each."]
        else:
            scored = build.model_copy(update={"stats": stats})
            problems = character_creation.stat_problems(rules, scored, seed, house)
        if not problems:
            return {stat: stats[stat] for stat in terms.stats}
        ask.say(" ".join(problems), "red")


def _order(answer: str, stats: tuple[str, ...]) -> list[str]:
    """The stats as they were named ('agi 8 str 4 ...'), or else as they were asked for."""
    said = re.findall(r"[a-z]+", answer.lower())
    named = [stat for word in said for stat in stats if stat.startswith(word)]
    return named if sorted(named) == sorted(stats) else list(stats)


def _skills(rules: RuleSet, build: Build) -> dict[str, int]:
    terms, skills = rules.CREATION, dict[str, int]()
    barred = character_creation.barred_skills(rules, build)
    open_to_you = [skill for skill in terms.skills if not barred[skill]]
    ask.say("\nSkills", "bold")
    ask.say(
        info_pages.table(
            (f"{number:>3} {title(skill)}", barred[skill])
            for number, skill in enumerate(terms.skills, 1)
        )
    )
    for value, wanted in character_creation.skill_picks(rules, build).items():
        free = [skill for skill in open_to_you if skill not in skills]
        while True:
            question = f"Pick {wanted}{' more' * bool(skills)} at {value}, by number or name:"
            answer = ask.text(question, 200, ", ".join(free[:wanted]).replace("-", " "))
            picked = _picked(answer, terms.skills)
            problems = [barred.get(each, f"There is no skill {each!r}.") for each in picked]
            if not any(problems) and len(set(picked) - set(skills)) == len(picked) == wanted:
                skills |= dict.fromkeys(picked, value)
                break
            ask.say(" ".join(filter(None, problems)) or f"Pick {wanted} different ones.", "red")
    return skills


def _picked(answer: str, skills: tuple[str, ...]) -> list[str]:
    """Names may have two words, and people separate them with commas, spaces or 'and'."""
    text = slug(re.sub(r"[,;&]|\band\b", " ", answer, flags=re.I))
    names = {str(number): skill for number, skill in enumerate(skills, 1)}
    return [
        names.get(word) or next(iter(get_close_matches(word, skills, 1, 0.7)), word)
        for word in re.findall("|".join([*(rf"{each}\b" for each in skills), r"[^-]+"]), text)
    ]
