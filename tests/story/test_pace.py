"""How a capable model is helped to tell a story at a player's pace. Its replies are scripted."""

from fractions import Fraction

from agent.solo.new_campaign import new_header
from rules import content, engine
from rules.actions import Improvise
from rules.engine import Story
from tests.sessions import call, kinds
from tests.story.scripts import Novelist, go_on, pick, reach_the_choice, story


def paces(model):
    sent = (each.content for request in model.requests for each in request.messages[1:])
    lines = (line for text in sent for line in text.splitlines())
    return list(dict.fromkeys(line for line in lines if line.startswith("Pace: ")))


def before_the_last_chapter(model):
    game, _ = story(model, context=32_000)
    for _ in range(2):
        reach_the_choice(game)
        pick(game, "Take the ledger")
        go_on(game)
    return game


def at_the_last_choice(model):
    reach_the_choice(game := before_the_last_chapter(model))
    return game


def test_the_narrator_is_told_when_a_chapter_is_ripe_and_the_count_starts_again():
    model = Novelist()
    game, _ = story(model, context=32_000)
    reach_the_choice(game)  # four turns
    assert [line.split(",")[0].split(".")[0] for line in paces(model)] == [
        "Pace: It has only begun",
        "Pace: It is too soon to end it",
    ]
    pick(game, "Talk to Cy")
    assert "ripe" in paces(model)[-1]
    pick(game, "Take the ledger")
    model.requests.clear()
    go_on(game)
    assert "only begun" in paces(model)[0]


def test_the_player_has_the_last_word_before_the_epilogue():
    game = at_the_last_choice(Novelist())
    assert "last word" in pick(game, "Take the ledger").notice
    for line in ("/sheet", "/retell"):
        assert "epilogue" not in kinds(game.play(line))
    assert "epilogue" not in kinds(game.opening())
    assert "epilogue" in kinds(game.play("I tell Mara that I am sorry"))


def test_an_epilogue_keeps_the_players_own_threads_and_leaves_out_the_unnamed():
    class Closer(Novelist):
        def next_reply(self, request):
            if request.tools and request.tools[0].name == "write_epilogue":
                fates = [{"name": "the mule", "text": "The mule retires."}]
                return call("write_epilogue", fates=fates, closing="You sleep.")
            return super().next_reply(request)

    game = at_the_last_choice(Closer())
    pick(game, "Take the ledger")
    epilogue = game.play("I go home").narration.partition("Epilogue")[2]
    assert "The mule retires." in epilogue
    assert "Ada" in epilogue  # the opening named her
    assert "Voss" not in epilogue  # he was there, but the narrator never said so


def test_a_place_that_a_fate_names_in_passing_gets_no_line_of_its_own():
    def epilogue(text):
        class Closer(Novelist):
            def next_reply(self, request):
                if request.tools and request.tools[0].name == "write_epilogue":
                    fates = [{"name": "Ada", "text": text}]
                    return call("write_epilogue", fates=fates, closing="You sleep.")
                return super().next_reply(request)

        game = at_the_last_choice(Closer())
        pick(game, "Take the ledger")
        return game.play("I go home").narration.partition("Epilogue")[2]

    assert epilogue("Ada grows old.").count("Well 1") == 1
    assert epilogue("Ada grows old at Well 1.").count("Well 1") == 1


def test_a_long_road_takes_days_and_does_not_fill_the_clock():
    def far(written):
        written["places"][1]["distance"] = "days"
        return written

    game, _ = story(Novelist(far), context=32_000)
    report = pick(game, "Go to Yard")
    assert report.view.clock.startswith("Day 3")
    assert "The buyers come." not in [each.text for each in report.events]


def test_a_writer_may_have_a_clock_fill_slowly_and_bring_no_ambush():
    def after_a_day(**clock):
        model = Novelist(lambda written: written | {"clock": written["clock"] | clock})
        game, _ = story(model, context=32_000)
        told = [each.text for each in game.play("rest hours=12").events]
        return "The buyers come." in told, "guard-c1" in game.campaign.state.site(
            "gate-1-c1"
        ).characters

    assert after_a_day() == (True, True)
    assert after_a_day(ambush=False) == (True, False)
    assert after_a_day(takes="days") == (False, False)


def test_a_danger_plainly_chosen_is_not_asked_about_again_but_a_long_shot_is():
    def asked(**ruling):
        model = Novelist()
        game, _ = story(model, context=32_000)
        model.replies.append(call("improvise", what="Leap the well", lose=["fight Ada"], **ruling))
        game.play("I take a run at the well and leap it, whatever comes")
        return any(each.command == "yes" for each in game.options)

    assert asked(skill="climb", difficulty="easy")
    assert not asked(skill="climb", difficulty="easy", sure=True)
    assert asked(skill="speech", sure=True)  # Juno has a chance of 10%


def test_a_capable_model_may_mend_a_refused_step_after_others_were_done():
    model = Novelist()
    game, _ = story(model, context=32_000)
    wave = call("improvise", what="Wave", difficulty="trivial")
    model.replies += [[wave, call("go", to="Nowhere")], call("go", to="Yard 1")]
    report = game.play("I wave my hat about, and then wander off to yonder stockyard")
    assert (report.view.place.name, report.refusal) == ("Yard 1", None)
    assert kinds(report).count("improvised") == 1


def test_the_narrator_may_bring_on_a_passer_by_but_not_a_corpse():
    def withheld(prose):
        model = Novelist()
        game, _ = story(model, context=32_000)
        while not game.campaign.state.character("ada-c1").dead:
            game.play("attack ada-c1 mode=once")
        model.replies.append(prose)
        pick(game, "ruts")
        return game.campaign.last.withheld

    assert not withheld("The ruts run north. Hetty nods at you from her cart.")
    assert withheld("The ruts run north. Ada nods at you.") == "Ada is dead."


def test_prepared_endings_are_kept_from_the_narrator_until_a_chapter_runs_long():
    model = Novelist()
    game, _ = story(model, context=32_000)
    reach_the_choice(game)

    def sent():
        return "".join(each.content for each in model.requests[-1].messages)

    assert "Take the ledger" not in sent()
    for command in ("drop first-aid-kit", "take first-aid-kit") * 2:
        game.play(command)
    assert "Take the ledger" in sent()


def test_someone_from_the_story_can_walk_in_unless_they_are_dead_or_sought():
    pick(game := before_the_last_chapter(Novelist()), "Go to Well 3")
    game.call(call("introduce", kind="person", name="Voss", text="He rides up."))
    assert "Voss" in [each.name for each in game.view.place.people]
    mara = game.call(call("introduce", kind="person", name="Mara", text="She walks out."))
    assert mara.refusal.code == "name-taken"
    while not game.campaign.state.character("voss-c3").dead:
        game.play("attack voss-c3")
    pick(game, "Go to Yard 3")
    voss = game.call(call("introduce", kind="person", name="Voss", text="He rides up."))
    assert voss.refusal.code == "name-taken"


def test_when_a_capable_model_runs_out_of_readings_the_parser_adds_no_guess():
    model = Novelist()
    game, _ = story(model, context=32_000)
    places = ("Yard 1", "Well 1", "Yard 1")
    model.replies += [call("go", to=each, then="I shoot the nearest of them") for each in places]
    report = game.play("I pace to and fro like a caged thing, and then make my feelings known")
    assert kinds(report).count("arrived") == 3
    assert "attacked" not in kinds(report)
    assert not [each for each in game.options if each.group == "answer"]


def test_a_backstory_replaces_a_ready_made_past_but_not_the_players_own():
    juno, wishes = content.character("juno", "special"), Story(backstory="I was a lineman.")
    own = juno.model_copy(update={"background": "A beekeeper."})
    pasts = [new_header([each], story=wishes).party[0].background for each in (juno, own)]
    assert pasts == ["I was a lineman.", "A beekeeper."]


def test_what_someone_holds_back_is_drawn_out_at_the_skills_own_odds():
    def guarded(written):
        held = {"about": "the mule", "says": '"I ate it."', "terms": "if-persuaded"}
        written["people"][0]["knows"] = [*written["people"][0].get("knows", ()), held]
        return written

    game, _ = story(Novelist(guarded), context=32_000)
    ruling = Improvise(
        what="Watch her", skill="notice", difficulty="easy", win=["learn Ada: the mule"]
    )
    plan = engine.plan(game.campaign.state, game.actor, ruling, caller="model")
    assert plan.check.chance == Fraction(14, 20)  # twice Juno's Perception, where Speech gives 2
