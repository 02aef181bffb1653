"""The one thing that leaves the engine before the player has found it, and only to be compared."""

from rules.adventure_format import Person
from rules.state import State
from rules.world import evaluate_requirements as asks
from rules.world.obstacle_attempts import Obstacle, ways
from rules.world.what_people_know import remark_on, subjects, terms, topics


def responses(state: State, name: str) -> dict[tuple[str, str], str]:
    """What would come of each topic, subject and way on offer, by its owner's id and its own.

    For telling which of them a player means. It is in no view, and must never be shown.
    """
    who = state.character(name)
    found: dict[tuple[str, str], str] = {}
    people = (state.find(Person, each.id) for each in state.present(who.place))
    owners: list[Obstacle] = [*asks.features(state, who), *filter(None, people)]
    for owner in owners:
        found |= {(owner.id, e.id): e.success for e in ways(state, who, owner) if not e.final}
        if isinstance(owner, Person):
            said = {name: remark_on(owner, name) for name, _ in subjects(state, who, owner)}
            for each in topics(state, who, owner):
                said[each.id] = each.refuses if terms(state, who, each) else each.says
            found |= {(owner.id, f"topic {topic}"): text for topic, text in said.items()}
    return found
