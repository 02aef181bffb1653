"""Reading a sheet's figures: 'STR 5', 'Perception: 5 + 2 = 7', a row of scores, or '60 caps'."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz

from agent.language.inflection import wordlist
from agent.language.numbers import in_figures
from agent.table.reading.sheet_lines import PROSE, SheetLine
from agent.table.sheet_preview import SheetField

_LABELLED = re.compile(
    r"(?i)(?<![a-z'])(?!an? [.\d]+\w* [a-z]{2})(?P<label>[a-z]{1,14})"
    r"(?:\s?[(\[][a-z ]{1,14}[)\]])?[\s:=|.(\[)\]>~-]{0,30}"
    r"(?P<base>\d{1,2})(?![\d%])(?:\s?/\s?1[02]\b(?!/))?"
    r"(?:(?:\s?(?:\([^)]{0,20}\))?\s?\(?[+-]\s?\d\)?[a-z ()]{0,14}?){0,3}"
    r"\s?(?:=>?|-+>|\u2192)\s?(?P<total>\d{1,2})|(?P<change>\s?\+\s?\d|-\d)(?![\d/])"
    r"|\s?[(\[](?:[a-z]+:? )?(?P<bracket>[+-]?\s?\d{1,2})[^)\]]{0,30}[)\]])?"
)
_FIGURE_FIRST = re.compile(r"(?i)(?<![\w/])(?P<base>\d{1,2})[ :-]{0,3}(?P<label>[a-z]{1,14})\b")
_AMOUNT = r"(?:[^=,;|\n]*[+x*][^=,;|\n]*= ?)?(\d{1,9})(?: ?(?:/|of|out of) ?(\d{1,4}))?"


def stats_by_line(
    lines: Sequence[SheetLine], stats: Sequence[str], *, bought: bool
) -> Iterator[list[SheetField]]:
    """Where stats are not `bought` with points, a figure in brackets is a dice modifier."""
    order, row = [*stats], r"[ \t/,|.-]{1,12}".join([r"(\d{1,2})(?: ?\([+-]?\d\))?"] * len(stats))
    for line in lines:
        text = re.sub(r"\((\w)\)(?=[a-z]{3})", r"\1", in_figures(line.text))  # (S)trength
        named = [_stat_named(word, stats) for word in re.findall("[A-Za-z]+", text)]
        if set(stats) <= set(named):
            order = list(dict.fromkeys(filter(None, named)))
        pattern = _FIGURE_FIRST if text[:1].isdecimal() else _LABELLED
        found = [(m, s) for m in pattern.finditer(text) if (s := _stat_named(m["label"], stats))]
        if line.section in PROSE and len(named) > 2 * len(found):  # "out of luck 3 years ago"
            yield []
        elif len(found) < 3 and (m := re.search(rf"(?<![\d/]){row}(?!.?\d)", text)):
            yield [_field(s, [int(n)], m[0]) for s, n in zip(order, m.groups(), strict=True)]
        else:
            is_listed = found[2:] or (found and not re.search(r"\w\w", text[: found[0][0].start()]))
            yield [_field(s, _readings(m.groupdict(), bought), m[0]) for m, s in found if is_listed]


def amounts(line: SheetLine) -> tuple[list[SheetField], str]:
    """Level, XP, HP and caps, and the rest of the line. In prose, they need their own line."""
    text, found = re.sub(r"(?<=\d),(?=\d{3})", "", in_figures(line.text)), []
    for name, label in wordlist("sheets")["amounts"].items():
        labelled = rf"(?i)(?<![^,|;.(\d-]) *{label}(?: \(\w+\))?[\Wx]*?{_AMOUNT}[^,;|.\d]*"
        first = re.search(rf"(?i)(?<![\w/]){_AMOUNT} ?x? ?{label}\b", text)
        match = re.search(labelled, text) or (first if name != "level" else None)
        if match and (line.section not in PROSE or re.match(rf"(?i){label}(?::|\W*\d+$)", text)):
            value = f"{match[1]}/{match[2]}" if name == "hp" and match[2] else str(int(match[1]))
            found += [SheetField(name=name, value=value, number=int(match[1]), source=line.source)]
            text = text.replace(match[0], ",", 1)
    return found, text if found else line.text


def _stat_named(word: str, stats: Sequence[str]) -> str | None:
    word = re.sub(r"^(l)u?c?k$|^(ch)r$|^(ag)l$|^(d)x$", r"\1\2\3\4", word.lower())
    return next((s for s in stats if s.startswith(word) or fuzz.ratio(s, word) > 80), None)


def _readings(parts: dict[str, str], bought: bool) -> list[int]:
    base, extra = int(parts["base"]), (parts.get("change") or parts.get("bracket") or "")
    if not (extra and bought):
        return [int(parts.get("total") or base)]
    number = int(extra.replace(" ", ""))
    if extra.strip()[0] not in "+-":
        return [base, number]
    # Each stat starts at 5, so "8 (+3)" has its change in it already, and "5 (+3)" has not.
    if parts.get("change") or base == 5:
        return [base + number]
    return [base] if base - number == 5 else [base + number, base]


def _field(stat: str, readings: list[int], source: str) -> SheetField:
    score, other = readings[0], readings[-1]
    return SheetField(name=stat, value=str(score), number=score, other=other, source=source)
