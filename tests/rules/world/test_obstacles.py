"""Doors, containers and the ways past them."""

from rules.actions import Attempt, Drop, Go, Take, Use

GATE = """
[places.yard]
name = "Yard"
items = "key"
exits = [{ to = "shed", blocked_by = "gate" }]
[places.shed]
name = "Shed"
[items.key]
name = "key"
[features.crate]
place = "yard"
name = "crate"
items = ["rope", "rope"]
caps = 7
[features.gate]
place = "yard"
name = "gate"
text = "Shut."
opened_text = "Open."
[features.gate.ways]
unlock = { label = "Unlock", needs = "key", opens = true, success = "Click." }
pay = { label = "Feed the slot", price = 55, opens = true, success = "Clink." }
climb = { label = "Climb", when = { has = "rope" }, opens = true, success = "Over." }
pick = { label = "Pick", task = "lockpick", opens = true, success = "", failure = "Snap." }
[features.gate.ways.barge]
label = "Barge"
task = "force"
retry = true
success = ""
otherwise = { minutes = 20 }
"""
PICK, BARGE = Attempt(target="gate", way="pick"), Attempt(target="gate", way="barge")


def test_a_door_bars_its_exit_until_it_is_opened(world):
    game = world(GATE)
    assert game.refused(Go(to="shed")) == "blocked"
    assert game.view.place.exits[0].barred_by == ("gate",)
    game.succeed(PICK)
    gate = game.view.place.features[1]
    assert (gate.text, [way.id for way in gate.ways]) == ("Open.", ["barge"])
    game.do(Go(to="shed"))


def test_a_key_must_be_carried_and_is_not_used_up(world):
    game = world(GATE)
    game.do(Take(item="key"))
    game.do(Drop(item="key"))
    assert game.refused(Attempt(target="gate", way="unlock")) == "needs-item"
    game.do(Take(item="key"))
    game.do(Use(item="key"))
    assert (game.told("attempted"), game.carried["key"]) == (["Click."], 1)


def test_a_container_is_emptied_once(world):
    game = world(GATE)
    game.do(Attempt(target="crate"))
    assert (game.carried["rope"], game.me.caps) == (2, 57)
    assert game.refused(Attempt(target="crate")) == "nothing-to-try"


def test_a_price_must_be_met_and_is_paid(world):
    game = world(GATE)
    assert game.refused(Attempt(target="gate", way="pay")) == "too-poor"
    game.do(Attempt(target="crate"))
    game.do(Attempt(target="gate", way="pay"))
    assert game.me.caps == 2


def test_a_way_is_unseen_until_its_condition_holds(world):
    game = world(GATE)
    assert "Climb" not in game.view.model_dump_json()
    assert game.refused(Attempt(target="gate", way="climb")) == "no-way"
    game.do(Attempt(target="crate"))
    assert "Climb" in [option.label for option in game.view.options]


def test_a_failed_check_stays_failed_unless_the_way_allows_a_retry(world):
    game = world(GATE)
    game.fail(PICK)
    assert game.told("attempted") == ["Snap."]
    assert game.refused(PICK) == "already-tried"
    game.fail(BARGE)
    game.fail(BARGE)
    assert game.elapsed == 40


def test_help_that_improves_the_chance_allows_another_try(world):
    game = world(
        GATE
        + """
[people.locksmith]
place = "yard"
name = "locksmith"
ways.hire = { label = "Hire", success = "", then = { join = "locksmith" } }
"""
    )
    smith = game.body("locksmith").model_copy(update={"skills": {"lockpick": 1, "security": 1}})
    game.state.fresh["Character:locksmith"] = smith
    game.fail(PICK)
    game.do(Attempt(target="locksmith"))
    game.succeed(PICK)


def test_opening_a_hidden_thing_from_afar_does_not_name_it(world):
    game = world(
        GATE
        + """
[features.dart]
place = "yard"
name = "dart trap"
hidden = "story"
[features.lever]
place = "yard"
name = "lever"
ways.pull = { label = "Pull", success = "Clunk.", then = { open = "dart" } }
"""
    )
    game.do(Attempt(target="lever"))
    assert game.saw("opened") == []


def test_an_item_named_like_a_standard_one_keeps_its_numbers(world):
    game = world(GATE + '[items.10mm-pistol]\nname = "Old Faithful"')
    pistol = game.state.item(game.me.weapon)
    assert (pistol.name, pistol.kind) == ("Old Faithful", "weapon")
