"""What is true of a turn, arranged for looking up."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from agent.language.inflection import definite
from rules.events import Event
from rules.view import View

Known = Iterable[tuple[str, bool]]  # people met elsewhere, and whether they are dead
_ABOUT_PEOPLE = ("attacked", "moved", "fled", "left", "hurt", "died", "said", "sneaked", "attitude")
_IN_THE_MODELS_WORDS = ("introduced", "noted", "rewarded", "improvised")


class Someone(NamedTuple):
    id: str
    name: str
    dead: bool
    here: bool = True
    pronouns: tuple[str, ...] = ("he", "she", "they")
    aliases: tuple[str, ...] = ()


class TurnFacts:
    def __init__(self, events: Sequence[Event], view: View, known: Known, background: str = ""):
        self.events, self.view, self.me = events, view, view.sheet.id
        self.attacks = [each for each in events if each.kind == "attacked"]
        self.people: dict[str, Someone] = {}
        for each in self._everyone(known):
            if each.here or each.name not in [other.name for other in self.people.values()]:
                self.people.setdefault(each.id, each)
        here = {each.id for each in self.people.values() if each.here}
        self.on_stage = {n for n in here if not self.people[n].dead or self.befell([n], "died")}
        # In a story of the player's own, an unexplained "he" may be anyone, until blows are struck.
        self.unnamed = here if self.attacks or not view.goal else set()
        self.fled = {each.id for each in view.place.people if "fleeing" in each.condition_ids}
        moves = self.all("moved", "fled", "left", "arrived", "sneaked")
        self.fled |= {each.who.id for each in moves if each.who and each.detail != "closer"}
        threatened = view.fight or any(each.hostile for each in view.place.people)
        self.violent = bool(self.attacks or threatened or self.all("fight-ended"))
        plans = (each.detail for each in self.all("attempted", "improvised"))
        self.told = " ".join([*(each.text for each in events), *plans])
        self.authored = " ".join(e.text for e in events if e.kind not in _IN_THE_MODELS_WORDS)
        in_play = f"{background} {view} {events} {self.people}"
        self.familiar = {each.lower() for each in re.findall("[A-Z]?[a-z]+", in_play)}

    def all(self, *kinds: str) -> list[Event]:
        return [each for each in self.events if each.kind in kinds]

    def befell(self, ids: Iterable[str], *kinds: str) -> list[Event]:
        return [each for each in self.all(*kinds) if each.whom and each.whom.id in ids]

    def wounds(self, ids: Iterable[str]) -> list[Event]:
        return [each for each in self.befell(ids, "hurt") if each.detail != "bleeding"]

    def among(self, ids: Iterable[str]) -> list[Someone]:
        return [each for each in self.people.values() if each.id in ids]

    def name(self, ids: Iterable[str]) -> str:
        first = self.among(ids)[0]
        return "the player" if first.id == self.me else definite(first.name)

    def _everyone(self, known: Known) -> Iterator[Someone]:
        me = self.view.sheet
        yield Someone(me.id, me.name, "dead" in me.condition_ids, pronouns=())
        for p in self.view.place.people:
            unstated = ("he", "she") if p.nature == "person" else ("it",)
            pronouns = (*(unstated if p.pronoun == "they" else [p.pronoun]), "they")
            yield Someone(p.id, p.name, p.dead, True, pronouns, p.aliases)
        for event in self.all(*_ABOUT_PEOPLE):  # those who were here when the turn began
            for ref in filter(None, (event.who, event.whom)):
                yield Someone(ref.id, ref.name, bool(self.befell([ref.id], "died")))
        for name, dead in known:
            yield Someone(f"known/{name}", name, dead, here=False)
