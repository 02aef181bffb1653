"""What a table keeps outside the game. These shapes are part of the save and transcript formats."""

import hashlib
from collections.abc import Mapping
from typing import Any, Literal

from agent.campaign.log_entry_types import Step
from agent.campaign.store import Campaign
from rules.base_types import Frozen

Cue = Literal["attacks", "closes", "flees", "moves", "call"]
Style = Literal["hider", "spoiler", "phpbb", "markdown", "discord"]
ADVANCE = "advance"  # the `detail` of a roll that was made ahead of its turn


class OrderStep(Step):
    said: str = ""  # the sentence of the post that it came from
    doubt: str = ""


class HeldAction(Frozen):
    """An action that waits for someone else's. Only the Overseer can judge a `call`."""

    words: str
    cue: Cue
    watched: tuple[str, ...] = ()
    steps: tuple[OrderStep, ...]
    otherwise: tuple[OrderStep, ...] = ()


class RoundOrder(Frozen):
    """What a character will do when the Overseer resolves."""

    source: Literal["post", "default", "proposed"] = "post"
    steps: tuple[OrderStep, ...] = ()
    held: HeldAction | None = None
    fallback: str | None = None  # whom to attack if the target is already down
    said: tuple[str, ...] = ()  # the sentences of the post that act
    doubts: tuple[str, ...] = ()
    dice: tuple[int, ...] = ()  # physical
    locked: bool = False  # rolled in advance
    confirmed: bool = False  # the Overseer has said yes to healing a foe or attacking a friend
    by_model: bool = False
    text: str = ""  # the post


class DiceScene(Frozen):
    number: int
    seed: str
    title: str = ""  # once it is closed
    dice: tuple[int, int] | None = None  # open and secret, once it is closed

    @property
    def commitment(self) -> str:
        return seed_hash(self.seed)


class RollBlock(Frozen):
    """A post's rolls from one scene."""

    heading: str
    lines: tuple[str, ...]


class Post(Frozen):
    """A forum post, in no markup yet."""

    number: int
    title: str
    narration: str = ""
    own: str = ""  # the start of the narration, which the Overseer wrote and may have formatted
    gains: tuple[str, ...] = ()
    rolls: tuple[RollBlock, ...] = ()
    overrides: tuple[str, ...] = ()
    status: tuple[str, ...] = ()
    seeds: tuple[str, ...] = ()  # which scenes open and close


class OverruledDeath(Frozen):
    by: int  # the entry that overruled it
    entry: int
    who: str
    hp: int
    narration: str  # of `entry`, told again without it


class TableState(Frozen):
    scene: DiceScene
    title: str = ""
    closed: tuple[DiceScene, ...] = ()  # since the last post
    repeatable: bool = False  # every seed follows from the campaign's, which the Overseer chose
    orders: dict[str, RoundOrder] = {}  # in the order that they were entered
    defaults: dict[str, str] = {}  # what each player does when absent
    filled: dict[str, RoundOrder] = {}  # the defaults and proposals that this command resolved
    pronouns: dict[str, str] = {}  # the players'
    items: tuple[str, ...] = ()  # made up here
    rulings: tuple[str, ...] = ()
    style: Style = "hider"
    narration: tuple[int, str] | None = None  # the Overseer's own, for everything up to an entry
    drafted: tuple[int, str] | None = None  # a model's, from there up to an entry
    overruled: tuple[OverruledDeath, ...] = ()  # since the last post
    secret_gear: tuple[tuple[str, str], ...] = ()  # who was given what in secret
    published: int = -1  # the last entry that is in a post
    post: Post | None = None  # the last one published

    def but(self, **fields: Any) -> "TableState":
        return self.model_copy(update=fields)

    def changes(self, before: "TableState | None") -> dict[str, Any]:
        """What an entry stores: the fields that changed, or all of them when a scene opens."""
        whole = not before or before.scene != self.scene
        names = {name for name, value in self if whole or value != getattr(before, name)}
        return self.model_dump(mode="json", include=names | {"filled"} if self.filled else names)


def read_table_state(campaign: Campaign, before: int | None = None) -> TableState:
    """As it stands, or as it stood before an entry. An undo stores what it puts back."""
    fields: Mapping[str, Any] = {}
    for entry in campaign.entries(newest_first=True):
        if before is None or entry.number < before:
            fields = {**entry.desk, **fields}
            if "scene" in fields:
                break
    return TableState.model_validate(fields)


def own_rulings(campaign: Campaign) -> list[str]:
    """The rulings that a campaign's Overseer has recorded, oldest first."""
    return list(read_table_state(campaign).rulings) if campaign.header.mode == "table" else []


def seed_hash(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()
