"""Gear, foes and recipes, with the numbers of one rule set."""

from typing import Literal

from rules.base_types import Basis, Bench, Entity, Frozen, Grade, Id, Named, Task, Threat

Invention = Literal["melee", "gun", "bomb", "trap", "armour", "medicine"]
Material = Literal[
    "metal", "wood", "sharp", "cloth", "hide", "mechanism", "electronics", "chemical", "plant"
]


class Item(Named):
    kind: Literal["weapon", "trap", "armour", "aid", "chem", "part", "stuff"]
    basis: Basis = "house"
    caps: int = 0  # list price; nobody buys what has none
    grade: Grade = 1
    task: Task | None = None  # what using it rolls; for stuff, what it is a good tool for
    innate: bool = False  # never carried: fists, fangs, a torn sleeve
    bench: Bench | None = None  # an innate item that is at hand only there
    small: bool = False  # fits a pocket

    damage: str = "0"
    wound: Literal["sharp", "blunt", "burn"] = "blunt"
    range: int = 0  # in the rule set's own measure; 0 is contact
    aimed_range: int = 0
    blast: bool = False  # also hits whoever is beside the target
    fuse: bool = False  # a trap that needs nobody to step on it, and can breach a door

    protection: int = 0
    guards_limbs: bool = False

    strikes: int = 0  # 0 never wears
    repairable: bool = True

    heals: str = "0"
    mends_limbs: bool = False

    afflicts: tuple[Id, ...] = ()  # conditions: for whoever takes it or, from a weapon, is wounded
    cures: tuple[Id, ...] = ()

    materials: tuple[Material, ...] = ()
    wild: bool = False  # a part that is harvested, not salvaged


class Foe(Named):
    basis: Basis = "house"
    threat: Threat
    nature: Literal["person", "beast", "machine"] = "person"
    fearless: bool = False
    weapon: Id = "fists"
    armour: Id | None = None
    items: tuple[Id, ...] = ()
    caps: int = 0
    stats: dict[str, int]
    skills: dict[str, int] = {}
    hp: int | None = None  # otherwise as for a player character
    actions: int = 2


class Recipe(Entity):
    """Its id is that of the item it makes."""

    basis: Basis = "house"
    task: Literal["repair", "science", "survival", "medicine"]
    grade: Grade = 1
    bench: Bench = "workbench"
    parts: tuple[Id, ...]  # taken in turn, and round again, up to the number the rule set asks


class Pattern(Entity):
    """What a player may invent. Its id is an `Invention`."""

    basis: Basis = "house"
    words: tuple[str, ...]  # names that suggest it
    task: Literal["repair", "science", "survival", "medicine"]
    bench: Bench
    needs: tuple[Material, ...]  # any one of these
    ceilings: tuple[Id, Id, Id]  # by grade, the catalogue item that it can at best equal


class Catalogue(Frozen):
    items: dict[Id, Item]
    foes: dict[Id, Foe]
    recipes: dict[Id, Recipe]
    patterns: dict[Id, Pattern]
