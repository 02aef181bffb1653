"""Every id that an adventure may name without defining it, with a few words on each."""

from typing import get_args

from rules.adventure_format import Direction
from rules.base_types import Bench, Stat, Task
from rules.catalogue import Catalogue
from rules.conditions import Conditions


def standard_ids(catalogue: Catalogue, conditions: Conditions) -> dict[str, dict[str, str]]:
    gear = sorted(catalogue.items.values(), key=lambda item: item.kind)
    words: dict[str, object]
    words = {"tasks": Task, "stats": Stat, "benches": Bench, "directions": Direction}
    tables: dict[str, dict[str, str]] = {
        "items": {i.id: f"{i.kind}, grade {i.grade}. {i.text}" for i in gear if not i.innate},
        "natural": {i.id: i.kind for i in gear if i.innate and i.kind in ("weapon", "armour")},
        "foes": {f.id: f"{f.threat} {f.nature}. {f.text}" for f in catalogue.foes.values()},
        "conditions": {c.id: c.text for c in conditions.values() if not c.built_in},
        "recipes": {r.id: f"{r.task}: {', '.join(r.parts)}" for r in catalogue.recipes.values()},
    }
    return tables | {kind: dict.fromkeys(get_args(choices), "") for kind, choices in words.items()}
