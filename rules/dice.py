"""Dice that anyone can check: each face is a keyed hash of the seed and the die's number."""

import hmac
import re
from functools import lru_cache
from itertools import count
from typing import NamedTuple

MAX_DICE = 100
MAX_SIDES = 1_000
_DIGESTS = 2**256
_NOTATION = re.compile(r"(?:(\d{0,6})d(\d{1,6}))?([+-]?\d{1,6})?", re.ASCII)


def face(seed: str, stream: str, number: int, sides: int) -> int:
    """The face of die `number` in a stream: 'open', 'secret', or a generator's own label."""
    fair = _DIGESTS - _DIGESTS % sides  # digests from here up would favour the low faces
    digests = (
        int.from_bytes(hmac.digest(seed.encode(), f"{stream}:{number}:{n}".encode(), "sha256"))
        for n in count()
    )
    return next(digest for digest in digests if digest < fair) % sides + 1


class Notation(NamedTuple):
    """'2d6+1', 'd20', or a flat '12'."""

    dice: int
    sides: int
    bonus: int

    @classmethod
    @lru_cache(maxsize=512)
    def parse(cls, text: str) -> "Notation":
        tidy = re.sub(r"\s*([+d-])\s*", r"\1", text.strip().lower()[:40])
        match = _NOTATION.fullmatch(tidy)
        sides_overflow = match and match[2] and match[3] and match[3][0].isdigit()
        if not tidy or not match or sides_overflow:
            raise ValueError(f"{text[:40]!r} is not a roll. Write it like 2d6+1 or d20.")
        dice, sides = (int(match[1] or 1), int(match[2])) if match[2] else (0, 1)
        if match[2] and not (1 <= dice <= MAX_DICE and 2 <= sides <= MAX_SIDES):
            raise ValueError(f"Roll 1 to {MAX_DICE} dice of 2 to {MAX_SIDES} sides.")
        return cls(dice, sides, int(match[3] or 0))

    @property
    def mean(self) -> float:
        return self.dice * (self.sides + 1) / 2 + self.bonus
