"""Challenge rolls. The average character has 5 in everything, so most targets start at 10."""

from fractions import Fraction

import pytest

from rules.actions import Attack, Gamble
from tests.rules.yard import HIT, TRY, Yard, door, duel

STATS = {
    "S": "strength", "P": "perception", "E": "endurance", "C": "charisma",
    "I": "intelligence", "A": "agility", "L": "luck",
}  # fmt: skip
# The author's seventeen rows. Speech and barter share one.
ROLLS = [
    ("small-guns", "AP", "small-guns"),
    ("energy-weapons", "AP", "energy-weapons"),
    ("big-guns", "SP", "big-guns"),
    ("melee", "SA", "melee"),
    ("unarmed", "SA", "unarmed"),
    ("throwing", "SP", None),
    ("medicine", "IP", "medicine"),
    ("lockpick", "PA", "lockpick"),
    ("repair", "IP", "repair"),
    ("science", "IP", "science"),
    ("sneak", "PA", "sneak"),
    ("steal", "AL", "steal"),
    ("traps", "PA", "explosives"),
    ("speech", "CC", "speech"),
    ("barter", "CC", "speech"),
    ("gambling", "LL", "gambling"),
    ("survival", "EP", "survival"),
    ("prospecting", "PL", "prospecting"),
]
UNLISTED = {
    "notice": "PP", "force": "SS", "endure": "EE", "climb": "SA", "dodge": "AA", "reason": "II",
    "luck": "LL",
}  # fmt: skip


def at_door(task, skills=None, grade=1, edge=0, **options):
    return Yard(skills=skills, tale={"features": door(task, grade=grade, edge=edge)}, **options)


def assert_adds_up(yard, action, pair):
    """Raise each stat by 2 in turn, and see how far the target follows."""
    average = yard.me.stats
    for letter, stat in STATS.items():
        yard.set(yard.id, stats=average | {stat: 7})
        assert yard.check(action).target == 10 + 2 * pair.count(letter), stat


@pytest.mark.parametrize(("die", "passes"), [(1, True), (13, True), (14, False), (20, False)])
def test_a_roll_passes_at_or_under_the_target(die, passes):
    yard = at_door("lockpick", {"lockpick": 1}, perception=6, agility=7)
    assert yard.check(TRY).chance == Fraction(13, 20)
    assert yard.play(TRY, die).told("attempted")[0].passed is passes


@pytest.mark.parametrize(("task", "pair", "skill"), ROLLS)
def test_each_challenge_adds_its_two_stats(task, pair, skill):
    assert_adds_up(at_door(task, {skill: 1} if skill else {}), TRY, pair)


@pytest.mark.parametrize(
    ("weapon", "skill", "pair"),
    [
        ("10mm-pistol", "small-guns", "AP"),
        ("laser-pistol", "energy-weapons", "AP"),
        ("flamer", "big-guns", "SP"),
        ("bat", "melee", "SA"),
        ("brass-knuckles", "unarmed", "SA"),
        ("grenade", "explosives", "SP"),
    ],
)
def test_each_attack_adds_its_two_stats(weapon, skill, pair):
    assert_adds_up(duel(skills={skill: 1}, weapon=weapon, distance=0), HIT, pair)


@pytest.mark.parametrize("task", [task for task, _, skill in ROLLS if skill])
def test_lacking_the_skill_costs_six(task):
    assert at_door(task).check(TRY).target == 4


@pytest.mark.parametrize("tier", [0, 1, 2])
def test_missing_tiers_cost_six_once(tier):
    assert at_door("lockpick", {"lockpick": tier} if tier else {}, grade=3).check(TRY).target == 4


def test_a_tier_adds_nothing_and_outlasts_a_fallen_stat():
    assert [at_door("lockpick", {"lockpick": n}).check(TRY).target for n in (1, 2, 3)] == [10] * 3
    assert at_door("lockpick", {"lockpick": 1}, agility=2).check(TRY).target == 7


def test_neither_one_nor_twenty_is_special():
    assert at_door("speech", {"speech": 1}, charisma=10).play(TRY, 20).passed()
    assert not at_door("lockpick", perception=3, agility=3).play(TRY, 1).passed()


def test_circumstances_move_the_target_by_up_to_four():
    trained = [at_door("repair", {"repair": 1}, edge=n).check(TRY).target for n in range(-2, 3)]
    assert trained == [6, 8, 10, 12, 14]
    assert [at_door("force", grade=n).check(TRY).target for n in (1, 2, 3)] == [10, 8, 6]
    assert at_door("force", grade=3, edge=-2).check(TRY).target == 6


@pytest.mark.parametrize(("task", "pair"), UNLISTED.items())
def test_an_action_with_no_skill_takes_no_penalty(task, pair):
    assert_adds_up(at_door(task), TRY, pair)


@pytest.mark.parametrize(
    ("weapon", "skills", "target"),
    [
        ("grenade", {"explosives": 1}, 10),
        ("grenade", {"melee": 1}, 4),
        ("throwing-spear", {"melee": 1}, 10),
        ("throwing-spear", {"explosives": 1}, 4),
        ("rock", {}, 10),
    ],
)
def test_the_thing_thrown_decides_the_skill(weapon, skills, target):
    yard = duel(skills=skills, items=[weapon])
    assert yard.check(Attack(target="foe", weapon=weapon)).target == target


def test_trained_help_adds_two_once():
    people = {"ada": {}, "bo": {}, "dealer": {"gambles": 1, "caps": 50}}
    yard = at_door("repair", {"repair": 1, "gambling": 1}, people=people)
    for name in ("ada", "bo"):
        yard.set(name, follows=yard.id, skills={})
    assert yard.check(TRY).target == 10
    for name in ("ada", "bo"):
        yard.set(name, skills={"repair": 1, "gambling": 1})
        assert yard.check(TRY).target == 12
    assert yard.check(Gamble()).target == 10
