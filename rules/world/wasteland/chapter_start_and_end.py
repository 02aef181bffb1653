"""Laying a written chapter into the world, and noticing when it is over."""

from typing import Literal

from rules.action_draft import Plan, Turn
from rules.actions import BeginChapter, TellEpilogue
from rules.adventure_format import Adventure, Exit, Person, Place, Quest
from rules.base_types import Named, Refused
from rules.character import Character
from rules.effects import Effects
from rules.events import Happened, QuestChanged, Told
from rules.state import Plot, State
from rules.story_state import MOST_CHAPTERS, ROAD_MINUTES, Chapter, Resolution, Storyline
from rules.world.add_entities import add_feature, add_person, add_site, connect
from rules.world.apply_effects import apply_effects, close_quest
from rules.world.arrival import arrive
from rules.world.improvisation_limits import Allowance, charge
from rules.world.name_matching import is_proper, the
from rules.world.noted_facts import index_name
from rules.world.wasteland.fill_scene_templates import Casting, deal, tables
from rules.world.wasteland.grid import cell_id, empty_cell
from rules.world.wasteland.scene_placement import bring_back, stage

STRAYING = 4  # new places in a row, outside a chapter, after which it is given up
KEPT = 16  # of people, clues and factions from earlier chapters, so that no list grows for ever
OFFERS = 3
# What a narrator may bring into each chapter, on top of the usual allowances.
_ALLOWED: dict[Allowance, int] = {"person": 5, "place": 4, "encounter": 1}
_BLANK = Storyline(id="story")


def storyline(state: State) -> Storyline:
    return state.find(Storyline, _BLANK.id) or _BLANK


def under_way(state: State) -> Chapter | None:
    chapters = storyline(state).chapters
    return chapters[-1] if chapters and not state.mark(chapters[-1].id) else None


def resolution(state: State, chapter: Chapter) -> Resolution | None:
    return next((each for each in chapter.resolutions if state.mark(each.flag)), None)


def due(state: State) -> Literal["chapter", "epilogue"] | None:
    """What must be written before the story can go on."""
    story = storyline(state)
    if not story.goal or under_way(state) or state.game.ended:
        return None
    if state.fight((who := state.party[0]).place) or not who.standing:
        return None
    if not (story.chapters and story.chapters[-1].last):
        return "chapter"
    ending = resolution(state, story.chapters[-1])
    walked_off = ending and ending.abandoned and len(story.chapters) < MOST_CHAPTERS
    return "chapter" if walked_off else "epilogue"


def open_game(t: Turn) -> bool:
    """Take up the player's goal, or offer some. True if a chapter is to open the game."""
    if not (t.content.adventure.chapters and len(t.game.party) == 1):
        return False
    goal = " ".join(t.content.story.goal.split())
    t.put(_BLANK, goal=goal, offers=() if goal else _dealt_goals(t))
    return bool(goal)


def plan_begin_chapter(state: State, who: Character, action: BeginChapter) -> Plan:
    if due(state) != "chapter":
        raise Refused("not-due", "No chapter is due.")
    chapter, tale = action.compiled.chapter, action.compiled.adventure

    def run(t: Turn) -> None:
        story = storyline(t)
        cast = [each.id for each in tale.people.values() if each.greeting or is_proper(each.name)]
        t.update(
            story,
            premise=action.premise,
            chapters=(*story.chapters, chapter),
            strayed=0,
            written=story.written + 1,
            cast=(*[name for name in story.cast if name not in cast][-KEPT:], *cast),
            factions=tuple(tale.factions),
        )
        if not story.chapters:
            t.update(t.game, clues=t.game.clues[-KEPT:], factions=t.game.factions[-KEPT:])
        _build(t, tale)
        for allowance, more in _ALLOWED.items():
            charge(t, allowance, -more)
        heading = Named(id=chapter.id, name=f"Chapter {len(story.chapters) + 1}: {tale.title}")
        t.emit(Happened(kind="chapter", who=who, what=heading, text=tale.opening))
        _link(t, who, tale, chapter.minutes)
        apply_effects(t, t.character(who.id), tale.then)

    return Plan(tale.title, run)


def plan_tell_epilogue(state: State, who: Character, action: TellEpilogue) -> Plan:
    if due(state) != "epilogue":
        raise Refused("not-due", "No epilogue is due.")

    def run(t: Turn) -> None:
        goals = (*action.goals, *_dealt_goals(t))[:OFFERS]
        shelve(t, goal="", offers=goals)
        heading = Named(id="epilogue", name="Epilogue")
        t.emit(Happened(kind="epilogue", who=who, what=heading, text=action.text))

    return Plan("Epilogue", run)


def shelve(t: Turn, **next_story: object) -> None:
    """Put the story away, keeping only what the next one may build on."""
    story = storyline(t)
    if endings := [end.text for each in story.chapters if (end := resolution(t, each))]:
        t.update(story, earlier=(f"Their goal was: {story.goal}", *endings[-2:]))
    t.update(t.game, triggers=(), clocks=())
    t.put(_BLANK, premise=None, chapters=(), **next_story)


def close(t: Turn, chapter: Chapter, ending: Resolution, *, earned: bool = False) -> None:
    """End a chapter in a way that nobody wrote. Only what is `earned` brings XP or progress."""
    story = storyline(t)
    ended = chapter.model_copy(update={"resolutions": (*chapter.resolutions, ending)})
    t.update(story, chapters=(*story.chapters[:-1], ended))
    apply_effects(t, t.party[0], Effects(set=(chapter.id, ending.flag)))
    if earned:
        apply_effects(t, t.party[0], Effects(finish=(chapter.id,)))
    else:
        status: Literal["finished", "failed"] = "failed" if ending.abandoned else "finished"
        t.set_mark(f"introduced/{chapter.id}")
        close_quest(t, chapter.id, status)
        t.emit(QuestChanged(what=t.get(Quest, chapter.id), status=status))


def note_straying(t: Turn, who: Character) -> None:
    arrivals = [event for event in t.events if event.kind == "arrived"]
    if not (arrivals and (chapter := under_way(t))):
        return
    found = sum(event.visit == "first" for event in arrivals)
    inside = t.character(who.id).place in chapter.places
    story = t.update(storyline(t), strayed=0 if inside else storyline(t).strayed + found)
    name = the(t.get(Place, chapter.places[0]).name)
    if story.strayed >= STRAYING:
        text = f"You left {name} behind, and what was happening there happened without you."
        t.emit(Told(who=who, text=text))
        close(t, chapter, Resolution(flag=f"{chapter.id}-left", text=text, abandoned=True))
    elif found and story.strayed == STRAYING - 1:
        t.emit(Told(who=who, text=f"Go much further, and matters at {name} will not wait for you."))


def _dealt_goals(t: Turn) -> tuple[str, ...]:
    goals = tables(t).words.get("goal", ())
    dealt = (deal(t, "goal", goals) for _ in range(OFFERS if goals else 0))
    return tuple(Casting(t, t.party[0], {}, {}).text(goal) for goal in dealt)


def _build(t: Turn, tale: Adventure) -> None:
    for place in tale.places.values():
        add_site(t, t.add(place))
        index_name(t, place)
    for place in tale.places.values():
        for way_out in place.exits:
            connect(t, place.id, way_out)
    for feature in tale.features.values():
        add_feature(t, t.add(feature))
    for table in (tale.quests, tale.clues, tale.clocks, tale.triggers):
        for each in table.values():
            t.add(each)
    for item in tale.items.values():
        t.add(t.content.item_of(item))
    for foe in tale.foes.values():
        t.add(t.content.foe_of(foe))
    for faction in tale.factions.values():
        t.put(faction)
    for person in tale.people.values():
        if t.find(Person, person.id):
            _recast(t, person)
            continue
        # No pocket money, or a writer could make the player rich by adding people.
        body = t.update(add_person(t, t.add(person)), caps=person.caps)
        if is_proper(body.name):
            index_name(t, body)
    t.update(t.game, triggers=tuple(tale.triggers), clocks=tuple(tale.clocks))


def _recast(t: Turn, role: Person) -> None:
    """Someone from earlier, in a new part. They keep their numbers, and a companion stays."""
    fields = {name: value for name, value in role if name not in ("id", "name", "foe")}
    person = t.update(role, **fields)
    t.set_mark(f"recast/{role.id}")
    if not (body := t.update(t.character(role.id), unmasked=False)).follows and not body.dead:
        bring_back(t, person)
        t.update(body, met=False)
        t.set_mark(f"defeated/{body.id}", 0)


def _link(t: Turn, who: Character, tale: Adventure, minutes: int) -> None:
    """Join a chapter to the map, by a road from where the player is and another into the wastes."""
    here, first = str(who.place), tale.start
    cell = plot.cell if (plot := t.find(Plot, here)) else (0, 0)
    connect(t, here, Exit(to=first, minutes=minutes))
    if t.site(here).visited is None:  # the game has only now begun
        arrive(t, who, first)
    elif "land" in tables(t).words and (found := empty_cell(t, cell, [])):
        stage(t, who, deal(t, "land", tables(t).words["land"]), cell := found[0])
        connect(t, first, Exit(to=cell_id(t, cell), minutes=ROAD_MINUTES))
    for place in tale.places:
        t.add(Plot(id=place, cell=cell, explored=True))
