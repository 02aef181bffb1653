"""Conditions are data, and other things that a character keeps track of."""

from fractions import Fraction

import pytest

from agent.narrate.builtin_narrator import narrate
from agent.narrate.rolls_and_changes import changes
from rules.actions import Attempt, Move, Rest, Trade, Use
from rules.character import Stack
from rules.view import view, visible
from tests.rules.yard import TRY, Yard, door, foe

RUN = Attempt(target="track", way="run")


def track(**effects):
    run = {"label": "Run", "success": "You run.", "then": effects}
    return {"track": {"name": "track", "place": "yard", "ways": {"run": run}}}


@pytest.mark.parametrize(
    ("rules", "fresh", "winded"),
    [("special", Fraction(10, 20), Fraction(8, 20)), ("2d6", Fraction(26, 36), Fraction(21, 36))],
)
def test_a_condition_changes_the_rolls_it_names_until_it_wears_off(rules, fresh, winded):
    yard = Yard(rules, tale={"features": door("force") | track(afflict="winded")})
    assert yard.check(TRY).chance == fresh
    shown = view(yard.play(RUN).state, yard.id)
    assert yard.check(TRY).chance == winded
    assert shown.sheet.conditions == ("winded",)
    assert changes(visible(yard.events), shown) == ["Winded"]
    assert "winded" in narrate(visible(yard.events), shown, 0)
    assert yard.play(Rest(hours=1)).check(TRY).chance == fresh


def test_a_wound_is_shown_against_the_maximum_of_its_moment():
    yard = Yard(tale={"features": track(hazard="light")})
    wound = visible(yard.play(RUN).events)
    yard.set(yard.id, hp=32, max_hp=37)
    assert changes(wound, view(yard.state, yard.id)) == ["-5 HP (25/30)"]


def test_a_worse_pair_is_not_put_on_unless_it_is_chosen():
    yard = Yard(armour="leathers", items=(), people={"sam": {"stock": ["leathers"]}})
    yard.set("sam", stock=(Stack(item="leathers", wear=2),))
    yard.set(yard.id, caps=1000)

    def worn():
        pack = view(yard.state, yard.id).sheet.inventory
        return [each.strikes - each.strikes_left for each in pack if each.in_use]

    yard.play(Trade(how="buy", item="leathers"))
    assert worn() == [0]
    yard.play(Use(item="leathers"))
    assert worn() == [2]
    assert "use leathers" in [each.command for each in view(yard.state, yard.id).options]


def test_two_purchases_are_told_with_the_sum_of_their_prices():
    yard = Yard(people={"sam": {"stock": ["rope", "molotov"]}})
    events = [e for item in ("rope", "molotov") for e in yard.do(Trade(how="buy", item=item))]
    assert yard.me.caps == 50 - 35
    assert "thirty-five caps" in narrate(visible(events), view(yard.state, yard.id), 0).replace(
        "35", "thirty-five"
    )


def test_fleeing_sets_off_the_trap_on_the_exit():
    wire = {"wire": {"name": "wire", "place": "yard", "trap": "light"}}
    here = {"exits": [{"to": "lane", "blocked_by": "wire"}]}
    yard = Yard(here=here, tale={"features": wire}, people={"foe": foe(alert=True)}, lively=True)
    yard.set("foe", dazed=True)
    before = yard.me.hp
    yard.play(Move(how="flee"))
    assert (yard.me.place, yard.me.hp) == ("lane", before - 5)
