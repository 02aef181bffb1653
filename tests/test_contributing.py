"""The recipes of docs/contributing.md, carried out on a copy of the source."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "contributing.md").read_text(encoding="utf-8")
PROGRAM = """
import json, sys
sys.path.insert(0, sys.argv[1])
from agent.graph.tools import permitted
from tests.command_line import overseer
ran = {name: overseer(*words, typed=typed) for name, (words, typed) in json.load(sys.stdin).items()}
print(json.dumps(ran | {"tools": [0, list(permitted("model")), ""]}))
"""
TOY = ["--rules", "toy"]
COMMANDS = {
    "play": (["play", *TOY, "--character", "juno", "--json"], "search how=here\n"),
    "shout": (["play", "--character", "juno", "--json"], "shout words=Oi\n"),
    "table": (["table", *TOY, "--campaign", "t"], "add juno\ncheck Juno sneak\n"),
    "quote": (["rule", *TOY, "--json", "How does healing work?"], ""),
    "odds": (["rule", *TOY, "--json", "Reflexes 9, guns 1: chance with a 10mm pistol?"], ""),
    "special": (["rule", "--rules", "special", "--json", "Per 6 Agi 7, easy lock, chances?"], ""),
}


def edit(path, *pairs):
    text = path.read_text(encoding="utf-8")
    for old, new in pairs:
        text = text.replace(old, new)
    path.write_text(text, encoding="utf-8")


def append(path, text):
    with path.open("a", encoding="utf-8") as file:
        file.write(f"\n{text}")


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    """The toy rules are 2d6, but pass on 7 and call dexterity reflexes."""
    copy = tmp_path_factory.mktemp("source")
    for package in ("agent", "rules", "prompts"):
        shutil.copytree(ROOT / package, copy / package)
    rules = copy / "rules"
    toy = shutil.copytree(rules / "systems" / "two_d6", rules / "systems" / "toy")
    for path in toy.glob("*.*"):
        renamed = ("systems.two_d6", "systems.toy"), ('NAME = "2d6"', 'NAME = "toy"')
        edit(path, *renamed, ("TARGET = 8", "TARGET = 7"), ("dexterity", "reflexes"))

    condition, action, planner = map(dedent, re.findall(r"(?s)```\w+\n(.*?) *```", PAGE))
    entry, offer = re.findall(r"`(actions\.Shout.*?|yield .*?)`", PAGE)
    append(rules / "content" / "conditions.toml", condition)
    append(rules / "actions.py", action)
    append(rules / "world" / "shouting.py", planner)
    imports, first = "from rules.world import (", "actions.Go:"
    edit(rules / "engine.py", (imports, f"{imports}shouting,"), (first, f"{entry} {first}"))
    place = "def _place(state: State, who: Character) -> Offers:\n"
    edit(rules / "available_actions.py", (place, f"{place}    {offer}\n"))

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OVERSEER_HOME", str(copy / "home"))
        command = [sys.executable, "-c", PROGRAM, copy]
        ran = json.loads(subprocess.check_output(command, input=json.dumps(COMMANDS).encode()))
    assert not [result for result in ran.values() if result[0]]
    return {name: out for name, (_, out, _) in ran.items()}


def last(lines):
    return json.loads(lines.splitlines()[-1])


def test_a_third_rule_set_plays_answers_questions_and_runs_a_table(output):
    assert last(output["play"])["events"][0]["roll"]["check"]["target"] == 7
    assert "needs 7+" in output["table"]
    assert last(output["quote"])["citations"][0] == "first-aid"
    assert last(output["odds"])["chance"] == "5/6"  # 2d6 + 1 + 1 reaches 7 on 30 rolls of 36
    assert last(output["special"])["chance"]


def test_a_new_action_is_a_command_an_option_and_a_tool(output):
    turn = last(output["shout"])
    assert '"Oi!" you shout.' in [event.get("text") for event in turn["events"]]
    assert "Shout" in [option["label"] for option in turn["options"]]
    assert "shout" in output["tools"]


def test_a_new_condition_is_given_and_shown(output):
    assert last(output["shout"])["sheet"]["conditions"] == ["hoarse"]
