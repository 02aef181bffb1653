"""A TOML file that a person wrote, and what is wrong with it, line by line."""

import re
import tomllib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from io import TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from rules.base_types import slug
from rules.content.toml_line_numbers import Key, Lines, excess

MAX_FILE_BYTES = 1_000_000
MAX_ENTRIES = 1_000  # in one table or list
MAX_TEXT = 10_000  # characters in one string
MAX_PROBLEMS = 30
M = TypeVar("M", bound=BaseModel)

# What comes along with text that was pasted in.
_STRAYS = {
    "`": "Remove the ``` lines from around it.",
    "\N{NO-BREAK SPACE}": "There is a no-break space here. Type a plain one.",
}
# By a phrase in tomllib's message. The first that fits is given.
_SYNTAX_HINTS = {
    "twice": "Each [table] needs a name of its own.",
    "overwrite": "That key already has a value in this table. Is a [heading] missing above it?",
    "immutable": "That key already has a value. Write it in one place.",
    "Duplicate": "Keep one of the two.",
    "Illegal character": 'Close the quotes. Text of several lines goes in """three""".',
    "Unterminated": "A quote was opened earlier and never closed.",
    "scape": "Inside double quotes, write \\\\ for a backslash.",
    "Unclosed": "Put commas between the items, and close the bracket.",
    "Invalid value": 'Text goes in "straight quotes", and true and false are in lower case.',
    "Expected '='": "Write key = value, with no spaces in the key.",
    "Expected ']": "Write a heading like [places.old-mill], with no spaces in it.",
    "Expected newline": "Text goes in quotes. If it holds a quote itself, use '''three'''.",
    "initial character": "A { table } stays on one line, with no comma after its last value.",
    "": "Each line is a [heading], a key = value or a # comment.",
}
# By a part of pydantic's error type.
_SHAPES = {
    "string_type": 'text, in "quotes"',
    "int_": "a whole number",
    "finite_": "a whole number",
    "bool_": "true or false",
    "tuple_type": "a list, in [brackets]",
    "dict_type": "a table of key = value",
    "model_type": "a table, like {{ key = value }}",
    "string_pattern": "an id, in plain letters, digits and hyphens",
    "string_too_short": "some text",
    "string_too_long": "at most {max_length} characters",
    "too_long": "at most {max_length} entries",
    "greater_than_equal": "{ge} or more",
    "less_than_equal": "{le} or less",
}


class Problem(NamedTuple):
    key: Key
    message: str
    hint: str
    warning: bool = False


class Fault(NamedTuple):
    """A problem with its place in the file."""

    line: int | None
    key: str
    message: str
    hint: str
    warning: bool = False


class BadFile(ValueError):
    def __init__(self, path: Path, findings: list[Fault]) -> None:
        super().__init__(report(path, findings))
        self.path, self.findings = path, findings


def report(path: Path, findings: list[Fault]) -> str:
    lines = []
    for each in findings:
        place = f"{path}:{each.line}" if each.line else str(path)
        heading = (place, "warning" if each.warning else "", each.key, each.message)
        lines += [": ".join(filter(None, heading)), f"    {each.hint}"]
    return "\n".join(lines + ["There may be more."] * (len(findings) == MAX_PROBLEMS))


def suggest(word: object, choices: Iterable[str], otherwise: str = "") -> str:
    known = list(choices)
    if near := get_close_matches(slug(str(word)[:80]), known, 1, 0.7):
        return f"Did you mean {near[0]}?"
    return otherwise or f"Choose from {', '.join(known)}."


class Source:
    """Raises `BadFile` unless the file is TOML, and within the limits."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = self._read()
        if fault := excess(self.text):
            raise self._unreadable(fault[1], "Shorten it.", fault[0])
        try:
            self.data: dict[str, Any] = tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            raise self._not_toml(str(error)) from None
        self.require(_outsized(self.data, ()))

    def validated(self, model: type[M], data: object) -> M:
        try:
            return model.model_validate(data)
        except ValidationError as error:
            raise BadFile(self.path, self.locate(_mistakes(model, error.errors()))) from None

    def require(self, problems: Iterable[Problem]) -> None:
        if findings := self.locate(problems):
            raise BadFile(self.path, findings)

    def locate(self, problems: Iterable[Problem]) -> list[Fault]:
        if not (first := list(islice(problems, MAX_PROBLEMS))):
            return []
        lines = Lines(self.text)
        found = (
            Fault(lines.of(key), _dotted(key), message, hint, warning)
            for key, message, hint, warning in first
        )
        return sorted(found, key=lambda each: (each.warning, each.line))

    def _read(self) -> str:
        try:
            if self.path.is_dir():
                raise self._unreadable("This is a folder.", "Name a .toml file inside it.")
            with open_text(self.path) as file:
                text = file.read(MAX_FILE_BYTES + 1)
        except UnicodeDecodeError:
            hint = "Save it as plain text in UTF-8, which TOML requires."
            raise self._unreadable("This is not UTF-8 text.", hint) from None
        except OSError as error:
            raise self._unreadable(f"{error.strerror}.", "Name a file that you can read.") from None
        if len(text.encode()) > MAX_FILE_BYTES:
            raise self._unreadable(f"The limit is {MAX_FILE_BYTES:,} bytes.", "Shorten it.")
        return text

    def _not_toml(self, error: str) -> BadFile:
        reason, _, where = error.rpartition(" (at ")
        lines = self.text.rstrip().split("\n")
        line, column = map(int, re.findall(r"\d+", where) or (len(lines), 1))
        culprit = "".join(lines[line - 1 : line])[column - 1 : column]
        hint = _STRAYS.get(culprit) or next(h for k, h in _SYNTAX_HINTS.items() if k in reason)
        return self._unreadable(f"This is not TOML. {reason[:200]}.", hint, line)

    def _unreadable(self, message: str, hint: str, line: int | None = None) -> BadFile:
        return BadFile(self.path, [Fault(line, "", message, hint)])


def open_text(path: Path) -> TextIO:
    """A user's file: UTF-8, or the UTF-16 that Windows PowerShell's `>` writes."""
    file = path.open("rb")
    wide = file.peek(2)[:2] in (BOM_UTF16_LE, BOM_UTF16_BE)
    return TextIOWrapper(file, "utf-16" if wide else "utf-8-sig")


def _dotted(key: Key) -> str:
    return ".".join(part[:80] for part in key if isinstance(part, str) and part != "[key]")


def _outsized(value: object, key: Key) -> Iterator[Problem]:
    if isinstance(value, str) and len(value) > MAX_TEXT:
        yield Problem(key, f"The limit is {MAX_TEXT:,} characters.", "Shorten it.")
    elif isinstance(value, dict | list) and len(value) > MAX_ENTRIES:
        yield Problem(key, f"The limit is {MAX_ENTRIES:,} entries.", "Shorten it.")
    elif isinstance(value, list):
        for index, each in enumerate(value):
            yield from _outsized(each, (*key, index))
    elif isinstance(value, dict):
        spelt: dict[str, str] = {}
        for name, each in value.items():
            if (twin := spelt.setdefault(slug(name), name)) != name:
                yield Problem((*key, name), f"This is the same name as {twin}.", "Keep only one.")
            yield from _outsized(each, (*key, name))


def _mistakes(model: type[BaseModel], errors: list[ErrorDetails]) -> Iterator[Problem]:
    """Pydantic's errors in an author's words. A misspelt field is not also reported missing."""
    strays = [e["loc"] for e in errors[: MAX_PROBLEMS * 10] if e["type"] == "extra_forbidden"]
    for error in errors:
        key, kind, given = error["loc"], error["type"], repr(error["input"])[:60]
        limits = error.get("ctx", {})
        if kind == "extra_forbidden":
            yield Problem(key, "Unknown field.", suggest(key[-1], _fields(model, key[:-1])))
        elif key[-1] == "id" and error["input"] in key[:-1]:
            continue  # an id copied from its heading, which has an error of its own
        elif kind == "missing":
            typed = (slug(str(each[-1])) for each in strays if each[:-1] == key[:-1])
            if not get_close_matches(str(key[-1]), list(typed), 1, 0.7):
                where = "to this table" if key[:-1] else "above the first [heading]"
                yield Problem(key, "This is missing.", f"Add {key[-1]} = ... {where}.")
        elif kind == "literal_error":
            choices = re.split(", | or ", limits["expected"].replace("'", ""))
            quoted = error["input"] in choices
            hint = "Leave out the quotes." if quoted else suggest(error["input"], choices)
            yield Problem(key, f"{given} is not allowed here.", hint)
        else:
            shapes = (text.format(**limits) for k, text in _SHAPES.items() if k in kind)
            shape = next(shapes, None)
            if kind == "int_parsing" and key[-1] == "grade":
                shape = "easy, normal or hard"
            hint = f"It must be {shape}." if shape else f"{error['msg']}."
            yield Problem(key, f"{given} is not allowed here.", hint)


def _fields(model: type[BaseModel], key: Key) -> list[str]:
    """The fields of the table at `key`. An id is given by its heading, except the file's own."""
    table, parts = model, iter(key)
    for part in parts:
        annotation = table.model_fields[str(part)].annotation
        table = _model_in(annotation) or table
        if get_origin(annotation) in (dict, tuple):
            next(parts)
    return [name for name in table.model_fields if name != "id" or not key]


def _model_in(annotation: object) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
