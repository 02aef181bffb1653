"""The Responses API, the only one on which OpenAI's reasoning models take tools."""

from typing import Any

from agent.model.draft import Draft, as_text, usage_of
from agent.model.failures import reported
from agent.model.protocol import Message, Request, ToolCall

PATH = "/responses"


def body(model: str, request: Request, schema: dict[str, Any] | None) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "model": model,
        "input": [item for message in request.messages for item in _items(message)],
        "stream": True,
        # The server keeps nothing, so its reasoning has to travel with the conversation.
        "store": False,
        "include": ["reasoning.encrypted_content"],
    }
    if request.tools:
        # Strict mode, the default here, would make every optional argument required.
        fields["tools"] = [
            {"type": "function", "strict": False} | tool.model_dump() for tool in request.tools
        ]
    if schema:
        reply = {"type": "json_schema", "name": "reply", "schema": schema, "strict": False}
        fields["text"] = {"format": reply}
    return fields


def _items(message: Message) -> list[dict[str, Any]]:
    if message.role == "tool":
        output = {"call_id": message.call_id, "output": message.content}
        return [{"type": "function_call_output"} | output]
    items = list(message.extra.get("reasoning", [])) if message.calls else []
    if message.content:
        items.append({"role": message.role, "content": message.content})
    return items + [
        {"type": "function_call", "call_id": c.id, "name": c.name, "arguments": c.arguments}
        for c in message.calls
    ]


def read(event: dict[str, Any], draft: Draft) -> str:
    """Add an event, or a whole response, to the draft, and return its text."""
    match event.get("type"):
        case "response.output_text.delta" | "response.refusal.delta":
            return str(event["delta"] or "")
        case "response.output_item.done":
            _read_item(event["item"], draft)
        case "response.completed" | "response.incomplete" | "response.failed":
            return _finish(event["response"], draft)
        case "error":
            raise reported(event)
        case None:
            return _finish(event, draft)
    return ""


def _read_item(item: dict[str, Any], draft: Draft) -> None:
    if item["type"] == "function_call":
        arguments = as_text(item.get("arguments"))
        draft.calls.append(
            ToolCall(id=item.get("call_id") or "", name=item["name"], arguments=arguments)
        )
    elif item["type"] == "reasoning" and item.get("encrypted_content"):
        fields = ("type", "id", "summary", "encrypted_content")
        draft.extra.setdefault("reasoning", []).append({k: item[k] for k in fields if k in item})


def _finish(response: dict[str, Any], draft: Draft) -> str:
    if response.get("error") or response.get("status") == "failed":
        raise reported(response.get("error"))
    draft.finished = True
    draft.cut_off = response.get("status") == "incomplete"
    draft.usage = usage_of(response.get("usage") or {}, "input", "output")
    output = response.get("output") or []
    if output:  # the last word on what was streamed item by item
        draft.calls, draft.extra = [], {}
    for item in output:
        _read_item(item, draft)
    if draft.has_text:
        return ""
    parts = [part for item in output if item["type"] == "message" for part in item["content"]]
    return "".join(part.get("text") or part.get("refusal") or "" for part in parts)
