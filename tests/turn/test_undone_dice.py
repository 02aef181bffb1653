"""Undo is for changing one's mind. No roll in between gives a check other dice."""

import pytest

from agent.campaign import transcript_files
from agent.replay import replay
from tests.sessions import session


def faces(report):
    return next(event.roll.faces for event in report.events if event.roll)


@pytest.mark.parametrize("rules", ["special", "2d6"])
@pytest.mark.parametrize("throwaway", ["improvise hum skill=notice", "search how=scout"])
def test_a_throwaway_roll_does_not_use_up_a_bad_die(rules, throwaway, tmp_path):
    game = session(rules=rules, seed="4")
    first = faces(game.play("search how=here"))
    game.play("/undo")
    assert faces(game.play(throwaway))
    game.play("/sheet")
    assert faces(game.play("search how=here")) == first
    assert not game.campaign.last.undone

    (path := tmp_path / "game.jsonl").write_text(
        "".join(transcript_files.lines(game.campaign)), "utf-8"
    )
    assert replay(path) is None
