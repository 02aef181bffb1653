"""The requests made for one turn or question: one ceiling for them all, and a record of each."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from typing import Literal

from agent.model.request_types import (
    Allowance,
    Cancelled,
    Listener,
    Model,
    ModelError,
    Rejected,
    Reply,
    Request,
)
from rules.base_types import Frozen


class Exchange(Frozen):
    """What a model sent back, or why it sent nothing."""

    wants: Literal["calls", "prose"]
    reply: Reply | None = None
    error: str = ""


class ModelCalls:
    def __init__(
        self, model: Model, seconds: float, cancelled: threading.Event | None = None
    ) -> None:
        self.model = model
        self.allowance = Allowance(seconds=seconds, cancelled=cancelled or threading.Event())
        self.exchanges: list[Exchange] = []
        self.failure = ""  # once set, no more requests are sent

    def ask(
        self,
        request: Request,
        listener: Listener | None = None,
        rebuild: Callable[[], Request] | None = None,
    ) -> Reply | None:
        """None if it failed. `rebuild` makes a second request, should the server reject this."""
        if self.failure:
            return None
        reply = None
        try:
            reply = self.model.complete(request, self.allowance, listener)
        except ModelError as error:
            if rebuild and isinstance(error, Rejected) and not self.allowance.spent:
                return self.ask(rebuild(), listener)
            self.failure = str(error)
        except KeyboardInterrupt:
            self.failure = str(Cancelled())
        self.exchanges.append(Exchange(wants=request.wants, reply=reply, error=self.failure))
        return reply


class RecordedModel:
    """Gives recorded replies, in order, and never touches the network."""

    def __init__(self, name: str, exchanges: Iterable[Exchange]) -> None:
        self.name, self._exchanges = name, deque(exchanges)

    def complete(
        self, request: Request, allowance: Allowance, listener: Listener | None = None
    ) -> Reply:
        allowance.used += 1
        while self._exchanges and (self._exchanges[0].wants, request.wants) == ("calls", "prose"):
            self._exchanges.popleft()  # a reading that is no longer needed
        if not self._exchanges:
            raise ModelError("No such reply was recorded.")
        exchange = self._exchanges.popleft()
        if not exchange.reply:
            raise ModelError(exchange.error)
        if listener:
            listener(exchange.reply.text)
        return exchange.reply
