"""Giving a line's steps to the engine in order, and deciding where to stop."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from agent.campaign.log_entry_types import Offer, Step
from agent.graph.tools import MOST_STEPS, action_of
from agent.graph.turn_draft import Draft
from rules import engine
from rules.base_types import Refusal
from rules.engine import Plan
from rules.events import ratio

Results = Sequence[Refusal | None]  # one for each step that was tried
LONG_SHOT = Fraction(1, 4)
NEAR_DEATH = Fraction(1, 3)  # of full health


class ConsentQuestion(NamedTuple):
    text: str
    offers: tuple[Offer, ...]


def resolve_steps(
    draft: Draft, steps: Sequence[Step], *, confirm: bool, agreed: bool, sure: bool = False
) -> tuple[Results, Refusal | ConsentQuestion | None]:
    """Add steps to a draft, up to one that is refused or needs the player's consent.

    `agreed` is consent to the first step, and to no other. `sure` says that the player has
    chosen the danger. They cannot have known the odds, so a long shot is still put to them,
    and so is any danger when they are near death.
    """
    results, refusal = list[Refusal | None](), None
    for place, step in enumerate(steps):
        if confirm and (place or not agreed) and (plan := _risky(draft, step, sure=sure)):
            return results, _question(plan, steps[place:])
        results.append(refusal := interruption(draft) or draft.attempt(step))
        if refusal and not _is_incidental(step, refusal):
            return results, refusal
        if not refusal and _was_warned(draft):
            return results, ConsentQuestion(
                "Go ahead?", _yes_or_no("Go ahead", None, steps[place:])
            )
    return results, None if None in results else refusal


def interruption(draft: Draft) -> Refusal | None:
    """Why a line can do no more, whatever its next step is."""
    if len(draft.steps) >= MOST_STEPS:
        return Refusal(code="too-many", message=f"One line can do {MOST_STEPS} things at most.")
    if any(each.kind == "fight-began" and each.detail != "attacked" for each in draft.events):
        return Refusal(code="interrupted", message="You are interrupted.")
    return None


def _risky(draft: Draft, step: Step, *, sure: bool) -> Plan | None:
    if step.caller != "model" or isinstance(action := action_of(step), Refusal):
        return None
    plan = engine.plan(draft.state, draft.actor, action, step.caller)
    if not isinstance(plan, Plan):
        return None
    is_ruling = step.verb in ("improvise", "conclude") and draft.state.content.revision
    long_shot = is_ruling and plan.check and plan.check.chance < LONG_SHOT
    me = draft.state.character(draft.actor)
    near_death = is_ruling and me.hp <= me.max_hp * NEAR_DEATH
    always = step.verb == "goal" or near_death
    return plan if long_shot or (plan.confirm and (always or not sure)) else None


def _was_warned(draft: Draft) -> bool:
    """Whether the last step only drew the author's warning. Taken again, it goes through."""
    return any(each.kind == "told" and each.subject == "warning" for each in draft.events)


def _is_incidental(step: Step, refusal: Refusal) -> bool:
    """A call that the model added by itself, whose refusal need not stop the player's own."""
    added = step.verb in ("note", "reward", "introduce", "rename") or refusal.code == "already-done"
    return added and step.caller == "model"


def _question(plan: Plan, steps: Sequence[Step]) -> ConsentQuestion:
    chance = plan.check.chance if plan.check else None
    odds = f" {plan.check.name}, {float(plan.check.chance):.0%}." if plan.check else ""
    offers = _yes_or_no(f"Go ahead: {plan.label}", None if chance is None else ratio(chance), steps)
    return ConsentQuestion(f"{plan.label.rstrip('.')}.{odds} {plan.stakes} Go ahead?", offers)


def _yes_or_no(label: str, chance: str | None, steps: Sequence[Step]) -> tuple[Offer, ...]:
    go_ahead = Offer(command="yes", label=label, chance=chance, steps=tuple(steps))
    return go_ahead, Offer(command="no", label="Think again")
