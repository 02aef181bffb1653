"""Four players, five rounds and long posts: the recorded fight, its posts and its dice."""

import html
import json
import re
from pathlib import Path

import bbcode
import pytest
from markdown_it import MarkdownIt

from agent import replay
from agent.campaign import transcript_files
from agent.table import Table, rerun
from agent.table.verify_dice import verify_posts, verify_transcript
from agent.ui import campaign_export_formats
from tests.table.tables import parse_bbcode

FIGHT = Path(__file__).parents[2] / "transcripts" / "table-toll-bridge.jsonl"
DIE = re.compile(r"#(\d+) d(\d+)=(\d+)")


@pytest.fixture(scope="module")
def game():
    return Table(transcript_files.restore(FIGHT))


@pytest.fixture(scope="module")
def thread(game):
    return "".join(campaign_export_formats.export(game.campaign, "bbcode"))


def page_text(markup):
    return html.unescape(re.sub(r"<[^>]+>", " ", markup))


def test_it_replays_as_the_same_game():
    assert replay.replay(FIGHT) is None


def test_a_replay_keeps_each_reading_unless_told_to_read_again(tmp_path):
    copy = tmp_path / "copy.jsonl"
    text = FIGHT.read_text(encoding="utf-8").replace("fired twice at Raider 1", "fired at Gaffer")
    copy.write_text(text, encoding="utf-8")
    assert replay.replay(copy) is None
    _, header, entries = transcript_files.read(copy)
    played = rerun(header, entries, reread=True)
    assert any(then.state_hash != now.last.state_hash for then, now in played)


def test_it_holds_all_that_a_forum_fight_does(game, thread):
    entries = list(game.campaign.entries())
    rounds = [each.label for each in game.campaign.entries("standing") if each.label]
    assert rounds == [f"round {n}" for n in range(1, 6)]
    assert len(game.campaign.state.party) == 4
    assert max(len(each.input.split()) for each in entries) > 240
    assert {"absent", "advance", "undo", "set"} <= {e.input.partition(" ")[0] for e in entries}
    for mark in ("Void (undone)", "[hider=Overrides]", "physical d20", "1 secret dice"):
        assert mark in thread
    assert "Notice" not in thread


def test_its_bbcode_parses_with_every_tag_closed(thread):
    tokens = parse_bbcode().tokenize(thread)
    opened = [name for kind, name, *_ in tokens if kind == bbcode.Parser.TOKEN_TAG_START]
    closed = [name for kind, name, *_ in tokens if kind == bbcode.Parser.TOKEN_TAG_END]
    assert opened == closed
    assert set(opened) == {"b", "hider", "quote"}
    assert "[" not in parse_bbcode().format(thread)


def test_it_verifies_in_every_form_that_a_player_may_have(game, thread):
    markdown = "".join(campaign_export_formats.export(game.campaign, "markdown"))
    rendered = page_text(parse_bbcode().format(thread)), page_text(MarkdownIt().render(markdown))
    broken = re.sub(r"\w{50}", "\\g<0> ", thread)
    for text in (thread, broken, thread.replace("\n", "\r\n"), markdown, *rendered):
        assert verify_posts(text).sound
    assert verify_transcript(transcript_files.read(FIGHT)).sound


def test_changing_dropping_or_renumbering_any_one_die_fails(thread):
    dice = list(DIE.finditer(thread))
    assert len(dice) > 50
    for die in dice:
        number, sides, face = map(int, die.groups())
        changed, renumbered = (
            f"#{number} d{sides}={face % sides + 1}",
            f"#{number + 1} d{sides}={face}",
        )
        for forged in (changed, "", renumbered):
            assert not verify_posts(thread[: die.start()] + forged + thread[die.end() :]).sound


def test_leaving_out_any_post_with_dice_fails(game):
    posts = [game.render(each) for each in game.posts]
    for n in range(1, 5):
        assert not verify_posts("\n".join(posts[:n] + posts[n + 1 :])).sound


def test_one_post_is_enough_with_the_seed(game, thread):
    post, seed = game.render(game.posts[2]), re.search(r"Seed: (\w+)", thread)[1]
    with pytest.raises(ValueError, match="has not been revealed"):
        verify_posts(post)
    assert verify_posts(post, [f" {seed.upper()} "]).sound
    assert not verify_posts(post, ["0" * 32]).sound
    assert not verify_posts(thread.replace(seed, "0" * 32)).sound


@pytest.mark.parametrize("secret", [False, True])
@pytest.mark.parametrize("forgery", ["changed", "dropped", "renumbered"])
def test_a_forged_transcript_fails(tmp_path, forgery, secret):
    rows = [json.loads(line) for line in FIGHT.read_text(encoding="utf-8").splitlines()]
    events = [event for row in rows for event in row.get("events", []) if "roll" in event]
    roll = [each for each in events if each.get("secret", False) == secret][-1]["roll"]
    if forgery == "changed":
        roll["faces"][0] = roll["faces"][0] % 4 + 1
    elif forgery == "dropped":
        roll["faces"] = roll["numbers"] = []
    else:
        roll["numbers"][0] += 1
    copy = tmp_path / "forged.jsonl"
    copy.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    assert not verify_transcript(transcript_files.read(copy)).sound
