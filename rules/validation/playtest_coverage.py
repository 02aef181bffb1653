"""How much of an adventure one game has shown."""

from collections.abc import Iterable, Iterator

from rules.adventure_format import Adventure, Feature, Person
from rules.state import State
from rules.world.evaluate_requirements import is_seen


def coverage(adventure: Adventure, state: State | None) -> Iterator[tuple[str, object]]:
    """Everything that an author wrote, by its table's name, and whether this game showed it."""

    def visited(place: str | None) -> object:
        return state and place and state.site(place).visited is not None

    def marked(table: str, prefix: str, names: Iterable[str]) -> Iterator[tuple[str, object]]:
        return ((f"{table}.{name}", state and state.mark(f"{prefix}/{name}")) for name in names)

    for place in adventure.places:
        yield f"places.{place}", visited(place)
    things: list[Feature | Person] = [*adventure.features.values(), *adventure.people.values()]
    for thing in things:
        if isinstance(thing, Feature):
            table = f"features.{thing.id}"
            yield table, state and visited(thing.place) and is_seen(state, thing)
        else:
            table, body = f"people.{thing.id}", state and state.character(thing.id)
            yield table, body and (body.met or visited(body.place or thing.place))
            yield from marked(f"{table}.topics", f"asked/{thing.id}", thing.topics)
            if thing.secret:
                yield f"{table}.secret", body and body.unmasked
        yield from marked(f"{table}.ways", f"done/{thing.id}", thing.ways)
    yield from marked("triggers", "trigger", adventure.triggers)
    yield from marked("quests", "closed", adventure.quests)
