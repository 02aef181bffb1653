"""'S6 E7', '5/7/6/4/5/8/5', 'all 5s' and 'str and agi both 7', as names and numbers."""

import re
from collections.abc import Sequence

from agent.desk.reading.lexicon import lexicon, phrase, whole


def spell_out_stats(text: str, stats: Sequence[str]) -> str:
    text = re.sub(r"\b(?:[speciald]\d\d?){2,}\b", _spaced, text)
    text = _letters_first(text, stats)
    text = re.sub(r"\b(all|rest|else|others?|straight)((?: \w+){0,2}? \d\d?)s\b", r"\1\2", text)
    text = _numbers_first(text, stats)
    return _the_rest(_shared(_rows(text, stats)), stats)


def _spaced(run: re.Match[str]) -> str:
    """'p6a7' as 'p6 a7'."""
    return re.sub(r"(\d)(?=\D)", r"\1 ", run[0])


def _letters_first(text: str, stats: Sequence[str]) -> str:
    """'s6', 'ag: 7'. 'a 7' and 'in 3' are English unless another stat stands beside them."""

    def spelt(found: re.Match[str]) -> str:
        short, gap, score = found.groups()
        after_one = phrase(r"\b<sure-stat> ?\d\d?,? $").search(text[: found.start()])
        before_one = phrase(r",? <sure-stat> ?\d\d?\b").match(text, found.end())
        is_english = _is_word(short, gap) and not (after_one or before_one)
        return found[0] if is_english else _score(short, score, stats) or found[0]

    shorts = "|".join(lexicon().short_stats)
    return re.sub(rf"(?<![\w.])({shorts})([ :=]*)(\d\d?)(?![\w.]\d|\w)", spelt, text)


def _numbers_first(text: str, stats: Sequence[str]) -> str:
    """'6s', '7 ag'."""

    def spelt(found: re.Match[str]) -> str:
        score, gap, short = (each for each in found.groups() if each is not None)
        return found[0] if _is_word(short, gap) else _score(short, score, stats) or found[0]

    shorts = "|".join(lexicon().short_stats)
    pattern = rf"(?<![\w.+-])(\d\d?)( ?)({shorts})\b(?! ?\d)|\b(\d\d?)()({shorts})\b"
    return re.sub(pattern, spelt, text)


def _is_word(short: str, gap: str) -> bool:
    return short in ("a", "i", "in") and gap == " "


def _score(short: str, score: str, stats: Sequence[str]) -> str:
    stat, is_die = lexicon().short_stats[short], f"{short}{score}" in ("d6", "d20")
    return f"{stat}={score}" if stat in stats and not is_die else ""


def _rows(text: str, stats: Sequence[str]) -> str:
    """One number for each stat, in the sheet's order."""

    def spelt(row: re.Match[str]) -> str:
        pairs = zip(stats, re.findall(r"\d+", row[0]), strict=True)
        return " ".join(f"{stat}={score}" for stat, score in pairs)

    return re.sub(
        rf"(?<![\d=])\d\d?(?:(?:, ?|[ /-]| / )\d\d?){{{len(stats) - 1}}}(?!\d)", spelt, text
    )


def _shared(text: str) -> str:
    """'str and agi both 7', '7 in str and agi'."""
    both = phrase(r"(?<!\d )\b(<stat>) ?(?:and|&) ?(<stat>) (?:are )?(?:both|at) (?:at )?(\d+)")
    in_both = phrase(r"\b(\d+) in (?:both )?(<stat>) and (<stat>)\b")
    return in_both.sub(r"\2=\1 \3=\1", both.sub(r"\1=\3 \2=\3", text))


def _the_rest(text: str, stats: Sequence[str]) -> str:
    """'all 5', 'everything else is 5'."""
    if not (found := phrase(r"\b<the-rest> (\d\d?)\b(?! ?<not-scores>)").search(text)):
        return text
    others, names = text.replace(found[0], ","), lexicon().stats
    given = {
        s for s in stats if whole(rf"(?:{names[s]})(?=\W*\d)|(?<=\d )(?:{names[s]})").search(others)
    }
    filled = " ".join(f"{stat}={found[1]}" for stat in stats if stat not in given)
    return text.replace(found[0], f", {filled},", 1)
