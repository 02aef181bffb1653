"""Asking people to come along, giving them orders, and what they say on the road."""

from contextlib import suppress
from dataclasses import replace

from rules.action_draft import Plan, Turn
from rules.actions import Order, Use
from rules.adventure_format import Person
from rules.base_types import OrderKind, Refused
from rules.character import Character
from rules.check_odds import Challenge
from rules.events import Ordered, Said
from rules.state import State
from rules.world.apply_effects import join
from rules.world.attacks import is_thrown
from rules.world.evaluate_requirements import holds
from rules.world.fight_start_and_costs import alert, enemies, require_peace
from rules.world.hit_points import dismiss
from rules.world.inventory import gain, kinds, lose
from rules.world.item_actions import at_hand, plan_use
from rules.world.name_matching import pick, sentence, the
from rules.world.obstacle_attempts import plan_way, record_failure, refuse_retry, skill_check, ways
from rules.world.people_lookup import others, somebody

MAX_COMPANIONS = 2
_ONESELF = ("", "me", "myself", "self")


def plan_order(state: State, who: Character, action: Order) -> Plan:
    """An order costs no time, even in a fight. It stands until the next one."""
    people = [each for each in others(state, who) if not each.player]
    followers = [each for each in people if each.follows]
    body = somebody(state, who, action.person, people if action.person else followers or people)
    if not body.follows:
        if action.to == "follow":
            return _plan_invitation(state, who, body)
        message = f"{the(body.name)} is not travelling with you, and takes no orders."
        raise Refused("not-a-companion", sentence(message))
    match action.to:
        case "follow":
            return _standing(who, body, "follow", None, "fight beside you")
        case "stay-back":
            return _standing(who, body, "stay-back", None, "stay back")
        case "attack":
            return _plan_attack(state, who, body, action.target)
        case "heal":
            return _plan_healing(state, who, body, action.target)
    require_peace(state, who)
    if action.to == "wait":
        return _plan_wait(who, body)
    missing = sentence(f"{the(body.name)} has no {action.target or 'such thing'}.")
    item = pick(action.target, kinds(state, body.pack), "not-carried", missing)
    if action.to == "hand-over":
        return _plan_return(state, who, body, item.id)
    if item.kind not in ("weapon", "armour", "aid") or is_thrown(item):
        raise Refused("no-use", sentence(f"{the(body.name)} has no use for that just now."))
    if item.id in (body.weapon, body.armour):
        raise Refused("already-done", sentence(f"{the(body.name)} is already using that."))
    plan = plan_use(state, body, Use(item=item.id))
    return replace(plan, label=f"Tell {the(body.name)} to use {the(item.name)}")


def is_willing(state: State, who: Character, body: Character) -> bool:
    """Whether they would come with no roll."""
    joins = state.get(Person, body.id).joins
    return _is_waiting(state, body) or (joins is not None and holds(state, who, joins))


def reluctance(state: State, who: Character, body: Character) -> str:
    """Why they cannot be talked into coming, or nothing if they can."""
    person, name = state.get(Person, body.id), sentence(the(body.name))
    if body.hostile:
        return f"{name} is in no mood to chat."
    if len(state.game.companions) >= MAX_COMPANIONS:
        return f"No more than {MAX_COMPANIONS} can travel with you. Ask one to wait here first."
    if is_willing(state, who, body):
        return ""
    if person.stays:
        return person.stays
    if person.joins is not None:
        return f"{name} will not come as things stand."
    if body.nature != "person":
        return f"{name} shows no sign of following you anywhere."
    if person.stock or person.gambles:
        return f"{name} has a living to make here."
    on_guard = any(body.id in each.blocked_by for each in state.site(body.place).exits)
    if on_guard and not body.aside:
        return f"{name} has a post to keep."
    # An author's people have lives of their own, which only a friend would leave.
    authored = body.id in state.content.adventure.people
    if body.attitude == "wary" or (authored and body.attitude != "friendly"):
        return f"{name} does not trust you enough for that."
    return ""


def lent_mark(body: Character, item: str) -> str:
    """Counts what a companion was given. Only that can be had back."""
    return f"lent/{body.id}/{item}"


def standing_order(state: State, body: Character) -> str:
    target = state.find(Character, body.order_target)
    if body.order == "stay-back":
        return "staying back"
    if body.order == "heal" and target:
        return f"tending {the(target.name)}"
    if body.order == "attack" and target and target.hostile and target.place == body.place:
        return f"going for {the(target.name)}"
    return ""


def remark(t: Turn, who: Character) -> bool:
    """Let a companion say their piece on this place or a clue, once. Says whether one did."""
    for name in () if t.hostiles(who.place) else t.game.companions:
        body, person = t.character(name), t.get(Person, name)
        if not (body.standing and body.place == who.place):
            continue
        for subject, text in person.asides.items():
            apt = subject == who.place or subject in t.game.clues
            if apt and t.first_time(f"remarked/{name}/{subject}"):
                t.emit(Said(who=body, whom=who, speech="aside", text=text))
                return True
    return False


def _is_waiting(state: State, body: Character) -> bool:
    return bool(state.mark(f"waiting/{body.id}")) and body.attitude == "friendly"


def _plan_invitation(state: State, who: Character, body: Character) -> Plan:
    person, label = state.get(Person, body.id), f"Ask {the(body.name)} to come with you"
    for way in ways(state, who, person):
        if body.id in way.then.join:
            return plan_way(state, who, person, way)
    require_peace(state, who)
    if reason := reluctance(state, who, body):
        raise Refused("unwilling", reason)
    check, tried = None, f"{body.id}/join"
    if not is_willing(state, who, body):
        grade = 1 + (body.attitude != "friendly") + (body.threat == "strong")
        challenge = Challenge(task="speech", grade=grade, listener=person.charisma)
        refuse_retry(state, tried, check := skill_check(state, who, challenge))

    def run(t: Turn) -> None:
        if check and not t.roll(who, check).passed:
            record_failure(t, tried, check)
            t.emit(Said(who=t.update(body, met=True), whom=who, speech="declined"))
            return
        if t.mark(f"waiting/{body.id}"):
            t.set_mark(f"waiting/{body.id}", 0)
        join(t, body, who)

    return Plan(label, run, check)


def _standing(
    who: Character, body: Character, order: OrderKind, target: Character | None, words: str
) -> Plan:
    aim = target.id if target else None
    if (body.order, body.order_target) == (order, aim):
        raise Refused("already-done", sentence(f"{the(body.name)} is doing that already."))

    def run(t: Turn) -> None:
        t.update(body, order=order, order_target=aim)
        t.emit(Ordered(who=body, whom=target or who, order=order))
        if order == "attack":
            alert(t, who)

    return Plan(f"Tell {the(body.name)} to {words}", run, free=True)


def _plan_attack(state: State, who: Character, body: Character, name: str) -> Plan:
    if not (foes := enemies(state, who)):
        raise Refused("no-fight", sentence(f"{the(body.name)} will not start a fight for you."))
    foe = somebody(state, who, name, foes, nearest=True)
    return _standing(who, body, "attack", foe, f"attack {the(foe.name)}")


def _plan_healing(state: State, who: Character, body: Character, name: str) -> Plan:
    """At once if there is peace and need of it, and in any fight from then on."""
    living = [each for each in state.present(who.place) if each.ally and not each.dead]
    patient = who if name.strip().lower() in _ONESELF else somebody(state, who, name, living)
    words = f"patch {'you' if patient.id == who.id else the(patient.name)} up"
    aids = [item for item in kinds(state, body.pack) if item.kind == "aid"]
    for item in () if state.hostiles(who.place) else (*aids, *at_hand(state, body)):
        with suppress(Refused):
            plan = plan_use(state, body, Use(item=item.id, on=patient.id))
            return replace(plan, label=f"Tell {the(body.name)} to {words}")
    if not aids:
        message = f"{the(body.name)} has nothing to heal with. Give them a stimpak or a kit first."
        raise Refused("needs-item", sentence(message))
    return _standing(who, body, "heal", patient, words)


def _plan_wait(who: Character, body: Character) -> Plan:
    def run(t: Turn) -> None:
        dismiss(t, t.update(body, aside=True))
        t.set_mark(f"waiting/{body.id}")
        t.emit(Ordered(who=body, whom=who, order="wait"))

    return Plan(f"Tell {the(body.name)} to wait here", run, free=True)


def _plan_return(state: State, who: Character, body: Character, name: str) -> Plan:
    item, lent = state.item(name), lent_mark(body, name)
    if not state.mark(lent):
        raise Refused("not-yours", sentence(f"{the(item.name)} is {the(body.name)}'s own."))

    def run(t: Turn) -> None:
        t.set_mark(lent, t.mark(lent) - 1)
        gain(t, who, lose(t, body, name, "given"), "given")

    return Plan(f"Ask {the(body.name)} for {the(item.name)} back", run, free=True)
