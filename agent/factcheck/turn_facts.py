"""What is true of a turn, arranged for looking up."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from agent.factcheck.patterns import plain
from agent.language.inflection import definite
from rules.events import Event
from rules.view import View

Ids = frozenset[str]
_ABOUT_PEOPLE = ("attacked", "moved", "fled", "left", "hurt", "died", "said", "sneaked", "attitude")
_IN_THE_MODELS_WORDS = ("introduced", "noted", "rewarded", "improvised")


class Someone(NamedTuple):
    id: str
    name: str
    aliases: tuple[str, ...] = ()
    pronoun: str = "they"
    nature: str = ""
    dead: bool = False
    here: bool = True
    conditions: tuple[str, ...] = ()


class TurnFacts:
    def __init__(
        self,
        events: Sequence[Event],
        view: View,
        known: Iterable[tuple[str, bool]],
        background: str = "",
    ):
        self.events, self.view, self.me = events, view, view.sheet.id
        self.attacks = [each for each in events if each.kind == "attacked"]
        self.people: dict[str, Someone] = {}
        for each in self._everyone(known):
            if each.here or each.name not in [other.name for other in self.people.values()]:
                self.people.setdefault(each.id, each)
        self.on_stage = {
            each.id
            for each in self.people.values()
            if each.here and (not each.dead or self.befell([each.id], "died"))
        }
        # In a story of the player's own, "he" or "the man" may be anyone, until blows are struck.
        self.unnamed = self.on_stage if self.attacks or not view.goal else set()
        threatened = view.fight or any(each.hostile for each in view.place.people)
        self.violent = bool(self.attacks or threatened or self.all("fight-ended"))
        self.told = " ".join(f"{e.text} {e.detail * (e.kind == 'attempted')}" for e in events)
        self.authored = " ".join(e.text for e in events if e.kind not in _IN_THE_MODELS_WORDS)
        in_play = f"{background} {view} {events} {self.people}"
        self.familiar = {each.lower() for each in re.findall("[A-Z]?[a-z]+", in_play)}
        self.told_words = frozenset(re.findall(r"\w+", plain(self.told)))

    def all(self, *kinds: str) -> list[Event]:
        return [each for each in self.events if each.kind in kinds]

    def befell(self, ids: Iterable[str], *kinds: str) -> list[Event]:
        return [each for each in self.all(*kinds) if each.whom and each.whom.id in ids]

    def did(self, ids: Iterable[str], *kinds: str) -> list[Event]:
        return [each for each in self.all(*kinds) if each.who and each.who.id in ids]

    def among(self, ids: Ids) -> list[Someone]:
        return [each for each in self.people.values() if each.id in ids]

    def name(self, ids: Ids) -> str:
        first = next(iter(self.among(ids)), None)
        return definite(first.name) if first and first.id != self.me else "the player"

    def _everyone(self, known: Iterable[tuple[str, bool]]) -> Iterator[Someone]:
        me = self.view.sheet
        states = me.condition_ids
        yield Someone(me.id, me.name, (), "you", dead="dead" in states, conditions=states)
        for p in self.view.place.people:
            pronoun = "it" if p.nature != "person" and p.pronoun == "they" else p.pronoun
            yield Someone(p.id, p.name, p.aliases, pronoun, p.nature, p.dead, True, p.condition_ids)
        for event in self.all(*_ABOUT_PEOPLE):  # those who were here when the turn began
            for ref in filter(None, (event.who, event.whom)):
                yield Someone(ref.id, ref.name, dead=bool(self.befell([ref.id], "died")))
        for name, dead in known:
            yield Someone(f"known/{name}", name, nature="person", dead=dead, here=False)
