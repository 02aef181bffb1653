"""Adventures thrown together at random, using every condition and effect in odd combinations.

Whatever a player must not see has a name or a text that says so, such as `truth-of-ann`.
"""

from typing import get_args

from rules import content
from rules.adventure_format import Adventure
from rules.base_types import Attitude, Bench, Hazard, Task

PLACES = ["yard", "mill", "shaft", "ridge"]
PEOPLE = ["ann", "bob", "cur", "dee"]
FEATURES = ["door", "chest", "xcache", "xsnag", "xghost"]
FLAGS = ["red", "green", "blue"]
CATALOGUE = content.catalogue("special")
GEAR = [item.id for item in CATALOGUE.items.values() if not item.innate]
HANDY = ["key", "key", "scrap-metal", "scrap-metal", "stimpak", "dynamite", "grenade", "bear-trap"]


class Teller:
    def __init__(self, random):
        self.random, self.pick = random, random.choice

    def some(self, most, **fields):
        names = self.random.sample(sorted(fields), self.random.randint(0, most))
        return {name: fields[name] for name in names}

    def items(self, most=3):
        return [self.pick(self.pick([HANDY, GEAR])) for _ in range(self.random.randint(0, most))]

    def condition(self):
        flag, person, thing = self.pick(FLAGS), self.pick(PEOPLE), self.pick(FEATURES + PEOPLE)
        return self.some(
            1, flags=flag, any_flag=FLAGS, not_flags=flag, has="key", lacks="key", caps=40,
            at=self.pick(PLACES), visited=self.pick(PLACES), opened=thing, not_opened=thing,
            alive=person, dead=person, with_you=person, after_hours=3,
        )  # fmt: skip

    def effects(self):
        pick, things = self.pick, FEATURES + PEOPLE
        effects = self.some(
            3, set=pick(FLAGS), unset=pick(FLAGS), give=self.items(), take=self.items(),
            caps=pick([-70, 25]), open=pick(things), reveal=pick(things), join=pick(PEOPLE),
            attitude={pick(PEOPLE): pick(get_args(Attitude))}, leave=pick(PEOPLE),
            kill=pick(PEOPLE), send={pick(PEOPLE): pick(PLACES)}, start="job", finish="job",
            fail="job", hazard=pick(get_args(Hazard)), heal=True, minutes=900, go=pick(PLACES),
        )  # fmt: skip
        return effects | ({"end": "over"} if self.random.random() < 0.02 else {})

    def ways(self):
        return {
            name: {
                "label": f"Try the {name} way",
                "success": "It works.",
                "task": self.pick([None, "force", *self.random.sample(get_args(Task), 2)]),
                "then": self.effects(),
                "otherwise": self.effects(),
                "opens": self.pick([True, False]),
                "retry": self.pick([True, False]),
            }
            | self.some(2, when=self.condition(), needs="key", price=15, grade=3, edge=2)
            for name in ["first", "second"][: self.random.randint(0, 2)]
        }

    def place(self, name):
        exits = [
            {"to": to}
            | self.some(
                2, when=self.condition(), one_way=True, minutes=600,
                blocked_by=self.random.sample(FEATURES + PEOPLE, 2),
            )
            for to in self.random.sample([each for each in PLACES if each != name], 2)
        ]  # fmt: skip
        return {"name": name, "text": f"inside-of-{name}", "exits": exits} | self.some(
            7, items=self.items(6), depth=self.pick([1, 3, 4]), cover=False, vault=True, seam=True,
            benches=get_args(Bench), salvage=self.pick([1, 3]), wild=2, finds=self.items(),
        )  # fmt: skip

    def feature(self, name):
        hidden = {"xcache": "search", "xsnag": "search", "xghost": "story"}.get(name)
        return {
            "name": name,
            "place": self.pick(PLACES),
            "hidden": hidden,
            "trap": self.pick(get_args(Hazard)) if name == "xsnag" else None,
            "ways": self.ways(),
        } | self.some(2, items=self.items(), caps=30)

    def person(self, name):
        topic = {"label": "Ask", "says": "Well.", "when": self.condition(), "then": self.effects()}
        secret = {"cover": "Fine.", "tell": "Twitch.", "truth": f"truth-of-{name}"}
        return {
            "name": name,
            "place": self.pick([None, "yard", *PLACES]),
            "foe": self.pick(["settler", self.pick(sorted(CATALOGUE.foes))]),
            "attitude": self.pick(get_args(Attitude)),
            "ways": self.ways(),
            "topics": {"news": topic},
            "secret": secret | self.some(1, when=self.condition()),
        } | self.some(
            6, alert=True, side="gang", distance=self.pick([0, 1, 4]), items=self.items(),
            stock=self.items(6), caps=90, gambles=self.pick([1, 3]),
        )  # fmt: skip


def random_tale(random):
    teller = Teller(random)
    return Adventure(
        format=1,
        id="random",
        title="Random",
        opening="It begins.",
        start="yard",
        then=teller.effects(),
        places={name: teller.place(name) for name in PLACES},
        features={name: teller.feature(name) for name in FEATURES},
        people={name: teller.person(name) for name in PEOPLE},
        items={"key": {"name": "key"} | teller.some(2, like=teller.pick(GEAR), caps=9)},
        quests={"job": {"name": "Job"}},
        triggers={
            name: {"when": teller.condition(), "text": "Suddenly.", "then": teller.effects()}
            for name in FLAGS
        },
        endings={"over": {"name": "Over", "text": "text-of-ending"}},
    )
