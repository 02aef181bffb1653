"""Commands for saved campaigns and their transcripts."""

import sys
from contextlib import closing, nullcontext
from enum import StrEnum
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated

import typer

from agent.model.safe_text import inert
from agent.ui import shared_cli_options

if TYPE_CHECKING:
    from agent.campaign.store import Campaign


class Format(StrEnum):
    transcript = "transcript"
    markdown = "markdown"
    bbcode = "bbcode"
    character = "character"


def list_() -> None:
    """List saved campaigns, the latest first."""
    from agent.campaign import saved_campaigns

    rows = [f"{each.name}: {each.problem or each.summary}" for each in saved_campaigns.listings()]
    typer.echo(inert("\n".join(rows)) or "No campaigns yet. `overseer` starts one.")


def delete(
    campaign: shared_cli_options.CampaignName,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Delete a campaign for good."""
    from agent.campaign import saved_campaigns

    if not yes and saved_campaigns.exists(campaign):
        typer.confirm(f"Delete {campaign} for good?", abort=True)
    saved_campaigns.delete(campaign)
    typer.echo(f"Deleted {campaign}.")


def branch(
    campaign: shared_cli_options.CampaignName,
    new: Annotated[str, typer.Argument(help="A name for the new campaign.")],
    turn: Annotated[
        int | None, typer.Option(metavar="N", help="Go on from this turn. [default: the latest]")
    ] = None,
) -> None:
    """Start a new campaign from a turn of another."""
    from agent.campaign import saved_campaigns

    with closing(saved_campaigns.branch(campaign, new, turn)) as made:
        typer.echo(f"Made {_how_to_go_on(made)}")


def export(
    campaign: shared_cli_options.CampaignName,
    format: Annotated[Format, typer.Option(case_sensitive=False)] = Format.transcript,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file to write it to, as UTF-8.")
    ] = None,
) -> None:
    """Write a campaign, or its character, to standard output or a file."""
    from agent.campaign import saved_campaigns
    from agent.ui import campaign_export_formats

    with closing(saved_campaigns.load(campaign)) as saved:
        if format == Format.transcript:
            warning = (
                "This transcript holds spoilers: the adventure's secrets, and the dice's seed."
            )
            typer.echo(warning, err=True)
        text = campaign_export_formats.export(saved, format)
        if output and output.exists():
            raise ValueError(f"{output} already exists. Name a new file.")
        with output.open("w", encoding="utf-8") if output else nullcontext(sys.stdout) as file:
            file.writelines(text)


def import_(
    file: Path,
    campaign: Annotated[str | None, typer.Option(help="A name for it.")] = None,
) -> None:
    """Turn a transcript into a campaign."""
    from agent.campaign import saved_campaigns, transcript_files

    restored = transcript_files.restore(file)
    with closing(
        saved_campaigns.keep(restored, campaign or saved_campaigns.unused_name(restored.name))
    ) as kept:
        typer.echo(f"Imported {_how_to_go_on(kept)}")


def replay(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    reread: Annotated[
        bool, typer.Option("--reread", help="Read each line afresh, and not as it was recorded.")
    ] = False,
) -> None:
    """Rerun transcripts through today's rules. Exits 1 if one diverges."""
    from agent import replay

    diverged = False
    for file in files:
        difference = replay.replay(file, reread=reread)
        typer.echo(
            inert(f"{file}: " + (f"diverged at {difference}" if difference else "same game"))
        )
        diverged = diverged or bool(difference)
    raise typer.Exit(int(diverged))


def record(
    file: Path,
    model: shared_cli_options.Model = None,
    base_url: shared_cli_options.BaseUrl = None,
    context: shared_cli_options.Context = None,
) -> None:
    """Play a transcript's inputs again, and rewrite it with what happens now."""
    from agent import replay
    from agent.model.settings import load_settings

    turns = replay.record(file, load_settings(model, base_url, context))
    typer.echo(inert(f"{file}: recorded {turns} turns."))


def _how_to_go_on(campaign: "Campaign") -> str:
    name, command = campaign.name, "play" if campaign.header.mode == "solo" else "table"
    going_on = f"overseer {command} --campaign {quote(name)}"
    return f"{name}, at turn {campaign.last.turn}. Go on with: {going_on}"
