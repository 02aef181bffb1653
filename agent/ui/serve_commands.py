"""Commands that serve the game to another program."""

from contextlib import closing
from typing import Annotated

import typer

from agent.ui import shared_cli_options


def mcp(
    campaign: Annotated[
        str | None, typer.Option(metavar="NAME", help="Resume it, or start it.")
    ] = None,
) -> None:
    """Serve the tools to an MCP client, over standard input and output."""
    from agent.solo.session import Session
    from agent.ui.mcp_server import serve
    from agent.ui.resume_or_start_campaign import StartOptions, start

    if campaign:
        with closing(start(StartOptions(campaign), asking=False, with_model=False)) as saved:
            campaign = Session(saved).campaign.name
    serve(campaign)


def web(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 2077,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")] = False,
    host: Annotated[str, typer.Option(help="Beyond loopback, pages need a token.")] = "127.0.0.1",
    model: shared_cli_options.Model = None,
    base_url: shared_cli_options.BaseUrl = None,
    context: shared_cli_options.Context = None,
) -> None:
    """Play, and run the table, in a browser."""
    from agent.model.settings import load_settings
    from agent.ui.web.server import serve

    serve(load_settings(model, base_url, context), host, port, open_browser=not no_open)
