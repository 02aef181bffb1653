"""Choosing the calculators for a question about the 2d6 rules."""

import re
from typing import cast

from agent.desk.reading import common
from agent.desk.reading.common import Calls
from agent.desk.reading.question import Question
from agent.desk.tools import Calculator, Desk, Missing
from agent.desk.tools.base import title
from agent.desk.tools.two_d6 import Attempt, Damage, Derived, Training
from rules import content
from rules.base import Task
from rules.two_d6.checks import TARGET, UNTRAINED
from rules.two_d6.tables import CRAFT_GRADES, DEX, DIFFICULTIES, END, SKILLS, STR, TASKS

_FACES = re.compile(
    r"\b(rolled|rolls|got|dice \w+|threw) (?:an? )?([1-6])(?: and |\+| \+ |, ?| & )(?:an? )?([1-6])\b(?! ?(?:str|dex|end|int|cha|skill|for|from|mod))"
)
_SKILL_LEVEL = re.compile(r"\blevel (\d)\b")


def prepare(text: str) -> str:
    """Two faces make one roll, and with no levels here, 'level 2' is a skill's value."""
    text = _FACES.sub(lambda m: f"rolled {int(m[2]) + int(m[3])}", text)
    return _SKILL_LEVEL.sub(r"t\1", text)


def calculators(q: Question, desk: Desk) -> list[Calculator]:
    if common.is_build(q, desk):
        return [common.build(q, desk)]
    if training := list(_training(q)):
        return training
    damage = list(_damage(q))
    others = [*_sheet(q, desk), *damage, *common.prices(q, desk, "barter"), *common.crafting(q)]
    asked = q.says("odds") or (
        q.says("rolling")
        and not damage
        and (q.stats or q.gives("skill"))
        and (q.skills or q.tasks or q.gives("skill") or q.which(*DIFFICULTIES))
    )
    return [*(_check(q, desk) if asked or not others else ()), *others]


def _sheet(q: Question, desk: Desk) -> Calls:
    known = desk.who(q.stats).stats
    is_check = (
        q.says("odds", "untrained")
        or q.skills
        or q.gives("skill", "bonus")
        or q.which(*DIFFICULTIES)
        or (q.says("rolling") and re.search(r"pass|fail|succe|need|make it", q.text))
    )
    if q.says("modifier") and not is_check and not q.gives("mod"):
        scores = q.take_all("score", "loose", "rolled", "got", "dealt", *q.stats)
        if scores or q.stats or (desk.character and q.named_stats):
            yield Derived(wanted="modifiers", stats=q.stats, scores=tuple(scores))
    if q.says("initiative") and DEX in known:
        yield Derived(wanted="initiative", stats=q.stats, scores=tuple(q.take_all(DEX, "loose")))
    if q.says("movement") and (DEX in known or STR in known) and not (q.items or is_check):
        yield Derived(wanted="movement", stats=q.stats)
    healing = q.says("healing") and not (q.item("aid") or is_check)
    if q.says("hp") and known and not q.gives("hp") and (STR in q.stats or not healing):
        yield Derived(wanted="hit-points", stats=q.stats)
    if healing and END in known:
        yield Derived(
            wanted="healing", stats=q.stats, nights=q.take("days") or 1, nursed=q.says("nursed")
        )


def _training(q: Question) -> Calls:
    if not q.says("training") or q.says("odds", "untrained") or q.gives("rolled"):
        return
    values = [n for n in q.skills.values() if n is not None]
    values = [*q.stats.values(), *values, *q.take_all("skill", "tier", "score", "loose")]
    if values:
        start, goal = min(values), max(values)
        if start == goal:
            start, goal = (goal - 1, goal) if f"to {goal}" in q.text else (start, start + 1)
            q.assume(f"I assumed a rise from {start} to {goal}.")
        is_score = q.stats or q.named_stats or q.gives("score") or "stat" in q.text
        yield Training(what="characteristic" if is_score else "skill", start=start, goal=goal)


def _damage(q: Question) -> Calls:
    armoured = q.item("armour") or q.gives("threshold")
    struck = armoured or q.gives("margin", "total", "damage")
    if not struck or not (q.item("weapon", "trap") or q.gives("damage")) or q.says("price"):
        return
    if q.says("odds") and not q.says("damage"):
        return
    margin, dice = q.take("margin"), q.take("damage")
    if margin is None and q.gives("total"):
        margin = max(0, (q.take("total") or 0) - TARGET)
    if margin is None:
        q.assume("Add however much the attack beat 8 by: I assumed 0.")
    elif dice is None:
        dice = q.take("rolled", "die", "got")
    yield Damage(
        weapon=q.item_id("weapon", "trap"),
        margin=margin or 0,
        armour=q.item_id("armour"),
        protection=q.take("threshold"),
        dice=dice,
    )


def _check(q: Question, desk: Desk) -> Calls:
    values = [n for n in q.skills.values() if n is not None]
    difficulty = q.which(*reversed(DIFFICULTIES))
    numbers = q.gives(
        "skill", "tier", "mod", "bonus", "rolled", "die", "got", "total", "score", "target"
    )
    on_sheet = desk.character and (q.tasks or q.skills or q.named_stats or q.says("hitting"))
    if not (
        q.stats
        or values
        or numbers
        or on_sheet
        or (q.says("odds") and (difficulty or q.says("untrained", "rolling") or q.gives("loose")))
    ):
        return
    if not (
        q.says("odds", "rolling", "hitting", "untrained")
        or q.tasks
        or q.skills
        or q.lacks
        or numbers
        or difficulty
    ):
        return
    weapon = q.item("weapon")
    if not weapon and desk.character and q.says("hitting") and not q.tasks:
        weapon = desk.item(desk.character.weapon)
    tested = _tested(q, weapon.task if weapon else None)
    skill = tested if tested in SKILLS else ""
    if q.says("craft") and not difficulty:
        recipe = content.catalogue(desk.rules.NAME).recipes.get(q.items[0].id) if q.items else None
        difficulty = CRAFT_GRADES[(recipe.grade if recipe else common.grade(q) or 1) - 1]
        weapon, skill = None, TASKS[recipe.task] if recipe else "repair"
    stat, modifier = _characteristic(q, SKILLS.get(skill, tested)), q.take("mod")
    score = q.stats[stat] if stat in q.stats else q.take("score")
    value = q.skills.get(skill)
    value = q.take("skill", "tier") if value is None else value
    untrained = value is None and (skill in q.lacks or q.says("untrained"))
    if untrained and tested and not skill and "untrained" not in q.text:
        untrained = False  # no skill covers it, so none can be lacking
    if value == UNTRAINED:
        value, untrained = None, True
    if value is None and not untrained and not desk.character:
        if skill in q.skills or q.says("trained"):
            value = 0
            q.assume("No skill value was given, so I assumed 0.")
        elif skill:
            value = 0
            q.assume(
                f"I assumed {title(skill)} 0, or that no skill applies. Untrained is {UNTRAINED}."
            )
    bonus, total = sum(q.take_all("bonus")), q.take("total")
    rolled = q.take("rolled", "die", "got")
    target = q.take("target")
    if q.says("odds") and target is None and not q.stats:
        target, rolled = rolled or q.take("loose"), None
    elif rolled is None and total is None and re.search("pass|fail|succe|make it|enough", q.text):
        rolled = q.take("loose")
    if rolled is not None and rolled > 12:
        total, rolled = rolled, None
    if TARGET in q.figures.get("loose", []):
        q.figures["loose"].remove(TARGET)
    if (
        score is None
        and modifier is None
        and total is None
        and not desk.character
        and not bonus
        and q.cues.get("modifier") is not False
    ):
        q.assume("No characteristic was given, so I counted its modifier as +0.")
    if weapon and q.gives("metres"):
        q.assume(f"The {weapon.name} has a range of {weapon.range} m.")
    yield Attempt.model_validate(
        {
            "characteristic": stat,
            "score": score,
            "score_modifier": modifier,
            "skill": skill,
            "value": value,
            "untrained": untrained,
            "difficulty": difficulty or "average",
            "modifier": bonus,
            "target": target,
            "tool": "makeshift"
            if q.says("makeshift") and not bonus
            else "good" * (q.says("good-tool") and not bonus),
            "helped": q.says("helped") and not bonus,
            "weapon": weapon.id if weapon else "",
            "metres": q.take("metres") if weapon else None,
            "cover": q.says("cover"),
            "unseen": q.says("unseen") and skill in ("guns", "melee", "heavy-weapons"),
            "rolled": rolled,
            "total": total if rolled is None else None,
            "tries": q.take("tries") or 1,
        }
    )


def _tested(q: Question, weapon: Task | None) -> str:
    """The skill or characteristic that is being rolled, if the question shows one."""
    deeds = [TASKS[cast("Task", task)] for task in (*filter(None, [weapon]), *q.tasks)]
    named = [*q.skills, *sorted(q.lacks)]
    if agreed := [name for name in deeds if name in named]:
        return agreed[0]
    if len(named) == 1 and not weapon:
        return named[0]
    return next(iter(deeds + named), "")


def _characteristic(q: Question, usual: str) -> str:
    """The asker's choice stands: the source ties no skill to a characteristic."""
    if named := [stat for stat in q.named_stats if stat in q.stats or not q.stats]:
        return named[0]
    if usual in q.stats or not q.stats:
        if len(q.stats) > 1:
            q.assume(f"I used {usual.title()}, as our own skill list does.")
        return usual
    if len(q.stats) > 1:
        raise Missing(usual.title() or "to know which characteristic applies", "skill-checks")
    (given,) = q.stats
    if usual:
        q.assume(f"I used {given.title()}, as given. Our own list would use {usual.title()}.")
    return given
