"""The only way out of the engine. What a player has not found is in nothing built from here."""

from collections.abc import Iterable
from typing import Any

from rules import conditions
from rules.adventure_format import Clue, Exit, Faction, Feature, Person, Place, Quest
from rules.available_actions import Option, options
from rules.base_types import Named
from rules.caching import cached_by_identity, memoized
from rules.catalogue import Item
from rules.character import Character, Pack
from rules.engine import RULE_SETS
from rules.events import Event
from rules.state import Deal, State
from rules.view_types import (
    Choice,
    DealView,
    FactionView,
    FeatureView,
    FightView,
    ItemView,
    Location,
    MapPlace,
    PersonView,
    QuestView,
    RecipeView,
    Route,
    Sheet,
    Thing,
    View,
)
from rules.world import deals, factions, story_clocks
from rules.world import evaluate_requirements as asks
from rules.world.companions import standing_order
from rules.world.crafting import parts_for, recipes, tally
from rules.world.fight_start_and_costs import may_act
from rules.world.improvised_odds import skill_odds
from rules.world.inventing_items import describe
from rules.world.inventory import in_use
from rules.world.item_actions import at_hand
from rules.world.name_matching import (
    N,
    listed,
    matches,
    matches_plural,
    sentence,
    the,
    unambiguous,
    words,
)
from rules.world.noted_facts import remembered, told
from rules.world.obstacle_attempts import Obstacle, is_spent, ways
from rules.world.passing_time import time_of_day
from rules.world.trade import buying_price, is_trader, margin_with
from rules.world.travel import routes
from rules.world.wasteland import bearing
from rules.world.wasteland.chapter_start_and_end import due, storyline
from rules.world.what_people_know import (
    asked,
    said_so_far,
    story_of,
    subjects,
    terms,
    topics,
)

__all__ = [
    "Choice",
    "FeatureView",
    "ItemView",
    "MapPlace",
    "N",
    "Option",
    "PersonView",
    "RecipeView",
    "Route",
    "Sheet",
    "Thing",
    "View",
    "blueprints",
    "facts",
    "known_map",
    "listed",
    "matches",
    "matches_plural",
    "sentence",
    "sheet",
    "the",
    "unambiguous",
    "view",
    "visible",
    "words",
]  # fmt: skip

_COPIED = (
    "id", "name", "background", "hp", "max_hp", "xp", "level", "picks", "caps", "stats", "skills",
)  # fmt: skip


def view(state: State, name: str) -> View:
    state = memoized(state)
    who, fight_view = state.character(name), None
    if fight := state.fight(who.place):
        fight_view = FightView(
            round=fight.round,
            actions_left=state.rules.actions_left(who),
            position=who.position,
            to_act=tuple(may_act(state, fight)),
        )
    story = storyline(state)
    return View(
        title=story.premise.title if story.premise else state.content.adventure.title,
        goal=story.goal,
        chapter=story.chapters[-1].id if story.chapters else "",
        last_chapter=bool(story.chapters) and story.chapters[-1].last,
        epilogue_due=due(state) == "epilogue",
        table_rules=story.premise.table_rules if story.premise else (),
        plain_rolls=bool(story.premise and story.premise.plain_rolls),
        own_purse=bool(story.premise and story.premise.about_money),
        rules=state.rules.NAME,
        clock=time_of_day(state.game.minutes),
        ended=state.game.ended,
        place=_location(state, who),
        sheet=sheet(state, who),
        fight=fight_view,
        talking_to=who.talking_to,
        at_hand=tuple(_item(item, state.rules.NAME) for item in at_hand(state, who)),
        quests=_quests(state, who),
        options=tuple(options(state, who)),
        facts=told(state, who) + told(state, state.game),
        clues=tuple(Thing(**_named(state.get(Clue, name))) for name in state.game.clues),
        factions=tuple(_faction(state, name) for name in state.game.factions),
        deals=tuple(_deal(state, state.get(Deal, name)) for name in state.game.deals),
        odds=skill_odds(state, who),
        signs=tuple(
            Thing(**_named(clock, text=signs[-1]))
            for clock in story_clocks.running(state, who)
            if (signs := story_clocks.shown(state, clock))
        ),
    )


def visible(events: Iterable[Event]) -> list[Event]:
    """Events as players may see them: nothing secret, and none of the state they changed."""
    shown = (event for event in events if not event.secret and event.kind != "changed")
    return [event.model_copy(update={"changes": {}}) for event in shown]


def sheet(state: State, who: Character) -> Sheet:
    return Sheet(
        derived=state.rules.derived(who, state.house),
        **_conditions(state, who),
        weapon=state.item(who.weapon).name,
        armour=state.item(who.armour).name if who.armour else None,
        inventory=_stacks(state, who.pack, who),
        **{name: getattr(who, name) for name in _COPIED},
    )


def known_map(state: State, name: str) -> list[MapPlace]:
    """The places found, and those seen from them, nearest first."""
    who = state.character(name)
    known = routes(state, who, passable=False)
    places = []
    for place in known:
        visited = state.site(place).visited is not None
        ways_out = asks.exits(state, who, place) if visited else []
        places.append(
            MapPlace(
                **_named(state.get(Place, place), text=""),
                visited=visited,
                here=place == who.place,
                exits=tuple((each.to, each.direction) for each in ways_out if each.to in known),
            )
        )
    return places


def facts(state: State) -> list[Thing]:
    """Every story fact, oldest first, named for whoever or wherever it is about."""
    things = []
    for fact in remembered(state):
        about = state.find(Character, fact.about) or state.find(Place, fact.about)
        things.append(Thing(id=fact.id, name=about.name if about else "", text=fact.line))
    return things


def blueprints(state: State) -> list[RecipeView]:
    return [
        RecipeView(
            **_named(state.item(recipe.id), text=describe(state.rules, state.item(recipe.id))),
            parts=tally(state, parts_for(state, recipe)),
            bench=recipe.bench if state.rules.work(recipe.grade).bench else None,
            task=recipe.task,
            grade=recipe.grade,
        )
        for recipe in recipes(state).values()
    ]


def _named(thing: Named, **instead: str) -> dict[str, Any]:
    return {
        "id": thing.id,
        "name": thing.name,
        "aliases": thing.aliases,
        "text": thing.text,
    } | instead


def _faction(state: State, name: str) -> FactionView:
    standing = factions.standing(state, name)
    regard = factions.REGARD[standing + factions.LIMIT]
    return FactionView(**_named(state.get(Faction, name)), standing=standing, regard=regard)


def _deal(state: State, deal: Deal) -> DealView:
    name, text = state.character(deal.person).name, deals.describe(state, deal)
    return DealView(id=deal.id, name=name, text=text, status=deal.status)


def _location(state: State, who: Character) -> Location:
    place, site = state.get(Place, who.place), state.site(who.place)
    company = [each for each in state.present(who.place) if each.id != who.id]
    company.sort(key=lambda each: (each.dead, each.distance_to(who)))
    return Location(
        **_named(place, text=" ".join([place.text, *asks.passages(state, who, place.passages)])),
        benches=place.benches,
        exits=tuple(_route(state, who, each) for each in asks.exits(state, who, who.place)),
        features=tuple(_feature(state, who, each) for each in asks.features(state, who)),
        people=tuple(_person(state, who, each) for each in company),
        items=_stacks(state, site.items),
        caps=site.caps,
        salvage=bool(place.salvage),
        wild=bool(place.wild),
        facts=told(state, site),
    )


def _route(state: State, who: Character, way_out: Exit) -> Route:
    barriers = asks.blockers(state, who.place, way_out)
    return Route(
        **_named(state.get(Place, way_out.to), text=""),
        direction=way_out.direction,
        visited=state.site(way_out.to).visited is not None,
        back=way_out.to == who.came_from,
        barred_by=tuple(
            "something"
            if isinstance(each, Feature) and not asks.is_seen(state, each)
            else each.name
            for each in barriers
        ),
    )


def _choices(state: State, who: Character, thing: Obstacle) -> tuple[Choice, ...]:
    return tuple(
        Choice(
            **{name: getattr(way, name) for name in ("id", "label", "words", "task", "needs")},
            final=way.final,
            failed=is_spent(state, who, thing, way),
        )
        for way in ways(state, who, thing)
    )


def _feature(state: State, who: Character, feature: Feature) -> FeatureView:
    opened = asks.is_open(state, feature.id)
    return FeatureView(
        **_named(feature, text=(opened and feature.opened_text) or feature.text),
        opened=opened,
        ways=_choices(state, who, feature),
    )


def _person(state: State, who: Character, other: Character) -> PersonView:
    distance = other.distance_to(who)
    figure = PersonView(
        **other.model_dump(
            include={"id", "name", "nature", "player", "attitude", "dead", "hp", "max_hp", "met"}
        ),
        companion=other.follows is not None,
        hostile=other.hostile,
        **_conditions(state, other),
        weapon=state.item(other.weapon).name,
        position=other.position,
        distance=distance,
        facts=told(state, other),
        range=state.rules.describe_distance(distance),
    )
    if not (person := state.find(Person, other.id)):
        return figure
    known = _named(person) | {"pronoun": person.pronoun}
    if other.standing:
        known |= _talk_and_trade(state, who, other, person)
    return figure.model_copy(update=known)


def _talk_and_trade(
    state: State, who: Character, body: Character, person: Person
) -> dict[str, Any]:
    margin = margin_with(state, body)
    wares = _stacks(state, body.stock) if is_trader(state, body) else ()
    return {
        "voice": person.voice,
        "wants": person.wants,
        "story": story_of(person, body),
        "gambles": bool(person.gambles),
        "ways": _choices(state, who, person),
        "topics": tuple(
            Choice(
                id=each.id,
                label=each.label,
                words=each.words,
                asked=(known := asked(state, person, each)),
                terms="" if known else terms(state, who, each),
            )
            for each in topics(state, who, person)
        ),
        "told": said_so_far(state, person),
        "subjects": tuple(
            Choice(id=name, label=f"Ask about {names[0]}", words=tuple(names))
            for name, names in subjects(state, who, person)
        ),
        "order": standing_order(state, body),
        "inventory": _stacks(state, body.pack, body) if body.follows else (),
        "wares": tuple(_priced(each, buying_price(state.item(each.id), margin)) for each in wares),
    }


@cached_by_identity
def _priced(ware: ItemView, price: int) -> ItemView:
    return ware.model_copy(update={"price": price})


def _conditions(state: State, who: Character) -> dict[str, Any]:
    labels = conditions.labels(state.rules.CONDITIONS, who)
    return {"conditions": labels, "condition_ids": tuple(conditions.held(who))}


@cached_by_identity  # a hoard is shown on every turn, and seldom changes
def _item(item: Item, rules: str) -> ItemView:
    numbers = describe(RULE_SETS[rules], item)
    return ItemView(**_named(item), kind=item.kind, task=item.task, numbers=numbers)


@cached_by_identity
def _stack(item: Item, rules: str, count: int, wear: int, is_in_use: bool) -> ItemView:
    strikes = {"strikes": item.strikes, "strikes_left": item.strikes - wear}
    return _item(item, rules).model_copy(update={"count": count, "in_use": is_in_use} | strikes)


def _stacks(state: State, pack: Pack, owner: Character | None = None) -> tuple[ItemView, ...]:
    goods, equipped = [], (owner.weapon, owner.armour) if owner else ()
    for stack in pack:
        item = state.item(stack.item)
        held = in_use(pack, item) if stack.item in equipped else None
        is_in_use = held is not None and (held.wear, held.chosen) == (stack.wear, stack.chosen)
        goods.append(_stack(item, state.rules.NAME, stack.count, stack.wear, is_in_use))
    return tuple(goods)


def _quests(state: State, who: Character) -> tuple[QuestView, ...]:
    quests = []
    under_way = ((name, "open") for name in state.game.open_quests)
    for name, status in (*under_way, *state.game.closed_quests):
        quest = state.get(Quest, name)
        leads = [
            f"{lead.text} {bearing(state, who.place, lead.to)}".strip()
            for lead in quest.passages
            if status == "open" and asks.holds(state, who, lead.when)
        ]
        quests.append(_quest(quest, " ".join([quest.text, *leads]), status))
    return tuple(quests)


@cached_by_identity
def _quest(quest: Quest, text: str, status: str) -> QuestView:
    return QuestView(**_named(quest, text=text), status=status)
