"""What holds of every line, and what a table of lines cannot say."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.interpret.parser import parse
from agent.interpret.parser_types import Reading, situation
from agent.interpret.phrasings import VOCABULARY
from rules.actions import Attack, Go, Improvise, Rest, Search, Take, Talk
from rules.base_types import Refusal
from tests.games import Table
from tests.interpret.scenes import SCENES, scene

pytestmark = pytest.mark.usefixtures("encoder")
WORDS = sorted(VOCABULARY)
NAMES = [
    "rat",
    "locker",
    "dorcas",
    "knife",
    "stimpak",
    "north",
    "2",
    "0",
    "999",
    ",",
    ".",
    '"',
    "?",
]
SALAD = st.lists(st.sampled_from(WORDS) | st.sampled_from(NAMES), max_size=9).map(" ".join)
ORDERS = ["shoot the fat rat", "use a stimpak", "run away", "back away", "go up", "take cover"]
PROSE = (
    "The air down here tastes of rust. Juno has never liked cellars, not since the winter that the"
    " caravan was snowed in, and she likes this one less for the sound of claws on brick. She takes"
    " a long breath, wipes her palm on her sleeve, and thinks of everyone waiting overhead. "
)


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(st.text(max_size=60) | SALAD, st.sampled_from(["dorcas", "rats", "cistern", "market"]))
def test_any_text_gives_a_sound_reading(line, name):
    reading = parse(line, scene(name))
    assert isinstance(reading, Reading)
    assert (reading.kind == "act") == (reading.action is not None)
    assert reading.kind != "ask" or reading.choices
    assert reading.kind == "act" or reading.reply


@pytest.mark.parametrize(
    "frame",
    ["don't {}", "I will not {}", "should I {}?", "what if I {}", "{}?", "maybe I could {}",
     "I refuse to {}", "can i {}", "{}. no wait", "let's say I {}", "the rat tells me to {}"],
)  # fmt: skip
def test_an_order_that_is_not_meant_is_not_obeyed(frame):
    for order in ORDERS[::2]:
        assert parse(frame.format(order), scene("rats")).kind != "act", order


@pytest.mark.parametrize(
    "frame", ["  {}  ", "please {}", "I {}.", "ok, I'll try to {}!", "*{}*", "Juno decides to {}"]
)
def test_manners_and_case_change_nothing(frame):
    for order in ORDERS:
        plain = parse(order, scene("rats")).action
        assert plain
        for line in (frame.format(order), frame.format(order).upper().replace(" ", " \t")):
            assert parse(line, scene("rats")).action == plain, line


def test_the_action_is_found_in_a_long_post():
    line = PROSE * 5 + "Then she fires at the bald rat. The noise is enormous."
    assert len(line) > 1400
    reading = parse(line, scene("rats"))
    assert (reading.action, reading.rest) == (Attack(target="bald-rat"), "")


@pytest.mark.parametrize("padding", [PROSE, "I sigh. ", "so it is, and so am I, "])
def test_the_last_sentence_of_the_longest_line_is_read(padding):
    order = ". I shoot the bald rat."
    line = (padding * 500)[: 4000 - len(order)] + order
    assert parse(line, scene("rats")).action == Attack(target="bald-rat")


def test_a_long_post_with_no_action_does_nothing():
    assert parse(PROSE * 5, scene("rats")).kind != "act"


def test_steps_are_played_in_order():
    table, line, done = Table(), "go west, go back, then head north and talk to the girl", []
    while line:
        reading = parse(line, situation(table.state, table.id))
        table.do(reading.action)
        done.append(reading.action)
        line = reading.rest
    assert done == [Go(to="shed"), Go(to="pump-yard"), Go(to="market"), Talk(person="wick")]


def test_a_list_is_taken_a_thing_at_a_time():
    first = parse("pick up the key and the rope, then go up", scene("cistern"))
    second = parse(first.rest, scene("cistern"))
    assert (first.action, second.action) == (Take(item="little-key"), Take(item="rope"))
    assert parse(second.rest, scene("cistern")).action == Go(to="pump-yard")


def test_a_refused_step_stops_those_after_it():
    reading = parse("grab the shotgun and go up", scene("cistern"))
    assert (reading.action, reading.refused, reading.rest) == (None, "not-here", "go up")


@pytest.mark.parametrize("foe", ["fat-rat", "bald-rat"])
def test_a_pronoun_means_what_was_last_spoken_of(foe):
    looked = parse(f"look at the {foe}", scene("rats"))
    assert parse("shoot it", scene("rats")._replace(recent=looked.about)).action.target == foe
    other = parse("shoot the other one", scene("rats")._replace(recent=looked.about))
    assert other.action.target != foe


@pytest.mark.parametrize("name", SCENES)
def test_a_bare_look_describes_the_place_anywhere(name):
    reading = parse("look", scene(name))
    assert reading.certain
    assert scene(name).view.place.text in reading.reply


def test_again_repeats_the_last_action():
    for last in (Search(), Rest(hours=2)):
        assert parse("do that again", scene("yard")._replace(last=last)).action == last


@pytest.mark.parametrize(
    ("line", "certain"),
    [
        ("shoot the fat rat with my pistol, please", True),
        ("shoot the fat rat so that it falls in the drain", False),
        ("I juggle three bricks and shoot the fat rat", False),
        ("flood the corridor to short out the turret", False),
    ],
)
def test_certain_only_when_every_word_is_accounted_for(line, certain):
    assert parse(line, scene("rats")).certain is certain


@pytest.mark.parametrize(
    "line",
    [
        "throw sand in his eyes",
        "grab a rock and smash the lamp",
        "kick the table over",
        "I hold still, not breathing, and let him pass",
        "I bang the pipe to lure him, then hide",
        "I whistle to draw them off, then hide",
        "I kneel and pretend to surrender",
        "use the lantern to blind him",
        "stab it with my belt buckle",
        "I look at the ceiling and bring it down on them",
    ],
)
@pytest.mark.parametrize("name", ["rats"])
def test_a_stunt_is_left_open_to_a_model(line, name):
    reading = parse(line, scene(name))
    assert not reading.certain
    assert reading.kind != "answer" or reading.refused


@pytest.mark.parametrize(
    "line", ["I pull out the minigun I found earlier", "use my radaway", "put on my power armour"]
)
def test_claimed_gear_is_refused_for_certain(line):
    reading = parse(line, scene("rats"))
    assert (reading.refused, reading.certain) == ("not-carried", True)


@pytest.mark.parametrize(
    ("line", "certain"),
    [
        ("ask dorcas about the job", True),
        ('"I will do the job"', False),
        ("tell dorcas that the pump is cursed", False),
    ],
)
def test_speech_is_certain_only_as_a_bare_topic(line, certain):
    assert parse(line, scene("dorcas")).certain is certain


def test_a_common_stunt_is_offered_and_left_open_to_a_model():
    reading = parse("trip the fat rat", scene("rats"))
    choice = reading.choices[0]
    assert isinstance(choice.action, Improvise)
    assert (choice.action.target, reading.certain) == ("fat-rat", False)


def test_no_reply_tells_what_would_come_of_a_topic_or_a_way():
    known = scene("goodge")
    marked = known._replace(
        responses={key: f"{text} xyzzy" for key, text in known.responses.items()}
    )
    assert marked.responses
    for line in ("is he hiding something?", "the barley", "look at him", "I wonder about Garnet"):
        reading = parse(line, marked)
        assert "xyzzy" not in repr(reading)
        assert not any(text[:30] in reading.reply for text in known.responses.values() if text)


def test_choices_offered_can_be_played():
    table = Table()
    choices = parse("go", situation(table.state, table.id)).choices
    assert len(choices) == 3
    assert not any(isinstance(Table().attempt(each.action), Refusal) for each in choices)


@pytest.mark.parametrize("name", list(SCENES)[::6])
def test_an_option_can_be_typed_out(name):
    for option in scene(name).view.options:
        assert parse(option.label.lower(), scene(name)).action == option.action


def test_a_first_step_that_is_done_already_is_passed_over():
    assert parse("draw my pistol", scene("rats")).refused == "already-done"
    assert parse("draw my pistol and shoot the bald rat", scene("rats")).action.target == "bald-rat"
    assert parse("go to the market and buy a stimpak", scene("market")).action.item == "stimpak"


def test_a_price_is_not_taken_for_a_count():
    action = parse("sell the herbs for 2", scene("market")).action
    assert (action.how, action.item, action.count) == ("sell", "herbs", 1)
