"""From pasted text to a preview of each character in it. What is legal is for the engine."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from agent.language.inflection import wordlist
from agent.table.reading.sheet_lines import PROSE, SheetLine, sheet_lines
from agent.table.reading.sheet_lists import gear_fields, skill_fields
from agent.table.reading.sheet_stats import amounts, stats_by_line
from agent.table.sheet_preview import SheetField, SheetPreview, from_fields
from rules.engine import State

_NO_NAME = re.compile(
    r"(?i)\b(?:sheet|character|application|profile|cs|here|hi|hello|hey)\b|\d|^.?$"
)
_AFTER_A_NAME = (
    r"[,(\[|;:=]|(?<=\w{3})(?<!Mrs)(?<!Sgt)(?<!Cpl)\.(?:\s|$)|\s[-/]+\s|\s{3}|\t|\s[^\w\"']*$"
    r"|(?i:\b(?:S\.?P\.?E\.?C\.?I|str(?:ength)?\b|S\W*\d|a\.?k\.?a\b))"
)


def read_sheets(text: str, state: State) -> list[SheetPreview]:
    lines, creation = list(sheet_lines(text)), state.rules.CREATION
    stats = list(stats_by_line(lines, creation.stats, bought=creation.points is not None))
    cuts, seen, last = [0], set[str](), 0
    for at in (n for n, found in enumerate(stats) if found):
        # Another sheet begins at the last name before the stats begin again.
        if len(seen) == len(creation.stats) and (named := _names(lines, range(at, last, -1))):
            cuts, seen = [*cuts, named[0]], set()
        seen, last = seen | {each.name for each in stats[at]}, at
    return [_read(lines[a:b], stats[a:b], state) for a, b in pairwise([*cuts, len(lines)])]


def _read(lines: list[SheetLine], stats: list[list[SheetField]], state: State) -> SheetPreview:
    named, fields, unused = _names(lines, range(len(lines)))[:1], [], []
    for at, (line, found) in enumerate(zip(lines, stats, strict=True)):
        if at in named:
            name = _name_in(line.text)
            is_plain = " " not in name or not re.search(r"\b[a-z]{4}", name)
            name = name.title() if name.islower() else name  # or prose would call them "the mae"
            is_sure = is_plain and (line.section == "name" or not at)
            doubt = "" if is_sure else f"The name is not clear, and is read as {name}."
            found = [SheetField(name="name", value=name, source=line.source, doubt=doubt), *found]
        figures, rest = amounts(line)
        read = [*(found or _line_fields(line._replace(text=rest), state)), *figures]
        fields += read
        unused += [line.source] if line.text and not read else []
    return from_fields(fields, unused, state)


def _line_fields(line: SheetLine, state: State) -> Iterator[SheetField]:
    section, text, source = line.section, line.text, line.source
    if section == "background" and re.search(r"\w", text):
        yield SheetField(name=section, value=text, source=source)
    elif section in ("pronoun", "origin"):
        known = wordlist("sheets")["names"][section]
        fitting = (each for each in known if re.search(f"(?i){known[each]}", text))
        yield from (SheetField(name=section, value=each, source=source) for each in fitting)
    elif text and section not in (*PROSE, "other"):
        read = {"skills": list(skill_fields(text, state)), "gear": list(gear_fields(text, state))}
        known = {name: sum(bool(each.value) for each in read[name]) for name in read}
        best = max(known, key=known.__getitem__)
        # Away from its own heading, a line counts only if most of it is skills or gear.
        if section in read and (line.headed or known[section] or not known[best]):
            yield from read[section] or [SheetField(name="item")] * (section == "gear")
        elif known[best] * 2 > len(read[best]):
            yield from read[best]
        elif known[best]:
            doubt = f"This may be gear or skills, but has no such heading: {source[:60]}"
            yield SheetField(name="line", source=source, doubt=doubt)


def _names(lines: Sequence[SheetLine], among: range) -> list[int]:
    """The lines headed Name, or else the nearest that have no heading and could be one."""
    headed = [n for n in among if lines[n].section == "name" and lines[n].text]
    bare = {n: _name_in(lines[n].text) for n in among[:6] if not lines[n].headed}
    short = (n for n in bare if len(bare[n].split()) < 6 and f"{bare[n]}:" not in lines[n].text)
    return headed or [n for n in short if not _NO_NAME.search(bare[n])]


def _name_in(text: str) -> str:
    return " ".join(re.split(_AFTER_A_NAME, text)[0].split())
