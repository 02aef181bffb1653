"""Turns the text of one attempt into clean prose for the listener, and then into a reply."""

import json
import re
import time
from dataclasses import dataclass
from typing import Any

from agent.model import tool_calls_as_json
from agent.model.portable_requests import unused_id
from agent.model.reasoning_filter import THOUGHT_END, LeakFilter
from agent.model.request_types import Listener, Reply, Request, ToolCall
from agent.model.safe_text import inert
from agent.model.streaming_reply import PartialReply

_MOST_REASONING = 100_000  # characters
_DOUBT_SECONDS = 1.0
_DELIBERATING = re.compile(
    r"\W*(ok(ay)?|alright|hmm+|so,|first,|let me|let's|(we|i) (need|should|must|have)"
    r"|the (user|player)|thinking|here's a thinking)(?!\w)",
    re.I,
)


@dataclass
class ReasoningStyle:
    """What a model's earlier replies have shown."""

    # Some chat templates open the <think> tag themselves, so that reasoning looks like prose
    # until the closing tag comes. None: no reply has been seen yet.
    reasons_untagged: bool | None = None


class ReplyReader:
    def __init__(
        self, request: Request, listener: Listener | None, style: ReasoningStyle, *, as_json: bool
    ) -> None:
        self.partial = PartialReply()
        self.stopped = False
        self._limit = self.most_prose = request.max_characters
        self._listener = listener if request.wants == "prose" else None
        self._style = style
        self._as_json = as_json
        self._tool_names = [tool.name for tool in request.tools]
        self._filter = LeakFilter(self._tool_names)
        self._raw = ""
        self._first_text_at = 0.0
        self._thought_ended = False
        self._said = 0  # how much of a JSON reply's words has gone into the filter
        self._held = ""
        self._text = ""

    @property
    def heard(self) -> bool:
        return bool(self._listener and self._text)

    def feed(self, text: str) -> None:
        if text:
            if not self.partial.has_text:
                self.partial.has_text, self._first_text_at = True, time.monotonic()
            self._take(text)
            if not self._may_be_reasoning():
                self._release()
        arguments = sum(len(call.name) + len(call.arguments) for call in self.partial.calls)
        wrapping = len(self._raw) - self._said if self._is_json else self._filter.withheld
        blank = len(self._held) if self._held.isspace() else 0
        # Markup gets some room of its own, so that a small limit on prose still admits a call.
        overlong = max(arguments, wrapping, blank) > self._limit + 500
        if overlong or len(self._raw) > self._limit + _MOST_REASONING:
            self.stopped = True

    def reply(self, origin: str) -> Reply:
        """Finish. Extra fields are filed under `origin`, so that no other model is sent them."""
        partial = self.partial
        whole = partial.finished and not partial.cut_off and not self.stopped
        if whole and self._style.reasons_untagged is None and not self._is_json:
            self._style.reasons_untagged = False
        self._held += self._filter.close()
        leaks = [self._raw] if self._is_json else self._filter.leaks
        recovered = [tool_calls_as_json.recover(leak) for leak in leaks]
        if not self._text and not self._said and (words := "".join(w for _, w in recovered)):
            leak_filter = LeakFilter(self._tool_names)
            self._held = leak_filter.feed(words) + leak_filter.close()
        if whole or not self._looks_like_reasoning():
            self._release()

        calls = [call for call in partial.calls if call.name]
        used: set[str] = set()
        return Reply(
            text=self._text,
            calls=[
                ToolCall(
                    id=unused_id(inert(call.id), used),
                    name=inert(call.name),
                    arguments=inert(call.arguments) or ("{}" if whole else ""),
                    extra=_under_origin(origin, call.extra),
                )
                for call in calls or [call for found, _ in recovered for call in found]
            ],
            extra=_under_origin(origin, partial.extra),
            usage=partial.usage,
            cut_off=not whole or self.stopped,
        )

    @property
    def _is_json(self) -> bool:
        return self._as_json and self._raw.lstrip().startswith("{")

    def _take(self, text: str) -> None:
        unsearched = max(0, len(self._raw) - 30)
        self._raw += text
        if self._is_json:
            words = tool_calls_as_json.said_so_far(self._raw)
            text, self._said = words[self._said :], len(words)
        elif not self._thought_ended and (end := THOUGHT_END.search(self._raw, unsearched)):
            self._thought_ended = True
            if end[0].replace("/", "") not in self._raw[: end.start()]:
                self._style.reasons_untagged = True
                if self.heard:
                    self.stopped, self._filter = True, LeakFilter([])
                    return
                self._filter, self._held, self._text = LeakFilter(self._tool_names), "", ""
                text = self._raw[end.end() :]
        self._held += self._filter.feed(text)

    def _looks_like_reasoning(self) -> bool:
        if self._is_json or self._thought_ended or self._text:
            return False
        known = self._style.reasons_untagged
        return bool(_DELIBERATING.match(self._raw)) if known is None else known

    def _may_be_reasoning(self) -> bool:
        """A model's first reply is held for a moment, in case a closing tag is on its way."""
        if self._style.reasons_untagged is None and not self._looks_like_reasoning():
            settled = self._is_json or self._thought_ended or self._text or self.partial.extra
            early = time.monotonic() - self._first_text_at < _DOUBT_SECONDS or len(self._raw) < 20
            return early and not settled and len(self._held) <= self._limit
        return self._looks_like_reasoning()

    def _release(self) -> None:
        """Pass on what is held, except white space that may turn out to end the reply."""
        held = inert(self._held) if self._text else inert(self._held).lstrip()
        prose = held.rstrip()
        self._held = held[len(prose) :]
        if not prose or self.stopped:
            return
        room = self.most_prose - len(self._text)
        if len(prose) > room:
            prose, self.stopped = prose[:room].rstrip(), True
        self._text += prose
        if prose and self._listener and self._listener(prose) is False:
            self.stopped = True


def _under_origin(origin: str, extra: dict[str, Any]) -> dict[str, Any]:
    """Half of a surrogate pair, which a server can send, cannot be saved."""
    storable = json.dumps(extra, ensure_ascii=False).encode(errors="replace")
    return {origin: json.loads(storable)} if extra else {}
