"""Asking a model for one part of a story. Each request is a conversation of its own.

So the narrator never sees a secret, and a small context is spent on one part at a time.
"""

import json
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import prompts
from agent.campaign.lore import Lore, relevant
from agent.model.call_limit_and_log import ModelCalls
from agent.model.portable_requests import flat
from agent.model.request_types import Message, Model, Request, Tool
from agent.model.settings import Settings
from agent.model.token_estimate import request_tokens
from rules import story
from rules.story import History, Idea, Premise

WHOLE_CHAPTER = 16_000  # the context from which a whole chapter is written at once
_INITIALS = "ABCDEFGHIJKLMNOPRSTVWY"
_DETAIL = (3000, 1000, 300, 150, 60)  # characters of each thing that the story so far is told in


@dataclass
class Writer:
    history: History
    settings: Settings
    model: Model | None
    progress: Callable[[str], object] = lambda _: None
    cancelled: threading.Event = field(default_factory=threading.Event)
    lore: Lore = ()
    deeds: Sequence[str] = ()  # the latest turns, oldest first
    next_move: str = ""  # the player's line, which the chapter is to lead into
    language: str = ""
    ahead: bool = False  # for a file, with no play in between
    requests: int = 0
    failure: str = ""  # once set, the tables do the rest

    @property
    def roomy(self) -> bool:
        return self.settings.context >= WHOLE_CHAPTER

    def write(
        self,
        kind: type[Idea],
        parts: Sequence[str],
        premise: Premise | None = None,
        written: Mapping[str, Any] | None = None,
        faults: Sequence[str] = (),
    ) -> dict[str, Any]:
        """Those fields, unchecked, or as many as the model sent."""
        if not self.model or self.failure:
            return {}
        room = self.settings.context * 3 // 5  # the rest is for the reply
        tries = (self._request(kind, parts, premise, written or {}, faults, n) for n in _DETAIL)
        if not (request := next((each for each in tries if request_tokens(each) <= room), None)):
            return {}
        calls = ModelCalls(self.model, self.settings.timeout, self.cancelled)
        reply = calls.ask(request)
        self.requests, self.failure = self.requests + calls.allowance.used, calls.failure
        try:
            fields = json.loads(reply.calls[0].arguments) if reply and reply.calls else {}
        except (ValueError, RecursionError):
            fields = {}
        return {k: fields[k] for k in parts if k in fields} if isinstance(fields, dict) else {}

    def _request(
        self,
        kind: type[Idea],
        parts: Sequence[str],
        premise: Premise | None,
        written: Mapping[str, Any],
        faults: Sequence[str],
        detail: int,
    ) -> Request:
        history, task = self.history, kind.__name__.lower().replace("outline", "chapter")
        wishes = history.state.content.story.model_dump(exclude={"goal"})
        cue = " ".join([history.story.goal, *wishes.values(), *self.deeds[-10:], self.next_move])
        over, room = task == "epilogue", min(self.settings.context // 10, detail * 3)
        brief = prompts.render(
            "prep_task",
            task=task,
            parts=parts,
            history=history,
            premise=premise,
            wishes=wishes,
            initials=_initials(history),
            lore=relevant(self.lore, cue, room, player=history.who.name, fill=True),
            deeds=self.deeds,
            next_move=self.next_move,
            arriving=history.state.site(history.who.place).visited is None and not self.ahead,
            ahead=self.ahead,
            won=over and story.won(history),
            touched=story.touched(history) if over else (),
            written=self._so_far(written, detail),
            faults=faults[: 20 if self.roomy else 3],
            roomy=self.roomy,
            detail=detail,
        )
        system = prompts.render("prep", roomy=self.roomy, language=self.language)
        return Request(
            messages=[Message(role="system", content=system), Message(role="user", content=brief)],
            tools=[_tool(f"write_{task}", kind, parts)],
            wants="calls",
            must_call=True,
            max_characters=min(24_000, self.settings.context * 6 // 5),
        )

    def _so_far(self, written: Mapping[str, Any], detail: int) -> str:
        """All of it if there is room, or else the names by which its parts refer to each other."""
        if self.roomy and detail == _DETAIL[0]:
            return json.dumps(written, ensure_ascii=False) if written else ""
        draft = story.salvaged(story.Outline, written)[0]
        lines = [
            *([f"Aim: {draft.aim[:detail]}"] if draft.aim else []),
            *(f"Place: {each.name}" for each in draft.places[:6]),
            *(f"Clue: {each.name}. {each.text[:detail]}" for each in draft.clues[:5]),
            *(f"Person: {e.name}, at {e.place}, side {e.side}" for e in draft.people[:6]),
        ]
        return "\n".join(lines)


def _initials(history: History) -> str:
    """Left to itself, a model gives every story the same few names."""
    return ", ".join(history.shuffled(f"initials/{history.story.written}", _INITIALS)[:6])


def _tool(name: str, kind: type[Idea], parts: Sequence[str]) -> Tool:
    whole = kind.model_json_schema()
    schema = whole | {
        "properties": {part: whole["properties"][part] for part in parts},
        "required": list(parts),
    }
    return Tool(name=name, description=schema.pop("description"), parameters=flat(schema))
