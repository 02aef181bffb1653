"""A player names a thing and its parts. The engine decides what it would be."""

import hashlib

from rules.actions import Craft
from rules.base_types import Refused
from rules.catalogue import Item, Pattern, Recipe
from rules.character import Character
from rules.ruleset_interface import RuleSet
from rules.state import State
from rules.world.inventory import carried
from rules.world.name_matching import listed, sentence, the, words

MAX_NAME = 40


def invent(state: State, who: Character, action: Craft) -> tuple[Item, Recipe]:
    """Never better than the catalogue item of its grade, nor worth more than twice its parts."""
    name = " ".join(action.item.lower().split()).removeprefix("a ").removeprefix("an ")
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise Refused("bad-name", f"Give it a plain name of up to {MAX_NAME} letters.")
    parts = [carried(state, who, part) for part in action.parts]
    for part in parts:
        if part.kind != "part":
            raise Refused("not-a-part", sentence(f"{the(part.name)} is not a crafting part."))
    pattern = _pattern(state, name, action.kind)
    materials = {material for part in parts for material in part.materials}
    if not materials & set(pattern.needs):
        raise Refused("wrong-parts", f"That needs a part of {listed(pattern.needs, 'or')}.")
    best = min(max(part.grade for part in parts), max(1, state.rules.trained(who, pattern.task)))
    grade = max(g for g in range(1, best + 1) if state.rules.work(g).parts <= len(parts))
    ceiling, work = state.item(pattern.ceilings[grade - 1]), state.rules.work(grade)
    spare = len(parts) - work.parts
    fields: dict[str, object] = {
        "name": name,
        "aliases": (),
        "text": f"Home-made from {listed(dict.fromkeys(part.name for part in parts))}.",
        "basis": "house",
        "caps": min(ceiling.caps, work.worth or ceiling.caps, 2 * sum(p.caps for p in parts)),
        "strikes": min(
            ceiling.strikes, (ceiling.strikes + 1) // 2 + spare + ("metal" in materials)
        ),
    }
    if pattern.id == "melee":
        fields["wound"] = "sharp" if "sharp" in materials else "blunt"
    fields["id"] = "made-" + hashlib.sha256(f"{ceiling.id}{fields}".encode()).hexdigest()[:8]
    recipe = Recipe(
        id=f"invented-{pattern.id}-{grade}",
        task=pattern.task,
        grade=grade,
        bench=pattern.bench,
        parts=tuple(part.id for part in parts),
    )
    return ceiling.model_copy(update=fields), recipe


def describe(rules: RuleSet, item: Item) -> str:
    """An item's numbers, in a line."""
    facts = [
        item.damage != "0" and f"{item.damage} {item.wound} damage",
        item.range and item.task != "throwing" and rules.describe_distance(item.range),
        item.blast and "blast",
        item.protection and f"stops {item.protection}",
        item.heals != "0" and f"heals {item.heals}",
        *(f"stops you being {_condition(rules, name)}" for name in item.cures[:1]),
        *(_effect(rules, name) for name in item.afflicts),
        item.strikes and f"{item.strikes} strikes",
        item.caps and f"worth {item.caps} caps",
    ]
    return ", ".join(fact for fact in facts if isinstance(fact, str))


def _condition(rules: RuleSet, name: str) -> str:
    return rules.CONDITIONS[name].label if name in rules.CONDITIONS else name.replace("-", " ")


def _effect(rules: RuleSet, name: str) -> str:
    hours = rules.CONDITIONS[name].minutes / 60 if name in rules.CONDITIONS else 0
    return _condition(rules, name) + (f" for {hours:g} h" if hours else "")


def _pattern(state: State, name: str, kind: str | None) -> Pattern:
    patterns = state.content.catalogue.patterns
    if kind:
        return patterns[kind]
    for word in reversed(name.split()):  # the last word says what it is: a nail *bomb*
        for pattern in patterns.values():
            if words(word) & {pattern.id, *pattern.words}:
                return pattern
    raise Refused("what-kind", f"What kind of thing is that: {listed(patterns, 'or')}?", patterns)
