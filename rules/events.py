"""What happened. An event carries its own changes, so reading one back never needs the rules.

`Event` is a union tagged by `kind`, so `if event.kind == "hurt"` gives access to `event.damage`.
In JSON, a field typed `Amount`, `Left` or `Detail` is stored under that one shared name.
"""

from functools import cache
from typing import Annotated, Any, Literal, TypeVar

from pydantic import ConfigDict, Field, SerializerFunctionWrapHandler, model_serializer

from rules.base_types import Attitude, Frozen, Limb, OrderKind, Task
from rules.check_odds import Check as Check
from rules.check_odds import Modifier as Modifier
from rules.check_odds import Ratio as Ratio
from rules.check_odds import Roll as Roll
from rules.check_odds import ratio as ratio

_T = TypeVar("_T")
Amount = Annotated[int, Field(alias="amount")]
Left = Annotated[int, Field(alias="left")]
Detail = Annotated[_T, Field(alias="detail")]

# A save is compressed against the JSON of its opening events, so this order must not change.
_STORED_ORDER = ("who", "whom", "what", "task", "passed", "amount", "left", "detail", "text")


class Ref(Frozen):
    """Someone or something that an event is about. An entity may be given in its place."""

    model_config = ConfigDict(from_attributes=True)

    id: str
    name: str


class BaseEvent(Frozen):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    kind: str
    who: Ref | None = None  # who acted
    whom: Ref | None = None  # who it happened to
    what: Ref | None = None  # the item, feature, place or quest concerned
    task: Task | None = None
    passed: bool | None = None
    text: str = ""  # the author's words, where there are any
    roll: Roll | None = None
    secret: bool = False  # for a human Overseer's eyes only
    changes: dict[str, dict[str, Any]] = {}  # entity key -> field -> new value

    @property
    def detail(self) -> str:
        """Its `Detail` field, for tables of wording that treat every kind alike."""
        return getattr(self, _field_stored_as(type(self), "detail"), "")

    @property
    def amount(self) -> int:
        """Its `Amount` field, likewise."""
        return getattr(self, _field_stored_as(type(self), "amount"), 0) or 0

    @model_serializer(mode="wrap")
    def _as_stored(self, dump: SerializerFunctionWrapHandler) -> Any:
        fields = dump(self)
        return {"kind": self.kind} | {k: fields[k] for k in _STORED_ORDER if k in fields} | fields


@cache
def _field_stored_as(event: type[BaseEvent], alias: str) -> str:
    return next((name for name, field in event.model_fields.items() if field.alias == alias), "")


class Happened(BaseEvent):
    """The kinds that need no field of their own."""

    kind: Literal[
        "began", "ended", "revealed", "opened", "barred", "joined", "left", "rewarded", "sneaked",
        "sprung", "dazed", "blocked", "knocked-out", "died", "fled", "stanched", "broke",
        "equipped", "treated", "trap-set", "crafted", "afflicted", "cured", "learned",
        "captured",
        "goal-set", "chapter", "epilogue",
    ]  # fmt: skip


class Told(BaseEvent):
    kind: Literal["told"] = "told"
    subject: Detail[Literal["", "design", "warning"]] = ""  # design: an invention's numbers


class Arrived(BaseEvent):
    kind: Literal["arrived"] = "arrived"
    what: Ref
    visit: Detail[Literal["first", "again", "passing"]]


class Attempted(BaseEvent):
    """An author's way was tried, or an idea of the player's own."""

    kind: Literal["attempted", "improvised"]
    label: Detail[str]
    why: str = ""  # the reason given for the difficulty at which it was rolled
    price: str = ""  # set when the roll only just failed, and so it passed at this price


Speech = Literal[
    "greeting", "topic", "secret", "nothing", "remark", "withheld", "looked", "shaken", "denied",
    "admitted", "declined", "aside",
]  # fmt: skip


class Said(BaseEvent):
    kind: Literal["said"] = "said"
    who: Ref
    speech: Detail[Speech]
    terms: str = ""  # on which something withheld would be told


class Showed(BaseEvent):
    kind: Literal["showed"] = "showed"
    what: Ref
    sort: Detail[Literal["item", "clue"]]


class Ordered(BaseEvent):
    kind: Literal["ordered"] = "ordered"
    who: Ref  # the companion
    order: Detail[OrderKind]


class Searched(BaseEvent):
    kind: Literal["searched"] = "searched"
    how: Detail[Literal["here", "salvage", "harvest", "forage", "scout"]]


class AttitudeChanged(BaseEvent):
    kind: Literal["attitude"] = "attitude"
    who: Ref
    attitude: Detail[Attitude]


class QuestChanged(BaseEvent):
    kind: Literal["quest"] = "quest"
    what: Ref
    status: Detail[Literal["started", "finished", "failed"]]


class StandingChanged(BaseEvent):
    kind: Literal["standing"] = "standing"
    what: Ref  # the faction
    change: Amount
    regard: Detail[str]  # the new standing, in a word


DealStatus = Literal["open", "kept", "broken", "void"]


class DealChanged(BaseEvent):
    """`kept` and `broken` are the player's word, and `honoured` the other party's."""

    kind: Literal["deal"] = "deal"
    whom: Ref
    status: Detail[Literal["made", "kept", "honoured", "broken", "void"]]


class Waited(BaseEvent):
    kind: Literal["waited"] = "waited"
    minutes: Amount
    how: Detail[Literal["rest", "sleep", "delay"]]


class Introduced(BaseEvent):
    kind: Literal["introduced"] = "introduced"
    what: Ref
    sort: Detail[Literal["person", "place", "quest", "encounter"]]


class Noted(BaseEvent):
    kind: Literal["noted"] = "noted"
    sort: Detail[Literal["", "promise"]] = ""


class Forgot(BaseEvent):
    kind: Literal["forgot"] = "forgot"
    fact: Detail[str]


class OracleAnswered(BaseEvent):
    kind: Literal["oracle"] = "oracle"
    die: Amount
    asked: Detail[Literal["", "again"]] = ""


class Rolled(BaseEvent):
    kind: Literal["roll"] = "roll"
    who: Ref
    roll: Roll
    timing: Detail[Literal["", "advance"]] = ""  # advance: made at a table, ahead of its turn
    aim: str = ""  # tells this check from others, so that its dice can outlast an undo


class FightBegan(BaseEvent):
    kind: Literal["fight-began"] = "fight-began"
    how: Detail[Literal["attacked", "ambush", "spotted"]]


class RoundBegan(BaseEvent):
    kind: Literal["round"] = "round"
    number: Amount


class FightEnded(BaseEvent):
    kind: Literal["fight-ended"] = "fight-ended"
    outcome: Detail[Literal["won", "escaped", "lost", "truce", "surrender"]]


class Moved(BaseEvent):
    kind: Literal["moved"] = "moved"
    how: Detail[Literal["closer", "back", "cover", "flee", "wait", "dazed"]]
    distance: int | None = None  # from `whom`, afterwards


class Attacked(BaseEvent):
    kind: Literal["attacked"] = "attacked"
    who: Ref
    whom: Ref
    what: Ref
    style: Detail[Literal["", "aimed", "sneak"]] = ""


class CriticalHit(BaseEvent):
    kind: Literal["critical"] = "critical"
    label: Detail[str]
    kills: bool = False


class HitPointsChanged(BaseEvent):
    kind: Literal["hurt", "healed"]
    whom: Ref
    points: Amount
    hp: Left
    cause: Detail[Literal["sharp", "blunt", "burn", "bleeding", "hazard", "aid", "rest"]]
    max_hp: int | None = None  # older saves do not have it


class BleedingBegan(BaseEvent):
    kind: Literal["bleeding"] = "bleeding"
    rate: Amount
    severity: Detail[Literal["ordinary", "heavy"]]


class LimbChanged(BaseEvent):
    kind: Literal["crippled", "mended"]
    limb: Detail[Limb]


class Woke(BaseEvent):
    kind: Literal["woke"] = "woke"
    how: Detail[Literal["robbed", "beaten", "helped"]]


class Worn(BaseEvent):
    kind: Literal["worn"] = "worn"
    strikes_left: Left


class ItemMoved(BaseEvent):
    kind: Literal["gained", "lost"]
    what: Ref
    count: Amount
    how: Detail[str]  # took, found, given, bought, crafted, stolen; dropped, used, sold, planted


class CapsChanged(BaseEvent):
    kind: Literal["caps"] = "caps"
    change: Amount
    caps: Left
    why: Detail[str]  # found, given, paid, trade, bet or robbed


class Repaired(BaseEvent):
    kind: Literal["repaired"] = "repaired"
    strikes: Amount


class Haggled(BaseEvent):
    kind: Literal["haggled"] = "haggled"
    percent: Amount


class Gambled(BaseEvent):
    kind: Literal["gambled"] = "gambled"
    stake: Amount


class Stole(BaseEvent):
    kind: Literal["stole"] = "stole"
    caps: Annotated[int | None, Field(alias="amount")] = None
    how: Detail[Literal["", "plant"]] = ""


class XpGained(BaseEvent):
    kind: Literal["xp"] = "xp"
    points: Amount
    label: Detail[str]  # what the rule set calls them


class Levelled(BaseEvent):
    kind: Literal["levelled"] = "levelled"
    level: Amount
    hp_gained: int = 0


class Improved(BaseEvent):
    kind: Literal["improved"] = "improved"
    value: Amount
    skill: Detail[str]  # or stat


class Changed(BaseEvent):
    """Bookkeeping with nothing to tell, or a human Overseer's override."""

    kind: Literal["changed"] = "changed"
    cause: Detail[Literal["", "override"]] = ""


Event = Annotated[
    Happened | Told | Arrived | Attempted | Said | Searched | AttitudeChanged | QuestChanged
    | Waited | Introduced | Noted | Forgot | OracleAnswered | Rolled | FightBegan | RoundBegan
    | FightEnded | Moved | Attacked | CriticalHit | HitPointsChanged | BleedingBegan | LimbChanged
    | Woke | Worn | ItemMoved | CapsChanged | Repaired | Haggled | Gambled | Stole | XpGained
    | Showed | Ordered | Levelled | Improved | DealChanged | StandingChanged | Changed,
    Field(discriminator="kind"),
]  # fmt: skip
