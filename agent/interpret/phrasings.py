"""The things that a player can mean, as `phrasings.toml` lists them, and which one a text is."""

import math
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, NamedTuple

from agent.language import encoder
from agent.language.learnt_scoring_network import Network
from agent.language.stems import stem
from agent.language.tokens import CLASSES, tokens
from rules.content import read_toml

Sort = Literal["deed", "spoken", "topic", "chat", "stunt", "answer", "idle"]
Phrase = tuple[str, ...]  # stems


class Intent(NamedTuple):
    name: str
    sort: Sort
    verb: str  # the engine's action, or the answer's name
    fields: dict[str, str]
    verbs: frozenset[Phrase]
    costly: bool | str
    like: str  # the name that its examples are under


def _listed(text: str) -> list[str]:
    return [" ".join(tokens(each)) for each in text.split(",") if each.strip()]


def _phrases(text: str) -> frozenset[Phrase]:
    kept = ([w for w in each.split() if w not in CLASSES["determiners"]] for each in _listed(text))
    return frozenset(tuple(map(stem, words)) for words in kept)


def _intent(name: str, table: dict[str, Any]) -> Intent:
    verb, *fields = table.get("does", "-").split()
    table = _COMMANDS.get(verb, {}) | table
    slots = dict(each.split("=") for each in fields)
    verbs, like = _phrases(table.get("verbs", "")), table.get("like", name)
    return Intent(
        name, table.get("sort", "deed"), verb, slots, verbs, table.get("costly", False), like
    )


_FILE = read_toml(Path(__file__).with_name("phrasings.toml"))
_COMMANDS = _FILE.pop("commands")
DETAILS = {
    (field, value): _phrases(text)
    for field, values in _FILE.pop("details").items()
    for value, text in values.items()
}
SORTS: dict[str, list[str]] = {name: _listed(text) for name, text in _FILE.pop("sorts").items()}
for _name, _verbs in _FILE.pop("answers").items():
    _FILE[_name] = {"does": _name, "sort": "answer", "verbs": _verbs}
for _name, _rest in _FILE.pop("stunts").items():
    _FILE[_name] = {"does": f"improvise what={{words}} {_rest}", "sort": "stunt"}
INTENTS = {name: _intent(name, table) for name, table in _FILE.items()}
VOCABULARY = frozenset(tokens(" ".join(each.get("verbs", "") for each in _FILE.values())))


@cache
def learnt(name: str) -> Network:
    """As fitted by `python -m tests.interpret.fit`."""
    return Network.read(Path(__file__).with_name("learnt") / f"{name}.npz")


def terms(text: str) -> dict[str, float]:
    """What the network of intents is told of a text: its first stem, its stems and their pairs."""
    stems = ["^", *(stem(word) for word in text.split() if word not in ("the", "a", "an")), "$"]
    return dict.fromkeys([*stems, *map(" ".join, pairwise(stems))], 1)


def likelihoods(text: str) -> dict[str, float]:
    """How likely each intent is, from the words alone. "him", "it" and "there" stand for names."""
    network, reader = learnt("intents"), encoder.load()
    [scores] = network.scores([terms(text)], reader.read(text).whole if reader else None).tolist()
    odds = [math.exp(each) for each in scores]
    total = sum(odds)
    return {name: each / total for name, each in zip(network.outputs, odds, strict=True)}
