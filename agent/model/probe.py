"""A tiny turn, to find out whether a model can run the game."""

from dataclasses import dataclass

import prompts
from agent.model.protocol import Allowance, Message, Model, ModelError, Request, Tool, ToolCall

_CHANCES = 3  # a small model that misses now and then is still worth playing with


@dataclass(frozen=True)
class Findings:
    called_the_tool: bool
    narration: str
    seconds: float


def probe(model: Model, seconds: float) -> Findings:
    """Ask for a tool call, then for prose about its result. Raises `ModelError`."""
    place = {"type": "object", "properties": {"place": {"type": "string"}}, "required": ["place"]}
    tools = [Tool(name="go", description=_text("tool"), parameters=place)]
    messages = [
        Message(role="system", content=_text("system")),
        Message(role="user", content=_text("action")),
    ]
    allowance = Allowance(requests=10, seconds=seconds)
    request = Request(messages=messages, tools=tools, wants="calls", max_characters=300)
    for _ in range(_CHANCES):
        first = model.complete(request, allowance)
        if any(map(_is_right, first.calls)):
            break
    messages += [
        Message(role="assistant", content=first.text, calls=first.calls, extra=first.extra),
        *(Message(role="tool", call_id=call.id, content=_text("result")) for call in first.calls),
    ]
    if not first.calls:
        messages.append(Message(role="user", content=_text("result")))
    second = model.complete(
        Request(messages=messages, tools=tools, wants="prose", max_characters=300), allowance
    )
    if not second.text:
        raise ModelError("The model called a tool when asked to narrate. Try a larger model.")
    return Findings(any(map(_is_right, first.calls)), second.text, seconds - allowance.seconds_left)


def _is_right(call: ToolCall) -> bool:
    return call.name == "go" and "barn" in call.arguments.lower()


def _text(part: str) -> str:
    return prompts.render("probe", part=part)
