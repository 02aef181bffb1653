"""Who is in a turn, and which events belong together."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from agent.language.inflection import definite, wordlist
from rules.content import catalogue
from rules.events import Event, HitPointsChanged, Ref
from rules.view import View, words

_WOUNDS = ("critical", "hurt", "blocked", "bleeding", "crippled", "knocked-out", "died")
_FOLLOWERS = {
    "attacked": (*_WOUNDS, "worn", "broke", "lost"),
    "sprung": (*_WOUNDS, "worn", "broke"),
    "hurt": ("knocked-out", "died"),
    "attempted": ("opened",),
    "treated": ("lost", "healed", "stanched"),
    "crafted": ("lost", "gained"),
    "repaired": ("lost",),
    "trap-set": ("lost", "opened"),
    "gambled": ("caps",),
    "stole": ("gained", "lost", "caps"),
    "gained": ("gained", "caps"),
    "lost": ("caps",),
    "woke": ("caps",),
    "waited": ("healed",),
}
_UNTOLD = ("roll", "round", "xp", "changed", "forgot")


class Actor(NamedTuple):
    id: str
    name: str
    pronoun: str = "they"
    nature: str = "person"
    max_hp: int = 0  # 0 for someone no longer in view
    ally: bool = False

    @property
    def called(self) -> str:
        return definite(self.name)


class Beat(NamedTuple):
    """A deed, and what came straight of it."""

    event: Event
    after: list[Event]

    def all(self, *kinds: str) -> list[Event]:
        return [each for each in (self.event, *self.after) if each.kind in kinds]

    def first(self, *kinds: str) -> Event | None:
        return next(iter(self.all(*kinds)), None)


def beats(events: Iterable[Event]) -> list[Beat]:
    found: list[Beat] = []
    for event in events:
        if event.kind in _UNTOLD:
            continue
        if found and _follows(found[-1].event, event):
            found[-1].after.append(event)
        else:
            found.append(Beat(event, []))
    return found


def actor(ref: Ref, view: View) -> Actor:
    if ref.id == view.sheet.id:
        return Actor(ref.id, ref.name, max_hp=view.sheet.max_hp, ally=True)
    for each in view.place.people:
        if each.id == ref.id:
            pronoun = each.pronoun if each.nature == "person" or each.pronoun != "they" else "it"
            ally = each.player or each.companion
            return Actor(each.id, each.name, pronoun, each.nature, each.max_hp, ally)
    # Whoever has run off, or been left behind, is known only by name.
    noun = ref.name.split()[-1]
    kin = (foe.nature for foe in catalogue(view.rules).foes.values() if noun in foe.name.split())
    nature = next(kin, "person")
    return Actor(ref.id, ref.name, "they" if nature == "person" else "it", nature)


def family(task: str | None, weapon: str) -> str:
    """How a weapon is used: 'gun', 'blade', 'bite' and so on."""
    families: dict[str, list[str]] = wordlist("things")["weapons"].get(task, {"club": []})
    named = (name for name, clues in families.items() if words(weapon).intersection(clues))
    return next(named, next(iter(families)))


def severity(hurt: HitPointsChanged, victim: Actor) -> str:
    share = hurt.points / max(victim.max_hp, hurt.points + hurt.hp, 1)
    return "heavy" if share >= 0.45 or not hurt.hp else "solid" if share >= 0.18 else "light"


def last_arrival(events: Sequence[Event], view: View) -> Event | None:
    """The arrival, if any, at the place that the view shows."""
    here = (e for e in reversed(events) if e.kind == "arrived")
    return next((e for e in here if e.what.id == view.place.id), None)


def _follows(head: Event, event: Event) -> bool:
    if event.kind == "hurt" and event.cause == "bleeding":
        return False
    if head.kind in ("gained", "lost") and event.kind == "caps":
        return event.why in ("trade", "found" if head.kind == "gained" else "")
    if head.kind == event.kind == "gained":
        return (head.who, head.detail) == (event.who, event.detail)
    if head.kind == "hurt" and event.whom != head.whom:
        return False
    return event.kind in _FOLLOWERS.get(head.kind, ())
