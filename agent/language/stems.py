"""Words without their endings, so that "fired", "firing" and "fires" are one word."""

import re
from functools import lru_cache

from agent.language.inflection import wordlist


@lru_cache(maxsize=16_384)
def stem(word: str) -> str:
    """A key for comparing lower-case words. It may not be a word: "parries" gives "parri"."""
    from snowballstemmer.english_stemmer import EnglishStemmer  # it brings 30 other languages

    irregular = wordlist("irregular")
    base = irregular.get(word) or irregular.get(word.removesuffix("s"), word)
    return str(EnglishStemmer().stemWord(base))  # one that was shared would need a lock


def stems(text: str) -> list[str]:
    return [stem(word) for word in re.findall(r"[^\W_]+", text.casefold())]
