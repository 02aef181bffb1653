"""Finding whom a sentence names or means, and leaving out its dialogue.

"The fat rat lunges like a dog, and misses you" reads as "@1 lunge" and "@1 miss @2".
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agent.factcheck.clauses import Assertion, Referent, assertions
from agent.factcheck.patterns import plain, table, word
from agent.factcheck.turn_facts import Ids, Someone, TurnFacts
from agent.language.inflection import is_proper

_TYPOGRAPHY = str.maketrans("“”‘’–", "\"\"''—", "*_@|")  # noqa: RUF001
_SINGLE_QUOTED = re.compile(r"(?<!\w)'(?=\w)(.+?[,.!?])'(?!\w)")
_PRONOUNS = {
    "you": "you", "your": "you", "yours": "you", "he": "he", "him": "he", "his": "he",
    "she": "she", "her": "she", "it": "it", "its": "it", "they": "they", "them": "they",
    "their": "they",
}  # fmt: skip
_TOKEN = re.compile(rf"@(\d+)|\b({'|'.join(_PRONOUNS)})\b(?:'(s|re|ve|ll|d)\b)?", re.IGNORECASE)
_SHORTENED = {"s": " is", "re": " are", "ve": " have", "ll": " will", "d": " would", "": ""}


class Narrated(NamedTuple):
    text: str  # as written, less any dialogue
    clauses: list[Assertion]


class MentionReader:
    """Reads one narration, remembering open quotation marks and who was last mentioned."""

    def __init__(self, facts: TurnFacts) -> None:
        self._facts, self._quoting = facts, False
        self._referents: list[Referent] = []
        self._named: set[str] = set()  # in this sentence
        self._named_before: set[str] = set()
        self._crowded = False  # the prose has brought on someone of its own
        self._handles: dict[str, set[str]] = {}
        for each in facts.people.values():
            for handle in _handles(each, each.id in facts.unnamed):
                self._handles.setdefault(handle, set()).add(each.id)
        longest = sorted(self._handles, key=len, reverse=True)
        proper = "|".join(re.escape(each) for each in longest if not each.islower()) or "$^"
        common = "|".join(re.escape(each) for each in longest if each.islower()) or "$^"
        adjective = rf"(?!{word('function').pattern})[\w-]+(?<![^su]s),? "
        self._names = re.compile(
            rf"\b(?:(?:[Tt]he |[Oo]ld |[Pp]oor )?({proper})"
            rf"|(?i:{word('naming').pattern} (?:{adjective}){{0,2}}?({common})))(?![\w-])"
        )
        things = (facts.view.place, *facts.view.place.exits, *facts.view.place.features)
        self._misleading = [t.name for t in things if self._names.search(f"the {t.name}")]

    def read(self, sentence: str) -> Narrated:
        narrated = text = self._outside_quotes(" ".join(sentence.translate(_TYPOGRAPHY).split()))
        for name in self._misleading:  # Tench's Shed is not Tench
            text = text.replace(name, "place")
        text = word("past").sub("used to be", text)  # "it was ruined, and now it is whole"
        self._named_before, self._named = self._named, set()
        self._crowded |= bool(word("newcomer").search(text.lower()))
        text = plain(_TOKEN.sub(self._pronoun, self._names.sub(self._name, text)))
        return Narrated(narrated, [*assertions(word("idiom").sub("idiom", text), self._referents)])

    def _outside_quotes(self, text: str) -> str:
        pieces = _SINGLE_QUOTED.sub(r'"\1"', text).split('"')
        outside = pieces[self._quoting :: 2]
        self._quoting ^= len(pieces) % 2 == 0
        return "; ".join(filter(None, map(str.strip, outside)))

    def _token(self, referent: Referent) -> str:
        self._referents.append(referent)
        return f"@{len(self._referents) - 1}"

    def _name(self, match: re.Match[str]) -> str:
        ids = frozenset(self._handles[match[1] or match[2].lower()])
        return self._token(
            Referent(frozenset(e.id for e in self._facts.among(ids) if e.here) or ids)
        )

    def _pronoun(self, match: re.Match[str]) -> str:
        if match[1]:
            # The dead and the absent draw a pronoun only from a sentence that is about them.
            ids, is_subject = (
                self._referents[int(match[1])].ids,
                match.string.startswith(f"{match[0]} "),
            )
            self._named |= ids if is_subject else ids & self._facts.on_stage
            return match[0]
        form, verb = match[2].lower(), _SHORTENED[(match[3] or "").lower()]
        if not (ids := self._antecedent(_PRONOUNS[form])):
            return form + verb
        after = match.string[match.end() :]
        owns = form in ("your", "yours", "his", "its", "their") or (
            form == "her" and re.match(r" \w", after) and not word("function").match(after, 1)
        )
        return self._token(Referent(ids, form in ("it", "they", "them"))) + ("'s" if owns else verb)

    def _antecedent(self, pronoun: str) -> Ids:
        """Those just named whom the pronoun fits, or else those here."""
        facts = self._facts
        if pronoun == "you":
            return frozenset([facts.me])
        fitting = {
            each.id
            for each in facts.people.values()
            if pronoun in ("they", each.pronoun) or each.pronoun == "they"
            if each.id != facts.me and (pronoun != "it" or each.nature != "person")
        }
        if self._crowded and pronoun != "it":
            return frozenset()
        if facts.me in self._named | self._named_before and pronoun in ("he", "she"):
            return frozenset()  # it may be the player, told of by name
        nearest = (self._named, self._named_before, facts.unnamed)
        return frozenset(next((fitting & each for each in nearest if fitting & each), ()))


def _handles(who: Someone, unnamed: bool) -> Iterator[str]:
    """What prose may call someone. Those in lower case count only after an article."""
    yield who.name
    *first, last = who.name.split()
    if is_proper(who.name):
        yield from (each for each in (*first, last) if not word("title").fullmatch(each.lower()))
    elif who.here:
        yield from (last.lower(), f"{last.lower()}s", *(f"{each.lower()} one" for each in first))
    if who.here and who.pronoun != "you":
        own = who.name.lower().split() if is_proper(who.name) else []
        yield from (each for each in own if word("rank").fullmatch(each))
        for each in map(str.lower, who.aliases):
            if each not in own and not word("not-a-name").fullmatch(each.split()[-1]):
                yield each
        for kind in (who.nature, who.pronoun) if unnamed else ():
            yield from table("called").get(kind, "").split()
