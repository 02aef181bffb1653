"""Who is here, where here is, and the ways out."""

import re
from collections.abc import Iterator
from functools import reduce

from agent.narrate.checks.lexicon import patterns, plain, table, word
from agent.narrate.checks.reader import Clause, Sentence
from agent.narrate.checks.record import Record, Someone

_NAME = re.compile(r"(?<![\w'-])(?:[A-Z][a-z]+\.? )?[A-Z][a-z]{2,}(?![\w-])")


class Presence:
    def __init__(self, record: Record) -> None:
        self.record = record
        names = " ".join(each.name for each in record.people.values())
        speeches = [each.text for each in record.all("said", "quest")]
        speeches += [each.text for each in record.view.quests]
        scene = reduce(lambda text, each: text.replace(each, ""), speeches, record.written)
        self.familiar = set(re.findall(r"\w+", f"{scene} {names}".lower()))
        self.spoken_of = set(re.findall(r"\w+", " ".join(speeches).lower()))

    def problems(self, sentence: Sentence) -> Iterator[str]:
        yield from self._strangers(sentence.narrated)
        yield from self._crowds(plain(sentence.narrated))
        yield from self._bearings(sentence.narrated)
        yield from self._absent(sentence)
        yield from self._head_count(plain(sentence.narrated))
        for clause in sentence.clauses:
            yield from self._exits(clause)
            if clause.asserts("deserted") and self.record.all("arrived"):
                people = self.record.view.place.people
                if here := [p for p in people if not (p.dead or p.companion or p.player)]:
                    yield f"{here[0].name} is here."

    def _strangers(self, text: str) -> Iterator[str]:
        """A name that belongs to nobody here, used as if its owner were."""
        for match in _NAME.finditer(text):
            *first, last = match[0].lower().replace(".", "").split()
            before, after = text[: match.start()], plain(text[match.end() :])
            if last in self.familiar or word("not-a-stranger").fullmatch(plain(last)):
                continue
            if re.search(r"\b(the|an?) $", before, re.IGNORECASE) or first in (["the"], ["a"]):
                continue
            # Any word has a capital when it opens a sentence, so there more is asked of it.
            opening = not re.search(r"[\w,—] ?$", before) and not first
            if opening and word("common-ending").fullmatch(last):
                continue
            deeds: tuple[str, ...]
            if last in self.spoken_of:
                deeds = () if word("remembered").search(text.lower()) else ("on-stage",)
            elif (first and word("title").fullmatch(first[0])) or re.search(
                rf"\b{word('introducing').pattern},? $", before
            ):
                deeds = ("named",)
            else:
                deeds = (
                    ("on-stage", "introduced")
                    if opening
                    else ("on-stage", "introduced", "named-doing")
                )
            if opening and last not in self.spoken_of and not self.record.view.place.people:
                deeds += ("personal",)
            if any(each.match(f"name{after}") for deed in deeds for each in patterns(deed)):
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
                alike = self._alike(noun)
                # On first sight, "a guard" or "a crab" may be anyone who is here.
                first_sight = (
                    how_many in ("a", "an") and record.all("arrived") and self._could_be(noun)
                )
                called = how_many == "the" and (
                    word("anyone").fullmatch(noun) or self._is_foe(match)
                )
                if record.view.place.people and (first_sight or called):
                    continue
                least = int(how_many if how_many.isdigit() else table("counts").get(how_many, "1"))
                told = {how_many, noun} <= record.told_words
                if len(alike) < least and (alike or noun not in record.written_words) and not told:
                    yield f"There is no such {noun} here."

    def _head_count(self, text: str) -> Iterator[str]:
        """Fewer of a kind than there are, or more of them dead."""
        for name in ("alone", "bodies"):
            for match in (each for pattern in patterns(name) for each in pattern.finditer(text)):
                alike = self._alike(match["noun"] or "") or self.record.people.values()
                dead = sum(each.dead for each in alike)
                if name == "bodies" and int(match["n"]) > dead and self.record.violent:
                    yield "Not so many are dead."
                elif name == "alone" and not dead and len(self._alike(match["noun"])) > 1:
                    yield f"There is more than one {match['noun']} here."

    def _is_foe(self, match: re.Match[str]) -> bool:
        """Whether "the bandit" may be an enemy who is already here."""
        here = self.record.view.place.people
        enemy = any(each.attitude == "hostile" for each in here) and self._could_be(match["noun"])
        return enemy and not word("entering").search(match[0])

    def _could_be(self, noun: str) -> bool:
        """Whether someone here is of the right nature for a word."""
        natures = [name for name, nouns in table("natures").items() if noun in nouns.split()]
        return any(each.nature in (natures or ["person"]) for each in self.record.view.place.people)

    def _alike(self, noun: str) -> list[Someone]:
        here = (each for each in self.record.people.values() if each.here)
        return [
            each for each in here if noun in plain(" ".join((each.name, *each.aliases))).split()
        ]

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
