"""Which things a clause names, by their names and aliases."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from agent.language.stems import stem
from agent.language.tokens import CLASSES, SMALL, tokens
from rules.view import Thing

WHOLE, HEAD, PART = 1.0, 0.8, 0.5  # "brass key", "key", "brass"
_UNNAMING = CLASSES["determiners"] | {"of", ","}


class Mention(NamedTuple):
    thing: Thing
    span: frozenset[int]  # the places of its words in the clause
    fit: float


def mentions(words: Sequence[str], things: Iterable[Thing]) -> list[Mention]:
    """In the order of `things`. In "the fat rat", the bald rat is not mentioned."""
    stems = [stem(word) for word in words]
    found = [each for thing in things for each in _of(thing, words, stems)]
    return [each for each in found if not any(each.span < other.span for other in found)]


def _of(thing: Thing, words: Sequence[str], stems: Sequence[str]) -> Iterator[Mention]:
    names, vocabulary = _names(thing.name, thing.aliases)
    if vocabulary.isdisjoint(stems):
        return
    runs: list[list[int]] = [[]]
    for at, each in enumerate(stems):
        if each in vocabulary:
            runs[-1].append(at)
        elif words[at] != "of":
            runs.append([])
    for run in filter(None, runs):
        said = {stems[at] for at in run}
        naming = {stems[at] for at in run if words[at] not in SMALL and not words[at].isdecimal()}
        if any(said.issuperset(name) for name in names):
            yield Mention(thing, frozenset(run), WHOLE)
        elif naming:
            yield Mention(thing, frozenset(run), HEAD if names[0][-1] in said else PART)


@lru_cache(maxsize=4_096)
def _names(name: str, aliases: tuple[str, ...]) -> tuple[list[list[str]], frozenset[str]]:
    every = ([stem(w) for w in tokens(each) if w not in _UNNAMING] for each in (name, *aliases))
    names = [each for each in every if each]
    return names, frozenset(word for each in names for word in each)
