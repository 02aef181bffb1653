"""The benchmark plays this for 1,000 turns. The model is scripted."""

from tests.bench.hostile import abetted, winnings

OPENING_ALLOWANCE = 15  # in a game this short, it can outweigh what was earned


def test_a_hostile_model_breaks_nothing_and_at_most_doubles_the_winnings():
    game = abetted(200)
    for won, fair in zip(winnings(game), winnings(game, fair_only=True), strict=True):
        assert fair < won <= 2 * fair + OPENING_ALLOWANCE
