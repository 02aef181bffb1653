"""Who is alive, dead, gone or hurt. Anyone may be spoken of, but only those here may act."""

from collections.abc import Iterator

from agent.factcheck.clauses import Ids, Narrated, Referent
from agent.factcheck.patterns import patterns, plain, word
from agent.factcheck.turn_facts import TurnFacts

_STATES = ("dead", "surviving", "acting", "watching", "fleeing", "unscathed")


def problems(facts: TurnFacts, sentence: Narrated) -> Iterator[str]:
    # The narrator of a player's own story may bring on passers-by, and show what others are doing.
    roaming = bool(facts.view.goal or word("elsewhere").search(sentence.text.lower()))
    for clause in sentence.clauses:
        for state in _STATES:
            ids, vague = claim.slot("S") if (claim := clause.asserts(state)) else Referent()
            unsure = not ids or (vague and (state in ("acting", "watching") or not facts.attacks))
            if not unsure and (truth := _otherwise(facts, state, ids, roaming)):
                yield f"{facts.name(ids)} {truth}."
    strangers = (m["name"] for each in patterns("stranger") for m in each.finditer(sentence.text))
    for name in () if roaming else strangers:
        if name.lower() not in facts.familiar and not word("not-a-stranger").match(plain(name)):
            yield f"Nobody called {name} is here."


def _otherwise(facts: TurnFacts, state: str, ids: Ids, roaming: bool) -> str:
    """What is so instead, if the state is true of none of these people."""
    people, blows = facts.among(ids), len(facts.befell(ids, "attacked"))
    dead = all(each.dead for each in people)
    away = not any(each.here for each in people)
    in_the_facts = any(name in facts.told for each in people for name in each.name.split())
    went = facts.fled & ids or away or facts.all("improvised", "attempted")
    match state:
        case "dead" if not any(each.dead for each in people):
            return "is alive"
        # Someone who dies this turn may be told of as they were before the last blow.
        case "surviving" if dead and blows < 2:
            return "is dead"
        case "acting" if dead and not facts.befell(ids, "died"):
            return "is dead"
        case "acting" | "watching" if away and not (roaming or in_the_facts):
            return "is not here"
        case "fleeing" if facts.attacks and not went:
            return "did not leave"
        case "unscathed" if len(ids) == 1 and len(facts.wounds(ids)) >= max(blows, 1):
            return "was hurt"
    return ""
