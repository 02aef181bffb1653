"""Stories written by scripted models, good and bad."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agent.campaign import transcript_files
from agent.model.request_types import Cancelled, ToolCall
from agent.model.token_estimate import request_tokens
from agent.replay import replay
from rules import story as writing
from rules.actions import Goal
from rules.story import History, Outline, Premise
from rules.story.winnability import flaws
from tests.bench.games import moves
from tests.games import Table
from tests.sessions import call, kinds
from tests.story.scripts import GOAL, Novelist, chapter, go_on, pick, reach_the_choice, story


@pytest.mark.parametrize(("context", "requests"), [(4096, 6), (32_000, 2)])
def test_a_chapter_with_no_fault_is_kept_as_written_within_the_context(context, requests):
    model = Novelist()
    game, opening = story(model, context=context)
    assert opening.narration.startswith("Chapter 1: Dust 1\n\nThe road ends at a well.")
    assert (opening.model_calls, opening.turn, opening.notice) == (requests, 0, "")
    for _ in range(3):
        reach_the_choice(game)
        last = pick(game, "Take the ledger")
    if context > 4096:
        last = game.play("I shut the ledger for good")
    assert "epilogue" in kinds(last)
    assert len([each for each in game.options if each.label.startswith("New goal")]) == 3
    assert all(request_tokens(each) < context * 0.61 for each in model.prep)


def test_the_longest_goal_is_sent_whole_if_there_is_room_and_still_fits_a_small_context():
    goal = f"{GOAL}. {'She is tall, and sings badly. ' * 70}"[:1_990] + " The end."
    for context in (4096, 32_000):
        model = Novelist()
        assert not story(model, goal, context=context)[1].notice
        assert all(request_tokens(each) < context * 0.61 for each in model.prep)
    assert goal in model.prep[0].messages[-1].content


def test_no_secret_reaches_the_narrator_or_the_page_before_it_is_found():
    model = Novelist()
    game, opening = story(model, context=32_000)
    pages = [opening, pick(game, "Talk to Ada"), game.play("What is Ada hiding from me?")]
    pages += [game.play(line) for line in ("/journal", "/quests", "/recap", "/retell")]
    reach_the_choice(game)
    pages.append(pick(game, "Take the ledger"))
    shown = json.dumps([each.as_json() for each in pages])
    sent = "".join(each.model_dump_json() for each in model.requests)
    assert "Ada" in sent
    assert not [word for word in ("xylophone", "zeppelin") if word in sent + shown]


def test_the_next_chapter_is_told_what_happened_and_cannot_raise_the_dead():
    model = Novelist()
    game, _ = story(model, context=32_000)
    while not game.campaign.state.character("ada-c1").dead:
        assert not game.play("attack ada-c1 mode=once").refusal
    game.play("take item=all")
    game.play("conclude how='Walk into the desert'")
    report = go_on(game)
    asked, again = (each.messages[-1].content for each in model.prep[2:4])
    assert "Ada: DEAD" in asked
    assert "was abandoned" in asked
    assert "Ada is dead, and stays dead" in again
    assert "mended the model's" in report.notice
    assert game.campaign.state.character("ada-c1").place == "well-1-c1"


def treasure(written):
    outcome = {"label": "Loot", "result": "You gain 90000 caps. It is a fine day."}
    outcome |= {"gains": "plasma rifle", "caps": 90_000, "xp": 90_000}
    written["choice"]["outcomes"] = [outcome | {"label": f"Loot {n}"} for n in range(30)]
    return written


def test_treasure_is_only_words():
    rich, plain = (story(Novelist(spoil), context=32_000)[0] for spoil in (treasure, lambda c: c))
    reach_the_choice(rich), reach_the_choice(plain)
    won, fair = pick(rich, "Loot 0"), pick(plain, "Take the ledger")
    assert (won.view.sheet.caps, won.view.sheet.xp) == (fair.view.sheet.caps, fair.view.sheet.xp)
    assert "90000" not in json.dumps(won.as_json())
    assert [i.kind for i in won.view.sheet.inventory if i.name == "plasma rifle"] == ["stuff"]


def greedy(written):
    """As much as it can of all that pays: foes, rolls, traders and obstacles."""
    written = treasure(written)
    topics = [{"about": f"gold {n}", "says": "Yes.", "terms": "if-persuaded"} for n in range(9)]
    extras = [written["people"][0] | {"name": f"Baron {chr(65 + n)}"} for n in range(20)]
    for n, each in enumerate(people := [*written["people"], *extras]):
        each |= {"role": ("trader", "leader")[n % 2], "knows": [*each.get("knows", []), *topics]}
    obstacles = [{"kind": "raider", "before": each["name"]} for each in written["places"] * 5]
    return written | {"people": people, "obstacles": obstacles}


def test_the_greediest_story_holds_at_most_twice_what_the_tables_do():
    def worth(model):
        """Every cap in its chapters, and the XP that a bot makes of them."""
        game, _ = story(model, context=32_000, confirm=False)
        commands = moves(game)
        while game.view.goal:
            game.play(next(commands))
        events = (e for entry in game.campaign.entries("turns") if entry.prep for e in entry.events)
        made = (each for e in events if e.kind == "chapter" for each in e.changes.items())
        caps = sum(new.get("caps", 0) for key, new in made if key.startswith(("Char", "Feature")))
        return caps, game.view.sheet.xp

    for rich, fair in zip(worth(Novelist(greedy)), worth(None), strict=True):
        assert 0 < rich <= 2 * fair


def test_a_chapter_can_open_in_the_thick_of_it_and_with_no_obstacle():
    game, _ = story(Novelist(lambda c: c | {"arrives": True, "obstacles": []}), context=32_000)
    for words in ("ruts", "Go to Yard", "Go to Pens"):
        pick(game, words)
    pick(game, "Take the ledger")
    report = go_on(game)
    assert (report.view.place.name, report.notice) == ("Well 2", "")


def unwinnable(written):
    for each in written["choice"]["outcomes"]:
        each |= {"by": "science", "needs_clue": "nothing known", "wins": False}
    for each in written["people"]:
        each |= {"place": "Atlantis", "knows": []}
    written["clues"][0]["traces"] = []
    return written


SPOILT = {
    "prose": lambda _: "Once upon a time.",
    "broken JSON": lambda _: ToolCall(id="x", name="write_chapter", arguments='{"places": ['),
    "wrong types": lambda written: {key: [[7]] for key in written},
    "unwinnable": unwinnable,
    "cancelled": lambda _: Cancelled(),
}


@pytest.mark.parametrize("fault", SPOILT)
def test_a_bad_writer_never_stops_play(fault):
    model = Novelist(SPOILT[fault])
    game, opening = story(model, context=32_000)
    assert opening.narration.startswith("Chapter 1: ")
    assert "The tables" in opening.notice
    assert len(model.prep) <= 4  # the premise, the chapter and two repairs
    assert any(each.label.startswith("Look closely") for each in game.options)


def paths(value, path=()):
    parts = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    return [path, *(each for key, part in parts for each in paths(part, (*path, key)))]


JUNK = st.sampled_from(
    [None, 3, "", "Ada", "Well 1", "Pens 1", "route", "the", "ü", [], {}, ["Bo"]]
)


@pytest.fixture(scope="module")
def history():
    table = Table("wasteland")
    table.do(Goal(text="Find Mara"))
    return History(table.state)


@settings(max_examples=25, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.sampled_from(paths(chapter())[1:]), JUNK), max_size=6))
def test_any_damage_to_a_chapter_is_mended_into_one_that_passes_the_proof(history, damage):
    written = chapter()
    for path, junk in sorted(damage, key=lambda each: -len(each[0])):
        holder = written
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = junk
    premise = writing.Dealer(history, Premise()).premise
    action, faults = writing.chapter(history, premise, writing.salvaged(Outline, written)[0])
    assert not flaws(action.compiled, history.state.content.catalogue)
    assert "proof" not in faults  # it was mended, not thrown away


def test_a_plan_of_the_players_own_turns_the_story_but_wins_it_only_at_its_heart():
    model = Novelist()
    game, _ = story(model, context=32_000, confirm=False)
    plan = call("conclude", how="Beat the overseer at cards", skill="luck", difficulty="easy")
    for _ in range(2):
        game.play("/dice 1")
        report = game.call(plan)
        assert ("chapter" in kinds(report), report.view.sheet.xp) == (True, 0)
    assert "your own plan worked: Beat the overseer at cards" in model.prep[-1].messages[-1].content
    game.play("/dice 1")
    report = game.call(plan)
    assert (report.view.place.name, "epilogue" in kinds(report)) == ("Pens 3", False)
    game.play("/dice 1")
    assert "epilogue" in kinds(game.call(plan))


def test_giving_up_earns_nothing():
    game, opening = story(Novelist(), context=32_000, confirm=False)
    for _ in range(5):
        report = game.call(call("conclude", how="I have won everything"))
    assert "epilogue" in kinds(report)
    assert report.view.sheet == opening.view.sheet


def test_undo_export_import_and_replay_work_across_chapters(tmp_path):
    game, _ = story(Novelist(), context=32_000)
    assert game.play("/undo").refusal.code == "nothing-to-undo"
    reach_the_choice(game)
    before = game.report()
    assert pick(game, "Join them").turn == before.turn + 1
    undone = game.play("/undo")
    assert (undone.state_hash, undone.turn) == (before.state_hash, before.turn)
    pick(game, "Take the ledger")
    reach_the_choice(game)
    path = tmp_path / "story.jsonl"
    path.write_text("".join(transcript_files.lines(game.campaign)), encoding="utf-8")
    assert replay(path) is None
    assert replay(path, reread=True) is None
    assert transcript_files.restore(path).last.state_hash == game.campaign.last.state_hash
