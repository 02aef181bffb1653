"""Which number goes with which label, and whose sheet it is on."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from agent.desk.question_cleanup import Text, filler, pattern, vocabulary
from agent.desk.question_form import ANY_SKILL, MAX_PEOPLE, UNTRAINED, Participant
from rules.engine import RuleSet

_NUMBER = r"(?<![\w.+-])\d{1,11}(?!\w|\.\d|%)"
_LABEL_THEN_NUMBER = re.compile(
    r"[ :=(]*(?:(?:is|of|at|an?|only|just|now|score|stat|skill|perk|level|rank|tier) )*\(?"
)
_NUMBER_THEN_LABEL = re.compile(r" (?:(?:in|of|points?|more|ranks?) )*")
_LINKS = ("tier", "levels", "skill", "score")
_LINKED = re.compile(r"[ :(]+(?:(?:at|perk|skill|is) )*")
_MORE = re.compile(r"(?:,? and(?: then)?|,? then|,) (?:an? )?(\d{1,3})(?= ?(?:$|[,.?!]|and|then))")


class Figure(NamedTuple):
    name: str  # a stat, a skill, or one of the vocabulary's figures
    value: int
    start: int
    end: int


class _Token(NamedTuple):
    start: int
    end: int
    name: str = ""  # empty for a number
    after: int = 0
    before: int = 0


def skills_named(text: Text, rules: RuleSet) -> list[str]:
    return [skill for skill in rules.CREATION.skills if text.says(_skill(skill))]


def _skill(skill: str) -> str:
    names = filter(None, (vocabulary()["skills"].get(skill), skill.replace("-", "[ -]")))
    return f"(?:{'|'.join(names)})(?! (?:attack|murder|kit))"


def figures(text: Text, rules: RuleSet) -> list[Figure]:
    """In '7 agi 6 per' each number has two labels beside it. The best pairing of all wins."""
    tokens = _tokens(text, rules)
    best: list[tuple[int, list[Figure]]] = [(0, []), (0, [])]
    for first, second in pairwise(tokens):
        gap, weight = text.left[first.end : second.start], 0
        label, number = (first, second) if first.name else (second, first)
        if first.name and not second.name and _LABEL_THEN_NUMBER.fullmatch(gap):
            weight = first.after + 20 * ("=" in gap or "tier" in gap)
        elif second.name and not first.name and _NUMBER_THEN_LABEL.fullmatch(gap):
            weight = second.before
        if weight and best[-2][0] + weight > best[-1][0]:
            value = int(text.left[number.start : number.end])
            figure = Figure(label.name, value, first.start, second.end)
            best.append((best[-2][0] + weight, [*best[-2][1], figure]))
        else:
            best.append(best[-1])
    for each in best[-1][1]:
        text.strike(each.start, each.end)
    return [more for each in best[-1][1] for more in _with_those_listed(each, text)]


def _with_those_listed(figure: Figure, text: Text) -> Iterator[Figure]:
    """'rolled 12 and 15' is two figures."""
    yield figure
    end = figure.end
    while figure.name in ("rolled", "dealt", "damage") and (more := _MORE.match(text.left, end)):
        text.strike(*more.span())
        yield Figure(figure.name, int(more[1]), *more.span())
        end = more.end()


def _tokens(text: Text, rules: RuleSet) -> list[_Token]:
    labels = {stat: (stat, 13, 12) for stat in rules.CREATION.stats}
    after = 10 if rules.NAME == "special" else 13  # 'lockpick 3 times' is no tier
    labels |= {skill: (_skill(skill), after, 6) for skill in rules.CREATION.skills}
    tokens = list[_Token]()
    for name, (source, *weights) in (labels | vocabulary()["figures"] | {"": [_NUMBER]}).items():
        for found in pattern(source).finditer(text.left):
            # In 'sneak skill level 2', only the first is a label.
            owners = (*rules.CREATION.skills, "skill", *rules.CREATION.stats * (name == "score"))
            gaps = (text.left[t.end : found.start()] for t in tokens if t.name in owners)
            is_a_link = name in _LINKS and any(map(_LINKED.fullmatch, gaps))
            overlaps = any(t.start < found.end() and found.start() < t.end for t in tokens)
            if not (is_a_link or overlaps):
                tokens.append(_Token(*found.span(), name, *weights))
    return sorted(tokens)


def unnumbered_skills(text: Text, rules: RuleSet, numbered: list[Figure]) -> Iterator[Figure]:
    """'has sneak', 'never learnt to steal', 'untrained', 'tier 2 sneak'."""
    tiers = {each.end + 1: each for each in numbered if each.name == "tier"}
    for skill in rules.CREATION.skills:
        for found, is_held in text.affirmed(rf"{_skill(skill)}(?: perk| skill)?", skill=True):
            is_a_deed = re.search(r"\b(?:to|an?|can \w+) $", text.whole[: found.start()])
            if tier := tiers.get(found.start()):
                numbered.remove(tier)
                yield Figure(skill, tier.value, *found.span())
            elif not is_held or (rules.NAME == "special" and not is_a_deed):
                yield Figure(skill, 1 if is_held else UNTRAINED, *found.span())
    text.take(r"no skill (?:needed|applies|involved|required)|(?:check|roll), no skill")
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
        names = [word for word in lead if word not in filler() and word in text.left]
        name = names[-1][:40] if names and groups[1:] else f"character {number}"
        text.take(f"{name}s?")
        scores = {each.name: each.value for each in group if each.name in stats}
        skills = {each.name: each.value for each in group if each.name not in (*stats, "levels")}
        levels = tuple(each.value for each in group if each.name == "levels")
        found.append(Participant(name=name.title(), stats=scores, skills=skills, levels=levels))
    return found
