"""Rulings made up at random from what is in view, as a careless or greedy model might."""

from typing import get_args

from rules.base_types import Task
from rules.stake_syntax import EFFECTS

VIOLENT = ("hurt", "kill", "disable", "disarm", "capture", "fight", "anger")
_WANTED = (
    "5 caps",
    "10 caps",
    "25 caps",
    "800 caps",
    "rope",
    "wire",
    "stimpak",
    "minigun",
    "a hat",
)


def stake(random, view, effect, gently=False):
    """With `gently`, violence is done only to foes."""
    pick, place = random.choice, view.place
    people = [each for each in place.people if each.hostile or not (gently and effect in VIOLENT)]
    if not people and gently and effect in VIOLENT:
        return "boost"
    things = [*place.features, *place.exits] * (effect not in VIOLENT)
    target = pick(people if people and random.random() < 0.7 else [*people, *things, view.sheet])
    choices = [each.id for name in ("ways", "topics") for each in getattr(target, name, ())]
    goods = [*_WANTED, *(each.name for each in getattr(target, "wares", ())), "everything"]
    carried = [*_WANTED[:3], *(each.name for each in view.sheet.inventory)]
    details = {"get": goods, "promise": goods, "pay": carried, "time": ["1 hour"]}
    return f"{effect} {target.name}: {pick(details.get(effect, [*choices, 'the secret']))}"


def ruling(random, view, effects=EFFECTS, gently=False):
    """The fields of an `improvise`."""

    def some(among, *counts):
        chosen = random.choices(among, k=random.choice(counts))
        return [stake(random, view, effect, gently) for effect in chosen]

    return {
        "what": "A notion",
        "skill": random.choice(get_args(Task)),
        "difficulty": random.choice(["trivial", "easy", "normal", "hard"]),
        "win": some(effects, 1, 1, 1, 2, 3),
        "lose": some(EFFECTS, 0, 1, 2),
        "offer": some(("pay", "time", "promise"), 0, 0, 1, 2),
    }
