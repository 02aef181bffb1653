"""Going from place to place."""

import re
from collections import deque

from rules.action_draft import Plan, Turn
from rules.actions import Go
from rules.adventure_format import Exit, Feature, Place
from rules.base_types import Refused
from rules.character import Character
from rules.state import State
from rules.world.apply_effects import fire_trigger
from rules.world.arrival import arrive, spring_traps
from rules.world.evaluate_requirements import blockers, exits, is_seen, traps
from rules.world.movement_in_fights import plan_flight, sneak, sneak_check
from rules.world.name_matching import listed, matches, pick, sentence, the
from rules.world.passing_time import pass_time
from rules.world.people_lookup import Handle

MAX_KNOWN = 60  # how much of the map one journey, or one view, takes in
SNEAKING_PACE = (3, 3, 2, 1)  # by grade of training: slowly, slowly, normally, quickly


def routes(state: State, who: Character, *, passable: bool = True) -> dict[str, list[Exit]]:
    """The shortest way to each place within reach through places already visited."""
    here = str(who.place)
    found: dict[str, list[Exit]] = {here: []}
    frontier = deque([here])
    while frontier and len(found) < MAX_KNOWN:
        place = frontier.popleft()
        for way_out in exits(state, who, place):
            if way_out.to in found or (passable and blockers(state, place, way_out)):
                continue
            found[way_out.to] = [*found[place], way_out]
            known = state.site(way_out.to).visited is not None
            if known and not (passable and state.hostiles(way_out.to)):
                frontier.append(way_out.to)
    return found


def plan_go(state: State, who: Character, action: Go) -> Plan:
    route = _route(state, who, action.to)
    first, name = route[0], the(state.get(Place, route[-1].to).name)
    if state.fight(who.place):
        return plan_flight(state, who, first.to)
    barred = blockers(state, who.place, first)
    if first.to == who.came_from:  # nobody stops you leaving the way you came
        barred = [each for each in barred if isinstance(each, Feature)]
    if walls := [each for each in barred if not (isinstance(each, Character) and each.hostile)]:
        seen = [w for w in walls if not isinstance(w, Feature) or is_seen(state, w)]
        names = listed(the(each.name) for each in seen) or "something"
        far_side = any(isinstance(w, Feature) and w.place != who.place for w in seen)
        where = ", which opens only from the other side" if far_side else ""
        raise Refused("blocked", f"The way to {name} is barred by {names}{where}.")
    if barred and not (action.sneak or who.hidden):
        foes = listed(the(each.name) for each in barred)
        raise Refused("guarded", sentence(f"{foes} would see you. Sneak past, or fight."))
    check = sneak_check(state, who) if barred and not who.hidden else None
    pace = SNEAKING_PACE[state.rules.trained(who, "sneak")] if barred else 1

    def run(t: Turn) -> None:
        if not check or sneak(t, who, check):
            _walk(t, who, route, pace)

    known_traps = [the(each.name) for each in traps(state, first) if is_seen(state, each)]
    label = f"Sneak past to {name}" if barred else f"Go to {name}"
    if known_traps:
        return Plan(f"{label}, setting off {listed(known_traps)}", run, check, caution="trap")
    return Plan(label, run, check)


def _route(state: State, who: Character, name: str) -> list[Exit]:
    near = {way_out.to: way_out for way_out in exits(state, who, who.place)}
    handles = [_handle(state, who, to, way_out) for to, way_out in near.items()]
    if name in near:
        return [near[name]]
    known = routes(state, who, passable=False)
    far = [_handle(state, who, to) for to in known if to not in near]
    if name not in known and matches(name, handles):
        return [near[pick(name, handles, "no-exit", "").id]]
    if not matches(name, far):
        message = f"You know of no way to {name} from here." if name else "Go where?"
        raise Refused("no-exit", message, (each.name for each in handles))
    goal = pick(name, far, "no-exit", "")
    if goal.id == who.place:
        raise Refused("already-there", "You are already there.")
    if not (route := routes(state, who).get(goal.id)):
        raise Refused(
            "blocked", f"Something bars the road to {the(goal.name)}. Go a place at a time."
        )
    return route


def _handle(state: State, who: Character, to: str, way_out: Exit | None = None) -> Handle:
    place = state.get(Place, to)
    extra = [way_out.direction, "back" if to == who.came_from else None] if way_out else []
    extra += [re.sub("(?<=th)(?=[ew])", " ", each) for each in extra if each]  # north east
    return Handle(to, place.name, (*place.aliases, *filter(None, extra)))


def _walk(t: Turn, who: Character, route: list[Exit], pace: int) -> None:
    for way_out in route:
        if not spring_traps(t, who, way_out):
            return
        pass_time(t, way_out.minutes * pace)
        passing = way_out is not route[-1]
        arrive(t, t.character(who.id), way_out.to, passing=passing)
        if passing and (t.hostiles(way_out.to) or fire_trigger(t, t.character(who.id))):
            return
