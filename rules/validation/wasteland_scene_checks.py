"""The scenes of an endless adventure are templates, so they are checked by dealing them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from pydantic import ValidationError

from rules import content, engine
from rules.action_draft import Turn
from rules.adventure_format import Adventure, Feature, Person, Place, Quest
from rules.base_types import Entity, Refusal, Refused
from rules.content import Foe, Item
from rules.content.user_file import Problem
from rules.engine import Content, House, Plot, State
from rules.validation.references import references
from rules.world import wasteland
from rules.world.add_entities import add_person, add_site
from rules.world.arrival import arrive
from rules.world.wasteland.fill_scene_templates import PLACES_A_TIER
from rules.world.wasteland.grid import Cell, cell_id
from rules.world.wasteland.scene_placement import stage

PLACES_WALKED = 40
_ENGINE_WORDS = ("land", "lapsed", "parting")
_KINDS: dict[str, tuple[type[Entity], ...]] = {
    "feature or person": (Feature, Person),
    "person": (Person,),
    "place": (Place,),
    "quest": (Quest,),
    "foe": (Foe,),
    "item": (Item,),
}
# All that a faulty template can make the dealer raise.
_FAULTS = (
    ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError,
    StopIteration, Refused,
)  # fmt: skip
_HINT = "Compare it with the bundled wasteland's."


def faulty_scenes(tale: Adventure) -> Iterator[Problem]:
    """Deal each scene at each tier, and then walk a way. This is a sample, and not a proof."""
    if lacking := [name for name in _ENGINE_WORDS if name not in tale.wastes.words]:
        yield Problem(("wastes", "words"), "Some lists are missing.", f"Add {', '.join(lacking)}.")
        return
    t, cells = Turn.on(_begun(tale.model_copy(update={"endless": False}))), count(1)
    scenes = [(kind, name) for kind, deck in tale.wastes.scenes.items() for name in deck]
    for tier in range(3):
        t.set_mark("progress/place", tier * PLACES_A_TIER)
        dealt = {
            scene: _deal(_stacked(t, tale, *scene), scene[0], (100 * next(cells), 0))
            for scene in scenes
        }
        if faults := {scene: fault for scene, fault in dealt.items() if fault}:
            yield from (Problem(("wastes", "scenes", *s), f, _HINT) for s, f in faults.items())
            return
    try:
        _walk(Turn.on(_begun(tale)))
    except _FAULTS as error:
        yield Problem(("wastes",), f"The map cannot grow. {_explained(error)}", _HINT)


def _begun(tale: Adventure) -> State:
    rules = content.DEFAULT_RULES  # a template holds no rule set's numbers
    pack = Content(rules=rules, catalogue=content.catalogue(rules), adventure=tale)
    outcome = engine.begin(pack, [*content.ready_made(rules).values()][:1], "rehearsal", House())
    if isinstance(outcome, Refusal):
        raise Refused(outcome.code, outcome.message)
    return outcome.state


def _stacked(t: Turn, tale: Adventure, kind: str, name: str) -> Turn:
    """The same game with only this scene to deal, so that it is blamed for no other's fault."""
    wastes = tale.wastes.model_copy(
        update={"scenes": {kind: {name: tale.wastes.scenes[kind][name]}}}
    )
    adventure = tale.model_copy(update={"wastes": wastes})
    return replace(t, content=t.content.model_copy(update={"adventure": adventure}))


def _deal(t: Turn, kind: str, cell: Cell) -> str:
    """What is wrong with a scene laid on a bare place, with a stand-in for whoever it recalls."""
    here = t.add(Place(id=cell_id(t, cell), name="Here"))
    add_site(t, here)
    t.add(Plot(id=here.id, cell=cell))
    them = add_person(t, t.add(Person(id=f"{here.id}-them", name="Them")))
    try:
        scene = stage(t, t.party[0], kind, cell, them, where=here.name, goal="Go on.")
    except _FAULTS as error:
        return _explained(error)
    for _, wanted, name in references(scene):
        if wanted in _KINDS and not any(t.find(each, name) for each in _KINDS[wanted]):
            return f"No {wanted} is called {name}."
        if wanted == "condition" and name not in t.conditions:
            return f"No condition is called {name}."
        if wanted == "ending" and name not in t.content.adventure.endings:
            return f"No ending is called {name}."
    return ""


def _walk(t: Turn) -> None:
    for _ in range(PLACES_WALKED):
        roads = {way.direction: way.to for way in t.site(t.party[0].place).exits}
        arrive(t, t.party[0], roads.get("north") or roads["east"])
        wasteland.grow(t, t.party[0])


def _explained(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg']}."[:300]
    if isinstance(error, KeyError):
        return f"Nothing is called {error}."[:300]
    return f"It cannot be dealt: {error}"[:300]
