"""An adventure as steps: given these facts, a player can bring about those.

Every roll goes as the player would wish and nothing is used up, so whatever these steps cannot
reach, no game can.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Literal, NamedTuple

from rules.adventure_format import Adventure, Feature, Person, Way
from rules.content import Catalogue
from rules.content.toml_line_numbers import Key
from rules.effects import Condition, Effects

GainKind = Literal[
    "place", "item", "flag", "any", "seen", "open", "dead", "joined", "quest", "ending", "clue",
    "unmasked",
]  # fmt: skip
Gain = tuple[GainKind, str]
OUTSET: Gain = ("any", "game")


class Dependency(NamedTuple):
    key: Key
    needs: tuple[Gain, ...]
    gives: tuple[Gain, ...]


class Chain:
    """Steps, indexed so that following them costs only as much as they lead to."""

    def __init__(self, steps: Iterable[Dependency]) -> None:
        self.steps = [step._replace(needs=tuple(dict.fromkeys(step.needs))) for step in steps]
        self._waiting: dict[Gain, list[int]] = defaultdict(list)
        for number, step in enumerate(self.steps):
            for fact in step.needs:
                self._waiting[fact].append(number)

    def follow(self, given: Gain = OUTSET) -> set[Gain]:
        fresh, known, met = [given], set[Gain](), Counter[int]()
        while fresh:
            if (fact := fresh.pop()) not in known:
                known.add(fact)
                for number in self._waiting.get(fact, ()):
                    met[number] += 1
                    if met[number] == len(self.steps[number].needs):
                        fresh += self.steps[number].gives
        return known


def steps(tale: Adventure, catalogue: Catalogue) -> Iterator[Dependency]:
    # Gear may be brought, looted or made. Only plain stuff must be put somewhere by the author.
    common = [
        item.id
        for item in catalogue.items.values()
        if item.kind != "stuff" or item.id in catalogue.recipes or tale.endless
    ]
    yield Dependency((), (OUTSET,), (("place", tale.start), *_each("item", common)))
    yield from _happening(("then",), [OUTSET], Condition(), tale.then)
    yield from _travel(tale)
    for feature in tale.features.values():
        yield from _feature(feature)
    for person in tale.people.values():
        yield from _person(person, _kit(tale, catalogue, person.foe))
        yield from _talk(tale, person)
    for name, item in tale.items.items():
        if use := item.use:
            yield from _happening(("items", name, "use"), [("item", name)], use.when, use.then)
    for name, recipe in tale.recipes.items():
        yield Dependency(("recipes", name), _each("item", recipe.parts[:1]), (("item", name),))
    for name, trigger in tale.triggers.items():
        yield from _happening(("triggers", name), [OUTSET], trigger.when, trigger.then)
    for name, clock in tale.clocks.items():
        yield from _happening(("clocks", name), [OUTSET], clock.when, clock.then)


def _kit(tale: Adventure, catalogue: Catalogue, foe: str) -> tuple[str, ...]:
    if not (own := tale.foes.get(foe)):
        return catalogue.foes[foe].items
    items = catalogue.foes[own.like].items if own.items is None else own.items
    return (*items, *filter(None, (own.weapon, own.armour)))


def _each(kind: GainKind, names: Iterable[str]) -> tuple[Gain, ...]:
    return tuple((kind, name) for name in names)


def _gated(key: Key, needs: Iterable[Gain], when: Condition, *gives: Gain) -> Iterator[Dependency]:
    needs = (
        *needs,
        *_each("flag", when.flags),
        *_each("item", when.has),
        *_each("place", when.visited),
        *_each("open", when.opened),
        *_each("dead", (*when.dead, *when.beaten)),
        *_each("joined", when.with_you),
        *_each("clue", when.knows),
    )
    for choices in (_each("flag", when.any_flag), _each("place", when.at)):
        if len(choices) > 1:
            either: Gain = ("any", " or ".join(f"{kind} {name}" for kind, name in choices))
            yield from (Dependency(key, (choice,), (either,)) for choice in choices)
            choices = (either,)
        needs += choices
    yield Dependency(key, needs, gives)


def _happening(
    key: Key, needs: Iterable[Gain], when: Condition, *outcomes: Effects
) -> Iterator[Dependency]:
    gives: list[Gain] = []
    for effects in outcomes:
        gives += (
            *_each("flag", effects.set),
            *_each("item", effects.give),
            *_each("open", (*effects.open, *effects.leave, *effects.kill)),
            *_each("seen", (*effects.reveal, *effects.send, *effects.join)),
            *_each("unmasked", effects.reveal),
            *_each("dead", effects.kill),
            *_each("joined", effects.join),
            *_each("clue", effects.learn),
            *_each("quest", (*effects.start, *effects.finish)),
            *_each("place", filter(None, [effects.go])),
            *_each("ending", filter(None, [effects.end])),
        )
    return _gated(key, needs, when, *gives)


def _travel(tale: Adventure) -> Iterator[Dependency]:
    written = {(name, way.to) for name, place in tale.places.items() for way in place.exits}
    for name, place in tale.places.items():
        finds = place.finds if place.salvage or place.wild else ()
        yield Dependency(
            ("places", name), (("place", name),), _each("item", (*place.items, *finds))
        )
        for index, way in enumerate(place.exits):
            # A person can always be fought, and a trap walked through.
            things = [tale.features[each] for each in way.blocked_by if each in tale.features]
            doors = _each("open", (each.id for each in things if not each.trap))
            traps = [each.id for each in things if each.trap]
            sprung = (*_each("open", traps), *_each("seen", traps))
            returns = not way.one_way and (way.to, name) not in written
            for here, there in [(name, way.to), (way.to, name)][: 1 + returns]:
                key, needs = ("places", name, "exits", index), (*_each("place", [here]), *doors)
                yield from _gated(key, needs, way.when, ("place", there), *sprung)


def _feature(feature: Feature) -> Iterator[Dependency]:
    key, name = ("features", feature.id), feature.id
    here = _each("place", [feature.place])
    seen: Gain = ("seen", name)
    opened: Gain = ("open", name)
    if feature.hidden != "story":
        yield Dependency(key, here, (seen,))
    if not feature.ways and (feature.items or feature.caps):
        yield Dependency(key, (*here, seen), (opened,))
    yield Dependency(key, (opened,), _each("item", feature.items))
    yield from _ways(key, (*here, seen), name, feature.ways.values())


def _person(person: Person, kit: tuple[str, ...]) -> Iterator[Dependency]:
    key, name, met = ("people", person.id), person.id, _each("seen", [person.id])
    if person.place:
        yield Dependency(key, (("place", person.place),), met)
    loot = _each("item", (*person.items, *person.stock, *kit))
    yield Dependency(key, met, (("open", name), ("dead", name), *loot))
    yield Dependency(key, (("dead", name),), loot)
    yield from _ways(key, met, name, person.ways.values())


def _talk(tale: Adventure, person: Person) -> Iterator[Dependency]:
    key, name, met = ("people", person.id), person.id, _each("seen", [person.id])

    def evidence(names: Iterable[str]) -> list[Gain]:
        return [("clue" if each in tale.clues else "item", each) for each in names]

    for topic in person.topics.values():
        at, needs = (*key, "topics", topic.id), met
        if (topic.shown or topic.freely) and not (topic.price or topic.task):
            won: Gain = ("any", f"the terms on which {name} tells of {topic.id}")
            yield from (Dependency(at, (each,), (won,)) for each in evidence(topic.shown))
            yield from _gated(at, met, topic.freely, won) if topic.freely else ()
            needs = (*met, won)
        yield from _happening(at, needs, topic.when, topic.then)
    if (secret := person.secret) and (secret.broken_by or secret.then != Effects()):
        where = (*key, "secret")
        out: Gain = ("unmasked", name)
        for proof in combinations(evidence(secret.broken_by), secret.proof):
            yield Dependency(where, (*met, *proof), (out,))
        yield from _gated(where, met, secret.when, out) if secret.when else ()
        yield from _happening(where, [out], Condition(), secret.then)
    if person.joins:
        yield from _gated((*key, "joins"), met, person.joins, ("joined", name))
    elif not person.stays and person.attitude == "friendly":
        yield Dependency(key, met, (("joined", name),))


def _ways(key: Key, at: tuple[Gain, ...], owner: str, ways: Iterable[Way]) -> Iterator[Dependency]:
    for way in ways:
        opening = Effects(open=(owner,) if way.opens else ())
        outcomes = [opening, way.then, *([way.otherwise] if way.task else [])]
        needs = (*at, *_each("item", way.needs))
        yield from _happening((*key, "ways", way.id), needs, way.when, *outcomes)
