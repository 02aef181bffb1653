"""`overseer adventure`: start, check and playtest an adventure file."""

import json
import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import fill
from typing import Annotated, Any, Literal

import typer

from agent.model.safe_text import inert
from agent.ui import shared_cli_options

app = typer.Typer(help="Write, check and playtest adventures.", no_args_is_help=True)

File = Annotated[str, typer.Argument(help="An adventure file, or a bundled adventure's name.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the report as JSON.")]
_MOST_LISTED = 8
_NEW = Path("my-adventure.toml")
_COUNTED = ("places", "features", "people", "quests", "endings")
_RESULTS = {"crash": "Crashes", "refused": "Refused", "dead end": "Dead ends", "stalled": "Stalled"}


@app.command()
def new(file: Annotated[Path, typer.Argument(help="Where to write it.")] = _NEW) -> None:
    """Write a small commented adventure to build on. It never overwrites a file."""
    from agent.authoring.starter_adventure import write

    with _plain_errors():
        write(file)
    _next_steps(f"Wrote {file}.", file)


def _next_steps(done: str, file: Path) -> None:
    name = shlex.quote(str(file))
    steps = (f"adventure check {name}", f"adventure playtest {name}", f"play --adventure {name}")
    typer.echo(inert("\n  overseer ".join([f"{done} Edit it, and then:", *steps])))


@app.command()
def draft(
    file: Annotated[Path, typer.Argument(help="Where to write it.")],
    goal: Annotated[str, typer.Option(help="What the player is after.")],
    seed: Annotated[str | None, typer.Option(metavar="N", help="For the tables.")] = None,
    lore: shared_cli_options.Lore = None,
    model: shared_cli_options.Model = None,
    base_url: shared_cli_options.BaseUrl = None,
    context: shared_cli_options.Context = None,
) -> None:
    """Write a whole story for a goal, with a model or without. It never overwrites a file."""
    from agent.authoring import story_draft
    from agent.campaign.lore import read as read_lore
    from agent.graph.chapter_model_requests import Writer
    from agent.model import connect
    from agent.model.settings import load_settings
    from agent.solo.new_campaign import fresh_seed
    from rules.story import History

    def writer(history: History) -> Writer:
        return Writer(history, settings, author, progress, lore=world)

    def progress(what: str) -> None:
        if author:
            typer.echo(f"{what}...", err=True)

    with _plain_errors():
        if file.exists() or not file.parent.is_dir():
            problem = "already exists" if file.exists() else "is not in a folder that exists"
            raise ValueError(f"{file} {problem}. Choose another name.")
        world = read_lore(lore or [])
        author = connect(settings := load_settings(model, base_url, context))
        done = story_draft.draft(goal, fresh_seed() if seed is None else seed, writer)
        with file.open("x", encoding="utf-8") as out:
            out.write(done.toml)
    for number, parts in enumerate(done.mended if author else (), 1):
        typer.echo(f"Chapter {number}: the tables mended {', '.join(parts) or 'nothing'}.")
    if done.failure:
        typer.echo(inert(f"{done.failure} The tables wrote the rest."), err=True)
    _next_steps(f"Wrote {done.title} to {file}.", file)


@app.command()
def check(file: File, as_json: AsJson = False) -> None:
    """Report mistakes, each with its line. Exits 2 on any that is more than a warning."""
    from rules.content import adventure_path, report
    from rules.validation import examine

    with _plain_errors():
        path = adventure_path(file)
    adventure, findings = examine(path)
    if as_json:
        problems = [each._asdict() for each in findings]
        typer.echo(json.dumps({"format": 1, "ok": bool(adventure), "problems": problems}))
    elif findings:
        typer.echo(inert(report(path, findings)))
    if not adventure:
        raise typer.Exit(2)
    if not as_json:
        sizes = (f"{name} {len(getattr(adventure, name))}" for name in _COUNTED)
        typer.echo(inert(f"{adventure.title} is ready to play: {', '.join(sizes)}."))


@app.command()
def ids(
    wanted: Annotated[str, typer.Argument(metavar="[KIND|WORD]", help="Try foes, or ghoul.")] = "",
    as_json: AsJson = False,
) -> None:
    """List the standard items, foes, conditions and other ids that an adventure can name."""
    from rules import content, engine

    rules, word = engine.rule_set(content.DEFAULT_RULES), wanted.strip().lower()
    every = content.standard_ids(content.catalogue(rules.NAME), rules.CONDITIONS)
    if kinds := [kind for kind in every if word in (kind, kind.removesuffix("s"))]:
        found = {kind: every[kind] for kind in kinds}
    else:
        found = {
            kind: matching
            for kind, entries in every.items()
            if (matching := {k: v for k, v in entries.items() if word in f"{k} {v}".lower()})
        }
    with _plain_errors():
        if not found:
            raise ValueError(f"No id matches {word[:40]!r}. The kinds are {', '.join(every)}.")
    if as_json:
        typer.echo(json.dumps({"format": 1, "ids": found}))
        return
    for kind, entries in found.items():
        if word:
            lines = "\n".join(f"  {name:<22}{about}".rstrip() for name, about in entries.items())
        else:
            lines = _indented(", ".join(entries))
        typer.echo(f"{kind}\n{lines}\n")


@app.command()
def playtest(
    file: File,
    games: Annotated[int, typer.Option(min=1, max=100_000, help="For each rule set.")] = 40,
    rules: Annotated[str | None, typer.Option(help="special or 2d6. Default: both.")] = None,
    character: Annotated[
        str | None, typer.Option(help="A name or a file. Default: each ready-made one in turn.")
    ] = None,
    level: Annotated[int, typer.Option(min=0, max=30, help="Start at this level.")] = 0,
    bot: Annotated[
        Literal["sensible", "random", "retreating", "silent", "killer"],
        typer.Option(case_sensitive=False),
    ] = "sensible",
    goal: Annotated[str, typer.Option(help="In the wasteland: play this story to its end.")] = "",
    seed: Annotated[int, typer.Option(min=0, help="The first game's seed.")] = 0,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=60, help="Processes. Default: one a core.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Let bots play it. Exits 1 on a crash, a dead end or a refused option."""
    from rich.console import Console
    from rich.progress import track

    from agent.authoring import playtest as bots
    from rules import content, engine
    from rules.validation import load

    reports, console = [], Console(stderr=True)
    with _plain_errors():
        adventure = load(file)
        for name in [engine.rule_set(rules).NAME] if rules else engine.RULE_SETS:
            names = [character] if character else content.ready_made(name)
            builds = [content.character(each, name) for each in names]
            if builds[0].rules != name and not rules:
                continue  # a character file is for one rule set
            builds = [b.model_copy(update={"level": max(level, b.level)}) for b in builds]
            trials = bots.trials(builds, games, bot, seed, goal)
            played = bots.play_all(adventure, trials, jobs or min(os.cpu_count() or 1, games, 60))
            quiet = not console.is_terminal
            bar = track(played, name, games, console=console, transient=True, disable=quiet)
            reports.append(bots.summary(adventure, list(bar)))
    if as_json:
        typer.echo(json.dumps({"format": 1, "adventure": adventure.id, "reports": reports}))
    else:
        typer.echo(inert("\n\n".join("\n".join(_told(adventure.title, r)) for r in reports)))
    if any(fault in report["results"] for report in reports for fault in bots.FAULTS):
        raise typer.Exit(1)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:
        typer.echo(inert(str(error)), err=True)
        raise typer.Exit(2) from None


def _told(title: str, report: dict[str, Any]) -> Iterator[str]:
    games, results = report["games"], report["results"]
    yield f"{title}, {report['rules']}: {games} games, {report['turns'] // games} turns a game"
    if report["endings"]:
        yield "\nEndings"
    for name, times in report["endings"].items():
        yield f"  {name:<32}{times or 'never':>6}"
    yield "\nDeaths"
    for name, each in report["characters"].items():
        where = ", ".join(f"{place} {n}" for place, n in list(each["died_at"].items())[:4])
        rate = f"{each['deaths']} of {each['games']}"
        yield f"  {name:<12}{each['deaths'] / each['games']:>5.0%}  {rate:<12}{where}".rstrip()
    yield "\n" + "   ".join(f"{label}: {results.get(kind, 0)}" for kind, label in _RESULTS.items())
    worst_first = sorted(report["problems"], key=lambda each: list(_RESULTS).index(each["result"]))
    for each in worst_first[:_MOST_LISTED]:
        yield f"  {each['result']} (--seed {each['seed']} --games 1): {each['detail']}"
    if unseen := ", ".join(report["never_seen"]):
        yield "\nNever seen"
        yield _indented(unseen)


def _indented(text: str) -> str:
    return fill(text, 80, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
