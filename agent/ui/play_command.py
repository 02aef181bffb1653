"""`overseer play`: choose or start a campaign, then hand it to the chat loop or to a script."""

import json
import sys
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from agent.ui import shared_cli_options

if TYPE_CHECKING:
    from agent.solo.session import Session

Text = str | None


def play(
    rules: shared_cli_options.Rules = None,
    adventure: Annotated[Text, typer.Option(metavar="NAME|FILE", help="Try 'wasteland'.")] = None,
    character: Annotated[
        Text, typer.Option(metavar="NAME|FILE", help="Juno, Pell, Sable or Ox.")
    ] = None,
    seed: Annotated[
        Text, typer.Option(metavar="N", help="The same seed gives the same dice.")
    ] = None,
    campaign: Annotated[Text, typer.Option(metavar="NAME", help="Resume it, or start it.")] = None,
    house: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A house rule.")
    ] = None,
    model: shared_cli_options.Model = None,
    base_url: shared_cli_options.BaseUrl = None,
    context: shared_cli_options.Context = None,
    backstory: Annotated[str, typer.Option(help="Who you were.")] = "",
    goal: Annotated[str, typer.Option(help="What you are after.")] = "",
    setting: Annotated[str, typer.Option(help="Where it all happens.")] = "",
    tone: Annotated[str, typer.Option(help="Such as grim, or comic.")] = "",
    avoid: Annotated[str, typer.Option(help="Topics to keep out.")] = "",
    lore: shared_cli_options.Lore = None,
    language: Annotated[
        str, typer.Option(metavar="NAME", help="For a model to tell it in, from now on.")
    ] = "",
    as_json: Annotated[
        bool, typer.Option("--json", help="One JSON line for each line read.")
    ] = False,
) -> None:
    """Play a solo game."""
    from agent.model.settings import load_settings
    from agent.solo.session import Session, warm_up
    from agent.ui.resume_or_start_campaign import StartOptions, start

    settings = load_settings(model, base_url, context)
    story = {"backstory": backstory, "goal": goal, "setting": setting, "tone": tone, "avoid": avoid}
    chosen = StartOptions(
        campaign, rules, adventure, character, seed, house or [], story, lore or []
    )
    asking = not as_json and sys.stdin.isatty()
    with closing(start(chosen, asking=asking, with_model=bool(settings.model))) as saved:
        session = Session(saved, settings)
        if language and language != session.style.language:
            told = session.play(f"/language {language}")
            if told.refusal:
                raise ValueError(told.refusal.message)
            if notice := told.notice or ("" if session.model else told.narration):
                print(notice, file=sys.stderr)
        if as_json:
            _serve_lines(session)
        else:
            from agent.ui.terminal.chat_loop import Terminal

            Terminal(session).run(once_shown=lambda: warm_up(settings))


def _serve_lines(session: "Session") -> None:
    from agent.ui.terminal.input_lines import piped

    print(json.dumps(session.opening().as_json()), flush=True)
    for line in piped():
        report = session.play(line)
        print(json.dumps(report.as_json()), flush=True)
        if report.quit:
            return
