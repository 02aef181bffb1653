"""A question in, a ruling out, with no model."""

from collections.abc import Callable, Sequence
from typing import Literal, get_args

from pydantic import BaseModel, ValidationError

from agent.desk.reading import common, special, two_d6
from agent.desk.reading.lexicon import lexicon, whole
from agent.desk.reading.question import Question, read
from agent.desk.reading.tidy import tidy
from agent.desk.search import overlap, settled, stems
from agent.desk.tools import Calculator, Desk, Finding, Missing, calculate
from agent.desk.tools.common import Search
from agent.text import inert
from rules import engine
from rules.character import Character
from rules.house import House
from rules.odds import ratio
from rules.rulebook import rulebook
from rules.world.names import listed

MAX_QUESTION = 1_000
MAX_EARLIER = 8
OWN_RULING = "overseer"  # cited as overseer-1, overseer-2 ...
Basis = Literal["written", "ruling", "house", "unanswered"]
_ROUTES: dict[str, tuple[Callable[[str], str], Callable[[Question, Desk], list[Calculator]]]] = {
    "special": (str, special.calculators),
    "2d6": (two_d6.prepare, two_d6.calculators),
}
_MEANINGS: dict[Basis, str] = {
    "written": "the source says so",
    "ruling": "the source can be read more than one way, and this is our reading",
    "house": "not in the source",
    "unanswered": "no rule applies",
}


class Ruling(BaseModel):
    answer: str  # the verdict, the working and the basis, a line each
    basis: Basis
    citations: list[str]  # rule ids
    chance: str | None


def answer(
    question: str,
    rules: str | None,
    character: Character | None = None,
    house: House = House(),  # noqa: B008 (it is frozen)
    own_rulings: Sequence[str] = (),
    earlier: Sequence[str] = (),
) -> Ruling:
    """Raises `ValueError` for an empty or overlong question, or unknown rules."""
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
    if len(question) > MAX_QUESTION:
        raise ValueError(f"A question can have {MAX_QUESTION:,} characters at most.")
    if rules is None and character:
        sheets = engine.RULE_SETS.items()
        rules = next(
            (n for n, each in sheets if set(each.CREATION.stats) == set(character.stats)), None
        )
    return Desk(engine.rule_set(rules or infer_rules([*earlier, question])), house, character)


def infer_rules(questions: Sequence[str]) -> str:
    """The rule set of the latest question that shows one, or else the first rule set."""
    signs = lexicon().signs
    for text in map(tidy, reversed(questions[-MAX_EARLIER:])):
        votes = {
            name: len(whole(sign).findall(text)) + 9 * (name in text.split())
            for name, sign in signs.items()
        }
        if any(votes.values()):
            return max(votes, key=votes.__getitem__)
    return next(iter(signs))


def findings(question: str, desk: Desk, earlier: Sequence[str] = ()) -> list[Finding]:
    """What the calculators make of a question, with every assumption stated."""
    q = understand(question, desk, earlier)
    try:
        calls = calculators(q, desk)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][-1]).replace("_", " ")
        reason = problem["msg"].removeprefix("Input ")
        return [
            Finding(f"I cannot use {problem['input']} for {name}: it {reason}.", computed=False)
        ]
    except Missing as missing:
        return [missing.finding(desk)]
    found = [calculate(call, desk) for call in calls]
    if any(each.computed for each in found):
        found[-1].working += [*dict.fromkeys(q.notes), *_doubts(q, found, desk)]
    return found


def calculators(q: Question, desk: Desk) -> list[Calculator]:
    calls = _ROUTES[desk.rules.NAME][1](q, desk)
    has_figures = q.stats or any(q.figures.values())
    if settled(q.text, desk.rules.NAME) is not None and not (
        calls and (has_figures or desk.character or len(q.items) > 1)
    ):
        calls = []
    elif not calls:
        calls = list(common.lookups(q))
    return calls or [Search(words=q.text[-2 * MAX_QUESTION :])]


def understand(question: str, desk: Desk, earlier: Sequence[str] = ()) -> Question:
    prepare, route = _ROUTES[desk.rules.NAME]

    def parsed(text: str) -> Question:
        return read(prepare(tidy(text[:MAX_QUESTION])), desk.rules)

    def stands_alone(text: str) -> bool:
        try:
            calls = route(parsed(text), desk)
        except (ValidationError, Missing):
            return False
        return bool(calls) and all(calculate(call, desk).computed for call in calls)

    first, *later = [*earlier[-MAX_EARLIER:], question]
    q = parsed(first)
    for text in later:
        new = parsed(text)
        new_subject = new.says(
            "hp",
            "healing",
            "crit",
            "damage",
            "bleed",
            "xp",
            "initiative",
            "movement",
            "price",
            "learn",
            "how-far",
        ) or (new.tasks and new.tasks != q.tasks)
        changes = (
            new.stats
            or new.skills
            or new.lacks
            or new.items
            or any(new.figures.values())
            or (new.cues.keys() - {"follow-up"} and not new.strange)
        )
        if new_subject and not (
            new.cues.keys() & q.cues.keys() - {"follow-up", "odds", "rolling", "figures"}
            and new.says("follow-up")
        ):
            if new.says("follow-up") or not (stands_alone(text) or new.stats):
                new.stats, new.held = q.stats | new.stats, new.held
                new.skills = {s: n for s, n in q.skills.items() if s in q.held} | new.skills
                new.items = new.items or (
                    q.items if new.says("damage", "bleed", "crit", "price") else []
                )
            q = new
        elif changes and (
            new.says("follow-up") or not (stands_alone(text) or len(text.split()) > 5)
        ):
            q = new.after(q)
        else:
            q = new
    return q


def relevant(own_rulings: Sequence[str], question: str) -> dict[int, str]:
    """An Overseer's own rulings on the question's subject, by their numbers from 1."""
    asked = tidy(question)
    return {n: text for n, text in enumerate(own_rulings, 1) if overlap(asked, tidy(text))}


def ruling(found: Sequence[Finding], desk: Desk, own: dict[int, str]) -> Ruling:
    book = rulebook(desk.rules.NAME)
    cites = list(dict.fromkeys(rule for each in found for rule in each.cites))
    ours = list(dict.fromkeys(name for each in found for name in each.ours))
    bases: list[Basis] = [book[rule].basis for rule in cites]
    bases += ["house"] * bool(ours or own)
    basis = max(bases, key=get_args(Basis).index, default="unanswered")
    verdicts, silent = (
        [],
        [book[rule].title.lower() for rule in cites if book[rule].basis == "house"],
    )
    for each in found:
        is_ours = each.cites and book[each.cites[0]].basis == "house"
        verdicts.append(
            f"The source does not say. Our house rule: {each.verdict}" if is_ours else each.verdict
        )
        if is_ours and (title := book[each.cites[0]].title.lower()) in silent:
            silent.remove(title)
    lines = [f"Your ruling {n} comes first: {inert(text)}" for n, text in own.items()]
    if cites or not own:
        lines.append(("By the book: " if own else "") + " ".join(dict.fromkeys(verdicts)))
        lines += dict.fromkeys(line for each in found for line in each.working)
    if gaps := silent + [f"the figures of the {name}" for name in ours]:
        lines.append(f"The source is silent on {listed(gaps)}: that part is our house rule.")
    titles = f" Rules: {'; '.join(book[rule].title for rule in cites)}." if cites else ""
    lines.append(f"Basis: {basis} ({_MEANINGS[basis]}).{titles}")
    chance = next((each.chance for each in found if each.chance is not None), None)
    return Ruling(
        answer="\n".join(lines),
        basis=basis,
        citations=[*(f"{OWN_RULING}-{n}" for n in own), *cites],
        chance=None if chance is None else ratio(chance),
    )


def _doubts(q: Question, found: Sequence[Finding], desk: Desk) -> list[str]:
    book = rulebook(desk.rules.NAME)
    rules = [book[rule] for each in found for rule in each.cites]
    covered = set(stems(" ".join(f"{r.title} {r.text} {' '.join(r.keywords)}" for r in rules)))
    words = [word for word in q.strange if not covered.issuperset(stems(word))]
    ignored = [f"'{each}'" for each in dict.fromkeys((*map(str, q.unused()), *words))]
    if not ignored:
        return []
    return [f"Not counted: {listed(ignored[:8])}. If that matters, the figure may differ."]
