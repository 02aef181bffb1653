"""Picking things up, putting them down and using them."""

from rules.action_draft import Plan, Turn
from rules.actions import Attack, Drop, Take, Use
from rules.adventure_format import Feature, Place
from rules.base_types import Refused
from rules.caching import once_per_view
from rules.catalogue import Item
from rules.character import Character, Stack
from rules.check_odds import Challenge
from rules.events import Happened, LimbChanged
from rules.state import State
from rules.world.apply_effects import open_obstacle
from rules.world.attacks import draw, is_thrown, plan_attack
from rules.world.chems_and_story_items import dose, own_use, plan_chem, plan_own_use, would_cure
from rules.world.evaluate_requirements import is_open
from rules.world.fight_loop import wake_up
from rules.world.fight_start_and_costs import alert, require_peace, spend
from rules.world.hit_points import heal, stop_bleeding
from rules.world.inventory import (
    added,
    carried,
    choosing,
    count,
    gain,
    in_use,
    kinds,
    lose,
    pay,
    unbroken,
    without,
)
from rules.world.name_matching import listed, matches, pick, sentence, the
from rules.world.obstacle_attempts import obstacles, skill_check, way_needing
from rules.world.people_lookup import somebody

EVERYTHING = ("all", "everything", "")


def plan_take(state: State, who: Character, action: Take) -> Plan:
    site = state.site(who.place)
    name = action.item.strip().lower()
    caps = site.caps if name in (*EVERYTHING, "caps") else 0
    if name in EVERYTHING or name == "caps":
        stacks = () if name == "caps" else site.items
    else:
        item = pick(name, kinds(state, site.items), "not-here", f"You see no {name} lying here.")
        stacks = tuple(stack for stack in site.items if stack.item == item.id)
    if not stacks and not caps:
        raise Refused("not-here", "There is nothing lying here to take.")
    if not state.fight(who.place):
        require_peace(state, who, hiding_will_do=True)

    def run(t: Turn) -> None:
        t.update(site, items=without(site.items, *stacks), caps=site.caps - caps)
        gain(t, who, stacks, "took")
        pay(t, who, caps, "found")
        spend(t, who, "act")

    names = [the(item.name) for item in kinds(state, stacks)] + [f"{caps} caps"] * bool(caps)
    return Plan(f"Take {listed(names)}", run)


def plan_drop(state: State, who: Character, action: Drop) -> Plan:
    item = carried(state, who, action.item)

    def run(t: Turn) -> None:
        gone = lose(t, who, item.id, "dropped", action.count)
        t.update(t.site(who.place), items=added(t.site(who.place).items, *gone))

    return Plan(f"Drop {the(item.name)}", run)


@once_per_view
def at_hand(state: State, who: Character) -> list[Item]:
    """Aids that are not carried: a torn sleeve anywhere, a medbay where there is one."""
    benches = (None, *state.get(Place, who.place).benches)
    items = state.content.catalogue.items.values()
    return [item for item in items if item.innate and item.kind == "aid" and item.bench in benches]


def plan_use(state: State, who: Character, action: Use) -> Plan:
    item = carried(state, who, action.item, at_hand(state, who))
    things = obstacles(state, who)
    named = matches(action.on, things)
    plain = item.kind in ("part", "stuff") and not action.on
    if plan := way_needing(state, who, item.id, things if plain else named):
        return plan
    ready = item.kind not in ("weapon", "armour") or item.id in (who.weapon, who.armour)
    if (use := own_use(state, item)) and not (action.on and item.kind == "weapon") and ready:
        return plan_own_use(state, who, item, use)
    if item.kind == "chem":
        return plan_chem(state, who, item, _patient(state, who, action.on))
    if item.kind == "aid":
        return _plan_aid(state, who, item, _patient(state, who, action.on))
    if item.kind == "trap":
        door = next((each for each in named if isinstance(each, Feature)), None)
        return _plan_trap(state, who, item, door)
    if item.kind == "weapon" and (action.on or is_thrown(item)):
        return plan_attack(state, who, Attack(target=action.on, weapon=item.id))
    if item.kind in ("weapon", "armour"):
        return _plan_equip(state, who, item)
    raise Refused("no-use", f"You can see no use for {the(item.name)} here.")


def spare_of(who: Character, item: Item) -> Stack | None:
    """The least worn of their others, when they have several of an item in different states."""
    held = in_use(who.pack, item)
    others = (each for each in unbroken(who.pack, item) if held and each.wear != held.wear)
    return min(others, key=lambda each: each.wear, default=None)


def _plan_equip(state: State, who: Character, item: Item) -> Plan:
    spare, name = None, the(item.name)
    if item.id in (who.weapon, who.armour):
        if not (state.content.revision and (spare := spare_of(who, item))):
            raise Refused("already-done", f"You are already using {name}.")
        name = f"the other {item.name} ({item.strikes - spare.wear} of {item.strikes} strikes left)"
    if not in_use(who.pack, item):
        raise Refused("broken", sentence(f"{name} is broken."))
    if item.kind == "armour" and state.fight(who.place):
        raise Refused("in-fight", "There is no time to change armour in a fight.")

    def run(t: Turn) -> None:
        if spare:
            t.update(who, pack=choosing(who.pack, spare))
        if item.kind == "weapon":
            draw(t, who, item)
        else:
            t.emit(Happened(kind="equipped", who=t.update(who, armour=item.id), what=item))

    return Plan(f"{'Draw' if item.kind == 'weapon' else 'Put on'} {name}", run)


def _patient(state: State, who: Character, name: str) -> Character:
    if name.strip().lower() in ("", "me", "myself", "self"):
        return who
    return somebody(state, who, name, [c for c in state.present(who.place) if not c.dead])


def _plan_aid(state: State, who: Character, item: Item, patient: Character) -> Plan:
    helps = (
        (item.heals != "0" and patient.hp < patient.max_hp)
        or (item.task and (patient.bleeding or patient.knocked_out))
        or (item.mends_limbs and patient.crippled)
        or would_cure(state, patient, item)
    )
    if not helps:
        raise Refused("not-hurt", sentence(f"{the(item.name)} would do no good just now."))
    if problem := state.rules.aid_problem(patient, item):
        raise Refused("already-tried", problem)
    check, daily = None, f"used/{item.id}/{who.place}/{patient.id}/{state.day}"
    if item.bench:
        require_peace(state, who)
        if state.mark(daily):
            raise Refused("already-tried", sentence(f"{the(item.name)} needs a day to reset."))
    if item.task:
        makeshift = item.innate and not item.bench
        challenge = Challenge(
            task=item.task, grade=item.grade, tool="makeshift" if makeshift else ""
        )
        check = skill_check(state, who, challenge)

    def run(t: Turn) -> None:
        roll = t.roll(who, check) if check else None
        passed = roll is None or roll.passed
        if item.bench:
            t.set_mark(daily)
        t.update(patient, treated=patient.treated or bool(item.task))
        t.emit(
            Happened(
                kind="treated", who=who, whom=patient, what=item, task=item.task, passed=passed
            )
        )
        lose(t, who, item.id, "used")
        if passed:
            heal(t, patient, t.rules.aid(t, who, item, roll), "aid")
            if item.task:
                stop_bleeding(t, patient)
                if patient.knocked_out:
                    wake_up(t, t.character(patient.id), "helped")
            for limb in patient.crippled if item.mends_limbs else ():
                t.emit(LimbChanged(kind="mended", whom=t.update(patient, crippled={}), limb=limb))
            dose(t, patient, item)
        spend(t, who, "act")

    on = "" if patient is who else f" on {the(patient.name)}"
    spare = f" ({n} left)" if (n := count(who.pack, item.id)) > 1 else ""
    return Plan(f"Use {the(item.name)}{on}{spare}", run, check)


def _plan_trap(state: State, who: Character, item: Item, door: Feature | None) -> Plan:
    """Set a trap for foes, or blow open what could otherwise be picked or forced."""
    if door:
        require_peace(state, who, hiding_will_do=True)
        solid = any(way.opens and way.task in ("force", "lockpick") for way in door.ways.values())
        if not (item.fuse and solid) or is_open(state, door.id):
            raise Refused("no-use", sentence(f"{the(item.name)} will not help with that."))
    check = skill_check(state, who, Challenge(task="traps", grade=item.grade))

    def run(t: Turn) -> None:
        passed = t.roll(who, check).passed
        t.emit(
            Happened(kind="trap-set", who=who, whom=door, what=item, task="traps", passed=passed)
        )
        lose(t, who, item.id, "used")
        if passed and door:
            open_obstacle(t, who, door.id)
            t.rules.reward(t, who, "check")
        elif passed:
            t.update(t.site(who.place), snares=(*t.site(who.place).snares, (item.id, who.id)))
        if door or not passed:
            alert(t, who)
        spend(t, who, "act")

    label = f"Blow {the(door.name)} with {the(item.name)}" if door else f"Set {the(item.name)}"
    return Plan(label, run, check)
