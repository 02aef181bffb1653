"""Things gained, lost, used, kept and broken."""

import re
from collections.abc import Iterator

from agent.narrate.checks.lexicon import plain, table, word
from agent.narrate.checks.reader import Clause, Sentence
from agent.narrate.checks.record import Record
from agent.narrate.checks.stock import Named, Stock, sort
from agent.narrate.english import is_plural

# What prose may say became of a thing, most particular first, and what to answer if it did not.
_DEEDS = {
    "breaking": "The {} did not break.",
    "retaining": "The player no longer has the {}.",
    "leaving": "The player has the {}.",
    "losing": "The player did not lose any {}.",
    "using": "The player did not use any {}.",
    "gaining": "The player did not get any {}.",
    "finding": "The player did not find any {}.",
}
_OPPOSITES = {"losing": "retaining", "using": "retaining", "gaining": "leaving"}


class Goods:
    """Remembers the last thing named, since "you pocket it" does not say what."""

    def __init__(self, record: Record) -> None:
        self.record, self.stock = record, Stock(record)
        self.last: Named | None = None

    def problems(self, sentence: Sentence) -> Iterator[str]:
        deed, said = "", False
        for clause in sentence.clauses:
            named = self.stock.named(clause.text)
            deed, phrase = self._deed(clause, deed)
            if (
                said and not phrase and deed in ("gaining", "retaining")
            ):  # "a stimpak, which you pick up"
                phrase = "it"
            things = self._objects(phrase, deed, clause) if deed else []
            said = said or bool(named)
            for thing in things:
                if not self._is_true(deed, thing, clause, sentence):
                    yield _DEEDS[deed].format(thing.noun)
            for thing in named:
                yield from self._amount(thing, clause)
                yield from self._windfall(thing, clause)
            yield from self._unheard_of(clause, deed, named)
            yield from self._owned(clause)
            yield from self._nothing(clause, sentence)
            yield from self._lacking(named, deed)
            if not deed and named:
                deed = self._fate(named[-1])
            if named or word("new-thing").search(clause.text):
                self.last = named[-1] if named and _is_head(named[-1]) else None

    def _deed(self, clause: Clause, before: str) -> tuple[str, str]:
        """What a clause says was done, and the words that name what it was done to."""
        for deed in _DEEDS:
            for claim in clause.claims(deed):
                me = self.record.me
                if me in claim["O"].ids or (claim["P"].ids and me not in claim["P"].ids):
                    continue
                phrase = claim.words("goods") or claim.rest
                if claim.denied:
                    plainly = word("definite").match(phrase) and not clause.has("except")
                    return _OPPOSITES.get(deed, "") if plainly else "", phrase
                return deed, phrase
        # "... and the rope too" shares the fate of what came before.
        goes_on = word("and-also").match(clause.text) if before in ("gaining", "finding") else None
        first = next(iter(self.stock.named(clause.text)), None)
        bare = first and _fits("lead-in", first.before) and _fits("tail", first.after)
        return before if goes_on or bare else "", clause.text

    def _fate(self, thing: Named) -> str:
        """What really became of the thing with which a clause ends."""
        if thing.after or self.record.attacks:
            return ""
        if thing.kind in self.stock.lost:
            return "losing" if "the" in thing.before.split()[1:] else ""
        return "finding" if thing.kind in self.stock.gained else ""

    def _objects(self, phrase: str, deed: str, clause: Clause) -> list[Named]:
        phrase = word("goods-end").split(phrase)[0]
        if self.last and word("that-thing").fullmatch(phrase.strip()):
            person = not all(clause.mentions[int(n)].vague for n in re.findall(r"@(\d+)", phrase))
            amiss = (
                person
                or deed == "finding"
                or (self.last.kind == "caps" and phrase.startswith("it"))
            )
            return [] if amiss else [self.last]
        named = self.stock.named(phrase)
        return [e for e in named if _is_head(e) and not word("lacking").search(e.before)]

    def _is_true(self, deed: str, thing: Named, clause: Clause, sentence: Sentence) -> bool:
        record, stock, kind = self.record, self.stock, thing.kind
        if deed == "retaining":
            spare = kind in stock.carried or word("spoilt").search(thing.before)
            change = kind == "caps" and not _has_article("definite", thing)
            return bool(kind not in stock.lost or spare or change)
        if deed == "leaving":
            return kind not in stock.gained or kind in stock.lying
        if kind in stock.told or self._is_part_of_a_name(thing):
            return True
        familiar = _has_article("definite", thing) and kind in stock.about
        match deed:
            case "gaining":
                own = familiar and kind in stock.carried and not self._is_anothers(thing, clause)
                handled = clause.has("own-pocket") or (record.attacks and clause.has("in-the-body"))
                made_of = kind in stock.lost and familiar and kind != "caps"
                return bool(kind in stock.gained or own or handled or made_of)
            case "finding":
                on_show = kind in stock.about and record.all("arrived")
                spoilt = any(each.has("spoilt") for each in sentence.clauses)
                there = kind in stock.gained | stock.lying or familiar or on_show
                return bool(there or (spoilt and kind not in sort("prizes")))
            case "breaking":
                botched = stock.of(e for e in record.all("crafted", "repaired") if not e.passed)
                return kind in stock.lost | botched or kind not in stock.carried
            case "using":
                return kind in stock.lost or kind not in sort("consumed")
        if kind == "caps":
            staked = record.all("gambled") and "caps" in stock.gained
            return bool(kind in stock.lost or staked)
        return kind in stock.lost or kind not in stock.carried | sort("prizes")

    def _is_anothers(self, thing: Named, clause: Clause) -> bool:
        """Whether "the pistol" is not the player's own, but his, or the one on the ground."""
        owner = re.search(r"@(\d+)'s (\S+ ){0,2}$", thing.before)
        if owner and self.record.me not in clause.mentions[int(owner[1])].ids:
            return True
        held = [plain(each.name) for each in self.record.view.sheet.inventory]
        lying = (plain(each.name) for each in self.record.view.place.items)
        return any(name in clause.text and name not in held for name in lying)

    def _is_part_of_a_name(self, thing: Named) -> bool:
        phrase = thing.before + thing.noun + thing.after
        names = (plain(each.what.name) for each in self.record.all("gained", "lost") if each.what)
        return any(name in phrase and self.stock.kinds(name) > {thing.kind} for name in names)

    def _windfall(self, thing: Named, clause: Clause) -> Iterator[str]:
        """Loot that is nowhere in the scene, on a turn when any loot would be listed."""
        record, stock = self.record, self.stock
        if not record.all("gained", "opened", "searched", "stole", "attempted") or record.all(
            "arrived"
        ):
            return
        if thing.kind in stock.gained | stock.lost | stock.shown or not _is_head(thing):
            return
        if clause.hedged or any(map(clause.has, ("not", "lacking", "spoilt"))):
            return
        company = any(not each.dead for each in record.view.place.people)
        if thing.kind == "caps":
            new = not company and _has_article("some", thing)
        else:
            new = thing.kind in sort("prizes") and (thing.kind not in stock.about or not company)
        if new and _has_article("indefinite", thing):
            yield f"There is no {thing.noun} here."

    def _lacking(self, named: list[Named], deed: str) -> Iterator[str]:
        """A thing that did change hands, said to be missing or spared."""
        for thing in named:
            if word("none-of").search(f"{thing.before}|") and thing.kind in self.stock.gained:
                if deed in ("gaining", "finding") and not thing.after:
                    yield _DEEDS["leaving"].format(thing.noun)
            elif word("sparing").search(f"{thing.before}|") and thing.kind in self.stock.lost:
                yield _DEEDS["retaining"].format(thing.noun)

    def _unheard_of(self, clause: Clause, deed: str, named: list[Named]) -> Iterator[str]:
        """Something kept that is in no list: "and a silver harmonica"."""
        record = self.record
        item = clause.asserts("further-item") if deed in ("gaining", "finding") else None
        trifle = named or clause.has("no-thing") or clause.has("spoilt")
        if item and not trifle and item.match["noun"] not in record.written_words:
            yield "The player did not get that."
        if not record.all("gained", "caps") and (claim := clause.asserts("keeping")):
            thing = word("goods-end").split(claim.rest)[0]
            if not word("no-thing").search(thing) and not record.told_words & set(thing.split()):
                yield "The player got nothing this turn."

    def _owned(self, clause: Clause) -> Iterator[str]:
        record, stock = self.record, self.stock
        weapons = [each.name for each in record.view.sheet.inventory if each.kind == "weapon"]
        for claim in clause.claims("owning"):
            if claim.denied or record.me not in claim["P"].ids:
                continue
            said = stock.kinds(claim.match["goods"]) & (sort("weapons") | sort("consumed"))
            # Last Word is a pistol.
            nameless = not all(stock.kinds(plain(name)) & sort("weapons") for name in weapons)
            for kind in said - stock.carried - stock.lost - stock.told:
                pocket_knife = kind == "knife" and not record.all("crafted", "attacked")
                if not (pocket_knife or (nameless and kind in sort("weapons"))):
                    yield f"The player has no such {kind}."

    def _amount(self, thing: Named, clause: Clause) -> Iterator[str]:
        record = self.record
        said = word("quantity").search(f"{thing.before}|")
        if not said or thing.kind == "caps" or clause.has("not") or not _is_head(thing):
            return
        same = [e for e in record.all("gained", "lost") if thing.kind in self.stock.of([e])]
        if same and (what := same[0].what) and not is_plural(what.name):
            held = [each.count for each in record.view.sheet.inventory if each.id == what.id]
            amounts = [each.amount or 1 for each in same]
            if int(table("counts").get(said["n"], said["n"])) not in (
                *held,
                *amounts,
                sum(amounts),
            ):
                yield f"It was {amounts[0]} of the {what.name}."

    def _nothing(self, clause: Clause, sentence: Sentence) -> Iterator[str]:
        """Claims that no goods or money changed hands, or that none are left."""
        record, stock = self.record, self.stock
        traded = any(each.detail == "trade" for each in record.all("caps"))
        if "caps" in stock.lost and clause.asserts("unpaid"):
            yield "The player paid."
        if traded and clause.asserts("no-sale"):
            yield "The trade was made."
        if (
            record.view.sheet.caps
            and (broke := clause.asserts("penniless"))
            and record.me in broke["P"].ids
        ):
            yield "The player still has caps."
        if stock.gained and clause.asserts("empty-handed"):
            listed = stock.gained & stock.kinds(plain(sentence.narrated))
            if not listed and not any(each.has("except") for each in sentence.clauses):
                yield "Something was gained."


def _fits(words: str, text: str) -> bool:
    return not text.strip() or bool(word(words).fullmatch(text.strip()))


def _has_article(words: str, thing: Named) -> bool:
    """Whether the article nearest before a noun is one of a list."""
    nearest = word("article").findall(" ".join(thing.before.split()[-5:]))[-1:]
    return any(map(word(words).fullmatch, nearest))


def _is_head(thing: Named) -> bool:
    """Not so in "knife hand" or "whiskey bottle cap"."""
    return not word("not-the-thing").match(thing.after.strip())
