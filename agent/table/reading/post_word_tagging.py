"""A post's words as stems, with a tag in place of each person and piece of gear that it names."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from agent.language.inflection import NUMBERS, wordlist
from agent.language.stems import stem, stems
from rules.content import Item
from rules.engine import Character, State
from rules.overseer import handle

_ORDINALS = ("", "first", "second", "third", "fourth", "fifth", "sixth")
_NO_NAME = stems("the a of old big little young wild giant mr mrs dr doc mad red black hand line")
_NO_GEAR = stems("hands feet fist bag water light bite sting arc jaws nails tail last word")
_GENERAL = {"GUN": "gun rifle pistol", "MELEE": "blade", "BOMB": "bottle bomb", "AID": "stim"}


class Token(NamedTuple):
    key: str  # a stem or a tag
    ids: tuple[str, ...] = ()  # all that a tag could mean
    word: str = ""


@cache
def pattern(table: str, name: str) -> re.Pattern[str]:
    """For text that `joined` gives."""
    source = re.sub(r"\n(?=\|)", "", wordlist("posts")[table][name]).replace("\n", " ")
    source = re.sub(r"(?<![\\\w])[a-z]{2,}\b", lambda word: stem(word[0]), source)
    return re.compile(rf"(?<!\S)(?:{source.replace(' ~ ', r' (?:[^ ]+ ){0,4}?')})(?!\S)")


def joined(tokens: Sequence[Token]) -> str:
    return " ".join(each.key for each in tokens)


def shows(signs: str, tokens: Sequence[Token]) -> bool:
    return any(pattern("signs", each).search(joined(tokens)) for each in signs.split("|"))


def first_of(table: str, tokens: Sequence[Token]) -> str:
    fitting = (n for n in wordlist("posts")[table] if pattern(table, n).search(joined(tokens)))
    return str(next(fitting, ""))


def tag_of(item: Item) -> str:
    if item.kind != "weapon":
        return "AID" if item.kind == "aid" else ""
    return "BOMB" if item.task == "throwing" else "GUN" if item.range else "MELEE"


class Tagger:
    def __init__(self, state: State, who: Character) -> None:
        self._names: dict[tuple[str, ...], Token] = {}
        carried = [state.item(each.item) for each in who.pack]
        for tag, words in _GENERAL.items():
            self._names |= {(word,): Token(tag) for word in stems(words)}
        for item in (*state.content.catalogue.items.values(), *carried):
            others = (*item.aliases, item.name.split()[-1]) if item in carried else ()
            for name in (item.name, *others) if tag_of(item) and not item.innate else ():
                self._learn(name, tag_of(item), item.id, _NO_GEAR)
        for each in sorted(state.present(who.place), key=lambda each: each.id == who.id):
            tag = "ME" if each.id == who.id else "PAL" if each.ally == who.ally else "FOE"
            for name in _called(state, each):
                self._learn(name, tag, each.id, _NO_NAME if name != each.name else ())

    def tokens(self, text: str) -> list[Token]:
        words, found, at = re.findall(r"[^\W_]+", text.casefold()), [], 0
        keys = [stem(each) for each in words]
        while at < len(keys):
            size = next((n for n in (4, 3, 2) if tuple(keys[at : at + n]) in self._names), 1)
            token = self._names.get(tuple(keys[at : at + size]), Token(keys[at]))
            found.append(token._replace(word=" ".join(words[at : at + size])))
            at += size
        return found

    def _learn(self, name: str, tag: str, what: str, unless: Sequence[str]) -> None:
        if (key := tuple(stems(name))) and not all(w in unless or w.isdecimal() for w in key):
            known = self._names.get(key, Token(""))
            self._names[key] = Token(tag, (*known.ids * (known.key == tag), what))


def _called(state: State, who: Character) -> Iterator[str]:
    names = [who.name, *handle(state, who).aliases, *who.name.split()]
    yield from (each for each in names if len(each) > 1)
    if numbered := re.fullmatch(r"(.+) ([1-6])", who.name):
        noun, n = numbered[1].split()[-1], int(numbered[2])
        yield from (f"{noun} {n}", f"{noun}{n}", f"{noun[0]}{n}", f"{noun} {NUMBERS[n]}")
        yield from (f"{_ORDINALS[n]} {noun}", f"{noun} number {n}", f"{noun} no {n}")
