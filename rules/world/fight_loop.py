"""Running a fight on, until a player must choose or it is over."""

from collections.abc import Callable
from contextlib import suppress

from rules.action_draft import Plan, Turn
from rules.actions import Action
from rules.base_types import Refused
from rules.character import Character
from rules.events import FightEnded, Happened, Woke
from rules.ruleset_interface import Blow
from rules.state import Fight, State
from rules.world.add_entities import relocate, stand_down
from rules.world.arrival import arrive, spring_traps
from rules.world.attacks import land_blow
from rules.world.evaluate_requirements import escapes
from rules.world.fight_start_and_costs import may_act, next_round
from rules.world.hit_points import defeat, stop_bleeding
from rules.world.inventory import drop_everything, drop_story_items, pay
from rules.world.movement_in_fights import hold
from rules.world.npc_tactics import choose, obeying
from rules.world.passing_time import pass_time

Planner = Callable[[State, Character, Action], Plan]
HOUR = 60


def run_fight(t: Turn, place: str, plan: Planner) -> None:
    while fight := t.fight(place):
        if outcome := _outcome(t, fight):
            return _finish(t, fight, outcome)
        queue = tuple(name for name in fight.queue if _fighting(t.character(name), place))
        if not (fight := t.update(fight, queue=queue)).queue:
            next_round(t, place)
            continue
        ready = [t.character(name) for name in may_act(t, fight)]
        who = next((each for each in ready if each.fleeing or each.dazed), ready[0])
        if who.fleeing:
            _get_away(t, who)
        elif who.dazed:
            hold(t, t.update(who, dazed=False), "dazed")
        elif who.hostile and _spring_snare(t, who):
            continue
        elif who.player or t.game.manual_foes:
            return None
        else:
            _plan_turn(t, who, plan).run(t)
    return None


def _plan_turn(state: State, who: Character, plan: Planner) -> Plan:
    for action in obeying(state, who):
        with suppress(Refused):
            return plan(state, who, action)
    return plan(state, who, choose(state, who))


def wake_up(t: Turn, who: Character, how: str) -> None:
    t.emit(Woke(whom=t.update(who, knocked_out=False, hp=max(1, who.hp)), how=how))


def _fighting(who: Character, place: str) -> bool:
    return who.place == place and who.standing and (who.ally or who.hostile)


def _outcome(state: State, fight: Fight) -> str:
    players = [each for each in state.present(fight.id) if each.player]
    if not state.hostiles(fight.id):
        if any("captive" in each.conditions for each in players):
            return "surrender"
        foes = map(state.character, fight.foes)
        return "truce" if any(f.standing and f.place == fight.id for f in foes) else "won"
    if any(each.standing for each in players):
        return ""
    return "lost" if players else "escaped"


def _spring_snare(t: Turn, foe: Character) -> bool:
    """A fuse goes off as soon as a foe's turn comes. Any other trap waits for one to move."""
    site = t.site(foe.place)
    moved = "move" in foe.spent or foe.position < t.rules.span(1)
    for n, (name, setter) in enumerate(site.snares):
        if (trap := t.item(name)).fuse or moved:
            t.update(site, snares=site.snares[:n] + site.snares[n + 1 :])
            t.emit(Happened(kind="sprung", whom=foe, what=trap))
            land_blow(t, Blow(t.character(setter), foe, trap), None)
            return True
    return False


def _get_away(t: Turn, who: Character) -> None:
    if who.player and t.content.revision:
        taken = (each for each in t.site(who.place).exits if each.to == who.came_from)
        if not all(spring_traps(t, who, each) for each in taken):
            return
        who = t.character(who.id)
    t.emit(Happened(kind="fled", who=who))
    if who.player:
        _bind_wounds(t, who)
        arrive(t, who, str(who.came_from))
        for each in t.present(who.came_from) if t.content.revision else ():
            if each.follows and each.knocked_out:  # carried out of the fight
                wake_up(t, each, "helped")
    else:
        defeat(t, who)
        if t.content.revision:
            drop_story_items(t, who)
        relocate(t, t.update(who, aside=True, bleeding=()), None)


def _bind_wounds(t: Turn, who: Character) -> None:
    """Ordinary bleeding is tied off once there is time. A player's heavy bleeding needs aid."""
    heavy = tuple(wound for wound in who.bleeding if wound[1] and who.player)
    if heavy or not who.ally:
        t.update(who, bleeding=heavy)
    else:
        stop_bleeding(t, who)


def _finish(t: Turn, fight: Fight, outcome: str) -> None:
    t.update(fight, foes=(), queue=())
    t.emit(FightEnded(outcome=outcome))
    for each in t.present(fight.id):
        if not each.dead:
            _bind_wounds(t, stand_down(t, t.update(each, dazed=False, hidden=False)))
    for each in t.present(fight.id):
        if not each.knocked_out:
            continue
        if outcome == "lost" and each.player:
            _rob(t, each)
        elif each.ally or outcome == "lost":
            wake_up(t, each, "helped")
        else:
            drop_everything(t, each)
            wake_up(t, t.update(each, attitude="wary", aside=True), "beaten")
            if each.nature != "person":
                relocate(t, each, None)


def _rob(t: Turn, who: Character) -> None:
    """Left for dead: they lose their caps, but nothing that the story may need."""
    victor = t.hostiles(who.place)[0]
    t.update(victor, caps=victor.caps + who.caps)
    pass_time(t, HOUR)
    wake_up(t, t.update(who, bleeding=()), "robbed")
    pay(t, who, -who.caps, "robbed")
    routes = [who.came_from, *escapes(t, who)]
    if refuge := next((place for place in routes if place and not t.hostiles(place)), None):
        arrive(t, t.character(who.id), refuge)
    else:
        for foe in t.hostiles(who.place):  # nowhere to be dumped: they lose interest
            t.update(foe, alerted=False)
