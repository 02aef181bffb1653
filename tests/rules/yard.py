"""A bare yard in which to try one rule at a time, with an average character and forced dice."""

from dataclasses import replace

from rules import engine
from rules.actions import Attack, Attempt, Move
from rules.adventure_format import Adventure
from rules.base_types import Refusal
from rules.character import Build, Character
from rules.rulebook_loader import rulebook
from rules.state import Game, key
from rules.world.inventory import count
from tests.games import Table

AVERAGE = {"special": 5, "2d6": 7}
DUMMY_HP = 200
TRY = Attempt(target="door", way="try")
HIT = Attack(target="foe")
WAIT = Move(how="wait")


def place(name, **fields):
    return {"name": name, **fields}


def foe(distance=1, **fields):
    """A raider who has not noticed anyone yet."""
    return {"foe": "raider", "attitude": "hostile", "distance": distance, **fields}


def way(task, **fields):
    return {"try": {"label": "Try it", "task": task, "success": "It gives.", **fields}}


def door(task, **fields):
    """The features of a yard with one door in it, for `TRY`."""
    return {"door": {"name": "door", "place": "yard", "ways": way(task, **fields)}}


class Yard(Table):
    """Nobody but the player acts unless told to, or unless `lively` is set.

    Stats are given by name. They and the skills need not be ones that a new character could have.
    """

    def __init__(
        self, rules="special", skills=None, *, weapon="fists", armour=None, items=(), people=None,
        here=None, tale=None, house=(), lively=False, seed="1", **stats,
    ):  # fmt: skip
        yard = place("yard", depth=4, exits=[{"to": "lane"}]) | (here or {})
        tale = dict(tale or {})
        tables = {
            "places": {"yard": yard, "lane": place("lane"), **tale.pop("places", {})},
            "people": {k: {"name": k, "place": "yard"} | v for k, v in (people or {}).items()},
        }
        header = {"format": 1, "id": "test", "title": "Test", "opening": "", "start": "yard"}
        average = dict.fromkeys(engine.rule_set(rules).CREATION.stats, AVERAGE[rules])
        build = Build(
            name="Tess", rules=rules, stats=average, weapon=weapon, armour=armour, items=items
        )
        super().__init__(
            Adventure.model_validate(header | tables | tale), rules, build, seed, house
        )
        assert set(stats) <= set(average)
        self.set(self.id, stats=average | stats, skills=skills or {})
        self.set("game", Game, manual_foes=not lively)

    def __getitem__(self, name):
        return self.state.character(name)

    def set(self, name, kind=Character, **fields):
        changed = {key(kind, name): self.state.get(kind, name).model_copy(update=fields)}
        self.state = replace(self.state, fresh=self.state.fresh | changed)

    def play(self, action, *dice, actor=None):
        """Do it with these faces, every one of which must be called for."""
        caller = "overseer" if actor else "player"
        outcome = engine.decide(self.state, actor or self.id, action, caller, dice)
        assert not isinstance(outcome, Refusal), outcome
        self.events, self.state = outcome
        rolls = [event.roll for event in self.events if event.roll]
        assert sum(roll.numbers.count(None) for roll in rolls) == len(dice)
        for roll in rolls:
            self._assert_cited(roll.check)
        return self

    def next_round(self):
        """Everyone who has yet to finish this round stands still."""
        started = self.fight.round
        while self.fight and self.fight.round == started:
            self.play(WAIT, actor=self.fight.queue[0])
        return self

    def plan(self, action):
        plan = engine.plan(self.state, self.id, action)
        assert not isinstance(plan, Refusal), plan
        return plan

    def check(self, action):
        if check := self.plan(action).check:
            self._assert_cited(check)
        return check

    def refusal(self, action):
        outcome = engine.decide(self.state, self.id, action)
        return outcome.code if isinstance(outcome, Refusal) else None

    def told(self, kind):
        """The last action's events of one kind."""
        return [event for event in self.events if event.kind == kind]

    def passed(self):
        return self.told("roll")[0].roll.passed

    def has(self, item):
        return count(self.me.pack, item)

    def wear(self, item):
        return sum(stack.wear for stack in self.me.pack if stack.item == item)

    @property
    def fight(self):
        return self.state.fight("yard")

    @property
    def elapsed(self):
        return self.state.game.minutes - self.state.game.began

    def _assert_cited(self, check):
        """Whatever else a test is about, each rule that a roll cites must be in the rulebook."""
        cited = {check.rule, *(modifier.rule for modifier in check.modifiers)}
        assert cited <= rulebook(self.state.rules.NAME).keys()


def duel(rules="special", skills=None, *, distance=1, people=None, **options):
    """A yard with an unarmoured foe who can take a beating. The distance is the rule set's own."""
    yard = Yard(rules, skills, people={"foe": foe(), **(people or {})}, **options)
    yard.set("foe", hp=DUMMY_HP, max_hp=DUMMY_HP, armour=None, position=distance)
    return yard


def lost(yard, name="foe"):
    return yard[name].max_hp - yard[name].hp


def shoot_at_player(yard, *dice):
    """The foe opens the fight, or takes its turn, with one attack."""
    return yard.play(Attack(target=yard.id), *dice, actor="foe")
