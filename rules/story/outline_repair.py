"""Finding an outline's faults, and putting each right from the tables so that play never stops.

The faults are worded for the model that wrote it, and kept by the field that it must write again.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TypeVar

from rules.story.outline import (
    ChoiceIdea,
    ClueIdea,
    ObstacleIdea,
    OutcomeIdea,
    Outline,
    PersonIdea,
    PlaceIdea,
)
from rules.story.played_history import same_name
from rules.story.random_outline import Dealer
from rules.story_premise import Premise
from rules.world.name_matching import listed, words

Faults = dict[str, list[str]]
SOURCES = 3  # of the clue that leads to the last place
LEAST, MOST_PLACES, MOST_PEOPLE, MOST_CLUES, MOST_KNOWN = 3, 6, 6, 5, 5
MOST_OBSTACLES, MOST_TRACES, MOST_OUTCOMES, MOST_TABLE_RULES = 2, 3, 4, 3
_LEAK = 7  # words in a row
_Named = TypeVar("_Named", PlaceIdea, ClueIdea, PersonIdea)


def mended(draft: Outline, dealer: Dealer) -> tuple[Outline, Faults]:
    mender = _Mender(draft, dealer)
    return mender.outline(), mender.faults


def fit_to_show(premise: Premise) -> Premise:
    """Its table rules are shown at once, so none may repeat the secret."""
    safe = [rule for rule in premise.table_rules if not _runs(rule) & _runs(premise.secret)]
    return premise.model_copy(update={"table_rules": tuple(safe[:MOST_TABLE_RULES])})


class _Mender:
    def __init__(self, draft: Outline, dealer: Dealer) -> None:
        self.draft, self.dealer, self.faults = draft, dealer, Faults()
        self.history, self.premise = dealer.history, dealer.premise
        self.stock = dealer.outline()
        self.places = self._places()
        self.names = [each.name for each in self.places]
        self.stock = dealer.outline(self.names)
        self.clues = _distinct(draft.clues)[:MOST_CLUES] or self._lacking("clues", [])
        self.clues = self.clues or list(self.stock.clues)

    def outline(self) -> Outline:
        people = self._people()
        choice = self._choice(people)
        clues = self._clues(people)
        known = {each.name for each in clues}
        people = [_knowing_only(each, known) for each in people]
        clock = self.draft.clock if self.draft.clock and self.draft.clock.signs else None
        outline = Outline.model_construct(
            title=self._own("title"),
            opening=self._own("opening"),
            later=self.draft.later,
            arrives=self.draft.arrives,
            aim=self._own("aim"),
            places=tuple(self.places),
            clues=tuple(clues),
            people=tuple(people),
            obstacles=tuple(self._obstacles()),
            clock=clock or self._lacking("clock", self.stock.clock),
            choice=self._open_to_all(choice, known),
        )
        return self._discreet(outline)

    def _fault(self, part: str, message: str) -> None:
        if message not in self.faults.setdefault(part, []):
            self.faults[part].append(message)

    def _lacking(self, part: str, instead: "_T") -> "_T":
        self._fault(part, "It is missing.")
        return instead

    def _own(self, part: str) -> str:
        return str(getattr(self.draft, part) or self._lacking(part, getattr(self.stock, part)))

    def _places(self) -> list[PlaceIdea]:
        places = _distinct(self.draft.places)
        if len(places) < LEAST:
            self._fault("places", f"There must be at least {LEAST}, with different names.")
            spare = [e for e in self.stock.places if not same_name(e.name, _names(places))]
            places = [*places[:-1], *spare[: LEAST - len(places)], *places[-1:]]
            places = [*places[-1:], *places[:-1]] if len(self.draft.places) == 1 else places
        places = [*places[:-1][: MOST_PLACES - 1], places[-1]]
        for n, each in enumerate(places[1:], 1):
            earlier = _names(places[:n])
            parent = same_name(each.reached_from, earlier) or earlier[-1]
            places[n] = each.model_copy(update={"reached_from": parent})
        return places

    def _place(self, name: str, part: str, otherwise: str) -> str:
        spots = {each.spot: each.before for each in self.draft.obstacles if each.spot}
        if found := same_name(name, self.names) or same_name(spots.get(name, ""), self.names):
            return found
        self._fault(part, f"{name} is not among the places: {listed(self.names)}.")
        return otherwise

    def _clue(self, name: str, part: str) -> str:
        """The clue meant, if any. One that the tables' own parts need is added."""
        if not name or (found := same_name(name, _names(self.clues))):
            return name and str(found)
        if name == self.stock.clues[0].name:
            return self.clues[0].name
        if spare := next((each for each in self.stock.clues if each.name == name), None):
            self.clues.append(spare)
            return name
        self._fault(part, f"{name} is not among the clues: {listed(_names(self.clues))}.")
        return ""

    def _people(self) -> list[PersonIdea]:
        people = []
        for each in _distinct(self.draft.people)[:MOST_PEOPLE]:
            if self.history.is_dead(each.name):
                self._fault("people", f"{each.name} is dead, and stays dead.")
            elif words(each.name) == words(self.history.who.name):
                self._fault("people", f"{each.name} is the player's own character.")
            else:
                people.append(each)
        least = 1 if self.premise.few_people else LEAST
        if len(people) < least:
            self._fault("people", f"There must be at least {least}.")
        if len(people) < least or not self._has_choice():
            self._add(people, self.stock.people, at_least=LEAST if self._has_choice() else 99)
        for each in self._expected():
            if not same_name(each.name, _names(people)):
                self._fault("people", f"{each.name} must be among them.")
                people.append(each)
        return [self._settled(each) for each in people]

    def _add(self, people: list[PersonIdea], more: Iterable[PersonIdea], at_least: int) -> None:
        """The tables' choice needs the tables' people at the last place."""
        for each in more:
            needed = len(people) < LEAST or (at_least > LEAST and each.place == self.names[-1])
            if needed and not same_name(each.name, _names(people)):
                people.append(each)

    def _expected(self) -> Iterable[PersonIdea]:
        """Those whom the premise promised, and who are running out of chapters to appear in."""
        premise, history, dealer = self.premise, self.history, self.dealer
        alive = premise.sought_is_person and not history.is_dead(premise.sought)
        if alive and premise.kind == "deliver" and history.number == 1:
            yield dealer.sought(self.names[0]).model_copy(update={"joins": "at-once"})
        if history.last:
            # A culprit goes by another name, and those to be avenged on may be many.
            is_known = alive and premise.kind not in ("expose", "avenge")
            ours = [premise.leader] * (not dealer.leaderless) + [premise.sought] * is_known
            yield from (each for each in self.stock.people if each.name in ours)
        waiting = [each for each in premise.people if not history.person(each.name)]
        absent = not any(same_name(each.name, _names(self.draft.people)) for each in waiting)
        for each in waiting[: 2 if history.last else int(absent and history.number > 1)]:
            yield dealer.acquaintance(each, self.names[0])

    def _settled(self, person: PersonIdea) -> PersonIdea:
        """With every name that they refer to made exact."""
        knows = tuple(
            each.model_copy(update={"clue": self._clue(each.clue, "people")})
            for each in person.knows[:MOST_KNOWN]
        )
        if secret := person.secret:
            secret = secret.model_copy(update={"caught_by": self._clue(secret.caught_by, "people")})
        earlier = self.history.person(person.name)
        place = self.names[0]
        if not (earlier and earlier.follows):
            place = self._place(person.place, "people", self.names[0])
        return person.model_copy(update={"place": place, "knows": knows, "secret": secret})

    def _clues(self, people: Sequence[PersonIdea]) -> list[ClueIdea]:
        history, clues = self.history, []
        told = any(each.is_the_secret for each in self.clues) or history.knows_the_secret
        if history.last and not told:
            self._fault("clues", "One must give away the story's secret, with is_the_secret.")
        for n, clue in enumerate(self.clues):
            traces = [
                each.model_copy(update={"place": self._place(each.place, "clues", self.names[0])})
                for each in clue.traces[:MOST_TRACES]
            ]
            knowers = [p for p in people if any(each.clue == clue.name for each in p.knows)]
            if not n:
                early = [each for each in traces if each.place != self.names[-1]]
                tellers = [each for each in knowers if each.place != self.names[-1]]
                if short := max(not early, SOURCES - len(early) - len(tellers)):
                    self._fault(
                        "clues",
                        f"The first clue, {clue.name}, needs {SOURCES} sources outside the last "
                        f"place, one of them a trace. A person is one source. "
                        f"Add {short} to its traces.",
                    )
                    traces += islice(self.dealer.traces(self.names[:-1]), short)
            if traces or knowers:
                clues.append(clue.model_copy(update={"traces": tuple(traces)}))
            elif clue in self.draft.clues:
                self._fault("clues", f"Nobody knows {clue.name}. Give it a trace.")
        return clues

    def _obstacles(self) -> list[ObstacleIdea]:
        found: dict[str, ObstacleIdea] = {}
        given = "obstacles" in self.draft.model_fields_set  # a chapter may do without
        ideas = self.draft.obstacles if given else self._lacking("obstacles", self.stock.obstacles)
        for each in ideas:
            before = self._place(each.before, "obstacles", self.names[-1])
            before = self.names[1] if before == self.names[0] else before
            stock = self.dealer.obstacle(each.kind, before)
            free = [way for way in (*each.ways, *stock.ways) if way.skill == "time"][:1]
            others = [way for way in each.ways if way.skill != "time"][:3]
            skills = {way.skill for way in (*others, *free)}
            others += [way for way in stock.ways if way.skill not in skills][: 2 - len(others[:2])]
            worded = {"name", "text", "weapon", "spot_text"}
            own = each.model_dump(include=worded, exclude_defaults=True)
            if each.spot and not same_name(each.spot, self.names):
                own["spot"] = each.spot
            found.setdefault(before, stock.model_copy(update=own | {"ways": (*others, *free)}))
        return list(found.values())[:MOST_OBSTACLES]

    def _has_choice(self) -> bool:
        return bool(self.draft.choice and len(self.draft.choice.outcomes) >= 2)

    def _choice(self, people: Sequence[PersonIdea]) -> ChoiceIdea:
        if not (choice := self.draft.choice if self._has_choice() else None):
            self._fault("choice", "It needs 2 or 3 outcomes.")
            choice = self.stock.choice
        assert choice
        foes = any(each.side == "opposition" and each.place == self.names[-1] for each in people)
        outcomes = []
        for each in choice.outcomes[:MOST_OUTCOMES]:
            fields: dict[str, object] = {"needs_clue": self._clue(each.needs_clue, "choice")}
            for key in ("joins", "leaves", "dies"):
                named = (same_name(name, _names(people)) for name in getattr(each, key))
                fields[key] = tuple(filter(None, named))
            if each.by == "fighting" and not foes:
                self._fault("choice", "Nobody of the opposition is at the last place to fight.")
                fields["by"] = "force"
            outcomes.append(each.model_copy(update=fields))
        return choice.model_copy(update={"outcomes": tuple(outcomes)})

    def _open_to_all(self, choice: ChoiceIdea, clues: set[str]) -> ChoiceIdea:
        def attainable(outcome: OutcomeIdea) -> OutcomeIdea:
            known = outcome.needs_clue in clues
            return outcome if known else outcome.model_copy(update={"needs_clue": ""})

        outcomes = [attainable(each) for each in choice.outcomes]
        if not any(e.by == "choosing" and not (e.needs_clue or e.lost_if_late) for e in outcomes):
            self._fault("choice", "One outcome must be by choosing, with no clue and no deadline.")
            plain = {"by": "choosing", "needs_clue": "", "lost_if_late": False}
            outcomes[-1] = outcomes[-1].model_copy(update=plain)
        if not any(each.wins for each in outcomes):
            self._fault("choice", "At least one outcome must win.")
            outcomes[0] = outcomes[0].model_copy(update={"wins": True})
        return choice.model_copy(update={"outcomes": tuple(outcomes)})

    def _discreet(self, outline: Outline) -> Outline:
        """Without any sentence in plain view that repeats a secret."""
        secrets = [each.secret.truth for each in outline.people if each.secret]
        if not self.history.knows_the_secret:
            secrets += [self.premise.secret, *(c.text for c in outline.clues if c.is_the_secret)]
        runs = {run for secret in secrets for run in _runs(secret)}

        def kept(part: str, idea: "_I", *fields: str) -> "_I":
            cut = {}
            for field in fields:
                sentences = re.split(r"(?<=[.!?]) ", getattr(idea, field))
                if any(runs & _runs(each) for each in sentences):
                    self._fault(part or field, f"Its {field} gives a secret away.")
                    cut[field] = " ".join(each for each in sentences if not runs & _runs(each))
            return idea.model_copy(update=cut)

        people = (kept("people", e, "look", "voice", "wants", "greeting") for e in outline.people)
        return kept("", outline, "opening", "aim").model_copy(
            update={
                "places": tuple(kept("places", each, "text") for each in outline.places),
                "people": tuple(people),
                "choice": outline.choice and kept("choice", outline.choice, "text"),
            }
        )


_T = TypeVar("_T")
_I = TypeVar("_I", Outline, PlaceIdea, PersonIdea, ChoiceIdea)


def _runs(text: str) -> set[tuple[str, ...]]:
    said = re.findall(r"\w+", text.lower())
    return {tuple(said[n : n + _LEAK]) for n in range(len(said) - _LEAK + 1)}


def _names(ideas: Iterable[_Named]) -> list[str]:
    return [each.name for each in ideas]


def _distinct(ideas: Iterable[_Named]) -> list[_Named]:
    found: dict[object, _Named] = {}
    for each in ideas:
        found.setdefault(words(each.name) or each.name, each)
    return list(found.values())


def _knowing_only(person: PersonIdea, clues: set[str]) -> PersonIdea:
    """A lie that no clue could catch is left out."""
    secret = person.secret if person.secret and person.secret.caught_by in clues else None
    return person.model_copy(update={"secret": secret})
