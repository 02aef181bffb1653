"""From the deeds in a post, whoever read them, to an order that fits in a turn."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Literal, get_args

from pydantic import Field

from agent.table import order_syntax
from agent.table.command_draft import actions_of
from agent.table.order_syntax import Row, carried, person
from agent.table.records import Cue, HeldAction, RoundOrder
from rules.actions import Action, AsTask, Attack, Move, Search, Take, Use
from rules.base_types import Frozen, Limb, Refused, Slugged, Task
from rules.engine import Character, State
from rules.overseer import BLANK, MAX_STEPS, CallCheck, DryRun, enemies
from rules.view import view

GUESS = "A guess, since no plain verb says so."
_MOST_DOUBTS = 4
_NO_ROOM = ("no-actions", "cannot-aim", "already-done", "in-contact")  # refusals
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


def order_of(state: State, who: Character, deeds: Sequence[Deed]) -> RoundOrder:
    """Raises `Refused` if a deed names someone who is not there."""
    rows, held, fallback, doubts = list[Row](), None, None, list[str]()
    for deed in deeds:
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
    rows = [row for n, row in enumerate(rows) if n < MAX_STEPS or row[0] != "now"]
    rows = _fitted(state, who, rows, doubts)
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
    target = person(state, who, deed.target).id if aimed_at else ""
    match deed.action:
        case "attack":
            target = target or next((each.id for each in enemies(state, who)), "")
            item = carried(state, who, deed.item)
            is_armed_punch = state.item(item).innate and state.item(who.weapon).task == "unarmed"
            weapon = "" if item == who.weapon or is_armed_punch else item
            limb = deed.limb if deed.mode == "aimed" else None
            return Attack(target=target, weapon=weapon, mode=deed.mode, limb=limb)
        case "use":
            return Use(item=carried(state, who, deed.item), on="" if target == who.id else target)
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
    named = [person(state, who, name) for name in deed.watched if name]
    watched = tuple(dict.fromkeys(each.id for each in named or enemies(state, who)))
    cue = deed.when if deed.when in get_args(Cue) and watched else "call"
    words = deed.condition[:120] or deed.sentence[:120]
    return HeldAction(words=words, cue=cue, watched=watched, steps=())


def _fitted(state: State, who: Character, rows: list[Row], doubts: list[str]) -> list[Row]:
    """A story often holds more than a turn does. Its attack is the last thing to give way."""
    now, dry_run = [n for n, row in enumerate(rows) if row[0] == "now"], DryRun(state, who)
    actions = actions_of([step for _, step in rows])
    for n in now:
        try:
            dry_run.label(actions[n])
        except Refused as refused:
            lesser = [e for e in now if e < n and not isinstance(actions[e], Attack)]
            if refused.refusal.code == "no-fight" or (refused.refusal.code in _NO_ROOM and now[1:]):
                at = lesser[-1] if lesser and isinstance(actions[n], Attack) else n
                with suppress(Refused):
                    doubts.append(f"No room this turn for: {DryRun(state, who).label(actions[at])}")
                return _fitted(state, who, rows[:at] + rows[at + 1 :], doubts)
    return rows
