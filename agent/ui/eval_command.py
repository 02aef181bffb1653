"""`overseer eval`: score the configured model, or the built-in parser."""

import json
import sys
from enum import StrEnum
from typing import Annotated

import typer

from agent.ui import shared_cli_options


class CaseSet(StrEnum):
    aside = "aside"
    working = "working"


def evaluate(
    model: shared_cli_options.Model = None,
    base_url: shared_cli_options.BaseUrl = None,
    context: shared_cli_options.Context = None,
    cases: Annotated[CaseSet, typer.Option(help="Which half of the cases.")] = CaseSet.aside,
    limit: Annotated[int | None, typer.Option(min=1, help="Play only this many lines.")] = None,
    alone: Annotated[
        bool, typer.Option("--alone", help="The model gets no help from the parser.")
    ] = False,
    narrate: Annotated[bool, typer.Option(help="Let the model narrate as well.")] = True,
    as_json: Annotated[bool, typer.Option("--json")] = False,
) -> None:
    """Score the configured model, or the built-in parser, on players' lines."""
    from random import Random

    from agent.evaluation import case_files, eval_command_figures, player_line_scores
    from agent.model import connect
    from agent.model.safe_text import inert
    from agent.model.settings import load_settings

    settings = load_settings(model, base_url, context)
    reader = connect(settings)
    if alone and not reader:
        raise ValueError("--alone needs a model. Name one with --model.")
    chosen = case_files.cases("lines", cases)
    chosen = Random(0).sample(chosen, min(limit or len(chosen), len(chosen)))
    helper = player_line_scores.Unnarrated(reader) if reader and not narrate else reader
    turns = player_line_scores.play(chosen, settings, helper, alone=alone)
    with typer.progressbar(
        turns, len(chosen), file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        played = list(bar)
    failures = [each.error for turn in played for each in turn.entry.exchanges if each.error]
    if failures:
        typer.echo(f"Where the model failed, the parser was scored. {failures[0]}", err=True)
    name = f"{reader.name}, {'alone' if alone else 'with the parser'}" if reader else "the parser"
    found = {"Scored": inert(name)} | eval_command_figures.of_lines(played)
    found |= (
        eval_command_figures.of_fact_check(cases)
        | eval_command_figures.of_fact_check("local")
        | eval_command_figures.of_desk(cases)
    )
    rows = (f"{label:<40}{value}" for label, value in found.items())
    typer.echo(json.dumps(found) if as_json else "\n".join(rows))
