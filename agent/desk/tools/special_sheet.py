"""What follows from a SPECIAL sheet: hit points, healing, throws, levels and skills."""

from typing import Annotated, Literal

from pydantic import Field

from agent.desk.tools.calculator_base import Amount, Calculator, Desk, Finding, Name, Stats, require
from agent.desk.tools.formatting import plural
from rules.base_types import Id, Refused, title
from rules.engine import MAX_LEVEL, Build, Character, Origin
from rules.queries import rulebook
from rules.queries.special import (
    BANDS,
    OUTDOOR_SKILLS,
    STATS,
    TIER_LEVELS,
    E,
    S,
    level_at,
    minimums,
    picks_by,
    throwing_range,
    xp_for,
)
from rules.view import listed

Level = Annotated[int, Field(ge=0, le=MAX_LEVEL)]


class SpecialDerived(Calculator):
    """Hit points by level, daily healing, or throwing range."""

    name = "derived"
    wanted: Literal["hit-points", "level-gain", "healing", "throwing"]
    stats: Stats = Field({}, description="by full name")
    levels: tuple[Level, ...] = Field((), max_length=6)
    band: int | None = Field(None, ge=0, le=4, description="to throw to")
    days: Amount | None = None
    hp: Amount | None = Field(None, description="now")
    max_hp: Amount | None = None
    lost: Amount | None = Field(None, description="HP")

    def run(self, desk: Desk) -> Finding:
        who = desk.who(self.stats)
        if self.wanted == "healing":
            return self._healing(desk, who)
        if self.wanted == "throwing":
            return self._throwing(who)
        return self._hit_points(desk, who)

    def _hit_points(self, desk: Desk, who: Character) -> Finding:
        hit_points, lines = desk.rules.hit_points, [desk.rule_text("hit-points")]
        if self.wanted == "level-gain":
            who.stats.setdefault(S, 0)
        start = hit_points(who.stats, 0)
        gain = hit_points(who.stats, 1) - start
        require(who, "hit-points")
        if self.wanted == "level-gain":
            return Finding(f"{gain} HP a level.", ["hit-points"], lines, figure=gain)
        levels = self.levels or (who.level,)
        totals = (f"{hit_points(who.stats, n)} HP at level {n}" for n in levels)
        scores = f"Strength {who.stats[S]} and Endurance {who.stats[E]}"
        lines.append(f"With {scores}, that is {start} to start and {gain} a level.")
        if len(levels) == 2:
            lines.append(f"The difference is {gain * (max(levels) - min(levels))}.")
        found = Finding(f"{', '.join(totals)}.", ["hit-points"], lines)
        found.figure = hit_points(who.stats, levels[-1])
        if self.lost:
            left = max(0, found.figure - self.lost)
            found.verdict += f" Losing {self.lost} leaves {left}."
        return found

    def _throwing(self, who: Character) -> Finding:
        reach = throwing_range(who)
        require(who, "throwing-range")
        lead = "" if self.band is None else "Yes: " if self.band <= reach else "No: "
        verdict = f"{lead}Strength {who.stats[S]} throws to {BANDS[reach]}."
        return Finding(verdict, ["throwing-range"], figure=reach)

    def _healing(self, desk: Desk, who: Character) -> Finding:
        rate = desk.healing(who, 1)
        require(who, "daily-healing")
        found = Finding(f"{rate} HP back at the end of each day.", ["daily-healing"])
        found.add(desk.rule_text("daily-healing"))
        most = self.max_hp
        if most is None and S in who.stats and self.hp is not None:
            most = desk.rules.hit_points(who.stats, max(self.levels, default=who.level))
        lost = most - self.hp if most is not None and self.hp is not None else self.lost
        found.figure = regained = desk.healing(who, self.days or 1)
        if self.days and self.days > 1:
            found.verdict += f" {self.days} days restore up to {regained}."
        if self.hp is not None:
            after = min(self.hp + regained, most or self.hp + regained)
            found.verdict += f" From {self.hp} that makes {after}."
        if lost and lost > 0:
            found.verdict += f" Regaining {lost} takes {plural(-(-lost // rate), 'day')}."
        return found


class Levels(Calculator):
    """The XP for a level, the level for some XP, and the skill picks by then."""

    name = "levels"
    xp: int | None = Field(None, ge=0, le=10**10)
    levels: tuple[Level, ...] = Field((), max_length=2, description="one, or from and to")
    picks: bool = False

    def run(self, desk: Desk) -> Finding:
        house, xp = desk.house, self.xp
        rule = "fast-levels" if house.xp_curve == "fast" else "levels"
        if xp is None and not self.levels:
            xp = desk.character.xp if desk.character else 0
        level = max(self.levels) if xp is None else level_at(xp, house)
        if self.picks:
            return _picks(level)
        if xp is not None:
            goal = max((level + 1, *self.levels))
            total = xp_for(goal, house)
            verdict = f"{xp:,} XP is level {level}. Level {goal} takes {total - xp:,} more."
            reached = f"Level {level} comes at {xp_for(level, house):,} XP in all"
            return Finding(
                verdict, [rule], [f"{reached}, and level {goal} at {total:,}."], figure=level
            )
        since = min(self.levels) if len(set(self.levels)) > 1 else max(0, level - 1)
        total, step = xp_for(level, house), xp_for(level, house) - xp_for(since, house)
        steps = (f"{xp_for(n + 1, house) - xp_for(n, house):,}" for n in range(level))
        verdict = f"Level {level} takes {total:,} XP in all: {step:,} more than level {since}."
        return Finding(verdict, [rule], [f"{' + '.join(steps) or 0} = {total:,}."], figure=total)


class Learning(Calculator):
    """What a tier of a skill needs, and whether these stats and this level meet it."""

    name = "learn"
    skill: Id
    tier: int = Field(1, ge=1, le=3)
    stats: Stats = Field({}, description="by full name")
    level: Level | None = None
    origin: Origin = "wasteland"

    def problem(self, desk: Desk) -> str:
        """What bars it, taking whatever was not given as met."""
        level = desk.character.level if desk.character else TIER_LEVELS[self.tier]
        build = Build(
            name="Learner",
            rules=desk.rules.NAME,
            stats=dict.fromkeys(STATS, desk.rules.CREATION.highest) | desk.who(self.stats).stats,
            level=level if self.level is None else self.level,
            origin=self.origin,
        )
        return desk.rules.skill_problem(build, self.skill, self.tier)

    def run(self, desk: Desk) -> Finding:
        if self.skill not in desk.rules.CREATION.skills:
            raise Refused("no-skill", f"The skills are {', '.join(desk.rules.CREATION.skills)}.")
        known, name = desk.who(self.stats).stats, f"{title(self.skill)} T{self.tier}"
        least, opens = minimums(self.skill, self.tier), TIER_LEVELS[self.tier]
        needs = [f"{stat.title()} {score}" for stat, score in least.items()]
        needs += [f"level {opens}"] if opens else []
        terms = f"needs {listed(needs)}" if needs else "has no minimum: anyone may take it"
        found = Finding(f"{name} {terms}.", [self.skill])
        found.cites += ["new-skills"] if opens else []
        unconfirmed = [f"{s.title()} is {n} or more" for s, n in least.items() if s not in known]
        if opens and self.level is None and not desk.character:
            unconfirmed.append(f"they are level {opens} or more")
        if problem := self.problem(desk):
            indoors = self.origin == "vault" and self.skill in OUTDOOR_SKILLS
            found.add(found.verdict, *(["vault-dwellers"] if indoors else []))
            found.verdict, found.figure = f"No: {problem}", 0
        elif len(unconfirmed) < len(needs):
            found.add(found.verdict)
            found.figure = self.tier
            found.verdict = (
                f"Yes, provided {' and '.join(unconfirmed)}."
                if unconfirmed
                else f"Yes: {name} may be taken."
            )
        book = rulebook(desk.rules.NAME)
        found.add(" ".join(book[r].text for r in (self.skill, f"{self.skill}-roll") if r in book))
        if self.tier > 1:
            found.add("It takes a free pick and, as we read it, the tier below.")
        return found


class Overview(Calculator):
    """Every rule in which a stat counts or, with no stat, the list of skills."""

    name = "overview"
    stat: Name = ""

    def run(self, desk: Desk) -> Finding:
        if not self.stat:
            skills = listed(map(title, desk.rules.CREATION.skills))
            return Finding(f"The skills are {skills}.", ["stat-minimums"], computed=False)
        stat, book = self.stat.title(), rulebook(desk.rules.NAME).values()
        rules = [rule for rule in book if rule.basis == "written" and stat in rule.text]
        if not rules:
            raise Refused("no-stat", f"The stats are {', '.join(STATS)}.")
        needing = [rule.title for rule in rules if rule.id in desk.rules.CREATION.skills]
        using = [rule for rule in rules if rule.id not in desk.rules.CREATION.skills]
        verdict = f"{stat} counts in {listed(rule.title.lower() for rule in using)}."
        working = [rule.text for rule in using]
        if needing:
            working.append(f"It is also in the entries for {listed(needing)}.")
        return Finding(verdict, [rule.id for rule in using], working, computed=False)


def _picks(level: int) -> Finding:
    top = max(tier for tier, opens in TIER_LEVELS.items() if opens <= level)
    start, total = picks_by(0), picks_by(level)
    verdict = f"{total} skill picks in all by level {level}, up to tier {top}."
    cites = ["starting-skills", "new-skills", *(["picks"] if total > start else [])]
    return Finding(
        verdict, cites, [f"{start} to start, and {total - start} from levels."], figure=total
    )
