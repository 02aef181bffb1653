"""A turn or a table's command while it is worked out. Nothing in it counts until it is saved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from agent.campaign.log_entry_types import Step, unspent
from agent.campaign.store import Campaign
from agent.graph.tools import action_of
from rules import engine, overseer
from rules.actions import Action, Caller
from rules.base_types import Refusal, Refused
from rules.engine import State
from rules.events import Event
from rules.view import View, view, visible


@dataclass
class Draft:
    state: State
    actor: str = ""  # the solo player's character
    dice: Sequence[int] = ()  # physical dice, held for the first step that rolls any
    steps: list[Step] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    undone: Mapping[str, Sequence[int]] | None = None  # see `Entry.undone`; none at a table

    @classmethod
    def of(cls, campaign: Campaign) -> "Draft":
        """The start of a solo player's next turn."""
        state, last = campaign.state, campaign.last
        return cls(state, state.game.party[0], last.dice, undone=last.undone)

    @cached_property
    def view(self) -> View:
        return view(self.state, self.actor)

    @property
    def seen(self) -> list[Event]:
        return visible(self.events)

    def copy(self) -> "Draft":
        return Draft(self.state, self.actor, self.dice, [*self.steps], [*self.events], self.undone)

    def do(
        self, action: Action, actor: str = "", dice: Sequence[int] = (), caller: Caller = "overseer"
    ) -> list[Event]:
        """Have the engine decide an action, and add it. A refusal is raised as `Refused`."""
        who, dice = actor or self.actor, dice or self.dice
        if isinstance(action, overseer.OverseerAction):
            outcome = overseer.apply(self.state, action, who, dice)
        else:
            outcome = engine.decide(self.state, who, action, caller, dice, self.undone)
        if isinstance(outcome, Refusal):
            raise Refused(outcome.code, outcome.message, outcome.choices)
        if any(event.roll and None in event.roll.numbers for event in outcome.events):
            self.dice = ()
        self.undone = self.undone and unspent(self.undone, outcome.events)
        self.steps.append(Step.of(action, caller, actor))
        self.events += outcome.events
        self.state = outcome.state
        vars(self).pop("view", None)
        return outcome.events

    def attempt(self, step: Step, dice: Sequence[int] = ()) -> Refusal | None:
        """As `do`, for an action that is held as data."""
        if isinstance(action := action_of(step), Refusal):
            return action
        try:
            self.do(action, step.actor, dice, step.caller)
        except Refused as refused:
            return refused.refusal
        return None
