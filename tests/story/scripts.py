"""A scripted writer of chapters, and the moves that play one."""

import copy

from rules.engine import Story
from tests.sessions import MOOD, Scripted, call, session

GOAL = "Find my sister Mara, who was taken by slavers from the Iron Tithe"
SECRET = "Mara signed the xylophone contract herself, to keep the collectors from your door."
CONFESSION = '"I sold the zeppelin manifest to them for a winter of coal."'
PREMISE = {
    "title": "The Tithe",
    "kind": "rescue",
    "sought": "Mara",
    "sought_is_person": True,
    "opposition": "the Iron Tithe",
    "leader": "Voss",
    "allies": "the Carters",
    "secret": SECRET,
}


def chapter(n=1, people=("Ada", "Bo", "Cy")):
    """It has no fault. Its names end in `n`, so that each chapter's are new."""
    well, yard, pens = (f"{name} {n}" for name in ("Well", "Yard", "Pens"))
    knows = [{"about": "the convoy", "says": '"They went to the pens."', "clue": "route"}]
    trace = {"place": well, "thing": "ruts", "text": "Deep.", "found": "They run north."}
    lie = {"cover": "She saw nothing.", "tell": "Ink.", "truth": CONFESSION, "caught_by": "deed"}
    return {
        "title": f"Dust {n}",
        "opening": "The road ends at a well.",
        "aim": "Ask at the well.",
        "places": [{"name": name, "text": "Dry."} for name in (well, yard, pens)],
        "clues": [
            {"name": "route", "text": "The convoy went to the pens.", "traces": [trace]},
            {
                "name": "deed",
                "text": SECRET,
                "is_the_secret": True,
                "traces": [trace | {"place": yard, "thing": "deed box", "found": SECRET}],
            },
        ],
        "people": [
            {"name": people[0], "place": well, "look": "Tall.", "knows": knows, "secret": lie},
            {"name": people[1], "place": yard, "look": "Short.", "knows": knows},
            *(
                {"name": name, "place": pens, "look": "Armed.", "side": "opposition"}
                for name in people[2:]
            ),
        ],
        "obstacles": [{"kind": "lock", "before": pens, "spot": f"Gate {n}"}],
        "clock": {"name": "The sale", "signs": ["Bells."], "full": "The buyers come."},
        "choice": {
            "name": "ledger",
            "text": "It lists everyone.",
            "outcomes": [
                {"label": "Take the ledger", "result": "You have it.", "favours": "allies"},
                {"label": "Join them", "result": "You are hired.", "favours": "opposition"},
            ],
        },
    }


class Novelist(Scripted):
    """Answers each request for a story from `spoil(chapter)`, and any other with a mood."""

    def __init__(self, spoil=lambda written: written):
        super().__init__()
        self.spoil, self.prep = spoil, []

    def next_reply(self, request):
        tool = request.tools[0] if request.tools else None
        if not (tool and tool.name.startswith("write_")):
            return self.replies.popleft() if self.replies else MOOD
        self.prep.append(self.requests.pop())
        brief = request.messages[-1].content
        n = next((n for n in range(1, 6) if f"Write chapter {n}" in brief), 0)
        cast = ("Ada", "Bo", "Voss", "Mara") if ", the last:" in brief else ("Ada", "Bo", "Cy")
        written = self.spoil(copy.deepcopy(chapter(n, cast))) if n else PREMISE
        if not isinstance(written, dict):
            return written
        return call(
            tool.name, **{k: v for k, v in written.items() if k in tool.parameters["properties"]}
        )


def story(model=None, goal=GOAL, **settings):
    game = session(model, "wasteland", story=Story(goal=goal), **settings)
    return game, game.opening()


def pick(game, words):
    """Play the option whose label holds these words."""
    found = [each for each in game.options if words in each.label]
    assert found, (words, [each.label for each in game.options])
    report = game.play(found[0].command)
    return game.play("yes") if any(each.command == "yes" for each in game.options) else report


def go_on(game):
    """After a chapter's end that a model has told, a line of the player's opens the next."""
    return game.play("I dust myself off, and think about the road")


def reach_the_choice(game):
    if game.awaits_player:
        go_on(game)
    if game.view.place.name != (well := f"Well {game.view.chapter[-1]}"):
        pick(game, f"Go to {well}")
    for words in ("ruts", "Go to Yard", "Go to Gate", "hinges"):
        pick(game, words)
