"""What is rolled for is what is won: several stakes, real goods, deals and surrender."""

from fractions import Fraction

import pytest

from rules import content, engine
from rules.actions import (
    Attack,
    Attempt,
    Go,
    Improvise,
    Move,
    Rest,
    Take,
    Talk,
    Trade,
    command,
    read_command,
    validated,
)
from rules.base_types import Refusal
from rules.view import view
from rules.world.inventory import count
from tests.games import Table, adventure

TALE = adventure("""
then = { start = "well" }
[places.yard]
name = "Yard"
exits = [{ to = "lane" }, { to = "den" }, { to = "camp" }]
[places.lane]
name = "Lane"
exits = [{ to = "hill", blocked_by = "mines" }]
[places.hill]
name = "Hill"
[places.den]
name = "Den"
[places.camp]
name = "Camp"
exits = [{ to = "hill", blocked_by = "boss" }]
[features.mines]
name = "minefield"
place = "lane"
trap = "serious"
ways.hop = { label = "Hop", task = "dodge", opens = true, success = "" }
ways.probe = { label = "Probe", opens = true, success = "", then.minutes = 180 }
[features.well]
name = "well"
place = "yard"
ways.fix = { label = "Fix", task = "repair", success = "Mended.", then.finish = "well" }
ways.doom = { label = "Doom", final = true, success = "" }
[quests.well]
name = "The Dry Well"
[clues.cart]
name = "cart"
text = "A cart came by."
[factions.town]
name = "Town"
[clocks.raid]
name = "raid"
text = "They come."
signs = ["Dust.", "Drums."]
[items.locket]
name = "locket"
[people.ann]
name = "Ann"
place = "yard"
faction = "town"
caps = 40
stock = ["rope", "shotgun"]
secret = { cover = "c", tell = "t", truth = "ann-did-it", broken_by = "locket" }
topics.cart = { label = "The cart", task = "speech", says = "North.", then.learn = "cart" }
topics.night = { label = "That night", shown = "locket", refuses = "No.", says = "hush-hush" }
[people.fat-rat]
name = "fat rat"
place = "den"
foe = "giant-rat"
attitude = "hostile"
[people.bald-rat]
name = "bald rat"
place = "den"
foe = "giant-rat"
attitude = "hostile"
[people.boss]
name = "Boss"
place = "camp"
foe = "thug"
attitude = "hostile"
""")


class Game(Table):
    def plan(self, caller="model", **fields):
        return engine.plan(self.state, self.id, idea(**fields), caller)

    def win(self, **fields):
        best = (1,) if self.state.rules.NAME == "special" else (6, 6)
        return self.do(idea(**fields), "model", best)

    def lose(self, **fields):
        worst = (20,) if self.state.rules.NAME == "special" else (1, 1)
        return self.do(idea(**fields), "model", worst)

    def body(self, name):
        return self.state.character(name)

    @property
    def deals(self):
        return [each.status for each in view(self.state, self.id).deals]


def idea(what="An idea", skill="notice", difficulty="easy", **fields):
    return Improvise(what=what, skill=skill, difficulty=difficulty, **fields)


@pytest.fixture(params=engine.RULE_SETS)
def game(request):
    return Game(TALE, request.param)


@pytest.mark.parametrize(
    "fields",
    [
        {"win": "get Ann: rope", "offer": "promise Ann: cook a meal"},
        {"what": "Cook a meal for the rope", "target": "Ann", "success": "give"},
    ],
)
def test_a_meal_for_the_rope_wins_the_rope(game, fields):
    game.win(**fields)
    assert (count(game.me.pack, "rope"), game.me.caps) == (1, 50)
    assert count(game.body("ann").stock, "rope") == 0


def test_what_cannot_be_granted_is_refused_with_what_can(game):
    assert "get Ann: rope" in game.plan(win="get Ann: minigun").choices
    assert game.plan(win="get Ann: 500 caps").choices == ("get Ann: 48 caps",)
    assert game.plan(win="get: locket").code == "not-here"
    assert game.plan(win="achieve well: doom").code == "no-way"
    dear = game.plan(win="get Ann: shotgun")
    assert (dear.code, dear.choices[1]) == ("too-dear", "discount Ann")


def test_what_is_put_up_prices_the_check(game):
    asking = {"win": "get Ann: 20 caps", "skill": "luck"}
    bare, backed = game.plan(**asking), game.plan(**asking, offer="time: 3 hours")
    assert bare.check.chance < backed.check.chance
    swap = game.plan(win="get Ann: rope", offer="pay Ann: 15 caps", difficulty="trivial")
    assert swap.check is None


def test_a_price_is_paid_only_on_success_but_what_is_used_up_is_gone(game):
    game.lose(win="get Ann: rope", offer=(f"pay: {game.me.armour}", "pay me: first aid kit"))
    assert [count(game.me.pack, item) for item in (game.me.armour, "first-aid-kit")] == [1, 0]


def test_a_punted_rat_hurts_both_and_leaves_you_next_to_them(game):
    game.do(Go(to="den"))
    events = game.win(skill="force", win=("hurt fat rat", "hurt bald rat", "close fat rat"))
    assert {e.whom.id for e in events if e.detail == "hazard"} == {"fat-rat", "bald-rat"}
    assert next(e for e in events if e.kind == "moved").distance == 0


def test_a_good_idea_is_at_least_as_likely_as_the_listed_way_and_at_most_a_step_more():
    build = content.character("pell", "special")
    game = Game(TALE, who=build)
    game.do(Go(to="lane"))
    listed = Fraction(2 * build.stats["agility"], 20)
    assert (
        engine.plan(game.state, game.id, Attempt(target="mines", way="hop")).check.chance == listed
    )
    odds = {game.plan(skill=s, win="open minefield").check.chance for s in ("melee", "reason")}
    assert odds == {listed, listed + Fraction(2, 20)}
    plain = game.plan(skill="reason", difficulty="normal", win="open minefield")
    assert plain.check.chance <= listed


def test_the_view_gives_each_skill_its_odds_and_marks_a_failed_way():
    game = Game(TALE)
    agility = game.me.stats["agility"]
    assert view(game.state, game.id).odds["dodge"] == tuple(10 * (agility - n) for n in range(3))
    game.do(Attempt(target="well", way="fix"), dice=[20])
    assert [way.failed for way in view(game.state, game.id).place.features[0].ways] == [True, False]


def test_no_chance_at_the_listed_way_is_no_better_than_a_little():
    kick = Improvise(what="kick", skill="force", target="cupboard", success="open")
    odds = {}
    for perception in (2, 3, 4, 5):
        game = Game("short-weight", who="ox")
        game.do(Go(to="weigh-house"))
        game.do(Go(to="loft"))
        stats = game.me.stats | {"perception": perception, "agility": 3}
        game.state.fresh[f"Character:{game.id}"] = game.me.model_copy(update={"stats": stats})
        listed = engine.plan(game.state, game.id, Attempt(target="cupboard", way="pick"))
        odds[listed.check.chance] = engine.plan(game.state, game.id, kick).check.chance
    assert odds[0] <= odds[Fraction(1, 20)] < Fraction(1, 4)


def test_with_no_model_the_engine_chooses_the_skill_and_the_cost(game):
    shove = game.plan("player", skill="force", win="block lane", failure="nothing")
    assert shove.stakes.endswith("If it fails, you take light harm.")
    asking = game.plan("player", skill="luck", win="get Ann: rope", failure="nothing")
    assert asking.check.name in ("Speech", "Persuade", "Barter")
    assert asking.stakes.endswith("If it fails, Ann turns wary.")


def test_knowledge_is_won_only_where_the_author_put_it_within_reach(game):
    game.win(win="learn Ann: what she saw of the cart")
    assert game.state.game.clues == ("cart",)
    for subject in ("night", "her secret", "ann-did-it"):
        assert game.plan(win=f"learn Ann: {subject}").code == "no-way"


def test_a_listed_end_can_be_reached_by_other_means(game):
    game.win(win="achieve well: fix")
    assert game.state.game.closed_quests == (("well", "finished"),)


def test_a_prop_is_carried_and_given_but_has_no_price(game):
    game.do(idea(difficulty="trivial", win="get: a handbill"), "model")
    assert game.attempt(Trade(how="sell", item="handbill")).code == "worthless"
    game.do(Trade(how="give", person="ann", item="handbill"))
    assert "handbill" not in [each.name for each in view(game.state, game.id).sheet.inventory]


def test_a_discount_standing_a_fact_and_a_clock(game):
    game.win(win=("discount Ann", "standing Ann", "fact Ann: she thinks you a doctor"))
    seen = view(game.state, game.id)
    assert seen.place.people[0].wares[1].price == 200 * (100 - 20 - 5) // 100
    assert seen.place.people[0].facts == ("She thinks you a doctor.",)
    game.win(win="clock")
    game.do(Rest(hours=7))
    assert not view(game.state, game.id).signs
    game.do(Rest(hours=6))
    assert view(game.state, game.id).signs


def test_someone_drawn_away_comes_back(game):
    game.win(win="leave Ann: lane")
    assert game.body("ann").place == "lane"
    game.do(Rest(hours=2))
    assert game.body("ann").place == "yard"


def test_a_foe_can_be_hindered_disarmed_and_slipped_past(game):
    game.do(Go(to="camp"))
    game.win(win=("hinder Boss: blinded", "disarm Boss"))
    assert ("blinded" in game.body("boss").conditions, game.body("boss").weapon) == (True, "fists")
    game.win(win="go Hill")
    assert (game.me.place, game.body("boss").hostile, game.me.xp) == ("hill", True, 0)


def test_a_captured_foe_is_out_of_the_way_and_can_be_searched(game):
    game.do(Go(to="camp"))
    game.win(win="capture Boss")
    game.do(idea(difficulty="trivial", win="get Boss: everything in his pockets"), "model")
    assert game.me.caps == 58
    game.do(Go(to="hill"))


def test_a_deal_is_kept_by_finishing_its_quest_and_then_paid(game):
    game.win(win="promise Ann: 20 caps and the house", offer="promise Ann: see to the Dry Well")
    assert (game.deals, game.me.caps) == (["open"], 50)
    game.win(win="achieve well: fix")
    assert (game.deals, game.me.caps, game.body("ann").caps) == (["kept"], 70, 28)
    assert game.body("ann").attitude == "friendly"
    assert "the house" in " ".join(view(game.state, game.id).place.people[0].facts)


def test_a_debt_is_settled_only_by_paying_all_of_it(game):
    game.win(win="get Ann: rope", offer="promise Ann: pay 15 caps")
    assert game.plan(win="keep Ann").choices == ("pay Ann: 15 caps",)
    game.do(Trade(how="give", person="ann", item="caps", count=10))
    assert game.deals == ["open"]
    options = {each.label: each.action for each in view(game.state, game.id).options}
    game.do(options["Pay Ann the 5 caps that you owe"])
    assert (game.deals, game.state.mark("spent/favours")) == (["kept"], 0)


@pytest.mark.parametrize("betrayal", [Rest(hours=3), Attack(target="ann"), idea(win="break Ann")])
def test_a_broken_promise_is_remembered(game, betrayal):
    game.win(difficulty="trivial", offer="promise Ann: fetch water in 2 hours")
    game.do(betrayal, "model", (1,) if game.state.rules.NAME == "special" else (6, 6))
    assert game.deals == ["broken"]
    assert view(game.state, game.id).factions[0].standing < 0
    if betrayal.verb() != "attack":
        assert game.body("ann").attitude == "wary"
        assert game.plan(offer="promise Ann: do better").code == "distrusted"


def test_a_promise_about_foes_waits_for_the_last_of_them(game):
    game.win(difficulty="trivial", offer="promise Ann: defeat the rats")
    game.do(Go(to="den"))
    game.win(win="leave fat rat")
    assert game.deals == ["open"]
    assert game.plan(win="keep Ann").message == "The bald rat is still at large."
    game.win(win="leave bald rat")
    assert game.deals == ["kept"]


def test_a_surrender_ends_the_fight_and_there_is_always_a_way_out(game):
    game.do(Go(to="camp"))
    game.lose(win="distract Boss")
    weapon, hp = game.me.weapon, game.me.hp
    game.do(Move(how="surrender"))
    assert not game.state.fight("camp")
    assert (game.me.weapon, game.me.caps, game.me.hp, game.me.xp) == ("fists", 25, hp, 0)
    for action in (Go(to="yard"), Take(item="all"), Attack(target="boss"), idea(win="hurt Boss")):
        assert game.attempt(action).code == "captive"
    game.do(Talk(person="boss"))
    game.do(Attempt(target="bonds", way="wait"))
    assert (game.me.place, game.me.weapon, game.me.conditions) == ("yard", weapon, {})
    assert game.body("boss").hostile


def test_a_prisoner_can_break_free_fighting_or_talk_a_way_through(game):
    game.do(Go(to="camp"))
    game.lose(win="hide", lose="capture me")
    held = game.state
    game.win(win=("open bonds", "hurt Boss"))
    assert "fight-began" in [e.kind for e in game.events]
    game.state = held
    game.win(win="open Boss")
    game.do(Go(to="hill"))


def test_a_beast_can_be_tamed(game):
    game.do(Go(to="den"))
    assert game.plan(win="join fat rat").check.chance <= Fraction(1, 2)
    game.win(win=("join fat rat", "leave bald rat"))
    assert (game.state.game.companions, game.state.hostiles("den")) == (("fat-rat",), [])


def test_a_stake_never_falls_on_a_bystander_in_place_of_someone_absent(game):
    assert game.plan(target="the carpenter", win="befriend").code == "nobody-there"


def test_only_a_grave_failure_stops_to_ask(game):
    assert not game.plan(lose=("clock", "anger Ann", "hurt me")).confirm
    assert game.plan(lose="fight Ann").confirm
    game.lose(lose="anger Ann")
    game.lose(skill="dodge", lose="anger Ann")
    assert game.body("ann").attitude == "wary"
    assert game.plan(win="join Ann").message == "Ann has a living to make here."


def test_preparation_lasts_until_the_check_that_it_was_for(game):
    plain = game.plan(skill="luck", difficulty="hard").check.chance
    game.win(win="boost")
    game.do(Rest(hours=2))
    assert game.plan(skill="luck", difficulty="hard").check.chance > plain
    game.lose(skill="luck")
    assert game.plan(skill="luck", difficulty="hard").check.chance == plain


def test_opening_and_going_through_are_one_stake(game):
    game.do(Go(to="lane"))
    assert game.plan(win=("open minefield", "go Hill")).check == game.plan(win="go Hill").check
    events = game.win(win=("open minefield", "go Hill"))
    assert game.me.place == "hill"
    assert [e.kind for e in events].count("xp") <= 1


def test_after_two_failures_an_idea_can_still_work_slowly(game):
    game.do(Go(to="lane"))
    game.lose(win="open minefield")
    game.lose(win="open minefield", skill="reason")
    (slowly,) = game.plan(win="open minefield", skill="luck").choices
    before = game.state.game.minutes
    game.do(idea(difficulty="trivial", win=slowly), "model")
    assert (game.state.mark("opened/mines"), game.state.game.minutes) == (1, before + 180)


def test_beasts_take_no_prisoners(game):
    game.do(Go(to="den"))
    assert game.attempt(Move(how="surrender")).code == "no-quarter"


def test_stakes_are_read_as_people_and_models_write_them():
    written = ["Hurt: rat", "get rope", "give: Ann: 5 caps"]
    assert idea(win=written).win == ("hurt: rat", "get: rope", "pay Ann: 5 caps")
    typed = read_command("improvise x win='hurt rat, fact: it squeals, loudly'", [Improvise])
    assert typed.win == ("hurt rat", "fact: it squeals, loudly")
    assert read_command(command(typed), [Improvise]) == typed
    for bad in (["win the game"], ["hide", "cover", "boost", "heal"], [{}], ["fact: " + "x" * 240]):
        assert isinstance(validated(Improvise, {"what": "x", "win": bad}), Refusal)
