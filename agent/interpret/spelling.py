"""Mending slips of the finger, without turning one real word into another."""

from collections.abc import Collection, Iterator, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agent.interpret import words as lexicon
from agent.interpret.idioms import IDIOM_WORDS
from agent.interpret.words import CUES, Word, forms, is_filler

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SHORT = {"n": "and", "w": "with"}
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
    words = _unabbreviated(list(_joined(words, names)))
    odd = [word.text for word in words if word.text.isalpha() and not _is_known(word, known)]
    mended = {typed: _meant(typed, targets) for typed in list(dict.fromkeys(odd))[-_MOST_SLIPS:]}
    return [
        word._replace(text=text, forms=forms(text), mended=True)
        if (text := mended.get(word.text))
        else word
        for word in words
    ]


def _unabbreviated(words: list[Word]) -> list[Word]:
    """Between two words, "n" and "w" are seldom north and west."""
    for at in range(1, len(words) - 1):
        before, word, after = words[at - 1 : at + 2]
        verb = lexicon.VERBS.at([before], 0)
        going = verb and verb.label in ("go", "flee", "sneak", "look")
        linked = after in CUES["joint"] or after in CUES["preposition"] or not after.text.isalnum()
        inner = before.text.isalnum() and before not in CUES["joint"] and len(after.text) > 1
        if (text := _SHORT.get(word.text)) and inner and not (going or linked):
            words[at] = word._replace(text=text, forms=forms(text))
    return words


def _joined(words: Sequence[Word], names: Collection[str]) -> Iterator[Word]:
    """A name that was typed in two halves: "pad lock"."""
    at = 0
    while at < len(words):
        pair = words[at : at + 2]
        text = "".join(word.text for word in pair)
        halves = (
            len(pair) == 2 and not forms(text).isdisjoint(names) and not any(map(is_filler, pair))
        )
        halves = halves and not all(word.text in names for word in pair)
        yield Word(text, forms(text), pair[0].start, pair[1].end) if halves else words[at]
        at += 1 + halves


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
