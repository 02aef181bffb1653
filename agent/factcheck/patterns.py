"""The fact check's word lists and patterns, and reducing prose to the forms that they use."""

import re
from functools import cache, lru_cache
from pathlib import Path

from agent.language.inflection import wordlist
from agent.language.numbers import in_figures
from agent.language.stems import stem
from rules.content import read_toml

_SLOT = re.compile(r"<([A-Z])>")
_LIST = re.compile(r"\{([a-z-]+)\}")
_AUXILIARY = re.compile(
    r"\b(?:is|are|was|were)(n't| not)? (?=\w{2,}(?<!th)(?<!dy)ing\b)|\b(?:has|have) (?=\w{2,}ed\b)"
)


@cache
def table(name: str) -> dict[str, str]:
    """One table, gathered from every file. A list of patterns is kept one to a line."""
    entries = (entry for file in _files() for entry in file.get(name, {}).items())
    return {
        key: (value if isinstance(value, str) else "\n".join(value)).replace("|\n", "|")
        for key, value in entries
    }


def word(name: str) -> re.Pattern[str]:
    """Any entry of a word list, as a whole word."""
    return _compile(f"{{{name}}}")


@cache
def patterns(claim: str) -> list[re.Pattern[str]]:
    return [_compile(source) for source in table("claims").get(claim, "").splitlines()]


@lru_cache(maxsize=256)
def plain(text: str) -> str:
    """Lower case, with each word in the form that the lists use."""
    text = _AUXILIARY.sub(lambda match: "not " * bool(match[1]), in_figures(text.lower()))
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)  # or 9,000 would be two clauses
    return re.sub(r"[a-z]+(?:'[a-z]+)?", lambda match: _base(match[0]), text)


@cache
def _files() -> list[dict[str, dict[str, str | list[str]]]]:
    return [read_toml(path) for path in sorted(Path(__file__).with_name("words").glob("*.toml"))]


@lru_cache(maxsize=4096)
def _base(form: str) -> str:
    if base := table("forms").get(form) or wordlist("irregular").get(form):
        return base
    if form.endswith("n't"):
        return f"{_base(form[:-3])} not"
    listed = _by_stem().get(stem(form), [])
    if form in listed or not re.fullmatch("[a-z]+(s|ed|ing)", form):
        return form
    shorter = [each for each in listed if len(each) < len(form)]
    return max(shorter, key=lambda each: (form.startswith(each[:-1]), len(each)), default=form)


@cache
def _by_stem() -> dict[str, list[str]]:
    text = " ".join(" ".join(table(name).values()) for name in ("words", "claims", "loot"))
    listed: dict[str, list[str]] = {}
    for each in sorted(set(re.findall(r"[a-z]+", _LIST.sub(" ", text)))):
        listed.setdefault(stem(each), []).append(each)
    return listed


def _expand(pattern: str) -> str:
    lists = table("words") | table("verbatim")
    return _LIST.sub(lambda match: f"(?:{_expand(lists[match[1]])})", pattern)


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    # A slot may come once in each alternative, and a group's name only once in all.
    body = _SLOT.sub(lambda slot: rf"@(?P<{slot[1]}{slot.start()}>\d+)", _expand(pattern))
    return re.compile(rf"(?<![\w@'-])(?:{body})(?![\w'-])")
