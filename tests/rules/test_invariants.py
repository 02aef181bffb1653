"""No sequence of calls, legal or not, breaks the engine. OVERSEER_GAMES=500 runs it for longer."""

import os
from collections import Counter
from functools import cache, reduce
from random import Random

import pytest
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from rules import actions, content, engine
from rules.actions import Action, Conclude, Goal, Improvise, Introduce, Move, Note, Oracle, Reward
from rules.base_types import Refusal
from rules.character import Character
from rules.character_export import written_down
from rules.engine import REVISION
from rules.events import Event
from rules.house_rules import SWITCHES, House
from rules.state import Content, Site, apply
from rules.validation.adventure_as_steps import Chain, steps
from rules.view import known_map, view, visible
from tests.rules.tales import FEATURES, PEOPLE, PLACES, Teller, random_tale

EVENT = TypeAdapter(Event)
GAMES = int(os.environ.get("OVERSEER_GAMES", "3"))
CALLS = 30
ODD_NAMES = ["", "", "", " ", "all", "caps", "back", "me", "nail bat", "fists", "=", "'", "\0", "é"]
DEEDS = {"attacked", "moved", "attempted", "said", "searched", "treated", "crafted", "arrived"}
STORY = {"attempted", "said", "told", "searched", "opened", "improvised"}
bundled = cache(content.adventure)


def seeded(games):
    """A seed is the whole game, so there is nothing to shrink: a failure lists its actions."""
    quick = settings(
        max_examples=games, derandomize=True, deadline=None, database=None, phases=[Phase.generate]
    )
    return lambda test: quick(given(seed=st.integers(0, 2**32))(test))


@pytest.mark.parametrize("rules", engine.RULE_SETS)
@seeded(GAMES)
def test_a_random_adventure(rules, seed):
    random = Random(f"{rules}{seed}")
    Game(random_tale(random), rules, random).play()


@pytest.mark.parametrize("name", content.adventures())
@pytest.mark.parametrize("rules", engine.RULE_SETS)
@seeded(max(1, GAMES // 20))
def test_a_bundled_adventure_from_any_place(rules, name, seed):
    random, tale = Random(f"{rules}{seed}"), bundled(name)
    Game(tale.model_copy(update={"start": random.choice([*tale.places])}), rules, random).play()


class Game:
    """Makes calls at random, and holds each result to every invariant."""

    def __init__(self, tale, rules, random):
        self.tale, self.random = tale, random
        house = [f"{name}={random.choice(values)}" for name, values in SWITCHES.items()]
        builds = random.sample([*content.ready_made(rules).values()], random.choice([1, 1, 2]))
        extra = {"level": random.choice([0, 0, 12]), "items": tuple(Teller(random).items(12))}
        extra["items"] = tuple(name for name in extra["items"] if name != "key")
        pack = Content(
            rules=rules, catalogue=content.catalogue(rules), adventure=tale, revision=REVISION
        )
        party = [build.model_copy(update=extra) for build in builds]
        events, self.state = engine.begin(
            pack, party, str(random.random()), House().switched(house)
        )
        self.possible = Chain(steps(tale, pack.catalogue)).follow()
        self.unknown = {"text-of-ending", *(f"inside-of-{name}" for name in PLACES)}
        self.unknown |= {f"truth-of-{name}" for name in PEOPLE}
        self.unknown |= {name for name in FEATURES if name.startswith("x")}
        self.learn(events)

    def play(self):
        for _ in range(CALLS):
            views = [view(self.state, name) for name in self.state.game.party]
            for each in views:
                self.keeps_secrets(each, *known_map(self.state, each.sheet.id))
            if self.state.game.ended:
                break
            if not (able := [each for each in views if each.options]):  # walled in by the author
                assert any(self.call(each.sheet.id, Move(how="wait")) for each in views)
                break
            seen = self.random.choice(able)
            for option in self.random.sample(seen.options, min(2, len(seen.options))):
                assert not isinstance(self.decide(seen.sheet.id, option.action), Refusal), option
            for _ in range(3):
                self.call(*self.any_call(seen))
            if now := view(self.state, seen.sheet.id).options:
                assert self.call(seen.sheet.id, self.random.choice(now).action)
        for name in self.state.game.party:
            build = written_down(self.state, name)
            assert self.state.rules.problems(build, House()) == []

    def any_call(self, seen):
        """Any action at all, naming things that are here, elsewhere, hidden or nonsense."""
        pick, place = self.random.choice, seen.place
        near = [*place.people, *place.features, *place.exits, *place.items, *seen.sheet.inventory]
        near += [ware for person in place.people for ware in person.wares]
        pools = [ODD_NAMES, PLACES + PEOPLE + FEATURES, *[[each.id for each in near] or [""]] * 3]
        kind, fields = pick([*engine.PLANNERS, Improvise, Improvise]), {}
        for name, schema in schema_of(kind).items():
            schema = schema.get("anyOf", [schema])[0]
            if kind.model_fields[name].is_required() or pick([True, False]):
                fields[name] = pick(schema.get("enum") or {
                    "integer": [1, 1, 2, 30, 99, 0, 10**9],
                    "boolean": [True, False],
                    "array": [[pick(pick(pools))] * pick([1, 3])],
                }.get(schema.get("type"), pick(pools)))  # fmt: skip
        actor = pick([*self.state.game.party * 8, "ann", "nobody"])
        return actor, actions.validated(kind, fields), pick([(), (), (), (1, 6), (20,), (6, 99)])

    def decide(self, actor, action, dice=()):
        before = dict(self.state.fresh)
        caller = "player" if "player" in action.callers else "model"
        outcome = engine.decide(self.state, actor, action, caller, dice)
        assert self.state.fresh == before, "deciding changed the old state, or used its dice"
        return outcome

    def call(self, actor, action, dice=()):
        if not isinstance(action, Action):
            return False
        note(f"{actor}: {actions.command(action)} {dice}")
        outcome, old = self.decide(actor, action, dice), self.state
        if isinstance(outcome, Refusal):
            assert outcome.code and outcome.message
            self.gives_nothing_away(actor, action, outcome)
            return False
        assert old.character(actor).standing or not action.takes_turn
        events, self.state = outcome
        stored = [EVENT.validate_json(event.model_dump_json()) for event in events]
        assert reduce(apply, stored, old).fresh == self.state.fresh
        the_dead_do_nothing(old, events)
        is_sound(self.state)
        is_accounted_for(old, events, self.state)
        # What the caller's own words put into the story is no leak.
        if isinstance(action, Conclude | Goal | Improvise | Introduce | Note | Oracle | Reward):
            self.unknown = {each for each in self.unknown if each not in action.model_dump_json()}
        self.learn(events)
        return True

    def learn(self, events):
        for event in visible(events):
            if event.kind in ("revealed", "sprung"):
                self.unknown.discard(event.what.id)
            elif event.kind == "arrived":
                self.unknown.discard(f"inside-of-{event.what.id}")
                foreseen = ("place", event.what.id) in self.possible
                assert foreseen or event.what.id not in self.tale.places, "the checker was wrong"
            elif event.kind == "ended":
                self.unknown.discard("text-of-ending")
            elif event.kind == "said" and event.detail == "secret":
                self.unknown.discard(event.text)
            self.keeps_secrets(event)

    def keeps_secrets(self, *shown):
        text = "".join(each.model_dump_json() for each in shown)
        assert not [secret for secret in self.unknown if secret in text], text

    def gives_nothing_away(self, actor, action, refusal):
        """To name a hidden thing gets the same answer as to name one that does not exist."""
        asked, answer = action.model_dump_json(), refusal.model_dump_json()
        for secret in (each for each in self.unknown if each in asked):
            asked, answer = (text.replace(secret, f"q{secret[1:]}") for text in (asked, answer))
        if refusal.code not in ("bad-die", "not-for-chance"):  # the oracle shuns all authored names
            other = self.decide(actor, type(action).model_validate_json(asked))
            assert other.model_dump_json() == answer
            self.keeps_secrets(other)


@cache
def schema_of(kind):
    return kind.model_json_schema().get("properties", {})


def everything(state, kind):
    return [each for each in state.fresh.values() if isinstance(each, kind)]


def the_dead_do_nothing(old, events):
    dead = {each.id for each in everything(old, Character) if each.dead}
    for event in events:
        deed = event.kind in DEEDS and event.detail != "secret"  # the truth may outlive them
        assert not (deed and event.who and event.who.id in dead), event
        assert not (event.kind in ("healed", "woke", "died") and event.whom.id in dead), event
        if event.kind == "died":
            dead.add(event.whom.id)


def is_sound(state):
    where = {name: site.id for site in everything(state, Site) for name in site.characters}
    assert len(where) == sum(len(site.characters) for site in everything(state, Site))
    for who in everything(state, Character):
        assert 0 <= who.hp <= who.max_hp, who
        assert who.hp > 0 if who.standing else who.knocked_out or who.hp == 0, who
        assert min(who.caps, who.picks) >= 0, who
        assert where.get(who.id) == who.place, who
        assert (who.id in state.game.companions) == bool(who.follows), who
        for name in filter(None, (who.weapon, who.armour)):
            assert state.item(name).innate or name in goods(who.pack), who
        for stack in (*who.pack, *who.stock):
            assert stack.count > 0 and 0 <= stack.wear <= state.item(stack.item).strikes, who


def goods(*packs):
    return Counter(stack.item for pack in packs for stack in pack for _ in range(stack.count))


def wealth(state):
    people, sites = everything(state, Character), everything(state, Site)
    packs = [*(p.pack for p in people), *(p.stock for p in people), *(s.items for s in sites)]
    return goods(*packs), sum(each.caps for each in (*people, *sites))


def moved(events, kind, wanted):
    found = (event for event in events if event.kind == kind and wanted(event))
    return Counter(event.what.id for event in found for _ in range(event.amount))


def is_accounted_for(old, events, new):
    """The events explain each player's pack and purse, and nothing comes from nowhere."""
    for was, now in zip(old.party, new.party, strict=True):
        own = [event for event in events if event.who and event.who.id == was.id]
        gained, lost = moved(own, "gained", bool), moved(own, "lost", bool)
        assert goods(was.pack) + gained == goods(now.pack) + lost
        assert now.caps - was.caps == sum(event.amount for event in own if event.kind == "caps")
        assert now.xp - was.xp == sum(event.amount for event in own if event.kind == "xp")
    if len(everything(new, Character | Site)) > len(everything(old, Character | Site)):
        return  # a newcomer, or a new place, brings things with it
    (had, had_caps), (has, has_caps) = wealth(old), wealth(new)
    made = moved(events, "gained", lambda event: event.detail in ("found", "given", "crafted"))
    spent = moved(events, "lost", lambda event: event.detail not in ("dropped", "sold"))
    assert has <= had + made <= has + spent
    assert has_caps == had_caps or any(event.kind in STORY for event in events)
