"""A solo campaign: how it stands, a turn, and that turn as it happens."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import closing
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from agent.campaign import saved_campaigns
from agent.solo.session import Session
from agent.solo.slash_commands import COMMANDS
from agent.ui.web import story_json
from agent.ui.web.routes.request_bodies import Line, Seen
from agent.ui.web.running_games import Open, TurnStream
from agent.ui.web.story_json import Json
from rules.journal import journal
from rules.view import facts

router = APIRouter()
_POLL = 0.02  # seconds
_LAST_WORDS = ("done", "fault", "gone")


class EditedProse(Seen):
    text: str


@router.get("/games/{name}")
def show(name: str, games: Open) -> Json:
    return games.show(name)


@router.get("/games/{name}/story")
def story(name: str, first_turn: Annotated[int, Query(ge=0, lt=2**31)]) -> list[Json]:
    with closing(saved_campaigns.load(name)) as campaign:
        return story_json.page_from(first_turn, campaign, Session(campaign).view)


@router.get("/games/{name}/search")
def search(name: str, words: Annotated[str, Query(max_length=200)]) -> Json:
    with closing(saved_campaigns.load(name)) as campaign:
        return story_json.search(words, campaign)


@router.get("/games/{name}/memory")
def memory(name: str) -> Json:
    """Asked for only when it is opened, as it grows with the game."""
    with closing(saved_campaigns.load(name)) as campaign:
        return {"facts": [each.model_dump() for each in reversed(facts(campaign.state))]}


@router.get("/games/{name}/acquaintances")
def acquaintances(name: str) -> Json:
    with closing(saved_campaigns.load(name)) as campaign:
        people = journal(campaign.state, campaign.state.game.party[0]).people
    return {"people": [each.model_dump() for each in reversed(people)]}


@router.get("/commands")
def commands() -> Json:
    return {name: command.__doc__ for name, command in COMMANDS.items()}


@router.post("/games/{name}/turns", status_code=202)
def play(name: str, given: Line, games: Open) -> Json:
    return {"playing": games.play(name, given.line, given.after).id}


@router.post("/games/{name}/chapters", status_code=202)
def write_chapter(name: str, seen: Seen, games: Open) -> Json:
    """A story's first chapter is due before any line has been played."""
    return {"playing": games.play(name, None, seen.after).id}


@router.post("/games/{name}/edits")
def edit(name: str, edited: EditedProse, games: Open) -> Json:
    return games.edit(name, edited.text, edited.after)


@router.post("/turns/{ticket}/stop")
def stop(ticket: str, games: Open) -> Json:
    """Stop waiting for the model. The turn is finished without it."""
    if turn := games.turn(ticket):
        turn.stop_waiting()
    return {"stopped": bool(turn)}


@router.get("/turns/{ticket}")
def follow(ticket: str, games: Open) -> StreamingResponse:
    messages = _messages(games.turn(ticket))
    events = (f"data: {json.dumps(each)}\n\n" async for each in messages)
    return StreamingResponse(events, media_type="text/event-stream")


async def _messages(turn: TurnStream | None) -> AsyncIterator[Json]:
    """From the turn's beginning, however late the page asks."""
    if not turn:
        yield {"kind": "gone"}
        return
    sent = 0
    while True:
        for message in turn.messages[sent:]:
            sent += 1
            yield message
            if message["kind"] in _LAST_WORDS:
                return
        await asyncio.sleep(_POLL)
