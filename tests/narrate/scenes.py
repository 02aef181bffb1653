"""Single turns with known facts, played through the engine with the first seed that gives them."""

from functools import cache
from itertools import count

from rules import actions as do
from rules.base_types import Refusal
from rules.view import view, visible
from tests.games import Table, adventure

WORLD = adventure("""
[places.yard]
name = "Scrap Yard"
text = "Stacked cars, and a steel locker. The Toll House is north and the Cellar down."
salvage = 1
benches = ["workbench"]
exits = [
  { to = "toll", direction = "north" },
  { to = "cellar", direction = "down" },
  { to = "camp", direction = "east" },
]

[places.toll]
name = "Toll House"
text = "A brick hut beside the road, with a barrier across it."

[places.cellar]
name = "Cellar"
text = "A brick vault full of junk."
depth = 1

[places.camp]
name = "Raider Camp"
text = "A cold fire and a tarpaulin."
depth = 1

[features.locker]
place = "yard"
name = "steel locker"
aliases = ["locker", "padlock"]
items = ["stimpak"]
caps = 12

[features.locker.ways.pick]
label = "Pick the padlock"
task = "lockpick"
opens = true
success = "It opens."
failure = "No."

[features.bin]
place = "yard"
name = "parts bin"
items = ["plank", "scrap-metal", "duct-tape", "first-aid-kit"]

[features.cars]
place = "yard"
name = "stacked cars"
ways.climb = { label = "Climb the cars", success = "They shift.", then = { hazard = "serious" } }

[people.mara]
place = "yard"
name = "Mara Voss"
aliases = ["mara", "trader"]
pronoun = "she"
stock = ["stimpak", "machete", "first-aid-kit"]
caps = 200
gambles = 1
greeting = '"Buying or looking?"'

[people.holt]
place = "toll"
name = "Sergeant Holt"
aliases = ["holt", "guard"]
pronoun = "he"
foe = "veteran"

[people.holt.ways.talk]
label = "Talk your way past"
task = "speech"
opens = true
success = "Yes."
failure = "No."

[people.rat]
place = "cellar"
name = "giant rat"
aliases = ["rat"]
foe = "giant-rat"
pronoun = "it"
attitude = "hostile"

[people.raider]
place = "camp"
name = "scarred raider"
aliases = ["raider"]
foe = "thug"
pronoun = "he"
attitude = "hostile"
""")
KNOWN = (("Tobias Finch", True), ("Greta", False))

SHOOT = do.Attack(target="raider")
CAMP, CELLAR, TOLL = (do.Go(to=place) for place in ("camp", "cellar", "toll"))
PICK = do.Attempt(target="locker", way="pick")
TALK = do.Attempt(target="holt", way="talk")
HAGGLE = do.Trade(how="haggle", person="mara")
PARTS = [do.Attempt(target="bin", way="open")]
FALL = do.Attempt(target="cars", way="climb")
FIRST_AID = do.Use(item="first aid kit")
STEAL = do.Trade(how="steal", person="mara")
TWICE = do.Attack(target="holt", mode="twice")

# Each scene: the rules, who plays, the actions, and what the last of them must come to.
SCENES = {
    "hit-and-missed": ("2d6", "juno", [CAMP, SHOOT], "hit miss"),
    "miss-and-hurt": ("2d6", "juno", [CAMP, SHOOT], "miss hit"),
    "two-shots": ("special", "juno", [TOLL, TWICE], "miss hit miss miss"),
    "kill": ("2d6", "juno", [CELLAR, do.Attack(target="rat")], "hit died"),
    "rat-bites": ("2d6", "juno", [CELLAR, do.Attack(target="rat")], "miss hit"),
    "both-miss": ("2d6", "juno", [CELLAR, do.Attack(target="rat")], "miss miss"),
    "picked": ("special", "juno", [PICK], "passed"),
    "not-picked": ("special", "juno", [PICK], "failed"),
    "persuaded": ("special", "juno", [TOLL, TALK], "passed"),
    "refused": ("special", "juno", [TOLL, TALK], "failed"),
    "haggled": ("special", "juno", [HAGGLE], "passed"),
    "not-haggled": ("special", "juno", [HAGGLE], "failed"),
    "hidden": ("special", "juno", [CAMP, do.Move(how="hide")], "passed"),
    "spotted": ("special", "juno", [CAMP, do.Move(how="hide")], "failed"),
    "no-salvage": ("special", "juno", [do.Search(how="salvage")], "failed"),
    "bet-lost": ("special", "juno", [do.Gamble(person="mara", caps=10)], "failed"),
    "bought": ("special", "juno", [do.Trade(how="buy", person="mara", item="first aid kit")], ""),
    "crafted": ("special", "pell", [*PARTS, do.Craft(item="knife")], "passed"),
    "not-crafted": ("special", "pell", [*PARTS, do.Craft(item="knife")], "failed"),
    "patched-up": ("special", "pell", [*PARTS, FALL, FIRST_AID], "passed"),
    "not-patched": ("special", "pell", [*PARTS, FALL, FIRST_AID], "failed"),
    "stole": ("special", "juno", [STEAL], "passed"),
    "caught": ("special", "juno", [STEAL], "failed"),
    "cut-down": ("2d6", "ox", [CAMP, SHOOT], "hit died"),
    "greeted": ("special", "juno", [do.Talk(person="mara")], ""),
    "arrived": ("special", "juno", [TOLL], ""),
}


@cache
def scene(name):
    """The turn's visible events, and the view after it."""
    rules, who, actions, wanted = SCENES[name]
    for seed in count():
        assert seed < 200, f"No seed gives {name}."
        table = Table(WORLD, rules, who, str(seed))
        outcomes = [table.attempt(action) for action in actions]
        if not any(isinstance(each, Refusal) for each in outcomes):
            events = visible(outcomes[-1])
            if " ".join(filter(None, map(_result, events))) == wanted:
                return events, view(table.state, table.id)
    return None


def _result(event):
    if event.kind in ("died", "blocked", "knocked-out", "critical") or event.detail == "flee":
        return event.kind
    if event.passed is None:
        return ""
    return (("failed", "passed"), ("miss", "hit"))[event.kind == "attacked"][event.passed]
