"""`overseer setup` chooses a model, and `overseer doctor` says what is wrong with it."""

import os
import sys
from difflib import get_close_matches
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer
from pydantic import SecretStr

from agent.model.protocol import ModelError
from agent.settings import (
    OPENAI_URL,
    Settings,
    checked,
    load_settings,
    save_settings,
    saved_settings,
)
from agent.text import inert

if TYPE_CHECKING:
    from agent.model.client import ServerModel

_MOST_LISTED = 30


class Provider(NamedTuple):
    name: str
    url: str | None
    hosted: bool = False  # it has a fixed address, and needs a key
    context_tip: str = ""


PROVIDERS = [
    Provider("OpenAI", OPENAI_URL, hosted=True),
    Provider("Ollama", "http://localhost:11434/v1", context_tip="OLLAMA_CONTEXT_LENGTH"),
    Provider("OpenRouter", "https://openrouter.ai/api/v1", hosted=True),
    Provider("LM Studio", "http://localhost:1234/v1", context_tip="its Context Length setting"),
    Provider("llama.cpp", "http://localhost:8080/v1", context_tip="--ctx-size"),
    Provider("Other URL", None),
]
_NO_MODEL = "No model"
_BUILT_IN = "The built-in parser and narrator run the game."


def setup() -> None:
    """Choose a model, test it and save the choice."""
    try:
        before = saved_settings()
    except ValueError as error:
        _say(f"{error}\nFinishing this set-up replaces that file.")
        before = Settings()
    provider = _ask_provider()
    if provider is None:
        _save(before.model_copy(update={"model": None}))
        _say(_BUILT_IN)
        return

    settings = _ask_server(provider, before)
    # A key from the environment is used for the test, but never written down.
    key = settings.api_key or _key_in_environment(settings)
    names = _listed(_server(settings.model_copy(update={"api_key": key})))
    settings = settings.model_copy(update={"model": _ask_model(names)})
    _say("A larger context buys more history, and costs more time or money on each turn.")
    if provider.context_tip:
        _say(f"Give no more than {provider.name} is set to hold ({provider.context_tip}).")
    settings = _ask(settings, "context", "Context size in tokens", str(settings.context))

    works = _test(_server(settings.model_copy(update={"api_key": key})), settings.timeout)
    if not works and not typer.confirm("Save these settings anyway?"):
        _say("Nothing was changed.")
        raise typer.Exit(1)
    _save(settings)


def doctor(
    model: Annotated[str | None, typer.Option(help="Test this model instead.")] = None,
    base_url: Annotated[str | None, typer.Option(help="Test this server instead.")] = None,
) -> None:
    """Test the configured model and say what is wrong with it."""
    try:
        settings = load_settings(model, base_url)
    except ValueError as error:
        _say(f"Problem: {error}")
        raise typer.Exit(1) from None
    if settings.model is None and base_url is None:
        _say(f"No model is configured. {_BUILT_IN}\n`overseer setup` adds one.")
        return
    _say(f"Server:  {settings.base_url}\nModel:   {settings.model or 'none'}")
    _say(f"Key:     {'set' if settings.api_key else 'none'}\nContext: {settings.context} tokens")
    server = _server(settings)
    if settings.model is None:
        _say("Problem: no model is chosen. Give --model or run `overseer setup`.")
    elif _test(server, settings.timeout):
        return
    if not settings.api_key and os.environ.get("OPENAI_API_KEY"):
        _say("OPENAI_API_KEY was not sent. Set OPENAI_BASE_URL to this server to send it there.")
    _suggest_models(server)
    raise typer.Exit(1)


def _say(text: str) -> None:
    typer.echo(inert(text))


def _server(settings: Settings) -> "ServerModel":
    from agent.model.client import ServerModel

    return ServerModel(settings)


def _list(names: list[str]) -> None:
    for number, name in enumerate(names[:_MOST_LISTED], 1):
        _say(f"{number:3}. {' '.join(name.split())}")
    if len(names) > _MOST_LISTED:
        _say(f"     ... and {len(names) - _MOST_LISTED} more")


def _matching(answer: str, names: list[str]) -> list[str]:
    """The names that an answer could mean: by number, in full or in part."""
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    answer = answer.strip().lower()
    if answer.rstrip(".") in numbered:
        return [numbered[answer.rstrip(".")]]
    if answer.isdigit():
        return []
    exact = [name for name in names if answer in (name.lower(), name.lower().split(":latest")[0])]
    return exact or [name for name in names if answer in name.lower()]


def _ask_provider() -> Provider | None:
    choices = {provider.name: provider for provider in PROVIDERS} | {_NO_MODEL: None}
    names = list(choices)
    _list(names)
    while len(found := _matching(typer.prompt("Provider"), names)) != 1:
        _say(f"Give a number from 1 to {len(names)}, or a name.")
    return choices[found[0]]


def _ask(settings: Settings, field: str, question: str, default: str | None) -> Settings:
    secret = field == "api_key"
    while True:
        answer = typer.prompt(
            question, default, hide_input=secret and sys.stdin.isatty(), show_default=not secret
        )
        if field == "context":
            answer = answer.replace(",", "")
        try:
            return checked("Try again", dict(settings) | {field: answer})
        except ValueError as error:
            _say(str(error))


def _ask_server(provider: Provider, before: Settings) -> Settings:
    fresh = Settings(timeout=before.timeout, confirm=before.confirm)
    if provider.hosted:
        settings = fresh.model_copy(update={"base_url": provider.url})
    else:
        settings = _ask(fresh, "base_url", "Server address", provider.url)
    if settings.base_url == before.base_url:
        settings = before
    if provider.url and not provider.hosted:
        return settings
    if settings.api_key:
        fallback = "keeps the saved one"
    else:
        fallback = "uses OPENAI_API_KEY" if _key_in_environment(settings) else "for none"
    answered = _ask(settings, "api_key", f"API key (Enter {fallback})", "")
    return answered if answered.api_key else settings


def _key_in_environment(settings: Settings) -> SecretStr:
    """OPENAI_API_KEY, if it is meant for this server."""
    values = {
        "base_url": os.environ.get("OPENAI_BASE_URL", "").strip() or OPENAI_URL,
        "api_key": os.environ.get("OPENAI_API_KEY", ""),
    }
    try:
        environment = checked("Environment", values)
    except ValueError:
        return SecretStr("")
    return environment.api_key if environment.base_url == settings.base_url else SecretStr("")


def _listed(server: "ServerModel") -> list[str]:
    try:
        names = server.models()
    except ModelError as error:
        _say(f"Could not list the models. {error}")
        return []
    if not names:
        _say("The server lists no models. Download or load one there first.")
    return names


def _ask_model(names: list[str]) -> str:
    shown = names
    _list(shown)
    while True:
        answer: str = typer.prompt("Model (number, or part of a name)" if names else "Model name")
        answer = answer.strip()
        found = _matching(answer, shown) or ([] if answer.isdigit() else _matching(answer, names))
        if len(found) == 1:
            return found[0]
        if found:
            shown = found
            _list(shown)
        elif answer.lower() in ("", "none") or answer.isdigit():
            _say("That is not one of the models.")
        elif not names or typer.confirm("The server does not list that. Use it anyway?"):
            return answer


def _test(server: "ServerModel", seconds: float) -> bool:
    from agent.model.probe import probe

    _say(f"Testing {server.name}. A local model may take minutes to load.")
    try:
        findings = probe(server, seconds)
    except ModelError as error:
        _say(f"Problem: {error}")
        return False
    _say(f"It took {findings.seconds:.1f} s, and narrated: {' '.join(findings.narration.split())}")
    if not findings.called_the_tool:
        _say("Problem: it did not turn a simple action into a tool call. Try a larger model.")
        return False
    how = "natively" if server.has_native_tools else "as JSON, since the server has none for it"
    _say(f"It calls tools {how}. All is well.")
    return True


def _suggest_models(server: "ServerModel") -> None:
    try:
        names = server.models()
    except ModelError:
        return
    if names and server.name not in names and f"{server.name}:latest" not in names:
        _say("The server offers these models:")
        nearest = get_close_matches(server.name, names)
        _list(nearest + [name for name in names if name not in nearest])


def _save(settings: Settings) -> None:
    try:
        _say(f"Saved to {save_settings(settings)}.")
    except OSError as error:
        _say(f"Could not save the settings: {error}")
        raise typer.Exit(1) from None
    saved = {"OVERSEER_MODEL": settings.model, "OPENAI_BASE_URL": settings.base_url}
    for name, value in saved.items():
        if os.environ.get(name, "").strip().rstrip("/") not in ("", value):
            _say(f"{name} is set in your environment, and overrides this choice.")
