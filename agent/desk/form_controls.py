"""A reading as controls: which fields to show, what each may hold, and applying a change."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple, get_args

from agent.desk.calculator_choice import (
    ATTACKS,
    ROLLS,
    rolled_skill,
    rolled_stats,
    skill_of,
    task_named,
    tasks,
)
from agent.desk.question_form import ANY_SKILL, NOTES, UNTRAINED, Ask, QuestionForm, label
from agent.desk.tools import Desk
from rules import content
from rules.base_types import title
from rules.queries import rulebook
from rules.queries.two_d6 import MAX_SKILL

# The fields, and the things to ask, that only one rule set has.
_ONLY = {
    "special": "tier purpose listener range aimed crippled_arms critical sneak_murder table_roll "
    "wound heavy rate max_hp turns strikes xp vault aim-or-twice bleeding wear hit-points-a-level "
    "throwing-range level skill-picks may-learn may-use in-range skill-list stat-uses",
    "2d6": "score score_modifier difficulty metres tool down total initiative movement "
    "training-cost",
}
# What is shown even when it is empty.
_WANTED = {
    "chance": "tier difficulty modifier outcome tries",
    "attack": "item range metres aimed cover",
    "bare-dice": "how_many count",
    "critical": "stats.luck outcome table_roll",
    "damage": "item damage armour threshold margin hp",
    "bleeding": "item damage threshold heavy hp",
    "wear": "item strikes",
    "hit-points": "stats.strength stats.endurance levels",
    "hit-points-a-level": "stats.endurance",
    "healing": "stats.endurance days",
    "throwing-range": "stats.strength",
    "level": "xp levels",
    "skill-picks": "levels",
    "may-learn": "task tier levels",
    "may-use": "item",
    "may-start-with": "item",
    "in-range": "item range",
    "price": "item caps selling",
    "crafting-cost": "item",
    "figures": "item armour foe",
    "modifier": "score",
    "initiative": "stats.dexterity",
    "movement": "stats.strength stats.dexterity",
    "training-cost": "levels",
    "rule": "entries",
}
_NO_CONTROL = ("people", "point")
_SCHEMA = QuestionForm.model_json_schema()["properties"]
Choice = tuple[str | int, str]


class Control(NamedTuple):
    name: str  # a field, or a part of one: "stats.agility", "people.0.stats.luck"
    label: str
    kind: Literal["choice", "number", "numbers", "flag"]
    value: Any
    choices: list[Choice]
    mark: str  # "carried over", "assumed" or nothing
    is_shown: bool  # the rest can be added


def applicable(rules: str) -> list[str]:
    """The fields that these rules use."""
    return [n for n in QuestionForm.model_fields if n not in (*_foreign(rules), *NOTES, "rules")]


def controls(r: QuestionForm, desk: Desk) -> list[Control]:
    creation, given = desk.rules.CREATION, r.given()
    for n, who in enumerate(r.people):
        given |= {f"people.{n}.stats.{stat}": score for stat, score in who.stats.items()}
        given |= {f"people.{n}.skills.{skill}": tier for skill, tier in who.skills.items()}
    sheet = [f"stats.{s}" for s in creation.stats] + [f"skills.{s}" for s in creation.skills]
    usable = [*(n for n in applicable(r.rules) if n not in ("stats", "skills")), *sheet]
    usable += [name for name in given if "." in name] + [f"skills.{ANY_SKILL}"]
    shown = [name for name in (*_wanted(r, desk), *given) if name in usable]
    marks = dict.fromkeys(r.assumed, "assumed") | dict.fromkeys(r.carried, "carried over")
    return [
        _control(name, given.get(name), r, desk)._replace(
            mark=marks.get(name, ""), is_shown=name in shown
        )
        for name in dict.fromkeys((*shown, *usable))
        if name not in _NO_CONTROL and not (r.people and name in sheet and "stats." in name)
    ]


def with_changes(r: QuestionForm, changes: Mapping[str, Any], desk: Desk) -> QuestionForm:
    """A null empties a field. Raises `ValueError` for a name or a value that the form lacks."""
    fields = r.model_dump(mode="json")
    for name in r.assumed:  # an assumed skill is assumed afresh, for the roll as it now is
        fields["skills"].pop(name.removeprefix("skills."), None)
    for name, value in changes.items():
        *path, last = name.split(".")
        holder: Any = fields
        try:
            for step in path:
                holder = holder[int(step) if step.isdigit() else step]
            holder.pop(last, None)
        except (LookupError, AttributeError, TypeError):
            raise ValueError(f"The form has no {name[:40]}.") from None
        if value is not None:
            holder[last] = [value] if name in ("asks", "entries") else value
        _follow_through(name, fields, desk)
    fields["carried"] = [name for name in r.carried if name not in changes]
    fields["assumed"] = [n for n in r.assumed if n not in changes and not n.startswith("skills.")]
    return QuestionForm.model_validate(fields)


def with_ordinary_stats(r: QuestionForm, desk: Desk) -> QuestionForm:
    """For a calculator with no question: whatever the roll needs starts at an ordinary value."""
    creation = desk.rules.CREATION
    wanted = [name for name in _wanted(r, desk) if name not in r.given()]
    ordinary = (creation.lowest + creation.highest) // 2
    stats = {name[6:]: ordinary for name in wanted if name.startswith("stats.")}
    skills = {name[7:]: 0 for name in wanted if name.startswith("skills.") and r.rules == "2d6"}
    return r.changed(stats=r.stats | stats, skills=r.skills | skills)


def _follow_through(name: str, fields: dict[str, Any], desk: Desk) -> None:
    """A weapon and a task must agree, and another rule is not the one that said yes or no."""
    item = desk.item(fields["item"]) if fields.get("item") else None
    if item and item.kind == "weapon" and item.task:
        task = task_named(item.task, desk.rules.NAME)
        if name == "item":
            fields["task"] = task
        elif name == "task" and fields.get("task") != task:
            del fields["item"]
    if name in ("asks", "entries"):
        fields |= {"point": "", "ignored": []}


def _foreign(rules: str) -> list[str]:
    return " ".join(names for other, names in _ONLY.items() if other != rules).split()


def _wanted(r: QuestionForm, desk: Desk) -> Iterator[str]:
    yield "asks"
    for ask in r.asks:
        if ask in ROLLS:
            skill = skill_of(r, desk) or rolled_skill(r.task, r.rules)
            yield from ("task", *(f"stats.{stat}" for stat in rolled_stats(r.task, r.rules)))
            yield from [f"skills.{skill}"] if skill else []
            yield from _WANTED["attack"].split() if r.task in ATTACKS else []
            yield from ["listener"] if r.task == "speech" else []
            has_no_tier = r.item or r.listener or not skill
            yield from (n for n in _WANTED["chance"].split() if not (n == "tier" and has_no_tier))
            yield from ["how_many"] if r.tries > 1 or r.people else []
            yield from ["count"] if r.how_many in ("at least", "exactly", "at most") else []
        elif ask == "legal-build":
            yield from (f"stats.{stat}" for stat in desk.rules.CREATION.stats)
        else:
            unused = "margin" if r.rules == "special" else "levels" * (ask == "hit-points")
            yield from (name for name in _WANTED.get(ask, "").split() if name != unused)


def _control(name: str, value: Any, r: QuestionForm, desk: Desk) -> Control:
    *path, last = name.split(".")
    words = title(last) if path else label(name)
    words = f"{r.people[int(path[1])].name}: {words}" if path[2:] else words
    schema = {} if path else next(iter(_SCHEMA[name].get("anyOf", ())), _SCHEMA[name])
    if name in ("asks", "entries"):
        value = next(iter(value or ()), None)
    elif value is None and not path:
        value = getattr(r, name)
    if choices := _choices(path[-1] if path else name, r, desk, schema):
        return Control(name, words, "choice", value, choices, "", True)
    kind: Any = {"boolean": "flag", "array": "numbers"}.get(schema.get("type", ""), "number")
    return Control(name, words, kind, value, [], "", True)


def _choices(name: str, r: QuestionForm, desk: Desk, schema: dict[str, Any]) -> list[Choice]:
    book, is_tiered = content.catalogue(r.rules), r.rules == "special"
    if name == "skills":
        levels = range(1, 4) if is_tiered else range(MAX_SKILL + 1)
        return [(UNTRAINED, "Untrained"), *((n, f"{'Tier ' * is_tiered}{n}") for n in levels)]
    if name == "tier":
        return [(1, "1, easy"), (2, "2, normal"), (3, "3, hard")]
    if name == "entries":
        return sorted(((k, v.title) for k, v in rulebook(r.rules).items()), key=lambda c: c[1])
    if name in ("item", "armour", "foe"):
        items = [i for i in book.items.values() if (i.kind == "armour") == (name == "armour")]
        things = book.foes.values() if name == "foe" else items
        return sorted(((each.id, each.name) for each in things), key=lambda c: c[1].lower())
    values = schema.get("enum", [])
    if name == "asks":
        foreign = {*_foreign(r.rules)} | ({"modifier"} if is_tiered else set())
        values = [ask for ask in get_args(Ask) if ask not in foreign]
    elif name in ("task", "then"):
        values = [*dict.fromkeys((*tasks(r.rules), *filter(None, [r.task])))]
    elif name == "outcome" and "critical" not in r.asks:
        values = values[:2]
    return [(value, value.replace("-", " ").capitalize()) for value in values]
