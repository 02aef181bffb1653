"""A question in, a ruling out, with no model."""

from collections.abc import Sequence
from math import prod
from typing import Literal, get_args

from pydantic import BaseModel, ValidationError

from agent.desk.reading.question import Question
from agent.desk.reading.routes import alternatives, calculators, infer_rules, understand
from agent.desk.reading.tidy import tidy
from agent.desk.search import overlap, settled, stems
from agent.desk.tools import Desk, Finding, Missing, calculate
from agent.desk.tools.base import odds
from agent.text import inert
from rules import engine
from rules.character import Character
from rules.house import House
from rules.odds import ratio
from rules.rulebook import Rule, rulebook
from rules.world.names import listed

MAX_QUESTION = 1_000
Basis = Literal["written", "ruling", "house", "unanswered"]
_MEANINGS: dict[Basis, str] = {
    "written": "the source says so",
    "ruling": "our reading, where the source allows more than one",
    "house": "not in the source",
    "unanswered": "no rule applies",
}


class Ruling(BaseModel):
    answer: str  # the verdict, then the working, then the basis, on lines of their own
    basis: Basis
    citations: list[str]  # rule ids, after 'overseer-N' for each of the Overseer's own rulings
    chance: str | None


def answer(
    question: str,
    rules: str | None,
    character: Character | None = None,
    house: House = House(),  # noqa: B008 (it is frozen)
    own_rulings: Sequence[str] = (),
    earlier: Sequence[str] = (),
) -> Ruling:
    """Raises `ValueError` for an empty or overlong question, or for unknown rules."""
    desk = desk_for(question, rules, character, house, earlier)
    return ruling(findings(question, desk, earlier), desk, relevant(own_rulings, question))


def desk_for(
    question: str,
    rules: str | None,
    character: Character | None,
    house: House,
    earlier: Sequence[str],
) -> Desk:
    if not question.strip():
        raise ValueError("Ask a question, such as: per 6 agi 7, easy lock, chances?")
    if any(len(each) > MAX_QUESTION for each in (question, *earlier)):
        raise ValueError(f"A question can have {MAX_QUESTION:,} characters at most.")
    for name, each in engine.RULE_SETS.items():
        if not rules and character and set(each.CREATION.stats) == set(character.stats):
            rules = name
    return Desk(engine.rule_set(rules or infer_rules([*earlier, question])), house, character)


def findings(question: str, desk: Desk, earlier: Sequence[str] = ()) -> list[Finding]:
    """What the calculators make of a question, with every assumption stated."""
    q = understand(question, desk, earlier)
    try:
        found = [calculate(call, desk) for call in calculators(q, desk)]
    except ValidationError as error:
        problem = error.errors()[0]
        name = next(part for part in reversed(problem["loc"]) if isinstance(part, str))
        reason = problem["msg"].removeprefix("Input ")
        verdict = f"I cannot use {problem['input']} for {name.replace('_', ' ')}: it {reason}."
        return [Finding(verdict, computed=False)]
    except Missing as missing:
        return [missing.finding(desk)]
    chances = [each.chance for each in found if each.chance is not None]
    if chances and (halves := alternatives(q, desk)):
        first, second = findings(halves[0], desk), findings(halves[1], desk, halves[:1])
        if first[0].chance is not None and second[0].chance is not None:
            first[0].verdict = f"The first: {first[0].verdict}"
            second[0].verdict = f"The second: {second[0].verdict}"
            return first + second
    if len(chances) > 1 and q.says("all-of"):
        both = prod(chances[1:], start=chances[0])
        found.insert(0, Finding(f"All of it succeeds: {odds(both)}. In turn:", chance=both))
    if chances and q.says("failing") and found[0].chance is not None:
        found[0].chance = 1 - found[0].chance
        found[0].verdict = f"It fails {odds(found[0].chance)}. To succeed: {found[0].verdict}"
    if any(each.computed for each in found):
        found[-1].working += [*q.notes, *_related(q, found, desk), *_doubts(q, found, desk)]
    return found


def relevant(own_rulings: Sequence[str], question: str) -> dict[int, str]:
    """An Overseer's own rulings on the question's subject, by their numbers from 1."""
    asked = tidy(question)
    return {n: text for n, text in enumerate(own_rulings, 1) if overlap(asked, tidy(text))}


def ruling(found: Sequence[Finding], desk: Desk, own: dict[int, str], prose: str = "") -> Ruling:
    """Findings as one answer. `prose` leads it, if a model wrote some."""
    rules = _cited(found, desk)
    ours = list(dict.fromkeys(name for each in found for name in each.ours))
    bases: list[Basis] = [rule.basis for rule in rules.values()]
    if ours or own:
        bases.append("house")
    basis: Basis = max(bases, key=get_args(Basis).index, default="unanswered")
    leading = [rules[each.cites[0]] if each.cites else None for each in found]
    several = len({each.check.name for each in found if each.check}) > 1
    verdicts = (
        ("The source does not say. Our house rule: " if rule and rule.basis == "house" else "")
        + (f"{each.check.name}: " if several and each.check else "")
        + each.verdict
        for each, rule in zip(found, leading, strict=True)
    )
    lines = [f"Your ruling {n} comes first: {inert(text)}" for n, text in own.items()]
    if prose:
        lines.append(prose if rules else f"Unanswered by the rules. The model suggests: {prose}")
    if rules or not lines:
        lines.append(("The desk finds: " if lines else "") + " ".join(dict.fromkeys(verdicts)))
        lines += dict.fromkeys(line for each in found for line in each.working)
    gaps = [r.title.lower() for r in rules.values() if r.basis == "house" and r not in leading]
    if gaps := gaps + [f"figures for the {name}" for name in ours]:
        lines.append(f"Not in the source, and so our house rules: {listed(gaps)}.")
    titles = f" Rules: {'; '.join(rule.title for rule in rules.values())}." if rules else ""
    lines.append(f"Basis: {basis} ({_MEANINGS[basis]}).{titles}")
    chance = next((each.chance for each in found if each.chance is not None), None)
    return Ruling(
        answer="\n".join(lines),
        basis=basis,
        citations=[*(f"overseer-{n}" for n in own), *rules],
        chance=None if chance is None else ratio(chance),
    )


def _cited(found: Sequence[Finding], desk: Desk) -> dict[str, Rule]:
    return {name: rulebook(desk.rules.NAME)[name] for each in found for name in each.cites}


def _related(q: Question, found: Sequence[Finding], desk: Desk) -> list[str]:
    """A point of principle that was raised beside the figures."""
    rules = settled(q.text, desk.rules.NAME) or []
    cited = _cited(found, desk)
    return [f"{r.title} ({r.basis}): {r.text}" for r in rules[:1] if r.id not in cited]


def _doubts(q: Question, found: Sequence[Finding], desk: Desk) -> list[str]:
    rules = _cited(found, desk).values()
    covered = set(stems(" ".join(f"{r.title} {r.text} {' '.join(r.keywords)}" for r in rules)))
    words = [word for word in q.strange if " " in word or not covered.issuperset(stems(word))]
    ignored = [f"'{each}'" for each in dict.fromkeys((*map(str, q.unused()), *words))]
    if not ignored:
        return []
    return [f"Not counted: {listed(ignored[:8])}. If that matters, the figure may differ."]
