"""Moments from the adventures for the parser to read lines in."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from agent.evaluation.builtin_reader_scores import played
from agent.interpret.parser_types import situation
from rules import engine
from rules.action_draft import Turn
from rules.actions import Talk
from rules.world import fight_loop, fight_start_and_costs
from rules.world.apply_effects import join
from rules.world.arrival import arrive
from rules.world.inventory import gain, packed
from tests.games import Table


class Scene(NamedTuple):
    tale: str
    path: str  # the places walked through
    items: str = ""
    talk: Talk | None = None
    lying: str = ""
    hurt: str = ""
    dead: str = ""
    fight: bool = False
    companion: str = ""
    met: str = ""
    flags: str = ""
    clues: str = ""
    who: str = "juno"


PUMP, WEIGHT = "the-last-pump", "short-weight"
PRACTICE = str(Path(__file__).with_name("practice.toml"))
TOWN = "lock-up weigh-house garnet-house surgery thumb kitchen quarry"
TOWNSFOLK = "maddox teasel fitch lettice crake queenie goodge stroud"
ARMS = "knife stimpak grenade"
SCENES = {
    "yard": Scene(PUMP, ""),
    "dorcas": Scene(PUMP, "", talk=Talk(person="dorcas")),
    "briefed": Scene(PUMP, "", talk=Talk(person="dorcas", topic="job")),
    "shed": Scene(PUMP, "shed", "plank nails duct-tape scrap-metal scrap-metal hide-coat"),
    "rats": Scene(PUMP, "cistern", ARMS, hurt="bald-rat", fight=True),
    "cistern": Scene(
        PUMP,
        "cistern",
        "crowbar dynamite",
        lying="rope little-key stimpak",
        dead="fat-rat bald-rat",
    ),
    "market": Scene(PUMP, "market", "whiskey knife herbs herbs herbs"),
    "dog": Scene(PUMP, "market road", "offal bear-trap"),
    "bridge": Scene(PUMP, "market road toll-bridge"),
    "gate": Scene(PUMP, "market road toll-bridge works-gate", "water-bill"),
    "gatehouse": Scene(PUMP, "works-gate gatehouse"),
    "coach": Scene(PUMP, "road coach", "stimpak stimpak bat"),
    "station": Scene(PUMP, "station", "clean-water"),
    "ford": Scene(PUMP, "station ford", "knife"),
    "tanks": Scene(PUMP, "works-gate tanks", "offal hunting-rifle molotov"),
    "ward": Scene(PUMP, "tanks glasshouse"),
    "pair": Scene(PUMP, "cistern", fight=True, companion="wick"),
    "walking": Scene(PUMP, "shed", companion="wick"),
    "bowl": Scene(WEIGHT, "shambles surgery", "tin-bowl needle-file", talk=Talk(person="crake")),
    "tench": Scene(PUMP, "shed", talk=Talk(person="tench")),
    "bunty": Scene(PUMP, "market", "whiskey", talk=Talk(person="bunty")),
    "sleath": Scene(PUMP, "station", talk=Talk(person="sleath")),
    "barrel": Scene(PUMP, "toll-bridge barrel", talk=Talk(person="mother-lugg")),
    "ansa": Scene(PUMP, "tanks glasshouse", talk=Talk(person="ansa")),
    "hall": Scene(PUMP, "glasshouse turbine-hall", "valve-key"),
    "main": Scene(PUMP, "barrel long-main", "offal"),
    "tare": Scene(WEIGHT, ""),
    "cell": Scene(WEIGHT, "lock-up", talk=Talk(person="teasel")),
    "fitch": Scene(WEIGHT, "weigh-house", talk=Talk(person="fitch")),
    "loft": Scene(WEIGHT, "weigh-house loft", "tin-bowl"),
    "parlour": Scene(WEIGHT, "garnet-house", talk=Talk(person="lettice")),
    "shambles": Scene(WEIGHT, "shambles"),
    "morgue": Scene(WEIGHT, "shambles surgery cold-room"),
    "goodge": Scene(WEIGHT, "shambles kitchen", talk=Talk(person="goodge")),
    "quarry": Scene(WEIGHT, "quarry"),
    "granary": Scene(WEIGHT, "kitchen granary"),
    "office": Scene(WEIGHT, "weigh-house"),
    "square": Scene(WEIGHT, "", talk=Talk(person="maddox", topic="case")),
    "kitchen": Scene(WEIGHT, "shambles kitchen", "granary-key"),
    "thumb": Scene(WEIGHT, "shambles thumb"),
    "surgery": Scene(WEIGHT, "shambles surgery", talk=Talk(person="crake")),
    "camp": Scene(WEIGHT, "shambles kitchen lean-tos", "fever-tea"),
    "adit": Scene(WEIGHT, "quarry adit", "dynamite"),
    "skerry": Scene(WEIGHT, "workings landing", "shotgun machete", fight=True),
    "verdict": Scene(WEIGHT, f"{TOWN} square", "seal", talk=Talk(person="maddox"), met=TOWNSFOLK),
    "marsh": Scene(WEIGHT, "lean-tos marsh", "knife"),
    "workings": Scene(WEIGHT, "adit workings", "machete stimpak", fight=True),
    "gallery": Scene(PUMP, "tanks gallery", "valve-key scrap-metal"),
    "hill": Scene(PUMP, "ford hill"),
    "late-thumb": Scene(WEIGHT, f"{TOWN} thumb", talk=Talk(person="queenie"), met=TOWNSFOLK),
    "late-fitch": Scene(
        WEIGHT, f"{TOWN} weigh-house", "tin-bowl", talk=Talk(person="fitch"), met=TOWNSFOLK
    ),
    "late-widow": Scene(WEIGHT, f"{TOWN} garnet-house", "tin-bowl", met=TOWNSFOLK),
    "homecoming": Scene(
        PUMP, "glasshouse pump-yard", "governor", flags="governor-taken names-read", who="ox"
    ),
    "empty-handed": Scene(PUMP, "cistern glasshouse pump-yard", clues="chalk-names", who="pell"),
    "flowing": Scene(PUMP, "glasshouse pump-yard", flags="main-open", who="sable"),
    "valve": Scene(PUMP, "glasshouse gallery", "valve-key", who="pell"),
    "grit": Scene(PUMP, "shed", "rope", flags="grit-found", clues="grit", who="sable"),
    "contract": Scene(PUMP, "glasshouse station", flags="grit-found", who="ox"),
    "favour": Scene(PUMP, "road toll-bridge", flags="boy-freed", who="sable"),
    "moving": Scene(PUMP, "barrel", flags="lugg-told boy-freed valve-known", who="ox"),
    "rail": Scene(PUMP, "works-gate tanks", "grenade", flags="knows-rail", who="sable"),
    "confession": Scene(PUMP, "tanks glasshouse", "tank-key", flags="ansa-told log-read"),
    "ox-rats": Scene(PUMP, "cistern", "stimpak", fight=True, who="ox"),
    "dog-fight": Scene(PUMP, "market road", "knife", fight=True, who="sable"),
    "ox-market": Scene(PUMP, "market", who="ox"),
    "filing": Scene(WEIGHT, "loft weigh-house", "cupboard-key", flags="filed", who="pell"),
    "cupboard": Scene(WEIGHT, "weigh-house loft", "cupboard-key", who="ox"),
    "trunk": Scene(WEIGHT, "garnet-house", flags="label-read", who="sable"),
    "house-call": Scene(WEIGHT, "shambles surgery", flags="boy-seen syrup", who="pell"),
    "cornered": Scene(
        WEIGHT, "shambles kitchen", flags="poisoned cowbane visitor-known grain-known", who="ox"
    ),
    "sabra": Scene(WEIGHT, "kitchen lean-tos", "tin-bowl", flags="boy-cured", who="pell"),
    "landing": Scene(WEIGHT, "workings landing", flags="poisoned confessed", who="sable"),
    "jetty": Scene(PRACTICE, ""),
    "tannery": Scene(PRACTICE, "tannery", lying="rope knife whiskey"),
    "lock-gate": Scene(PRACTICE, "lock-gate"),
    "slag": Scene(PRACTICE, "tannery slag"),
    "burrow": Scene(PRACTICE, "slag burrow"),
    "signal": Scene(PRACTICE, "burrow signal"),
    "mill": Scene(PRACTICE, "slag mill", talk=Talk(person="quill")),
    "counting": Scene(PRACTICE, "lock-gate counting", talk=Talk(person="ives")),
    "chapel": Scene(PRACTICE, "chapel", "machete grenade stimpak", fight=True),
}


def _in_the_wasteland(name):
    """From the rules, the character, the seed and the commands: "2d6 ox 7: go north; search"."""
    start, commands = name.split(": ", 1)
    keys = dict(zip(("rules", "character", "seed"), start.split(), strict=True))
    game = played(keys | {"adventure": "wasteland", "setup": commands.split("; ")}, [])
    return situation(game.campaign.state, game.actor)


@cache
def scene(name, rules="special"):
    if name not in SCENES:
        return _in_the_wasteland(name)
    setting = SCENES[name]
    table = Table(setting.tale, rules, setting.who)
    t = Turn.on(table.state, table.id)
    for each in setting.dead.split():
        t.update(t.character(each), hp=0, dead=True)
    for each in setting.flags.split():
        t.set_mark(each, 1)
    t.update(t.game, clues=tuple(setting.clues.split()))
    for each in setting.met.split():
        t.update(t.character(each), met=True)
    for each in setting.hurt.split():
        t.update(t.character(each), hp=t.character(each).hp - 1)
    for each in setting.companion.split():
        arrive(t, t.character(table.id), t.character(each).place)
        join(t, t.character(each), t.character(table.id))
    for place in setting.path.split():
        arrive(t, t.character(table.id), place)
    me = t.character(table.id)
    gain(t, me, packed(setting.items.split()), "found")
    t.update(t.site(me.place), items=packed(setting.lying.split()))
    if setting.fight:
        t.update(me, hp=90, max_hp=99)
        for foe in t.hostiles(me.place):
            t.update(foe, alerted=True)
        fight_start_and_costs.begin(t, me.place, "spotted")
        fight_loop.run_fight(t, me.place, engine._plan)
    table.state = t.close()
    if setting.talk:
        table.do(setting.talk)
    return situation(table.state, table.id)
