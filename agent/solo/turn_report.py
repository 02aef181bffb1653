"""What a line comes to, for any front end to show."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from agent.campaign.log_entry_types import Offer
from rules.base_types import Refusal
from rules.events import Event
from rules.view import View


class NarratorStatus(NamedTuple):
    model: str  # the chosen model's name, if there is one
    failure: str  # why the built-in narrator is standing in for it, if it is

    def __str__(self) -> str:
        if self.model and self.failure:
            return f"Built-in narrator, in place of {self.model}. {self.failure}"
        return self.model or "Built-in narrator"


@dataclass(frozen=True)
class Report:
    number: int  # of the campaign's latest entry
    turn: int
    state_hash: str
    view: View
    options: tuple[Offer, ...]
    narrator: NarratorStatus
    narration: str = ""
    events: tuple[Event, ...] = ()  # only those that the player may see
    refusal: Refusal | None = None
    model_calls: int = 0
    notice: str = ""  # about the program, not the story
    page: bool = False  # the narration is laid out in lines, such as a character sheet
    quit: bool = False

    def then(self, later: "Report") -> "Report":
        """A turn and a chapter, in either order, as what one line came to."""
        return replace(
            later,
            narration="\n\n".join(filter(None, (self.narration, later.narration))),
            events=self.events + later.events,
            refusal=self.refusal or later.refusal,
            model_calls=self.model_calls + later.model_calls,
            notice=" ".join(dict.fromkeys(filter(None, (self.notice, later.notice)))),
        )

    def as_json(self) -> dict[str, Any]:
        """The line that `overseer play --json` prints."""
        refusal = self.refusal.model_dump(mode="json") if self.refusal else None
        return {
            "turn": self.turn,
            "narration": self.narration,
            "events": [each.model_dump(mode="json", exclude_defaults=True) for each in self.events],
            "refusal": None if self.events else refusal,
            "stopped": refusal if self.events else None,
            "ended": self.view.ended,
            "options": [each.model_dump(exclude={"steps"}) for each in self.options],
            "sheet": self.view.sheet.model_dump(mode="json"),
            "state_hash": self.state_hash,
            "model_calls": self.model_calls,
            "notice": self.notice or None,
        }
