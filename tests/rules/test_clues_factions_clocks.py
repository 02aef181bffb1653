"""Clues, factions and clocks, as docs/adventures.md describes them."""

from rules.actions import Attack, Attempt, Go, Rest
from rules.base_types import Refusal
from rules.view import view
from tests.games import Table, adventure

CAMP = adventure("""
[places.yard]
name = "Yard"
exits = [{ to = "gate" }]
[places.gate]
name = "Gate"
exits = [{ to = "hall", blocked_by = "sentry" }]
[places.hall]
name = "Hall"
[people.sentry]
name = "Sentry"
place = "gate"
attitude = "wary"
faction = "guild"
[people.clerk]
name = "Clerk"
place = "yard"
faction = "guild"
stock = ["stimpak"]
[factions.guild]
name = "the Guild"
[clues.debt]
name = "the debt"
text = "The Guild owes the miller."
[features.board]
place = "yard"
name = "board"
ways.read = { label = "Read", success = "Sums.", then = { learn = "debt" } }
[features.board.ways.settle]
label = "Settle it"
when = { knows = "debt" }
success = "Settled."
then = { standing = { guild = 2 } }
[clocks.audit]
name = "The audit"
hours = 4
signs = ["Dust on the road.", "Riders."]
text = "They are here."
then = { standing = { guild = -1 } }
""")


def test_a_clue_is_out_of_view_until_learnt_and_then_opens_a_way():
    table = Table(CAMP)
    assert "miller" not in view(table.state, table.id).model_dump_json()
    assert isinstance(table.attempt(Attempt(target="board", way="settle")), Refusal)
    table.do(Attempt(target="board", way="read"))
    assert [c.text for c in view(table.state, table.id).clues] == ["The Guild owes the miller."]
    table.do(Attempt(target="board", way="settle"))


def test_a_faction_that_trusts_you_stands_aside_and_asks_less():
    def price():
        return view(table.state, table.id).place.people[0].wares[0].price

    table = Table(CAMP)
    before = price()
    table.do(Attempt(target="board", way="read"))
    table.do(Attempt(target="board", way="settle"))
    assert price() < before
    table.do(Go(to="gate"))
    table.do(Go(to="hall"))
    assert table.me.place == "hall"


def test_a_clock_shows_its_signs_in_time_and_then_acts():
    table, told = Table(CAMP), []
    for _ in range(4):
        told.append([e.text for e in table.do(Rest(hours=4)) if e.kind == "told"])
    assert told == [["Dust on the road."], ["Riders."], ["They are here."], []]
    assert [each.standing for each in view(table.state, table.id).factions] == [-1]


def test_a_fight_is_a_tick():
    table = Table(CAMP)
    table.do(Attack(target="clerk"))
    assert table.state.mark("ticks/audit") == 1
