"""What a campaign stores: a header, then an entry for each line played.

These shapes are the save and transcript formats. A new field needs a default.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue

from agent.model.call_limit_and_log import Exchange
from agent.model.request_types import ToolCall
from rules.actions import Action, Caller
from rules.base_types import Frozen, Refusal
from rules.engine import Build, Content, House
from rules.events import Event, Ratio

Count = Annotated[int, Field(ge=0, lt=2**31)]
Undone = dict[str, tuple[Count, ...]]  # die numbers, by the aim of their roll
_MOST_UNDONE = 24


LoreLogic = Literal["any", "not-all", "none", "all"]


class LoreEntry(Frozen):
    """A passage about the player's own world, and the words that call it to mind."""

    title: str = ""
    text: str
    keys: tuple[str, ...] = ()
    secondary_keys: tuple[str, ...] = ()
    logic: LoreLogic = "any"  # how many of the secondary keys must be there too
    always: bool = False  # it needs no key
    order: float = 100  # a higher one gets the budget first


class Header(Frozen):
    """Everything that a game began from."""

    mode: Literal["solo", "table"] = "solo"
    seed: str
    house: House = House()
    party: tuple[Build, ...]
    bundled: bool = False  # the adventure came with Overseer, so `record` uses today's edition
    content: Content
    lore: tuple[LoreEntry, ...] = ()


class Step(Frozen):
    """An action as plain data, which stays readable whatever becomes of the action."""

    verb: str
    fields: dict[str, JsonValue] = {}
    caller: Caller = "player"
    actor: str = ""  # at a table, the character who did it

    @classmethod
    def of(cls, action: Action, caller: Caller = "player", actor: str = "") -> "Step":
        fields = action.model_dump(mode="json", exclude_defaults=True)
        return cls(verb=action.verb(), fields=fields, caller=caller, actor=actor)


class Offer(Frozen):
    """Something that the player can pick by its number or its command."""

    command: str
    label: str
    chance: Ratio | None = None
    group: str = "answer"
    steps: tuple[Step, ...] = ()


class Style(Frozen):
    """How the player wants a model to tell the story, from now on."""

    language: str = Field("", max_length=40)
    length: Literal["", "short", "medium", "long"] = ""
    manner: str = Field("", max_length=200)  # such as "grim, with no gore"

    @property
    def is_foreign(self) -> bool:
        return bool(self.language) and not re.search(r"(?i)english|^en\b", self.language)

    def __str__(self) -> str:
        parts = self.language and f"in {self.language}", self.length, self.manner
        return "; ".join(filter(None, parts)) or "in the usual way"


class Entry(Frozen):
    number: int = 0  # its place in the log; the opening is 0
    turn: int = 0  # how many lines have changed the game, less those undone
    input: str = ""
    label: str = ""  # of the option that the input picked
    called: ToolCall | None = None  # in place of a line, from an MCP client
    steps: tuple[Step, ...] = ()  # what was done
    events: tuple[Event, ...] = ()
    refusal: Refusal | None = None
    refused: Step | None = None  # the step that the engine refused
    narration: str = ""
    recap: tuple[str, ...] = ()
    state_hash: str = ""

    prep: bool = False  # a chapter or epilogue, written between turns and undone with the last
    undoes: Count | None = None  # the first entry taken back
    undone: Undone = {}  # dice of checks taken back and not yet tried again
    retells: Count | None = None
    edited: bool = False  # that retelling is in the player's own words
    style: Style | None = None  # each entry takes the last one's, so an undo leaves it alone
    offers: tuple[Offer, ...] = ()  # the answers to a question that the Overseer asked
    dice: tuple[int, ...] = ()  # physical dice, held for the next action
    about: tuple[str, ...] = ()  # what "it" or "her" may mean next
    desk: dict[str, Any] = {}  # what a human Overseer's table keeps outside the game

    model: str = ""
    context: Count = 0
    confirm: bool = True
    whole: bool = False  # the model told the whole turn, the author's words included
    exchanges: tuple[Exchange, ...] = ()
    model_calls: int = 0
    withheld: str = ""  # why the fact check stopped the model's prose

    @property
    def pending(self) -> dict[str, Any]:
        """What awaits the next line, for an entry that takes no turn to pass on."""
        return {"offers": self.offers, "dice": self.dice, "about": self.about}


def unspent(undone: Mapping[str, Sequence[int]], events: Iterable[Event]) -> Undone:
    """Those that no roll among the events has taken up."""
    rolled = {event.aim for event in events if event.kind == "roll"}
    return {aim: tuple(numbers) for aim, numbers in undone.items() if aim not in rolled}


def taken_back(undone: Undone, entries: Iterable[Entry]) -> Undone:
    """With the checks of more entries, given newest first, so that the first try's dice stand."""
    for event in (event for entry in entries for event in reversed(entry.events)):
        if event.kind == "roll" and event.aim and None not in event.roll.numbers:
            undone = undone | {event.aim: tuple(filter(None, event.roll.numbers))}
    return dict(list(undone.items())[-_MOST_UNDONE:])
