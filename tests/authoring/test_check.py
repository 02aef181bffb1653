"""`adventure new` and `adventure check`: each mistake is found, at its line, with a suggestion."""

import json

import pytest
from typer.testing import CliRunner

from agent.authoring.starter_adventure import EXAMPLE
from agent.ui.adventure_commands import app
from rules import content, engine
from rules.actions import Attempt, Go, Talk
from rules.content.user_file import MAX_FILE_BYTES, MAX_PROBLEMS
from rules.validation import examine, load
from tests.games import HEADER, Table

GOOD = EXAMPLE.read_text(encoding="utf-8")
VAULT = (
    HEADER
    + """
[places.yard]
name = "Yard"
exits = [{ to = "vault", blocked_by = "door" }]
[places.vault]
name = "Vault"
items = "key"
[items.key]
name = "key"
[features.door]
place = "yard"
name = "door"
[features.door.ways.unlock]
label = "Unlock it"
needs = "key"
opens = true
success = "Click."
[triggers.home]
when = { at = "vault" }
then = { end = "rich" }
[endings.rich]
name = "Rich"
"""
)


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "tale.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


def run(*words):
    return CliRunner().invoke(app, [str(word) for word in words])


def line_of(text, phrase):
    return text[: text.index(phrase)].count("\n") + 1


@pytest.mark.parametrize("name", content.adventures())
def test_a_bundled_adventure_checks_clean(name):
    adventure, findings = examine(content.adventure_path(name))
    assert findings == []
    assert adventure == load(name)


def test_every_rule_set_has_the_entries_that_the_check_goes_by():
    books = [content.catalogue(rules) for rules in engine.RULE_SETS]
    assert len({(*book.items, *book.foes, *book.recipes) for book in books}) == 1


@pytest.mark.parametrize("rules", engine.RULE_SETS)
def test_the_new_adventure_checks_clean_and_can_be_won(rules, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("new").exit_code == 0
    checked = run("check", "my-adventure.toml")
    assert (checked.exit_code, len(checked.output.splitlines())) == (0, 1)
    table = Table(load("my-adventure.toml"), rules, "ox")
    table.do(Talk(person="marl", topic="key"))
    table.do(Go(to="north"))
    table.do(Attempt(target="dog"), dice=[1] if rules == "special" else [6, 6])
    table.do(Attempt(target="door", way="unlock"))
    for action in (Go(to="hut"), Go(to="camp"), Talk(person="marl", topic="fuse"), Go(to="hut")):
        table.do(action)
    table.do(Attempt(target="transmitter", way="fit"))
    assert table.state.game.ended == "On Air"


def test_new_never_overwrites(saved):
    path = saved("mine")
    for target in (path, path.parent, path.parent / "no" / "such.toml"):
        result = run("new", target)
        assert (result.exit_code, str(target) in result.output) == (2, True)
    assert path.read_text() == "mine"


@pytest.mark.parametrize(
    ("old", "new", "said", "hint"),
    [
        ('name = "Marl"', "name = Marl", "not TOML", "quotes"),
        ('name = "Marl"', "name = \u201cMarl\u201d", "not TOML", "straight quotes"),
        ('name = "Marl"', 'name = "Marl', "not TOML", "Close the quotes"),
        ("# A small", "```toml\n# A small", "not TOML", "Remove the ```"),
        ("caps = 40", "caps\xa0= 40", "not TOML", "no-break space"),
        ("format = 1", 'format = "1"', "'1'", "Leave out the quotes"),
        ("caps = 40", '"[key]" = 40', "Unknown field", "greeting"),
        ("retry = true", "retry = True", "not TOML", "lower case"),
        ("[places.hut]", "[places.camp] ", "twice", "name of its own"),
        ("[places.hut]", "[places.the hut]", "not TOML", "no spaces"),
        ('name = "Marl"', 'nmae = "Marl"', "Unknown field", "Did you mean name?"),
        ('name = "Marl"', 'Name = "Marl"', "Unknown field", "Did you mean name?"),
        ("[endings.dust]", "[ending.dust]", "Unknown field", "Did you mean endings?"),
        ('blocked_by = "steel', 'blocked-by = "steel', "Unknown field", "mean blocked_by?"),
        ("secret.when = { flags", "secret.when = { flag", "Unknown field", "mean flags?"),
        ("{ hazard =", "{ zzz =", "Unknown field", "Choose from set, unset, give"),
        ('task = "lockpick"', 'task = "lockpik"', "'lockpik'", "Did you mean lockpick?"),
        ("grade = 1 ", "grade = 7 ", "7 is not allowed", "3 or less"),
        ("grade = 1 ", 'grade = "tough" ', "'tough'", "easy, normal or hard"),
        ("caps = 40", "caps = inf", "inf", "whole number"),
        ("caps = 40", "caps = -1", "-1", "0 or more"),
        ('["drover", "woman"]', '"drover"', "'drover'", "[brackets]"),
        ('when = { at = "hut" }', 'when = "hut"', "'hut'", "{ key = value }"),
        ("[items.fuse]", '[items."fuse!"]', "'fuse!'", "letters, digits and hyphens"),
        ('[items.fuse]\nname = "fuse"', "[items.fuse]", "missing", "Add name ="),
        ("format = 1", "format = 2", "2 is not allowed", "1"),
        ('start = "camp"', 'start = "cmap"', "No place", "Did you mean camp?"),
        ('to = "hilltop"', 'to = "mill"', "No place", "Add [places.mill]"),
        ('"stimpak", "rope"', '"stimpack", "rope"', "No item", "Did you mean stimpak?"),
        ('give = "fuse"', 'give = "fists"', "No item", "[items.fists]"),
        ('foe = "wild-dog"', 'foe = "wolf"', "No foe", "adventure ids foes"),
        ('end = "dust"', 'end = "dusk"', "No ending", "Did you mean dust?"),
        ('fail = "silence"', 'fail = "noise"', "No quest", "[quests.noise]"),
        ('flags = "spoon"', 'flags = "spon"', "No flag", "Did you mean spoon?"),
        ('give = "fuse"', 'send = { marl = "hutt" }', "No place", "Did you mean hut?"),
        ('give = "fuse"', 'kill = "transmitter"', "No person", "[people.transmitter]"),
        ('to = "hilltop"', 'to = "camp"', "only leads to camp", "different place"),
    ],
)
def test_a_mistake_is_reported_once_at_its_line(saved, old, new, said, hint):
    adventure, (finding,) = examine(saved(GOOD.replace(old, new, 1)))
    assert adventure is None
    assert finding.line == line_of(GOOD, old)
    assert said in finding.message
    assert hint in finding.hint


@pytest.mark.parametrize(
    ("added", "said", "warning"),
    [
        ('[people.transmitter]\nname = "x"', "same id", False),
        ('[items.knife]\nname = "x"\nlike = "rope"', "same id", False),
        ('[places.Camp]\nname = "x"', "same name as camp", False),
        ('[recipes.fuse]\ntask = "repair"\nparts = []', "from nothing", False),
        ('[recipes.kite]\ntask = "repair"\nparts = ["cloth"]', "No item is called kite", False),
        ('[places.moon]\nname = "x"', "place is unreachable", False),
        ('[endings.glory]\nname = "x"', "ending is unreachable", False),
        ('[people.ghost]\nname = "x"', "ever meets", True),
        ('[items.crown]\nname = "x"', "Nobody can get", True),
        ('[quests.idle]\nname = "x"', "never starts", True),
        ('[features.a]\nname = "x"\nplace = "hut"\nhidden = "story"', "never revealed", True),
        ('[features.a]\nname = "x"\nplace = "hut"\ntrap = "light"', "never springs", True),
        ('[people.marl.ways.a]\nlabel = "x"\nsuccess = ""\nfailure = "x"', "never used", True),
        ('[triggers.a]\nwhen = { not_flags = "spon" }', "Nothing sets the flag", True),
    ],
)
def test_an_addition_that_cannot_work(saved, added, said, warning):
    adventure, (finding,) = examine(saved(GOOD + added))
    assert said in finding.message
    assert (finding.warning, adventure is not None) == (warning, warning)


@pytest.mark.parametrize(
    ("text", "lock"),
    [
        (VAULT, "[features.door.ways.unlock]"),
        (VAULT.replace('blocked_by = "door"', 'when = { has = "key" }'), "exits ="),
        (
            VAULT.replace('items = "key"', "").replace('"door"\n', '"door"\nitems = "key"\n'),
            "[features.door.ways.unlock]",
        ),
        (
            VAULT.replace('items = "key"', "")
            + '[people.clerk]\nname = "clerk"\nplace = "vault"\nstock = "key"',
            "[features.door.ways.unlock]",
        ),
    ],
    ids=["beyond a door", "beyond an exit", "inside", "sold beyond"],
)
def test_a_key_behind_its_own_door(saved, text, lock):
    _, findings = examine(saved(text))
    (locked,) = [each for each in findings if "behind its own door" in each.message]
    assert (locked.line, "item key" in locked.message) == (line_of(text, lock), True)
    assert {"places.vault", "endings.rich"} <= {each.key for each in findings}


@pytest.mark.parametrize(
    "remedy",
    [
        '[features.door.ways.kick]\nlabel = "x"\ntask = "force"\nopens = true\nsuccess = ""',
        '[people.clerk]\nname = "clerk"\nplace = "yard"\nitems = "key"',
        '[features.mat]\nname = "mat"\nplace = "yard"\nhidden = "search"\nitems = "key"',
        '[recipes.key]\ntask = "repair"\nparts = ["scrap-metal"]',
        '[triggers.rust]\nwhen = { after_hours = 9 }\nthen = { open = "door" }',
        '[triggers.fall]\nwhen = { at = ["vault", "yard"] }\nthen = { go = "vault" }',
    ],
)
def test_any_other_way_in_clears_it(saved, remedy):
    assert examine(saved(VAULT + remedy))[1] == []


SIGNPOSTS = """endless = true
[places.yard]
name = "Yard"
[wastes.words]
land = ["road"]
lapsed = ["Too late."]
parting = ["Goodbye."]
loot = ["rope"]
[wastes.scenes.road.sign]
places.here = { name = "Signpost" }
features.sack = { name = "sack", items = "{loot}" }
"""


@pytest.mark.parametrize(
    ("old", "new", "key", "said"),
    [
        ('["rope"]', '["roap"]', "wastes.scenes.road.sign", "No item is called roap"),
        ("{loot}", "{lute}", "wastes.scenes.road.sign", "lute"),
        ("items =", "itmes =", "wastes.scenes.road.sign", "itmes"),
        ("places.here = {", "places = 3 # {", "wastes.scenes.road.sign", "cannot be dealt"),
        ('["road"]', '["rode"]', "wastes", "cannot grow"),
        ("lapsed", "lapst", "wastes.words", "missing"),
    ],
)
def test_an_endless_adventure_has_its_scenes_dealt(saved, old, new, key, said):
    assert examine(saved(HEADER + SIGNPOSTS))[1] == []
    _, (finding,) = examine(saved(HEADER + SIGNPOSTS.replace(old, new)))
    assert (finding.key, said in finding.message) == (key, True), finding


def test_a_one_way_exit_does_not_lead_back(saved):
    chute = '[places.roof]\nname = "Roof"\nexits = [{ to = "camp", one_way = %s }]'
    assert examine(saved(GOOD + chute % "false"))[1] == []
    assert [each.key for each in examine(saved(GOOD + chute % "true"))[1]] == ["places.roof"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (b"", "missing"),
        (bytes(range(256)), "UTF-8"),
        (f"# café\n{GOOD}".encode("cp1252"), "UTF-8"),
        (b"\0" * 100, "not TOML"),
        ("#" * (MAX_FILE_BYTES + 1), "1,000,000 bytes"),
        ("a = " + "[" * 50_000, "20 deep"),
        ("a = " + "{a = " * 50_000, "20 deep"),
        ("a." * 50_000 + "a = 1", "20 deep"),
        ("[" + '"a".' * 50_000 + "a]", "20 deep"),
        ("hour = " + "9" * 50_000, "too long"),
        ("hour = 0x" + "f" * 50_000, "too long"),
        ('title = "' + "x" * 10_001 + '"', "10,000 characters"),
        ("".join(f"[places.p{n}]\n" for n in range(1_001)), "1,000 entries"),
        ('a = """' + '\\"""' * 10_000, "not TOML"),
    ],
    ids=lambda value: value if len(value) < 20 and isinstance(value, str) else "",
)
def test_a_file_that_is_no_adventure_is_refused_plainly(saved, text, said):
    result = run("check", saved(text))
    assert (result.exit_code, said in result.output) == (2, True)
    assert len(result.output) < 2_000


@pytest.mark.parametrize(
    ("name", "said"),
    [(".", "folder"), ("the last pimp", "mean the-last-pump?"), ("x" * 5_000, "No adventure")],
    ids=["folder", "misspelt", "long"],
)
def test_a_name_that_is_no_file(name, said):
    result = run("check", name)
    assert (result.exit_code, said in result.output) == (2, True)


def test_a_flood_of_mistakes_is_cut_short(saved):
    with pytest.raises(ValueError, match="There may be more") as raised:
        load(str(saved(GOOD + "".join(f"odd{n} = 1\n" for n in range(500)))))
    assert len(raised.value.findings) == MAX_PROBLEMS


def test_load_raises_the_report_that_check_prints(saved):
    path = saved(VAULT)
    with pytest.raises(ValueError, match="own door") as raised:
        load(str(path))
    assert run("check", path).output.strip() == str(raised.value)
    report = json.loads(run("check", path, "--json").output)
    assert not report["ok"]
    assert report["problems"][0]["line"] == line_of(VAULT, "[places.vault]")


def test_an_escape_in_the_file_does_not_reach_the_terminal(saved):
    output = run("check", saved(GOOD + '"\\u001b[2J[bold]" = 1')).output
    assert "\x1b" not in output
    assert "[bold]" in output


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + GOOD,
        GOOD.replace("\n", "\r\n"),
        GOOD.rstrip(),
        GOOD.replace(" = ", "\t=  "),
        GOOD.replace('"steel-door"', '"Steel Door"').replace('"north"', '"North"'),
        GOOD.replace("features.steel-door", "features.Steel_Door"),
    ],
    ids=["bom", "crlf", "no last newline", "spacing", "names", "headings"],
)
def test_a_file_as_people_save_it_reads_the_same(saved, text):
    assert load(str(saved(text))) == load(str(EXAMPLE))
