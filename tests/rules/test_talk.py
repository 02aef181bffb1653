"""Asking, showing and accusing. Nothing is told off its terms."""

from random import Random

import pytest

from rules import content, engine
from rules.actions import Order, Talk, Trade
from rules.base_types import Refusal
from rules.character import Character
from rules.journal import journal
from rules.state import Game
from rules.view import view, visible
from tests.games import Table
from tests.rules.test_invariants import GAMES, wealth
from tests.rules.yard import Yard, foe

PASS, FAIL = 1, 20
TALE = {
    "clues": {name: {"name": name, "text": f"About {name}."} for name in ("mud", "ash", "tar")},
    "items": {"ring": {"name": "ring"}},
}
CLERK = {
    "attitude": "friendly",
    "greeting": "Hello.",
    "shrugs": ["Search me."],
    "about": {"lane, road": "It floods.", "ring": "Pretty.", "ash": "So you found it."},
    "topics": {
        "wagons": {"label": "Ask about the wagons", "words": ["carts"], "says": "FREE"},
        "route": {"label": "Ask the route", "price": 15, "says": "PAID", "then": {"learn": "mud"}},
        "buyer": {"label": "Ask who buys", "task": "speech", "says": "WON", "refuses": "No."},
        "cellar": {"label": "Ask about the cellar", "shown": "tar", "says": "SHOWN"},
        "debt": {"label": "Ask about the debt", "freely": {"flags": "helped"}, "says": "OWED"},
    },
    "secret": {
        "cover": "Never left.",
        "tell": "Wet boots.",
        "truth": "TRUTH",
        "broken_by": ["mud", "ash", "ring"],
        "proof": 2,
        "admits": "ADMITTED",
        "then": {"learn": "tar"},
    },
}


def office(*clues, **more):
    yard = Yard(tale=TALE, people={"clerk": CLERK}, **more)
    yard.set("game", Game, clues=clues)
    return yard.play(Talk(person="clerk"))


def heard(yard, *dice, **fields):
    return [
        (e.speech, e.text) for e in yard.play(Talk(person="clerk", **fields), *dice).told("said")
    ]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Have any carts come through?", ("topic", "FREE")),
        ("I like your wagons. Is the road safe?", ("remark", "It floods.")),
        ("what is your favourite cheese " * 30, ("nothing", "Search me.")),
        ("What about the ash?", ("nothing", "Search me.")),  # a clue not yet found
        ("What is in the cellar?", ("nothing", "Search me.")),
        ("Who is the buyer?", ("withheld", "No.")),
    ],
)
def test_a_question_gets_the_nearest_thing_known_or_a_shrug(question, answer):
    assert heard(office(), topic=question) == [answer]


def test_a_shrug_changes_nothing_and_a_greeting_is_not_repeated():
    yard = office()
    yard.set(yard.id, bleeding=((1, True),))
    before = yard.state.fresh
    assert heard(yard) == [("greeting", "")]
    heard(yard, topic="cheese")
    assert yard.state.fresh == before


def test_a_price_is_named_and_paid_once():
    yard = office()
    purse = yard["clerk"].caps
    assert yard.play(Talk(person="clerk", topic="route")).told("said")[0].terms == "15 caps"
    for _ in range(2):
        assert heard(yard, topic="route", how="pay") == [("topic", "PAID")]
    assert (yard.me.caps, yard["clerk"].caps) == (35, purse + 15)
    assert [each.id for each in journal(yard.state, yard.id).clues] == ["mud"]
    assert journal(yard.state, yard.id).people[0].told == ("PAID",)


def test_persuasion_is_rolled_once():
    assert heard(office(skills={"speech": 3}), PASS, topic="buyer", how="persuade")[0][1] == "WON"
    yard = office(skills={"speech": 3})
    assert heard(yard, FAIL, topic="buyer", how="persuade") == [("withheld", "No.")]
    assert yard.refusal(Talk(person="clerk", topic="buyer", how="persuade")) == "already-tried"


def test_anything_held_can_be_shown():
    yard = office("tar", items=("rope",))
    assert heard(yard, show="tar") == [("topic", "SHOWN")]
    assert heard(yard, show="rope") == [("looked", "")]
    assert yard.has("rope")
    assert yard.refusal(Talk(person="clerk", show="mud")) == "not-carried"


def test_a_lie_gives_way_only_to_enough_evidence():
    yard = office()
    assert heard(yard, how="accuse") == [("denied", "")]
    assert yard["clerk"].attitude == "neutral"
    assert heard(office("mud"), show="mud") == [("shaken", "")]
    yard = office("mud", "ash")
    assert heard(yard, show="ash") == [("topic", "ADMITTED"), ("secret", "TRUTH")]
    assert "tar" in yard.state.game.clues


@pytest.mark.parametrize("seed", range(2 * GAMES))
def test_no_talk_or_order_makes_goods_or_tells_anything_off_its_terms(seed):
    random = Random(seed)
    friend = {"joins": {}, "items": ["stimpak", "knife"]}
    people = {"clerk": CLERK, "pal": friend, "foe": foe(place="lane")}
    rules = random.choice(["special", "2d6"])
    yard = Yard(rules, items=("rope", "machete"), tale=TALE, people=people, seed=str(seed))
    yard.set("game", Game, clues=tuple(random.sample([*TALE["clues"]], random.randrange(3))))
    yard.set(yard.id, caps=random.choice([0, 50]))
    names = ["", "", *CLERK["topics"], *TALE["clues"], "ring", "rope", "machete", "knife", "TRUTH"]
    (goods, caps), purse, won, state = wealth(yard.state), yard.me.caps, False, yard.state
    for _ in range(100):
        person, name = random.choice(["clerk", "pal"]), random.choice(names)
        how = random.choice(["ask", "persuade", "pay", "accuse"])
        order = random.choice(["follow", "follow", "wait", "attack", "heal", "use", "hand-over"])
        action = random.choice([
            Talk(person=person, how=how, **{random.choice(["topic", "show"]): name}),
            Order(person=person, to=order, target=name),
            Trade(how="give", person=person, item=random.choice(["rope", "machete"])),
        ])  # fmt: skip
        if isinstance(outcome := engine.decide(state, yard.id, action), Refusal):
            continue
        (events, state), shown = outcome, visible(outcome.events)
        if any(each.changes for each in events):
            shown += [view(state, yard.id), journal(state, yard.id)]
        won |= getattr(action, "how", "") == "persuade" and any(
            each.roll.passed for each in events if each.roll
        )
        clues, me = set(state.game.clues), state.get(Character, yard.id)
        earned = {
            "PAID": me.caps == purse - 15,
            "WON": won,
            "SHOWN": "tar" in clues,
            "OWED": False,
            "TRUTH": {"mud", "ash"} <= clues,
            "ADMITTED": {"mud", "ash"} <= clues,
        }
        text = "".join(each.model_dump_json() for each in shown)
        assert [word for word, due in earned.items() if word in text and not due] == [], action
        assert wealth(state)[0] <= goods and wealth(state)[1] == caps
        assert {stack.item for stack in me.pack} <= {"rope", "machete"}


@pytest.mark.parametrize("name", ["short-weight", "the-last-pump"])
def test_everyone_who_talks_in_a_written_adventure_has_things_to_say(name):
    for person in content.adventure(name).people.values():
        if person.greeting and person.attitude != "hostile":
            assert len(person.about) >= 5 and len(person.shrugs) >= 2, person.id
            assert person.joins or person.stays


def inquest(place, *carried):
    tale = content.adventure("short-weight")
    start = {"start": place, "then": tale.then.model_copy(update={"give": carried})}
    return Table(tale.model_copy(update=start), "special", content.ready_made("special")["sable"])


@pytest.mark.parametrize(
    ("place", "action", "words"),
    [
        ("weigh-house", Talk(person="linus", topic="Where's the seven-pound weight?"), "Lock-up"),
        (
            "garnet-house",
            Talk(
                person="lettice",
                topic="I'm sorry for your loss, Mrs Garnet. Did you bake him a pie that night?",
            ),
            "I sent a pie",
        ),
        ("surgery", Trade(how="give", person="doctor", item="bowl"), "tilts the bowl"),
    ],
)
def test_the_people_of_tare_answer_what_is_put_to_them(place, action, words):
    assert words in visible(inquest(place, "tin-bowl").do(action))[-1].text


def test_a_story_item_cannot_be_planted():
    game = inquest("surgery", "tin-bowl")
    plant = Trade(how="plant", person="crake", item="bowl")
    assert engine.decide(game.state, game.id, plant).code == "not-wanted"
