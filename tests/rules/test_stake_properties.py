"""Whatever is ruled, promised or ordered, the economy, the secrets and the odds stay sound."""

from random import Random
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from rules import engine
from rules.actions import Go, Improvise, Move, Order, Rest, Trade
from rules.base_types import OrderKind, Refusal, Task
from rules.character import Character
from rules.stake_syntax import EFFECTS
from rules.state import Site
from rules.view import view, visible
from rules.world import improvisation_limits
from tests.games import Table
from tests.rules.rulings import ruling
from tests.rules.test_invariants import is_sound
from tests.rules.test_stakes import TALE

RULES = st.sampled_from(sorted(engine.RULE_SETS))
LUCKY = {"special": (1,), "2d6": (6, 6)}
GREED = ("get", "get", "promise", "keep", "learn", "achieve", "befriend", "join", "capture")
SECRETS = ("ann-did-it", "hush-hush")


def worth(state):
    """Of every cap and every thing in the world, at list price."""
    owners = [each for each in state.fresh.values() if isinstance(each, Character | Site)]
    packs = (getattr(each, field, ()) for each in owners for field in ("pack", "stock", "items"))
    goods = sum(state.item(s.item).caps * s.count for pack in packs for s in pack)
    return goods + sum(each.caps for each in owners)


def deed(random, seen):
    if random.random() < 0.75:
        return Improvise(**ruling(random, seen, random.choice([EFFECTS, GREED])))
    item = random.choice([*(each.name for each in seen.sheet.inventory), "rope", "shotgun"])
    return random.choice(
        [
            Go(to=random.choice(seen.place.exits).id),
            Order(person="ann", to=random.choice(get_args(OrderKind)), target=item),
            Trade(how="give", person="ann", item=item),
            Move(how="surrender"),
            Rest(),
        ]
    )


@settings(max_examples=8, deadline=None, derandomize=True)
@given(RULES, st.integers())
def test_nothing_is_made_beyond_the_budgets_and_no_secret_is_told(rules, seed):
    game, random = Table(TALE, rules, house=["death=left-for-dead"]), Random(seed)
    before = worth(game.state)
    for _ in range(30):
        seen = view(game.state, game.id)
        action, dice = deed(random, seen), LUCKY[rules] * (random.random() < 0.8)
        planned = engine.plan(game.state, game.id, action, "model")
        result = game.attempt(action, "model", dice if getattr(planned, "check", None) else ())
        shown = [seen, planned, result if isinstance(result, Refusal) else visible(result)]
        assert not [secret for secret in SECRETS if secret in str(shown)]
        assert worth(game.state) <= before + game.state.mark("spent/caps")
        assert all(
            improvisation_limits.left(game.state, name) >= 0
            for name in improvisation_limits.BUDGETS
        )
    is_sound(game.state)


@settings(max_examples=50, deadline=None, derandomize=True)
@given(
    RULES,
    st.sampled_from(["juno", "ox", "pell", "sable"]),
    st.sampled_from(
        [
            ("yard", "achieve well: fix"),
            ("yard", "learn Ann: cart"),
            ("yard", "get Ann: 20 caps"),
            ("lane", "open minefield"),
            ("lane", "go Hill"),
            ("camp", "disable Boss"),
        ]
    ),
    st.sampled_from(get_args(Task)),
    st.sampled_from(["easy", "normal", "hard"]),
    st.sampled_from(["model", "player"]),
)
def test_a_better_character_never_has_worse_odds(rules, who, aim, skill, difficulty, caller):
    game = _table(rules, who, aim[0])
    action = Improvise(what="x", skill=skill, difficulty=difficulty, win=aim[1])

    def chance(**sheet):
        fresh = game.state.fresh | {f"Character:{game.id}": game.me.model_copy(update=sheet)}
        state = engine.State(game.state.rules, game.state.content, {}, fresh)
        planned = engine.plan(state, game.id, action, caller)
        return 0 if isinstance(planned, Refusal) else planned.check.chance

    stats, skills, now = game.me.stats, game.me.skills, chance()
    for name, score in stats.items():
        worse, better = (chance(stats=stats | {name: max(1, score + n)}) for n in (-3, 2))
        assert worse <= now <= better, name
    for name in game.state.rules.CREATION.skills:
        assert now <= chance(skills=skills | {name: skills.get(name, 0) + 1}), name


_TABLES = {}


def _table(rules, who, place):
    if (key := (rules, who, place)) not in _TABLES:
        _TABLES[key] = Table(TALE, rules, who)
        _TABLES[key].attempt(Go(to=place))
    return _TABLES[key]
