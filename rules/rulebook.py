"""Each rule in words, with its basis, the code that applies it and the test that pins it."""

from functools import cache

from rules.base import Basis, Entity
from rules.content import FOLDER, read_toml


class Rule(Entity):
    """Its id is what a `Check` or a `Modifier` cites."""

    title: str
    section: str
    basis: Basis
    text: str
    keywords: tuple[str, ...]
    code: str  # path::name
    test: str  # path::name


@cache
def rulebook(rules: str) -> dict[str, Rule]:
    """The rules of 'special' or '2d6', in reading order."""
    entries = read_toml(FOLDER / f"rulebook-{rules}.toml")
    return {key: Rule(id=key, **entry) for key, entry in entries.items()}
