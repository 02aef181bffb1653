"""Finds the rule sets: each folder beside this file is one."""

from importlib import import_module
from pkgutil import iter_modules

from rules import systems
from rules.base_types import slug
from rules.ruleset_interface import RuleSet

DEFAULT_RULES = "special"
_FOUND: list[RuleSet] = [
    import_module(f"{systems.__name__}.{each.name}")
    for each in iter_modules(systems.__path__)
    if each.ispkg
]
RULE_SETS = {each.NAME: each for each in sorted(_FOUND, key=lambda s: s.NAME != DEFAULT_RULES)}


def rule_set(name: str) -> RuleSet:
    if slug(name) not in RULE_SETS:
        raise ValueError(f"No rules are called {name!r}. Choose {' or '.join(RULE_SETS)}.")
    return RULE_SETS[slug(name)]
