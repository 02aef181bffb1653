"""Nothing secret or hidden reaches a post, a draft, an export for players or a model."""

import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.table.post_markup_styles import render
from agent.table.verify_dice import verify_posts
from agent.ui import campaign_export_formats
from rules.overseer import SetField
from tests.table.tables import Listening, attacks, run, start, who

EXAMPLES = int(os.environ.get("OVERSEER_TEST_EXAMPLES", "6"))
SECRETS = ("sniper", "zealot", "crypt", "treachery", "noonday", "gambling", "minigun")
SETUP = [
    "add juno", "add ox", "set party max-hp 300", "foe raider hp=300", "place crypt", "roll d6",
    "scene", "foe Sniper hidden=yes weapon=minigun", "foe Zealot at=crypt",
]  # fmt: skip
# A tuple is a secret that is let out, and then taken back before anything is posted.
MOVES = [
    "fight", "fight ambush", "resolve anyway", "resolve players anyway", "undo", "undo", "publish",
    "scene", "retell", "rest 1", "set Raider hp 0", "set Raider hp 9", "foe Sniper hidden",
    "Juno: Juno squints into the dark for a long while, and then she fires at whatever moves.",
    "Ox: Ox has a bad feeling, so he turns about and throws his machete at the Sniper.",
    "roll 1d20 secret treachery", "roll secretly d6 treachery", "roll d6 treachery (secret)",
    "check Juno gambling secret", "check party secret gambling", "check Sniper sneak",
    "check Zealot luck", "give Juno Noonday secret", "give Sniper rope", "take Sniper minigun",
    "give Zealot 9 caps", "set Sniper hp 3", "set Sniper hp 0", "set Zealot hp 0",
    "set Zealot hp 5",
    "move Sniper to crypt", "remove Sniper", "Zealot: move wait", "advance Sniper attack Juno",
    "Sniper: if juno moves: attack target=pc-juno", "absent Sniper", "absent Zealot",
    ("unhide Sniper", "check Sniper luck", "fight", "resolve anyway", "retell"),
    ("Sniper: attack Ox", "resolve anyway", "retell"),
]  # fmt: skip


def let_out_and_take_back(game, lines):
    asked, last = len(game.model.requests), game.campaign.last.number
    for line in lines:
        game.play(line)
    while (turn := game.campaign.last_turn()) and turn.number > last:
        run(game, "undo")
    game.play("cancel Sniper")
    del game.model.requests[asked:]


@settings(max_examples=EXAMPLES, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(MOVES), min_size=6, max_size=14))
def test_no_order_of_commands_lets_a_secret_out(moves):
    game = start(*SETUP)
    game.model, shown = Listening(lambda: game.draft.narration), []
    for move in moves:
        game.play(move) if isinstance(move, str) else let_out_and_take_back(game, move)
        shown.append(game.draft.model_dump_json())
    shown += [render(post, "discord") for post in game.posts]
    shown += [
        "".join(campaign_export_formats.export(game.campaign, form))
        for form in ("markdown", "bbcode")
    ]
    shown += [each.model_dump_json(exclude={"tools"}) for each in game.model.requests]
    for secret in (*SECRETS, game.campaign.state.dice.seed):
        assert secret not in " ".join(shown).lower()


def test_a_hidden_foe_strikes_first_and_an_undo_hides_it_again():
    game = start("add juno", "set Juno max-hp 300", "foe raider hp=300", "foe Sniper hidden")
    assert "Sniper" not in run(game, "fight", "publish").text
    report = run(game, "Sniper: attack Juno", "Juno: shoot raider", "resolve")
    assert attacks(report)[0] == ("Sniper", "Juno")
    assert "Sniper" in " ".join(game.draft.status)
    assert "Sniper" not in run(game, "undo", "draft").text
    run(game, "scene", "publish")
    assert verify_posts("\n".join(map(game.render, game.posts))).sound


@pytest.mark.parametrize("rules", ["special", "2d6"])
def test_a_hidden_foe_can_open_a_fight(rules):
    game = start("add juno", "set Juno max-hp 300", "foe Sniper hidden=yes", rules=rules)
    assert "hidden" in game.play("fight").refusal.message
    assert attacks(run(game, "Sniper: attack Juno", "resolve")) == [("Sniper", "Juno")]
    assert not who(game, "Sniper").hidden


def test_a_foe_that_the_first_release_hid_stays_hidden():
    game = start("add juno", "foe raider", "foe Sniper")
    draft, sniper = game._draft(), who(game, "Sniper").id
    draft.do(SetField(kind="character", id=sniper, field="hidden", value="yes", secret=True))
    game._save("set Sniper hidden yes secret", draft)
    assert "Sniper" not in run(game, "fight", "resolve anyway", "draft").text
