"""The chat completions API: one minimal request, and one reader for every server's dialect."""

import json
from typing import Any

from agent.model.draft import Draft, as_text, usage_of
from agent.model.failures import reported
from agent.model.protocol import Message, Request, ToolCall

PATH = "/chat/completions"
_MESSAGE_FIELDS = {"role", "content", "tool_calls", "refusal", "annotations", "index"}
_CALL_FIELDS = {"index", "id", "type", "function"}


def body(model: str, request: Request, schema: dict[str, Any] | None) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "model": model,
        "messages": [_message(message) for message in request.messages],
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    if request.tools:
        fields["tools"] = [
            {"type": "function", "function": tool.model_dump()} for tool in request.tools
        ]
    if schema:
        reply = {"name": "reply", "schema": schema}
        fields["response_format"] = {"type": "json_schema", "json_schema": reply}
    return fields


def _message(message: Message) -> dict[str, Any]:
    fields = message.extra | {"role": message.role, "content": message.content}
    if message.role == "tool":
        fields["tool_call_id"] = message.call_id
    if message.calls:
        fields["tool_calls"] = [
            call.extra
            | {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": call.arguments},
            }
            for call in message.calls
        ]
    return fields


def read(event: dict[str, Any], draft: Draft) -> str:
    """Add a chunk, or a whole completion, to the draft, and return its text."""
    choice = (event.get("choices") or [{}])[0]
    reason = choice.get("finish_reason")
    error = event.get("error") or choice.get("error")
    if error or reason == "error":
        raise reported(error)
    if event.get("usage"):
        draft.usage = usage_of(event["usage"], "prompt", "completion")
    whole = "delta" not in choice and bool(choice.get("message"))
    delta = choice["message"] if whole else choice.get("delta") or {}
    draft.finished |= whole or bool(reason)
    draft.cut_off |= reason in ("length", "content_filter")
    _keep_unknown(delta, _MESSAGE_FIELDS, draft.extra)
    for position, part in enumerate(delta.get("tool_calls") or []):
        _read_call(part | {"index": position} if whole else part, draft)
    content = delta.get("content") or delta.get("refusal") or ""
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part.get("type") == "text")


def _read_call(part: dict[str, Any], draft: Draft) -> None:
    function = part.get("function") or {}
    call_id, name = str(part.get("id") or ""), function.get("name") or ""
    arguments = as_text(function.get("arguments"))
    index = part.get("index")
    call = draft.call_at.get(index)
    if call is None and not name and draft.calls:
        call = draft.calls[-1]
    # Indexes and ids may be missing or repeated, so it is mainly a name that starts a call.
    if call is None or (name and call.name and _starts_another(call, call_id, name, arguments)):
        call = ToolCall(id=call_id, name=name, arguments="")
        draft.calls.append(call)
    elif call_id and not name:
        call = next((c for c in [call, *reversed(draft.calls)] if c.id == call_id), call)
    draft.call_at[index] = call
    call.name = call.name or name
    call.arguments += arguments
    _keep_unknown(part, _CALL_FIELDS, call.extra)


def _starts_another(call: ToolCall, call_id: str, name: str, arguments: str) -> bool:
    if name != call.name:
        return True
    try:
        json.loads(call.arguments)
    except ValueError:
        return bool(call_id) and call_id != call.id and not call.arguments
    # A closing chunk may repeat the name and id with nothing new.
    return bool(arguments.strip()) or call_id != call.id


def _keep_unknown(delta: dict[str, Any], known: set[str], kept: dict[str, Any]) -> None:
    """Reasoning and signatures come under many names, and must go back with the call."""
    for key, value in delta.items():
        if key in known or value is None:
            continue
        before = kept.get(key)
        if isinstance(value, str | list) and type(before) is type(value) and before != value:
            kept[key] += value
        else:
            kept[key] = value
