"""How foes behave, and the ground that a fight is fought on."""

import pytest

from rules.actions import Attack, Attempt, Go, Move, Rest, Take
from rules.base_types import Refusal
from rules.character import Stack

WAIT = Move(how="wait")


def lair(foe, depth=2, more="", way_in=""):
    return f"""
[places.yard]
name = "Yard"
exits = [{{ to = "lair", {way_in} minutes = 1 }}]
[places.lair]
name = "Lair"
depth = {depth}
exits = [{{ to = "hoard", blocked_by = "foe" }}]
[places.hoard]
name = "Hoard"
[people.foe]
place = "lair"
name = "foe"
foe = "{foe}"
attitude = "hostile"
distance = {depth}
{more}
"""


def entered(world, *setting, house=(), **more):
    game = world(lair(*setting, **more), house=house)
    game.do(Go(to="lair"))
    return game


def alter(game, name, **fields):
    game.state.fresh[f"Character:{name}"] = game.body(name).model_copy(update=fields)


def until(game, action, done):
    """Repeats an action, or waits where it is refused. Returns every event."""
    events = []
    for _ in range(30):
        if done():
            return events
        result = game.attempt(action)
        events += game.do(WAIT) if isinstance(result, Refusal) else result
    raise AssertionError("it never happened")


def by_foe(events, kind):
    return [event for event in events if event.kind == kind and event.who.id == "foe"]


def test_an_unwary_foe_leaves_a_choice_and_an_alert_one_does_not(world):
    game = entered(world, "thug")
    assert game.view.fight is None
    assert (game.refused(Rest()), game.refused(Go(to="hoard"))) == ("watched", "guarded")
    assert entered(world, "thug", more="alert = true").view.fight


def test_sneaking_past(world):
    game = entered(world, "thug")
    game.succeed(Go(to="hoard", sneak=True))
    assert game.me.place == "hoard"
    game = entered(world, "thug")
    game.fail(Go(to="hoard", sneak=True))
    assert (game.me.place, bool(game.view.fight)) == ("lair", True)


def test_a_foe_with_no_gun_closes_in_before_it_attacks(world):
    game = entered(world, "wild-dog", 3, more="alert = true")
    events = game.events + until(game, WAIT, lambda: by_foe(game.events, "attacked"))
    assert {event.detail for event in by_foe(events, "moved")} == {"closer"}
    assert game.view.place.people[0].distance == 0


def test_a_foe_with_a_gun_shoots_from_where_it_stands(world):
    game = entered(world, "guard", 1, more="alert = true")
    game.do(WAIT)
    assert by_foe(game.events, "attacked")
    assert game.view.place.people[0].distance > 0


@pytest.mark.parametrize(("foe", "runs"), [("thug", True), ("turret", False)])
def test_a_beaten_foe_runs_unless_it_knows_no_fear(world, foe, runs):
    game = entered(world, foe)
    alter(game, "foe", hp=1, alerted=True)
    alter(game, game.id, hp=500, max_hp=500)
    events = game.fail(Attack(target="foe")) + game.do(WAIT) + game.do(WAIT)
    assert bool(by_foe(events, "fled")) == runs
    assert (game.body("foe").place is None, game.view.fight is None) == (runs, runs)


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_whoever_keeps_backing_away_is_caught_or_has_left(world, depth):
    game = entered(world, "wild-dog", depth, more="alert = true")
    until(game, Move(how="back"), lambda: by_foe(game.events, "attacked") or game.saw("fled"))
    assert game.me.position >= -game.state.rules.span(min(depth - 1, 1))


def test_the_dead_drop_what_they_had_and_bar_nothing(world):
    game = entered(world, "thug", 1, more='items = "rope"\ncaps = 9')
    alter(game, "foe", hp=1)
    game.succeed(Attack(target="foe"))
    assert [event.detail for event in game.saw("fight-ended")] == ["won"]
    assert game.refused(Attack(target="foe")) == "dead"
    game.do(Take(item="all"))
    assert (game.carried["rope"], game.me.caps >= 59) == (1, True)
    game.do(Go(to="hoard"))


def test_a_foe_can_be_talked_down_in_mid_fight(world):
    parley = 'alert = true\nways.parley = { label = "Parley", opens = true, success = "" }'
    game = entered(world, "thug", more=parley)
    game.do(Attempt(target="foe"))
    assert [event.detail for event in game.saw("fight-ended")] == ["truce"]
    game.do(Go(to="hoard"))


def test_running_gives_the_foe_a_last_go_and_it_waits_for_your_return(world):
    game = entered(world, "guard", 1, more="alert = true")
    alter(game, game.id, hp=500, max_hp=500)
    assert game.refused(Go(to="hoard")) == "no-escape"
    game.do(Move(how="flee"))
    assert [event for event in game.events if event.who and event.who.id == "foe"]
    assert (game.me.place, game.view.fight) == ("yard", None)
    game.do(Go(to="lair"))
    assert [event.detail for event in game.saw("fight-began")] == ["ambush"]


def test_with_a_weapon_they_may_not_use_there_is_still_an_attack_on_offer(world):
    game = entered(world, "thug", 1, house=["missing-perk=forbid"])
    alter(game, game.id, weapon="plasma-rifle", pack=(Stack(item="plasma-rifle"),))
    assert any(isinstance(option.action, Attack) for option in game.view.options)


def test_a_companion_fights_too(world):
    friend = '[people.pal]\nname = "Pal"\nfoe = "guard"\n[triggers.t]\nwhen = {}\nthen.join = "pal"'
    game = entered(world, "thug", 1, more=f"alert = true\n{friend}")
    game.do(WAIT)
    assert "pal" in [event.who.id for event in game.saw("attacked")]


def beaten(game):
    alter(game, game.id, hp=1, armour=None)
    return until(game, WAIT, lambda: game.saw("woke"))


def test_left_for_dead_they_wake_robbed_where_they_came_from(world):
    game = entered(world, "guard", 1, more="alert = true", house=["death=left-for-dead"])
    purse = game.body("foe").caps
    beaten(game)
    assert (game.me.place, game.me.caps, game.body("foe").caps) == ("yard", 0, purse + 50)


def test_losing_a_fight_is_no_way_through_a_locked_door(world):
    cell = """
[places.yard]
name = "Yard"
exits = [{ to = "hoard", blocked_by = "door" }, { to = "den", when.flags = "found" }]
[places.hoard]
name = "Hoard"
[places.den]
name = "Den"
[features.door]
place = "yard"
name = "door"
[people.foe]
place = "yard"
name = "foe"
foe = "guard"
attitude = "hostile"
alert = true
"""
    game = world(cell, house=["death=left-for-dead"])
    beaten(game)
    assert game.me.place == "yard"


def test_backing_out_of_sight_is_no_way_up_a_one_way_exit(world):
    game = entered(world, "turret", 4, more="alert = true", way_in="one_way = true,")
    alter(game, game.id, hp=500, max_hp=500)
    for _ in range(4):
        game.attempt(Move(how="back"))
    assert game.me.place == "lair"


def test_running_is_no_way_out_of_a_locked_cell(world):
    thrown_in = """alert = true
[features.bars]
place = "lair"
name = "bars"
[triggers.arrest]
when = {}
then.go = "lair"
"""
    game = world(lair("thug", more=thrown_in, way_in='blocked_by = "bars",'))
    assert game.refused(Move(how="flee")) == "no-escape"
