"""Puts one event into one plain line, from a table of `event_wording.toml`."""

from pathlib import Path
from typing import Literal

from agent.language import inflection
from rules.content import read_toml
from rules.events import Event
from rules.view import sentence

Style = Literal["facts", "recap", "changes", "outcomes"]


def statement(style: Style, event: Event, **slots: str) -> str:
    """The most specific wording that there is for the event, filled in, or else nothing."""
    wordings: dict[str, str] = read_toml(Path(__file__).with_suffix(".toml"))[style]
    result = {True: "passed", False: "failed", None: ""}[event.passed]
    if event.kind == "caps":
        result = "up" if event.change > 0 else "down"
    endings = (f" {event.detail} {result}", f" {event.detail}", f" {result}", "")
    keys = (event.kind + ending for ending in endings)
    if not (wording := next((wordings[key] for key in keys if key in wordings), "")):
        return ""
    name, amount = event.what.name if event.what else "", event.amount
    detail = event.detail.rstrip(".") if " " in event.detail else event.detail.replace("-", " ")
    return wording.format(
        event=event,
        name=name,
        Name=sentence(name),
        the=inflection.definite(name) if name else "it",
        things=inflection.counted(name, amount or 1) if name else inflection.caps(amount),
        amount=amount,
        s="s" * (abs(amount) != 1),
        times=f" x{amount}" * (amount > 1),
        caps=f"{abs(amount)} caps",
        time=inflection.duration(amount),
        detail=detail,
        Detail=detail.title(),
        text=" ".join(event.text.split()),
        **slots,
        **_own_slots(event),
    )


def _own_slots(event: Event) -> dict[str, str]:
    match event.kind:
        case "hurt" | "healed":
            return {"hp": f"{event.hp}/{event.max_hp}" if event.max_hp else f"{event.hp} left"}
        case "worn":
            return {"strikes": f"{event.strikes_left} strike{'s' * (event.strikes_left != 1)}"}
        case "said":
            return {"terms": f" without {event.terms}" * bool(event.terms)}
        case "levelled":
            return {"hp_gained": f" (+{event.hp_gained} HP)" * bool(event.hp_gained)}
    return {}
