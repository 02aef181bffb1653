"""Who is here, where here is, and the ways out."""

import re
from collections.abc import Iterator

from agent.narrate.checks.lexicon import patterns, plain, table, word
from agent.narrate.checks.reader import Clause, Sentence
from agent.narrate.checks.record import Record

_NAME = re.compile(r"(?<![\w'-])(?:[A-Z][a-z]+\.? )?[A-Z][a-z]{2,}(?![\w-])")


class Presence:
    def __init__(self, record: Record) -> None:
        self.record = record
        names = " ".join(each.name for each in record.people.values())
        self.familiar = set(re.findall(r"\w+", f"{record.written} {names}".lower()))

    def problems(self, sentence: Sentence) -> Iterator[str]:
        yield from self._strangers(sentence.narrated)
        yield from self._crowds(plain(sentence.narrated))
        yield from self._bearings(sentence.narrated)
        yield from self._absent(sentence)
        for clause in sentence.clauses:
            yield from self._exits(clause)
            if clause.asserts("deserted") and self.record.all("arrived"):
                people = self.record.view.place.people
                if here := [p for p in people if not (p.dead or p.companion or p.player)]:
                    yield f"{here[0].name} is here."

    def _strangers(self, text: str) -> Iterator[str]:
        for match in _NAME.finditer(text):
            *first, last = match[0].lower().replace(".", "").split()
            if last in self.familiar or word("not-a-stranger").fullmatch(plain(last)):
                continue
            before, after = text[: match.start()], plain(text[match.end() :])
            titled = bool(first) and bool(word("title").fullmatch(first[0]))
            opening = not re.search(r"[\w,—] ?$", before) and not first
            if re.search(r"\b(the|an?) $", before, re.IGNORECASE) or first in (["the"], ["a"]):
                continue
            if last.endswith(("ing", "ly")) and opening:
                continue
            deed = "introduced" if opening else "named-doing"
            if (
                titled
                or re.search(rf"\b{word('introducing').pattern},? $", before)
                or any(pattern.match(f"name{after}") for pattern in patterns(deed))
            ):
                yield f"There is nobody called {match[0]} here."

    def _crowds(self, text: str) -> Iterator[str]:
        """More of a kind than there are, or a kind that is not here at all."""
        record = self.record
        text = word("simile").split(text)[0]
        for pattern in patterns("newcomers"):
            for match in pattern.finditer(text):
                noun, how_many = match["noun"], match["n"]
                if word("not").search(text[: match.start()]) or text.startswith("no"):
                    continue
                alike = [
                    each
                    for each in record.people.values()
                    if each.here and noun in plain(" ".join((each.name, *each.aliases))).split()
                ]
                # On first sight, "a guard" or "a crab" may be anyone who is here.
                if how_many in ("a", "an") and record.view.place.people and record.all("arrived"):
                    continue
                least = int(table("counts").get(how_many, how_many))
                told = {how_many, noun} <= record.told_words
                if len(alike) < least and (alike or noun not in record.written_words) and not told:
                    yield f"There is no such {noun} here."

    def _absent(self, sentence: Sentence) -> Iterator[str]:
        record = self.record
        if word("remembered").search(sentence.narrated.lower()):
            return
        claims = (c.asserts(name) for c in sentence.clauses for name in ("speaking", "acting"))
        active = [each["S"] for each in claims if each and not each["S"].vague]
        for mention in (*active, *(each for each in sentence.mentions if each.doing)):
            people = record.among(mention.ids)
            if people and not any(each.here or each.name in record.told for each in people):
                yield f"{people[0].name} is not here."

    def _exits(self, clause: Clause) -> Iterator[str]:
        record = self.record
        if record.violent and not record.all("arrived") and not clause.has("secret"):
            return
        if claim := clause.asserts("way-out"):
            way = claim.match["way"]
            real = {each.direction for each in record.view.place.exits}
            bearing = word("bearing").search(clause.text)
            if bearing and bearing[0] not in real | record.written_words:
                yield f"There is no way {bearing[0]} from here."
            elif word("opening").fullmatch(way) and not (bearing and bearing[0] in real):
                kin = next(k for k in table("passages").values() if way in k.split())
                if not record.written_words.intersection(kin.split()):
                    yield f"There is no such {way} here."
                elif clause.has("secret") and not record.all("revealed", "opened"):
                    yield f"No hidden {way} has been found."

    def _bearings(self, text: str) -> Iterator[str]:
        """A real place put in the wrong direction, or reached when it was not."""
        record = self.record
        reached = {each.what.id for each in record.all("arrived") if each.what}
        for route in record.view.place.exits:
            marked = plain(text.replace(route.name.removeprefix("The "), "exit"))
            compass = word("bearing").fullmatch(route.direction or "")
            for pattern in patterns("exit-lies") if compass else ():
                if (match := pattern.search(marked)) and match["way"] != route.direction:
                    yield f"{route.name} is {route.direction}."
            arrives = any(pattern.search(marked) for pattern in patterns("exit-reached"))
            if arrives and route.id not in reached and not (reached and route.back):
                yield f"The player is at {record.view.place.name}, not {route.name}."
