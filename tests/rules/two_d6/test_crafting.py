"""The supplement's crafting, scavenging and barter."""

import pytest

from rules.actions import Craft, Search, Trade
from rules.content import catalogue
from tests.rules.yard import Yard

CATALOGUE = catalogue("2d6")
CRAFTS = dict.fromkeys(["repair", "science", "survival", "first-aid"], 0)
# By grade: difficulty, parts, hours, whether it needs a bench, and the parts that a failure spoils.
TERMS = {1: (2, 1, 1, False, 1), 2: (0, 3, 4, True, 2), 3: (-4, 6, 24, True, 3)}
HAGGLE = Trade(how="haggle")
BUY, SELL = (Trade(how=how, item="10mm-pistol") for how in ("buy", "sell"))


def carried(yard):
    return sum(stack.count for stack in yard.me.pack)


@pytest.mark.parametrize("recipe", CATALOGUE.recipes.values(), ids=CATALOGUE.recipes)
def test_each_recipe_is_made_on_the_terms_of_its_grade(recipe):
    difficulty, count, hours, bench, spoiled = TERMS[recipe.grade]
    craft, parts = Craft(item=recipe.id), (recipe.parts * 6)[:count]
    assert Yard("2d6", items=parts[1:]).refusal(craft) == "needs-item"
    assert Yard("2d6", items=parts).refusal(craft) == ("no-bench" if bench else None)
    made, failed = (
        Yard("2d6", CRAFTS, items=parts, here={"benches": [recipe.bench]}) for _ in "12"
    )
    assert made.check(craft).bonus == difficulty
    assert (made.play(craft, 6, 6).has(recipe.id), carried(made)) == (1, 1)
    assert made.elapsed == hours * 60
    assert carried(failed.play(craft, 1, 1)) == count - spoiled


@pytest.mark.parametrize(
    ("skill", "parts", "ceiling", "worth"),
    [
        (0, 6, "machete", 30),
        (1, 6, "combat-knife", 150),
        (2, 6, "ripper", 500),
        (4, 6, "ripper", 500),
        (2, 5, "combat-knife", 150),
    ],
)
def test_an_invention_is_capped_by_skill_and_materials(skill, parts, ceiling, worth):
    yard = Yard("2d6", {"repair": skill}, items=["alloy"] * parts, here={"benches": ["workbench"]})
    craft = Craft(item="god-slaying sword", parts=("alloy",) * parts)
    shown = yard.plan(craft).stakes
    (made,) = yard.play(craft, 6, 6).told("gained")
    item = yard.state.item(made.what.id)
    assert item.damage == CATALOGUE.items[ceiling].damage
    assert item.damage in shown and item.caps <= worth


@pytest.mark.parametrize("how", ["salvage", "harvest"])
@pytest.mark.parametrize(("die", "parts"), [(1, 0), (2, 1), (3, 1), (4, 2), (5, 2), (6, 3)])
def test_a_site_yields_one_part_and_one_for_every_two_of_margin(how, die, parts):
    yard = Yard("2d6", {"survival": 0}, here={"salvage": 2, "wild": 2})
    assert carried(yard.play(Search(how=how), 6, die)) == parts
    assert yard.refusal(Search(how=how)) == "already-tried"


def test_parts_cannot_be_bought():
    yard = Yard("2d6", people={"trader": {"stock": ["scrap-metal", "rope"]}})
    assert yard.refusal(Trade(how="buy", item="scrap-metal")) == "not-stocked"


@pytest.mark.parametrize(
    ("die", "buy", "sell"), [(1, 100, 50), (2, 90, 55), (5, 90, 55), (6, 80, 60)]
)
def test_haggling_wins_ten_per_cent_or_twenty_with_a_margin_of_four(die, buy, sell):
    yard = Yard("2d6", {"barter": 0}, people={"trader": {"stock": ["10mm-pistol"]}})
    yard.set(yard.id, caps=100)
    assert yard.play(HAGGLE, 4, die).refusal(HAGGLE) == "already-tried"  # Routine, so 6 passes
    assert yard.play(BUY).me.caps == 100 - buy
    assert yard.play(SELL).me.caps == 100 - buy + sell
