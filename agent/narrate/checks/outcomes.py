"""Whether an attempt worked, and whether a thing is open."""

import re
from collections.abc import Iterator

from agent.narrate.checks.lexicon import plain, table, word
from agent.narrate.checks.reader import Claim, Clause, Sentence
from agent.narrate.checks.record import Record
from rules.events import Event

_ON_A_THING = ("attempted", "improvised", "crafted", "repaired")


class Outcomes:
    def __init__(self, record: Record) -> None:
        self.record = record
        tried = [each.what.name for each in record.all(*_ON_A_THING) if each.what]
        names = {
            plain(name) for name in tried if name not in (p.name for p in record.people.values())
        }
        nouns = "|".join(re.escape(noun) for name in names for noun in (name, name.split()[-1]))
        self._object = re.compile(rf"\b(?:{nouns or '$^'})\b")
        features = {plain(each.name) for each in record.view.place.features} if names else set()
        opened = {plain(each.what.name) for each in record.all("opened") if each.what}
        self._others = {
            each for each in features - names - opened if each not in plain(record.told)
        }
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
            if any(name in clause.text for name in self._others):
                continue
            # Whatever was worked on, be it a boulder or a bat, is also read as "the object".
            general = self._object.sub("object", clause.text)
            readings = [clause, *[Clause(general, clause.mentions)] * (general != clause.text)]
            for subject, results in self.results.items():
                claims = (found for each in readings for found in self._claims(each, subject))
                said = {worked != claim.denied for worked, claim in claims}
                if said & results:
                    verdict = None
                    break
                if said:
                    verdict = "failed" if True in said else "succeeded"
        # A success may be held up on the way: "the lock holds for a minute, then thinks again".
        setback = verdict == "succeeded" and word("setback").search(plain(sentence.narrated))
        if verdict and not setback:
            yield f"The attempt {verdict}."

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
        said = set(re.findall(r"[a-z]+", word("function").sub("", claim.match[0]))) - {
            "s",
            "object",
        }
        denied_too = not claim.denied or "not" in self.record.told_words
        return bool(said) and denied_too and said <= self.record.told_words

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
                in_full = any(plain(e.name) in clause.text for e in meant if " " in e.name)
                open_enough = bool(word("part-of-door").fullmatch(noun)) and not in_full
                shut_at_first = not clause.has("still")
            else:
                open_enough = any(e.passed for e in record.all("attempted", "improvised"))
                shut_at_first = False
            opened = [each.opened for each in meant]
            if name == "open" and not (any(opened) or open_enough):
                yield f"The {meant[0].name} is still shut."
            elif name == "shut" and all(opened) and not shut_at_first:
                yield f"The {meant[0].name} is open."
