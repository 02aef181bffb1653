"""What a question is read as, and changing that by hand. Figures are worked from the rulebooks."""

import random
import re

import pytest

from agent.desk import form_controls, rulings
from agent.desk.consultation import Consultation
from agent.desk.question_cleanup import tidy
from agent.desk.question_form import QuestionForm
from agent.desk.rulings import answer
from agent.desk.tools import Desk
from agent.desk.yes_no_answers import settled_points
from agent.evaluation.case_files import cases
from agent.evaluation.desk_scores import outcome
from rules import engine
from rules.queries import rulebook


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("A mechanic with Int 11 and Repair 3 tries a formidable repair. Odds?", " 1/6 "),
        ("Someone with Int 6, Per 6 and Repair 2 tries to fix a generator. Odds?", " 3/5 "),
        ("She rolled a natural 20 shooting. Does the gun jam?", "takes a strike"),
        ("My player has Cha 6 and Speech T1 and wants to talk down a Cha 8 guard. Allowed?", "-6"),
        ("Can someone with Intelligence 5 use a laser rifle?", "^Yes, but at -6"),
        ("Can I start with a sniper rifle?", "^No.*tier 3"),
        ("Can a character with Lockpick T1 attempt a hard lock?", "^Yes, but at -6"),
        ("Can you take a targeted shot with a minigun?", "^No"),
        ("10mm double damage crit vs dt 2", "^22 "),
        ("p6 a7 lockpick t1, the lock is a tier 2", " 7/20 "),
        ("twenty-five damage against dt 3", "^22 "),
        ("Cha 7, Speech 1, convincing someone of higher Charisma. Chance?", " 2/5 "),
        ("2d6: can I attack twice in a round?", "^No"),
        ("SPECIAL: can I attack twice in a round?", "^Yes"),
    ],
)
def test_the_verdict(question, verdict):
    assert re.search(verdict, answer(question, None).answer.split("\n")[0])


def test_the_reading_marks_what_was_carried_over_or_assumed():
    talk = Consultation()
    first = talk.ask("Per 6 Agi 7, easy lock, chances?").ruling
    assert "Lockpick T1 (assumed)" in first.read_as
    second = talk.ask("and with Agi 9?").ruling
    fresh, carried = second.read_as.split("carried over:")
    assert ("Agility 9" in fresh, "Perception 6" in carried) == (True, True)
    assert "Lockpick T1 (assumed)" in second.read_as


@pytest.mark.parametrize(
    ("rules", "first", "second", "verdict"),
    [
        ("special", "Per 6 Agi 7, easy lock, chances?", "How much damage does a 10mm do?", "12"),
        ("2d6", "Str 5, forcing a door?", "Cha 9, untrained", " 1/6 "),
    ],
)
def test_a_complete_question_starts_afresh(rules, first, second, verdict):
    ruling = answer(second, rules, earlier=[first])
    assert verdict in ruling.answer.split("\n")[0]
    assert ruling.reading.carried == ()


def test_unread_words_can_be_dismissed():
    earlier = ["A7 P6 small guns, shooting in the dark, odds"]
    assert answer("ignore it", "special", earlier=earlier).chance == "13/20"


def test_a_real_word_is_not_taken_for_a_slip(encoder):
    assert tidy("speaking in silence, unharmed") == "speaking in silence, unharmed"
    assert tidy("sneeking with sceince") == "sneaking with science"


def test_the_encoder_notices_a_circumstance_in_other_words(encoder):
    ruling = answer("P6 A7 lockpick t1, easy lock, but she is wounded. Odds?", "special")
    assert (ruling.chance, ruling.reading.unread) == (None, ("wounded",))


def test_a_chart_is_of_the_skill_that_was_named():
    worked = rulings.work("Cha 9, persuade 1, odds?", "2d6", None, engine.House())
    assert worked.found[0].check.name == "Persuade"


@pytest.mark.parametrize("rules", ["special", "2d6"])
def test_each_settled_point_answers_its_own_question(rules):
    for point in settled_points(rules):
        assert point.rule in rulebook(rules)
        assert answer(point.question, rules).answer.startswith(point.answer), point.question


@pytest.mark.parametrize(
    "question", ["Can I skip counting ammunition?", "Is a natural 19 an automatic failure?"]
)
def test_a_question_put_the_other_way_gets_no_borrowed_yes_or_no(question, encoder):
    assert not answer(question, "special").reading.point


def test_a_house_switch_sets_a_settled_point_aside():
    house = engine.House().switched(["enemy-criticals=on"])
    assert not answer("can raiders crit", "special", house=house).answer.startswith("No")


@pytest.mark.parametrize("rules", ["special", "2d6"])
def test_any_setting_of_the_controls_gets_an_answer_or_a_reason(rules):
    shuffle, desk = random.Random(rules), Desk(engine.rule_set(rules))
    blank = QuestionForm(rules=rules, asks=("chance",), task="sneak")
    every, answered = form_controls.controls(blank, desk), 0
    values = {"flag": [True], "number": [None, 0, 1, 2, 7, 19], "numbers": [[3], [2, 12]]}
    for _ in range(300):
        changes = {
            each.name: shuffle.choice([v for v, _ in each.choices] or values[each.kind])
            for each in (every[0], *shuffle.sample(every[1:], 5))
        }
        try:
            reading = form_controls.with_changes(blank, changes, desk)
        except ValueError:
            continue
        worked = rulings.work_out(form_controls.with_ordinary_stats(reading, desk), desk)
        assert form_controls.controls(worked.reading, desk)
        answered += bool(rulings.ruling(worked, {}).answer)
    assert answered > 200


def test_the_regression_batch_keeps_its_floor(encoder):
    outcomes = [outcome(case) for case in cases("questions", "1")]
    assert outcomes.count("right") >= 93
    assert outcomes.count("wrong") <= 1
