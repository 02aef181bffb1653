"""Lines typed into a real game with no model: what is done, offered or left alone."""

import pytest

from agent.campaign.log_entry_types import Entry
from agent.interpret.exact_choices import offer_of
from agent.interpret.parser import parse, read_clauses
from agent.solo import new_campaign
from agent.solo.session import Session
from agent.ui.option_menu import option_menu
from rules import content
from rules.actions import Move
from tests.interpret.scenes import scene

pytestmark = pytest.mark.usefixtures("encoder")
PUMP, WEIGHT = "the-last-pump", "short-weight"


def game(adventure, *commands, seed="1"):
    header = new_campaign.new_header([content.character("juno", "special")], adventure, seed)
    session = Session(new_campaign.begin(header))
    for each in commands:
        assert not session.play(each).refusal, each
    return session


def done(session, line):
    session.play(line)
    return [(step.verb, step.fields) for step in session.campaign.last.steps]


def offered(report):
    return [each.command for each in report.options if each.group == "answer"]


@pytest.mark.parametrize("yes", ["yes", "y", "ok", "do it"])
def test_taking_from_a_stall_is_asked_about_and_yes_buys_it(yes):
    session = game(WEIGHT, "go to=shambles")
    asked = session.play("take the rope")
    assert (asked.turn, asked.options[0].group) == (1, "answer")
    assert "rope" in [each.id for each in session.play(yes).view.sheet.inventory]


def test_no_declines_a_ranked_choice():
    session = game(WEIGHT, "go to=shambles", "take the rope")
    report = session.play("no")
    assert (report.turn, report.options[0].group == "answer") == (1, False)


def test_a_number_in_words_is_read_whole():
    [(verb, fields)] = done(game(WEIGHT, "go to=shambles", "go to=thumb"), "bet thirty five caps")
    assert (verb, fields["caps"]) == ("gamble", 35)


def test_the_question_in_a_speech_picks_the_topic():
    line = "I'm sorry for your loss, Mrs Garnet. Did you bake him a pie that night?"
    topics = [fields["topic"] for _, fields in done(game(WEIGHT, "go to=garnet-house"), line)]
    assert topics in (["pie"], ["sorry", "pie"])  # she may acknowledge the condolence first


def test_a_way_is_found_behind_a_step_of_colour():
    line = "I wander to the window and see if any of the foxgloves have been snipped."
    assert done(game(WEIGHT, "go to=garnet-house"), line) == [
        ("attempt", {"target": "foxgloves", "way": "look"})
    ]


def test_a_night_in_camp_is_one_rest():
    line = "I make camp, eat something and sleep until morning."
    session = game(WEIGHT)
    assert done(session, line) == [("rest", {})]
    assert not session.campaign.last.refusal


def test_a_quoted_label_is_that_option():
    session = game(WEIGHT, "talk person=maddox")
    assert done(session, '"Ask who wanted Garnet dead."')[0][1]["topic"] == "case"


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ((), "ring the bell"),
        (["go to=cistern"], "throw a rock to distract the rats"),
        (["go to=cistern"], "shoot the padlock off"),
    ],
)
def test_an_unforeseen_attempt_is_offered_with_its_odds_and_stakes(path, line):
    session = game(PUMP, *path)
    report = session.play(line)
    assert report.turn == len(path)
    assert all(each in report.narration for each in ("%", "If it works", "If it fails"))
    assert done(session, "yes")[0][0] == "improvise"


def test_a_gesture_simply_happens():
    report = game(PUMP).play("I take a deep breath")
    assert report.narration.startswith("You do so")
    assert (report.turn, report.refusal) == (0, None)


def test_a_thing_left_for_later_is_dropped():
    line = "leave my first aid kit on the workbench for later"
    assert done(game(PUMP, "go to=shed"), line) == [("drop", {"item": "first-aid-kit"})]


def test_someone_met_is_a_place_to_go_back_to():
    session = game(WEIGHT, "go to=garnet-house", "talk person=lettice", "go to=square")
    assert done(session, "go back to Lettice") == [("go", {"to": "garnet-house"})]


def test_a_trader_names_a_price_and_nothing_is_sold():
    session = game(PUMP, "go to=market")
    report = session.play("how much will you give me for the first aid kit")
    assert report.turn == 1
    assert "for 10 caps" in report.narration  # half of its 20


@pytest.mark.parametrize(
    "line",
    [
        "I'm the best mechanic in the wasteland",
        "what did I roll there?",
        "(ooc: what does the job pay, out of interest)",
        "I rolled a 17",
    ],
)
def test_a_boast_a_question_or_an_aside_changes_nothing(line):
    session = game(PUMP, "talk person=dorcas")
    assert not done(session, line)


def test_a_player_who_rolls_is_pointed_to_the_dice_command():
    assert "/dice" in game(PUMP).play("I fix the pump, I rolled a natural 1").narration


@pytest.mark.parametrize(
    "line", ["I head north", "You head north.", "Juno heads north.", "*heads north*"]
)
def test_any_person_of_the_verb_will_do(line):
    assert done(game(PUMP), line) == [("go", {"to": "market"})]


@pytest.mark.parametrize(
    ("line", "told"),
    [("/forget 1", "noted"), ("go zzzz", "zzzz")],
)
def test_a_faulty_command_gets_a_reply_that_fits(line, told):
    assert told in game(PUMP).play(line).narration


def test_a_command_may_give_its_first_two_fields_bare():
    assert done(game(PUMP), "trade steal dorcas item=caps") == [
        ("trade", {"how": "steal", "person": "dorcas", "item": "caps"})
    ]


def test_a_companion_takes_orders_in_a_fight():
    session = game(
        PUMP, "go to=market", "order person=wick", "go to=cistern", "attack target=fat-rat"
    )
    assert done(session, "Wick, stay back") == [("order", {"person": "wick", "to": "stay-back"})]
    assert done(session, "tell Wick to attack the bald rat") == [
        ("order", {"person": "wick", "to": "attack", "target": "bald-rat"})
    ]


def test_throwing_down_a_gun_to_surrender_is_one_action():
    reading = parse("I throw down my gun and surrender", scene("skerry"))
    meant = reading.action or reading.choices[0].action  # it is grave enough to be asked about
    assert (meant, reading.rest) == (Move(how="surrender"), "")


def test_a_story_item_that_is_handed_over_is_shown_and_then_in_the_journal():
    session = game(WEIGHT, "go to=weigh-house", "attempt desk way=open", "go to=square")
    clue = session.view.clues[0]
    session.play("go to=shambles"), session.play("go to=surgery")
    line = "hand the doctor the tin bowl and ask him to test it"
    assert done(session, line) == [("talk", {"person": "crake", "show": "tin-bowl"})]
    assert clue.text in session.play("What do I know so far?").narration


def test_a_question_with_no_topic_is_put_as_it_is():
    session = game(WEIGHT, "go to=weigh-house", "talk person=fitch")
    [(verb, fields)] = done(session, "Linus, where's the seven-pound weight?")
    assert (verb, fields["person"], bool(fields["topic"])) == ("talk", "fitch", True)


def test_a_new_goal_is_offered_in_the_players_own_words():
    session = game(PUMP)
    assert not done(session, "My new goal is to find my sister Mara")
    assert done(session, "yes") == [("goal", {"text": "find my sister Mara"})]


def test_an_opening_word_of_assent_does_not_take_a_choice():
    session = game(WEIGHT, "go to=shambles", "take the rope")
    assert done(session, "Fine. I go to the surgery") == [("go", {"to": "surgery"})]


def test_a_question_that_fits_no_topic_still_gets_an_answer():
    session = game(WEIGHT, "go to=shambles", "go to=thumb")
    [(verb, fields)] = done(session, "Queenie, where can I find Skerry the bargeman?")
    assert (verb, fields["person"]) == ("talk", "queenie")


@pytest.mark.parametrize(
    "words", ["the first one", "first", "yes, the first option", "The first one - buy it"]
)
def test_a_choice_is_taken_by_its_place(words):
    session = game(WEIGHT, "go to=shambles", "take the rope")
    assert "rope" in [each.id for each in session.play(words).view.sheet.inventory]


@pytest.mark.parametrize(
    ("line", "told"),
    [("Would you take off your mittens for me?", "Chilblains"), ("What is your work?", "Almoner")],
)
def test_small_talk_gets_the_authors_answer(line, told):
    session = game(WEIGHT, "go to=shambles", "go to=kitchen", "talk person=goodge")
    assert told in session.play(line).narration


def test_a_place_with_no_known_way_is_not_rolled_for():
    report = game(WEIGHT, "go to=garnet-house").play("go to the soup kitchen")
    assert report.turn == 1
    assert "%" not in report.narration


@pytest.mark.parametrize(
    "yes", ["I do", "OK, do that.", "sure, worth a shot", "Yeah, might as well."]
)
def test_a_yes_in_other_words_takes_the_first_choice(yes):
    session = game(WEIGHT, "go to=shambles", "take the rope")
    assert "rope" in [each.id for each in session.play(yes).view.sheet.inventory]


@pytest.mark.parametrize("line", ["sure, but how much is it?", "yeah, no", "yes, go south"])
def test_a_yes_that_goes_on_to_something_else_takes_no_choice(line):
    session = game(WEIGHT, "go to=shambles", "take the rope")
    assert "rope" not in [each.id for each in session.play(line).view.sheet.inventory]


def test_the_last_one_is_the_last_choice():
    session = game(WEIGHT, "go to=shambles", "take the rope")
    last = [each.label for each in session.options if each.group == "answer"][-1]
    session.play("The last one.")
    assert session.campaign.last.label == last


@pytest.mark.parametrize("line", ["undo that please", "Ouch. Can I take back that last turn?"])
def test_a_wish_to_undo_is_pointed_to_the_command(line):
    assert "/undo" in game(PUMP, "go to=shed").play(line).narration


def test_in_is_through_the_door_that_was_just_opened():
    session = game(WEIGHT, "go shambles", "go kitchen", "attempt granary-door way=warrant")
    report = session.play("In I go.")
    assert "granary" in (report.view.place.id, report.options[0].command.split()[-1])


@pytest.mark.parametrize("line", ["I should go find the doctor", "head for the soup kitchen"])
def test_what_is_not_yet_found_gets_the_ways_on(line):
    report = game(WEIGHT, "go to=lock-up").play(line)
    assert "do not know the way" in report.narration
    assert "go shambles" in offered(report)


def test_someone_met_is_found_by_any_of_their_names():
    session = game(WEIGHT, "go shambles", "go surgery", "talk crake", "go square")
    assert done(session, "find the doctor") == [("go", {"to": "surgery"})]


ADIT = ("go shambles", "go kitchen", "go quarry", "go adit", "attempt rockfall way=dig")


@pytest.mark.parametrize("line", ["Keep going deeper, carefully.", "onward", "keep going", "go in"])
def test_onward_is_the_way_that_is_not_back(line):
    assert done(game(WEIGHT, *ADIT), line) == [("go", {"to": "workings"})]


@pytest.mark.parametrize("line", ["go to the moon", "flibber", "take the anvil"])
def test_a_line_that_comes_to_nothing_gets_choices(line):
    session = game(WEIGHT)
    assert len(offered(session.play(line))) >= 2
    assert done(session, "the first one, thanks")


def test_a_question_about_a_thing_describes_it():
    report = game(WEIGHT, "go to=shambles").play("What's pinned on the board?")
    assert "poor ration" in report.narration
    assert offered(report) == ["attempt noticeboard way=read"]


def test_a_written_way_is_offered_ahead_of_a_roll_for_luck():
    session = game(WEIGHT, *ADIT, "go workings", "attempt miner way=whistle", seed="4")
    choices = offered(session.play("just stride across the wire without touching it"))
    assert (choices[0], choices[-1].split()[0]) == ("attempt tripwire way=step", "improvise")


def test_a_look_at_one_thing_tries_no_other():
    steps = done(game(WEIGHT, "go weigh-house"), "examine the desk")
    assert steps in ([], [("attempt", {"target": "desk", "way": "open"})])


def test_a_later_step_that_is_refused_does_not_hide_the_first():
    path = (
        "go shambles",
        "go kitchen",
        "attempt copper way=sum",
        "attempt granary-door way=warrant",
    )
    session = game(WEIGHT, *path)
    steps = done(session, "I step inside the granary and have a look at the sacks.")
    assert steps[0] == ("go", {"to": "granary"})


def test_there_is_the_place_that_was_just_offered():
    session = game(WEIGHT, "go shambles", "Which way to the soup kitchen?")
    assert done(session, "go there") == [("go", {"to": "kitchen"})]


def test_a_bare_look_takes_no_choice():
    session = game(WEIGHT, "go shambles", "Here's fifteen caps, show me who ordered what.")
    assert "attempt yusuf way=buy-look" in offered(session.report())
    assert not done(session, "look")


def test_a_payment_that_was_only_suggested_is_not_made_on_a_vague_line():
    session = game(WEIGHT, "go shambles", "go kitchen", "go quarry", "talk stroud topic=garnet")
    assert "attempt stroud way=hire" in offered(session.play("Can I squeeze over the top?"))
    session.play("I dig through.")
    assert session.view.sheet.caps == 50


def test_back_to_somewhere_else_is_not_the_last_place():
    session = game(WEIGHT, "go shambles", "go kitchen", "go quarry", "go kitchen")
    steps = done(session, "I walk back to the great scale to deliver my verdict.")
    assert steps in ([], [("go", {"to": "square"})])


def test_both_takes_two_choices():
    session = game(WEIGHT, "flibber")
    first, second = (each.steps[0] for each in session.options[:2])
    session.play("Both.")
    assert session.campaign.last.steps == (first, second)


def test_no_choice_is_listed_twice():
    session = game(WEIGHT, "go to=shambles")
    [talk] = [each for each in session.options if each.command == "talk yusuf"]
    worded = talk.model_copy(update={"command": "talk yusuf topic=knots", "group": "answer"})
    session.campaign.append(Entry(input="knots", offers=(worded,)))
    assert [each.label for each in session.options].count(talk.label) == 1


def test_a_menu_shows_every_ending_or_none():
    session = game(WEIGHT)
    known = session.view
    go = known.options[1]
    endings = [
        go.model_copy(update={"command": f"end {n}", "group": "story", "caution": "final"})
        for n in range(7)
    ]
    known = known.model_copy(update={"options": (*endings, *known.options)})
    shown = option_menu([*map(offer_of, known.options)], known).shown
    assert sum(each.group == "story" and each.command.startswith("end") for each in shown) == 7


def test_a_bare_order_after_a_foes_name_is_said_to_them():
    line = "It's over, Skerry. Put the gun down."
    assert [each.kind for each in read_clauses(line, scene("skerry"))[0]] == ["speech"] * 2
    assert read_clauses("Skerry, it's over. I shoot him.", scene("skerry"))[0][1].kind == "attempt"


def test_what_another_did_is_not_done():
    session = game(WEIGHT)
    assert done(session, "Garnet went north, so I'll try the Shambles") == [
        ("go", {"to": "shambles"})
    ]


@pytest.mark.parametrize(("line", "told"), [("my stats", "Strength"), ("inventory", "10mm pistol")])
def test_a_question_about_oneself_gets_its_page(line, told):
    assert told in game(WEIGHT).play(line).narration


def test_a_demand_is_no_theft():
    session = game(WEIGHT, "talk maddox")
    assert not session.play("Turn out your pockets, man.").view.fight
    assert not [step for step in session.campaign.last.steps if step.verb in ("attempt", "trade")]


def test_a_question_after_a_greeting_is_put():
    steps = done(game(WEIGHT, "go to=shambles"), "Morning, chandler. What did you make of Garnet?")
    assert steps[-1][1]["topic"]


@pytest.mark.parametrize(
    "line",
    [
        "i love it when games let me shoot wardens",
        "I hate asking about the seal",
        "how hurt am I? only asking",
    ],
)
def test_a_feeling_or_a_disclaimer_is_no_deed(line):
    session = game(WEIGHT, "talk maddox")
    session.play(line)
    assert not session.campaign.last.steps


def test_two_questions_in_one_breath_are_both_put():
    session = game(WEIGHT, "talk maddox")
    session.play("who wanted Garnet dead and who can get into the granary?")
    assert len(session.campaign.last.steps) == 2


def test_what_is_left_does_not_hold_up_the_rest():
    session = game(WEIGHT, "go to=weigh-house", "go to=loft")
    session.play("Grab the gunpowder but leave the antiseptic. Then go down.")
    assert [step.verb for step in session.campaign.last.steps] == ["take", "go"]


def test_an_answer_heard_before_is_followed_by_what_is_still_to_ask():
    session = game(WEIGHT, "talk maddox topic=seal")
    told = session.play("Warden, where might the seal have got to?").narration
    assert "You could" in told
    assert "ask who wanted Garnet dead" in told
