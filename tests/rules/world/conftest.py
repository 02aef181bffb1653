import pytest

from rules import engine
from rules.base_types import Refusal
from rules.view import view, visible
from tests.games import Table, adventure

# Faces that pass and that fail an ordinary check, without a critical hit.
GOOD = {"special": (1, 20), "2d6": (6, 6)}
BAD = {"special": (20,), "2d6": (1, 1)}


class World(Table):
    @property
    def view(self):
        return view(self.state, self.id)

    @property
    def carried(self):
        return {each.id: each.count for each in self.view.sheet.inventory}

    @property
    def elapsed(self):
        return self.state.game.minutes - self.state.game.began

    def succeed(self, action):
        good = GOOD[self.state.rules.NAME]
        return self.do(action, dice=good if action.verb() == "attack" else good[: len(self._bad)])

    def fail(self, action):
        return self.do(action, dice=self._bad)

    def refused(self, action):
        refusal = self.attempt(action)
        assert isinstance(refusal, Refusal), refusal
        return refusal.code

    def saw(self, kind):
        return [event for event in visible(self.events) if event.kind == kind]

    def told(self, kind):
        return [event.text for event in self.saw(kind)]

    def body(self, name):
        return self.state.character(name)

    @property
    def _bad(self):
        return BAD[self.state.rules.NAME]


@pytest.fixture(params=engine.RULE_SETS)
def world(request):
    """Starts a game from an adventure's tables, once under each rule set."""
    return lambda toml, **choices: World(adventure(toml), request.param, **choices)
