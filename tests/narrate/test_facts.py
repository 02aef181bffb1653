from agent.narrate.events_as_facts import facts, recap
from rules.events import Forgot, Noted, Ref
from tests.narrate.scenes import scene


def test_facts_say_who_hit_and_who_missed():
    lines = facts(*scene("rat-bites"))
    assert "You attacked the giant rat (10mm pistol) and MISSED." in lines
    assert "The giant rat attacked you (fangs) and HIT." in lines


def test_facts_say_who_is_there_on_arrival():
    assert facts(*scene("arrived"))[-1] == "Here: Sergeant Holt."


def test_the_recap_keeps_deaths_purchases_and_first_arrivals():
    assert recap(*scene("kill")) == ["The giant rat died."]
    assert recap(*scene("bought")) == ["Juno bought a first aid kit at the Scrap Yard."]
    assert recap(*scene("arrived")) == ["Juno first came to the Toll House."]


def test_the_recap_forgets_an_ordinary_exchange():
    assert recap(*scene("miss-and-hurt")) == recap(*scene("not-picked")) == []


def test_a_promise_is_recapped_and_a_forgotten_fact_is_not_repeated():
    view, juno = scene("greeted")[1], Ref(id="juno", name="Juno")
    promise = Noted(who=juno, sort="promise", text="Juno owes Mara a kettle.")
    assert recap([promise], view) == ["A promise was made: Juno owes Mara a kettle."]
    assert facts([Forgot(who=juno, fact="fact-1", text="The well is dry.")], view) == []
