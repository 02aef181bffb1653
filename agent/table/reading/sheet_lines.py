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
_INLINE = re.compile(rf"(?i)(?:(?<=[.,;|/)\d]) |\s\s|(?<=[|;]))(?={_HEADING} ?[:=])")
_BARE = re.compile(r"(?im)^(name|skills|perks|gear|equipment) +(?!\W|\d|(?:is|are|and)\b)")
_TIERED = re.compile(r"(?im)^\W*(?:skills )?\(?(?:level|rank|tier|at)? ?\+?(\d)\)?(?: skills)?:")
_BULLET = re.compile(r"^(?:[^\w.\"'(\[]|\.(?!\d)|_|\d{1,2}[.)]\s)+")
_PLAIN = str.maketrans("\u2013\u2014\u2212\u2018\u2019\u201c\u201d\u00d7", "---''\"\"x")


class SheetLine(NamedTuple):
    section: str  # a key of the headings, or else empty
    text: str  # without its heading
    source: str
    headed: bool  # the heading is on this line


def sheet_lines(sheet: str) -> Iterator[SheetLine]:
    text = unicodedata.normalize("NFKC", html.unescape(sheet)).translate(_PLAIN)
    text = re.sub(r"(?i)\[/(?:td|th|cell)\]|</t[dh]>", " | ", text)
    text = re.sub(r"(?i)\[/?(?:quote|row)\b[^\]\n]*\]|</?(?:br|p|li|tr)\b[^>\n]*>", "\n", text)
    text = re.sub(r"(?i)\[(?:hider|spoiler)=\"?([^\]\n\"]{1,40})\"?\]", r"\n\1\n", text)
    text = untagged(re.sub(r"</?[a-z][^>\n]{0,80}>|~~[^~\n]*~~", "", text))
    text = re.sub(r"(?<=[A-Za-z:])\n+(?=\d+ *(?:\n|$))", " ", text)  # a figure below its label
    text = _BARE.sub(r"\1: ", _TIERED.sub(r"Skills: \1:", text))
    for heading_for, words in wordlist("sheets")["prose"].items() if text.count(":") < 3 else ():
        text = re.sub(rf"(?i)\b(?:{words})\b(?!:)", f"\n{heading_for}: ", text, count=1)
    section, goes_on = "", False
    for raw in text.splitlines()[:600]:
        for line in _INLINE.sub("\n", _BULLET.sub("", raw[:1500])).split("\n"):
            if not re.search(r"\w", source := line.strip(" \t|,;")):
                continue
            heading = _AT_START.match(source)
            body = source[heading.end() if heading else 0 :].strip(" \t|,;")
            section = str(heading.lastgroup) if heading else section if goes_on else ""
            goes_on = not body or section in (*PROSE, "skills", "gear", "stats")
            yield SheetLine(section, body, source, bool(heading))
