"""Where the player stands with each faction, and what its members do about it."""

from rules.action_draft import Turn
from rules.adventure_format import Faction, Person
from rules.character import Character
from rules.events import StandingChanged
from rules.state import State

TRUSTED, HATED, LIMIT = 2, -2, 3
DISCOUNT = 5  # per cent for each step of standing
REGARD = ("hunted", "hated", "disliked", "neutral", "liked", "trusted", "one of them")


def standing(state: State, faction: str) -> int:
    return state.get(Faction, faction).standing + state.mark(f"standing/{faction}")


def standing_with(state: State, name: str) -> int:
    """With the faction of this person, if they have one."""
    faction = faction_of(state, name)
    return standing(state, faction) if faction else 0


def faction_of(state: State, name: str) -> str | None:
    person = state.find(Person, name)
    return person.faction if person else None


def change_standing(t: Turn, name: str, by: int) -> None:
    before = standing(t, name)
    if change := max(-LIMIT, min(LIMIT, before + by)) - before:
        hear_of(t, name)
        t.set_mark(f"standing/{name}", t.mark(f"standing/{name}") + change)
        regard = REGARD[before + change + LIMIT]
        t.emit(StandingChanged(what=t.get(Faction, name), change=change, regard=regard))


def hear_of(t: Turn, name: str) -> None:
    if name not in t.game.factions:
        t.update(t.game, factions=(*t.game.factions, name))


def receive(t: Turn, who: Character) -> None:
    """Members stand aside for someone whom they trust, and lie in wait for one whom they hate."""
    for each in t.present(who.place):
        regard = standing_with(t, each.id)
        if regard >= TRUSTED and each.standing and not each.alerted:
            calmed = "neutral" if each.attitude in ("hostile", "wary") else each.attitude
            t.update(each, aside=True, attitude=calmed)
        elif regard <= HATED and each.hostile:
            t.update(each, alerted=True, met=True)


def note_members(t: Turn) -> None:
    """A faction is heard of when one of it speaks, and resents each turn that kills any."""
    dead = [event.whom for event in t.events if event.kind == "died" and event.whom]
    for name in dict.fromkeys(filter(None, (faction_of(t, each.id) for each in dead))):
        change_standing(t, name, -1)
    for event in t.events:
        if event.kind == "said" and (faction := faction_of(t, event.who.id)):
            hear_of(t, faction)
