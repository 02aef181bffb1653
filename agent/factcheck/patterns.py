"""The fact check's word lists and patterns, and reducing prose to the forms that they use."""

import re
from functools import cache, lru_cache
from pathlib import Path

from agent.language.inflection import wordlist
from agent.language.numbers import in_figures
from agent.language.stems import stem
from agent.language.tokens import tokens
from rules.content import read_toml

_SLOT = re.compile(r"<([A-Z])>")
_FOLDER = Path(__file__).with_name("words")
_read = cache(read_toml)
_LIST = re.compile(r"\{([a-z-]+)\}")
_AUXILIARY = re.compile(r"\b(is|are) (?=(not )?\w\w+(?<!th|dy|ss)ing\b)|\bha(s|ve) (?=\w\w+ed\b)")


@cache
def table(name: str) -> dict[str, str]:
    """One table, gathered from every file. A list of patterns is kept one to a line."""
    files = (_read(path).get(name, {}) for path in sorted(_FOLDER.glob("*.toml")))
    entries = (entry for file in files for entry in file.items())
    return {k: v.replace("|\n", "|") if isinstance(v, str) else "\n".join(v) for k, v in entries}


def word(name: str) -> re.Pattern[str]:
    """Any entry of a word list, as a whole word."""
    return _compile(f"{{{name}}}")


@cache
def patterns(claim: str) -> list[re.Pattern[str]]:
    return [_compile(source) for source in table("claims").get(claim, "").splitlines()]


@lru_cache(maxsize=256)
def plain(text: str) -> str:
    """Lower case, with each word in the form that the lists use."""
    text = re.sub(r"\w+n't|cannot", lambda match: " ".join(tokens(match[0])), text.lower())
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", in_figures(text))  # or 9,000 would be two clauses
    return re.sub(r"[a-z]+(?:'[a-z]+)?", lambda match: _base(match[0]), _AUXILIARY.sub("", text))


@lru_cache(maxsize=4096)
def _base(form: str) -> str:
    if base := table("forms").get(form) or wordlist("irregular").get(form):
        return base
    if form in _vocabulary() or not form.endswith(("s", "ed", "ing")):
        return form
    shorter = (form[:-cut] + ending for cut in (1, 2, 3, 4) for ending in ("e", "", "y"))
    listed = (each for each in shorter if each in _vocabulary())
    return next((each for each in listed if stem(each) == stem(form)), form)


@cache
def _vocabulary() -> set[str]:
    text = " ".join(" ".join(table(name).values()) for name in ("words", "claims", "loot"))
    return set(re.findall(r"[a-z]+", _LIST.sub(" ", text)))


def _expand(pattern: str) -> str:
    lists = table("words") | table("verbatim")
    return _LIST.sub(lambda match: f"(?:{_expand(lists[match[1]])})", pattern)


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    # A slot may come once in each alternative, and a group's name only once in all.
    body = _SLOT.sub(lambda slot: rf"@(?P<{slot[1]}{slot.start()}>\d+)", _expand(pattern))
    return re.compile(rf"(?<![\w@'-])(?:{body})(?![\w'-])")
