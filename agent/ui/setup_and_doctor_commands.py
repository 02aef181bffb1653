"""`overseer setup` chooses a model, and `overseer doctor` says what is wrong with it."""

import os
import platform
import sqlite3
import sys
from contextlib import suppress
from difflib import get_close_matches
from typing import TYPE_CHECKING, Annotated

import typer

from agent.language import encoder
from agent.model import server_choice
from agent.model.context_size import default_context
from agent.model.presets import PROVIDERS, Provider
from agent.model.request_types import ModelError
from agent.model.safe_text import inert
from agent.model.settings import (
    Settings,
    checked,
    home,
    load_settings,
    save_settings,
    saved_settings,
)

if TYPE_CHECKING:
    from agent.model.client import ServerModel

_MOST_LISTED = 30
_NO_MODEL = "No model"
_BUILT_IN = "The built-in parser and narrator run the game."


def setup(
    reader: Annotated[
        bool, typer.Option("--reader", help="Only fetch the sentence reader, asking nothing.")
    ] = False,
) -> None:
    """Choose a model, test it and save the choice."""
    if reader:
        _fetch_reader()
    else:
        _choose_model()
        _offer_reader()


def _offer_reader() -> None:
    """Once only: a refusal is remembered."""
    declined = home() / "reader-declined"
    if declined.exists() or not encoder.problem():
        return
    _say("The sentence reader understands your own words, on this computer and with no model.")
    with suppress(typer.Abort):  # a script that answers only the questions about the model
        if typer.confirm(f"Download it ({encoder.SIZE / 1e6:.0f} MB)?", default=True):
            _fetch_reader()
            return
        declined.touch()
    _say("`overseer setup --reader` fetches it at any time.")


def _fetch_reader() -> None:
    with typer.progressbar(length=encoder.SIZE, label="Downloading", file=sys.stderr) as bar:
        try:
            folder = encoder.download(lambda done, _: bar.update(done - bar.pos))
        except OSError as error:
            raise ValueError(str(error)) from None
    _say(f"The sentence reader is ready, in {folder}.")


def _choose_model() -> None:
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
    settings = settings.model_copy(update={"model": _ask_model(_listed(_server(settings)))})
    server = _server(settings.model_copy(update={"tools": "auto"}))
    works = _test(server)  # this also loads a local model, so that its server can state a context
    tools = "auto" if server.dialect.native_tools else "json"
    settings = _ask_context(settings.model_copy(update={"tools": tools}), before, provider)
    if not works and not typer.confirm("Save these settings anyway?"):
        _say("Nothing was changed.")
        raise typer.Exit(1)
    _save(settings)


def doctor(
    model: Annotated[str | None, typer.Option(help="Test this model instead.")] = None,
    base_url: Annotated[str | None, typer.Option(help="Test this server instead.")] = None,
    report: Annotated[
        bool, typer.Option("--report", help="Add details for a bug report. It holds no key.")
    ] = False,
) -> None:
    """Test the configured model and say what is wrong with it."""
    if report:
        _say(_versions())
    try:
        settings = load_settings(model, base_url)
    except ValueError as error:
        _say(f"Problem: {error}")
        raise typer.Exit(1) from None
    _say(encoder.problem() or f"The sentence reader is in {encoder.folder()}.")
    if settings.model is None and base_url is None:
        _say(f"No model is configured. {_BUILT_IN}\n`overseer setup` adds one.")
        return
    _say(f"Server:  {settings.base_url}\nModel:   {settings.model or 'none'}")
    _say(f"Key:     {'set' if settings.api_key else 'none'}\nContext: {settings.context} tokens")
    server = _server(settings)
    if settings.model is None:
        _say("Problem: no model is chosen. Give --model.")
    works = bool(settings.model) and _test(server)
    if works:
        _compare_context(settings)
    if report:
        _say(_details(server))
    if works:
        return
    if not settings.api_key and os.environ.get("OPENAI_API_KEY"):
        _say("OPENAI_API_KEY was not sent. Set OPENAI_BASE_URL to this server to send it there.")
    _suggest_models(server)
    _say("`overseer setup` changes the server, the key, the model and the context.")
    raise typer.Exit(1)


def _versions() -> str:
    from importlib.metadata import version

    packages = ", ".join(
        f"{name} {version(name)}" for name in ("overseer-rpg", "openai", "langgraph")
    )
    python = f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    return f"{packages}\n{python}, {platform.platform()}"


def _details(server: "ServerModel") -> str:
    chosen = server.settings.model_dump(include={"api", "tools", "reasoning", "timeout"})
    settings = ", ".join(f"{name} = {value}" for name, value in chosen.items())
    return "\n".join([f"Settings: {settings}", "Requests:", *(f"  {each}" for each in server.log)])


def _compare_context(settings: Settings) -> None:
    stated = settings.stated_context()
    if stated and stated < settings.context:
        _say(f"Warning: the server holds only {stated:,} tokens. Raise that, or lower the context.")
    elif (offered := default_context(settings.base_url, stated)) > settings.context:
        _say(f"It could use a context of {offered:,}. `overseer setup` changes that.")


def _server(settings: Settings) -> "ServerModel":
    from agent.model.client import ServerModel

    return ServerModel(server_choice.with_key(settings))


def _say(text: str) -> None:
    typer.echo(inert(text))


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
    if provider.hosted:
        url = str(provider.url)
    else:
        url = _ask(Settings(), "base_url", "Server address", provider.url).base_url
    settings = server_choice.at_address(before, url)
    if provider.url and not provider.hosted:
        return settings
    if settings.api_key:
        fallback = "keeps the saved one"
    else:
        fallback = (
            "uses OPENAI_API_KEY" if server_choice.key_in_environment(settings) else "for none"
        )
    answered = _ask(settings, "api_key", f"API key (Enter {fallback})", "")
    return answered if answered.api_key else settings


def _ask_context(settings: Settings, before: Settings, provider: Provider) -> Settings:
    stated = server_choice.with_key(settings).stated_context()
    _say("A larger context buys more history, and costs more time or money on each turn.")
    if stated:
        _say(f"The server holds {stated:,} tokens for this model.")
    elif provider.context_tip:
        _say(f"Give no more than {provider.name} is set to hold ({provider.context_tip}).")
    offered = default_context(settings.base_url, stated)
    if (settings.base_url, settings.model) == (before.base_url, before.model) and not stated:
        offered = max(offered, before.context)
    return _ask(settings, "context", "Context size in tokens", str(offered))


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


def _test(server: "ServerModel") -> bool:
    from agent.model.connection_test import trial

    _say(f"Testing {server.name}. A local model may take minutes to load.")
    works, lines = trial(server)
    _say("\n".join(lines))
    return works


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
    for warning in server_choice.overrides(settings):
        _say(warning)
