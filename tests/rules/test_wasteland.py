"""The endless wasteland: every table is sound, deeds come back, and no turn grows with it."""

import json
import re
from functools import cache
from itertools import product

import pytest

from agent.authoring.playtest_bots import RandomBot, SensibleBot
from rules import content, engine
from rules.action_draft import Turn
from rules.actions import Attack, Attempt, Go, Talk
from rules.adventure_format import Person
from rules.house_rules import House
from rules.state import Content, Fact, Frontier, Game, Plot, Site, dump
from rules.view import known_map, view
from rules.world.noted_facts import record
from rules.world.wasteland import grid, scene_placement
from tests.games import Table

TALE = content.adventure("wasteland")
SCENES = [(kind, name) for kind, deck in TALE.wastes.scenes.items() for name in deck]


def only(**decks):
    """A wasteland of empty roads, with some decks cut down to one scene or none."""
    wastes = TALE.wastes
    chosen = {kind: name and {name: wastes.scenes[kind][name]} for kind, name in decks.items()}
    words = wastes.words | {"land": ("road",), "trouble": ("nothing",), "luck": ("nothing",)}
    roads = {"road": {"jam": wastes.scenes["road"]["jam"]}}
    cut = wastes.model_copy(update={"words": words, "scenes": wastes.scenes | roads | chosen})
    return TALE.model_copy(update={"wastes": cut})


@cache
def opening(rules):
    return Table(only(), rules).state


def staged(game, kind):
    t = Turn.on(game.state)
    scene = scene_placement.stage(t, game.me, kind, (0, 0))
    game.state = t.close()
    return scene


def walk(game, places):
    """Head for places not yet seen, and return what was told on the way."""
    told = []
    for _ in range(places):
        exits = view(game.state, game.id).place.exits
        onward = min(exits, key=lambda e: (e.visited, e.direction not in ("north", "east")))
        told += [e.text for e in game.do(Go(to=onward.id)) if e.kind == "told"]
        if game.state.hostiles(game.me.place):
            break
    return told


def test_every_item_in_the_word_lists_is_in_the_catalogue():
    lists = re.compile(r"(aid|part|loot|arms|armour|prize)-\d")
    named = {w for name, words in TALE.wastes.words.items() if lists.fullmatch(name) for w in words}
    assert named and named <= set(content.catalogue("special").items)


@pytest.mark.parametrize(("kind", "name"), SCENES)
def test_a_scene_is_complete_and_never_walls_anyone_in(kind, name):
    state = opening("special")
    tale = only(**{kind: name})
    pack = Content(rules="special", catalogue=state.content.catalogue, adventure=tale)
    t = Turn.on(engine.resume(pack, state.fresh))
    me, them = t.party[0], t.character("conductor")
    cell = (50, 50) if kind in ("town", "ruin", "road") else (0, 0)
    scene = scene_placement.stage(t, me, kind, cell, them, where="There", goal="Go.")
    text = scene.model_dump_json(exclude_defaults=True)
    assert not re.search(r"\{[\w-]+\}|@[a-z]", text)
    things = {**scene.features, **scene.people}
    choices = [c for e in things.values() for c in (*e.ways.values(), *topics(e))]
    flags = {flag for each in choices for flag in each.then.set}
    made = {*scene.places, *things, *scene.quests, *flags}
    assert set(re.findall(r'"([a-z-]+-\d+)"', text)) <= made
    for each in choices:
        assert all(t.item(item) for item in (*each.then.give, *getattr(each, "needs", ())))
        assert getattr(each, "failure", "") or not getattr(each, "task", None)
    assert all(t.item(item) for each in things.values() for item in each.items)
    assert all(any(quest in each.then.finish for each in choices) for quest in scene.quests)
    doors = [name for place in scene.places.values() for e in place.exits for name in e.blocked_by]
    for thing in (things[name] for name in (*scene.blocks, *doors)):
        sure = [w for w in thing.ways.values() if w.opens and not (w.task or w.needs or w.price)]
        assert sure or thing.attitude == "hostile"


def topics(thing):
    return thing.topics.values() if isinstance(thing, Person) else ()


def test_roads_run_both_ways_and_always_lead_on():
    state = opening("2d6")
    for cell in product(range(-5, 5), repeat=2):
        roads = grid.roads(state, cell)
        assert roads.keys() & {"north", "east"}
        assert all(cell in grid.roads(state, beyond).values() for beyond in roads.values())


def test_the_seed_makes_the_world():
    first, same, other = (Table(TALE, seed=seed).state.fresh for seed in "112")
    assert first == same
    assert first.keys() != other.keys()


def follow_lead(game):
    """Walk by the bearing in the quest log, and take any new road where there is none that way."""
    for _ in range(30):
        seen = view(game.state, game.id)
        if not (wanted := re.findall(r"\d+ (north|south|east|west)", seen.quests[0].text)):
            return
        roads = seen.place.exits
        game.do(Go(to=min(roads, key=lambda e: e.back + (e.direction not in wanted) / 2).id))
    pytest.fail("the bearing led nowhere")


def test_a_job_is_offered_done_and_paid_and_the_town_remembers():
    game = Table(only(saga={}, job="pump", helped="parcel"))
    scene = staged(game, "job")
    (giver,), (there,) = scene.people, scene.places
    said = game.do(Talk(person=giver, topic="work"))
    way = re.search(r"It is ([a-z, ]+)\.", "".join(e.text for e in said))[1].split(", then ")
    for direction in way:
        game.do(Go(to=direction))
    assert game.me.place == there
    game.do(Attempt(target="gearbox", way="pick"))
    game.do(Go(to="crossroads"))
    game.do(Talk(person=giver, topic="done"))
    assert game.me.caps >= 50 + 30
    assert any(scene.people[giver].name in text for text in walk(game, 14))


def test_a_spared_foe_comes_back_with_the_promise_made_to_them():
    game = Table(only(saga={}, threat="camp", spared="debt"))
    boss = next(iter(staged(game, "threat").people))
    game.do(Attempt(target=boss, way="buy"))
    t = Turn.on(game.state)
    record(t, "I owe you a drink", boss, promise=True)
    game.state = t.close()
    while game.state.character(boss).place == "crossroads":
        walk(game, 1)
    (back,) = view(game.state, game.id).place.people
    assert (back.id, back.attitude) == (boss, "friendly")
    assert back.facts == (game.state.get(Fact, "fact-1").line,)


def test_a_murder_brings_a_bounty_hunter():
    game = Table(only(trader="general", saga={}), who="ox")
    (victim,) = staged(game, "trader").people.values()
    while not game.state.character(victim.id).dead:
        game.do(Attack(target=victim.id), dice=(1,))
    assert any(f"MURDER OF {victim.name}" in text for text in walk(game, 14))


def test_foes_grow_with_the_character():
    def total_hp(level):
        build = content.character("juno", "special").model_copy(update={"level": level})
        game = Table(only(threat="camp"), who=build)
        for _ in range(8):
            staged(game, "threat")
        return sum(foe.max_hp for foe in game.state.hostiles("crossroads"))

    assert total_hp(12) > 1.5 * total_hp(0)


def test_a_faulty_table_is_named():
    broken = TALE.wastes.model_copy(update={"words": {"land": ("road",)}})
    pack = Content(
        rules="2d6",
        catalogue=content.catalogue("2d6"),
        adventure=TALE.model_copy(update={"wastes": broken}),
    )
    assert engine.begin(pack, [content.character("ox", "2d6")], "1", House()).code == "bad-table"


class Counting(dict):
    """Saved entities, which note the different ones read."""

    def __init__(self):
        super().__init__()
        self.read = set()

    def get(self, key):
        self.read.add(key)
        return super().get(key)


@pytest.mark.parametrize(("rules", "bot"), [("special", RandomBot), ("2d6", SensibleBot)])
def test_a_bot_plays_on_and_no_turn_grows_with_the_world(rules, bot):
    game, bot, saved = Table(TALE, rules, house=["death=left-for-dead"]), bot("1"), Counting()
    for _ in range(250):
        saved.update(game.state.fresh)
        saved.read.clear()
        game.state = engine.resume(game.state.content, saved)
        known_map(game.state, game.id)
        game.do(bot.choose(view(game.state, game.id)).action)
        assert len(saved.read) < 600
    assert sum(isinstance(each, Plot) for each in saved.values()) > 30
    lists = (each for each in saved.values() if isinstance(each, Site | Frontier | Game))
    assert max(len(json.dumps(dump(each))) for each in lists) < 2000
