"""The desk's vocabulary, which is kept as data beside this file."""

import re
from functools import cache
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from rules.base import Frozen
from rules.content import read_toml

Words = Annotated[frozenset[str], BeforeValidator(str.split)]


class Label(Frozen):
    words: str
    after: int = 0  # its claim on the number after it
    before: int = 0
    most: int = 10**12
    signs: str = ""  # those that its number may have, as in 'dex -1'


class Lexicon(Frozen):
    filler: Words
    plain: Words
    spellings: Words
    signed: list[str]
    rewrites: list[tuple[str, str]]
    numbers: dict[str, int]
    stats: dict[str, str]
    skills: dict[str, dict[str, str]]
    tasks: dict[str, str]
    labels: dict[str, Label]
    cues: dict[str, str]
    signs: dict[str, str]
    asks: dict[str, dict[str, str]]
    subjects: dict[str, list[tuple[list[str], list[str]]]]  # patterns, and the rules for them


@cache
def lexicon() -> Lexicon:
    folder = Path(__file__).parent
    others = {name: read_toml(folder / f"{name}.toml") for name in ("asks", "subjects")}
    return Lexicon(**read_toml(folder / "lexicon.toml"), **others)


@cache
def whole(pattern: str) -> re.Pattern[str]:
    """A pattern that matches only whole words. A digit may touch one, as in 'str7'."""
    return re.compile(rf"(?<![a-z])(?:{pattern})(?![a-z])")
