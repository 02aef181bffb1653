"""A question's text, tidied, with each part struck out by tildes as it is read."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path

from agent.language import encoder
from agent.language.numbers import in_figures
from rules import content, engine

_PUNCTUATION = str.maketrans("\u2212\u2013\u2014|\n", "--,,,", "'\u2019`")
_LETTERS = {"st": "s", "pe": "p", "en": "e", "ch": "c", "ag": "a", "lk": "l", "dx": "d"}
VOCABULARY = content.read_toml(Path(__file__).with_name("vocabulary.toml"))
FILLER = frozenset(VOCABULARY["filler"].split())
_PHRASES = VOCABULARY["phrases"] | {ask: row[0] for ask, row in VOCABULARY["asks"].items()}
_SHEETS = [each.CREATION for each in engine.RULE_SETS.values()]
_TERMS = VOCABULARY["misspelt"].split() + [t for s in _SHEETS for t in (*s.stats, *s.skills)]


@lru_cache(maxsize=1024)
def pattern(source: str) -> re.Pattern[str]:
    """Whole words only, with each <name> opened out."""
    while name := re.search(r"(?<!\?P)<([a-z-]+)>", source):
        source = f"{source[: name.start()]}(?:{_PHRASES[name[1]]}){source[name.end() :]}"
    return re.compile(rf"(?:(?<!\w)|(?!\w))(?:{source})(?:(?!\w)|(?<!\w))")


class Text:
    def __init__(self, question: str, stats: Sequence[str]) -> None:
        self.whole = self.left = _with_stats_named(tidy(question), stats)

    def says(self, source: str) -> re.Match[str] | None:
        return pattern(source).search(self.whole)

    def meets(self, needs: str, facts: set[str]) -> bool:
        """The vocabulary says how needs are written."""

        def holds(fact: str) -> bool:
            if fact.startswith("!"):
                return not holds(fact[1:])
            if fact in VOCABULARY["facts"]:
                return self.meets(VOCABULARY["facts"][fact], facts)
            return bool(self.says(fact)) if fact.startswith("<") else fact in facts

        return all(any(map(holds, need.split("|"))) for need in needs.split())

    def take(self, source: str) -> list[re.Match[str]]:
        """Every match in what is still unread."""
        found = list(pattern(source).finditer(self.left))
        for each in found:
            self.strike(*each.span())
        return found

    def affirmed(self, source: str, *, skill: bool = False) -> Iterator[tuple[re.Match[str], bool]]:
        """Each match, and False if it is denied, as in 'not behind any cover'."""
        lead = "<not-learnt>" if skill else "<not>(?: <light>){0,4}"
        tail = "untrained|none" if skill else "none|gone|destroyed"
        for found in self.take(source):
            denial = pattern(f"{lead} $").search(self.whole[: found.start()])
            denial = denial or pattern(f"<turns-out>(?:{tail})").match(self.left, found.end())
            is_counted = any(map(str.isdigit, found.groupdict().values()))  # 'none of the 3 shots'
            if denial and not is_counted:
                self.strike(*denial.span())
            yield found, is_counted or not denial

    def strike(self, start: int, end: int) -> None:
        struck = re.sub(r"\S", "~", self.left[start:end])
        self.left = self.left[:start] + struck + self.left[end:]

    def clause_before(self, position: int) -> str:
        return re.split(r"[,.;?!] | (?:but|and|vs) ", self.whole[:position])[-1]

    def words_left(self) -> list[str]:
        plain = FILLER.union(VOCABULARY["plain"].split())
        words = re.findall(r"[^\W\d_]{3,}", self.left)
        return [word[:40] for word in dict.fromkeys(words) if word not in plain]


def tidy(question: str, synonyms: bool = False) -> str:
    text = question.lower().translate(_PUNCTUATION)
    text = " ".join(re.sub(r"[^\w\s.,;:?!%+=/&()-]|_", " ", text).split())
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", in_figures(text))
    text = re.sub(r"(?<!no )(?<!the )(?<!which )\bone\b(?<!easy one)(?<!hard one)", "1", text)
    text = re.sub(r"\b(?:t|tier-?)(\d)\b", r"tier \1", text)
    text = re.sub(r"\b(\d)x\b", r"\1 times", text)
    text = re.sub(r"\b(plus|minus) (?=\d)", lambda sign: "+-"[sign[1] == "minus"], text)
    text = re.sub(r"(?<=\d)(?=[special]\d)|(?<=[speciald]\d)(?=d\d)", " ", text)  # 'p6a7'
    text = re.sub(r"(?<=[a-z]{2})(?=\d)|(?<=\d)(?!mm\b|th\b|[nr]d\b)(?=[a-z]{2}|m\b)", " ", text)
    text = re.sub(r"(?<=[a-z]{2})-(?=\d+ [a-z])(?!\d+ (?:for|from))|(?<=\d)-(?=[a-z])", " ", text)
    text = re.sub(r"[a-z]{6,}", lambda word: _respelt(word[0]), text)
    same = VOCABULARY["same"] if synonyms else {}
    for name, source in (VOCABULARY["spellings"] | same).items():
        text = pattern(source).sub(name, text)
    return text


@lru_cache(maxsize=1024)
def _respelt(word: str) -> str:
    close = get_close_matches(word, [t for t in _TERMS if abs(len(t) - len(word)) < 2], 1, 0.85)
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
