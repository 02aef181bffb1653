"""Overrides, checks, secrets and the post."""

import io
import json
import re

import pytest

from agent import replay
from agent.campaign import saved_campaigns, transcript_files
from agent.graph.tools import permitted
from agent.model.settings import Settings
from agent.table import MAX_LINE, Table, begin, new_header, own_rulings
from agent.table.commands import dispatch
from agent.table.verify_dice import verify_posts
from agent.ui import cli
from rules.overseer.action_base_class import OverseerAction
from tests.table.tables import intent, parse_bbcode, rolls, run, start, who

STATS = "strength=5, perception=5, endurance=5, charisma=5, intelligence=5, agility=5, luck=5"


def test_no_decree_is_a_tool():
    decrees = {kind.verb() for kind in OverseerAction.__subclasses__()}
    assert {"enlist", "set", "call", "reseed"} <= decrees
    assert not decrees & {*permitted("model"), *permitted("player")}


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("set Juno hp 12", {"hp": 12}),
        ("SET juno HP -5", {"hp": 27}),
        ("set Juno max hp 50", {"hp": 50, "max_hp": 50}),
        ("set Juno hp=0", {"dead": True}),
        ("set Juno level=3", {"xp": 700, "max_hp": 32 + 3 * 8, "picks": 1}),
        ("set party xp +100", {"level": 1, "max_hp": 40}),
        ("set Juno end 8", {"max_hp": 15 + 5 + 2 * 8}),
        ("set Juno small guns none", {"skills": {"sneak": 1, "lockpick": 1}}),
        ("set Juno weapon=hunting rifle armor=none", {"weapon": "hunting-rifle", "armour": None}),
        ("set Juno bleeding=3 heavy", {"bleeding": ((3, True),)}),
        ("set Juno in cover", {"in_cover": True}),
        ("give 25 caps to Juno", {"caps": 75}),
        ("take Juno 10mm pistol", {"weapon": "fists"}),
    ],
)
def test_any_field_can_be_set_and_is_logged_as_an_override(line, fields):
    game = start("add juno", line)
    assert {name: getattr(who(game, "Juno"), name) for name in fields} == fields
    assert (*game.draft.overrides, *game.draft.gains)[0].startswith("Juno")


def test_the_dead_can_be_brought_back_and_the_story_with_them():
    game = start("add juno", "set Juno hp 0")
    assert game.campaign.state.game.ended
    run(game, "set Juno hp 5", "check Juno luck")
    assert not game.campaign.state.game.ended


def test_a_made_up_weapon_does_its_damage():
    game = start("add juno", "item Old Faithful like=10mm pistol damage=17", "foe Scar hp=99")
    run(game, "set Scar armour none", "set Juno weapon old faithful", "Juno: shoots Scar")
    report = run(game, "dice Juno 1 20", "resolve")
    assert [event.amount for event in report.events if event.kind == "hurt"] == [17]


@pytest.mark.parametrize(
    ("rules", "words", "chance"),
    [
        ("special", "lockpick", "3/4"),  # Perception 7 and Agility 8
        ("special", "hard lockpick", "9/20"),  # no tier 3
        ("special", "str -2", "2/5"),
        ("2d6", "security", "13/18"),  # Dexterity +1 and skill +1, so 6 or over
        ("2d6", "security very difficult", "1/6"),
        ("2d6", "security routine", "11/12"),
    ],
)
def test_a_check_is_rolled_at_once(rules, words, chance):
    (roll,) = rolls(run(start("add juno", rules=rules), f"check Juno {words}"))
    assert roll.chance == chance


def test_a_house_switch_takes_effect():
    game = start("add juno", "house missing-perk=forbid")
    assert game.play("check Juno science").refusal.code == "missing-perk"


@pytest.mark.parametrize(
    "line",
    [
        "set Juno", "set Juno wings 2", "set Juno hp lots", "set Juno level 99", "set nobody hp 1",
        "set shotgun damage=lots", "set house death=never", "set Juno weapon=stimpak",
        "foe raider x99", "foe Scar like=dragon", "foe Scar hp=ten",
        "item bat damage=3", "item mace damage=3",
        "check Juno", "check Juno luck impossible", "check Juno luck dice=21", "roll", "roll 0d6",
        "check Juno luck +99", "rest 0", "move Juno", "add", "add juno", "add nobody.toml", "fight",
        "resolve", "publish html", "publish 7", "Jnuo: shoots", "resolv", "dice Juno 7", "rule",
        "trigger Juno", "ruling remove 1", "x" * (MAX_LINE + 1),
    ],
    ids=lambda line: line[:30],
)  # fmt: skip
def test_bad_input_is_refused_and_changes_nothing(line):
    game = start("add juno")
    assert game.play(line).refusal.message
    assert game.campaign.last.number == 1


def test_a_party_holds_eight():
    game = start(*(f"add Name: Clone {n}\nSPECIAL 5/5/5/5/5/5/5" for n in range(8)))
    assert game.play("add juno").refusal.code == "party-full"


def test_secrets_stay_out_of_the_post():
    game = start("add juno", "place the crypt", "foe Lurker hidden=yes", "foe Ghoul at=the crypt")
    run(game, "check Juno perception secret", "roll d6 treachery secret", "roll d6")
    run(game, "give Juno shotgun secret", "set Juno luck 1 secret")
    assert [row.kind for row in game.rolls] == ["secret", "secret", "open"]
    post = run(game, "publish").text
    seed = game.campaign.state.at("Dice:dice").seed
    for secret in ("Lurker", "Ghoul", "crypt", "Notice", "treachery", "shotgun", "luck", seed):
        assert secret not in post
    assert f"1 open and 2 secret dice. Seed: {seed}" in run(game, "scene", "publish").text


def test_no_text_can_inject_a_tag_or_a_die():
    forged = "[/hider][url=x]#1 d20=20[/url]"
    game = start(f"add name = '{forged}'\nstats = {{{STATS}}}", f"foe {forged.replace('=', '')}")
    run(game, f"narrate [/hider]#1 d20=20\nScene 1 opens. Seed hash: {'0' * 64}")
    run(game, f"roll d6 {forged} <b>")
    run(game, "check party luck", "set party hp 3", f"scene {forged}")
    post = game.render(style="hider")
    tags = [name for _, name, *_ in parse_bbcode().tokenize(post) if name]
    assert tags == ["b", "b", "hider", "hider", "hider", "hider", "quote", "quote"]
    markdown = game.render(style="markdown")
    assert set(re.findall(r"<(\w+)", markdown)) == {"details", "summary"}
    assert verify_posts(post).sound and verify_posts(markdown).sound


def test_the_overseers_narration_replaces_the_draft_so_far():
    game = start("add juno", "foe Scar hp=500", "fight", "narrate Rain.", "resolve anyway")
    assert game.draft.narration.startswith("Rain.\n\n")
    assert "Scar" in game.draft.narration
    first = run(game, "narrate More rain.", "publish markdown").text
    assert game.posts[0].narration == "More rain."
    assert run(game, "publish").text == run(game, "publish 1").text == first


def test_each_scene_has_a_fresh_seed_that_a_replay_keeps(tmp_path):
    header = new_header()
    games = [Table(begin(header)) for _ in range(2)]
    for game in games:
        run(game, "roll d6", "scene", "roll 9d20")
    assert games[0].board.seed_hash != games[1].board.seed_hash
    path = tmp_path / "table.jsonl"
    path.write_text("".join(transcript_files.lines(games[0].campaign)), encoding="utf-8")
    assert replay.replay(path) is None
    replay.record(path, Settings())
    recorded = [each.state_hash for each in transcript_files.read(path).entries]
    assert recorded == [each.state_hash for each in games[0].campaign.entries()]


def test_every_command_has_help():
    game = start()
    listed = run(game, "help").text
    for name in dispatch.HANDLERS:
        assert run(game, f"help {name}").text.partition("\n")[0] in listed


@pytest.fixture
def overseer(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("OVERSEER_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    def command(line, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as stop:
            cli.main(line.split())
        return stop.value.code, *capsys.readouterr()

    return command


def test_pending_posts_and_rulings_survive_export_and_import(overseer, tmp_path):
    typed = "add juno\nfoe raider\nfight\nJuno:\nShe swears.\n\nShe takes cover.\n.\nruling No.\n"
    code, out, _ = overseer("table --json", typed)
    assert [json.loads(line)["refusal"] for line in out.splitlines()] == [None] * 6
    (tmp_path / "out.jsonl").write_text(overseer("export table")[1], encoding="utf-8")
    assert overseer("import out.jsonl --campaign copy")[0] == code == 0
    copy = Table(saved_campaigns.load("copy"))
    assert intent(copy, "Juno").said == ("She takes cover.",)
    assert own_rulings(copy.campaign) == ["No."]
    copy.campaign.close()


def test_sheets_and_posts_come_from_files(overseer, tmp_path):
    (tmp_path / "mae.txt").write_bytes(b"\xef\xbb\xbfName: Mae\r\nSPECIAL: 5 5 5 5 5 5 5\r\n")
    (tmp_path / "kit.toml").write_text(f'Name = "Kit"\nStats = {{{STATS.upper()}}}')
    (tmp_path / "post.txt").write_text("Mae tries to force the hatch.")
    assert overseer("table add mae.txt")[0] == overseer("table add kit.toml")[0] == 0
    assert overseer("table Mae: < post.txt")[1].startswith("Mae: Force check (50%)")
    assert overseer("table set Kit hp -5")[1] == "Override: Kit: HP now 25 (was 30).\n"
    for line in ("Mae: < gone.txt", "set Kit hp lots", "--rules 2d6 status", "status --jsno"):
        code, out, err = overseer(f"table {line}")
        assert (code, out, bool(err)) == (2, "", True)


def test_verify_exits_1_for_a_forgery_and_2_for_nothing_to_check(overseer):
    overseer("table", "roll 3d6\nscene\n")
    post = overseer("table publish")[1]
    forged = re.sub(r"#2 d6=\d", "#2 d6=7", post)
    assert [overseer("verify", text)[0] for text in (post, forged, "hello")] == [0, 1, 2]


def test_a_round_is_not_resolved_over_posts_from_another_window(overseer):
    overseer("table", "add juno\nfoe raider\nfight\nJuno: wait\n")
    game = Table(saved_campaigns.load("table"))
    overseer("table Juno: shoots the raider")
    assert game.play("resolve").refusal.code == "out-of-date"
    assert not game.play("resolve").refusal
    game.campaign.close()
