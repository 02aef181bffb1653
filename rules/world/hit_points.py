"""Losing and regaining hit points, and what happens at zero."""

from rules.action_draft import Turn
from rules.base_types import Hazard
from rules.character import Character
from rules.events import Happened, HitPointsChanged
from rules.world.improvisation_limits import pays_little
from rules.world.inventory import drop_everything


def hurt(t: Turn, who: Character, damage: int, how: str) -> None:
    who = t.character(who.id)
    if who.dead or damage <= 0:
        return
    who = t.update(who, hp=max(0, who.hp - damage), treated=False)
    t.emit(
        HitPointsChanged(
            kind="hurt", whom=who, points=damage, hp=who.hp, cause=how, max_hp=who.max_hp
        )
    )
    if not who.hp:
        fall(t, who)


def apply_hazard(t: Turn, who: Character, hazard: Hazard, least: int = 0) -> None:
    hurt(t, who, max(least, t.rules.hazard(t, who, hazard)), "hazard")


def heal(t: Turn, who: Character, points: int, how: str) -> None:
    who = t.character(who.id)
    if not who.dead and (points := min(points, who.max_hp - who.hp)) > 0:
        who = t.update(who, hp=who.hp + points)
        t.emit(
            HitPointsChanged(
                kind="healed", whom=who, points=points, hp=who.hp, cause=how, max_hp=who.max_hp
            )
        )


def stop_bleeding(t: Turn, who: Character) -> None:
    if t.character(who.id).bleeding:
        t.update(who, bleeding=())
        t.emit(Happened(kind="stanched", whom=who))


def fall(t: Turn, who: Character) -> None:
    if who.player and (t.house.death == "left-for-dead" or t.rules.survives(t, who)):
        knock_out(t, t.update(who, hp=0, bleeding=()))
    else:
        kill(t, who)


def knock_out(t: Turn, who: Character) -> None:
    who = t.character(who.id)
    if who.standing:
        t.update(who, knocked_out=True)
        t.emit(Happened(kind="knocked-out", whom=who))
        if who.hostile:
            defeat(t, who)


def kill(t: Turn, who: Character) -> None:
    who = t.character(who.id)
    if who.dead:
        return
    dismiss(t, who)
    t.update(who, hp=0, dead=True, knocked_out=False, bleeding=(), fleeing=False)
    if who.place and not who.player:
        drop_everything(t, who)
    t.emit(Happened(kind="died", whom=who))
    if who.hostile:
        defeat(t, who)


def dismiss(t: Turn, who: Character) -> None:
    t.update(who, follows=None, order="follow", order_target=None)
    t.update(t.game, companions=tuple(name for name in t.game.companions if name != who.id))


def defeat(t: Turn, foe: Character) -> None:
    """A foe is worth the same killed, routed or talked down, and only once."""
    if foe.place and t.first_time(f"defeated/{foe.id}"):
        for each in t.present(foe.place):
            if each.player and not each.dead:
                t.rules.reward(t, each, "weak" if pays_little(t, foe.id) else foe.threat)
