"""Questions of principle that have a plain yes or no."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from agent.desk.question_cleanup import pattern, tidy, vocabulary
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
    asked = _plainly(question)
    points = [p for p in settled_points(rules) if _is_put_alike(asked, _plainly(p.question))]
    if not (points and pattern("<yes-or-no>").search(asked)):
        return None
    own = telling_words(asked).keys()
    theirs = [telling_words(_plainly(each.question)).keys() for each in points]
    shared = [len(own & each) / max(len(own), 0.4 * len(each), 1) / _SAME_WORDS for each in theirs]
    if model := encoder.load():
        near = model.similarities(asked, [_plainly(each.question) for each in points])
        shared = [(a + 2 * b / _SAME_MEANING) / 3 for a, b in zip(shared, near, strict=True)]
    score, point, words = max(zip(shared, points, theirs, strict=True), key=lambda each: each[0])
    is_same = score >= 1 and (len(own & words) > len(own) / 2 or score >= _CLEAR)
    return (point, own <= words) if is_same else None


def _plainly(question: str) -> str:
    text = tidy(question)
    for word, source in vocabulary()["same"].items():
        text = pattern(source).sub(word, text)
    return text


def _is_put_alike(asked: str, known: str) -> bool:
    numbers, its_numbers = (set(re.findall(r"\b\d+\b", each)) for each in (asked, known))
    turns, its_turns = (
        {name for name in ("reversing", "obliged", "failure") if pattern(f"<{name}>").search(each)}
        for each in (asked, known)
    )
    has_other_numbers = numbers and its_numbers and not numbers & its_numbers
    return not has_other_numbers and turns <= its_turns
