"""Export, import, replay and record. Model replies here are scripted."""

import json
from pathlib import Path

import bbcode
import pytest

import prompts
from agent.campaign import saved_campaigns
from agent.interpret import exact_choices
from agent.model.request_types import ModelError
from agent.replay import replay
from rules import content
from rules.action_draft import Turn
from rules.base_types import Refusal
from tests.command_line import overseer
from tests.sessions import MOOD, UNFORESEEN, Scripted, call, session

TRANSCRIPTS = sorted((Path(__file__).parents[2] / "transcripts").glob("*.jsonl"))
STUNT = call(
    "improvise", what="climb the clock", skill="climb", success="salvage", failure="hazard"
)


@pytest.fixture
def exported(tmp_path):
    """A game with a repair, a confirmation, a failure, an undo, a retelling and a fight."""
    game = session(Scripted(call("fly"), STUNT, MOOD, ModelError("It is down.")), name="halt")
    for line in (UNFORESEEN, "yes", "take key", "/undo", "/retell", "/remember [b]Mind[/b] <i>"):
        game.play(line)
    for line in ("go east", "/dice 1 2", "attack raider mode=aimed"):
        assert game.play(line).refusal is None
    result = overseer("export", "halt", "--format", "transcript")
    assert "spoilers" in result.err
    (path := tmp_path / "halt.jsonl").write_text(result.out)
    return path


def edit(path, number, change):
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    change(rows[number])
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def stronger_pistols(monkeypatch):
    book = content.catalogue("special")
    pistol = book.items["10mm-pistol"].model_copy(update={"damage": "13"})
    changed = book.model_copy(update={"items": book.items | {"10mm-pistol": pistol}})
    monkeypatch.setattr(content, "catalogue", lambda _: changed)


@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: path.name)
def test_each_recorded_game_replays(path):
    assert replay(path) is None


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n\r\n")])
def test_an_import_is_the_same_campaign_and_reruns_no_rule(exported, monkeypatch, start, end):
    exported.write_bytes((start + exported.read_text().replace("\n", end)).encode())
    stronger_pistols(monkeypatch)
    assert "halt-2" in overseer("import", exported).out
    first, second = saved_campaigns.load("halt"), saved_campaigns.load("halt-2")
    assert first.header == second.header
    assert list(first.entries()) == list(second.entries())
    for table in ("entity", "memory", "log"):
        rows = (set(each.db.execute(f"SELECT * FROM {table}")) for each in (first, second))
        assert next(rows) == next(rows)


def test_rewording_a_prompt_does_not_fail_a_replay(exported, monkeypatch):
    render = prompts.render
    monkeypatch.setattr(prompts, "render", lambda *a, **k: f"Please: {render(*a, **k)}")
    assert overseer("replay", exported).code == 0


def test_changing_a_weapon_fails_it_at_the_first_turn_and_field(exported, monkeypatch):
    stronger_pistols(monkeypatch)
    result = overseer("replay", exported)
    assert result.code == 1 and "turn 4 ('attack raider mode=aimed'): events[" in result.out


def reworded(value):
    """Every label, name and piece of prose, as another edition might have put it."""
    if isinstance(value, dict):
        wording = {"label", "name", "text", "opening", "narration"}
        return {
            key: f"Reworded {each}" if key in wording and isinstance(each, str) else reworded(each)
            for key, each in value.items()
        }
    return list(map(reworded, value)) if isinstance(value, list) else value


def test_rewording_the_wasteland_and_its_gear_does_not_fail_a_replay(tmp_path, monkeypatch):
    game = session(adventure="wasteland", name="waste")
    for _ in range(6):
        game.play(next((o.command for o in game.options[::-1] if o.command[:3] == "go "), "1"))
    (path := tmp_path / "waste.jsonl").write_text(overseer("export", "waste").out)
    add, book = Turn.add, content.catalogue("special")
    changed = []

    def add_reworded(self, entity):
        changed.append(type(entity).__name__)
        return add(self, type(entity).model_validate(reworded(entity.model_dump(mode="json"))))

    monkeypatch.setattr(Turn, "add", add_reworded)
    renamed = type(book).model_validate(reworded(book.model_dump(mode="json")))
    monkeypatch.setattr(content, "catalogue", lambda _: renamed)
    assert replay(path) is None
    assert "Place" in changed


def test_rewording_a_modifier_does_not_fail_a_replay(exported, monkeypatch):
    roll = Turn.roll

    def roll_reworded(self, who, check, **how):
        return roll(self, who, type(check).model_validate(reworded(check.model_dump())), **how)

    monkeypatch.setattr(Turn, "roll", roll_reworded)
    assert replay(exported) is None


def test_a_changed_reader_fails_only_a_replay_that_rereads(exported, monkeypatch):
    assert overseer("replay", "--reread", exported).code == 0
    monkeypatch.setattr(exact_choices, "chosen", lambda *_: Refusal(code="new-reader", message=""))
    assert overseer("replay", exported).code == 0
    result = overseer("replay", "--reread", exported)
    assert result.code == 1 and "is now new-reader" in result.out


def test_new_gear_and_a_new_edition_of_an_adventure_do_not_fail_a_replay(monkeypatch):
    book = content.catalogue("special")
    rope = book.items["rope"].model_copy(update={"id": "a-new-rope"})
    more = book.model_copy(update={"items": {"a-new-rope": rope} | book.items})
    monkeypatch.setattr(content, "catalogue", lambda _: more)
    monkeypatch.setattr(content, "adventure", None)
    assert replay(TRANSCRIPTS[0].with_name("the-last-pump.jsonl")) is None


def test_an_action_that_is_no_longer_refused_fails_it(tmp_path):
    game = session(name="refused")
    assert game.play("go to=moon").refusal
    (path := tmp_path / "refused.jsonl").write_text(overseer("export", "refused").out)
    assert replay(path) is None
    edit(path, 2, lambda entry: entry["refused"]["fields"].update(to="office"))
    assert "refusal" in replay(path)


def test_a_game_killed_while_its_model_narrated_replays(exported):
    edit(exported, 3, lambda entry: entry.pop("exchanges"))
    assert replay(exported) is None


@pytest.mark.parametrize(
    "change",
    [
        lambda top: top.update(party=[]),
        lambda top: top["content"]["adventure"].update(start="moon"),
    ],
)
def test_a_broken_header_is_no_traceback(exported, change):
    edit(exported, 0, change)
    assert overseer("replay", exported).code == 2


def test_recording_again_mends_a_replay(tmp_path, monkeypatch):
    game = session(name="plain")
    for line in ("go east", "/dice 1", "attack raider mode=aimed"):
        game.play(line)
    (path := tmp_path / "plain.jsonl").write_text(overseer("export", "plain").out)
    stronger_pistols(monkeypatch)
    assert [overseer(verb, path).code for verb in ("replay", "record", "replay")] == [1, 0, 0]


def test_a_models_game_is_not_recorded_again_without_one(exported):
    before = exported.read_text()
    assert "--model" in overseer("record", exported).err and exported.read_text() == before


@pytest.mark.parametrize(
    ("number", "change", "named"),
    [
        (0, lambda header: header.update(version=2), "newer"),
        (0, lambda header: header.update(version="1"), "quotes"),
        (0, lambda header: header.pop("content"), "content"),
        (3, lambda entry: entry["events"].pop(0), "entry 2"),
        (3, lambda entry: entry["events"][0].update(changes={"Moon:x": {}}), "entry 2"),
        (5, lambda entry: entry.update(undoes=77), "entry 4"),
        (5, lambda entry: entry.update(undoes=10**30), "undoes"),
        (2, lambda entry: entry["offers"][0].update(chance="1/0"), "chance"),
        (0, lambda header: header.update(entries=99), "cut short"),
    ],
)
def test_a_broken_transcript_is_refused_whole(exported, number, change, named):
    edit(exported, number, change)
    result = overseer("import", exported)
    assert result.code == 2 and named in result.err
    assert [each.name for each in saved_campaigns.listings()] == ["halt"]


@pytest.mark.parametrize("text", ["", "[" * 100_000, "x" * 5_000_000, "7\n"], ids=len)
def test_other_files_are_refused(tmp_path, text):
    (path := tmp_path / "other.jsonl").write_text(text)
    assert {overseer(verb, path).code for verb in ("import", "replay")} == {2}


def test_the_story_exports_without_secrets_undone_turns_or_injected_tags(exported):
    markdown = overseer("export", "halt", "--format", "markdown").out
    forum = overseer("export", "halt", "--format", "BBCode").out
    for text in (markdown, forum):
        assert "The rails end here." in text and "d20" in text
        assert "derailed" not in text and "take key" not in text
    assert "<i>" not in markdown
    assert "<strong>Mind" not in bbcode.render_html(forum)


def test_a_character_goes_on_to_another_adventure(exported, tmp_path):
    (sheet := tmp_path / "juno.toml").write_text(
        overseer("export", "halt", "--format", "character").out
    )
    first = overseer("--json", "--character", sheet, "--adventure", "short-weight").lines[0]
    then = saved_campaigns.load("halt").state.party[0]
    assert (first["sheet"]["name"], first["sheet"]["caps"]) == ("Juno", then.caps)
