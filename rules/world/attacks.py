"""An attack, with the drawing and closing in that it needs."""

from rules.action_draft import Plan, Turn
from rules.actions import Attack
from rules.adventure_format import Person
from rules.base_types import Refused
from rules.catalogue import Item
from rules.character import Character
from rules.check_odds import Challenge, Check, Roll
from rules.conditions import stage_held
from rules.events import Attacked, Attempted, Happened
from rules.ruleset_interface import Blow
from rules.state import State
from rules.world import fight_start_and_costs
from rules.world.apply_conditions import afflict
from rules.world.apply_effects import set_attitude
from rules.world.inventory import BARE_HANDS, added, carried, in_use, lose
from rules.world.movement_in_fights import close_in, stepped
from rules.world.name_matching import sentence, the
from rules.world.people_lookup import others, somebody


def plan_attack(state: State, who: Character, action: Attack) -> Plan:
    foes = fight_start_and_costs.enemies(state, who)
    # A fellow player is never meant by a mere name.
    bystanders = [
        c for c in others(state, who) if c not in foes and (not c.player or c.id == action.target)
    ]
    candidates = foes + bystanders if action.target.strip() else foes
    target = somebody(state, who, action.target, candidates, nearest=bool(foes))
    weapon = _weapon(state, who, action.weapon)
    aimed = action.mode == "aimed" or action.limb is not None
    steps, ready = _approach(state, Blow(who, target, weapon, aimed))
    blow, check = Blow(ready, target, weapon, aimed), None
    if state.rules.actions_left(ready) and _in_range(state, blow):
        check = state.rules.attack_check(blow, state.house)
    elif not steps:
        raise Refused("out-of-range", sentence(f"{the(target.name)} is out of reach."))
    unseen = check is not None and not _in_sight(state, blow)
    if unseen:
        check = state.rules.check(ready, Challenge(task="notice"), state.house)

    def run(t: Turn) -> None:
        _pick_fight(t, who, target, weapon)
        for step in steps:
            if step == "draw":
                draw(t, who, weapon)
            else:
                close_in(t, who, target)
        if check and unseen:
            _spot(t, who, target, check)
        elif check:
            _attack(t, Blow(t.character(who.id), target, weapon, aimed, action.limb), check)
            if action.mode == "twice":
                _attack_again(t, who, target, weapon)

    if unseen:
        return Plan(f"Pick out {the(target.name)} in the distance", run, check)
    twice = action.mode == "twice" and attacks_left(state, ready) > 1
    label = _label(weapon, target, steps, check, aimed, twice)
    if target.hostile or not who.player:
        return Plan(label, run, check)
    stakes = sentence(f"{the(target.name)} is no enemy of yours.")
    return Plan(label, run, check, stakes, confirm=True)  # a model may have misread the line


def attacks_left(state: State, who: Character) -> int:
    left = 0
    while state.rules.actions_left(who):
        who, left = _after(who, "attack"), left + 1
    return left


def is_thrown(weapon: Item) -> bool:
    return weapon.task == "throwing"


def draw(t: Turn, who: Character, weapon: Item) -> None:
    t.emit(Happened(kind="equipped", who=t.update(who, weapon=weapon.id), what=weapon))
    fight_start_and_costs.spend(t, who, "draw")


def land_blow(t: Turn, blow: Blow, roll: Roll | None) -> None:
    """Let a blow land. A blast also catches whoever stands beside its target."""
    target = blow.target
    beside = [
        each
        for each in t.present(target.place)
        if each.id != target.id
        and (each.hostile or each.ally)
        and each.distance_to(target) <= t.rules.BLAST_RADIUS
    ]
    spreads = blow.weapon.blast and (roll is None or roll.passed)
    for victim in [target, *beside] if spreads else [target]:
        if not (victim := t.character(victim.id)).dead:
            t.rules.land(t, blow._replace(target=victim), roll)
            for name in blow.weapon.afflicts if t.character(victim.id).hp < victim.hp else ():
                if not stage_held(t.conditions, victim, name):  # or one fight could be fatal
                    afflict(t, victim, name)


def provoke(t: Turn, victim: Character) -> None:
    """They and their friends turn hostile. There is no reward for starting that."""
    side = t.get(Person, victim.id).side
    for each in t.present(victim.place):
        friend = side and not each.ally and t.get(Person, each.id).side == side
        if each.standing and not each.hostile and (each.id == victim.id or friend):
            t.set_mark(f"defeated/{each.id}")
            set_attitude(t, each, "hostile")


def _weapon(state: State, who: Character, name: str) -> Item:
    if not name.strip():
        return state.item(who.weapon)
    weapon = carried(state, who, name, [state.item(BARE_HANDS), state.item(who.weapon)])
    if weapon.kind != "weapon":
        raise Refused("not-a-weapon", sentence(f"{the(weapon.name)} is no use as a weapon."))
    if not weapon.innate and not in_use(who.pack, weapon):
        raise Refused("broken", sentence(f"{the(weapon.name)} is broken."))
    return weapon


def _must_draw(who: Character, weapon: Item) -> bool:
    return weapon.id != who.weapon and not weapon.innate and not is_thrown(weapon)


def _after(who: Character, action: str, **fields: object) -> Character:
    return who.model_copy(update={"spent": (*who.spent, action), **fields})


def _in_sight(state: State, blow: Blow) -> bool:
    """At very long range, a target has to be spotted first."""
    spotted = state.mark(f"spotted/{blow.attacker.id}/{blow.target.id}")
    return blow.distance < state.rules.span(4) or bool(spotted)


def _spot(t: Turn, who: Character, target: Character, check: Check) -> None:
    passed = t.roll(who, check).passed
    t.set_mark(f"spotted/{who.id}/{target.id}", int(passed))
    t.emit(
        Attempted(
            kind="attempted",
            who=who,
            what=target,
            task="notice",
            passed=passed,
            label="Spot from afar",
        )
    )
    fight_start_and_costs.spend(t, who, "act")


def _in_range(state: State, blow: Blow) -> bool:
    try:
        state.rules.attack_check(blow, state.house)
    except Refused as refused:
        if refused.refusal.code == "out-of-range":
            return False
        raise
    return True


def _approach(state: State, blow: Blow) -> tuple[list[str], Character]:
    """The actions that must come before the attack, and the attacker as they would leave them."""
    who, target, weapon, steps = blow.attacker, blow.target, blow.weapon, []
    if _must_draw(who, weapon) and state.fight(who.place):
        steps.append("draw")
        who = _after(who, "draw")
    while state.rules.actions_left(who) and state.rules.stride(who):
        if _in_range(state, blow._replace(attacker=who)):
            break
        steps.append("move")
        who = _after(who, "move", position=stepped(state, who, target))
    return steps, who


def _pick_fight(t: Turn, who: Character, target: Character, weapon: Item) -> None:
    if who.ally and target.player:
        return
    if who.ally and not target.hostile:
        provoke(t, target)
    if not t.fight(who.place):
        if _must_draw(who, weapon):
            draw(t, who, weapon)
        how = "ambush" if who.hidden else "attacked"
        fight_start_and_costs.begin(t, str(who.place), how, t.character(who.id))


def _attack(t: Turn, blow: Blow, check: Check) -> None:
    who, weapon = blow.attacker, blow.weapon
    roll = t.roll(who, check)
    style = "sneak" if who.hidden else "aimed" if blow.aimed else ""
    t.update(who, hidden=False)
    t.emit(
        Attacked(
            who=who,
            whom=blow.target,
            what=weapon,
            task=weapon.task,
            passed=roll.passed,
            style=style,
        )
    )
    land_blow(t, blow._replace(target=t.character(blow.target.id)), roll)
    if is_thrown(weapon) and not weapon.innate:
        gone = lose(t, who, weapon.id, "used")
        if not weapon.blast:
            t.update(t.site(who.place), items=added(t.site(who.place).items, *gone))
    fight_start_and_costs.spend(t, who, "aim" if blow.aimed else "attack")


def _attack_again(t: Turn, who: Character, target: Character, weapon: Item) -> None:
    """The second attack goes to the next foe if the first has dropped."""
    who = t.character(who.id)
    if not who.spent or not who.standing or not (weapon.innate or in_use(who.pack, weapon)):
        return
    for foe in sorted(fight_start_and_costs.enemies(t, who), key=lambda each: each.id != target.id):
        blow = Blow(who, foe, weapon)
        if _in_range(t, blow) and _in_sight(t, blow):
            _attack(t, blow, t.rules.attack_check(blow, t.house))
            return


def _label(
    weapon: Item, target: Character, steps: list[str], check: Check | None, aimed: bool, twice: bool
) -> str:
    foe, arm = the(target.name), the(weapon.name)
    if not check:
        return f"Charge at {foe}" if "move" in steps else f"Draw {arm}"
    if is_thrown(weapon):
        return f"Throw {arm} at {foe}"
    if aimed:
        return f"Take careful aim at {foe}"
    verb = "shoot" if weapon.range else "punch" if weapon.id == BARE_HANDS else "hit"
    first = f"draw {arm} and " if "draw" in steps else "rush in and " if steps else ""
    return sentence(f"{first}{verb} {foe}{' twice' if twice else ''}")
