"""Words without their endings, so that "fired", "firing" and "fires" are one word."""

import re
import threading
from functools import cache, lru_cache
from typing import Any

from agent.language.inflection import wordlist

_LOCK = threading.Lock()  # the stemmer keeps the word that it is working on


@lru_cache(maxsize=16_384)
def stem(word: str) -> str:
    """A key for comparing lower-case words. It may not be a word: "parries" gives "parri"."""
    irregular = wordlist("irregular")
    base = irregular.get(word) or irregular.get(word.removesuffix("s"), word)
    with _LOCK:
        return str(_stemmer().stemWord(base))


@cache
def _stemmer() -> Any:
    from snowballstemmer.english_stemmer import EnglishStemmer  # it brings 30 other languages

    return EnglishStemmer()


def stems(text: str) -> list[str]:
    return [stem(word) for word in re.findall(r"[^\W_]+", text.casefold())]
