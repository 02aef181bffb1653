"""What a question is after: the task that is rolled, what is asked, and which outcome."""

import re

from agent.desk.calculator_choice import ATTACKS, rolled_skill, rolled_stats, task_named
from agent.desk.question_cleanup import Text, pattern, vocabulary
from agent.desk.question_form import QuestionForm
from agent.desk.reading.extract_fields import Fields
from agent.desk.reading.labelled_numbers import skills_named
from agent.desk.tools import Desk
from agent.language import encoder

_CLEAR_TASK = 0.3  # the encoder's similarity
_GUNS = ("small-guns", "energy-weapons", "big-guns", "heavy-weapons", "guns")
_PHRASE_FACTS = ("odds", "rolling", "choosing", "asks-damage-too", "how-much", "failure")
_ALONE = 9  # the first so many of the vocabulary's asks are answered by themselves


def choose_task(text: Text, desk: Desk, fields: Fields) -> None:
    """The task that is described, named and has its stats given beats one with less of that."""
    rules, skills = desk.rules.NAME, skills_named(text, desk.rules)
    known = {*fields.get("stats", ()), *(desk.character.stats if desk.character else ())}
    named = [task_named(skill, rules) for skill in skills]
    deeds = [task_named(t, rules) for t, cue in vocabulary()["tasks"].items() if text.says(cue)]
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
    stat = text.says(rf"({'|'.join(desk.rules.CREATION.stats)})(?:\W\d+)? (?:check|roll|test)")
    if both[1:] and text.says(r"then|both|<odds> (?:to|of) .* and"):
        fields["task"], fields["then"] = both
    elif ranked or stat:
        fields["task"] = ranked[0] if ranked else task_named(stat[1] if stat else "", rules)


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
    known, deeds = desk.who(reading.stats).stats.keys(), vocabulary()["tasks"]
    tasks = [task for task in deeds if known >= {*rolled_stats(task, rules)}]
    exact = [task for task in tasks if reading.stats.keys() == {*rolled_stats(task, rules)}]
    if words and tasks and (model := encoder.load()):
        tasks = exact or tasks
        meanings = [" ".join((task, *re.findall("[a-z]{4,}", deeds[task]))) for task in tasks]
        score, task = max(zip(model.similarities(words, meanings), tasks, strict=True))
        if score >= _CLEAR_TASK or (exact and len(reading.stats) > 1):
            return str(task)
    if exact and len(reading.stats) > 1:
        return str(exact[0])  # they all have the same target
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
    for outcome, source in vocabulary()["outcomes"].items():
        if pattern(source).search(asked) and ("critical" in cued(text) or text.says("luck")):
            fields["outcome"] = outcome
            text.take(source)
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


def cued(text: Text) -> list[str]:
    return [ask for ask, (cue, _) in vocabulary()["asks"].items() if text.says(cue)]


def choose_asks(text: Text, reading: QuestionForm, desk: Desk) -> list[str]:
    """Those that are cued and have their figures; or else the chance of a roll."""
    facts, table = _facts(text, reading, desk), vocabulary()["asks"]
    asks = [ask for ask in cued(text) if _meets(table[ask][1], facts) and ask != "figures"]
    if asks and [*table].index(asks[0]) < _ALONE:
        return [asks[0], *(ask for ask in asks if ask in ("hit-points", "healing"))]
    asks.sort(key=lambda ask: found.end() if (found := text.says(table[ask][0])) else 0)
    wanted = "to hit|hit chance" if {"critical", "wear"} & {*asks} else "<odds>|to hit"
    for ask, needs in vocabulary()["uncued"].items():
        is_beside = ask in ("chance", "aim-or-twice") and "rollable" in facts and text.says(wanted)
        if (is_beside or not asks) and any(_meets(each, facts) for each in needs):
            return [ask, *asks][:6]
    return asks[:6]


def _meets(needs: str, facts: set[str]) -> bool:
    return all(
        any((each.lstrip("!") in facts) != each.startswith("!") for each in need.split("|"))
        for need in needs.split()
    )


def _facts(text: Text, r: QuestionForm, desk: Desk) -> set[str]:
    """What the vocabulary's asks may need."""
    known, stats = desk.who(r.stats).stats, desk.rules.CREATION.stats
    own = r.stats or (known if text.says("i|my|me|im") else {})
    item = desk.item(r.item) if r.item else None
    facts = {*r.given(), *own, r.rules, f"task={r.task}", *(f"asks={ask}" for ask in cued(text))}
    cues = "|".join(("threshold", *(vocabulary()["asks"][ask][0] for ask in cued(text))))
    derived = {
        "stats": own,
        "own-stats": r.stats,
        "whole-sheet": len(r.stats) >= len(stats) - (r.rules == "special"),
        "skills": r.skills,
        "skill-named": skills_named(text, desk.rules),
        "one-stat-named": sum(bool(text.says(stat)) for stat in stats) == 1,
        "weapon": item and item.kind == "weapon",
        "skilled-item": item and item.task,
        "rollable": r.task and known.keys() >= {*rolled_stats(r.task, r.rules)},
        "understood": len([w for w in text.words_left() if not pattern(cues).search(w)]) < 2,
        "bare-name": len(text.whole.split()) <= 3 and not cued(text),
    }
    facts |= {name for name, holds in derived.items() if holds}
    facts |= {name for name in _PHRASE_FACTS if text.says(f"<{name}>")}
    for name, needs in vocabulary()["facts"].items():
        facts |= {name} if _meets(needs, facts) else set()
    return facts
