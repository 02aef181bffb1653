"""Stories with no model."""

import pytest
from typer.testing import CliRunner

from agent.authoring.playtest import Trial, play
from agent.interpret.story_premise import read_goal
from agent.ui.command_list import app
from rules import content
from rules.story.winnability import flaws
from rules.story_state import Compiled
from rules.validation import examine, load
from tests.bench.stories import GOALS
from tests.sessions import kinds, session
from tests.story.scripts import GOAL, Novelist, story

BOTS = ("sensible", "killer", "silent", "sensible")


@pytest.mark.parametrize(("seed", "kind"), [*enumerate(GOALS)])
def test_bots_play_each_kind_of_goal_to_an_end(seed, kind):
    assert read_goal(GOALS[kind]).kind == kind
    build = content.character("ox", ("special", "2d6")[seed % 2])
    played = play(load("wasteland"), Trial(seed, build, BOTS[seed % 4], GOALS[kind]))
    assert played.result in ("ending", "death"), played.detail


def test_the_players_own_names_are_in_it_and_the_reading_is_shown():
    game, opening = story()
    assert "Mara" in opening.narration
    assert "read as: rescue Mara" in opening.notice
    assert "of the Iron Tithe" in opening.notice
    for _ in range(4):
        game.play("conclude how='Walk on'")
    state = game.campaign.state
    assert state.character("mara-c5").place == state.at("Storyline:story").chapters[-1].places[-1]


def test_a_game_with_no_goal_offers_three():
    game = session(adventure="wasteland")
    assert [each.label[:9] for each in game.opening().options[:3]] == ["New goal:"] * 3
    assert "chapter" in kinds(game.play("1"))
    assert not [each for each in game.options if each.label.startswith("New goal")]


def test_a_new_goal_replaces_the_story():
    game, _ = story()
    report = game.play("/goal Defend Millbrook against the Rust Saints")
    assert "Millbrook" in report.narration
    assert [each.status for each in report.view.quests] == ["open", "failed"]
    assert game.play("/undo").view.goal == GOAL


def test_a_written_adventure_only_remembers_a_goal():
    report = session().play("/goal Open a bakery")
    assert "chapter" not in kinds(report)
    assert "Juno's goal: Open a bakery" in report.view.facts


def test_the_proof_finds_a_chapter_that_hangs_on_a_roll_or_a_person():
    game, _ = story(Novelist(), context=32_000)
    compiled = game.campaign.last.steps[0].fields["compiled"]
    catalogue = game.campaign.state.content.catalogue
    assert not flaws(Compiled.model_validate(compiled), catalogue)
    del compiled["adventure"]["features"]["ruts-c1"], compiled["adventure"]["people"]["bo-c1"]
    assert flaws(Compiled.model_validate(compiled), catalogue) == [
        "It cannot be finished if Ada is dead and every roll fails.",
        "The way to the last place has fewer than 3 sources.",
    ]


def test_a_drafted_story_is_an_ordinary_adventure_that_can_be_won(tmp_path):
    path = tmp_path / "mara.toml"
    command = ["adventure", "draft", str(path), "--goal", GOAL, "--seed", "3"]
    assert CliRunner().invoke(app, command).exit_code == 0
    adventure, findings = examine(path)
    assert not findings
    assert "Mara" in [each.name for each in adventure.people.values()]
    veteran = content.character("ox", "special").model_copy(update={"level": 8})
    assert play(adventure, Trial(1, veteran)).result == "ending"
    assert "already exists" in CliRunner().invoke(app, command).output
