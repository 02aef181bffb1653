"""Whether an attempt worked, and whether a thing is open."""

import re
from collections.abc import Iterator

from agent.narrate.checks.lexicon import plain, table, word
from agent.narrate.checks.reader import Claim, Clause, Sentence
from agent.narrate.checks.record import Record
from rules.events import Event


class Outcomes:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.results: dict[str, set[bool]] = {}  # by the subject of the claims that bear on them
        for event in record.events:
            if event.passed is not None and event.kind not in ("attacked", "oracle"):
                for subject in self._subjects(event):
                    self.results.setdefault(subject, set()).add(event.passed)

    def problems(self, sentence: Sentence) -> Iterator[str]:
        verdict = None  # "it sticks, then gives": the last word counts
        for clause in sentence.clauses:
            if clause.has("early"):
                continue
            yield from self._doors(clause)
            for subject, results in self.results.items():
                said = {worked != claim.denied for worked, claim in self._claims(clause, subject)}
                if said & results:
                    verdict = None
                    break
                if said:
                    verdict = f"The attempt {'failed' if True in said else 'succeeded'}."
        if verdict:
            yield verdict

    def _subjects(self, event: Event) -> list[str]:
        subjects = table("subjects")
        key = event.kind if event.kind in subjects else event.task or ""
        found = subjects.get(key, "").split()
        if event.what and event.kind == "attempted":
            if word("openable").search(plain(event.what.name)) or self.record.all("opened"):
                found.append("opening")
            if event.what.id in self.record.people and event.task not in ("sneak", "steal"):
                found.append("asking")
        return found if self.record.attacks else [*found, "anything"]

    def _claims(self, clause: Clause, subject: str) -> Iterator[tuple[bool, Claim]]:
        for worked, name in ((True, f"{subject}-worked"), (False, f"{subject}-failed")):
            for claim in clause.claims(name):
                if self._fits(claim) and not self._echoes(claim):
                    yield worked, claim

    def _fits(self, claim: Claim) -> bool:
        me = self.record.me
        if claim["I"].ids and not claim["I"].vague:
            return False
        return me not in claim["O"].ids and (not claim["P"].ids or me in claim["P"].ids)

    def _echoes(self, claim: Claim) -> bool:
        """The author's own words for what happened cannot contradict it."""
        said = set(re.findall(r"[a-z]+", word("function").sub("", claim.match[0]))) - {"s"}
        return bool(said) and said <= self.record.told_words

    def _doors(self, clause: Clause) -> Iterator[str]:
        record = self.record
        for name in ("open", "shut"):
            claim = clause.asserts(name)
            if not claim or self._echoes(claim):
                continue
            noun = claim.match["thing"]
            meant = [
                each
                for each in record.view.place.features
                if noun in plain(" ".join((each.name, *each.aliases))).split()
                and word("openable").search(plain(each.name))
            ]
            if not meant:
                continue
            if record.all("opened"):  # "the door" may be the door of whatever was opened
                open_enough = bool(word("part-of-door").fullmatch(noun))
                shut_at_first = not clause.has("still")
            else:
                open_enough = any(e.passed for e in record.all("attempted", "improvised"))
                shut_at_first = False
            opened = [each.opened for each in meant]
            if name == "open" and not (any(opened) or open_enough):
                yield f"The {meant[0].name} is still shut."
            elif name == "shut" and all(opened) and not shut_at_first:
                yield f"The {meant[0].name} is open."
