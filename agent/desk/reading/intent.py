"""What a question is after: the task that is rolled, what is asked, and which outcome."""

import re
from typing import get_args

from agent.desk.calculator_choice import ATTACKS, rolled_skill, rolled_stats, task_named
from agent.desk.question_cleanup import VOCABULARY, Text, pattern
from agent.desk.question_form import Outcome, QuestionForm
from agent.desk.reading.extract_fields import Fields
from agent.desk.reading.labelled_numbers import skills_named
from agent.desk.tools import Desk
from agent.desk.tools.special_criticals import first_row
from agent.language import encoder

_CLEAR_TASK = 0.3  # the encoder's similarity
_GUNS = ("small-guns", "energy-weapons", "big-guns", "heavy-weapons", "guns")
_OF_A_CHECK = {"stats", "skills", "task", "item", "modifier", "difficulty", "tries"}
_SPAN = r"(?:(exactly|nat\w*|at least|at most|under|over) )?(?:an? )?(\d\d?)( ?\+| or \w+)?"
_ALONE = 9  # the first so many of the vocabulary's asks are answered by themselves


def choose_task(text: Text, desk: Desk, fields: Fields) -> None:
    """The task that is described, named and has its stats given beats one with less of that."""
    rules, skills = desk.rules.NAME, skills_named(text, desk.rules)
    known = {*fields.get("stats", ()), *(desk.character.stats if desk.character else ())}
    named = [task_named(skill, rules) for skill in skills]
    deeds = [task_named(t, rules) for t, cue in VOCABULARY["tasks"].items() if text.says(cue)]
    item = desk.item(fields["item"]) if "item" in fields else None
    if item and item.task and "throwing" not in deeds:
        deeds = [task_named(item.task, rules), *(each for each in deeds if each not in _GUNS)]
    elif gun := next((each for each in named if each in _GUNS), None):
        deeds = [gun if each in _GUNS else each for each in deeds]  # 'shoots' is said of any gun
    is_an_attack = bool(fields.get("aimed") or fields.get("unseen") or text.says("<attacking>"))

    def merit(task: str) -> float:
        has_stats = known >= {*rolled_stats(task, rules)}
        is_named, fits = rolled_skill(task, rules) in skills, is_an_attack and task in ATTACKS
        return 4 * has_stats + 3.5 * fits + 3 * (task in deeds) + 2 * is_named

    ranked = sorted(dict.fromkeys((*deeds, *named)), key=merit, reverse=True)
    both = [t for t in ranked[:2] if t in deeds and t not in ATTACKS and merit(t) >= 7]
    is_raised = rules == "2d6" and "levels" in fields and text.says("<training-cost>")
    suffix = "" if is_raised else r"(?:\W\d+)? (?:check|roll|test)"
    stat = text.says(f"({'|'.join(desk.rules.CREATION.stats)}){suffix}")
    if both[1:] and text.says(r"then|both|<odds> (?:to|of) .* and"):
        fields["task"], fields["then"] = both
    elif ranked or stat:
        fields["task"] = ranked[0] if ranked else task_named(stat[1] if stat else "", rules)
    if fields.get("task") == "unarmed" and "damage" not in fields and text.says("<damage>"):
        fields.setdefault("item", "fists")
    is_a_pair = len(fields.get("people", ())) == 2 and not text.says("who|both|each")
    if is_a_pair and fields.get("task") == "speech":
        fields["listener"] = fields.pop("people")[1].stats.get("charisma")


def guess_task(text: Text, reading: QuestionForm, desk: Desk) -> str:
    """For a roll with no task in the rules' own words."""
    rules, words = desk.rules.NAME, " ".join(text.words_left())
    if reading.aimed or reading.unseen or reading.cover or text.says("<attacking>"):
        usual = "melee" if reading.stats.keys() == {"strength", "agility"} else "small-guns"
        in_hand = desk.item(desk.character.weapon).task if desk.character else None
        return task_named(in_hand or usual, rules)
    if reading.purpose:
        return task_named("repair" if reading.purpose == "craft" else "prospecting", rules)
    if rules == "2d6":
        return ""  # the sum is the same for every task
    known, deeds = desk.who(reading.stats).stats.keys(), VOCABULARY["tasks"]
    tasks = [task for task in deeds if known >= {*rolled_stats(task, rules)}]
    exact = [task for task in tasks if reading.stats.keys() == {*rolled_stats(task, rules)}]
    tasks = exact or tasks
    meanings = [" ".join((task, *re.findall("[a-z]{4,}", deeds[task]))) for task in tasks]
    model = encoder.load() if words else None
    near = model.similarities(words, meanings) if model else [0.0] * len(tasks)
    if (exact and len(reading.stats) > 1) or max(near, default=0) >= _CLEAR_TASK:
        return str(tasks[near.index(max(near))])
    return task_named(min(reading.stats), rules) if len(reading.stats) == 1 and not words else ""


def choose_outcome(text: Text, fields: Fields) -> None:
    """From the words after 'chance', as in 'the chance that neither shot hits'."""
    clauses = pattern(r"(?:<failure> )?<odds>[^,.;?]*").findall(text.whole)
    if not clauses and "tries" in fields:  # 'fires twice. both hit?'
        clauses = re.split(r"[,.;] ", text.whole)[1:][-1:]
    asked = re.split(r" (?:if|when|after|before|since|because|given) ", " ".join(clauses))[0]
    is_stealthy = fields.get("task") in ("sneak", "steal", "security")
    failure = "<failure>|<caught>" if is_stealthy else "<failure>"
    source = rf"(?:(<not>|none)(?: \w+){{0,3}}? )?(?:({failure})|<success>)"
    asked = re.sub(r"\ba hit\b", "it", asked)  # 'that a hit is no critical'
    if said := pattern(source).search(asked):
        fields["outcome"] = "failure" if bool(said[1]) != bool(said[2]) else "success"
        text.take(re.escape(said[1] or said[0]))
    for outcome in get_args(Outcome)[2:] if text.says("<critical>|luck") else ():
        if pattern(f"<{outcome}>").search(asked):
            fields["outcome"] = outcome
            text.take(f"<{outcome}>")
    if "how_many" in fields:
        return
    if pattern("(?:each|per) (?:try|shot|attack|swing|roll)").search(asked):
        fields["how_many"] = "each"
    elif pattern("both|all|every|neither|none").search(asked) or text.says("in a row|of both"):
        fields["how_many"] = "all"
        if not fields.keys() & {"people", "then"} and text.says("both|neither"):
            fields.setdefault("tries", 2)
    elif "people" in fields and text.says("who|whos|which|better|best|or"):
        fields["how_many"] = "best"


def choose_faces(text: Text, fields: Fields) -> None:
    """For a question about the dice themselves, or about a row of the critical table."""
    if text.says("<critical>"):
        for outcome, times in (("double", 2), ("triple", 3)):
            if not text.says("<odds>") and text.take(f"<{outcome}>"):
                fields.setdefault("table_roll", first_row(times))
        is_on_the_table = text.says("table") or fields.keys() & {"wound", "item"}
        if is_on_the_table and fields.get("rolled") and "luck" not in fields.get("stats", ()):
            fields.setdefault("table_roll", fields.pop("rolled")[-1])
    is_other = {*cued(text)} - {"figures"} or any(map(fields.get, _OF_A_CHECK))
    found = None if is_other or not text.says("<odds>") else text.says(_SPAN)
    if found and (found[3] or "target" not in fields):
        words, count = f"{found[1]} {found[3]}", int(found[2])
        count += {"under": -1, "over": 1}.get(found[1], 0)
        how = "at most" if re.search("most|under|less|lower|below", words) else "exactly"
        how = "at least" if re.search(r"least|over|more|better|higher|above|\+", words) else how
        text.strike(*found.span())
        fields.update(asks=["bare-dice"], how_many=how, count=count, rolled=(), target=None)


def cued(text: Text) -> list[str]:
    return [ask for ask in VOCABULARY["asks"] if text.says(f"<{ask}>")]


def choose_asks(text: Text, reading: QuestionForm, desk: Desk) -> list[str]:
    """Those that are cued and have their figures; or else the chance of a roll."""
    facts, table = _facts(text, reading, desk), VOCABULARY["asks"]
    asks = [ask for ask in cued(text) if text.meets(table[ask][1], facts) and ask != "figures"]
    if asks and [*table].index(asks[0]) < _ALONE:
        return [asks[0], *(ask for ask in asks if ask in ("hit-points", "healing"))]
    asks.sort(key=lambda ask: found.end() if (found := text.says(f"<{ask}>")) else 0)
    wanted = "to hit|hit chance" if {"critical", "wear"} & {*asks} else "<odds>|to hit"
    for ask, needs in VOCABULARY["uncued"].items():
        is_beside = ask in ("chance", "aim-or-twice") and "rollable" in facts and text.says(wanted)
        if (is_beside or not asks) and any(text.meets(each, facts) for each in needs):
            return [ask, *asks][:6]
    return asks[:6]


def _facts(text: Text, r: QuestionForm, desk: Desk) -> set[str]:
    """What the vocabulary's asks may need."""
    known, stats = desk.who(r.stats).stats, desk.rules.CREATION.stats
    own = r.stats or (known if text.says("i|my|me|im") else {})
    item = desk.item(r.item) if r.item else None
    facts = {*r.given(), *r.model_dump(exclude_defaults=True), *own, r.rules, f"task={r.task}"}
    cues = "|".join(("threshold", *(f"<{ask}>" for ask in cued(text))))
    derived = {
        "any-stats": own,
        "whole-sheet": len(r.stats) >= len(stats) - (r.rules == "special"),
        "skill-named": skills_named(text, desk.rules),
        "one-stat-named": sum(bool(text.says(stat)) for stat in stats) == 1,
        "weapon": item and item.kind == "weapon",
        "skilled-item": item and item.task,
        "rollable": r.task and known.keys() >= {*rolled_stats(r.task, r.rules)},
        "understood": len([w for w in text.words_left() if not pattern(cues).search(w)]) < 2,
        "bare-name": len(text.whole.split()) <= 3 and not cued(text),
    }
    return facts | {name for name, holds in derived.items() if holds}
