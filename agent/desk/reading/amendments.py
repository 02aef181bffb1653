"""A score that is corrected or altered after it is given, as in 'agi 7, down 2 from a wound'."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agent.desk.reading.lexicon import lexicon, phrase

_LOWERED = re.compile(r"-|\b(?:down|drop|lower|reduc|los[et]|drain|fell|fall)")
_NEW_SCORE = (
    r"\b<correction>\W*(?:(?:his|her|my|the|its|thats) )*{stat}(?: is| was)?[ =:]*(\d+)",
    r"\b<correction>\W*(?:its |thats )?(\d+) {stat}",
    r"\b{stat} (?:<copula> )*(?:<altered> (?:up |down )?to|now) (\d+)",
    r"\b<altered> (?:his |her |my )?{stat} to (\d+)",
    r"(?<={given}\d)\W+(?:but |and )?(?:<copula> )*(?:<altered> (?:up |down )?to|now) (\d+)",
)
_SHIFT = (
    r"\b{stat} (?:<copula> )*<altered> (?:by )?(\d)\b",
    r"\b<altered> (?:his |her |my )?{stat} by (\d)\b",
    r"\b<altered> (\d) (?:points? of )?{stat}\b(?![ =]*\d)",
    r"[+-](\d) (?:to |on )?(?:his |her |my )?{stat}\b(?![ =]*\d| mod| bonus| check| roll)",
    r"(?<!\d )\b{stat} ?[+-](\d) <because>",
)


class Amendment(NamedTuple):
    stat: str
    value: int
    is_shift: bool  # to be added to the score, and not put in its place
    span: tuple[int, int]


def amendments(text: str, stats: Sequence[str]) -> Iterator[Amendment]:
    """Only to a stat whose score is given elsewhere."""
    if not phrase(r"\b(?:<correction>|<altered>|now)\b|[+-]\d").search(text):
        return
    for stat in stats:
        name = f"(?:{lexicon().stats[stat]})"
        scores = list(re.finditer(rf"\b({name}[ =:]*)\d+|(?<![+-])\b\d+ ?{name}\b", text))
        given = re.escape(scores[0][1] or "#") if scores else ""
        for pattern in (*_NEW_SCORE, *_SHIFT) if scores else ():
            for found in phrase(pattern.format(stat=name, given=given)).finditer(text):
                if any(s.end() <= found.start() or s.start() >= found.end() for s in scores):
                    is_shift = pattern in _SHIFT
                    sign = -1 if is_shift and _LOWERED.search(found[0]) else 1
                    yield Amendment(stat, sign * int(found[1]), is_shift, found.span())
