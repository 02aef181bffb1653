"""A capable model tells the whole turn, as the player wants it told. Every reply is scripted."""

import pytest

from agent.campaign import saved_campaigns, transcript_files
from agent.model.settings import Settings
from agent.replay import replay
from agent.solo.session import Session
from rules.state import Story
from tests.sessions import MOOD, UNFORESEEN, Scripted, call, kinds, session

ROOMY = {"context": 32_000}
MISS = "Your shot goes wide."
LIE = "The raider falls dead."


def last_sent(model):
    return model.requests[-1].messages[-1].content


def missing(model, *replies):
    game = session(model, **ROOMY)
    game.play("go east")
    game.play("/dice 19")
    model.replies += replies
    return game.play("attack raider mode=aimed")


@pytest.mark.parametrize(
    ("settings", "whole"),
    [
        ({}, False),
        (ROOMY, True),
        ({"narration": "whole"}, True),
        (ROOMY | {"narration": "framed"}, False),
    ],
)
def test_the_authors_text_is_material_or_is_read_out(settings, whole):
    model = Scripted()
    report = session(model, **settings).play("go north")
    assert report.view.place.text in last_sent(model)
    assert (report.narration == MOOD) == whole
    assert (report.view.place.text in report.narration) != whole


def test_an_offer_put_as_a_question_can_be_rolled():
    offer = call("improvise", what="Bargain", skill="reason", target="ruth", failure="nothing")
    report = session(Scripted(offer), **ROOMY).play("I'll go, but I want your hat. Deal?")
    assert "improvised" in kinds(report)


def test_after_a_false_sentence_the_model_goes_on_from_the_last_true_one():
    model = Scripted()
    report = missing(model, f"{MISS} {LIE} It rains.", f"{MISS} The raider grins.")
    assert report.narration == f"{MISS} The raider grins."
    assert "is alive" in last_sent(model) and MISS in last_sent(model) and LIE not in model.sent


def test_after_a_second_the_built_in_narrator_tells_only_what_is_left():
    report = missing(Scripted(), f"{MISS} {LIE} It rains.", f"{LIE} It rains.")
    told, ending = report.narration.split("\n\n")
    assert told == MISS and report.model_calls == 2
    assert "raider" in ending and not ending.startswith("You")


def test_a_name_from_the_players_story_is_no_invention():
    prose = "Far to the south, Barstow stands behind its walls."
    game = session(Scripted(prose), story=Story(backstory="I left Barstow."), **ROOMY)
    assert game.play("take the key").narration == prose


def test_language_and_length_last_through_an_undo_and_a_reload():
    french = "La clé est froide."
    model = Scripted(MOOD, call("style", language="French"), french)
    game = session(model, name="styled", **ROOMY)
    game.play("take the key")
    assert game.play("tell it in French from now on").narration == french
    game.play("/length long")
    game.play("/undo")
    again = Session(saved_campaigns.load("styled"), Settings(), model)
    report = again.play("go north")
    assert "Write in French." in last_sent(model) and "200 to 350 words" in last_sent(model)
    assert report.narration == MOOD  # with none of the author's English


def test_a_deed_that_follows_a_change_of_style_is_reported_as_done():
    model = Scripted([call("style", manner="slowly"), call("go", to="north")], MOOD)
    session(model, **ROOMY).play("((slower, please)) off I wander, to see what is northerly")
    results = [each.content for each in model.requests[-1].messages if each.role == "tool"]
    assert [each.split()[0] for each in results] == ["Done.", "Done."]


def test_an_answer_on_arriving_is_not_shown_beside_the_telling():
    arrival = call("go", to="north", then="see what the weather is up to")
    model = Scripted(arrival, call("answer", text="It is about to rain."), MOOD)
    report = session(model, **ROOMY).play("off I wander northerly, to see what the sky is up to")
    assert report.narration == MOOD


def test_english_patterns_are_not_applied_to_another_language():
    prose = "Ruth, die Händlerin, nickt. Ruth die Alte lacht."
    game = session(Scripted(MOOD, prose))
    game.play("/language Deutsch")
    assert game.play("take the key").narration == prose


def test_the_games_own_replies_are_put_into_the_players_language():
    model = Scripted(MOOD, "Il n'y a pas de choix 99.")
    game = session(model)
    game.play("/language French")
    report = game.play("99")
    assert report.refusal and report.narration == "Il n'y a pas de choix 99."


def test_the_model_remembers_an_edit_and_not_what_it_replaced(tmp_path):
    model = Scripted("A magpie watches from the gutter.")
    game = session(model, **ROOMY)
    told = game.play("take the key")
    edited = game.edit("A heron watches.\r\n\r\nIt is \x1bpatient.")
    assert edited.narration == "A heron watches.\n\nIt is patient."
    assert edited.state_hash == told.state_hash
    game.play("go north")
    assert "heron" in model.sent and "magpie" not in model.sent
    assert game.campaign.recall("magpie heron", 5, 99) == ["A heron watches. It is patient."]
    path = tmp_path / "edited.jsonl"
    path.write_text("".join(transcript_files.lines(game.campaign)), encoding="utf-8")
    assert replay(path, reread=True) is None


def test_what_is_recalled_is_attributed_and_in_order():
    model = Scripted("A semaphore arm squeaks.", "The semaphore arm, that semaphore, falls still.")
    game = session(model)
    for line in ("take the key", "drop the key", *["rest hours=1"] * 10, "/undo"):
        game.play(line)
    game.play("I hum along with that old semaphore")
    first = model.requests[-1].messages[1].content
    assert "[Turn 1, you narrated] A semaphore arm squeaks. [Turn 2, you narrated] The" in first


def test_the_model_is_told_when_a_way_is_used_up():
    model = Scripted()
    game = session(model, **ROOMY)
    for line in ("take the key", "/dice 1", "pick the lock", UNFORESEEN):
        game.play(line)
    assert ": none left" in model.sent


def test_an_exact_command_is_undone_in_words():
    game = session()
    game.play("go to=office")
    assert game.play("/undo").narration == "Undone: Go to Ticket Office"


def test_a_question_is_answered_in_the_models_voice_from_the_records():
    model = Scripted(call("answer", text="Fifty caps, and a hole in the pocket."))
    game = session(model, **ROOMY)
    assert game.play("how many caps do I have?").narration.startswith("Fifty caps")
    assert "50" in last_sent(model).partition("the records")[2]
    assert game.play("look").model_calls == 0


def test_the_oracles_answer_is_given_as_it_stands_and_then_told():
    answer, told = (
        session(Scripted(), **ROOMY).play("/oracle is it raining?").narration.split("\n\n")
    )
    assert answer.startswith(("is it raining? Yes", "is it raining? No")) and told == MOOD


@pytest.mark.parametrize(
    ("words", "shown"),
    [("You paid Ruth 20 caps, and you found a stimpak.", True), ("You find a stimpak.", False)],
)
def test_an_answer_may_look_back_but_may_not_tell_of_a_deed(words, shown):
    game = session(Scripted(call("answer", text=words)), **ROOMY)
    assert (game.play("remind me how things went yesterday?").narration == words) == shown


def test_a_long_topic_is_accepted_and_so_is_the_call_beside_it():
    calls = [call("talk", person="ruth", topic="the old line " * 10), call("take", item="key")]
    assert {"said", "gained"} <= set(kinds(session(Scripted(calls)).play(UNFORESEEN)))
