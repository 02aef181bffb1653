"""The desk in a real browser. Every model reply here is scripted."""

from functools import partial

from playwright.sync_api import expect

from agent.ui.web.routes import desk
from tests.model_server import calls
from tests.ui.web.support import Pause, saved


def ask(page, question):
    page.get_by_label("Question").fill(question)
    page.get_by_role("button", name="Ask", exact=True).click()
    card = page.locator(".ruling").first
    expect(card.get_by_role("heading")).to_have_text(question)
    return card


def test_a_reading_is_corrected_and_followed_up(page, site, audit):
    page.goto(f"{site.url}/#/desk")
    card = ask(page, "Per 6 Agi 7, easy lock in the dark, chances?")
    verdict = card.locator(".verdict")
    expect(card.get_by_text("Not read: “dark”.")).to_be_visible()
    expect(card.locator("[data-mark=assumed]")).to_contain_text("Lockpick")
    audit()
    card.get_by_role("button", name="It makes no difference").click()
    expect(verdict).to_contain_text("13/20")
    card.get_by_label("Lockpick", exact=True).select_option("Untrained")
    expect(verdict).to_contain_text("7/20")  # 6 + 7 - 6
    old_lockpick = card.get_by_label("Lockpick", exact=True).element_handle()
    card.get_by_label("Modifier").press("-")
    old_lockpick.wait_for_element_state("hidden")  # the answer is drawn in mid-number
    page.keyboard.press("2")
    expect(verdict).to_contain_text("1/4")  # 6 + 7 - 6 - 2

    ask(page, "and with agi 9?")  # the corrections are carried, and not the first reading
    expect(verdict).to_contain_text("7/20")
    expect(card.locator("[data-name='stats.perception']")).to_contain_text("carried over")
    ask(page, "How much damage does a 10mm do?")
    expect(verdict).to_contain_text("12")
    expect(card.get_by_label("Perception")).to_have_count(0)


def test_the_calculator_needs_no_sentence_on_a_phone(page, site):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{site.url}/#/desk")
    page.get_by_role("button", name="Calculator").click()
    verdict = page.locator(".verdict")
    page.get_by_label("Rule set").select_option("2d6")
    expect(page.get_by_label("Dexterity")).to_have_value("7")
    page.get_by_label("Task").select_option("Repair")
    page.get_by_label("Intelligence").fill("11")
    page.get_by_label("Repair", exact=True).select_option("3")
    page.get_by_label("Difficulty").select_option("Formidable")
    expect(verdict).to_contain_text("1/6")
    page.get_by_label("Something else").select_option("Helped")
    page.get_by_label("Helped").check()
    expect(verdict).to_contain_text("5/18")
    page.get_by_label("Intelligence").fill("19")
    expect(verdict).to_contain_text("cannot use 19")
    assert page.locator(".screen").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_the_engine_answers_before_the_model_and_the_wait_can_be_stopped(page, narrated, model):
    fields = {
        "task": "lockpick",
        "stats": "perception 6, agility 7",
        "skills": "lockpick untrained",
    }
    pause = Pause("It is", " even.")
    model.script(calls(("read", fields | {"asks": ["chance"]})), "It is 7/20.", pause.reply)
    page.goto(f"{narrated.url}/#/desk")
    card = ask(page, "Per 6 Agi 7, easy lock, though locks baffle her. Odds?")
    expect(card.locator(".models-words")).to_contain_text("It is 7/20.")
    expect(card.locator(".verdict")).to_contain_text("7 or under")
    expect(card.get_by_label("Lockpick", exact=True)).to_have_value("-1")

    ask(page, "luck 7 crit chance")
    assert pause.reached.wait(30)
    expect(card.locator(".verdict")).to_contain_text("critical on 7 or under")
    with page.expect_response("**/rulings/stop") as stopping:
        card.get_by_role("button", name="Stop").click()
    assert stopping.value.json() == {"stopped": True}
    pause.released.set()


def test_forecasts_stand_side_by_side_and_say_what_they_were_for(
    page, site, complaints, monkeypatch
):
    monkeypatch.setattr(desk, "forecast", partial(desk.forecast, fights=2))
    saved()
    page.goto(f"{site.url}/#/forecast")
    run = page.get_by_role("button", name="Run the fights")
    page.get_by_label("From").select_option("halt")
    page.get_by_label("Foes").fill("one rat")
    run.click()
    expect(page.locator(".forecasts h2")).to_have_text(["1. Juno against giant rat ×1"])  # noqa: RUF001
    page.get_by_label("Foes").fill("a dragon")
    run.click()
    expect(page.get_by_text("No one foe is called")).to_be_visible()
    complaints.clear()
    page.get_by_label("Foes").fill("roach")
    page.get_by_label("Juno").uncheck()
    page.get_by_label("And anyone else").fill("Mae: S5 P7 E6 C4 I5 A8 L5, small guns, shotgun")
    run.click()
    expect(page.locator(".forecasts h2")).to_contain_text(["2. Mae against roach", "1. Juno"])


def test_the_rulebook_has_contents_and_finds_a_rule_by_other_words(page, site):
    page.goto(f"{site.url}/#/rulebook")
    for words, title in (("lockpicking", "Lockpick"), ("combat sequence", "Order of play")):
        page.get_by_label("Find").fill(words)
        expect(page.locator(".rule h3").first).to_contain_text(title)
    page.get_by_label("Find").fill("")
    contents = page.get_by_role("navigation", name="Contents")
    contents.get_by_text("Combat (").click()
    contents.get_by_role("link", name="Fleeing").click()
    expect(page.locator("[data-cited]")).to_contain_text("Running takes")
