"""`overseer table` and `overseer verify`."""

import io
import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.model.safe_text import inert
from agent.ui import shared_cli_options

if TYPE_CHECKING:
    from agent.campaign.store import Campaign
    from agent.table import Table, TableReport

SETTINGS = {"ignore_unknown_options": True}  # so that `set Juno hp -5` reaches the table
_END = "."
_CUT = " copy between these lines ".center(60, "-")
_WIDEST = 100
_FROM_FILE = re.compile(
    r"(?is)([^\n<]{1,80}?)\s*<\s*([^\n<>]+)|(/?(?:add(?: anyway)?|read)) +([^\n]+)"
)
_OPEN_ENDED = re.compile(r"(?i)/?add(?: anyway)?|/?read|[^:]{1,60}:|/?post \S+")


def table(
    command: Annotated[
        list[str] | None,
        typer.Argument(metavar="[COMMAND]...", help="Try 'help'. A last '-' reads standard input."),
    ] = None,
    campaign: Annotated[
        str, typer.Option("--campaign", "-c", metavar="NAME", help="Resume it, or start it.")
    ] = "table",
    rules: shared_cli_options.Rules = None,
    adventure: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="[default: a blank stage]")
    ] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="N", help="Repeatable dice, for practice only.")
    ] = None,
    house: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A house rule.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line a command.")] = False,
    model: shared_cli_options.Model = None,
    base_url: shared_cli_options.BaseUrl = None,
) -> None:
    """Run a play-by-post game for a party, with you as Overseer."""
    from agent.model.settings import load_settings
    from agent.table import MAX_LINE, Table

    _keep_stray_bytes()
    words = command or []
    if strange := [word for word in words if re.match(r"--[a-z]", word)]:
        raise ValueError(f"No such option: {strange[0][:40]}")
    if words[-1:] == ["-"]:
        words[-1] = _utf8(sys.stdin.read(MAX_LINE + 1))
    settings = load_settings(model, base_url, None)
    with closing(_open(campaign, rules, adventure, seed, house or [])) as saved:
        game = Table(saved, settings)
        if not words:
            return _chat(game, as_json)
        report = _play(game, " ".join(words))
        _show(game, report, as_json, aside=True)
        raise typer.Exit(2 if report.refusal else 0)


def verify(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE]...", help="Posts, or a transcript. [default: standard input]"
        ),
    ] = None,
    seed: Annotated[
        list[str] | None, typer.Option(help="A revealed seed, if no post here holds it.")
    ] = None,
) -> None:
    """Check a table's dice against its revealed seeds. Exits 1 if one is wrong or missing."""
    from agent.campaign import transcript_files
    from agent.table.verify_dice import MAX_TEXT, verify_posts, verify_transcript

    _keep_stray_bytes()
    if not files and sys.stdin.isatty():
        typer.echo("Paste the posts, and then press Ctrl-D on an empty line.", err=True)
    texts = [_read(each, MAX_TEXT) for each in files or ()] or [_utf8(sys.stdin.read(MAX_TEXT + 1))]
    if files and texts[0].startswith("{") and len(files) == 1:
        verdict = verify_transcript(transcript_files.read(files[0]))
    else:
        verdict = verify_posts("\n".join(texts), seed or [])
    typer.echo(inert("\n".join(verdict.lines)))
    raise typer.Exit(0 if verdict.sound else 1)


def _open(
    name: str, rules: str | None, adventure: str | None, seed: str | None, house: list[str]
) -> "Campaign":
    from agent import table as tables
    from agent.campaign import saved_campaigns
    from rules.content import DEFAULT_RULES

    if not saved_campaigns.exists(name):
        header = tables.new_header(rules or DEFAULT_RULES, adventure, seed, house)
        saved = saved_campaigns.keep(tables.begin(header, repeatable=seed is not None), name)
        about = f"{saved.state.rules.TITLE} rules, {header.content.adventure.title}"
        typer.echo(inert(f"Started the campaign {saved.name}: {about}."), err=True)
        return saved
    saved = saved_campaigns.load(name)
    then = saved.header
    now = tables.new_header(rules or then.content.rules, adventure, seed or then.seed)
    same_tale = not adventure or now.content.adventure.id == then.content.adventure.id
    same_house = then.house.switched(house) == then.house
    same_rules = now.content.rules == then.content.rules
    if not (same_rules and same_tale and same_house and now.seed == then.seed):
        saved.close()
        raise ValueError(
            f"{saved.name} began with other settings. Leave them out to resume it, "
            "or name a new campaign with --campaign."
        )
    return saved


def _chat(game: "Table", as_json: bool) -> None:
    _show(game, game.play("status"), as_json)
    if sys.stdin.isatty() and not as_json:
        typer.echo("`help` lists the commands. Paste freely: nothing runs until you press Enter.")
    hint = game.board.hint
    for line in _typed(game) if sys.stdin.isatty() else _piped():
        if sys.stdin.isatty() and not as_json and not _is_approved(game, line):
            continue
        report = _play(game, line)
        _show(game, replace(report, hint="") if report.hint == hint else report, as_json)
        hint = report.hint or hint
        if report.quit:
            return
        if report.command == "resolve" and game.model and not (report.refusal or as_json):
            typer.secho("\nThe model is drafting the narration. Ctrl-C stops it.", dim=True)
            _show(game, replace(game.play("retell"), hint=""), as_json)


def _is_approved(game: "Table", line: str) -> bool:
    """A pasted sheet is shown as it was read, and added only on a yes."""
    if not (adding := re.fullmatch(r"(?is)/?add\s(.+)", line.strip())):
        return True
    preview = _play(game, f"read {adding[1]}")
    if preview.refusal or 'from "' not in preview.text:
        return True
    _show(game, preview, as_json=False)
    with suppress(typer.Abort):
        if typer.confirm("\nAdd it as read?", default=True):
            return True
    typer.echo("Not added. Mend the sheet, and paste it again.")
    return False


def _piped() -> Iterator[str]:
    """`add` or `Juno:` alone takes the lines that follow, up to one that is only a full stop."""
    from agent.table import MAX_LINE
    from agent.ui.terminal.input_lines import piped

    source = map(_utf8, piped(MAX_LINE))
    for line in source:
        if _OPEN_ENDED.fullmatch(line.strip()):
            for more in source:
                if more.strip() == _END:
                    break
                line = f"{line}\n{more}"[: MAX_LINE + 1]
        yield line


def _typed(game: "Table") -> Iterator[str]:
    """As `_piped`, but a terminal also takes a paste of many lines as one."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter
    from prompt_toolkit.shortcuts import CompleteStyle

    from agent.table.commands.dispatch import HANDLERS

    def words() -> list[str]:
        return [*HANDLERS, *(s.sheet.name for stage in game.board.stages for s in stage.seats)]

    prompt: PromptSession[str] = PromptSession(
        completer=WordCompleter(words, ignore_case=True),
        complete_while_typing=False,
        reserve_space_for_menu=0,
        complete_style=CompleteStyle.READLINE_LIKE,
    )
    while True:
        line = ""
        try:
            line = prompt.prompt("\n> ")
            if _OPEN_ENDED.fullmatch(line.strip()):
                typer.echo("Paste or type it. End with a line that is only a full stop.")
                while line.splitlines()[-1].strip() != _END:
                    line += f"\n{prompt.prompt('| ')}"
                line = line.rstrip().removesuffix(_END)
            yield line
        except KeyboardInterrupt:
            if not (line or prompt.default_buffer.text):
                return
        except EOFError:
            return


def _play(game: "Table", line: str) -> "TableReport":
    """The table never opens a file, so that its log holds everything that it was given."""
    from agent.authoring.character_export import to_toml
    from agent.table import MAX_LINE, TableReport
    from rules import content
    from rules.base_types import Refusal

    if found := _FROM_FILE.fullmatch(line.strip()):
        head, name = found[1] or found[3], (found[2] or found[4]).strip(" \"'")
        try:
            if _is_file(name) and name.lower().endswith(".toml"):
                line = f"{head} {to_toml(content.character(name, game.campaign.state.rules.NAME))}"
            elif _is_file(name) or (found[2] and re.fullmatch(r"\S+\.\w{1,5}", name)):
                line = f"{head} {_read(Path(name).expanduser(), MAX_LINE)}"
        except ValueError as error:
            refusal = Refusal(code="bad-file", message=inert(str(error)))
            return TableReport("", refusal.message, refusal=refusal)
    return game.play(line)


def _is_file(name: str) -> bool:
    try:
        return Path(name).expanduser().is_file()
    except (OSError, RuntimeError, ValueError):
        return False


def _read(file: Path, limit: int) -> str:
    """Text past the limit comes back too long, but is never held in memory whole."""
    try:
        with file.open(encoding="utf-8-sig", errors="surrogateescape") as stream:
            return _utf8(stream.read(limit + 1), str(file))
    except OSError as error:
        raise ValueError(f"{file}: {error.strerror}.") from None


def _keep_stray_bytes() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="surrogateescape")


def _utf8(text: str, source: str = "Standard input") -> str:
    """UTF-16 with no byte-order mark is valid UTF-8, but has a zero in every other byte."""
    if re.search(r"[\udc80-\udcff]|\0.\0", text):
        raise ValueError(f"{source} is not UTF-8 text. Save it again as UTF-8.")
    return text


def _show(game: "Table", report: "TableReport", as_json: bool, *, aside: bool = False) -> None:
    """With `aside`, all but the answer goes to standard error, so that a post can be piped."""
    if as_json:
        print(json.dumps(game.as_json(report)), flush=True)
        return
    if report.is_post and sys.stdout.isatty():
        typer.echo(f"{_CUT}\n{report.text}\n{_CUT}")
    elif report.text:
        typer.echo(_wrapped(report.text), err=aside and bool(report.refusal))
    for note in report.notes:
        typer.secho(_wrapped(f"! {note}"), fg="yellow", err=aside)
    if report.shows_board:
        typer.echo(_wrapped(inert("\n" * bool(report.text) + game.board.text)))
    elif report.hint:
        typer.secho(_wrapped(report.hint), dim=True, err=aside)


def _wrapped(text: str) -> str:
    if not sys.stdout.isatty():
        return text
    width = min(shutil.get_terminal_size().columns, _WIDEST)

    def fill(line: str) -> str:
        hanging = " " * (len(line) - len(line.lstrip()) + 2) if line[:1] in " !" else ""
        return textwrap.fill(line, width, subsequent_indent=hanging, break_on_hyphens=False)

    return "\n".join(map(fill, text.splitlines()))
