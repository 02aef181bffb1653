"""Trying an author's ways on features and people."""

from collections.abc import Callable
from contextlib import suppress

from rules.action_draft import Caution, Plan, Turn
from rules.actions import Attempt
from rules.adventure_format import Feature, Person, Way
from rules.base_types import Refused, Task
from rules.caching import once_per_view
from rules.character import Character
from rules.check_odds import Challenge, Check
from rules.events import Attempted, Told
from rules.state import State
from rules.world.apply_effects import apply_effects, gifts_once, open_obstacle
from rules.world.evaluate_requirements import features, holds, is_open, passages
from rules.world.fight_start_and_costs import alert, require_peace, spend
from rules.world.inventory import count, kinds, pay
from rules.world.name_matching import listed, matches, pick, the
from rules.world.people_lookup import labelled, others, somebody

Obstacle = Feature | Person


@once_per_view
def obstacles(state: State, who: Character) -> list[Obstacle]:
    people = [state.get(Person, each.id) for each in others(state, who) if not each.player]
    return [*features(state, who), *people]


def ways(state: State, who: Character, thing: Obstacle) -> list[Way]:
    """Those that can be seen and have not yet worked."""
    opened = is_open(state, thing.id)
    holds_loot = isinstance(thing, Feature) and (thing.items or thing.caps)
    if holds_loot and not (thing.ways or opened):
        label = f"Search {the(thing.name)}"
        return [Way(id="open", label=label, words=("open", "loot"), opens=True, success="")]
    return [
        way
        for way in thing.ways.values()
        if not (way.opens and opened)
        and not state.mark(f"done/{thing.id}/{way.id}")
        and holds(state, who, way.when)
    ]


@once_per_view
def skill_check(state: State, who: Character, challenge: Challenge) -> Check:
    """A check, with help from any ally here who knows the work and has the time."""
    allies = [] if state.fight(who.place) else [c for c in others(state, who) if c.ally]
    alone = challenge.task in ("sneak", "steal", "gambling")
    if not alone and any(state.rules.trained(each, challenge.task) for each in allies):
        challenge = challenge.model_copy(update={"helped": True})
    if challenge.task in _tasks_with_tools(state, who):
        challenge = challenge.model_copy(update={"tool": "good"})
    return state.rules.check(who, challenge, state.house)


@once_per_view
def _tasks_with_tools(state: State, who: Character) -> set[Task | None]:
    return {each.task for each in kinds(state, who.pack) if each.kind == "stuff"}


def way_check(state: State, who: Character, thing: Obstacle, way: Way) -> Check | None:
    if not way.task:
        return None
    listener = thing.charisma if isinstance(thing, Person) and way.task == "speech" else None
    challenge = Challenge(task=way.task, grade=way.grade, edge=way.edge, listener=listener)
    return skill_check(state, who, challenge)


def refuse_retry(state: State, what: str, check: Check) -> None:
    """A failed check stays failed until the chance of it improves."""
    if _per_mille(check) < state.mark(f"failed/{what}"):
        message = "You have tried that, and nothing has changed. Find another way."
        raise Refused("already-tried", message)


def is_spent(state: State, who: Character, thing: Obstacle, way: Way) -> bool:
    """Whether it has failed, and would be refused."""
    if not (failed := state.mark(f"failed/{thing.id}/{way.id}")):
        return False
    with suppress(Refused):
        if check := way_check(state, who, thing, way):
            return _per_mille(check) < failed
    return True


def record_failure(t: Turn, what: str, check: Check) -> None:
    t.set_mark(f"failed/{what}", _per_mille(check) + 1)


def plan_attempt(state: State, who: Character, action: Attempt) -> Plan:
    things = obstacles(state, who)
    if not matches(action.target, things):
        somebody(state, who, action.target, [])  # says so if they are dead, or not here
    thing = pick(action.target, things, "not-here", "")
    if not (known := ways(state, who, thing)):
        raise Refused("nothing-to-try", f"You see nothing more to do with {the(thing.name)}.")
    handles = [labelled(way, *filter(None, [way.task])) for way in known]
    # A small model puts a way in its own words, but keeps the verb: "rub between finger and thumb".
    verb = action.way.strip().lower().partition(" ")[0]
    by_verb = any(way.id == verb for way in known) and not matches(action.way, handles)
    said = verb if by_verb else action.way
    chosen = pick(said, handles, "no-way", f"That will not work on {the(thing.name)}.")
    return plan_way(state, who, thing, known[handles.index(chosen)])


def plan_way(state: State, who: Character, thing: Obstacle, way: Way) -> Plan:
    person = state.find(Character, thing.id)
    if not (person and person.hostile):
        require_peace(state, who, hiding_will_do=True)
    if lacking := [item for item in way.needs if count(who.pack, item) < way.needs.count(item)]:
        names = listed(dict.fromkeys(state.item(item).name for item in lacking))
        raise Refused("needs-item", f"You do not have what that takes: {names}.")
    if who.caps < way.price:
        raise Refused("too-poor", f"That takes {way.price} caps, and you have {who.caps}.")
    tried = f"{thing.id}/{way.id}"
    if check := way_check(state, who, thing, way):
        refuse_retry(state, tried, check)

    priced = way.price and str(way.price) not in way.label
    label = f"{way.label} ({way.price} caps)" if priced else way.label
    caution: Caution = "final" if way.final or way.then.end else ""
    for warning in passages(state, who, way.warnings)[:1]:
        if not state.mark(f"warned/{tried}"):
            return Plan(label, _warn(who, tried, warning), check, caution=caution, free=True)

    def run(t: Turn) -> None:
        passed = not check or t.roll(who, check).passed
        text = way.success if passed else way.failure
        if person and not person.hostile:
            t.update(person, met=True)
        t.emit(
            Attempted(
                kind="attempted",
                who=who,
                what=thing,
                task=way.task,
                passed=passed,
                label=way.label,
                text=text,
            )
        )
        if passed:
            t.set_mark(f"done/{tried}")
            pay(t, who, -way.price, "paid")
            if way.opens:
                open_obstacle(t, who, thing.id)
            if check:
                t.rules.reward(t, who, "check")
        elif check:
            alert(t, who)
            if not way.retry:
                record_failure(t, tried, check)
        apply_effects(
            t, who, way.then if passed else gifts_once(t, f"consoled/{tried}", way.otherwise)
        )
        spend(t, who, "act")

    return Plan(label, run, check, caution=caution, aim=tried)


def _warn(who: Character, tried: str, text: str) -> Callable[[Turn], None]:
    def run(t: Turn) -> None:
        t.set_mark(f"warned/{tried}")
        t.emit(Told(who=who, subject="warning", text=text))

    return run


def way_needing(state: State, who: Character, item: str, things: list[Obstacle]) -> Plan | None:
    """The way, if there is one here, that an item is for."""
    for thing in things:
        for way in ways(state, who, thing):
            if item in (*way.needs, *way.when.has):
                return plan_way(state, who, thing, way)
    return None


def _per_mille(check: Check) -> int:
    return int(check.chance * 1000)
