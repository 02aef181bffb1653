"""Every command at a table, and its help."""

import tomllib
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

from agent.table import name_lookup
from agent.table.command_draft import TableDraft
from agent.table.commands import (
    checks,
    order_corrections,
    overrides,
    publishing,
    rounds,
    scene_setup,
)
from agent.table.status_board import board
from rules.base_types import Refused

Handler = Callable[[TableDraft, str], str]


def help_(draft: TableDraft, text: str) -> str:
    pages = _pages()
    if text:
        page = pages[_command(text.split()[0])]
        return f"{page['usage']}\n\n{page['about']} {page.get('more', '')}".strip()
    width, lines, group = max(len(page["usage"]) for page in pages.values()), [], ""
    for page in pages.values():
        if page["group"] != group:
            lines.append(f"\n{(group := page['group'])}")
        lines.append(f"  {page['usage']:{width}}  {page['about']}")
    return "\n".join([*lines, "\n`help COMMAND` says more, with examples."]).strip()


HANDLERS: dict[str, Handler] = {
    "add": scene_setup.add,
    "read": scene_setup.read,
    "hide": overrides.hide,
    "unhide": overrides.unhide,
    "foe": scene_setup.foe,
    "npc": scene_setup.npc,
    "item": scene_setup.item,
    "place": scene_setup.place,
    "move": scene_setup.move,
    "fight": rounds.fight,
    "post": rounds.post,
    "correct": order_corrections.correct,
    "yes": order_corrections.yes,
    "absent": rounds.absent,
    "default": rounds.default,
    "advance": rounds.advance,
    "dice": rounds.dice,
    "trigger": rounds.trigger,
    "cancel": rounds.cancel,
    "resolve": rounds.resolve,
    "check": checks.check,
    "roll": checks.roll,
    "rest": scene_setup.rest,
    "set": overrides.set_,
    "give": overrides.give,
    "take": overrides.take,
    "loot": overrides.loot,
    "remove": scene_setup.remove,
    "house": overrides.house,
    "undo": rounds.undo,
    "ruling": publishing.ruling,
    "draft": publishing.preview,
    "narrate": publishing.narrate,
    "retell": publishing.retell,
    "publish": publishing.publish,
    "scene": publishing.scene,
    "status": lambda draft, _: board(draft).text,
    "sheet": scene_setup.sheet,
    "rolls": publishing.rolls,
    "rule": publishing.rule,
    "help": help_,
    "quit": lambda draft, _: "",
}
_ALIASES = {
    "": "status", "look": "status", "board": "status", "party": "sheet", "?": "help",
    "exit": "quit", "foes": "foe", "items": "item", "places": "place", "rulings": "ruling",
    "reveal": "scene", "preview": "draft", "edit": "post",
}  # fmt: skip


def split(draft: TableDraft, line: str) -> tuple[str, str]:
    """A line's command and the rest of it. One that begins with a name is a post."""
    first, rest = [*line.split(maxsplit=1), "", ""][:2]
    word = first.lower().lstrip("/").rstrip(":")
    speaker, colon, _ = line.partition(":")
    named = colon and len(speaker) < 60 and name_lookup.candidates(draft.state, speaker)
    is_command = word in HANDLERS or word in _ALIASES
    if named or (not is_command and name_lookup.candidates(draft.state, first.partition(":")[0])):
        return "post", line
    if colon and not is_command and len(speaker.split()) < 4:
        name_lookup.character(draft.state, speaker)
    return _command(word), rest


def _command(word: str) -> str:
    word = word.lower().lstrip("/")
    if (name := _ALIASES.get(word, word)) not in HANDLERS:
        near = "".join(
            f" Did you mean `{each}`?" for each in get_close_matches(word[:40], HANDLERS, 1)
        )
        raise Refused(
            "no-command",
            f"{word[:40]!r} is not a command or a character.{near or ' Try `help`.'}",
        )
    return name


@cache
def _pages() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("help.toml").read_text(encoding="utf-8"))
