"""One turn's requests to a model, each of which carries the conversation on."""

import threading
from collections.abc import Sequence

from agent.factcheck.check_narration import FactCheck
from agent.graph.model_conversation import Briefing, Conversation
from agent.model.call_limit_and_log import ModelCalls
from agent.model.request_types import Listener, Model, Reply, Request
from agent.narrate.turn_listener import Audience
from rules.events import Event
from rules.view import View


class TurnCalls(ModelCalls):
    def __init__(
        self,
        model: Model,
        seconds: float,
        cancelled: threading.Event,
        conversation: Conversation,
        audience: Audience,
    ) -> None:
        super().__init__(model, seconds, cancelled)
        self.conversation, self._audience = conversation, audience
        self.withheld = ""  # why the fact check stopped the model's prose

    @property
    def whole(self) -> bool:
        """Whether the model tells the whole turn, or only frames the author's words."""
        return self.conversation.whole

    @property
    def record(self) -> dict[str, object]:
        """The fields of a log entry that say what the model did."""
        exchanges, calls = tuple(self.exchanges), self.allowance.used
        return {"exchanges": exchanges, "model_calls": calls, "withheld": self.withheld}

    def brief(self, briefing: Briefing, listener: Listener | None = None) -> Reply | None:
        def request(*, from_log: bool) -> Request:
            if from_log:  # the server may have objected to something in the history
                self.conversation.restart()
            self.conversation.brief(briefing)
            return self.conversation.request(briefing)

        if not self.failure:
            self._audience.waiting()
        reply = self.ask(request(from_log=False), listener, lambda: request(from_log=True))
        if self.failure:
            self.conversation.restart()
        return reply

    def fact_check(self, events: Sequence[Event], view: View) -> FactCheck | None:
        """None in any language but English, which is all that its patterns know."""
        talk = self.conversation
        if talk.style.is_foreign:
            return None
        return FactCheck(events, view, talk.campaign.entities.acquaintances(), talk.background)
