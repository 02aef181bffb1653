"""Listing, renaming, branching, deleting and exporting campaigns."""

from contextlib import closing
from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse

from agent.campaign import campaign_folder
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
    return [each._asdict() for each in campaign_folder.listings()]


@router.post("/{name}/delete")
def delete(name: str, games: Open) -> Json:
    with games.closed(name):
        campaign_folder.delete(name)
    return {"deleted": name}


@router.post("/{name}/rename")
def rename(name: str, new: NewName, games: Open) -> Json:
    with games.closed(name):
        return {"name": campaign_folder.rename(name, new.name)}


@router.post("/{name}/branches", status_code=201)
def branch(name: str, point: BranchPoint) -> Json:
    new = point.name or campaign_folder.unused_name(f"{name} branch")
    with closing(campaign_folder.branch(name, new, point.turn)) as campaign:
        return {"name": campaign.name, "turn": campaign.last.turn}


@router.get("/{name}/export/{form}")
def export(name: str, form: ExportFormat) -> PlainTextResponse:
    with closing(campaign_folder.load(name)) as campaign:
        text, file = (
            "".join(campaign_export_formats.export(campaign, form)),
            f"{campaign.name}.{_SUFFIXES[form]}",
        )
    disposition = f"attachment; filename*=UTF-8''{quote(file)}"
    return PlainTextResponse(text, headers={"Content-Disposition": disposition})
