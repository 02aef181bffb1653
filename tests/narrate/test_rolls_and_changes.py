import re

import pytest

from agent.narrate.rolls_and_changes import changes, explain, roll_line, story_roll_line
from rules.view import view, visible
from tests.games import Table
from tests.narrate.scenes import PICK, WORLD, scene
from tests.narrate.turns import GAMES, played


def picking(rules, dice):
    table = Table(WORLD, rules)
    events = visible(table.do(PICK, dice=dice))
    return events, view(table.state, table.id)


def test_a_roll_under_shows_its_die_target_and_modifiers():
    line = roll_line(picking("special", [9])[0][0])
    assert line == "Juno, Lockpick: d20 [9], needs 15 or under (Perception +7, Agility +8): pass"


def test_a_roll_over_shows_its_dice_and_total():
    line = roll_line(picking("2d6", [1, 2])[0][0])
    assert "2d6 [1 2]" in line
    assert line.endswith("needs 8+: fail")


def test_beside_a_story_a_roll_says_what_it_was_for_and_adds_up():
    roll, attempt, *_ = picking("2d6", [1, 2])[0]
    line = story_roll_line(roll, attempt)
    added, total = re.fullmatch(
        r"Pick .* 2d6 \[1 2\] (\S+) = (\d+), needs 8\+: fail", line
    ).groups()
    assert 1 + 2 + int(added) == int(total)


def test_why_cites_each_modifier_and_the_exact_chance():
    lines = explain(picking("special", [9])[0][0], "special")
    assert lines[2].startswith("  +7 Perception: ")
    assert lines[2].endswith("(as written)")
    assert lines[-1] == "Needed 15 or under on d20: a chance of 3/4 (75%)."


@pytest.mark.parametrize("game", GAMES)
def test_every_modifier_of_every_roll_is_named(game):
    lines = [roll_line(e) for events, _ in played(*game) for e in events if e.roll]
    assert lines
    assert not [line for line in lines if re.search(r"(\(|, )[+-]\d", line)]


def test_changes_are_short_and_name_anyone_else():
    assert changes(*picking("special", [9])) == ["+ Stimpak", "+12 caps (62)", "+10 XP"]
    assert changes(*scene("kill"))[-1] == "Giant rat: dead"
