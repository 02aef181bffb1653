"""All that a player can do with no terminal, on a desktop and on a phone. Replies are scripted."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from agent.campaign import saved_campaigns
from rules.engine import Story
from tests.command_line import overseer
from tests.model_server import STALL, ModelServer, calls
from tests.provider_profiles import PROFILES
from tests.sessions import HALT, MOOD, UNFORESEEN, call, session
from tests.story.scripts import GOAL, Novelist, chapter, go_on, pick, reach_the_choice
from tests.ui.web.player import MARKUP, choose, open_panel, press, say, settled, upload
from tests.ui.web.support import saved


@pytest.fixture(autouse=True, params=[(1280, 800), (360, 740)], ids=["desktop", "phone"])
def size(page, request):
    page.set_viewport_size(dict(zip(("width", "height"), request.param, strict=True)))


def in_dialog(page, name):
    page.get_by_role("dialog").get_by_role("button", name=name).click()


def names():
    return {each.name for each in saved_campaigns.listings()}


def test_branching_renaming_deleting_and_importing(page, site, audit, tmp_path):
    saved("take the key", "north")
    before = overseer("export", "halt").out
    page.goto(f"{site.url}/#/play/halt")
    press(page, "Branch from turn 1")
    audit("dialog")
    in_dialog(page, "Branch")
    expect(page).to_have_url(re.compile("halt-branch$"))
    expect(page.locator(".where")).to_contain_text("Platform")
    assert overseer("export", "halt").out == before

    press(page, "Campaign")
    in_dialog(page, "Rename")
    page.get_by_label("New name").fill("Other Way")
    in_dialog(page, "Rename")
    expect(page).to_have_url(re.compile("other-way$"))

    page.get_by_role("link", name="Play").click()
    for answer, left in (("Cancel", {"halt", "other-way"}), ("Delete for good", {"other-way"})):
        press(page, "Manage halt")
        in_dialog(page, "Delete")
        in_dialog(page, answer)
        expect(page.locator(".save")).to_have_count(len(left))
        assert names() == left

    (transcript := tmp_path / "halt.jsonl").write_text(before, encoding="utf-8")
    upload(page, "Import a transcript", transcript)
    expect(page.locator(".where")).to_contain_text("Ticket Office")


def test_a_form_loses_nothing_and_a_game_starts_from_files(page, site, complaints, tmp_path):
    saved()
    tale, sheet = tmp_path / "tale.toml", tmp_path / "mae.toml"
    sheet.write_text(overseer("export", "halt", "--format", "character").out.replace("Juno", "Mae"))
    page.goto(site.url)
    page.get_by_label("What are you after?").fill("Find Mara")
    press(page, "Start my story")
    page.get_by_label("2d6").check()
    page.get_by_label("Make your own").check()
    strength = page.get_by_label("Strength")
    strength.select_option(best := strength.locator("option").first.inner_text())
    page.get_by_text("House rules").click()
    page.get_by_label("when you would die").select_option(
        label="You wake later, robbed, and play on"
    )
    page.get_by_role("link", name="Model").click()
    page.go_back()
    page.reload()
    expect(page.get_by_label("What are you after?")).to_have_value("Find Mara")
    expect(page.get_by_label("when you would die")).to_have_value("left-for-dead")
    expect(strength).to_have_value(best)

    page.get_by_label("An adventure file").check()
    tale.write_text("title = 'No places'")
    upload(page, "Choose an adventure file", tale)
    expect(page.locator("[data-tone=bad]")).to_contain_text("tale.toml")
    assert "400" in complaints.pop()
    tale.write_text(Path(HALT).read_text(encoding="utf-8").replace("The Halt", MARKUP))
    upload(page, "Choose an adventure file", tale)
    expect(page.get_by_text(f"{MARKUP} is ready")).to_be_visible()
    page.get_by_label("From a file").check()
    upload(page, "Choose a character file", sheet)
    expect(page.get_by_text("Mae is ready")).to_be_visible()
    (world := tmp_path / "world.md").write_text(f"# Iron Tithe\n\nSlavers. {MARKUP}")
    page.get_by_text("from lore files").click()
    upload(page, "Add a lore file", world)
    expect(page.get_by_text("1 entry: Iron Tithe")).to_be_visible()
    press(page, "Begin")
    open_panel(page, "Memory").get_by_label("Look something up").fill("iron tithe")
    choose(page, re.compile("^Look$"))
    expect(page.locator(".aside")).to_contain_text("Slavers.")
    expect(page.locator("h1.tape")).to_have_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)
    assert "mae" in names()


def test_the_pack_the_oracle_memory_and_the_options(page, site):
    saved("talk to ruth")
    page.goto(f"{site.url}/#/play/halt")
    shown = page.locator(".option:visible .number")
    expect(shown.first).to_be_visible()
    assert shown.all_inner_texts() == [str(n + 1) for n in range(shown.count())]
    assert shown.count() <= 9
    rope = page.locator(".option", has_text="rope")
    expect(rope).to_be_hidden()
    page.get_by_text(re.compile(r"^Trade \(")).click()
    say(page, rope.locator(".number").inner_text())

    last = page.locator(".passage").last
    for control, said in (
        ("Drop: rope", "Drop the rope"),
        ("Drop: vault suit", "Drop the vault suit"),
    ):
        open_panel(page, "Pack")
        choose(page, control)
        expect(last.locator(".said")).to_have_text(said)
    say(page, "take the vault suit")
    open_panel(page, "Pack")
    choose(page, "Wear: vault suit")
    expect(open_panel(page, "Pack").get_by_role("button", name="Wear: vault suit")).to_have_count(0)
    choose(page, "Use: first aid kit")
    expect(last).to_contain_text("would do no good")

    open_panel(page, "Oracle").get_by_role("textbox").fill("Is it snowing?")
    choose(page, re.compile("^Ask$"))
    expect(open_panel(page, "Oracle")).to_contain_text(re.compile(r"snowing\? (Yes|No)"))
    open_panel(page, "Memory").get_by_role("textbox").fill("I owe Ruth a favour")
    choose(page, "Note")
    open_panel(page, "Memory")
    choose(page, "Forget: I owe Ruth")
    expect(open_panel(page, "Memory").get_by_role("listitem")).to_have_count(1)


def test_a_clue_is_shown_and_a_companion_takes_orders(page, site, audit):
    saved(
        "go to=weigh-house",
        "attempt outline way=study",
        "go to=square",
        adventure="short-weight",
        name="case",
    )
    page.goto(f"{site.url}/#/play/case")
    expect(open_panel(page, "Journal")).to_contain_text("Garnet died curled up")
    open_panel(page, "People")
    press(page, "Show: ")
    in_dialog(page, "Gouges in the floor")
    settled(page)
    expect(page.locator(".said").last).to_contain_text("gouges")
    expect(open_panel(page, "Journal").get_by_role("heading", name="People")).to_be_visible()
    audit(".side")

    saved("go to=market", adventure="the-last-pump")
    page.goto(f"{site.url}/#/play/halt")
    expect(page).to_have_title(re.compile("The Last Pump"))
    for order in ("Ask along: Wick", "Stay back: Wick"):
        open_panel(page, "People")
        choose(page, order)
    expect(open_panel(page, "People")).to_contain_text("staying back")


def test_the_journal_holds_deals_factions_and_signs(page, site, audit):
    name = "crossing"
    game = session(Novelist(), "wasteland", name=name, story=Story(goal=GOAL), context=32_000)
    game.opening()
    reach_the_choice(game)
    pick(game, "Take the ledger")
    go_on(game)
    pick(game, "Go to Well 2")
    game.play("rest hours=2")
    promise = {"difficulty": "trivial", "offer": ["promise Ada: bring coal"]}
    game.play("/dice 1")
    assert not game.call(call("improvise", what="Give my word", **promise)).refusal
    game.campaign.close()
    page.goto(f"{site.url}/#/play/{name}")
    for words in ("bring coal", "Carters", "Bells."):
        expect(open_panel(page, "Journal")).to_contain_text(words)
    audit(".side")


def test_the_next_chapter_waits_for_the_player(page, running, model, audit):
    game = session(Novelist(), "wasteland", name="tithe", story=Story(goal=GOAL), context=32_000)
    game.opening()
    reach_the_choice(game)
    pick(game, "Take the ledger")
    game.play("/dice 15")  # one more than Juno's Notice
    game.campaign.close()
    spy = {"what": "Spy", "skill": "notice", "difficulty": "easy", "price": "Ada sees you"}
    model.script(calls(("write_chapter", chapter(2))), calls(("improvise", spy)), MOOD)
    page.goto(f"{running.restart(model.settings(context=32_000)).url}/#/play/tithe")
    expect(page.get_by_text("goes on from whatever you do next")).to_be_visible()
    audit()
    choose(page, "Go on")
    expect(page.get_by_role("heading", name="Chapter 2")).to_be_visible()
    expect(page.locator(".roll").last).to_contain_text("At a price")


def test_a_goal_becomes_a_story_whose_writing_can_be_stopped(page, narrated, model, audit):
    model.script(STALL)
    page.goto(narrated.url)
    press(page, "Find my sister Mara")
    press(page, "Start my story")
    press(page, "Begin")
    assert model.hanging.wait(60)
    page.reload()
    expect(page.locator(".progress [data-tone=waiting]")).not_to_be_empty()
    choose(page, "Stop waiting")
    expect(page.get_by_role("heading", name="Chapter 1")).to_be_in_viewport()
    expect(page.locator(".log")).to_contain_text("Mara")
    expect(open_panel(page, "Journal")).to_contain_text("Find my sister Mara")
    audit()
    assert len(model.requests) == 1
    assert "\n# Chapter 1" in overseer("export", "juno", "--format", "markdown").out


def test_reading_back_and_searching(page, site, audit):
    saved("take the key", *["north", "south"] * 42)
    page.goto(f"{site.url}/#/play/halt")
    expect(page.locator(".passage")).to_have_count(40)
    press(page, re.compile("^Search$"))
    page.get_by_label("Words to find").fill("TAKE  key")
    in_dialog(page, "Find")
    expect(page.locator(".found")).to_have_count(1)
    audit("dialog")
    in_dialog(page, "Turn 1")
    expect(page.locator(".pointed-out")).to_contain_text("take the key")
    expect(page.locator(".pointed-out")).to_be_in_viewport()
    press(page, "Earlier turns")
    expect(page.locator(".passage")).to_have_count(86)
    expect(page.locator(".gap")).to_have_count(0)


def test_a_game_with_a_strict_server_keeps_the_telling_that_the_player_chose(page, running, audit):
    saved()
    juggle = calls(("improvise", {"what": "juggle", "difficulty": "trivial"}))
    with ModelServer(juggle, MOOD, "Dust settles.", profile=PROFILES["Mistral"]) as server:
        page.goto(f"{running.restart(server.settings()).url}/#/play/halt")
        say(page, UNFORESEEN)
        prose = page.locator(".passage .prose").last
        expect(prose).to_contain_text(MOOD)
        press(page, "Edit")
        page.get_by_label("with a note").press_sequentially("drier\n")
        expect(prose).to_contain_text("Dust settles.")
        settled(page)
        assert "drier" in str(server.requests[-1])
        press(page, "Edit")
        audit("dialog")
        in_dialog(page, "Go back to telling 1")
        expect(prose).to_contain_text(MOOD)
        press(page, "Edit")
        page.get_by_label("In your own words").fill(f"Three oranges.\n\n{MARKUP}")
        in_dialog(page, "Keep")
        expect(prose.locator("p")).to_have_text(["Three oranges.", MARKUP])
        server.script(MOOD, "Rien.")
        choose(page, "Go to Ticket Office")
        remembered = str(server.requests[-1])
        press(page, "Style")
        page.get_by_role("textbox", name="Language").fill("French")
        choose(page, "Set the language")
        expect(prose).to_contain_text("Rien.")
    assert not server.refusals and "French" in str(server.requests[-1])
    assert "Three oranges." in remembered and "Dust settles." not in remembered
