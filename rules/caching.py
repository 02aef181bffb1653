"""Caches that keep a turn's cost level as the player's pack, and so their options, grow."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, wraps
from typing import Any, TypeVar, cast

from rules.state import State

F = TypeVar("F", bound=Callable[..., Any])
_LOOKUPS = "find", "get", "character", "item", "site", "present", "hostiles", "fight", "mark"
_MOST_KEPT = 1024


@dataclass(frozen=True)
class _Memoized(State):
    results: dict[object, tuple[object, object]] = field(default_factory=dict)


def memoized(state: State) -> State:
    """The same state, for work that changes nothing and asks the same questions many times."""
    copy = _Memoized(state.rules, state.content, state.saved, state.fresh)
    vars(copy).update({name: cache(getattr(state, name)) for name in _LOOKUPS})
    return copy


def once_per_view(function: F) -> F:
    """For `function(state, character, *hashable)`. Only a `memoized` state keeps its results."""

    @wraps(function)
    def cached(state: State, who: object, *rest: object) -> object:
        if not isinstance(state, _Memoized):
            return function(state, who, *rest)
        if not (found := state.results.get(key := (function, id(who), rest))):
            found = state.results[key] = function(state, who, *rest), who
        return found[0]

    return cast("F", cached)


def cached_by_identity(function: F) -> F:
    """For a function whose first argument is immutable but slow to hash, such as a whole pack."""
    results: dict[object, tuple[object, object]] = {}

    @wraps(function)
    def cached(first: object, *rest: object) -> object:
        if not (found := results.get(key := (id(first), rest))):
            if len(results) >= _MOST_KEPT:
                results.clear()
            # The argument is kept too, so that no other object can be given its id.
            found = results[key] = function(first, *rest), first
        return found[0]

    return cast("F", cached)
