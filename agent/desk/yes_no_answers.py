"""Questions of principle that have a plain yes or no."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from agent.desk.question_cleanup import pattern, tidy
from agent.desk.rule_search import telling_words
from agent.language import encoder
from rules import content

_SAME_MEANING, _SAME_WORDS = 0.62, 0.6  # the encoder's similarity; the share of words in common
_CLEAR = 1.1  # of those, for a question that is mostly in other words


class SettledPoint(NamedTuple):
    question: str
    answer: str
    rule: str


@cache
def settled_points(rules: str) -> list[SettledPoint]:
    rows = content.read_toml(Path(__file__).with_suffix(".toml")).get(rules, ())
    return [SettledPoint(*row) for row in rows]


def same_question(question: str, rules: str) -> tuple[SettledPoint, bool] | None:
    """The point that is asked, and whether it has all of the question's telling words.

    The encoder hardly tells a question from its opposite, so the grammar must agree too.
    """
    asked = tidy(question, synonyms=True)
    points = {tidy(each.question, synonyms=True): each for each in settled_points(rules)}
    alike = [each for each in points if _is_put_alike(asked, each)]
    if not (alike and pattern("<yes-or-no>").search(asked)):
        return None
    own, theirs = telling_words(asked).keys(), [telling_words(each).keys() for each in alike]
    shared = [len(own & each) / max(len(own), 0.4 * len(each), 1) / _SAME_WORDS for each in theirs]
    if model := encoder.load():
        near = model.similarities(asked, alike)
        shared = [(a + 2 * b / _SAME_MEANING) / 3 for a, b in zip(shared, near, strict=True)]
    score, point, words = max(zip(shared, alike, theirs, strict=True), key=lambda each: each[0])
    is_same = score >= 1 and (len(own & words) > len(own) / 2 or score >= _CLEAR)
    return (points[point], own <= words) if is_same else None


def _is_put_alike(asked: str, known: str) -> bool:
    numbers, its_numbers = (set(re.findall(r"\b\d+\b", each)) for each in (asked, known))
    turns = map(pattern, ("<reversing>", "<obliged>", "<failure>"))
    has_other_numbers = numbers and its_numbers and not numbers & its_numbers
    return not has_other_numbers and all(t.search(known) for t in turns if t.search(asked))
