"""Numbers that have no label, and get their meaning from the rest of the question."""

import re

from agent.desk.calculator_choice import task_named
from agent.desk.question_cleanup import Text, vocabulary
from agent.desk.reading.extract_fields import Fields
from agent.desk.reading.intent import cued
from agent.desk.tools import Desk
from agent.desk.tools.special_criticals import first_row
from rules.base_types import RANGES

_SPAN = r"(?:(exactly|nat\w*|at least|at most|under|over) )?(?:an? )?(\d\d?)( ?\+| or \w+)?"
_OF_A_CHECK = {"stats", "skills", "task", "item", "modifier", "difficulty", "tries"}
_MEANINGS = {"critical": "table_roll", "modifier": "score", "level": "xp", "price": "caps"}
_MEANINGS["may-start-with"] = "score"


def place(text: Text, desk: Desk, fields: Fields) -> None:
    said = cued(text)
    if text.says("<odds>") and not {*said} - {"figures"} and not any(map(fields.get, _OF_A_CHECK)):
        _on_the_dice(text, fields)
    if "critical" in said:
        _of_a_critical(text, fields)
    if desk.rules.NAME == "2d6":
        _under_two_d6(text, desk, fields)
    name = next((_MEANINGS[ask] for ask in said if ask in _MEANINGS), None)
    name = "quantity" if name == "caps" and fields.keys() & {"item", "armour"} else name
    loose = list(re.finditer(r"(?<![\w.+-])\d{1,7}(?![\w%])", text.left))
    if name and len(loose) == 1 and not fields.keys() & {name, "stats"}:
        text.strike(*loose[0].span())
        fields[name] = int(loose[0][0])
    if "hit-points" in said and fields.get("levels") and text.take("at (?:the )?start and"):
        fields["levels"] = (0, *fields["levels"])
    if "item" in fields and not fields.keys() & {"range", "metres"} and text.take("<beyond-range>"):
        beyond = desk.item(fields["item"]).range + 1
        name = "metres" if desk.rules.NAME == "2d6" else "range"
        fields[name] = beyond if name == "metres" else RANGES[min(4, beyond)]
        fields["assumed"].append(name)
    if desk.rules.NAME == "special" and text.says("sneak attack") and not desk.character:
        fields["skills"] = {"sneak": 2} | fields.get("skills", {})
    if "damage" in said and fields.get("task") == "unarmed" and "damage" not in fields:
        fields.setdefault("item", "fists")
    is_a_pair = len(fields.get("people", ())) == 2 and not text.says("who|both|each")
    if is_a_pair and fields.get("task") == "speech":
        fields["listener"] = fields.pop("people")[1].stats.get("charisma")
    if "foe" in fields and "stats" not in fields and text.says("<foe-attacks>"):
        foe = desk.foe(fields["foe"])
        weapon = desk.item(fields.setdefault("item", foe.weapon))
        fields["task"] = task_named(str(weapon.task), desk.rules.NAME)
        fields |= {"stats": foe.stats, "skills": foe.skills}


def _on_the_dice(text: Text, fields: Fields) -> None:
    if not (found := text.says(_SPAN)) or ("target" in fields and not found[3]):
        return
    words = f"{found[1]} {found[3]}"
    count = int(found[2]) + {"under": -1, "over": 1}.get(found[1], 0)
    how = "at most" if re.search("most|under|less|lower|below", words) else "exactly"
    how = "at least" if re.search(r"least|over|more|better|higher|above|\+", words) else how
    text.strike(*found.span())
    fields |= {"asks": ["bare-dice"], "how_many": how, "count": count, "rolled": (), "target": None}


def _of_a_critical(text: Text, fields: Fields) -> None:
    if text.says("<odds>") and text.says(r"(?:got|scored|landed|rolled|on|its|after) a crit"):
        fields["critical"] = fields.get("outcome", "success") != "success"
    for outcome, times in (("double", 2), ("triple", 3)):
        if not text.says("<odds>") and text.take(vocabulary()["outcomes"][outcome]):
            fields.setdefault("table_roll", first_row(times))
    is_on_the_table = text.says("table") or fields.keys() & {"wound", "item"}
    if is_on_the_table and fields.get("rolled") and "luck" not in fields.get("stats", ()):
        fields.setdefault("table_roll", fields.pop("rolled")[-1])


def _under_two_d6(text: Text, desk: Desk, fields: Fields) -> None:
    if "range" in fields:
        fields.setdefault("metres", desk.rules.span(RANGES.index(fields.pop("range"))))
    step = text.says(r"(?:(\d\d?) )?(?:up )?to (\d\d?)|new skill")
    if step and "training-cost" in cued(text):
        text.strike(*step.span())
        fields["levels"] = tuple(int(n) for n in step.groups() if n) or (0,)
        if stat := text.says("|".join(desk.rules.CREATION.stats)):
            fields["task"] = stat[0]
    if "item" in fields and (item := desk.item(fields["item"])).kind == "stuff" and item.task:
        fields.setdefault("tool", "good")
    is_damage = text.says(r"rolled \d+ (?:for )?damage") or {"margin", "item"} <= fields.keys()
    if is_damage and "damage" not in fields and fields.get("rolled"):
        fields |= {"rolled": fields["rolled"][:-1], "damage": fields["rolled"][-1:]}
    if len(dice := fields.get("rolled", ())) == 2 and max(dice) <= 6:
        fields["rolled"] = (sum(dice),)
    if fields.get("hp") == 0 and "stats" in fields:
        outcome = "failure" if text.take("dies?|dying|death") else "success"
        fields |= {"asks": ["chance"], "down": True, "hp": None, "outcome": outcome}
        text.take(r"surviv\w+")
