"""Laying a scene on the map."""

from rules.action_draft import Turn
from rules.adventure_format import ById, Faction, Feature, Person, Place, Quest
from rules.base_types import Frozen
from rules.catalogue import Foe
from rules.character import Character
from rules.effects import Effects, Ids
from rules.events import Told
from rules.state import Plot
from rules.story_state import Storyline
from rules.world.add_entities import add_feature, add_person, add_site, connect, relocate
from rules.world.apply_effects import apply_effects
from rules.world.inventory import added, count, packed
from rules.world.name_matching import is_proper
from rules.world.noted_facts import index_name
from rules.world.wasteland.fill_scene_templates import Casting, deal, tables
from rules.world.wasteland.grid import Cell, cell_id, empty_cell


class WastelandScene(Frozen):
    """A template, once filled: a small adventure, with a few fields of its own."""

    text: str = ""  # told at once, so only for a scene that comes to the player
    then: Effects = Effects()
    far: tuple[str, ...] = ()  # places that each take an empty cell, a little beyond the last
    also: tuple[str, ...] = ()  # kinds of scene to lay on the same place
    blocks: Ids = ()  # what bars the roads onward
    places: ById[Place] = {}
    features: ById[Feature] = {}
    people: ById[Person] = {}
    quests: ById[Quest] = {}


def stage(
    t: Turn, who: Character, kind: str, cell: Cell, them: Character | None = None, **slots: str
) -> WastelandScene | None:
    """Deal a scene of a kind onto a cell, unless there are none or there is no room."""
    if not (deck := tables(t).scenes.get(kind)):
        return None
    template = deck[deal(t, f"scene/{kind}", sorted(deck))]
    cells, here = {"here": cell}, cell_id(t, cell)
    for name in template.get("far", ()):
        if not (found := empty_cell(t, [*cells.values()][-1], [*cells.values()])):
            return None
        cells[name], slots[f"way-{name}"] = found
    ids = {name: cell_id(t, each) for name, each in cells.items()}
    if place := t.find(Place, here):
        slots["here"] = place.name
    if them:
        ids["them"], slots["them"] = them.id, them.name
    if gang := _opposition(t):
        slots["gang"] = gang.name.removeprefix("the ").removeprefix("The ")
    scene = WastelandScene.model_validate(Casting(t, who, ids, slots).filled(template))
    if gang and kind == "threat":
        scene = _enlisted(t, scene, gang)
    _build(t, scene, {ids[name]: each for name, each in cells.items()}, cell)
    plot = t.get(Plot, here)
    t.update(plot, blocks=(*plot.blocks, *scene.blocks))
    for extra in scene.also:
        stage(t, who, extra, cell)
    if scene.text:
        t.emit(Told(who=who, text=scene.text))
    apply_effects(t, who, scene.then)
    return scene


def _opposition(t: Turn) -> Faction | None:
    """While a story lasts, the gangs on the road belong to its opposition."""
    story = t.find(Storyline, "story")
    return t.get(Faction, story.factions[0]) if story and story.chapters else None


def _enlisted(t: Turn, scene: WastelandScene, gang: Faction) -> WastelandScene:
    people = {
        name: each.model_copy(update={"faction": gang.id})
        for name, each in scene.people.items()
        if each.attitude == "hostile" and t.get(Foe, each.foe).nature == "person"
    }
    return scene.model_copy(update={"people": scene.people | people})


def _build(t: Turn, scene: WastelandScene, cells: dict[str, Cell], home: Cell) -> None:
    for place in scene.places.values():
        add_site(t, t.add(place))
        t.add(Plot(id=place.id, cell=cells.get(place.id, home), explored=place.id not in cells))
        if place.id in cells:
            index_name(t, place)
    for place in scene.places.values():
        for way_out in place.exits:
            connect(t, place.id, way_out)
    for feature in scene.features.values():
        add_feature(t, t.add(feature))
    for quest in scene.quests.values():
        t.add(quest)
    for person in scene.people.values():
        if t.find(Person, person.id):
            bring_back(t, person)
        elif is_proper((body := add_person(t, t.add(person))).name):
            index_name(t, body)


def bring_back(t: Turn, role: Person) -> None:
    """The same person, healed and armed again, with something new to say."""
    fields = {name: getattr(role, name) for name in role.model_fields_set} | {"passages": ()}
    if "text" not in fields and t.content.revision:  # the part that they played before is over
        fields["text"] = t.get(Person, role.id).text.partition(". ")[0].rstrip(".") + "."
    person = t.update(role, **fields)
    body, weapon = t.character(person.id), t.get(Foe, person.foe).weapon
    body = t.update(
        body,
        hp=body.max_hp,
        knocked_out=False,
        bleeding=(),
        crippled={},
        weapon=weapon,
        pack=body.pack if count(body.pack, weapon) else added(body.pack, *packed([weapon])),
        attitude=role.attitude,
        alerted=False,
        aside=False,
    )
    relocate(t, body, person.place)
