"""Dealing a story from the tables. The same game always gets the same cards."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from rules.data_files import read_toml
from rules.story.lenient_validation import salvaged
from rules.story.outline import ObstacleIdea, Outline, PersonIdea, Trace
from rules.story.played_history import History
from rules.story_premise import NamedPerson, Premise
from rules.world.factions import TRUSTED
from rules.world.name_matching import listed, sentence, the
from rules.world.wasteland.fill_scene_templates import Table, rewritten

T = TypeVar("T")
_SLOT = re.compile(r"\{([A-Za-z_]+\d?)\}")
_PEOPLE = ("a", "b", "c", "d", "person", "bodyguard", "leader", "friend")
_DRAWS = 6  # from one deck for one chapter, so that the next chapter's are different
_HOMEWARD = ("deliver", "escape", "build", "defend")  # a place that the player named is the end


def table(name: str) -> Table:
    return read_toml(Path(__file__).parent / "tables" / f"{name}.toml")


class Dealer:
    def __init__(self, history: History, premise: Premise) -> None:
        """Whatever `premise` leaves blank is dealt."""
        self.history, self.parts = history, table("parts")
        story = history.story
        self.number = story.written + 1  # among all the campaign's chapters
        self.began = self.number - len(story.chapters)  # the number of this story's first
        lost = premise.sought_is_person and history.is_dead(premise.sought)
        self.goal: Table = table("goals")["avenge" if lost else premise.kind]
        self.slots: dict[str, str] = {}
        self.premise = self._completed(premise)
        self.leaderless = history.is_dead(self.premise.leader)
        while history.is_dead(self.slots["leader"]):
            self.slots["leader"] = self._new_name(len(_PEOPLE) + len(self.slots["leader"]))

    def card(self, deck: str, cards: Sequence[T], n: int = 0) -> T:
        """The nth card of a deck that is shuffled once for a campaign."""
        return self.history.shuffled(deck, cards)[n % len(cards)]

    def text(self, template: str, **slots: str) -> str:
        def fill(match: re.Match[str]) -> str:
            written, slot = match[1], match[1].lower()
            value = slots.get(slot) or self._slot(slot)
            if written.isupper() and len(written) > 1:
                return value.upper()
            return sentence(value) if written[0].isupper() else value

        return _SLOT.sub(fill, template)

    def outline(self, places: Sequence[str] = ()) -> Outline:
        """The tables' own chapter, set in some other writer's `places` if there are any."""
        act = dict(self._act())
        names = places or [self.text(each["name"]) for each in act["places"]]
        self.slots |= {"first": names[0], "second": names[1], "last": names[-1]}
        act["obstacles"] = [table("obstacles")[each["kind"]] | each for each in act["obstacles"]]
        act["clock"] = self.card("clock", self.parts["clocks"], self.number)
        return salvaged(Outline, rewritten(act, self.text))[0]

    def obstacle(self, kind: str, before: str) -> ObstacleIdea:
        entry = rewritten(table("obstacles")[kind], self.text) | {"kind": kind, "before": before}
        return ObstacleIdea.model_validate({key: each for key, each in entry.items() if each})

    def traces(self, places: Sequence[str]) -> list[Trace]:
        spares = enumerate(rewritten(self.parts["traces"], self.text))
        return [Trace(**each, place=places[n % len(places)]) for n, each in spares]

    def acquaintance(self, who: NamedPerson, place: str) -> PersonIdea:
        def text(template: str) -> str:
            return self.text(template, name=who.name, who=who.who)

        fields = rewritten(self.parts["acquaintance"], text)
        return PersonIdea(**fields, name=who.name, pronoun=who.pronoun, place=place)

    def sought(self, place: str) -> PersonIdea:
        return PersonIdea.model_validate(rewritten(self._sought(), self.text) | {"place": place})

    def _completed(self, given: Premise) -> Premise:
        words, slots = self.parts["words"], self.slots
        slots["opposition"] = given.opposition or self.card("foes", words["opposition"], self.began)
        slots["allies"] = given.allies or self.card("allies", words["allies"], self.began)
        rank = self.card("rank", words["rank"], self.began)
        slots["leader"] = given.leader or f"{rank} {self._new_name(6).split()[-1]}"
        slots["home"] = self.card("town", words["town"], self.began * 3 + 2)
        if given.places and given.kind in _HOMEWARD:
            slots["home"] = given.places[0]
        elif given.places and self.history.number == 1:
            slots["town"] = given.places[0]
        sought = given.sought or self.text(self.goal["unnamed"])
        slots["sought"] = the(sought)
        dealt = {key: slots[key] for key in ("opposition", "allies", "leader")}
        dealt |= {key: self.text(self.goal[key]) for key in ("title", "secret", "leader_wants")}
        dealt |= self.parts["premise"] | {"sought": sought}
        filled = given.model_copy(update={k: getattr(given, k) or v for k, v in dealt.items()})
        if given.kind == "rescue" and not given.sought:
            filled = filled.model_copy(update={"sought_is_person": True})
        slots |= {"secret": filled.secret, "leader_wants": filled.leader_wants}
        return Premise.model_validate(filled.model_dump(exclude_defaults=True))

    def _slot(self, slot: str) -> str:
        if slot not in self.slots:
            deck, extra = slot.rstrip("0123456789"), int(slot[-1]) - 1 if slot[-1].isdigit() else 0
            if slot == "so_far":
                value = self._so_far()
            elif slot == "friend" and (friend := self._friend()):
                value = friend
            elif slot in _PEOPLE:
                value = self._new_name(_PEOPLE.index(slot))
            elif slot in self.goal:
                value = self.text(self.goal[slot])
            else:
                draws = 3 if deck == "town" else _DRAWS
                value = self.card(deck, self.parts["words"][deck], self.number * draws + extra)
            self.slots[slot] = value
        return self.slots[slot]

    def _new_name(self, role: int) -> str:
        words, n = self.parts["words"], self.number * len(_PEOPLE) + role
        while True:  # the decks' lengths have no common factor, so a new pair comes soon
            given, surname = (self.card(deck, words[deck], n) for deck in ("given", "surname"))
            if not self.history.person(name := f"{given} {surname}"):
                return name
            n += 1

    def _friend(self) -> str | None:
        """Someone from an earlier chapter who would turn up again."""
        ours = (self.premise.sought, self.premise.leader)
        people = [each for each in self.history.people(this_story=True) if each.name not in ours]
        return next((each.name for each in people if each.status == "friendly"), None)

    def _so_far(self) -> str:
        lines, history = self.parts["so_far"], self.history
        before, ending = history.story.chapters[-1], history.played[-1].ending
        dead = [each.name for each in history.people(this_story=True) if each.dead]
        said = ["abandoned" if ending.abandoned else "won" if ending.wins else "lost"]
        said += ["leaderless"] if self.leaderless else ["dead"] * bool(dead)
        said += ["trusted"] * (history.standings.get(self.premise.opposition, 0) >= TRUSTED)
        place = history.place(before.places[0 if ending.abandoned else -1])
        text = " ".join(lines[each] for each in said)
        return self.text(text, before=the(place), dead=listed(dead[-2:]) or "nobody")

    def _act(self) -> Table:
        history = self.history
        part = "last" if history.last else "first" if history.number == 1 else "middle"
        acts = table(f"{part}_chapters")
        act: Table = acts[self.card(part, sorted(acts), self.number)]
        if not history.last:
            return act
        finale, here = self.goal["finale"], {"place": "{last}", "side": "opposition"}
        leader = self.parts["leader"] | {"name": "{leader}", "greeting": finale["greeting"]}
        people = [leader | here | {"role": "leader", "attitude": "wary", "joins": "never"}]
        if self.premise.sought_is_person and not history.is_dead(self.premise.sought):
            people.append(self._sought() | {"place": "{last}"})
        secret = {"name": "the truth", "text": "{secret}", "is_the_secret": True}
        return act | {
            "title": finale["title"],
            "places": [*act["places"], finale["place"]],
            "clues": [*act["clues"], secret],
            "people": [*act["people"], *people],
            "choice": finale["choice"],
        }

    def _sought(self) -> Table:
        premise = self.premise
        own = {"name": premise.sought, "pronoun": premise.pronoun, "attitude": "friendly"}
        return dict(self.parts["sought"] | self.goal["finale"].get("sought", {}) | own)
