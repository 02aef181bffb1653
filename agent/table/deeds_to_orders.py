"""From the deeds in a post, whoever read them, to an order that fits in a turn."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field

from agent.table import order_syntax
from agent.table.command_draft import actions_of
from agent.table.records import Cue, HeldAction, RoundOrder
from rules.actions import Action, AsTask, Attack, Move, Search, Take, Use
from rules.base_types import Frozen, Limb, Refused, Slugged, Task
from rules.engine import Character, State
from rules.overseer import BLANK, MAX_STEPS, CallCheck, DryRun, enemies
from rules.view import view

VAGUE = "The target is not clear"
GUESS = "A guess, since no plain verb says so."
_MOST_DOUBTS = 4
Kind = Literal[
    "attack", "use", "cover", "closer", "back", "flee", "wait", "check", "take", "option", "unread"
]  # fmt: skip
When = Literal["now", "attacks", "closes", "flees", "moves", "other", "otherwise", "target-down"]


class Deed(Frozen):
    """One thing that the character does."""

    sentence: str = Field(description="The post's own words for it, copied exactly")
    action: Annotated[Kind, Slugged]
    target: str = Field("", description="A name from the scene; for option, its label")
    item: str = Field("", description="A carried weapon or aid; empty for the weapon in hand")
    mode: Annotated[Literal["once", "twice", "aimed"], Slugged] = "once"
    limb: Annotated[Limb, Slugged] | None = None
    skill: Annotated[Task, AsTask] | None = Field(None, description="For check")
    when: Annotated[When, Slugged] = "now"
    watched: tuple[str, ...] = Field((), description="Who sets a held deed off; empty for any foe")
    condition: str = Field("", description="A held deed's condition, in the post's words")
    doubt: str = Field("", description="What the Overseer should check, if it is unclear")

    def but(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)


def add_deed(deeds: list[Deed], deed: Deed, *, again: bool) -> None:
    """Aiming, firing and the bullet's flight are one attack, unless it is made `again`, or at
    another target. Opening a kit and using it are one treatment."""
    kind = deed.action, deed.skill, deed.when
    last = next((e for e in reversed(deeds) if (e.action, e.skill, e.when) == kind), None)
    is_vague = last and (not last.target or last.doubt.startswith(VAGUE))
    is_elsewhere = last and last.target != deed.target and not is_vague
    is_other_item = last and last.item and deed.item not in ("", last.item)
    if not last or is_elsewhere or is_other_item:
        deeds.append(deed)
        return
    mode = deed.mode if last.mode == "once" else last.mode
    mode = "twice" if again or deed.mode == "twice" else mode
    is_settled = is_vague or last.doubt == GUESS
    doubt = deed.doubt if is_settled else last.doubt or deed.doubt * (mode != last.mode)
    may_be_two = deed.action == "attack" and mode == "once" and last.sentence != deed.sentence
    deeds[deeds.index(last)] = deed.but(
        item=deed.item or last.item,
        mode=mode,
        limb=deed.limb or last.limb,
        doubt=doubt or "Is it two attacks?" * may_be_two,
        sentence=last.sentence + f" {deed.sentence}" * (deed.sentence not in last.sentence),
    )


def order_of(state: State, who: Character, deeds: Sequence[Deed]) -> RoundOrder:
    """Raises `Refused` if a deed names someone who is not there."""
    rows, held, fallback, doubts = list[order_syntax.Row](), None, None, list[str]()
    for deed in _without_lead_ups(state, who, deeds):
        if deed.action == "unread":
            doubts.append(f'{deed.doubt or "Not read as an action."} "{deed.sentence[:160]}"')
            continue
        action = action_of(state, who, deed)
        step = order_syntax.step(action, deed.sentence[:400], deed.doubt[:200])
        if deed.when == "target-down" and isinstance(action, Attack) and rows:
            fallback = action.target
        elif deed.when in ("now", "otherwise"):
            rows.append((deed.when, step))
        elif held and held.words != _held(state, who, deed).words:
            doubts.append(f'Only one action can be held. Left out: "{deed.sentence[:160]}"')
        else:
            held = _held(state, who, deed)
            rows.append(("held", step))
    rows = _fitted(state, who, rows[: 2 * MAX_STEPS], doubts)
    order = RoundOrder(
        fallback=fallback,
        said=tuple(dict.fromkeys(each.said for _, each in rows if each.said)),
        doubts=tuple(dict.fromkeys(doubts))[:_MOST_DOUBTS],
    )
    return order_syntax.with_rows(order, rows, held)


def action_of(state: State, who: Character, deed: Deed) -> Action:
    if deed.action == "option":
        return _listed(state, who, deed.target)
    aimed_at = deed.target and deed.action in ("attack", "use", "closer")
    target = order_syntax.person(state, who, deed.target).id if aimed_at else ""
    match deed.action:
        case "attack":
            target = target or next((each.id for each in enemies(state, who)), "")
            item = order_syntax.carried(state, who, deed.item)
            is_armed_punch = state.item(item).innate and state.item(who.weapon).task == "unarmed"
            weapon = "" if item == who.weapon or is_armed_punch else item
            limb = deed.limb if deed.mode == "aimed" else None
            return Attack(target=target, weapon=weapon, mode=deed.mode, limb=limb)
        case "use":
            return Use(
                item=order_syntax.carried(state, who, deed.item),
                on="" if target == who.id else target,
            )
        case "take" if state.site(who.place).items or state.site(who.place).caps:
            return Take(item=deed.item or "all")
        case "take" | "check":
            return _check(state, who, deed)
    return Move(how=deed.action, target=target)


def _check(state: State, who: Character, deed: Deed) -> Action:
    """Where the engine has a rule for it, that rule. Otherwise the Overseer says what it means."""
    if deed.action == "check" and not deed.skill:
        raise Refused("no-task", "A check needs a skill.")
    skill, at_peace = deed.skill or "notice", not state.fight(who.place)
    if at_peace and skill == "sneak" and state.hostiles(who.place):
        return Move(how="hide")
    if at_peace and skill == "notice" and state.content.adventure.id != BLANK.id:
        return Search()
    return CallCheck(who=who.id, task=skill, deed=True)


def _listed(state: State, who: Character, label: str) -> Action:
    options = view(state, who.id).options
    found = (each.action for each in options if each.label.lower() == label.lower().strip())
    if not (action := next(found, None) or order_syntax.read_action(who, label)):
        raise Refused("not-listed", f"No option has the label {label[:60]!r}.")
    return action


def _held(state: State, who: Character, deed: Deed) -> HeldAction:
    named = [order_syntax.person(state, who, name) for name in deed.watched if name]
    watched = tuple(dict.fromkeys(each.id for each in named or enemies(state, who)))
    cue = deed.when if deed.when in get_args(Cue) and watched else "call"
    words = deed.condition[:120] or deed.sentence[:120]
    return HeldAction(words=words, cue=cue, watched=watched, steps=())


def _without_lead_ups(state: State, who: Character, deeds: Sequence[Deed]) -> list[Deed]:
    """An attack does its own drawing and charging, and a deed that is told twice is done once."""
    kept: list[Deed] = []
    for n, deed in enumerate(deeds):
        attack = next((each for each in deeds[n + 1 :] if each.action == "attack"), None)
        weapon = state.item(order_syntax.carried(state, who, attack.item if attack else ""))
        is_near = attack and attack.when == deed.when and not weapon.range
        is_charge = deed.action == "closer" and is_near
        is_draw = deed.action == "use" and deed.item in ("", who.weapon, attack and attack.item)
        is_idle = deed.action == "wait" and any(e.action not in ("wait", "unread") for e in deeds)
        is_held = attack and attack.when in get_args(Cue)
        is_aim = deed.mode == "aimed" and deed.when == "now" and is_held
        is_stroll = deed.action in ("closer", "back", "cover") and not enemies(state, who)
        bare, *earlier = (each.but(sentence="", doubt="") for each in (deed, *kept))
        is_echo = deed.action not in ("attack", "unread") and bare in earlier
        if not (is_charge or is_draw or is_idle or is_aim or is_echo or is_stroll):
            kept.append(deed)
    return kept


def _fitted(
    state: State, who: Character, rows: list[order_syntax.Row], doubts: list[str]
) -> list[order_syntax.Row]:
    """A story often holds more than a turn does. Its attack is the last thing to give way."""
    now = [step for when, step in rows if when == "now"][:MAX_STEPS]
    while len(now) > 1 and (at := _surplus(state, who, actions_of(now))) is not None:
        with suppress(Refused):
            label = DryRun(state, who).label(actions_of(now)[at])
            doubts.append(f"No room this turn for: {label}")
        del now[at]
    return [*(("now", each) for each in now), *(each for each in rows if each[0] != "now")]


def _surplus(state: State, who: Character, actions: Sequence[Action]) -> int | None:
    dry_run = DryRun(state, who)
    for n, action in enumerate(actions):
        try:
            dry_run.label(action)
        except Refused as refused:
            if refused.refusal.code in ("no-actions", "cannot-aim"):
                lesser = [at for at in range(n) if not isinstance(actions[at], Attack)]
                return lesser[-1] if lesser and isinstance(action, Attack) else n
            if refused.refusal.code in ("already-done", "in-contact", "no-fight"):
                return n
    return None
