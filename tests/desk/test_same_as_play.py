"""Each calculator against a real game in which the same thing is done, under any house switches."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from agent.desk.rulings import answer
from agent.desk.tools import TOOLS, Desk, calculate
from rules import content, engine
from rules.actions import Attack, Craft, Improve, Repair, Rest, Trade
from rules.base_types import Refusal
from rules.engine import SWITCHES, Build, Content, House, Stack
from rules.systems import special
from rules.systems.special.tables import CHALLENGE_ROLLS, UNLISTED_ROLLS
from rules.systems.two_d6.tables import TASKS
from rules.world.inventory import strike
from tests.rules.yard import HIT, TRY, Yard, door, duel, foe, lost

HOUSES = st.tuples(*(st.sampled_from([f"{k}={v}" for v in each]) for k, each in SWITCHES.items()))
D20 = range(1, 21)
COMPARED = {}


class Case:
    """A character and a house, drawn at random, to put to the desk and into a game."""

    def __init__(self, rules, data, house):
        self.rules, self.draw, self.house = rules, data.draw, house
        self.set = engine.rule_set(rules)
        made, self.catalogue = self.set.CREATION, content.catalogue(rules)
        self.stats = {stat: self.number(made.lowest, made.highest) for stat in made.stats}
        values = st.integers(1, 3) if rules == "special" else st.integers(0, 4)
        self.skills = self.draw(st.dictionaries(st.sampled_from(made.skills), values, min_size=6))
        self.sheet = {"stats": self.stats, "skills": self.skills}

    def number(self, low, high):
        return self.draw(st.integers(low, high))

    def pick(self, options):
        return self.draw(st.sampled_from(list(options)))

    def gear(self, kind, fits=lambda item: True):
        items = self.catalogue.items.values()
        return self.pick(i for i in items if i.kind == kind and not i.innate and fits(i))

    def ask(self, tool, **fields):
        desk = Desk(self.set, House().switched(self.house))
        return calculate(TOOLS[self.rules][tool](**fields), desk)

    def yard(self, make=Yard, **options):
        return make(self.rules, self.skills, house=self.house, **self.stats, **options)

    def begin(self, **fields):
        build = Build(name="Tess", rules=self.rules, **fields)
        pack = Content(
            rules=self.rules, catalogue=self.catalogue, adventure=Yard().state.content.adventure
        )
        outcome = engine.begin(pack, [build], "1", House().switched(self.house))
        return None if isinstance(outcome, Refusal) else outcome.state.party[0]

    def chance(self, yard, action):
        """How often the first roll passes, over every way that the dice can fall."""
        faces = list(zip(D20) if self.rules == "special" else product(range(1, 7), repeat=2))
        outcomes = [engine.decide(yard.state, yard.id, action, dice=dice) for dice in faces]
        if isinstance(outcomes[0], Refusal):
            return 0
        rolls = (next(e.roll for e in each.events if e.kind == "roll") for each in outcomes)
        return Fraction(sum(roll.passed for roll in rolls), len(faces))

    def sure_hit(self, weapon, armour=None, nature="person"):
        """A SPECIAL duel in which a roll of 1 hits."""
        self.stats |= {"perception": 9, "agility": 9}
        self.skills |= {weapon.task: 3}
        yard = self.yard(duel, weapon=weapon.id, distance=min(1, weapon.range))
        pack = (Stack(item=armour.id),) if armour else ()
        yard.set("foe", armour=armour and armour.id, pack=pack, nature=nature)
        return yard


def compares(rules, *tools):
    def register(test):
        for name in rules.split():
            COMPARED[name, tools] = test
        return test

    return register


def in_hand(item):
    return item.task != "throwing"


@compares("special", "check")
def special_check(case):
    task, grade = case.pick(CHALLENGE_ROLLS | UNLISTED_ROLLS), case.number(1, 3)
    played = case.chance(case.yard(tale={"features": door(task, grade=grade)}), TRY)
    assert (case.ask("check", task=task, grade=grade, **case.sheet).chance or 0) == played


@compares("special", "attack", "handling")
def special_attack(case):
    weapon = case.gear("weapon", lambda item: in_hand(item) and item.task != "big-guns")
    band, aimed, cover = case.number(0, min(3, weapon.range + 1)), *case.pick(product("y ", "y "))
    band *= bool(weapon.range)
    yard = case.yard(duel, weapon=weapon.id, distance=band)
    yard.set("foe", in_cover=cover == "y")
    action = Attack(target="foe", mode="aimed") if aimed == "y" else HIT
    fields = {"band": band, "cover": cover == "y", "mode": "aimed" if aimed == "y" else "once"}
    found = case.ask("attack", weapon=weapon.id, **fields, **case.sheet)
    assert found.chance == case.chance(yard, action)
    lacking = yard.refusal(action) or any("missing" in m.rule for m in yard.check(action).modifiers)
    handling = case.ask("handling", item=weapon.id, tier=case.skills.get(weapon.task, 0))
    assert handling.verdict.startswith("Yes.") != bool(lacking)


@compares("special", "damage", "bleeding")
def special_wound(case):
    case.stats["luck"] = 5
    weapon, armour = case.gear("weapon", in_hand), case.pick([None, case.gear("armour")])
    victim, row = case.pick(["raider", "sentry-robot"]), case.pick([None, 3, 7, 13])
    yard = case.sure_hit(weapon, armour, case.catalogue.foes[victim].nature)
    yard.do(HIT, dice=(1, 1, row) if row else (1, 20))
    hit = {"weapon": weapon.id, "armour": armour.id if armour else "", "foe": victim}
    assert case.ask("damage", **hit, stats=case.stats, table_roll=row).figure == lost(yard)
    if row in (None, 3):
        found = case.ask("bleeding", **hit, stats=case.stats, heavy=bool(row))
        assert found.figure == sum(rate for rate, _ in yard["foe"].bleeding)


@compares("special", "critical")
def special_critical(case):
    by_foe, pistol = case.pick([False, True]), case.catalogue.items["10mm-pistol"]
    yard = case.sure_hit(pistol)
    yard.set("foe", stats=case.stats, skills=case.skills, weapon=pistol.id)
    yard.set(yard.id, hp=200, max_hp=200)
    actor, action = ("foe", Attack(target=yard.id)) if by_foe else (yard.id, HIT)

    def share(kind, dice):
        games = (engine.decide(yard.state, actor, action, "overseer", dice(n)) for n in D20)
        return Fraction(sum(any(e.kind == kind for e in game.events) for game in games), 20)

    critical = share("critical", lambda n: (1, n, 1))
    assert case.ask("critical", stats=case.stats, by_foe=by_foe).chance == critical
    if not by_foe:
        kill = critical * share("died", lambda n: (1, 1, n))
        assert case.ask("critical", stats=case.stats, wanted="kill").chance == kill


@compares("special", "wear")
def special_wear(case):
    weapon = case.gear("weapon", lambda item: in_hand(item) and item.strikes > 3)
    case.skills |= {weapon.task: 3, "repair": case.number(1, 3)}
    yard = case.yard(duel, weapon=weapon.id, distance=min(1, weapon.range))
    games = (engine.decide(yard.state, yard.id, HIT, dice=(n,)) for n in D20)
    worn = sum(any(stack.wear for stack in game.state.party[0].pack) for game in games)
    assert case.ask("attack", weapon=weapon.id, wear=True, **case.sheet).chance * 20 == worn

    yard = case.yard(weapon=weapon.id, items=["scrap-metal"], here={"benches": ["workbench"]})
    yard.set(yard.id, pack=(Stack(item=weapon.id, wear=3), Stack(item="scrap-metal")))
    assert case.ask("wear", item=weapon.id, taken=3).figure == weapon.strikes - 3
    if not yard.refusal(Repair(item=weapon.id)) and yard.play(Repair(item=weapon.id), 1).passed():
        mended = case.ask("wear", item=weapon.id, repair_tier=case.skills["repair"]).figure
        assert yard.wear(weapon.id) == max(0, 3 - mended)


@compares("special", "levels", "learn")
def special_growth(case):
    xp, average = case.number(0, 20_000), dict.fromkeys(case.stats, 5)
    who = case.begin(stats=average, xp=xp)
    assert case.ask("levels", xp=xp).figure == who.level
    assert case.ask("levels", xp=xp, picks=True).figure == who.picks
    assert case.ask("derived", wanted="hit-points", stats=average, levels=[who.level]).figure == (
        who.max_hp
    )
    skill, tier, yard = case.pick(case.set.CREATION.skills), case.number(1, 3), case.yard()
    yard.set(yard.id, level=who.level, picks=1, skills={skill: tier - 1} if tier > 1 else {})
    found = case.ask("learn", skill=skill, tier=tier, stats=case.stats, level=who.level)
    assert found.verdict.startswith("No") == bool(yard.refusal(Improve(skill=skill)))


@compares("special 2d6", "derived")
def healing(case):
    days, yard = case.number(1, 3), case.yard()
    yard.set(yard.id, hp=1, max_hp=200)
    time = {"days" if case.rules == "special" else "nights": days}
    found = case.ask("derived", wanted="healing", stats=case.stats, **time)
    assert found.figure == yard.play(Rest(hours=24 * days)).me.hp - 1


@compares("2d6", "check")
def two_d6_check(case):
    task, grade, edge = case.pick(TASKS), case.number(1, 3), case.number(-2, 2)
    yard = case.yard(tale={"features": door(task, grade=grade, edge=edge)})
    ladder = ["simple", "easy", "routine", "average", "difficult", "very-difficult", "formidable"]
    name, stat = TASKS[task], yard.check(TRY).modifiers[0].label.lower()
    skill = {"skill": name, "value": case.skills.get(name)} if name != stat else {}
    fields = {"characteristic": stat, "score": case.stats[stat], **skill}
    found = case.ask("check", difficulty=ladder[grade + 1 - edge], **fields)
    assert found.chance == case.chance(yard, TRY)


@compares("2d6", "damage")
def two_d6_attack(case):
    weapon = case.gear("weapon", lambda item: TASKS[item.task] == "guns")
    armour, metres = case.gear("armour"), case.number(1, min(50, 2 * weapon.range))
    yard = case.yard(duel, weapon=weapon.id, distance=metres)
    yard.set("foe", armour=armour.id, pack=(Stack(item=armour.id),))
    shooter = {"score": case.stats["dexterity"], "value": case.skills.get("guns")}
    found = case.ask("check", weapon=weapon.id, metres=metres, **shooter)
    assert found.chance == case.chance(yard, HIT)
    attack, *damage = (e.roll for e in yard.do(HIT, dice=(6, 6)) if e.kind == "roll")
    if damage:
        fields = {"margin": attack.margin, "dice": sum(damage[0].faces), "armour": armour.id}
        assert case.ask("damage", weapon=weapon.id, **fields).figure == lost(yard)


@compares("2d6", "training")
def training(case):
    name = case.pick(
        [*case.stats, *(s for s in case.set.CREATION.skills if case.skills.get(s) != 4)]
    )
    start, yard = (case.stats | case.skills).get(name, -1), case.yard()
    yard.set(yard.id, picks=50)
    what = "characteristic" if name in case.stats else "skill"
    found = case.ask("training", what=what, start=start, goal=start + 1)
    assert found.figure == 50 - yard.play(Improve(skill=name)).me.picks


@compares("special 2d6", "legal", "lookup")
def sheets(case):
    sheet = {"stats": case.stats, "skills": dict(list(case.skills.items())[: case.number(0, 3)])}
    level, name = case.number(0, 12), case.pick(case.catalogue.foes)
    assert case.ask("legal", **sheet, level=level).legal == bool(case.begin(**sheet, level=level))
    yard = case.yard(people={"foe": foe(foe=name)})
    assert f": {yard['foe'].max_hp} HP" in case.ask("lookup", thing=name).verdict


@compares("special 2d6", "price", "craft")
def trade_and_crafting(case):
    case.stats |= {"charisma": 9, "intelligence": 9, "perception": 9}
    case.stats = {stat: case.stats[stat] for stat in case.set.CREATION.stats}
    top = dict.fromkeys(case.set.CREATION.skills, 3)
    case.skills = top | {name: n for name, n in case.skills.items() if name in ("speech", "barter")}
    best, item = (1,) if case.rules == "special" else (6, 6), case.gear("weapon", lambda i: i.caps)
    yard = case.yard(people={"trader": {"stock": [item.id]}})
    yard.set(yard.id, caps=10_000)
    margin = yard.play(Trade(how="haggle"), *best).told("roll")[0].roll.margin
    found = case.ask("price", item=item.id, skills=case.skills, haggled=True, margin=margin)
    assert found.figure == 10_000 - yard.play(Trade(how="buy", item=item.id)).me.caps

    recipe = case.pick(case.catalogue.recipes.values())
    yard = case.yard(items=recipe.parts * 6, here={"benches": [recipe.bench]})
    yard.do(Craft(item=recipe.id), dice=best)
    found = case.ask("craft", item=recipe.id)
    assert found.figure == sum(6 * recipe.parts.count(p) - yard.has(p) for p in {*recipe.parts})
    assert f"{yard.elapsed // 60} hour" in found.verdict


@pytest.mark.parametrize(("rules", "tools"), COMPARED, ids=str)
@settings(max_examples=8, deadline=None, database=None, phases=[Phase.generate])
@given(data=st.data(), house=HOUSES)
def test_the_desk_gives_what_play_gives(rules, tools, data, house):
    COMPARED[rules, tools](Case(rules, data, house))


def test_every_calculator_is_compared_or_only_quotes_the_rulebook():
    compared = {(rules, tool) for rules, tools in COMPARED for tool in tools}
    others = {tool for rules in TOOLS for tool in TOOLS[rules] if (rules, tool) not in compared}
    assert others == {"search", "overview"}


def test_bleeding_obeys_the_switch_and_spares_a_robot():
    house, question = (
        House().switched(["bleeding=criticals"]),
        "10mm pistol hit, how much bleeding?",
    )
    assert answer(question, "special").answer.startswith("1 HP a turn")
    assert answer(question, "special", house=house).answer.startswith("No bleeding")
    assert "No bleeding" in answer(f"robot, {question}", "special").answer


def test_a_change_to_wear_in_the_engine_reaches_the_desk(monkeypatch):
    def land(t, blow, roll):
        if roll.faces[0] >= 19:
            strike(t, blow.attacker, blow.weapon)

    monkeypatch.setattr(special, "land", land)
    assert answer("A7 P6 small guns, chance the gun takes a strike", "special").chance == "1/10"


def test_a_roll_that_play_waives_is_certain():
    ruling = answer("Int 2, Science 2, an easy task", "2d6")
    assert (ruling.chance, "11/12" in ruling.answer) == ("1/1", True)
