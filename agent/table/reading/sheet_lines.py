"""Cutting a pasted sheet into lines, each under the heading that it belongs to."""

import html
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from agent.language.inflection import wordlist
from agent.language.markup import untagged

PROSE = ("background", "prose")
_ANY = "|".join(f"(?P<{n}>{p})" for n, p in wordlist("sheets")["headings"].items())
_HEADING = f"(?:{_ANY})".replace("\n", "") + r"(?: ?(?:/|and|&|\+) ?[a-z]{3,12})?(?: ?\([^)]*\))?"
# A heading ends in a colon, a dash or its line. After other words, only in a colon.
_AT_START = re.compile(rf"(?i){_HEADING}(?:\s*(?:[:=|\t]+|-+(?=\s|$)|\.\.+|\W*$)|[ .]*(?=\d))")
_BARE = re.compile(r"(?im)^(name|skills|perks|gear|equipment) +(?!\W|\d|(?:is|are|and)\b)")
_INLINE = re.compile(rf"(?i)(?:(?<=[.,;|/)\d]) |\s\s|(?<=[|;])){_HEADING} ?[:=]")
_TIERED = re.compile(r"(?im)^\W*(?:skills )?\(?(?:level|rank|tier|at)? ?\+?(\d)\)?(?: skills)?:")
_BULLET = re.compile(r"^(?:[^\w.\"'(\[]|\.(?!\d)|_|\d{1,2}[.)]\s)+")
_PLAIN = str.maketrans("\u2013\u2014\u2212\u2018\u2019\u201c\u201d\u00d7", "---''\"\"x")
_LAYOUT = (
    (r"\[/?(?:quote|row|code)\b[^\]\n]*\]|</?(?:br|p|li|tr|div)\b[^>\n]*>", "\n"),
    (r"\[/(?:td|th|cell)\]|</t[dh]>", " | "),
    (r"\[(?:hider|spoiler)=\"?([^\]\n\"]{1,40})\"?\]", r"\n\1\n"),
    (r"</?[a-z][^>\n]{0,80}>|~~[^~\n]*~~", ""),
    (r"(?<!\w)\((\w)\)(?=[a-z]{3})", r"\1"),  # (S)trength
)


class SheetLine(NamedTuple):
    section: str  # a key of the headings, 'unknown' under any other, or else empty
    text: str  # without its heading
    source: str
    headed: bool  # the heading is on this line


def sheet_lines(sheet: str) -> Iterator[SheetLine]:
    text = unicodedata.normalize("NFKC", html.unescape(sheet)).translate(_PLAIN)
    for pattern, instead in _LAYOUT:
        text = re.sub(f"(?i){pattern}", instead, text)
    text, section, awaits_value = _TIERED.sub(r"Skills: \1:", untagged(text)), "", False
    text = _BARE.sub(r"\1: ", text)
    for heading_for, words in wordlist("sheets")["prose"].items() if text.count(":") < 3 else ():
        text = re.sub(rf"(?i)\b(?:{words})\b(?!:)", f"\n{heading_for}: ", text, count=1)
    for raw in text.splitlines()[:600]:
        line = _BULLET.sub("", raw[:1500]).strip(" \t|")
        while re.search(r"\w", line):
            heading = _AT_START.match(line)
            if heading and section in PROSE and re.fullmatch(r"[\w ]+?\d+ [a-z].*", line):
                heading = None  # "Level 5 was his clinic"
            goes_on = awaits_value or section in (*PROSE, "skills", "gear", "stats")
            unknown = "unknown" if re.match(r"[^\W\d][\w '/&-]{0,24}:", line) else ""
            name = str(heading.lastgroup) if heading else section if goes_on else unknown
            start = heading.end() if heading else 0
            end = following.start() if (following := _INLINE.search(line, start)) else len(line)
            body = line[start:end].strip(" \t|,;")
            yield SheetLine(name, body, line[:end].strip(" \t|,;"), bool(heading))
            # A figure such as "Caps: 60" does not end the list of gear that it is part of.
            if not (section in ("gear", "skills") and name in ("caps", "level") and body):
                section = name
            awaits_value, line = not body, line[end:].strip(" |;")
