"""Which number goes with which label, and whose sheet it is on."""

import re
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from agent.desk.question_cleanup import FILLER, VOCABULARY, Text, pattern
from agent.desk.question_form import ANY_SKILL, MAX_PEOPLE, UNTRAINED, Participant
from rules.engine import RuleSet

_NUMBER = r"(?<![\w.+-])(\d{1,11})(?!\w|\.\d|%)"
_LINK = r"[ :=(]*(?:(?:is|of|at|an?|only|just|now%s) )*\(?"
_THEN_NUMBER = re.compile(_LINK % "" + _NUMBER)
_THEN_LEVEL = re.compile(_LINK % "|skill|perk|level|rank|tier" + _NUMBER)  # 'sneak skill level 2'
_NUMBER_THEN = re.compile(rf"(?:tier )?{_NUMBER} (?:(?:in|of|points?|more|ranks?) )*$")
_MORE = re.compile(r"(?:,? and(?: then)?|,? then|,) (?:an? )?(\d{1,3})(?= ?(?:$|[,.?!]|and|then))")
LISTS = ("rolled", "damage")  # the fields that take several numbers


class Figure(NamedTuple):
    name: str  # a stat, a skill, or one of the vocabulary's figures
    value: int
    start: int
    end: int


def skills_named(text: Text, rules: RuleSet) -> list[str]:
    return [skill for skill in rules.CREATION.skills if text.says(_skill(skill))]


def _skill(skill: str) -> str:
    names = filter(None, (VOCABULARY["skills"].get(skill), skill.replace("-", "[ -]")))
    return f"(?:{'|'.join(names)})(?! (?:attack|murder|kit))"


def figures(text: Text, rules: RuleSet, facts: set[str]) -> Iterator[Figure]:
    """In '7 agi 6 per' each number has two labels beside it. The best pairing of all wins."""
    pairs = dict(_pairs(text, rules, facts))
    best: list[tuple[int, list[Figure]]] = [(0, [])]
    for new in sorted(pairs, key=lambda each: each.end):
        if not any(p.start < new.start and p.end >= new.end for p in pairs):  # 'max hp 9'
            fits = (each for each in best if not each[1] or each[1][-1].end <= new.start)
            weight, chosen = max(fits, key=itemgetter(0))
            best.append((weight + pairs[new], [*chosen, new]))
    chosen = max(best, key=itemgetter(0))[1]
    for each in chosen:
        text.strike(each.start, each.end)
    for each in chosen:
        yield each
        while each.name in LISTS and (more := _MORE.match(text.left, each.end)):  # '12 and 15'
            text.strike(*more.span())
            yield (each := Figure(each.name, int(more[1]), *more.span()))


def _pairs(text: Text, rules: RuleSet, facts: set[str]) -> Iterator[tuple[Figure, int]]:
    """Each label with each number that is beside it, and how strongly it takes that number."""
    skills, level = rules.CREATION.skills, 10 if rules.NAME == "special" else 13
    labels = [(s, f"{s}(?: score| stat| level| rank)?", 13, 12) for s in rules.CREATION.stats]
    labels += [(skill, _skill(skill), level, 6) for skill in skills]  # 'lockpick 3 times'
    labels += [row[:4] for row in VOCABULARY["figures"] if text.meets("".join(row[4:]), facts)]
    for name, source, after, before in labels:
        then_number = _THEN_LEVEL if name in (*skills, ANY_SKILL) else _THEN_NUMBER
        for label in pattern(source).finditer(text.left):
            if after and (number := then_number.match(text.left, label.end())):
                weight = after + 20 * ("=" in number[0] or "tier" in number[0])
                yield Figure(name, int(number[1]), label.start(), number.end()), weight
            if before and (number := _NUMBER_THEN.search(text.left, 0, label.start())):
                weight = before + 20 * (name in skills and "tier" in number[0])
                yield Figure(name, int(number[1]), number.start(), label.end()), weight


def unnumbered_skills(text: Text, rules: RuleSet) -> Iterator[Figure]:
    """'has sneak', 'never learnt to steal', 'untrained'."""
    for skill in rules.CREATION.skills:
        for found, is_held in text.affirmed(rf"{_skill(skill)}(?: perk| skill)?", skill=True):
            is_a_deed = re.search(r"\b(?:to|an?|can \w+) $", text.whole[: found.start()])
            if not is_held or (rules.NAME == "special" and not is_a_deed):
                yield Figure(skill, 1 if is_held else UNTRAINED, *found.span())
    for found in text.take("<untrained>"):
        yield Figure(ANY_SKILL, UNTRAINED, *found.span())
    for found in text.take("<trained>") if rules.NAME == "special" else ():
        yield Figure(ANY_SKILL, 1, *found.span())


def split_off_opponent(text: Text, sheet: list[Figure]) -> tuple[list[Figure], list[Figure]]:
    """The figures of whoever acts, and those of whoever is acted on."""
    theirs: list[Figure] = []
    for each in sheet:
        lead = text.whole[: each.start]
        gap = lead[theirs[-1].end :] if theirs else "."
        runs_on = re.fullmatch(r",? (?:and )?", gap) and each.name not in {f.name for f in theirs}
        has_article = re.search(r"\b(?:an?|the) $", lead)
        is_named_after = has_article and pattern(" <opponent>").match(text.whole, each.end)
        is_theirs = runs_on or is_named_after or pattern("<of-opponent>$").search(lead)
        if is_theirs and each.name != "levels":
            theirs.append(each)
    own = [each for each in sheet if each not in theirs]
    if theirs and text.says(r"(?:hit|shoot|attack|stab)\w* (?:me|us)"):
        return theirs, own
    repeats = {each.name for each in own} & {each.name for each in theirs}
    acts_first = theirs and own and theirs[0].start < own[0].start and not repeats
    return (sheet, []) if not own or (acts_first and not text.says("i|im|my|me")) else (own, theirs)


def people(text: Text, sheet: list[Figure], rules: RuleSet) -> list[Participant]:
    """A stat that comes round again begins another character, unless it is a correction."""
    stats, groups = rules.CREATION.stats, list[list[Figure]]([[]])
    for each in sheet:
        gap = text.whole[groups[-1][-1].end : each.start] if groups[-1] else ""
        is_corrected = re.search(r"sorry|actually|i mean|oops|wait|make that", gap)
        if each.name in stats and each.name in {f.name for f in groups[-1]} and not is_corrected:
            groups.append([])
        groups[-1].append(each)
    if len(groups) > MAX_PEOPLE:
        raise ValueError(f"A question can be about {MAX_PEOPLE} characters at most.")
    found = []
    for number, group in enumerate(groups, 1):
        lead = re.findall(r"[^\W\d]+", text.clause_before(group[0].start))[-3:] if group else []
        names = [word for word in lead if word not in FILLER and word in text.left]
        name = names[-1][:40] if names and groups[1:] else f"character {number}"
        text.take(f"{name}s?")
        scores = {each.name: each.value for each in group if each.name in stats}
        skills = {each.name: each.value for each in group if each.name not in (*stats, "levels")}
        levels = tuple(each.value for each in group if each.name == "levels")
        found.append(Participant(name=name.title(), stats=scores, skills=skills, levels=levels))
    return found
