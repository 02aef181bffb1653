"""A post in each forum's markup. The Overseer's own formatting is kept; all else stays text."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import bbcode

from agent.language.markup import BBCode, Markdown, Markup
from agent.model.safe_text import inert
from agent.table.records import Post, Style
from agent.table.verify_dice import defused

LIMITS: dict[Style, int] = {"discord": 2_000, "phpbb": 60_000}  # characters in a message
_ROLLS_IN_A_BLOCK = 200
_MARKS = "[]*_~`|<>@"
_LOOK_ALIKES = str.maketrans(_MARKS, "".join(chr(ord(each) + 0xFEE0) for each in _MARKS))
_EMPHASIS = {"b": "**", "i": "*", "s": "~~"}
_NOT_IN_STOCK_PHPBB = ("s", "center", "font", "h1", "h2", "h3")
_LAYOUT = (*_NOT_IN_STOCK_PHPBB, "b", "i", "u", "color", "size", "url", "img", "quote")


class StockBBCode(BBCode):
    """phpBB as installed has no tag that folds. A code box scrolls, and makes no smilies."""

    def folded(self, title: str, lines: Sequence[str]) -> str:
        body = "\n".join(map(self.text, lines))
        return f"[b]{self.text(title)}[/b]\n[code]{body}[/code]"


class Discord(Markdown):
    """Discord has no HTML and no entities, and text can ping people."""

    def text(self, words: str) -> str:
        words = re.sub(r"[\\`*_\[\]|~<>]", r"\\\g<0>", inert(words)).replace("@", "@\u200b")
        return re.sub(r"(?m)^[ \t]*(?:(\d+)(\.)|([#-]))", r"\1\\\2\3", words)

    def heading(self, words: str) -> str:
        return f"## {self.text(words)}"

    def folded(self, title: str, lines: Sequence[str]) -> str:
        return "\n".join([f"**{title}**", *(f"-# {self.text(line)}" for line in lines)])


_MARKUP: dict[Style, Markup] = {
    "hider": BBCode("hider"),
    "spoiler": BBCode("spoiler"),
    "phpbb": StockBBCode(),
    "markdown": Markdown(),
    "discord": Discord(),
}


def messages(post: Post, style: Style) -> list[str]:
    """The post, in as many messages as the forum's limit calls for."""
    limit, sent = LIMITS.get(style), list[str]()
    for block in filter(None, _blocks(post, style)):
        if not limit:
            sent = ["\n\n".join([*sent, block])]
            continue
        for n, piece in enumerate(_pieces(block, limit)):
            joined = sent and sent[-1] + ("\n" if n else "\n\n") + piece
            if joined and _length(joined) <= limit:
                sent[-1] = joined
            else:
                sent.append(piece)
    return sent


def render(post: Post, style: Style) -> str:
    first, *rest = parts = messages(post, style)
    cuts = (f"\n\n{f' message {n} of {len(parts)} ':-^40}\n\n{m}" for n, m in enumerate(rest, 2))
    return first + "".join(cuts)


def editable(post: Post) -> str:
    """The narration for the Overseer to make their own, with no markup but what they wrote."""
    return post.own + post.narration.removeprefix(post.own).translate(_LOOK_ALIKES)


def own_words(text: str, style: Style) -> str:
    """BBCode or Markdown, as this style writes it. A tag that is left open is closed."""
    if isinstance(_MARKUP[style], BBCode):
        for tag, mark in _EMPHASIS.items():
            pair = (
                rf"(?<![\w*\[]){re.escape(mark)}(?=\S)([^*~\n]+)(?<=\S){re.escape(mark)}(?![\w*])"
            )
            text = re.sub(pair, rf"[{tag}]\1[/{tag}]", text)
    return str(_converter(style).format(inert(text)))


def _blocks(post: Post, style: Style) -> Iterator[str]:
    markup, line_end = _MARKUP[style], "  \n" if style == "markdown" else "\n"
    yield markup.heading(defused(post.title))
    yield own_words(defused(post.own), style)
    yield markup.text(defused(post.narration.removeprefix(post.own).strip()))
    yield markup.text(defused(" ".join(post.gains)))
    dice = [line for block in post.rolls for line in (block.heading, *block.lines)]
    for at in range(0, len(dice), _ROLLS_IN_A_BLOCK):
        yield markup.folded("Rolls", dice[at : at + _ROLLS_IN_A_BLOCK])
    if post.overrides:
        yield markup.folded("Overrides", [defused(line) for line in post.overrides])
    if post.status:
        yield markup.quote(line_end.join(map(defused, post.status)))
    small = {"discord": "-# {}", "phpbb": "[size=85]{}[/size]"}.get(style, "{}")
    yield line_end.join(small.format(markup.text(line)) for line in post.seeds)


def _pieces(block: str, limit: int) -> list[str]:
    if _length(block) <= limit:
        return [block]
    lines = block.splitlines()
    return [
        piece
        for line in lines
        for piece in ([line] if _length(line) <= limit else textwrap.wrap(line, limit // 2))
    ]


def _length(text: str) -> int:
    """As browsers count: an emoji is two."""
    return len(text.encode("utf-16-le", "replace")) // 2


@cache
def _converter(style: Style) -> bbcode.Parser:
    unchanged = {"escape_html": False, "replace_links": False, "replace_cosmetic": False}
    parser = bbcode.Parser(newline="\n", install_defaults=False, **unchanged)
    write: Callable[[str, str, str, Style], str] = (
        _as_bbcode if isinstance(_MARKUP[style], BBCode) else _as_markdown
    )

    def formatter(tag: str, body: str, options: dict[str, str], *_: Any) -> str:
        return write(tag, body, options.get(tag, ""), style)

    for name in (*_LAYOUT, "hider", "spoiler"):
        parser.add_formatter(name, formatter, **unchanged)
    return parser


def _as_bbcode(tag: str, body: str, option: str, style: Style) -> str:
    if tag in ("hider", "spoiler"):
        tag = "quote" if style == "phpbb" else style
    if style == "phpbb" and tag in _NOT_IN_STOCK_PHPBB:
        return body
    option = f'"{option}"' if option and tag == "quote" else option
    return f"[{tag}{'=' * bool(option)}{option}]{body}[/{tag}]"


def _as_markdown(tag: str, body: str, option: str, style: Style) -> str:
    if tag in ("hider", "spoiler"):
        folded = f"<details><summary>{option or 'More'}</summary>\n\n{body}\n\n</details>\n\n"
        return f"{option} ||{body}||".strip() if style == "discord" else folded
    if tag == "quote":
        return "\n" + textwrap.indent(body.strip(), "> ", lambda line: True) + "\n\n"
    if tag == "url" and option:
        return f"[{body}]({option})"
    if tag == "img":
        return body if style == "discord" else f"![]({body})"
    mark = "__" if (tag, style) == ("u", "discord") else _EMPHASIS.get(tag, "")
    return re.sub(r"(?m)\S(?:.*\S)?", lambda line: f"{mark}{line[0]}{mark}", body)
