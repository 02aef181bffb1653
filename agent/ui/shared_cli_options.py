"""Options that several commands share."""

from typing import Annotated

import typer

Model = Annotated[str | None, typer.Option(help="The model to use, or 'none'.")]
BaseUrl = Annotated[str | None, typer.Option(help="An OpenAI-compatible server's address.")]
Context = Annotated[
    int | None, typer.Option(help="The model's context, in tokens. [default: ask the server]")
]
Rules = Annotated[
    str | None, typer.Option(metavar="NAME", help="The rule set, such as special or 2d6.")
]
Lore = Annotated[
    list[str] | None,
    typer.Option(metavar="FILE", help="Your own world: text, Markdown, a lorebook or a card."),
]
CampaignName = Annotated[str, typer.Argument(metavar="CAMPAIGN")]
