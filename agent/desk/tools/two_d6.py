"""Calculators for the 2d6 rules."""

from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from agent.desk.tools.base import (
    Amount,
    Bonus,
    Calculator,
    Desk,
    Finding,
    Missing,
    Name,
    Stats,
    Tries,
    blank,
    cited,
    odds,
    plural,
    repeated,
    require,
    title,
)
from rules import two_d6
from rules.base import Refused
from rules.character import Character
from rules.dice import Notation
from rules.odds import Check, Modifier, Roll
from rules.ruleset import Blow
from rules.two_d6.character import MAX_SCORE, MAX_SKILL, score_cost, skill_cost
from rules.two_d6.checks import TARGET, TOOLS, modifier, task_check
from rules.two_d6.combat import movement
from rules.two_d6.tables import CHARACTERISTICS, DEX, DIFFICULTIES, END, SKILLS, STR, TASKS

Score = Annotated[int, Field(ge=0, le=MAX_SCORE)]
Difficulty = Literal[
    "simple", "easy", "routine", "average", "difficult", "very-difficult", "formidable"
]
_ANY_SKILL = "guns"  # stands in when the question names none: the sum is the same for all
_UNKILLABLE = 10**6


class Attempt(Calculator):
    """What a check or an attack needs on the dice and its odds, or whether a roll passes."""

    name = "check"
    characteristic: Name = ""
    score: Score | None = None
    score_modifier: Bonus | None = Field(None, description="in place of the score")
    skill: Name = ""
    value: int | None = Field(None, ge=0, le=MAX_SKILL, description="of the skill")
    untrained: bool = False
    difficulty: Difficulty = "average"
    modifier: Bonus = 0
    target: int | None = Field(None, ge=0, le=30)
    tool: Literal["", "good", "makeshift"] = ""
    helped: bool = False
    weapon: Name = ""
    metres: Amount | None = None
    cover: bool = False
    unseen: bool = False
    rolled: int | None = Field(None, ge=2, le=12, description="on the dice")
    total: Bonus | None = Field(None, description="with all modifiers")
    tries: Tries = 1

    def check(self, desk: Desk) -> Check:
        skill = self.skill or (
            TASKS[desk.item(self.weapon).task or "unarmed"] if self.weapon else ""
        )
        if skill and skill not in SKILLS:
            raise Refused("no-skill", f"The skills are {', '.join(SKILLS)}.")
        stat, sheet = self.characteristic or SKILLS.get(skill, ""), desk.character
        score = sheet.stats.get(stat) if self.score is None and sheet else self.score
        value = sheet.skills.get(skill) if self.value is None and sheet else self.value
        skilled = bool(skill) or self.untrained or value is not None
        held = {} if self.untrained or value is None else {_ANY_SKILL: value}
        who = blank("asker", stats=dict.fromkeys(CHARACTERISTICS, score or 0), skills=held)
        check = task_check(who, _ANY_SKILL if skilled else STR, self.difficulty, desk.house)
        own, *others = check.modifiers
        if self.score_modifier is not None or score is None:
            label = f"{stat.title() or 'characteristic'} modifier"
            own = own.model_copy(update={"label": label, "value": self.score_modifier or 0})
        else:
            own = own.model_copy(update={"label": f"{stat.title() or 'score'} {score}"})
        if held:
            others[0] = others[0].model_copy(update={"label": f"{title(skill) or 'skill'} {value}"})
        terms = (own, *others, *self._extras(), *self._in_battle(desk, who))
        target = check.target if self.target is None else self.target
        return check.model_copy(update={"modifiers": terms, "target": target, "waived": False})

    def run(self, desk: Desk) -> Finding:
        try:
            check = self.check(desk)
        except Refused as refused:
            if refused.refusal.code != "out-of-range":
                raise
            limit = 2 * desk.item(self.weapon).range
            verdict = f"No: out of range. It reaches {two_d6.describe_distance(limit)} at most."
            return Finding(verdict, ["beyond-range", "weapons"], chance=Fraction(0))
        if self.total is not None:
            verdict = f"{'Pass' if self.total >= (check.target or 0) else 'Fail'}: a total of"
            return Finding(f"{verdict} {self.total}, needing {check.target} or more.", ["target"])
        needed = (check.target or 0) - check.bonus
        verdict = f"{needed} or more on the dice: {odds(check.chance)}."
        if check.chance in (0, 1):
            verdict = f"It cannot {'fail' if check.chance else 'pass'}: {odds(check.chance)}."
        terms = ", ".join(f"{each.label}: {each.value:+}" for each in check.modifiers)
        working = f"{terms}. Net {check.bonus:+}, so {needed} on 2d6 makes {check.target}."
        found = Finding(verdict, cited(check), [working[0].upper() + working[1:]], check.chance)
        if self.rolled is not None:
            outcome, total = check.passes(self.rolled), self.rolled + check.bonus
            added = f"{self.rolled} {check.bonus:+} = {total}" if check.bonus else total
            found.verdict = f"{'Pass' if outcome else 'Fail'}: {added}, needing {check.target}"
            found.verdict += " or more."
            found.add(f"The chance was {odds(check.chance)}.", "target")
            if total == check.target:
                found.add("Equal is enough: the source says 'over' once, but its formulas say >=.")
        if not 2 < needed <= 12 or self.rolled in (2, 12):
            found.cites.append("automatic" if check.naturals else "naturals")
        if self.target is not None and self.target != TARGET:
            found.cites.append("moved-target")
            if self.difficulty != "average":
                found.add("That counts both; we would use only one of them.", "one-difficulty")
        if DIFFICULTIES[self.difficulty] >= DIFFICULTIES["easy"] and (self.value or 0) >= 2:
            found.add("The Overseer may let so skilled a character skip the roll.", "trivial")
        found.cites += ["attack"] * bool(self.weapon)
        if self.tries > 1:
            repeated(found, check.chance, self.tries)
        return found

    def _extras(self) -> list[Modifier]:
        terms = (
            ("other modifiers", self.modifier, "skill-checks"),
            (f"{self.tool} tool", TOOLS.get(self.tool, 0), "tools"),
            ("help", int(self.helped), "help"),
        )
        return [Modifier(label=label, value=n, rule=rule) for label, n, rule in terms if n]

    def _in_battle(self, desk: Desk, who: Character) -> list[Modifier]:
        """What range, cover and surprise add to an attack."""
        if not (self.weapon or self.cover or self.unseen):
            return []
        weapon = desk.item(self.weapon or "10mm-pistol")
        metres = 1 if self.metres is None or not self.weapon else self.metres
        foe = blank("foe", position=metres if weapon.range else 0, in_cover=self.cover)
        blow = Blow(who.model_copy(update={"hidden": self.unseen, "skills": {}}), foe, weapon)
        return list(two_d6.attack_check(blow, desk.house).modifiers[2:])


class Damage(Calculator):
    """What a hit does, given the margin, the armour and perhaps the damage dice."""

    name = "damage"
    weapon: Name = ""
    margin: Amount = 0
    armour: Name = ""
    protection: Amount | None = Field(None, description="in place of the armour's")
    dice: int | None = Field(None, ge=0, le=100, description="the damage dice's total")

    def run(self, desk: Desk) -> Finding:
        if not self.weapon and self.dice is None:
            raise Missing("the weapon", "damage")
        weapon = desk.item(self.weapon or "fists")
        worn = desk.item(self.armour or "leathers")
        stops = (
            self.protection if self.protection is not None else worn.protection * bool(self.armour)
        )
        count, sides, bonus = Notation.parse(weapon.damage)

        def dealt(pips: int) -> int:
            attacker = blank("asker")
            victim = blank("victim", hp=_UNKILLABLE, armour=worn.id)
            t = desk.scratch(attacker, victim)
            t.add(worn.model_copy(update={"protection": stops}))
            check = Check(name="Hit", dice="2d6", rule="attack", needs="over", target=0)
            hit = Roll(
                check=check, faces=(), numbers=(), total=self.margin, passed=True, chance=None
            )
            flat = weapon.model_copy(update={"damage": str(pips + bonus)})
            two_d6.land(t, Blow(attacker, victim, flat), hit)
            return _UNKILLABLE - t.character(victim.id).hp

        rolled = weapon.damage if self.dice is None else self.dice + bonus
        terms = f"{rolled} + {self.margin} (margin) - {stops} (armour)"
        if self.dice is None:
            verdict = f"{terms}: {dealt(count)} to {dealt(count * sides)} damage."
            return Finding(verdict, ["damage", "weapons", *["armour"] * bool(self.armour)])
        return Finding(f"{dealt(self.dice)} damage.", ["damage"], [f"{terms}."])


class Derived(Calculator):
    """Modifiers, initiative, movement, hit points or a night's healing."""

    name = "derived"
    wanted: Literal["modifiers", "initiative", "movement", "hit-points", "healing"]
    stats: Stats = Field({}, description="by full name")
    scores: tuple[Score, ...] = Field((), max_length=10, description="others to look up or rank")
    nights: Amount = 1
    nursed: bool = False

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
            return _movement(who)
        if self.wanted == "hit-points":
            hp = two_d6.hit_points(who.stats, 0)
            require(who, "hit-points")
            working = f"Strength {who.stats[STR]} + Endurance {who.stats[END]}, and at least 10."
            return Finding(f"{hp} HP.", ["hit-points"], [working])
        healed = two_d6.recovery(who, 0, self.nights, self.nursed)
        require(who, "rest")
        working = f"3 {modifier(who.stats[END]):+} (Endurance {who.stats[END]}) a night"
        working += ", doubled with a medic." if self.nursed else ", and at least 1."
        return Finding(f"{healed} HP back in {plural(self.nights, 'night')}.", ["rest"], [working])

    def _initiative(self, who: Character) -> Finding:
        scores = sorted((who.stats[DEX], *self.scores), reverse=True)
        require(who, "initiative")
        working = ["Initiative is the Dexterity score, and is not rolled."]
        if not self.scores:
            return Finding(f"Initiative {scores[0]}.", ["initiative"], working)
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
        return Finding(f"{marks}, and {weeks}.", ["improvement"], working)


def _movement(who: Character) -> Finding:
    given = [stat for stat in (STR, DEX) if stat in who.stats]
    if not given:
        raise Missing("Dexterity or Strength", "movement")
    each = {
        s: movement(blank("asker", stats=dict.fromkeys((STR, DEX), who.stats[s]))) for s in given
    }
    working = [
        f"With {s.title()} {who.stats[s]}: 6 {modifier(who.stats[s]):+} = {metres} m."
        for s, metres in each.items()
    ]
    found = Finding(f"{max(each.values())} m a move.", ["movement"], working)
    if len(given) == 1:
        found.add("The source allows either Dexterity or Strength, and only one was given.")
    elif len(set(each.values())) > 1:
        found.add("The source allows either; our ruling takes the better.", "better-modifier")
    return found
