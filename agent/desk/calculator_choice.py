"""Which calculators answer a reading, and what is assumed where it leaves something open."""

from collections.abc import Callable, Iterator
from typing import Any

from pydantic import ValidationError

from agent.desk.question_form import ANY_SKILL, UNTRAINED, QuestionForm
from agent.desk.tools import Calculator, Desk, Missing, calculate, tools_for
from agent.desk.tools.character_legality import MayTry, StartingGear
from agent.desk.tools.lookups import Entries
from agent.desk.tools.plain_dice_odds import BareDice
from agent.desk.tools.special_attacks import SpecialAttack, skill_for
from agent.desk.tools.special_sheet import Learning
from agent.desk.yes_no_answers import settled_points
from rules import content
from rules.base_types import RANGES, title
from rules.queries import special, two_d6

ATTACKS = (*special.TARGETED, "big-guns", "throwing", "guns", "heavy-weapons")
ROLLS = ("chance", "aim-or-twice", "may-try")
_SPECIAL_ROLLS = {str(k): v for k, v in (special.CHALLENGE_ROLLS | special.UNLISTED_ROLLS).items()}
_DOUBLED = {one: task for task, (one, other, _) in special.UNLISTED_ROLLS.items() if one == other}
_DERIVED = {
    "hit-points": "hit-points",
    "hit-points-a-level": "level-gain",
    "healing": "healing",
    "throwing-range": "throwing",
    "modifier": "modifiers",
    "initiative": "initiative",
    "movement": "movement",
}
_ANY_ROLL = 100
Calls = Iterator[Calculator]


def tasks(rules: str) -> list[str]:
    """What may be rolled: under 2d6 a skill or a characteristic, and otherwise a task."""
    return (
        [*two_d6.SKILLS, *dict.fromkeys(two_d6.SKILLS.values())]
        if rules == "2d6"
        else [*_SPECIAL_ROLLS]
    )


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
    if not skill or r.rules != "special" or r.people or desk.character:
        return r
    if skill in r.skills or ANY_SKILL in r.skills:
        return r
    needed = _tier_needed(r, desk)
    barred = Learning(skill=skill, tier=needed, stats=r.stats).problem(desk)
    tier = (
        UNTRAINED
        if barred
        or max((n for k, n in r.skills.items() if k != "sneak" or not r.unseen), default=0) > 0
        else needed
    )
    return r.changed(skills=r.skills | {skill: tier}, assumed=(*r.assumed, f"skills.{skill}"))


def calculators(r: QuestionForm, desk: Desk) -> list[Calculator]:
    """Raises `Missing`, or `ValidationError` for a figure that is out of bounds."""
    return [call for ask in r.asks for call in _CALLS.get(ask, _simple)(ask, r, desk)]


def is_complete(r: QuestionForm, desk: Desk) -> bool:
    try:
        calls = calculators(with_assumptions(r, desk), desk)
    except (Missing, ValidationError):
        return False
    needs_a_sheet = {*ROLLS} & {*r.asks} and not (r.stats or r.target or r.score)
    return not needs_a_sheet and all(calculate(each, desk).computed for each in calls)


def _tool(name: str, r: QuestionForm, **fields: Any) -> Calculator:
    """A calculator takes the reading's fields that have the names of its own, and then these."""
    if not (tool := tools_for(r.rules).get(name)):
        raise Missing("a question that these rules cover")
    shared = r.model_dump(exclude_defaults=True, exclude={"damage", "rolled", "tries", "unread"})
    shared |= {
        "skills": {name: max(0, n) for name, n in r.skills.items() if name != ANY_SKILL},
        "weapon": r.item,
        "band": RANGES.index(r.range) if r.range else None,
        "origin": "vault" if r.vault else "wasteland",
        "grade": r.tier,
    }
    given = {k: v for k, v in (shared | fields).items() if k in tool.model_fields and v is not None}
    return tool.model_validate(given)


def _simple(ask: str, r: QuestionForm, desk: Desk) -> Calls:
    thing, level = r.item or r.armour, max(r.levels, default=None)
    held = next((max(0, n) for n in r.skills.values()), None)
    if ask in _DERIVED:
        scores = [r.score] if r.score is not None else []
        scores += [who.stats.get("dexterity", 0) for who in r.people[1:]]
        yield _tool(
            "derived",
            r,
            wanted=_DERIVED[ask],
            lost=sum(r.damage) or None,
            nights=r.days,
            scores=scores,
        )
    elif ask in ("level", "skill-picks"):
        yield _tool("levels", r, levels=r.levels[-2:], picks=ask == "skill-picks")
    elif ask == "may-learn":
        for skill, tier in (r.skills or {rolled_skill(r.task, r.rules) or "skill": 1}).items():
            yield _tool("learn", r, skill=skill, tier=max(tier, r.tier or 1), level=level)
    elif ask in ("may-use", "in-range"):
        yield _tool("handling", r, item=thing, tier=held)
    elif ask == "may-start-with":
        yield StartingGear(item=thing, stats=r.stats or {"score": r.score or 0})
    elif ask == "legal-build":
        held_skills = {name: n for name, n in r.skills.items() if n >= 0 and name != ANY_SKILL}
        yield _tool("legal", r, stats=r.stats, skills=held_skills, level=level, unread=r.unread)
    elif ask == "price":
        haggler = {"speech" if r.rules == "special" else "barter": held} if held else {}
        haggled = bool(held or r.margin is not None or r.task in ("barter", "speech"))
        yield _tool("price", r, item=thing, count=r.quantity, skills=haggler, haggled=haggled)
    elif ask == "crafting-cost":
        yield _tool("craft", r, item=thing)
    elif ask == "figures":
        yield from (_tool("lookup", r, thing=each) for each in (r.item, r.armour, r.foe) if each)
    elif ask in ("skill-list", "stat-uses"):
        yield _tool("overview", r, stat=r.task if ask == "stat-uses" else "")
    elif ask == "training-cost" and r.levels:
        what = "characteristic" if r.task in desk.rules.CREATION.stats else "skill"
        start = (
            r.levels[0]
            if r.levels[1:]
            else min((r.levels[0] - 1, *r.skills.values(), *r.stats.values()))
        )
        yield _tool("training", r, what=what, start=start, goal=r.levels[-1])
    elif ask == "bare-dice" and r.count is not None:
        low = 0 if r.how_many == "at most" else r.count
        yield BareDice(low=low, high=_ANY_ROLL if r.how_many == "at least" else r.count)
    elif ask == "rule":
        answers = {each.question: each.answer for each in settled_points(r.rules)}
        yield Entries(
            ids=r.entries,
            unheard=r.ignored,
            is_sure="entries" not in r.assumed,
            lead=answers.get(r.point, ""),
        )
    else:
        raise Missing("the number in question")


def _rolls(ask: str, r: QuestionForm, desk: Desk) -> Calls:
    for task in dict.fromkeys((r.task, r.then or r.task)):
        for die in r.rolled or (None,):
            yield _roll(r.changed(task=task), desk, die, compare=ask == "aim-or-twice")


def _may_try(ask: str, r: QuestionForm, desk: Desk) -> Calls:
    has_stats = desk.who(r.stats).stats.keys() >= {*rolled_stats(r.task, r.rules)}
    yield MayTry(
        roll=_roll(r if has_stats or r.rules == "2d6" else r.changed(target=10), desk),
        has_odds=has_stats,
    )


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
    skills = {name: max(0, n) for name, n in r.skills.items()}
    if ANY_SKILL in skills and (tier := skills.pop(ANY_SKILL)) is not None and skill:
        skills[skill] = tier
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


def _wounds(ask: str, r: QuestionForm, desk: Desk) -> Calls:
    first, *later = r.damage or (None,)
    if r.rules == "2d6":
        margin = r.total - two_d6.TARGET if r.total else None
        if r.rolled and r.stats:
            check = calculate(_roll(r, desk, r.rolled[0]), desk).check
            margin = r.rolled[0] + check.bonus - (check.target or 0) if check else None
        margin = r.margin if r.margin is not None else margin
        yield _tool(ask, r, dice=first, protection=r.threshold, margin=margin)
        return
    own: dict[str, Any] = {"damage": first, "later_hits": later, "other_wounds": later}
    if ask == "bleeding" and r.item and desk.item(r.item).wound != "sharp":
        own["stats"] = {"strength": 1} | r.stats  # it makes no difference
    if r.foe and not (r.armour or r.threshold is not None or r.hp):
        foe = desk.foe(r.foe)
        own |= {"armour": foe.armour, "hp": foe.hp or desk.rules.hit_points(foe.stats, 0)}
    yield _tool(ask, r, hits=r.tries, worn=r.strikes, **own)


def _critical(ask: str, r: QuestionForm, desk: Desk) -> Calls:
    wound = r.wound or (desk.item(r.item).wound if r.item else None)
    stats = desk.who(r.stats).stats
    counts_misses = r.how_many == "each" and stats.keys() >= {*rolled_stats(r.task, r.rules)}
    yield _tool(
        ask,
        r,
        wound=wound,
        wanted=r.outcome if r.outcome not in ("success", "failure") else None,
        is_critical=r.critical and r.outcome not in ("success", "failure"),
        luck_roll=r.rolled[0] if r.rolled else None,
        tries=r.tries,
        attack=_roll(r, desk) if counts_misses and r.task in ATTACKS else None,
    )


def _wear(ask: str, r: QuestionForm, desk: Desk) -> Calls:
    thing, task = r.item or r.armour, r.task if r.task in ATTACKS else "small-guns"
    if r.rolled and not r.stats:
        yield _tool(ask, r, item=thing, taken=r.strikes, rolled=r.rolled[0])
    elif r.stats and r.task != "repair":
        shot = _roll(r.changed(task=task), desk, r.rolled[0] if r.rolled else None, wear=True)
        assert isinstance(shot, SpecialAttack)
        yield shot
    else:
        tier = max(0, r.skills.get("repair", 1)) if r.task == "repair" else None
        yield _tool(ask, r, item=thing, taken=r.strikes, repair_tier=tier)


_CALLS: dict[str, Callable[[str, QuestionForm, Desk], Calls]] = {
    "chance": _rolls,
    "aim-or-twice": _rolls,
    "may-try": _may_try,
    "damage": _wounds,
    "bleeding": _wounds,
    "critical": _critical,
    "wear": _wear,
}
