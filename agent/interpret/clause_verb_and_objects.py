"""What the exact grammar finds in one clause: its verb, the things named, counts and details."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import dropwhile, takewhile

from agent.interpret.nameable_things import Scene
from agent.interpret.phrasings import DETAILS, INTENTS, Phrase, learnt, likelihoods
from agent.language.clauses import Clause
from agent.language.mentions import HEAD, WHOLE, Mention, mentions
from agent.language.stems import stem
from agent.language.tokens import CLASSES, SMALL, respelt
from rules.view import MapPlace, PersonView, Route, Thing

MOST_WORDS = 60
_VERBS: dict[str, list[tuple[Phrase, str]]] = {}
for _intent in INTENTS.values():
    for _phrase in _intent.verbs:
        _VERBS.setdefault(_phrase[0], []).append((_phrase, _intent.name))
_BEFORE_AN_OBJECT = CLASSES["determiners"] | {"to", "at", "up", "out", "on", "with", "back"}
_OBJECTS = CLASSES["determiners"] | {"it", "him", "them", "one", ","}


class Wording:
    def __init__(self, clause: Clause, scene: Scene) -> None:
        self.clause, self.scene = clause, scene
        typed = clause.text.split()[:MOST_WORDS]
        self.words = [_mended(word, scene) for word in typed]
        self.mended = self.words != typed
        self.text = " ".join(self.words)
        self.stems = [stem(word) for word in self.words]
        self.content = {n for n, word in enumerate(self.words) if word not in SMALL and word != ","}
        self.says_you = bool({"you", "your"} & {*self.words, *clause.lead.split()[:2]})
        self.named, self.absent = self._things()
        by_fit = sorted((*self.named, *self.absent), key=lambda each: each.fit)
        self._best = {id(each.thing): each for each in by_fit}
        self.naming = _spans(each for each in (*self.named, *self.absent) if each.fit >= HEAD)
        self.addressed = {each.thing.id for each in mentions(clause.to.split(), scene.people)}
        self.verbs = self._verbs(0)
        self.longest = max(map(len, self.verbs.values()), default=0)
        self.cues = {name for at in range(1, len(typed)) for name in self._verbs(at)}
        self.details = {
            field: (value, span)
            for (field, value), phrases in DETAILS.items()
            for phrase in sorted(phrases)
            if (span := self._find(phrase))
        }
        counts = [n for n, word in enumerate(self.words) if word.isdecimal() and len(word) < 10]
        self.count = next((n for n in counts if n not in self.naming), None)

    def _things(self) -> tuple[list[Mention], list[Mention]]:
        """Those that are here, and gear that is named but is not."""
        scene, here = self.scene, set(map(id, self.scene.present))
        elsewhere = (each for pool in ("recipe", "skill", "haunt") for each in scene.pools[pool])
        found = mentions(self.words, [*scene.present, *scene.situation.gear, *elsewhere])
        named = [each for each in found if id(each.thing) in here]
        absent = [each for each in found if id(each.thing) not in here and each.fit >= HEAD]
        return named, absent

    def _verbs(self, start: int) -> dict[str, frozenset[int]]:
        """The intents with a verb that begins here. It may straddle its object: "put it on"."""
        after = range(start + 1, len(self.words))
        plain = [start, *(n for n in after if self.words[n] not in CLASSES["determiners"])]
        parted = [
            n for n in plain if n == start or not (n in self.naming or self.words[n] in _OBJECTS)
        ]
        found: dict[str, frozenset[int]] = {}
        for phrase, name in _VERBS.get(self.stems[start], ()):
            for places in (plain[: len(phrase)], parted[: len(phrase)]):
                if tuple(self.stems[n] for n in places) == phrase:
                    found[name] = max(found.get(name, frozenset()), frozenset(places), key=len)
        return found

    def _find(self, phrase: Phrase) -> frozenset[int]:
        if phrase in [(stem(word),) for word in self.clause.lead.split()]:
            return frozenset([-1])
        places = [n for n, word in enumerate(self.words) if word not in CLASSES["determiners"]]
        for at in range(len(places)) if phrase[0] in self.stems else ():
            if tuple(self.stems[n] for n in places[at : at + len(phrase)]) == phrase:
                return frozenset(places[at : at + len(phrase)])
        return frozenset()

    def mention(self, thing: Thing) -> Mention | None:
        return self._best.get(id(thing))

    @cached_property
    def stranger(self) -> str:
        """The first run of words that name nothing here: "minigun", in "draw my minigun now"."""
        unknown = set(self.unknown.split())
        after = dropwhile(lambda word: word not in unknown, self.words[1:])
        run = list(takewhile(unknown.__contains__, after))
        start = self.words.index(run[0], 1) if run else 0
        direct = (
            set(self.words[1:start]) <= _BEFORE_AN_OBJECT and start + len(run) not in self.naming
        )
        return self.lacking or (" ".join(run) if direct else "")

    @property
    def wants_gear(self) -> bool:
        """Whether the stranger is spoken of as a thing to hand."""
        plain = rf"\w+(?: up| out| on)?(?: the| my)? {self.stranger}(?: i .*)?"
        return bool((self.lacking and "to" not in self.words) or re.fullmatch(plain, self.text))

    @cached_property
    def unplaced(self) -> list[int]:
        """The places of the words that are neither the verb nor the name of anything here."""
        known = _spans(self.named).union({0} if len(self.words) > 1 else (), *self.verbs.values())
        return sorted(self.content - known - {self.count})

    @cached_property
    def unknown(self) -> str:
        return " ".join(self.words[n] for n in self.unplaced)

    @cached_property
    def lacking(self) -> str:
        """What is wielded, and is not here: "with my banjo"."""
        here = _spans(self.named)
        for each in self.absent:
            owned = {"my", "with", "his", "her"} & set(self.words[max(min(each.span) - 2, 0) :][:2])
            if not each.span & here and (owned or each.fit == WHOLE) and 0 not in each.span:
                return " ".join(self.words[n] for n in sorted(each.span))
        wielded = re.search(r"\b(?:with|using) (?:my|his|her|the) (\w+)$", self.text)
        details = {n for _, span in self.details.values() for n in span}
        return wielded[1] if wielded and len(self.words) - 1 not in here | details else ""

    @cached_property
    def intents(self) -> dict[str, float]:
        return likelihoods(self.masked)

    @cached_property
    def masked(self) -> str:
        """With pronouns for the names, so that what is learnt holds in any adventure."""
        masks = {
            n: _pronoun(each.thing)
            for each in (*(e for e in self.absent if e.fit == WHOLE), *self.named[::-1])
            for n in each.span
            if n and n in self.naming and self.words[n] not in (*CLASSES["prepositions"], "back")
        }
        kept = []
        for n, word in enumerate(self.words):
            if n in masks and n + 1 not in masks:
                kept.append(masks[n])
            elif n not in masks and not (n + 1 in masks and word in CLASSES["determiners"]):
                kept.append(word)
        return " ".join(kept)


def _mended(word: str, scene: Scene) -> str:
    """A word that the examples use is no slip of the fingers."""
    other = respelt(word, scene.vocabulary)
    return word if other == word or stem(word) in learnt("intents").inputs else other


def _spans(found: Iterable[Mention]) -> frozenset[int]:
    return frozenset(n for each in found for n in each.span)


def _pronoun(thing: Thing) -> str:
    if isinstance(thing, Route | MapPlace):
        return "there"
    return "him" if isinstance(thing, PersonView) else "it"
