"""Crafting, finding materials and trade."""

import pytest

from rules.actions import Craft, Rest, Search, Trade
from rules.content import catalogue
from tests.rules.yard import Yard

CATALOGUE = catalogue("special")
WORKSHOP = {"benches": ["workbench"]}
NAIL_BAT = Craft(item="nail bat", parts=("plank", "nails"))
HAGGLE = Trade(how="haggle")
BUY, SELL = (Trade(how=how, item="10mm-pistol") for how in ("buy", "sell"))


def carried(yard):
    return sum(stack.count for stack in yard.me.pack)


def invented(yard, craft):
    (made,) = yard.play(craft, 1).told("gained")
    return yard.state.item(made.what.id)


@pytest.mark.parametrize(("die", "made"), [(13, True), (14, False)])
def test_crafting_takes_materials_a_bench_and_perception_plus_intelligence(die, made):
    maker = {"skills": {"repair": 1}, "perception": 6, "intelligence": 7}
    assert Yard(items=["plank", "nails"], **maker).refusal(NAIL_BAT) == "no-bench"
    assert Yard(items=["plank"], here=WORKSHOP, **maker).refusal(NAIL_BAT) == "not-carried"
    yard = Yard(items=["plank", "nails"], here=WORKSHOP, **maker).play(NAIL_BAT, die)
    assert [event.what.name for event in yard.told("gained")] == ["nail bat"] * made


@pytest.mark.parametrize("recipe", CATALOGUE.recipes.values(), ids=CATALOGUE.recipes)
def test_parts_and_hours_equal_the_tier_and_a_failure_spoils_one(recipe):
    tier, craft = recipe.grade, Craft(item=recipe.id)
    parts = (recipe.parts * 3)[:tier]
    setup = {"skills": {recipe.task: tier}, "here": {"benches": [recipe.bench]}, "intelligence": 7}
    assert Yard(items=parts[1:], **setup).refusal(craft) == "needs-item"
    made = Yard(items=parts, **setup).play(craft, 12)
    assert (made.has(recipe.id), carried(made), made.elapsed) == (1, 1, 60 * tier)
    failed = Yard(items=parts, **setup).play(craft, 13)
    assert (failed.has(recipe.id), carried(failed)) == (0, tier - 1)


@pytest.mark.parametrize(
    ("tier", "parts", "ceiling"),
    [
        (1, ("alloy",) * 6, "machete"),
        (2, ("alloy",) * 6, "combat-knife"),
        (3, ("alloy",) * 6, "ripper"),
        (3, ("alloy",) * 2, "combat-knife"),
        (3, ("nails",) * 6, "machete"),
    ],
)
def test_an_invention_is_capped_by_tier_and_materials(tier, parts, ceiling):
    yard = Yard(skills={"repair": tier}, items=parts, here=WORKSHOP)
    craft, best = Craft(item="god-slaying sword", parts=parts), CATALOGUE.items[ceiling]
    shown = yard.plan(craft).stakes
    item = invented(yard, craft)
    assert (item.damage, item.grade) == (best.damage, best.grade)
    assert 0 < item.strikes <= best.strikes and item.caps <= best.caps
    assert f"{item.damage} {item.wound} damage" in shown and f"{item.strikes} strikes" in shown


def test_materials_decide_what_can_be_invented():
    def workshop():
        return Yard(items=["plank", "nails", "cloth"], here=WORKSHOP)

    assert invented(workshop(), NAIL_BAT).wound == "sharp"
    assert invented(workshop(), Craft(item="war club", parts=("plank",))).wound == "blunt"
    assert workshop().refusal(Craft(item="rag cannon", parts=("cloth",))) == "wrong-parts"
    assert workshop().refusal(Craft(item="war club", parts=("plank", "plank"))) == "needs-item"


@pytest.mark.parametrize(("how", "skill"), [("harvest", "survival"), ("salvage", "prospecting")])
def test_materials_are_found_with_perception_plus_luck_in_the_right_place(how, skill):
    search = Search(how=how)
    assert Yard().refusal(search) == "nothing-there"
    for die, parts in ((15, 1), (16, 0)):
        yard = Yard(skills={skill: 1}, here={"wild": 1, "salvage": 1}, perception=6, luck=9)
        assert carried(yard.play(search, die)) == parts


def test_foraging_and_scouting_roll_endurance_instead():
    yard = Yard(skills={"survival": 1}, here={"wild": 1, "salvage": 1}, endurance=7, luck=9)
    targets = {"harvest": 14, "salvage": 14 - 6, "forage": 12, "scout": 12}
    assert {how: yard.check(Search(how=how)).target for how in targets} == targets


@pytest.mark.parametrize(("tier", "caps"), [(1, 10), (2, 25), (3, 50)])
def test_a_site_yields_its_tier_in_parts_once(tier, caps):
    yard = Yard(here={"salvage": tier, "seam": True}).play(Search(how="salvage"), 1)
    assert (carried(yard), yard.me.caps) == (tier, 50 + caps)
    assert yard.play(Rest(hours=48)).refusal(Search(how="salvage")) == "already-tried"


@pytest.mark.parametrize(("tier", "parts"), [(1, 1), (2, 1), (3, 2)])
def test_efficient_harvesting_yields_one_more(tier, parts):
    yard = Yard(skills={"survival": tier}, here={"wild": 1})
    assert carried(yard.play(Search(how="harvest"), 1)) == parts


@pytest.mark.parametrize(
    ("tier", "die", "buy", "sell"),
    [(1, 11, 100, 50), (0, 5, 100, 50), (0, 4, 90, 55), (1, 10, 90, 55), (2, 10, 80, 60),
     (3, 10, 70, 65)],
)  # fmt: skip
def test_haggling_improves_both_prices_by_tier(tier, die, buy, sell):
    assert CATALOGUE.items["10mm-pistol"].caps == 100
    trader = {"stock": ["10mm-pistol"], "charisma": 10}
    yard = Yard(skills={"speech": tier} if tier else {}, people={"trader": trader})
    yard.set(yard.id, caps=100)
    assert yard.play(HAGGLE, die).refusal(HAGGLE) == "already-tried"
    assert yard.play(BUY).me.caps == 100 - buy
    assert yard.play(SELL).me.caps == 100 - buy + sell
