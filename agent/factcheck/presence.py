"""Who is here. Anyone may be spoken of, but only those present may speak or act."""

import re
from collections.abc import Iterator

from agent.factcheck.mentions import Narrated
from agent.factcheck.patterns import patterns, plain, word
from agent.factcheck.turn_facts import TurnFacts

_NAME = re.compile(r"(?<![\w'-])(?<![Tt]he )(?:[A-Z][a-z]+ )?([A-Z][a-z]{2,})(?![\w'-])")
_ASIDE = r"(?:, (?!and |but )[a-z' -]{3,60},)?"


def problems(facts: TurnFacts, sentence: Narrated) -> Iterator[str]:
    if word("elsewhere").search(sentence.text.lower()):
        return
    plan = " ".join(each.detail for each in facts.all("improvised"))  # it may reach elsewhere
    for clause in sentence.clauses:
        claim = clause.asserts("speaking") or clause.asserts("acting")
        people = facts.among(claim.slot("S").ids) if claim and not claim.slot("S").vague else []
        names = (name for each in people for name in (each.name, *_NAME.findall(each.name)))
        in_the_facts = (name in facts.told + plan for name in names)
        if people and not (any(each.here for each in people) or any(in_the_facts)):
            yield f"{people[0].name} is not here."
        yield from _too_many(facts, clause.text)
    yield from _strangers(facts, sentence.text)


def _strangers(facts: TurnFacts, text: str) -> Iterator[str]:
    """A name that the scene does not have, doing what only someone in the scene could do."""
    familiar = " ".join([facts.written, *(each.name for each in facts.people.values())]).lower()
    for match in _NAME.finditer(text):
        name, before, after = match[1], text[: match.start()], text[match.end() :]
        is_known = name.lower() in familiar or name in facts.background
        speaks = re.search(rf"(?:^|; ){word('says').pattern} $", before)
        acts = re.match(
            rf"{_ASIDE} (?:{word('gesture').pattern}|{word('says').pattern}[.,;])", after
        )
        if (speaks or acts) and not is_known and not word("not-a-stranger").fullmatch(plain(name)):
            yield f"Nobody called {name} is here."


def _too_many(facts: TurnFacts, text: str) -> Iterator[str]:
    for match in filter(None, (each.search(text) for each in patterns("foes"))):
        alike = [each for each in facts.people.values() if match["noun"] in plain(each.name)]
        if facts.violent and 0 < len(alike) < int(match["n"]):
            yield f"There are not {match['n']} of them."
