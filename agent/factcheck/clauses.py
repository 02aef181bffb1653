"""Splitting a reduced sentence into the clauses that assert something, and finding their claims."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agent.factcheck.patterns import patterns, word

Ids = frozenset[str]


class Referent(NamedTuple):
    ids: Ids = frozenset()  # everyone that the words could mean
    vague: bool = False  # an "it", which may be a bullet or a lock


class Claim(NamedTuple):
    match: re.Match[str]
    denied: bool
    referents: Sequence[Referent]

    def words(self, group: str) -> str:
        """What a group matched. Where a pattern needs it twice, the second has a suffix."""
        found = self.match.groupdict().items()
        return next((text for name, text in found if text and name.startswith(group)), "")

    def slot(self, letter: str) -> Referent:
        return self.referents[int(n)] if (n := self.words(letter)) else Referent()

    def fits(self, player: str) -> bool:
        """Whether the player is where the pattern wants them, and nowhere else."""
        return player not in self.slot("O").ids and player in (self.slot("P").ids or {player})


class Assertion(NamedTuple):
    """One clause, up to any hedge, with each person as a token: "@1 miss @2"."""

    text: str
    joint: str  # what joins it to the clause before
    referents: Sequence[Referent]

    def has(self, words: str) -> bool:
        return bool(word(words).search(self.text))

    def claims(self, name: str) -> Iterator[Claim]:
        """A pattern that matches once a "not" is taken out has been denied."""
        text, negation = self.text, word("not").search(self.text)
        affirmed = text[: negation.start()] + text[negation.end() + 1 :] if negation else ""
        for pattern in patterns(name):
            if negation and (match := pattern.search(affirmed)) and match.end() > negation.start():
                yield Claim(match, True, self.referents)
            elif match := pattern.search(text):
                denied = word("nobody").search(text[: match.start()] + "|")
                yield Claim(match, bool(denied), self.referents)

    def asserts(self, name: str) -> Claim | None:
        return next((each for each in self.claims(name) if not each.denied), None)


class Narrated(NamedTuple):
    text: str  # as written, less any dialogue
    clauses: list[Assertion]


def assertions(text: str, referents: Sequence[Referent] = ()) -> Iterator[Assertion]:
    """Each clause with its subject filled in: "@1 lunge and miss" gives "@1 miss"."""
    text = re.sub(r"(@\d+), who ", r"\1, \1 ", word("fronted").sub(r"\g<0>,", text))
    pieces = re.split(rf"(, and\b|{word('joint').pattern}|[,;:—()]|[.!?…]+(?!\d)| - )", text)
    subject, outer, hedged, supposing = "", "", False, False
    for joint, whole in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        piece = " ".join(word("filler").sub("", whole).split())
        supposing &= not (word("turn").fullmatch(joint) or joint in ";.")
        supposing |= bool(word("supposing").search(f"{joint} {piece}"))
        if supposing or not piece:
            continue
        if outer and joint == ", and":  # "she slides until you meet, and dies"
            subject = outer
        outer = subject if word("subordinate").fullmatch(joint) else ""
        if (own := word("subject").match(piece)) or word("noun-start").match(piece):
            subject = own[0] if own else "thing"
        elif subject and not word("preposition").match(piece):
            piece = f"{subject} {piece}"
        if hedged and joint in (",", ", and", "and") and not own:
            continue
        stated, *doubted = word("hedge").split(piece)
        hedged = bool(doubted)
        yield Assertion(stated.strip(), joint, referents)
