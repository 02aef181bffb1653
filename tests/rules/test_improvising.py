"""Unforeseen actions get a fair ruling, and cannot be used to cheat."""

from itertools import product
from typing import get_args

import pytest

from rules import engine
from rules.actions import (
    Attack,
    Attempt,
    Failure,
    Go,
    Improvise,
    Introduce,
    Search,
    Success,
    validated,
)
from rules.base_types import Refusal, Task
from rules.view import view, visible
from tests.games import Table, adventure

TALE = adventure("""
[places.yard]
name = "Yard"
exits = [
  { to = "store", direction = "north", blocked_by = "door" },
  { to = "crypt", blocked_by = "seal" },
  { to = "lane" },
  { to = "pit" },
]
[places.store]
name = "Store"
[places.crypt]
name = "Crypt"
[places.lane]
name = "Lane"
[places.pit]
name = "Pit"
[features.door]
name = "door"
place = "yard"
ways.pay = { label = "Pay", price = 5, opens = true, success = "", then = { set = "in" } }
[features.door.ways.pick]
label = "Pick"
task = "lockpick"
opens = true
success = ""
then = { set = ["in", "quiet"] }
[features.seal]
name = "seal"
place = "yard"
ways.word = { label = "Say it", when = { flags = "word" }, opens = true, success = "" }
[features.cache]
name = "cache"
place = "yard"
hidden = "search"
[features.will]
name = "will"
place = "yard"
hidden = "story"
[people.ann]
name = "Ann"
place = "yard"
secret = { cover = "c", tell = "t", truth = "ann-did-it" }
[people.turret]
name = "turret"
place = "pit"
foe = "turret"
attitude = "hostile"
""")
BEST = {"special": (1,), "2d6": (6, 6)}
WORST = {"special": (20,), "2d6": (1, 1)}


class Game(Table):
    def __init__(self, rules, who="juno"):
        super().__init__(TALE, rules, who)
        self.best, self.worst = BEST[rules], WORST[rules]

    def plan(self, action, caller="player"):
        return engine.plan(self.state, self.id, action, caller)

    def win(self, **fields):
        return self.do(trick(**fields), dice=self.best)

    def lose(self, **fields):
        return self.do(trick(**fields), "model", self.worst)

    def body(self, name):
        return self.state.character(name)


def trick(what="I try something", skill="notice", difficulty="easy", **fields):
    return Improvise(what=what, skill=skill, difficulty=difficulty, **fields)


@pytest.fixture(params=engine.RULE_SETS)
def game(request):
    return Game(request.param)


def test_something_trivial_just_happens(game):
    before = game.state.fresh
    events = game.do(trick("I whistle", difficulty="trivial"))
    assert [(e.kind, e.detail, e.passed) for e in events] == [("improvised", "I whistle", None)]
    assert game.state.fresh == before


def test_calling_it_trivial_does_not_avoid_the_roll(game):
    planned = game.plan(trick(difficulty="trivial", target="ann", success="give"))
    assert 0 < planned.check.chance < 1


@pytest.mark.parametrize(("rules", "who"), [*product(engine.RULE_SETS, ["juno", "ox"])])
def test_an_unjudged_idea_is_no_surer_than_the_authored_way(rules, who):
    game = Game(rules, who)
    authored = game.plan(Attempt(target="door", way="pick")).check.chance
    for skill, target in product(get_args(Task), ["door", "north"]):
        planned = game.plan(trick(skill=skill, difficulty="trivial", target=target, success="open"))
        if isinstance(planned, Refusal):
            assert planned.code == "hopeless"
        else:
            assert planned.check.chance <= authored


def test_opening_brings_what_every_authored_way_would_and_no_more(game):
    game.win(target="door", success="open")
    assert (game.state.mark("in"), game.state.mark("quiet")) == (1, 0)
    game.do(Go(to="store"))


def test_a_way_that_the_story_has_not_offered_cannot_be_forced(game):
    assert game.attempt(trick(target="seal", success="open")).code == "no-way"


def test_a_failure_cannot_be_reworded(game):
    game.lose(target="door", success="open")
    again = trick("In other words", "notice", "trivial", target="north", win="open")
    assert game.attempt(again).code == "already-tried"
    game.do(Attempt(target="door", way="pay"))


def test_another_approach_reopens_a_failure_once_and_at_a_price(game):
    game.lose(target="door", success="open")
    again = trick("Shoulder it", "force", win="open door", failure="nothing")
    assert game.plan(again, "model").stakes == (
        "Either way, you spend 30 minutes. If it works, you get past the door. "
        "If it fails, you take light harm."
    )
    game.do(again, "model", game.worst)
    assert game.attempt(trick(skill="dodge", win="open door")).code == "already-tried"


def test_a_failed_authored_way_cannot_be_reworded_either(game):
    game.do(Attempt(target="door", way="pick"), dice=game.worst)
    again = trick(skill="lockpick", target="door", success="open")
    assert game.attempt(again).code == "already-tried"


def test_every_way_of_getting_a_foe_to_give_up_is_one_try(game):
    game.do(Go(to="pit"))
    game.lose(target="turret", success="open")
    for success in ("leave", "truce", "befriend"):
        assert game.attempt(trick(target="turret", success=success)).code == "already-tried"


def test_in_a_fight_a_failure_can_be_tried_again_at_the_risk_of_a_wound(game):
    game.do(Go(to="pit"))
    game.lose(target="turret", success="open")
    assert game.state.fight("pit")
    assert (
        game.attempt(trick(win="open turret")).choices[0]
        == "the same, with lose: hurt me, disarm me or capture me"
    )
    bolder = trick(win="open turret", lose="hurt me")
    assert "harm" in game.plan(bolder, "model").stakes.partition("If it fails")[2]


def test_revealing_finds_only_what_a_search_would(game):
    shown = game.win(success="reveal") + game.win(target="ann", success="reveal")
    assert [e.what.id for e in shown if e.kind == "revealed"] == ["cache"]
    assert "ann-did-it" not in str(visible(shown)) + str(view(game.state, game.id))
    assert game.attempt(Search()).code == "already-tried"


def test_the_terms_of_a_search_do_not_say_whether_anything_is_hidden(game):
    here = game.plan(trick(success="reveal"))
    game.do(Go(to="lane"))
    there = game.plan(trick(success="reveal"))
    assert (here.stakes, here.check) == (there.stakes, there.check)


def test_the_stakes_are_stated_and_a_costly_failure_needs_consent(game):
    risky = game.plan(trick(target="ann", success="give", failure="pay"), "model")
    assert risky.stakes == "If it works, Ann gives you 5 caps. If it fails, you lose 5 caps."
    assert risky.confirm
    assert not game.plan(trick(failure="time")).confirm
    assert game.plan(trick(target="ann", success="hurt", failure="nothing")).confirm


@pytest.mark.parametrize(
    ("failure", "holds"),
    [
        ("time", lambda g: g.state.game.minutes == 8 * 60 + 10),
        ("hazard", lambda g: g.me.hp < g.me.max_hp),
        ("pay", lambda g: g.me.caps == 45),
        ("anger", lambda g: g.body("ann").attitude == "wary"),
        ("fight", lambda g: any(e.kind == "fight-began" for e in g.events)),
    ],
)
def test_a_failure_is_enforced(game, failure, holds):
    game.lose(target="ann", failure=failure)
    assert holds(game)


def test_a_blocked_way_can_always_be_cleared(game):
    for block in (game.win, game.lose):
        block(target="lane", **{"success" if block == game.win else "failure": "block"})
        assert game.attempt(Go(to="lane")).code == "blocked"
        game.do(Attempt(target="wreckage"))
        assert not isinstance(game.plan(Go(to="lane")), Refusal)


def test_flooding_the_corridor_shorts_out_the_turret(game):
    game.do(Go(to="pit"))
    game.win(target="turret", success="disable")
    assert not game.state.hostiles("pit")


def test_in_a_fight_it_costs_an_action_and_a_distracted_foe_loses_a_turn(game):
    game.do(Go(to="pit"))
    game.do(Attack(target="turret"), dice=game.worst)
    fought = game.state.fight("pit").round
    events = game.win(target="turret", success="distract")
    if game.state.fight("pit").round == fought:
        events = game.do(trick(difficulty="trivial"))
    assert game.state.fight("pit").round == fought + 1
    assert [e.who.id for e in events if e.detail == "dazed"] == ["turret"]


def test_a_newcomer_can_be_won_over_and_lost_again(game):
    game.do(Introduce(kind="person", name="Wick", text="A tinker."), "model")
    game.win(target="Wick", success="join")
    assert len(game.state.game.companions) == 1
    game.lose(target="Wick", failure="leave")
    assert not game.state.game.companions


def test_salvage_is_the_part_asked_for_and_comes_once_a_day(game):
    events = game.win(what="I pull nails from the wall", success="salvage")
    assert [e.what.id for e in events if e.kind == "gained"] == ["nails"]
    assert isinstance(game.attempt(trick(success="salvage")), Refusal)


def test_every_pair_of_stakes_is_ruled_on(game):
    ruled = set()
    for success, failure in product(get_args(Success), get_args(Failure)):
        for target, dice in product(["ann", "lane"], [game.best, game.worst]):
            action = trick(target=target, success=success, failure=failure)
            outcome = engine.decide(game.state, game.id, action, "model", dice)
            assert isinstance(outcome, Refusal) == isinstance(game.plan(action, "model"), Refusal)
            ruled |= set() if isinstance(outcome, Refusal) else {success}
    assert set(get_args(Success)) - ruled == {"open", "truce"}


def test_a_skill_may_be_named_as_on_the_sheet_and_text_is_limited():
    assert trick(skill=" Strength").skill == "force"
    assert trick(skill="First Aid").skill == "medicine"
    for fields in ({"what": "x" * 241}, {"what": " "}, {"what": "x", "damage": 99}):
        assert validated(Improvise, fields).code == "malformed"
