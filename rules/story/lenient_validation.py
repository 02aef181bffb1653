"""Keeping what is well formed in a model's writing, so that one bad field loses nothing else."""

import copy
from typing import Any, TypeVar

from pydantic import ValidationError

from rules.story_premise import Idea

MOST_ENTRIES = 40  # of any list
_I = TypeVar("_I", bound=Idea)


def salvaged(kind: type[_I], written: object) -> tuple[_I, dict[str, str]]:
    """The idea, less its bad parts, and the first complaint about each of its fields.

    A bad optional field takes its default. A bad required one takes its whole entry with it.
    """
    data = _pruned(copy.deepcopy(written)) if isinstance(written, dict) else {}
    complaints: dict[str, str] = {}
    while True:
        try:
            return kind.model_validate(data), complaints
        except ValidationError as error:
            first = error.errors()[0]
            path = _remove(data, first["loc"])
            if first["type"] == "missing" or len(path) < 3:
                where = ".".join(map(str, first["loc"]))
                complaints.setdefault(str(path[0]), f"{where}: {first['msg']}.")


def _pruned(value: Any, depth: int = 6) -> Any:
    """Many models fill in every optional field, with null or nothing."""
    if isinstance(value, dict):
        given = ((k, v) for k, v in value.items() if v not in (None, "", {}))
        return {key: _pruned(each, depth - 1) for key, each in given} if depth else None
    if isinstance(value, list):
        return [_pruned(each, depth - 1) for each in value[:MOST_ENTRIES]] if depth else None
    return value


def _remove(data: Any, location: tuple[int | str, ...]) -> list[int | str]:
    """Delete the deepest part of a location that exists, and return the way to it."""
    path: list[int | str] = []
    parent = data
    for step in location:
        if not (step in data if isinstance(data, dict) else isinstance(data, list)):
            break
        if isinstance(data, list) and not isinstance(step, int):
            break
        parent, data = data, data[step]
        path.append(step)
    del parent[path[-1]]
    return path
