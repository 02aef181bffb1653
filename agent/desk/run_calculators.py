"""What the calculators make of a reading: for several tries, several people, or a failure."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod

from pydantic import ValidationError

from agent.desk.calculator_choice import ROLLS, calculators, with_assumptions
from agent.desk.question_form import QuestionForm
from agent.desk.tools import Desk, Finding, Missing, calculate
from agent.desk.tools.formatting import odds
from rules.view import listed, sentence


def findings(reading: QuestionForm, desk: Desk) -> list[Finding]:
    """Words that went unread withhold a chance, and are named before any other figure."""
    is_several = reading.people and reading.asks != ("initiative",)
    found = _side_by_side(reading, desk) if is_several else _worked_out(reading, desk)
    if reading.unread and any(each.chance is not None for each in found):
        return _withheld(found, reading.unread)
    if reading.unread and found[0].computed and found[0].tool != "legal":
        found[0].verdict = f"Leaving out {_quoted(reading.unread)}: {found[0].verdict}"
    if reading.ignored and any(each.computed for each in found):
        found[-1].add(f"Not counted: {_quoted(reading.ignored)}.")
    return found


def out_of_bounds(error: ValidationError) -> Finding:
    problem = error.errors()[0]
    name = next(part for part in reversed(problem["loc"]) if isinstance(part, str))
    reason, given = problem["msg"].removeprefix("Input "), str(problem["input"])[:40]
    return Finding(
        f"I cannot use {given} for {name.replace('_', ' ')}: it {reason}.", computed=False
    )


def _worked_out(r: QuestionForm, desk: Desk) -> list[Finding]:
    try:
        found = [calculate(call, desk) for ask in r.asks for call in calculators(ask, r, desk)]
    except ValidationError as error:
        return [out_of_bounds(error)]
    except Missing as missing:
        return [missing.finding(desk)]
    if not found:
        return [Missing("to know what is asked").finding(desk)]
    if r.foe and r.stats == desk.foe(r.foe).stats:
        found[0].ours.append(desk.foe(r.foe).name)
    chances = [each.chance for each in found if each.chance is not None]
    if r.then and len(chances) == 2 and not r.rolled:
        both = prod(chances, start=Fraction(1))
        found.insert(0, Finding(f"All of it succeeds: {odds(both)}. In turn:", chance=both))
    if not r.rolled and r.asks[0] in (*ROLLS, "critical"):
        _as_asked(r, found[0])
    return found


def _as_asked(r: QuestionForm, found: Finding) -> None:
    """Lead with the chance of the outcome that was asked about."""
    if found.chance is None:
        return
    each, tries = found.tries or (found.chance, 1)
    failing = r.outcome == "failure"
    if r.how_many == "each" and found.tries:
        found.verdict, found.chance, tries = f"Each try: {odds(each)}. {found.verdict}", each, 1
    chance = _among([1 - each if failing else each] * tries, r)
    if tries == 1 and failing:
        found.verdict = f"It fails {odds(chance)}. To succeed: {found.verdict}"
    elif chance != found.chance or failing:
        found.add(found.verdict)
        found.verdict = (
            f"{_how_many(r)} {tries} tries {'fail' if failing else 'succeed'}: {odds(chance)}."
        )
    found.chance = chance


def _how_many(r: QuestionForm) -> str:
    return "All" if r.count is None else sentence(f"{r.how_many or 'at least'} {r.count} of")


def _among(chances: Sequence[Fraction], r: QuestionForm) -> Fraction:
    """With no count, one success is enough, and so failure means that every try fails."""
    ways = [Fraction(1)]  # the chance of 0, 1, 2... of them
    for p in chances:
        pairs = zip([*ways, Fraction()], [Fraction(), *ways], strict=True)
        ways = [same * (1 - p) + one_fewer * p for same, one_fewer in pairs]
    if r.count is None or r.how_many == "all":
        return ways[-1] if r.how_many == "all" or r.outcome == "failure" else 1 - ways[0]
    low = 0 if r.how_many == "at most" else r.count
    high = r.count if r.how_many in ("exactly", "at most") else len(chances)
    return sum(ways[low : high + 1], Fraction())


def _side_by_side(r: QuestionForm, desk: Desk) -> list[Finding]:
    """A skill that is said of only one of them holds for all."""
    found, chances = list[Finding](), dict[str, Fraction]()
    shared = {name: n for who in reversed(r.people) for name, n in who.skills.items()}
    for who in r.people:
        own = {"stats": r.stats | who.stats, "skills": shared | r.skills | who.skills}
        alone = r.changed(
            people=(), how_many=None, count=None, levels=who.levels or r.levels, **own
        )
        theirs = _worked_out(with_assumptions(alone, desk), desk)
        theirs[0].verdict = f"{who.name}: {theirs[0].verdict}"
        theirs[0].working[:1] = [f"{who.name}: {line}" for line in theirs[0].working[:1]]
        if theirs[0].chance is not None:
            chances[who.name] = theirs[0].chance
        found += theirs
    if len(chances) < len(r.people) or r.rolled:
        return found
    if r.how_many == "best":
        best = [name for name in chances if chances[name] == max(chances.values())]
        verdict = "It is a tie." if best[1:] else f"{best[0]} has the better chance."
        return [Finding(verdict, chance=chances[best[0]]), *found]
    if r.how_many in (None, "each"):
        found[0].is_one_of_several = len(set(chances.values())) > 1
        return found
    chance, do = _among([*chances.values()], r), "fail" if r.outcome == "failure" else "succeed"
    return [Finding(f"{_how_many(r)} {len(chances)} {do}: {odds(chance)}.", chance=chance), *found]


def _withheld(found: Sequence[Finding], unread: Sequence[str]) -> list[Finding]:
    """A question in the lead, and each chance only as a line of working."""
    ask = Finding(
        f"For a number, I need to know what to make of {_quoted(unread)}.", computed=False
    )
    ask.add("Put it in the rules' terms, as in 'no sneak' or '-2 for fog', or say 'ignore it'.")
    for each in found:
        if each.chance is not None:
            ask.add(f"Leaving that out: {each.verdict}", *each.cites)
            ask.working += each.working
            ask.ours += each.ours
    return [ask, *(each for each in found if each.chance is None)]


def _quoted(words: Sequence[str]) -> str:
    return listed([f"'{each}'" for each in words])
