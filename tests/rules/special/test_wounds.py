"""Criticals, bleeding, crippling and healing. A hit rolls attack, Luck, table and then limbs."""

import pytest

from rules.actions import Attack, Move, Rest, Use
from tests.rules.yard import HIT, TRY, WAIT, Yard, door, duel, foe, lost, shoot_at_player

FOR_GOOD = 10**6
DRESS = Use(item="dressing")


def shot(*dice, armour=None, **options):
    """One hit of 12 from a 10mm pistol."""
    yard = duel(weapon="10mm-pistol", **options)
    yard.set("foe", armour=armour)
    return yard.play(HIT, 1, *dice)


def punched(*dice, strength=5, armour=None, **options):
    yard = duel(skills={"unarmed": 1}, distance=0, strength=strength, **options)
    yard.set("foe", armour=armour)
    return yard.play(HIT, 1, *dice)


def bleeds(yard):
    """What the foe loses by the end of the round."""
    before = yard["foe"].hp
    return before - yard.next_round()["foe"].hp


def wounded(hp=1, **options):
    yard = Yard(**options)
    yard.set(yard.id, hp=hp, max_hp=60)
    return yard


@pytest.mark.parametrize("luck", [1, 5, 10])
def test_a_hit_is_critical_at_or_under_luck(luck):
    assert shot(luck, 1, luck=luck).told("critical")
    assert not shot(luck + 1, luck=luck).told("critical")


def test_a_critical_takes_three_separate_dice():
    yard = duel(skills={"small-guns": 1}, weapon="10mm-pistol").play(HIT, 9, 2, 18)
    assert [event.roll.faces for event in yard.told("roll")] == [(9,), (2,), (18,)]
    assert yard["foe"].dead
    assert len(duel(weapon="10mm-pistol").play(HIT, 19).told("roll")) == 1


@pytest.mark.parametrize("die", range(1, 21))
def test_the_blunt_table(die):
    victim = (yard := punched(1, die))["foe"]
    if die >= 17:
        assert victim.dead
    else:
        row = (5, 0, 1) if die <= 5 else (10, 1, 0) if die <= 11 else (15, 2, 0)
        assert (lost(yard), len(victim.crippled), len(yard.told("knocked-out"))) == row
        assert not victim.bleeding


def test_explosions_use_the_blunt_table():
    assert duel(weapon="grenade").play(HIT, 1, 1, 17).told("critical")[0].detail == "crushed"


@pytest.mark.parametrize("die", range(1, 21))
def test_the_sharp_table(die):
    victim = (yard := shot(1, die))["foe"]
    if die >= 17:
        assert victim.dead
    else:
        row = (12, 0) if die <= 5 else (24, 0) if die <= 11 else (36, 1)
        assert (lost(yard), len(victim.crippled)) == row
        assert bleeds(yard) == 6


def test_damage_is_multiplied_before_the_threshold_comes_off():
    assert lost(shot(1, 6, armour="vault-suit")) == 2 * 12 - 1
    assert lost(punched(1, 6, strength=1, armour="vault-suit")) == 2 * 1 - 1
    for die in (1, 20):
        stopped = punched(1, die, strength=1, armour="vault-suit")
        assert stopped["foe"].standing and not lost(stopped) and not stopped.told("critical")


@pytest.mark.parametrize("aided", [False, True])
def test_a_knockout_lasts_until_first_aid_or_the_end_of_the_fight(aided):
    yard = punched(1, 1, people={"other": foe(0)}).next_round()
    assert yard["foe"].knocked_out and "foe" not in yard.fight.queue
    yard.set("other", hp=1)
    if aided:
        yard.play(Use(item="dressing", on="foe"), 1)
    else:
        yard.play(Attack(target="other"), 1, 20)
    assert yard["foe"].standing and bool(yard.fight) == aided


def test_burns_use_the_sharp_table_without_bleeding():
    for weapon in ("laser-pistol", "flamer"):
        plain = lost(duel(weapon=weapon).play(HIT, 1, 20))
        yard = duel(weapon=weapon).play(HIT, 1, 1, 12)
        assert (lost(yard), len(yard["foe"].crippled), bleeds(yard)) == (3 * plain, 1, 0)
    bitten = duel(distance=0)
    bitten.set("foe", weapon="fangs")
    assert shoot_at_player(bitten, 1).me.bleeding
    robot = duel(weapon="10mm-pistol")
    robot.set("foe", nature="machine")
    assert bleeds(robot.play(HIT, 1, 1, 1)) == 0


def test_a_sharp_wound_bleeds_a_tenth_every_turn():
    yard = duel(weapon="switchblade", distance=0, strength=17).play(HIT, 1, 20)
    assert [lost(yard), bleeds(yard), bleeds(yard), bleeds(yard)] == [20, 2, 2, 2]
    assert bleeds(punched(20)) == 0


def test_heavy_bleeding_is_half_the_wound_every_turn():
    yard = shot(1, 1)
    assert [bleeds(yard), bleeds(yard)] == [6, 6]


@pytest.mark.parametrize(
    ("wound", "tenth", "half"),
    [(4, 1, 2), (5, 1, 3), (11, 1, 6), (14, 1, 7), (15, 2, 8), (24, 2, 12), (25, 3, 13)],
)
def test_bleeding_rounds_to_the_nearest_point_after_armour(wound, tenth, half):
    for dice, rate in (((20,), tenth), ((1, 6), half)):
        yard = duel(weapon="switchblade", distance=0, strength=wound - 2)
        yard.set("foe", armour="vault-suit")
        assert bleeds(yard.play(HIT, 1, *dice)) == rate


def test_wounds_stack_and_bleed_at_the_end_of_the_victims_turn():
    yard = shot(20).play(HIT, 1, 1, 1)
    assert lost(yard) == 24
    assert lost(yard.play(Move(how="closer"), actor="foe")) == 24
    assert lost(yard.play(WAIT, actor="foe")) == 24 + 1 + 6


def test_a_medicine_roll_stops_all_bleeding():
    yard = duel(skills={"medicine": 1}, weapon="10mm-pistol").play(HIT, 19).next_round()
    yard.set(yard.id, bleeding=((1, False), (4, True)))
    assert yard.play(DRESS, 11).me.bleeding
    assert not yard.play(DRESS, 10).me.bleeding
    assert lost(yard, yard.id) == 0


def test_only_heavy_bleeding_outlasts_a_fight():
    yard = duel(weapon="10mm-pistol")
    yard.set("foe", hp=1)
    yard.set(yard.id, bleeding=((1, False), (4, True)))
    before = yard.play(HIT, 1, 20).me.hp
    assert yard.play(WAIT).me.hp == before - 4
    assert yard.refusal(Rest()) == "bleeding"


def test_a_die_picks_the_limb_and_some_armour_saves_one():
    for die, limb in enumerate(["left-arm", "right-arm", "left-leg", "right-leg"], 1):
        yard = punched(1, 6, die)
        assert list(yard["foe"].crippled) == [yard.told("crippled")[0].detail] == [limb]
    assert len(punched(1, 12, 1, 1)["foe"].crippled) == 2
    for die, crippled in ((6, 0), (12, 1)):
        guarded = punched(1, die, strength=10, armour="combat-armour")
        assert lost(guarded) and len(guarded["foe"].crippled) == crippled


def test_crippled_arms_spoil_handiwork_and_crippled_legs_slow():
    for task, target in (("force", 8), ("notice", 10)):
        yard = Yard(tale={"features": door(task)})
        yard.set(yard.id, crippled={"left-arm": FOR_GOOD})
        assert yard.check(TRY).target == target
    for legs, then_shoot in ((["left-leg"], None), (["left-leg", "right-leg"], "not-your-turn")):
        yard = duel(weapon="10mm-pistol", distance=2).play(HIT, 19).next_round()
        yard.set(yard.id, crippled=dict.fromkeys(legs, FOR_GOOD))
        assert yard.play(Move(how="closer")).refusal(Move(how="closer"))
        assert yard.refusal(HIT) == then_shoot
    assert yard.next_round().play(HIT, 19).refusal(Move(how="closer")) == "cannot-move"


def test_a_week_or_a_doctors_bag_mends_a_limb():
    def limping():
        yard = duel(weapon="10mm-pistol", items=["doctors-bag"], house=["enemy-criticals=on"])
        yard.set("foe", weapon="fists", position=0, hp=1)
        return shoot_at_player(yard, 1, 1, 6, 3).play(WAIT, actor="foe").play(HIT, 1, 20)

    yard = limping()
    assert yard.play(Rest(hours=167)).me.crippled
    assert not yard.play(Rest(hours=1)).me.crippled
    assert not limping().play(Use(item="doctors-bag"), 1).me.crippled


@pytest.mark.parametrize(("hp", "ended"), [(9, None), (8, "Death")])
def test_zero_hit_points_is_death(hp, ended):
    yard = duel()
    yard.set(yard.id, hp=hp)
    yard.set("foe", weapon="32-pistol")
    shoot_at_player(yard, 1)
    assert (yard.me.dead, yard.state.game.ended) == (bool(ended), ended)


@pytest.mark.parametrize(("endurance", "healed"), [(1, 7), (5, 11), (10, 16)])
def test_each_day_ends_with_endurance_plus_six_healed(endurance, healed):
    yard = wounded(endurance=endurance, tale={"hour": 22})
    assert yard.play(Rest(hours=1)).me.hp == 1
    for _ in range(6):  # awake, ten minutes at a time
        yard.play(WAIT)
    assert yard.me.hp == 1 + healed
    assert yard.play(Rest(hours=48)).me.hp == 1 + 3 * healed


@pytest.mark.parametrize(("aid", "healed"), [("first-aid-kit", 10), ("doctors-bag", 20)])
def test_a_kit_or_bag_heals_on_a_success_and_is_always_spent(aid, healed):
    for hp, die, after in ((1, 10, 1 + healed), (1, 11, 1), (55, 10, 60)):
        yard = wounded(hp, skills={"medicine": 2}, items=[aid]).play(Use(item=aid), die)
        assert (yard.me.hp, yard.has(aid)) == (after, 0)


def test_a_stimpak_heals_ten_with_no_roll():
    yard = wounded(items=["stimpak"]).play(Use(item="stimpak"))
    assert (yard.me.hp, yard.told("roll")) == (11, [])


def test_a_medbay_heals_everything_once_a_day():
    medbay = Use(item="medbay")
    assert wounded().refusal(medbay) == "not-carried"
    yard = wounded(here={"benches": ["medbay"]}).play(medbay, 20)
    assert yard.refusal(medbay) == "already-tried"
    assert yard.play(Rest(hours=24)).play(medbay, 1).me.hp == 60


@pytest.mark.parametrize(("hazard", "damage"), [("light", 5), ("serious", 10), ("deadly", 20)])
def test_a_hazard_hurts_on_a_failed_roll(hazard, damage):
    tale = {"features": door("endure", otherwise={"hazard": hazard})}
    assert Yard(tale=tale).play(TRY, 10).me.hp == 30
    assert Yard(tale=tale).play(TRY, 11).me.hp == 30 - damage
