"""Splitting a reduced sentence into clauses, each of which names its subject."""

import re
from collections.abc import Iterator

from agent.narrate.checks.lexicon import word


class Splitter:
    """Remembers the last thing done, which "so does he" repeats."""

    def __init__(self) -> None:
        self._predicate = ""

    def clauses(self, text: str) -> Iterator[tuple[str, bool]]:
        """Each clause up to any hedge, and whether there was one."""
        subject = ""
        for piece in _stated(text):
            piece = self._spelt_out(piece)
            if own := word("subject").match(piece):
                subject = own[0]
            elif word("noun-start").match(piece):
                # In "you take the key and the rope, and go", the rope goes nowhere.
                listed = subject and word("bare-noun").fullmatch(piece)
                subject = subject if listed else "thing"
            elif subject and not word("preposition").match(piece):
                piece = f"{subject} {piece}"
            hedge = word("hedge").search(piece)
            if clause := piece[: hedge.start() if hedge else None].strip():
                self._remember(subject, clause)
                yield clause, bool(hedge)

    def _spelt_out(self, piece: str) -> str:
        if watcher := word("watching").match(piece):  # "you see him stagger" is about him
            return piece[watcher.end() + 1 :]
        if self._predicate and (echo := word("likewise").fullmatch(piece)):
            return f"{echo['first'] or echo['last']} {'not ' * bool(echo['no'])}{self._predicate}"
        return piece

    def _remember(self, subject: str, clause: str) -> None:
        predicate = clause.removeprefix(subject).strip() if clause.startswith(subject) else ""
        simple = "@" not in predicate and not word("not").search(predicate)
        self._predicate = word("both").split(predicate)[0].strip() if simple else ""


def _stated(text: str) -> Iterator[str]:
    """The pieces between joints, less filler and whatever is only supposed."""
    text = word("fronted").sub(r"\g<0>,", text)
    pieces = re.split(f"({word('joint').pattern}|[,;:—()]|[.!?…]+(?!\\d)| - )", text)
    supposing = False
    for joint, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        piece = " ".join(word("filler").sub("", piece).split())
        if word("turn").fullmatch(joint) or joint in ";.":
            supposing = False
        supposing = supposing or bool(word("supposing").search(f"{joint} {piece}"))
        if piece and not supposing:
            yield piece
