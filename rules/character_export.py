"""A character in play, written down as a character file."""

from rules.character import MAX_ITEMS, MAX_LEVEL, Build
from rules.state import State


def written_down(state: State, name: str) -> Build:
    """A character as a file for another adventure. Story items and inventions stay behind."""
    who, book = state.character(name), state.content.catalogue.items
    kept = [stack for stack in who.pack if stack.item in book]
    carried = [stack.item for stack in kept for _ in range(stack.count)]
    if len(carried) > MAX_ITEMS:  # a hoarder leaves the cheapest behind
        carried = sorted(carried, key=lambda item: -book[item].caps)[:MAX_ITEMS]
    return Build(
        rules=state.rules.NAME,
        level=min(who.level, MAX_LEVEL),
        weapon=who.weapon if who.weapon in book else "fists",
        armour=who.armour if who.armour in book else None,
        items=tuple(carried),
        wear={stack.item: stack.wear for stack in kept if stack.wear},
        **who.model_dump(
            include={"name", "background", "origin", "xp", "picks", "stats", "skills", "caps"}
        ),
    )
