"""Reading a SPECIAL challenge roll or attack out of a question."""

import re
from typing import Any

from agent.desk.reading import common
from agent.desk.reading.common import Calls
from agent.desk.reading.lexicon import lexicon
from agent.desk.reading.question import Question
from agent.desk.tools import Desk
from agent.desk.tools.base import title
from agent.desk.tools.special_rolls import Attack, Attempt, skill_for
from rules.catalogue import Item
from rules.special.checks import MISSING_PERK, speech_tier
from rules.special.combat import TARGETED
from rules.special.tables import CHALLENGE_ROLLS, UNLISTED_ROLLS, C, I, P, S
from rules.world.trade import STAKES

_ATTACKS = (*TARGETED, "big-guns", "throwing")
_BANDS = ("contact", "short", "intermediate", "long", "very-long")
_CRAFTS = ("repair", "science", "survival", "medicine")
_ROLLS = {str(task): roll for task, roll in (CHALLENGE_ROLLS | UNLISTED_ROLLS).items()}
_DOUBLED = {first: task for task, (first, second, _) in UNLISTED_ROLLS.items() if first == second}
_AIMED = 2  # only to recognise it when a question repeats it
_GAPS = {"lower": -1, "equal": 0, "higher": 1}


def rolls(q: Question, desk: Desk, *, only_if_asked: bool) -> Calls:
    """With another question in hand, a roll is worked out only if it can be and is wanted."""
    known = desk.who(q.stats).stats
    if not (known or q.gives("target") or (q.says("formula") and (q.tasks or q.skills))):
        return
    tasks = _tasks(q, desk) or ([] if only_if_asked else _bare_stat(q))
    able = [task for task in tasks if q.gives("target") or known.keys() >= _stats(q, task)]
    wanted = q.says("odds", "rolling", "aim", "twice")
    if q.says("crit", "murder"):
        wanted = q.says("to-hit", "aim") and not q.says("per-attack") and not q.gives("rolled")
    if (only_if_asked and not (able and wanted)) or (q.says("which-skill") and not able):
        return
    for task in able[:3] or tasks[:1]:
        yield attack(q, desk, task) if task in _ATTACKS else _attempt(q, desk, task)


def band(q: Question) -> int | None:
    named = q.which(*reversed(_BANDS))
    return _BANDS.index(named) if named else None


def attack(q: Question, desk: Desk, task: str) -> Attack:
    weapon = _weapon(q, desk, task)
    skill = skill_for(weapon) if weapon else None if task == "throwing" else task
    needed = weapon.grade if weapon else q.take("grade") or 1
    fields = _roll(q, desk, skill, needed)
    if "sneak attack" in q.text and "sneak" not in fields["skills"] and not desk.character:
        fields["skills"]["sneak"] = 2
        q.assume("I assumed Sneak T2, which a sneak attack needs.")
    twice = q.says("twice")
    mode = "both" if q.says("both") else "twice" if twice else "once"
    if q.says("aim"):
        choosing = q.says("either") and not (q.gives("rolled") or q.says("verdict"))
        mode = "compare" if twice or choosing else "aimed"
    own = {
        "weapon": weapon.id if weapon else "",
        "task": task,
        "grade": needed,
        "band": band(q),
        "mode": mode,
        "tries": 1 if twice else q.take("shots", "tries") or 1,
        "cover": q.says("cover"),
        "unseen": q.says("unseen", "murder"),
    }
    if twice:
        q.take_all("shots", "tries", "loose")
    return Attack.model_validate(fields | own)


def _weapon(q: Question, desk: Desk, task: str) -> Item | None:
    in_hand = [desk.item(desk.character.weapon)] if desk.character else []
    named = [item for item in q.items if item.kind == "weapon"]
    if fitting := [item for item in named + in_hand if item.task == task]:
        return fitting[0]
    if named and task == "throwing":
        return desk.item("throwing-spear" if named[0].wound == "sharp" else "rock")
    return next(iter(named), None)


def _tasks(q: Question, desk: Desk) -> list[str]:
    """What is being rolled: a deed if one is described, or else a skill that is named."""
    named = [skill for skill in (*q.skills, *sorted(q.lacks)) if skill not in q.held]
    skills = [{"explosives": "traps"}.get(each, each) for each in (*named, *sorted(q.held))]
    if q.says("gather"):
        return ["survival" if "survival" in (*skills, *q.tasks) else "prospecting"]
    if q.says("craft"):
        recipe = common.recipe(q, desk)
        usual = recipe.task if recipe else "repair"
        crafts = [skill for skill in skills if skill in _CRAFTS]
        return crafts[:1] if crafts and usual not in crafts else [usual]
    unlisted: list[str] = [task for task in q.tasks if task in UNLISTED_ROLLS]
    if deeds := _deeds(q):
        return deeds
    if "notice" not in unlisted and (attacks := _attacks(q, desk, skills)):
        return attacks
    if unlisted and not (named and skills[0] not in _ATTACKS):
        return unlisted[:1]
    if skills:
        return ["barter" if s == "speech" and "barter" in q.text else s for s in skills[:2]]
    if q.says("healing") and I in q.stats:
        return ["medicine"]
    if q.gives("target"):
        return ["small-guns" if q.says("untrained") else "luck"]
    return []


def _bare_stat(q: Question) -> list[str]:
    """'A Strength check' rolls that stat doubled."""
    tested = q.named_stats or list(q.stats if len(q.stats) == 1 else ())
    if tested and q.says("dice", "odds") and not (q.says("crit") or q.strange):
        return [_DOUBLED.get(tested[0], "speech")]
    return []


def _deeds(q: Question) -> list[str]:
    deeds: list[str] = [
        task for task in q.tasks if task in CHALLENGE_ROLLS and task not in _ATTACKS
    ]
    blows = [task for task in q.tasks if task in _ATTACKS]
    if blows and q.item("weapon"):
        return []
    if (blows or q.says("aim", "to-hit", "unseen")) and "sneak past" not in q.text:
        deeds = [task for task in deeds if task != "sneak"]
    aid = q.item("aid")
    return deeds or ["medicine"] * bool(aid and aid.task) or ["traps"] * bool(q.item("trap"))


def _attacks(q: Question, desk: Desk, skills: list[str]) -> list[str]:
    blows = [task for task in q.tasks if task in _ATTACKS]
    arms = [skill for skill in skills if skill in _ATTACKS]
    if "throwing" in blows:
        return ["throwing"]
    if weapons := [str(item.task) for item in q.items if item.kind == "weapon"]:
        return list(dict.fromkeys(weapons))[: 1 + q.says("either")]
    in_hand = [str(desk.item(desk.character.weapon).task)] if desk.character else []
    if "small-guns" in blows:
        guns = [each for each in arms + in_hand if each not in ("melee", "unarmed", "throwing")]
        return guns[:1] or ["small-guns"]
    if blows or not q.says("aim", "twice", "hitting", "unseen"):
        return blows[:1]
    if q.says("twice") and not q.says("aim", "hitting") and skills and not arms:
        return []
    usual = "melee" if S in q.stats and P not in q.stats else "small-guns"
    if not (arms or in_hand):
        q.assume(f"No weapon is named, so I assumed {title(usual)}.")
    return arms[:2] or in_hand or [usual]


def _purpose(q: Question, task: str) -> str:
    if q.says("gather"):
        return "harvest" if task == "survival" else ""
    return "craft" if q.says("craft") else ""


def _stats(q: Question, task: str) -> set[str]:
    like = {"craft": "repair", "harvest": "prospecting"}.get(_purpose(q, task), task)
    return set(_ROLLS[like][:2])


def _attempt(q: Question, desk: Desk, task: str) -> Attempt:
    purpose, listener = _purpose(q, task), _listener(q, desk) if task == "speech" else None
    source = common.recipe(q, desk) if purpose == "craft" else q.item("aid", "trap")
    needed = common.grade(q) or 1
    if source and (purpose or source.task == task):
        needed = source.grade
    elif listener is not None:
        needed = speech_tier(desk.who(q.stats).stats[C], listener)
    elif task == "gambling" and (stake := q.take("caps", "price")):
        needed = min(len(STAKES), 1 + sum(stake > most for most in STAKES))
        q.assume(f"By our house limits, a stake of {stake} calls for tier {needed}.")
    elif task == "speech" and "speech" not in q.lacks and not q.says("untrained"):
        q.assume("I assumed a listener whose Charisma is within the speaker's tier.")
    own = {
        "task": task,
        "grade": needed,
        "purpose": purpose,
        "listener": listener,
        "helped": q.says("helped") and not q.gives("bonus"),
        "tries": q.take("tries") or (2 if q.says("twice") else 1),
    }
    return Attempt.model_validate(_roll(q, desk, _ROLLS[task][2], needed) | own)


def _listener(q: Question, desk: Desk) -> int | None:
    """The listener's Charisma. If theirs was given first, the speaker's is put right."""
    first, second = q.stats.get(C), q.take(C, "loose")
    if first is not None and (second is not None or desk.character):
        other = lexicon().cues["listener"]
        score = rf"(?:(?:{lexicon().stats[C]})\D{{0,4}}{first}|{first} (?:{lexicon().stats[C]}))\b"
        theirs = rf"\b(?:{other})(?: has| with| is| of| at| got|s)* \(?{score}"
        if re.search(rf"{theirs}|\b(?:a|an|the) {score} (?:{other})", q.text):
            del q.stats[C]
            q.stats |= {} if second is None else {C: second}
            return first
    own, gap = desk.who(q.stats).stats.get(C), q.which(*_GAPS)
    if own is None:
        return None
    return own + _GAPS[gap] if second is None and gap else second


def _roll(q: Question, desk: Desk, skill: str | None, needed: int) -> dict[str, Any]:
    skills = {name: tier for name, tier in q.skills.items() if tier is not None}
    otherwise = {}
    if skill and (stated := _stated_tier(q, skill)) is not None:
        skills[skill] = stated
    elif skill and not (desk.character and skill not in q.held):
        skills[skill], other = _likely_tier(q, skill, needed)
        otherwise = {} if other is None else {skill: other}
    lacking = skills.get(skill or "", needed) < needed
    rolled = q.take("rolled", "die", "got")
    if rolled is None and q.says("verdict") and not q.says("odds"):
        rolled = q.take("loose")
    return {
        "stats": q.stats,
        "skills": skills,
        "otherwise": otherwise,
        "every": q.says("all-of"),
        "modifier": q.bonus(MISSING_PERK * lacking, _AIMED * q.says("aim")),
        "crippled_arms": q.take("arms") or (2 if q.says("arms") else int(q.says("arm"))),
        "target": None if len(q.stats) > 1 else q.take("target"),
        "rolled": None if q.says("crit") else rolled,
    }


def _stated_tier(q: Question, skill: str) -> int | None:
    if skill in q.lacks:
        return 0
    if (tier := q.skills.get(skill)) is not None:
        return tier
    if q.says("untrained") and not (q.lacks or skill in q.held):
        return 0
    if (
        skill not in q.skills
        and MISSING_PERK in q.figures.get("bonus", ())
        and not q.says("bonus-cause")
    ):
        return 0
    return q.take("tier", "skill")


def _likely_tier(q: Question, skill: str, needed: int) -> tuple[int, int | None]:
    """The tier to assume and, if there is doubt, the other one for the answer to show."""
    if q.gives("target") or (needed == 1 and (skill in q.skills or q.says("trained"))):
        return needed, None
    if skill in q.skills:
        return 1, needed
    others_listed = q.held and (len(q.skills) > 1 or "only" in q.text)
    return (0, needed) if others_listed else (needed, 0)
