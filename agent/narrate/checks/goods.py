"""Things gained, lost, used and broken."""

import re
from collections.abc import Iterable, Iterator

from agent.narrate.checks.lexicon import plain, table, word
from agent.narrate.checks.reader import Clause, Sentence
from agent.narrate.checks.record import Record
from rules.events import Event

_QUANTITY = re.compile(
    r"(?<![@\w.])(\d+|pair of|couple of|single) (?:(?!of )[a-z-]+ ){0,1}(?:\w+ of )?$"
)
_DEFINITE = re.compile(r"(@\d+'s|the|that) (\S+ ){0,2}$")
_INDEFINITE = re.compile(r"\b(an?|some|\d+) (\S+ ){0,3}$")
_DENIALS = {
    "breaking": "The {} did not break.",
    "losing": "The player did not lose any {}.",
    "using": "The player did not use any {}.",
    "gaining": "The player did not get any {}.",
    "finding": "The player did not find any {}.",
}
_SPELT = {"pair of": 2, "couple of": 2, "single": 1}


class Goods:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.kinds = {
            name: re.compile(rf"(?<![\w-])(?:{nouns})(?![\w'-])")
            for name, nouns in table("loot").items()
        }
        coins = record.all("caps")
        self.gained = self._kinds_in(record.all("gained"))
        self.gained |= {"caps" for each in coins if (each.amount or 0) > 0}
        self.lost = self._kinds_in(record.all("lost", "broke", "treated", "trap-set"))
        self.lost |= {"caps" for each in coins if (each.amount or 0) < 0}
        self.told = self._kinds(plain(record.told))
        self.about = self._kinds(plain(record.written)) | {"caps"}
        self.lying = self._kinds(plain(" ; ".join(each.name for each in record.view.place.items)))
        self.lying |= {"caps"} if record.view.place.caps else set()

    def problems(self, sentence: Sentence) -> Iterator[str]:
        listing = ""
        for clause in sentence.clauses:
            claim, rest = None, clause.text
            for name in _DENIALS:
                found = next(clause.claims(name), None)
                if found and self.record.me in (found["P"].ids or [self.record.me]):
                    claim, listing = found, "" if found.denied else name
                    rest = found.match.groupdict().get("goods") or clause.text[found.match.end() :]
                    break
            if not claim and not (
                listing in ("gaining", "finding") and word("and-also").match(rest)
            ):
                listing = ""
            if listing == "gaining" and self._is_no_gain(clause):
                listing = ""
            if listing and not (listing == "finding" and self._is_spoilt(sentence)):
                yield from self._judge(listing, word("goods-end").split(rest)[0])
            yield from self._amounts(clause)
            yield from self._windfall(clause)
            yield from self._owned(clause)
            if listing in ("gaining", "finding") and not claim and self._is_extra(clause):
                yield "The player did not get that."
            if clause.asserts("unpaid") and "caps" in self.lost and self.record.all("gained"):
                yield "The player paid, and has the goods."
            if (
                clause.asserts("empty-handed")
                and self.gained
                and not self._lists_something(sentence)
            ):
                yield "Something was gained."

    def _judge(self, deed: str, phrase: str) -> Iterator[str]:
        for kind, nouns in self.kinds.items():
            match = nouns.search(phrase)
            if match and kind not in self.told and not self._is_covered(match, phrase):
                familiar = bool(_DEFINITE.search(phrase[: match.start()])) and kind in self.about
                if not self._happened(deed, kind, familiar):
                    yield _DENIALS[deed].format(match[0])

    def _happened(self, deed: str, kind: str, familiar: bool) -> bool:
        """`familiar` is "the knife" or "your knife", of one that is in the scene."""
        record = self.record
        match deed:
            case "gaining":
                return kind in self.gained or (familiar and self._carries(kind))
            case "finding":
                on_show = kind in self.about and bool(record.all("arrived"))
                return kind in self.gained | self.lying or familiar or on_show
            case "breaking":
                return kind in self.lost or not self._carries(kind) or bool(record.all("crafted"))
            case "using":
                return kind in self.lost or kind not in _sort("consumed")
        return kind in self.lost or (kind == "caps" and bool(record.all("gambled")))

    def _windfall(self, clause: Clause) -> Iterator[str]:
        """Loot that is nowhere in the scene, and anything at all kept on a turn with no gain."""
        record = self.record
        looting = record.all("gained", "opened", "searched", "stole") and not record.all("arrived")
        if looting and not any(map(clause.has, ("not", "lacking", "spoilt"))):
            for kind in sorted(_sort("prizes") - self.about - self.gained):
                match = self.kinds[kind].search(clause.text)
                if match and _INDEFINITE.search(clause.text[: match.start()]):
                    yield f"There is no {match[0]} here."
        if (claim := clause.asserts("keeping")) and not record.all("gained", "caps"):
            thing = word("goods-end").split(clause.text[claim.match.end() :])[0]
            if not word("no-thing").search(thing) and not record.told_words & set(thing.split()):
                yield "The player got nothing this turn."

    def _owned(self, clause: Clause) -> Iterator[str]:
        record = self.record
        weapons = [each.name for each in record.view.sheet.inventory if each.kind == "weapon"]
        nameless = not all(self._kinds(plain(name)) for name in weapons)  # Last Word is a pistol
        for claim in clause.claims("owning"):
            if claim.denied or record.me not in claim["P"].ids:
                continue
            said = self._kinds(claim.match["goods"]) & (_sort("weapons") | _sort("consumed"))
            for kind in said - self.gained - self.lost - self.told:
                pocket_knife = kind == "knife" and not record.all("crafted", "attacked")
                if not (
                    self._carries(kind) or pocket_knife or (nameless and kind in _sort("weapons"))
                ):
                    yield f"The player has no such {kind}."

    def _is_extra(self, clause: Clause) -> bool:
        """Whether a list of gains runs on to something unheard of: "and a silver harmonica"."""
        item = clause.asserts("further-item")
        if not item or self._kinds(clause.text) or word("no-thing").search(item.match[0]):
            return False
        return item.match["noun"] not in self.record.written_words and not clause.has("spoilt")

    def _is_no_gain(self, clause: Clause) -> bool:
        """One may take a knife from a belt, or in the ribs."""
        return clause.has("own-pocket") or bool(self.record.attacks and clause.has("body"))

    def _is_spoilt(self, sentence: Sentence) -> bool:
        """A spring that crumbles at a touch is no find."""
        return " but " in sentence.narrated and any(c.has("spoilt") for c in sentence.clauses)

    def _is_covered(self, match: re.Match[str], phrase: str) -> bool:
        """Whether the noun is only part of the name of something that did change hands."""
        moved = (e.what.name for e in self.record.all("gained", "lost") if e.what)
        return any(match[0] in plain(name) and plain(name) in phrase for name in moved)

    def _amounts(self, clause: Clause) -> Iterator[str]:
        for event in self.record.all("gained", "lost"):
            for kind in self._kinds_in([event]):
                match = self.kinds[kind].search(clause.text)
                said = _QUANTITY.search(clause.text[: match.start()]) if match else None
                if not (said and event.what and event.amount):
                    continue
                same = [e for e in self.record.all(event.kind) if kind in self._kinds_in([e])]
                held = [
                    each.count
                    for each in self.record.view.sheet.inventory
                    if each.id == event.what.id
                ]
                right = {*held, *(e.amount for e in same), sum(e.amount or 0 for e in same)}
                plural = event.what.name.endswith("s")
                if (
                    int(_SPELT.get(said[1], said[1])) not in right
                    and not plural
                    and not clause.has("money")
                ):
                    yield f"It was {event.amount} of the {event.what.name}."

    def _lists_something(self, sentence: Sentence) -> bool:
        return bool(self.gained & self._kinds(plain(sentence.narrated))) or any(
            each.has("except") for each in sentence.clauses
        )

    def _carries(self, kind: str) -> bool:
        held = " ; ".join(each.name for each in self.record.view.sheet.inventory)
        return kind in self._kinds(plain(held))

    def _kinds(self, text: str) -> set[str]:
        return {name for name, nouns in self.kinds.items() if nouns.search(text)}

    def _kinds_in(self, events: Iterable[Event]) -> set[str]:
        return self._kinds(plain(" ; ".join(each.what.name for each in events if each.what)))


def _sort(name: str) -> set[str]:
    return set(table("sorts")[name].split())
