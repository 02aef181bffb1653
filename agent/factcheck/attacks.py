"""Who attacked whom, and whether it landed. A claim passes if it is true of any attack."""

from collections.abc import Iterator

from agent.factcheck.clauses import Assertion, Claim
from agent.factcheck.mentions import Narrated
from agent.factcheck.turn_facts import Ids, TurnFacts
from rules.events import Attacked


def problems(facts: TurnFacts, sentence: Narrated) -> Iterator[str]:
    if not facts.violent or facts.all("sprung", "improvised", "attempted"):
        return  # a stunt may be told in any violent words
    doubt = None
    for clause in sentence.clauses:
        hit = None if clause.asserts("no-blow") else clause.asserts("hit")
        miss = clause.asserts("miss")
        if miss:
            doubt = doubt or _false_miss(facts, clause, miss)
        elif hit:
            yield from _false_hit(facts, hit)
        if (hit and not miss) or clause.has("too-late") or clause.asserts("dead"):
            doubt = None  # "he ducks, but it catches him" is no miss
    if doubt:
        yield doubt


def _meant(facts: TurnFacts, claim: Claim) -> tuple[Ids, Ids, list[Attacked]]:
    by, at = claim.slot("A"), claim.slot("V")
    who, whom = frozenset() if by.vague else by.ids, frozenset() if at.vague else at.ids
    fitting = (each for each in facts.attacks if not who or each.who.id in who)
    return who, whom, [each for each in fitting if not whom or each.whom.id in whom]


def _false_hit(facts: TurnFacts, claim: Claim) -> Iterator[str]:
    who, whom, attacks = _meant(facts, claim)
    if (who == whom and who) or any(each.passed for each in attacks):
        return  # which may be clutching at their own wound
    wounds = [each for each in facts.befell(whom, "hurt") if each.detail != "bleeding"]
    splashed = wounds and not any(each.passed for each in facts.befell(whom, "attacked"))
    if whom and not splashed:
        yield f"{facts.name(whom)} was not hit{f' by {facts.name(who)}' if who else ''}."
    elif attacks and not whom:
        yield f"{facts.name(frozenset([attacks[0].who.id]))} missed."


def _false_miss(facts: TurnFacts, clause: Assertion, claim: Claim) -> str | None:
    _, _, attacks = _meant(facts, claim)
    harmed = all(each.passed and facts.befell([each.whom.id], "hurt") for each in attacks)
    if attacks and harmed and not clause.has("only-part") and not facts.all("blocked"):
        return f"{facts.name(frozenset([attacks[0].who.id]))} hit, and did not miss."
    return None
