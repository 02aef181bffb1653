"""`overseer roll`, `odds`, `legal` and `forecast`."""

import json
import re
from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from agent.model.safe_text import inert
from agent.ui import shared_cli_options
from agent.ui.desk.shared_options import (
    AsJson,
    Sheet,
    Switches,
    house_of,
    rules_of,
    sheet_of,
    show,
    wrapped,
)
from rules.base_types import RANGES, Range

if TYPE_CHECKING:
    from agent.desk.forecast import Estimate, Forecast


def roll(
    dice: Annotated[
        list[str], typer.Argument(metavar="DICE", help="Such as 2d6+1, 4d6kh3, 3d6! or d%.")
    ],
    times: Annotated[int, typer.Option(min=1, max=100, help="How many rolls.")] = 1,
    seed: Annotated[str | None, typer.Option(help="The same seed gives the same dice.")] = None,
    as_json: AsJson = False,
) -> None:
    """Roll dice."""
    import secrets
    from itertools import count

    from rules import dice_expression
    from rules.dice import face

    key, numbers = secrets.token_hex(16) if seed is None else inert(seed), count(1)
    for _ in range(times):
        name, comment, faces, dropped, working, total = dice_expression.roll(
            inert(" ".join(dice)), lambda sides: face(key, "open", next(numbers), sides)
        )
        if as_json:
            extras = {k: v for k, v in (("dropped", dropped), ("comment", comment)) if v}
            typer.echo(json.dumps({"dice": name, "faces": faces, "total": total} | extras))
        else:
            typer.echo(wrapped(f"{name}{comment and ' ' + comment}: {working} = {total}"))


def odds(
    check: Annotated[list[str], typer.Argument(metavar="CHECK", help="The stats and the task.")],
    rules: shared_cli_options.Rules = None,
    character: Sheet = None,
    house: Switches = None,
    as_json: AsJson = False,
) -> None:
    """Chart the odds of a check or an attack: overseer odds A7 P6 small guns, aimed"""
    from agent.desk import rulings
    from agent.desk.odds_chart import chart

    question, switches = f"{' '.join(check)}, odds?", house_of(house)
    worked = rulings.work(question, rules, sheet_of(character, rules, switches), switches)
    found, ruling = worked.found, rulings.ruling(worked, {})
    if all(each.chance is None for each in found):
        example = "Give the stats and the task, as in: per 6 agi 7, easy lock"
        raise ValueError(wrapped(f"{ruling.text}\n{example}"))
    show(ruling, as_json)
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
    rules: shared_cli_options.Rules = None,
    house: Switches = None,
    as_json: AsJson = False,
) -> None:
    """Check a character, typed out or in a file. Exits 1 if illegal, 2 if not understood."""
    from agent.desk import rulings
    from agent.desk.tools import Desk
    from agent.desk.tools.character_legality import judge
    from rules import content, engine

    text, switches = " ".join(build), house_of(house)
    is_a_name = len(build) == 1 and len(re.findall(r"\d", text)) < 3
    if is_a_name or text.lower().endswith(".toml"):
        sheet = content.character(text, rules_of(rules))
        desk = Desk(engine.rule_set(sheet.rules), switches)
        worked = rulings.Worked(desk, None, [judge(desk, sheet)])
    else:
        worked = rulings.work(f"{text}. legal?", rules, None, switches)
    desk, _, found = worked
    if found[0].legal is None and found[0].tool == "legal":
        raise ValueError(wrapped("\n".join((found[0].verdict, *found[0].working[-1:]))))
    if found[0].legal is None:
        stats = ", ".join(desk.rules.CREATION.stats)
        raise ValueError(wrapped(f"I cannot read a whole character in that. Give {stats}."))
    show(rulings.ruling(worked, {}), as_json)
    raise typer.Exit(0 if found[0].legal else 1)


def forecast(
    foes: Annotated[
        list[str],
        typer.Argument(metavar="FOES", help="Such as: 2 raiders, dog. Put 'or' between rivals."),
    ],
    party: Annotated[
        list[str] | None, typer.Option(help="Names or files, with commas between. [default: juno]")
    ] = None,
    campaign: Annotated[
        str | None, typer.Option(help="Use the party and switches of a saved game or table.")
    ] = None,
    rules: shared_cli_options.Rules = None,
    start: Annotated[
        Range, typer.Option("--range", case_sensitive=False, help="How far off the foes start.")
    ] = "short",
    fights: Annotated[int, typer.Option(help="How many to play.")] = 400,
    house: Switches = None,
    seed: Annotated[str, typer.Option(help="The same seed gives the same fights.")] = "forecast",
    as_json: AsJson = False,
) -> None:
    """Play a fight many times, and report how it tends to go."""
    from agent.desk.forecast import MAX_RIVALS, forecast, party_of, read_foes
    from rules import content
    from rules.view import words

    saved, switches = party_of(campaign) if campaign else ([], house_of(None))
    if campaign and not saved:
        raise ValueError(f"{campaign} has no living characters.")
    rules = saved[0].rules if saved and not rules else rules_of(rules)
    names = [name.strip() for each in party or () for name in each.split(",") if name.strip()]
    builds = [
        next((b for b in saved if words(name) <= words(b.name)), None)
        or content.character(name, rules)
        for name in names
    ]
    builds = builds or saved or [*content.ready_made(rules).values()][:1]
    sides = [read_foes(each, builds[0].rules) for each in re.split(r"(?i) or ", " ".join(foes))]
    if len(sides) > MAX_RIVALS:
        raise ValueError(f"Compare {MAX_RIVALS} sets of foes at most.")
    given = fights, RANGES.index(start), switches.switched(house or ()), inert(seed)
    results = [forecast(builds, each, *given) for each in sides]
    if as_json:
        typer.echo("\n".join(each.model_dump_json() for each in results))
    else:
        _show_forecasts(results, start)


def _show_forecasts(results: "list[Forecast]", start: str) -> None:
    from agent.desk.forecast import MAX_ROUNDS

    first, letters = results[0], "ABC" if results[1:] else ""
    for n, result in enumerate(results):
        against = ", ".join(f"{foe} x{count}" for foe, count in Counter(result.foes).items())
        lead = f"{letters[n]}: " if letters else ""
        typer.echo(wrapped(f"{lead}{', '.join(first.party)} against {against}, from {start} range"))
    heads = [f"{letter:>7}{'':<11}" for letter in letters[: len(results)]] or [
        "         95% interval"
    ]
    typer.echo(f"\n{f'{first.fights:,} fights, {first.rules}':<24}{''.join(heads)}".rstrip())
    typer.echo(_row("Party wins", [each.win for each in results], ".1%"))
    for n, name in enumerate(first.party):
        typer.echo(_row(f"{inert(name)[:18]} dies", [each.dies[n] for each in results], ".1%"))
    if len(first.party) > 1:
        typer.echo(_row("Anyone dies", [each.any_death for each in results], ".1%"))
        typer.echo(_row("Deaths", [each.deaths for each in results], ".2f"))
    typer.echo(_row("Rounds", [each.rounds for each in results], ".1f"))
    if undecided := sum(each.stalemates for each in results):
        typer.echo(f"{undecided} were undecided after {MAX_ROUNDS} rounds.")
    typer.echo("\nThe party starts unhurt, takes no cover, never aims and never runs.")


def _row(label: str, estimates: "list[Estimate]", form: str) -> str:
    """Alone, an estimate has room for its interval. Beside others, it gets a margin."""
    first, *others = estimates
    cells = [f"{first.value:>7{form}}  {first.low:{form}} to {first.high:{form}}"]
    if others:
        margins = [max(e.value - e.low, e.high - e.value) for e in estimates]
        cells = [
            f"{e.value:>7{form}} +/-{m:<7{form}}" for e, m in zip(estimates, margins, strict=True)
        ]
    return f"{label:<24}{''.join(cells)}".rstrip()
