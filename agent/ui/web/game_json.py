"""How a game stands, as a page shows it. What only a narrator needs, such as a tell, stays out."""

from agent.campaign import lore
from agent.campaign.info_pages import percent
from agent.campaign.log_entry_types import Offer
from agent.solo.session import Session
from agent.ui.option_menu import option_menu
from agent.ui.web.story_json import Json
from rules.actions import Go, command
from rules.engine import RuleSet
from rules.view import ItemView, MapPlace, PersonView, View, blueprints, known_map

_BANDS = range(5)
_FEWEST_BANDS = 3
_MOST_MET = 30
_WAYS_TO_USE = {"weapon": "Wield", "armour": "Wear", "trap": "Set"}
_ORDERS = {
    "Fight beside me": "follow", "Stay back": "stay-back", "Heal me": "heal", "Wait here": "wait",
}  # fmt: skip
_OF_GEAR = {"Use it": "use", "Hand it over": "hand-over"}
_OF_THE_VIEW = {
    "title", "goal", "rules", "clock", "ended", "sheet", "quests",
    "clues", "deals", "factions", "signs",
}  # fmt: skip
_OF_A_RECIPE = {"id", "name", "text", "parts", "bench"}
_OF_A_PERSON = {
    "name", "text", "attitude", "hostile", "companion", "dead", "hp", "max_hp", "conditions",
    "weapon", "range", "order",
}  # fmt: skip


def scene(session: Session) -> Json:
    campaign, view = session.campaign, session.view
    state = campaign.state
    menu = option_menu(session.options, view)
    here = {view.sheet.name, *(each.name for each in view.place.people)}
    return view.model_dump(include=_OF_THE_VIEW) | {
        "name": campaign.name,
        "number": campaign.last.number,
        "turn": campaign.last.turn,
        "narrator": session.narrator._asdict(),
        "place": view.place.name,
        "options": [_option(each) for each in session.options],
        "menu": {
            "shown": [each.command for each in menu.shown],
            "folded": [
                [name, [each.command for each in fold]] for name, fold in menu.folded.items()
            ],
        },
        "pack": [_carried(each) for each in view.sheet.inventory],
        "fight": _fight(view, state.rules),
        "people": [_person(each) | _dealings(each, view) for each in view.place.people],
        "style": session.style.model_dump(),
        "lore": lore.summary(campaign.header.lore) if campaign.header.lore else "",
        "met": [
            {"name": name, "dead": dead}
            for name, dead in campaign.entities.acquaintances(_MOST_MET)
            if name not in here
        ],
        "recipes": [each.model_dump(include=_OF_A_RECIPE) for each in blueprints(state)],
        "map": [_waypoint(each, view) for each in known_map(state, session.actor)],
        "endless": state.content.adventure.endless,
        "chapter_due": session.chapter_due,
        "between_chapters": session.awaits_player,
        "start": state.content.adventure.start,
    }


def _option(offer: Offer) -> Json:
    return offer.model_dump(exclude={"steps"}) | {"chance": percent(offer.chance)}


def _carried(item: ItemView) -> Json:
    """What the pack offers to do with an item. If it cannot be done just now, the game says why."""
    verbs = {} if item.in_use else {_WAYS_TO_USE.get(item.kind, "Use"): "use"}
    actions = {
        label: f"{verb} item={item.id}" for label, verb in (verbs | {"Drop": "drop"}).items()
    }
    return {"id": item.id, "actions": actions}


def _person(figure: PersonView) -> Json:
    return figure.model_dump(include=_OF_A_PERSON)


def _dealings(person: PersonView, view: View) -> Json:
    """Each label with the line that it plays. A companion takes orders even in a fight."""
    listening = not (person.dead or person.hostile or view.fight or view.ended)
    talk, order = f"talk person={person.id}", f"order person={person.id} to="
    actions = {"Talk": talk} if listening and view.talking_to != person.id else {}
    if person.companion and not (person.dead or view.ended):
        foes = (each for each in view.place.people if each.hostile)
        actions |= {f"Attack {foe.name}": f"{order}attack target={foe.id}" for foe in foes}
        actions |= {label: order + kind for label, kind in _ORDERS.items()}
    elif listening and person.nature == "person":
        actions["Ask along"] = f"{order}follow"
        if view.clues:
            actions["Accuse"] = f"{talk} how=accuse"
    gear = {
        item.name: {label: f"{order}{kind} target={item.id}" for label, kind in _OF_GEAR.items()}
        for item in person.inventory
    }
    return {"id": person.id, "listening": listening, "actions": actions, "gear": gear}


def _waypoint(place: MapPlace, view: View) -> Json:
    """Only an option's command, or one with its field named, is sure to need no interpreting."""
    usual, exact = command(Go(to=place.id)), f"go to={place.id}"
    offered = any(each.command == usual for each in view.options)
    return place.model_dump() | {"command": usual if offered else exact, "exact": exact}


def _fight(view: View, rules: RuleSet) -> Json | None:
    """Who stands in each range band, in a fight or on the brink of one."""
    people = view.place.people
    if view.ended or not (view.fight or any(each.hostile for each in people)):
        return None
    bands: list[list[Json]] = [[] for _ in _BANDS]
    for each in people:
        if each.attitude == "hostile" or each.companion:
            band = next((n for n in _BANDS if each.distance <= rules.span(n)), -1)
            bands[band].append(_person(each))
    while len(bands) > _FEWEST_BANDS and not bands[-1]:
        bands.pop()
    return {
        "round": view.fight and view.fight.round,
        "actions_left": view.fight and view.fight.actions_left,
        "bands": [
            {"name": rules.describe_distance(rules.span(n)), "fighters": fighters}
            for n, fighters in enumerate(bands)
        ],
    }
