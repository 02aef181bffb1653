"""`overseer rule`: one question, or a chat."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.ui import shared_cli_options
from agent.ui.desk.shared_options import (
    AsJson,
    Sheet,
    Switches,
    house_of,
    sheet_of,
    show,
    wrapped,
)

if TYPE_CHECKING:
    from agent.desk.consultation import Consultation
    from agent.desk.rulings import Ruling

_CHAT_HELP = """\
Ask in your own words, then follow up:
  per 6 agi 7, no lockpick perk, easy lock      and with agi 9?
  dex 10 skill 2 difficult, rolled 7            how does bleeding work
Each answer opens with how it was read. A follow-up corrects any part of that.
Type quit, or press Ctrl-D, to leave.
"""


def rule(
    question: Annotated[
        list[str] | None, typer.Argument(metavar="QUESTION", help="In your own words, in quotes.")
    ] = None,
    rules: shared_cli_options.Rules = None,
    as_json: AsJson = False,
    character: Sheet = None,
    house: Switches = None,
    campaign: Annotated[
        str | None, typer.Option(help="Use its rules, switches, party and your own rulings.")
    ] = None,
    model: shared_cli_options.Model = None,
    base_url: shared_cli_options.BaseUrl = None,
    context: shared_cli_options.Context = None,
    record: Annotated[
        Path | None, typer.Option(help="Keep the conversation in a new file, to replay.")
    ] = None,
) -> None:
    """Ask about the rules. With no question, chat and ask follow-ups."""
    from agent.desk.consultation import Consultation
    from agent.model import connect
    from agent.model.settings import load_settings
    from rules import engine

    settings, switches = load_settings(model, base_url, context), house_of(house)
    rules = engine.rule_set(rules).NAME if rules else None
    if campaign:
        talk = _in_campaign(campaign, rules, character, house or [])
    else:
        talk = Consultation(rules, character=sheet_of(character, rules, switches), house=switches)
    talk.model, talk.settings = connect(settings), settings
    _converse(talk, question, as_json, record)


def _in_campaign(
    name: str, rules: str | None, character: str | None, house: list[str]
) -> "Consultation":
    """The sheet is that of whoever is named, or of a party of one."""
    from agent.campaign import saved_campaigns
    from agent.desk.consultation import Consultation
    from agent.table import own_rulings
    from rules.view import words

    with closing(saved_campaigns.load(name)) as saved:
        state, party = saved.state, saved.state.party
        if rules not in (None, state.rules.NAME):
            raise ValueError(f"{saved.name} is played under the {state.rules.NAME} rules.")
        meant = [each for each in party if words(character or "") <= words(each.name)]
        switches = state.house.switched(house)
        sheet = meant[0] if len(meant) == 1 else sheet_of(character, state.rules.NAME, switches)
        own = own_rulings(saved)
    return Consultation(state.rules.NAME, character=sheet, house=switches, own_rulings=own)


def _converse(
    talk: "Consultation", question: list[str] | None, as_json: bool, record: Path | None
) -> None:
    """Answer one question or, with none, every line that is typed."""
    from agent.desk.record_and_replay_rulings import Recorder

    recorder, notice = Recorder(record, talk) if record else None, ""
    for line in [" ".join(question)] if question else _questions(as_json):
        try:
            worked = talk.work(line)
        except ValueError as error:
            if question:
                raise
            typer.echo(json.dumps({"error": str(error)}) if as_json else error, err=not as_json)
            continue
        first = talk.without_model(line, worked).ruling if talk.model and not as_json else None
        if first and talk.model:
            show(first, as_json)
            if sys.stderr.isatty():
                typer.secho(
                    wrapped(f"Asking {talk.model.name}. Ctrl-C skips it."), dim=True, err=True
                )
        answered = talk.with_model(line, worked)
        if recorder:
            recorder.add(answered)
        before, notice = notice, answered.notice
        if notice not in ("", before):
            typer.echo(wrapped(notice), err=True)
        _show_what_is_new(answered.ruling, first, as_json)
        if not (question or as_json):
            typer.echo()


def _show_what_is_new(ruling: "Ruling", shown: "Ruling | None", as_json: bool) -> None:
    from agent.desk.rulings import MODEL_SAYS

    new = [line for line in ruling.text.split("\n") if not shown or line not in shown.text]
    if not all(line.startswith(MODEL_SAYS) for line in new):
        show(ruling, as_json)
    elif new:
        typer.echo(wrapped(new[0]))


def _questions(as_json: bool) -> Iterator[str]:
    from agent.ui.terminal import input_lines

    hint = "Ask about the rules. Type help for examples, or quit."
    for line in (
        input_lines.typed(tuple, lambda: hint) if sys.stdin.isatty() else input_lines.piped()
    ):
        word = line.strip().lower().lstrip("/")
        if word in ("quit", "exit"):
            return
        if word in ("help", "?") and not as_json:
            typer.echo(_CHAT_HELP)
        elif line.strip():
            yield line
