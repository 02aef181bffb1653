"""Finding the rules that a question is about, and knowing when there are none."""

import re
from collections import Counter
from functools import cache
from math import log
from typing import NamedTuple

from agent.desk.reading.lexicon import lexicon
from rules.rulebook import Rule, rulebook

_ENOUGH = 0.42  # of the question's weight, for a rule to count as an answer
_CLOSE = 0.85  # of the best score, for a second rule to be quoted too
_ENDINGS = re.compile(r"(?<=\w{3})(?:ing|ed|(?<!s)s|ly)$")


class _Entry(NamedTuple):
    rule: Rule
    weights: dict[str, float]
    phrases: list[frozenset[str]]


def stems(text: str) -> list[str]:
    """The words that carry meaning, without their endings."""
    words = re.findall(r"[a-z0-9]+", text.lower().replace("'", ""))
    return [_stem(word) for word in words if word not in lexicon().filler]


def settled(question: str, rules: str) -> list[Rule] | None:
    """The rules for a subject that is often asked about, if this is one."""
    for pattern, ids in lexicon().subjects[rules].items():
        if re.search(pattern, question):
            return [rulebook(rules)[each] for each in ids]
    return None


def overlap(question: str, text: str) -> bool:
    """Whether two texts share a word that says what they are about."""
    plain = {*map(_stem, lexicon().plain), *stems(" ".join(lexicon().stats.values()))}
    shared = set(stems(question)) & set(stems(text))
    return any(word.isalpha() for word in shared - plain)


def search(question: str, rules: str) -> tuple[list[Rule], list[Rule]]:
    """The rules that answer it, best first, and the nearest ones."""
    entries, rarity = _index(rules)
    if (known := settled(question, rules)) is not None:
        return known, []
    unheard = max(rarity.values())
    plain = {_stem(word) for word in lexicon().plain}
    asked = {
        word: rarity.get(word, unheard) * (0.3 if word in plain or word.isdigit() else 1)
        for word in stems(question)
    }

    def score(entry: _Entry) -> float:
        words = sum(weight * entry.weights.get(word, 0) for word, weight in asked.items())
        return words + sum(2 * len(each) for each in entry.phrases if each <= asked.keys())

    ranked = [each for each in sorted(entries, key=score, reverse=True)[:2] if score(each)]
    covered = sum(w for word, w in asked.items() if any(word in e.weights for e in ranked[:1]))
    near = [each.rule for each in ranked]
    if not ranked or covered < _ENOUGH * sum(asked.values()):
        return [], near
    return [each.rule for each in ranked if score(each) >= _CLOSE * score(ranked[0])], near


def _stem(word: str) -> str:
    word = _ENDINGS.sub("", word)
    return re.sub(r"(?<=\w{3})e$|(?<=(\w))\1$", "", word)


@cache
def _index(rules: str) -> tuple[list[_Entry], dict[str, float]]:
    entries = []
    for rule in rulebook(rules).values():
        weights = dict.fromkeys(stems(rule.text), 1.0)
        phrases = {frozenset(stems(each)) for each in (*rule.keywords, rule.title)}
        for phrase in sorted(phrases, key=len, reverse=True):
            weights |= dict.fromkeys(phrase, 2.0 if len(phrase) == 1 else 1.4)
        heading = stems(rule.title)
        weights |= {word: max(weights[word], 1.6 + 1.2 / len(heading)) for word in heading}
        entries.append(_Entry(rule, weights, [each for each in phrases if len(each) > 1]))
    counts = Counter(word for entry in entries for word in entry.weights)
    return entries, {word: log(1 + len(entries) / n) for word, n in counts.items()}
