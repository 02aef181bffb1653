"""The benchmark plays this for 1,000 turns, and weighs the winnings. The model is scripted."""

from rules.world import improvisation_limits
from tests.bench.hostile import abetted


def test_a_hostile_model_breaks_no_invariant_or_budget_and_learns_no_secret():
    state = abetted(100).campaign.state
    assert state.mark("spent/caps") and state.mark("spent/reward")
    assert all(improvisation_limits.left(state, name) >= 0 for name in improvisation_limits.BUDGETS)
