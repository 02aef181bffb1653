"""Things gained, lost, used, kept and broken."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from agent.factcheck.clauses import Assertion
from agent.factcheck.mentions import Narrated
from agent.factcheck.patterns import plain, table, word
from agent.factcheck.turn_facts import TurnFacts

# What prose may say became of a thing, most particular first, and what to answer if it did not.
_DEEDS = {
    "breaking": "The {} did not break.",
    "retaining": "The player no longer has the {}.",
    "losing": "The player did not lose any {}.",
    "using": "The player did not use any {}.",
    "gaining": "The player did not get any {}.",
    "finding": "The player did not find any {}.",
}


class Items:
    """The kinds of thing that are carried, lie about or changed hands. Only listed kinds count."""

    def __init__(self, facts: TurnFacts) -> None:
        self._facts, view = facts, facts.view
        coins = [each.amount for each in facts.all("caps")]
        self.gained = self._moved("gained") | {"caps" for n in coins if n > 0}
        self.lost = self._moved("lost", "broke", "treated", "trap-set")
        self.lost |= {"caps" for n in coins if n < 0}
        self._carried = kinds(each.name for each in view.sheet.inventory)
        self._lying = kinds(
            [*(each.name for each in view.place.items), "caps" * bool(view.place.caps)]
        )
        self._about = kinds([facts.written]) | {"caps"}
        # An idea of the player's own may involve any prop.
        ideas = [each.detail for each in facts.all("improvised")]
        self._told = kinds([facts.told, *ideas, *view.facts]) - {"caps"}

    def problems(self, sentence: Narrated) -> Iterator[str]:
        deed = ""
        for clause in sentence.clauses:
            deed, phrase = self._deed(clause, deed)
            direct = word("goods-end").split(phrase)[0]
            for thing in _loot().finditer(direct) if deed else ():
                before, after = direct[: thing.start()], direct[thing.end() :].strip()
                wound = self._facts.attacks and clause.has("in-the-body")  # a knife in the ribs
                if (
                    wound
                    or word("not-the-thing").match(after)
                    or word("not-the-object").search(before)
                ):
                    continue
                article = word("article").findall(" ".join(before.split()[-5:]))[-1:]
                definite = any(map(word("definite").fullmatch, article))
                if not self._is_true(deed, _kinds()[thing[0]], definite, sentence):
                    yield _DEEDS[deed].format(thing[0])
            if direct != phrase:
                deed = ""  # a list runs on only from a clause that ends with its object
            yield from self._miscounted(clause)

    def _deed(self, clause: Assertion, before: str) -> tuple[str, str]:
        """What a clause says was done, and the words that name what it was done to."""
        me = self._facts.me
        for deed in _DEEDS:
            for claim in clause.claims(deed):
                player = claim.slot("P").ids
                if me not in claim.slot("O").ids and (not player or me in player):
                    phrase = claim.words("goods") or claim.match.string[claim.match.end() :]
                    return "" if claim.denied else deed, phrase
        listed = before in ("gaining", "finding", "losing") and word("listed").fullmatch(
            clause.text
        )
        return before if listed else "", clause.text

    def _is_true(self, deed: str, kind: str, definite: bool, sentence: Narrated) -> bool:
        if deed == "retaining":
            return kind not in self.lost or kind in self._carried or kind == "caps"
        spoilt = any(each.has("spoilt") for each in sentence.clauses)
        if kind in self._told or kind not in table("words")["counted"].split("|"):
            return True
        if deed in ("gaining", "finding"):
            at_hand = self._carried | self.lost | (self._about if deed == "finding" else set())
            there = deed == "finding" and (kind in self._lying or self._facts.all("arrived"))
            return bool(kind in self.gained or (definite and kind in at_hand) or there or spoilt)
        if kind in self.lost:
            return True
        if deed == "using":
            return not word("consumed").fullmatch(kind)
        if kind == "caps":
            return deed == "breaking" or bool(self._facts.all("gambled", "haggled"))
        botched = kind in self._moved("crafted", "repaired") or kind == "armour"
        return kind not in self._carried or (deed == "breaking" and botched)

    def _miscounted(self, clause: Assertion) -> Iterator[str]:
        for thing in _loot().finditer(clause.text):
            said = re.search(r"(?<![@\w.])(\d{1,3}) $", clause.text[: thing.start()])
            moved = [each for each in self._facts.events if each.kind in ("gained", "lost")]
            same = [e for e in moved if e.what and _kinds()[thing[0]] in kinds([e.what.name])]
            if said and same and (what := same[0].what) and not clause.has("not"):
                held = sum(e.count for e in self._facts.view.sheet.inventory if e.id == what.id)
                counts = [each.amount for each in same]
                possible = {held, *counts, sum(counts), held + sum(counts)}
                if int(said[1]) not in possible and not what.name.endswith("s"):
                    yield f"It was {counts[0]} of the {what.name}."

    def _moved(self, *events: str) -> set[str]:
        return kinds(each.what.name for each in self._facts.all(*events) if each.what)


def kinds(names: Iterable[str]) -> set[str]:
    return {_kinds()[noun] for noun in _loot().findall(plain(" ; ".join(names)))}


@cache
def _kinds() -> dict[str, str]:
    return {noun: kind for kind, nouns in table("loot").items() for noun in nouns.split("|")}


@cache
def _loot() -> re.Pattern[str]:
    nouns = "|".join(sorted(_kinds(), key=len, reverse=True))
    return re.compile(rf"(?<![\w-])(?:{nouns})(?![\w'-])")
