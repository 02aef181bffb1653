"""Checks. The average character has 7 in everything, and a door of grade 2 is Average."""

from fractions import Fraction

import pytest

from rules.actions import Attempt, Gamble, Search, Trade, Use
from rules.check_odds import Challenge
from rules.house_rules import House
from rules.systems import two_d6
from tests.rules.yard import TRY, Yard, door, way

FIVE = ("strength", "endurance", "dexterity", "intelligence", "charisma")
SKILLS = {
    "melee": ("strength", ["melee", "unarmed"]),
    "heavy-weapons": ("strength", ["big-guns"]),
    "athletics": ("endurance", ["climb", "throwing"]),
    "survival": ("endurance", ["survival", "prospecting"]),
    "guns": ("dexterity", ["small-guns", "energy-weapons"]),
    "sneak": ("dexterity", ["sneak"]),
    "security": ("dexterity", ["lockpick", "traps", "steal"]),
    "first-aid": ("intelligence", ["medicine"]),
    "repair": ("intelligence", ["repair"]),
    "science": ("intelligence", ["science"]),
    "persuade": ("charisma", ["speech"]),
    "barter": ("charisma", ["barter"]),
}
# Each difficulty, with the grade and circumstances that make it.
DIFFICULTIES = [
    ("simple", 6, 1, 2), ("easy", 4, 1, 1), ("routine", 2, 1, 0), ("average", 0, 2, 0),
    ("difficult", -2, 3, 0), ("very difficult", -4, 3, -1), ("formidable", -6, 3, -2),
]  # fmt: skip


def at_door(task, skills=None, grade=2, edge=0, **options):
    return Yard("2d6", skills, tale={"features": door(task, grade=grade, edge=edge)}, **options)


def characteristics_counted(task, skills=None):
    return [name for name in FIVE if at_door(task, skills, **{name: 9}).check(TRY).bonus]


def test_a_check_is_two_six_sided_dice():
    yard = at_door("force")
    assert yard.attempt(TRY, dice=[7, 1]).code == "bad-die"
    (event,) = yard.play(TRY, 2, 5).told("roll")
    assert (event.roll.faces, event.roll.total) == ((2, 5), 7)


@pytest.mark.parametrize(
    ("task", "name"), [("force", "strength"), ("endure", "endurance"), ("dodge", "dexterity")]
)
def test_a_characteristic_check_adds_its_modifier_and_the_difficulty(task, name):
    assert characteristics_counted(task) == [name]
    assert at_door(task, grade=3, **{name: 9}).play(TRY, 3, 4).told("roll")[0].roll.total == 6


def test_a_skill_check_adds_characteristic_skill_equipment_and_difficulty():
    yard = at_door("climb", {"athletics": 3}, grade=3, endurance=12, items=["rope"])
    assert yard.play(TRY, 1, 2).told("roll")[0].roll.total == 3 + 2 + 3 + 1 - 2


@pytest.mark.parametrize(("task", "skills"), [("force", {}), ("repair", {"repair": 0})])
def test_eight_passes_and_seven_fails(task, skills):
    assert at_door(task, skills).check(TRY).chance == Fraction(5, 12)
    assert at_door(task, skills).play(TRY, 4, 4).passed()
    assert not at_door(task, skills).play(TRY, 4, 3).passed()


@pytest.mark.parametrize("value", range(5))
def test_a_skill_adds_its_value(value):
    assert at_door("repair", {"repair": value}).check(TRY).bonus == value


def test_untrained_is_minus_three_and_the_characteristic_still_counts():
    assert at_door("repair").check(TRY).chance == Fraction(1, 12)
    assert at_door("repair", intelligence=12).check(TRY).bonus == -1


@pytest.mark.parametrize("skill", SKILLS)
def test_each_skill_covers_its_tasks_with_one_characteristic(skill):
    assert set(two_d6.CREATION.skills) == set(SKILLS)
    characteristic, tasks = SKILLS[skill]
    for task in tasks:
        assert characteristics_counted(task, {skill: 0}) == [characteristic]


@pytest.mark.parametrize(("name", "modifier", "grade", "edge"), DIFFICULTIES)
def test_the_seven_difficulties(name, modifier, grade, edge):
    check = at_door("force", grade=grade, edge=edge).check(TRY)
    assert check.bonus == modifier
    assert not modifier or check.modifiers[-1].label == name


@pytest.mark.parametrize(("edge", "lowest"), [(2, 4), (1, 6), (-1, 10), (-2, 12)])
def test_the_number_needed_can_be_moved(edge, lowest):
    check = at_door("repair", {"repair": 0}, edge=edge).check(TRY)
    assert [total for total in range(2, 13) if check.passes(total)] == list(range(lowest, 13))


@pytest.mark.parametrize("task", ["force", "climb"])
def test_a_check_has_one_difficulty_and_its_target_stays_eight(task):
    check = at_door(task, grade=3, edge=-1, items=["rope", "crowbar"]).check(TRY)
    added = [(m.rule, m.value) for m in check.modifiers if m.rule in ("difficulties", "tools")]
    assert (check.target, added) == (8, [("difficulties", -4), ("tools", 1)])


def test_obstacles_and_everyday_work_have_their_difficulty():
    assert [at_door("force", grade=n).check(TRY).bonus for n in (1, 2, 3)] == [2, 0, -2]
    people = {"trader": {"stock": ["rope"]}}
    yard = Yard("2d6", {"first-aid": 0, "barter": 0}, items=["first-aid-kit"], people=people)
    yard.set(yard.id, hp=1)
    for action in (Use(item="first-aid-kit"), Search(), Trade(how="haggle")):
        assert yard.check(action).bonus == 2


@pytest.mark.parametrize(("charisma", "modifier"), [(4, 2), (5, 0), (7, 0), (8, -2)])
def test_an_opponent_sets_the_difficulty_and_does_not_roll(charisma, modifier):
    people = {"ada": {"charisma": charisma, "ways": way("speech")}}
    yard = Yard("2d6", {"persuade": 0}, people=people).play(Attempt(target="ada"), 3, 3)
    assert [event.roll.total for event in yard.told("roll")] == [6 + modifier]


def test_only_the_total_counts():
    assert at_door("climb", {"athletics": 4}, grade=1).play(TRY, 1, 1).passed()
    hopeless = at_door("repair", grade=3)
    assert hopeless.check(TRY).chance == 0
    assert not hopeless.play(TRY, 6, 6).passed()


def test_an_expert_passes_a_trivial_task_without_dice():
    yard = at_door("repair", {"repair": 2}, grade=1, edge=1, intelligence=2).play(TRY)
    assert yard.passed() and yard.told("roll")[0].roll.faces == ()


@pytest.mark.parametrize(
    ("task", "skills", "edge", "waived"),
    [
        ("repair", {"repair": 2}, 1, True),
        ("repair", {"repair": 1}, 1, False),
        ("repair", {"repair": 3}, 0, False),
        ("repair", {"repair": 4}, 0, True),
        ("force", {}, 2, True),
        ("barter", {"barter": 4}, 0, False),
    ],
)
def test_which_checks_are_skipped(task, skills, edge, waived):
    assert at_door(task, skills, grade=1, edge=edge).check(TRY).waived is waived


def test_a_good_tool_adds_one_and_a_makeshift_one_costs_two():
    for task, tool in (("force", "crowbar"), ("climb", "rope"), ("notice", "lantern")):
        assert at_door(task, {"athletics": 0}, items=[tool, tool]).check(TRY).bonus == 1
    makeshift = Challenge(task="force", grade=2, tool="makeshift")
    assert two_d6.check(Yard("2d6").me, makeshift, House()).bonus == -2


def test_trained_help_adds_one_once():
    yard = at_door("repair", {"repair": 0}, people={"ada": {}, "bo": {}})
    for name in ("ada", "bo"):
        yard.set(name, follows=yard.id, skills={})
    assert yard.check(TRY).bonus == 0
    for name in ("ada", "bo"):
        yard.set(name, skills={"repair": 0})
        assert yard.check(TRY).bonus == 1


@pytest.mark.parametrize("task", ["notice", "reason", "gambling", "luck"])
def test_noticing_and_chance_are_intelligence_checks(task):
    assert characteristics_counted(task) == ["intelligence"]


def test_higher_stakes_are_harder_to_win():
    yard = Yard("2d6", people={"dealer": {"gambles": 3, "caps": 250}})
    yard.set(yard.id, caps=250)
    assert [yard.check(Gamble(caps=stake)).bonus for stake in (10, 50, 250)] == [2, 0, -2]
