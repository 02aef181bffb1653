"""Reads the TOML beside this file, and the adventures and characters that people write."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from rules.adventure_format import Adventure
from rules.base_types import slug
from rules.catalogue import Catalogue, Foe, Item, Recipe
from rules.character import Build
from rules.content.character_file import read_build, rules_named
from rules.content.standard_ids import standard_ids
from rules.content.user_file import Source, open_text, report, suggest
from rules.data_files import FOLDER, entries, read_toml
from rules.systems.registry import DEFAULT_RULES, rule_set

__all__ = [
    "DEFAULT_ADVENTURE",
    "DEFAULT_RULES",
    "FOLDER",
    "Adventure",
    "Catalogue",
    "Foe",
    "Item",
    "Recipe",
    "adventure",
    "adventure_path",
    "adventures",
    "catalogue",
    "character",
    "open_text",
    "read_toml",
    "ready_made",
    "report",
    "standard_ids",
]  # fmt: skip

DEFAULT_ADVENTURE = "the-last-pump"


def _entries(name: str, rules: str) -> dict[str, dict[str, Any]]:
    return entries(name, rule_set(rules).FOLDER)


@cache
def catalogue(rules: str) -> Catalogue:
    files = {"items": "gear", "foes": "foes", "recipes": "recipes", "patterns": "inventions"}
    return Catalogue.model_validate(
        {
            field: {key: {"id": key, **entry} for key, entry in _entries(name, rules).items()}
            for field, name in files.items()
        }
    )


@cache
def ready_made(rules: str) -> dict[str, Build]:
    found = _entries("characters", rules)
    return {key: Build(rules=rules, **entry) for key, entry in found.items()}


def adventures() -> list[str]:
    names = sorted(path.stem for path in (FOLDER / "adventures").glob("*.toml"))
    return sorted(names, key=lambda name: name != DEFAULT_ADVENTURE)


def adventure_path(name_or_file: str) -> Path:
    if slug(name_or_file) in adventures():
        return FOLDER / "adventures" / f"{slug(name_or_file)}.toml"
    return _file(name_or_file, "adventure", adventures())


def adventure(name_or_file: str) -> Adventure:
    """Its shape is checked here, and its sense by `rules.validation`."""
    source = Source(adventure_path(name_or_file))
    return source.validated(Adventure, source.data)


def character(name_or_file: str, rules: str) -> Build:
    """A ready-made character under `rules`, or a file, which may name rules of its own."""
    for key, build in ready_made(rules).items():
        if slug(name_or_file) in (key, slug(build.name)):
            return build
    source = Source(_file(name_or_file, "character", list(ready_made(rules))))
    rules = rules_named(source, rules)
    return read_build(source, rules, catalogue(rules))


def _file(name: str, kind: str, bundled: list[str]) -> Path:
    with suppress(OSError, RuntimeError):  # too long for a path, or ~ of an unknown user
        if (path := Path(name).expanduser()).exists():
            return path
    raise ValueError(f"No {kind} or file is called {name[:200]!r}. {suggest(name, bundled)}")
