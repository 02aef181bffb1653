"""The pages in Chromium. Any console error fails a test."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from agent.model.settings import saved_settings
from tests.command_line import overseer
from tests.model_server import STALL, ModelServer, Raw, calls, error
from tests.sessions import HALT, MOOD
from tests.ui.web.player import MARKUP, choose, press, say, settled
from tests.ui.web.support import Pause, saved


def test_making_a_character(page, site):
    page.goto(site.url)
    press(page, "Start my story")
    page.get_by_label("Make your own").check()
    page.get_by_label("Name", exact=True).fill("Mae")
    expect(page.get_by_text("Sneak needs Agility 6.")).to_be_visible()
    expect(page.locator(".figures")).to_contain_text("33 HP")  # 15 + Strength 6 + 2 x Endurance 6
    press(page, "Lower endurance")
    expect(page.locator(".figures")).to_contain_text("31 HP")
    press(page, "Raise agility")
    for skill in ("Sneak", "Small Guns", "Repair"):
        page.get_by_role("checkbox", name=skill).check()
    expect(page.get_by_text("Fit for the wasteland.")).to_be_visible()
    press(page, "Begin")
    page.get_by_role("tab", name="Sheet").click()
    expect(page.get_by_role("complementary")).to_contain_text(re.compile("Mae31/31 HP.*Sneak1"))


def test_describing_a_character_with_no_model_plays_the_first_ready_made_one(page, site):
    page.goto(site.url)
    press(page, "Start my story")
    page.get_by_label("Someone I describe").check()
    press(page, "Begin")
    expect(page.get_by_text("Describe who you are")).to_be_visible()
    page.get_by_label("Your name, your past").fill("Maren Vale, a medic.")
    press(page, "Begin")
    expect(page.locator(".option").first).to_be_visible()
    assert site.game("juno")["sheet"]["background"] == "Maren Vale, a medic."


def test_arranging_rolled_stats(page, site):
    page.goto(f"{site.url}/#/new")
    page.get_by_label("2d6").check()
    page.get_by_label("Make your own").check()
    strength = page.get_by_label("Strength")
    best = strength.locator("option").first.inner_text()
    strength.select_option(best)
    for skill in ("guns-1", "sneak-1", "repair-1", "melee-0", "barter-0", "science-0"):
        page.locator(f"#{skill}").check()
    press(page, "Begin")
    expect(page.locator(".option").first).to_be_visible()
    assert site.game("drifter")["sheet"]["stats"]["strength"] == int(best)


def test_a_check_a_craft_and_a_fight_begun_in_the_terminal(page, site):
    overseer("play", "--json", "--campaign", "halt", "--adventure", HALT, "--seed", 1)
    page.goto(site.url)
    page.get_by_role("link", name="halt").click()
    choose(page, "Pick the lock 75%")
    page.locator(".roll summary").click()
    expect(page.locator(".roll")).to_contain_text("+8 Agility")

    say(page, "buy a plank from ruth")
    say(page, "buy nails from ruth")
    page.get_by_text("Make and mend").click()
    choose(page, "Make the baseball bat")
    expect(page.locator(".passage").last.locator(".roll")).to_contain_text("Repair")

    page.get_by_role("tabpanel").get_by_role("button", name="Go to Siding").click()
    expect(page.locator(".band", has_text="short range")).to_contain_text("Raider")
    say(page, "/dice 20 20")
    choose(page, "Shoot the raider twice")
    expect(page.locator(".round")).to_contain_text("2 actions left")
    while page.locator(".battlefield").count():
        choose(page, re.compile("^1 "))
    expect(page.locator(".passage").last).to_contain_text(re.compile("dead|fled"))
    choose(page, "Undo")
    expect(page.locator(".battlefield")).to_be_visible()

    (resumed,) = overseer("play", "--json", "--campaign", "halt").lines
    expect(page.locator(".side .vitals")).to_contain_text(f"{resumed['sheet']['hp']}/32 HP")
    press(page, "Campaign")
    with page.expect_download() as download:
        page.get_by_role("link", name="Markdown").click()
    assert "Pick the lock" in download.value.path().read_text(encoding="utf-8")


def test_a_reload_in_mid_stream(page, narrated, model):
    saved()
    pause = Pause(f"{MOOD} Then it", " drops.")
    model.script("All is quiet.", pause.reply)
    narrated.play("take the key")  # a model's first reply is held back, in case it is reasoning
    page.goto(f"{narrated.url}/#/play/halt")
    press(page, "Pick the lock")
    expect(page.locator(".arriving")).to_contain_text(MOOD)
    page.reload()
    expect(page.locator(".arriving")).to_contain_text(MOOD)
    expect(page.locator(".roll")).to_have_count(1)
    pause.released.set()
    settled(page)
    expect(page.locator(".passage").last).to_contain_text(f"{MOOD} Then it drops.")
    expect(page.locator("#announcer")).to_contain_text("Then it drops.")
    expect(page.locator(".passage")).to_have_count(3)
    assert (narrated.game()["number"], len(model.requests)) == (2, 2)


def test_stopping_a_wait_and_trying_the_model_again(page, narrated, model):
    saved()
    model.script(STALL, MOOD)
    page.goto(f"{narrated.url}/#/play/halt")
    expect(page.locator(".narrator p")).to_have_text("Narrated by scripted")
    press(page, "Pick the lock")
    assert model.hanging.wait(60)
    choose(page, "Stop waiting")
    page.reload()
    expect(page.locator(".narrator")).to_contain_text("in place of scripted. You stopped waiting")
    choose(page, "Try the model again")
    expect(page.locator(".passage").last).to_contain_text(MOOD)
    expect(page.locator(".narrator p")).to_have_text("Narrated by scripted")


def test_a_double_click_and_a_second_tab(page, site, complaints):
    saved()
    other = page.context.new_page()
    for tab in (other, page):
        tab.goto(f"{site.url}/#/play/halt")
    expect(other.locator(".passage")).to_have_count(1)
    choose(page, "Pick the lock")
    page.locator(".option").first.dispatch_event("click", {"detail": 2})  # the second of the two
    say(other, "north")
    expect(other.locator(".status")).to_contain_text("another window")
    expect(other.locator(".passage")).to_have_count(2)
    expect(other.get_by_label("What do you do?")).to_have_value("north")
    assert site.game()["number"] == 1
    assert "409" in complaints.pop()


def test_the_keyboard_alone(page, site):
    saved()
    page.goto(f"{site.url}/#/play/halt")
    expect(page.get_by_label("What do you do?")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    expect(page.locator(".option").last).to_be_focused()
    page.keyboard.press("Enter")
    settled(page)
    expect(page.get_by_label("What do you do?")).to_be_focused()
    for key in (*["Tab"] * 9, *["ArrowRight"] * 3):
        page.keyboard.press(key)
    expect(page.get_by_role("tabpanel", name="Pack")).to_contain_text("10mm pistol")
    assert site.game()["turn"] == 1


def test_markup_from_a_player_a_model_or_an_adventure_stays_text(page, narrated, model, tmp_path):
    tale = tmp_path / "marked.toml"
    text = Path(HALT).read_text(encoding="utf-8")
    for words in ("The rails end here.", "Ticket Office", "The Halt"):
        text = text.replace(words, MARKUP)
    tale.write_text(text, encoding="utf-8")
    saved(f"/remember {MARKUP}", adventure=str(tale))
    model.script(f"The wind spells {MARKUP} in the dust.")
    page.goto(f"{narrated.url}/#/play/halt")
    choose(page, "Pick the lock")
    for where in ("h1", ".prose >> nth=0", ".said >> nth=0", ".map", ".prose >> nth=-1"):
        expect(page.locator(where)).to_contain_text("<img src=x")
    expect(page.locator("main img")).to_have_count(0)


def test_another_sites_page_gets_nothing(page, site, complaints):
    saved()
    with ModelServer() as other:
        other.models = Raw("<title>Another site</title>", kind="text/html")
        page.goto(other.url)
        attempt = "([url, init]) => fetch(url, init).then(r => r.text(), () => '')"
        game, line = f"{site.url}/api/games/halt", json.dumps({"line": "north", "after": 0})
        posted = {"method": "POST", "body": line}
        as_json = {"headers": {"Content-Type": "application/json"}}
        assert page.evaluate(attempt, [game, {}]) == ""
        for init in (posted | as_json, posted | {"mode": "no-cors"}):
            assert page.evaluate(attempt, [f"{game}/turns", init]) == ""
    assert site.game()["number"] == 0
    page.close()
    complaints.clear()


def test_setting_up_a_model(page, site, model):
    model.script(error(401), calls(("go", {"place": "barn"})), "You reach the barn.")
    page.goto(f"{site.url}/#/model")
    page.get_by_label("Server address").fill(model.url)
    page.get_by_label("API key").fill("sk-a-scripted-key")
    for name, words in (("Save", "No model is chosen"), ("Find models", "1 model")):
        press(page, name)
        expect(page.locator("form .status")).to_contain_text(words)
    press(page, "Test")
    expect(page.locator("form .status")).to_contain_text("refused the key")
    expect(page.locator("form .status")).not_to_contain_text(re.compile("OPENAI|overseer setup"))
    model.pages["/props"] = {"default_generation_settings": {"n_ctx": 8192}}
    for name, words in (("Test", "All is well"), ("Save", "Saved")):
        press(page, name)
        expect(page.locator("form .status")).to_contain_text(words)
    assert saved_settings() == model.settings(api_key="sk-a-scripted-key", context=8192)
    expect(page.get_by_label("API key")).to_have_value("")


def test_a_ruling_leads_to_its_rule(page, site):
    page.goto(f"{site.url}/#/desk")
    page.get_by_label("Question").fill("per 6 agi 7, easy lock, chances?")
    press(page, "Ask")
    expect(page.locator(".verdict")).to_contain_text("13/20")
    expect(page.locator(".histogram [data-passes]")).to_have_count(13)
    page.locator(".citations a").first.click()
    expect(page.locator("[data-cited]")).to_contain_text(re.compile("lock", re.I))
    expect(page.locator("[data-cited]")).to_be_in_viewport()


def test_every_page_passes_axe_and_fits_a_phone(page, site, audit):
    saved("pick the lock", "east", "attack")
    for line in ("add juno", "foe raider", "roll d20", "fight"):
        overseer("table", line)
    visits = {
        "": (None, ".card"),
        "new": ("#who-own", ".stat-row"),
        "model": (None, "form"),
        "desk": (".quiet", ".histogram"),
        "forecast": (".primary", ".bars"),
        "tables": (None, ".card"),
        "table/table": (None, ".seat"),
        "play/halt": (".roll summary", ".battlefield"),
    }
    for address, (to_click, awaited) in visits.items():
        last_heading = page.query_selector("main h1")
        page.goto(f"{site.url}/#/{address}")
        if last_heading:  # the last page stays until the next is ready, and may match as well
            last_heading.wait_for_element_state("hidden")
        if to_click:
            page.locator(to_click).first.click()
        expect(page.locator(awaited).first).to_be_visible()
        audit(colours=True)
    for tab in page.get_by_role("tab").all()[1:]:
        tab.click()
        audit(".side")
    page.goto(f"{site.url}/#/rulebook")
    page.get_by_label("Find").fill("bleed")  # axe takes seconds over the whole book
    audit()


def test_reduced_motion_stills_the_page(page, site):
    page.goto(site.url)
    link = page.get_by_role("link", name="Your own adventure file")
    expect(link).to_have_css("transition-duration", "0s")
    page.emulate_media(reduced_motion="no-preference")
    expect(link).not_to_have_css("transition-duration", "0s")
