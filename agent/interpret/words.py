"""A line as words, and the lexicon that gives them meaning."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

_TABLES = {
    name: table
    for file in files(__package__).joinpath("lexicon").iterdir()
    if file.name.endswith(".toml")
    for name, table in tomllib.loads(file.read_text(encoding="utf-8")).items()
}
_TOKEN = re.compile(
    r"""(?P<speech>["“„«][^"“”»]*["”“»]?|(?<![\w.])['\u2018](?=\w)[^"]+?['\u2019](?!\w))"""
    r"|\b[wW]/|[^\W_]+(?:['\u2019][^\W_]+)?|[.!?;:,&+@\n\u2014]|(?<=\s)-+(?=\s)"
)
# Remarks out of character and BBCode, as in forum posts.
_ASIDE = re.compile(r"[(\[]\s*ooc\b[^)\]]*[)\]]*|\(\([^)]*\)\)|\[/?[biu]\]", re.IGNORECASE)
_ENDINGS = {"m": "am", "re": "are", "ll": "will", "ve": "have", "d": "would"}
_TAKES_IS = {"what", "who", "where", "how", "it", "that", "there", "he", "she", "here"}
SPEECH = '"'


class Word(NamedTuple):
    text: str  # in lower case; a mark of punctuation, or SPEECH for a whole quotation
    forms: frozenset[str]  # itself, and what it may be an inflection of
    start: int = 0
    end: int = 0
    owns: bool = False  # a possessive
    mended: bool = False  # not as it was typed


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
    for match in _TOKEN.finditer(_ASIDE.sub(lambda aside: " " * len(aside[0]), line)):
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
        if start >= len(words) or self._by_first.keys().isdisjoint(words[start].forms):
            return None
        return max(self.every(words, start), key=lambda found: len(found.span), default=None)

    def labels(self, word: Word) -> set[str]:
        return {found.label for found in self.every([word], 0)}

    def within(self, words: Sequence[Word]) -> list[Found]:
        return [found for start in range(len(words)) if (found := self.at(words, start))]


VERBS = Phrases(_TABLES["verbs"])
SENSES = Phrases(_TABLES["senses"])
STUNTS = Phrases(_TABLES["stunts"])
KIN = Phrases(_TABLES["kin"])
NOTIONS = Phrases(_TABLES["notions"])
SUBJECTS = Phrases(_TABLES["subjects"])
DIRECTIONS = Phrases(_TABLES["directions"])
SORTS = Phrases(_TABLES["sorts"])
RANKS = Phrases(_TABLES["ranks"])
NUMBERS = Phrases(_TABLES["numbers"])
PURSUITS = Phrases(_TABLES["pursuits"])
SEARCHES = Phrases(_TABLES["searches"])
IDIOMS: Mapping[str, str] = _TABLES["idioms"]
CUES = {name: Phrases({name: text}) for name, text in _TABLES["cues"].items()}


def is_adverb(word: Word) -> bool:
    return len(word.text) > 5 and word.text.endswith("ly")


def is_past(word: Word) -> bool:
    inflected = word.text.endswith("ed") or word.text in _TABLES["irregular"]
    return inflected and len(word.forms) > 1 and not word.text.endswith(("s", "ing"))


def numeral(word: Word) -> int:
    """The number that a word is, or 0."""
    if word.text.isdecimal() and len(word.text) < 10:
        return int(word.text)
    return max(map(int, NUMBERS.labels(word)), default=0)


def is_filler(word: Word) -> bool:
    small = word.text in CUES["filler"].words or word.text in CUES["preposition"].words
    return small or is_adverb(word) or not word.text.isalnum()
