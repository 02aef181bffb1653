"""Overriding any field of a character, an item, a place or the game."""

import re
from typing import Any, Literal

from pydantic import ValidationError

from rules.action_draft import Turn
from rules.adventure_format import Person, Place
from rules.base_types import RANGES, Entity, Id, Refused, slug, title
from rules.catalogue import Item
from rules.character import MAX_LEVEL, Build, Character, Stack
from rules.dice import Notation
from rules.engine import DEATH
from rules.house_rules import SWITCHES
from rules.overseer.action_base_class import OverseerAction, log_override
from rules.overseer.hidden_foes import stage_of
from rules.state import DAY, E, Game
from rules.world.hit_points import kill
from rules.world.inventory import added, in_use, some, without

MAX_SCORE = 30
MAX_FIGURE = 10**9
MAX_VALUE = 400  # characters
_NOTHING = ("none", "no", "nothing", "untrained", "-")
_FIELDS: dict[type[Entity], str] = {
    Character: """name background origin hp max-hp level xp picks caps weapon armour bleeding
        crippled knocked-out dead hidden in-cover fleeing dazed position actions attitude threat
        nature fearless treated""",
    Person: "pronoun charisma text greeting",
    Item: """name text kind caps grade task damage wound range aimed-range blast fuse protection
        guards-limbs strikes repairable heals mends-limbs small""",
    Place: "name text depth cover vault benches salvage wild",
    Game: "minutes ended",
}
_KINDS: dict[str, type[Entity]] = {"item": Item, "place": Place, "game": Game}
_SPELLINGS = {
    "armor": "armour", "health": "hp", "maxhp": "max-hp", "max": "max-hp", "exp": "xp",
    "dt": "protection", "price": "caps", "tier": "grade", "skill": "task", "distance": "range",
}  # fmt: skip


class SetField(OverseerAction):
    """Set a field from text, as an override. A number with a sign is added to what is there."""

    kind: Literal["character", "item", "place", "game"]
    id: Id
    field: str
    value: str
    secret: bool = False

    def run(self, t: Turn) -> None:
        if not 0 < len(self.value) <= MAX_VALUE:
            raise Refused("bad-value", f"Give {self.field} a value of 1 to {MAX_VALUE} characters.")
        field, who = field_name(self.field), None
        if self.kind == "character":
            who = t.character(self.id)
            name, change = who.name, _set_character(t, who, field, self.value)
        elif self.kind == "game" and field in SWITCHES:
            name, change = "House rule", _switch(t, field, self.value)
        else:
            thing = t.get(_KINDS[self.kind], self.id)
            name = getattr(thing, "name", "The game")
            change = _set_thing(t, thing, field, self.value)
        reopen(t)
        log_override(t, who, f"{name}: {change}.", secret=self.secret)


def field_name(field: str) -> str:
    return _SPELLINGS.get(slug(field), slug(field))


def reopen(t: Turn) -> None:
    """A story that ended in death goes on once anyone is alive."""
    if t.game.ended == DEATH.name and any(not each.dead for each in t.party):
        t.update(t.game, ended=None)


def _set_character(t: Turn, who: Character, field: str, text: str) -> str:
    creation = t.rules.CREATION
    field = "in-cover" if field == "cover" else field
    stats = [each for each in creation.stats if each.startswith(field)]
    if len(stats) == 1:
        score = _figure(text, who.stats[stats[0]], MAX_SCORE)
        regrow(t, who, stats=who.stats | {stats[0]: score})
        return _change(t, stats[0].title(), who.stats[stats[0]], score)
    if field in creation.skills:
        skills = {name: value for name, value in who.skills.items() if name != field}
        if slug(text) not in _NOTHING:
            skills[field] = _figure(text.lower().lstrip("t"), who.skills.get(field, 0), MAX_SCORE)
        t.update(who, skills=skills)
        return _change(t, title(field), who.skills.get(field), skills.get(field))
    if field in ("range", "wear"):
        return _set_range(t, who, text) if field == "range" else _set_wear(t, who, text)
    if (person := t.find(Person, who.id)) and field in _FIELDS[Person].split():
        return _set_thing(t, person, field, text)
    _require_field(Character, field, "range", "wear", "any stat or skill")
    name = field.replace("-", "_")
    value = _character_value(t, who, name, text)
    if name in ("xp", "level"):
        regrow(t, who, **{"xp": 0, "level": 0, name: value})
    else:
        _follow_through(t, who, name, getattr(_validated(who, name, value), name))
    return _change(t, field, getattr(who, name), getattr(t.character(who.id), name))


def _character_value(t: Turn, who: Character, name: str, text: str) -> Any:
    if name == "bleeding":
        rate = 0 if slug(text) in _NOTHING else _figure(text.lower().replace("heavy", ""), 0)
        return ((rate, "heavy" in text.lower()),) if rate else ()
    if name == "crippled":
        limbs = [] if slug(text) in _NOTHING else re.split(r",| and ", text)
        return dict.fromkeys(map(slug, limbs), t.game.minutes + 7 * DAY)
    if name == "position":
        return _figure(text, who.position, lowest=-MAX_FIGURE)
    if name == "level":
        return _figure(text, who.level, MAX_LEVEL)
    if name in ("max_hp", "actions"):
        return _figure(text, getattr(who, name), 4 if name == "actions" else MAX_FIGURE, lowest=1)
    return _value(who, name, text)


def _follow_through(t: Turn, who: Character, name: str, value: Any) -> None:
    """Set a field, and whatever must change with it."""
    if name in ("weapon", "armour") and value:
        if not (item := t.find(Item, value)) or item.kind != name:
            raise Refused("bad-value", f"That is no {name}.")
        if not item.innate and not in_use(who.pack, item):
            t.update(who, pack=added(who.pack, Stack(item=item.id)))
    if name == "fleeing" and value and who.player and not who.came_from:
        raise Refused("bad-value", f"{who.name} has nowhere to flee to.")
    if name == "name" and not 0 < len(value) <= 40:
        raise Refused("bad-value", "A name has 1 to 40 characters.")
    if name == "name" and (person := t.find(Person, who.id)):
        t.update(person, name=value)
    if (name, value) in (("hp", 0), ("dead", True)):
        kill(t, who)
    elif name == "hp":
        most = who.max_hp if who.player else max(value, who.max_hp)
        t.update(who, hp=min(value, most), max_hp=most, dead=False)
    elif name == "max_hp":
        t.update(who, max_hp=value, hp=value if who.hp == who.max_hp else min(who.hp, value))
    elif name in ("dead", "knocked_out") and not value and getattr(who, name):
        t.update(who, hp=max(1, who.hp), **{name: False})
    else:
        t.update(who, **{name: value})


def regrow(t: Turn, who: Character, **changed: Any) -> None:
    """Change stats, level or XP. A player's hit points and picks follow as the rules have them."""
    if not who.player:
        t.update(who, **changed)
        return
    now = {"stats": who.stats, "xp": who.xp}
    old, new = (
        t.rules.create(who.id, Build(name=who.name, rules=t.rules.NAME, **each), t.house)
        for each in (now, now | changed)
    )
    most = max(1, who.max_hp + new.max_hp - old.max_hp)
    hp = max(1, who.hp + most - who.max_hp) if who.hp else 0
    picks = max(0, who.picks + new.picks - old.picks) if "xp" in changed else who.picks
    t.update(who, stats=new.stats, xp=new.xp, level=new.level, max_hp=most, hp=hp, picks=picks)


def _set_range(t: Turn, who: Character, text: str) -> str:
    """How far they are from the front of the party."""
    company = t.present(stage_of(who))
    front = max((c.position for c in company if c.player and c != who), default=0)
    distance = _distance(t, text)
    t.update(who, position=front - distance if who.player else front + distance)
    return f"now at {t.rules.describe_distance(distance)}"


def _set_wear(t: Turn, who: Character, text: str) -> str:
    """'weapon 2' or 'armour 1': the strikes that it has taken."""
    slot, _, strikes = text.partition(" ")
    held = {"weapon": who.weapon, "armour": who.armour}.get(field_name(slot))
    if not held or not (old := some(who.pack, held, 1)) or not (item := t.item(held)).strikes:
        raise Refused("bad-value", "Write wear=weapon 2 or wear=armour 1, of gear that wears out.")
    wear = _figure(strikes, old[0].wear, item.strikes - 1)
    t.update(who, pack=added(without(who.pack, *old), Stack(item=held, wear=wear)))
    return _change(t, f"wear on the {item.name}", old[0].wear, wear)


def _set_thing(t: Turn, thing: Entity, field: str, text: str) -> str:
    _require_field(type(thing), field, *(SWITCHES if isinstance(thing, Game) else ()))
    name = field.replace("-", "_")
    value = _distance(t, text) if name.endswith("range") else _value(thing, name, text)
    if name in ("damage", "heals"):
        Notation.parse(value)
    value = getattr(_validated(thing, name, value), name)
    t.update(thing, **{name: value})
    return _change(t, field, getattr(thing, name), value)


def _switch(t: Turn, field: str, text: str) -> str:
    t.update(t.game, house=t.house.switched([f"{field}={text}"]))
    return f"{field} is now {slug(text)}"


def _require_field(kind: type[Entity], field: str, *also: str) -> None:
    if field not in (fields := _FIELDS[kind].split()):
        known = ", ".join((*fields, *also))
        raise Refused("no-field", f"There is no field called {field[:40]!r}. Choose from {known}.")


def _value(thing: Entity, name: str, text: str) -> Any:
    old = getattr(thing, name)
    if name in ("name", "text", "background", "greeting"):
        return text
    if type(old) is int or (old is None and text.isdecimal()):
        return _figure(text, old or 0)
    if isinstance(old, tuple):
        return [] if slug(text) in _NOTHING else text.split(",")
    if slug(text) in _NOTHING and not isinstance(old, bool):
        return "fists" if name == "weapon" else None
    return text.lower().replace(" ", "") if name in ("damage", "heals") else slug(text)


def _validated(thing: E, name: str, value: Any) -> E:
    try:
        return type(thing).model_validate(dict(thing) | {name: value})
    except ValidationError as error:
        reason = error.errors()[0]["msg"].removeprefix("Input ")
        raise Refused("bad-value", f"{name.replace('_', '-')}: {reason}.") from None


def _distance(t: Turn, text: str) -> int:
    band = slug(text).removesuffix("-range")
    if band in RANGES:
        return t.rules.span(RANGES.index(band))
    if not (figure := text.lower().rstrip("m ")).isdecimal():
        raise Refused("bad-value", f"A range is a number, or one of {', '.join(RANGES)}.")
    return _figure(figure, 0)


def _figure(text: str, old: int, highest: int = MAX_FIGURE, lowest: int = 0) -> int:
    if not (match := re.fullmatch(r"([+-]?) *([0-9]{1,10})", text.strip())):
        raise Refused("bad-value", f"{text[:40]!r} is not a whole number, such as 12, +5 or -5.")
    figure = max(lowest, old + int(match[1] + match[2])) if match[1] else int(match[2])
    if not lowest <= figure <= highest:
        raise Refused("bad-value", f"That must be from {lowest:,} to {highest:,}.")
    return figure


def _change(t: Turn, field: str, old: Any, new: Any) -> str:
    label = re.sub(r"\b[hx]p\b", lambda letters: letters[0].upper(), field.replace("-", " "))
    if isinstance(new, bool):
        return f"{'now' if new else 'no longer'} {label}"
    if field in ("weapon", "armour"):
        old, new = (each and t.item(each).name for each in (old, new))
    return f"{label} now {_shown(new)} (was {_shown(old)})"


def _shown(value: Any) -> str:
    if isinstance(value, tuple | dict):
        parts = (each[0] if isinstance(each, tuple) else each for each in value)
        return ", ".join(map(str, parts)) or "none"
    return "none" if value in (None, "") else str(value)
