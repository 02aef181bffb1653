"""A conversation of rulings as JSON Lines, and replaying one with no network."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from agent.campaign import json_lines
from agent.desk import model_answer_check, rulings
from agent.desk.consultation import Answered, Consultation
from agent.desk.tools import Desk
from agent.model.call_limit_and_log import RecordedModel
from agent.model.settings import MINIMUM_CONTEXT, Settings
from rules import engine
from rules.base_types import Frozen
from rules.engine import Character, House

FORMAT = "overseer-rulings"


class RulingsHeader(Frozen):
    format: Literal["overseer-rulings"] = "overseer-rulings"
    version: Literal[1] = 1
    model: str | None = None
    rules: str | None = None
    context: int = Field(MINIMUM_CONTEXT, ge=MINIMUM_CONTEXT)
    house: House = House()
    character: Character | None = None
    own_rulings: tuple[str, ...] = ()


class Recorder:
    """Each answer is on disk before it is shown. An existing file is never overwritten."""

    def __init__(self, path: Path, talk: Consultation) -> None:
        self._path = path
        header = RulingsHeader(
            model=talk.model.name if talk.model else None,
            rules=talk.rules,
            context=talk.settings.context,
            house=talk.house,
            character=talk.character,
            own_rulings=tuple(talk.own_rulings),
        )
        self._write("x", header.model_dump_json(exclude_none=True))

    def add(self, answered: Answered) -> None:
        self._write("a", answered.model_dump_json(exclude_defaults=True))

    def _write(self, mode: str, line: str) -> None:
        try:
            with self._path.open(mode, encoding="utf-8") as file:
                file.write(line + "\n")
        except OSError as error:
            raise ValueError(f"Cannot record to {self._path}: {error.strerror}.") from None


def comparisons(path: Path, reread: bool) -> Iterator[tuple[str, dict[str, Any], dict[str, Any]]]:
    """Each question, with its ruling as recorded and as it is now.

    Unless it is to be `reread`, the recorded reading is worked out again, so that no change to the
    reader can fail a replay. Early recordings have no readings. A question there is read afresh,
    and is compared if it leads to the same rules.
    """
    _, header, answers = json_lines.read(path, FORMAT, RulingsHeader, Answered)
    talk = Consultation(
        rules=header.rules,
        settings=Settings(context=header.context),
        character=header.character,
        house=header.house,
        own_rulings=header.own_rulings,
    )
    for number, then in enumerate(answers, 1):
        talk.model = RecordedModel(header.model, then.exchanges) if header.model else None
        worked, reading = talk.work(then.question), then.first_reading or then.ruling.reading
        if reading and not reread:
            desk = Desk(engine.rule_set(reading.rules), header.house, header.character)
            worked = rulings.work_out(reading, desk)
        now = talk.with_model(then.question, worked)
        is_quoted = worked.reading and worked.reading.asks == ("rule",)
        if reading or reread or (now.ruling.citations == then.ruling.citations and not is_quoted):
            yield f"question {number} ({then.question[:60]!r})", _outcome(then), _outcome(now)


def _outcome(answered: Answered) -> dict[str, object]:
    lines = answered.ruling.answer.split("\n")
    verdict = next((line for line in lines if line.startswith(rulings.DESK_FINDS)), lines[0])
    return answered.ruling.model_dump(include={"basis", "citations", "chance"}) | {
        "numbers": sorted(model_answer_check.numbers(verdict)),
        "notice": bool(answered.notice),
        "requests": [each.wants for each in answered.exchanges],
    }
