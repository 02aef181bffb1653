"""The chances that the engine shows agree with icepool, and with what its dice then do."""

from fractions import Fraction
from functools import cache
from itertools import product
from math import log, sqrt
from typing import get_args

import pytest
from icepool import d

from rules.action_draft import Turn
from rules.base_types import Task
from rules.check_odds import Challenge, Check, totals
from rules.house_rules import House
from rules.ruleset_interface import Blow
from rules.systems import special, two_d6
from tests.rules.yard import HIT, Yard, duel

naturals = pytest.mark.parametrize("automatic", [False, True])


@cache
def under(target, automatic=False):
    passes = d(20).map(lambda n: n == 1 if automatic and n in (1, 20) else n <= target)
    return passes.probability(True)


@cache
def eight_or_more(bonus, automatic=False):
    passes = (2 @ d(6)).map(lambda n: n == 12 if automatic and n in (2, 12) else n + bonus >= 8)
    return passes.probability(True)


def characters(rules, scores, values):
    """One for each score, held in every stat, and each skill value. None is untrained."""
    base = Yard(rules.NAME).me
    for score, value in product(scores, values):
        skills = {} if value is None else dict.fromkeys(rules.CREATION.skills, value)
        yield base.model_copy(update={"stats": dict.fromkeys(base.stats, score), "skills": skills})


def challenges():
    """Every task, and every grade, circumstance and aid on one with a skill and one without."""
    for task in get_args(Task):
        yield Challenge(task=task)
    for task, grade, edge in product(["repair", "force"], [1, 2, 3], range(-2, 3)):
        yield Challenge(task=task, grade=grade, edge=edge)
        yield Challenge(task=task, grade=grade, edge=edge, helped=True, tool="good")
    for grade in (1, 2, 3):
        yield Challenge(task="repair", grade=grade, purpose="craft", tool="makeshift")
        yield Challenge(task="survival", grade=grade, purpose="harvest")
        yield Challenge(task="speech", listener=3 * grade)


def checks(rules, people, house):
    """Each challenge, and an attack of each kind at its best and at its worst."""
    state, tried = Yard(rules.NAME).state, list(challenges())
    weapons = [state.item(name) for name in ("32-pistol", "laser-pistol", "flamer", "bat", "rock")]
    for who in people:
        yield from (rules.check(who, challenge, house) for challenge in tried)
        for weapon in weapons:
            yield rules.attack_check(
                Blow(who.model_copy(update={"hidden": True}), who, weapon), house
            )
        far = who.model_copy(update={"position": weapons[0].range + 1, "in_cover": True})
        yield rules.attack_check(Blow(who, far, weapons[0]), house)


def added(check):
    return sum(modifier.value for modifier in check.modifiers)


@naturals
def test_every_special_check_agrees_with_icepool(automatic):
    house = House(naturals="automatic" if automatic else "plain")
    people, targets = characters(special, range(1, 11), [None, 1, 3]), set()
    for check in checks(special, people, house):
        assert check.chance == under(added(check), automatic), check
        targets.add(check.target)
    assert targets >= set(range(-8, 27, 2))


@naturals
def test_every_2d6_check_agrees_with_icepool(automatic):
    house = House(naturals="automatic" if automatic else "plain")
    people, bonuses = characters(two_d6, [0, 1, 3, 6, 9, 12, 15], [None, 0, 1, 2, 4]), set()
    for check in checks(two_d6, people, house):
        terms = {modifier.rule: modifier.value for modifier in check.modifiers}
        trivial = terms.get("difficulties", 0) >= 4 and terms.get("skill-values", 0) >= 2
        assert check.chance == (1 if trivial else eight_or_more(added(check), automatic)), check
        bonuses.add(check.bonus)
    assert bonuses >= set(range(-12, 14))


@naturals
def test_every_d20_target_agrees_with_icepool(automatic):
    for target in range(-20, 41):
        check = Check(name="", dice="d20", rule="", needs="under", target=target)
        assert check.model_copy(update={"naturals": automatic}).chance == under(target, automatic)


@pytest.mark.parametrize(("dice", "sides"), [(1, 20), (2, 6), (3, 6), (8, 6)])
def test_totals_agree_with_icepool(dice, sides):
    assert totals(dice, sides) == dict((dice @ d(sides)).items())


@pytest.mark.parametrize(
    ("luck", "sneak", "lethal"), [(5, 0, "5"), (10, 0, "10"), (5, 3, "22.5"), (10, 3, "33.75")]
)
def test_the_chance_that_a_hit_kills_outright(luck, sneak, lethal):
    """Found by trying every face of the Luck die, and then every face of the table's."""
    yard = duel(skills={"sneak": sneak}, weapon="10mm-pistol", luck=luck)
    yard.set(yard.id, hidden=True)
    start = yard.state

    def kills(*dice):
        yard.state = start
        yard.do(HIT, dice=(1, *dice))
        return yard["foe"].dead

    faces, bonus = range(1, 21), 5 if sneak else 0
    chance = Fraction(sum(kills(n, 20) for n in faces) * sum(kills(1, n) for n in faces), 400)
    assert chance == Fraction(lethal) / 100
    assert chance == ((d(20) <= luck + bonus) & (d(20) + bonus >= 17)).probability(True)


@pytest.mark.parametrize(
    ("rules", "score"), [("special", 3), ("special", 7), ("2d6", 2), ("2d6", 9)]
)
def test_rolled_frequencies_agree_with_the_odds(rules, score):
    """By Hoeffding's inequality, fair dice stray this far less than once in a million seeds."""
    yard, trials = Yard(rules, strength=score, seed=f"{rules}-{score}"), 5000
    check = yard.state.rules.check(yard.me, Challenge(task="force"), House())
    turn, who = Turn.on(yard.state), yard.me
    passes = sum(turn.roll(who, check).passed for _ in range(trials))
    assert abs(passes / trials - check.chance) < sqrt(log(2 * 10**6) / (2 * trials))
