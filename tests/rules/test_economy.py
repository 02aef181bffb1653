"""No loop yields unlimited caps or XP, even to a player whose every roll passes."""

from collections import Counter

import pytest

from rules import actions as do
from rules import content, engine
from rules.base_types import Refusal
from rules.character import Character
from rules.check_odds import Roll
from rules.state import Site
from rules.view import view
from rules.world.searching import SEAM_CAPS
from rules.world.trade import buying_price, selling_price
from tests.games import Table, adventure

MARKET = adventure("""
[places.yard]
name = "Yard"
benches = ["workbench", "laboratory", "campfire", "medbay"]
salvage = 1
wild = 1
seam = true
exits = [{ to = "den" }]
[places.den]
name = "Den"
[people.rat]
place = "den"
name = "rat"
foe = "giant-rat"
attitude = "hostile"
[people.trader]
place = "yard"
name = "trader"
caps = 120
gambles = 2
stock = ["scrap-metal", "scrap-metal", "plank", "fuel", "herbs", "knife"]
topics.alms = { label = "Beg", says = "", then = { caps = 5, give = "cloth" } }
ways.charm = { label = "Charm", task = "speech", retry = true, success = "", then.caps = 5 }
[features.slot]
place = "yard"
name = "slot machine"
[features.slot.ways.kick]
label = "Kick it"
task = "force"
retry = true
success = ""
otherwise = { caps = 3, give = "nails", minutes = 5 }
""")
LUCKY = {"special": (1,) * 9, "2d6": (6,) * 18}
UNLUCKY = {"special": (20,), "2d6": (1, 1)}
rule_sets = pytest.mark.parametrize("rules", engine.RULE_SETS)


def riches(table):
    """All the caps and all the items in the world, whoever holds them."""
    owners = [each for each in table.state.fresh.values() if isinstance(each, Character | Site)]
    packs = (getattr(each, field, ()) for each in owners for field in ("pack", "stock", "items"))
    return sum(each.caps for each in owners), sum(s.count for pack in packs for s in pack)


def schemes(table):
    """A day of everything that might turn a profit, each tried more often than it should work."""

    def seen():
        return view(table.state, table.id)

    for how in ("here", "salvage", "harvest", "forage", "scout") * 2:
        yield do.Search(how=how)
    yield from [do.Talk(person="trader", topic="alms"), do.Attempt(target="trader")] * 2
    yield do.Trade(how="sell", item="first-aid-kit")
    yield from [do.Trade(how="haggle"), do.Gamble(caps=10)] * 4
    for ware in seen().place.people[0].wares:
        yield do.Trade(how="buy", item=ware.id)
    yield from [each.action for each in seen().options if each.group == "craft"][:2]
    for item in seen().sheet.inventory:
        yield do.Craft(item=f"day {table.state.day} club", parts=(item.id,))
    for item in seen().sheet.inventory:
        yield from (do.Repair(item=item.id), do.Drop(item=item.id), do.Take(item="all"))
        for how in ("plant", "steal", "sell", "steal", "sell"):
            yield do.Trade(how=how, person="trader", item=item.id)
    for stake in ("give", "salvage", "reveal", "befriend", "open"):
        for target in ("trader", "slot", f"junk {table.state.day}"):
            yield do.Improvise(what=f"try day {table.state.day}", target=target, success=stake)
    yield from (do.Go(to="den"), do.Move(how="hide"), do.Go(to="yard"), do.Rest())


def grind(table, days):
    done = Counter()
    for _ in range(days):
        for action in schemes(table):
            if not isinstance(table.attempt(action, dice=LUCKY[table.state.rules.NAME]), Refusal):
                done[action.how if isinstance(action, do.Trade) else action.verb()] += 1
    return done


@rule_sets
def test_a_lucky_grinder_runs_the_market_dry(rules):
    table = Table(MARKET, rules, "sable")
    caps, _ = riches(table)
    done = grind(table, 4)
    assert done.keys() >= {"buy", "sell", "haggle", "steal", "plant", "gamble", "craft", "search"}
    improvised = table.state.mark("spent/caps")
    assert caps < riches(table)[0] <= caps + 5 + 5 + SEAM_CAPS[0] + improvised
    xp, (caps, items) = table.me.xp, riches(table)
    grind(table, 3)
    assert (table.me.xp, riches(table)[0]) == (xp, caps)
    assert riches(table)[1] <= items


@rule_sets
def test_a_generous_model_cannot_make_up_riches_for_ever(rules):
    table, earned = Table(MARKET, rules), []
    for day in range(8):
        for kind in ("place", "person", "quest"):
            table.attempt(do.Introduce(kind=kind, name=f"{kind} {day}", text="New."), "model")
        table.attempt(do.Reward(why="Fine words."), "model")
        table.attempt(do.Go(to=f"place {day}"))
        for option in view(table.state, table.id).options:
            if option.group == "story":
                table.attempt(option.action, dice=LUCKY[rules])
        for action in (do.Go(to="yard"), do.Rest()):
            table.attempt(action)
        earned.append((table.me.xp, table.me.caps))
    assert earned[0] > (0, 50)
    assert earned[3] == earned[-1]


@rule_sets
def test_failing_on_purpose_pays_once_and_costs_every_time(rules):
    table = Table(MARKET, rules)
    caps, items = riches(table)
    for _ in range(5):
        table.do(do.Attempt(target="slot"), dice=UNLUCKY[rules])
    assert riches(table) == (caps + 3, items + 1)
    assert table.state.game.minutes - table.state.game.began == 25


@rule_sets
def test_the_best_haggler_cannot_sell_for_more_than_the_price(rules):
    rule_set, table = engine.RULE_SETS[rules], Table(MARKET, rules, "sable")
    master = table.me.model_copy(update={"skills": {"speech": 3, "barter": 4}})
    check = engine.plan(table.state, table.id, do.Trade(how="haggle")).check
    best = Roll(check=check, faces=(), numbers=(), total=99, passed=True, chance=None)
    margin = rule_set.barter_margin(master, best)
    for item in content.catalogue(rules).items.values():
        assert selling_price(item, margin) < buying_price(item, margin), item.id


@rule_sets
def test_nothing_that_is_made_can_be_made_into_more(rules):
    """So every craft, fixed or invented, uses up some of a finite supply of parts."""
    book = content.catalogue(rules)
    made = {*book.recipes, *(name for each in book.patterns.values() for name in each.ceilings)}
    assert not [name for name in made if book.items[name].kind == "part"]
    assert all(book.items[part].kind == "part" for r in book.recipes.values() for part in r.parts)


def test_each_new_name_for_an_invention_is_not_a_new_lesson():
    build = content.character("pell", "special").model_copy(update={"items": ("plank",) * 4})
    table = Table(MARKET, who=build)
    for name in ("red club", "blue club", "long spear", "fine axe"):
        table.do(do.Craft(item=name, parts=("plank",)), dice=[1])
    assert table.me.xp == 10


def test_a_foe_who_keeps_changing_sides_is_worth_xp_once():
    rounds = "".join(
        f'ways.calm{n} = {{ label = "Calm {n}", success = "", then.attitude.moody = "neutral" }}\n'
        f'ways.rile{n} = {{ label = "Rile {n}", success = "", then.attitude.moody = "hostile" }}\n'
        for n in range(3)
    )
    tale = '[places.yard]\nname = "Yard"\n[people.moody]\nplace = "yard"\nname = "Moody"\n'
    table = Table(adventure(tale + rounds))
    for n in range(3):
        table.do(do.Attempt(target="moody", way=f"rile{n}"))
        table.do(do.Attempt(target="moody", way=f"calm{n}"))
    assert table.me.xp == 25


def test_murder_earns_nothing():
    table = Table(MARKET)
    table.do(do.Attack(target="trader", mode="aimed"), dice=[1, 1, 20])
    assert (table.state.character("trader").dead, table.me.xp) == (True, 0)
