"""A play-by-post table. All of it is for the Overseer's eyes, and no command reads a file."""

import threading
from collections import defaultdict
from contextlib import closing
from typing import get_args

from fastapi import APIRouter
from pydantic import Field

from agent.campaign import saved_campaigns
from agent.campaign.errors import OutOfDate
from agent.table import Table, begin, new_header
from agent.table.compose_forum_post import has_news
from agent.table.post_markup_styles import editable, messages
from agent.table.records import Post, Style, read_table_state
from agent.table.sheet_preview import SheetField
from agent.ui.web.routes.request_bodies import Line, RequestBody, Words, bundled
from agent.ui.web.running_games import Open
from agent.ui.web.story_json import Json
from rules.base_types import Refused, slug

router = APIRouter(prefix="/tables")
_one_command_at_a_time: dict[str, threading.Lock] = defaultdict(threading.Lock)
_stops: dict[str, threading.Event] = defaultdict(threading.Event)


class NewTable(RequestBody):
    campaign: Words = ""
    rules: str
    adventure: str = ""  # otherwise a blank stage


class PastedSheets(RequestBody):
    text: str = ""
    fields: list[SheetField] = Field([], max_length=400)  # of one sheet, once corrected


@router.post("", status_code=201)
def start(new: NewTable) -> Json:
    header = new_header(new.rules, bundled(new.adventure) if new.adventure else None)
    name = new.campaign or saved_campaigns.unused_name("table")
    with closing(saved_campaigns.keep(begin(header), name)) as campaign:
        return {"name": campaign.name}


@router.get("/{name}")
def show(name: str, games: Open) -> Json:
    with closing(saved_campaigns.load(name)) as campaign:
        return _standing(Table(campaign, games.settings))


@router.get("/{name}/posts/{number}")
def earlier_post(name: str, number: int) -> Json:
    with closing(saved_campaigns.load(name)) as campaign:
        if not (found := [each for each in Table(campaign).posts if each.number == number]):
            raise ValueError(f"There is no post {number}.")
        return _shown(found[0])


@router.post("/{name}/sheets")
def preview_sheets(name: str, given: PastedSheets) -> list[Json]:
    with closing(saved_campaigns.load(name)) as campaign:
        try:
            found = Table(campaign).read_sheets(given.fields or given.text)
        except Refused as refused:
            raise ValueError(refused.refusal.message) from None
    return [read.model_dump() | {"problems": wrong, "sheet": read.as_data} for read, wrong in found]


@router.post("/{name}/commands")
def command(name: str, given: Line, games: Open) -> Json:
    with _one_command_at_a_time[slug(name)], closing(saved_campaigns.load(name)) as campaign:
        if campaign.last.number != given.after:
            raise OutOfDate
        table = Table(campaign, games.settings)
        table.cancelled = _stops[slug(name)]
        report = table.play(given.line)
        return {
            "table": _standing(table),
            "text": report.text,
            "notes": report.notes,
            "refused": report.refusal is not None,
            "is_post": report.is_post,
        }


@router.post("/{name}/stop")
def stop_waiting_for_the_model(name: str) -> Json:
    _stops[slug(name)].set()
    return {}


def _standing(table: Table) -> Json:
    draft, desk = table.draft, read_table_state(table.campaign)
    return table.board.model_dump() | {
        "number": table.campaign.last.number,
        "draft": _shown(draft) | {"has_news": has_news(draft), "editable": editable(draft)},
        "markup": {style: table.render(draft, style) for style in get_args(Style)},
        "style": desk.style,
        "published": desk.post and _shown(desk.post),
        "secret_rolls": [each.text for each in table.rolls if each.kind == "secret"],
        "pickers": table.pickers,
        "model": table.model and table.model.name,
        "drafted": desk.drafted is not None,
    }


def _shown(post: Post) -> Json:
    return post.model_dump() | {
        "messages": {each: messages(post, each) for each in get_args(Style)}
    }
