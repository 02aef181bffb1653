"""The character, the prizes and the villains of a story, as a scripted model names them."""

import pytest

from agent.campaign import saved_campaigns, transcript_files
from agent.graph import tools
from agent.model.settings import Settings
from agent.replay import replay
from agent.solo import new_campaign
from agent.solo.session import Session
from rules import content, engine
from rules.actions import Improvise
from rules.character_export import written_down
from rules.engine import House, Story
from tests.sessions import call
from tests.story import scripts
from tests.story.scripts import GOAL, Novelist, pick, reach_the_choice, story

BACKSTORY = "Maren Vale, a travelling medic. She carries Ibsen's revolver and his brass scales."
MAREN = {
    "name": "Maren Vale",
    "good_at": ["medicine", "speech", "survival"],
    "wears": "oilskin coat",
    "belongings": [{"name": "Ibsen's revolver", "weapon": "gun"}, {"name": "brass scales"}],
}


@pytest.fixture
def begun(monkeypatch):
    def begin(character=MAREN, rules="special", described=True):
        monkeypatch.setitem(scripts.PREMISE, "character", character)
        wishes, juno = Story(goal=GOAL, backstory=BACKSTORY), content.character("juno", rules)
        header = new_campaign.new_header(
            [juno], "wasteland", "1", story=wishes, described=described
        )
        game = Session(new_campaign.begin(header), Settings(context=32_000), Novelist())
        return game, game.opening()

    return begin


def rule(game, **ruling):
    game.model.replies.append(call("improvise", what="Try it", sure=True, **ruling))
    return game.play("I do something that nobody foresaw")


def win(game, *stakes):
    return rule(game, difficulty="trivial", win=list(stakes))


@pytest.mark.parametrize(
    ("rules", "skills"),
    [
        ("special", {"medicine", "speech", "survival"}),
        ("2d6", {"first-aid", "persuade", "survival"}),
    ],
)
def test_a_described_character_is_a_legal_new_one_with_their_own_name(begun, rules, skills):
    game, opening = begun(rules=rules)
    state, juno = game.campaign.state, content.character("juno", rules)
    who = state.party[0]
    assert who.name == "Maren Vale"
    assert {name for name, value in who.skills.items() if value} == skills
    assert sorted(who.stats.values()) == sorted(juno.stats.values())
    assert who.stats["intelligence"] > juno.stats["intelligence"]
    assert not engine.rule_set(rules).problems(written_down(state, who.id), House())
    assert "made from your words" in opening.notice
    gun, pistol = state.item(who.weapon), state.item("10mm-pistol")
    assert (gun.name, gun.damage, gun.caps) == ("Ibsen's revolver", pistol.damage, 0)
    assert "brass scales" in [each.name for each in game.view.sheet.inventory]
    coat, usual = state.item(who.armour), state.item(engine.rule_set(rules).CREATION.armour)
    assert (coat.name, coat.protection) == ("oilskin coat", usual.protection)
    assert usual.name not in [each.name for each in game.view.sheet.inventory]


@pytest.mark.parametrize("rules", ["special", "2d6"])
def test_someone_peaceful_is_given_no_gun(begun, rules):
    who = begun({"good_at": ["speech", "notice"]}, rules)[0].campaign.state.party[0]
    assert who.weapon == "fists"
    assert not who.skills.keys() & engine.rule_set(rules).CREATION.weapons


def test_a_player_is_told_if_their_character_was_not_made(begun):
    assert "you have Juno's numbers" in begun(None)[1].notice


def test_a_described_character_replays(begun, tmp_path):
    game, _ = begun()
    pick(game, "Talk to Ada")
    path = tmp_path / "maren.jsonl"
    path.write_text("".join(transcript_files.lines(game.campaign)), encoding="utf-8")
    assert replay(path) is None


def test_the_list_of_campaigns_has_their_own_name(begun):
    saved_campaigns.keep(begun()[0].campaign, "clinic").close()
    assert saved_campaigns.listings()[0].summary.startswith("Maren Vale in ")


def test_a_chosen_character_keeps_their_numbers_and_takes_only_the_name(begun):
    who = begun(described=False)[0].campaign.state.party[0]
    juno = content.character("juno", "special")
    assert (who.name, who.stats, who.skills) == ("Maren Vale", juno.stats, juno.skills)
    assert who.weapon == "10mm-pistol"


def test_a_name_that_the_player_never_gave_is_not_taken(begun):
    assert begun(MAREN | {"name": "Lord Doom"})[0].view.sheet.name == "Juno"


def test_a_prize_works_and_is_better_in_the_next_chapter():
    game, _ = story(Novelist(), context=32_000)
    stops = []
    for spelling in ("armour", "armor"):
        win(game, f"get: power suit as {spelling}")
        state = game.campaign.state
        stops.append(state.item(state.party[0].armour).protection)
        reach_the_choice(game)
        pick(game, "Take the ledger")
    assert stops == [2, 4]  # a hide coat, and then metal armour
    assert [each.name for each in game.view.sheet.inventory].count("power suit") == 1


def test_a_fourth_prize_in_one_chapter_is_refused():
    game, _ = story(Novelist(), context=32_000)
    win(game, "get: axe as melee", "get: Dutch's gun as gun", "get: red jar as bomb")
    win(game, "get: death ray as gun")
    names = [each.name for each in game.view.sheet.inventory]
    assert "red jar" in names
    assert "death ray" not in names


def test_a_villain_fights_with_what_the_writer_gave_them():
    def monstrous(written):
        written["people"][1] |= {"role": "fighter", "weapon": "tusks", "weapon_is": "their-body"}
        written["people"][2] |= {"role": "leader", "weapon": "nail gun"}
        return written

    game, opening = story(Novelist(monstrous), context=32_000)
    state = game.campaign.state
    tusks, gun = (state.item(state.character(name).weapon) for name in ("bo-c1", "cy-c1"))
    assert not opening.notice
    assert (tusks.name, tusks.innate, tusks.range) == ("tusks", True, 0)
    assert (gun.name, gun.task) == ("nail gun", "small-guns")


def test_an_encounter_fights_with_what_the_narrator_gave_it():
    game, _ = story(Novelist(), context=32_000)
    calf = {"kind": "encounter", "name": "calf", "text": "It charges.", "weapon": "horns"}
    game.model.replies.append(call("introduce", **calf))
    game.play("I wonder aloud what could be making that noise")
    assert [each.weapon for each in game.view.place.people if each.hostile] == ["horns"]


def test_a_stunt_that_uses_something_up_takes_half_a_foes_health():
    game, _ = story(Novelist(), context=32_000)
    game.play("/dice 1")
    stakes = {"win": ["hurt Ada: serious"], "offer": ["pay me: first aid kit"]}
    report = rule(game, skill="sneak", difficulty="easy", **stakes)
    hurt = next(each for each in report.events if each.kind == "hurt")
    assert hurt.points >= game.campaign.state.character("ada-c1").max_hp // 2


def test_throwing_a_cap_at_someone_does_not_make_serious_harm_easy():
    state = story(Novelist(), context=32_000)[0].campaign.state

    def chance(*offer):
        stunt = Improvise(
            what="Try it", skill="sneak", difficulty="easy", win=["hurt Ada: serious"], offer=offer
        )
        return engine.plan(state, state.game.party[0], stunt, caller="model").check.chance

    assert chance("pay me: 1 cap") == chance() < chance("pay me: first aid kit")


def conclude_unrolled(game):
    game.model.replies.append(call("conclude", how="Make peace", difficulty="trivial"))
    return game.play("I tell them the whole truth and let it lie")


def test_an_ending_that_nobody_opposes_needs_no_roll():
    game, _ = story(Novelist(), context=32_000)
    pick(game, "ruts")
    report = conclude_unrolled(game)
    assert game.awaits_player
    assert not any(each.roll for each in report.events)


@pytest.mark.parametrize("first", [lambda game: None, reach_the_choice])
def test_an_ending_is_not_given_before_the_lead_or_in_the_face_of_the_opposition(first):
    game, _ = story(Novelist(), context=32_000)
    first(game)
    conclude_unrolled(game)
    assert not game.awaits_player


@pytest.mark.parametrize(("later", "clock"), [("days", "Day 4"), ("next-morning", "Day 2, 08:00")])
def test_time_passes_between_chapters_as_the_writer_says(later, clock):
    game, _ = story(Novelist(lambda written: written | {"later": later}), context=32_000)
    assert game.campaign.state.day == 1
    reach_the_choice(game)
    pick(game, "Take the ledger")
    scripts.go_on(game)
    assert game.view.clock.startswith(clock)


@pytest.mark.parametrize("about_money", [True, False])
def test_only_a_story_about_money_may_count_its_own_and_it_never_becomes_caps(
    monkeypatch, about_money
):
    monkeypatch.setitem(scripts.PREMISE, "about_money", about_money)
    game, _ = story(Novelist(), context=32_000)
    sale = call("improvise", what="Sell salt", difficulty="trivial", win=["fact: It sold."])
    game.model.replies += [sale, "You get 900 caps for the salt."]
    report = game.play("I do something that nobody foresaw")
    assert ("900 caps" in report.narration) == about_money
    assert report.view.sheet.caps == 50


def test_what_is_left_to_do_on_arriving_outlasts_a_later_call():
    going = call("go", to="Yard 1", then="ask Bo for water")
    assert tools.validate([going, call("note", text="It is hot.")]).then == "ask Bo for water"
