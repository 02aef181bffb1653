"""A question in, a ruling out, with no model."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any, Literal, NamedTuple, get_args

from pydantic import BaseModel, ValidationError, field_serializer

from agent.desk.calculator_choice import with_assumptions
from agent.desk.question_form import QuestionForm
from agent.desk.reading.parse_question import read, rules_named
from agent.desk.rule_search import overlap
from agent.desk.run_calculators import findings, out_of_bounds
from agent.desk.tools import Desk, Finding
from agent.model.safe_text import inert
from rules import engine
from rules.base_types import Refused
from rules.content import DEFAULT_RULES
from rules.engine import Character, House
from rules.events import ratio
from rules.queries import Rule, rulebook
from rules.view import listed

MAX_QUESTION = 1_000
MAX_EARLIER = 8
DESK_FINDS = "The desk finds: "
MODEL_SAYS = "In the model's words, which are not a ruling: "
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
    read_as: str = ""  # the reading, in words
    reading: QuestionForm | None = None

    @field_serializer("reading")
    def _only_what_is_filled_in(self, reading: QuestionForm | None) -> dict[str, Any] | None:
        return reading.model_dump(exclude_defaults=True) if reading else None

    @property
    def text(self) -> str:
        """The reading, then the answer."""
        return f"{self.read_as}\n{self.answer}".strip()


class Worked(NamedTuple):
    desk: Desk
    reading: QuestionForm | None  # none, if a figure was out of bounds
    found: list[Finding]


def answer(
    question: str,
    rules: str | None,
    character: Character | None = None,
    house: House = House(),  # noqa: B008 (it is frozen)
    own_rulings: Sequence[str] = (),
    earlier: Sequence[str] = (),
) -> Ruling:
    """Raises `ValueError` for an empty or overlong question, or for unknown rules."""
    last = last_reading(earlier, rules, character, house)
    return ruling(work(question, rules, character, house, last), relevant(own_rulings, question))


def last_reading(
    earlier: Sequence[str], rules: str | None, character: Character | None, house: House
) -> QuestionForm | None:
    last = None
    for question in filter(str.strip, earlier[-MAX_EARLIER:]):
        last = work(question, rules, character, house, last).reading or last
    return last


def work(
    question: str,
    rules: str | None,
    character: Character | None,
    house: House,
    last: QuestionForm | None = None,
) -> Worked:
    if not question.strip():
        raise ValueError("Ask a question, such as: per 6 agi 7, easy lock, chances?")
    if len(question) > MAX_QUESTION:
        raise ValueError(f"A question can have {MAX_QUESTION:,} characters at most.")
    known = rules or _rules_of(character) or rules_named(question)
    desk = Desk(engine.rule_set(known or (last.rules if last else DEFAULT_RULES)), house, character)
    try:
        reading = read(inert(question), desk, last)
    except ValidationError as error:
        return Worked(desk, None, [out_of_bounds(error)])
    if not known:
        mark = "carried" if last and "rules" not in last.assumed else "assumed"
        reading = reading.changed(**{mark: (*getattr(reading, mark), "rules")})
    return work_out(reading, desk)


def work_out(reading: QuestionForm, desk: Desk) -> Worked:
    """For a form, whoever filled it in."""
    try:
        reading = with_assumptions(reading, desk)
        return Worked(desk, reading, findings(reading, desk))
    except Refused as refused:
        return Worked(desk, reading, [Finding(str(refused), computed=False)])


def _rules_of(character: Character | None) -> str | None:
    stats, rule_sets = set(character.stats if character else ()), engine.RULE_SETS.items()
    return next((name for name, each in rule_sets if set(each.CREATION.stats) == stats), None)


def relevant(own_rulings: Sequence[str], question: str) -> dict[int, str]:
    """An Overseer's own rulings on the question's subject, by their numbers from 1."""
    return {n: text for n, text in enumerate(own_rulings, 1) if overlap(question, text)}


def ruling(
    worked: Worked, own: dict[int, str], prose: str = "", *, by_model: bool = False
) -> Ruling:
    """Findings as one answer. A model's `prose` follows the engine's, and is labelled."""
    desk, reading, found = worked
    rules = {name: rulebook(desk.rules.NAME)[name] for each in found for name in each.cites}
    basis = _weakest(found, rules, has_own_rulings=bool(own))
    lines = [f"Your ruling {n} comes first: {inert(text)}" for n, text in own.items()]
    if rules or not lines:
        lines.append((DESK_FINDS if lines else "") + _verdict(found, rules))
        lines += dict.fromkeys(line for each in found for line in each.working)
    if gaps := _gaps(found, rules):
        lines.append(f"Not in the source, and so our house rules: {listed(gaps)}.")
    if prose:
        lines.append(f"{MODEL_SAYS}{prose}")
    titles = f" Rules: {'; '.join(rule.title for rule in rules.values())}." if rules else ""
    lines.append(f"Basis: {basis} ({_MEANINGS[basis]}).{titles}")
    chance = next((each.chance for each in found if each.chance is not None), None)
    return Ruling(
        answer="\n".join(lines),
        basis=basis,
        citations=[
            *(f"overseer-{n}" for n in own),
            *rules,
            *(n for n in found[0].see_also if n not in rules),
        ],
        chance=None if chance is None or found[0].is_one_of_several else ratio(chance),
        read_as=f"Read{' by the model' * by_model} as: {reading.summary()}." if reading else "",
        reading=reading,
    )


def _weakest(found: Sequence[Finding], rules: dict[str, Rule], *, has_own_rulings: bool) -> Basis:
    if has_own_rulings or any(each.ours for each in found):
        return "house"
    bases: list[Basis] = [rule.basis for rule in rules.values()]
    return max(bases, key=get_args(Basis).index, default="unanswered")


def _verdict(found: Sequence[Finding], rules: dict[str, Rule]) -> str:
    """Every finding's verdict. The source's silence is owned up to once, where it begins."""
    several_rolls = len({each.check.name for each in found if each.check}) > 1
    is_house: dict[str, bool] = {}
    for each in found:
        roll = f"{each.check.name}: " if several_rolls and each.check else ""
        is_house[roll + each.verdict] = (
            bool(each.cites)
            and rules[each.cites[0]].basis == "house"
            and not each.verdict.startswith("For a number")
        )
    return " ".join(
        _as_house_rule(" ".join(verdicts)) if house else " ".join(verdicts)
        for house, verdicts in groupby(is_house, key=is_house.__getitem__)
    )


def _as_house_rule(verdict: str) -> str:
    """A yes or a no stays in front."""
    if re.match(r"(?:Yes|No|Not)\b", verdict):
        return f"{verdict} The source does not say, so that is our house rule."
    return f"The source does not say. Our house rule: {verdict}"


def _gaps(found: Sequence[Finding], rules: dict[str, Rule]) -> list[str]:
    """The house rules and gear that were used, and that no verdict has owned up to."""
    leading = {each.cites[0] for each in found if each.cites}
    house = [r.title.lower() for r in rules.values() if r.basis == "house" and r.id not in leading]
    gear = dict.fromkeys(name for each in found for name in each.ours)
    return house + [f"figures for the {name}" for name in gear]
