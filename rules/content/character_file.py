"""A character file as people type it: in any letter case, with STR for strength."""

from collections.abc import Iterator, Sequence
from typing import Any

from rules.base_types import slug
from rules.catalogue import Catalogue, Item
from rules.character import Build
from rules.content.user_file import Problem, Source, suggest
from rules.systems.registry import RULE_SETS
from rules.world.name_matching import matches

_SPELLINGS = {"armor": "armour", "lck": "luck", "agl": "agility", "chr": "charisma"}


def rules_named(source: Source, default: str) -> str:
    given = next((v for k, v in source.data.items() if slug(k) == "rules"), default)
    if (name := slug(str(given))) not in RULE_SETS:
        hint = suggest(name, RULE_SETS)
        source.require([Problem(("rules",), f"No rules are called {name[:60]!r}.", hint)])
    return name


def read_build(source: Source, rules: str, catalogue: Catalogue) -> Build:
    """Every name in it is known. Whether it is legal waits for the campaign's house switches."""
    data = {_spelt(name): value for name, value in source.data.items()} | {"rules": rules}
    if isinstance(skills := data.get("skills"), list):
        data["skills"] = dict.fromkeys(map(str, skills), 1)
    source.require([*_name_scores(data, rules), *_name_gear(data, list(catalogue.items.values()))])
    return source.validated(Build, data)


def _spelt(name: str) -> str:
    return _SPELLINGS.get(slug(name), slug(name))


def _name_scores(data: dict[str, Any], rules: str) -> Iterator[Problem]:
    """Spell out each stat and skill in `data`, or say why that cannot be done."""
    creation = RULE_SETS[rules].CREATION
    for field, known in (("stats", creation.stats), ("skills", creation.skills)):
        if not isinstance(typed := data.get(field), dict):
            continue
        data[field], strangers = {}, False
        for name, score in typed.items():
            if not (meant := _in_full(name, known)):
                strangers = True
                message = f"The {rules} rules have no such {field[:-1]}."
                yield Problem((field, name), message, _elsewhere(name, field, known))
            elif meant in data[field]:
                yield Problem((field, name), f"This gives {meant} again.", "Keep only one.")
            data[field][meant] = score
        lacking = [name for name in known if name not in data[field]]
        if field == "stats" and lacking and not strangers:
            yield Problem((field,), "Some are missing.", f"Add {', '.join(lacking)}.")


def _in_full(name: str, known: Sequence[str]) -> str | None:
    fits = [each for each in known if each.startswith(_spelt(name))]
    return fits[0] if len(fits) == 1 else None


def _elsewhere(name: str, field: str, known: Sequence[str]) -> str:
    hint = suggest(name, known)
    for rules, rule_set in RULE_SETS.items():
        if _in_full(name, getattr(rule_set.CREATION, field)):
            return f'{hint} Or, for the other game, write rules = "{rules}" at the top.'
    return hint


def _name_gear(data: dict[str, Any], items: list[Item]) -> Iterator[Problem]:
    """Turn each item's name in `data` into its id."""
    problems = []

    def identified(name: object, *key: str | int) -> object:
        stock = [item for item in items if item.kind == key[0]] or items
        if not isinstance(name, str):
            return name
        if len(found := matches(slug(name), stock)) == 1:
            return found[0].id
        hint = suggest(
            "" if found else name, [each.id for each in found or stock if not each.innate]
        )
        problems.append(Problem(key, f"No one item here is called {name[:60]!r}.", hint))
        return name

    for field in data.keys() & {"weapon", "armour"}:
        data[field] = identified(data[field], field)
    if isinstance(carried := data.get("items"), list):
        data["items"] = [identified(name, "items", n) for n, name in enumerate(carried)]
    if isinstance(wear := data.get("wear"), dict):
        data["wear"] = {identified(name, "wear", name): strikes for name, strikes in wear.items()}
    yield from problems
