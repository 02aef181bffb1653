"""Finding whom a sentence names or means, and leaving out its dialogue.

"The fat rat lunges like a dog, and misses you" reads as "@1 lunge" and "@1 miss @2".
"""

import re
from collections.abc import Iterator

from agent.factcheck.clauses import Narrated, Referent, assertions
from agent.factcheck.patterns import plain, word
from agent.factcheck.turn_facts import Someone, TurnFacts
from agent.language.inflection import is_proper
from agent.language.tokens import tokens

_TYPOGRAPHY = str.maketrans("“”‘’–", "\"\"''—", "*_@|")  # noqa: RUF001
_SINGLE_QUOTED = re.compile(r"(?<!\w)'(?=\w)(.+?[,.!?])'(?!\w)")


class MentionReader:
    """Reads one narration, remembering open quotation marks and who was last mentioned."""

    def __init__(self, facts: TurnFacts) -> None:
        self._facts, self._quoting = facts, False
        self._crowded = False  # the prose has brought on someone of its own
        self._referents: list[Referent] = []
        self._named: list[set[str]] = []  # in this sentence, and in the last
        self._topic: set[str] = set()  # the last whose name opened a sentence
        self._handles = [(name, who.id) for who in facts.people.values() for name in _handles(who)]
        longest = sorted({name for name, _ in self._handles}, key=len, reverse=True)
        proper = "|".join(re.escape(each) for each in longest if not each.islower()) or "$^"
        common = "|".join(re.escape(each) for each in longest if each.islower()) or "$^"
        self._mentions = re.compile(
            rf"\b(?:(?:[Tt]he |[Oo]ld |[Pp]oor )?({proper})"
            rf"|(?i:{word('naming').pattern} ({common})|{word('pronoun').pattern}))(?![\w-])"
        )

    def read(self, sentence: str) -> Narrated:
        text = " ".join(sentence.translate(_TYPOGRAPHY).split())
        pieces = _SINGLE_QUOTED.sub(r'"\1"', text).split('"')
        narrated = "; ".join(filter(None, map(str.strip, pieces[self._quoting :: 2])))
        self._quoting ^= len(pieces) % 2 == 0
        self._named = [set(), *self._named[:1]]
        self._crowded |= bool(word("newcomer").search(narrated.lower()))
        text = word("past").sub("used to be", narrated)  # "it was ruined, and now it is whole"
        text = self._mentions.sub(
            lambda m: self._pronoun(m) if m.lastgroup else self._name(m), text
        )
        clauses = assertions(word("idiom").sub("idiom", plain(text)), self._referents)
        return Narrated(narrated, list(clauses))

    def _token(self, ids: set[str], vague: bool = False) -> str:
        self._referents.append(Referent(frozenset(ids), vague))
        return f"@{len(self._referents) - 1}"

    def _name(self, match: re.Match[str]) -> str:
        ids = {who for name, who in self._handles if name == (match[1] or match[2].lower())}
        self._named[0] |= ids
        self._topic = ids if match.string.startswith(f"{match[0]} ") else self._topic
        return self._token(ids)

    def _pronoun(self, match: re.Match[str]) -> str:
        form, *verb = tokens(match[0])
        if not (ids := self._antecedent(str(match.lastgroup))):
            return " ".join([form, *verb])
        owns = word("owning").match(match.string[match.start() :].lower())
        token = self._token(ids, form in ("it", "they", "them"))
        return f"{token}'s" if owns else " ".join([token, *verb])

    def _antecedent(self, pronoun: str) -> set[str]:
        """Those just named whom the pronoun fits, or failing that those here."""
        facts = self._facts
        if pronoun == "you":
            return {facts.me}
        if pronoun != "it" and (self._crowded or any(facts.me in each for each in self._named)):
            return set()  # it may be for a bystander, or for the player told of by name
        fitting = {each.id for each in facts.people.values() if pronoun in each.pronouns}
        ids = fitting & next((each for each in self._named if each & fitting), facts.unnamed)
        # The dead and the absent draw a pronoun only from a sentence that is about them.
        about = self._topic & set().union(*self._named)
        return ids if ids & (facts.on_stage | about) else set()


def _handles(who: Someone) -> Iterator[str]:
    """What prose may call someone. Those in lower case count only after an article."""
    yield who.name
    *first, last = words = who.name.split()
    if is_proper(who.name):
        yield from (each for each in words if not word("title").fullmatch(each.lower()))
        yield from word("rank").findall(who.name.lower()) if who.here else ()
    elif who.here:
        yield from (last.lower(), f"{last.lower()}s", *(f"{each.lower()} one" for each in first))
    for each in map(str.lower, who.aliases):
        if each.title() not in words and not word("not-a-name").fullmatch(each.split()[-1]):
            yield each
