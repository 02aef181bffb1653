"""What the calculators make of a question, with every assumption stated."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod

from pydantic import ValidationError

from agent.desk.reading.follow_ups import understand
from agent.desk.reading.people import Person, people
from agent.desk.reading.question import Question
from agent.desk.reading.routes import calculators
from agent.desk.search import settled, stems
from agent.desk.tools import Desk, Finding, Missing, calculate
from agent.desk.tools.wording import odds
from rules.rulebook import Rule, rulebook
from rules.world.names import listed

_MOST_DOUBTS = 8


def findings(question: str, desk: Desk, earlier: Sequence[str] = ()) -> list[Finding]:
    q = understand(question, desk, earlier)
    found = _worked_out(q, desk)
    if not _is_about_several(q, found, desk):
        return found
    acting = people(q, desk.rules)
    if len(acting) > 1:
        return _side_by_side(q, acting, desk)
    found = _worked_out(acting[0].question, desk)
    found[-1].add("I used only the stats of the one who acts.")
    return found


def rules_cited(found: Sequence[Finding], desk: Desk) -> dict[str, Rule]:
    return {name: rulebook(desk.rules.NAME)[name] for each in found for name in each.cites}


def _worked_out(q: Question, desk: Desk) -> list[Finding]:
    try:
        found = [calculate(call, desk) for call in calculators(q, desk)]
    except ValidationError as error:
        return [_out_of_bounds(error)]
    except Missing as missing:
        return [missing.finding(desk)]
    if len(chances := _chances(found)) > 1 and q.says("all-of") and not q.gives("rolled"):
        every = prod(chances, start=Fraction(1))
        found.insert(0, Finding(f"All of it succeeds: {odds(every)}. In turn:", chance=every))
    if q.says("failing") and (first := found[0]).chance is not None:
        first.chance = 1 - first.chance
        first.verdict = f"It fails {odds(first.chance)}. To succeed: {first.verdict}"
    if any(each.computed for each in found):
        found[-1].working += [*q.notes, *_related(q, found, desk), *_doubts(q, found, desk)]
    return found


def _out_of_bounds(error: ValidationError) -> Finding:
    problem = error.errors()[0]
    name = next(part for part in reversed(problem["loc"]) if isinstance(part, str))
    reason = problem["msg"].removeprefix("Input ")
    verdict = f"I cannot use {problem['input']} for {name.replace('_', ' ')}: it {reason}."
    return Finding(verdict, computed=False)


def _is_about_several(q: Question, found: Sequence[Finding], desk: Desk) -> bool:
    """A second score that nothing used is someone else's, as is a second skill for one roll."""
    stats = q.repeated.intersection(desk.rules.CREATION.stats)
    if stats:
        return any(each.computed for each in found) and bool(q.unused(*stats))
    return bool(q.repeated) and any(each.check for each in found)


def _side_by_side(q: Question, acting: Sequence[Person], desk: Desk) -> list[Finding]:
    found, chances = list[Finding](), dict[str, Fraction]()
    for name, question in acting:
        theirs = _worked_out(question, desk)
        theirs[0].verdict = f"{name}: {theirs[0].verdict}"
        for each in theirs:
            each.working[:1] = [f"{name}: {line}" for line in each.working[:1]]
        if theirs[0].chance is not None:
            chances[name] = theirs[0].chance
        found += theirs
    found[-1].add("Whatever was said of only one, such as the task, I took to hold for all.")
    if len(chances) < len(acting) or q.gives("rolled") or q.says("failing"):
        return found
    return [*_together(q, chances), *found]


def _together(q: Question, chances: dict[str, Fraction]) -> list[Finding]:
    """What was asked of their chances taken together, if anything."""
    if q.says("any-of-them"):
        chance = 1 - prod((1 - each for each in chances.values()), start=Fraction(1))
        return [Finding(f"At least one succeeds: {odds(chance)}.", chance=chance)]
    if q.says("all-of-them"):
        chance = prod(chances.values(), start=Fraction(1))
        return [Finding(f"They all succeed: {odds(chance)}.", chance=chance)]
    if not q.says("either", "who"):
        return []
    chance = max(chances.values())
    best = [name for name in chances if chances[name] == chance]
    verdict = "It is a tie." if len(best) > 1 else f"{best[0]} has the better chance."
    return [Finding(verdict, chance=chance)]


def _chances(found: Sequence[Finding]) -> list[Fraction]:
    return [each.chance for each in found if each.chance is not None]


def _related(q: Question, found: Sequence[Finding], desk: Desk) -> list[str]:
    """A point of principle that was raised beside the figures."""
    rules, cited = settled(q.text, desk.rules.NAME), rules_cited(found, desk)
    if not rules or any(rule.id in cited for rule in rules) or not q.says("asking"):
        return []
    return [f"{rules[0].title} ({rules[0].basis}): {rules[0].text}"]


def _doubts(q: Question, found: Sequence[Finding], desk: Desk) -> list[str]:
    rules = rules_cited(found, desk).values()
    covered = set(stems(" ".join(f"{r.title} {r.text} {' '.join(r.keywords)}" for r in rules)))
    words = [word for word in q.strange if " " in word or not covered.issuperset(stems(word))]
    ignored = [f"'{each}'" for each in dict.fromkeys((*map(str, q.unused()), *words))]
    if not ignored:
        return []
    return [
        f"Not counted: {listed(ignored[:_MOST_DOUBTS])}. If that matters, the figure may differ."
    ]
