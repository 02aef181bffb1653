"""A chapter's people and creatures, with numbers to suit the player's character."""

from collections.abc import Sequence
from itertools import count

from rules.catalogue import Foe
from rules.story.compile_context import CompileContext
from rules.story.outline import Knowledge, ObstacleIdea, PersonIdea
from rules.world.companions import MAX_COMPANIONS
from rules.world.name_matching import words
from rules.world.wasteland.fill_scene_templates import Table

# The share of the player's health that it may cost to stand and fight each.
FIGHTER, OBSTACLE, LEADER, HUNTER = 0.35, 0.6, 0.8, 0.8
TOPIC_PRICE, TRADER_CAPS = 10, 30  # for each tier; a trader has no more than the stash holds
ROLLED_TOPICS = 3  # in a chapter, since a roll that is passed earns XP
MOST_ARMED = 3  # likewise, since a foe is worth XP and gear
_SOLDIERS = (
    "lookout", "thug", "raider", "guard", "brawler", "veteran", "enforcer", "warlord",
)  # fmt: skip
_BRAWLERS = ("thug", "brawler", "mutant-brute")
_GUNMEN = tuple(each for each in _SOLDIERS if each not in _BRAWLERS)


def add_people(c: CompileContext, tale: Table) -> None:
    rolled = count()
    trader = next((each for each in c.outline.people if each.role == "trader"), None)
    armed = [each for each in c.outline.people if each.role in ("fighter", "leader")]
    armed = sorted(armed, key=lambda each: each.role != "leader")[:MOST_ARMED]
    for idea in c.outline.people:
        name, person = c.people[idea.name], _person(c, idea)
        if idea in armed:
            leads = idea is armed[0] and (idea.role, idea.side) == ("leader", "opposition")
            person["foe"] = _fighter(c, tale, idea, LEADER if leads else FIGHTER)
            person["charisma"] = 7 if leads else 5
        person["topics"] = {
            c.flag(f"topic-{n}"): _topic(c, each, each.terms == "if-persuaded" and next(rolled))
            for n, each in enumerate(idea.knows, 1)
        }
        if idea is trader:
            wares = [c.goods("aid", 1), c.goods("aid", 2), c.goods("gear", 1), c.goods("gear", 2)]
            person |= {"stock": wares, "caps": TRADER_CAPS * c.tier}
        tale["people"][name] = person
    coming = (each for each in c.outline.people if each.joins == "at-once")
    at_hand = [c.people[each.name] for each in coming if c.places[each.place] == c.first]
    if at_hand and len(c.state.game.companions) < MAX_COMPANIONS:
        joining = {"when": {"at": c.first}, "then": {"join": at_hand[:1]}}
        tale["triggers"][c.flag("joining")] = joining


def creature(c: CompileContext, tale: Table, idea: ObstacleIdea, foes: Sequence[str]) -> Table:
    foe = c.foe(foes, OBSTACLE, idea.name)
    made = {
        "name": idea.name or foe.name,
        "aliases": [idea.kind],
        "text": idea.text or foe.text,
        "foe": _armed(c, tale, foe, idea.weapon),
        "pronoun": "they" if foe.nature == "person" else "it",
        "attitude": "wary" if idea.kind == "guard" else "hostile",
    }
    return made | ({"faction": c.factions["opposition"]} if idea.kind == "guard" else {})


def add_hunter(c: CompileContext, tale: Table, threshold: str) -> None:
    """A full clock puts a band across the way to the last place, unless they trust the player."""
    hunter, opposition = c.dealer.parts["hunter"], c.factions["opposition"]
    band, spare = list[str](), HUNTER
    while not band or (len(band) < 3 and c.danger(c.foe(_SOLDIERS, spare)) <= spare):
        spare -= c.danger(foe := c.foe(_SOLDIERS, spare))
        band.append(name := c.fresh(foe.name))
        tale["people"][name] = {
            "name": foe.name,
            "text": c.dealer.text(hunter["text"]),
            "foe": foe.id,
            "attitude": "hostile",
            "alert": True,
            "faction": opposition,
        }
    places = [name for name in tale["places"] if name != c.last]
    tale["triggers"][c.flag("hunted")] = {
        "when": {
            "flags": c.flag("late"),
            "not_flags": c.quest,
            "standing_below": {opposition: 1},
            "at": places,
        },
        "text": hunter["arrives"],
        "then": {"send": dict.fromkeys(band, threshold)},
    }


def _fighter(c: CompileContext, tale: Table, idea: PersonIdea, most_danger: float) -> str:
    sorts = _GUNMEN if idea.weapon_is == "a-gun" else _BRAWLERS
    foe = c.foe(sorts if idea.weapon else _SOLDIERS, most_danger)
    return _armed(c, tale, foe, idea.weapon, natural=idea.weapon_is == "their-body")


def _armed(c: CompileContext, tale: Table, foe: Foe, called: str, *, natural: bool = False) -> str:
    """A standard foe, whose weapon goes by the writer's name for it, if there is one."""
    if not called:
        return foe.id
    weapon: Table = {"name": called, "like": foe.weapon}
    if natural:
        damage = c.state.item(foe.weapon).damage
        weapon |= {"like": "claws", "numbers": {c.state.rules.NAME: {"damage": damage}}}
    tale["items"][item := c.fresh(called)] = weapon
    tale["foes"][name := c.fresh(foe.name)] = {"name": foe.name, "like": foe.id, "weapon": item}
    return name


def _person(c: CompileContext, idea: PersonIdea) -> Table:
    person: Table = {
        "name": idea.name,
        "text": idea.look,
        "place": c.places[idea.place],
        "distance": 1,
        **idea.model_dump(include={"pronoun", "attitude", "voice", "wants", "greeting"}),
    }
    if lie := idea.secret:
        caught_by = c.clues[lie.caught_by]
        person["secret"] = lie.model_dump(exclude={"caught_by"}) | {"broken_by": caught_by}
    if idea.side != "neither" and (not lie or idea.role in ("fighter", "leader")):
        person["faction"] = person["side"] = c.factions[idea.side]  # a spy's would give them away
    held = c.premise.kind == "rescue" and words(idea.name) & words(c.premise.sought)
    if idea.joins in ("if-asked", "at-once"):
        person["joins"] = {"flags": c.quest} if held and person["place"] == c.last else {}
    elif idea.joins == "never" and not held:
        person["stays"] = f"{idea.name} has a life here, and will not leave it."
    return person


def _topic(c: CompileContext, known: Knowledge, rolled: int) -> Table:
    topic: Table = {"label": f"Ask about {known.about}", "says": known.says}
    if known.clue:
        topic["then"] = {"learn": c.clues[known.clue]}
    if known.terms == "if-persuaded" and rolled < ROLLED_TOPICS:
        topic["task"] = "speech"
    elif known.terms == "for-pay":
        topic["price"] = TOPIC_PRICE * c.tier
    return topic
