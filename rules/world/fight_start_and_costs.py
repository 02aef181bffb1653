"""Starting a fight, and spending a turn's actions in one."""

from rules.action_draft import Turn
from rules.base_types import Refused
from rules.character import Character
from rules.events import FightBegan, RoundBegan
from rules.state import Fight, State
from rules.world.name_matching import listed, the


def begin(t: Turn, place: str, how: str, first: Character | None = None) -> None:
    """Whoever opens a fight acts first. An ambush adds a free turn before the first round."""
    foes = t.hostiles(place)
    for each in t.present(place):
        t.update(each, talking_to=None, hidden=each.hidden and each == first)
    for foe in foes:
        t.update(foe, alerted=True, met=True)
    ambushers = [first] if first else foes
    t.put(Fight(id=place), foes=tuple(foe.id for foe in foes), round=0, queue=())
    t.emit(FightBegan(who=first, whom=foes[0], how=how))
    if how == "ambush":
        t.update(t.get(Fight, place), queue=tuple(each.id for each in ambushers))
    else:
        next_round(t, place, first)


def next_round(t: Turn, place: str, first: Character | None = None) -> None:
    fight = t.get(Fight, place)
    fighters = [c for c in t.present(place) if c.hostile or (c.ally and c.standing)]
    order = [each.id for each in t.rules.turn_order(fighters, t.house)]
    order.sort(key=lambda name: not (first and name == first.id))
    foes = dict.fromkeys((*fight.foes, *(each.id for each in fighters if each.hostile)))
    t.update(fight, round=fight.round + 1, queue=tuple(order), foes=tuple(foes))
    t.emit(RoundBegan(number=fight.round + 1))


def may_act(state: State, fight: Fight) -> list[str]:
    """Whose turn it is. Players who come next to each other go in any order."""
    players = []
    for name in fight.queue:
        if not state.character(name).player:
            break
        players.append(name)
    return players or list(fight.queue[:1])


def spend(t: Turn, who: Character, action: str) -> None:
    """Use up an action, if there is a fight, and end the turn on the last one."""
    who = t.character(who.id)
    if (fight := t.fight(who.place)) and who.id in fight.queue:
        who = t.update(who, spent=(*who.spent, action))
        if not t.rules.actions_left(who):
            t.update(fight, queue=tuple(name for name in fight.queue if name != who.id))
            t.rules.end_turn(t, t.update(who, spent=()))


def enemies(state: State, who: Character) -> list[Character]:
    """The other side, nearest first."""
    here = state.present(who.place)
    others = [c for c in here if (c.hostile if who.ally else c.ally and c.standing)]
    return sorted(others, key=lambda each: each.distance_to(who))


def alert(t: Turn, who: Character) -> None:
    """Any hostiles here have noticed. The engine starts the fight once the action is over."""
    for foe in t.hostiles(t.character(who.id).place):
        t.update(foe, alerted=True)


def require_peace(state: State, who: Character, *, hiding_will_do: bool = False) -> None:
    if state.fight(who.place):
        raise Refused("in-fight", "Not in the middle of a fight.")
    if (foes := state.hostiles(who.place)) and not (hiding_will_do and who.hidden):
        names = listed(dict.fromkeys(the(foe.name) for foe in foes))
        raise Refused("watched", f"Not with {names} so close. Fight, hide or go back first.")
