"""Rules that both games have, in the same words."""

import pytest

from rules.actions import Attack, Gamble, Go, Move, Rest, Search, Trade, Use
from tests.rules.yard import HIT, TRY, WAIT, Yard, door, duel, foe, lost, place

pytestmark = pytest.mark.parametrize("rules", ["special", "2d6"])
PASS = {"special": (1,), "2d6": (6, 6)}
FAIL = {"special": (20,), "2d6": (1, 1)}


def master(rules, skill):
    """Tier 3 under SPECIAL, and skill 2 under 2d6."""
    return {skill: 3 if rules == "special" else 2}


def test_a_failure_stands_until_the_chance_improves(rules):
    yard = Yard(rules, tale={"features": door("force")}).play(TRY, *FAIL[rules])
    assert yard.play(Rest()).refusal(TRY) == "already-tried"
    yard.set(yard.id, stats=yard.me.stats | {"strength": 9})
    assert yard.refusal(TRY) is None
    costly = door("force", retry=True, otherwise={"minutes": 60})
    assert Yard(rules, tale={"features": costly}).play(TRY, *FAIL[rules]).refusal(TRY) is None


def test_the_other_side_gets_one_more_go_at_a_runner(rules):
    yard = Yard(rules, people={"foe": foe(alert=True)}).play(Move(how="flee"))
    assert (yard.me.place, yard.fight.queue) == ("yard", ("foe",))
    assert (yard.next_round().me.place, yard.fight) == ("lane", None)


def test_foes_who_have_been_fled_from_get_a_free_turn_on_a_return(rules):
    yard = Yard(rules, people={"foe": foe(alert=True)}).play(Move(how="flee")).next_round()
    assert (yard.play(Go(to="yard")).fight.round, yard.fight.queue) == (0, ("foe",))


def test_a_target_at_very_long_range_must_be_spotted_first(rules):
    very_long = {"special": 4, "2d6": 60}[rules]
    assert duel(rules, weapon="sniper-rifle", distance=very_long - 1).play(HIT).told("attacked")
    yard = duel(rules, weapon="sniper-rifle", distance=very_long)
    assert yard.check(HIT) == Yard(rules).check(Search())
    for dice in (FAIL, PASS):
        assert not yard.play(HIT, *dice[rules]).told("attacked")
        yard.next_round()
    assert yard.play(HIT).told("attacked")


def test_a_trap_waits_for_a_foe_to_move_and_a_fuse_does_not(rules):
    def armed(trap, dice):
        yard = duel(rules, items=[trap], distance=12).play(Use(item=trap), *dice[rules])
        assert not yard.has(trap)
        return yard if yard.fight else yard.play(Move(how="hide"), *FAIL[rules])

    yard = armed("bear-trap", PASS).play(WAIT)
    assert not lost(yard)
    assert lost(yard.play(Move(how="closer"), actor="foe")) and not yard.told("critical")
    assert lost(armed("dynamite", PASS).play(WAIT))
    assert not lost(armed("dynamite", FAIL).play(WAIT))


def test_a_charge_blows_open_a_lock(rules):
    yard = Yard(rules, items=["dynamite"], tale={"features": door("lockpick", opens=True)})
    assert yard.play(Use(item="dynamite", on="door"), *PASS[rules]).told("opened")


def test_a_failed_sneak_or_theft_is_noticed(rules):
    assert duel(rules).play(Move(how="hide"), *FAIL[rules]).fight
    steal = Trade(how="steal", person="mark")
    yard = Yard(rules, people={"mark": {"caps": 30}}).play(steal, *FAIL[rules])
    assert (yard["mark"].attitude, yard.me.caps) == ("wary", 50)
    assert yard.refusal(steal) == "already-tried"


def test_a_scout_sees_one_place_ahead_and_a_master_two(rules):
    places = {
        "lane": place("lane", benches=["campfire"], exits=[{"to": "ridge"}]),
        "ridge": place("ridge", salvage=1),
    }

    def report(skills, dice):
        yard = Yard(rules, skills, tale={"places": places}).play(Search(how="scout"), *dice[rules])
        return yard.told("searched")[0].text

    near = "The lane: a campfire."
    assert report({"survival": 1}, FAIL) == ""
    assert report({"survival": 1}, PASS) == near
    assert report(master(rules, "survival"), PASS) == f"{near} The ridge: salvage."


def test_a_master_sneaks_at_walking_pace(rules):
    here = {"exits": [{"to": "lane", "blocked_by": "foe", "minutes": 10}]}
    (top,) = master(rules, "sneak").values()
    for skill, minutes in ((top - 2, 30), (top - 1, 20), (top, 10)):
        yard = Yard(rules, {"sneak": skill}, people={"foe": foe()}, here=here)
        assert yard.play(Go(to="lane", sneak=True), *PASS[rules]).elapsed == minutes


def test_a_house_pays_even_money_three_times_a_day_while_its_purse_lasts(rules):
    bet, yard = Gamble(caps=10), Yard(rules, people={"dealer": {"gambles": 1}})
    yard.set("dealer", caps=20)
    assert yard.refusal(Gamble(caps=11)) == "over-limit"
    assert [yard.play(bet, *dice[rules]).me.caps for dice in (PASS, FAIL, PASS)] == [60, 50, 60]
    assert yard.refusal(bet) == "table-closed"
    assert yard.play(Rest()).play(bet, *PASS[rules]).refusal(bet) == "table-closed"


def test_the_roll_and_its_outcome_come_before_any_telling(rules):
    yard = duel(rules, weapon="10mm-pistol")
    shown = yard.check(Attack(target="foe"))
    kinds = [event.kind for event in yard.play(HIT).events]
    assert yard.told("roll")[0].roll.check == shown
    assert kinds.index("roll") < kinds.index("attacked")
