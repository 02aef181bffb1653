"""What only a human Overseer may do or see. None of these actions is a model's tool."""

from collections.abc import Sequence

from rules import engine
from rules.action_draft import Turn
from rules.adventure_format import Place
from rules.base_types import Refusal, Refused
from rules.overseer.action_base_class import OVERRIDE, OverseerAction
from rules.overseer.dry_run import MAX_STEPS, DryRun, opens_fight, out_of_range, proposal
from rules.overseer.hidden_foes import (
    Conceal,
    Reveal,
    is_lurking,
    is_unseen,
    lurkers,
    on_stage,
    stage_of,
)
from rules.overseer.revive import Revive
from rules.overseer.rewards import Award, Loot
from rules.overseer.rolls_and_turns import (
    CallCheck,
    EndTurn,
    HoldDice,
    Requeue,
    Reseed,
    RollDice,
    StartFight,
)
from rules.overseer.scene_setup import (
    BLANK,
    AddItem,
    AddPerson,
    AddPlace,
    AddPlayer,
    GiveItem,
    MoveCharacters,
    RemoveCharacter,
    RestParty,
)
from rules.overseer.set_field import SetField, field_name
from rules.state import State
from rules.world.fight_start_and_costs import enemies, may_act
from rules.world.inventing_items import describe
from rules.world.passing_time import time_of_day
from rules.world.people_lookup import Handle, handle

__all__ = [
    "ACTIONS",
    "BLANK",
    "MAX_STEPS",
    "OVERRIDE",
    "SETUP_VERBS",
    "AddItem",
    "AddPerson",
    "AddPlace",
    "AddPlayer",
    "Award",
    "CallCheck",
    "Conceal",
    "DryRun",
    "EndTurn",
    "GiveItem",
    "Handle",
    "HoldDice",
    "Loot",
    "MoveCharacters",
    "OverseerAction",
    "Place",
    "RemoveCharacter",
    "Requeue",
    "Reseed",
    "RestParty",
    "Reveal",
    "Revive",
    "RollDice",
    "SetField",
    "StartFight",
    "apply",
    "describe",
    "enemies",
    "field_name",
    "handle",
    "is_lurking",
    "is_unseen",
    "lurkers",
    "may_act",
    "on_stage",
    "opens_fight",
    "out_of_range",
    "proposal",
    "stage_of",
    "time_of_day",
]  # fmt: skip

ACTIONS = {kind.verb(): kind for kind in OverseerAction.__subclasses__()}
SETUP_VERBS = {verb for verb, kind in ACTIONS.items() if kind.sets_up}


def apply(
    state: State, action: OverseerAction, actor: str = "", dice: Sequence[int] = ()
) -> engine.Outcome | Refusal:
    """As `engine.decide`. The `actor` is whoever's physical or held dice it may use."""
    t = Turn.on(state, actor, dice)
    try:
        action.run(t)
        engine.settle(t)
    except Refused as refused:
        return refused.refusal
    return engine.Outcome(t.events, t.close())
