"""Overruling a death, and what followed from it."""

from pydantic import Field

from rules.action_draft import Turn
from rules.base_types import Id
from rules.character import Pack
from rules.overseer.action_base_class import OverseerAction, log_override
from rules.overseer.rewards import Award
from rules.overseer.set_field import MAX_FIGURE, reopen
from rules.state import Fight
from rules.world.inventory import added, in_use, without


class Revive(OverseerAction):
    """The other fields are what they had, and `xp` is what each player got for the death."""

    who: Id
    hp: int = Field(ge=1, le=MAX_FIGURE)
    pack: Pack = ()
    stock: Pack = ()
    weapon: Id = "fists"
    armour: Id | None = None
    caps: int = 0
    follows: Id | None = None
    xp: dict[Id, int] = {}
    secret: bool = False

    def run(self, t: Turn) -> None:
        who = t.character(self.who)
        most = who.max_hp if who.player else max(self.hp, who.max_hp)
        who = t.update(who, dead=False, hp=min(self.hp, most), max_hp=most, follows=self.follows)
        if self.follows:
            t.update(t.game, companions=(*t.game.companions, who.id))
        if not who.player:
            self._take_back(t)
        for name, points in self.xp.items():
            Award(who=name, xp=-points).run(t)
        if self.xp:
            t.set_mark(f"defeated/{who.id}", 0)
        reopen(t)
        over = t.find(Fight, str(who.place))
        foes = tuple(each.id for each in t.hostiles(who.place) if each.alerted)
        if over and not over.foes and foes and any(e.player for e in t.present(who.place)):
            t.update(over, foes=foes)
        text = f"{who.name} is not dead after all, and has {who.hp} HP."
        log_override(t, who, text, secret=self.secret)

    def _take_back(self, t: Turn) -> None:
        """Only what still lies where it fell."""
        who = t.character(self.who)
        for field, stacks in (("pack", self.pack), ("stock", self.stock)):
            site = t.site(who.place)
            lying = {(each.item, each.wear): each.count for each in site.items}
            back = [
                each.model_copy(update={"count": min(each.count, lying[each.item, each.wear])})
                for each in stacks
                if (each.item, each.wear) in lying
            ]
            t.update(site, items=without(site.items, *back))
            who = t.update(who, **{field: added(getattr(who, field), *back)})
        caps = min(self.caps, t.site(who.place).caps)
        t.update(t.site(who.place), caps=t.site(who.place).caps - caps)
        t.update(who, caps=who.caps + caps)
        for field, name in (("weapon", self.weapon), ("armour", self.armour)):
            if name and in_use(who.pack, t.item(name)):
                t.update(who, **{field: name})
