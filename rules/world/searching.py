"""Looking a place over: for what is hidden, for parts, for food, and for what lies beyond."""

from itertools import chain, repeat

from rules.action_draft import Plan, Turn
from rules.actions import Search
from rules.adventure_format import Feature, Place
from rules.base_types import Refused
from rules.character import Character
from rules.check_odds import Challenge
from rules.events import Searched
from rules.state import State
from rules.world.arrival import reveal
from rules.world.evaluate_requirements import exits, is_seen
from rules.world.fight_start_and_costs import require_peace
from rules.world.inventory import gain, packed, pay
from rules.world.name_matching import listed, sentence, the
from rules.world.obstacle_attempts import skill_check
from rules.world.passing_time import pass_time

SEAM_CAPS = (10, 25, 50)
FORAGE = "trail-food"
MINUTES = {"here": 10, "salvage": 30, "harvest": 30, "forage": 30, "scout": 20}
LABELS = {
    "here": "Search the area",
    "salvage": "Prospect for salvage",
    "harvest": "Harvest what grows here",
    "forage": "Forage for food",
    "scout": "Scout the ways ahead",
}


def plan_search(state: State, who: Character, action: Search) -> Plan:
    how, place = action.how, state.get(Place, who.place)
    require_peace(state, who, hiding_will_do=True)
    challenge = _challenge(place, how)
    done, today = f"searched/{place.id}/{how}", f"searched/{place.id}/{state.day}"
    if state.mark(done) or (how == "here" and state.mark(today)):
        raise Refused("already-tried", "You have been over this ground already.")
    check = skill_check(state, who, challenge)

    def run(t: Turn) -> None:
        roll = t.roll(who, check)
        t.set_mark(today if how == "here" and not roll.passed else done)
        pass_time(t, MINUTES[how])
        hidden = concealed(t, place) if how == "here" and roll.passed else []
        text = _scout(t, who) if how == "scout" and roll.passed else ""
        found = roll.passed and (how != "here" or bool(hidden))
        t.emit(Searched(who=who, what=place, task=challenge.task, passed=found, how=how, text=text))
        if not found:
            return
        for feature in hidden:
            reveal(t, feature)
        if how == "forage":
            gain(t, who, packed([FORAGE]), "found")
        elif how in ("salvage", "harvest"):
            _gather(t, who, place, challenge, t.rules.parts_found(who, challenge, roll))
        if how != "scout":
            t.rules.reward(t, who, "check")

    return Plan(LABELS[how], run, check)


def _challenge(place: Place, how: str) -> Challenge:
    if how == "here":
        return Challenge(task="notice")
    if how == "scout":
        return Challenge(task="survival")
    if how == "salvage" and place.salvage:
        return Challenge(task="prospecting", grade=place.salvage)
    if how == "harvest" and place.wild:
        return Challenge(task="survival", grade=place.wild, purpose="harvest")
    if how == "forage" and place.wild:
        return Challenge(task="survival")
    nothing = "worth salvaging" if how == "salvage" else "growing"
    raise Refused("nothing-there", f"There is nothing {nothing} here.")


def concealed(state: State, place: Place) -> list[Feature]:
    here = (state.get(Feature, name) for name in state.site(place.id).features)
    return [each for each in here if each.hidden == "search" and not is_seen(state, each)]


def _gather(t: Turn, who: Character, place: Place, challenge: Challenge, parts: int) -> None:
    wild = challenge.purpose == "harvest"
    table = [
        item.id
        for item in t.content.catalogue.items.values()
        if item.kind == "part" and item.wild == wild and item.grade <= challenge.grade
    ]
    both = place.wild and place.salvage
    authored = [name for name in place.finds if not both or t.item(name).wild == wild]
    finds = [
        name or table[t.total(who, "Find", f"d{len(table)}", "finds") - 1]
        for name, _ in zip(chain(authored, repeat("")), range(parts), strict=False)
    ]
    gain(t, who, packed(finds), "found")
    if place.seam and not wild:
        pay(t, who, SEAM_CAPS[challenge.grade - 1], "found")


def _scout(state: State, who: Character) -> str:
    """What lies one exit away, or two for a master scout."""
    places = [way_out.to for way_out in exits(state, who, who.place)]
    if state.rules.trained(who, "survival") == 3:
        places += [way_out.to for near in places for way_out in exits(state, who, near)]
    reports = []
    for name in dict.fromkeys(each for each in places if each != who.place):
        place = state.get(Place, name)
        signs = [the(foe.name) for foe in state.hostiles(name)]
        signs += [f"a {bench}" for bench in place.benches]
        signs += ["salvage"] * bool(place.salvage) + ["growing things"] * bool(place.wild)
        reports.append(sentence(f"{the(place.name)}: {listed(signs) or 'all quiet'}."))
    return " ".join(reports)
