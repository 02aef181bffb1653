"""Deeds that come back: noted when they are done, and answered a few places further on."""

from rules.action_draft import Turn
from rules.adventure_format import Person, Place
from rules.character import Character
from rules.events import Event
from rules.state import Echo, Frontier, Plot, State
from rules.world import improvisation_limits
from rules.world.name_matching import is_proper
from rules.world.wasteland.chapter_start_and_end import storyline
from rules.world.wasteland.fill_scene_templates import deal
from rules.world.wasteland.scene_placement import stage

MAX_ECHOES = 6
DELAYS = (3, 4, 5, 7)  # in places found


def note_deeds(t: Turn, who: Character) -> None:
    if not (frontier := t.find(Frontier, "frontier")):
        return
    for event in t.events:
        kind, name = _deed(t, who, event)
        person = t.find(Character, name)
        if not (kind and person and _of_the_wastes(t, person)):
            continue
        if t.first_time(f"echoed/{person.id}/{person.dead}"):
            due = improvisation_limits.progress(t, "place") + deal(t, "delay", DELAYS)
            echo = Echo(kind=kind, person=person.id, place=str(who.place), due=due)
            frontier = t.update(frontier, echoes=(*frontier.echoes, echo)[-MAX_ECHOES:])


def answer(t: Turn, who: Character, plot: Plot) -> bool:
    """Bring on the oldest deed that is due, and say whether there was one."""
    frontier = t.get(Frontier, "frontier")
    for echo in frontier.echoes:
        if echo.due <= improvisation_limits.progress(t, "place"):
            frontier = t.update(frontier, echoes=tuple(e for e in frontier.echoes if e != echo))
            them, where = t.character(echo.person), t.get(Place, echo.place).name
            if not them.follows and them.dead == (echo.kind in ("slain", "murdered")):
                return bool(stage(t, who, echo.kind, plot.cell, them, where=where))
    return False


def _deed(state: State, who: Character, event: Event) -> tuple[str, str | None]:
    doer, victim = (ref.id if ref else None for ref in (event.who, event.whom))
    match event.kind, event.detail:
        case "fled", _:
            return "beaten", doer
        case "woke", "beaten":
            return "beaten", victim
        case "attitude", "wary" if state.mark(f"defeated/{doer}"):
            return "spared", doer
        case "died", _ if person := state.find(Person, victim):
            return "slain" if person.attitude == "hostile" else "murdered", victim
        case "stole", "":
            return "robbed", victim
        case "quest", "finished" if event.what and not improvisation_limits.made_up(
            state, event.what.id
        ):
            return "helped", who.talking_to
    return "", None


def _of_the_wastes(state: State, person: Character) -> bool:
    invented = (
        improvisation_limits.made_up(state, person.id)
        or person.id in state.content.adventure.people
    )
    cast = person.id in storyline(state).cast  # the next chapter answers for those
    return is_proper(person.name) and not (person.player or invented or cast)
