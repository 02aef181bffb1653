"""Putting turns of phrase into plain words: "grease his palm" becomes "bribe his"."""

from collections.abc import Sequence
from typing import NamedTuple

from agent.interpret.words import CUES, IDIOMS, VERBS, Word, forms, is_filler

_GAP = "*"
_WIDEST_GAP = 3  # words


class _Idiom(NamedTuple):
    before: list[str]  # the gap
    after: list[str]
    gapped: bool
    plain: list[str]


def _idiom(phrase: str, plain: str) -> _Idiom:
    before, gap, after = phrase.partition(_GAP)
    return _Idiom(before.split(), after.split(), bool(gap), plain.split())


_ALL = sorted(
    (_idiom(phrase, plain) for plain, text in IDIOMS.items() for phrase in text.split(",")),
    key=lambda each: -len(each.before) - len(each.after),
)
IDIOM_WORDS = {word for each in _ALL for word in (*each.before, *each.after)}


def as_first_person(words: Sequence[Word]) -> list[Word]:
    """Let "helps herself" and "draws her knife" match what is listed with "myself" and "my"."""
    told = list(words)
    for at, word in enumerate(words[1:], 1):
        narrated = len(words[at - 1].forms) > 1 and not words[at - 1].text.endswith("ing")
        owning = any(each.text == "back" or not is_filler(each) for each in words[at + 1 : at + 2])
        if word.text in ("herself", "himself"):
            told[at] = word._replace(forms=word.forms | {"myself"})
        elif word.text in ("his", "her") and narrated and owning:
            told[at] = word._replace(forms=word.forms | {"my"})
    return told


def plainly(words: Sequence[Word]) -> list[Word]:
    plain: list[Word] = []
    at = 0
    while at < len(words):
        opening = (each for each in _ALL if each.before[0] in words[at].forms)
        found = next(filter(None, (_reworded(words, at, each) for each in opening)), None)
        said, at = found or _unadorned(words, at) or ([words[at]], at + 1)
        plain += said
    return plain


def _unadorned(words: Sequence[Word], start: int) -> tuple[list[Word], int] | None:
    """ "Have a good rummage" is "have a rummage"."""
    four = words[start : start + 4]
    if len(four) < 4 or four[1].text not in ("a", "an") or not four[2].text.isalpha():
        return None
    bare = [*four[:2], four[3]]
    listed, unlisted = (VERBS.at(each, 0) for each in (bare, four))
    fits = listed and len(listed.span) == 3 and not (unlisted and len(unlisted.span) > 2)
    return (bare, start + 4) if fits else None


def _reworded(words: Sequence[Word], start: int, idiom: _Idiom) -> tuple[list[Word], int] | None:
    """The idiom's plain words and where it stops, if it is said at `start`."""
    if not _is_said(words, start, idiom.before):
        return None
    opens = start + len(idiom.before)
    for width in range(1, _WIDEST_GAP + 1) if idiom.gapped else [0]:
        gap, stop = words[opens : opens + width], opens + width + len(idiom.after)
        if len(gap) < width or any(w in CUES["joint"] or not w.text.isalnum() for w in gap):
            return None
        if _is_said(words, opens + width, idiom.after):
            place = words[start].start, words[stop - 1].end
            said = (gap if t == _GAP else [Word(t, forms(t), *place)] for t in idiom.plain)
            return [word for each in said for word in each], stop
    return None


def _is_said(words: Sequence[Word], start: int, phrase: list[str]) -> bool:
    said = words[start : start + len(phrase)]
    return len(said) == len(phrase) and all(
        part in word.forms for part, word in zip(phrase, said, strict=True)
    )
