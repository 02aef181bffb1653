"""The bots, and the playtest's report of what became of them."""

import json

import pytest
from typer.testing import CliRunner

from agent.authoring import playtest
from agent.authoring.playtest_bots import BOTS
from agent.ui.adventure_commands import app
from rules import content, engine
from rules.actions import Attempt, Move
from rules.base_types import Refusal
from rules.view import view
from tests.games import HEADER, Table, adventure

both = pytest.mark.parametrize("rules", ["special", "2d6"])

GATE = """
[places.yard]
name = "Yard"
exits = [{ to = "lane", blocked_by = "gate" }]
[places.lane]
name = "Lane"
[features.gate]
place = "yard"
name = "gate"
[features.gate.ways.lift]
label = "Lift the latch"
opens = true
success = "It swings."
[triggers.out]
when = { at = "lane" }
then = { end = "free" }
[endings.free]
name = "Free"
"""
SHED = '[places.shed]\nname = "Shed"\nexits = [{ to = "yard" }]\n'
BEAST = """
[places.yard]
name = "Yard"
depth = 3
[people.beast]
place = "yard"
name = "beast"
foe = "horror"
attitude = "hostile"
alert = true
distance = 3
"""


def played(tale, rules="special", bot="sensible", seed=0, who="juno", level=0):
    build = content.character(who, rules).model_copy(update={"level": level})
    return playtest.play(tale, playtest.Trial(seed, build, bot))


def command(tmp_path, *flags):
    (path := tmp_path / "gate.toml").write_text(HEADER + GATE, encoding="utf-8")
    return CliRunner().invoke(app, ["playtest", str(path), "--jobs", "1", *flags])


@both
@pytest.mark.parametrize(("name", "who"), [("the-last-pump", "sable"), ("short-weight", "ox")])
def test_the_sensible_bot_sees_a_bundled_adventure_through(name, who, rules):
    game = played(content.adventure(name), rules, who=who)
    assert game.result in ("ending", "death"), game.detail
    assert game.turns > 30


@pytest.mark.parametrize("bot", BOTS)
def test_the_same_trial_goes_the_same_way(bot):
    game = played(adventure(GATE), bot=bot)
    assert (game.result, game.detail) == ("ending", "Free")
    assert game == played(adventure(GATE), bot=bot)


@pytest.mark.parametrize(("level", "tier"), [(0, 1), (6, 2), (12, 3)])
def test_a_bot_trains_to_the_highest_tier_of_its_level(level, tier):
    assert played(adventure(GATE), level=level).best_skill == tier


def test_shooting_and_backing_away_runs_out_of_room():
    table, bot, steps_back = Table(adventure(BEAST)), BOTS["retreating"]("0"), 0
    while (seen := view(table.state, table.id)).fight:
        action = bot.choose(seen).action
        steps_back += action == Move(how="back")
        table.do(action, dice=[19])  # every shot misses
    assert steps_back
    assert table.me.dead


def test_the_sensible_bot_does_not_walk_into_a_trap_that_it_has_seen():
    tale = adventure(GATE.replace('name = "gate"', 'name = "gate"\ntrap = "light"'))
    assert all("features.gate.ways.lift" in played(tale, seed=seed).seen for seed in range(20))


@pytest.mark.parametrize(
    ("more", "result", "detail"),
    [("", "dead end", "nothing to do at yard"), (SHED, "stalled", "gave up at ")],
    ids=["shut in", "free to wander"],
)
def test_an_adventure_that_cannot_be_finished_is_reported(more, result, detail):
    tale = adventure(GATE.replace("opens = true", "opens = true\nprice = 5000") + more)
    report = playtest.summary(tale, [played(tale, seed=7)])
    (problem,) = report["problems"]
    assert (problem["result"], problem["seed"]) == (result, 7)
    assert problem["detail"].startswith(detail)
    assert report["endings"] == {"Free": 0}
    assert report["never_seen"] == ["places.lane", "features.gate.ways.lift", "triggers.out"]


def test_deaths_are_counted_by_character_and_place():
    tale = adventure(BEAST + BEAST[BEAST.index("[people") :].replace("beast", "mate"))
    games = playtest.trials([content.character("pell", "special")], 3, "retreating", 0)
    report = playtest.summary(tale, list(playtest.play_all(tale, games)))
    assert report["characters"]["Pell"]["died_at"] == {"yard": 3}


@pytest.mark.parametrize("fault", ["refused", "crash"])
def test_a_fault_is_reported_with_its_move_and_seed_and_exits_1(tmp_path, monkeypatch, fault):
    decide = engine.decide

    def faulty(state, actor, action):
        if not isinstance(action, Attempt):
            return decide(state, actor, action)
        if fault == "crash":
            raise KeyError("latch")
        return Refusal(code="stuck", message="It is stuck.")

    monkeypatch.setattr(engine, "decide", faulty)
    result = command(tmp_path, "--games", "1", "--seed", "4", "--rules", "2d6")
    assert result.exit_code == 1
    assert f"{fault} (--seed 4 --games 1)" in result.output
    assert "gate way=lift" in result.output


def test_the_command_plays_every_character_under_both_rule_sets(tmp_path):
    result = command(tmp_path, "--games", "4", "--json")
    reports = json.loads(result.stdout)["reports"]
    assert result.exit_code == 0
    assert [report["rules"] for report in reports] == ["special", "2d6"]
    for report in reports:
        assert report["endings"] == {"Free": 4}
        assert list(report["characters"]) == ["Juno", "Pell", "Sable", "Ox"]


@pytest.mark.parametrize("flags", [("--rules", "d100"), ("--character", "nobody")])
def test_bad_usage_names_the_cause_and_exits_2(tmp_path, flags):
    result = command(tmp_path, *flags)
    assert result.exit_code == 2
    assert flags[1] in result.output
