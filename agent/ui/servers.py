"""Commands that serve the game to another program."""

from typing import Annotated

import typer


def mcp(
    campaign: Annotated[
        str | None, typer.Option(metavar="NAME", help="Resume it, or start it.")
    ] = None,
) -> None:
    """Serve the tools to an MCP client, over standard input and output."""
    from agent.session import Session
    from agent.ui.mcp_server import serve
    from agent.ui.starting import Wishes, start

    wishes = Wishes(campaign)
    serve(Session(start(wishes, asking=False, with_model=False)) if campaign else None)
