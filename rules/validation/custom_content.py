"""Mistakes in the foes, numbers and conditions that an adventure brings of its own."""

from collections.abc import Iterator

from rules.adventure_format import Adventure
from rules.content import Catalogue
from rules.content.user_file import Problem, suggest
from rules.systems.registry import DEFAULT_RULES, RULE_SETS


def faulty_rules(tale: Adventure, catalogue: Catalogue) -> Iterator[Problem]:
    standard = {"foes": catalogue.foes, "conditions": RULE_SETS[DEFAULT_RULES].CONDITIONS}
    for table, taken in standard.items():
        for name in sorted(getattr(tale, table).keys() & taken.keys()):
            yield Problem((table, name), "A standard one has the same id.", "Rename yours.")
    for table in ("foes", "items"):
        for name, entry in getattr(tale, table).items():
            for rules in sorted(entry.numbers.keys() - RULE_SETS.keys()):
                message = f"No rule set is called {rules}."
                yield Problem((table, name, "numbers", rules), message, suggest(rules, RULE_SETS))
    yield from _foe_numbers(tale)
    yield from _conditions(tale)


def _foe_numbers(tale: Adventure) -> Iterator[Problem]:
    for foe in tale.foes.values():
        for rules in sorted(foe.numbers.keys() & RULE_SETS.keys()):
            creation, numbers = RULE_SETS[rules].CREATION, foe.numbers[rules]
            key = ("foes", foe.id, "numbers", rules)
            for field, known in (("stats", creation.stats), ("skills", creation.skills)):
                for name in (each for each in getattr(numbers, field) if each not in known):
                    message = f"{name} is not among the {field} of {rules}."
                    yield Problem((*key, field, name), message, suggest(name, known))
            for name in (each for each, n in numbers.stats.items() if n > creation.highest):
                hint = f"It must be {creation.highest} or less."
                yield Problem((*key, "stats", name), "That is too high.", hint)


def _conditions(tale: Adventure) -> Iterator[Problem]:
    for name, condition in tale.conditions.items():
        key = ("conditions", name)
        if condition.built_in or any("rule" in e.model_fields_set for e in condition.modifiers):
            yield Problem(key, "Only a standard condition has built_in or rule.", "Leave it out.")
        for field in ("worsens_to", "leaves"):
            passed, at = set[str](), name
            while at in tale.conditions and at not in passed:
                passed.add(at)
                at = getattr(tale.conditions[at], field)
            if at == name:
                yield Problem(
                    (*key, field), "This leads back to itself.", "End the chain somewhere."
                )
