"""The bundled adventures are as large, and as open, as they promise to be."""

import pytest

from rules import content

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
