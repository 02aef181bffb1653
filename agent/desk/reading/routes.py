"""A question, in the light of those before it, and the calculators that answer it."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pydantic import ValidationError

from agent.desk.reading import common, special, two_d6
from agent.desk.reading.lexicon import lexicon, whole
from agent.desk.reading.question import Question, read
from agent.desk.reading.tidy import tidy
from agent.desk.search import search, settled
from agent.desk.tools import Calculator, Desk, Missing, calculate
from agent.desk.tools.common import Search

MAX_EARLIER = 8
_NAMED = 9  # naming a rule set outweighs any hint
_SUBJECTS = (
    "hp", "healing", "crit", "damage", "bleed", "xp", "initiative", "movement", "price", "learn",
    "how-far", "legal",
)  # fmt: skip
_SAME_WEAPON = ("damage", "bleed", "crit", "price", "wear")


class _Route(NamedTuple):
    calculators: Callable[[Question, Desk], list[Calculator]]
    prepare: Callable[[str], str] = str


_ROUTES = {
    "special": _Route(special.calculators),
    "2d6": _Route(two_d6.calculators, two_d6.prepare),
}


def infer_rules(questions: Sequence[str]) -> str:
    """The rule set of the latest question that shows one, or else the first rule set."""
    signs = lexicon().signs
    for text in map(tidy, reversed(questions[-MAX_EARLIER:])):
        votes = {
            name: len(whole(sign).findall(text)) + _NAMED * len(whole(name).findall(text))
            for name, sign in signs.items()
        }
        if any(votes.values()):
            return max(votes, key=votes.__getitem__)
    return next(iter(signs))


def understand(question: str, desk: Desk, earlier: Sequence[str] = ()) -> Question:
    first, *later = [*earlier[-MAX_EARLIER:], question]
    q = _read(first, desk)
    for text in later:
        q = _following(text, q, desk)
    return q


def calculators(q: Question, desk: Desk) -> list[Calculator]:
    """Figures go to a calculator, and a question of principle to the rulebook."""
    calls, words = _ROUTES[desk.rules.NAME].calculators(q, desk), Search(words=q.text[-1500:])
    if (rules := settled(q.text, desk.rules.NAME)) is None:
        return calls or _looked_up(q, desk, words)
    named = q.says("odds") or any(q.figures.values()) or (q.items and not q.says("formula"))
    particular = named or (desk.character and q.says("mine"))
    in_general = not (rules and particular) or (q.says("always") and not q.says("odds"))
    return calls if calls and (q.stats or not in_general) else [words]


def alternatives(q: Question, desk: Desk) -> list[str]:
    """The two halves of 'dex 12 untrained, or dex 5 with skill 0?'."""
    halves = re.split(r",? (?:vs\.?|versus|(?:better |worse |or )*than|compared to|or) ", q.text)
    repeats = any(q.gives(stat) and stat not in q.used for stat in desk.rules.CREATION.stats)
    return halves if len(halves) == 2 and repeats else []


def _looked_up(q: Question, desk: Desk, words: Search) -> list[Calculator]:
    """The figures of what is named, and the rulebook for whatever else is asked."""
    things = list(common.lookups(q))
    rest = " ".join(q.strange)
    if things and search(rest, desk.rules.NAME).answers:
        things.append(Search(words=rest))
    return things or [words]


def _read(text: str, desk: Desk) -> Question:
    return read(_ROUTES[desk.rules.NAME].prepare(tidy(text)), desk.rules)


def _following(text: str, earlier: Question, desk: Desk) -> Question:
    """A new subject keeps the sheet, a change keeps everything else, and the rest start afresh."""
    q = _read(text, desk)
    if not q.says("follow-up") and _stands_alone(text, desk):
        return q
    linked = q.says("follow-up", "going-on")
    subjects = {cue for cue in _SUBJECTS if q.says(cue) and not earlier.says(cue)}
    if subjects or (q.tasks and q.tasks != earlier.tasks):
        if linked or not q.stats:
            q.stats = earlier.stats | q.stats
        if not q.says("learn"):
            q.skills = {s: n for s, n in earlier.skills.items() if s in earlier.held} | q.skills
            q.held |= earlier.held
        q.items = q.items or earlier.items * q.says(*_SAME_WEAPON)
        return q
    is_brief = len(text.split()) <= 5 and not q.says("principle")
    return q.after(earlier) if q.changes_something() and (linked or is_brief) else q


def _stands_alone(text: str, desk: Desk) -> bool:
    try:
        calls = _ROUTES[desk.rules.NAME].calculators(q := _read(text, desk), desk)
    except (ValidationError, Missing):
        return False
    if not calls:
        is_subject = settled(q.text, desk.rules.NAME) is not None
        return is_subject and len(text.split()) > 3 and not any(q.figures.values())
    is_whole = len(text.split()) > 3 or q.which(*_SUBJECTS)
    return bool(is_whole) and all(calculate(call, desk).computed for call in calls)
