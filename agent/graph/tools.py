"""The tool registry. Each tool is an engine action, and every call is validated as one."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from agent.campaign.log_entry_types import Step
from agent.model.context_size import ROOMY as ROOMY
from agent.model.portable_requests import flat
from agent.model.request_types import Tool, ToolCall
from rules.actions import Action, Caller, validated
from rules.base_types import Frozen, Refusal, slug
from rules.engine import PLANNERS
from rules.overseer import OverseerAction

MOST_STEPS = 8  # in one turn

# A small context gets as many of these as fit, in this order. The parser reads the rest well.
_MOST_WANTED = (
    "go", "attack", "attempt", "talk", "improvise", "answer", "decline", "take", "use", "search",
    "move", "trade", "craft", "note", "style", "introduce",
)  # fmt: skip
_NAMES = ("to", "target", "weapon", "way", "person", "item", "on", "parts", "about", "at")
_FROM_A_LIST, _IN_WORDS = ("success", "failure"), ("win", "lose", "offer", "why", "price")
_SURE = {"type": "boolean", "description": "The player has plainly chosen any danger or cost"}
_SMALL_BUDGET = 1_900  # tokens
# A model cannot see a place before it is reached, so it hands back the rest of the line.
_THEN = {"type": "string", "description": "The player's words for what they do on arriving"}


class Answer(Frozen):
    """Reply when nothing is attempted: a question to you, or a look."""

    text: str = Field(min_length=1)


class Decline(Frozen):
    """Say why it cannot even be tried."""

    reason: str = Field(min_length=1)


class Restyle(Frozen):
    """Change how the story is told from now on."""

    language: str = Field("", max_length=40)
    length: Literal["short", "medium", "long"] | None = None
    manner: str = Field("", max_length=200)


class Proposal(NamedTuple):
    """A reply's calls, once each is known to be well formed."""

    steps: tuple[Step, ...] = ()
    words: Answer | Decline | None = None
    style: Mapping[str, str] = {}  # the fields to change
    then: str = ""  # what is left to do on arriving
    sure: bool = False  # the player need not be asked to agree to grave stakes


_NOT_ACTIONS: dict[str, type[Frozen]] = {"answer": Answer, "decline": Decline, "style": Restyle}


@cache
def permitted(caller: Caller) -> Mapping[str, type[Action]]:
    return {kind.verb(): kind for kind in PLANNERS if caller in kind.callers}


def described(kind: type[BaseModel], name: str = "") -> Tool:
    schema = kind.model_json_schema()
    name = name or slug(kind.__name__)
    return Tool(name=name, description=schema.pop("description"), parameters=schema)


def actions() -> list[Tool]:
    """A tool for each action that a model may call."""
    return list(map(described, permitted("model").values()))


@cache
def offered(context: int) -> tuple[Tool, ...]:
    """The tools of a turn: the actions, and the replies that change nothing in the game."""
    every = [*actions(), *(described(kind, name) for name, kind in _NOT_ACTIONS.items())]
    by_name = {tool.name: tool for tool in every}
    by_name["go"].parameters["properties"]["then"] = _THEN
    # A small model does better with one stake from a fixed list than with several in words.
    for name in _FROM_A_LIST if context >= ROOMY else _IN_WORDS:
        del by_name["improvise"].parameters["properties"][name]
    if context >= ROOMY:
        for name in ("improvise", "attack"):
            schema = by_name[name].parameters
            schema["properties"]["sure"] = _SURE
            schema["required"] = [*schema.get("required", ()), "sure"]
        return tuple(every)
    wanted = [by_name[name] for name in _MOST_WANTED]
    for tool in wanted:  # no name comes near its limit, so saying it is a waste
        for name, schema in tool.parameters["properties"].items():
            if name in _NAMES:
                schema.get("items", schema).pop("maxLength", None)
    spent = accumulate(map(size, wanted))
    return tuple(tool for tool, cost in zip(wanted, spent, strict=True) if cost <= _SMALL_BUDGET)


def size(tool: Tool) -> int:
    """In tokens, as it is sent."""
    function = tool.model_dump() | {"parameters": flat(tool.parameters)}
    return len(json.dumps({"type": "function", "function": function})) // 3


def validate(calls: Sequence[ToolCall]) -> Proposal | Refusal:
    """What a reply's calls come to, or the fault in the first bad one."""
    if len(calls) > MOST_STEPS:
        return Refusal(code="malformed", message=f"Make at most {MOST_STEPS} calls.")
    found = Proposal()
    for call in calls:
        if not (kind := _NOT_ACTIONS.get(slug(call.name))):
            if isinstance(step := step_of(call), Refusal):
                return step
            given = _arguments(call) or {}
            then = str(given.get("then", "" if step.verb == "go" else found.then))
            sure = found.sure or given.get("sure") is True
            found = found._replace(steps=(*found.steps, step), then=then, sure=sure)
            continue
        try:
            reply = kind.model_validate(_arguments(call))
        except ValidationError as error:
            fields = ", ".join(kind.model_fields)
            problem = f"{call.name} takes {fields}: {error.errors()[0]['msg']}."
            return Refusal(code="malformed", message=problem)
        if isinstance(reply, Answer | Decline):
            found = found._replace(words=reply)
        else:
            found = found._replace(style=reply.model_dump(exclude_defaults=True))
    return found


def step_of(call: ToolCall) -> Step | Refusal:
    """A model's call as a step that is well formed. Whether it is legal is for the engine."""
    if (fields := _arguments(call)) is None:
        return Refusal(code="malformed", message="The arguments must be one JSON object.")
    fields = {name: value for name, value in fields.items() if name not in ("then", "sure")}
    action = _action(slug(call.name), fields, "model")
    return action if isinstance(action, Refusal) else Step.of(action, "model")


def _arguments(call: ToolCall) -> dict[str, object] | None:
    try:
        given = json.loads(call.arguments or "{}")
    except (ValueError, RecursionError):
        return None
    if not isinstance(given, dict):
        return None
    # Many models fill in every optional field, with null or nothing.
    return {name: value for name, value in given.items() if value not in (None, "")}


def action_of(step: Step) -> Action | Refusal:
    return _action(step.verb, step.fields, step.caller)


def _action(verb: str, fields: Mapping[str, object], caller: Caller) -> Action | Refusal:
    rulings = OverseerAction.__subclasses__() if caller == "overseer" else ()
    if kind := permitted(caller).get(verb) or next((k for k in rulings if k.verb() == verb), None):
        return validated(kind, fields)
    return Refusal(code="no-tool", message="There is no such tool.", choices=(*permitted(caller),))
