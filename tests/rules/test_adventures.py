"""The bundled adventures are as large, and as open, as they promise to be."""

import pytest

from rules import content, engine
from rules.actions import Attack, Attempt, Go, Talk
from rules.base_types import Refusal
from rules.view import view
from tests.games import Table

PUMP, WEIGHT = "the-last-pump", "short-weight"
OBSTACLES = {
    PUMP: [
        "yellow-dog",
        "corporal",
        "inspector",
        "snapper",
        "hall-door",
        "valve",
        "mounting",
        "dunnock",
    ],
    WEIGHT: ["granary-door", "rockfall", "miner", "skerry"],
}

# Walks that need no roll but an attack: a place to go to, person?topic, or thing.way.
TO_THE_WARD = """
    cistern locker.pins pump-yard market road toll-bridge corporal.pay works-gate inspector.receipt
    tanks glasshouse ansa.tend"""
HOME = "works-gate toll-bridge road market pump-yard"
TO_THE_SEAL = """
    shambles kitchen granary-door.warrant quarry adit rockfall.dig workings landing seized.untie"""
THE_PROOF = """
    weigh-house desk.open square shambles kitchen lean-tos sick-boy.kit sabra?bowl sabra?evening
    square"""
WALKS = {
    PUMP: {
        "Sweet Water": f"{TO_THE_WARD} hall-door.vent turbine-hall mounting.wait {HOME} pump.fit",
        "Half Measures": f"{TO_THE_WARD} tanks gallery valve.chip {HOME} stopcock.turn",
        "The Long Walk": f"{TO_THE_WARD} {HOME} bell.ring",
        "Terms and Conditions": f"{TO_THE_WARD} works-gate hill ford station sleath.sign",
    },
    WEIGHT: {
        "Full Measure": f"{THE_PROOF} {TO_THE_SEAL} square scale.goodge",
        "Not Proven": f"{TO_THE_SEAL} square scale.goodge",
        "A Thumb on the Scale": f"{TO_THE_SEAL} square scale.nobody",
        "A False Balance": f"{TO_THE_SEAL} square scale.fitch",
        "As Charged": f"{TO_THE_SEAL} square scale.teasel",
    },
}
WORST_DICE = {"special": [20], "2d6": [1] * 3}
BEST_DICE = {"special": [1] * 8, "2d6": [6] * 8}


def win_any_fight(table, rules):
    while table.state.hostiles(table.me.place):
        offered = [option.action for option in view(table.state, table.id).options]
        attacks = [action for action in offered if isinstance(action, Attack)]
        table.do([*attacks, *offered][0], dice=BEST_DICE[rules] if attacks else ())


def fail_every_roll_here(table, rules):
    place = view(table.state, table.id).place
    for thing in (*place.features, *place.people):
        for action in (Attempt(target=thing.id, way=way.id) for way in thing.ways if way.task):
            planned = engine.plan(table.state, table.id, action)
            if not isinstance(planned, Refusal) and planned.check.chance < 1:
                table.do(action, dice=WORST_DICE[rules])


def ways(adventure):
    for owner in (*adventure.features.values(), *adventure.people.values()):
        yield from owner.ways.values()


@pytest.mark.parametrize(("name", "places"), [(PUMP, 14), (WEIGHT, 12)])
def test_size(name, places):
    adventure = content.adventure(name)
    rounded = [p for p in adventure.people.values() if p.wants and p.voice and p.secret]
    assert adventure.id == name
    assert len(adventure.places) >= places
    assert len(rounded) >= 6
    assert len(adventure.endings) >= 4


@pytest.mark.parametrize("name", OBSTACLES)
def test_every_ending_remembers_deeds_and_deaths(name):
    for ending in content.adventure(name).endings.values():
        conditions = [passage.when for passage in ending.passages]
        assert any(when.flags for when in conditions), ending.id
        assert any(when.alive or when.dead for when in conditions), ending.id


@pytest.mark.parametrize(
    ("name", "obstacle"), [(name, one) for name, ids in OBSTACLES.items() for one in ids]
)
def test_a_main_obstacle_has_three_ways_past_and_one_cannot_be_lost(name, obstacle):
    adventure = content.adventure(name)
    can_be_fought = obstacle in adventure.people
    owner = (adventure.people if can_be_fought else adventure.features)[obstacle]
    past = [way for way in owner.ways.values() if way.opens]
    assert len(past) + can_be_fought >= 3
    assert can_be_fought or any(not (way.task or way.needs or way.price) for way in past)


@pytest.mark.parametrize("rules", WORST_DICE)
@pytest.mark.parametrize(("name", "ending"), [(name, one) for name in WALKS for one in WALKS[name]])
def test_every_ending_can_be_reached_with_every_roll_failed_but_attacks(name, ending, rules):
    veteran = content.character("juno", rules).model_copy(update={"level": 12})
    table = Table(name, rules, veteran)
    for step in WALKS[name][ending].split():
        win_any_fight(table, rules)
        fail_every_roll_here(table, rules)
        if "." in step:
            target, way = step.split(".")
            if table.do(Attempt(target=target, way=way))[0].detail == "warning":
                table.do(Attempt(target=target, way=way))
        elif "?" in step:
            person, topic = step.split("?")
            table.do(Talk(person=person, topic=topic))
        else:
            table.do(Go(to=step), dice=WORST_DICE[rules])
    assert table.state.game.ended == ending


@pytest.mark.parametrize("name", WALKS)
def test_every_ending_has_a_walk(name):
    assert set(WALKS[name]) == {ending.name for ending in content.adventure(name).endings.values()}


def test_the_investigation_uses_what_the_expedition_does_not():
    adventure = content.adventure(WEIGHT)
    tasks = {way.task for way in ways(adventure)}
    benches = {bench for place in adventure.places.values() for bench in place.benches}
    assert tasks >= {"speech", "barter", "gambling", "steal", "medicine", "survival", "traps"}
    assert benches >= {"laboratory", "medbay"}
    assert {way.grade for way in ways(adventure)} == {1, 2, 3}


def test_six_suspects_can_be_accused_and_each_is_hiding_something():
    adventure = content.adventure(WEIGHT)
    suspects = adventure.features["scale"].ways.keys() & adventure.people.keys()
    assert len(suspects) >= 6
    assert all(adventure.people[one].secret for one in suspects)


@pytest.mark.parametrize("name", OBSTACLES)
def test_the_map_lies_on_a_grid_without_overlap(name):
    steps = {
        "north": (0, 1, 0), "south": (0, -1, 0), "east": (1, 0, 0), "west": (-1, 0, 0),
        "up": (0, 0, 1), "down": (0, 0, -1),
    }  # fmt: skip
    adventure = content.adventure(name)
    links = []
    for place in adventure.places.values():
        for way_out in place.exits:
            step = steps[way_out.direction]
            links += [(place.id, way_out.to, step), (way_out.to, place.id, [-n for n in step])]
    cells = {adventure.start: (0, 0, 0)}
    for _ in adventure.places:
        for here, there, step in links:
            if here in cells:
                cell = tuple(map(sum, zip(cells[here], step, strict=True)))
                assert cells.setdefault(there, cell) == cell, there
    assert len(set(cells.values())) == len(adventure.places)
