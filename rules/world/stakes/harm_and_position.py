"""Stakes in harm, conditions and where everyone stands."""

from collections.abc import Callable

from rules.action_draft import Turn
from rules.adventure_format import Person, Place
from rules.base_types import Hazard
from rules.character import Character
from rules.events import Happened, Moved
from rules.stake_syntax import Stake
from rules.world import fight_start_and_costs, player_capture
from rules.world.apply_conditions import afflict, cure
from rules.world.apply_effects import open_obstacle, set_attitude
from rules.world.attacks import provoke
from rules.world.fight_loop import wake_up
from rules.world.hit_points import apply_hazard, heal, kill, knock_out, stop_bleeding
from rules.world.inventory import drop_weapon
from rules.world.name_matching import the, words
from rules.world.people_lookup import others
from rules.world.stakes import attitudes_and_favours
from rules.world.stakes.places import get_past, hurdle
from rules.world.stakes.stake_types import AGAINST, CEILING, Terms, Try, cannot, says
from rules.world.wasteland.chapter_start_and_end import under_way

HARM: tuple[Hazard, ...] = ("light", "light", "serious")  # by grade
LEAST_HARM = {"light": 4, "serious": 2}  # a stunt takes one part in so many of even a big foe
PATCHED_UP = 5  # field medicine restores one part in so many
_HINDRANCES = ("blinded", "tangled", "prone", "drunk", "shaken", "winded", "hampered")
_WEAKER = {"weak": "weak", "even": "weak", "strong": "even"}
Deed = Callable[[Turn, Character], object]


def hurt(attempt: Try) -> Terms:
    victim = attempt.subject()
    serious = "serious" in words(attempt.stake.detail)
    hazard = HARM[2 if serious else attempt.grade - 1]
    text = says(attempt, victim, f"takes {hazard} harm", f"take {hazard} harm")
    least = 0 if victim.ally or attempt.as_released else victim.max_hp // LEAST_HARM[hazard]
    terms = _against(attempt, victim, text, lambda t, foe: apply_hazard(t, foe, hazard, least))
    mild = hazard == "light" and victim.hp * 3 > victim.max_hp * 2
    paid = (each.detail for each in map(Stake.read, attempt.action.offer) if each.effect == "pay")
    uses_up = any(thing and not words(thing) & {"cap", "caps"} for thing in paid)
    return terms._replace(grade=3 if serious and not (victim.ally or uses_up) else 1, mild=mild)


def disable(attempt: Try) -> Terms:
    victim = attempt.subject()
    text = says(attempt, victim, "is put out of action", "are knocked out")
    return _finishing(attempt, victim, text, knock_out)


def kill_(attempt: Try) -> Terms:
    victim = attempt.person(down=True)
    text = f"{the(victim.name)} dies"
    if not victim.standing or player_capture.CAPTIVE in victim.conditions:
        return Terms(text, lambda t: kill(t, victim), costly=True)
    return _finishing(attempt, victim, text, kill)._replace(grade=2 - _off_guard(attempt, victim))


def capture(attempt: Try) -> Terms:
    state, who = attempt.state, attempt.who
    if attempt.side != "win" or attempt.target == who:
        captors = player_capture.captors(state, who) if state.hostiles(who.place) else []
        captors = captors or [attitudes_and_favours.bystander(attempt)]
        player_capture.require_takers(state, who, captors)
        return Terms(
            f"{the(captors[0].name)} takes you prisoner",
            lambda t: player_capture.take_prisoner(t, who, captors),
            costly=True,
        )
    victim = attempt.person(down=True)
    if player_capture.CAPTIVE in victim.conditions:
        raise cannot(f"{the(victim.name)} is your prisoner already.", code="already-done")
    text = f"{the(victim.name)} is disarmed and tied up"
    resists = victim.standing and not state.mark(f"defeated/{victim.id}")
    terms = (
        get_past(attempt, [victim], text, "here") if victim.hostile else Terms(text, costly=True)
    )
    if resists and not victim.hostile:
        keys, hurdles = [f"{victim.id}/past"], [hurdle(attempt, state.get(Person, victim.id))]
        terms = terms._replace(keys=keys, ceiling=AGAINST[victim.threat], hurdles=hurdles)

    def run(t: Turn) -> None:
        terms.run(t)
        if (held := t.character(victim.id)).place == who.place and not held.dead:
            drop_weapon(t, held)
            open_obstacle(t, who, held.id)
            set_attitude(t, held, "wary")
            if held.knocked_out:
                wake_up(t, t.update(held, aside=True), "beaten")
            afflict(t, held, player_capture.CAPTIVE)

    return terms._replace(run=run, removes=True)


def disarm(attempt: Try) -> Terms:
    victim = attempt.subject()
    if (weapon := attempt.state.item(victim.weapon)).innate:
        raise cannot(f"{the(victim.name)} holds no weapon.", f"hinder {victim.name}")
    text = says(attempt, victim, f"drops {the(weapon.name)}", f"drop {the(weapon.name)}")
    terms = _against(attempt, victim, text, drop_weapon)
    return terms._replace(ceiling=max(AGAINST[victim.threat], AGAINST["even"]))


def distract(attempt: Try) -> Terms:
    who, victim, fighting = attempt.who, attempt.subject(), attempt.fighting
    if not (victim.hostile or (victim.ally and fighting)):
        if attempt.as_released:
            return Terms(f"{the(victim.name)} looks away for a moment")
        text = f"{the(victim.name)} looks away, which gives you an edge"
        return boost(attempt._replace(stake=attempt.stake._replace(target=who.id)))._replace(
            text=text, keys=[f"{victim.id}/distract"]
        )

    def deed(t: Turn, foe: Character) -> None:
        t.update(who, hidden=not fighting)
        t.emit(Happened(kind="dazed", who=who, whom=t.update(foe, dazed=True, in_cover=False)))

    they = "loses a turn" if fighting else "does not notice you"
    return _against(attempt, victim, says(attempt, victim, they, "lose a turn"), deed)


def ambush(attempt: Try) -> Terms:
    if attempt.side != "win":
        return attitudes_and_favours.attack(attempt)
    who, foe = attempt.who, attempt.person()
    if attempt.fighting:
        raise cannot("you are fighting already.", f"distract {foe.name}", code="in-fight")

    def deed(t: Turn, foe: Character) -> None:
        if t.hostiles(who.place) and not t.fight(who.place):
            fight_start_and_costs.begin(t, str(who.place), "ambush", t.character(who.id))
        t.update(t.character(foe.id), dazed=True)

    return _against(attempt, foe, f"{the(foe.name)} is caught off guard as the fight starts", deed)


def hinder(attempt: Try) -> Terms:
    """It starts no fight: a drink too many is a hindrance too."""
    victim, said = attempt.subject(), words(attempt.stake.detail)
    name = next((each for each in _HINDRANCES if each in said), _HINDRANCES[-1])
    label = attempt.state.rules.CONDITIONS[name].label
    text = says(attempt, victim, f"is {label}", f"are {label}")
    terms = Terms(text, lambda t: afflict(t, victim, name), costly=victim.ally, mild=True)
    if victim.ally:
        return terms
    if sum(each in victim.conditions for each in _HINDRANCES) + attempt.claimed[victim.id] > 1:
        raise cannot(f"{the(victim.name)} is in trouble enough.", f"disable {victim.name}")
    attempt.claimed[victim.id] += 1
    return terms._replace(keys=[f"{victim.id}/{name}"], ceiling=CEILING)


def boost(attempt: Try) -> Terms:
    friend = _friend(attempt)
    text = says(
        attempt, friend, "has an edge on their next check", "have an edge on your next check"
    )
    keys = [f"{friend.id}/{friend.place}/boost/{attempt.action.skill}"]
    return Terms(text, lambda t: afflict(t, friend, "prepared"), keys, CEILING)


def heal_(attempt: Try) -> Terms:
    patient = _friend(attempt)
    ills = [name for name in _HINDRANCES if name in patient.conditions]
    mends = patient.hp < patient.max_hp and not patient.treated
    if not (mends or ills or patient.bleeding or patient.knocked_out):
        why = says(attempt, patient, "has", "have") + " no hurt that more care would mend."
        raise cannot(why, "fact: what comfort it brings", code="already-done")

    def run(t: Turn) -> None:
        stop_bleeding(t, patient)
        for name in ills:
            cure(t, patient, name)
        if patient.knocked_out:
            wake_up(t, patient, "helped")
        if mends:
            heal(t, t.update(patient, treated=True), patient.max_hp // PATCHED_UP, "aid")

    text = says(attempt, patient, "is patched up", "are patched up")
    state, who = attempt.state, attempt.who
    nurses = (each for each in others(state, who) if each.standing and each.attitude == "friendly")
    is_nursed = under_way(state) and not state.hostiles(who.place) and any(nurses)
    return Terms(text, run, [f"{patient.id}/heal/{patient.hp}"] * (not is_nursed), CEILING)


def close(attempt: Try) -> Terms:
    who, foe = attempt.who, _opponent(attempt)
    mover, other = (who, foe) if attempt.side == "win" else (foe, who)

    def run(t: Turn) -> None:
        _place(t, mover, t.character(other.id).position, other, "closer")

    text = says(attempt, mover, "is upon you", f"are next to {the(foe.name)}")
    return Terms(text, run, _manoeuvre(attempt), costly=mover == foe, mild=True)


def away(attempt: Try) -> Terms:
    state, who, foe = attempt.state, attempt.who, _opponent(attempt)
    mover, other = (who, foe) if attempt.subject() == who else (foe, who)
    span, depth = state.rules.span, state.get(Place, who.place).depth

    def run(t: Turn) -> None:
        here, there = t.character(mover.id).position, t.character(other.id).position
        way = -1 if here < there or (here == there and mover.ally) else 1
        _place(t, mover, max(-span(1), min(span(depth), here + way * span(1))), other, "back")

    text = says(attempt, mover, "is driven back", f"get clear of {the(foe.name)}")
    return Terms(text, run, _manoeuvre(attempt), CEILING)


def cover(attempt: Try) -> Terms:
    friend = _friend(attempt)

    def run(t: Turn) -> None:
        t.emit(Moved(who=t.update(friend, in_cover=True), how="cover"))

    return Terms(says(attempt, friend, "is in cover", "are in cover"), run, _manoeuvre(attempt))


def hide(attempt: Try) -> Terms:
    who = attempt.who
    if attempt.fighting:
        raise cannot("they have seen you.", "cover", "distract", "go", code="in-fight")
    keys = [f"{who.place}/hide"] if attempt.state.hostiles(who.place) else []
    return Terms("you go unseen", lambda t: t.update(who, hidden=True), keys, CEILING)


def _against(attempt: Try, victim: Character, text: str, deed: Deed) -> Terms:
    """A trick played on a foe. Played on a stranger, it makes a foe of them."""
    effect, who = attempt.stake.effect, attempt.who
    if victim.player or (victim.ally and attempt.side != "win"):
        return Terms(text, lambda t: deed(t, t.character(victim.id)), costly=True)
    if attempt.side != "win":
        raise cannot("that would be no loss.")

    def run(t: Turn) -> None:
        if t.character(victim.id).place != who.place:
            return
        if not victim.hostile:
            provoke(t, victim)
        if effect in ("hurt", "disarm") and not attempt.as_released:
            t.update(who, hidden=False)
        deed(t, t.character(victim.id))

    # Harm is only an attack by other means, so each skill gets its own try.
    means = f"/{attempt.action.skill}" * (effect == "hurt" and not attempt.as_released)
    text += "" if victim.hostile else ", and you have made an enemy"
    return Terms(text, run, [f"{victim.id}/{effect}{means}"], CEILING, costly=not victim.hostile)


def _finishing(attempt: Try, victim: Character, text: str, deed: Deed) -> Terms:
    terms = _against(attempt, victim, text, deed)
    if not terms.keys:
        return terms
    past = hurdle(attempt, attempt.state.get(Person, victim.id))._replace(eases=False)
    keys, threat = [f"{victim.id}/disable"], victim.threat
    ceiling = AGAINST[_WEAKER[threat] if _off_guard(attempt, victim) else threat]
    return terms._replace(keys=keys, ceiling=ceiling, hurdles=[past], removes=True)


def _off_guard(attempt: Try, victim: Character) -> bool:
    unsuspecting = attempt.who.hidden or not victim.hostile
    return unsuspecting and not (attempt.fighting or attempt.as_released)


def _friend(attempt: Try) -> Character:
    """Whom a help is for: the one that it names, or else the player."""
    target = attempt.target
    named = attempt.stake.target or attempt.stake.effect == "heal"
    if named and isinstance(target, Character) and not (target.hostile or target.player):
        return attempt.person(down=True)
    return attempt.who


def _opponent(attempt: Try) -> Character:
    if isinstance(target := attempt.target, Character) and not target.ally:
        return target
    if not (foes := fight_start_and_costs.enemies(attempt.state, attempt.who)):
        raise cannot("nobody is fighting you.", "fact: where you end up", code="no-fight")
    return foes[0]


def _manoeuvre(attempt: Try) -> list[str]:
    """Rolled only under threat, and open to another try in the next round."""
    current = attempt.state.fight(attempt.who.place)
    if not attempt.state.hostiles(attempt.who.place):
        return []
    return [f"{attempt.who.place}/{attempt.stake.effect}/{current.round if current else 0}"]


def _place(t: Turn, mover: Character, position: int, other: Character, how: str) -> None:
    if (mover := t.character(mover.id)).standing:
        mover = t.update(mover, position=position, in_cover=False)
        gap = mover.distance_to(t.character(other.id))
        text = t.rules.describe_distance(gap)
        t.emit(Moved(who=mover, whom=other, how=how, distance=gap, text=text))
