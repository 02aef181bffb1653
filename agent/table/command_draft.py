"""The draft in which one command is worked out. Thrown away on a refusal, it changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agent.campaign.log_entry_types import Step
from agent.campaign.store import Campaign
from agent.graph.tools import action_of
from agent.graph.turn_draft import Draft
from agent.model.call_limit_and_log import ModelCalls
from agent.narrate.builtin_narrator import narrate
from agent.table.records import RoundOrder, TableState
from rules.actions import Action, validated
from rules.engine import Character
from rules.events import Event
from rules.overseer import ACTIONS
from rules.view import PersonView, View, view, visible

_TITLES = ("dr", "doc", "mr", "mrs", "ms", "sgt", "old", "big", "little", "the")


@dataclass(kw_only=True)
class TableDraft(Draft):
    campaign: Campaign
    table: TableState
    next_seed: str = ""
    recorded: TableState | None = None  # in a replay: as this command left it
    calls: ModelCalls | None = None
    prose: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the Overseer alone
    label: str = ""
    undoes: int | None = None
    _told: int = 0

    @property
    def number(self) -> int:
        """Of the entry that this will become."""
        return self.campaign.last.number + 1

    def order(self, who: str, order: RoundOrder | None) -> None:
        """Put in someone's order, in the place of any that they had, or take it out."""
        orders = self.table.orders | {who: order}
        self.table = self.table.but(orders={name: each for name, each in orders.items() if each})

    def call(self, who: str, pronoun: str | None) -> None:
        if pronoun:
            self.table = self.table.but(pronouns=self.table.pronouns | {who: pronoun})

    def tell(self, place: str | None) -> None:
        """Draft the narration of what has happened since last time, if a player was there."""
        reached = [each.what for each in self.events[: self._told] if each.kind == "arrived"]
        seen, self._told = visible(self.events[self._told :]), len(self.events)
        if trail := [each for each in seen if each.kind == "arrived" and each.what in reached]:
            seen = [each for each in seen if each not in trail]
            self.prose += [f"{each.who.name} follows." for each in trail[:1] if each.who]
        involved = {ref.id for event in seen for ref in (event.who, event.whom) if ref}
        if any(each.place == place or each.id in involved for each in self.state.party):
            self.prose.append(self.narration_of(seen, place))

    def narration_of(self, events: Sequence[Event], place: str | None = None) -> str:
        scene = self.onlooker(events, place)
        return narrate(
            _worth_telling(visible(events)), scene, self.campaign.last.turn, third_person=True
        )

    def fork(self) -> "TableDraft":
        """A copy to try things out on."""
        return TableDraft(self.state, campaign=self.campaign, table=self.table)

    def onlooker(self, events: Sequence[Event], place: str | None = None) -> View:
        """A player's view, with all the party among its people, so that each has a pronoun."""
        involved = {ref.id for event in events for ref in (event.who, event.whom) if ref}
        viewer = min(self.state.party, key=lambda c: (c.place != place, c.id not in involved))
        scene = view(self.state, viewer.id)
        if any(each.kind == "arrived" for each in events):
            return scene
        own = _as_person(viewer, scene.sheet.condition_ids)
        people = tuple(map(self._as_known, (*scene.place.people, own)))
        together = sum(each.player for each in people) > 1
        nobody = scene.sheet.model_copy(
            update={"id": "", "name": "the party" if together else viewer.name}
        )
        seen = scene.place.model_copy(update={"people": people})
        return scene.model_copy(update={"place": seen, "sheet": nobody})

    def _as_known(self, who: PersonView) -> PersonView:
        """Players go by their first names."""
        if not who.player:
            return who
        first = [word for word in who.name.lower().split() if word.strip(".") not in _TITLES][:1]
        pronoun = self.table.pronouns.get(who.id, who.pronoun)
        return who.model_copy(update={"pronoun": pronoun, "aliases": tuple(first)})


def _worth_telling(events: Sequence[Event]) -> list[Event]:
    """A party bleeds a great deal. The post's lists have every drop, and every new level."""
    told: list[Event] = []
    for event in events:
        is_a_drip = event.kind == "hurt" and event.cause == "bleeding" and event.hp
        alike = [each.whom for each in told if each.kind == event.kind]
        is_old = (event.kind == "bleeding" and event.whom in alike) or (
            event.kind == "stanched" and alike
        )
        if not (is_a_drip or is_old or event.kind == "levelled"):
            told.append(event)
    return told


def _as_person(who: Character, conditions: tuple[str, ...]) -> PersonView:
    own = who.model_dump(include={"id", "name", "player", "dead", "hp", "max_hp", "position"})
    return PersonView(weapon="", distance=0, range="", condition_ids=conditions, **own)


def actions_of(steps: Sequence[Step]) -> list[Action]:
    """The actions in an order. One that this release no longer has is left out."""
    found = (
        validated(ACTIONS[step.verb], step.fields) if step.verb in ACTIONS else action_of(step)
        for step in steps
    )
    return [each for each in found if isinstance(each, Action)]
