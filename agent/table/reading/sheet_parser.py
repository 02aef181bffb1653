"""From pasted text to a preview of each character in it. What is legal is for the engine."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from agent.language.inflection import wordlist
from agent.language.numbers import in_figures
from agent.table.reading.sheet_lines import PROSE, SheetLine, sheet_lines
from agent.table.reading.sheet_lists import gear_fields, skill_fields
from agent.table.reading.sheet_stats import stats_by_line
from agent.table.sheet_preview import SheetField, SheetPreview, from_fields
from rules.engine import State

_NO_NAME = re.compile(r"(?i)\b(?:sheet|character|application|profile|cs|here|hi|hello|hey)\b|\d")
_AFTER_A_NAME = (
    r"[,(\[|;:=]|(?<=\w{3})(?<!Mrs)(?<!Sgt)(?<!Cpl)\.\s|\s[-/]+\s|\s{3}|\t"
    r"|(?i:\b(?:S\.?P\.?E\.?C\.?I|str(?:ength)?\b|S\W*\d|a\.?k\.?a\b))"
)
_FIGURE = r"(?i)(?:^|[,|;.(-] *|\d +)(level|lvl|xp|hp|caps)\.? ?(\d.*?)(?=[,|;]|$)"
_FIGURE_FIRST = r"(?i)(?<![\w/])(\d[\d/,]*) ?(?:bottle ?)?(xp|hp|caps)\b"


def read_sheets(text: str, state: State) -> list[SheetPreview]:
    lines, creation = list(sheet_lines(text)), state.rules.CREATION
    stats = list(stats_by_line(lines, creation.stats, bought=creation.points is not None))
    cuts, seen, last = [0], set[str](), 0
    for at in (n for n, found in enumerate(stats) if found):
        # Another sheet begins at the last name before the stats begin again.
        is_whole = len(seen) == len(creation.stats)
        if is_whole and (named := _names(lines, range(at, last, -1), state)):
            cuts, seen = [*cuts, named[0]], set()
        seen, last = seen | {each.name for each in stats[at]}, at
    return [_read(lines[a:b], stats[a:b], state) for a, b in pairwise([*cuts, len(lines)])]


def _read(lines: list[SheetLine], stats: list[list[SheetField]], state: State) -> SheetPreview:
    named, fields, unused = _names(lines, range(len(lines)), state)[:1], [], []
    for at, (line, found) in enumerate(zip(lines, stats, strict=True)):
        if at in named:
            name = _name_in(line.text)
            is_plain = all(word[0].isupper() or len(word) < 4 for word in name.split())
            is_sure = (line.section == "name" or not at) and (is_plain or " " not in name)
            name = name.title() if name.islower() else name  # or prose would call them "the mae"
            doubt = "" if is_sure else f"The name is not clear, and is read as {name}."
            found = [SheetField(name="name", value=name, source=line.source, doubt=doubt), *found]
        read = [*found, *(_figures(line) if found else _line_fields(line, state))]
        fields += read
        unused += [line.source] if line.text and not read else []
    return from_fields(fields, unused, state)


def _line_fields(line: SheetLine, state: State) -> Iterator[SheetField]:
    section, text, source = line.section, line.text, line.source
    if section == "background" and text:
        yield SheetField(name=section, value=text, source=source)
    elif section == "pronoun":
        said, known = re.split(r"\W+", text.lower())[0], wordlist("sheets")["names"]["pronouns"]
        fitting = (pronoun for pronoun in known if said in known[pronoun].split())
        yield from (SheetField(name=section, value=each, source=source) for each in fitting)
    elif section == "origin" and "vault" in text.lower():
        yield SheetField(name=section, value="vault", source=source)
    elif section in ("level", "xp", "caps", "hp"):
        yield from (*_figure(section, text, source), *_figures(line))
    elif text and section not in (*PROSE, "other", "origin"):
        read = {"skills": list(skill_fields(text, state)), "gear": list(gear_fields(text, state))}
        known = {name: sum(bool(each.value) for each in read[name]) for name in read}
        best, figures = max(known, key=known.__getitem__), list(_figures(line))
        # Away from its own heading, a line counts only if most of it is skills or gear.
        if section in read and (line.headed or known[section] or not (known[best] or figures)):
            yield from read[section] or [SheetField(name="item")] * (section == "gear")
        elif known[best] * 2 > len(read[best]):
            yield from read[best]
        elif known[best]:
            doubt = f"This may be gear or skills, but has no such heading: {source[:60]}"
            yield SheetField(name="line", source=source, doubt=doubt)
        yield from figures if section != "gear" or not known["gear"] else ()


def _figures(line: SheetLine) -> Iterator[SheetField]:
    """As in 'Mae, level 2' or '60 caps'."""
    text = "" if line.section in (*PROSE, "unknown") else line.text
    found = [*re.findall(_FIGURE, text), *(each[::-1] for each in re.findall(_FIGURE_FIRST, text))]
    for name, figure in found:
        yield from _figure(name.lower().replace("lvl", "level"), figure, line.source)


def _figure(name: str, text: str, source: str) -> Iterator[SheetField]:
    text = re.sub(r"(?<=\d),(?=\d{3})|^[^=,;|]*[+x*][^=,;|]*= ?(?=\d)", "", in_figures(text))
    text = re.sub(r"(?i)^(?:none|broke)", "0", text)
    if found := re.match(r"(?i)\W{0,3}(\d{1,9})(?: ?(?:/|of|out of) ?(\d{1,4}))?", text):
        value = f"{found[1]}/{found[2]}" if name == "hp" and found[2] else str(int(found[1]))
        yield SheetField(name=name, value=value, number=int(found[1]), source=source)


def _names(lines: Sequence[SheetLine], among: range, state: State) -> list[int]:
    """The lines headed Name, or else those that could be nothing else."""

    def is_likely(line: SheetLine) -> bool:
        name = _name_in(line.text)
        if line.headed or line.section == "unknown" or not 0 < len(name.split()) < 6:
            return False
        listing = (*skill_fields(name, state), *gear_fields(name, state))
        is_other = name.lower() in state.rules.CREATION.stats or any(each.id for each in listing)
        return len(name) > 1 and not is_other and not _NO_NAME.search(name)

    headed = [n for n in among if lines[n].section == "name" and lines[n].text]
    return headed or [n for n in among[:6] if is_likely(lines[n])]


def _name_in(text: str) -> str:
    return " ".join(re.sub(r"[^\w\"')]+$", "", re.split(_AFTER_A_NAME, text)[0]).split())
