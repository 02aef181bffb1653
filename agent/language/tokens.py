"""A text as plain lower-case words, with contractions spelt out and numbers in figures."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from agent.language import encoder
from agent.language.inflection import wordlist
from agent.language.stems import stem

GRAMMAR = wordlist("grammar")
CLASSES = {name: frozenset(text.split()) for name, text in GRAMMAR.items() if isinstance(text, str)}
SMALL = frozenset[str]().union(*CLASSES.values())  # words that name nothing

_TOKEN = re.compile(r"\bw/|[^\W_]+(?:'[^\W_]+)?|[,&]")
_NO_APOSTROPHE = re.compile(
    rf"^(?:{'|'.join(CLASSES['auxiliaries'])})n(?=t$)|^(?:{'|'.join(CLASSES['asking'])})(?=s$)"
)
_ENDINGS = {"m": "am", "re": "are", "ll": "will", "ve": "have", "d": "would"}
_TAKES_IS = CLASSES["asking"] | {"it", "that", "there", "here", "he", "she"}


def tokens(text: str) -> list[str]:
    """Words and commas."""
    text = unicodedata.normalize("NFKD", text.casefold().replace("\u2019", "'"))
    text = "".join(letter for letter in text if not unicodedata.combining(letter))
    return [word for token in _TOKEN.findall(text) for word in _spelt_out(token)]


def _spelt_out(token: str) -> list[str]:
    head, _, ending = _NO_APOSTROPHE.sub(r"\g<0>'", token).partition("'")
    if token in GRAMMAR["spellings"]:
        return str(GRAMMAR["spellings"][token]).split()
    if times := re.fullmatch(r"x(\d+)|(\d+)x", token):
        return [times[1] or times[2]]
    if ending == "t":
        return [head[:-1] or head, "not"]
    if ending == "s":
        return [head, "is"] if head in _TAKES_IS else [head]
    return [head, _ENDINGS[ending]] if ending in _ENDINGS else [head + ending]


@lru_cache(maxsize=16_384)
def keywords(text: str) -> tuple[str, ...]:
    """The stems of the words that carry a text's meaning."""
    return tuple(stem(word) for word in tokens(text) if word not in SMALL and word != ",")


def respelt(word: str, known: Collection[str]) -> str:
    """The known word that this is a slip for, or else itself."""
    if len(word) < 4 or word in known or word in SMALL or not word.isalpha():
        return word
    from rapidfuzz import process  # slow to import, and most commands correct nothing
    from rapidfuzz.distance import OSA

    slips = 1 + (len(word) > 7)
    near = process.extract(word, known, scorer=OSA.distance, score_cutoff=slips, limit=None)
    fits = sorted((n, each) for each, n, _ in near if each[0] == word[0] and len(each) > 3)
    if not fits or any(stem(each) == stem(word) for _, each in fits):
        return word
    reader = encoder.load()
    return word if reader and reader.knows(word) else str(fits[0][1])
