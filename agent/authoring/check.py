"""Reading an adventure file, and everything that is wrong with it."""

from rules import content
from rules.world.adventure import Adventure


def load(name_or_file: str) -> Adventure:
    """An adventure that is safe to hand to the engine, or a ValueError that says why not."""
    return content.adventure(name_or_file)
