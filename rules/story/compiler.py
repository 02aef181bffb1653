"""An outline as an ordinary adventure. Its numbers come from here, and none from its writer.

The adventure is built as the data of a file, and then validated as one.
"""

from rules.adventure_format import Adventure
from rules.state import DAY
from rules.story.compile_choice import add_choice
from rules.story.compile_context import CompileContext
from rules.story.compile_people import add_hunter, add_people, creature
from rules.story.outline import Distance, Gap, ObstacleIdea, Outline, WayIdea
from rules.story.random_outline import Dealer, table
from rules.story_state import Chapter, Compiled
from rules.world.name_matching import sentence, the
from rules.world.wasteland.fill_scene_templates import Table

MINUTES: dict[Distance, int] = {"steps": 5, "an-hour": 45, "a-day": 10 * 60, "days": 50 * 60}
SLOW_HOURS = 3  # for the way past an obstacle that needs no roll
TICK_HOURS = {"hours": 2, "days": 18}
BRIBE, STASH_CAPS = 20, 30  # for each tier
_TABLES = ("places", "features", "people", "foes", "items", "clues", "triggers")


def compile_chapter(outline: Outline, dealer: Dealer) -> Compiled:
    """The outline must have been mended."""
    c = CompileContext(outline, dealer)
    tale: Table = {name: {} for name in _TABLES}
    tale |= {"format": 1, "id": c.quest, "title": outline.title, "start": c.first}
    tale |= {"opening": outline.opening, "then": {"start": c.quest}}
    if c.state.site(c.who.place).visited is not None:
        journey = MINUTES[outline.places[0].distance] * outline.arrives
        tale["then"]["minutes"] = max(journey, _minutes(outline.later, c.state.game.minutes))
        tale["then"] |= {"go": c.first} if outline.arrives else {}
    threshold = _add_places(c, tale)
    _add_clues(c, tale)
    _add_factions(c, tale)
    add_people(c, tale)
    _add_quest(c, tale)
    if outline.clock and outline.clock.ambush:
        add_hunter(c, tale, threshold)
    resolutions = add_choice(c, tale)
    secrets = [c.clues[each.name] for each in outline.clues if each.is_the_secret]
    chapter = Chapter(
        id=c.quest,
        places=(*(name for name in tale["places"] if name != c.last), c.last),
        clues=tuple(c.clues.values()),
        secret=next(iter(secrets), None),
        grade=c.grade,
        resolutions=resolutions,
        last=c.history.last,
    )
    if "distance" in outline.places[0].model_fields_set:
        chapter = chapter.model_copy(update={"minutes": MINUTES[outline.places[0].distance]})
    return Compiled(chapter=chapter, adventure=Adventure.model_validate(tale))


def _minutes(gap: Gap, now: int) -> int:
    if hour := {"next-dusk": 19, "next-morning": 8}.get(gap):
        return (hour * 60 - now - 1) % DAY + 1
    return {"hours": 4 * 60, "days": 3 * DAY, "a-week-or-more": 7 * DAY}.get(gap, 0)


def _add_places(c: CompileContext, tale: Table) -> str:
    """Returns the place from which the last is entered."""
    places, obstacles = tale["places"], {each.before: each for each in c.outline.obstacles}
    for idea in c.outline.places:
        places[here := c.places[idea.name]] = {
            "name": idea.name,
            "text": idea.text,
            "vault": idea.kind == "vault",
            "benches": {"settlement": ["workbench"], "wilds": ["campfire"]}.get(idea.kind, []),
            "exits": [],
        }
        if here == c.first:
            continue
        parent, minutes = c.places[idea.reached_from], MINUTES[idea.distance]
        road: Table = {"to": here, "minutes": minutes}
        places[parent]["exits"].append(road)
        if here == c.last:
            road["when"] = {"knows": c.lead}
            places[here]["exits"].append({"to": parent, "minutes": minutes})
        if obstacle := obstacles.get(idea.name):
            road["to"] = parent = _add_obstacle(c, tale, obstacle, here)
            places[here]["exits"] = []
    stash = c.outline.places[-2]
    tale["features"][c.fresh("stash")] = c.dealer.parts["stashes"][stash.kind] | {
        "place": c.places[stash.name],
        "hidden": "search",
        "items": [c.goods("aid"), c.goods("gear")],
        "caps": STASH_CAPS * c.tier,
    }
    return parent


def _add_obstacle(c: CompileContext, tale: Table, idea: ObstacleIdea, beyond: str) -> str:
    """It gets a place of its own, so that nobody has to talk over a ghoul. Returns that."""
    spot, name = c.fresh(idea.spot), c.fresh(idea.name or idea.kind)
    ways = {f"way-{n}": _way(c, idea, way, name, beyond) for n, way in enumerate(idea.ways, 1)}
    if foes := table("obstacles")[idea.kind].get("foes"):
        tale["people"][name] = creature(c, tale, idea, foes) | {"place": spot, "ways": ways}
    else:
        tale["features"][name] = {"name": idea.name, "text": idea.text, "place": spot, "ways": ways}
    tale["places"][spot] = {
        "name": idea.spot,
        "aliases": [idea.before],
        "text": idea.spot_text,
        "exits": [{"to": beyond, "blocked_by": name, "minutes": 5}],
    }
    return spot


def _way(c: CompileContext, idea: ObstacleIdea, way: WayIdea, name: str, beyond: str) -> Table:
    made: Table = {"label": way.label, "success": way.success, "opens": True}
    made |= {"when": {"peace": True}, "then": {"go": beyond}}
    if way.skill == "time":
        made["then"]["minutes"] = SLOW_HOURS * 60
        return made | {"label": f"{way.label} ({SLOW_HOURS} hours)"}
    if way.skill == "caps":
        return made | {"price": BRIBE * c.tier}
    setback: Table = {"tick": {c.quest: 1}}
    if idea.kind == "radiation":
        setback = {"afflict": "irradiated"}
    elif idea.kind == "terrain":
        setback = {"hazard": "light"}
    elif idea.kind == "guard" and way.skill not in ("speech", "barter"):
        setback = {"attitude": {name: "hostile"}}
    return made | {"task": way.skill, "failure": way.failure, "otherwise": setback}


def _add_clues(c: CompileContext, tale: Table) -> None:
    for idea in c.outline.clues:
        name = "the way on" if idea.name == "lead" else idea.name
        tale["clues"][clue := c.clues[idea.name]] = {"name": name, "text": idea.text}
        for trace in idea.traces:
            look = {
                "label": f"Look closely at {the(trace.thing)}",
                "words": ["examine", "read", "search", "study"],
                "success": trace.found,
                "then": {"learn": clue},
            }
            tale["features"][c.fresh(trace.thing)] = {
                "name": trace.thing,
                "text": trace.text,
                "place": c.places[trace.place],
                "ways": {"look": look},
            }


def _add_factions(c: CompileContext, tale: Table) -> None:
    premise, (opposition, allies) = c.premise, c.factions.values()
    tale["factions"] = {
        opposition: {"name": premise.opposition, "text": premise.opposition_text, "standing": -1},
        allies: {"name": premise.allies, "text": premise.allies_text},
    }


def _add_quest(c: CompileContext, tale: Table) -> None:
    outline, begun, clock = c.outline, c.flag("begun"), c.outline.clock
    assert clock
    first, last = outline.places[0], outline.places[-1]
    road = f"The road to {the(first.name)} starts at {the(c.history.here)}."
    onward = f"{sentence(the(last.name))} is reached from {the(last.reached_from)}."
    leads = [
        {"when": {"not_flags": begun}, "text": road},
        {"when": {"knows": c.lead}, "text": onward},
    ]
    tale["quests"] = {c.quest: {"name": outline.title, "text": outline.aim, "passages": leads}}
    tale["triggers"][begun] = {"when": {"at": c.first}, "then": {"set": begun}}
    journey = sum(MINUTES[each.distance] for each in outline.places[1:]) // 60
    signs = clock.signs[:3]  # the roads alone bring half of them at most
    tale["clocks"] = {
        c.quest: {
            "name": clock.name,
            "when": {"flags": begun, "not_flags": c.quest},
            "hours": max(TICK_HOURS[clock.takes], 2 * journey // (len(signs) + 1)),
            "signs": signs,
            "text": clock.full,
            "then": {"set": c.flag("late")},
        }
    }
