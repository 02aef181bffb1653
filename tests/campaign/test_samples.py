"""A frozen file of each released format. Never regenerate one: add the next beside it."""

import shutil
from pathlib import Path

import pytest

from agent.campaign import json_lines, saved_campaigns, transcript_files
from agent.campaign.schema import MIGRATIONS
from agent.model.settings import saved_settings
from agent.solo.session import Session
from agent.table import Table
from tests.command_line import overseer
from tests.sessions import carried

SAMPLES = Path(__file__).parents[1] / "samples"


def opened(sample, home):
    if sample.endswith(".jsonl"):
        return transcript_files.restore(SAMPLES / sample)
    (home / "campaigns").mkdir(parents=True)
    shutil.copy(SAMPLES / sample, home / "campaigns" / "old.db")
    return saved_campaigns.load("old")


def test_the_current_versions_have_samples():
    assert (SAMPLES / f"save-{len(MIGRATIONS)}.db").exists()
    assert (SAMPLES / f"transcript-{json_lines.VERSION}.jsonl").exists()


@pytest.mark.parametrize("sample", ["save-1.db", "transcript-1.jsonl"])
def test_a_solo_campaign_opens_whole_and_goes_on(sample, home):
    game = Session(opened(sample, home))
    lines = [entry.input for entry in game.campaign.entries("turns")]
    assert lines == ["take the key", "/remember The clock once had hands", "go east", "shoot him"]
    assert "brass-key" in carried(game.opening()) and game.view.place.id == "siding"
    assert "magpie" in game.play("/memory magpie").narration
    assert game.play("1").turn == 5
    for _ in range(5):
        undone = game.play("/undo")
    assert undone.state_hash == next(game.campaign.entries()).state_hash


def test_a_table_opens_and_goes_on(home):
    table = Table(opened("table-1.jsonl", home))
    assert "Juno" in table.play("status").text


def test_a_character_and_an_adventure_open():
    files = ("--character", SAMPLES / "character-1.toml", "--adventure", SAMPLES / "halt.toml")
    assert overseer("--json", *files).lines[0]["sheet"]["name"] == "Juno"


def test_settings_open(home):
    home.mkdir()
    shutil.copy(SAMPLES / "settings-1.toml", home / "settings.toml")
    assert (saved_settings().model, saved_settings().context) == ("scripted", 8192)
