"""A question for a model. It fills in the reading, and its words are held to what comes back."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

import prompts
from agent.desk import model_answer_check
from agent.desk.calculator_choice import tasks
from agent.desk.form_controls import applicable
from agent.desk.question_form import QuestionForm
from agent.desk.rulings import Worked, work_out
from agent.desk.tools import Desk, Finding, calculate, tools_for
from agent.desk.tools.lookups import RuleSearch
from agent.model.call_limit_and_log import ModelCalls
from agent.model.portable_requests import flat
from agent.model.request_types import Message, Request, Tool, ToolCall
from agent.model.safe_text import inert
from agent.model.token_estimate import tokens
from rules.base_types import reason_for

MOST_ROUNDS = 3  # of tool calls
MOST_CALLS = 4  # in a round
_REPLY_TOKENS = 300
_FRAMING = 24  # tokens that a chat template puts round a message or a call


@dataclass
class Inquiry:
    question: str
    earlier: Sequence[str]
    own: Sequence[str]
    built_in: Worked
    calls: ModelCalls
    context: int

    tools: list[Tool] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    readings: list[Worked] = field(default_factory=list)  # from its latest round that had any
    found: list[Finding] = field(default_factory=list)  # everything that it was given
    prose: str = ""
    notice: str = ""

    @property
    def desk(self) -> Desk:
        return self.built_in.desk

    def run(self) -> Worked:
        self._brief()
        while self._consult():
            self._calculate()
        return self._shown()

    def _brief(self) -> None:
        self.tools = offered(self.desk)
        system = prompts.render("ruling", title=self.desk.rules.TITLE)
        earlier, own, reading = list(self.earlier[-3:]), list(self.own), self.built_in.reading
        result = prompts.render("ruling_result", found=self.built_in.found, problem="")
        self.messages = [Message(role="system", content=system), Message(role="user")]
        while True:
            self.messages[1].content = prompts.render(
                "ruling_question",
                question=self.question,
                earlier=earlier,
                own=own,
                sheet=self._sheet(),
                reading=reading.summary() if reading else "",
                result=result,
            )
            if self._room() > _REPLY_TOKENS or not (earlier or own):
                return
            (earlier or own).pop(0)

    def _consult(self) -> bool:
        """Whether the model called a tool. Otherwise it has answered, or has been given up on."""
        if self._room() < 0:
            self._give_up("The question outgrew the model's context.")
            return False
        last = len(self.calls.exchanges) >= MOST_ROUNDS or self._room() < _REPLY_TOKENS
        request = Request(
            messages=self.messages,
            tools=self.tools,
            wants="prose" if last else "calls",
            max_characters=4 * _REPLY_TOKENS,
        )
        if not (reply := self.calls.ask(request)):
            self._give_up(self.calls.failure)
        elif reply.calls and not last:
            calls = reply.calls[:MOST_CALLS]
            self.messages.append(Message(role="assistant", calls=calls, extra=reply.extra))
            return True
        elif reply.cut_off or not reply.text.strip():
            self._give_up("The model gave no complete answer.")
        else:
            self._verify(" ".join(inert(reply.text).split()))
        return False

    def _calculate(self) -> None:
        readings = []
        for call in self.messages[-1].calls:
            try:
                worked, problem = self._call(call), ""
            except ValueError as error:
                worked, problem = Worked(self.desk, None, []), reason_for(error)
            readings += [worked] if worked.reading else []
            self.found += [each for each in worked.found if each.cites or each.ours]
            content = prompts.render("ruling_result", found=worked.found, problem=problem)
            self.messages.append(Message(role="tool", call_id=call.id, content=content))
        self.readings = readings or self.readings

    def _verify(self, prose: str) -> None:
        returned, rules = self.built_in.found + self.found, self.desk.rules.NAME
        if fault := model_answer_check.unsupported(prose, self._asked(), returned, rules):
            self.notice = f"The model's wording is withheld: it held {fault} that no tool returned."
        else:
            self.prose = prose

    def _shown(self) -> Worked:
        """The model's readings, and whatever else its words took a rule or a number from."""
        first, *others = self.readings or [self.built_in]
        found = [each for worked in self.readings for each in worked.found]
        found = found or [each for each in self.found if each.computed]
        for _, reading, theirs in others:
            theirs[-1].add(f"Also read as: {reading.summary() if reading else ''}.")
        check = model_answer_check
        for each in self.found + self.built_in.found:
            rules = check.citations(self.prose) - {rule for done in found for rule in done.cites}
            numbers = check.numbers(self.prose) - check.known_numbers([], found)
            if rules & set(each.cites) or (each.computed and numbers & check.numbers(each.verdict)):
                found.append(each)
        return first._replace(found=found or first.found)

    def _give_up(self, reason: str) -> None:
        self.found, self.readings = [], []
        self.notice = f"{reason} This is the built-in answer."

    def _call(self, call: ToolCall) -> Worked:
        """A calculator is not offered, but may be called: earlier recordings do."""
        forms = {"read": QuestionForm, **tools_for(self.desk.rules.NAME)}
        if call.name not in forms:
            raise ValueError(f"The tools are {', '.join(tool.name for tool in self.tools)}.")
        form = forms[call.name].model_validate_json(call.arguments or "{}")  # type: ignore[attr-defined]
        # Otherwise an invented stat would come back as a number that a tool returned.
        known = model_answer_check.known_numbers(self._asked(), self.built_in.found + self.found)
        for who in (form, *getattr(form, "people", ())):
            for stat, score in getattr(who, "stats", {}).items():
                if str(score) not in known:
                    raise ValueError(f"The question does not give that {stat}.")
        if not isinstance(form, QuestionForm):
            return Worked(self.desk, None, [calculate(form, self.desk)])
        fields = form.model_dump(include=set(applicable(self.desk.rules.NAME)))
        is_assumed = "rules" in (self.built_in.reading or QuestionForm()).assumed
        fields |= {"rules": self.desk.rules.NAME, "assumed": ["rules"] * is_assumed}
        return work_out(QuestionForm(**fields), self.desk)

    def _asked(self) -> list[str]:
        return [self.question, *self.earlier, *self.own, self._sheet()]

    def _sheet(self) -> str:
        who = self.desk.character
        figures = who.stats | who.skills | {"level": who.level, "hp": who.hp} if who else {}
        return ", ".join(f"{name} {n}" for name, n in figures.items())

    def _room(self) -> int:
        texts = [each.content for each in self.messages]
        texts += [call.name + call.arguments for each in self.messages for call in each.calls]
        used = sum(tokens(text) + _FRAMING for text in texts) + sum(map(_size, self.tools))
        return self.context - _REPLY_TOKENS - used


def offered(desk: Desk) -> list[Tool]:
    """The reading, with the fields that these rules use, and the rulebook's search."""
    rules, form = desk.rules, flat(QuestionForm.model_json_schema())
    fields = {name: form["properties"][name] for name in applicable(rules.NAME) if name != "point"}
    for name, each in fields.items():  # without the limits: a small context has no room for them
        each.pop("description", None)
        if (
            words := QuestionForm.model_fields[name].description
            or QuestionForm.model_fields[name].title
        ):
            each["description"] = words
    # Not every server takes an open object.
    sheet = {
        "stats": {"type": "string", "description": f"{rules.CREATION.stats[0]} N, ..."},
        "skills": {
            "type": "string",
            "description": f"{rules.CREATION.skills[0]} N or untrained, ...; skill N if unnamed",
        },
    }
    fields["people"]["items"]["properties"] |= sheet
    fields |= sheet | {"task": {"type": "string", "enum": tasks(rules.NAME)}}
    search = flat(RuleSearch.model_json_schema())
    return [
        Tool(
            name="read",
            description=form.pop("description"),
            parameters=form | {"properties": fields, "required": ["asks"]},
        ),
        Tool(name="search", description=search.pop("description"), parameters=search),
    ]


def _size(tool: Tool) -> int:
    return len(json.dumps(tool.model_dump())) * 2 // 7 + _FRAMING
