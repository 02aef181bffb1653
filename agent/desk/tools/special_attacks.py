"""SPECIAL attacks, and what a weapon calls for."""

from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from agent.desk.tools.calculator_base import (
    Calculator,
    Desk,
    Finding,
    Name,
    Stats,
    at_least_once,
    cited,
    odds_of,
    repeated,
    require,
)
from agent.desk.tools.formatting import odds, perk, plural
from agent.desk.tools.special_checks import ChallengeRoll
from agent.desk.tools.special_sheet import Learning, SpecialDerived
from rules.base_types import Grade, Refused, Task
from rules.content import Item
from rules.events import Check
from rules.queries.special import BANDS, MISSING_PERK, weapon_skill
from rules.view import listed, sentence

Band = Annotated[int, Field(ge=0, le=4, description="0 contact, 1 short ... 4 very long")]


class SpecialAttack(ChallengeRoll):
    """The odds of hitting: once, aimed, twice, or aiming compared with attacking twice."""

    name = "attack"
    weapon: Name = ""
    task: Task = Field("small-guns", description="if no weapon is named")
    grade: Grade = 1
    band: Band | None = None
    mode: Literal["once", "aimed", "twice", "both", "compare"] = "once"
    cover: bool = False
    unseen: bool = False
    wear: bool = Field(False, description="the chance of a strike instead")

    def check(self, desk: Desk, *, aimed: bool | None = None) -> Check:
        who, weapon = self._who(desk), self._weapon(desk)
        aimed = self.mode == "aimed" if aimed is None else aimed
        band = 1 if self.band is None else self.band
        try:
            check = desk.attack(
                who, weapon, band, aimed=aimed, cover=self.cover, unseen=self.unseen
            )
        except Refused:
            require(who, "throwing-range")
            raise
        require(who, *cited(check))
        return self._adjusted(check)

    def run(self, desk: Desk) -> Finding:
        weapon = self._weapon(desk)
        try:
            found = self._compared(desk) if self.mode == "compare" else self._made(desk)
        except Refused as refused:
            found = self._refused(desk, refused)
        if self.band and not weapon.range:
            found.add(f"It needs contact first: {plural(self.band, 'move')} away.")
        elif (self.band or 0) > 1 and weapon.task != "throwing":
            if self.weapon:
                found.add(sentence(f"{_reach_of(weapon)}."))
                found.uses(weapon)
            else:
                found.add("No weapon is named, so I assume one that reaches that far.")
        if weapon.task == "throwing" and self.weapon:
            found.cites.append("throwing-skills")
        return self._finished(found, desk)

    def _weapon(self, desk: Desk) -> Item:
        if self.weapon:
            return desk.item(self.weapon)
        reach = 0 if self.task in ("melee", "unarmed") else self.band or 1
        unnamed = {"id": "weapon", "name": "weapon", "kind": "weapon", "basis": "written"}
        return Item.model_validate(
            unnamed | {"task": self.task, "grade": self.grade, "range": reach, "strikes": 10}
        )

    def _made(self, desk: Desk) -> Finding:
        check = self.check(desk)
        found = self._judged(check, "Hit", "Miss")
        asks_of_wear = self.wear or self.rolled is not None
        wearing = desk.wearing_rolls(check, self._weapon(desk)) if asks_of_wear else {}
        if self.wear and self.rolled is None:
            chance = sum(wearing.values(), Fraction())
            when = f"on a missed {listed(map(str, wearing), 'or')}" if wearing else "on no roll"
            verdict = f"The weapon takes a strike {when}: {odds(chance)} an attack."
            found = Finding(verdict, ["weapon-wear", *found.cites], found.working, chance)
            if self.mode in ("twice", "both"):
                repeated(found, chance, 2, every=self.mode == "both")
            return found
        if self.rolled in wearing:
            found.add(f"A miss on a {self.rolled} gives the weapon a strike.", "weapon-wear")
        if self.mode in ("twice", "both") and self.rolled is None:
            once, both = at_least_once(check.chance, 2), check.chance**2
            found.chance = both if self.mode == "both" else once
            found.tries = (check.chance, 2)
            lead = "Both hit" if self.mode == "both" else "At least one of two hits"
            found.verdict = f"{lead}: {odds(found.chance)}."
            found.add(f"Each attack: {odds_of(check).verdict}", "action-costs")
            found.add(f"At least one: {odds(once)}. Both: {odds(both)}.")
        return found

    def _compared(self, desk: Desk) -> Finding:
        aimed = self.check(desk, aimed=True)
        try:
            plain = self.check(desk, aimed=False)
        except Refused:
            found = odds_of(aimed)
            found.verdict = f"Aim: only an aimed shot reaches. {found.verdict}"
            return found
        twice = at_least_once(plain.chance, 2)
        if aimed.chance > twice:
            verdict = f"Aim: {odds(aimed.chance)}, against {odds(twice)} for a hit in two attacks."
        else:
            lead = "Attack twice: at least one hit"
            verdict = f"{lead} {odds(twice)}, against {odds(aimed.chance)} aimed."
        working = [
            f"Unaimed: {odds_of(plain).working[0]} Each is {odds(plain.chance)}.",
            f"Aimed: {odds_of(aimed).working[0]}",
            f"Expected hits: {float(2 * plain.chance):g} from two attacks, "
            f"{float(aimed.chance):g} aimed. Both hit: {odds(plain.chance**2)}.",
        ]
        cites = [*cited(aimed), *cited(plain), "actions", "action-costs"]
        return Finding(verdict, cites, working, max(twice, aimed.chance), check=plain)

    def _refused(self, desk: Desk, refused: Refused) -> Finding:
        weapon, code = self._weapon(desk), refused.refusal.code
        if code == "cannot-aim":
            found = self.model_copy(update={"mode": "once", "tries": 1, "otherwise": {}}).run(desk)
            found.verdict = f"{refused} Unaimed: {found.verdict}"
            found.cites.append("targeted-attacks")
            return found
        if code != "out-of-range":
            return Finding(f"No. {refused}", ["missing-tier"], chance=Fraction(0))
        if weapon.task != "throwing":
            return Finding(f"No, too far: {_reach_of(weapon)}.", ["beyond-range"], [], Fraction(0))
        reach = BANDS[desk.rules.reach(self._who(desk), weapon)]
        return Finding(f"No: that Strength throws to {reach}.", ["throwing-range"], [], Fraction(0))


class Handling(Calculator):
    """The skill and tier that an item calls for, or whether a weapon reaches a range."""

    name = "handling"
    item: Name
    band: Band | None = None
    tier: int | None = Field(None, ge=0, le=3, description="held")
    stats: Stats = Field({}, description="by full name")

    def run(self, desk: Desk) -> Finding:
        item = desk.item(self.item)
        if self.band is not None:
            return self._reach(desk, item)
        if not (skill := skill_for(item)):
            return Finding(f"The {item.name} calls for no skill.", ["throwing-skills"])
        needs = f"The {item.name} calls for {perk(skill, item.grade)}."
        is_listed = item.name.split()[-1].lower() in desk.rule_text(skill).lower()
        found = Finding(needs, [skill] if is_listed else ["special-items", skill])
        learning = Learning(skill=skill, tier=item.grade, stats=self.stats)
        found.add(learning.run(desk).verdict)
        barred = learning.problem(desk)
        held = desk.character.skills.get(skill, 0) if desk.character else 0 if barred else None
        held = held if self.tier is None else self.tier
        if held is not None and held < item.grade:
            forbidden = desk.house.missing_perk == "forbid"
            found.verdict = f"{'No' if forbidden else f'Yes, but at {MISSING_PERK}'}. {needs}"
            found.cites += ["missing-perk", "missing-tier"]
        elif held is not None:
            found.verdict = f"Yes. {needs}"
        return found

    def _reach(self, desk: Desk, weapon: Item) -> Finding:
        if weapon.task == "throwing":
            return SpecialDerived(wanted="throwing", stats=self.stats, band=self.band).run(desk)
        shot = SpecialAttack(
            weapon=weapon.id, band=self.band, target=0, skills={str(weapon.task): 3}
        )

        def penalty(*, aimed: bool) -> int | None:
            try:
                terms = shot.check(desk, aimed=aimed).modifiers
            except Refused:
                return None
            return sum(each.value for each in terms if each.rule == "beyond-range")

        plain, reach = penalty(aimed=False), _reach_of(weapon)
        found = Finding(
            f"Yes: {reach}.", ["sample-gear" if weapon.basis == "written" else "distances"]
        )
        found.uses(weapon)
        if plain != 0 and penalty(aimed=True) == 0:
            found.verdict = f"Yes, but only aimed: {reach}."
        elif plain != 0:
            if plain:
                tried = f"may be tried at {plain}"
            else:
                tried = "may be tried only aimed" if penalty(aimed=True) else "is too far to try"
            found.verdict = f"Not effectively: {reach}. That shot {tried}."
            found.cites.append("beyond-range")
        return found


def skill_for(item: Item) -> str | None:
    return "explosives" if item.kind == "trap" else weapon_skill(item)


def _reach_of(weapon: Item) -> str:
    aimed = f", or {BANDS[weapon.aimed_range]} when aimed" if weapon.aimed_range else ""
    return f"the {weapon.name} is effective to {BANDS[weapon.range]}{aimed}"
