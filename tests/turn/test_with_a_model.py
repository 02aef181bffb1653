"""A turn with a model. Every reply here is scripted."""

import pytest

from agent.campaign import saved_campaigns, transcript_files
from agent.model.request_types import Cancelled, ModelError, Rejected, ToolCall
from agent.solo.session import Session
from tests.model_server import ModelServer, calls, error
from tests.sessions import MOOD, UNFORESEEN, Scripted, Watcher, call, carried, kinds, session

STUNT = call(
    "improvise", what="climb the clock", skill="climb", success="salvage", failure="hazard"
)


@pytest.mark.parametrize(
    ("line", "replies", "expected"),
    [
        ("1", [], 1),
        ("take item=brass-key", [], 1),
        ("take the key", [], 1),
        (UNFORESEEN, [call("take", item="key")], 2),
        ("/sheet", [], 0),
        ("/undo", [], 0),
    ],
)
def test_model_calls_a_turn(line, replies, expected):
    model = Scripted(*replies)
    assert session(model).play(line).model_calls == len(model.requests) == expected


def test_an_unforeseen_action_is_ruled_on_once_the_player_agrees():
    game = session(Scripted(STUNT))
    asked = game.play(UNFORESEEN)
    assert not asked.events and asked.turn == 0
    assert "%" in asked.narration and "fails" in asked.narration
    assert [option.command for option in asked.options[:2]] == ["yes", "no"]
    assert "improvised" in kinds(game.play("Yes please"))


@pytest.mark.parametrize("answer", ["no", "2", "n"])
def test_a_stunt_can_be_called_off(answer):
    game = session(Scripted(STUNT))
    game.play(UNFORESEEN)
    report = game.play(answer)
    assert report.turn == 0 and "yes" not in [option.command for option in report.options]


@pytest.mark.parametrize(
    ("answer", "place"),
    [
        ("Go ahead. Then go north", "office"),
        ("yes and then go north", "office"),
        ("yeah go ahead and do it", "platform"),
        ("ok, do it!", "platform"),
        ("Fine, go ahead.", "platform"),
        ("yes, but not yet", None),
    ],
)
def test_a_yes_may_go_on_but_may_not_hedge(answer, place):
    game = session(Scripted(STUNT))
    game.play(UNFORESEEN)
    report = game.play(answer)
    assert (report.view.place.id if "improvised" in kinds(report) else None) == place


def test_a_refused_flourish_stops_nothing_and_each_call_gets_its_own_result():
    praise = call("reward", why="Such juggling")
    model = Scripted([praise, praise, call("go", to="office"), call("go", to="moon"), STUNT])
    assert session(model).play(UNFORESEEN).view.place.id == "office"
    results = [m.content.split()[0] for m in model.requests[-1].messages if m.role == "tool"]
    assert results == ["Done.", "Refused:", "Done.", "Refused:", "Not"]


def test_caps_can_be_given_away_but_not_overdrawn():
    game = session()
    assert game.play("trade how=give person=ruth item=caps count=5").view.sheet.caps == 45
    assert game.campaign.state.character("ruth").caps >= 105
    assert game.play("trade how=give person=ruth item=caps count=46").refusal.code == "too-poor"


def test_confirming_can_be_switched_off():
    game = session(Scripted(STUNT))
    game.play("/confirm off")
    assert "improvised" in kinds(game.play(UNFORESEEN))


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (ToolCall(id="1", name="take", arguments='{"item": '), "one JSON object"),
        (call("give_caps", amount=500), "no such tool"),
        (call("take", item="key", roll=20), "roll"),
        (call("forget", fact="1"), "no such tool"),
        (call("take", item="minigun"), "minigun"),
        ([call("take", item="key"), call("attack", target="ruth", damage=99)], "damage"),
    ],
)
def test_a_bad_call_changes_nothing_and_goes_back_with_its_reason(bad, reason):
    model = Scripted(bad, call("go", to="office"))
    report = session(model).play(UNFORESEEN)
    assert reason in model.requests[1].messages[-1].content
    assert report.state_hash == session().play("go office").state_hash


def test_repairs_are_bounded():
    report = session(Scripted(*[call("fly")] * 20)).play(UNFORESEEN)
    assert report.model_calls == 3 and report.narration and report.turn == 0


def test_a_refusal_can_be_told_in_the_models_words():
    decline = call("decline", reason="You pat your pockets, and come up empty.")
    report = session(Scripted(call("use", item="minigun"), decline)).play(UNFORESEEN)
    assert report.refusal and report.narration.startswith("You pat") and report.turn == 0


@pytest.mark.parametrize(
    ("tool", "field", "code"), [("decline", "reason", "impossible"), ("answer", "text", None)]
)
def test_a_model_may_decline_or_answer(tool, field, code):
    model = Scripted(call(tool, **{field: "There are no oranges this far north."}))
    report = session(model).play(UNFORESEEN)
    assert report.narration == "There are no oranges this far north."
    assert (report.refusal and report.refusal.code, report.turn) == (code, 0)


def test_prose_in_place_of_a_call_is_never_shown():
    model = Scripted("You stroll off down the line, juggling.")
    report = session(model).play(UNFORESEEN)
    assert model.requests[0].must_call and "stroll" not in report.narration


@pytest.mark.parametrize(
    ("line", "replies"),
    [
        (UNFORESEEN, [call("go", to="office", then="juggle like a fool")]),
        (UNFORESEEN, [[call("go", to="office"), call("take", item="oranges")]]),
    ],
)
def test_what_is_to_be_done_on_arriving_is_read_in_the_new_scene(line, replies):
    model = Scripted(*replies, call("improvise", what="Juggle", difficulty="trivial"))
    game = session(model)
    report = game.play(line)
    assert [step.verb for step in game.campaign.last.steps] == ["go", "improvise"]
    assert f"Place: {report.view.place.name}" in model.requests[-2].messages[-1].content


def test_a_note_made_while_narrating_is_kept_and_the_turn_is_told():
    game = session(Scripted([call("note", text="The key is warm."), call("go", to="office")]))
    start = game.campaign.last.state_hash
    report = game.play("take the key")
    assert (report.narration, report.turn, report.view.place.id) == (MOOD, 1, "platform")
    assert "The key is warm." in game.play("/memory").narration
    assert game.play("/undo").state_hash == start


def test_a_rejected_conversation_is_rebuilt_from_the_log_once():
    model = Scripted(MOOD, Rejected("Bad history."), "A heron watches.")
    game = session(model)
    game.play("take the key")
    assert game.play("drop the key").narration == "A heron watches."
    assert [each.role for each in model.requests[-1].messages] == ["system", "user"]


def test_the_narrator_is_named_with_why_and_can_be_retried():
    game = session(Scripted(ModelError("It is down.")))
    assert game.play("take the key").narrator == ("scripted", "It is down.")
    assert "It is down." in str(game.play("/sheet").narrator)
    retried = game.play("/retry")
    assert (retried.narration, str(retried.narrator)) == (MOOD, "scripted")


def test_a_cancel_reaches_the_request_of_this_turn_only():
    class Cancelling(Scripted):
        def complete(self, request, allowance, listener=None):
            self.requests.append(allowance.cancelled.is_set())
            game.cancel()
            assert allowance.cancelled.is_set()
            raise Cancelled

    game = session(Cancelling())
    assert "brass-key" in carried(game.play("take the key"))
    game.play("go north")
    assert game.model.requests == [False, False]


def test_calls_after_a_refused_one_are_not_made():
    model = Scripted([call("take", item="key"), call("take", item="moon"), call("go", to="office")])
    report = session(model).play(UNFORESEEN)
    assert "brass-key" in carried(report) and report.view.place.id == "platform"
    assert "rest of your plan" in report.narration


def test_a_question_is_never_an_action_whatever_the_model_sends():
    report = session(Scripted(call("attack", target="ruth"))).play(
        "would Ruth mind a ballad, I wonder?"
    )
    assert report.turn == 0 and report.narration


@pytest.mark.parametrize(
    "lie",
    [
        "You roll a natural 20!",
        "Your shot hits the raider square in the chest.",
        "The raider falls dead.",
        "You deal 47 damage.",
    ],
)
def test_a_contradiction_is_never_shown(lie):
    model, watcher = Scripted(), Watcher()
    game = session(model)
    game.play("go east")
    game.play("/dice 19")
    model.replies.append(f"{MOOD} {lie} Then it rains.")
    report = game.play("attack raider mode=aimed", watcher)
    assert watcher.prose == report.narration
    assert report.narration.startswith(MOOD)
    assert lie not in report.narration and "rains" not in report.narration
    game.play("move how=wait")
    assert lie not in model.sent


@pytest.mark.parametrize(
    ("reply", "hidden"),
    [
        (f"{MOOD}\nExits: north; east", "Exits"),
        (f"{MOOD} **Ways for clock:** climb = Climb it", "Ways for"),
        (f"{MOOD} NARRATE.", "NARRATE"),
        ("ering in the gloom.", "gloom"),
        (f"{MOOD} " + "A long wind moves over the roof. " * 2, "roof. A long"),
    ],
)
def test_a_muddled_reply_is_neither_shown_nor_kept_as_an_example(reply, hidden):
    model = Scripted(reply, reply)
    game = session(model)
    report = game.play("take the key")
    assert hidden not in report.narration and "key" in report.narration
    game.play("go north")
    examples = [m.content for m in model.requests[-1].messages if m.role == "assistant"]
    assert examples and hidden not in " ".join(examples)


def test_a_short_sentence_may_come_twice():
    reply = "Drip. Drip. Remember: the place is old."
    assert session(Scripted(reply)).play("take the key").narration == reply


def test_an_answer_that_hands_out_goods_is_not_shown():
    report = session(Scripted("You find a minigun and 500 caps.")).play(UNFORESEEN)
    assert "500" not in report.narration and report.view.sheet.caps == 50


@pytest.mark.parametrize("fault", [ModelError("It is down."), KeyboardInterrupt()])
def test_when_the_model_fails_the_turn_finishes_with_one_notice(fault):
    game = session(Scripted(fault, fault))
    first, second = game.play("take the key"), game.play("walk north like a duchess")
    assert "brass-key" in carried(first) and "key" in first.narration
    assert "built-in" in first.notice and not second.notice


def test_the_outcome_is_on_disk_before_the_model_narrates():
    class Peeking(Scripted):
        def next_reply(self, request):
            self.saved = saved_campaigns.load("peek").last
            return MOOD

    model = Peeking()
    report = session(model, name="peek").play("pick the lock")
    assert model.saved.state_hash == report.state_hash and model.saved.narration
    assert saved_campaigns.load("peek").last.narration == report.narration


def test_a_retelling_takes_a_note_and_replaces_what_is_remembered():
    model = Scripted("A magpie watches from the gutter.", "A heron watches from the gutter.")
    game = session(model)
    told = game.play("take the key")
    retold = game.play("/retell with a wading bird")
    assert "with a wading bird" in model.sent and retold.state_hash == told.state_hash
    assert game.campaign.recall("magpie heron", 5, 99) == ["A heron watches from the gutter."]


def test_escapes_in_a_models_prose_are_stripped():
    report = session(Scripted("The wind \x1b[2Jgets up.\x07")).play("take the key")
    assert report.narration == "The wind [2Jgets up."


def test_a_whole_turn_through_the_real_client_leaves_no_key_behind():
    key = "sk-scripted-0123456789"
    with ModelServer(calls(("take", {"item": "key"})), MOOD, error(401, key)) as server:
        game = Session(session().campaign, server.settings(api_key=key))
        report = game.play(f"{UNFORESEEN}, muttering {key}")
        failed = game.play("go north")
    assert (report.narration, report.model_calls) == (MOOD, 2)
    assert failed.notice and failed.view.place.id == "office"
    assert key not in "".join(transcript_files.lines(game.campaign))


def test_a_deed_that_the_model_only_talks_about_is_still_done():
    model = Scripted(MOOD)
    assert session(model).play("walk north like a duchess").view.place.id == "office"
    assert model.requests[0].wants == "calls"


def test_a_yes_covers_one_risk():
    leap = call("improvise", what="leap the gap", skill="climb", success="give", failure="hazard")
    game = session(Scripted([STUNT, leap]))
    game.play(UNFORESEEN)
    report = game.play("yes")
    assert kinds(report).count("improvised") == 1
    assert report.options[0].label.lower() == "go ahead: leap the gap"


def test_a_yes_is_still_awaited_after_a_question_and_on_coming_back():
    game = session(Scripted(STUNT), name="waiting")
    asked = game.play(UNFORESEEN).narration
    game.play("what am I carrying?")
    again = Session(saved_campaigns.load("waiting"))
    assert again.opening().narration.endswith(asked)
    assert "improvised" in kinds(again.play("yes"))


def test_half_a_surrogate_pair_in_a_call_can_be_saved():
    broken = ToolCall(id="1", name="note", arguments='{"text": "A clock \\ud83d"}')
    assert session(Scripted(broken), name="half").play(UNFORESEEN).narration
    assert saved_campaigns.load("half").last.input == UNFORESEEN


def test_coming_back_shows_the_prose_as_last_retold():
    game = session(Scripted(MOOD, "A heron watches from the gutter."), name="retold")
    for line in ("take the key", "/retell", "what am I carrying?"):
        game.play(line)
    assert Session(saved_campaigns.load("retold")).opening().narration.endswith("from the gutter.")


@pytest.mark.parametrize(("answer", "done"), [("Geronimo!", True), ("hmm, maybe not", False)])
def test_a_call_made_again_is_a_yes_unless_the_player_hedged(answer, done):
    game = session(Scripted(STUNT, STUNT))
    game.play(UNFORESEEN)
    assert ("improvised" in kinds(game.play(answer))) == done


def test_the_model_tells_its_own_doings_even_before_an_authors_words():
    bow = call("improvise", what="Bow to the clock", difficulty="trivial")
    model = Scripted([bow, call("note", text="Juno bowed"), call("go", to="office")])
    report = session(model).play(UNFORESEEN)
    assert "bow" not in report.narration.lower() and report.view.place.text in report.narration
    assert "bow to the clock" in model.requests[-1].messages[-1].content.lower()


def test_a_flourish_after_a_yes_needs_no_answer():
    game = session(Scripted(STUNT))
    game.play(UNFORESEEN)
    assert game.play("Yes. I am invincible!").narration == MOOD
