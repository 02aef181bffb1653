"""Choosing a model. A key comes from the page, and never goes to it."""

from typing import get_args

from fastapi import APIRouter
from pydantic import SecretStr

from agent.model import server_choice
from agent.model.client import ServerModel
from agent.model.connection_test import trial
from agent.model.context_size import default_context
from agent.model.presets import PROVIDERS
from agent.model.request_types import ModelError
from agent.model.safe_text import inert
from agent.model.settings import MINIMUM_CONTEXT, Settings, checked, save_settings, saved_settings
from agent.ui.web.routes.request_bodies import RequestBody
from agent.ui.web.running_games import Games, Open
from agent.ui.web.story_json import Json

router = APIRouter(prefix="/model")


class ModelChoice(RequestBody):
    base_url: str
    api_key: SecretStr = SecretStr("")  # empty keeps the one saved for that same address
    model: str | None = None
    context: int | None = None  # otherwise the server is asked
    reasoning: str | None = None

    def to_save(self) -> Settings:
        kept = server_choice.at_address(saved_settings(), self.base_url)
        chosen = {"model": self.model, "context": self.context or MINIMUM_CONTEXT}
        chosen["reasoning"] = self.reasoning or kept.reasoning
        return checked("Model", dict(kept) | chosen | {"api_key": self.api_key or kept.api_key})

    def to_use(self, in_use: Settings) -> Settings:
        settings = server_choice.with_key(self.to_save())
        key = settings.api_key or server_choice.at_address(in_use, self.base_url).api_key
        return settings.model_copy(update={"api_key": key})


@router.get("")
def show(games: Open) -> Json:
    settings = games.settings
    return settings.model_dump(include={"model", "base_url", "context", "reasoning"}) | {
        "efforts": get_args(Settings.model_fields["reasoning"].annotation),
        "has_key": bool(settings.api_key),
        "least_context": MINIMUM_CONTEXT,
        "providers": [each._asdict() for each in PROVIDERS],
    }


@router.post("/list")
def models(choice: ModelChoice, games: Open) -> Json:
    try:
        names = ServerModel(choice.to_use(games.settings)).models()
    except ModelError as error:
        return {"models": [], "problem": f"Could not list the models. {error}"}
    return {"models": [inert(name) for name in names], "problem": ""}


@router.post("/test")
def test(choice: ModelChoice, games: Open) -> Json:
    settings = choice.to_use(games.settings)
    if not settings.model:
        raise ValueError("Name a model first.")
    result = trial(ServerModel(settings))
    if result.works:
        games.retry_model()
    return result._asdict()


@router.post("")
def save(choice: ModelChoice, games: Open) -> Json:
    if (used := choice.to_use(games.settings)).model and not choice.context:
        choice.context = default_context(used.base_url, used.stated_context())
    return _keep(choice.to_save(), choice.to_use(games.settings), games)


@router.post("/none")
def go_without(games: Open) -> Json:
    """The address and its key stay, for next time."""
    none = {"model": None}
    to_save, to_use = (each.model_copy(update=none) for each in (saved_settings(), games.settings))
    return _keep(to_save, to_use, games)


def _keep(to_save: Settings, to_use: Settings, games: Games) -> Json:
    try:
        save_settings(to_save)
    except OSError as error:
        raise ValueError(f"Could not save the settings: {error}") from None
    games.settings = to_use
    return show(games) | {"warnings": server_choice.overrides(to_save)}
