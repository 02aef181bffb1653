"""Blocking an exit in play. It can always be cleared again, so nobody is walled in."""

from rules.action_draft import Turn
from rules.adventure_format import Feature, Place, Way
from rules.effects import Effects
from rules.events import Happened
from rules.world.add_entities import add_feature
from rules.world.name_matching import the


def barricade(t: Turn, here: str, beyond: Place) -> None:
    name = f"heap-{here[-36:]}-{beyond.id[-36:]}"
    if not t.find(Feature, name):
        clear = Way(
            id="clear",
            label=f"Clear the way to {the(beyond.name)} (an hour)",
            words=("clear", "dig", "open"),
            opens=True,
            success="It is slow work, but the way is open again.",
            then=Effects(minutes=60),
        )
        heap = Feature(
            id=name,
            place=here,
            name="wreckage",
            aliases=("barricade", "rubble", "heap"),
            text=f"It fills the way to {the(beyond.name)}.",
            opened_text="It has been dragged aside.",
            ways={clear.id: clear},
        )
        add_feature(t, t.add(heap))
        ways_out = (
            each.model_copy(update={"blocked_by": (*each.blocked_by, name)})
            if each.to == beyond.id
            else each
            for each in t.site(here).exits
        )
        t.update(t.site(here), exits=tuple(ways_out))
    t.set_mark(f"opened/{name}", 0)
    t.set_mark(f"done/{name}/clear", 0)
    t.emit(
        Happened(kind="barred", what=beyond, text=f"Wreckage blocks the way to {the(beyond.name)}.")
    )
