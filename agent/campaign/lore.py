"""A player's own world: read from their files, kept with the campaign, and recalled by its keys.

Lore reaches prompts and never the engine, so it can grant nothing.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize

from agent.campaign.log_entry_types import LoreEntry
from agent.campaign.lore_formats import MAX_CHARACTERS, TOO_MUCH, entries_in
from agent.campaign.lore_formats import MAX_FILE_BYTES as MAX_FILE_BYTES
from agent.model import token_estimate

Lore = tuple[LoreEntry, ...]
SUFFIXES = (".txt", ".md", ".json", ".lorebook", ".png", ".charx")
MAX_ENTRIES = 5_000
_SHORTEST = 40  # tokens; less of an entry than this is not worth sending
_CUT = "..."
# Chinese, Japanese and Thai put no spaces between words, so each character counts as one.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]|[^\W_\u0e00-\u0e7f\u3040-\u9fff]+")


def read(paths: Iterable[str | Path]) -> Lore:
    """The lore in some files. Any fault is a ValueError that names the file."""
    return parse((str(path), _bytes(path)) for path in paths)


def parse(files: Iterable[tuple[str, bytes]]) -> Lore:
    """The same, from each file's name and contents."""
    found: dict[LoreEntry, None] = {}
    for name, data in files:
        try:
            if len(data) > MAX_FILE_BYTES:
                raise ValueError(f"A file can hold {MAX_FILE_BYTES // 10**6} MB.")
            if not (entries := entries_in(name, data)):
                raise ValueError("It is empty, or no entry in it is enabled and has a key.")
            found |= dict.fromkeys(entries)
            if len(found) > MAX_ENTRIES:
                raise ValueError(f"A campaign's lore can hold {MAX_ENTRIES:,} entries.")
            if sum(map(_size, found)) > MAX_CHARACTERS:
                raise ValueError(TOO_MUCH)
        except ValueError as error:
            raise ValueError(f"Cannot use {name[:200]} as lore. {error}") from None
    return tuple(found)


def summary(lore: Lore) -> str:
    titles = [*dict.fromkeys(each.title or each.keys[0] for each in lore if each.keys)]
    about = f": {', '.join(titles[:8])}{' and more' * (len(titles) > 8)}" if titles else ""
    return f"Your lore has {len(lore):,} {'entry' if len(lore) == 1 else 'entries'}{about}."


def relevant(
    lore: Lore,
    text: str,
    tokens: int,
    *,
    player: str = "the player",
    fill: bool = False,
    known: Collection[str] = (),
) -> list[str]:
    """The lore that `text` calls for, a line for each entry, in at most so many tokens.

    `fill` spends what is left on the other entries. `known` are lines that need not come again.
    """
    wanted = [*called_for(lore, text), *(each for each in lore if each.always)]
    entries = dict.fromkeys([*_by_order(wanted), *_by_order(lore if fill else ())])
    sent = tuple(line.removesuffix(_CUT) for line in known)
    lines = [line for each in entries if not (line := worded(each, player)).startswith(sent)]
    return list(_within(lines, tokens))


def called_for(lore: Lore, text: str) -> list[LoreEntry]:
    """The entries whose keys are in the text. A rare key counts for more, and so does a title."""
    words = _words(text)
    hits = {each: [key for key in each.keys if _has(words, key)] for each in lore}
    spread = Counter(_key(key) for keys in hits.values() for key in keys)

    def weight(entry: LoreEntry) -> float:
        title = _key(entry.title)
        return sum(1 / spread[key] + (key in title) for key in map(_key, hits[entry]))

    found = [each for each, keys in hits.items() if keys and _secondary_keys_allow(each, words)]
    return sorted(found, key=weight, reverse=True)


def worded(entry: LoreEntry, player: str) -> str:
    line = f"{entry.title}: {entry.text}" if entry.title else entry.text
    return re.sub(r"(?i)\{\{user\}\}|<user>", lambda _: player, line)


def _by_order(entries: Iterable[LoreEntry]) -> list[LoreEntry]:
    return sorted(entries, key=lambda each: -each.order)


def _secondary_keys_allow(entry: LoreEntry, words: str) -> bool:
    found = [_has(words, key) for key in entry.secondary_keys]
    tests = {
        "any": any(found),
        "not-all": not all(found),
        "none": not any(found),
        "all": all(found),
    }
    return not found or tests[entry.logic]


def _within(lines: list[str], tokens: int) -> Iterator[str]:
    """One long entry may take only half of the budget while others are waiting."""
    share = max(tokens // 2, _SHORTEST)
    for place, line in enumerate(lines, 1):
        room = tokens if place == len(lines) else min(tokens, share)
        if token_estimate.tokens(line[: 4 * room]) > room:
            if room < _SHORTEST:
                return
            line = _shortened(line[: 4 * room], room)
        tokens -= token_estimate.tokens(line)
        yield line


def _shortened(line: str, tokens: int) -> str:
    while token_estimate.tokens(line + _CUT) > tokens:
        line = line[: len(line) * 9 // 10]
    end = max(line.rfind(". "), 0)
    return line[: end + 1] if end > len(line) // 2 else line + _CUT


def _has(words: str, key: str) -> bool:
    return not _key(key).isspace() and _key(key) in words


def _words(text: str) -> str:
    """Lower-case words between spaces. A final s is dropped, so that a plural matches."""
    words = _WORD.findall(normalize("NFC", text).casefold())
    return re.sub(r"(?<=\w{3})s(?= )", "", f" {' '.join(words)} ")


_key = lru_cache(maxsize=65_536)(_words)


def _size(entry: LoreEntry) -> int:
    return sum(
        len(part) + 3 for part in (entry.title, entry.text, *entry.keys, *entry.secondary_keys)
    )


def _bytes(path: str | Path) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except (OSError, RuntimeError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise ValueError(f"Cannot use {str(path)[:200]} as lore. {cause}.") from None
