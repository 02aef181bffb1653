"""Reads the TOML beside this file, and the adventures and characters that people write."""

import tomllib
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from rules.base import slug
from rules.catalogue import Catalogue
from rules.character import Build
from rules.world.adventure import Adventure

FOLDER = Path(__file__).parent
DEFAULT_ADVENTURE = "the-last-pump"
MAX_FILE_BYTES = 2_000_000
_RULE_SETS = ("special", "2d6")
_M = TypeVar("_M", bound=BaseModel)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        if not path.is_file():
            raise ValueError("there is no such file.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"the limit is {MAX_FILE_BYTES:,} bytes.")
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError(f"{path}: save it as UTF-8, which TOML requires.") from None
    except (OSError, ValueError, RecursionError) as error:
        raise ValueError(f"{path}: {error}") from None


def validated(model: type[_M], data: object, source: object) -> _M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:10])
        raise ValueError(f"{source}: " + "\n  ".join(problems)) from None


def _entries(name: str, rules: str) -> dict[str, dict[str, Any]]:
    """A bundled file's tables, each with its own sub-table for `rules` laid over it."""
    return {
        key: {field: v for field, v in entry.items() if field not in _RULE_SETS}
        | entry.get(rules, {})
        for key, entry in read_toml(FOLDER / f"{name}.toml").items()
    }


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
    entries = _entries("characters", rules)
    return {key: Build(rules=rules, **entry) for key, entry in entries.items()}


def adventures() -> list[str]:
    names = sorted(path.stem for path in (FOLDER / "adventures").glob("*.toml"))
    return sorted(names, key=lambda name: name != DEFAULT_ADVENTURE)


def adventure_path(name_or_file: str) -> Path:
    if slug(name_or_file) in adventures():
        return FOLDER / "adventures" / f"{slug(name_or_file)}.toml"
    return _file(name_or_file, "adventure", adventures())


def adventure(name_or_file: str) -> Adventure:
    path = adventure_path(name_or_file)
    return validated(Adventure, read_toml(path), path)


def character(name_or_file: str, rules: str) -> Build:
    """A ready-made character under `rules`, or a file, which may name rules of its own."""
    for key, build in ready_made(rules).items():
        if slug(name_or_file) in (key, slug(build.name)):
            return build
    path = _file(name_or_file, "character", list(ready_made(rules)))
    return validated(Build, {"rules": rules} | read_toml(path), path)


def _file(name: str, kind: str, bundled: list[str]) -> Path:
    if (path := Path(name).expanduser()).exists():
        return path
    near = get_close_matches(slug(name), bundled, 1) or bundled
    raise ValueError(f"No {kind} or file is called {name!r}. Try {', '.join(near)}.")
