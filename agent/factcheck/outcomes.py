"""Whether an attempt worked."""

import re
from collections.abc import Iterable, Iterator

from agent.factcheck.clauses import Assertion, Claim, assertions
from agent.factcheck.items import Items
from agent.factcheck.mentions import Narrated
from agent.factcheck.patterns import plain, table, word
from agent.factcheck.turn_facts import TurnFacts

_REVERSIBLE = ("anything", "opening", "working", "making", "searching", "betting", "healing")


def reversible(sentence: str) -> bool:
    """Whether it tells of an outcome, which may prove to be only a setback or a false dawn."""
    text = re.sub(r"\byou(r?)\b", lambda you: "@0's" if you[1] else "@0", plain(sentence))
    names = [f"{subject}-{how}" for subject in _REVERSIBLE for how in ("worked", "failed")]
    return any(next(clause.claims(name), None) for clause in assertions(text) for name in names)


class Outcomes:
    def __init__(self, facts: TurnFacts, items: Items) -> None:
        self._facts, self._items = facts, items
        tried = [
            e for e in facts.events if e.passed is not None and e.kind not in ("attacked", "oracle")
        ]
        self._results = {bool(each.passed) for each in tried}
        keys = {key for each in tried for key in (each.kind, each.task)}
        self._subjects = {name for name, its in table("subjects").items() if keys & {*its.split()}}
        self._subjects |= {"opening"} if facts.all("opened") else set()
        self._subjects |= set() if facts.attacks else {"anything"}
        self._parties = {facts.me, *(ref.id for e in tried for ref in (e.whom, e.what) if ref)}
        self._settled = False  # a success has been told, so a later failure is of something else

    def problems(self, passage: Iterable[Narrated]) -> Iterator[str]:
        if len(self._results) != 1 or self._settled:
            return
        (passed,), contradicted = self._results, False
        for sentence in passage:
            if word("reversal").match(plain(sentence.text)):
                contradicted = False
            for clause in sentence.clauses:
                said = set(self._said(clause))
                has_the_prize = bool(self._items.gained & self._items.kinds([clause.text]))
                self._settled |= passed and (True in said or has_the_prize)
                contradicted = passed not in said if said else contradicted  # the last word counts
            if word("setback").search(plain(sentence.text)) and passed:
                contradicted = False
        if contradicted and not self._settled:
            yield f"The attempt {'succeeded' if passed else 'failed'}."

    def _said(self, clause: Assertion) -> Iterator[bool]:
        """Whether it worked, according to each claim in a clause."""
        doer, watched = clause.asserts("someone-does"), "hiding" in self._subjects
        ids, vague = doer.slot("S") if doer else (self._parties, True)
        onlooker = not vague and not ids & self._parties
        if clause.has("early") or (onlooker and not watched):
            return
        for subject in self._subjects:
            if subject == "anything" and not vague and self._facts.me not in ids:
                continue  # another's luck is not the player's
            for worked, how in ((True, "worked"), (False, "failed")):
                for claim in clause.claims(f"{subject}-{how}"):
                    # That a thing does not fall apart is a long way from saying that it works.
                    if self._counts(claim) and (worked or not claim.denied):
                        yield worked != claim.denied

    def _counts(self, claim: Claim) -> bool:
        """It is about the player's attempt, and is not the author's own words for it."""
        told = self._facts.told_words
        said = set(re.findall(r"[a-z]{2,}", word("function").sub("", claim.match[0])))
        is_authored = said and said <= told and ("not" in told or not claim.denied)
        is_a_creature = claim.slot("I").ids and not claim.slot("I").vague
        undone = word("to-no-end").match(claim.rest.strip())
        return claim.fits(self._facts.me) and not (is_authored or is_a_creature or undone)
