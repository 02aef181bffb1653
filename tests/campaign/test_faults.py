"""Nothing that was shown is ever lost, and nothing is half saved."""

import os
import resource
import sqlite3

import pytest

from agent.campaign import saved_campaigns
from agent.campaign.errors import CampaignError
from agent.campaign.schema import MIGRATIONS
from agent.solo.session import Session
from tests.bench.kills import survives_kills
from tests.command_line import overseer, started
from tests.sessions import carried, session


@pytest.fixture
def save(home):
    game = session(name="halt")
    game.play("take the key")
    game.campaign.close()
    return home / "campaigns" / "halt.db"


def test_killing_the_process_loses_no_turn_that_was_shown(home):
    assert survives_kills(5, home) == []


def test_a_fight_won_stays_won():
    game = session(name="halt")
    game.play("go east")
    while not game.view.place.people[0].dead:
        game.play("/dice 1")
        assert game.play("attack raider mode=aimed").events
    resumed = Session(saved_campaigns.load("halt"))
    assert resumed.view == game.view and not resumed.view.fight and resumed.view.sheet.xp


def test_a_full_disk_refuses_the_turn_and_play_goes_on_once_there_is_room(save):
    game = Session(saved_campaigns.load("halt"))
    game.campaign.db.execute("PRAGMA max_page_count = 1")
    for number in range(99):
        before = game.report()
        if (report := game.play(f"/remember {number} {os.urandom(100).hex()}")).refusal:
            break
    assert "disk is full" in report.narration and not report.events
    assert (report.state_hash, report.view) == (before.state_hash, before.view)
    game.campaign.db.execute("PRAGMA max_page_count = 100000")
    assert game.play("go north").turn == before.turn + 1


def test_a_disk_too_full_for_a_new_campaign_leaves_no_half_of_one(home):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192))

    with started("--json", preexec_fn=little_room) as game:
        out, err = game.communicate("")
    assert (game.returncode, out) == (2, "") and "the disk is full" in err
    assert not list((home / "campaigns").iterdir())


def test_a_read_only_save_can_be_read_and_refuses_a_turn(save, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions would not bind root
    assert "turn 1" in overseer("list").out
    assert "take the key" in overseer("export", "halt", "--format", "markdown").out
    assert [each.name for each in save.parent.iterdir()] == ["halt.db"]
    first, second = overseer("--json", "--campaign", "halt", typed="go north").lines
    assert "read-only" in second["refusal"]["message"] and second["turn"] == first["turn"] == 1


def test_a_folder_that_cannot_be_written_says_so(home):
    home.write_text("a file is in the way")
    result = overseer("--json")
    assert result.code == 2 and str(home) in result.err


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b"not a save", lambda b: b[:6000], lambda b: b[:100] + b[:99:-1]],
)
def test_a_damaged_save_is_named_and_left_alone(save, damage):
    save.write_bytes(damaged := damage(save.read_bytes()))
    result = overseer("--json", "--campaign", "halt")
    assert result.code == 2 and "damaged" in result.err
    assert "damaged" in overseer("list").out and save.read_bytes() == damaged


def test_a_newer_save_is_left_alone(save):
    with sqlite3.connect(save) as db:
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    with pytest.raises(CampaignError, match="newer Overseer"):
        saved_campaigns.load("halt")


def test_of_two_players_on_one_campaign_the_one_behind_is_told(save):
    first, second = Session(saved_campaigns.load("halt")), Session(saved_campaigns.load("halt"))
    first.play("go north")
    stale = second.play("drop the key")
    assert stale.refusal.code == "out-of-date" and stale.view.place.id == "office"
    assert "brass-key" in carried(stale)
    assert second.play("drop the key").turn == 3


def test_a_race_between_them_is_caught_when_the_turn_is_saved(save, monkeypatch):
    first, second = Session(saved_campaigns.load("halt")), Session(saved_campaigns.load("halt"))
    append = second.campaign.append
    monkeypatch.setattr(second.campaign, "append", lambda e: (first.play("go north"), append(e)))
    assert second.play("drop the key").refusal.code == "out-of-date"
    assert [entry.input for entry in saved_campaigns.load("halt").entries("turns")][1:] == [
        "go north"
    ]
