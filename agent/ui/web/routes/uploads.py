"""Receiving a transcript, an adventure, a character or lore."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool

from agent.campaign import lore, saved_campaigns, transcript_files
from agent.solo.character_creation import introduction
from agent.ui.web.running_games import Open
from agent.ui.web.story_json import Json
from rules import content, engine, validation

router = APIRouter()
Kind = Literal["transcript", "adventure", "character", "lore"]


@router.post("/uploads/{kind}", status_code=201)
async def upload(
    kind: Kind, name: str, request: Request, games: Open, rules: str = content.DEFAULT_RULES
) -> Json:
    """A transcript becomes a campaign at once. Other files wait for a new game to name them."""
    readers: dict[Kind, Callable[[Path], Json]] = {
        "transcript": _imported,
        "adventure": _adventure,
        "character": lambda path: _character(path, rules),
        "lore": lambda path: {"title": path.name, "blurb": lore.summary(lore.read([path]))},
    }
    uploads, keep = games.uploads, False
    received = await uploads.receive(name, request.stream())
    try:
        with uploads.named_as_sent():
            found = await run_in_threadpool(readers[kind], uploads.path(received))
        keep = kind != "transcript"
    finally:
        if not keep:
            uploads.discard(received)
    return found | {"id": received}


def _imported(path: Path) -> Json:
    restored = transcript_files.restore(path)
    with closing(
        saved_campaigns.keep(restored, saved_campaigns.unused_name(restored.name))
    ) as kept:
        return {"name": kept.name, "mode": kept.header.mode, "turn": kept.last.turn}


def _adventure(path: Path) -> Json:
    adventure = validation.load(str(path))
    return {"title": adventure.title, "blurb": adventure.blurb}


def _character(path: Path, rules: str) -> Json:
    build = content.character(str(path), engine.rule_set(rules).NAME)
    return {"title": build.name, "blurb": introduction(build), "rules": build.rules}
