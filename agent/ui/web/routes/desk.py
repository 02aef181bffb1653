"""Rulings, readings that are changed by hand, the rulebook and fight forecasts."""

import threading
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import Field

from agent.campaign import saved_campaigns
from agent.desk import form_controls, rule_search, rulings
from agent.desk.consultation import Consultation
from agent.desk.forecast import forecast, party_of, read_foes, typed_character
from agent.desk.odds_chart import shifted
from agent.desk.question_form import QuestionForm
from agent.desk.rulings import MAX_EARLIER, MAX_QUESTION, Ruling, Worked
from agent.desk.tools import Desk
from agent.model import connect
from agent.ui.web.routes.request_bodies import RequestBody, Words, ready_made
from agent.ui.web.running_games import Open
from agent.ui.web.story_json import Json
from rules import engine
from rules.dice import Notation
from rules.engine import House
from rules.events import Check, ratio
from rules.queries import rulebook, totals

router = APIRouter()
_waits: dict[str, threading.Event] = {}  # by ticket, while a model is being asked


class RulingRequest(RequestBody):
    question: str
    rules: str  # empty: as the question suggests
    earlier: list[str] = []
    last: QuestionForm | None = None  # in place of reading `earlier` again
    use_model: bool = True
    ticket: str = Field("", max_length=80)  # by which the wait can be stopped


class StopRequest(RequestBody):
    ticket: str


class ReadingRequest(RequestBody):
    reading: QuestionForm
    changes: Annotated[dict[str, Any], Field(max_length=100)] = {}
    is_calculator: bool = False


class ForecastRequest(RequestBody):
    rules: str
    party: Annotated[list[str], Field(max_length=8)]  # ready-made ids, or names in the campaign
    foes: Annotated[str, Field(max_length=400)]
    bands: int = 1
    campaign: str = ""
    typed: Annotated[list[Annotated[Words, Field(max_length=400)]], Field(max_length=8)] = []


@router.post("/rulings")
def rule(asked: RulingRequest, games: Open) -> Json:
    settings, earlier = games.settings, asked.earlier[-MAX_EARLIER:]
    model = connect(settings) if asked.use_model else None
    talk = Consultation(asked.rules or None, model, settings, earlier=earlier, last=asked.last)
    _waits[asked.ticket] = talk.cancelled
    try:
        worked = talk.work(asked.question)
        answered = talk.with_model(asked.question, worked)
    finally:
        _waits.pop(asked.ticket, None)
    if (reading := answered.ruling.reading) and reading != worked.reading:
        worked = rulings.work_out(reading, worked.desk)
    return _shown(answered.ruling, worked) | {"notice": answered.notice, "model": settings.model}


@router.post("/rulings/stop")
def stop(asked: StopRequest) -> Json:
    if wait := _waits.get(asked.ticket):
        wait.set()
    return {"stopped": bool(wait)}


@router.post("/readings")
def work_out(asked: ReadingRequest) -> Json:
    desk = Desk(engine.rule_set(asked.reading.rules))
    reading = form_controls.with_changes(asked.reading, asked.changes, desk).changed(
        rules=desk.rules.NAME
    )
    if asked.is_calculator:
        reading = form_controls.with_ordinary_stats(reading, desk)
    worked = rulings.work_out(reading, desk)
    return _shown(rulings.ruling(worked, {}), worked)


@router.get("/rulebook/{rules}")
def book(rules: str) -> list[Json]:
    found = rulebook(engine.rule_set(rules).NAME).values()
    return [each.model_dump(exclude={"code", "test"}) for each in found]


@router.get("/rulebook/{rules}/search")
def find(rules: str, words: Annotated[str, Query(max_length=MAX_QUESTION)]) -> Json:
    return {"ids": rule_search.listing(words, engine.rule_set(rules).NAME)}


@router.get("/forecasts/parties")
def parties() -> list[Json]:
    saved = (each for each in saved_campaigns.listings() if each.party and not each.problem)
    return [{"name": each.name, "rules": each.rules, "party": each.party} for each in saved]


@router.post("/forecasts")
def foresee(fight: ForecastRequest) -> Json:
    if fight.campaign:
        living, house = party_of(fight.campaign)
        party = [each for each in living if each.name in fight.party]
    else:
        party, house = [ready_made(name, fight.rules) for name in fight.party], House()
    party += [typed_character(line, fight.rules) for line in fight.typed if line]
    foes = read_foes(fight.foes, engine.rule_set(fight.rules).NAME)
    return forecast(party, foes, bands=fight.bands, house=house).model_dump()


def _shown(ruling: Ruling, worked: Worked) -> Json:
    desk, reading, found = worked
    book = rulebook(desk.rules.NAME)
    return ruling.model_dump() | {
        "rules": desk.rules.NAME,
        "citations": [{"id": name, "title": book[name].title} for name in ruling.citations],
        "charts": [_chart(each.check) for each in found if each.check],
        "controls": [each._asdict() for each in form_controls.controls(reading, desk)]
        if reading
        else [],
    }


def _chart(check: Check) -> Json:
    dice, sides, _ = Notation.parse(check.dice)
    return {
        "name": check.name,
        "dice": check.dice,
        "results": [
            {"result": result, "ways": ways, "passes": check.passes(result)}
            for result, ways in sorted(totals(dice, sides).items())
        ],
        "shifted": [
            {"label": label, "value": float(chance), "ratio": ratio(chance)}
            for label, chance in shifted(check)
        ],
    }
