"""Mending slips of the finger, without turning one real word into another."""

from collections.abc import Collection, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agent.interpret import words as lexicon
from agent.interpret.idioms import IDIOM_WORDS
from agent.interpret.words import CUES, Word, forms

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_LONGEST = 20
_MOST_SLIPS = 24  # in a line; past that it is not English
_WORTH_MENDING = (
    *(lexicon.VERBS, lexicon.KIN, lexicon.DIRECTIONS, lexicon.SUBJECTS, lexicon.RANKS),
    *(CUES[name] for name in ("preposition", "twice", "everything", "hours", "question", "gear")),
)
_TARGETS = [word for each in _WORTH_MENDING for word in sorted(each.words)]
_KNOWN = frozenset(_TARGETS).union(
    IDIOM_WORDS,
    *(each.words for each in (lexicon.SENSES, lexicon.STUNTS, lexicon.NOTIONS, lexicon.SORTS)),
    *(each.words for each in (lexicon.NUMBERS, lexicon.SEARCHES, *CUES.values())),
)


def corrected(words: Sequence[Word], names: Collection[str], prose: Collection[str]) -> list[Word]:
    """Slips are mended towards the `names` in sight first. Words of `prose` are no slips."""
    known, targets = _KNOWN.union(names, prose), [*sorted(names), *_TARGETS]
    odd = [word.text for word in words if word.text.isalpha() and not _is_known(word, known)]
    mended = {typed: _meant(typed, targets) for typed in list(dict.fromkeys(odd))[-_MOST_SLIPS:]}
    return [
        word._replace(text=text, forms=forms(text), mended=True)
        if (text := mended.get(word.text))
        else word
        for word in words
    ]


def _is_known(word: Word, known: Collection[str]) -> bool:
    """Small words do not inflect: "sheed" is no form of "she"."""
    bases = (form for form in word.forms if len(form) > 3 or form not in CUES["filler"].words)
    return word.text in known or word in lexicon.VERBS or any(form in known for form in bases)


def _meant(typed: str, targets: Sequence[str]) -> str:
    if not 2 < len(typed) < _LONGEST:
        return ""
    near = process.extract(typed, targets, scorer=OSA.distance, score_cutoff=2, limit=12)
    slips = [text for text, _, _ in near if _is_slip(typed, text)]
    return min(slips, key=lambda text: set(text) != set(typed), default="")


def _is_slip(typed: str, meant: str) -> bool:
    """Short words are mostly other words, so they are allowed only the likeliest slips."""
    distance = OSA.distance(typed, meant)
    if distance == 1 and set(typed) == set(meant) and len(meant) > 2:
        return True
    if typed[0] != meant[0] or len(meant) < 4:
        return False
    if distance > 1:
        return min(len(typed), len(meant)) > 5 and len(set(typed) ^ set(meant)) < 2
    if len(typed) != len(meant):
        return len(meant) > 4 or len(typed) < len(meant)
    pair = next(a + b for a, b in zip(typed, meant, strict=True) if a != b)
    beside = any(pair in row or pair[::-1] in row for row in _KEYBOARD)
    return beside or len(meant) > 5 or (len(meant) > 4 and set(pair) <= set("aeiouy"))
