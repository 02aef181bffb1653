"""Who attacked whom, and whether it landed. A claim passes if it is true of any attack."""

from collections.abc import Iterator

from agent.factcheck.clauses import Claim, Ids, Narrated
from agent.factcheck.turn_facts import TurnFacts
from rules.events import Attacked


def problems(facts: TurnFacts, sentence: Narrated) -> Iterator[str]:
    if not facts.violent or facts.all("sprung", "improvised", "attempted"):
        return  # a stunt may be told in any violent words
    doubt = ""
    for clause in sentence.clauses:
        if miss := clause.asserts("miss"):
            _, _, attacks = _meant(facts, miss)
            harmed = all(each.passed and facts.befell([each.whom.id], "hurt") for each in attacks)
            if attacks and harmed and not facts.all("blocked"):
                doubt = f"{facts.name([attacks[0].who.id])} hit, and did not miss."
        elif hit := clause.asserts("hit"):
            yield from _false_hit(facts, *_meant(facts, hit))
            doubt = ""  # "he ducks, but it catches him" is no miss
        if clause.has("half-miss") or clause.asserts("dead"):
            doubt = ""
    if doubt:
        yield doubt


def _meant(facts: TurnFacts, claim: Claim) -> tuple[Ids, Ids, list[Attacked]]:
    by, at = claim.slot("A"), claim.slot("V")
    who, whom = frozenset() if by.vague else by.ids, frozenset() if at.vague else at.ids
    fitting = (each for each in facts.attacks if not who or each.who.id in who)
    return who, whom, [each for each in fitting if not whom or each.whom.id in whom]


def _false_hit(facts: TurnFacts, who: Ids, whom: Ids, attacks: list[Attacked]) -> Iterator[str]:
    if (who and who == whom) or any(each.passed for each in attacks):
        return  # which may be clutching at their own wound
    splashed = facts.wounds(whom) and not any(e.passed for e in facts.befell(whom, "attacked"))
    if whom and not splashed:
        yield f"{facts.name(whom)} was not hit{f' by {facts.name(who)}' if who else ''}."
    elif attacks and not whom:
        yield f"{facts.name([attacks[0].who.id])} missed."
