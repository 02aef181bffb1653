"""Proving that a compiled chapter can be finished, and that it takes some finishing."""

from rules.adventure_format import Adventure, Person, Topic, Way
from rules.catalogue import Catalogue
from rules.story.outline_repair import SOURCES
from rules.story_state import Compiled
from rules.validation.adventure_as_steps import OUTSET, Chain, Dependency, Gain, steps
from rules.validation.reachability import out_of_reach
from rules.validation.references import broken_references


def flaws(compiled: Compiled, catalogue: Catalogue) -> list[str]:
    chapter, tale = compiled.chapter, compiled.adventure
    if broken := [each.message for each in broken_references(tale, catalogue)]:
        return broken
    found = [each.message for each in out_of_reach(tale, catalogue) if not each.warning]
    over: Gain = ("flag", chapter.id)
    for victim in (None, *(name for name, each in tale.people.items() if each.place)):
        if over not in Chain(_unlucky(tale, catalogue, victim)).follow():
            dead = f"{tale.people[victim].name} is dead and " if victim else ""
            found.append(f"It cannot be finished if {dead}every roll fails.")
    lead: Gain = ("clue", chapter.clues[0])
    every = list(steps(tale, catalogue))
    without = Chain(step for step in every if lead not in step.gives).follow()
    sources = {step.key for step in every if lead in step.gives and without.issuperset(step.needs)}
    if len(sources) < SOURCES:
        found.append(f"The way to the last place has fewer than {SOURCES} sources.")
    if ("place", chapter.places[-1]) in without:
        found.append("The choice can be made with nothing learnt.")
    return found


def _unlucky(tale: Adventure, catalogue: Catalogue, victim: str | None) -> list[Dependency]:
    """The steps left to someone who fails every roll, has no caps and harms nobody but `victim`."""

    def sure(choice: Way | Topic) -> bool:
        return not (choice.task or choice.price or victim in choice.when.alive)

    def ways(ways: dict[str, Way]) -> dict[str, Way]:
        return {name: way for name, way in ways.items() if sure(way)}

    def person(each: Person) -> Person:
        topics = {name: topic for name, topic in each.topics.items() if sure(topic)}
        left = {"ways": ways(each.ways), "topics": topics}
        return each.model_copy(update={"ways": {}, "topics": {}} if each.id == victim else left)

    features = {k: v.model_copy(update={"ways": ways(v.ways)}) for k, v in tale.features.items()}
    people = {name: person(each) for name, each in tale.people.items()}
    left = steps(tale.model_copy(update={"features": features, "people": people}), catalogue)
    peaceful = [s for s in left if len(s.key) != 2 or ("dead", s.key[1]) not in s.gives]
    return [*peaceful, Dependency((), (OUTSET,), (("dead", victim),) if victim else ())]
