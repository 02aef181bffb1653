"""Each style of post, read back by a library that did not write it."""

import re

import bbcode
import discord_markdown
import pytest
from markdown_it import MarkdownIt

from agent.table.post_markup_styles import editable, messages
from agent.table.verify_dice import verify_posts
from tests.table.tables import parse_bbcode, run, start

NAME = "[b]*Mo* ||x|| <@1> @everyone"
OWN = "Rain. [b]Cold[/b] *rain*, and [spoiler=Psst]more[/spoiler] [i]rain"
STOCK_PHPBB = {"b", "i", "u", "quote", "code", "list", "img", "url", "color", "size"}


@pytest.fixture(scope="module")
def game():
    stats = "strength=5, perception=5, endurance=5, charisma=5, intelligence=5, agility=5, luck=5"
    game = start(f"add name = '{NAME}'\nstats = {{{stats}}}", "add juno", "add ox")
    run(game, "set party max-hp 500", "foe raider x4 hp=500", "fight", f"narrate {OWN}")
    run(game, "resolve anyway", "resolve anyway", "scene", "publish")
    return game


def nodes(tree):
    """Each node's type and value, however deep."""
    if isinstance(tree, dict):
        yield from [(tree["type"], tree.get("value"))] if "type" in tree else []
        tree = list(tree.values())
    for each in tree if isinstance(tree, list) else ():
        yield from nodes(each)


@pytest.mark.parametrize("style", ["hider", "spoiler", "phpbb"])
def test_bbcode_has_only_tags_that_its_forum_knows(game, style):
    parser = parse_bbcode()
    parser.add_simple_formatter("size", "%(value)s")
    (post,) = messages(game.posts[0], style)
    known = STOCK_PHPBB | {style}
    assert set(re.findall(r"\[/?(\w+)", post)) <= known
    tokens = parser.tokenize(post)
    ends = (bbcode.Parser.TOKEN_TAG_START, bbcode.Parser.TOKEN_TAG_END)
    assert len({tuple(sorted(t[1] for t in tokens if t[0] == end)) for end in ends}) == 1
    page = parser.format(post)
    assert "<strong>Cold</strong> <em>rain</em>" in page
    assert "[" not in page and "<strong>*Mo" not in page
    assert verify_posts(post).sound


def test_markdown_keeps_the_overseers_formatting_alone(game):
    (post,) = messages(game.posts[0], "markdown")
    page = MarkdownIt().render(post)
    assert re.findall(r"<(?:strong|em)>(\w+)", page) == ["Cold", "rain", "rain"]
    assert "[b]*Mo* ||x|| &lt;@1&gt;" in page


def test_discord_is_split_to_its_limit_and_pings_nobody(game):
    parts = messages(game.posts[0], "discord")
    assert len(parts) > 1 and max(map(len, parts)) <= 2000
    found = [node for each in parts for node in nodes(discord_markdown.parse(each))]
    kinds = [kind for kind, _ in found]
    text = "".join(value for kind, value in found if kind == "text")
    assert (kinds.count("spoiler"), kinds.count("mention"), kinds.count("heading")) == (1, 0, 1)
    assert "[b]*Mo* ||x|| <@\u200b1>" in text
    assert not re.search(r"<details|&\w+;|\\|-# ", text)
    assert verify_posts(game.render(game.posts[0], "discord")).sound


def test_one_endless_paragraph_is_split_too(game):
    post = game.posts[0].model_copy(update={"own": "", "narration": "\U0001f400 rat* " * 2000})
    parts = messages(post, "discord")
    assert max(len(each.encode("utf-16-le")) // 2 for each in parts) <= 2000
    assert "".join(parts).count("rat\\*") == 2000


def test_editing_the_draft_does_not_turn_a_players_text_into_markup(game):
    words = editable(game.posts[0])
    assert words.startswith(OWN) and "Mo" in words
    assert not re.search(r"[\[*|<@]", words.removeprefix(OWN))
