"""Answers to "what if", worked out by the code that play uses. Nothing here changes a game.

This module serves any rule set. `special` and `two_d6` add what only those rules have.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from rules import content, engine
from rules.action_draft import Turn
from rules.actions import Move
from rules.adventure_format import Adventure, Person, Place
from rules.base_types import Refusal, Refused
from rules.catalogue import Item, Recipe
from rules.character import Build, Character, Stack
from rules.check_odds import Challenge, Check, Roll, totals
from rules.dice import Notation
from rules.engine import REVISION
from rules.house_rules import House
from rules.rulebook_loader import Rule, rulebook
from rules.ruleset_interface import Blow, RuleSet
from rules.state import Content, Dice, Fight, Game, State, key
from rules.world import (
    add_entities,
    crafting,
    fight_start_and_costs,
    inventing_items,
    npc_tactics,
    trade,
)
from rules.world.inventory import in_use

__all__ = [
    "Challenge", "FightResult", "HitResult", "Rule", "WhatIf", "blank", "rulebook", "totals",
]  # fmt: skip

_ARENA = "arena"
_PLENTY = 10**6  # HP, for a victim on whom damage is measured


class HitResult(NamedTuple):
    damage: int
    bleeding: int  # HP a turn, from this wound
    kills: bool  # whatever the victim's HP
    armour_strikes: int
    breaks_armour: bool


class FightResult(NamedTuple):
    outcome: str  # empty if it was still going
    rounds: int
    dead: tuple[bool, ...]  # for each of the party


def blank(name: str, **fields: object) -> Character:
    """A character with only these fields, which are not checked."""
    return Character(id=name, name=name, stats={}, hp=1, max_hp=1).model_copy(update=fields)


@dataclass(frozen=True)
class WhatIf:
    rules: RuleSet
    house: House = field(default_factory=House)

    def equipped(self, build: Build) -> Character:
        """Raises `Refused` for a build that a game would refuse."""
        return add_entities.equipped(self.scratch_turn(), "asker", build)

    def check(self, who: Character, challenge: Challenge) -> Check:
        return self.rules.check(who, challenge, self.house)

    def attack(
        self,
        who: Character,
        weapon: Item,
        distance: int,
        *,
        aimed: bool = False,
        cover: bool = False,
        unseen: bool = False,
    ) -> Check:
        """A weapon with no range is taken to have closed to contact."""
        attacker = who.model_copy(update={"hidden": unseen, "position": 0, "spent": ()})
        foe = blank("foe", position=distance if weapon.range else 0, in_cover=cover)
        return self.rules.attack_check(Blow(attacker, foe, weapon, aimed), self.house)

    def farthest(self, who: Character, weapon: Item) -> int:
        """The greatest distance at which an unaimed attack may be tried."""
        for distance in range(1, 1_000 if weapon.range else 1):
            try:
                self.attack(who, weapon, distance)
            except Refused:
                return distance - 1
        return 0

    def hits(
        self,
        attacker: Character,
        weapons: Iterable[Item],
        armour: Item | None = None,
        *,
        worn: int = 0,
        nature: str = "person",
        margin: int | None = None,
        dice: Sequence[int] = (),
    ) -> Iterator[HitResult]:
        """One hit from each weapon in turn, on one victim.

        With no `margin` there is no attack roll, as with a trap, and so no critical.
        `dice` are the faces of whatever is rolled after the attack.
        """
        pack = (Stack(item=armour.id, wear=worn),) if armour else ()
        wearing = armour.id if armour and in_use(pack, armour) else None
        victim = blank("victim", hp=_PLENTY, nature=nature, armour=wearing, pack=pack)
        t = self.scratch_turn(attacker, victim, dice=dice)
        if armour:
            t.add(armour)
        for weapon in weapons:
            before = t.character(victim.id)
            roll = None if margin is None else _passed_by(margin)
            self.rules.land(t, Blow(attacker, before, weapon), roll)
            after = t.character(victim.id)
            yield HitResult(
                damage=0 if after.dead else before.hp - after.hp,
                bleeding=sum(rate for rate, _ in after.bleeding[len(before.bleeding) :]),
                kills=after.dead,
                armour_strikes=_wear(after) - _wear(before),
                breaks_armour=before.armour != after.armour,
            )

    def wearing_rolls(self, check: Check, weapon: Item) -> dict[int, Fraction]:
        """The results of this attack's dice that give the weapon a strike, with their chances."""
        dice, sides, _ = Notation.parse(check.dice)
        stats = dict.fromkeys(self.rules.CREATION.stats, self.rules.CREATION.lowest)
        who = blank("asker", stats=stats, pack=(Stack(item=weapon.id),))
        victim, found = blank("victim", hp=_PLENTY), {}
        for natural, ways in totals(dice, sides).items():
            t = self.scratch_turn(who, victim, dice=[(natural + n) // dice for n in range(dice)])
            t.add(weapon)
            self.rules.land(t, Blow(who, victim, weapon), t.roll(who, check))
            if _wear(t.character(who.id)):
                found[natural] = Fraction(ways, sides**dice)
        return found

    def healing(self, who: Character, days: int, *, nursed: bool = False) -> int:
        """The HP that so many days, each with a night's sleep, can restore."""
        return self.rules.recovery(who, days, days, nursed)

    def haggle(self, who: Character, margin: int) -> int:
        """The per cent that a roll which passes by this margin wins."""
        return self.rules.barter_margin(who, _passed_by(margin))

    def price(self, item: Item, per_cent: int = 0, *, selling: bool = False) -> int:
        return (trade.selling_price if selling else trade.buying_price)(item, per_cent)

    def stake_grade(self, caps: int) -> int:
        return min(len(trade.STAKES), 1 + sum(caps > most for most in trade.STAKES))

    def parts(self, recipe: Recipe) -> str:
        state = self.scratch_turn()
        return crafting.tally(state, crafting.parts_for(state, recipe))

    def describe(self, item: Item) -> str:
        return inventing_items.describe(self.rules, item)

    def fights(
        self,
        party: Sequence[Build],
        foes: Sequence[str],
        bands: int,
        seeds: Iterable[str],
        most_rounds: int,
    ) -> Iterator[FightResult]:
        """One fight for each seed, with the party acting as companions do."""
        hostile = {"place": _ARENA, "attitude": "hostile", "alert": True, "distance": bands}
        people = [
            Person.model_validate(hostile | {"id": f"foe-{n}", "name": f"{foe} {n}", "foe": foe})
            for n, foe in enumerate(foes, 1)
        ]
        arena = self._arena(max(1, bands), people)
        for seed in seeds:
            yield _fought(engine.begin(arena, party, seed, self.house), most_rounds)

    def _arena(self, depth: int = 1, people: Sequence[Person] = ()) -> Content:
        places = {_ARENA: Place(id=_ARENA, name=_ARENA, depth=depth)}
        tale = Adventure(format=1, id=_ARENA, title="", opening="", start=_ARENA, places=places)
        tale = tale.model_copy(update={"people": {each.id: each for each in people}})
        name = self.rules.NAME
        return Content(
            rules=name, catalogue=content.catalogue(name), adventure=tale, revision=REVISION
        )

    def scratch_turn(self, *cast: Character, dice: Sequence[int] = ()) -> Turn:
        """A turn that is thrown away, in which the first of the cast rolls these dice."""
        t = Turn.on(State(self.rules, self._arena(), {}, {}), cast[0].id if cast else "", dice)
        for entity in (Game(id="game", house=self.house), Dice(id="dice", seed=_ARENA), *cast):
            t.fresh[key(type(entity), entity.id)] = entity
        return t


def _fought(outcome: engine.Outcome | Refusal, most_rounds: int) -> FightResult:
    while not isinstance(outcome, Refusal):
        events, state = outcome
        ended = next((event.detail for event in events if event.kind == "fight-ended"), "")
        current = state.get(Fight, _ARENA)
        if ended or current.round > most_rounds:
            return FightResult(ended, current.round, tuple(who.dead for who in state.party))
        who = state.character(fight_start_and_costs.may_act(state, current)[0])
        outcome = engine.decide(state, who.id, npc_tactics.choose(state, who))
        if isinstance(outcome, Refusal):
            outcome = engine.decide(state, who.id, Move(how="wait"))
    raise ValueError(outcome.message)


def _passed_by(margin: int) -> Roll:
    check = Check(name="Given", dice="2d6", rule="", needs="over", target=0)
    return Roll(check=check, faces=(), numbers=(), total=margin, passed=True, chance=None)


def _wear(who: Character) -> int:
    return sum(stack.wear for stack in who.pack)
