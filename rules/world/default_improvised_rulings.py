"""What the engine decides about an idea when no model or Overseer has judged it."""

from collections.abc import Sequence

from rules.actions import Improvise
from rules.base_types import Task
from rules.character import Character
from rules.stake_syntax import Stake
from rules.world.improvised_odds import skill_odds
from rules.world.stakes.stake_types import Try

_TALK: tuple[Task, ...] = ("speech", "barter")
_BRAWN: tuple[Task, ...] = ("unarmed", "force", "melee")
# The skills that could serve for an effect. The character uses the best of them.
_SKILLS: dict[str, tuple[Task, ...]] = {
    "open": ("force", "repair", "lockpick"), "block": ("force", "repair"),
    "go": ("climb", "dodge", "sneak"), "reveal": ("notice",), "salvage": ("prospecting", "repair"),
    "get": ("prospecting", "notice"), "learn": ("notice", "reason"), "achieve": ("reason",),
    "hurt": (*_BRAWN, "throwing"), "kill": _BRAWN, "disable": _BRAWN, "capture": _BRAWN,
    "disarm": _BRAWN, "hinder": (*_BRAWN, "throwing"), "away": ("force", "dodge"),
    "distract": ("throwing", "reason"), "fight": ("sneak",), "hide": ("sneak",),
    "close": ("dodge",), "cover": ("dodge", "force"), "heal": ("medicine", "survival"),
    "boost": ("reason",), "clock": ("reason",),
}  # fmt: skip
_ASKED = ("open", "get", "learn", "achieve", "clock")  # of a person, these take talk
_DANGEROUS = ("force", "climb", "dodge", "traps", "unarmed", "melee")
_RESENTED = (*_TALK, "steal", "sneak", *_BRAWN, "throwing")


def with_skill(attempt: Try, wins: Sequence[Stake]) -> Improvise:
    """The skill that suits the first stake, if none was named."""
    action = attempt.action
    if action.skill != "luck" or not wins:
        return action
    target, effect = attempt._replace(stake=wins[0]).target, wins[0].effect
    spoken = effect in _ASKED and isinstance(target, Character) and not target.player
    beast = isinstance(target, Character) and target.nature == "beast"
    talk: tuple[Task, ...] = ("survival",) if beast else _TALK
    odds = skill_odds(attempt.state, attempt.who)
    suited = talk if spoken else _SKILLS.get(effect, talk)
    best = max(suited, key=lambda task: odds[task][attempt.grade - 1])
    return action.model_copy(update={"skill": best})


def cost_of_failure(attempt: Try, wins: Sequence[Stake]) -> Stake:
    """People take offence, and feats of the body hurt. Anything else wastes time."""
    skill, target = attempt.action.skill, attempt._replace(stake=[*wins, Stake("")][0]).target
    if isinstance(target, Character) and not (target.hostile or target.player) and wins:
        patient = target.attitude == "wary" and skill in _TALK  # one more step is a fight
        return Stake("anger", target.id) if skill in _RESENTED and not patient else Stake("time")
    dangerous = wins and skill in _DANGEROUS and not attempt.fighting
    return Stake("hurt" if dangerous else "time")
