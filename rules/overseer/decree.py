"""The kind of action that a human Overseer takes."""

from rules.actions import Action
from rules.character import Character
from rules.turn import Turn

OVERRIDE = "override"


class Decree(Action):
    """Fields that name a thing take its id."""

    callers = ("overseer",)
    takes_turn = False

    def run(self, t: Turn) -> None:
        raise NotImplementedError


def log_override(t: Turn, whom: Character | None, text: str, *, secret: bool = False) -> None:
    t.emit("changed", whom=whom, detail=OVERRIDE, text=text, secret=secret)
