"""A solo game, and what can be done to it. `Session` adds the reading of a player's line."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from agent.campaign.errors import CampaignError
from agent.campaign.log_entry_types import Entry, Offer, Step, Style
from agent.campaign.store import Campaign
from agent.interpret.exact_choices import offer_of, seeks_consent
from agent.language import encoder
from agent.model import connect
from agent.model.request_types import Model
from agent.model.safe_text import inert
from agent.model.settings import Settings
from agent.narrate.turn_listener import Audience
from agent.solo.turn_report import NarratorStatus, Report
from rules.base_types import Refusal
from rules.engine import story_due
from rules.view import View, view

if TYPE_CHECKING:  # the graph is slow to import, and the opening scene does not need it
    from agent.graph.model_conversation import Conversation
    from agent.graph.state import TurnContext, TurnState
    from agent.graph.turn_model_requests import TurnCalls


class SoloGame:
    def __init__(
        self, campaign: Campaign, settings: Settings | None = None, model: Model | None = None
    ) -> None:
        """`model` stands in for the one that the settings name."""
        if campaign.header.mode != "solo":
            raise CampaignError(f"{campaign.name} is a party's campaign. Use `overseer table`.")
        self.campaign, self.settings = campaign, settings or Settings()
        self.model = model or connect(self.settings)
        self.actor = campaign.state.game.party[0]
        self.questions: list[str] = []  # put to /rule, for follow-ups; never saved
        self._conversation: Conversation | None = None
        self._talking_as = 0, False  # the context and voice that it began with
        self._viewed: tuple[str, View] | None = None
        self._listed: tuple[Entry, tuple[Offer, ...]] | None = None
        self._offered: dict[tuple[str, str, str | None], Offer] = {}
        self._failure = ""  # why the model last failed, until it next succeeds
        self.reader_remedy = encoder.REMEDY  # a front end may have its own way to fetch it
        self._told_of_reader = False
        self.cancelled = threading.Event()

    @property
    def view(self) -> View:
        state_hash = self.campaign.last.state_hash
        if not self._viewed or self._viewed[0] != state_hash:
            self._viewed = state_hash, view(self.campaign.state, self.actor)
        return self._viewed[1]

    @property
    def options(self) -> tuple[Offer, ...]:
        """The answers to any question just asked, and then all else that could be done."""
        if self._listed and self._listed[0] is self.campaign.last:
            return self._listed[1]
        offers = {each.command: each for each in self.campaign.last.offers}
        asked = {each.label for each in offers.values()}  # its command may be worded otherwise
        before, self._offered = self._offered, {}
        for option in self.view.options:
            # Most options outlast a turn, and a trader can have a hundred.
            key = option.command, option.label, option.chance
            self._offered[key] = before.get(key) or offer_of(option)
            if option.label not in asked:
                offers.setdefault(option.command, self._offered[key])
        self._listed = self.campaign.last, tuple(offers.values())
        return self._listed[1]

    @property
    def chapter_due(self) -> bool:
        """Whether a chapter or an epilogue is to be written now."""
        return bool(story_due(self.campaign.state)) and not self.awaits_player

    @property
    def awaits_player(self) -> bool:
        """When a model has told a chapter's end, what follows waits for the player's next line."""
        is_told = self.model and self.settings.tells_whole_turn
        if not (is_told and self.view.chapter and story_due(self.campaign.state)):
            return False
        standing = self.campaign.entries("standing", newest_first=True)
        lines = (each for each in standing if each.retells is None and each.undoes is None)
        played = next(each for each in lines if not each.input.startswith("/"))
        closed = any(e.kind == "quest" and e.what.id == self.view.chapter for e in played.events)
        return played.whole and (closed or seeks_consent(played.offers))

    @property
    def narrator(self) -> NarratorStatus:
        return NarratorStatus(self.model.name if self.model else "", self._failure)

    @property
    def style(self) -> Style:
        """How a model tells the story. It is saved with the campaign."""
        return self.campaign.last.style or Style()

    def cancel(self) -> None:
        """Stop waiting for the model, from any thread. The turn is finished without it."""
        self.cancelled.set()

    def report(self, narration: str = "", **fields: Any) -> Report:
        last = self.campaign.last
        return Report(
            last.number,
            last.turn,
            last.state_hash,
            self.view,
            self.options,
            self.narrator,
            inert(narration),
            **fields,
        )

    def refuse(self, code: str, message: str) -> Report:
        return self.report(message, refusal=Refusal(code=code, message=message))

    def perform(
        self, entry: Entry, steps: Sequence[Step], audience: Audience | None = None
    ) -> Report:
        """Resolve steps that need no interpreting."""
        state: TurnState = {"entry": entry, "unread": "", "steps": steps, "agreed": True}
        return self.run(state, self.turn_context(entry, audience or Audience()))

    def undo(self, line: str) -> Report:
        if not (turn := self.campaign.last_turn()):
            return self.refuse("nothing-to-undo", "There is nothing to undo.")
        self.campaign.append(Entry(input=line, undoes=turn.number))
        self.forget_conversation()
        said = turn.label or turn.input
        return self.report(f"Undone: {said}" if said else f"Turn {turn.turn} is undone.")

    def forget_conversation(self) -> None:
        """The model's next request is built from the log, so it holds only what was kept."""
        self._conversation = None

    def entry(self, line: str, **fields: Any) -> Entry:
        if self.model:
            settings = self.settings
            fields |= {"model": self.model.name, "context": settings.context}
            fields |= {"confirm": settings.confirm, "whole": settings.tells_whole_turn}
        return Entry(input=line, **fields)

    def turn_context(self, entry: Entry, audience: Audience) -> "TurnContext":
        from agent.graph.state import TurnContext

        return TurnContext(self.campaign, self.options, audience, self.calls(entry, audience))

    def run(self, state: "TurnState", context: "TurnContext") -> Report:
        """Run the turn graph."""
        from agent.graph import turn
        from agent.graph.turn_draft import Draft

        state["draft"] = Draft.of(self.campaign)
        state["draft"].view = self.view
        done = turn.run(state, context)
        entry, draft = done["entry"], done["draft"]
        self._viewed = entry.state_hash, draft.view
        return self.report(
            entry.narration,
            events=tuple(draft.seen),
            refusal=entry.refusal,
            model_calls=entry.model_calls,
            notice=self.notice(context.model) or self._reader_notice(entry),
        )

    def calls(self, entry: Entry, audience: Audience) -> "TurnCalls | None":
        if not (self.model and entry.model):
            return None
        from agent.graph.model_conversation import Conversation
        from agent.graph.turn_model_requests import TurnCalls

        if not self._conversation or self._talking_as != (entry.context, entry.whole):
            self._talking_as = entry.context, entry.whole
            self._conversation = Conversation(self.campaign, entry.context, whole=entry.whole)
        self._conversation.style = entry.style or self.style
        seconds = self.settings.timeout
        return TurnCalls(self.model, seconds, self.cancelled, self._conversation, audience)

    def _reader_notice(self, entry: Entry) -> str:
        """Say once, at the first line of the player's own words, that the encoder is missing."""
        if self.model or self._told_of_reader or entry.label or len(entry.input.split()) < 2:
            return ""
        self._told_of_reader = "=" not in entry.input and not entry.input.startswith("/")
        return encoder.problem(self.reader_remedy) if self._told_of_reader else ""

    def notice(self, calls: "TurnCalls | None") -> str:
        """Say once that the model has failed, not on every turn until it recovers."""
        if not (calls and calls.exchanges):
            return ""
        if self._failure and calls.failure.startswith(self._failure):
            return ""
        self._failure = calls.failure
        return calls.failure and f"{calls.failure} The built-in narrator carries on."
