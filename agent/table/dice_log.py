"""Every die in the log, written so that a player can check it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal

from agent.campaign.log_entry_types import Entry
from agent.narrate.event_wording import statement
from agent.narrate.rolls_and_changes import describe_roll
from agent.table.records import ADVANCE
from agent.table.verify_dice import defused
from rules.base_types import Frozen
from rules.dice import Notation
from rules.events import Event
from rules.view import sentence


class RollLine(Frozen):
    """A line in a list of rolls."""

    text: str
    scene: int
    numbers: tuple[int, ...] = ()  # of its dice, other than physical ones
    kind: Literal["open", "secret", "void", "held"] = "open"


def line(event: Event, only: Sequence[int] | None = None) -> str:
    """With `only`, just those of its dice, and no result."""
    assert event.roll and event.who
    roll, check = event.roll, event.roll.check
    head = defused(f"{sentence(event.who.name)}, {check.name}")
    sides, mark = Notation.parse(check.dice).sides, "secret " * event.secret
    dice = ", ".join(
        f"{mark}#{number} d{sides}={face}" if number else f"physical d{sides} showing {face}"
        for number, face in zip(roll.numbers, roll.faces, strict=True)
        if only is None or number in only
    )
    if only is None and check.rule == "critical-hits" and check.needs:
        # Failing this roll is no mishap, and "Critical: fail" reads like one.
        working = describe_roll(roll, dice).rpartition(": ")[0]
        return f"{head}? {working}: {'yes' if roll.passed else 'no'}"
    return f"{head}: {describe_roll(roll, dice) if only is None or check.waived else dice}"


def lines(events: Sequence[Event]) -> list[str]:
    """Each roll with what came of it, the secret ones included."""
    return [line(event) + event.text for event in _with_outcomes(events)]


def listing(
    entries: Sequence[Entry], undone: Iterable[int], scene: int, held: Iterable[int]
) -> list[RollLine]:
    """The rolls of some entries, the last of which is in `scene`. No die is listed twice.

    A die rolled in advance is listed where it was used, and until then as `held`.
    """
    rows: list[RollLine] = []
    seen, undone, held = set[int](), set(undone), set(held)
    for entry in reversed(entries):
        for event in reversed(list(_with_outcomes(entry.events))):
            if not event.roll:
                continue
            numbers = tuple(n for n in event.roll.numbers if n and (event.secret or n not in seen))
            void = entry.number in undone
            row = RollLine(text=line(event) + event.text, scene=scene, numbers=numbers)
            if event.secret:
                row = row.model_copy(
                    update={"kind": "secret", "text": row.text + " (undone)" * void}
                )
            elif void or event.detail == ADVANCE:
                if not numbers and any(event.roll.numbers):
                    continue
                kind = "held" if held.intersection(numbers) else "void"
                why = "undone" if void else "rolled in advance, not needed"
                lead = "Rolled in advance, and held" if kind == "held" else f"Void ({why})"
                shown = line(event, numbers if any(event.roll.numbers) else None)
                row = row.model_copy(update={"kind": kind, "text": f"{lead}: {shown}"})
            seen.update(() if event.secret else numbers)
            rows.append(row)
        if "scene" in entry.desk:
            scene, seen, held = scene - 1, set(), set()
    return rows[::-1]


def spans(numbers: Iterable[int]) -> str:
    """'3, 7-12'"""
    runs = groupby(enumerate(sorted(set(numbers))), key=lambda pair: pair[1] - pair[0])
    ends = ([number for _, number in run] for _, run in runs)
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in ends)


def _with_outcomes(events: Sequence[Event]) -> Iterator[Event]:
    """Each roll, with what came of it as its text."""
    starts = [n for n, event in enumerate(events) if event.roll]
    for start, end in zip(starts, [*starts[1:], len(events)], strict=False):
        shown = [each for each in events[start + 1 : end] if not each.secret]
        is_healing = bool(shown) and shown[0].kind in ("treated", "healed")
        text = ""
        for each in shown:
            if note := sentence(statement("outcomes", each)):
                # A stimpak or a bleeding wound needs no roll, and is no part of the last one.
                is_apart = each.detail == "bleeding" or (each.kind == "healed" and not is_healing)
                text += ("\n" if is_apart else ". ") + note
        yield events[start].model_copy(update={"text": defused(text)})
