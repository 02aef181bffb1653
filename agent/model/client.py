"""A model behind an OpenAI-compatible server: retries, fallbacks and the cool-off."""

import math
import re
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING, Any

import tenacity

from agent.model import tool_calls_as_json
from agent.model.failures import RequestFailure, garbled
from agent.model.presets import is_hosted
from agent.model.reply_text_cleanup import ReasoningStyle, ReplyReader
from agent.model.request_types import (
    Allowance,
    Cancelled,
    Listener,
    ModelError,
    Rejected,
    Reply,
    Request,
)
from agent.model.safe_text import inert
from agent.model.server_quirks import Dialect
from agent.model.settings import Settings

if TYPE_CHECKING:
    from agent.model.transport import Transport

_ATTEMPTS = 3
_LONGEST_PREAMBLE = 400  # characters before a call; a slow model takes minutes over a whole story
_LONGEST_WAIT = 30  # seconds; past this, the built-in narrator is the better game
_BACK_OFF = tenacity.wait_exponential(multiplier=0.5) + tenacity.wait_random(0, 0.25)
_SHORTEST_COOL_OFF, _LONGEST_COOL_OFF = 15, 1800


class ServerModel:
    def __init__(
        self,
        settings: Settings,
        sleep: Callable[[float], None] | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.name = settings.model or ""
        self.settings, self._sleep, self._clock = settings, sleep, clock
        self.dialect = Dialect(settings)
        self.log: deque[str] = deque(maxlen=20)  # the latest requests, for a bug report
        self._style = ReasoningStyle()
        self._cool_off = 0.0
        self._resting_until = -math.inf
        self._last_error = ""
        self._native_calls = 0  # calls made with native tools, less those that needed a schema

    def models(self) -> list[str]:
        """The names of all the models on this server."""
        try:
            return self._transport.models()
        except RequestFailure as failure:
            message = self._explain(failure)
        raise ModelError(message)

    def end_cool_off(self) -> None:
        self._cool_off, self._resting_until = 0, -math.inf

    def complete(
        self, request: Request, allowance: Allowance, listener: Listener | None = None
    ) -> Reply:
        reply = self._retried(request, allowance, listener)
        if reply.calls:
            self._native_calls += 1
        elif request.must_call and self.dialect.native_tools and not allowance.spent:
            reply = self._retried(request, allowance, listener, omit=("tools",))
            self._native_calls -= bool(reply.calls)
            if self._native_calls < 0:
                self.dialect = self.dialect.without("tools")
        return reply

    @cached_property
    def _transport(self) -> "Transport":
        from agent.model.transport import Transport

        return Transport(self.settings)

    def _retried(
        self,
        request: Request,
        allowance: Allowance,
        listener: Listener | None,
        omit: tuple[str, ...] = (),
    ) -> Reply:
        started, known = self._clock(), self.dialect
        if started < self._resting_until:
            seconds = math.ceil(self._resting_until - started)
            raise ModelError(f"{self._last_error} Overseer will try it again in {seconds} s.")
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda e: isinstance(e, RequestFailure) and e.retry),
            wait=_wait,
            stop=lambda state: (
                state.attempt_number >= _ATTEMPTS
                or allowance.spent
                or state.upcoming_sleep > min(_LONGEST_WAIT, allowance.seconds_left)
            ),
            sleep=self._sleep or allowance.pause,
            reraise=True,
        )
        try:
            reply = retrying(self._negotiate, request, allowance, listener, omit)
        except RequestFailure as failure:
            self._last_error = self._explain(failure)
            rejected = failure.kind in ("rejected", "too large", "all reasoning")
            if failure.kind in ("rejected", "too large"):
                self.dialect = known  # what was left out was not the cause
            if failure.kind == "down":
                self._rest(max(2 * (self._clock() - started), failure.wait or 0))
        else:
            self._cool_off = 0
            return reply
        # Out here, so that no chained error holds the key.
        raise (Rejected if rejected else ModelError)(self._last_error)

    def _negotiate(
        self,
        request: Request,
        allowance: Allowance,
        listener: Listener | None,
        omit: tuple[str, ...],
    ) -> Reply:
        """Send the request, and again for as long as each refusal shows what to change."""
        while not allowance.spent:
            if allowance.cancelled.is_set():
                raise Cancelled
            dialect = self.dialect.without(*omit)
            body = dialect.body(request)
            allowance.used += 1
            as_json = bool(request.tools) and not dialect.native_tools
            reader = ReplyReader(request, listener, self._style, as_json=as_json)
            if request.must_call and not as_json and not is_hosted(self.settings.base_url):
                reader.most_prose = _LONGEST_PREAMBLE
            try:
                reply = self._attempt(body, reader, allowance)
            except RequestFailure as failure:
                self._note(body, self._explain(failure))
                before, self.dialect = (
                    self.dialect,
                    self.dialect.after_failure(failure, request, body),
                )
                if self.dialect == before or allowance.spent:
                    raise
            else:
                self._note(body, f"{len(reply.calls)} calls, {len(reply.text)} characters")
                self.dialect = self.dialect.after_reply(reply)
                return reply
        raise RequestFailure("The model has used up this turn's requests or time.")

    def _attempt(self, body: dict[str, Any], reader: ReplyReader, allowance: Allowance) -> Reply:
        partial = reader.partial
        try:
            with closing(self._transport.events(self.dialect.api.PATH, body, allowance)) as events:
                for event in events:
                    reader.feed(self._read(event, reader))
                    if reader.stopped:
                        break
            if not (partial.finished or reader.stopped):
                raise garbled("The reply broke off.")
        except RequestFailure as failure:
            # Pass on a call that the server turned down, so that the model is told what is wrong.
            if calls := tool_calls_as_json.recover(failure.generation)[0]:
                partial.calls, partial.finished = calls, True
            # Another attempt would tell the listener the same story twice.
            if not (reader.heard or partial.finished):
                raise
        reply = reader.reply(self.dialect.origin)
        if reply.text or reply.calls:
            return reply
        if partial.out_of_tokens:
            raise RequestFailure(
                "The model reasoned until it had no room to answer. Raise the context, "
                "or lower `reasoning` in settings.toml.",
                kind="all reasoning",
            )
        raise garbled("The model's reply had no words and no complete tool call.")

    def _read(self, event: Any, reader: ReplyReader) -> str:
        try:
            text: str = self.dialect.api.read(event, reader.partial)
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
            raise garbled("The server's reply was not in OpenAI's format.") from None
        return text

    def _note(self, body: dict[str, Any], outcome: str) -> None:
        self.log.append(f"POST {self.dialect.api.PATH} ({', '.join(body)}): {outcome}")

    def _rest(self, seconds: float) -> None:
        longer = max(_SHORTEST_COOL_OFF, 2 * self._cool_off, seconds)
        self._cool_off = min(longer, _LONGEST_COOL_OFF)
        self._resting_until = self._clock() + self._cool_off

    def _explain(self, failure: RequestFailure) -> str:
        said = re.sub(r"\[(Errno|WinError) -?\d+\]", "", inert(failure.said))
        if key := self.settings.api_key.get_secret_value():
            said = said.replace(key, "[key]")
        said = " ".join(said.split())
        if not said or said.startswith("<"):  # an HTML error page
            return str(failure)
        return f"{failure} ({said[:300]})"


def _wait(state: tenacity.RetryCallState) -> float:
    failure = state.outcome.exception() if state.outcome else None
    asked = failure.wait if isinstance(failure, RequestFailure) else None
    return _BACK_OFF(state) if asked is None else asked
