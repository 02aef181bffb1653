"""The manual's links lead somewhere, and its commands run as they are written."""

import pkgutil
import re
import shlex
from pathlib import Path

import pytest

from agent.graph import tools
from agent.solo import slash_commands
from agent.ui.command_list import app
from tests.campaign.test_lore import CARD, png
from tests.command_line import overseer
from tests.model_server import ModelServer

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUN_ELSEWHERE = ("adventures.md", "desk.md", "table.md")  # by the tests of those parts
COMMAND = re.compile(r'(?m)^(?:echo "(.*)" \| )?overseer\b(.*?)(?: > (\S+))?$')


def text(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def commands(page):
    found = COMMAND.findall(page.read_text(encoding="utf-8"))
    return [(typed, shlex.split(words, comments=True), file) for typed, words, file in found]


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page.name not in RUN_ELSEWHERE and commands(page)],
    ids=lambda page: page.name,
)
def test_commands_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes.md").write_text("The river ran backwards for a year.")
    Path("mara.png").write_bytes(png(chara=CARD))
    for typed, arguments, file in commands(page):
        if arguments in (["setup"], ["setup", "--reader"], ["web"]):  # tests/ui runs these
            continue
        with ModelServer() as server:  # it stands in for any server that the page names
            arguments = [server.url if "://" in each else each for each in arguments]
            result = overseer(*arguments, typed=typed)
        assert result.code == 0, (arguments, result.err)
        if file:
            Path(file).write_text(result.out, encoding="utf-8")


def test_every_command_and_tool_is_listed():
    names = [each.name or each.callback.__name__ for each in app.registered_commands]
    surface = text("public-surface.md")
    assert [
        name for name in (*names, *tools.permitted("model")) if f"`{name}`" not in surface
    ] == []
    assert [name for name in slash_commands.COMMANDS if f"`/{name}" not in text("playing.md")] == []


def test_every_python_name_that_is_offered_is_listed():
    rows = text("desk.md").partition("## From Python")[2].partition("\n## ")[0]
    offered = {f"agent.desk.{name}" for name in re.findall(r"`((?!agent)\w+\.\w+)`", rows)}
    listed = set(re.findall(r"`(agent\.[\w.]+)`", text("public-surface.md")))
    assert offered and offered <= listed
    assert all(map(pkgutil.resolve_name, listed))
