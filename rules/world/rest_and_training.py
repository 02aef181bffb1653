"""Resting and training."""

from rules.action_draft import Plan, Turn
from rules.actions import Improve, Rest
from rules.base_types import Refused
from rules.character import Character
from rules.events import Improved, Waited
from rules.state import DAY, State
from rules.world.fight_start_and_costs import require_peace
from rules.world.name_matching import pick
from rules.world.passing_time import NIGHT, pass_time
from rules.world.people_lookup import Handle

MORNING = 7 * 60


def plan_rest(state: State, who: Character, action: Rest) -> Plan:
    require_peace(state, who)
    if who.bleeding:
        raise Refused("bleeding", "You would not wake up. Stop the bleeding first.")
    now = state.game.minutes
    minutes = action.hours * 60 if action.hours else (MORNING - now - NIGHT) % DAY + NIGHT

    def run(t: Turn) -> None:
        t.update(who, talking_to=None)
        t.emit(Waited(who=who, minutes=minutes, how="sleep" if minutes >= NIGHT else "rest"))
        pass_time(t, minutes, resting=True)

    hours = round(minutes / 60)
    return Plan(f"Rest for {hours} h" if action.hours else f"Rest until morning ({hours} h)", run)


def plan_improve(state: State, who: Character, action: Improve) -> Plan:
    require_peace(state, who)
    offers = {each.name: each for each in state.rules.improvements(who)}
    handles = [Handle(name, name.replace("-", " "), ()) for name in offers]
    offer = offers[pick(action.skill, handles, "no-skill", "You cannot improve that.").id]
    if offer.problem:
        raise Refused("not-eligible", offer.problem)
    if offer.cost > who.picks:
        raise Refused("no-picks", f"That costs {offer.cost}, and you have {who.picks} to spend.")
    # Before setting out, the training is taken to have happened already.
    minutes = offer.minutes if state.game.minutes > state.game.began else 0

    def run(t: Turn) -> None:
        t.rules.improve(t, t.update(who, picks=who.picks - offer.cost), offer)
        t.emit(Improved(who=who, value=offer.value, skill=offer.name))
        if minutes:
            t.emit(Waited(who=who, minutes=minutes, how="delay"))
            pass_time(t, minutes, resting=True)

    takes = f" ({minutes // DAY} days)" if minutes else ""
    label = f"Train {offer.name.replace('-', ' ')} to {offer.value}{takes}"
    return Plan(label, run, caution="slow" if minutes else "")
