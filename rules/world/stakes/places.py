"""Stakes in doors, guards, exits and what is hidden, and in what an author's ways would win."""

from fractions import Fraction
from typing import Literal

from rules.action_draft import Turn
from rules.adventure_format import Exit, Feature, Person, Place, Way
from rules.base_types import Refused
from rules.character import Character
from rules.effects import Effects
from rules.events import Searched, Told
from rules.state import State
from rules.world import fight_start_and_costs, player_capture
from rules.world.apply_effects import apply_effects, depart, open_obstacle
from rules.world.arrival import arrive, reveal, spring_traps
from rules.world.blocking_exits import barricade
from rules.world.evaluate_requirements import blockers, exits, features, is_open, is_seen, traps
from rules.world.inventory import count, drop_story_items
from rules.world.name_matching import listed, matches, the
from rules.world.obstacle_attempts import Obstacle, obstacles, ways
from rules.world.passing_time import pass_time
from rules.world.people_lookup import labelled
from rules.world.searching import concealed
from rules.world.stakes.stake_types import AGAINST, CEILING, Hurdle, Terms, Try, cannot

Fate = Literal["as-written", "here", "gone"]


def hurdle(attempt: Try, thing: Obstacle) -> Hurdle:
    offered = ways(attempt.state, attempt.who, thing) if thing.ways else []
    return Hurdle(thing, [way for way in offered if way.opens])


def open_(attempt: Try) -> Terms:
    state, who, target = attempt.state, attempt.who, attempt.target
    if isinstance(target, Place):
        way_out = _exit(attempt)
        barred = [*blockers(state, who.place, way_out), *_known_traps(state, way_out)]
        if not barred:
            why = f"nothing bars the way to {the(target.name)}."
            raise cannot(why, f"go {target.name}", code="already-done")
        target = barred[0]
    if not target or target == who:
        nearest = [f"open {each.name}" for each in features(state, who) if each.ways][:7]
        why = f"no {attempt.name or 'obstacle'} stands in your way here."
        raise cannot(why, *nearest, "fact: what you do to the scenery", code="not-here")
    if isinstance(target, Character):
        if not target.standing:
            attempt.person()
        return get_past(attempt, [target], f"{the(target.name)} stands aside")
    return _open_feature(attempt, target)


def get_past(attempt: Try, people: list[Character], text: str, then: Fate = "as-written") -> Terms:
    """`then` is where they end up. The author's ways may all send them off."""
    gone, stays = then == "gone", then == "here" and not attempt.as_released
    state, who, ceiling = attempt.state, attempt.who, Fraction(1)
    roles = [state.get(Person, each.id) for each in people]
    allowed = [role for role in roles if _can_be_improvised(attempt, role)]
    for each, role in zip(people, roles, strict=True):
        if is_open(state, each.id) and not gone:
            raise cannot(f"{the(each.name)} is not in your way.", code="already-done")
        gated = any(way.opens for way in role.ways.values()) and not attempt.as_released
        authored = each.id in state.content.adventure.people
        foe = each.hostile or player_capture.is_captor(state, who, each)
        if not (foe or role in allowed) and (authored or gated):
            nearest = (f"{effect} {each.name}" for effect in ("befriend", "distract", "disable"))
            raise cannot(f"{the(each.name)} will not be moved.", *nearest)
        ceiling *= AGAINST[each.threat] if foe else CEILING

    def run(t: Turn) -> None:
        for role in roles:
            open_obstacle(t, who, role.id)
            if role in allowed:
                follows = _in_common(role)
                apply_effects(
                    t, who, follows.model_copy(update={"leave": ()}) if stays else follows
                )
            if gone and not attempt.as_released and t.character(role.id).place:
                drop_story_items(t, t.character(role.id))
            if gone:
                depart(t, t.character(role.id))

    keys, hurdles = [f"{each.id}/past" for each in people], [hurdle(attempt, r) for r in roles]
    return Terms(text, run, keys, ceiling, hurdles=hurdles, removes=True)


def go(attempt: Try) -> Terms:
    """Out through an exit at once, past whatever bars it. Foes are slipped past, not beaten."""
    state, who, way_out = attempt.state, attempt.who, _exit(attempt)
    barred = blockers(state, who.place, way_out)
    foes = state.hostiles(who.place) if attempt.fighting else []
    foes += [each for each in barred if isinstance(each, Character) and each.hostile]
    opened = [
        _open_feature(attempt, each) if isinstance(each, Feature) else get_past(attempt, [each], "")
        for each in (*barred, *_known_traps(state, way_out))
        if each not in foes
    ]
    ceiling = min((AGAINST[foe.threat] for foe in foes if foe in barred), default=Fraction(1))
    for each in opened:
        ceiling *= each.ceiling

    def run(t: Turn) -> None:
        for each in opened:
            each.run(t)
        if t.character(who.id).place == who.place and spring_traps(t, who, way_out):
            pass_time(t, way_out.minutes)
            arrive(t, t.character(who.id), way_out.to)

    keys = [key for each in opened for key in each.keys]
    keys += [f"{who.place}/{way_out.to}/go/{attempt.action.skill}"] * bool(foes)
    return Terms(
        f"you get through to {the(state.get(Place, way_out.to).name)}",
        run,
        keys,
        min(ceiling, CEILING) if keys else ceiling,
        hurdles=[each for terms in opened for each in terms.hurdles],
        removes=bool(barred),
    )


def block(attempt: Try) -> Terms:
    state, who, target = attempt.state, attempt.who, attempt.target
    here, about = str(who.place), target.id if target else ""
    ways_out = exits(state, who, here)
    named = [e for e in ways_out if about in (e.to, *e.blocked_by * (attempt.side != "win"))]
    if not named:
        names = (state.get(Place, each.to).name for each in ways_out)
        raise Refused("no-exit", "Name the exit to be blocked.", names)
    beyond = state.get(Place, named[0].to)
    return Terms(
        f"the way to {the(beyond.name)} is blocked",
        lambda t: barricade(t, here, beyond),
        [f"{here}/{beyond.id}/block"],
        costly=attempt.side != "win",
    )


def reveal_(attempt: Try) -> Terms:
    """The same terms whether or not anything is hidden. It is a search, and counts as one."""
    state, who = attempt.state, attempt.who
    place = state.get(Place, who.place)
    fight_start_and_costs.require_peace(state, who, hiding_will_do=True)
    if isinstance(person := attempt.target, Character):
        return Terms(f"you take the measure of {the(person.name)}, but learn no secret")
    failed = state.mark(f"searched/{place.id}/{state.day}")
    same_way = attempt.as_released or attempt.action.skill == "notice"
    if state.mark(f"searched/{place.id}/here") or (failed and same_way):
        raise Refused("already-tried", "You have been over this ground already.")

    def run(t: Turn) -> None:
        hidden = concealed(t, place)
        t.set_mark(f"searched/{place.id}/here")
        t.emit(Searched(who=who, what=place, passed=bool(hidden), how="here"))
        for feature in hidden:
            reveal(t, feature)

    keys = [f"{place.id}/reveal"]
    return Terms("you find whatever a search could", run, keys, CEILING, failed=bool(failed))


def achieve(attempt: Try) -> Terms:
    """What one of the author's ways would win, by other means."""
    named = attempt.target.id if attempt.target else None
    things = obstacles(attempt.state, attempt.who)
    offered = [
        (thing, way)
        for thing in [each for each in things if each.id == named] or things
        for way in ways(attempt.state, attempt.who, thing)
    ]
    handles = [labelled(way) for _, way in offered]
    wanted = attempt.stake.detail.partition("(")[0].strip() or (
        "" if named else attempt.stake.target
    )
    found = matches(wanted, handles) or handles * bool(named and len(handles) == 1)
    if not found:
        nearest = (f"achieve {thing.name}: {way.id}" for thing, way in offered)
        raise cannot("you see nothing of that sort to be done here.", *nearest)
    return by_other_means(attempt, *offered[handles.index(found[0])])


def by_other_means(attempt: Try, thing: Obstacle, way: Way) -> Terms:
    state, who = attempt.state, attempt.who
    if way.final or way.then.end or way.accuses:
        outright = f"attempt {thing.id} way={way.id}"
        raise cannot(f"that is a choice to make outright: {way.label}.", outright)
    if way.opens and (way.task or way.price or way.needs) and _can_be_improvised(attempt, thing):
        return open_(attempt._replace(stake=attempt.stake._replace(target=thing.id)))
    if lacking := [item for item in (*way.needs, *way.then.take) if not count(who.pack, item)]:
        names = listed(dict.fromkeys(the(state.item(item).name) for item in lacking))
        raise cannot(f"however you go about it, that takes {names}.", code="needs-item")
    body = state.find(Character, thing.id)
    if not (body and body.hostile):
        fight_start_and_costs.require_peace(state, who, hiding_will_do=True)

    def run(t: Turn) -> None:
        if not t.first_time(f"done/{thing.id}/{way.id}"):
            return
        if way.success:
            t.emit(Told(who=who, text=way.success))
        if way.opens:
            open_obstacle(t, who, thing.id)
        if way.task:
            t.rules.reward(t, who, "check")
        apply_effects(t, who, way.then)

    text = f'you get the result of "{way.label}"'
    if not (way.task or way.price):
        return Terms(text, run, costly=way.then.minutes >= 60 or bool(way.then.hazard))
    return Terms(text, run, [f"{thing.id}/{way.id}"], CEILING, hurdles=[Hurdle(thing, [way])])


def _open_feature(attempt: Try, target: Feature) -> Terms:
    state, who = attempt.state, attempt.who
    if not is_seen(state, target) or target.place != who.place:
        raise cannot("you can find nothing to work on from this side.")
    if is_open(state, target.id):
        raise cannot(f"{the(target.name)} is dealt with already.", code="already-done")
    if not (_can_be_improvised(attempt, target) or (target.trap and not target.ways)):
        nearest = [f"achieve {target.name}: {way.id}" for way in ways(state, who, target)]
        why = f"you see no way to open {the(target.name)}, as things stand."
        raise cannot(why, *nearest, f"fact {target.name}: what becomes of it")
    past = hurdle(attempt, target)

    def run(t: Turn) -> None:
        if is_open(t, target.id):
            return
        open_obstacle(t, who, target.id)
        apply_effects(t, who, _in_common(target))
        if any(way.task for way in past.ways):
            t.rules.reward(t, who, "check")

    bars = any(target.id in each.blocked_by for each in exits(state, who, who.place))
    text = f"you get {'past' if bars else 'the better of'} {the(target.name)}"
    text = f"you get into {the(target.name)}" if target.items or target.caps else text
    return Terms(text, run, [f"{target.id}/past"], CEILING, hurdles=[past])


def _exit(attempt: Try) -> Exit:
    """The one named, or the one that the thing named bars."""
    state, who, target = attempt.state, attempt.who, attempt.target
    ways_out = exits(state, who, who.place)
    for way_out in ways_out:
        if target and target.id in (way_out.to, *way_out.blocked_by):
            return way_out
    nearest = (f"go {state.get(Place, each.to).name}" for each in ways_out)
    raise cannot(f"no way leads from here to {attempt.name or 'there'}.", *nearest, code="no-exit")


def _known_traps(state: State, way_out: Exit) -> list[Feature]:
    return [each for each in traps(state, way_out) if is_seen(state, each)]


def _can_be_improvised(attempt: Try, thing: Obstacle) -> bool:
    """Not where the story has yet to offer a way, or turns on an item, or would end."""
    offered = any(way.opens for way in ways(attempt.state, attempt.who, thing))
    follows = _in_common(thing)
    return offered and not (follows.take or follows.end)


def _in_common(thing: Obstacle) -> Effects:
    """What follows whichever way is taken, which the story may be counting on."""
    if not (effects := [dict(way.then) for way in thing.ways.values() if way.opens]):
        return Effects()
    shared = {}
    for name, value in effects[0].items():
        if isinstance(value, tuple):
            shared[name] = tuple(v for v in value if all(v in each[name] for each in effects))
        elif all(each[name] == value for each in effects):
            shared[name] = value
    return Effects.model_validate(shared)
