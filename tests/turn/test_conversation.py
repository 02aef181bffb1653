"""What a model is sent. Every reply here is scripted."""

import json
from itertools import pairwise

import pytest

from agent.model import chat_api
from agent.model.portable_requests import portable
from agent.model.settings import Settings
from agent.solo.session import MAX_LINE, Session
from rules.state import Story
from tests.sessions import MOOD, UNFORESEEN, Scripted, call, session

REPLY_ROOM = 400


def size(request):
    """A count that shares nothing with ours: English and JSON run to over 3.5 bytes a token."""
    body = chat_api.body("scripted", portable(request), None)
    return len(json.dumps([body["messages"], body["tools"]], ensure_ascii=False).encode()) / 3.6


def pace(game, turns):
    for _ in range(turns // 2):
        game.play("go office")
        game.play("go platform")


def test_the_conversation_only_grows_between_rare_restarts():
    model = Scripted()
    game = session(model)
    for _ in range(10):
        model.replies.append(call("go", to="office"))
        game.play(UNFORESEEN)
        game.play("go platform")
    pairs = list(pairwise(model.requests))
    assert all((a.messages[0], a.tools) == (b.messages[0], b.tools) for a, b in pairs)
    restarts = [b for a, b in pairs if b.messages[: len(a.messages)] != a.messages]
    assert 0 < len(restarts) <= 3


@pytest.mark.parametrize("filler", ["and so on ", "x7!q", "廃土", "🎲"])
def test_every_request_fits_the_context(filler):
    wishes = dict.fromkeys(Story.model_fields, (filler * 2000)[:2000])
    model = Scripted()
    game = session(model, "the-last-pump", story=Story(**wishes))
    line = (UNFORESEEN + " " + filler * MAX_LINE)[:MAX_LINE]
    for number in range(8):
        model.replies += [call("go", to="x" * 3000), call("search"), f"{MOOD} " * 55]
        game.play(line)
        model.replies.clear()
        game.play(f"/remember {number} {filler * 60}"[:240])
        game.play(str(number % 3 + 2))
    game.play(f"/retell {line}"[:MAX_LINE])
    assert max(map(size, model.requests)) <= 4096 - REPLY_ROOM


def test_each_call_has_its_result():
    model = Scripted([call("take", item="key"), call("go", to="office")], MOOD, call("fly"))
    game = session(model)
    for line in (UNFORESEEN, UNFORESEEN, "go platform"):
        game.play(line)
    messages = model.requests[-1].messages
    called = [each.id for message in messages for each in message.calls]
    assert len(called) == 3 and called == [m.call_id for m in messages if m.role == "tool"]


@pytest.mark.parametrize("context", [4096, 32_000])
def test_no_secret_trap_or_seed_is_ever_sent(context):
    model = Scripted()
    game = session(model, seed="a-very-private-seed", context=context)
    game.play("/dice 20")
    shown = [game.play(line) for line in ("search", "talk to Ruth", UNFORESEEN, "any traps about?")]
    everything = "".join(each.model_dump_json() for each in model.requests)
    everything += json.dumps([report.as_json() for report in shown])
    assert "came on foot" in everything
    for hidden in ("derailed", "tripwire", "a-very-private-seed"):
        assert hidden not in everything


def test_the_players_story_is_in_every_request():
    model = Scripted()
    game = session(model, story=Story(tone="wry", avoid="spiders"))
    pace(game, 40)
    assert all("Topics to avoid: spiders" in r.messages[0].content for r in model.requests)


def test_a_promise_of_turn_5_is_sent_on_turn_500_to_another_model():
    promise = call("note", text="Juno promised Ruth a timetable.", about="Ruth", promise=True)
    game = session(Scripted())
    pace(game, 4)
    game.model.replies.append(promise)
    assert game.play(UNFORESEEN).turn == 5
    game.model = None
    game.play("go office")
    while game.campaign.last.turn < 499:
        game.play("rest hours=1")
    model = Scripted()
    assert Session(game.campaign, Settings(), model).play("go platform").turn == 500
    assert "promised Ruth a timetable" in model.sent


def test_what_was_only_said_in_prose_is_recalled():
    model = Scripted("Somewhere a loose semaphore arm squeaks.")
    game = session(model)
    game.play("take the key")
    pace(game, 60)
    assert "semaphore" not in model.sent
    game.play("I hum along with that old semaphore")
    assert "semaphore arm squeaks" in model.sent


def test_the_dead_stay_dead():
    game = session()
    while not game.view.place.people[0].dead:
        game.play("/dice 1 1")
        assert game.play("attack ruth mode=aimed").events
    game.play("go office")
    for _ in range(200):
        game.play("rest hours=1")
    lie = '"Welcome back," says Ruth.'
    game.model = model = Scripted(lie)
    assert lie not in game.play("I call out to Ruth in a sing-song voice").narration
    assert "Ruth" in model.requests[0].messages[-1].content.partition("The player")[0]
    game.model = None
    game.play("go platform")
    for line in ("talk person=ruth", "trade how=buy person=ruth item=rope"):
        assert game.play(line).refusal


def test_undone_turns_leave_the_conversation():
    model = Scripted("A magpie watches from the gutter.")
    game = session(model)
    for line in ("take the key", "/undo", "I look for that magpie among the gutters"):
        game.play(line)
    assert "magpie watches" not in model.sent
