"""Exits, journeys, traps and time."""

import pytest

from rules.actions import Attempt, Go, Move, Rest, Search
from rules.view import known_map, visible

ROAD = """
[places.yard]
name = "Yard"
text = "Mud."
again = "Still mud."
exits = [
  { to = "lane", direction = "north", minutes = 15 },
  { to = "pit", one_way = true },
  { to = "causeway", when = { after_hours = 4 } },
]
[places.lane]
name = "Lane"
exits = [{ to = "mill", minutes = 45 }]
[places.mill]
name = "Mill"
text = "Flour."
[places.pit]
name = "Pit"
[places.causeway]
name = "Causeway"
"""
TRAPPED = """
[places.yard]
name = "Yard"
exits = [{ to = "shed", blocked_by = "tripwire" }]
[places.shed]
name = "Shed"
[features.tripwire]
place = "yard"
name = "tripwire"
hidden = "search"
trap = "light"
sprung_text = "Twang."
ways.cut = { label = "Cut the tripwire", opens = true, success = "Snip." }
"""


def test_an_exit_takes_its_minutes_and_leads_back_the_opposite_way(world):
    game = world(ROAD)
    assert game.told("arrived") == ["Mud."]
    game.do(Go(to="north"))
    assert (game.me.place, game.view.clock) == ("lane", "Day 1, 08:15")
    game.do(Go(to="south"))
    assert (game.told("arrived"), game.elapsed) == (["Still mud."], 30)


def test_a_journey_passes_only_through_places_already_visited(world):
    game = world(ROAD)
    assert game.refused(Go(to="mill")) == "no-exit"
    game.do(Go(to="lane"))
    game.do(Go(to="back"))
    game.do(Go(to="mill"))
    assert [(e.what.id, e.detail) for e in game.saw("arrived")] == [
        ("lane", "passing"),
        ("mill", "first"),
    ]
    assert game.elapsed == 15 + 15 + 15 + 45


def test_a_journey_stops_where_something_happens(world):
    game = world(ROAD + '[triggers.cry]\nwhen = { at = "lane", visited = "mill" }\ntext = "Help!"')
    for place in ("lane", "mill", "yard"):
        game.do(Go(to=place))
    assert (game.me.place, game.told("told")) == ("lane", ["Help!"])


def test_there_is_no_way_back_up_a_one_way_exit(world):
    game = world(ROAD)
    game.do(Go(to="pit"))
    assert game.view.place.exits == ()
    assert game.refused(Go(to="yard")) == "no-exit"


def test_the_map_holds_only_what_has_been_seen(world):
    game = world(ROAD)
    assert {each.id for each in known_map(game.state, game.id)} == {"yard", "lane", "pit"}
    assert game.refused(Go(to="causeway")) == "no-exit"
    game.do(Rest(hours=4))
    game.do(Go(to="causeway"))


@pytest.mark.parametrize(
    ("action", "clock"),
    [
        (Move(how="wait"), "Day 1, 08:10"),
        (Rest(hours=3), "Day 1, 11:00"),
        (Rest(), "Day 2, 07:00"),
    ],
)
def test_time_passes(world, action, clock):
    game = world(ROAD)
    game.do(action)
    assert game.view.clock == clock


def unaware(world):
    games = (world(TRAPPED, who="ox", seed=str(seed)) for seed in range(50))
    return next(game for game in games if not game.saw("revealed"))


def test_a_trap_not_noticed_is_mentioned_nowhere(world):
    game = unaware(world)
    shown = [game.view, *visible(game.events), game.attempt(Attempt(target="wall"))]
    shown += visible(game.fail(Search()))
    assert "tripwire" not in "".join(each.model_dump_json() for each in shown)
    assert not any(event.kind == "roll" for event in shown[1:3])
    assert game.view.place.exits[0].barred_by == ()


def test_a_trap_springs_once_and_a_night_heals(world):
    game = unaware(world)
    game.do(Go(to="shed"))
    assert game.told("sprung") == ["Twang."]
    hurt = game.me.hp
    game.do(Go(to="yard"))
    assert game.me.hp == hurt < game.me.max_hp
    game.do(Rest())
    assert game.me.hp > hurt


def test_a_trap_found_is_warned_of_and_can_be_disarmed(world):
    game = unaware(world)
    game.succeed(Search())
    assert "Go to Shed, setting off the tripwire" in [each.label for each in game.view.options]
    game.do(Attempt(target="tripwire"))
    game.do(Go(to="shed"))
    assert game.me.hp == game.me.max_hp


def test_a_failed_search_may_be_tried_again_the_next_day(world):
    game = unaware(world)
    game.fail(Search())
    assert game.refused(Search()) == "already-tried"
    game.do(Rest())
    game.succeed(Search())
    assert [event.what.id for event in game.saw("revealed")] == ["tripwire"]
