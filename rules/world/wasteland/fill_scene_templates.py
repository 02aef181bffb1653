"""Filling in a scene's template: each `{slot}` is drawn, and each `@id` made unique."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from rules.action_draft import Turn
from rules.adventure_format import Person, Wastes
from rules.base_types import Task
from rules.catalogue import Foe
from rules.character import Character
from rules.dice import face
from rules.state import State
from rules.world import improvisation_limits
from rules.world.foe_strength import danger
from rules.world.name_matching import sentence
from rules.world.noted_facts import indexed

T = TypeVar("T")
Table = dict[str, Any]
PLACES_A_TIER = 40  # finds and pay improve twice, this many places apart
FAIR = 0.45  # the danger that a band, or a foe that cannot be avoided, may come to
LEADERS = (0.35, 0.5, 0.5, 0.85)  # and one that can be
MAX_BAND = 2
GRADED: tuple[Task, ...] = ("lockpick", "repair", "science", "speech", "survival")
_SELF = re.compile("(?<=[@{])[Ss]elf")
_OWN = re.compile(r"\{own-([\w-]+)\}")
_MARKER = re.compile(r"\{([\w-]+)\}|@([a-z][a-z-]*)")


def tables(state: State) -> Wastes:
    return state.content.adventure.wastes


def deal(t: Turn, deck: str, cards: Sequence[T]) -> T:
    """The next card of a shuffled deck, so that nothing comes twice until all have come once."""
    shuffle, n = divmod(t.mark(f"dealt/{deck}"), len(cards))
    t.set_mark(f"dealt/{deck}", t.mark(f"dealt/{deck}") + 1)
    seed, order = t.dice.seed, list(range(len(cards)))
    for i in range(n + 1):
        j = i + face(seed, f"deck/{deck}/{shuffle}", i, len(cards) - i) - 1
        order[i], order[j] = order[j], order[i]
    return cards[order[n]]


def rewritten(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {change(key): rewritten(each, change) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [rewritten(each, change) for each in value]
    return change(value) if isinstance(value, str) else value


class Casting:
    """One use of one template. A slot keeps its first value for the whole scene."""

    def __init__(self, t: Turn, who: Character, ids: dict[str, str], slots: dict[str, str]) -> None:
        self.t, self.who, self.ids, self.slots = t, who, ids, slots
        t.set_mark("count/scenes", number := t.mark("count/scenes") + 1)
        self.number, self.pending = number, dict[str, str]()
        self.tier = min(3, 1 + improvisation_limits.progress(t, "place") // PLACES_A_TIER)

    def filled(self, template: Table) -> Table:
        people: Table = {}
        self.pending = {key: each["name"] for key, each in template.get("places", {}).items()}
        for key, person in template.get("people", {}).items():
            people |= self._cast(key, dict(person))
        scene = template | {"people": people}
        for kind in ("places", "features", "people", "quests"):
            home = {"place": "@here"} if kind in ("features", "people") else {}
            scene[kind] = {f"@{key}": home | each for key, each in scene.get(kind, {}).items()}
        for person in scene["people"].values():
            person["place"] = person["place"] or None  # nowhere, until an effect brings them on
        return dict(rewritten(scene, self.text))

    def text(self, text: str) -> str:
        return _MARKER.sub(self._marker, text)

    def _marker(self, match: re.Match[str]) -> str:
        if local := match[2]:
            return self.ids.get(local, f"{local}-{self.number}")
        slot = match[1].lower()
        if slot not in self.slots:
            self.slots[slot] = self.text(self.pending.get(slot) or self._draw(slot))
        return sentence(self.slots[slot]) if match[1][0].isupper() else self.slots[slot]

    def _draw(self, slot: str) -> str:
        """`{loot2}` is a second draw from `loot`, or from `loot-1` to `loot-3` by tier."""
        name, words = slot.rstrip("0123456789"), tables(self.t).words
        if name == "grade":  # never above what the character is best at
            best = max(self.t.rules.trained(self.who, task) for task in GRADED)
            return str(min(deal(self.t, name, (1, 1, 2, 3)), max(1, best)))
        name = name if name in words else f"{name}-{self.tier}"
        return deal(self.t, name, words[name])

    def _cast(self, key: str, person: Table) -> Table:
        """Someone with a name, a character and numbers, and the band that they lead, if any."""
        nature, band = person.pop("nature", None), person.pop("band", None)
        spare, wastes = FAIR, tables(self.t)
        if nature:
            most = FAIR if person.get("alert") else deal(self.t, "leader", LEADERS)
            foe = self._foe(nature, most) or self._foes(nature)[0]
            spare -= danger(self.t, self.who, foe)
            person = {"foe": foe.id, "attitude": "hostile"} | person
            if foe.nature != "person":
                person = self._extra(foe) | person
                self.slots[key] = person["name"]
        if key == "them":
            person["name"] = "{them}"
            spare -= danger(
                self.t, self.who, self.t.get(Foe, self.t.get(Person, self.ids[key]).foe)
            )
        elif "name" not in person:
            person, role = self._named(key) | person, person.get("text", "")
            person.pop("text", None)
            for kind in ("looks", "manner") if nature else wastes.traits:
                trait = deal(self.t, f"trait/{kind}", wastes.traits[kind])
                own = rewritten(trait, lambda text: self._own(key, text))
                person = _merged(own, person)
            person["text"] = f"{person.get('text', '')} {role}".strip()
        cast = {key: person}
        place = person.get("place", "@here") if self.t.content.revision else "@here"
        beside = {"attitude": "hostile", "place": place}
        while band and len(cast) <= MAX_BAND and (extra := self._foe(band, spare)):
            spare -= danger(self.t, self.who, extra)
            cast[f"{key}-{'abc'[len(cast)]}"] = self._extra(extra) | beside
        followers = [f"@{each}" for each in cast if each != key]
        person["ways"] = {  # they give way when their leader does
            name: _merged({"then": {"open": followers}}, way) if way.get("opens") else way
            for name, way in person.get("ways", {}).items()
        }
        return cast

    def _own(self, key: str, text: str) -> str:
        """A trait's text as one person's: `self` is them, and `{own-x}` is drawn for them alone."""
        return _OWN.sub(lambda match: self._draw(match[1]), _SELF.sub(key, text))

    def _named(self, key: str) -> Table:
        for _ in range(4):
            given = self._draw("given")
            if not indexed(self.t, name := f"{given} {self._draw('surname')}"):
                break
        self.slots[key] = given
        return {"name": name, "pronoun": self._draw("pronoun"), "charisma": self._draw("charisma")}

    def _extra(self, foe: Foe) -> Table:
        return {
            "foe": foe.id,
            "name": foe.name,
            "aliases": foe.aliases,
            "pronoun": "they" if foe.nature == "person" else "it",
            "text": f"{{{foe.id}}}",
        }

    def _foes(self, nature: str) -> list[Foe]:
        """Those of a nature or a kin that the tables describe, the least dangerous first."""
        foes, wastes = self.t.content.foes, tables(self.t)
        apart = {name for names in wastes.kin.values() for name in names}
        known = [foes[name] for name in wastes.kin.get(nature, ())] or [
            f for f in foes.values() if f.nature == nature and f.id in wastes.words.keys() - apart
        ]
        return sorted(known, key=lambda foe: danger(self.t, self.who, foe))

    def _foe(self, nature: str, most: float) -> Foe | None:
        fair = [foe for foe in self._foes(nature) if danger(self.t, self.who, foe) <= most]
        return fair[-min(len(fair), deal(self.t, "foe", (1, 1, 2, 3, 4)))] if fair else None


def _merged(under: Table, over: Table) -> Table:
    both = (key for key in under if isinstance(over.get(key), dict))
    return under | over | {key: _merged(under[key], over[key]) for key in both}
