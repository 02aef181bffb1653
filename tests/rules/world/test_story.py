"""People, their secrets, quests, triggers and endings."""

from rules.actions import Attack, Attempt, Go, Rest, Talk

TOWN = """
then = { start = "cat" }
[places.yard]
name = "Yard"
exits = [{ to = "shed" }, { to = "gate", blocked_by = "bob" }]
[places.shed]
name = "Shed"
[places.gate]
name = "Gate"
[quests.cat]
name = "The Cat"
text = "Find it."
passages = [{ when = { flags = "hairs" }, text = "Ask Ann." }]
[people.ann]
place = "yard"
name = "Ann"
side = "locals"
greeting = "Morning."
passages = [{ when = { flags = "hairs" }, text = "You again." }]
secret = { cover = "No cat.", tell = "Scratches.", truth = "She has it.", when.flags = "hairs" }
[people.ann.topics]
pay = { label = "Ask for pay", says = "Here.", then = { caps = 5 } }
cat = { label = "Ask for the cat", when.flags = "hairs", says = "Oh.", then.finish = "cat" }
[people.bob]
place = "yard"
name = "Bob"
side = "locals"
[people.bob.ways]
hire = { label = "Hire", success = "", then = { join = "bob" } }
move = { label = "Send him off", success = "", then = { send = { bob = "shed" } } }
bribe = { label = "Bribe", price = 5, opens = true, success = "" }
[people.cy]
place = "yard"
name = "Cy"
[triggers.hairs]
when = { at = "shed" }
text = "Cat hairs."
then = { set = "hairs" }
[triggers.late]
when = { after_hours = 30 }
then = { fail = "cat", end = "gone" }
[endings.gone]
name = "Gone"
text = "The cat has left."
passages = [{ when.alive = "ann", text = "Ann sighs." }, { when.dead = "ann", text = "Silence." }]
"""


def investigate(game):
    game.do(Go(to="shed"))
    game.do(Go(to="yard"))


def test_a_topic_can_be_repeated_but_has_its_effects_once(world):
    game = world(TOWN)
    game.do(Talk(person="ann", topic="pay"))
    assert game.told("said") == ["Morning.", "Here."]
    game.do(Talk(person="ann", topic="pay"))
    assert (game.told("said"), game.me.caps) == (["Here."], 55)


def test_a_topic_and_a_greeting_wait_for_their_condition(world):
    game = world(TOWN)
    game.do(Talk(person="ann", topic="cat"))
    assert [event.detail for event in game.saw("said")] == ["greeting", "nothing"]
    investigate(game)
    game.do(Talk(person="ann"))
    assert game.told("said") == ["You again."]
    assert "Ask for the cat" in [option.label for option in game.view.options]


def test_a_secret_comes_out_only_face_to_face(world):
    game = world(TOWN)
    investigate(game)
    assert game.view.place.people[0].story == "No cat. Scratches."
    assert "She has it" not in game.view.model_dump_json()
    game.do(Talk(person="ann"))
    assert game.told("said")[-1] == game.view.place.people[0].story == "She has it."


def test_a_quest_gathers_leads_and_is_rewarded_once(world):
    game = world(TOWN)
    assert [(quest.text, quest.status) for quest in game.view.quests] == [("Find it.", "open")]
    investigate(game)
    assert game.view.quests[0].text == "Find it. Ask Ann."
    game.do(Talk(person="ann", topic="cat"))
    assert len(game.saw("xp")) == 1
    game.do(Rest(hours=30))
    assert [quest.status for quest in game.view.quests] == ["finished"]


def test_a_trigger_happens_once(world):
    game = world(TOWN)
    game.do(Go(to="shed"))
    assert game.told("told") == ["Cat hairs."]
    game.do(Go(to="yard"))
    game.do(Go(to="shed"))
    assert game.told("told") == []


def test_a_deadline_fails_the_quest_and_ends_the_story(world):
    game = world(TOWN)
    game.do(Rest(hours=29))
    assert game.view.ended is None
    game.do(Rest(hours=1))
    assert (game.view.ended, game.view.quests[0].status) == ("Gone", "failed")
    assert game.told("ended") == ["The cat has left.\n\nAnn sighs."]
    assert (game.view.options, game.refused(Rest())) == ((), "ended")


def test_a_person_bars_an_exit_until_won_over_or_gone(world):
    for way in ("bribe", "move", "hire"):
        game = world(TOWN)
        assert game.refused(Go(to="gate")) == "blocked"
        game.do(Attempt(target="bob", way=way))
        game.do(Go(to="gate"))
        assert game.body("bob").place == {"bribe": "yard", "move": "shed", "hire": "gate"}[way]


def test_attacking_one_rouses_their_side_and_nobody_else(world):
    game = world(TOWN)
    game.fail(Attack(target="ann"))
    assert [game.body(name).hostile for name in ("ann", "bob", "cy")] == [True, True, False]
    assert game.refused(Talk(person="bob")) == "hostile"
    assert game.refused(Talk(person="cy")) == "in-fight"
