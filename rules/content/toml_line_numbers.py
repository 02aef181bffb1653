"""Where each value stands in a TOML file, which `tomllib` does not say."""

import re
from collections import Counter, deque

from rules.base_types import slug

Key = tuple[str | int, ...]
"""The way down to a value, such as ('places', 'yard', 'exits', 0, 'to')."""

# A closing quote is optional, so that even a broken file is read in one pass.
_TOKEN = re.compile(
    r'''"""(?:[^"\\]++|\\.|""?(?!"))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?'''
    r"""|'''(?:[^']++|''?(?!'))*+'{0,5}|'[^'\n]*+'?"""
    r"""|#[^\n]*|[\[\]{}=,.\n]|[^\s\[\]{}=,.#"']++""",
    re.DOTALL,
)
MAX_DEPTH = 20
MAX_WORD = 200


def excess(text: str) -> tuple[int, str] | None:
    """The line of the first thing that `tomllib` would choke on, and what it is."""
    depth = dots = 0
    for match in _TOKEN.finditer(text):
        token = match[0]
        depth += (token in "[{") - (token in "]}")
        dots = 0 if token in "=,\n" else dots + (token == ".")
        if max(depth, dots) > MAX_DEPTH:
            fault = f"Tables and lists may nest at most {MAX_DEPTH} deep."
        elif len(token) > MAX_WORD and token[0] not in "\"'#":
            fault = "That is far too long for a number or a name."
        else:
            continue
        return text.count("\n", 0, match.start()) + 1, fault
    return None


class Lines:
    """The line of every key and list item in a valid file."""

    def __init__(self, text: str) -> None:
        self._found: dict[Key, int] = {}
        self._tokens: deque[tuple[str, int]] = deque()
        line = 1
        for token in _TOKEN.findall(text + "\n"):
            if token[0] != "#":
                self._tokens.append((token, line))
            line += token.count("\n")
        table: Key = ()
        arrays: Counter[Key] = Counter()
        while self._tokens:
            if self._took("["):
                table = self._header(arrays)
            elif not self._took("\n"):
                self._pair(table)

    def of(self, key: Key) -> int:
        """Its line or, if it was left out, that of the table which should hold it."""
        key = tuple(slug(part) if isinstance(part, str) else part for part in key)
        return next(filter(None, (self._found.get(key[:n]) for n in range(len(key), 0, -1))), 1)

    def _took(self, token: str) -> bool:
        return self._tokens[0][0] == token and bool(self._tokens.popleft())

    def _name(self, within: Key) -> Key:
        token, line = self._tokens.popleft()
        key = (*within, slug(token.strip("\"'")))
        self._found.setdefault(key, line)
        return key

    def _header(self, arrays: Counter[Key]) -> Key:
        listed, line = self._took("["), self._tokens[0][1]
        key = self._name(())
        while self._took("."):
            key = self._name((*key, arrays[key] - 1) if key in arrays else key)
        if listed:
            arrays[key] += 1
            key = (*key, arrays[key] - 1)
        self._found[key] = line
        while self._took("]"):
            pass
        return key

    def _pair(self, table: Key) -> None:
        key = self._name(table)
        while self._took("."):
            key = self._name(key)
        self._took("=")
        self._value(key)

    def _value(self, key: Key) -> None:
        if self._took("{"):
            while self._more("}"):
                self._pair(key)
        elif self._took("["):
            index = 0
            while self._more("]"):
                self._found[(*key, index)] = self._tokens[0][1]
                self._value((*key, index))
                index += 1
        else:
            while self._tokens[0][0] not in ",]}\n":
                self._tokens.popleft()

    def _more(self, closer: str) -> bool:
        while self._took(",") or self._took("\n"):
            pass
        return not self._took(closer)
