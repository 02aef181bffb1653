"""The command-line contract, and the chat loop."""

import json
import re
import signal
import subprocess
import sys
from contextlib import closing

import pytest

from agent.ui.resume_or_start_campaign import StartOptions, start
from agent.ui.terminal import character_wizard
from rules import engine
from rules.house_rules import House
from tests.command_line import overseer, started
from tests.model_server import STALL, ModelServer
from tests.sessions import HALT, MOOD

GAME = ("--adventure", HALT, "--seed", "1")
FIELDS = {"turn", "narration", "events", "refusal", "ended", "options", "sheet", "state_hash"}


def test_json_gives_one_line_at_the_start_and_one_for_each_line_read():
    typed = "1\r\n\n/sheet\n" + "x" * 50_000 + "\nwhat now?\ngo north"
    result = overseer("play", "--json", *GAME, typed=typed)
    assert result.code == 0
    assert [line["turn"] for line in result.lines] == [0, 1, 1, 1, 1, 1, 2]
    assert all(line.keys() >= FIELDS and line["model_calls"] == 0 for line in result.lines)
    first = result.lines[0]
    assert first["sheet"].keys() >= {"hp", "max_hp", "xp", "caps", "inventory"}
    chances = {each["command"]: each["chance"] for each in first["options"]}
    assert chances["go office"] is None and "/" in chances["attempt locker way=pick"]
    assert result.lines[4]["refusal"]["code"] == "too-long"


def test_each_line_is_flushed_before_the_next_is_read():
    with started("--json", *GAME) as game:
        assert json.loads(game.stdout.readline())["turn"] == 0
        print("go north", file=game.stdin, flush=True)
        assert json.loads(game.stdout.readline())["turn"] == 1
        game.stdin.close()
        assert game.wait() == 0


def test_the_hash_depends_on_the_game_and_not_on_its_name_or_wording():
    def last(name, seed, typed):
        flags = ("--adventure", HALT, "--seed", seed, "--campaign", name)
        return overseer("--json", *flags, typed=typed).lines[-1]["state_hash"]

    assert last("a", "1", "go north") == last("b", "1", "huh?\nn") != last("c", "2", "go north")


def test_a_campaign_resumes_however_its_name_is_typed():
    played = overseer("--json", *GAME, "--campaign", "My Game", typed="take key").lines[-1]
    resumed = overseer("--json", "--campaign", " my game").lines[0]
    assert (resumed["turn"], resumed["state_hash"]) == (1, played["state_hash"])
    assert played["narration"] in resumed["narration"]
    assert "my-game: Juno in The Halt" in overseer("list").out
    assert overseer("delete", "my game", "--yes").code == 0
    assert "No campaigns" in overseer("list").out


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["--rules", "gurps"], "special or 2d6"),
        (["--adventure", "the-last-pomp"], "the-last-pump"),
        (["--character", "nobody.toml"], "nobody.toml"),
        (["--house", "death=never"], "left-for-dead"),
        (["--context", "10"], "4096"),
        (["--goal", "x" * 2001], "2000"),
        (["--campaign", "../outside"], "path"),
        (["--campaign", "/outside"], "path"),
        (["--campaign", ".."], "path"),
        (["--campaign", ""], "name"),
        (["export", "nothing"], "No campaign"),
        (["import", "nothing.jsonl"], "nothing.jsonl"),
        (["replay", HALT], "line 1"),
    ],
)
def test_bad_usage_exits_2_with_its_cause_and_saves_nothing(arguments, named, home):
    result = overseer(*arguments)
    assert (result.code, result.out) == (2, "") and named in result.err
    assert not list(home.parent.rglob("*.db"))


def test_the_chat_loop_fits_80_columns_and_keeps_text_as_text(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    typed = "pick the lock\n/remember [bold red]hot[/] \x1b[2J:smile:\n/help\n/sheet\ngo east\n1\n"
    out = overseer(*GAME, typed=typed).out
    assert max(map(len, out.splitlines())) <= 80 and "\x1b" not in out
    assert "[bold red]hot[/] [2J:smile:" in out
    turn = out.partition("> pick the lock")[2]
    assert turn.index("d20") < turn.index("It ")


def test_the_opening_scene_needs_neither_langgraph_nor_openai():
    script = (
        "import sys; from agent.ui.command_list import app;"
        "app(['play', '--json'], standalone_mode=False);"
        "assert not {'langgraph', 'openai'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], input=b"", check=False).returncode == 0


def created(monkeypatch, rules, answers):
    answers = iter(answers)
    monkeypatch.setattr("typer.prompt", lambda _, default, **__: next(answers) or default)
    build = character_wizard.create(engine.rule_set(rules), "1", House())
    assert next(answers, None) is None
    assert engine.rule_set(rules).problems(build, House()) == []
    return build


def test_creation_asks_again_with_the_reason(monkeypatch, capsys):
    stats = ["9 9 9 9 9 9 9", "5 5 5", "AGI 9, str 4, per 8, end 5, cha 3, int 6, luck 5"]
    skills = ["speech sneak lockpick", "Small Guns, sneek and lockpick"]
    build = created(monkeypatch, "special", ["Ash", "", "wasteland", *stats, *skills, ""])
    assert (build.stats["agility"], build.stats["strength"]) == (9, 4)
    assert build.skills == {"small-guns": 1, "sneak": 1, "lockpick": 1}
    out = capsys.readouterr().out
    assert "63 points of 40" in out and "Speech needs Charisma 5" in out


@pytest.mark.parametrize(("rules", "questions"), [("special", 6), ("2d6", 7)])
def test_enter_alone_gets_through_creation(monkeypatch, rules, questions):
    assert len(created(monkeypatch, rules, [""] * questions).skills) >= 3


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGINT to send")
def test_ctrl_c_stops_the_wait_and_one_command_retries():
    with (
        ModelServer(STALL, MOOD) as server,
        started(*GAME, "--model", "scripted", "--base-url", server.url) as game,
    ):
        print("pick the lock", file=game.stdin, flush=True)
        assert server.hanging.wait(60)
        game.send_signal(signal.SIGINT)
        out, _ = game.communicate("/retry\n", timeout=60)
    stopped, retried = " ".join(out.split()).split("> /retry")
    assert "in place of scripted. You stopped waiting for the model. /retry" in stopped
    assert MOOD in retried and "in place of" not in retried


def test_a_branch_goes_its_own_way():
    played = overseer(
        "--json", *GAME, "--campaign", "a", typed="take key\nnorth\n/undo\neast"
    ).lines
    before = overseer("export", "a").out
    assert "at turn 1" in overseer("branch", "a", "b", "--turn", 1).out
    resumed, _ = overseer("--json", "--campaign", "b", typed="north").lines
    assert resumed["state_hash"] == played[1]["state_hash"]
    assert overseer("export", "a").out == before
    assert "turns 0 to 2" in overseer("branch", "a", "c", "--turn", 3).err
    assert "already" in overseer("branch", "a", "b").err


def test_the_markdown_is_the_story_as_it_was_seen():
    overseer("--json", *GAME, "--campaign", "a", typed="north\n/undo\nwhere am I?\ndown")
    story = overseer("export", "a", "--format", "markdown").out
    assert "> where am I?" in story and "> north" not in story
    assert re.search(r"-\d+ HP", story) and story.endswith("# The end: Underground\n\n")


def test_the_terminal_folds_trade_away_and_numbers_the_rest_in_order():
    out = overseer(*GAME, typed="talk to ruth\n/options\n").out
    shown, opened = out.partition("> talk to ruth")[2].split("> /options")
    numbers = re.findall(r"(?m)^ +(\d+) ", shown)
    assert numbers == [str(n + 1) for n in range(len(numbers))] and len(numbers) <= 9
    assert "Buy" not in shown and "Go to Ticket Office" in shown and "trade (" in shown
    (rope,) = re.findall(r"(\d+) Buy (?:the |a )?rope", opened)
    assert "Rope" in overseer(*GAME, typed=f"talk to ruth\n{rope}\n/inventory").out


@pytest.mark.parametrize(
    ("first", "adventure", "goal"),
    [
        ("Avenge my brother Tam", "wasteland", "Avenge my brother Tam"),
        ("short wieght", "short-weight", ""),
    ],
)
def test_the_first_question_takes_a_goal_or_an_adventure(monkeypatch, first, adventure, goal):
    answers = iter([first])
    monkeypatch.setattr("typer.prompt", lambda _, default, **__: next(answers, default))
    with closing(start(StartOptions(), asking=True, with_model=False)) as campaign:
        content = campaign.header.content
    assert (content.adventure.id, content.story.goal) == (adventure, goal)


@pytest.mark.parametrize(("who", "described"), [("someone i describe", True), ("ox", False)])
def test_with_a_model_a_character_can_be_described(monkeypatch, who, described):
    answers = iter(["Open a clinic", "special", who, *["Maren, a medic"] * described])
    monkeypatch.setattr("typer.prompt", lambda _, default, **__: next(answers, default))
    with closing(start(StartOptions(), asking=True, with_model=True)) as campaign:
        content = campaign.header.content
    assert (content.described, content.story.backstory) == (described, "Maren, a medic" * described)
