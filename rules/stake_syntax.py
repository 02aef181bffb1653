"""The words in which a ruling says what is at stake: `effect target: detail`.

`rules.world.stakes` checks each one against the game, and carries it out.
"""

import re
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, Field

MOST = 3  # for each of success, failure and what is put up
MAX_LENGTH = 240
EFFECTS = (
    "open", "block", "go", "reveal", "learn", "achieve", "get", "pay", "discount", "promise",
    "keep", "break", "fact", "befriend", "anger", "standing", "join", "leave", "fight", "truce",
    "capture", "hurt", "kill", "disable", "disarm", "distract", "hinder", "boost", "heal", "close",
    "away", "cover", "hide", "clock", "time",
)  # fmt: skip
# With no colon, what follows one of these is its detail. For the rest it is the target.
DETAIL_FIRST = ("get", "pay", "promise", "fact", "time")
_SYNONYMS = {
    "hazard": "hurt", "harm": "hurt", "give": "pay", "lose": "pay", "take": "get", "gain": "get",
    "salvage": "get", "search": "reveal", "delay": "clock", "surrender": "capture",
}  # fmt: skip
_SHAPE = re.compile(r"(\w*)([^:]*):?(.*)", re.DOTALL)


class Stake(NamedTuple):
    effect: str
    target: str = ""
    detail: str = ""

    @classmethod
    def read(cls, text: str) -> "Stake":
        shape = _SHAPE.match(" ".join(text.split()))
        assert shape
        word, target, detail = (part.strip() for part in shape.groups())
        if (effect := _SYNONYMS.get(word.lower(), word.lower())) not in EFFECTS:
            raise ValueError(f"begin each stake with one of: {' '.join(EFFECTS)}")
        if effect in DETAIL_FIRST and not detail:
            return cls(effect, "", target)
        if effect not in ("fact", "time") and not target and ":" in detail:
            target, _, detail = detail.partition(":")
        return cls(effect, target.strip(), detail.strip())

    def __str__(self) -> str:
        head = f"{self.effect} {self.target}".strip()
        return f"{head}: {self.detail}" if self.detail else head


def _tidied(given: object) -> object:
    """One stake may come alone, and a typed command splits at every comma."""
    pieces = [given] if isinstance(given, str) else given
    if not isinstance(pieces, list | tuple) or not all(isinstance(p, str) for p in pieces):
        return given
    texts: list[str] = []
    for piece in pieces:
        first = piece.replace(":", " ").lower().split()[:1]
        if texts and piece.startswith(" ") and first and first[0] not in EFFECTS:
            texts[-1] += f",{piece}"
        elif first not in ([], ["nothing"], ["none"]):
            texts.append(piece)
    if any(len(text) > MAX_LENGTH for text in texts):
        raise ValueError(f"a stake has at most {MAX_LENGTH} characters")
    return tuple(dict.fromkeys(str(Stake.read(text)) for text in texts))


Stakes = Annotated[tuple[str, ...], Field(max_length=MOST), BeforeValidator(_tidied)]
