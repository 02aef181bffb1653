"""What a character could do now. Each is planned before it is offered, so none can be refused."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from pydantic import Field

from rules import actions as do
from rules.action_draft import Caution
from rules.actions import Action, command
from rules.adventure_format import Feature, Person, Place
from rules.base_types import Frozen, Refusal
from rules.catalogue import Item
from rules.character import Character
from rules.check_odds import ratio
from rules.dice import Notation
from rules.engine import plan
from rules.state import State
from rules.world.attacks import attacks_left, is_thrown
from rules.world.chems_and_story_items import own_use, would_cure
from rules.world.companions import reluctance
from rules.world.crafting import SCRAP, parts_for, recipes
from rules.world.deals import ways_to_settle
from rules.world.evaluate_requirements import escapes, exits, is_open
from rules.world.fight_start_and_costs import enemies
from rules.world.inventory import BARE_HANDS, count, in_use, kinds
from rules.world.item_actions import at_hand, spare_of
from rules.world.obstacle_attempts import obstacles, ways
from rules.world.people_lookup import others
from rules.world.trade import is_trader
from rules.world.wasteland.chapter_start_and_end import storyline
from rules.world.what_people_know import asked, held, is_open_to, topics

Group = Literal["fight", "story", "talk", "gear", "go", "trade", "craft", "train"]
Offers = Iterator[tuple[Group, Action]]
# A full pack calls for a hundred of these on every turn, and they are slow to validate.
_use, _deal, _craft = (lru_cache(maxsize=512)(kind) for kind in (do.Use, do.Trade, do.Craft))


class Option(Frozen):
    command: str
    label: str
    chance: str | None
    group: Group
    action: Action = Field(exclude=True)
    caution: Caution = Field("", exclude=True)


def options(state: State, who: Character) -> list[Option]:
    """The likeliest choices first."""
    if state.game.ended or not who.standing:
        return []
    offers = [*_fighting(state, who), *_ways(state, who), *_gear(state, who)]
    if not state.fight(who.place):
        offers += [*_talk(state, who), *_place(state, who), *_trade(state, who), *_work(state, who)]
    offers += _orders(state, who)
    goals = () if state.hostiles(who.place) else storyline(state).offers
    offers[:0] = (("story", do.Goal(text=goal)) for goal in goals)
    found: dict[str, Option] = {}
    for group, action in offers:
        if isinstance(planned := plan(state, who.id, action), Refusal):
            continue
        chance = planned.check.chance if planned.check else None
        if chance == 0:
            continue
        twin = found.get(planned.label)
        if not twin or (isinstance(action, do.Attempt) and twin.action != action):
            label = planned.label
            if twin and isinstance(action, do.Attempt):
                owner = state.find(Feature, action.target) or state.character(action.target)
                label += f" ({owner.name})"
            odds = None if chance is None else ratio(chance)
            found[label] = _option(action, label, odds, group, planned.caution)
    return list(found.values())


@lru_cache(maxsize=1024)  # most options outlast a turn
def _option(
    action: Action, label: str, chance: str | None, group: Group, caution: Caution
) -> Option:
    return Option(
        command=command(action),
        label=label,
        chance=chance,
        group=group,
        action=action,
        caution=caution,
    )


def _fighting(state: State, who: Character) -> Offers:
    if not (foes := enemies(state, who)):
        return
    held = state.item(who.weapon)
    for foe in foes:
        mode: Literal["once", "twice"] = "twice" if attacks_left(state, who) > 1 else "once"
        yield "fight", do.Attack(target=foe.id, mode=mode)
    yield "fight", do.Attack(target=foes[0].id, mode="aimed")
    useless = isinstance(plan(state, who.id, do.Attack(target=foes[0].id)), Refusal)
    if useless:
        yield "fight", do.Attack(target=foes[0].id, weapon=BARE_HANDS)
    for item in kinds(state, who.pack):
        spare = item.kind == "weapon" and item != held
        if spare and (useless or is_thrown(item) or _better(item, held)):
            yield "fight", do.Attack(target=foes[0].id, weapon=item.id)
        elif item.kind == "trap":
            yield "fight", do.Use(item=item.id)
    if foes[0].distance_to(who) > state.rules.reach(who, held) and held.range:
        yield "fight", do.Move(how="closer")
    if any(state.item(foe.weapon).range for foe in foes):
        yield "fight", do.Move(how="cover")
    if held.range:
        yield "fight", do.Move(how="back")
    yield "fight", do.Move(how="hide")
    if state.fight(who.place):
        yield "fight", do.Move(how="flee")
        yield from (("fight", do.Go(to=place)) for place in escapes(state, who))
        yield "fight", do.Move(how="wait")
        yield "fight", do.Move(how="surrender")


def _ways(state: State, who: Character) -> Offers:
    barring = {name for way_out in exits(state, who, who.place) for name in way_out.blocked_by}
    for thing in obstacles(state, who):
        person = state.find(Character, thing.id)
        pressing = not person or person.hostile or (thing.id in barring and not person.aside)
        if pressing or thing.id == who.talking_to:
            for way in ways(state, who, thing):
                yield "story", do.Attempt(target=thing.id, way=way.id)
        if isinstance(thing, Feature) and thing.ways and not is_open(state, thing.id):
            for item in kinds(state, who.pack):
                if item.fuse:
                    yield "story", do.Use(item=item.id, on=thing.id)


def _talk(state: State, who: Character) -> Offers:
    for each in others(state, who):
        if each.id == who.talking_to:
            yield from _conversation(state, who, each)
        elif not each.player and (each.nature == "person" or state.get(Person, each.id).greeting):
            yield "talk", do.Talk(person=each.id)


def _conversation(state: State, who: Character, listener: Character) -> Offers:
    person, name = state.get(Person, listener.id), listener.id
    untold = [each for each in topics(state, who, person) if not asked(state, person, each)]
    for topic in untold:
        if is_open_to(state, who, topic) or not (topic.price or topic.task):
            yield "talk", do.Talk(person=name, topic=topic.id)
            continue
        if topic.task:
            yield "talk", do.Talk(person=name, topic=topic.id, how="persuade")
        if topic.price:
            yield "talk", do.Talk(person=name, topic=topic.id, how="pay")
    if person.secret and not listener.unmasked:
        proof = held(state, who, person.secret.broken_by)
        on_offer = any(held(state, who, topic.shown) for topic in untold)
        if len(proof) >= person.secret.proof and not on_offer:
            yield "talk", do.Talk(person=name, how="accuse")
    if listener.follows:
        yield "talk", do.Order(person=name, to="wait")
    elif not reluctance(state, who, listener):
        yield "talk", do.Order(person=name)


def _orders(state: State, who: Character) -> Offers:
    foes = enemies(state, who)
    for each in others(state, who):
        if each.follows != who.id or not (foes or each.id == who.talking_to):
            continue
        yield "talk", do.Order(person=each.id, to="stay-back")
        yield "talk", do.Order(person=each.id)
        if who.hp < who.max_hp:
            yield "talk", do.Order(person=each.id, to="heal")
        for foe in foes if len(foes) > 1 else ():
            yield "talk", do.Order(person=each.id, to="attack", target=foe.id)


def _gear(state: State, who: Character) -> Offers:
    fighting = state.fight(who.place)
    if not fighting:
        yield "gear", do.Take(item="all")
    for item in (*kinds(state, who.pack), *at_hand(state, who)):
        if item.kind == "chem" or own_use(state, item):
            yield "gear", _use(item=item.id)
        elif item.kind == "aid":
            hurting = who.hp * 3 <= who.max_hp * 2 or who.bleeding or who.crippled
            if hurting or would_cure(state, who, item):
                yield "gear", _use(item=item.id)
        elif not fighting and item.kind in ("weapon", "armour") and not is_thrown(item):
            current = who.weapon if item.kind == "weapon" else who.armour
            spare = item.id == current and spare_of(who, item)
            less_worn = spare and (held := in_use(who.pack, item)) and spare.wear < held.wear
            if not current or less_worn or _better(item, state.item(current)):
                yield "gear", _use(item=item.id)


def _place(state: State, who: Character) -> Offers:
    for way_out in exits(state, who, who.place):
        yield "go", do.Go(to=way_out.to)
        if way_out.blocked_by:
            yield "go", do.Go(to=way_out.to, sneak=True)
    for how in ("here", "salvage", "harvest"):
        yield "gear", do.Search.model_validate({"how": how})
    if state.rules.trained(who, "survival") and state.get(Place, who.place).wild:
        yield "gear", do.Search(how="forage")
        yield "gear", do.Search(how="scout")
    if who.hp < who.max_hp or who.crippled:
        yield "gear", do.Rest()


def _trade(state: State, who: Character) -> Offers:
    if not who.talking_to:
        return
    trader = state.character(who.talking_to)
    yield from (("talk", action) for action in ways_to_settle(state, trader))
    yield "trade", do.Trade(how="haggle", person=trader.id)
    yield "talk", do.Gamble(person=trader.id)
    if state.rules.trained(who, "steal"):
        yield "talk", do.Trade(how="steal", person=trader.id)
    if not is_trader(state, trader):
        return
    for item in kinds(state, trader.stock):
        yield "trade", _deal(how="buy", person=trader.id, item=item.id)
    for item in kinds(state, who.pack):
        spare = item.id not in (who.weapon, who.armour) or count(who.pack, item.id) > 1
        if spare and item.caps:
            yield "trade", _deal(how="sell", person=trader.id, item=item.id)


def _work(state: State, who: Character) -> Offers:
    held = {stack.item for stack in who.pack}
    benches = state.get(Place, who.place).benches
    for recipe in (each for each in recipes(state).values() if each.parts[0] in held):
        housed = recipe.bench in benches or not state.rules.work(recipe.grade).bench
        if housed and held.issuperset(parts_for(state, recipe)):
            yield "craft", _craft(item=recipe.id)
    for worn in dict.fromkeys(stack.item for stack in who.pack if stack.wear and SCRAP in held):
        yield "craft", do.Repair(item=worn)
    for offer in state.rules.improvements(who) if who.picks else ():
        if offer.cost <= who.picks and not offer.problem:
            yield "train", do.Improve(skill=offer.name)


def _better(item: Item, than: Item) -> bool:
    if item.kind == "armour":
        return item.protection > than.protection
    return Notation.parse(item.damage).mean > Notation.parse(than.damage).mean
