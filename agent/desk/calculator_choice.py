"""Which calculators answer a reading, and what is assumed where it leaves something open."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from agent.desk.question_cleanup import VOCABULARY
from agent.desk.question_form import ANY_SKILL, UNTRAINED, QuestionForm
from agent.desk.tools import Calculator, Desk, Missing, calculate, tools_for
from agent.desk.tools.character_legality import MayTry, StartingGear
from agent.desk.tools.lookups import Entries
from agent.desk.tools.plain_dice_odds import BareDice
from agent.desk.tools.special_attacks import skill_for
from agent.desk.tools.special_sheet import Learning
from agent.desk.yes_no_answers import settled_points
from rules import content
from rules.base_types import RANGES, title
from rules.queries import special, two_d6

ATTACKS = (*special.TARGETED, "big-guns", "throwing", "guns", "heavy-weapons")
ROLLS = ("chance", "aim-or-twice", "may-try")
_SPECIAL_ROLLS = {str(k): v for k, v in (special.CHALLENGE_ROLLS | special.UNLISTED_ROLLS).items()}
_DOUBLED = {one: task for task, (one, other, _) in special.UNLISTED_ROLLS.items() if one == other}
_ANY_ROLL = 100


def tasks(rules: str) -> list[str]:
    """What may be rolled: under 2d6 a skill or a characteristic, and otherwise a task."""
    skills_and_stats = dict.fromkeys((*two_d6.SKILLS, *two_d6.SKILLS.values()))
    return [*(skills_and_stats if rules == "2d6" else _SPECIAL_ROLLS)]


def task_named(name: str, rules: str) -> str:
    """The task for a deed, a skill or a stat."""
    if rules == "2d6":
        return {str(task): rolled for task, rolled in two_d6.TASKS.items()}.get(name, name)
    by_skill = {skill: task for task, skill in reversed(two_d6.TASKS.items())}
    others = by_skill | _DOUBLED | {"explosives": "traps", "charisma": "speech"}
    return name if name in _SPECIAL_ROLLS else others.get(name, name)


def rolled_stats(task: str, rules: str) -> tuple[str, ...]:
    if rules == "special":
        return _SPECIAL_ROLLS[task][:2] if task in _SPECIAL_ROLLS else ()
    return (two_d6.SKILLS.get(task, task),) if rules == "2d6" and task else ()


def rolled_skill(task: str, rules: str) -> str | None:
    if rules == "special":
        return _SPECIAL_ROLLS[task][2] if task in _SPECIAL_ROLLS else None
    return task if task in two_d6.SKILLS else None


def skill_of(r: QuestionForm, desk: Desk) -> str | None:
    """The skill that the roll calls for. That of a throw depends on what is thrown."""
    if r.task == "throwing" and r.item:
        return skill_for(desk.item(r.item))
    return rolled_skill(r.task, r.rules)


def with_assumptions(r: QuestionForm, desk: Desk) -> QuestionForm:
    """A SPECIAL skill that nothing speaks of is taken as held, unless others are listed."""
    skill = skill_of(r, desk) if {*ROLLS, "wear"} & {*r.asks} else None
    is_open = not (r.people or desk.character or r.skills.keys() & {skill, ANY_SKILL})
    if not (skill and r.rules == "special" and is_open):
        return r
    needed = _tier_needed(r, desk)
    is_barred = Learning(skill=skill, tier=needed, stats=r.stats).problem(desk)
    lists_others = any(n > 0 for name, n in r.skills.items() if name != "sneak" or not r.unseen)
    tier = UNTRAINED if is_barred or lists_others else needed
    return r.changed(skills=r.skills | {skill: tier}, assumed=(*r.assumed, f"skills.{skill}"))


def _tool(tool: str, r: QuestionForm, **own: Any) -> Calculator:
    """A calculator takes each field from `own`, or else from the reading."""
    if not (kind := tools_for(r.rules).get(tool)):
        raise Missing("a question that these rules cover")
    said = r.model_dump(exclude_defaults=True) | {
        "skills": {name: max(0, n) for name, n in r.skills.items() if name != ANY_SKILL},
        "item": r.item or r.armour,
        "weapon": r.item,
        "band": RANGES.index(r.range) if r.range else None,
        "origin": "vault" if r.vault else "wasteland",
        "level": max(r.levels, default=None),
        "grade": r.tier,
    }
    given = {k: v for k, v in (said | own).items() if k in kind.model_fields and v is not None}
    return kind.model_validate(given)


def calculators(ask: str, r: QuestionForm, desk: Desk) -> Iterator[Calculator]:
    """Raises `Missing`, or `ValidationError` for a figure that is out of bounds."""
    held, die = next((max(0, n) for n in r.skills.values()), None), next(iter(r.rolled), None)
    has_stats = desk.who(r.stats).stats.keys() >= {*rolled_stats(r.task, r.rules)}
    if ask in ("chance", "aim-or-twice"):
        for task, each in product(dict.fromkeys((r.task, r.then or r.task)), r.rolled or [None]):
            yield _roll(r.changed(task=task), desk, each, compare=ask == "aim-or-twice")
    elif ask == "may-try":
        roll = _roll(r if has_stats or r.rules == "2d6" else r.changed(target=10), desk)
        yield MayTry(roll=roll, has_odds=has_stats)
    elif ask in ("damage", "bleeding"):
        yield _wound(ask, r, desk)
    elif ask == "critical":
        wanted = r.outcome if r.outcome not in ("success", "failure") else None
        on_the_table = {"wanted": wanted, "is_critical": r.critical} if wanted else {}
        wound = r.wound or (desk.item(r.item).wound if r.item else None)
        shot = _roll(r, desk) if r.how_many == "each" and has_stats and r.task in ATTACKS else None
        yield _tool(ask, r, wound=wound, luck_roll=die, attack=shot, **on_the_table)
    elif ask == "wear" and r.stats and r.task != "repair":
        yield _roll(r if r.task in ATTACKS else r.changed(task="small-guns"), desk, die, wear=True)
    elif ask == "wear":
        tier = max(0, r.skills.get("repair", 1)) if r.task == "repair" else None
        yield _tool(ask, r, taken=r.strikes, rolled=None if r.stats else die, repair_tier=tier)
    elif ask == "may-learn":
        for skill, tier in (r.skills or {rolled_skill(r.task, r.rules) or "skill": 1}).items():
            yield _tool("learn", r, skill=skill, tier=max(tier, r.tier or 1))
    elif ask == "may-start-with":
        yield StartingGear(item=r.item or r.armour, stats=r.stats or {"score": r.score or 0})
    elif ask == "legal-build":
        skills = {name: n for name, n in r.skills.items() if n >= 0 and name != ANY_SKILL}
        yield _tool("legal", r, stats=r.stats, skills=skills)
    elif ask == "figures":
        yield from (_tool("lookup", r, thing=each) for each in (r.item, r.armour, r.foe) if each)
    elif ask == "training-cost" and r.levels:
        what = "characteristic" if r.task in desk.rules.CREATION.stats else "skill"
        starts = r.levels[:-1] or (r.levels[0] - 1, *r.skills.values(), *r.stats.values())
        yield _tool("training", r, what=what, start=min(starts), goal=r.levels[-1])
    elif ask == "bare-dice" and r.count is not None:
        low = 0 if r.how_many == "at most" else r.count
        yield BareDice(low=low, high=_ANY_ROLL if r.how_many == "at least" else r.count)
    elif ask == "rule":
        lead = next((p.answer for p in settled_points(r.rules) if p.question == r.point), "")
        is_sure = "entries" not in r.assumed
        yield Entries(ids=r.entries, unheard=r.ignored, is_sure=is_sure, lead=lead)
    elif ask in ("training-cost", "bare-dice"):
        raise Missing("the number in question")
    else:
        scores = [r.score] if r.score is not None else []
        scores += [who.stats.get("dexterity", 0) for who in r.people[1:]]
        haggled = r.margin is not None or bool({r.task, *r.skills} & {"barter", "speech"})
        own: dict[str, Any] = {"tier": held, "stat": r.task, "lost": sum(r.damage) or None}
        own |= {"nights": r.days, "scores": scores, "count": r.quantity, "haggled": haggled}
        own |= {"levels": r.levels[-2:]} if ask in ("level", "skill-picks") else {}
        yield _tool(r=r, **own | VOCABULARY["asks"][ask][2])


def _roll(r: QuestionForm, desk: Desk, die: int | None = None, **own: Any) -> Calculator:
    own |= {"rolled": die, "tries": 1 if r.rolled else r.tries}
    if r.rules == "2d6":
        return _two_d6_roll(r, desk, own)
    if r.rules != "special":
        return _tool("check", r, task=r.task or None)
    task = r.task or (("sneak" if r.skills else "luck") if r.target is not None else "")
    if not task:
        raise Missing("the task, such as an easy lock or a shot", "challenge-rolls")
    skill, needed = skill_of(r.changed(task=task), desk), _tier_needed(r, desk)
    skills = {name: max(0, n) for name, n in r.skills.items() if name != ANY_SKILL}
    skills |= {skill: max(0, r.skills[ANY_SKILL])} if skill and ANY_SKILL in r.skills else {}
    if skill and f"skills.{skill}" in r.assumed:
        own["otherwise"] = {skill: 0 if skills[skill] else needed}
    own |= {"task": task, "skills": skills, "grade": needed}
    if task not in ATTACKS:
        return _tool("check", r, **own)
    twice = own["tries"] == 2 and not r.aimed
    mode = "compare" if own.get("compare") else "aimed" if r.aimed else "twice" if twice else "once"
    own["tries"] = 1 if mode in ("compare", "twice") else own["tries"]
    if task == "throwing" and r.item and desk.item(r.item).task != task:
        own["weapon"] = "throwing-spear" if desk.item(r.item).wound == "sharp" else "rock"
    elif not r.item and desk.character and desk.item(desk.character.weapon).task == task:
        own["weapon"] = desk.character.weapon
    return _tool("attack", r, mode=mode, **own)


def _tier_needed(r: QuestionForm, desk: Desk) -> int:
    recipes = content.catalogue(r.rules).recipes
    charisma = desk.who(r.stats).stats.get("charisma")
    if r.purpose == "craft" and r.item in recipes:
        return recipes[r.item].grade
    if r.item and (item := desk.item(r.item)).task == r.task:
        return item.grade
    if r.listener is not None and charisma is not None and r.task == "speech":
        return special.speech_tier(charisma, r.listener)
    return desk.stake_grade(r.caps) if r.task == "gambling" and r.caps else r.tier or 1


def _two_d6_roll(r: QuestionForm, desk: Desk, own: dict[str, Any]) -> Calculator:
    task = "endurance" if r.down else r.task
    skill, (stat, *_) = rolled_skill(task, r.rules), (*rolled_stats(task, r.rules), "")
    if not stat and len(r.stats) > 1:
        raise Missing("the task, or which characteristic is rolled", "skill-checks")
    stat = stat or next(iter(r.stats), "")
    score = r.stats.get(stat, r.score)
    if score is None and r.stats and r.score_modifier is None and not desk.character:
        raise Missing(f"{title(stat)}, which that is rolled with", "skill-list")
    value = r.skills.get(skill or "", r.skills.get(ANY_SKILL))
    if skill and value is None and not (desk.character or r.total or r.modifier is not None):
        raise Missing(f"their {title(skill)}, or to know that they are untrained", "skill-checks")
    is_a_weapon = bool(r.item) and desk.item(r.item).kind == "weapon"
    own |= {"characteristic": stat, "score": score, "skill": skill, "weapon": r.item * is_a_weapon}
    own |= {"untrained": True} if value == UNTRAINED else {"value": value}
    return _tool("check", r, **own | ({"difficulty": "routine"} if r.down else {}))


def _wound(ask: str, r: QuestionForm, desk: Desk) -> Calculator:
    first, *later = r.damage or (None,)
    if r.rules == "2d6":
        margin = r.total - two_d6.TARGET if r.total else None
        if r.rolled and r.stats and (check := calculate(_roll(r, desk), desk).check):
            margin = r.rolled[0] + check.bonus - (check.target or 0)
        margin = r.margin if r.margin is not None else margin
        return _tool(ask, r, dice=first, protection=r.threshold, margin=margin)
    own: dict[str, Any] = {"damage": first, "later_hits": later, "other_wounds": later}
    if ask == "bleeding" and r.item and desk.item(r.item).wound != "sharp":
        own["stats"] = {"strength": 1} | r.stats  # it makes no difference
    if r.foe and not (r.armour or r.threshold is not None or r.hp):
        foe = desk.foe(r.foe)
        own |= {"armour": foe.armour, "hp": foe.hp or desk.rules.hit_points(foe.stats, 0)}
    return _tool(ask, r, hits=r.tries, worn=r.strikes, **own)
