"""What the desk's commands have in common: their options, and how an answer is printed."""

from shutil import get_terminal_size
from textwrap import fill
from typing import TYPE_CHECKING, Annotated

import typer

from agent.model.safe_text import inert

if TYPE_CHECKING:
    from agent.desk.rulings import Ruling
    from rules.engine import Character, House

AsJson = Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")]
Switches = Annotated[
    list[str] | None, typer.Option("--house", metavar="NAME=VALUE", help="A house switch.")
]
Sheet = Annotated[str | None, typer.Option(help="Whose sheet to use: a name or a file.")]
_WIDEST = 88


def house_of(switches: list[str] | None) -> "House":
    from rules.engine import House

    return House().switched(switches or ())


def rules_of(rules: str | None) -> str:
    from rules import engine
    from rules.content import DEFAULT_RULES

    return engine.rule_set(rules or DEFAULT_RULES).NAME


def sheet_of(name: str | None, rules: str | None, house: "House") -> "Character | None":
    from rules import content, engine
    from rules.base_types import Refused
    from rules.queries import WhatIf

    if not name:
        return None
    build = content.character(name, rules_of(rules))
    if rules and build.rules != engine.rule_set(rules).NAME:
        raise ValueError(f"{name} is a character for the {build.rules} rules.")
    try:
        return WhatIf(engine.rule_set(build.rules), house).equipped(build)
    except Refused as refused:
        raise ValueError(f"{name}: {refused}") from None


def show(ruling: "Ruling", as_json: bool) -> None:
    if as_json:
        return typer.echo(ruling.model_dump_json())
    verdict, *working, basis = ruling.answer.split("\n")
    if ruling.read_as:
        typer.secho(wrapped(ruling.read_as), fg="cyan")
    typer.secho(wrapped(verdict), bold=True)
    for line in working:
        typer.echo(wrapped(line, "  "))
    return typer.secho(wrapped(basis), dim=True)


def wrapped(text: str, indent: str = "") -> str:
    width = min(get_terminal_size().columns - 1, _WIDEST)
    lines = inert(text).split("\n")
    return "\n".join(fill(s, width, initial_indent=indent, subsequent_indent=indent) for s in lines)
