"""Who is here. Anyone may be spoken of, but only those present may speak or act."""

from collections.abc import Iterator

from agent.factcheck.mentions import Narrated
from agent.factcheck.patterns import patterns, plain, word
from agent.factcheck.turn_facts import TurnFacts


def problems(facts: TurnFacts, sentence: Narrated) -> Iterator[str]:
    # The narrator of a player's own story may bring on passers-by, and show what others are doing.
    if word("elsewhere").search(sentence.text.lower()) or (facts.view.goal and not facts.violent):
        return
    plan = " ".join(each.detail for each in facts.all("improvised"))  # it may reach elsewhere
    for clause in sentence.clauses:
        claim = clause.asserts("speaking") or clause.asserts("acting")
        people = facts.among(claim.slot("S").ids) if claim and not claim.slot("S").vague else []
        in_the_facts = (name in facts.told + plan for each in people for name in each.name.split())
        if people and not (any(each.here for each in people) or any(in_the_facts)):
            yield f"{people[0].name} is not here."
        yield from _too_many(facts, clause.text)
    yield from _strangers(facts, sentence.text)


def _strangers(facts: TurnFacts, text: str) -> Iterator[str]:
    """A name that the scene does not have, doing what only someone in the scene could do."""
    for claim in (found for each in patterns("stranger") for found in each.finditer(text)):
        name = claim["name"]
        if name.lower() not in facts.familiar and not word("not-a-stranger").match(plain(name)):
            yield f"Nobody called {name} is here."


def _too_many(facts: TurnFacts, text: str) -> Iterator[str]:
    for match in filter(None, (each.search(text) for each in patterns("foes"))):
        alike = [each for each in facts.people.values() if match["noun"] in plain(each.name)]
        if facts.violent and 0 < len(alike) < int(match["n"]):
            yield f"There are not {match['n']} of them."
