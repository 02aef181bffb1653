"""The bundled gear, foes and recipes hang together, under both rule sets."""

from itertools import cycle, islice, product
from typing import get_args

import pytest

from rules.catalogue import Invention
from rules.content import catalogue
from rules.dice import Notation

both = pytest.mark.parametrize("rules", ["special", "2d6"])


@both
def test_every_reference_names_an_item_of_the_right_kind(rules):
    content = catalogue(rules)
    kind = {key: item.kind for key, item in content.items.items()}
    for foe in content.foes.values():
        assert kind[foe.weapon] == "weapon"
        assert foe.armour is None or kind[foe.armour] == "armour"
        assert set(foe.items) <= set(kind)
    for recipe in content.recipes.values():
        assert recipe.id in kind
        assert {kind[part] for part in recipe.parts} == {"part"}
    assert set(content.patterns) == set(get_args(Invention))
    for pattern in content.patterns.values():
        assert len({kind[item] for item in pattern.ceilings}) == 1


@both
def test_weapons_and_traps_do_damage(rules):
    for item in catalogue(rules).items.values():
        if item.kind in ("weapon", "trap") and item.id != "fists":
            damage = Notation.parse(item.damage)
            assert item.task and damage.mean > 0
            assert damage.sides == (6 if rules == "2d6" else 1)


@both
def test_every_craft_has_recipes_at_every_grade(rules):
    covered = {(recipe.task, recipe.grade) for recipe in catalogue(rules).recipes.values()}
    assert covered >= set(product(["repair", "science", "survival"], [1, 2, 3]))
    assert covered >= {("medicine", 2), ("medicine", 3)}


@both
def test_parts_of_every_grade_are_both_salvaged_and_wild(rules):
    parts = [item for item in catalogue(rules).items.values() if item.kind == "part"]
    assert {(part.wild, part.grade) for part in parts} == set(product([False, True], [1, 2, 3]))
    assert all(part.materials for part in parts)


def test_crafting_from_bought_parts_makes_no_profit_at_list_prices():
    content = catalogue("special")
    for recipe in content.recipes.values():
        cost = sum(content.items[part].caps for part in islice(cycle(recipe.parts), recipe.grade))
        assert content.items[recipe.id].caps / 2 <= cost, recipe.id


def test_2d6_crafts_stay_under_the_worth_of_their_grade():
    content = catalogue("2d6")
    worth = {1: 30, 2: 150, 3: 500}
    for recipe in content.recipes.values():
        assert content.items[recipe.id].caps <= worth[recipe.grade], recipe.id
    for pattern in content.patterns.values():
        for grade, item in enumerate(pattern.ceilings, 1):
            assert content.items[item].caps <= worth[grade], item
