"""What one server accepts, learned from its refusals, and the request bodies that follow."""

import json
from dataclasses import dataclass, replace
from types import ModuleType
from typing import Any

from agent.model import chat_api, responses_api, tool_calls_as_json
from agent.model.failures import RequestFailure
from agent.model.portable_requests import portable
from agent.model.presets import is_hosted
from agent.model.request_types import Message, Reply, Request
from agent.model.settings import Settings
from agent.model.token_estimate import request_tokens

_CAPS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
# Tools come last, as an error about another field often mentions them too.
_OPTIONAL = (
    *_CAPS,
    *("reasoning_effort", "reasoning", "cache_control", "stream_options", "response_format"),
    *("include", "stream", "tools"),
)
_SHORT_REASONING_TOKENS, _REASONING_TOKENS, _LONG_REASONING_TOKENS = 1_000, 6_500, 24_000


@dataclass(frozen=True)
class Dialect:
    settings: Settings
    refused: frozenset[str] = frozenset()  # fields of a request
    refused_extras: frozenset[str] = frozenset()  # fields of its own replies
    required: tuple[tuple[str, str], ...] = ()  # on every assistant message, with a filler
    overthinks: bool = False  # a reply ran out of tokens while it was still reasoning
    thrifty: bool = False  # the server counts the whole output cap against a balance or a limit

    @property
    def api(self) -> ModuleType:
        api = self.settings.api
        responses = api == "responses" or (api == "auto" and self.settings.is_openai)
        return responses_api if responses else chat_api

    @property
    def origin(self) -> str:
        """A reply's extra fields are stored under this, so that no other model is sent them."""
        return f"{self.settings.model}{self.api.PATH}"

    @property
    def native_tools(self) -> bool:
        return self.settings.tools == "auto" and "tools" not in self.refused

    def without(self, *fields: str) -> "Dialect":
        return replace(self, refused=self.refused | set(fields))

    def body(self, request: Request) -> dict[str, Any]:
        request, schema = portable(request, self.origin, self.refused_extras), None
        if request.tools and not self.native_tools:
            request, schema = (
                tool_calls_as_json.without_tools(request),
                tool_calls_as_json.reply_schema(request),
            )
        request = self._fitted(request)
        for message in request.messages:
            if message.role == "assistant":
                message.extra = dict(self.required) | message.extra
        fields = self.api.body(self.settings.model, request, schema)
        fields |= self.api.limits(self._output_cap(request), self._effort)
        if "max_tokens" not in self.refused:  # more servers know the older name
            fields.pop("max_completion_tokens", None)
        if "stream" in self.refused:
            fields.pop("stream_options", None)
        return {name: value for name, value in fields.items() if name not in self.refused}

    def after_failure(
        self, failure: RequestFailure, request: Request, body: dict[str, Any]
    ) -> "Dialect":
        """The dialect to try next. It is this one if the failure teaches nothing."""
        if failure.kind == "all reasoning":
            return replace(self, overthinks=True)
        if failure.kind == "too large":
            return self.without(*_CAPS) if self.thrifty else replace(self, thrifty=True)
        if failure.kind == "no credit" and "max_tokens" in failure.said:
            return replace(self, thrifty=True)
        if failure.demands("reasoning_content"):
            return self._requiring("reasoning_content", " ")
        for part in [part for m in request.messages for part in m.parts]:
            names = part.extra.get(self.origin, {}).keys() - self.refused_extras
            if any(map(failure.does_not_know, names)):
                return replace(self, refused_extras=self.refused_extras | names)
        blamed = [name for name in _OPTIONAL if name in body and failure.blames(name)]
        return self.without(*blamed[:1])

    def after_reply(self, reply: Reply) -> "Dialect":
        """A model that labels its messages with a phase expects one on each that it is sent."""
        labelled = "phase" in reply.extra.get(self.origin, {})
        return self._requiring("phase", "final_answer") if labelled else self

    def _requiring(self, name: str, filler: str) -> "Dialect":
        return replace(self, required=tuple((dict(self.required) | {name: filler}).items()))

    @property
    def _effort(self) -> str | None:
        if self.settings.reasoning != "auto":
            return self.settings.reasoning
        if self.overthinks:
            return "low" if is_hosted(self.settings.base_url) else "none"
        return None

    def _output_cap(self, request: Request) -> int:
        reply = request.max_characters // 3 + 100
        long = self.settings.reasoning in ("high", "xhigh", "max")
        usual = _LONG_REASONING_TOKENS if long else _REASONING_TOKENS
        cap = reply + (_SHORT_REASONING_TOKENS if self.thrifty else usual)
        if self.overthinks or is_hosted(self.settings.base_url):
            return cap  # a hosted model's real limit is far above the context that we use
        left = self.settings.context - request_tokens(request)
        return min(cap, max(left, request.max_characters // 4))

    def _fitted(self, request: Request) -> Request:
        """Drop as little reasoning as makes the request fit. This turn's signatures must stay."""
        room = self.settings.context - request.max_characters // 4
        messages = request.messages
        this_turn = max((i for i, m in enumerate(messages) if m.role == "user"), default=0)
        if request_tokens(request) <= room:
            return request
        for message in messages[:this_turn]:
            _drop_reasoning(message)
        if request_tokens(request) > room:
            for message in messages[this_turn:]:
                message.extra = {k: v for k, v in message.extra.items() if not isinstance(v, str)}
        signed = [part.extra for m in messages for part in m.parts if part.extra]
        if len(json.dumps(signed)) > 200 and request_tokens(request) > room:
            raise RequestFailure(
                "The model's reasoning does not fit the context. Raise the context.",
                kind="rejected",
            )
        return request


def _drop_reasoning(message: Message) -> None:
    for part in message.parts:
        part.extra = {}
