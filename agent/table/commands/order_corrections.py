"""Commands that correct one action of an order, or vouch for it."""

import re

from agent.table import name_lookup, order_syntax, resolve_round
from agent.table.command_draft import TableDraft, actions_of
from agent.table.commands.arguments import head_and_fields
from agent.table.commands.rounds import require_unlocked
from agent.table.records import RoundOrder
from agent.table.status_board import as_read, intent
from rules.actions import Action, Attack, Move, Use, validated
from rules.base_types import Refusal, Refused
from rules.engine import Character
from rules.overseer import MAX_STEPS

_USAGE = "Write it like: correct Juno 1 target=Scar, or: correct Juno 2 move cover"


def correct(draft: TableDraft, text: str) -> str:
    # The last figure that can be the action's number, since "Raider 2" ends in one too.
    if not (found := re.fullmatch(r"(?s)(.+?):? (\d{1,2}) (?!\d)(.+)", text)):
        raise Refused("usage", _USAGE)
    who, at = name_lookup.character(draft.state, found[1]), int(found[2]) - 1
    require_unlocked(draft, who)
    order = _standing_order(draft, who)
    rows, held = order_syntax.rows(order), order.held
    if not 0 <= at <= min(len(rows), 2 * MAX_STEPS):
        raise Refused("not-found", f"{who.name}'s actions are numbered up to {len(rows)}.")
    old = rows.pop(at) if at < len(rows) else None
    if found[3].lower() != "none":
        when, words = order_syntax.split_timing(found[3])
        timing, held = order_syntax.read_timing(draft.state, who, when, held)
        head, fields = head_and_fields(words)
        if old and not head:
            action = _changed(actions_of([old[1]])[0], fields)
            timing = timing if when else old[0]
        elif typed := order_syntax.read_action(who, words):
            action = typed
        else:
            raise Refused("usage", _USAGE)
        rows.insert(
            at, (timing, order_syntax.step(_by_id(draft, who, action), old[1].said if old else ""))
        )
    cleared = {"source": "post", "doubts": (), "confirmed": False}
    draft.order(who.id, order_syntax.with_rows(order, rows, held).model_copy(update=cleared))
    return as_read(intent(draft, who))


def yes(draft: TableDraft, text: str) -> str:
    """The reading is right, doubts and all."""
    who = name_lookup.character(draft.state, text)
    order = _standing_order(draft, who)
    rows = [
        (when, step.model_copy(update={"doubt": ""})) for when, step in order_syntax.rows(order)
    ]
    order = order_syntax.with_rows(order, rows, order.held)
    draft.order(who.id, order.model_copy(update={"doubts": (), "confirmed": True}))
    return as_read(intent(draft, who))


def _standing_order(draft: TableDraft, who: Character) -> RoundOrder:
    """What the board shows for them. A player who has not posted starts from nothing."""
    if not who.standing:
        raise Refused("helpless", f"{who.name} is in no state to act.")
    is_bare = who.player and who.id not in draft.table.defaults
    is_due = who in resolve_round.due(draft.state, str(who.place))
    unposted = resolve_round.default(draft, who) if is_due and not is_bare else RoundOrder()
    return draft.table.orders.get(who.id) or unposted


def _changed(action: Action, fields: dict[str, str]) -> Action:
    if isinstance(action, Use):
        fields = {{"target": "on", "weapon": "item"}.get(k, k): v for k, v in fields.items()}
    if isinstance(changed := validated(type(action), dict(action) | fields), Refusal):
        raise Refused(changed.code, changed.message)
    return changed


def _by_id(draft: TableDraft, who: Character, action: Action) -> Action:
    """A name that fits nobody is refused now, and not when the round is resolved."""
    ids = {}
    if isinstance(action, Attack | Move) and action.target:
        ids["target"] = order_syntax.person(draft.state, who, action.target).id
    if isinstance(action, Attack) and action.weapon:
        ids["weapon"] = order_syntax.carried(draft.state, who, action.weapon)
    return action.model_copy(update=ids)
