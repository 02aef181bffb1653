"""Making and mending things."""

from collections import Counter
from itertools import cycle, islice

from rules.action_draft import Plan, Turn
from rules.actions import Craft, Repair
from rules.adventure_format import Place
from rules.base_types import Refused
from rules.catalogue import Item, Recipe
from rules.character import Character, Stack
from rules.check_odds import Challenge
from rules.events import Happened, Repaired, Told
from rules.state import State
from rules.world.fight_start_and_costs import require_peace
from rules.world.inventing_items import describe, invent
from rules.world.inventory import added, carried, count, gain, lose, some, without
from rules.world.name_matching import listed, matches, pick, sentence, the
from rules.world.obstacle_attempts import skill_check
from rules.world.passing_time import pass_time

SCRAP = "scrap-metal"
REPAIR_MINUTES = 30


def recipes(state: State) -> dict[str, Recipe]:
    """The adventure's own come first, and take the place of any with the same id."""
    own = state.content.adventure.recipes
    return own | state.content.catalogue.recipes | own


def parts_for(state: State, recipe: Recipe) -> list[str]:
    return list(islice(cycle(recipe.parts), state.rules.work(recipe.grade).parts))


def tally(state: State, parts: list[str]) -> str:
    named = ((state.item(part).name, parts.count(part)) for part in dict.fromkeys(parts))
    return listed(f"{name} x{n}" if n > 1 else name for name, n in named)


def plan_craft(state: State, who: Character, action: Craft) -> Plan:
    require_peace(state, who)
    book = recipes(state)
    known = [state.item(name) for name in ([action.item] if action.item in book else book)]
    if not action.parts or (matches(action.item, known) and not action.kind):
        unknown = f"You know no recipe for {action.item}. To invent one, say what it is made from."
        item = pick(action.item, known, "no-recipe", unknown)
        parts = parts_for(state, book[item.id])
        if not action.parts or not _lacking(who, parts):
            return _plan_work(state, who, item, book[item.id], parts)
    item, recipe = invent(state, who, action)
    numbers, used = describe(state.rules, item), tally(state, list(recipe.parts))
    stakes = f"{sentence(item.name)}: {numbers}. Uses {used}."
    plan = _plan_work(state, who, item, recipe, list(recipe.parts))

    def run(t: Turn) -> None:
        t.emit(Told(subject="design", text=stakes))
        plan.run(t)

    return Plan(plan.label, run, plan.check, stakes)


def plan_repair(state: State, who: Character, action: Repair) -> Plan:
    require_peace(state, who)
    item = carried(state, who, action.item)
    (worn,) = some(who.pack, item.id, 1)
    if not worn.wear:
        raise Refused("not-worn", sentence(f"{the(item.name)} needs no repair."))
    if not item.repairable:
        raise Refused("beyond-repair", sentence(f"{the(item.name)} cannot be repaired."))
    if not count(who.pack, SCRAP):
        raise Refused("needs-item", f"You need {state.item(SCRAP).name} for that.")
    check = skill_check(state, who, Challenge(task="repair"))

    def run(t: Turn) -> None:
        passed = t.roll(who, check).passed
        restored = min(worn.wear, t.rules.strikes_repaired(who, item)) if passed else 0
        mended = worn.model_copy(update={"wear": worn.wear - restored})
        t.update(who, pack=added(without(who.pack, worn), mended))
        t.emit(Repaired(who=who, what=item, task="repair", passed=passed, strikes=restored))
        lose(t, who, SCRAP, "used")
        pass_time(t, REPAIR_MINUTES)

    return Plan(f"Repair {the(item.name)}", run, check)


def _lacking(who: Character, parts: list[str]) -> list[str]:
    short = {part: parts.count(part) - count(who.pack, part) for part in parts}
    return [part for part, n in short.items() for _ in range(n)]


def _plan_work(state: State, who: Character, item: Item, recipe: Recipe, parts: list[str]) -> Plan:
    work = state.rules.work(recipe.grade)
    if lacking := _lacking(who, parts):
        raise Refused("needs-item", f"To make {the(item.name)} you lack {tally(state, lacking)}.")
    if work.bench and recipe.bench not in state.get(Place, who.place).benches:
        raise Refused("no-bench", f"You need a {recipe.bench} to make {the(item.name)}.")
    challenge = Challenge(task=recipe.task, grade=recipe.grade, purpose="craft")
    check = skill_check(state, who, challenge)

    def run(t: Turn) -> None:
        passed = t.roll(who, check).passed
        known = t.find(Item, item.id)
        t.emit(Happened(kind="crafted", who=who, what=item, task=recipe.task, passed=passed))
        for part, n in Counter(parts if passed else parts[: work.spoiled]).items():
            lose(t, who, part, "used" if passed else "spoiled", n)
        if passed:
            gain(t, who, (Stack(item=(known or t.add(item)).id),), "crafted")
            if t.first_time(f"crafted/{recipe.id}"):
                t.rules.reward(t, who, "check")
        pass_time(t, work.minutes)

    return Plan(f"Make {the(item.name)} from {tally(state, parts)}", run, check)
