"""The house rules for radiation and chems. Expected odds are worked from the rulebook's text."""

from fractions import Fraction

import pytest

from agent.narrate.builtin_narrator import narrate
from rules.actions import Attack, Attempt, Rest, Use
from rules.view import view, visible
from tests.rules.yard import TRY, Yard, door, foe

POND = {"name": "pond", "place": "yard", "ways": {}}


def yard(rules="special", task="force", items=(), **options):
    wade = {"label": "Wade", "success": "Warm.", "then": {"afflict": "irradiated"}}
    pond = POND | {"ways": {f"wade-{n}": wade | {"label": f"Wade {n}"} for n in range(5)}}
    return Yard(rules, items=items, tale={"features": door(task) | {"pond": pond}}, **options)


def wade(game, *which):
    for n in which:
        game.play(Attempt(target="pond", way=f"wade-{n}"))
    return game


def held(game):
    return set(game.me.conditions)


@pytest.mark.parametrize(
    ("rules", "odds"),
    [
        ("special", [Fraction(n, 20) for n in (10, 8, 8, 6)]),
        ("2d6", [Fraction(n, 36) for n in (26, 21, 21, 15)]),
    ],
)
def test_radiation_builds_by_the_dose_and_eases_by_the_day(rules, odds):
    game = yard(rules)
    assert [game.check(TRY).chance, *(wade(game, n).check(TRY).chance for n in range(3))] == odds
    assert held(game) == {"rad-poisoned"} and game.me.hp == game.me.max_hp
    game.set(game.id, hp=1)
    assert held(game.play(Rest(hours=24))) == {"rad-sick"} and game.me.hp == 1
    assert held(game.play(Rest(hours=24))) == {"irradiated"} and game.me.hp == 1
    assert held(game.play(Rest(hours=24))) == {"irradiated"} and game.me.hp > 1
    assert held(game.play(Rest(hours=24))) == set()


def test_a_fourth_dose_hurts():
    assert wade(yard(), 0, 1, 2, 3).told("hurt")


def test_a_pill_keeps_doses_out_and_a_flush_cures_any_stage():
    game = yard(items=("iodine-pill", "rad-flush"))
    assert game.refusal(Use(item="rad-flush")) == "not-hurt"
    assert held(wade(game.play(Use(item="iodine-pill")), 0)) == {"rad-proofed"}
    assert held(wade(game.play(Rest(hours=8)), 1, 2)) == {"rad-sick"}
    assert "use rad-flush" in [each.command for each in view(game.state, game.id).options]
    assert held(game.play(Use(item="rad-flush"))) == set() and not game.has("rad-flush")


def test_one_dose_of_a_chem_costs_a_come_down():
    game = yard(items=("bulldog",)).play(Use(item="bulldog"))
    assert "held together by habit" in narrate(visible(game.events), view(game.state, game.id), 0)
    assert game.check(TRY).chance == Fraction(14, 20)
    assert game.play(Rest(hours=4)).check(TRY).chance == Fraction(8, 20)
    assert game.play(Rest(hours=1)).check(TRY).chance == Fraction(10, 20)


@pytest.mark.parametrize("rules", ["special", "2d6"])
@pytest.mark.parametrize(("hours", "hooked"), [(0, True), (4, True), (5, False)])
def test_a_second_dose_too_soon_is_a_habit(rules, hours, hooked):
    game = yard(rules, items=("quickstep", "swot"))
    sober = game.check(TRY).chance
    game.play(Use(item="quickstep"))
    if hours:
        game.play(Rest(hours=hours))
    assert ("addictive" in game.plan(Use(item="swot")).label) == hooked
    assert game.play(Use(item="swot")).check(TRY).chance == sober  # neither helps with force
    assert (game.play(Rest(hours=24)).check(TRY).chance < sober) == hooked
    assert held(game.play(Rest(hours=24)).play(Rest(hours=24))) == set()


def test_a_clean_slate_ends_a_habit():
    game = yard(items=("swot", "swot", "clean-slate"))
    for item in ("swot", "swot"):
        game.play(Use(item=item))
    assert held(game.play(Rest(hours=2)).play(Use(item="clean-slate"))) == {"winded"}


def test_a_nightlights_touch_irradiates_once_and_a_stranger_takes_no_chem():
    game = yard(people={"foe": foe(0, foe="nightlight"), "sam": {}}, items=("swot",))
    assert game.refusal(Use(item="swot", on="sam")) == "refuses"
    for _ in range(2):
        game.play(Attack(target=game.id), 2, actor="foe")
        assert game.told("hurt") and held(game) == {"irradiated"}
