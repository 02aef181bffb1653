"""The one conversation in which a model both interprets and narrates.

It only ever grows, so that a server can reuse what it has already read. When it no longer fits
the context, it starts again from the log.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import prompts
from agent.campaign import lore
from agent.campaign.log_entry_types import Style
from agent.campaign.store import Campaign
from agent.graph import story_recap, tools
from agent.graph.chapter_pacing_hint import pace, untold_opening
from agent.model.request_types import Message, Reply, Request, ToolCall
from agent.model.token_estimate import tokens
from rules.base_types import Refusal
from rules.view import View

Task = Literal["interpret", "answer", "narrate", "translate"]
_FRAMING = 8  # tokens that a chat template puts round a message
_STATUS = 40  # and those that say what became of a call
_ASIDE = 1 / 24  # the share of the context given to the story so far, lore, a wish or a note
_MOST_RETOLD = 12_000  # tokens of earlier turns, which hold the whole of most stories


@dataclass
class Briefing:
    """What the model is told next."""

    task: Task
    line: str
    view: View
    guess: str = ""  # the parser's reading, as a command
    looked_up: str = ""  # or its answer, if it took the line for a question
    rest: str = ""  # what is left of the line, once the player has arrived somewhere
    refusal: Refusal | None = None
    results: Sequence[Refusal | None] = ()  # of its last calls, as far as they were tried
    facts: list[str] = field(default_factory=list)
    rolls: Sequence[str] = ()
    read_aloud: str = ""
    awaiting: bool = False  # the player is being asked to agree to a call that was not made
    climax: bool = False  # the turn ends a chapter
    must_call: bool = False  # the line is an attempt, so words will not do for a reply
    turn: int | None = None  # the entry being told, once it is saved
    note: str | None = None  # set when retelling
    withheld: str = ""  # why its narration was stopped, when it is asked to go on
    told: str = ""  # and how far it had got


class Conversation:
    def __init__(self, campaign: Campaign, context: int, *, whole: bool) -> None:
        self.campaign, self.context, self._whole = campaign, context, whole
        self.style = campaign.last.style or Style()
        self._roomy = context >= tools.ROOMY
        self._tools = tools.offered(context)
        self._reply_tokens = min(context // 10, 1_500) if self._roomy else 400
        story = campaign.header.content.story.model_dump(exclude_defaults=True)
        wishes = {name: self._fitted(wish) for name, wish in story.items()}
        self._tone = wishes.get("tone", "")
        self._system = prompts.render("game_master" if self._roomy else "system", wishes=wishes)
        self._fixed = tokens(self._system) + sum(map(tools.size, self._tools)) + 2 * _FRAMING
        self.restart()

    @property
    def whole(self) -> bool:
        """The author's words are in English, so in another language the model tells it all."""
        return self._whole or self.style.is_foreign

    @property
    def background(self) -> str:
        """All that the model has been told and has said. Any name in it may be spoken of."""
        return " ".join([self._system, *(each.content for each in self._messages)])

    def restart(self) -> None:
        """Drop every message. The next one will bring the story so far."""
        self._messages: list[Message] = []
        self._room = self.context - self._fixed - self._reply_tokens
        self._known: dict[str, str] = {}  # the last line sent under each heading
        self._lore_sent: list[str] = []
        self._since = self.campaign.last.number + 1

    def request(self, briefing: Briefing) -> Request:
        return Request(
            messages=[Message(role="system", content=self._system), *self._messages],
            tools=list(self._tools),
            wants="calls" if briefing.task == "interpret" else "prose",
            must_call=briefing.must_call,
            max_characters=self._reply_tokens * 4,
        )

    def brief(self, briefing: Briefing) -> None:
        # After a call there must be room for its result, or it would be read twice.
        spare = 250 if briefing.task == "interpret" else 0
        if not self._messages or not self._add_briefing(briefing, spare):
            self.restart()
            self._add_briefing(briefing, spare)

    def called(self, reply: Reply) -> None:
        """Keep a reply's calls. Words sent with them came before the dice, so they are dropped."""
        self._add(Message(role="assistant", calls=reply.calls, extra=reply.extra))

    def said(
        self, prose: str, results: Sequence[Refusal | None] = (), *, awaiting: bool = False
    ) -> None:
        """Close the turn with what the player was shown, which is not always what was sent."""
        if self._unanswered:
            self._tell("", results, awaiting=awaiting)
        if self._messages and self._messages[-1].role != "assistant":
            self._add(Message(role="assistant", content=prose or "..."))

    @property
    def _unanswered(self) -> list[ToolCall]:
        return self._messages[-1].calls if self._messages else []

    def _add_briefing(self, briefing: Briefing, spare: int) -> bool:
        """A first message is cut until it fits. A later one is added whole or not at all."""
        story, lately = ([], []) if self._messages else self._past(briefing)
        if briefing.withheld and self._messages:  # it has just been given the rest
            briefing = replace(briefing, line="", facts=[], rolls=(), read_aloud="", refusal=None)
        mode = {"roomy": self._roomy, "whole": self.whole, "style": self.style, "tone": self._tone}
        mode["pace"] = pace(self.campaign, briefing.view) if self._roomy else ""
        may_open = self.whole and briefing.view.goal and not self._messages  # a chapter restarts it
        opening = untold_opening(self.campaign) if may_open else ""
        mode["opening"] = story_recap.shortened(opening, 800)
        scene = prompts.render("scene", **vars(briefing), **mode, sent=self._known).splitlines()
        scene, recalled = self._news(scene), self._recall(briefing, " ".join([*story, *lately]))
        facts, line, notes = list(briefing.facts), briefing.line, self._lore(briefing)
        rest = story_recap.shortened(briefing.rest, 200)
        read_aloud = story_recap.shortened(briefing.read_aloud, 1_600 if self._roomy else 280)
        note = briefing.note and self._fitted(briefing.note)
        calls = self._unanswered
        while True:
            lists = {"story": story, "recalled": recalled, "scene": scene, "facts": facts}
            lists["lore"] = [json.dumps(each, ensure_ascii=False) for each in notes]
            said = {"line": "" if calls else line, "read_aloud": read_aloud, "lately": lately}
            text = prompts.render(
                "turn", **vars(briefing) | mode | lists | said | {"note": note, "rest": rest}
            )
            if tokens(text) + spare + _FRAMING + _STATUS * len(calls) <= self._room:
                break
            if self._messages:
                return False
            if len(notes) > 1 or (notes and not (story or recalled or lately)):
                notes.pop()
            elif story or recalled or lately:
                (story or recalled or lately).pop(0)
            elif len(scene) > 6:
                scene.pop()
            elif len(line) > 200:
                line = story_recap.shortened(line)
            elif scene or facts:
                (scene or facts).pop(-1 if scene else 0)
            else:
                break
        self._known |= {_heading(each): each for each in scene}
        self._lore_sent += notes
        self._tell(text, briefing.results, awaiting=briefing.awaiting)
        return True

    def _fitted(self, wish: str) -> str:
        while tokens(wish) > self.context * _ASIDE:
            wish = story_recap.shortened(wish)
        return wish

    def _news(self, lines: list[str]) -> list[str]:
        return [line for line in lines if line and self._known.get(_heading(line)) != line]

    def _recall(self, briefing: Briefing, given: str) -> list[str]:
        """What bears on this moment from before the conversation's first message."""
        company = [each.name for each in briefing.view.place.people if not each.hostile]
        cue, most = " ".join([briefing.line, *company]), 4 if self._roomy else 2
        found = self.campaign.recollections(cue, most, self._since)
        known = f"{given} {self.background}"
        return [each.attributed for each in sorted(found) if each.text not in known]

    def _lore(self, briefing: Briefing) -> list[str]:
        """What the player's own lore says about this moment, unless it has been sent already."""
        view = briefing.view
        names = [each.name for each in (view.place, *view.place.people)]
        cue = ". ".join([briefing.line, *names, *briefing.facts, briefing.read_aloud])
        budget = int(min(self.context * _ASIDE, 1_500))
        entries, sent = self.campaign.header.lore, self._lore_sent
        return lore.relevant(entries, cue, budget, player=view.sheet.name, known=sent)

    def _past(self, briefing: Briefing) -> tuple[list[str], list[str]]:
        """The story so far, and its last turns word for word."""
        budget = min(self.context * _ASIDE, 1_500)
        before = self.campaign.last.number + 1 if briefing.turn is None else briefing.turn
        word_for_word = min(self.context // 5, _MOST_RETOLD) if self._roomy else 100
        lately = story_recap.last_turns(self.campaign, word_for_word, before)
        self._since = min(self._since, before)
        retold, story = " ".join(lately), story_recap.story_so_far(self.campaign, budget)
        return [line for line in story if " ".join(line.split())[-200:] not in retold], lately

    def _tell(
        self, text: str, results: Sequence[Refusal | None], *, awaiting: bool = False
    ) -> None:
        """Every call needs a result. The last one's carries the news."""
        if not (calls := self._unanswered):
            self._add(Message(role="user", content=text))
        left = list(results)
        for place, call in enumerate(calls):
            is_step = call.name != "style"
            made = bool(left) or not is_step
            refusal = made and is_step and left.pop(0)
            status = prompts.render("call_result", made=made, refusal=refusal, awaiting=awaiting)
            content = f"{status}\n{text}".strip() if place == len(calls) - 1 else status
            self._add(Message(role="tool", call_id=call.id, content=content))

    def _add(self, message: Message) -> None:
        calls = sum(tokens(call.name + call.arguments) + 3 * _FRAMING for call in message.calls)
        self._room -= tokens(message.content) + calls + _FRAMING
        self._messages.append(message)


def _heading(line: str) -> str:
    return line.partition(": ")[0]
