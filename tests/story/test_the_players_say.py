"""What the player decides of their own story: its next chapter, its names, its last plan."""

from fractions import Fraction

import pytest

from agent.campaign import transcript_files
from agent.narrate.rolls_and_changes import story_roll_line
from agent.replay import replay
from rules import engine
from rules.actions import Conclude
from tests.sessions import call, kinds, session
from tests.story import scripts
from tests.story.scripts import Novelist, go_on, pick, reach_the_choice, story

LINE = "We ride for the salt lake, and I wave my hat at the ferryman"


def at_a_chapters_end(model, **settings):
    game, _ = story(model, **{"context": 32_000} | settings)
    reach_the_choice(game)
    return game, pick(game, "Take the ledger")


def test_the_next_chapter_is_written_from_the_next_line_which_is_then_played_in_it(tmp_path):
    model = Novelist(lambda written: written | {"arrives": True})
    game, ended = at_a_chapters_end(model)
    assert "chapter" not in kinds(ended)
    for line in ("/sheet", "/retell", "/length short", "/note Mara hates salt"):
        assert "chapter" not in kinds(game.play(line))
    assert "chapter" not in kinds(game.opening())

    model.replies += [call("improvise", what="Wave", difficulty="trivial"), "He waves back."]
    report = game.play(LINE)
    assert LINE in model.prep[-1].messages[-1].content
    assert report.narration == "Chapter 2: Dust 2\n\nHe waves back."
    assert "Notes for that: The road ends at a well." in model.requests[-1].model_dump_json()
    assert kinds(report).index("arrived") < kinds(report).index("improvised")
    assert (report.turn, report.model_calls) == (ended.turn + 1, 3)

    path = tmp_path / "story.jsonl"
    path.write_text("".join(transcript_files.lines(game.campaign)), encoding="utf-8")
    assert (replay(path), replay(path, reread=True)) == (None, None)
    assert [game.play("/undo").view.chapter for _ in range(2)] == ["chapter-2", "chapter-1"]


def test_an_opening_waits_for_the_first_line_that_the_narrator_tells():
    game, _ = at_a_chapters_end(model := Novelist(lambda written: written | {"arrives": True}))
    assert "Chapter 2" in game.play("inventory please").narration
    pick(game, "ruts")
    assert "Notes for that: The road ends" in model.requests[-1].model_dump_json()


def test_an_option_of_the_old_scene_is_played_before_the_next_chapter():
    game, _ = at_a_chapters_end(Novelist())
    told = kinds(pick(game, "Talk to Cy"))
    assert told.index("said") < told.index("chapter")


def test_a_small_model_does_not_wait():
    assert "chapter" in kinds(at_a_chapters_end(Novelist(), context=4096)[1])


def test_a_name_that_the_player_gives_lasts_and_the_old_one_still_answers():
    model = Novelist()
    game, _ = story(model, context=32_000)
    assert game.call(call("rename", person="Ada", name="Juno")).refusal.code == "name-taken"
    assert game.call(call("rename", person="Voss", name="Bob")).refusal.code == "not-here"
    report = game.call(call("rename", person="Ada", name="Pancake"))
    assert [each.name for each in report.view.place.people] == ["Pancake"]
    assert not game.call(call("talk", person="Ada")).refusal
    game.call(call("conclude", how="Walk into the desert"))
    assert "- Pancake: " in model.prep[-1].messages[-1].content


def test_renaming_the_one_sought_renames_them_in_the_premise():
    def with_mara(written):
        written["people"][0]["name"] = "Mara"
        return written

    model = Novelist(with_mara)
    game, _ = story(model, context=32_000)
    game.call(call("rename", person="Mara", name="Wren"))
    game.call(call("conclude", how="Walk into the desert"))
    assert "Sought: Wren." in model.prep[-1].messages[-1].content


def test_a_failed_plan_cannot_be_repeated_and_its_skill_is_a_step_harder():
    game, _ = story(Novelist(), context=32_000, confirm=False)

    def plan(how):
        action = Conclude(how=how, skill="notice", difficulty="easy")
        return engine.plan(game.campaign.state, game.actor, action, caller="model")

    first = plan("Spot the way in").check.chance
    game.play("/dice 20")
    game.call(call("conclude", how="Spot the way in", skill="notice", difficulty="easy"))
    assert plan("Spot the way in!").code == "already-tried"
    assert Fraction(0) < plan("Watch the sentries change").check.chance < first


def test_a_roll_shows_its_reason_unless_the_engine_made_it_harder():
    def shown(*win):
        game, _ = story(Novelist(), context=32_000, confirm=False)
        ruling = {"skill": "notice", "difficulty": "easy", "why": "you watched her all day"}
        events = game.call(call("improvise", what="Time it", win=[*win], **ruling)).events
        return story_roll_line(*events[:2])

    assert "Notice (you watched her all day), d20" in shown("fact: She naps at noon")
    assert "watched" not in shown("hurt Ada: serious")


def test_what_only_the_narrator_has_told_of_can_be_looked_at_and_taken():
    model = Novelist()
    game, _ = story(model, context=32_000)
    model.replies.append(call("answer", text=(seen := "A green bag hangs here.\nExits: a yard.")))
    assert game.play("look").narration == seen
    model.replies.append(call("improvise", what="Take it", difficulty="trivial", win=["get: mail"]))
    report = game.play("take green bag")
    assert "mail" in [each.name for each in report.view.sheet.inventory]


def test_a_new_idea_that_shares_a_failed_stake_is_told_which_to_drop():
    game, _ = story(Novelist(), context=32_000, confirm=False)
    ruling = {"what": "Charm her", "skill": "barter", "difficulty": "easy"}
    game.play("/dice 20")
    game.call(call("improvise", win=["befriend Ada"], **ruling))
    refusal = game.call(call("improvise", win=["befriend Ada", "clock"], **ruling)).refusal
    assert refusal.choices[0].startswith("the same, less the stake that Ada")
    assert not game.call(call("improvise", win=["clock"], **ruling)).refusal


def test_an_answer_sent_beside_a_note_is_not_lost_to_a_sentence_of_mood():
    model = Novelist()
    game, _ = story(model, context=32_000)
    model.replies.append([call("note", text="Mara is left-handed."), call("answer", text="Yes.")])
    game.play("Mara is left-handed, so is this her writing?")
    assert "NARRATE in " in model.requests[-1].messages[-1].content


@pytest.mark.parametrize(
    ("die", "price", "result"),
    [
        (14, "Ada sees you", ("won", "")),  # Juno's Notice is 14
        (15, "Ada sees you", ("won", "Ada sees you.")),
        (18, "Ada sees you", ("won", "Ada sees you.")),
        (19, "Ada sees you", ("lost", "")),
        (15, "", ("lost", "")),
    ],
)
def test_a_roll_that_only_just_fails_works_if_a_price_was_named(die, price, result):
    game, _ = story(Novelist(), context=32_000, confirm=False)
    game.play(f"/dice {die}")
    stakes = {"win": ["fact: Won"], "lose": ["fact: Lost"], "price": price}
    report = game.call(call("improvise", what="Spy", skill="notice", difficulty="easy", **stakes))
    outcome, paid = result
    assert set(report.view.facts) == {f"{outcome.title()}.", paid} - {""}
    assert ("at a price" in story_roll_line(*report.events[:2])) == bool(paid)
    assert ("at a price" in game.play("/why").narration) == bool(paid)


@pytest.mark.parametrize(
    ("die", "words", "signs"),
    [(14, "success.", "✓"), (15, "success, at a price.", "≈ Te ve."), (19, "failure.", "✗")],
)
def test_a_roll_can_be_shown_with_no_figures_or_with_no_english(die, words, signs):
    game, _ = story(Novelist(), context=32_000, confirm=False)
    game.play(f"/dice {die}")
    ruling = {"what": "Espía", "skill": "notice", "difficulty": "easy", "price": "Te ve"}
    roll, result = game.call(call("improvise", **ruling)).events[:2]
    assert story_roll_line(roll, result, "words") == f"Espía: {words}"
    assert story_roll_line(roll, result, "signs") == f"Espía · d20 [{die}] (≤ 14) {signs}"


def test_a_near_miss_is_no_help_to_a_long_shot_or_outside_a_story_or_at_the_players_word():
    def passed(game, die, skill):
        game.play(f"/dice {die}")
        ruling = {"what": "Try", "skill": skill, "difficulty": "easy", "price": "It hurts"}
        return game.call(call("improvise", **ruling)).events[1].passed

    game, _ = story(Novelist(), context=32_000, confirm=False)
    assert not passed(game, 4, "speech")  # Juno needs 2 or 3
    assert (passed(game, 19, "dodge"), passed(game, 20, "dodge")) == (True, False)  # she needs 16
    assert not passed(session(None, "the-last-pump", confirm=False), 15, "notice")
    assert game.play("conclude how=Win skill=notice price=Nothing").refusal.code == "not-allowed"


def test_a_near_miss_ends_a_chapter_at_its_price():
    game, _ = story(model := Novelist(), context=32_000, confirm=False)
    game.play("/dice 17")
    plan = {"how": "Spot the way", "skill": "notice", "difficulty": "easy", "price": "Bo is taken"}
    assert "chapter" in kinds(game.call(call("conclude", **plan)))
    assert "Known: Bo is taken." in model.prep[-1].messages[-1].content


def test_near_death_a_danger_is_asked_about_however_plainly_it_was_chosen():
    model = Novelist()
    game, _ = story(model, context=32_000)
    leap = {"what": "Leap the well", "skill": "climb", "difficulty": "easy", "sure": True}
    while not any(each.command == "yes" for each in game.options):
        assert 3 * game.view.sheet.hp > game.view.sheet.max_hp - 15  # at most one wound below
        game.play("/dice 20")
        model.replies.append(call("improvise", lose=["hurt me"], **leap))
        game.play("I take a run at the well and leap it, whatever comes")
    assert 0 < 3 * game.view.sheet.hp <= game.view.sheet.max_hp


@pytest.mark.parametrize(("kind", "ends"), [("build", True), ("recover", False)])
def test_a_goal_with_no_one_place_can_be_won_wherever_they_are(monkeypatch, kind, ends):
    for key, value in {"kind": kind, "sought": "the inn", "sought_is_person": False}.items():
        monkeypatch.setitem(scripts.PREMISE, key, value)
    game, _ = story(Novelist(), context=32_000, confirm=False)
    for _ in range(3):
        game.play("/dice 1")
        report = game.call(call("conclude", how="Hold a supper", skill="luck", difficulty="easy"))
    assert ("epilogue" in kinds(report)) == ends


def test_a_storys_own_rules_are_shown_once_and_kept_before_its_narrator(monkeypatch):
    rules = ["Noise 0/6: a shot adds 1.", "Each win pays 500 caps.", "Torches 3: one a cave."]
    monkeypatch.setitem(scripts.PREMISE, "table_rules", rules[::2])
    game, opening = story(model := Novelist(), context=32_000)
    assert opening.narration.startswith(f"Chapter 1: Dust 1\n\n- {rules[0]}\n- {rules[2]}\n\nThe")
    reach_the_choice(game)
    pick(game, "Take the ledger")
    assert "Noise" not in go_on(game).narration
    assert f"Table rules: {rules[0]}" in model.requests[-1].model_dump_json()

    monkeypatch.setitem(scripts.PREMISE, "table_rules", [*rules, f"Guilt 0/3: {scripts.SECRET}"])
    assert story(Novelist(), context=32_000)[1].view.table_rules == (rules[0], rules[2])


@pytest.mark.parametrize(("few_people", "mended"), [(True, False), (False, True)])
def test_someone_who_wants_solitude_may_have_a_chapter_of_one_person(
    monkeypatch, few_people, mended
):
    def lonely(written):
        route = written["clues"][0]
        route["traces"].append(route["traces"][0] | {"thing": "map"})
        return written | {"people": written["people"][:1]}

    monkeypatch.setitem(scripts.PREMISE, "few_people", few_people)
    assert ("mended" in story(Novelist(lonely), context=32_000)[1].notice) == mended


def test_a_promise_that_was_only_noted_can_be_kept():
    game, _ = story(Novelist(), context=32_000)
    game.call(call("note", text="Juno will mend her roof.", about="Ada", promise=True))
    report = game.call(call("improvise", what="Mend it", difficulty="trivial", win=["keep Ada"]))
    assert report.view.place.people[0].facts == (
        "A promise that was kept: Juno will mend her roof.",
    )
