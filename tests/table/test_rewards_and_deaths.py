"""Loot, caps and XP; proposals for foes; and overruling a death."""

import pytest

from agent import replay
from agent.campaign import transcript_files
from tests.table.tables import attacks, run, start, who

KILL = ("Juno: shoot Scar", "dice Juno 1 20", "Ox: wait", "resolve")


def duel(*more):
    scar = "foe Scar like=raider hp=1 armour=leathers caps=30 pronoun=he"
    return start("add juno", "add ox", "set party max-hp 99", scar, *more, "fight", "publish")


def test_gifts_are_told_as_a_person_would_tell_them():
    game = start("add juno", "add ox", "give party 50 xp", "give Juno 2 stimpaks", "give Ox 9caps")
    assert game.draft.gains == (
        "Juno and Ox each earn 50 XP.", "Juno gets two stimpaks.", "Ox gets 9 caps.",
    )  # fmt: skip
    assert "each earn 100 XP and reach level 1." in run(game, "give party 50 xp", "draft").text
    assert not game.draft.overrides


def test_a_called_check_is_told_as_what_was_done():
    told = run(start("add juno", "check Juno lockpick dice=1"), "narrate").text
    assert "lock" in told and "check" not in told


def test_loot_is_listed_and_handed_out():
    game = duel()
    run(game, *KILL)
    assert game.draft.status[-1].startswith("On the ground: ")
    assert run(game, "loot party caps").text == "Juno and Ox each get 15 caps."
    run(game, "loot Ox leathers", "loot Juno")
    assert not game.board.stages[0].ground
    assert game.play("loot Juno").refusal.code == "not-here"


def test_foes_spread_their_attacks():
    game = start("add juno", "add pell", "add ox", "foe raider x6", "fight")
    proposed = (each for each in game.board.stages[0].intents if each.source == "proposed")
    targets = sorted(each.steps[0].fields["target"] for each in proposed)
    assert targets == sorted(["pc-juno", "pc-pell", "pc-ox"] * 2)


def test_a_foe_that_was_to_close_in_attacks_whoever_charges_it():
    game = start("add ox", "foe wild dog hp=99", "fight", "Ox: attack the dog")
    assert ("wild dog", "Ox") in attacks(run(game, "resolve"))


@pytest.mark.parametrize("others", [(), ("foe wild dog hp=99", "Wild dog: move wait")])
def test_overruling_a_death_puts_right_what_followed(others, tmp_path):
    game = duel(*others)
    before = who(game, "Scar")
    run(game, *KILL)
    told = game.draft
    assert "Scar dies" in game.render() and who(game, "Juno").xp
    run(game, "set Scar hp 5")
    now = who(game, "Scar")
    assert (now.hp, now.weapon, now.armour, now.caps) == (5, before.weapon, "leathers", 30)
    assert (who(game, "Juno").xp, game.draft.gains, game.board.stages[0].ground) == (0, (), {})
    assert game.board.stages[0].round == 2
    assert "dies" not in game.render() and game.draft.narration != told.narration
    run(game, "undo")
    assert game.draft == told
    run(game, "set Scar hp 1", *KILL)
    assert game.draft.gains == told.gains
    (path := tmp_path / "t.jsonl").write_text(
        "".join(transcript_files.lines(game.campaign)), "utf-8"
    )
    assert replay.replay(path) is None


def test_what_cannot_be_put_right_is_said():
    game = duel()
    notes = " ".join(run(game, *KILL, "loot Ox leathers", "publish", "set Scar dead no").notes)
    assert "picked up the leathers keeps it" in notes and "the post that told of it" in notes
    assert "lose" in game.draft.gains[0] and "not dead after all" in game.draft.overrides[0]
