"""Posts and sheets as players write them, and putting a reading right."""

import io
import random

import pytest

from agent.ui import cli
from tests.table.scoring import CASES, load, score_posts, score_sheets, tally
from tests.table.tables import attacks, commands, intent, run, start, who

POSTS, SHEETS = load(CASES / "posts-0.toml"), load(CASES / "sheets-0.toml")
MAE = "Name: Mae\nS.P.E.C.I.A.L. 5/7/6/4/5/8/3\nSkills: Small Guns, Sneak"
NORA, ELI = "Nora Vance", "Eli Whitcomb"


@pytest.fixture(scope="module")
def yard():
    return start(*POSTS["tables"]["yard"]["setup"])


def test_posts_that_were_once_misread_are_read_rightly():
    first = POSTS | {"posts": POSTS["posts"][:22]}
    assert [read for _, right, _, read in score_posts(first) if not right] == []


@pytest.mark.parametrize(("batch", "step"), [(1, 5), (2, 10), (3, 10), (4, 10), (5, 10)])
def test_the_other_posts_keep_their_floor(batch, step):
    cases = load(CASES / f"posts-{batch}.toml")
    counts = tally(score_posts(cases | {"posts": cases["posts"][::step]}))
    assert not counts[False, False]
    assert counts[False, True] <= counts.total() / 5


@pytest.mark.parametrize(("batch", "step", "floor"), [(6, 2, 0.7), (7, 4, 0.55)])
def test_posts_that_the_network_was_not_fitted_to_keep_their_floor(encoder, batch, step, floor):
    cases = load(CASES / f"posts-{batch}.toml")
    counts = tally(score_posts(cases | {"posts": cases["posts"][::step]}))
    assert counts[False, False] <= 1
    assert counts[True, False] + counts[True, True] >= floor * counts.total()


def test_a_sheet_is_read_however_it_is_laid_out():
    assert [read for _, right, _, read in score_sheets(SHEETS) if not right] == []


@pytest.mark.parametrize("batch", [1, 2, 3])
def test_the_other_sheets_keep_their_floor(batch):
    counts = tally(score_sheets(load(CASES / f"sheets-{batch}.toml")))
    assert not counts[False, False]
    assert counts[False, True] <= 1


@pytest.mark.parametrize(
    ("post", "wanted"),
    [
        ("Scar draws and fires at her.", []),
        ('"I am going to shoot you, Scar."', []),
        ("She doesn't shoot Scar.", []),
        ("heal Eli", ["use stimpak on=pc-eli-whitcomb"]),
        ("She draws her knife and stabs Scar.", ["attack scar weapon=knife"]),
        ("She aims at Scar's left leg and fires.", ["attack scar mode=aimed limb=left-leg"]),
        ("She shoots Scar.\nOOC: two shots at the dog", ["attack wild-dog mode=twice"]),
        ("She holds her fire until Scar attacks.", ["if scar attacks: attack target=scar"]),
    ],
)
def test_what_the_guide_promises_of_a_post(yard, post, wanted):
    run(yard, f"{NORA}: {post}")
    assert commands(yard, NORA) == wanted


@pytest.mark.parametrize(
    "post",
    [
        "She ducks behind the pump and fires at the dog.",
        "She ducks behind the pump. If Scar draws, she fires; otherwise she backs away.",
        "If Eli's signal comes, she shoots Scar.",
        "She fires at Raider 1. If he is already dead, she shoots the dog.",
        "She picks the lock.",
    ],
)
def test_a_reading_can_be_entered_again_as_its_commands(yard, post):
    run(yard, f"{NORA}: {post}")
    before = intent(yard, NORA)
    again = f"{NORA}: {'; '.join(before.commands)}"
    run(yard, again)
    assert intent(yard, NORA) == before
    run(yard, f"cancel {NORA}", again)
    assert intent(yard, NORA).actions == before.actions


def test_what_is_left_out_or_guessed_is_said(yard):
    assert "Take cover" in run(yard, "Nora: She shoots Scar twice, then takes cover.").text
    assert "no minigun" in run(yard, "Nora: She mows down Scar with her minigun.").text
    assert "target is not clear" in run(yard, "Nora: She shoots a raider.").text
    assert not run(yard, "Nora: move wait").notes
    assert intent(yard, NORA).commands == ("move how=wait",)


def test_one_action_is_corrected_and_the_rest_are_kept(yard):
    run(yard, "Nora: She ducks behind the pump. If Scar draws, she fires.")
    run(yard, "correct Nora 2 target=Raider 2", "correct Nora 1 move back")
    assert commands(yard, NORA) == ["move how=back", "if scar attacks: attack target=raider-2"]
    assert intent(yard, NORA).steps[1].said == "If Scar draws, she fires."
    run(yard, "correct Raider 2 1 target=Eli mode=once", "correct Raider 2 2 move cover")
    assert intent(yard, "Raider 2").actions[0].startswith(f"Shoot {ELI}")
    run(yard, "correct Nora 2 none")
    assert intent(yard, NORA).commands == ("move how=back",)
    for line in ("correct Nora 9 none", "correct Nora 1 attack target=Zed", "correct Nora 1 dance"):
        assert yard.play(line).refusal


@pytest.mark.parametrize(
    ("post", "kind"), [("She jabs a stimpak into Scar.", "healed"), ("shoot Ox", "attacked")]
)
def test_healing_a_foe_or_attacking_a_friend_needs_a_yes(post, kind):
    game = start("add juno", "add ox", "give Juno stimpak", "foe Scar hp=50", "set Scar hp 40")
    run(game, "fight", "Ox: wait", "Scar: wait", f"Juno: {post}")
    assert {game.play(line).refusal.code for line in ("resolve", "advance Juno")} == {"needs-yes"}
    events = run(game, "yes Juno", "resolve").events
    assert [each.whom.name in post for each in events if each.kind == kind] == [True]


def test_an_adventures_own_ways_are_read_from_a_post():
    game = start("add juno", adventure="the-last-pump")
    run(game, "Juno: Juno has seen worse than this. She looks over the damaged pump.")
    assert intent(game, "Juno").steps[0].verb == "attempt"
    assert not attacks(run(game, "resolve"))


def test_a_sheet_is_previewed_beside_its_words_and_nobody_is_added():
    game = start()
    shown = run(game, f"read {MAE}\nAge: 31\nGear: Sledgehammer, 2 stimpacks\nHP: 12/32").text
    assert 'from "2 stimpacks"' in shown
    assert "left out: Sledgehammer" in shown
    assert "Not used: Age: 31" in shown
    assert not game.campaign.state.party


def test_where_nobody_is_asked_what_was_not_read_is_said():
    game = start()
    notes = run(game, f"add {MAE}\nAge: 31\nGear: lucky coin\nHP: 12/32").notes
    mae = who(game, "Mae")
    assert (mae.hp, mae.max_hp, mae.pack, mae.weapon) == (12, 32, (), "fists")
    assert "lucky coin" in notes[0]
    assert "Age: 31" in notes[-1]


def test_several_sheets_make_several_characters():
    gear = {"Mae": "knife", "Kit": "rope", "Bo": "shotgun"}
    sheets = (f"{MAE.replace('Mae', name)}\nGear: {item}" for name, item in gear.items())
    party = start("add " + "\n\n".join(sheets)).campaign.state.party
    assert [(each.name, *(s.item for s in each.pack)) for each in party] == [*gear.items()]


def test_a_missing_stat_is_named(yard):
    refusal = yard.play("add Name: Mae\nSTR 5 PER 7 END 6 CHA 4 INT 5 AGI 8").refusal
    assert "no Luck" in refusal.message


def test_an_illegal_sheet_needs_an_override():
    game, sheet = start(), "Name: Max\nSPECIAL 9/9/9/9/9/9/9\nSkills: Melee"
    assert "63 points of 40" in game.play(f"add {sheet}").refusal.message
    run(game, f"add anyway {sheet}")
    assert (who(game, "Max").max_hp, who(game, "Max").skills) == (15 + 9 + 18, {"melee": 1})
    assert "63 points" in game.draft.overrides[0]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_what_is_not_utf8_is_refused_alike_from_a_pipe_and_a_file(
    encoding, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("OVERSEER_HOME", str(tmp_path))
    (file := tmp_path / "post.txt").write_bytes("Zo\xeb: \u201cI shoot\u201d".encode(encoding))
    for words in (["table", "add", "-"], ["table"], ["verify"], ["table", "add", str(file)]):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(file.read_bytes())))
        with pytest.raises(SystemExit) as stop:
            cli.main(words)
        assert stop.value.code == 2
        assert capsys.readouterr().err.endswith("is not UTF-8 text. Save it again as UTF-8.\n")


def mangled(rng, cases):
    pieces = [word for case in rng.sample(cases, 2) for word in case["text"].split(" ")]
    junk = [*'"[*\n,:=;\u0663\u00df\0', "[/i]", "if", "9" * 30, ""]
    for _ in range(rng.randrange(6)):
        pieces[rng.randrange(len(pieces))] = rng.choice([*junk, rng.choice(pieces)])
    return " ".join(pieces[rng.randrange(4) :])


def test_any_post_gives_a_reading_and_rolls_nothing(yard):
    rng, before = random.Random(1), yard.campaign.last.state_hash
    for _ in range(12):
        assert run(yard, f"Nora: {mangled(rng, POSTS['posts'])}").text.startswith(NORA)
    assert yard.campaign.last.state_hash == before


def test_any_sheet_gives_a_build_or_a_problem(yard):
    rng = random.Random(1)
    found = [
        each for _ in range(16) for each, _ in yard.read_sheets(mangled(rng, SHEETS["sheets"]))
    ]
    assert all(each.build or each.problem for each in found)
    assert sum(bool(each.build) for each in found) > 5
