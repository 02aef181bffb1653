"""Character files: typed by hand, or carried from one adventure to the next."""

import pytest

from agent.authoring.character_export import to_toml
from rules import content, engine
from rules.actions import Attempt, Drop, Improve, Take, Use
from rules.character_export import written_down
from tests.games import Table, adventure

TYPED = """\
name = "Wren"
weapon = "10mm-pistol"
items = ["doctors-bag", "rope"]
[stats]
strength = 5
perception = 7
endurance = 6
charisma = 4
intelligence = 5
agility = 8
luck = 5
[skills]
small-guns = 1
sneak = 1
"""
ERRANDS = [f"q{n}" for n in range(9)]
CAREER = adventure(
    "".join(f'[quests.{name}]\nname = "Errand"\n' for name in ERRANDS)
    + f"""
[items.medal]
name = "medal"
[places.yard]
name = "Yard"
items = ["medal", "metal-armour", "stimpak", "stimpak"]
[features.board]
place = "yard"
name = "board"
ways.work = {{ label = "Work", success = "", then = {{ finish = {ERRANDS}, caps = 77 }} }}
"""
)


@pytest.fixture
def read(tmp_path):
    def character(text, rules="special"):
        (path := tmp_path / "wren.toml").write_bytes(text.encode())
        return content.character(str(path), rules)

    return character


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TYPED.replace("\n", " \r\n\r\n"),
        TYPED.title().replace("10Mm", "10mm"),
        TYPED.replace("strength", "STR").replace("perception", "P").replace("luck", "LCK"),
        TYPED.replace("small-guns", '"Small Guns"').replace("10mm-pistol", "10mm Pistol"),
        TYPED.replace("small-guns", "small_guns").replace("doctors-bag", "Doctor's bag"),
        TYPED.replace("= 7", '= "7"').replace("= 8", "= 8.0"),
        'skills = ["Small Guns", "Sneak"]\nrules = "SPECIAL"\n' + TYPED.partition("[skills]")[0],
    ],
    ids=["saved on Windows", "capitals", "short", "names", "more names", "numbers", "a list"],
)
def test_a_file_as_people_type_it_reads_the_same(read, text):
    assert read(text) == read(TYPED)
    assert read(text).stats["perception"] == 7


@pytest.mark.parametrize(
    ("old", "new", "line", "hint"),
    [
        ('"Wren"', "Wren", 1, "quotes"),
        ("name", "nmae", 1, "Did you mean name?"),
        ("weapon", 'rules = "d20"\nweapon', 2, "special, 2d6"),
        ("weapon", "level = 31\nweapon", 2, "30 or less"),
        ("10mm-pistol", "pistol", 2, "32-pistol, 10mm-pistol"),
        ("10mm-pistol", "stimpak", 2, "machete"),
        ('"rope"', '"stimpk"', 3, "Did you mean stimpak?"),
        ('"rope"', "7", 3, "text"),
        ("luck = 5\n", "", 4, "Add luck"),
        ("strength", "strenght", 5, "Did you mean strength?"),
        ("= 7", '= "high"', 6, "whole number"),
        ("agility", "dexterity", 10, 'rules = "2d6"'),
        ("luck = 5", "luck = 5\nSTR = 9", 12, "Keep only one"),
        ("sneak", "snaek", 14, "Did you mean sneak?"),
    ],
)
def test_a_mistake_is_reported_at_its_line(read, old, new, line, hint):
    with pytest.raises(ValueError, match=rf"wren\.toml:{line}:") as raised:
        read(TYPED.replace(old, new))
    (finding,) = raised.value.findings
    assert hint in finding.hint


def test_a_file_may_name_rules_of_its_own(read):
    build = content.character("ox", "2d6")
    assert read(to_toml(build), "special") == build


def test_starting_at_level_six_under_special(read):
    text = "level = 6\n" + TYPED.replace("small-guns = 1", "small-guns = 2")
    me = Table(CAREER, who=read(text)).me
    assert (me.level, me.xp, me.picks) == (6, 6_300, 2)
    assert me.max_hp == 15 + 5 + 2 * 6 + 6 * (6 + 2)


def test_starting_at_level_six_under_2d6(read):
    text = "level = 6\n" + to_toml(content.character("juno", "2d6")).replace("guns = 1", "guns = 2")
    me = Table(CAREER, "2d6", read(text)).me
    assert (me.skills["guns"], me.picks) == (2, 6 * 3 - 6)


@pytest.mark.parametrize("who", content.ready_made("special"))
@pytest.mark.parametrize("rules", engine.RULE_SETS)
def test_a_character_goes_on_to_the_next_adventure(read, rules, who):
    first = Table(CAREER, rules, who)
    for action in (
        Attempt(target="board"),
        Improve(skill="unarmed" if rules == "special" else "charisma"),
        Take(item="all"),
        Use(item="metal armour"),
        Drop(item="first aid kit"),
    ):
        first.do(action)
    second = Table(CAREER, rules, read(to_toml(written_down(first.state, first.id))))
    kept = {"name", "background", "origin", "stats", "skills", "level", "xp", "picks", "max_hp"}
    kept |= {"caps", "weapon", "armour"}
    assert second.me.model_dump(include=kept) == first.me.model_dump(include=kept)
    assert (second.me.caps, second.me.armour) == (127, "metal-armour")
    assert set(second.me.pack) == {stack for stack in first.me.pack if stack.item != "medal"}


def test_wear_goes_along(read):
    first = Table(CAREER, who=read("wear = { 10mm-pistol = 4 }\n" + TYPED))
    second = Table(CAREER, who=read(to_toml(written_down(first.state, first.id))))
    assert [(s.item, s.wear) for s in second.me.pack if s.wear] == [("10mm-pistol", 4)]


def test_a_level_won_on_the_fast_curve_is_kept_on_the_written_one(read):
    text = "xp = 2100\n" + TYPED.replace("small-guns = 1", "small-guns = 2")
    first = Table(CAREER, who=read(text), house=["xp-curve=fast"])
    second = Table(CAREER, who=read(to_toml(written_down(first.state, first.id))))
    assert first.me.level == second.me.level == 6


def test_a_hoarder_can_still_be_written_down(read):
    first = Table(CAREER, who=read(TYPED.replace('"rope"', '"rope", ' * 499)))
    first.do(Take(item="all"))
    carried = read(to_toml(written_down(first.state, first.id))).items
    assert {"10mm-pistol", "doctors-bag", "metal-armour"} <= set(carried)
