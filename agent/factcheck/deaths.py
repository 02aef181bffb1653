"""Who is alive, dead, gone or hurt."""

from collections.abc import Callable, Iterator

from agent.factcheck.mentions import Narrated
from agent.factcheck.turn_facts import Ids, TurnFacts


def _is_dead(facts: TurnFacts, ids: Ids) -> bool:
    return any(each.dead for each in facts.among(ids))


def _lives(facts: TurnFacts, ids: Ids) -> bool:
    """Someone who dies this turn may be told of as they were before the last blow."""
    alive = not all(each.dead for each in facts.among(ids))
    return alive or len(facts.befell(ids, "attacked")) > 1


def _lived(facts: TurnFacts, ids: Ids) -> bool:
    return _lives(facts, ids) or bool(facts.befell(ids, "died"))


def _left(facts: TurnFacts, ids: Ids) -> bool:
    moved = facts.did(ids, "moved", "fled", "left", "arrived", "sneaked")
    away = any("fleeing" in each.conditions or not each.here for each in facts.among(ids))
    return bool(moved or away or not facts.attacks or facts.all("improvised", "attempted"))


def _is_unhurt(facts: TurnFacts, ids: Ids) -> bool:
    wounds = [each for each in facts.befell(ids, "hurt") if each.detail != "bleeding"]
    return len(ids) > 1 or not wounds or len(facts.befell(ids, "attacked")) > len(wounds)


# A claim, whether it holds of the people named, and what to say if not.
_STATES: dict[str, tuple[Callable[[TurnFacts, Ids], bool], str]] = {
    "dead": (_is_dead, "{} is alive."),
    "surviving": (_lives, "{} is dead."),
    "speaking": (_lived, "{} is dead."),
    "acting": (_lived, "{} is dead."),
    "fleeing": (_left, "{} did not leave."),
    "unscathed": (_is_unhurt, "{} was hurt."),
}


def problems(facts: TurnFacts, sentence: Narrated) -> Iterator[str]:
    dies = any(clause.asserts("dead") or clause.asserts("hit") for clause in sentence.clauses[1:])
    for clause in sentence.clauses:
        for kind, (holds, otherwise) in _STATES.items():
            if not (claim := clause.asserts(kind)):
                continue
            ids, vague = claim.slot("S") if claim.slot("S").ids else claim.slot("V")
            unsure = vague and (not facts.attacks or kind in ("speaking", "acting"))
            lying_there = kind == "acting" and clause.asserts("corpse-like")
            passed = unsure or lying_there or (kind == "surviving" and dies)
            if ids and not passed and not holds(facts, ids):
                yield otherwise.format(facts.name(ids))
