"""Reading a SPECIAL challenge roll or attack out of a question."""

from typing import Any

from agent.desk.reading import common
from agent.desk.reading.common import Calls
from agent.desk.reading.question import Question
from agent.desk.tools import Desk
from agent.desk.tools.base import title
from agent.desk.tools.special_rolls import Attack, Attempt
from rules import content
from rules.special.checks import MISSING_PERK, speech_tier
from rules.special.combat import TARGETED
from rules.special.tables import CHALLENGE_ROLLS, UNLISTED_ROLLS, C

_ATTACKS = (*TARGETED, "big-guns", "throwing")
_BANDS = ("contact", "short", "intermediate", "long", "very-long")
_ROLLS: dict[str, tuple[str, str, str | None]] = {**CHALLENGE_ROLLS, **UNLISTED_ROLLS}  # type: ignore[dict-item]
_DOUBLED = {first: task for task, (first, second, _) in UNLISTED_ROLLS.items() if first == second}


def rolls(q: Question, desk: Desk, *, only_if_asked: bool) -> Calls:
    """With another question in hand, a roll is worked out only if it can be and is wanted."""
    known = desk.who(q.stats).stats
    if not (known or q.gives("target")):
        return
    tasks = _tasks(q, desk)
    able = [task for task in tasks if all(stat in known for stat in _stats(q, task))]
    able = tasks if q.gives("target") else able
    wanted = q.says("odds", "rolling", "aim", "twice")
    if q.says("crit", "murder"):
        wanted = q.says("hitting", "aim") and not q.says("per-attack") and not q.gives("rolled")
    if only_if_asked and not (able and wanted):
        return
    for task in able[:3] or tasks[:1]:
        yield attack(q, desk, task) if task in _ATTACKS else _attempt(q, desk, task)


def attack(q: Question, desk: Desk, task: str) -> Attack:
    weapon = q.item("weapon")
    if not weapon and desk.character and desk.item(desk.character.weapon).task == task:
        weapon = desk.item(desk.character.weapon)
    if weapon and task == "throwing" and weapon.task != task:
        weapon = desk.item("throwing-spear" if weapon.wound == "sharp" else "rock")
    task = str(weapon.task) if weapon else task
    skill: str | None = task
    if task == "throwing":
        skill = "explosives" if weapon and weapon.blast else None
        skill = "melee" if weapon and weapon.wound == "sharp" else skill
    needed = weapon.grade if weapon else q.take("grade") or 1
    band = q.which(*reversed(_BANDS))
    twice = q.says("twice") or q.take("shots", "tries") == 2
    mode = "both" if q.says("both") else "twice" if twice else "once"
    if q.says("aim"):
        mode = (
            "compare"
            if twice or "aim or" in q.text or (q.says("either") and not q.gives("rolled"))
            else "aimed"
        )
    q.take("shots", "tries") if twice else None
    fields = _roll(q, desk, skill, needed)
    if q.says("unseen", "murder") and "sneak" not in fields["skills"] and "sneak attack" in q.text:
        fields["skills"]["sneak"] = 2
        q.assume("I assumed Sneak T2, which a sneak attack needs.")
    own = {
        "weapon": weapon.id if weapon else "",
        "task": task,
        "grade": needed,
        "band": _BANDS.index(band) if band else None,
        "mode": mode,
        "cover": q.says("cover"),
        "unseen": q.says("unseen", "murder"),
    }
    return Attack.model_validate(fields | own)


def _tasks(q: Question, desk: Desk) -> list[str]:
    if q.says("craft") and not q.says("gather"):
        recipe = content.catalogue(desk.rules.NAME).recipes.get(q.items[0].id) if q.items else None
        crafts = [
            s for s in (*q.skills, *q.lacks) if s in ("repair", "science", "survival", "medicine")
        ]
        return [recipe.task if recipe else crafts[0] if crafts else "repair"]
    named = [s for s in (*q.skills, *sorted(q.lacks)) if s not in q.held]
    of_skill = [{"explosives": "traps"}.get(s, s) for s in (*named, *sorted(q.held))]
    deeds = [task for task in q.tasks if task not in _ATTACKS and task in CHALLENGE_ROLLS]
    blows = [task for task in q.tasks if task in _ATTACKS]
    weapon, aid = q.item("weapon"), q.item("aid")
    fighting = blows or q.says("aim", "twice", "hitting", "unseen")
    if fighting and "steal" not in deeds:
        deeds = [task for task in deeds if task != "sneak" or "sneak past" in q.text]
    if not deeds and aid and aid.task:
        deeds = ["medicine"]
    if not deeds and q.item("trap"):
        deeds = ["traps"]
    if deeds and not (blows and weapon):
        return deeds + blows[:1] * ("or" in q.text.split())
    if "throwing" in blows:
        return ["throwing"]
    if weapon:
        return [str(weapon.task)]
    arms = [task for task in of_skill if task in _ATTACKS]
    if "small-guns" in blows:
        return [task for task in arms if task not in ("melee", "unarmed")][:1] or ["small-guns"]
    if blows or (fighting and arms):
        return blows[:1] or arms[:2]
    if unlisted := [task for task in q.tasks if task in UNLISTED_ROLLS]:
        return unlisted[:1]
    if q.says("gather"):
        return [task for task in of_skill if task == "survival"] or ["prospecting"]
    if fighting and desk.character:
        return [str(desk.item(desk.character.weapon).task)]
    if fighting:
        return ["melee" if "strength" in q.stats and "perception" not in q.stats else "small-guns"]
    if of_skill:
        return of_skill[: len(named) or 2]
    if q.says("healing") and "intelligence" in q.stats:
        return ["medicine"]
    if q.gives("target"):
        return ["small-guns" if q.says("untrained") else "luck"]
    tested = q.named_stats or (list(q.stats) if len(q.stats) == 1 else [])
    if tested and q.says("odds", "rolling") and not q.says("crit"):
        return [_DOUBLED.get(tested[0], "speech")]
    return []


def _purpose(q: Question, task: str) -> str:
    if q.says("gather") and task in ("survival", "prospecting"):
        return "harvest" if task == "survival" else ""
    return "craft" if q.says("craft") else ""


def _stats(q: Question, task: str) -> tuple[str, ...]:
    return _ROLLS[{"craft": "repair", "harvest": "prospecting"}.get(_purpose(q, task), task)][:2]


def _attempt(q: Question, desk: Desk, task: str) -> Attempt:
    tool, purpose = q.item("aid", "trap"), _purpose(q, task)
    needed = common.grade(q) or (tool.grade if tool else None)
    if purpose == "craft" and q.items:
        recipe = content.catalogue(desk.rules.NAME).recipes.get(q.items[0].id)
        needed = recipe.grade if recipe else needed
    listener = None
    if task == "speech" and (own := desk.who(q.stats).stats.get(C)) is not None:
        gaps = {"lower": -1, "equal": 0, "higher": 1}
        gap = q.which(*gaps)
        listener = q.take(C, "loose") if q.gives(C, "loose") else own + gaps[gap] if gap else None
        needed = None if listener is None else speech_tier(own, listener)
        if listener is None and "speech" not in q.lacks and not q.says("untrained"):
            q.assume("I assumed a listener whose Charisma is within the speaker's tier.")
    skill = _ROLLS[task][2]
    own_fields = {
        "task": task,
        "grade": needed or 1,
        "purpose": purpose,
        "listener": listener,
        "helped": q.says("helped"),
        "tries": q.take("tries") or (2 if q.says("twice") else 1),
    }
    return Attempt.model_validate(_roll(q, desk, skill, needed or 1) | own_fields)


def _roll(q: Question, desk: Desk, skill: str | None, needed: int) -> dict[str, Any]:
    skills = {name: tier for name, tier in q.skills.items() if tier is not None}
    if skill:
        skills |= _tier(q, desk, skill, needed)
    rolled = q.take("rolled", "die", "got")
    if rolled is None and not q.says("odds") and q.says("rolling", "hitting"):
        rolled = q.take("loose")
    return {
        "stats": q.stats,
        "skills": skills,
        "modifier": sum(q.take_all("bonus")),
        "crippled_arms": q.take("arms") or (2 if q.says("arms") else int(q.says("arm"))),
        "target": None if len(q.stats) > 1 else q.take("target"),
        "rolled": None if q.says("crit") else rolled,
    }


def _tier(q: Question, desk: Desk, skill: str, needed: int) -> dict[str, int]:
    """The tier held. Where the question does not say, the answer says what was assumed."""
    if skill in q.lacks:
        return {skill: 0}
    if (tier := q.skills.get(skill)) is not None:
        return {skill: tier}
    if q.says("untrained") and not (q.lacks or skill in q.held):
        return {skill: 0}
    if (tier := q.take("tier", "skill")) is not None:
        return {skill: tier}
    stated = skill in q.held or q.says("trained")
    if desk.character and not stated:
        return {}
    name = f"{title(skill)} T{needed}"
    others = q.held - {skill}
    if skill not in q.skills and not stated and others and (len(q.skills) > 1 or "only" in q.text):
        q.assume(f"{title(skill)} is not among the skills given. With {name}, add {-MISSING_PERK}.")
        return {skill: 0}
    if not q.gives("target") and (needed > 1 or not (stated or skill in q.skills)):
        q.assume(f"I assumed {name}. Without it, take {-MISSING_PERK} off the target.")
    return {skill: needed}
