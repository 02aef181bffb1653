"""Time passing, and the healing that comes with it."""

from rules.action_draft import Turn
from rules.character import Character
from rules.events import LimbChanged
from rules.state import DAY, State
from rules.world.apply_conditions import wear_off
from rules.world.hit_points import heal

NIGHT = 6 * 60  # the shortest rest that counts as a night's sleep


def pass_time(t: Turn, minutes: int, *, resting: bool = False) -> None:
    before = t.game.minutes
    now = t.update(t.game, minutes=before + minutes).minutes
    midnights = now // DAY - before // DAY
    slept = _nights_slept(t, minutes) if resting else 0
    for name in (*t.game.party, *t.game.companions):
        who = t.character(name)
        if who.standing:
            if not any(t.conditions[each].stops_healing for each in who.conditions):
                heal(t, who, t.rules.recovery(who, midnights, slept, _nursed(t, who)), "rest")
            for limb in [limb for limb, mends in who.crippled.items() if mends <= now]:
                who = t.update(who, crippled={k: v for k, v in who.crippled.items() if k != limb})
                t.emit(LimbChanged(kind="mended", whom=who, limb=limb))
    nearby = [each for player in t.party for each in t.present(player.place)]
    for who in nearby:
        wear_off(t, who)


def time_of_day(minutes: int) -> str:
    return f"Day {minutes // DAY + 1}, {minutes % DAY // 60:02}:{minutes % 60:02}"


def _nights_slept(t: Turn, minutes: int) -> int:
    """Of a rest that has just ended. However it is cut up, a day holds only one night."""
    nights = min((minutes + DAY - NIGHT) // DAY, t.day - t.mark("slept/day"))
    if nights:
        t.set_mark("slept/day", t.day)
    return nights


def _nursed(state: State, who: Character) -> bool:
    """Whether another of the party, with more than basic training, is here to tend them."""
    allies = (c for c in state.present(who.place) if c.ally and c.standing and c.id != who.id)
    return any(state.rules.trained(each, "medicine") >= 2 for each in allies)
