"""The files that lore comes in: text, Markdown, lorebooks and character cards."""

import base64
import io
import json
import re
import struct
import textwrap
import zipfile
import zlib
from collections.abc import Iterator
from itertools import groupby
from typing import Annotated, Any
from unicodedata import normalize

from pydantic import (
    AliasChoices,
    AliasPath,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
)

from agent.campaign.log_entry_types import LoreEntry, LoreLogic
from agent.campaign.memory_search import COMMON_WORDS
from agent.model.safe_text import inert

MAX_FILE_BYTES = 20_000_000  # a card is mostly its picture
MAX_CHARACTERS = 1_000_000  # of all a campaign's lore, which must fit a transcript's first line
TOO_MUCH = f"A campaign's lore can hold {MAX_CHARACTERS:,} characters of text."
_PASSAGE = 500  # characters; two fit the lore budget of the smallest context
_PNG = b"\x89PNG\r\n\x1a\n"
_FORMATS = "Give text, Markdown, a lorebook (JSON) or a character card (JSON, PNG or CHARX)."
_LOGIC: dict[int, LoreLogic] = {0: "any", 1: "not-all", 2: "none", 3: "all"}  # by selectiveLogic
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]+(.*)$|^(\S.*)\n(?:={3,}|-{3,})[ \t]*$", re.M)
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*\{)')

_Keys = Annotated[list[str], BeforeValidator(lambda v: v.split(",") if isinstance(v, str) else v)]


def _either(*names: str | AliasPath, default: object) -> Any:
    return Field(default, validation_alias=AliasChoices(*names))


class _BookEntry(BaseModel):
    """An entry in a World Info file or in a card's book, under any of its spellings."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True)

    content: str = _either("content", "text", default="")
    title: str = _either("comment", "name", "displayName", default="")
    keys: _Keys = _either("key", "keys", default=[])
    secondary: _Keys = _either("keysecondary", "secondary_keys", "secondaryKeys", default=[])
    selective: bool = False
    logic: int = _either("selectiveLogic", AliasPath("extensions", "selectiveLogic"), default=0)
    constant: bool = _either("constant", "forceActivation", default=False)
    order: float = _either("order", "insertion_order", "insertionOrder", default=100)
    enabled: bool = True
    disable: bool = False


def entries_in(name: str, data: bytes) -> list[LoreEntry]:
    """The format is told from the bytes, since files get renamed. Any fault is a ValueError."""
    if data.startswith(_PNG):
        return _from_json(_decoded(_card_in_png(data)))
    if data.startswith(b"PK\x03\x04"):
        return _from_json(_decoded(_card_in_zip(data)))
    text = _decoded(data)
    if name.lower().endswith(".json") or _JSON_START.match(text):
        return _from_json(text)
    return list(_from_prose(text))


def _decoded(data: bytes) -> str:
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise ValueError(f"It is not UTF-8 text. {_FORMATS}")
    return normalize("NFC", "\n".join(text.splitlines())).replace("\N{NO-BREAK SPACE}", " ")


def _card_in_png(data: bytes) -> bytes:
    texts, at = {}, len(_PNG)
    while at + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        if kind == b"tEXt":
            keyword, _, value = data[at + 8 : at + 8 + length].partition(b"\0")
            texts[keyword.lower()] = value
        at += length + 12
    if not (card := texts.get(b"ccv3") or texts.get(b"chara")):
        raise ValueError(
            "It is a picture with no card in it. Sites that resize pictures remove the card, "
            "so use the original file."
        )
    try:
        return base64.b64decode(card + b"==")
    except ValueError:
        raise ValueError("The card in this picture is damaged.") from None


def _card_in_zip(data: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open("card.json") as file:
            card = file.read(MAX_FILE_BYTES + 1)
    except (KeyError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        raise ValueError(f"It is an archive or a document with no card in it. {_FORMATS}") from None
    if len(card) > MAX_FILE_BYTES:
        raise ValueError(TOO_MUCH)
    return card


def _from_json(text: str) -> list[LoreEntry]:
    try:
        value = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise ValueError(f"Its JSON is broken at line {error.lineno}: {error.msg}.") from None
    except RecursionError:
        raise ValueError("Its JSON is nested too deeply.") from None
    match value:
        case {"data": dict(inner)} if "entries" not in value:
            value = inner
    match value:
        case {"entries": entries} | list(entries):
            return list(_from_book(entries))
        case {"name": str()} | {"char_name": str()}:
            return list(_from_card(value))
    raise ValueError("It is JSON, but has no entries like a lorebook and no name like a card.")


def _from_card(card: dict[str, Any]) -> Iterator[LoreEntry]:
    """Its system prompt, greetings and sample messages are orders to a chatbot, and are left."""
    name = _tidied(str(card.get("name") or card.get("char_name") or ""))[:80]
    nickname = _tidied(str(card.get("nickname") or ""))[:80]
    keys = _usable([name, nickname, *_names(name, set())])
    for fields in (("description", "char_persona", "personality"), ("scenario", "world_scenario")):
        if text := _tidied(" ".join(str(card.get(each) or "") for each in fields), name):
            always = "scenario" in fields
            yield LoreEntry(
                title="Setting" if always else name, text=text, keys=keys, always=always
            )
    if isinstance(book := card.get("character_book"), dict):
        yield from _from_book(book.get("entries"), nickname or name)


def _from_book(entries: object, character: str = "") -> Iterator[LoreEntry]:
    listed = list(entries.values()) if isinstance(entries, dict) else entries or []
    if not isinstance(listed, list) or not all(isinstance(e, dict) for e in listed):
        raise ValueError("Its entries should be a list or a table of objects.")
    for number, given in enumerate(listed, 1):
        try:
            entry = _BookEntry.model_validate(_without_nulls(given))
        except ValidationError as error:
            problem = error.errors()[0]
            raise ValueError(f"Entry {number}: {problem['loc'][0]}: {problem['msg']}.") from None
        text, keys = _tidied(entry.content, character), _usable(entry.keys, character)
        if text and entry.enabled and not entry.disable and (keys or entry.constant):
            yield LoreEntry(
                title=_tidied(entry.title or "".join(keys[:1]), character)[:80],
                text=text,
                keys=keys,
                secondary_keys=_usable(entry.secondary, character) if entry.selective else (),
                logic=_LOGIC.get(entry.logic, "any"),
                always=entry.constant,
                order=entry.order,
            )


def _without_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    def given(table: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in table.items() if value not in (None, "")}

    inner = fields.get("extensions")
    return given(fields) | {"extensions": given(inner) if isinstance(inner, dict) else {}}


def _usable(keys: list[str], character: str = "") -> tuple[str, ...]:
    """A /pattern/ is never run, as one can take for ever. Its plain words serve as keys."""
    plain = []
    for key in keys:
        if pattern := re.fullmatch(r"/(.+)/[a-z]*", key.strip()):
            bare = re.sub(r"\\s[+*]?", " ", pattern[1][:500])
            bare = re.sub(r"\\.|\(\?:|\[[^\]]*\]|\{[^}]*\}|\w\?", "|", bare)
            plain += [words for words in re.split(r"[^\w' -]", bare) if len(words.strip()) > 2]
        else:
            plain.append(key)
    return tuple(dict.fromkeys(filter(None, (_tidied(key, character) for key in plain))))


def _from_prose(text: str) -> Iterator[LoreEntry]:
    """A passage's keys are its heading and the names in it. The first needs none."""
    if len(text) > 2 * MAX_CHARACTERS:
        raise ValueError(TOO_MUCH)
    text = re.sub(r"\A---\n.*?\n---\n", "", text, flags=re.S)  # front matter
    text = re.sub(r"!?\[([^\[\]]*)\]\([^()]*\)|\[\[|\]\]|\*\*|`", r"\1", text)  # links, emphasis
    parts = ["", "", *_HEADING.split(text)]
    common = {word for word in re.findall(r"\w+", text) if word.islower()} | COMMON_WORDS
    first = True
    for marked, underlined, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        title = _tidied(marked or underlined or "").strip("#*_: ")[:80]
        subject = re.sub(r"(?i)^(the|an?) ", "", title)
        for passage in _passages(body):
            keys = _usable([subject, *_names(f"{title}. {passage}", common)])
            always, first = first or not keys, False
            yield LoreEntry(title=title, text=passage, keys=keys, always=always)


def _names(text: str, common: set[str]) -> Iterator[str]:
    """Each run of capitalised words, and each word in one that is never written small."""
    for is_name, words in groupby(re.findall(r"\w+|[^\w\s-]", text), lambda w: w[0].isupper()):
        run = [word for word in words if len(word) > 2 and word.lower() not in COMMON_WORDS]
        if is_name:
            yield from [" ".join(run)] * (len(run) > 1)
            yield from (word for word in run if word.lower() not in common)


def _passages(body: str) -> Iterator[str]:
    """Each paragraph or list item, cut at the ends of sentences if it is long."""
    for paragraph in re.split(r"\n[ \t]*\n|^[ \t]*[-*+•] ", body, flags=re.M):
        passage = ""
        for sentence in re.split(r"(?<=[.!?。])\s+", _tidied(paragraph)):
            for piece in textwrap.wrap(sentence, _PASSAGE):
                if passage and len(passage) + len(piece) > _PASSAGE:
                    yield passage
                    passage = ""
                passage = f"{passage} {piece}".strip()
        if re.search(r"[^\W_]", passage):
            yield passage


def _tidied(text: str, character: str = "") -> str:
    """One line, so that it cannot pose as another part of a prompt."""
    text = re.sub(r"(?m)^@@.*$|\{\{//[^{}]*\}\}", "", text)  # a card's decorators and comments
    text = re.sub(r"(?i)\{\{char\}\}|<(char|bot)>", lambda _: character or "the narrator", text)
    return " ".join(inert(" ".join(text.split())).split())
