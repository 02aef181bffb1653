"""Guided character creation. It needs no model, and the rule set judges every answer."""

import re
from difflib import get_close_matches

from agent import pages
from agent.ui import asking as ask
from rules.base import slug
from rules.character import Build, Origin
from rules.house import House
from rules.ruleset import RuleSet


def create(rules: RuleSet, seed: str, house: House) -> Build:
    name = ask.text("\nWhat is your name?", 40, "Drifter") or "Drifter"
    background = ask.text("Describe yourself in a line, or press Enter.", 400)
    while True:
        build = Build(
            name=name, background=background, rules=rules.NAME, origin=_origin(), stats={}
        )
        build = build.model_copy(update={"stats": _stats(rules, build, seed, house)})
        build = build.model_copy(update={"skills": _skills(rules, build)})
        character = rules.create("new", build, house)
        ask.say(f"\n{name}", "bold")
        rows = {"Health": f"{character.max_hp} HP", **rules.derived(character, house)}
        scores = {"Stats": pages.scores(build.stats), "Skills": pages.scores(build.skills)}
        ask.say(pages.table((scores | rows).items()))
        if not build.skills.keys() & rules.CREATION.weapons:
            ask.say("You have no fighting skill, so expect to lose most fights.", "yellow")
        if ask.choose("Ready?", {"yes": ("Yes, begin", ""), "": ("No, start again", "")}):
            return build


def _origin() -> Origin:
    choices = {"": ("The wasteland", ""), "vault": ("A vault", "Outdoor skills must wait.")}
    return "vault" if ask.choose("Where did you grow up?", choices) else "wasteland"


def _stats(rules: RuleSet, build: Build, seed: str, house: House) -> dict[str, int]:
    terms, rolled = rules.CREATION, rules.roll_stats(seed)
    names = ", ".join(stat.title() for stat in terms.stats)
    if rolled and house.stat_rolls == "in-order":
        stats = dict(zip(terms.stats, rolled, strict=True))
        ask.say(f"\nYou rolled: {pages.scores(stats)}.")
        return stats
    if terms.points:
        share, extra = divmod(terms.points, len(terms.stats))
        example = [share + (place < extra) for place in range(len(terms.stats))]
        task = f"Share out {terms.points} points, {terms.lowest} to {terms.highest} each"
    else:
        example, task = list(rolled), f"You rolled {', '.join(map(str, rolled))}. Arrange them"
    ask.say(f"\n{task}, in this order:", "bold")
    ask.say(names)
    while True:
        answer = ask.text(">", 200, " ".join(map(str, example)))
        scores = [int(score) for score in re.findall(r"-?[0-9]{1,3}", answer)]
        stats = dict(zip(_order(answer, terms.stats), scores, strict=False))
        if len(scores) != len(terms.stats):
            problems = [f"Give {len(terms.stats)} numbers, one for each."]
        elif rolled and sorted(scores) != sorted(rolled):
            problems = ["Use each number that you rolled, once."]
        else:
            problems = rules.problems(build.model_copy(update={"stats": stats}), house)
        if not problems and terms.points and sum(scores) < terms.points:
            problems = [f"That is {sum(scores)} points of {terms.points}. Spend them all."]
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
    barred = {skill: rules.skill_problem(build, skill, 1) for skill in terms.skills}
    open_to_you = [skill for skill in terms.skills if not barred[skill]]
    ask.say("\nSkills", "bold")
    ask.say(
        pages.table(
            (f"{number:>3} {skill.replace('-', ' ').title()}", barred[skill])
            for number, skill in enumerate(terms.skills, 1)
        )
    )
    for value in dict.fromkeys(terms.starting_skills):
        wanted = min(terms.starting_skills.count(value), len(open_to_you) - len(skills))
        free = [skill for skill in open_to_you if skill not in skills]
        while wanted:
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
