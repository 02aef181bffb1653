"""Handing out XP, caps and loot."""

from pydantic import Field

from rules.action_draft import Turn
from rules.base_types import Id, Refused
from rules.events import Levelled, XpGained
from rules.overseer.action_base_class import OverseerAction
from rules.overseer.set_field import MAX_FIGURE, regrow
from rules.world.inventory import gain, pay, without


class Award(OverseerAction):
    """Give XP and caps or, below zero, take them away."""

    who: Id
    xp: int = Field(0, ge=-MAX_FIGURE, le=MAX_FIGURE)
    caps: int = Field(0, ge=-MAX_FIGURE, le=MAX_FIGURE)

    def run(self, t: Turn) -> None:
        who = t.character(self.who)
        if self.caps < -who.caps:
            raise Refused("too-poor", f"{who.name} has only {who.caps} caps.")
        pay(t, who, self.caps, "given")
        if points := max(self.xp, -who.xp):
            regrow(t, t.character(who.id), xp=who.xp + points, level=0)
            t.emit(XpGained(who=who, points=points, label="XP"))
            if (now := t.character(who.id)).level > who.level:
                t.emit(Levelled(who=who, level=now.level, hp_gained=now.max_hp - who.max_hp))


class Loot(OverseerAction):
    """Hand someone what lies on the ground. It takes no action."""

    who: Id
    items: tuple[Id, ...] = ()
    caps: int = Field(0, ge=0)

    def run(self, t: Turn) -> None:
        who = t.character(self.who)
        site = t.site(who.place)
        stacks, caps = (
            tuple(s for s in site.items if s.item in self.items),
            min(self.caps, site.caps),
        )
        t.update(site, items=without(site.items, *stacks), caps=site.caps - caps)
        gain(t, who, stacks, "took")
        pay(t, who, caps, "found")
