"""The routes, the pages and the guard, put together."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from fastapi.telemetry import TelemetryConfig
from pydantic import ValidationError

from agent.campaign.errors import CampaignError, OutOfDate
from agent.model.safe_text import inert
from agent.ui.web.routes import (
    campaigns,
    desk,
    encoder_download,
    model_settings,
    new_game,
    play,
    table,
    uploads,
)
from agent.ui.web.running_games import Games
from agent.ui.web.security import Access, Guard

STATIC = Path(__file__).parent / "static"


def create_app(games: Games, access: Access) -> FastAPI:
    telemetry: TelemetryConfig = {"auto_configure": False}  # or a variable could upload requests
    app = FastAPI(openapi_url=None, telemetry=telemetry)
    app.state.games = games
    for routes in (
        campaigns,
        new_game,
        uploads,
        play,
        model_settings,
        encoder_download,
        desk,
        table,
    ):
        app.include_router(routes.router, prefix="/api")
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    for fault in (RequestValidationError, ValueError, CampaignError):
        app.add_exception_handler(fault, _explained)
    app.add_middleware(Guard, access=access)
    return app


def _explained(request: Request, error: Exception) -> JSONResponse:
    reason = str(error)
    if isinstance(error, RequestValidationError | ValidationError):
        problem = error.errors()[0]  # without its input, which may be a key
        reason = f"{str(problem['loc'][-1])[:40].capitalize()}: {problem['msg']}."
    return JSONResponse({"detail": inert(reason)}, 409 if isinstance(error, OutOfDate) else 400)
