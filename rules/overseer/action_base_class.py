"""The base class of the actions that only a human Overseer takes."""

from typing import ClassVar

from rules.action_draft import Turn
from rules.actions import Action
from rules.character import Character
from rules.events import Changed

OVERRIDE = "override"
# The verbs that saves and transcripts hold, where they differ from the class's name.
_STORED_VERBS = {
    "AddPlayer": "enlist", "AddPerson": "cast", "RemoveCharacter": "dismiss", "AddItem": "invent",
    "GiveItem": "grant", "AddPlace": "found", "MoveCharacters": "send", "RestParty": "halt",
    "CallCheck": "call", "RollDice": "throw", "StartFight": "engage", "HoldDice": "reserve",
    "SetField": "set",
}  # fmt: skip


class OverseerAction(Action):
    """Fields that name a thing take its id."""

    callers = ("overseer",)
    takes_turn = False
    sets_up: ClassVar[bool] = True  # false where it is part of resolving, or uses someone's dice

    @classmethod
    def verb(cls) -> str:
        return _STORED_VERBS.get(cls.__name__) or super().verb()

    def run(self, t: Turn) -> None:
        raise NotImplementedError


def log_override(t: Turn, whom: Character | None, text: str, *, secret: bool = False) -> None:
    t.emit(Changed(whom=whom, cause=OVERRIDE, text=text, secret=secret))
