"""A run of questions and follow-ups. The engine answers first, and then a model if there is one."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

from agent.desk import rulings
from agent.desk.question_form import QuestionForm
from agent.desk.rulings import MAX_EARLIER, Ruling, Worked
from agent.model.call_limit_and_log import Exchange, ModelCalls
from agent.model.request_types import Model
from agent.model.settings import Settings
from rules.base_types import Frozen
from rules.engine import Character, House

_COMPOUND = re.compile(r"(?i)\?.*\w.*\?|\band (?:can|does|do|is|how|what|who|when)\b")


class Answered(Frozen):
    """One line of a recording."""

    question: str
    ruling: Ruling
    notice: str = ""  # why the model's answer is not shown
    exchanges: tuple[Exchange, ...] = ()
    first_reading: QuestionForm | None = None  # the desk's own, if the model replaced it


@dataclass
class Consultation:
    rules: str | None = None
    model: Model | None = None
    settings: Settings = field(default_factory=Settings)
    character: Character | None = None
    house: House = field(default_factory=House)
    own_rulings: Sequence[str] = ()
    earlier: list[str] = field(default_factory=list)
    sparing: bool = False  # keep the model for compound questions and those that are in doubt
    last: QuestionForm | None = None  # what a follow-up is laid over; if None, read from `earlier`
    cancelled: threading.Event = field(default_factory=threading.Event)

    def ask(self, question: str) -> Answered:
        """Raises `ValueError` as `rulings.answer` does, and then forgets the question."""
        return self.with_model(question, self.work(question))

    def work(self, question: str) -> Worked:
        """The engine's answer, which is ready at once."""
        sheet = self.rules, self.character, self.house
        last = self.last or rulings.last_reading(self.earlier, *sheet)
        worked = rulings.work(question, *sheet, last)
        self.earlier, self.last = [*self.earlier, question][-MAX_EARLIER:], worked.reading or last
        return worked

    def without_model(self, question: str, worked: Worked) -> Answered:
        own = rulings.relevant(self.own_rulings, question)
        return Answered(question=question, ruling=rulings.ruling(worked, own))

    def with_model(self, question: str, worked: Worked) -> Answered:
        """The model may correct the reading and add words of its own. The engine still answers."""
        built_in = self.without_model(question, worked)
        r = worked.reading or QuestionForm()
        in_doubt = built_in.ruling.basis == "unanswered" or r.unread or "entries" in r.assumed
        if not self.model or (self.sparing and not (in_doubt or _COMPOUND.search(question))):
            return built_in

        from agent.desk.model_inquiry import Inquiry  # the prompts are slow to import

        own = rulings.relevant(self.own_rulings, question)
        calls = ModelCalls(self.model, self.settings.timeout, self.cancelled)
        inquiry = Inquiry(
            question, self.earlier[:-1], list(own.values()), worked, calls, self.settings.context
        )
        shown = inquiry.run()
        is_reread = shown.reading != worked.reading
        self.last = shown.reading or self.last
        return Answered(
            question=question,
            ruling=rulings.ruling(shown, own, inquiry.prose, by_model=is_reread),
            notice=inquiry.notice,
            exchanges=tuple(calls.exchanges),
            first_reading=worked.reading if is_reread else None,
        )
