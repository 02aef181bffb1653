"""The ids and the numbers of the chapter that is being compiled."""

import re
from collections.abc import Iterable

from rules.adventure_format import Faction
from rules.base_types import Task
from rules.catalogue import Foe
from rules.story.outline import Outline
from rules.story.random_outline import Dealer
from rules.world.foe_strength import danger
from rules.world.name_matching import words

LEVELS_A_TIER = 6
_SKILLS: tuple[Task, ...] = ("lockpick", "repair", "science", "speech", "survival")


class CompileContext:
    def __init__(self, outline: Outline, dealer: Dealer) -> None:
        self.outline, self.dealer, self.premise = outline, dealer, dealer.premise
        self.history = history = dealer.history
        self.state, self.who = state, who = history.state, history.who
        self.quest = f"chapter-{dealer.number}"
        self.tier = min(3, 1 + who.level // LEVELS_A_TIER)
        self.grade = min(2, max(1, *(state.rules.trained(who, task) for task in _SKILLS)))
        self._taken: set[str] = set()
        self.places = {each.name: self.fresh(each.name) for each in outline.places}
        self.clues = {each.name: self.fresh("clue") for each in outline.clues}
        self.people: dict[str, str] = {}
        for each in outline.people:
            known = history.person(each.name)
            returns = known and known.id not in self.people.values()
            self.people[each.name] = known.id if known and returns else self.fresh(each.name)
        self.factions = {
            "opposition": self._faction(self.premise.opposition, 0),
            "allies": self._faction(self.premise.allies, 1),
        }
        self.first, *_, self.last = self.places.values()
        self.lead = next(iter(self.clues.values()))

    def fresh(self, name: str) -> str:
        stem = "-".join(re.findall("[a-z0-9]+", name.lower().replace("'", "")))[:30].strip("-")
        numbered = (f"{stem or 'x'}{n or ''}-c{self.dealer.number}" for n in range(99))
        self._taken.add(found := next(each for each in numbered if each not in self._taken))
        return found

    def flag(self, name: object) -> str:
        return f"{self.quest}-{name}"

    def foe(self, names: Iterable[str], most: float, called: str = "") -> Foe:
        """The one that a name suggests if it is fair, or else the worst that is."""
        catalogue = self.state.content.catalogue.foes
        foes = sorted((catalogue[n] for n in names if n in catalogue), key=self.danger)
        fair = [each for each in foes if self.danger(each) <= most] or foes[:1]
        named = (f for f in fair if any(words(n) <= words(called) for n in (f.name, *f.aliases)))
        return next(named, fair[-1])

    def danger(self, foe: Foe) -> float:
        return danger(self.state, self.who, foe)

    def goods(self, kind: str, n: int = 0) -> str:
        stocked = self.state.content.catalogue.items  # an older campaign has fewer
        cards = [e for e in self.dealer.parts["goods"][kind][self.tier - 1] if e in stocked]
        return str(self.dealer.card(kind, cards, self.dealer.number + n))

    def _faction(self, name: str, place: int) -> str:
        story = self.history.story
        if story.chapters:
            return story.factions[place]
        heard_of = (self.state.get(Faction, each) for each in self.state.game.factions)
        same = (f.id for f in heard_of if words(f.name) == words(name) and f.id not in self._taken)
        self._taken.add(found := next(same, None) or self.fresh("faction"))
        return found
