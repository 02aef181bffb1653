"""Buying, selling, giving and betting. Every purse and every stock is finite."""

from rules.action_draft import Plan, Turn
from rules.actions import Gamble, Talk, Trade
from rules.adventure_format import Person
from rules.base_types import Refused
from rules.caching import once_per_view
from rules.catalogue import Item
from rules.character import Character, Stack
from rules.check_odds import Challenge
from rules.events import Gambled, Haggled, Happened
from rules.state import State
from rules.world import deals, factions
from rules.world.companions import lent_mark
from rules.world.fight_start_and_costs import require_peace
from rules.world.inventory import (
    added,
    carried,
    count,
    gain,
    in_use,
    is_prop,
    kinds,
    lose,
    pay,
    some,
    without,
)
from rules.world.name_matching import pick, sentence, the
from rules.world.obstacle_attempts import skill_check, way_needing
from rules.world.people_lookup import others, somebody
from rules.world.stealing import plan_plant, plan_steal
from rules.world.talk import plan_talk, reacts_to

STAKES = (10, 50, 250)
GAMES_A_DAY = 3
MOST_MARGIN = 30  # much more, and goods could be bought and sold back at a profit


def buying_price(item: Item, margin: int) -> int:
    return max(1, -(-item.caps * (100 - margin) // 100))


def selling_price(item: Item, margin: int, wear: int = 0) -> int:
    left, whole = (item.strikes - wear, item.strikes) if item.strikes else (1, 1)
    return item.caps * (100 + margin) * left // (200 * whole)


@once_per_view
def margin_with(state: State, trader: Character) -> int:
    """The per cent won by standing, and by today's haggling. That mark is 0 for 'not yet'."""
    haggled = max(0, state.mark(f"haggled/{trader.id}/{state.day}") - 1)
    favour = factions.DISCOUNT * factions.standing_with(state, trader.id)
    return min(haggled + favour, max(haggled, MOST_MARGIN))


def is_trader(state: State, who: Character) -> bool:
    return not who.player and not who.hostile and bool(state.get(Person, who.id).stock)


def plan_trade(state: State, who: Character, action: Trade) -> Plan:
    if action.how == "steal":
        return plan_steal(state, who, action)
    if action.how == "plant":
        return plan_plant(state, who, action)
    if action.how == "give":
        return _plan_gift(state, who, action)
    trader = _trader(state, who, action.person)
    if action.how == "haggle":
        return _plan_haggle(state, who, trader)
    return (_plan_purchase if action.how == "buy" else _plan_sale)(state, who, trader, action)


@once_per_view
def _trader(state: State, who: Character, name: str) -> Character:
    require_peace(state, who)
    traders = [each for each in others(state, who) if is_trader(state, each)]
    return somebody(state, who, name, traders)


def plan_gamble(state: State, who: Character, action: Gamble) -> Plan:
    require_peace(state, who)
    tables = [c for c in others(state, who) if not c.player and state.get(Person, c.id).gambles]
    dealer, stake = somebody(state, who, action.person, tables), action.caps
    limit = min(STAKES[(state.get(Person, dealer.id).gambles or 1) - 1], dealer.caps)
    games = f"gambled/{who.place}/{state.day}"
    if state.mark(games) >= GAMES_A_DAY or not limit:
        raise Refused("table-closed", sentence(f"{the(dealer.name)} has had enough for today."))
    if stake > limit:
        raise Refused("over-limit", f"The most you can bet here is {limit} caps.")
    if stake > who.caps:
        raise Refused("too-poor", f"You have only {who.caps} caps.")
    grade = 1 + sum(stake > most for most in STAKES)
    check = skill_check(state, who, Challenge(task="gambling", grade=grade))

    def run(t: Turn) -> None:
        won = t.roll(who, check).passed
        t.set_mark(games, t.mark(games) + 1)
        t.emit(Gambled(who=who, whom=dealer, task="gambling", passed=won, stake=stake))
        _settle(t, who, dealer, stake if won else -stake, "bet")

    return Plan(f"Bet {stake} caps against {the(dealer.name)}", run, check)


def _settle(t: Turn, who: Character, other: Character, caps: int, why: str) -> None:
    t.update(who, talking_to=other.id)
    t.update(other, caps=other.caps - caps, met=True)
    pay(t, who, caps, why)


def _plan_purchase(state: State, who: Character, trader: Character, action: Trade) -> Plan:
    missing = sentence(f"{the(trader.name)} has no {action.item or 'stock'} to sell.")
    item = pick(action.item, kinds(state, trader.stock), "not-stocked", missing)
    if (stocked := count(trader.stock, item.id)) < action.count:
        raise Refused("not-stocked", sentence(f"{the(trader.name)} has only {stocked}."))
    price = buying_price(item, margin_with(state, trader)) * action.count
    if price > who.caps:
        raise Refused("too-poor", f"That costs {price} caps, and you have {who.caps}.")
    goods = some(trader.stock, item.id, action.count)

    def run(t: Turn) -> None:
        t.update(trader, stock=without(trader.stock, *goods))
        gain(t, who, goods, "bought")
        _settle(t, who, trader, -price, "trade")

    return Plan(f"Buy {the(item.name)} for {price} caps", run)


def _plan_sale(state: State, who: Character, trader: Character, action: Trade) -> Plan:
    item = carried(state, who, action.item)
    if (held := count(who.pack, item.id)) < action.count:
        raise Refused("not-carried", f"You have only {held}.")
    goods, margin = some(who.pack, item.id, action.count), margin_with(state, trader)
    price = sum(selling_price(item, margin, stack.wear) * stack.count for stack in goods)
    if not price:
        raise Refused("worthless", sentence(f"{the(trader.name)} will give nothing for that."))
    if price > trader.caps:
        raise Refused("purse-empty", sentence(f"{the(trader.name)} cannot raise {price} caps."))

    def run(t: Turn) -> None:
        t.update(trader, stock=added(trader.stock, *lose(t, who, item.id, "sold", action.count)))
        _settle(t, who, trader, price, "trade")

    return Plan(f"Sell {the(item.name)} for {price} caps", run)


def _plan_haggle(state: State, who: Character, trader: Character) -> Plan:
    today = f"haggled/{trader.id}/{state.day}"
    if state.mark(today):
        raise Refused("already-tried", "Today's prices are settled.")
    check = skill_check(state, who, Challenge(task="barter"))

    def run(t: Turn) -> None:
        roll = t.roll(who, check)
        margin = t.rules.barter_margin(who, roll) if roll.passed else 0
        t.set_mark(today, margin + 1)
        _settle(t, who, trader, 0, "trade")
        t.emit(Haggled(who=who, whom=trader, task="barter", passed=roll.passed, percent=margin))

    return Plan(f"Haggle with {the(trader.name)}", run, check)


def _plan_tip(state: State, who: Character, friend: Character, caps: int) -> Plan:
    require_peace(state, who)
    if caps > who.caps:
        raise Refused("too-poor", f"You have only {who.caps} caps.")

    def run(t: Turn) -> None:
        if friend.player:
            pay(t, friend, caps, "given")
        else:
            t.update(friend, caps=friend.caps + caps)
        pay(t, who, -caps, "paid")

    return Plan(f"Give {caps} caps to {the(friend.name)}", run)


def _plan_gift(state: State, who: Character, action: Trade) -> Plan:
    friend = somebody(state, who, action.person, others(state, who))
    if action.item.lower() in ("caps", "cap"):
        return _plan_tip(state, who, friend, action.count)
    item = carried(state, who, action.item)
    person = state.find(Person, friend.id)
    if person and (plan := way_needing(state, who, item.id, [person])):
        return plan
    require_peace(state, who)
    unwanted = not (item.caps or is_prop(item) or deals.owed(state, friend, item))
    if person and unwanted:  # it may be the key to the story
        if reacts_to(state, who, person, item.id):
            return plan_talk(state, who, Talk(person=friend.id, show=item.id))
        raise Refused("not-wanted", sentence(f"{the(friend.name)} has no use for that."))

    def run(t: Turn) -> None:
        gift: tuple[Stack, ...] = lose(t, who, item.id, "given", action.count)
        if friend.player:
            gain(t, friend, gift, "given")
            return
        pack = t.update(friend, pack=added(friend.pack, *gift)).pack
        if friend.follows and t.content.revision:
            lent = lent_mark(friend, item.id)
            t.set_mark(lent, t.mark(lent) + count(gift, item.id))
        if friend.follows and item.kind in ("weapon", "armour") and in_use(pack, item):
            t.emit(
                Happened(kind="equipped", who=t.update(friend, **{item.kind: item.id}), what=item)
            )

    return Plan(f"Give {the(item.name)} to {the(friend.name)}", run)
