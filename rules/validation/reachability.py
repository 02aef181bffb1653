"""What no player could ever get to, and why."""

import re
from collections import defaultdict
from collections.abc import Iterator

from rules.adventure_format import Adventure, Way
from rules.content import Catalogue
from rules.content.user_file import Problem, suggest
from rules.effects import Condition, Effects
from rules.validation.adventure_as_steps import Chain, Dependency, Gain, GainKind, steps
from rules.validation.references import flags_set, tables

# How to speak of a fact that never comes about, and what to add if nothing even tries.
_WORDS: dict[GainKind, tuple[str, str]] = {
    "place": ("the place {}", 'Give some place an exit {{ to = "{}" }}.'),
    "item": ("the item {}", 'Put "{}" in some items, stock or give.'),
    "flag": ("the flag {}", 'Add then = {{ set = "{}" }} somewhere.'),
    "any": ("the {}", ""),
    "seen": ("{} to be found", 'Name "{}" in some reveal or, for a person, send.'),
    "open": ("{} to be open", "Give {} a way with opens = true."),
    "dead": ("{} to be dead", ""),
    "joined": ("{} to have joined", 'Add then = {{ join = "{}" }} somewhere.'),
    "unmasked": ("the secret of {} to be out", "Give it a broken_by that can be found."),
    "clue": ("the clue {}", 'Add then = {{ learn = "{}" }} somewhere.'),
    "quest": ("the quest {}", 'Add then = {{ start = "{}" }} somewhere.'),
    "ending": ("the ending {}", 'Add then = {{ end = "{}" }} to a way, a topic or a trigger.'),
}


class _Survey:
    """The facts that can come about, and the steps that are left stuck."""

    def __init__(self, tale: Adventure, catalogue: Catalogue) -> None:
        every = list(steps(tale, catalogue))
        self.known = Chain(every).follow()
        left = (s._replace(needs=tuple(f for f in s.needs if f not in self.known)) for s in every)
        self.stuck = Chain(step for step in left if step.needs)
        self.sources: dict[Gain, list[Dependency]] = defaultdict(list)
        for step in self.stuck.steps:
            for fact in step.gives:
                self.sources[fact].append(step)

    def why_not(self, fact: Gain) -> str:
        if not (tries := self.sources.get(fact)):
            return _WORDS[fact[0]][1].format(fact[1])
        # Walking back from an unreached place explains nothing, so any other step comes first.
        step = min(tries, key=lambda s: (sum(kind == "place" for kind, _ in s.needs), len(s.needs)))
        need = step.needs[0]
        if fact[0] == "place" and all(kind == "place" for kind, _ in step.needs):
            return f"It lies beyond {need[1]}, which is cut off too. Join one of them to the rest."
        remedy = "" if need in self.sources else self.why_not(need)
        return f"It needs {_spoken(need)}, which is out of reach. {remedy}".strip()


def out_of_reach(tale: Adventure, catalogue: Catalogue) -> Iterator[Problem]:
    """Errors first, and then warnings."""
    survey = _Survey(tale, catalogue)

    def missed(table: str, kind: GainKind, message: str, *, warning: bool) -> Iterator[Problem]:
        for name, entry in getattr(tale, table).items():
            place = getattr(entry, "place", None)
            if (kind, name) not in survey.known and (not place or ("place", place) in survey.known):
                yield Problem((table, name), message, survey.why_not((kind, name)), warning)

    yield from _locked_in(tale, survey)
    yield from missed("places", "place", "This place is unreachable.", warning=False)
    yield from missed("endings", "ending", "This ending is unreachable.", warning=False)
    if not (tale.endings or tale.endless):
        hint = 'Add [endings.home], and then = { end = "home" } to a way, a topic or a trigger.'
        yield Problem(("endings",), "Only death can end this story.", hint, warning=True)
    yield from missed("features", "seen", "This is never revealed.", warning=True)
    yield from missed("people", "seen", "Nobody ever meets them.", warning=True)
    yield from missed("items", "item", "Nobody can get this.", warning=True)
    yield from missed("quests", "quest", "This never starts.", warning=True)
    yield from missed("clues", "clue", "Nobody can learn this.", warning=True)
    yield from _idle(tale)
    yield from _placeholders(tale)


def _spoken(fact: Gain) -> str:
    return _WORDS[fact[0]][0].format(fact[1])


def _locked_in(tale: Adventure, survey: _Survey) -> Iterator[Problem]:
    """Doors and exits that could be passed, if only they had been passed already."""
    doors: list[Gain] = [("open", name) for name in tale.features]
    doors += [("place", name) for name in tale.places]
    for door in (each for each in doors if each not in survey.known):
        tries = survey.sources.get(door, [])
        locks = [s for s in tries if all(kind in ("item", "flag", "any") for kind, _ in s.needs)]
        beyond = survey.stuck.follow(door) if locks else set()
        if lock := next((step for step in locks if beyond.issuperset(step.needs)), None):
            wanted = _spoken(lock.needs[0])
            message = f"This needs {wanted}, which is locked behind its own door, {door[1]}."
            yield Problem(lock.key, message, "Move it to this side, or add another way past.")


def _idle(tale: Adventure) -> Iterator[Problem]:
    """Fields that can have no effect as they are written."""
    flags = sorted(flags_set(tale))
    barring = {name for p in tale.places.values() for way in p.exits for name in way.blocked_by}
    for name, feature in tale.features.items():
        if feature.trap and name not in barring:
            hint = f'Add blocked_by = "{name}" to an exit.'
            yield Problem(("features", name, "trap"), "This never springs.", hint, warning=True)
    for key, table in tables(tale):
        if isinstance(table, Way) and not table.task:
            for field in sorted(table.model_fields_set & {"failure", "otherwise", "grade"}):
                message, hint = "Nothing is rolled, so this is never used.", "Give the way a task."
                yield Problem((*key, field), message, hint, warning=True)
        elif isinstance(table, Condition | Effects):
            field = "not_flags" if isinstance(table, Condition) else "unset"
            for flag in sorted(set(getattr(table, field)).difference(flags)):
                hint = suggest(flag, flags, "Set it somewhere, or leave it out.")
                yield Problem((*key, field), f"Nothing sets the flag {flag}.", hint, warning=True)


def _placeholders(tale: Adventure) -> Iterator[Problem]:
    """Only the scenes under [wastes] are templates."""
    for key, table in tables(tale):
        for field, value in table:
            texts = value if isinstance(value, tuple) else [value]
            found = (re.search(r"\{+[\w. -]+\}+", each) for each in texts if isinstance(each, str))
            if slot := next(filter(None, found), None):
                hint = 'Nothing fills it in. Write the words out, and call the player "you".'
                yield Problem((*key, field), f"{slot[0]} is shown as it is.", hint, warning=True)
