"""Gear that a player's own story names. The story gives the name, and the engine the numbers.

It has no price, so it makes nobody rich, and the next chapter's foes are sized against it.
"""

from rules.action_draft import Turn
from rules.catalogue import Invention, Item
from rules.character import Character
from rules.dice import Notation
from rules.state import State
from rules.world.add_entities import fresh_id
from rules.world.inventory import PROP, gain, packed


def numbers(state: State, who: Character, kind: Invention, chapters: int) -> Item:
    """The invention's ceiling, a grade a chapter, unless they start with better or have it."""
    ceilings = state.content.catalogue.patterns[kind].ceilings
    ceiling = state.item(ceilings[min(chapters, len(ceilings)) - 1])
    others = (*state.rules.CREATION.weapons.values(), who.weapon, who.armour)
    known = (state.item(name) for name in others if name)
    alike = [each for each in known if (each.kind, each.task) == (ceiling.kind, ceiling.task)]
    best = max([*alike, ceiling], key=_power)
    sturdiest = max(each.strikes for each in (*alike, ceiling))
    return best.model_copy(update={"grade": 1, "strikes": sturdiest})


def give(t: Turn, who: Character, name: str, like: Item | None = None) -> None:
    """With no numbers it is a prop. Armour is worn, and a weapon held unless another sort is."""
    like = like or Item(id="prop", name=name, kind="stuff", small=True)
    own = {"id": PROP + fresh_id(t, name), "name": name, "aliases": (), "text": "", "caps": 0}
    item = t.add(like.model_copy(update=own | {"basis": "house", "innate": False}))
    gain(t, who, packed([item.id]), "took")
    held = t.item(t.character(who.id).weapon)
    if item.kind == "armour":
        t.update(who, armour=item.id)
    elif item.kind == "weapon" and (item.task == held.task or held.innate) and not item.blast:
        t.update(who, weapon=item.id)


def _power(item: Item) -> float:
    return item.protection + float(Notation.parse(item.damage).mean)
