"""Getting about in a fight, and staying unseen before one."""

from rules.action_draft import Plan, Turn
from rules.actions import Move
from rules.adventure_format import Place
from rules.base_types import Refused
from rules.character import Character
from rules.check_odds import Challenge, Check
from rules.events import Happened, Moved, Waited
from rules.state import State
from rules.world.evaluate_requirements import escapes
from rules.world.fight_start_and_costs import alert, enemies, require_peace, spend
from rules.world.name_matching import the
from rules.world.passing_time import pass_time
from rules.world.people_lookup import somebody
from rules.world.player_capture import plan_surrender

WAIT_MINUTES = 10


def plan_move(state: State, who: Character, action: Move) -> Plan:
    if action.how == "hide":
        return _plan_hide(state, who)
    if action.how == "surrender":
        return plan_surrender(state, who)
    if not state.fight(who.place):
        if action.how != "wait":
            raise Refused("no-fight", "Nobody is fighting you.")
        require_peace(state, who, hiding_will_do=True)
        return Plan("Wait a while", lambda t: _linger(t, who))
    if action.how == "wait":
        return Plan("End your turn", lambda t: hold(t, who, "wait"))
    if action.how == "flee":
        return plan_flight(state, who)
    if not state.rules.stride(who):
        raise Refused("cannot-move", "You cannot move again this turn.")
    if action.how == "cover":
        return _plan_cover(state, who)
    foes = enemies(state, who)
    foe = somebody(state, who, action.target, foes, nearest=True)
    if action.how == "closer":
        if foe.position == who.position:
            raise Refused("in-contact", f"You are already on top of {the(foe.name)}.")
        return Plan(f"Close in on {the(foe.name)}", lambda t: close_in(t, who, foe))
    position = _retreat(state, who, foe)
    if position == who.position:
        raise Refused("cornered", "There is no more room behind you. Stand or run.")
    return Plan("Back away", lambda t: _back_away(t, who, foe, position))


def plan_flight(state: State, who: Character, to: str | None = None) -> Plan:
    """Running takes the rest of the turn, and the other side gets one more go."""
    routes = escapes(state, who)
    if who.player and (not routes or to not in (None, *routes)):
        raise Refused("no-escape", "You cannot get out that way.")
    if who.player and not to:
        to = who.came_from if who.came_from in routes and not state.content.revision else routes[0]

    def run(t: Turn) -> None:
        runner, foe = who, enemies(t, who)[0]
        while t.rules.actions_left(runner) and (stride := t.rules.stride(runner)):
            position = runner.position + _away(who, foe) * stride
            runner = runner.model_copy(
                update={"position": position, "spent": (*runner.spent, "move")}
            )
        t.update(who, fleeing=True, came_from=to)
        _step(t, who, foe, runner.position, "flee", "done")

    return Plan(f"Run for {the(state.get(Place, to).name)}" if to else "Run", run)


def stepped(state: State, who: Character, foe: Character) -> int:
    """Where one move towards a foe ends."""
    gap = foe.position - who.position
    return who.position + min(abs(gap), state.rules.stride(who)) * (1 if gap > 0 else -1)


def close_in(t: Turn, who: Character, foe: Character) -> None:
    _step(t, who, foe, stepped(t, t.character(who.id), foe), "closer")


def hold(t: Turn, who: Character, why: str) -> None:
    t.emit(Moved(who=who, how=why))
    spend(t, who, "done")


def sneak_check(state: State, who: Character) -> Check:
    return state.rules.check(who, Challenge(task="sneak"), state.house)


def sneak(t: Turn, who: Character, check: Check) -> bool:
    passed = t.roll(who, check).passed
    t.update(who, hidden=passed)
    t.emit(Happened(kind="sneaked", who=who, whom=enemies(t, who)[0], task="sneak", passed=passed))
    if not passed:
        alert(t, who)
    elif t.first_time(f"sneaked/{who.place}"):
        t.rules.reward(t, who, "check")
    return passed


def _plan_hide(state: State, who: Character) -> Plan:
    if state.fight(who.place):
        raise Refused("in-fight", "They have seen you. Take cover, or run.")
    if not state.hostiles(who.place):
        raise Refused("nobody-there", "There is nobody here to hide from.")
    if who.hidden:
        raise Refused("already-done", "You are already out of sight.")
    check = sneak_check(state, who)
    return Plan("Creep up unseen", lambda t: sneak(t, who, check), check)


def _plan_cover(state: State, who: Character) -> Plan:
    if who.in_cover:
        raise Refused("already-done", "You are already behind cover.")
    if not state.get(Place, who.place).cover:
        raise Refused("no-cover", "There is nothing here to get behind.")

    def run(t: Turn) -> None:
        t.emit(Moved(who=t.update(who, in_cover=True), how="cover"))
        spend(t, who, "move")

    return Plan("Take cover", run)


def _away(who: Character, foe: Character) -> int:
    if foe.position == who.position:
        return -1 if who.ally else 1
    return -1 if foe.position > who.position else 1


def _retreat(state: State, who: Character, foe: Character) -> int:
    """A place has walls, so nobody can shoot and step back for ever."""
    depth, span = state.get(Place, who.place).depth, state.rules.span
    position = who.position + _away(who, foe) * state.rules.stride(who)
    return max(-span(min(depth - 1, 1)), min(span(depth), position))


def _back_away(t: Turn, who: Character, foe: Character, position: int) -> None:
    out_of_sight = all(abs(e.position - position) >= t.rules.span(4) for e in enemies(t, who))
    leaving = out_of_sight and who.came_from in escapes(t, who)
    t.update(who, fleeing=leaving)
    _step(t, who, foe, position, "back", "done" if leaving else "move")


def _step(
    t: Turn, who: Character, foe: Character, position: int, how: str, action: str = "move"
) -> None:
    t.update(who, position=position, in_cover=False)
    gap = abs(foe.position - position)
    t.emit(Moved(who=who, whom=foe, how=how, distance=gap, text=t.rules.describe_distance(gap)))
    spend(t, who, action)


def _linger(t: Turn, who: Character) -> None:
    t.emit(Waited(who=who, minutes=WAIT_MINUTES, how="delay"))
    pass_time(t, WAIT_MINUTES)
