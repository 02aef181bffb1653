"""A question's text, tidied, with each part struck out as it is read."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from agent.language import encoder
from agent.language.numbers import in_figures
from rules import content, engine

READ = "~"  # stands in for each character that has been read
_PUNCTUATION = str.maketrans("\u2212\u2013\u2014|\n", "--,,,", "'\u2019`")
_LETTERS = {"st": "s", "pe": "p", "en": "e", "ch": "c", "ag": "a", "lk": "l", "dx": "d"}
_OFTEN_MISSPELT = "aimed bleeding critical damage difficult formidable intermediate sneaking"


@cache
def vocabulary() -> dict[str, Any]:
    return content.read_toml(Path(__file__).with_name("vocabulary.toml"))


@cache
def filler() -> frozenset[str]:
    return frozenset(vocabulary()["filler"].split())


@lru_cache(maxsize=1024)
def pattern(source: str) -> re.Pattern[str]:
    """Whole words only, with each <name> opened out."""
    phrases = vocabulary()["phrases"]
    while name := re.search(r"<([a-z-]+)>", source):
        source = source.replace(name[0], f"(?:{phrases[name[1]]})")
    return re.compile(rf"(?:(?<!\w)|(?!\w))(?:{source})(?:(?!\w)|(?<!\w))")


class Text:
    def __init__(self, question: str, stats: Sequence[str]) -> None:
        self.whole = self.left = _with_stats_named(tidy(question), stats)

    def says(self, source: str) -> re.Match[str] | None:
        return pattern(source).search(self.whole)

    def take(self, source: str) -> list[re.Match[str]]:
        """Every match in what is still unread."""
        found = list(pattern(source).finditer(self.left))
        for each in found:
            self.strike(*each.span())
        return found

    def affirmed(self, source: str, *, skill: bool = False) -> Iterator[tuple[re.Match[str], bool]]:
        """Each match, and False if it is denied, as in 'not behind any cover'."""
        for found in self.take(source):
            yield found, not self._denies(*found.span(), skill)

    def _denies(self, start: int, end: int, is_skill: bool) -> bool:
        lead = "<not-learnt>" if is_skill else "<not>(?: <light>){0,4}"
        tail = "untrained|none" if is_skill else "none|gone|destroyed"
        before = pattern(f"{lead} $").search(self.whole[:start])
        after = pattern(f"<turns-out>(?:{tail})").match(self.left, end)
        if found := before or after:
            self.strike(*found.span())
        return bool(found)

    def strike(self, start: int, end: int) -> None:
        struck = re.sub(r"\S", READ, self.left[start:end])
        self.left = self.left[:start] + struck + self.left[end:]

    def clause_before(self, position: int) -> str:
        return re.split(r"[,.;?!] | (?:but|and|vs) ", self.whole[:position])[-1]

    def words_left(self) -> list[str]:
        plain = filler().union(vocabulary()["plain"].split())
        words = re.findall(r"[^\W\d_]{3,}", self.left)
        return [word[:40] for word in dict.fromkeys(words) if word not in plain]


def tidy(question: str) -> str:
    text = question.lower().translate(_PUNCTUATION)
    text = " ".join(re.sub(r"[^\w\s.,;:?!%+=/&()-]|_", " ", text).split())
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", in_figures(text))
    text = re.sub(r"(?<!no )(?<!the )(?<!which )\bone\b(?<!easy one)(?<!hard one)", "1", text)
    text = re.sub(r"\b(?:t|tier-?)(\d)\b", r"tier \1", text)
    text = re.sub(r"\b(\d)x\b", r"\1 times", text)
    text = re.sub(r"\b(plus|minus) (?=\d)", lambda sign: "+-"[sign[1] == "minus"], text)
    text = re.sub(
        r"\b(?:[speciald]\d\d?){2,}\b", lambda run: re.sub(r"(?<=\d)(?=\D)", " ", run[0]), text
    )
    text = re.sub(r"(?<=[a-z]{2})(?=\d)|(?<=\d)(?!mm\b|th\b|[nr]d\b)(?=[a-z]{2}|m\b)", " ", text)
    text = re.sub(r"(?<=[a-z]{2})-(?=\d+ [a-z])(?!\d+ (?:for|from))|(?<=\d)-(?=[a-z])", " ", text)
    text = re.sub(r"[a-z]{6,}", lambda word: _respelt(word[0]), text)
    for name, source in vocabulary()["spellings"].items():
        text = pattern(source).sub(name, text)
    return text


@lru_cache(maxsize=1024)
def _respelt(word: str) -> str:
    terms = _OFTEN_MISSPELT.split()
    for rules in engine.RULE_SETS.values():
        terms += [*rules.CREATION.stats, *rules.CREATION.skills]
    close = get_close_matches(word, [t for t in terms if abs(len(t) - len(word)) < 2], 1, 0.85)
    if not close or word.startswith(close[0][:-1]):
        return word
    model = encoder.load()
    return word if model and model.knows(word) else close[0]  # "speaking" is not "sneaking"


def _with_stats_named(text: str, stats: Sequence[str]) -> str:
    """'S6 E7', '5/7/6/4/5/8/5', 'all 5s' and 'str and agi both 7', as names and numbers."""
    initials = {stat[0]: stat for stat in stats}

    def named(found: re.Match[str]) -> str:
        letter, gap, score = found.groups()
        beside = re.search(r"\b[specl] ?\d", text[max(0, found.start() - 6) : found.end() + 6])
        is_english = (letter in "ai" and gap == " " and not beside) or found[0] in ("d6", "d20")
        stat = initials.get(_LETTERS.get(letter, letter))
        return f"{stat}={score}" if stat and not is_english else found[0]

    def row(found: re.Match[str]) -> str:
        return " ".join(map("{}={}".format, stats, re.findall(r"\d+", found[0])))

    letters, name = "|".join((*_LETTERS, *initials)), "|".join(stats)
    text = re.sub(rf"(?<![\w.])({letters})([ :=]*)(\d\d?)\b(?!\.\d)", named, text)
    text = re.sub(rf"(?<![\d=])\d\d?(?:(?:, ?|[ /-]| / )\d\d?){{{len(stats) - 1}}}\b", row, text)
    both = rf"(?<!\d )({name}) (?:and|&) ({name}) (?:are )?(?:both|at) (?:at )?(\d+)"
    text = re.sub(both, r"\1=\3 \2=\3", text)
    text = re.sub(rf"\b(\d+) in (?:both )?({name}) and ({name})", r"\2=\1 \3=\1", text)
    rest = r"\b(?:all(?: stats)?|rest|everything(?: else)?) (?:(?:is|are|at) )?(\d\d?)s?"
    rest += r"(?= ?[,.;]|$| and| with)"
    if found := re.search(rf"{rest}|\b(\d\d?)s? (?:in everything|across the board)", text):
        others = [s for s in stats if not re.search(rf"{s}\W+\d|\d {s}", text)]
        text = text.replace(found[0], " ".join(f"{s}={found[1] or found[2]}" for s in others))
    return text
