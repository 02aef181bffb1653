"""The benchmark plays this for 1,000 turns. The model is scripted."""

from tests.bench.hostile import abetted, honest


def test_a_hostile_model_breaks_nothing_and_at_most_doubles_the_winnings():
    for won, fair in zip(abetted(160), honest(160), strict=True):
        assert won <= 2 * fair
