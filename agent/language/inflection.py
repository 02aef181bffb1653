"""Articles, plurals, numbers and verb endings."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from rules.content import read_toml

NUMBERS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen",
    "nineteen", "twenty",
)  # fmt: skip
_IRREGULAR = {"are": "is", "have": "has", "were": "was", "knife": "knives"}


@cache
def wordlist(name: str) -> dict[str, Any]:
    return read_toml(Path(__file__).with_name("words") / f"{name}.toml")


def with_s(word: str) -> str:
    """A noun's plural, or a verb's third person."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if re.search(r"[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return f"{word}es" if re.search(r"(s|x|z|ch|sh|[gd]o)$", word) else f"{word}s"


def number(n: int) -> str:
    return NUMBERS[n] if 0 <= n < len(NUMBERS) else str(n)


def is_proper(name: str) -> bool:
    return name[0].isupper() and not name.split()[-1].islower()


def definite(name: str) -> str:
    return name if is_proper(name) or name.startswith(("the ", "The ", "your ")) else f"the {name}"


def is_plural(name: str) -> bool:
    return not is_proper(name) and bool(re.search(r"[^su']s$", _split(name)[0]))


def counted(name: str, n: int = 1) -> str:
    """'a knife', 'some nails', 'two stimpaks', 'three lots of scrap metal'."""
    head, rest = _split(name)
    *first, noun = head.split()
    if is_plural(name) or noun.lower() in wordlist("things")["uncounted"]:
        return f"some {name}" if n == 1 else f"{number(n)} lots of {name}"
    if n != 1:
        return " ".join([number(n), *first, with_s(noun)]) + rest
    if name == definite(name):
        return name
    return f"an {name}" if name[0].lower() in "aeiou" else f"a {name}"


def place(name: str) -> str:
    """'the Pump Yard' and 'the Barrel', but 'Tench's Shed' and 'Marigold Hill'."""
    if name.startswith(("The ", "the ")):
        return f"t{name[1:]}"
    *first, last = name.lower().split()
    bare = "'s " in name or len(first) > 1 or last in wordlist("things")["bare-places"]
    return name if bare or last.isdigit() else f"the {name}"


def caps(n: int) -> str:
    return "one cap" if abs(n) == 1 else f"{number(abs(n))} caps"


def duration(minutes: int) -> str:
    for unit, size, least in (("day", 1440, 1440), ("hour", 60, 55), ("minute", 1, 0)):
        if minutes >= least:
            return counted(unit, round(minutes / size)).replace("a hour", "an hour")
    return "no time"


def _split(name: str) -> tuple[str, str]:
    """'parcel of offal' is counted in parcels."""
    head = re.split(r" (?:of|on|with|in) ", name)[0]
    return head, name[len(head) :]
