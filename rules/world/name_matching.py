"""Finding a thing by what someone called it, among the things they can see."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Protocol, TypeVar

from rules.base_types import Refused

_FILLER = {"the", "a", "an", "my", "some", "that", "this", "s"}


class Nameable(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def aliases(self) -> tuple[str, ...]: ...


N = TypeVar("N", bound=Nameable)


def the(name: str) -> str:
    """Common nouns are written in lower case, and proper names are not."""
    return (
        name
        if is_proper(name) or name.startswith(("the ", "your ", "a ", "an "))
        else f"the {name}"
    )


def is_proper(name: str) -> bool:
    return name[:1].isupper()


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(names: Iterable[str], last: str = "and") -> str:
    *most, final = list(names) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


@lru_cache(maxsize=4096)
def words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", text.lower())) - _FILLER


def matches(name: str, things: Sequence[N]) -> list[N]:
    """The best matches: by id, else by name, else by alias, else by some of their words."""
    if exact := [thing for thing in things if thing.id == name]:
        return exact[:1]
    if not (said := words(name)):
        return []
    return (
        [t for t in things if said in (words(t.name), words(t.id))]
        or [t for t in things if any(said == words(alias) for alias in t.aliases)]
        or [t for t in things if said <= words(" ".join((t.name, *t.aliases)))]
    )


def matches_plural(name: str, things: Sequence[N]) -> list[N]:
    """As `matches`, but 'raiders' finds the raider."""
    return matches(name, things) or matches(name.removesuffix("s"), things)


def pick(name: str, things: Sequence[N], code: str, missing: str) -> N:
    """The one thing meant. With no name, there must be only one to mean."""
    found = matches(name, things) if name.strip() else list(things)
    if not found:
        raise Refused(code, missing, dict.fromkeys(thing.name for thing in things))
    return unambiguous(found)


def unambiguous(found: Sequence[N]) -> N:
    """The first of some matches, if they all have the same name."""
    if len(names := dict.fromkeys(thing.name for thing in found)) > 1:
        raise Refused("ambiguous", f"Which do you mean: {listed(list(names)[:8], 'or')}?", names)
    return found[0]
