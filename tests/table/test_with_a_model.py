"""A scripted model reads posts and drafts narration, through the real client."""

import pytest

from agent import replay
from agent.campaign import transcript_files
from agent.table import Table
from tests.model_server import ModelServer, calls, error
from tests.table.tables import commands, intent, run, start

POST = "Juno has had quite enough of him. She introduces Scar to her little friend."
SHOT = {
    "sentence": "She introduces Scar to her little friend.",
    "action": "attack",
    "target": "Scar",
}


@pytest.fixture(scope="module")
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def game(server):
    server.requests.clear()
    plain = start("add juno", "add ox", "foe Scar hp=99 pronoun=he", "set Scar hp 90", "fight")
    run(plain, "give Juno stimpak", "narrate Dust, and more dust.", "publish")
    return Table(plain.campaign, server.settings())


def reading(*deeds):
    return calls(("read-post", {"deeds": deeds}))


def test_a_post_becomes_validated_calls_and_nothing_is_rolled(game, server, tmp_path):
    before = game.campaign.last.state_hash
    server.script(
        reading(SHOT | {"target": "Zed"}), reading(SHOT | {"mode": "twice", "limb": None})
    )
    run(game, f"Juno: {POST}")
    read = intent(game, "Juno")
    assert commands(game, "Juno") == ["attack scar mode=twice"]
    assert read.by_model and not read.doubts
    assert read.steps[0].said == SHOT["sentence"]
    assert "Nobody here is called 'Zed'" in server.requests[1]["messages"][-1]["content"]
    assert game.campaign.last.state_hash == before
    run(game, "Ox: move wait", "Scar: shoots Ox, laughing all the while as he does so", "resolve")
    assert len(server.requests) == 2
    (path := tmp_path / "t.jsonl").write_text(
        "".join(transcript_files.lines(game.campaign)), "utf-8"
    )
    assert replay.replay(path) is replay.replay(path, reread=True) is None


def test_the_model_cannot_vouch_for_itself(game, server):
    server.script(
        reading({"action": "use", "item": "stimpak", "target": "Scar", "sentence": "Heal"})
    )
    run(game, f"Juno: {POST}")
    assert "no words of the post" in intent(game, "Juno").doubts[1]
    assert game.play("resolve anyway").refusal.code == "needs-yes"


def test_a_post_is_still_read_when_the_model_fails(game, server):
    server.script(error(400))
    report = run(game, "Juno: Juno has had quite enough of him, so she fires at Scar.")
    assert "read without it" in report.notes[0]
    assert commands(game, "Juno") == ["attack target=scar"]


def test_a_draft_follows_the_overseers_tone_and_must_be_true(game, server):
    run(game, "Juno: shoot Scar", "dice Juno 20", "Ox: move wait", "Scar: move wait", "resolve")
    stock, true = game.draft.narration, "Juno fires at Scar and misses. Dust, as ever."
    server.script(*["Juno's bullet kills Scar, and he falls dead."] * 2)
    assert "fact check" in game.play("retell").refusal.message
    assert game.draft.narration == stock
    server.script(true)
    run(game, "retell")
    assert game.draft.narration == true
    assert "Dust, and more dust." in server.requests[-1]["messages"][-1]["content"]
    run(game, "undo")
    assert not game.draft.narration
