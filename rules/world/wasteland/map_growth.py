"""What happens when someone first sets foot in a cell. It reads only what lies close by."""

from pydantic import ValidationError

from rules.action_draft import Turn
from rules.adventure_format import Exit, Place
from rules.base_types import Refused
from rules.character import Character
from rules.effects import Effects
from rules.events import Told
from rules.state import Frontier, Plot
from rules.world import improvisation_limits
from rules.world.add_entities import connect
from rules.world.apply_effects import apply_effects
from rules.world.companions import MAX_COMPANIONS
from rules.world.wasteland import delayed_consequences
from rules.world.wasteland.chapter_start_and_end import storyline
from rules.world.wasteland.fill_scene_templates import deal, tables
from rules.world.wasteland.grid import cell_id, roads
from rules.world.wasteland.scene_placement import stage

MAX_QUESTS = 8
ROAD_MINUTES = 120
LULL = 6  # places found between one saga's end and the next


def grow(t: Turn, who: Character) -> None:
    if not (t.content.adventure.endless and tables(t).scenes):
        return
    if not t.find(Frontier, "frontier"):
        t.add(Frontier(id="frontier"))
        t.add(Plot(id=t.content.adventure.start))
    if (plot := t.find(Plot, who.place)) and not plot.explored:
        try:
            _explore(t, who, t.update(plot, explored=True))
        except (ValidationError, KeyError) as error:
            raise Refused("bad-table", f"A table under [wastes] is faulty: {error}") from None
        _thin_out(t, who)


def _explore(t: Turn, who: Character, plot: Plot) -> None:
    for direction, cell in roads(t, plot.cell).items():
        if not t.find(Place, beyond := cell_id(t, cell)):
            stage(t, who, deal(t, "land", tables(t).words["land"]), cell)
        barred = () if beyond == who.came_from else plot.blocks
        road = Exit(
            to=beyond, direction=direction, blocked_by=barred, minutes=ROAD_MINUTES, one_way=True
        )
        connect(t, plot.id, road)
    if not (t.hostiles(plot.id) or plot.blocks or _begin_saga(t, who, plot)):
        delayed_consequences.answer(t, who, plot)


def _begin_saga(t: Turn, who: Character, plot: Plot) -> bool:
    """There is always one long quest, or one on its way. With no chapters, the goal is first."""
    frontier, found = t.get(Frontier, "frontier"), improvisation_limits.progress(t, "place")
    story = storyline(t)
    if frontier.saga in t.game.open_quests or story.goal or (story.offers and not found):
        t.update(frontier, next_saga=found + LULL)
        return False
    if found < frontier.next_saga:
        return False
    goal = (
        ""
        if frontier.saga or t.content.adventure.chapters
        else " ".join(t.content.story.goal.split())
    )
    goal += "." if goal[-1:].isalnum() else ""
    if scene := stage(t, who, "goal" if goal else "saga", plot.cell, goal=goal):
        t.update(frontier, saga=next(iter(scene.quests)), next_saga=found + LULL)
    return bool(scene)


def _thin_out(t: Turn, who: Character) -> None:
    """Old jobs lapse and old companions go home, so that neither list grows for ever."""
    lasting = (t.get(Frontier, "frontier").saga, *(each.id for each in storyline(t).chapters))
    for name in [each for each in t.game.open_quests if each not in lasting][:-MAX_QUESTS]:
        t.emit(Told(who=who, text=deal(t, "lapsed", tables(t).words["lapsed"])))
        apply_effects(t, who, Effects(fail=(name,)))
    for name in t.game.companions[:-MAX_COMPANIONS]:
        t.emit(Told(who=who, text=deal(t, "parting", tables(t).words["parting"])))
        apply_effects(t, who, Effects(leave=(name,)))
