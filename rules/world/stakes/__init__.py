"""What a ruling can win, lose or put up. Each stake is checked first, then enforced as stated."""

from collections.abc import Callable, Sequence

from rules.adventure_format import Feature
from rules.stake_syntax import Stake
from rules.state import Captivity
from rules.world.player_capture import CAPTIVE
from rules.world.stakes import (
    attitudes_and_favours,
    goods,
    harm_and_position,
    places,
    promises_facts_and_time,
)
from rules.world.stakes.stake_types import Terms, Try, cannot

_EFFECTS: dict[str, Callable[[Try], Terms]] = {
    "open": places.open_,
    "block": places.block,
    "go": places.go,
    "reveal": places.reveal_,
    "achieve": places.achieve,
    "befriend": attitudes_and_favours.befriend,
    "anger": attitudes_and_favours.anger,
    "join": attitudes_and_favours.join_,
    "leave": attitudes_and_favours.leave,
    "truce": attitudes_and_favours.truce,
    "learn": attitudes_and_favours.learn,
    "standing": attitudes_and_favours.standing,
    "get": goods.get,
    "pay": goods.pay_,
    "discount": goods.discount,
    "gift": goods.gift,
    "salvage": goods.salvage,
    "hurt": harm_and_position.hurt,
    "kill": harm_and_position.kill_,
    "disable": harm_and_position.disable,
    "capture": harm_and_position.capture,
    "disarm": harm_and_position.disarm,
    "distract": harm_and_position.distract,
    "fight": harm_and_position.ambush,
    "hinder": harm_and_position.hinder,
    "boost": harm_and_position.boost,
    "heal": harm_and_position.heal_,
    "close": harm_and_position.close,
    "away": harm_and_position.away,
    "cover": harm_and_position.cover,
    "hide": harm_and_position.hide,
    "promise": promises_facts_and_time.promise,
    "keep": promises_facts_and_time.keep,
    "break": promises_facts_and_time.break_,
    "fact": promises_facts_and_time.fact,
    "clock": promises_facts_and_time.clock,
    "time": promises_facts_and_time.time,
}
_OFFERS = ("pay", "time", "promise", "hurt", "hinder")
_LOSSES = (
    *_OFFERS, "block", "anger", "fight", "leave", "standing", "disable", "capture", "disarm",
    "distract", "close", "away", "break", "fact", "clock",
)  # fmt: skip
_BY_TALK = (
    "befriend", "anger", "learn", "promise", "keep", "break", "fact", "standing", "distract",
    "boost", "time", "pay", "open", "leave", "clock", "achieve",
)  # fmt: skip


def require_hands(attempt: Try, wins: Sequence[Stake]) -> None:
    """A prisoner can talk. Anything more takes a ruling that also gets them loose."""
    held = attempt.state.find(Captivity, attempt.who.id)
    if not held or CAPTIVE not in attempt.who.conditions:
        return
    targets = (attempt._replace(stake=each).target for each in wins)
    things = [each.id for each in targets if isinstance(each, Feature)]
    if held.bonds not in things and (things or any(s.effect not in _BY_TALK for s in wins)):
        raise cannot("not with your hands tied.", "open bonds", code="captive")


def terms_of(attempt: Try) -> Terms:
    effect, side = attempt.stake.effect, attempt.side
    if side != "win" and effect not in (allowed := _OFFERS if side == "offer" else _LOSSES):
        raise cannot(f"{effect} costs you nothing.", *allowed, code="malformed")
    terms = _EFFECTS[effect](attempt)
    if side == "offer" and effect in ("hurt", "hinder"):
        if not terms.costly:
            raise cannot("harm to another is nothing put up.", f"{effect} me", code="malformed")
        return terms._replace(spent=True, sweetens=promises_facts_and_time.PROMISE)
    return terms
