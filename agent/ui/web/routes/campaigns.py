"""Listing, renaming, branching, deleting and exporting campaigns."""

from contextlib import closing
from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse

from agent.campaign import saved_campaigns
from agent.ui import campaign_export_formats
from agent.ui.web.routes.request_bodies import RequestBody, Words
from agent.ui.web.running_games import Open
from agent.ui.web.story_json import Json

router = APIRouter(prefix="/campaigns")
ExportFormat = Literal["markdown", "bbcode", "transcript", "character"]
_SUFFIXES = {"markdown": "md", "bbcode": "txt", "transcript": "jsonl", "character": "toml"}


class NewName(RequestBody):
    name: Words


class BranchPoint(RequestBody):
    name: Words = ""
    turn: int | None = None


@router.get("")
def listings() -> list[Json]:
    return [each._asdict() for each in saved_campaigns.listings()]


@router.post("/{name}/delete")
def delete(name: str, games: Open) -> Json:
    with games.closed(name):
        saved_campaigns.delete(name)
    return {"deleted": name}


@router.post("/{name}/rename")
def rename(name: str, new: NewName, games: Open) -> Json:
    with games.closed(name):
        return {"name": saved_campaigns.rename(name, new.name)}


@router.post("/{name}/branches", status_code=201)
def branch(name: str, point: BranchPoint) -> Json:
    new = point.name or saved_campaigns.unused_name(f"{name} branch")
    with closing(saved_campaigns.branch(name, new, point.turn)) as campaign:
        return {"name": campaign.name, "turn": campaign.last.turn}


@router.get("/{name}/export/{form}")
def export(name: str, form: ExportFormat) -> PlainTextResponse:
    with closing(saved_campaigns.load(name)) as campaign:
        text, file = (
            "".join(campaign_export_formats.export(campaign, form)),
            f"{campaign.name}.{_SUFFIXES[form]}",
        )
    disposition = f"attachment; filename*=UTF-8''{quote(file)}"
    return PlainTextResponse(text, headers={"Content-Disposition": disposition})
