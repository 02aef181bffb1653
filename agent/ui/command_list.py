"""Every command of `overseer`. Each imports what is slow only once it runs."""

from copy import copy

import typer

from agent.ui import (
    adventure_commands,
    campaign_commands,
    desk,
    eval_command,
    play_command,
    serve_commands,
    setup_and_doctor_commands,
    table_commands,
)

app = typer.Typer(
    help="An AI game master that cannot fudge the dice. With no command, it plays.",
    add_completion=False,
    pretty_exceptions_enable=False,  # its tracebacks can show a key
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("play")(play_command.play)
app.command("list")(campaign_commands.list_)
app.command("delete")(campaign_commands.delete)
app.command("branch")(campaign_commands.branch)
app.command("export")(campaign_commands.export)
app.command("import")(campaign_commands.import_)
app.command("replay")(campaign_commands.replay)
app.command("record")(campaign_commands.record)
app.command("rule")(desk.rule)
app.command("roll")(desk.roll)
app.command("odds")(desk.odds)
app.command("legal")(desk.legal)
app.command("forecast")(desk.forecast)
app.command("table", context_settings=table_commands.SETTINGS)(table_commands.table)
app.command("verify")(table_commands.verify)
app.command("web")(serve_commands.web)
app.command("mcp")(serve_commands.mcp)
app.command("eval")(eval_command.evaluate)
app.command("setup")(setup_and_doctor_commands.setup)
app.command("doctor")(setup_and_doctor_commands.doctor)
app.add_typer(adventure_commands.app, name="adventure")


def with_only(name: str) -> typer.Typer:
    """Typer builds every command's options before it runs one, which delays the first answer."""
    named = [each for each in app.registered_commands if each.name == name]
    if not named:
        return app
    alone = copy(app)
    alone.registered_commands, alone.registered_groups = named, []
    alone.callback()(lambda: None)  # so that it is still a group of commands
    return alone
