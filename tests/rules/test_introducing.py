"""What a model brings in is real, and is held to a budget."""

import os
from itertools import cycle
from random import Random

import pytest

from agent.authoring.playtest_bots import SensibleBot
from rules import content, engine
from rules.actions import Attack, Attempt, Go, Improvise, Introduce, Reward, Talk
from rules.base_types import Refusal
from rules.view import view
from rules.world import improvisation_limits
from tests.games import Table, adventure
from tests.rules.test_invariants import is_sound

TALE = adventure("""
[places.yard]
name = "Yard"
exits = [{ to = "lane" }]
[places.lane]
name = "Lane"
exits = [{ to = "ford" }]
[places.ford]
name = "Ford"
[people.ann]
name = "Ann Moss"
place = "ford"
""")
CALLS = int(os.environ.get("OVERSEER_TEST_CALLS", "1000"))


@pytest.fixture(params=engine.RULE_SETS)
def game(request):
    return Table(TALE, request.param)


def bring(game, kind, name, **fields):
    return game.attempt(Introduce(kind=kind, name=name, text="Some words.", **fields), "model")


def test_a_person_and_a_place_are_there_to_be_used(game):
    bring(game, "place", "Old Well")
    game.do(Go(to="old well"))
    bring(game, "person", "Wick")
    game.do(Talk(person="wick"))
    game.do(Go(to="back"))
    assert game.me.place == "yard"


def test_a_side_quest_can_be_finished_and_pays_what_the_budget_holds(game):
    bring(game, "quest", "The Lost Goat", at="lane")
    game.do(Go(to="lane"))
    game.do(Attempt(target="lost goat", way="toil"))
    assert [each.status for each in view(game.state, game.id).quests] == ["finished"]
    assert game.me.caps == 50 + 15
    assert game.me.xp == {"special": 10, "2d6": 0}[game.state.rules.NAME]  # as for a check
    assert bring(game, "quest", "Another Goat").code == "over-budget"


def test_an_encounter_is_cut_down_to_size(game):
    bring(game, "encounter", "huge horror")
    (foe,) = game.state.hostiles("yard")
    assert (foe.threat, foe.nature) == ("weak", "beast")


def test_a_name_is_not_given_twice(game):
    bring(game, "person", "Wick Tallow")
    game.do(Go(to="lane"))
    assert {bring(game, "person", name).code for name in ("Wick", "Ann")} == {"name-taken"}


def test_only_honest_progress_refills_a_budget(game):
    assert game.attempt(Reward(why="Me"), "player").code == "not-allowed"
    game.do(Reward(why="A fine speech"), "model")
    bring(game, "place", "Old Well")
    for place in ("old well", "yard", "lane"):
        game.do(Go(to=place))
    assert game.attempt(Reward(why="Another"), "model").code == "over-budget"
    game.do(Go(to="ford"))
    game.do(Reward(why="Another"), "model")


def test_a_reward_makes_the_next_improvised_check_easier(game):
    leap = Improvise(what="Leap", skill="dodge", difficulty="hard")
    before = engine.plan(game.state, game.id, leap).check.chance
    game.do(Reward(why="A fine speech"), "model")
    assert engine.plan(game.state, game.id, leap).check.chance > before


def test_the_published_budgets_are_the_real_ones():
    page = (content.FOLDER.parents[1] / "docs" / "improvising.md").read_text(encoding="utf-8")
    for name, (start, gain, every, milestone) in improvisation_limits.BUDGETS.items():
        assert f"| `{name}` | {start} | {gain} for every {every} {milestone}" in page


class Spoiler:
    """A scripted model that hands out all that it legally can, and a player who takes it."""

    def __init__(self, game):
        self.game, self.random = game, Random(0)
        self.kinds = cycle(["quest", "person", "place", "encounter"])

    def gifts(self, seen, turn):
        yield Reward(why="Superb")
        yield Introduce(kind=next(self.kinds), name=f"Raider {turn}", text="Rich.", at=self.here)
        for person in seen.place.people[:2]:
            for wanted in ("5 caps", *(ware.id for ware in person.wares[:2])):
                yield self.stunt("nothing", person.id, win=f"get: {wanted}")
            yield self.stunt("disable" if person.hostile else "give", person.id)
        yield self.stunt("salvage")
        for feature in seen.place.features:
            if improvisation_limits.made_up(self.game.state, feature.id.removesuffix("-goal")):
                yield Attempt(target=feature.id, way="toil")
        for person in seen.place.people:
            if person.hostile and improvisation_limits.made_up(self.game.state, person.id):
                yield Attack(target=person.id)

    @property
    def here(self):
        return self.game.me.place

    def stunt(self, success, target="", win=()):
        return Improvise(
            what="alloy",
            skill=self.random.choice(["notice", "dodge"]),
            difficulty="trivial",
            target=target,
            success=success,
            win=win,
            failure="nothing",
        )


class Run:
    """The sensible bot, kept from dying and from ending the story, and what it has gained."""

    def __init__(self, tale, rules, seed):
        self.game = Table(tale, rules, seed=seed, house=["death=left-for-dead"])
        self.bot, self.caps, self.calls = SensibleBot(seed), 0, 0

    def move(self):
        seen = view(self.game.state, self.game.id)
        options = tuple(each for each in seen.options if "ends the" not in each.label)
        if options and (option := self.bot.choose(seen.model_copy(update={"options": options}))):
            self.call(option.action)
        return seen

    def call(self, action):
        self.calls += 1
        if not isinstance(events := self.game.attempt(action, "model"), Refusal):
            self.caps += sum(e.amount for e in events if e.kind == "caps" and e.amount > 0)


def gains(tale, rules):
    """Caps and XP in all, and then those that the bot's own moves earned in the same game."""
    run, earned = Run(tale, rules, "1"), [0, 0]
    model = Spoiler(run.game)
    while run.calls < CALLS:
        caps, xp = run.caps, run.game.me.xp
        seen = run.move()
        earned = [earned[0] + run.caps - caps, earned[1] + run.game.me.xp - xp]
        for action in model.gifts(seen, run.calls):
            run.call(action)
        assert all(
            improvisation_limits.left(run.game.state, name) >= 0
            for name in improvisation_limits.BUDGETS
        )
    is_sound(run.game.state)
    assert all(run.game.state.mark(f"spent/{name}") for name in improvisation_limits.BUDGETS)
    return zip((run.caps, run.game.me.xp), earned, strict=True)


@pytest.mark.parametrize(("tale", "rules"), [("the-last-pump", "2d6"), ("wasteland", "special")])
def test_the_most_generous_model_at_most_doubles_honest_gains(tale, rules):
    # Two short games soon take different roads. The benchmark compares long ones.
    for total, earned in gains(tale, rules):
        assert 0 < total <= 2 * earned
