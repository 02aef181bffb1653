"""Real turns, played by bots."""

from functools import cache

from agent.authoring.playtest_bots import BOTS
from rules.view import view, visible
from tests.games import Table

GAMES = (
    ("the-last-pump", "special", "ox", "2", "sensible"),
    ("the-last-pump", "2d6", "juno", "1", "retreating"),
    ("short-weight", "2d6", "sable", "4", "random"),
)


@cache
def played(tale, rules, who, seed, bot="sensible", limit=70):
    """Each turn's visible events, and the view after it."""
    table, player = Table(tale, rules, who, seed), BOTS[bot](seed)
    turns = [(visible(table.events), view(table.state, table.id))]
    while len(turns) < limit and (seen := turns[-1][1]).options and not seen.ended:
        if not (option := player.choose(seen)):
            break
        turns.append((visible(table.do(option.action)), view(table.state, table.id)))
    return turns
