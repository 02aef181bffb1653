"""How foes and companions choose what to do."""

from collections.abc import Iterator

from rules.actions import Action, Attack, Move, Use
from rules.base_types import Refused
from rules.character import Character
from rules.ruleset_interface import Blow
from rules.state import State
from rules.world.fight_start_and_costs import enemies
from rules.world.inventory import kinds


def obeying(state: State, who: Character) -> Iterator[Action]:
    """What a companion's standing order calls for, best first. Some may turn out illegal."""
    if who.order == "heal":
        patient = state.character(str(who.order_target))
        if patient.hp * 4 <= patient.max_hp * 3 or patient.bleeding or patient.knocked_out:
            aids = (item for item in kinds(state, who.pack) if item.kind == "aid")
            yield from (Use(item=item.id, on=patient.id) for item in aids)
    elif who.order == "stay-back":
        if isinstance(first_aid := choose(state, who), Use):
            yield first_aid
        foe, leader = enemies(state, who)[0], state.character(str(who.follows))
        if foe.distance_to(who) <= min(foe.distance_to(leader), state.rules.span(2)):
            yield Move(how="back")
        yield Move(how="cover")
        yield Move(how="wait")


def choose(state: State, who: Character, target: Character | None = None) -> Action:
    """Run when beaten, close to a good range, and go for the nearest and then the weakest."""
    foes = enemies(state, who)
    target = target or min(foes, key=lambda e: (e.id != who.order_target, e.distance_to(who), e.hp))
    if who.hp * 2 <= who.max_hp:
        for item in kinds(state, who.pack):
            if item.kind == "aid" and not item.task and who.nature == "person":
                return Use(item=item.id)
    beaten = who.hp * 4 <= who.max_hp or len(who.crippled) > 1
    if beaten and not (who.fearless or who.ally or who.nature == "machine"):
        return Move(how="flee")
    blow = Blow(who, target, state.item(who.weapon))
    if blow.distance > state.rules.reach(who, blow.weapon) and state.rules.stride(who):
        return Move(how="closer", target=target.id)
    try:
        worth_trying = state.rules.attack_check(blow, state.house).chance > 0
    except Refused:
        worth_trying = False
    return Attack(target=target.id) if worth_trying else Move(how="wait")
