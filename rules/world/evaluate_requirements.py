"""Questions that an adventure asks about the game."""

from collections.abc import Iterable

from rules.adventure_format import Exit, Feature, Passage
from rules.character import Character
from rules.conditions import stage_held
from rules.effects import Condition
from rules.state import State
from rules.world.factions import standing
from rules.world.inventory import count


def holds(state: State, who: Character, when: Condition) -> bool:
    asks_nothing = not any(vars(when).values())
    return asks_nothing or (
        all(map(state.mark, when.flags))
        and (not when.any_flag or any(map(state.mark, when.any_flag)))
        and not any(map(state.mark, when.not_flags))
        and all(count(who.pack, item) >= when.has.count(item) for item in when.has)
        and not any(count(who.pack, item) for item in when.lacks)
        and who.caps >= when.caps
        and (not when.at or who.place in when.at)
        and all(state.site(place).visited is not None for place in when.visited)
        and all(is_open(state, name) for name in when.opened)
        and not any(is_open(state, name) for name in when.not_opened)
        and not any(state.character(name).dead for name in when.alive)
        and all(state.character(name).dead for name in when.dead)
        and all(state.mark(f"defeated/{n}") or state.character(n).dead for n in when.beaten)
        and all(state.character(name).follows for name in when.with_you)
        and not any(state.character(name).follows for name in when.not_with_you)
        and all(name in state.game.clues for name in when.knows)
        and not any(name in state.game.clues for name in when.not_knows)
        and all(standing(state, name) >= least for name, least in when.standing.items())
        and all(standing(state, name) < limit for name, limit in when.standing_below.items())
        and not (when.peace and state.fight(who.place))
        and all(state.rules.rating(who, stat) >= n for stat, n in when.stats.items())
        and all(state.rules.rating(who, stat) < n for stat, n in when.stats_below.items())
        and all(state.rules.trained(who, task) >= n for task, n in when.trained.items())
        and when.origin in (None, who.origin)
        and all(stage_held(state.conditions, who, name) for name in when.afflicted)
        and not any(stage_held(state.conditions, who, name) for name in when.not_afflicted)
        and (not when.after_hours or minutes_gone(state) >= when.after_hours * 60)
    )


def minutes_gone(state: State) -> int:
    """Towards the story's deadlines: since it began, less any time that has been bought."""
    return state.game.minutes - state.game.began - state.mark("reprieve")


def passages(state: State, who: Character, candidates: Iterable[Passage]) -> list[str]:
    return [passage.text for passage in candidates if holds(state, who, passage.when)]


def is_open(state: State, name: str) -> bool:
    """Whether a feature has been opened, or a person is out of the way by any means."""
    if person := state.find(Character, name):
        return person.aside or person.ally or not person.standing
    return bool(state.mark(f"opened/{name}"))


def is_seen(state: State, feature: Feature) -> bool:
    return not feature.hidden or bool(state.mark(f"seen/{feature.id}"))


def features(state: State, who: Character) -> list[Feature]:
    here = (state.get(Feature, name) for name in state.site(who.place).features)
    return [feature for feature in here if is_seen(state, feature)]


def exits(state: State, who: Character, place: str | None) -> list[Exit]:
    return [way for way in state.site(place).exits if holds(state, who, way.when)]


def blockers(state: State, place: str | None, way_out: Exit) -> list[Feature | Character]:
    """What bars an exit. A trap does not: it springs. A person bars it only while there."""
    closed = (name for name in way_out.blocked_by if not is_open(state, name))
    things = (state.find(Character, name) or state.get(Feature, name) for name in closed)
    return [
        thing
        for thing in things
        if (thing.place == place if isinstance(thing, Character) else not thing.trap)
    ]


def escapes(state: State, who: Character) -> list[str]:
    """Where one could run to, best first: clear of known enemies, and then the way one came.

    No person bars the way to a place that one has been, though a door may.
    """

    def been(place: str) -> bool:
        return state.site(place).visited is not None

    def risk(way_out: Exit) -> tuple[bool, ...]:
        to, back = way_out.to, way_out.to == who.came_from
        waiting = been(to) and any(foe.alerted for foe in state.hostiles(to))
        return (waiting, not back, not been(to), way_out.one_way)

    clear = [
        way_out
        for way_out in exits(state, who, who.place)
        if all(
            isinstance(each, Character) and been(way_out.to)
            for each in blockers(state, who.place, way_out)
        )
    ]
    return [
        way_out.to for way_out in (sorted(clear, key=risk) if state.content.revision else clear)
    ]


def traps(state: State, way_out: Exit) -> list[Feature]:
    things = (state.find(Feature, name) for name in way_out.blocked_by)
    return [each for each in things if each and each.trap and not is_open(state, each.id)]
