"""Each rule in words, with its basis, the code that applies it and the test that pins it."""

from functools import cache

from rules.base_types import Basis, Entity
from rules.data_files import read_toml
from rules.systems.registry import rule_set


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
    """A rule set's rules, in reading order."""
    entries = read_toml(rule_set(rules).FOLDER / "rulebook.toml")
    return {key: Rule(id=key, **entry) for key, entry in entries.items()}
