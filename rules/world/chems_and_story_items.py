"""Taking a chem, and using a story item that has an effect of its own."""

from rules.action_draft import Plan, Turn
from rules.adventure_format import ItemUse
from rules.base_types import Refused
from rules.catalogue import Item
from rules.character import Character
from rules.conditions import stage_held
from rules.events import Happened, Told
from rules.state import State
from rules.world.apply_conditions import afflict, cure, forms_habit
from rules.world.apply_effects import apply_effects, gifts_once
from rules.world.evaluate_requirements import holds
from rules.world.fight_start_and_costs import spend
from rules.world.inventory import lose
from rules.world.name_matching import sentence, the


def own_use(state: State, item: Item) -> ItemUse | None:
    story = state.content.adventure.items.get(item.id)
    return story.use if story else None


def plan_own_use(state: State, who: Character, item: Item, use: ItemUse) -> Plan:
    if not holds(state, who, use.when):
        raise Refused("no-use", f"You can see no use for {the(item.name)} just now.")

    def run(t: Turn) -> None:
        t.emit(Told(who=who, text=use.text))
        if not use.kept:
            lose(t, who, item.id, "used")
        spend(t, who, "act")
        effects = gifts_once(t, f"used/{item.id}", use.then) if use.kept else use.then
        apply_effects(t, t.character(who.id), effects)

    return Plan(use.label or f"Use {the(item.name)}", run, caution="final" if use.then.end else "")


def would_cure(state: State, patient: Character, item: Item) -> bool:
    return any(stage_held(state.conditions, patient, name) for name in item.cures)


def dose(t: Turn, patient: Character, item: Item) -> None:
    for name in item.cures:
        cure(t, patient, name)
    for name in item.afflicts:
        afflict(t, patient, name)


def plan_chem(state: State, who: Character, item: Item, patient: Character) -> Plan:
    if patient.id != who.id and not patient.ally:
        raise Refused("refuses", sentence(f"{the(patient.name)} will not touch it."))
    if item.cures and not would_cure(state, patient, item):
        raise Refused("not-hurt", sentence(f"{the(item.name)} would do no good just now."))

    def run(t: Turn) -> None:
        t.emit(Happened(kind="treated", who=who, whom=patient, what=item, passed=True))
        lose(t, who, item.id, "used")
        dose(t, patient, item)
        spend(t, who, "act")

    on = "" if patient.id == who.id else f" on {the(patient.name)}"
    hooks = any(forms_habit(state, patient, state.conditions[name]) for name in item.afflicts)
    return Plan(f"Use {the(item.name)}{on}{' (so soon, it is addictive)' * hooks}", run)
