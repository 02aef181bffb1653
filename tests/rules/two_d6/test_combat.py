"""The supplement's fights and wounds. An attack rolls two dice, and then the weapon's."""

import pytest

from rules.actions import Attack, Go, Move, Rest, Use
from rules.content import catalogue
from tests.rules.yard import HIT, TRY, WAIT, Yard, door, duel, foe, lost, shoot_at_player

TRAINED = dict.fromkeys(["guns", "melee", "heavy-weapons", "athletics", "first-aid"], 0)
ITEMS = catalogue("2d6").items
CLOSER = Move(how="closer")
KIT = Use(item="first-aid-kit")


def gunfight(**options):
    return duel("2d6", TRAINED, **{"weapon": "10mm-pistol", "distance": 10} | options)


def my_turn(**options):
    return gunfight(**options).play(HIT, 1, 1).next_round()


def wounded(**options):
    yard = Yard("2d6", TRAINED, **options)
    yard.set(yard.id, hp=1, max_hp=50)
    return yard


def test_a_turn_is_one_move_and_one_action():
    for first in (CLOSER, Move(how="cover"), Use(item="shotgun")):
        for second in (HIT, CLOSER, Use(item="stimpak")):
            yard = my_turn(items=["shotgun", "stimpak"])
            yard.set(yard.id, hp=1)
            assert yard.play(first).play(second).refusal(WAIT) == "not-your-turn"
    assert len(my_turn().play(Attack(target="foe", mode="twice")).told("attacked")) == 1
    assert my_turn().refusal(Attack(target="foe", mode="aimed")) == "cannot-aim"


@pytest.mark.parametrize(("band", "metres"), list(enumerate([0, 6, 12, 30, 60])))
def test_an_adventures_distances_become_metres(band, metres):
    assert Yard("2d6", people={"foe": foe(band)})["foe"].position == metres


def test_a_foe_moves_and_attacks_once_every_round():
    yard = Yard("2d6", people={"foe": foe(1, foe="brawler", alert=True)}, lively=True)
    yard.set(yard.id, hp=500, max_hp=500)
    for _ in range(4):
        assert len(yard.play(WAIT).told("attacked")) == 1


@pytest.mark.parametrize(
    ("weapon", "skill"),
    [
        ("10mm-pistol", "guns"),
        ("laser-rifle", "guns"),
        ("minigun", "heavy-weapons"),
        ("machete", "melee"),
        ("fists", "melee"),
        ("grenade", "athletics"),
    ],
)
def test_an_attack_is_an_ordinary_skill_check(weapon, skill):
    checks = [duel("2d6", s, weapon=weapon, distance=0).check(HIT) for s in ({skill: 1}, {})]
    assert [(check.bonus, check.target) for check in checks] == [(1, 8), (-3, 8)]


@pytest.mark.parametrize(("distance", "modifier"), [(10, -2), (0, 0)])
def test_cover_costs_two_except_in_contact(distance, modifier):
    yard = gunfight(distance=distance).play(HIT, 1, 1).play(Move(how="cover"), actor="foe")
    assert yard.next_round().check(HIT).bonus == modifier


@pytest.mark.parametrize(
    ("metres", "modifier", "moves"), [(15, 0, 0), (16, -2, 0), (30, -2, 0), (31, -2, 1)]
)
def test_past_its_range_a_weapon_takes_minus_two_up_to_double(metres, modifier, moves):
    yard = gunfight(distance=metres)
    assert yard.check(HIT).bonus == modifier
    assert len(yard.play(HIT, 1, 1).told("moved")) == moves


def test_an_unseen_attacker_gets_one_free_attack_at_plus_two():
    yard = gunfight().play(Move(how="hide"), 6, 6)
    assert yard.check(HIT).bonus == 2
    assert yard.play(HIT, 1, 1).check(HIT).bonus == 0
    assert yard.fight.round == 1


@pytest.mark.parametrize(
    ("dice", "armour", "damage"),
    [
        ((4, 4, 3, 2), None, 5),
        ((6, 5, 3, 2), None, 5 + 3),
        ((6, 5, 3, 2), "leathers", 5 + 3 - 1),
        ((4, 4, 1, 1), "combat-armour", 0),
        ((4, 4, 1, 1), "leathers", 1),
        ((4, 3), None, 0),
    ],
)
def test_damage_is_dice_plus_margin_less_armour(dice, armour, damage):
    yard = gunfight()
    yard.set("foe", armour=armour)
    assert lost(yard.play(HIT, *dice).next_round()) == damage


def test_nothing_bleeds_wears_or_is_critical():
    yard = gunfight(armour="leathers").play(HIT, 6, 6, 6, 6)
    shoot_at_player(yard, 4, 4, 2, 2).play(HIT, 1, 1).next_round()
    assert (lost(yard), lost(yard, yard.id)) == (12 + 4, 4 - 1)
    assert yard.wear("leathers") == yard.wear("10mm-pistol") == 0


@pytest.mark.parametrize(
    ("weapon", "dice", "plus", "metres", "caps"),
    [
        ("fists", 1, 0, 0, 0),
        ("knife", 1, 2, 0, 10),
        ("machete", 2, 0, 0, 30),
        ("bat", 2, 0, 0, 30),
        ("10mm-pistol", 2, 0, 15, 100),
        ("shotgun", 3, 0, 10, 200),
        ("hunting-rifle", 3, 0, 50, 300),
        ("laser-rifle", 3, 0, 50, 300),
        ("minigun", 4, 0, 30, 800),
        ("grenade", 3, 0, 15, 50),
    ],
)
def test_the_weapon_table(weapon, dice, plus, metres, caps):
    yard = gunfight(weapon=weapon, distance=metres).play(HIT, 4, 4, *[6] * dice)
    assert lost(yard) == 6 * dice + plus
    assert (ITEMS[weapon].range, ITEMS[weapon].caps) == (metres, caps)


def test_a_grenade_reaches_three_metres_and_is_gone():
    yard = gunfight(weapon="grenade", people={"near": foe(), "far": foe()})
    yard.set("near", position=13)
    yard.set("far", position=14)
    yard.play(HIT, 4, 4)
    assert lost(yard, "near") and not lost(yard, "far") and not yard.has("grenade")


@pytest.mark.parametrize(
    ("armour", "stops", "caps"),
    [
        ("leathers", 1, 40),
        ("metal-armour", 2, 150),
        ("combat-armour", 4, 500),
        ("powered-armour", 6, 0),
    ],
)
def test_the_armour_table(armour, stops, caps):
    yard = gunfight()
    yard.set("foe", armour=armour)
    assert lost(yard.play(HIT, 4, 4, 6, 6)) == 12 - stops
    assert ITEMS[armour].caps == caps


@pytest.mark.parametrize(("dice", "wakes"), [((3, 3), True), ((3, 2), False)])
def test_at_zero_a_routine_endurance_check_decides(dice, wakes):
    features = door("dodge", otherwise={"hazard": "light"})
    yard = wounded(tale={"features": features}).play(TRY, 1, 1, 6, *dice)
    assert (yard.me.dead, yard.me.hp, yard.elapsed) == ((False, 1, 60) if wakes else (True, 0, 0))


def test_a_beaten_player_wakes_an_hour_later_robbed():
    yard = gunfight(endurance=15, house=["death=left-for-dead"])
    yard.set(yard.id, hp=1)
    shoot_at_player(yard, 6, 6, 6, 6)
    assert (yard.me.standing, yard.me.hp, yard.me.caps, yard.elapsed) == (True, 1, 0, 60)


def test_a_kit_heals_a_die_plus_the_margin_once_for_each_set_of_wounds():
    features = door("dodge", otherwise={"hazard": "light"})
    yard = wounded(items=["first-aid-kit"] * 2, tale={"features": features}).play(KIT, 5, 4, 2)
    assert (yard.me.hp, yard.has("first-aid-kit")) == (1 + 2 + 3, 1)  # Routine: 9 + 2 beats 8 by 3
    assert yard.refusal(KIT) == "already-tried"
    assert yard.play(TRY, 1, 1, 1).play(KIT, 1, 1).me.hp == 5
    assert ITEMS["first-aid-kit"].caps == 20


def test_a_stimpak_heals_two_dice():
    assert wounded(items=["stimpak"]).play(Use(item="stimpak"), 6, 3).me.hp == 10
    assert ITEMS["stimpak"].caps == 50


@pytest.mark.parametrize(("endurance", "healed"), [(0, 1), (2, 1), (5, 2), (7, 3), (12, 5)])
def test_a_night_heals_three_plus_endurance_and_double_under_a_doctor(endurance, healed):
    yard = wounded(endurance=endurance, people={"doc": {}})
    assert yard.play(Rest()).me.hp == 1 + healed
    yard.set("doc", follows=yard.id, skills={"first-aid": 1})
    assert yard.play(Rest()).me.hp == 1 + 3 * healed


def test_only_sleep_heals_and_a_day_holds_one_night():
    yard = wounded(here={"exits": [{"to": "lane", "minutes": 24 * 60}]}, tale={"hour": 0})
    assert yard.play(Go(to="lane")).play(Rest(hours=5)).me.hp == 1
    assert [yard.play(Rest(hours=6)).me.hp for _ in range(4)] == [4, 4, 4, 7]
    assert yard.play(Rest(hours=72)).me.hp == 7 + 9


@pytest.mark.parametrize(("hazard", "dice"), [("light", 1), ("serious", 2), ("deadly", 3)])
def test_a_hazard_ignores_armour(hazard, dice):
    tale = {"features": door("endure", otherwise={"hazard": hazard})}
    yard = Yard("2d6", armour="combat-armour", tale=tale)
    assert yard.play(TRY, 1, 1, *[4] * dice).me.hp == 14 - 4 * dice


def test_the_raider_the_veteran_and_vermin():
    kinds = ("raider", "veteran", "giant-rat")
    yard = Yard("2d6", people={kind: foe(0, foe=kind) for kind in kinds})
    for kind, score, skills, weapon, armour, hp in (
        ("raider", 7, {"guns": 0, "melee": 0}, ("2d6", 15), "leathers", 14),
        ("veteran", 8, {"guns": 1}, ("3d6", 50), "metal-armour", 16),
    ):
        who, held = yard[kind], ITEMS[yard[kind].weapon]
        assert (set(who.stats.values()), who.skills, who.hp) == ({score}, skills, hp)
        assert ((held.damage, held.range), who.armour) == (weapon, armour)
    yard.play(Attack(target=yard.id), 4, 4, 6, actor="giant-rat")
    assert (yard["giant-rat"].hp, lost(yard, yard.id)) == (5, 6)
