"""docs/adventures.md covers every field, and its examples work as written."""

import re
import shlex
from pathlib import Path
from typing import get_args

import pytest
from pydantic import BaseModel
from typer.testing import CliRunner

from agent.ui.command_list import app
from rules import adventure_format, content, effects, engine
from rules.actions import Attempt, Go, Talk
from rules.base_types import Bench, Task
from rules.catalogue import Recipe
from rules.character import Build
from rules.validation import examine, load
from tests.games import Table

PAGE = (Path(__file__).parents[2] / "docs" / "adventures.md").read_text(encoding="utf-8")


def blocks(language, text=PAGE):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


TOLL = "\n".join(blocks("toml", PAGE.partition("\n## Checking")[0]))
CHARACTERS = blocks("toml", PAGE.partition("\n## Characters")[2])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OVERSEER_HOME", str(tmp_path / "home"))
    Path("toll.toml").write_text(TOLL)
    Path("wren.toml").write_text(CHARACTERS[0])


def test_every_field_and_choice_is_named():
    classes = (
        each for each in (vars(effects) | vars(adventure_format)).values() if isinstance(each, type)
    )
    models = [Build, Recipe, *(each for each in classes if issubclass(each, BaseModel))]
    names = {name for model in models for name in model.model_fields}
    names |= {*get_args(Task), *get_args(Bench), *get_args(adventure_format.Direction)}
    assert not {name for name in names if f"`{name}`" not in PAGE}


@pytest.mark.parametrize("rules", engine.RULE_SETS)
def test_the_examples_are_one_adventure_that_can_be_won(rules):
    assert examine(Path("toll.toml"))[1] == []
    table = Table(load("toll.toml"), rules)
    table.do(Talk(person="odile", topic="letter"))
    table.do(Attempt(target="gate", way="unlock"))
    table.do(Go(to="north"))
    assert table.state.game.ended == "Delivered"


def test_the_report_is_as_shown():
    Path("toll.toml").write_text(TOLL.replace('to = "post-office"', 'to = "post-ofice"'))
    assert CliRunner().invoke(app, "adventure check toll.toml").output == blocks("text")[0]


@pytest.mark.parametrize("text", CHARACTERS, ids=["special", "2d6"])
def test_the_characters_are_legal(text):
    Path("sheet.toml").write_text(text)
    build = content.character("sheet.toml", "special")
    assert Table(load("toll.toml"), build.rules, build).me.name in text


@pytest.mark.parametrize("script", blocks("sh"), ids=["adventure", "character"])
def test_the_commands_run(script):
    for line in script.splitlines():
        command, _, output = line.partition(" > ")
        alone = ["--jobs", "1"] if "playtest" in command else []
        result = CliRunner().invoke(app, shlex.split(command)[1:] + alone, input="")
        assert result.exit_code == 0, (line, result.output)
        if output:
            Path(output).write_text(result.stdout)
