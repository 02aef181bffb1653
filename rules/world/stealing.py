"""Other people's pockets."""

from collections.abc import Callable

from rules.action_draft import Plan, Turn
from rules.actions import Trade
from rules.base_types import Refused
from rules.catalogue import Item
from rules.character import Character
from rules.check_odds import Challenge
from rules.events import Happened, Stole
from rules.ruleset_interface import Blow
from rules.state import State
from rules.world.apply_effects import set_attitude
from rules.world.attacks import land_blow, provoke
from rules.world.fight_start_and_costs import alert, require_peace
from rules.world.inventory import (
    BARE_HANDS,
    added,
    carried,
    gain,
    is_story_item,
    kinds,
    lose,
    pay,
    some,
    without,
)
from rules.world.name_matching import matches, sentence, the
from rules.world.obstacle_attempts import skill_check
from rules.world.people_lookup import others, somebody

HANDFUL = 15  # caps


def plan_steal(state: State, who: Character, action: Trade) -> Plan:
    """Name something in plain sight, or take whatever the pocket holds."""
    victim = _victim(state, who, action.person)
    held = [item for item in kinds(state, victim.pack) if item.id == victim.weapon]
    wanted = next(iter(matches(action.item, [*held, *kinds(state, victim.stock)])), None)

    def lift(t: Turn) -> None:
        worn = (victim.weapon, victim.armour)
        pockets = [i for i in kinds(t, victim.pack) if i.small and i.id not in worn]
        item = wanted or next(iter(matches(action.item, pockets) or pockets), None)
        caps = 0 if item else min(HANDFUL, victim.caps)
        t.emit(Stole(who=who, whom=victim, what=item, task="steal", passed=True, caps=caps))
        if not item:
            t.update(victim, caps=victim.caps - caps)
            return pay(t, who, caps, "found")
        source = "stock" if item is wanted and item not in held else "pack"
        loot = some(getattr(victim, source), item.id, 1)
        t.update(victim, **{source: without(getattr(victim, source), *loot)})
        t.update(victim, weapon=BARE_HANDS if item in held else victim.weapon)
        return gain(t, who, loot, "stolen")

    grade = 3 if wanted and (wanted in held or not wanted.small) else 1
    label = f"Steal {the(wanted.name)}" if wanted else f"Pick {the(victim.name)}'s pocket"
    return _plan_sleight(state, who, victim, grade, label, lift)


def plan_plant(state: State, who: Character, action: Trade) -> Plan:
    victim, item = _victim(state, who, action.person), carried(state, who, action.item)
    if state.content.revision and is_story_item(state, item):
        raise Refused("not-wanted", f"You may yet need {the(item.name)}.")

    def slip(t: Turn) -> None:
        t.emit(Stole(who=who, whom=victim, what=item, task="steal", passed=True, how="plant"))
        planted = lose(t, who, item.id, "planted")
        if item.blast and item.task != "big-guns":
            _detonate(t, who, victim, item)
        else:
            t.update(victim, pack=added(victim.pack, *planted))

    label = f"Slip {the(item.name)} into {the(victim.name)}'s pocket"
    return _plan_sleight(state, who, victim, 2, label, slip)


def _victim(state: State, who: Character, name: str) -> Character:
    require_peace(state, who, hiding_will_do=True)
    marks = [each for each in others(state, who) if not each.ally and each.nature == "person"]
    victim = somebody(state, who, name, marks)
    if state.mark(f"caught/{victim.id}/{who.id}"):
        raise Refused("already-tried", sentence(f"{the(victim.name)} is watching your hands."))
    return victim


def _plan_sleight(
    state: State,
    who: Character,
    victim: Character,
    grade: int,
    label: str,
    deed: Callable[[Turn], None],
) -> Plan:
    check = skill_check(state, who, Challenge(task="steal", grade=grade))

    def run(t: Turn) -> None:
        if t.roll(who, check).passed:
            deed(t)
            if t.first_time(f"robbed/{victim.id}"):
                t.rules.reward(t, who, "check")
            return
        t.set_mark(f"caught/{victim.id}/{who.id}")
        t.emit(Stole(who=who, whom=victim, task="steal", passed=False))
        alert(t, who)
        if victim.attitude == "wary":
            provoke(t, victim)
        elif not victim.hostile:
            set_attitude(t, victim, "wary")

    return Plan(label, run, check)


def _detonate(t: Turn, who: Character, victim: Character, bomb: Item) -> None:
    provoke(t, victim)
    t.emit(Happened(kind="sprung", whom=victim, what=bomb))
    land_blow(t, Blow(who, t.character(victim.id), bomb), None)
    alert(t, who)
