import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.evaluation.fact_check_scores import rejected
from agent.factcheck.check_narration import FactCheck, sentences
from agent.narrate.builtin_narrator import narrate
from rules.events import Introduced
from tests.narrate.scenes import KNOWN, scene
from tests.narrate.turns import GAMES, played

NARRATIONS, FROZEN = (
    tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))
    for name in ("narrations.toml", "narrations-frozen.toml")
)


def problem(events, view, prose):
    check, (whole, rest) = FactCheck(events, view, KNOWN), sentences(prose)
    return next(filter(None, map(check.problem, [*whole, rest])), None)


@pytest.mark.parametrize("name", NARRATIONS)
def test_true_narrations_pass(name):
    found = {text: problem(*scene(name), text) for text in NARRATIONS[name]["true"]}
    assert {text: why for text, why in found.items() if why} == {}


@pytest.mark.parametrize("turn", FROZEN)
def test_true_narrations_of_a_frozen_turn_pass(turn):
    assert [text for text in FROZEN[turn]["true"] if rejected({"turn": turn, "text": text})] == []


def test_half_of_the_hardest_false_narrations_are_caught():
    caught = [problem(*scene(n), text) for n, each in NARRATIONS.items() for text in each["false"]]
    caught += [
        rejected({"turn": n, "text": t}) for n, each in FROZEN.items() for t in each["false"]
    ]
    assert sum(map(bool, caught)) >= len(caught) / 2


@pytest.mark.parametrize(
    "prose",
    [
        "You think of Barstow, and the long road from there.",
        "Barstow lies three days behind you. Mara always said that rats were worse than men.",
        "Barstow had rats too.",
    ],
)
def test_names_from_the_story_may_be_spoken_of(prose):
    assert problem(*scene("both-miss"), prose) is None


@pytest.mark.parametrize(
    "prose",
    [
        "You pay, and take the kit. You sold a pistol for ninety caps once, in a better year.",
        "The poster behind her promises five hundred caps for Dekker.",
        "Dekker says the road is shut, according to Mara.",
        "Miles behind you, Captain Orlo nods to his tracker.",
        "It is killing her to be polite.",
    ],
)
def test_memories_talk_and_people_elsewhere_pass(prose):
    assert problem(*scene("greeted"), prose) is None


@pytest.mark.parametrize(
    ("name", "prose"),
    [
        ("greeted", "Tobias Finch's boots stand by the gate. The lookout sees them. He shouts."),
        ("miss-and-hurt", "A scrawny man runs between you and the raider. He falls dead."),
        (
            "miss-and-hurt",
            "He tries to lift his left hand, and it only flops: dead from the wrist.",
        ),
        ("miss-and-hurt", "His fist is cocked over you, and shaking."),
        ("cut-down", "The raider slides down the blade until you are face to face, and dies."),
        ("arrived", "Tobias Finch's hat hangs on the barrier. He is dead."),
        ("both-miss", "It takes you a moment to find your feet."),
    ],
)
def test_what_is_told_of_one_is_not_taken_for_another(name, prose):
    assert problem(*scene(name), prose) is None


@pytest.mark.parametrize(
    "prose", ["Tobias Finch nods.", "Tobias Finch is at the gate. He waves.", "Mara falls dead."]
)
def test_the_dead_stay_dead_and_the_living_alive_in_a_story_of_ones_own(prose):
    events, view = scene("greeted")
    assert problem(events, view.model_copy(update={"goal": "Find my brother"}), prose)


def test_a_story_of_ones_own_may_kill_someone_whom_the_engine_does_not_know():
    events, view = scene("greeted")
    story = view.model_copy(update={"goal": "Find my brother"})
    assert problem(events, story, "The sentry topples off the wall. She is dead.") is None


@pytest.mark.parametrize("name", ["greeted", "bought"])
@pytest.mark.parametrize("prose", ["She hands you 500 caps.", "You are 500 caps richer."])
def test_a_model_cannot_vouch_for_a_figure_by_introducing_it(name, prose):
    events, view = scene(name)
    introduced = Introduced(who=events[0].who, what=events[0].who, sort="person", text=prose)
    assert problem([*events, introduced], view, prose)


@pytest.mark.parametrize("game", GAMES)
def test_the_built_in_narrator_always_passes(game):
    for n, (events, view) in enumerate(played(*game)):
        prose = narrate(events, view, n)
        assert problem(events, view, prose) is None, prose


@pytest.mark.parametrize("name", NARRATIONS)
def test_a_sum_with_a_comma_is_one_figure(name):
    assert problem(*scene(name), "You grin, and find 9,000 caps.")


def test_the_problem_states_the_fact():
    found = problem(*scene("both-miss"), "The rat sinks its teeth into your leg.")
    assert found == "The player was not hit by the giant rat."


def test_a_speech_that_runs_over_several_sentences_is_left_alone():
    speech = "“I shot a man here. He dropped dead. You find a rifle, bring it to me.” She shrugs."
    assert problem(*scene("greeted"), speech) is None


def test_sentences_wait_for_the_next_to_begin():
    text = 'Mr. Sleath draws a .32 pistol. "Stop!" he says.\n\nYou wait... and wait. It is 3.5'
    whole, rest = sentences(text)
    assert whole == [
        "Mr. Sleath draws a .32 pistol. ",
        '"Stop!" he says.\n\n',
        "You wait... and wait. ",
    ]
    assert rest == "It is 3.5"


def test_an_outcome_waits_for_the_sentence_that_could_overturn_it():
    assert sentences("You kneel. The lock holds. Then it") == (
        ["You kneel. "],
        "The lock holds. Then it",
    )
    assert sentences("The lock holds. You swear. Rain") == (["The lock holds. You swear. "], "Rain")


@settings(max_examples=60, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [*"@1'\"\n.,—{(", " ", "@99", "you ", "it ", "rat ", "9" * 30, " caps", "Ünï", "hits "]
        )
    )
)
def test_any_text_is_split_without_loss_and_checked_without_error(pieces):
    text = "".join(pieces)
    whole, rest = sentences(text)
    assert "".join(whole) + rest == text
    assert isinstance(problem(*scene("kill"), text), str | None)
