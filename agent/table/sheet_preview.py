"""What was read from a sheet, each value beside its words, and the character that it makes."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import ValidationError

from agent.campaign import info_pages
from rules.base_types import Frozen
from rules.content import Item
from rules.engine import Build, State
from rules.view import listed, sentence

_MOST_ITEMS = 200
_SHOWN = 70  # characters of a line


class SheetField(Frozen):
    name: str  # 'name', a stat, 'skill', 'item', 'level', 'xp', 'caps', 'hp' and so on
    value: str = ""  # empty if the words were left out
    source: str = ""  # empty if the sheet does not give it
    doubt: str = ""
    id: str = ""  # of a skill or an item
    number: int = 0  # a score, a skill's level or a count
    other: int = 0  # what else a score could be, as in '6 (8)'


def listed_field(
    name: str, key: str, value: str, number: int, source: str, doubt: str
) -> SheetField:
    return SheetField(name=name, id=key, value=value, number=number, source=source, doubt=doubt)


class SheetPreview(Frozen):
    fields: tuple[SheetField, ...] = ()
    unused: tuple[str, ...] = ()  # lines
    build: Build | None = None
    problem: str = ""  # why there is no build
    hp: int | None = None  # if wounded
    pronoun: str | None = None

    @property
    def notes(self) -> list[str]:
        """All that was not read, or not surely."""
        unused = [f"Not used: {' | '.join(map(_short, self.unused))}"] * bool(self.unused)
        return [*dict.fromkeys(each.doubt for each in self.fields if each.doubt), *unused]

    @property
    def as_data(self) -> str:
        """A sheet that `add` takes as just this character."""
        build = self.build.model_dump(mode="json", exclude_none=True) if self.build else {}
        return json.dumps(build | {"hp": self.hp, "pronoun": self.pronoun}, ensure_ascii=False)

    @property
    def text(self) -> str:
        shown = [each for each in self.fields if each.value and each.name != "background"]
        width = max((len(each.value) for each in shown), default=0)
        return info_pages.table(
            (
                each.name.upper() if len(each.name) == 2 else sentence(each.name),
                f"{each.value:{width}}  "
                + (f'from "{_short(each.source)}"' if each.source else "not on the sheet"),
            )
            for each in shown
        )


def from_data(data: dict[str, Any], state: State, **shown: Any) -> SheetPreview:
    """A character file's fields, with `hp` and `pronoun` if it has them."""
    extra = {name: data.pop(name, None) for name in ("hp", "pronoun")}
    try:
        build = Build.model_validate({"rules": state.rules.NAME} | data)
        return SheetPreview(build=build, **extra, **shown)
    except ValidationError as error:
        problem = error.errors()[0]
        return SheetPreview(problem=f"The sheet's {problem['loc'][0]}: {problem['msg']}.", **shown)


def from_fields(found: Sequence[SheetField], unused: Sequence[str], state: State) -> SheetPreview:
    single: dict[str, SheetField] = {}
    fields = []
    labelled = {each.name for each in found if re.search("[A-Za-z]", each.source)}
    # A bare row of figures beside named scores is only what was rolled.
    found = [e for e in found if e.name not in labelled or not re.fullmatch(r"[\d\W]+", e.source)]
    for each in _settled(found, state.rules.CREATION.points):
        is_listed = each.name in ("item", "background") or not each.value
        first = each if is_listed else single.setdefault(each.id or each.name, each)
        if first is each:
            fields.append(each)
        elif first.value != each.value:
            doubt = f"The sheet gives {each.name} twice. The first is used: {first.source}"
            fields.append(SheetField(name=each.name, source=each.source, doubt=doubt))
    stats = state.rules.CREATION.stats
    if missing := [each.title() for each in ("name", *stats) if each not in single]:
        example = "Name: Mae" if missing[0] == "Name" else f"{missing[0]}: 5"
        problem = f"The sheet gives no {listed(missing)}. Add a line such as '{example}'."
        return SheetPreview(fields=tuple(fields), unused=tuple(unused), problem=problem)
    data: dict[str, Any] = {
        "stats": {stat: single[stat].number for stat in stats},
        "skills": {each.id: each.number for each in fields if each.name == "skill" and each.id},
        "background": " ".join(each.value for each in fields if each.name == "background")[:400],
        **{name: single[name].value for name in ("name", "origin", "pronoun") if name in single},
        **{name: single[name].number for name in ("level", "xp", "caps") if name in single},
    }
    data |= _gear(fields, state)
    if not data["skills"]:
        fields.append(SheetField(name="skill", doubt="No skills were found."))
    if "caps" not in single:
        caps = Build.model_fields["caps"].default
        doubt = f"No caps are listed, so it is the usual {caps}."
        fields.append(SheetField(name="caps", value=str(caps), number=caps, doubt=doubt))
    build = from_data(dict(data), state).build
    if build and (given := single.get("hp")):
        most = state.rules.create("sheet", build, state.house).max_hp
        fields[fields.index(given)] = hp = _hit_points(given, most)
        data["hp"] = hp.number if hp.number < most else None
    return from_data(data, state, fields=tuple(fields), unused=tuple(unused))


def _settled(found: Sequence[SheetField], points: int | None) -> Iterator[SheetField]:
    """Where scores can be read two ways, the way that spends just the points is taken."""
    swap = sum(each.other for each in found) == points
    for each in found:
        if each.other and each.other != each.number:
            score, other = (each.other, each.number) if swap else (each.number, each.other)
            doubt = f"{each.name.title()} is read as {score}, but could be {other}."
            yield each.model_copy(update={"value": str(score), "number": score, "doubt": doubt})
        else:
            yield each


def _gear(fields: list[SheetField], state: State) -> dict[str, Any]:
    listing = [each for each in fields if each.name == "item"]
    if not listing:
        doubt = "No gear is listed, so it is the starting kit."
        fields.append(SheetField(name="item", value="the starting kit", doubt=doubt))
        return {}
    known = [(item, each.number) for each in listing if (item := state.find(Item, each.id))]
    carried = [item for item, n in known for _ in range(min(n, _MOST_ITEMS))][:_MOST_ITEMS]
    held = (each.id for each in carried if each.kind == "weapon" and each.task != "throwing")
    worn = max((e for e in carried if e.kind == "armour"), key=lambda e: e.protection, default=None)
    items = [each.id for each in carried]
    return {"weapon": next(held, "fists"), "armour": worn and worn.id, "items": items}


def _hit_points(given: SheetField, most: int) -> SheetField:
    """The rules give the maximum. A sheet can only say that some of it is lost."""
    now, _, stated = given.value.partition("/")
    is_current = bool(stated) or "current" in given.source.lower()
    hp = max(1, min(int(now), most)) if is_current and now != stated else most
    agrees = int(stated or (most if is_current else now)) == most
    doubt = "" if agrees else f"The rules give a maximum of {most} HP, not {stated or now}."
    return given.model_copy(update={"value": f"{hp}/{most}", "number": hp, "doubt": doubt})


def _short(line: str) -> str:
    return line if len(line) <= _SHOWN else f"{line[: _SHOWN - 3]}..."
