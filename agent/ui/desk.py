"""`overseer rule`, `roll`, `odds`, `legal` and `forecast`."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from shutil import get_terminal_size
from textwrap import fill
from typing import TYPE_CHECKING, Annotated, Literal, get_args

import typer

from agent.text import inert
from agent.ui import flags

if TYPE_CHECKING:
    from agent.desk.consultation import Consultation
    from agent.desk.forecast import Estimate
    from agent.desk.rulings import Ruling
    from rules.character import Character
    from rules.house import House

AsJson = Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")]
Switches = Annotated[
    list[str] | None, typer.Option("--house", metavar="NAME=VALUE", help="A house switch.")
]
Sheet = Annotated[str | None, typer.Option(help="Whose sheet to use: a name or a file.")]
Range = Literal["contact", "short", "intermediate", "long", "very-long"]
_WIDEST = 88
_CHAT_HELP = """\
Ask in your own words, then follow up:
  per 6 agi 7, no lockpick perk, easy lock      and with agi 9?
  dex 10 skill 2 difficult, rolled 7            how does bleeding work
Type quit, or press Ctrl-D, to leave.
"""


def rule(
    question: Annotated[
        list[str] | None, typer.Argument(metavar="QUESTION", help="In your own words, in quotes.")
    ] = None,
    rules: flags.Rules = None,
    as_json: AsJson = False,
    character: Sheet = None,
    house: Switches = None,
    campaign: Annotated[
        str | None, typer.Option(help="Use its rules, switches, party and your own rulings.")
    ] = None,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    context: flags.Context = None,
    record: Annotated[
        Path | None, typer.Option(help="Keep the conversation in a new file, to replay.")
    ] = None,
) -> None:
    """Ask about the rules. With no question, chat and ask follow-ups."""
    from agent.desk.consultation import Consultation
    from agent.model import connect
    from agent.settings import load_settings
    from rules import engine

    settings, switches = load_settings(model, base_url, context), _house(house)
    rules = engine.rule_set(rules).NAME if rules else None
    if campaign:
        talk = _in_campaign(campaign, rules, character, house or [])
    else:
        talk = Consultation(rules, character=_sheet(character, rules, switches), house=switches)
    talk.model, talk.settings = connect(settings), settings
    converse(talk, question, as_json, record)


def _in_campaign(
    name: str, rules: str | None, character: str | None, house: list[str]
) -> "Consultation":
    """The sheet is that of whoever is named, or of a party of one."""
    from agent.campaign import library
    from agent.desk.consultation import Consultation
    from agent.table import own_rulings
    from rules.world.names import words

    with closing(library.load(name)) as saved:
        state, party = saved.state, saved.state.party
        if rules not in (None, state.rules.NAME):
            raise ValueError(f"{saved.name} is played under the {state.rules.NAME} rules.")
        meant = [each for each in party if words(character or "") <= words(each.name)]
        switches = state.house.switched(house)
        sheet = meant[0] if len(meant) == 1 else _sheet(character, state.rules.NAME, switches)
        own = own_rulings(saved)
    return Consultation(state.rules.NAME, character=sheet, house=switches, own_rulings=own)


def converse(
    talk: "Consultation", question: list[str] | None, as_json: bool, record: Path | None
) -> None:
    """Answer one question or, with none, every line that is typed."""
    from agent.desk.recording import Recorder

    recorder, notice = Recorder(record, talk) if record else None, ""
    for line in [" ".join(question)] if question else _questions(as_json):
        try:
            answered = talk.ask(line)
        except ValueError as error:
            if question:
                raise
            typer.echo(json.dumps({"error": str(error)}) if as_json else error, err=not as_json)
            continue
        if recorder:
            recorder.add(answered)
        before, notice = notice, answered.notice or ("" if as_json else _rules_assumed(talk))
        if notice not in ("", before):
            typer.echo(_wrapped(notice), err=True)
        _show(answered.ruling, as_json)
        if not (question or as_json):
            typer.echo()


def _rules_assumed(talk: "Consultation") -> str:
    from agent.desk.reading.routes import infer_rules
    from rules.content import DEFAULT_RULES

    if talk.rules or talk.character or infer_rules(talk.earlier):
        return ""
    return f"I assume the {DEFAULT_RULES} rules. Name the others in the question, or use --rules."


def roll(
    dice: Annotated[list[str], typer.Argument(metavar="DICE", help="Such as d20 or 2d6+1.")],
    times: Annotated[int, typer.Option(min=1, max=100, help="How many rolls.")] = 1,
    seed: Annotated[str | None, typer.Option(help="The same seed gives the same dice.")] = None,
    as_json: AsJson = False,
) -> None:
    """Roll dice."""
    import secrets

    from rules.dice import Notation, face

    count, sides, bonus = Notation.parse(" ".join(dice))
    if not count:
        raise ValueError("There are no dice in that. Write it like 2d6+1 or d20.")
    seed, added = secrets.token_hex(16) if seed is None else inert(seed), f"{bonus:+}" * bool(bonus)
    for n in range(times):
        faces = [face(seed, "open", n * count + die + 1, sides) for die in range(count)]
        name, total = f"{count}d{sides}{added}", sum(faces) + bonus
        if as_json:
            typer.echo(json.dumps({"dice": name, "faces": faces, "total": total}))
        else:
            typer.echo(_wrapped(f"{name}: {faces}{added and ' ' + added} = {total}"))


def odds(
    check: Annotated[list[str], typer.Argument(metavar="CHECK", help="The stats and the task.")],
    rules: flags.Rules = None,
    character: Sheet = None,
    house: Switches = None,
    as_json: AsJson = False,
) -> None:
    """Chart the odds of a check or an attack: overseer odds A7 P6 small guns, aimed"""
    from agent.desk import rulings
    from agent.desk.chart import chart
    from agent.desk.findings import findings

    question, switches = f"odds: {' '.join(check)}", _house(house)
    desk = rulings.desk_for(question, rules, _sheet(character, rules, switches), switches, ())
    found = findings(question, desk)
    ruling = rulings.ruling(found, desk, {})
    if ruling.chance is None:
        example = "Give the stats and the task, as in: per 6 agi 7, easy lock"
        raise ValueError(_wrapped(f"{ruling.answer}\n{example}"))
    _show(ruling, as_json)
    for each in found:
        if each.check and not as_json:
            typer.echo("\n".join(("", *chart(each.check))))


def legal(
    build: Annotated[
        list[str],
        typer.Argument(
            metavar="BUILD", help="Such as: S5 P7 E6 C4 I5 A8 L5, sneak. Or a name or a file."
        ),
    ],
    rules: flags.Rules = None,
    house: Switches = None,
    as_json: AsJson = False,
) -> None:
    """Check a character, typed out or in a file. Exits 1 if illegal, 2 if not understood."""
    from agent.desk import rulings
    from agent.desk.findings import findings
    from agent.desk.tools import Desk
    from agent.desk.tools.legality import judge
    from rules import content, engine

    text, switches = " ".join(build), _house(house)
    is_a_name = len(build) == 1 and len(re.findall(r"\d", text)) < 3
    if is_a_name or text.lower().endswith(".toml"):
        sheet = content.character(text, _named_or_first(rules))
        desk = Desk(engine.rule_set(sheet.rules), switches)
        found = [judge(desk, sheet)]
    else:
        desk = rulings.desk_for(text, rules, None, switches, ())
        found = findings(f"{text}, legal?", desk)
    if found[0].legal is None and found[0].tool == "legal":
        raise ValueError(_wrapped("\n".join((found[0].verdict, *found[0].working[-1:]))))
    if found[0].legal is None:
        stats = ", ".join(desk.rules.CREATION.stats)
        raise ValueError(_wrapped(f"I cannot read a whole character in that. Give {stats}."))
    _show(rulings.ruling(found, desk, {}), as_json)
    raise typer.Exit(0 if found[0].legal else 1)


def forecast(
    foes: Annotated[list[str], typer.Argument(metavar="FOES", help="Such as: 2 raiders, dog")],
    party: Annotated[
        list[str] | None, typer.Option(help="Names or files, with commas between. [default: juno]")
    ] = None,
    rules: flags.Rules = None,
    start: Annotated[
        Range, typer.Option("--range", case_sensitive=False, help="How far off the foes start.")
    ] = "short",
    fights: Annotated[int, typer.Option(help="How many to play.")] = 400,
    house: Switches = None,
    seed: Annotated[str, typer.Option(help="The same seed gives the same fights.")] = "forecast",
    as_json: AsJson = False,
) -> None:
    """Play a fight many times, and report how it tends to go."""
    from agent.desk.forecast import MAX_ROUNDS, forecast, read_foes
    from rules import content

    rules = _named_or_first(rules)
    names = [name.strip() for each in party or () for name in each.split(",") if name.strip()]
    builds = [content.character(name, rules) for name in names or [*content.ready_made(rules)][:1]]
    enemies, bands = read_foes(" ".join(foes), rules), get_args(Range).index(start)
    result = forecast(builds, enemies, fights, bands, _house(house), inert(seed))
    if as_json:
        return typer.echo(result.model_dump_json())
    against = ", ".join(f"{foe} x{enemies.count(foe)}" for foe in dict.fromkeys(enemies))
    typer.echo(_wrapped(f"{', '.join(result.party)} against {against}, from {start} range"))
    typer.echo(f"\n{f'{fights:,} fights, {result.rules}':<24}{'':>7}  95% interval")
    typer.echo(_row("Party wins", result.win, ".1%"))
    for name, dies in zip(result.party, result.dies, strict=True):
        typer.echo(_row(f"{inert(name)[:18]} dies", dies, ".1%"))
    if len(builds) > 1:
        typer.echo(_row("Anyone dies", result.any_death, ".1%"))
        typer.echo(_row("Deaths", result.deaths, ".2f"))
    typer.echo(_row("Rounds", result.rounds, ".1f"))
    if result.stalemates:
        typer.echo(f"{result.stalemates} were undecided after {MAX_ROUNDS} rounds.")
    return typer.echo("\nThe party takes no cover, never aims and never runs.")


def _row(label: str, estimate: "Estimate", form: str) -> str:
    return f"{label:<24}{estimate.value:>7{form}}  {estimate.low:{form}} to {estimate.high:{form}}"


def _questions(as_json: bool) -> Iterator[str]:
    from agent.ui import lines

    hint = "Ask about the rules. Type help for examples, or quit."
    for line in lines.typed(tuple, lambda: hint) if sys.stdin.isatty() else lines.piped():
        word = line.strip().lower().lstrip("/")
        if word in ("quit", "exit"):
            return
        if word in ("help", "?") and not as_json:
            typer.echo(_CHAT_HELP)
        elif line.strip():
            yield line


def _show(ruling: "Ruling", as_json: bool) -> None:
    if as_json:
        return typer.echo(ruling.model_dump_json())
    from agent.ui.screen import Screen

    screen, (verdict, *working, basis) = Screen(), ruling.answer.split("\n")
    screen.line(_wrapped(verdict), "bold")
    for line in working:
        screen.line(_wrapped(line, "  "))
    return screen.line(_wrapped(basis), "dim")


def _wrapped(text: str, indent: str = "") -> str:
    width = min(get_terminal_size().columns - 1, _WIDEST)
    lines = inert(text).split("\n")
    return "\n".join(fill(s, width, initial_indent=indent, subsequent_indent=indent) for s in lines)


def _house(switches: list[str] | None) -> "House":
    from rules.house import House

    return House().switched(switches or ())


def _named_or_first(rules: str | None) -> str:
    from rules import engine
    from rules.content import DEFAULT_RULES

    return engine.rule_set(rules or DEFAULT_RULES).NAME


def _sheet(name: str | None, rules: str | None, house: "House") -> "Character | None":
    from agent.desk.tools import Desk
    from rules import content, engine
    from rules.base import Refused
    from rules.world.populate import equipped

    if not name:
        return None
    build = content.character(name, _named_or_first(rules))
    if rules and build.rules != engine.rule_set(rules).NAME:
        raise ValueError(f"{name} is a character for the {build.rules} rules.")
    try:
        return equipped(Desk(engine.rule_set(build.rules), house).scratch(), "asker", build)
    except Refused as refused:
        raise ValueError(f"{name}: {refused}") from None
