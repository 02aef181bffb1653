"""A line as words, and the lexicon that gives them meaning."""

import re
import tomllib
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

_TABLES = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text(encoding="utf-8"))
_TOKEN = re.compile(
    r"""(?P<speech>["“„«][^"“”»]*["”“»]?|(?<![\w.])['\u2018](?=\w)[^"]+?['\u2019](?!\w))"""
    r"|\b[wW]/|[^\W_]+(?:['\u2019][^\W_]+)?|[.!?;:,&@\n\u2014]|(?<=\s)-+(?=\s)"
)
_ENDINGS = {"m": "am", "re": "are", "ll": "will", "ve": "have", "d": "would"}
_TAKES_IS = {"what", "who", "where", "how", "it", "that", "there", "he", "she", "here"}
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
SPEECH = '"'


class Word(NamedTuple):
    text: str  # in lower case; a mark of punctuation, or SPEECH for a whole quotation
    forms: frozenset[str]  # itself, and what it may be an inflection of
    start: int = 0
    end: int = 0
    owns: bool = False  # a possessive


class Found(NamedTuple):
    label: str
    span: range


@lru_cache(maxsize=8192)
def forms(text: str) -> frozenset[str]:
    found = {text, _TABLES["irregular"].get(text, text)}
    if len(text) > 3 and text.endswith("s") and not text.endswith(("ss", "this")):
        found |= {text[:-1], re.sub(r"(?<=[sxzh])es$", "", re.sub("ies$", "y", text))}
    if stem := re.fullmatch(r"(.{3,})(?:ing|ed)|(us)ed", text):
        root = stem[1] or stem[2]
        found |= {root, root + "e", re.sub(r"(.)\1$", r"\1", re.sub("i$", "y", root))}
    return frozenset(found)


def tokens(line: str) -> list[Word]:
    words = []
    for match in _TOKEN.finditer(line):
        if match["speech"]:
            words.append(Word(SPEECH, frozenset(), *match.span()))
            continue
        text = unicodedata.normalize("NFKD", match[0].casefold().replace("\u2019", "'"))
        text = "".join(letter for letter in text if not unicodedata.combining(letter))
        head, _, ending = text.partition("'")
        owns = ending == "s" and head not in _TAKES_IS and text not in _TABLES["spellings"]
        words += [Word(each, forms(each), *match.span(), owns) for each in _spelt_out(text)]
    return words


def _spelt_out(text: str) -> list[str]:
    head, _, ending = text.partition("'")
    if text in _TABLES["spellings"]:
        return str(_TABLES["spellings"][text]).split()
    if ending == "t":
        return [head[:-1], "not"]
    if ending == "s":
        return [head, "is"] if head in _TAKES_IS else [head]
    return [head, _ENDINGS[ending]] if ending in _ENDINGS else [head + ending]


@lru_cache(maxsize=4096)
def terms(text: str) -> tuple[str, ...]:
    """The words of a name or a label."""
    return tuple(word.text for word in tokens(text.replace('"', " ")) if word.text.isalnum())


class Phrases:
    """Lists of phrases, each under a label."""

    def __init__(self, table: Mapping[str, str]) -> None:
        self.words: set[str] = set()
        self._by_first: dict[str, list[tuple[list[str], str]]] = {}
        for label, text in table.items():
            for phrase in map(str.split, text.split(",")):
                self.words.update(phrase)
                self._by_first.setdefault(phrase[0], []).append((phrase, label))

    def __contains__(self, word: Word) -> bool:
        return self.at([word], 0) is not None

    def every(self, words: Sequence[Word], start: int) -> Iterator[Found]:
        """The phrases that begin at `start`, those of the word as written first."""
        for word in words[start : start + 1]:
            for form in (word.text, *sorted(word.forms - {word.text})):
                for phrase, label in self._by_first.get(form, ()):
                    said = words[start : start + len(phrase)]
                    if len(said) == len(phrase) and all(
                        part in each.forms for part, each in zip(phrase, said, strict=True)
                    ):
                        yield Found(label, range(start, start + len(phrase)))

    def at(self, words: Sequence[Word], start: int) -> Found | None:
        return max(self.every(words, start), key=lambda found: len(found.span), default=None)

    def within(self, words: Sequence[Word]) -> list[Found]:
        return [found for start in range(len(words)) if (found := self.at(words, start))]


VERBS, KIN, SUBJECTS, DIRECTIONS, SORTS, RANKS, NUMBERS, SEARCHES = (
    Phrases(_TABLES[name])
    for name in ("verbs", "kin", "subjects", "directions", "sorts", "ranks", "numbers", "searches")
)
CUES = {name: Phrases({name: text}) for name, text in _TABLES["cues"].items()}


def is_filler(word: Word) -> bool:
    adverb = len(word.text) > 5 and word.text.endswith("ly")
    return adverb or not word.text.isalnum() or word.text in CUES["filler"].words


@cache
def _lexicon() -> frozenset[str]:
    lists = (VERBS, KIN, SUBJECTS, DIRECTIONS, SORTS, RANKS, NUMBERS, SEARCHES, *CUES.values())
    return frozenset().union(*(each.words for each in lists))


def corrected(words: Sequence[Word], names: Collection[str], prose: Collection[str]) -> list[Word]:
    """Mend slips of the finger, towards the `names` in sight first. `prose` is spelt rightly."""
    known = _lexicon().union(names, prose)
    targets = [*sorted(names), *sorted(VERBS.words), *sorted(_lexicon() - CUES["plain"].words)]
    mended = []
    for word in words:
        if word.text.isalpha() and 2 < len(word.text) < 20 and not word.forms & known:
            near = process.extract(word.text, targets, scorer=OSA.distance, score_cutoff=2, limit=9)
            if meant := next((text for text, _, _ in near if _is_slip(word.text, text)), None):
                word = word._replace(text=meant, forms=forms(meant))
        mended.append(word)
    return mended


def _is_slip(typed: str, meant: str) -> bool:
    """Short words are mostly other words, so they are allowed only the likeliest slips."""
    distance = OSA.distance(typed, meant)
    if distance == 1 and sorted(typed) == sorted(meant):
        return True
    if typed[0] != meant[0] or distance > 1:
        return typed[0] == meant[0] and min(len(typed), len(meant)) > 6
    if len(typed) < len(meant) or len(meant) > 4:
        return len(typed) != len(meant) or len(meant) > 5 or _beside(typed, meant)
    if len(typed) > len(meant):
        return set(typed) == set(meant)
    return len(meant) == 4 and _beside(typed, meant)


def _beside(typed: str, meant: str) -> bool:
    pair = next(a + b for a, b in zip(typed, meant, strict=True) if a != b)
    return any(pair in row or pair[::-1] in row for row in _KEYBOARD)
