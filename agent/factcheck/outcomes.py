"""Whether an attempt worked."""

import re
from collections.abc import Iterable, Iterator

from agent.factcheck.clauses import Assertion, assertions
from agent.factcheck.patterns import plain, table, word
from agent.factcheck.turn_facts import TurnFacts

_REVERSIBLE = ("anything", "opening", "making", "betting", "healing")


def reversible(sentence: str) -> bool:
    """Whether it tells of an outcome, which may prove to be only a setback or a false dawn."""
    text = re.sub(r"\byou(r?)\b", lambda you: "@0's" if you[1] else "@0", plain(sentence))
    names = [f"{subject}-{how}" for subject in _REVERSIBLE for how in ("worked", "failed")]
    return any(next(clause.claims(name), None) for clause in assertions(text) for name in names)


class Outcomes:
    def __init__(self, facts: TurnFacts) -> None:
        rolled = (each for each in facts.events if each.passed is not None)
        tried = [each for each in rolled if each.kind not in ("attacked", "oracle")]
        self._me, self._results = facts.me, {bool(each.passed) for each in tried}
        keys = {key for each in (*tried, *facts.all("opened")) for key in (each.kind, each.task)}
        self._subjects = {name for name, its in table("subjects").items() if keys & {*its.split()}}
        self._subjects |= set() if facts.attacks else {"anything"}
        self._parties = {ref.id for each in tried for ref in (each.whom, each.what) if ref}
        self._settled = False  # a success has been told, so a later failure is of something else

    def problems(self, passage: Iterable[Assertion]) -> Iterator[str]:
        if len(self._results) != 1:
            return
        (passed,), contradicted = self._results, False
        for clause in passage:
            if said := set(self._said(clause)):  # the last word counts
                self._settled |= passed and True in said
                contradicted = passed not in said
            elif word("turn").fullmatch(clause.joint):
                contradicted = False
        if contradicted and not self._settled:
            yield f"The attempt {'succeeded' if passed else 'failed'}."

    def _said(self, clause: Assertion) -> Iterator[bool]:
        """Whether it worked, according to each claim in a clause."""
        for subject in () if clause.has("aside") else self._subjects:
            for worked, how in ((True, "worked"), (False, "failed")):
                for claim in clause.claims(f"{subject}-{how}"):
                    other, it = claim.slot("O").ids, claim.slot("I")
                    onlooker = other and not other & self._parties and subject != "hiding"
                    is_ours = claim.fits(self._me) and not onlooker and (it.vague or not it.ids)
                    # That a thing does not fall apart is a long way from saying that it works.
                    if is_ours and (worked or not claim.denied):
                        yield worked != claim.denied
