"""Walking into a place."""

from rules.action_draft import Turn
from rules.adventure_format import Exit, Feature, Place
from rules.character import Character
from rules.check_odds import Challenge
from rules.events import Arrived, Happened
from rules.state import DAY
from rules.world import factions
from rules.world.add_entities import relocate
from rules.world.evaluate_requirements import is_seen, passages, traps
from rules.world.hit_points import apply_hazard


def arrive(t: Turn, who: Character, where: str, *, passing: bool = False) -> None:
    place, site = t.get(Place, where), t.site(where)
    if site.visited is not None and t.game.minutes - site.visited >= DAY:
        for each in t.present(where):
            if each.standing and not each.ally:
                t.update(each, hp=each.max_hp)
    if who.place != where:
        who = relocate(t, who, where)
    for name in t.game.companions:
        if t.character(name).follows == who.id:
            relocate(t, t.character(name), where)
    who = t.update(who, surfaced=who.surfaced or not place.vault)
    factions.receive(t, who)
    first = site.visited is None
    text = [place.text if first else place.again, *passages(t, who, place.passages)]
    t.update(site, visited=t.game.minutes)
    visit = "first" if first else "passing" if passing else "again"
    t.emit(Arrived(who=who, what=place, visit=visit, text=" ".join(filter(None, text))))
    if first:
        _watch_for_traps(t, who)


def spring_traps(t: Turn, who: Character, way_out: Exit) -> bool:
    """Set off the traps on an exit, and say whether they can still walk through it."""
    for trap in traps(t, way_out):
        t.set_mark(f"opened/{trap.id}")
        t.set_mark(f"seen/{trap.id}")
        t.emit(Happened(kind="sprung", whom=who, what=trap, text=trap.sprung_text))
        apply_hazard(t, who, trap.trap or "light")
    return t.character(who.id).standing


def reveal(t: Turn, feature: Feature) -> None:
    if not is_seen(t, feature):
        t.set_mark(f"seen/{feature.id}")
        t.emit(Happened(kind="revealed", what=feature, text=feature.text))


def _watch_for_traps(t: Turn, who: Character) -> None:
    for name in t.site(who.place).features:
        feature = t.get(Feature, name)
        if feature.trap and feature.hidden == "search":
            check = t.rules.check(who, Challenge(task="notice"), t.house)
            if t.roll(who, check, secret=True).passed:
                reveal(t, feature)
