"""2d6 damage, and what follows from a sheet."""

from typing import Literal

from pydantic import Field

from agent.desk.tools.calculator_base import (
    Amount,
    Bonus,
    Calculator,
    Desk,
    Finding,
    Missing,
    Name,
    Stats,
    require,
)
from agent.desk.tools.formatting import plural
from agent.desk.tools.two_d6_checks import Score
from rules.base_types import Refused
from rules.dice import Notation
from rules.engine import Character
from rules.queries import blank
from rules.queries.two_d6 import (
    DEX,
    END,
    MAX_SCORE,
    MAX_SKILL,
    STR,
    modifier,
    score_cost,
    skill_cost,
)


class TwoD6Damage(Calculator):
    """What a hit does, given the margin, the armour and perhaps the damage dice."""

    name = "damage"
    weapon: Name = ""
    margin: Bonus = Field(0, description="by which the attack passed")
    armour: Name = ""
    protection: Amount | None = Field(None, description="in place of the armour's")
    dice: int | None = Field(None, ge=0, le=100, description="the damage dice's total")

    def run(self, desk: Desk) -> Finding:
        if not self.weapon and self.dice is None:
            raise Missing("the weapon", "damage")
        if self.margin < 0:
            return Finding("No damage: the attack missed.", ["attack"])
        weapon = desk.item(self.weapon or "fists")
        worn = desk.item(self.armour or "leathers")
        usual = worn.protection if self.armour else 0
        stops = usual if self.protection is None else self.protection
        count, sides, bonus = Notation.parse(weapon.damage)

        def dealt(pips: int) -> int:
            flat = weapon.model_copy(update={"damage": str(pips + bonus)})
            armour = worn.model_copy(update={"protection": stops})
            return next(desk.hits(blank("asker"), [flat], armour, margin=self.margin)).damage

        rolled = weapon.damage if self.dice is None else self.dice + bonus
        terms = f"{rolled} + {self.margin} (margin) - {stops} (armour)"
        if self.dice is None:
            verdict = f"{terms}: {dealt(count)} to {dealt(count * sides)} damage."
            return Finding(verdict, ["damage", "weapons", *(["armour"] if self.armour else [])])
        damage = dealt(self.dice)
        return Finding(f"{damage} damage.", ["damage"], [f"{terms}."], figure=damage)


class TwoD6Derived(Calculator):
    """Modifiers, initiative, movement, hit points or a night's healing."""

    name = "derived"
    wanted: Literal["modifiers", "initiative", "movement", "hit-points", "healing"]
    stats: Stats = Field({}, description="by full name")
    scores: tuple[Score, ...] = Field((), max_length=10, description="others to look up or rank")
    nights: Amount = 1
    nursed: bool = False
    metres: Amount | None = Field(None, description="to be covered")

    def run(self, desk: Desk) -> Finding:
        who = desk.who(self.stats)
        if over := [score for score in who.stats.values() if score > MAX_SCORE]:
            raise Refused(
                "no-score", f"Scores run from 0 to {MAX_SCORE}, so {over[0]} is too high."
            )
        if self.wanted == "modifiers":
            named = [(name.title(), n) for name, n in (self.stats or who.stats).items()]
            if not (named := named + [("A score of", score) for score in self.scores]):
                raise Missing("the score", "modifiers")
            lines = (f"{name} {n} gives {modifier(n):+}." for name, n in named)
            return Finding(" ".join(lines), ["modifiers"])
        if self.wanted == "initiative":
            return self._initiative(who)
        if self.wanted == "movement":
            return _movement(desk, who, self.metres)
        if self.wanted == "hit-points":
            hp = desk.rules.hit_points(who.stats, 0)
            require(who, "hit-points")
            return Finding(f"{hp} HP.", ["hit-points"], [desk.rule_text("hit-points")], figure=hp)
        healed = desk.healing(who, self.nights, nursed=self.nursed)
        require(who, "rest")
        working = f"Endurance {who.stats[END]} gives {modifier(who.stats[END]):+}. "
        working += desk.rule_text("rest")
        return Finding(
            f"{healed} HP back in {plural(self.nights, 'night')}.",
            ["rest"],
            [working],
            figure=healed,
        )

    def _initiative(self, who: Character) -> Finding:
        scores = sorted((who.stats[DEX], *self.scores), reverse=True)
        require(who, "initiative")
        working = ["Initiative is the Dexterity score, and is not rolled."]
        if not self.scores:
            return Finding(f"Initiative {scores[0]}.", ["initiative"], working, figure=scores[0])
        if scores[0] == scores[1]:
            verdict = f"On a tie at {scores[0]}, player characters go first."
            return Finding(verdict, ["initiative-ties", "initiative"], working)
        order = ", then ".join(map(str, scores[1:]))
        return Finding(f"Dexterity {scores[0]} goes first, then {order}.", ["initiative"], working)


class Training(Calculator):
    """The training marks that it costs to raise a skill or a characteristic."""

    name = "training"
    what: Literal["skill", "characteristic"]
    start: int = Field(ge=-1, le=MAX_SCORE, description="-1 for untrained")
    goal: Score

    def run(self, desk: Desk) -> Finding:
        cost, top = (skill_cost, MAX_SKILL) if self.what == "skill" else (score_cost, MAX_SCORE)
        if self.goal > top:
            return Finding(f"No: a {self.what} stops at {top}.", ["skill-values"])
        steps = {n: cost(n) for n in range(self.start + 1, self.goal + 1)}
        marks, weeks = plural(sum(steps.values()), "training mark"), plural(len(steps), "week")
        working = [f"Reaching {n} costs {each}." for n, each in steps.items()]
        return Finding(
            f"{marks}, and {weeks}.", ["improvement"], working, figure=sum(steps.values())
        )


def _movement(desk: Desk, who: Character, distance: int | None) -> Finding:
    given = [stat for stat in (STR, DEX) if stat in who.stats]
    if not given:
        raise Missing("Dexterity or Strength", "movement")
    each = {
        s: desk.rules.stride(blank("asker", stats=dict.fromkeys((STR, DEX), who.stats[s])))
        for s in given
    }
    working = [
        f"With {s.title()} {who.stats[s]} ({modifier(who.stats[s]):+}): {metres} m."
        for s, metres in each.items()
    ]
    found = Finding(
        f"{max(each.values())} m a move.", ["movement"], [desk.rule_text("movement"), *working]
    )
    found.figure = max(each.values())
    if distance:
        moves = plural(-(-distance // max(each.values())), "move")
        found.verdict += f" Covering {distance} m takes {moves}."
    if len(given) == 1:
        found.add("The source allows either Dexterity or Strength, and only one was given.")
    elif len(set(each.values())) > 1:
        found.add("The source allows either; our ruling takes the better.", "better-modifier")
    return found
