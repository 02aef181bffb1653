"""The die function, and dice notation."""

import hashlib
import hmac
from collections import Counter
from itertools import pairwise
from math import log, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import dice
from rules.dice import Notation, face
from tests.rules.yard import HIT, duel


def by_hand(seed, stream, number, sides):
    """What a player with the seed can work out. A digest is passed over once in 2**246 or less."""
    digest = hmac.new(seed.encode(), f"{stream}:{number}:0".encode(), hashlib.sha256).hexdigest()
    return int(digest, 16) % sides + 1


def assert_uniform(counts, cells):
    """Pearson's statistic, under the Laurent-Massart bound that fair dice pass 999,999 in 10**6."""
    expected, freedom, x = sum(counts.values()) / cells, cells - 1, log(10**6)
    assert len(counts) == cells
    statistic = sum((n - expected) ** 2 / expected for n in counts.values())
    assert statistic < freedom + 2 * sqrt(freedom * x) + 2 * x


@pytest.mark.parametrize("seed", ["1", "", "dés"])
@pytest.mark.parametrize("sides", [2, 6, 20, 1000])
def test_a_face_is_a_keyed_hash_of_the_seed_and_its_number(seed, sides):
    for stream in ("open", "secret"):
        for number in range(1, 30):
            assert face(seed, stream, number, sides) == by_hand(seed, stream, number, sides)


def test_the_first_faces_of_seed_1_never_change():
    # printf open:1:0 | openssl dgst -sha256 -hmac 1, taken modulo 20, plus 1; and so on.
    assert [face("1", "open", number, 20) for number in range(1, 6)] == [15, 12, 11, 17, 4]


def test_a_digest_that_would_favour_low_faces_is_passed_over(monkeypatch):
    digests = iter([b"\xff" * 32, (4).to_bytes(32)])  # 2**256 - 1 would show a 4
    monkeypatch.setattr(dice.hmac, "digest", lambda *_: next(digests))
    assert face("1", "open", 1, 6) == 5


@pytest.mark.parametrize("rules", ["special", "2d6"])
def test_a_game_rolls_its_numbered_dice_in_order(rules):
    yard, rolls = duel(rules, weapon="10mm-pistol", seed="7", lively=True), []
    yard.set(yard.id, hp=500, max_hp=500)
    while len(rolls) < 20 and not yard.refusal(HIT):
        rolls += [event.roll for event in yard.play(HIT).told("roll")]
    numbers = [number for roll in rolls for number in roll.numbers]
    assert numbers == list(range(1, len(numbers) + 1)) and len(numbers) > 5
    for roll in rolls:
        sides = Notation.parse(roll.check.dice).sides
        assert list(roll.faces) == [by_hand("7", "open", n, sides) for n in roll.numbers]


@pytest.mark.parametrize("sides", [4, 6, 20])
def test_faces_are_uniform_along_a_game_and_across_seeds(sides):
    assert_uniform(Counter(face("1", "open", n, sides) for n in range(6000)), sides)
    assert_uniform(Counter(face(str(n), "open", 1, sides) for n in range(6000)), sides)


def test_one_die_says_nothing_of_the_next_or_of_the_secret_one():
    faces = [face("1", "open", n, 6) for n in range(7200)]
    assert_uniform(Counter(list(pairwise(faces))[::2]), 36)
    assert_uniform(Counter((faces[n], face("1", "secret", n, 6)) for n in range(3600)), 36)


@pytest.mark.parametrize(
    ("text", "parsed"),
    [("2d6+1", (2, 6, 1)), ("d20", (1, 20, 0)), (" 3 D 6 - 2 ", (3, 6, -2)), ("12", (0, 1, 12))],
)
def test_notation(text, parsed):
    assert Notation.parse(text) == parsed


@pytest.mark.parametrize("text", ["", "d", "2d", "0d6", "101d6", "d1", "d1001", "2d6+", "d6 6"])
def test_bad_notation_is_refused(text):
    with pytest.raises(ValueError, match=r"[Rr]oll"):
        Notation.parse(text)


@given(st.text("0123456789dD+- x", max_size=12))
def test_any_text_is_a_roll_within_the_limits_or_is_refused(text):
    try:
        count, sides, _ = Notation.parse(text)
    except ValueError as error:
        assert "roll" in str(error).lower()
    else:
        assert count <= 100 and sides <= 1000
