"""Conditions, such as bleeding or dazed. Each is an entry in a `conditions.toml`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from rules.base_types import Task
from rules.character import Character
from rules.check_odds import Modifier
from rules.data_files import entries
from rules.effects import ConditionType

Conditions = Mapping[str, ConditionType]


@cache
def condition_types(rule_set_folder: Path) -> Conditions:
    found = entries("conditions", rule_set_folder)
    return {key: ConditionType(id=key, **entry) for key, entry in found.items()}


def held(who: Character) -> dict[str, int]:
    """The id of each condition that someone has, and its amount."""
    amounts = {
        "dead": who.dead,
        "knocked-out": who.knocked_out,
        "bleeding": sum(rate for rate, _ in who.bleeding),
        "in-cover": who.in_cover,
        "fleeing": who.fleeing,
        "hidden": who.hidden,
        "dazed": who.dazed,
        "unaware": who.hostile and not who.alerted,
    }
    lasting = () if who.dead else (*(f"crippled-{limb}" for limb in who.crippled), *who.conditions)
    return {name: int(n) for name, n in amounts.items() if n} | dict.fromkeys(lasting, 1)


def stages(types: Conditions, name: str | None) -> Iterator[str]:
    """A condition, and each worse one that it can turn into."""
    while name:
        yield name
        name = types[name].worsens_to


def stage_held(types: Conditions, who: Character, name: str) -> str | None:
    return next((each for each in stages(types, name) if each in who.conditions), None)


def labels(types: Conditions, who: Character) -> tuple[str, ...]:
    return tuple(label for _, label in _labelled(types, who))


def modifiers(types: Conditions, who: Character, task: Task, step: int) -> list[Modifier]:
    """What someone's conditions do to a roll, where one step is worth `step`."""
    steps: Counter[tuple[str, str]] = Counter()
    labelled = _labelled(types, who)
    fed = {condition.habit for condition, _ in labelled}
    for condition, label in labelled:
        for each in condition.modifiers if condition.id not in fed else ():
            if task in each.tasks or not each.tasks:
                steps[each.label or label, each.rule] += each.steps
    return [Modifier(label=label, value=n * step, rule=rule) for (label, rule), n in steps.items()]


def _labelled(types: Conditions, who: Character) -> list[tuple[ConditionType, str]]:
    found = ((who.story_conditions.get(name) or types[name], n) for name, n in held(who).items())
    return [(each, each.label.replace("{amount}", str(n))) for each, n in found]
