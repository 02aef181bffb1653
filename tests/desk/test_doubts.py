"""Words that could change a chance are read, or else the chance is withheld.

Perception 6 and Agility 7 make a target of 13, or 7 without the skill.
"""

import pytest

from agent.desk.rulings import answer

DENIALS = [
    ("special", "P6 A7 she skipped sneak at creation, chance to creep past", "7/20"),
    ("special", "nobody has the perk, P6 A7, easy lock, chance", "7/20"),
    ("special", "A7 P6 neither small guns nor energy weapons, shoots a pistol, odds", "7/20"),
    ("special", "A7 P6 small guns, cant aim this turn, odds", "13/20"),
    ("special", "A7 P6 small guns, cover got destroyed, odds to hit", "13/20"),
    ("special", "P6 A7 lockpick t1, its not hard just an easy lock, odds", "13/20"),
    ("special", "A7 P6 small guns, no -6 since he has the perk, chance", "13/20"),
    ("special", "P6 A7 perks are speech, barter and science. easy lock chance", "7/20"),
    ("2d6", "int 7 science 1, routine rather than easy, odds", "5/6"),
    ("2d6", "int 7, knows nothing about science, odds to hack", "1/12"),
]
OTHER_PEOPLE = [
    ("special", "guard has per 9. im A7 P6 with sneak, odds to get by", "13/20"),
    ("special", "A7 P6 small guns, raider has a crippled arm, my odds to hit him", "13/20"),
    ("special", "A7 P6 small guns, im in cover, shooting a raider, odds", "13/20"),
    ("special", "i have A7 P6, raider has A5 P5 and small guns. his chance to hit me?", "1/2"),
    ("special", "jo P6 A7 has lockpick, al P9 A9 doesnt. al's chance on an easy lock", "3/5"),
    ("special", "P6 A7 lockpick, easy lock, failed twice already, odds now", "13/20"),
    ("2d6", "raider dex 7 guns 0, me dex 10 guns 2, my odds to hit", "5/6"),
]
FIGURES = [
    ("special", "P6 A6 sorry A7, lockpick, easy lock odds", "13/20"),
    ("special", "A7 P6 small guns, agility is down 2 from a wound, odds", "11/20"),
    ("special", "luck 5 gambling t1, luck boosted to 7, odds at cards", "7/10"),
    ("special", "A7 P6 small guns, a penalty of 2 for fog, odds", "11/20"),
    ("special", "target 13, -2 for cover, chance", "11/20"),
    ("special", "A7 P6 t2 lockpick t1 sneak, normal lock, odds", "13/20"),
    ("special", "target 13, bonus of 2, odds", "3/4"),
    ("2d6", "int 7 science 1, minus one for wounds, odds", "5/12"),
    ("2d6", "str 7, guns 2, kicks down a door, chance", "5/12"),
]
EVENTS = [
    ("special", "A7 P6 sneak, chance he gets caught", "7/20"),
    ("special", "A7 P6 sneak, chance the guard doesnt notice him", "13/20"),
    ("special", "A7 P6 small guns, two shots, chance neither hits", "49/400"),
    ("special", "A7 P6 small guns, chance exactly one of two shots hits", "91/200"),
    ("special", "A7 P6 small guns, 3 shots, chance all miss", "343/8000"),
    ("special", "A7 P6 small guns, 3 shots, chance at least 2 hit", "2873/4000"),
    ("special", "A7 P6 small guns, chance 2 out of 3 shots hit", "2873/4000"),
    ("special", "P6 A7 sneak and lockpick, chance to sneak in and pick the easy lock", "169/400"),
    ("special", "A7 P6 small guns, chance the gun takes a strike", "1/20"),
    ("special", "got a crit with a 10mm, luck 6, chance its an instant kill", "1/5"),
    ("special", "per 6, chance to notice a man hiding on the roof", "3/5"),
    ("special", "A7 P6 small guns, 2 aimed shots, chance", "15/16"),
    ("2d6", "end 10, at 0 hp, chance he fails", "1/6"),
    ("2d6", "odds of rolling exactly 7", "1/6"),
    ("2d6", "end 10, at 0 hp, chance he dies", "1/6"),
    ("2d6", "stat 7, skill 1, chance he fails twice in a row", "25/144"),
]
SCENERY = [
    ("special", "gronk has A7 P6 and small guns, wants to plug a slaver, chances?", "13/20"),
    ("special", "P6 A7 sneak t1, day 3, not wearing armour, past 2 guards, odds", "13/20"),
    ("special", "A7 P6 small guns t1, i dont have the book on me, odds to hit", "13/20"),
]


@pytest.mark.parametrize(
    ("rules", "question", "chance"), DENIALS + OTHER_PEOPLE + FIGURES + EVENTS + SCENERY
)
def test_it_is_read(rules, question, chance):
    ruling = answer(question, rules)
    assert ruling.chance == chance, ruling.answer


@pytest.mark.parametrize(
    ("rules", "question", "unread"),
    [
        ("special", "A7 P6 doesnt know how to shoot, odds to hit", "doesnt know"),
        ("special", "A7 P6 small guns, 40 feet up, odds to hit", "40"),
        ("special", "A7 P6 small guns, shooting in the dark, odds", "dark"),
        ("special", "A7 P6 small guns, with advantage, odds", "advantage"),
        ("special", "P6 A7 lockpick t1, master lock odds", "master"),
        ("special", "P6 A7 lockpick t1, easy or hard lock, odds", "easy or hard"),
        ("special", "A7 P6 small guns, chance to kill him", "kill"),
        ("special", "E7 P6 survival t1, chance he comes back empty handed", "empty"),
        ("special", "a7 p6, sneak isn't on her sheet, sneaking past", "isnt"),
        ("special", "a7 p6 small guns, he is down behind sandbags, odds", "behind"),
        ("2d6", "int 8 repair 1 without proper tools", "tools"),
        ("2d6", "dex 10 skill 2, tricky task, odds", "trick"),
        ("2d6", "dex 10, expert at guns, odds to hit", "Guns"),
        ("2d6", "dex 10, guns 2, odds to pick a lock", "Security"),
    ],
)
def test_it_is_asked_about(rules, question, unread):
    ruling = answer(question, rules)
    verdict = ruling.answer.split("\n")[0]
    assert ruling.chance is None
    assert unread in verdict
    assert "%" not in verdict


@pytest.mark.parametrize(
    ("follow_up", "chance"), [("-2 for darkness", "11/20"), ("and with agi 9?", None)]
)
def test_a_doubt_lasts_until_it_is_answered(follow_up, chance):
    earlier = ["A7 P6 small guns, shooting in the dark, odds"]
    assert answer(follow_up, "special", earlier=earlier).chance == chance


def test_two_characters_with_different_odds_have_no_one_chance():
    ruling = answer("jo P6 A7, al P9 A9, lockpick t1, easy lock odds", "special")
    assert ruling.chance is None
    assert "13/20" in ruling.answer
    assert "9/10" in ruling.answer


def test_armour_that_is_not_worn_stops_nothing():
    text = answer("15 dmg, he isnt wearing the vault suit, bleed?", "special").answer
    assert text.startswith("2 HP a turn")  # 14 damage would bleed 1


def test_any_other_figure_names_what_was_left_out_first():
    assert answer("S6 E7 hp, 2 levels on", "special").answer.startswith("Leaving out '2': 35 HP")
