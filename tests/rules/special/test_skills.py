"""What each skill opens at each tier."""

import pytest

from rules.actions import Attack, Attempt, Craft, Gamble, Go, Search, Trade, Use
from rules.content import catalogue
from tests.rules.yard import HIT, TRY, Yard, door, duel, foe, way

BENCHES = {"benches": ["workbench", "laboratory", "campfire", "medbay"]}
PARTS = [key for key, item in catalogue("special").items.items() if item.kind == "part"]
tiers = pytest.mark.parametrize("tier", [1, 2, 3])

WEAPONS = {
    "small-guns": [
        ["32-pistol", "10mm-pistol"],
        ["10mm-smg", "hunting-rifle"],
        ["sniper-rifle", "assault-rifle"],
    ],
    "energy-weapons": [["laser-pistol", "laser-rifle"], ["plasma-pistol", "plasma-rifle"], []],
    "big-guns": [["flamer"], ["minigun"], ["rocket-launcher"]],
    "melee": [
        ["knife", "bat", "spear", "pipe", "hammer"],
        ["combat-knife", "baton"],
        ["ripper", "super-sledge"],
    ],
    "unarmed": [
        ["boxing-gloves", "brass-knuckles", "fists"],
        ["spiked-knuckles", "gauntlet-dagger"],
        ["power-fist", "punch-gun"],
    ],
}


def tier_needed(yard, skill, action):
    """The tier from which an average character rolls against 10. Below it, the target is 4."""
    targets = []
    for tier in range(4):
        yard.set(yard.id, skills={skill: tier} if tier else {})
        targets.append(yard.check(action).target)
    needed = targets.index(10)
    assert targets == [4] * needed + [10] * (4 - needed)
    return needed


def tier_to_craft(skill, item):
    return tier_needed(Yard(items=PARTS * 3, here=BENCHES), skill, Craft(item=item))


@pytest.mark.parametrize("skill", WEAPONS)
def test_each_weapon_needs_its_tier(skill):
    for tier, weapons in enumerate(WEAPONS[skill], 1):
        for weapon in weapons:
            assert tier_needed(duel(weapon=weapon, distance=0), skill, HIT) == tier, weapon


@pytest.mark.parametrize(
    ("weapon", "skill", "tier"),
    [
        ("last-word", "small-guns", 3),
        ("noonday", "energy-weapons", 3),
        ("old-grudge", "unarmed", 2),
        ("shotgun", "small-guns", 1),
    ],
)
def test_special_and_unlisted_weapons_have_a_skill_and_tier(weapon, skill, tier):
    assert tier_needed(duel(weapon=weapon, distance=0), skill, HIT) == tier


def test_each_explosive_and_trap_needs_its_tier():
    throw = Attack(target="foe", weapon="grenade")
    assert tier_needed(duel(items=["grenade"]), "explosives", throw) == 1
    traps = [["shotgun-trap", "bear-trap"], ["dynamite", "landmine"], ["c4", "eviction-notice"]]
    for tier, names in enumerate(traps, 1):
        for name in names:
            assert tier_needed(Yard(items=[name]), "explosives", Use(item=name)) == tier, name


def test_medicine_opens_kits_then_bags_then_medbays():
    yard = Yard(items=["first-aid-kit", "doctors-bag"], here=BENCHES)
    yard.set(yard.id, hp=1)
    aids = ["first-aid-kit", "doctors-bag", "medbay"]
    assert [tier_needed(yard, "medicine", Use(item=aid)) for aid in aids] == [1, 2, 3]
    assert [tier_to_craft("medicine", aid) for aid in aids[:2]] == [2, 3]


@pytest.mark.parametrize(("tier", "chem"), [(1, "tonic"), (2, "stimpak"), (3, "trauma-shot")])
def test_science_opens_terminals_and_laboratory_work(tier, chem):
    assert tier_needed(Yard(tale={"features": door("science", grade=tier)}), "science", TRY) == tier
    assert tier_to_craft("science", chem) == tier


@pytest.mark.parametrize(("tier", "item"), [(1, "knife"), (2, "combat-knife"), (3, "ripper")])
def test_repair_opens_basic_intermediate_and_advanced_work(tier, item):
    assert tier_needed(Yard(tale={"features": door("repair", grade=tier)}), "repair", TRY) == tier
    assert tier_to_craft("repair", item) == tier


@tiers
def test_lockpick_opens_easy_intermediate_and_hard_locks(tier):
    yard = Yard(tale={"features": door("lockpick", grade=tier)})
    assert tier_needed(yard, "lockpick", TRY) == tier


def test_steal_opens_pockets_then_planting_then_holsters():
    yard = Yard(items=["rope"], people={"mark": {"foe": "raider", "items": ["stimpak"]}})
    gun = yard["mark"].weapon
    deeds = [
        Trade(how="steal", person="mark", item="stimpak"),
        Trade(how="plant", person="mark", item="rope"),
        Trade(how="steal", person="mark", item=gun),
    ]
    assert [tier_needed(yard, "steal", deed) for deed in deeds] == [1, 2, 3]
    for deed in deeds:
        yard.play(deed, 10)
    assert [yard.has(item) for item in ("stimpak", "rope", gun)] == [1, 0, 1]
    assert "rope" in [stack.item for stack in yard["mark"].pack]
    assert yard["mark"].weapon == "fists"


@pytest.mark.parametrize(("tier", "minutes"), [(1, 30), (2, 20), (3, 10)])
def test_each_tier_of_sneak_moves_faster_unseen(tier, minutes):
    here = {"exits": [{"to": "lane", "blocked_by": "foe", "minutes": 10}]}
    yard, creep = Yard(people={"foe": foe()}, here=here), Go(to="lane", sneak=True)
    assert tier_needed(yard, "sneak", creep) == 1
    yard.set(yard.id, skills={"sneak": tier})
    yard.play(creep, 10)
    assert (yard.me.place, yard.elapsed, yard.fight) == ("lane", minutes, None)


@pytest.mark.parametrize(("listener", "tier"), [(1, 1), (4, 1), (5, 2), (6, 3), (10, 3)])
def test_speech_convinces_lower_then_equal_then_higher_charisma(listener, tier):
    yard = Yard(people={"ada": {"charisma": listener, "ways": way("speech")}})
    assert tier_needed(yard, "speech", Attempt(target="ada")) == tier


@pytest.mark.parametrize(("charisma", "target"), [(5, 4), (6, 12)])
def test_an_ordinary_listener_has_charisma_five(charisma, target):
    yard = Yard(skills={"speech": 1}, people={"ada": {"ways": way("speech")}}, charisma=charisma)
    assert yard.check(Attempt(target="ada")).target == target


@pytest.mark.parametrize(("stake", "tier"), [(10, 1), (11, 2), (50, 2), (51, 3), (250, 3)])
def test_gambling_opens_higher_stakes(stake, tier):
    yard = Yard(people={"dealer": {"gambles": 3, "caps": 1000}})
    yard.set(yard.id, caps=1000)
    assert tier_needed(yard, "gambling", Gamble(caps=stake)) == tier


@pytest.mark.parametrize(
    ("tier", "item"), [(1, "healing-poultice"), (2, "bitter-draught"), (3, "venom-cordial")]
)
def test_survival_opens_harvests_wildcraft_and_scouting(tier, item):
    yard = Yard(here={"wild": tier})
    assert tier_needed(yard, "survival", Search(how="harvest")) == tier
    assert tier_needed(yard, "survival", Search(how="scout")) == 1
    assert tier_to_craft("survival", item) == tier


@tiers
def test_prospecting_opens_richer_finds(tier):
    yard = Yard(here={"salvage": tier})
    assert tier_needed(yard, "prospecting", Search(how="salvage")) == tier
    found = yard.play(Search(how="salvage"), 10).me.pack
    assert found and all(yard.state.item(stack.item).grade <= tier for stack in found)
