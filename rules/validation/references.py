"""Names in an adventure that lead nowhere, or to the wrong kind of thing."""

from collections.abc import Iterator, Mapping

from pydantic import BaseModel

from rules import adventure_format as tale
from rules.adventure_format import Adventure
from rules.content import Catalogue, Recipe
from rules.content.toml_line_numbers import Key
from rules.content.user_file import Problem, suggest
from rules.effects import Condition, ConditionType, Effects
from rules.systems.registry import DEFAULT_RULES, RULE_SETS
from rules.validation.custom_content import faulty_rules

# By table, the fields that name something, under the kind of thing that they name.
_REFERENCES: dict[type[BaseModel], dict[str, str]] = {
    Adventure: {"place": "start"},
    Condition: {
        "flag": "flags any_flag",
        "item": "has lacks",
        "place": "at visited",
        "feature or person": "opened not_opened",
        "person": "alive dead beaten with_you not_with_you",
        "clue": "knows not_knows",
        "condition": "afflicted not_afflicted",
        "faction": "standing standing_below",
    },
    Effects: {
        "item": "give take",
        "feature or person": "open reveal",
        "person": "attitude join leave kill send",
        "quest": "start finish fail",
        "place": "go",
        "ending": "end",
        "condition": "afflict cure",
        "clue": "learn",
        "faction": "standing",
        "clock": "tick",
    },
    tale.Lead: {"place": "to"},
    tale.Way: {"item": "needs", "person": "accuses"},
    tale.Topic: {"clue or item": "shown"},
    tale.Secret: {"clue or item": "broken_by"},
    tale.Exit: {"place": "to", "feature or person": "blocked_by"},
    tale.Place: {"item": "items finds"},
    tale.Feature: {"place": "place", "item": "items"},
    tale.Person: {
        "place": "place",
        "foe": "foe",
        "faction": "faction",
        "item": "items stock",
        "place or clue": "asides",
    },
    tale.StoryItem: {"standard item": "like", "condition": "afflicts cures"},
    tale.StoryFoe: {
        "standard foe": "like",
        "weapon": "weapon",
        "armour": "armour",
        "item": "items",
    },
    ConditionType: {"condition": "worsens_to leaves habit wards"},
    Recipe: {"item": "id parts"},
}
_REMEDIES = {
    "flag": 'Nothing sets it. Add then = {{ set = "{}" }} to a way, a topic or a trigger.',
    "feature or person": "Add [features.{0}] or [people.{0}].",
    "person": "Add [people.{}].",
    "place": "Add [places.{}].",
    "item": "Add [items.{}], or see `overseer adventure ids items`.",
    "foe": "Add [foes.{}], or see `overseer adventure ids foes`.",
    "condition": "Add [conditions.{}], or see `overseer adventure ids conditions`.",
    "quest": "Add [quests.{}].",
    "ending": "Add [endings.{}].",
    "clue": "Add [clues.{}].",
    "clue or item": "Add [clues.{0}] or [items.{0}].",
    "faction": "Add [factions.{}].",
    "clock": "Add [clocks.{}].",
}


def tables(value: object, key: Key = ()) -> Iterator[tuple[Key, BaseModel]]:
    """Every table that the author wrote, however deep, with the way down to it."""
    if isinstance(value, BaseModel):
        yield key, value
        for name in type(value).model_fields:
            if name in value.model_fields_set:
                yield from tables(getattr(value, name), (*key, name))
    elif isinstance(value, dict | tuple):
        for part, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from tables(each, (*key, part))


def flags_set(adventure: Adventure) -> set[str]:
    effects = (each for _, each in tables(adventure) if isinstance(each, Effects))
    return {flag for each in effects for flag in each.set}


def broken_references(adventure: Adventure, catalogue: Catalogue) -> Iterator[Problem]:
    standard = {k: v for k, v in catalogue.items.items() if not (v.innate and v.kind == "aid")}
    gear = standard | {k: standard.get(v.like or k) for k, v in adventure.items.items()}
    conditions = {**RULE_SETS[DEFAULT_RULES].CONDITIONS, **adventure.conditions}
    known: dict[str, Mapping[str, object]] = {
        "flag": dict.fromkeys(sorted(flags_set(adventure))),
        "feature or person": {**adventure.features, **adventure.people},
        "person": adventure.people,
        "place": adventure.places,
        "quest": adventure.quests,
        "ending": adventure.endings,
        "clue": adventure.clues,
        "faction": adventure.factions,
        "clock": adventure.clocks,
        "foe": {**catalogue.foes, **adventure.foes},
        "standard foe": catalogue.foes,
        "condition": {k: v for k, v in conditions.items() if not v.built_in},
        "item": {k: v for k, v in gear.items() if not (v and v.innate)},
        "weapon": {k: v for k, v in gear.items() if v and v.kind == "weapon"},
        "armour": {k: v for k, v in gear.items() if v and v.kind == "armour"},
        "standard item": standard,
        "clue or item": {**gear, **adventure.clues},
        "place or clue": {**adventure.places, **adventure.clues},
    }
    for key, kind, name in references(adventure):
        dealt = kind == "flag" and adventure.wastes.scenes  # a scene may set it
        if name not in known[kind] and not dealt:
            hint = suggest(name, known[kind], _REMEDIES.get(kind, "").format(name))
            yield Problem(key, f"No {kind} is called {name}.", hint)
    yield from _clashes(adventure, catalogue)
    yield from faulty_rules(adventure, catalogue)


def references(written: object) -> Iterator[tuple[Key, str, str]]:
    """Each name that is used: where, for what kind of thing, and the name itself."""
    for key, table in tables(written):
        for kind, fields in _REFERENCES.get(type(table), {}).items():
            for field in fields.split():
                named = getattr(table, field) or ()
                for index, name in enumerate([named] if isinstance(named, str) else named):
                    yield (*key, field, index), kind, name
        if isinstance(table, Effects):
            for person, place in table.send.items():
                yield (*key, "send", person), "place", place


def _clashes(adventure: Adventure, catalogue: Catalogue) -> Iterator[Problem]:
    for name in adventure.people:
        if name in adventure.features:
            yield Problem(("people", name), "A feature has the same id.", "Rename one of them.")
    for name in adventure.clues:
        if name in adventure.items or name in catalogue.items:
            yield Problem(("clues", name), "An item has the same id.", "Rename the clue.")
    for name, person in adventure.people.items():
        if (secret := person.secret) and secret.proof > max(1, len(set(secret.broken_by))):
            message = f"It takes {secret.proof} pieces of proof, and broken_by lists fewer."
            yield Problem(("people", name, "secret", "proof"), message, "Lower it, or list more.")
    for name, item in adventure.items.items():
        standard = catalogue.items.get(name)
        if standard and (standard.innate or item.like not in (None, name)):
            yield Problem(("items", name), "A standard item has the same id.", "Rename yours.")
    for name, recipe in adventure.recipes.items():
        if not recipe.parts:
            yield Problem(("recipes", name, "parts"), "It is made from nothing.", "Name a part.")
    for name, place in adventure.places.items():
        reached = {name}
        for index, way_out in enumerate(place.exits):
            if way_out.to in reached:
                message = f"This {'also' if way_out.to != name else 'only'} leads to {way_out.to}."
                hint = "Each exit must lead to a different place."
                yield Problem(("places", name, "exits", index), message, hint)
            reached.add(way_out.to)
