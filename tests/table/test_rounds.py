"""Resolving posts: whose turn comes when, held actions, advance rolls and undo."""

import re

import pytest

from agent.table.verify_dice import verify_posts
from rules.state import Dice
from tests.table.tables import attacks, intent, rolls, run, start, who


def fight(*foes, rules="special"):
    foes = foes or ("foe raider x2 hp=500",)
    return start("add juno", "add pell", "set party max-hp 500", *foes, "fight", rules=rules)


def dice_rolled(game):
    return game.campaign.state.get(Dice, "dice").open


def verified(game):
    run(game, "scene", "publish")
    return verify_posts("\n".join(map(game.render, game.posts))).sound


def test_nothing_is_rolled_until_the_overseer_resolves():
    game = fight()
    before = game.campaign.last.state_hash
    run(game, "Juno: shoots raider 1", "absent Pell", "Raider 1: attack Pell", "status", "draft")
    assert (game.campaign.last.state_hash, dice_rolled(game)) == (before, 0)


def test_players_go_as_entered_and_then_the_foes():
    game = fight()
    run(game, "Raider 2: attack Juno", "Raider 1: attack Pell")
    run(game, "Pell: shoot raider 2", "Juno: shoot raider 1", "dice Pell 20", "dice Juno 20")
    assert attacks(run(game, "resolve")) == [
        ("Pell", "Raider 2"), ("Juno", "Raider 1"), ("Raider 1", "Pell"), ("Raider 2", "Juno"),
    ]  # fmt: skip
    assert game.board.stages[0].round == 2


def test_under_2d6_everyone_goes_by_dexterity():
    game = fight("foe Scar hp=500 dexterity=9", rules="2d6")  # Juno has 10, and Pell 8
    report = run(game, "Pell: shoot Scar", "Juno: shoot Scar", "resolve")
    assert [name for name, _ in attacks(report)] == ["Juno", "Scar", "Pell"]


def test_it_waits_for_a_missing_player_until_told_not_to():
    game = fight()
    run(game, "Juno: wait", "default Pell takes cover")
    assert "Pell" in game.play("resolve").refusal.message
    run(game, "resolve anyway")
    assert who(game, "Pell").in_cover


def test_the_overseer_can_stop_before_the_foes():
    game = fight()
    assert not attacks(run(game, "Juno: wait", "Pell: wait", "resolve players"))
    report = run(game, "Raider 1: wait", "Raider 2: attack Juno", "resolve")
    assert attacks(report) == [("Raider 2", "Juno")]


@pytest.mark.parametrize(
    ("post", "target"),
    [
        ("She fires at Raider 1.", "Raider 2"),
        ("She fires at Raider 1. If he is already dead, she shoots Raider 3.", "Raider 3"),
    ],
)
def test_an_attack_on_the_fallen_goes_to_the_fallback(post, target):
    game = fight("foe raider x3 hp=1")
    report = run(game, "Pell: shoot raider 1", "dice Pell 1", f"Juno: {post}", "resolve")
    assert attacks(report)[:2] == [("Pell", "Raider 1"), ("Juno", target)]


@pytest.mark.parametrize(
    "post", ["If Raider 2 attacks, she fires.", "Juno holds her fire until Raider 2 attacks."]
)
def test_a_held_action_comes_just_before_what_sets_it_off(post):
    game = fight()
    run(game, f"Juno: {post}", "dice Juno 20", "Pell: wait")
    report = run(game, "Raider 1: attack Pell", "Raider 2: attack Pell", "resolve")
    assert attacks(report) == [("Raider 1", "Pell"), ("Juno", "Raider 2"), ("Raider 2", "Pell")]


def test_a_held_action_that_is_not_set_off_gives_way_to_its_alternative():
    game = fight()
    run(game, "Juno: If Raider 2 runs, she fires; otherwise she takes cover.", "Pell: wait")
    report = run(game, "resolve")
    assert "Juno" not in dict(attacks(report))
    assert who(game, "Juno").in_cover
    assert game.board.stages[0].round == 2


def test_only_the_overseer_can_judge_some_conditions():
    game = fight()
    run(game, "Juno: If the bell rings, she shoots Raider 2.", "Pell: wait")
    assert "trigger Juno" in intent(game, "Juno").doubts[0]
    assert attacks(run(game, "trigger Juno", "resolve"))[0] == ("Juno", "Raider 2")


def test_a_standoff_ends_when_he_draws():
    game = start("add juno", "add pell", "npc Doc like=guard hp=500 pronoun=he")
    run(game, "Juno: She watches Doc. If he draws, she fires.", "dice Juno 20")
    report = run(game, "Doc: attack Pell", "resolve")
    assert attacks(report) == [("Juno", "Doc"), ("Doc", "Pell")]
    assert intent(game, "Pell").source == "awaited"


def test_a_fight_that_breaks_out_stops_before_any_unseen_action():
    game = start("add juno", "add pell", "foe raider hp=500", "Juno: shoot the raider")
    assert attacks(run(game, "dice Juno 20", "resolve")) == [("Juno", "raider")]
    assert [each.name for each in game.board.stages[0].intents] == ["Pell", "raider"]


@pytest.mark.parametrize("rules", ["special", "2d6"])
def test_a_player_is_held_to_a_roll_made_in_advance(rules):
    game = fight(rules=rules)
    promised = rolls(run(game, "advance Pell shoots raider 1"))
    assert who(game, "Raider 1").hp == 500
    for line in ("Pell: takes cover", "advance Pell", "absent Pell", "dice Pell 1"):
        assert game.play(line).refusal.code == "held-to-it"
    assert "Rolled in advance, and held" in run(game, "check Pell luck", "publish").text
    for _ in range(2):  # an undo does not let them off
        report = run(game, "Juno: shoots raider 2", "resolve")
        assert [e.roll for e in report.events if e.roll and e.who.name == "Pell"] == promised
        run(game, "undo")
    run(game, "resolve")
    assert verified(game)


def test_letting_a_player_off_voids_the_dice_in_public():
    game = fight()
    post = run(game, "advance Juno shoots raider 1", "cancel Juno", "draft").text
    assert "Void (rolled in advance, not needed): Juno, Small Guns: #1" in post
    assert "Juno is let off" in post
    assert verified(game)


def test_undo_puts_the_posts_back_and_never_reuses_a_number():
    game = fight()
    run(game, "Juno: shoot raider 1 twice", "absent Pell")
    before = game.board
    first = [n for roll in rolls(run(game, "resolve")) for n in roll.numbers]
    run(game, "publish", "ruling Cover is cover.", "undo")
    assert (game.board.stages, game.board.rulings) == (before.stages, ("Cover is cover.",))
    second = [n for roll in rolls(run(game, "resolve")) for n in roll.numbers]
    assert first + second == list(range(1, dice_rolled(game) + 1))
    void = re.findall(r"Void \(undone\).*#(\d+)", run(game, "draft").text)
    assert list(map(int, void)) == first
    assert verified(game)


def test_undo_goes_back_no_further_than_the_scene():
    game = start("add juno", "roll d6", "scene", "roll d6", "roll d6", "undo", "undo")
    assert game.play("undo").refusal.code == "nothing-to-undo"
    assert rolls(run(game, "roll d6"))[0].numbers == (3,)


def test_undoing_a_foe_takes_its_orders_with_it():
    game = start("add juno", "foe Scar", "Scar: attack Juno", "Juno: If Scar moves, she fires.")
    run(game, "undo")
    assert not game.board.stages[0].intents


def test_physical_dice_are_used_and_a_wrong_one_changes_nothing():
    game = fight()
    run(game, "Juno: shoot raider 1 twice", "Pell: wait", "dice Juno 21")
    assert game.play("resolve").refusal.code == "bad-die"
    first, second, *_ = rolls(run(game, "dice Juno 20 20", "resolve"))
    assert first.faces == second.faces == (20,)
    assert first.numbers == (None,)


def test_a_split_party_fights_and_explores_apart():
    game = start("add juno", "add pell", "place the mill", "move Pell to the mill")
    run(game, "foe raider hp=500", "fight", "Pell: Pell picks the lock on the door.")
    report = run(game, "resolve")
    assert [roll.check.name for roll in rolls(report)] == ["Lockpick"]
    assert "Waiting for Juno" in report.notes[0]
    assert [(stage.name, stage.round) for stage in game.board.stages] == [
        ("open ground", 1), ("the mill", None),
    ]  # fmt: skip


def test_a_party_that_all_sleep_passes_one_night():
    game = start("add juno", "add pell", "Juno: sleep", "Pell: sleep", "resolve")
    assert game.board.clock.startswith("Day 2")


@pytest.mark.parametrize("rules", ["special", "2d6"])
def test_a_fight_on_defaults_runs_to_its_end(rules):
    game = start("add juno", "add ox", "foe thug", "foe wild dog", "fight ambush", rules=rules)
    for _ in range(30):
        if game.board.stages[0].round is not None:
            run(game, "resolve anyway", "publish")
    assert game.board.stages[0].round is None
    assert verified(game)


def test_a_bundled_adventure_opens_for_the_first_character():
    game = start("add juno", "add ox", adventure="the-last-pump")
    state = game.campaign.state
    assert state.content.adventure.opening.strip()[:40] in game.draft.narration
    assert state.game.open_quests
    assert {each.place for each in state.party} == {state.content.adventure.start}
    there = state.site(state.content.adventure.start).exits[0].to
    report = run(game, f"Juno: go to={there}", f"Ox: go to={there}", "resolve")
    assert report.text.endswith("Ox follows.")
