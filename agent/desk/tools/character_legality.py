"""Whether a character keeps to the rules."""

from pydantic import Field

from agent.desk.tools.calculator_base import Calculator, Desk, Finding, Name, Skills, Stats
from agent.desk.tools.formatting import plural
from rules.base_types import Refused, title
from rules.engine import MAX_LEVEL, Build, Origin
from rules.queries import rulebook
from rules.view import listed

_LACKING = ("missing-perk", "missing-tier", "listener", "untrained")


class Legal(Calculator):
    """Whether a whole character is legal."""

    name = "legal"
    stats: Stats = Field(description="by full name")
    skills: Skills = Field({}, description="tier or value of each")
    level: int = Field(0, ge=0, le=MAX_LEVEL)
    origin: Origin = "wasteland"
    unread: tuple[Name, ...] = ()  # words that may have been meant as skills

    def run(self, desk: Desk) -> Finding:
        if absent := [s.title() for s in desk.rules.CREATION.stats if s not in self.stats]:
            return Finding(
                f"I cannot check it without {listed(absent)}.", ["creation"], computed=False
            )
        fields = self.model_dump(exclude={"unread"})
        found = judge(desk, Build(name="Build", rules=desk.rules.NAME, **fields))
        if self.unread:
            unread = listed((f"'{each}'" for each in self.unread), "or")
            doubt = f"I do not know {unread} as a skill or a skill's value."
            if found.legal:
                found.verdict, found.legal = (
                    f"I cannot pass it. {doubt} The rest is in order.",
                    None,
                )
            else:
                found.add(doubt)
            found.add(f"The skills are {listed(map(title, desk.rules.CREATION.skills))}.")
        return found


class StartingGear(Calculator):
    """Whether a new character may have a weapon or armour, or these stats."""

    item: Name = ""
    stats: Stats = {}

    def run(self, desk: Desk) -> Finding:
        creation, kit = desk.rules.CREATION, desk.rule_text("starting-kit")
        if not self.item:
            fits = all(creation.lowest <= n <= creation.highest for n in self.stats.values())
            span = f"a stat starts at {creation.lowest} to {creation.highest}"
            return Finding(f"{'Yes' if fits else 'No'}: {span}.", ["creation"])
        item = desk.item(self.item)
        if item.kind not in ("weapon", "armour"):
            return Finding(kit, ["starting-kit"], computed=False)
        if item.kind == "weapon" and "tier 1" in kit:
            verdict = f"{'No' if item.grade > 1 else 'Yes'}: the {item.name} is tier {item.grade}."
            return Finding(verdict, ["starting-kit"], [kit])
        is_issued = item.id in (creation.armour, *creation.weapons.values())
        return Finding(f"{'Yes' if is_issued else 'No'}. {kit}", ["starting-kit"])


class MayTry(Calculator):
    """Whether a roll is allowed, and at what penalty."""

    roll: Calculator
    has_odds: bool  # false if the roll's stats are only stand-ins

    def run(self, desk: Desk) -> Finding:
        found = self.roll.run(desk)
        if not found.check:
            return found
        lacking = [each for each in found.check.modifiers if each.rule in _LACKING]
        lead = f"Yes, but at {lacking[0].value} ({lacking[0].label})." if lacking else "Yes."
        if "Unaimed:" in found.verdict:  # it cannot be aimed
            return Finding(f"No. {found.verdict.partition(' Unaimed:')[0]}", ["aimed-limb"])
        if not self.has_odds:
            return Finding(lead, [each.rule for each in lacking] or ["missing-tier"])
        if not found.chance:
            lead = "No."
        found.verdict = f"{lead} {found.verdict}"
        return found


def judge(desk: Desk, build: Build) -> Finding:
    creation, book = desk.rules.CREATION, rulebook(desk.rules.NAME)
    try:
        desk.equipped(build)
        found = Finding("Legal.", ["creation"], legal=True)
    except Refused as refused:
        found = Finding(f"Not legal. {refused}", ["creation"], legal=False)
    if creation.points:
        total, added = sum(build.stats.values()), " + ".join(map(str, build.stats.values()))
        found.add(f"{added} = {total} points of {creation.points}.")
        if total < creation.points:
            found.verdict += f" {plural(creation.points - total, 'point')} left to spend."
    if build.skills:
        held = listed(f"{title(skill)} {value}" for skill, value in build.skills.items())
        found.add(f"Skills checked: {held}.", "starting-skills")
    in_bounds = all(creation.lowest <= n <= creation.highest for n in build.stats.values())
    applies = dict.fromkeys(build.skills, True) | {
        "stat-limits": not in_bounds,
        "picks": build.level > 0,
        "vault-dwellers": build.origin == "vault",
    }
    found.cites += [rule for rule in applies if applies[rule] and rule in book]
    return found
