"""People who have been drawn away from their place, and will come back to it."""

from rules.action_draft import Turn
from rules.character import Character
from rules.events import Told
from rules.world.apply_effects import depart
from rules.world.name_matching import sentence, the

MINUTES_AWAY = 120


def send_away(t: Turn, person: Character, to: str) -> None:
    if all(name != person.id for name, _, _ in t.game.errands):
        errand = (person.id, person.place, t.game.minutes + MINUTES_AWAY)
        t.update(t.game, errands=(*t.game.errands, errand))
    depart(t, person, to)


def bring_back(t: Turn, who: Character) -> bool:
    """End the next errand whose time is up, and say whether there was one."""
    for errand in t.game.errands:
        name, home, due = errand
        if due <= t.game.minutes:
            t.update(t.game, errands=tuple(each for each in t.game.errands if each != errand))
            person = t.character(name)
            if person.standing and person.place not in (None, home) and not person.follows:
                depart(t, person, home)
                if home == who.place:
                    t.emit(Told(who=who, text=sentence(f"{the(person.name)} comes back.")))
            return True
    return False
