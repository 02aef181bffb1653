"""Choosing a phrase from the banks, and making it agree with whoever it is about.

In a phrase, `{who}` is a subject, `{who:him}` an object, `{who:his}` a possessive and
`{who:himself}` a reflexive. `[verb]` agrees with the last subject, and `<a|b>` is either.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

from agent.language.inflection import definite, is_plural, is_proper, with_s
from agent.narrate.event_grouping import Actor, actor
from rules.content import read_toml
from rules.events import Event, Ref
from rules.view import View, sentence

Slot = Actor | str
_FORMS = ("", "him", "his", "himself")
_PRONOUNS = {
    "you": ("you", "you", "your", "yourself"),
    "he": ("he", "him", "his", "himself"),
    "she": ("she", "her", "her", "herself"),
    "it": ("it", "it", "its", "itself"),
    "they": ("they", "them", "their", "themselves"),
}
_MARK = re.compile(r"\{(\w+)(?::(\w+))?\}|\[(\w+)\]|(?<=[.!?]) ")
_DUMMY = Actor("", "", "it")  # the "it" of "it goes wide", which makes any other "it" unclear
_EITHER = re.compile(r"<([^<>]*)>")


@cache
def banks() -> dict[str, list[str]]:
    """Every list of phrases, under its dotted name. `any` takes the name of its table."""

    def flat(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, list[str]]]:
        for name, value in table.items():
            if isinstance(value, list):
                yield (prefix + name).removesuffix(".any"), value
            else:
                yield from flat(value, f"{prefix}{name}.")

    files = sorted(Path(__file__).with_name("phrases").glob("*.toml"))
    return {name: bank for file in files for name, bank in flat(read_toml(file), "")}


class Voice:
    """One telling of one turn."""

    def __init__(self, view: View, variety: int, third_person: bool) -> None:
        self.view, self.variety = view, variety
        self.reader = None if third_person else view.sheet.id
        self._paragraphs: list[list[str]] = [[]]
        self._used: Counter[str] = Counter()
        self._sentence = 0
        self._mentioned: dict[Actor, int] = {}  # the last sentence each was in
        self._named: dict[Actor, int] = {}

    @property
    def text(self) -> str:
        return "\n\n".join(" ".join(each) for each in self._paragraphs if each)

    @property
    def length(self) -> int:
        """Of the paragraph so far."""
        return sum(map(len, self._paragraphs[-1]))

    def paragraph(self) -> None:
        self._paragraphs.append([])
        self.change_subject()

    def change_subject(self) -> None:
        """Name whoever comes next, rather than use a pronoun."""
        self._mentioned.clear()

    def quote(self, text: str) -> None:
        """Add an author's words as they stand."""
        if text := text.strip():
            self._paragraphs[-1].append(text + "." * text[-1].isalnum())
            self.change_subject()

    def actor(self, ref: Ref | None) -> Actor:
        return actor(ref or Ref(id=self.view.sheet.id, name=self.view.sheet.name), self.view)

    def tell(self, key: str, event: Event, **slots: Slot) -> None:
        self.say(self.pick(key), event, **slots)

    def pick(self, key: str) -> str:
        """A phrase from the most specific bank there is: 'a.b.c', else 'a.b', else 'a', if any."""
        if not (key := self._bank(key)):
            return ""
        bank, uses = banks()[key], self._used[key]
        self._used[key] += 1
        # A second use looks across the bank, since the next phrase along is next turn's.
        across = uses % 2 * ((len(bank) + 1) // 2) + uses // 2
        phrase = bank[(crc32(key.encode()) + self.variety + across) % len(bank)]

        def either(match: re.Match[str]) -> str:
            choices = match[1].split("|")
            return choices[crc32(f"{self.variety}{uses}{match[1]}".encode()) % len(choices)]

        return _EITHER.sub(either, phrase)

    def say(self, phrase: str, event: Event, **slots: Slot) -> None:
        slots = {"who": self.actor(event.who), "whom": self.actor(event.whom)} | slots
        plural, opening = False, True
        self._sentence += 1
        parts, end = [], 0
        for mark in _MARK.finditer(phrase):
            slot, form, verb = mark.groups(default="")
            literal, end, word = phrase[end : mark.start()], mark.end(), ""
            if re.search(r"\b[Ii]t\b", literal + phrase[end:].partition(". ")[0]):
                self._mentioned[_DUMMY] = self._sentence
            if verb:
                word = verb if plural else with_s(verb)
            elif not slot:
                self._sentence += 1
                word = " "
            elif isinstance(value := slots[slot], str):
                word = value
                plural = is_plural(value) if phrase[end : end + 2] == " [" else plural
            else:
                word = self._mention(value, form, is_doer=slot == "who")
                plural = plural if form else word in ("you", "they")
            parts.append(sentence(literal + word) if opening else literal + word)
            opening = mark[0] == " " or (opening and not parts[-1])
        parts.append(sentence(phrase[end:]) if opening else phrase[end:])
        if said := "".join(parts):
            self._paragraphs[-1].append(said)

    def _mention(self, who: Actor, form: str, *, is_doer: bool) -> str:
        if who.id == self.reader:
            return _PRONOUNS["you"][_FORMS.index(form)]
        # "Ox hits Scar with his bat" is clear, though both are men.
        is_own = is_doer and form == "his" and self._mentioned.get(who) == self._sentence
        clear = is_own or form == "himself" or self._is_clear(who, form)
        self._mentioned[who] = self._sentence
        if clear:
            return _PRONOUNS[who.pronoun][_FORMS.index(form)]
        name = self._short(who) if who in self._named else who.called
        self._named[who] = self._sentence
        return f"{name}'s" if form == "his" else name

    def _short(self, who: Actor) -> str:
        """'Dorcas' and 'the rat', if an alias says so and it fits nobody else."""
        names = who.name.split()
        for short in names if is_proper(who.name) else names[-1:]:
            answering = [p.id for p in self.view.place.people if short.lower() in p.aliases]
            if answering == [who.id]:
                return definite(short)
        return who.called

    def _is_clear(self, who: Actor, form: str) -> bool:
        """Whether a pronoun could mean nobody else."""
        recent = [each for each, n in self._mentioned.items() if n >= self._sentence - 1]
        if who not in recent:
            return False
        if form == "his" and self._mentioned[who] == self._sentence:
            recent = [e for e in recent if e != _DUMMY and self._mentioned[e] == self._sentence]
        elif who.pronoun == "they" or self._sentence - self._named[who] > 2:
            return False
        return [each.pronoun for each in recent].count(who.pronoun) == 1

    @staticmethod
    def _bank(key: str) -> str:
        while key and key not in banks():
            key = key.rpartition(".")[0]
        return key
