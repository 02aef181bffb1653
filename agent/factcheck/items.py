"""Things gained, lost, used, kept and broken."""

import re
from collections.abc import Iterable, Iterator

from agent.factcheck.clauses import Assertion, Narrated
from agent.factcheck.patterns import plain, table, word
from agent.factcheck.turn_facts import TurnFacts

_DEEDS = ("break", "keep", "lose", "use", "get", "find")  # the most particular first


class Items:
    """Only the listed kinds of thing count, and whatever else was lost this turn."""

    def __init__(self, facts: TurnFacts) -> None:
        self._facts, view = facts, facts.view
        spent = (plain(each.what.name).split()[-1] for each in facts.all("lost") if each.what)
        self._kinds = {noun: noun for noun in spent}
        self._kinds |= {n: kind for kind, nouns in table("loot").items() for n in nouns.split("|")}
        nouns = "|".join(map(re.escape, sorted(self._kinds, key=len, reverse=True)))
        self._nouns = re.compile(rf"(?<![\w-])(?:{nouns})(?![\w'-])")
        coins = [each.amount for each in facts.all("caps")]
        self._gained = self._moved("gained") | {"caps" for n in coins if n > 0}
        self._lost = self._moved("lost", "broke", "treated", "trap-set")
        self._lost |= {"caps" for n in coins if n < 0}
        self._carried = self._named(each.name for each in view.sheet.inventory)
        self._lying = self._named(each.name for each in view.place.items)
        self._lying |= {"caps"} if view.place.caps else set()
        # An idea of the player's own may involve any prop, but caps are always counted.
        self._told = self._named([facts.told, *view.facts]) - {"caps"}
        self._told |= {"caps"} if view.own_purse else set()

    def _named(self, names: Iterable[str]) -> set[str]:
        return {self._kinds[noun] for noun in self._nouns.findall(plain(" ; ".join(names)))}

    def problems(self, sentence: Narrated) -> Iterator[str]:
        deed = ""
        for clause in sentence.clauses:
            deed, phrase = self._deed(clause, deed)
            direct = word("goods-end").split(phrase)[0]
            is_a_wound = self._facts.attacks and clause.has("in-the-body")  # a knife in the ribs
            for thing in self._nouns.finditer(direct) if deed and not is_a_wound else ():
                before, after = direct[: thing.start()], direct[thing.end() :].strip()
                if word("not-the-thing").match(after) or word("not-the-object").search(before):
                    continue
                definite = bool(word("definite-before").search(before.strip()))
                if not self._is_true(deed, self._kinds[thing[0]], definite, sentence):
                    yield f"The player did not {deed} any {thing[0]}."
            if direct != phrase:
                deed = ""  # a list runs on only from a clause that ends with its object

    def _deed(self, clause: Assertion, before: str) -> tuple[str, str]:
        """What a clause says was done, and the words that name what it was done to."""
        for deed in _DEEDS:
            for claim in clause.claims(deed):
                if claim.fits(self._facts.me):
                    phrase = claim.words("goods") or claim.match.string[claim.match.end() :]
                    return "" if claim.denied else deed, phrase
        runs_on = before in ("get", "find", "lose")
        return before if runs_on and word("listed").fullmatch(clause.text) else "", clause.text

    def _is_true(self, deed: str, kind: str, definite: bool, sentence: Narrated) -> bool:
        if deed == "keep":
            return kind not in self._lost or kind in self._carried or kind == "caps"
        if kind in self._told or kind not in table("loot"):
            return True
        if deed in ("get", "find"):
            spoilt = any(each.has("spoilt") for each in sentence.clauses)
            at_hand = definite and (deed == "find" or kind in self._carried | self._lost)
            there = deed == "find" and (kind in self._lying or self._facts.all("arrived"))
            return bool(kind in self._gained or at_hand or there or spoilt)
        if kind in self._lost:
            return True
        if deed == "use":
            return not word("consumed").fullmatch(kind)
        if kind == "caps":
            return deed == "break" or bool(self._facts.all("gambled", "haggled"))
        botched = kind in self._moved("crafted", "repaired") or kind == "armour"
        return kind not in self._carried or (deed == "break" and botched)

    def _moved(self, *events: str) -> set[str]:
        return self._named(each.what.name for each in self._facts.all(*events) if each.what)
