"""A turn in plain statements: for a model to narrate, and for the campaign to remember."""

from collections.abc import Sequence

from agent.language import inflection
from agent.narrate.event_grouping import actor, last_arrival, severity
from agent.narrate.event_wording import Style, statement
from rules.events import Event, Ref
from rules.view import View, listed, sentence

NOTABLE_CAPS = 50
_UNQUOTED = ("passing", "quest", "nothing")  # a model words a shrug to fit the question
_YOU = {"you was ": "you were ", "you's ": "your "}


def facts(events: Sequence[Event], view: View) -> list[str]:
    """What happened, in order, with the viewer as 'you'. There are no figures for damage."""
    lines, arrival = [], last_arrival(events, view)
    for event in events:
        line = _statement("facts", event, view, view.sheet.id)
        silent = event.kind in ("moved", "forgot") or event.detail in _UNQUOTED
        text = "" if silent else " ".join(event.text.split())
        if text or not line.endswith(":"):  # not "Ruth spoke:", and then nothing
            lines.append(f"{line} {text}".strip())
        if event.kind == "improvised" and event.price:
            lines.append(f"It only just worked, and the price was paid: {event.price}")
        if event is arrival:
            alive = [each for each in view.place.people if not each.dead]
            names = listed(inflection.definite(each.name) for each in alive)
            lines.append(f"Here: {names}." if names else "Nobody else is here.")
    # Two moves are one advance, but two misses are two.
    return [
        line
        for line, before in zip(lines, ["", *lines], strict=False)
        if line and (line != before or "attacked" in line)
    ]


def recap(events: Sequence[Event], view: View) -> list[str]:
    """Only what will matter later, each line complete in itself."""
    lines = (_statement("recap", e, view, None) for e in events if _is_notable(e, view))
    return list(dict.fromkeys(filter(None, lines)))


def _is_notable(event: Event, view: View) -> bool:
    if event.kind == "caps":
        return event.why == "robbed" or (event.why != "trade" and abs(event.change) >= NOTABLE_CAPS)
    if event.kind == "gained" and event.how in ("took", "found"):
        kinds = {each.id: each.kind for each in view.sheet.inventory}
        return kinds.get(event.what.id) in ("weapon", "armour", "stuff")
    return True


def _statement(style: Style, event: Event, view: View, reader: str | None) -> str:
    def called(ref: Ref | None) -> str:
        return "you" if not ref or ref.id == reader else inflection.definite(ref.name)

    line = statement(
        style,
        event,
        who=called(event.who or (None if reader else Ref(id="", name=view.sheet.name))),
        whom=called(event.whom),
        place=inflection.place(event.what.name if event.what else view.place.name),
        here=inflection.place(view.place.name),
        wound=severity(event, actor(event.whom, view)) if event.kind == "hurt" else "",
    )
    for wrong, right in _YOU.items():
        line = line.replace(wrong, right)
    return sentence(line)
