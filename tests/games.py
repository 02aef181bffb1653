"""Small games for tests to play."""

import tomllib

from rules import content, engine
from rules.adventure_format import Adventure
from rules.base_types import Refusal
from rules.engine import REVISION
from rules.house_rules import House
from rules.state import Content

HEADER = 'format = 1\nid = "test"\ntitle = "Test"\nopening = "It begins."\nstart = "yard"\n'


def adventure(toml):
    """An adventure from its tables alone. It starts in the place called yard."""
    return Adventure.model_validate(tomllib.loads(HEADER + toml))


class Table:
    """A game held in memory, with the first player to hand."""

    def __init__(
        self, tale=content.DEFAULT_ADVENTURE, rules="special", who="juno", seed="1", house=()
    ):
        tale = content.adventure(tale) if isinstance(tale, str) else tale
        build = content.character(who, rules) if isinstance(who, str) else who
        pack = Content(
            rules=rules, catalogue=content.catalogue(rules), adventure=tale, revision=REVISION
        )
        outcome = engine.begin(pack, [build], seed, House().switched(house))
        assert not isinstance(outcome, Refusal), outcome
        self.events, self.state = outcome
        self.id = self.state.game.party[0]

    @property
    def me(self):
        return self.state.character(self.id)

    def attempt(self, action, caller="player", dice=()):
        """The action's events, or its refusal. `dice` fixes the player's next faces."""
        outcome = engine.decide(self.state, self.id, action, caller, dice)
        if isinstance(outcome, Refusal):
            return outcome
        self.events, self.state = outcome
        return self.events

    def do(self, action, caller="player", dice=()):
        result = self.attempt(action, caller, dice)
        assert not isinstance(result, Refusal), result
        return result
