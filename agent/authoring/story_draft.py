"""Writing a whole story ahead of play, as an ordinary adventure file."""

from collections.abc import Callable
from typing import NamedTuple

import tomli_w

from agent.graph import chapter_writing_graph
from agent.graph.chapter_model_requests import Writer
from rules import content, engine, story
from rules.actions import BeginChapter
from rules.base_types import Refusal
from rules.engine import LONGEST_WISH, Content, House, State, Story
from rules.story import Dealer, History

_HEADER = "# Drafted by `overseer adventure draft`. Spoilers throughout. Edit it freely.\n\n"


class Drafted(NamedTuple):
    toml: str
    title: str
    mended: list[list[str]]  # for each chapter, the parts in which the tables had a hand
    failure: str


def draft(goal: str, seed: str, writer_for: Callable[[History], Writer]) -> Drafted:
    """Its foes are sized for a new character."""
    state, chapters, mended, failure = _new_game(goal, seed), [], [], ""
    while story.due(state) == "chapter":
        writer = writer_for(History(state))
        writer.ahead, writer.failure = True, failure
        done = chapter_writing_graph.run(writer)
        action = done["action"]
        assert isinstance(action, BeginChapter)
        chapters.append(action.compiled)
        mended.append(list(done["faults"]))
        dealer, failure = Dealer(writer.history, action.premise), writer.failure
        state = story.assume_played(done["draft"].state)
    text = tomli_w.dumps(story.merged(chapters, dealer), multiline_strings=True)
    return Drafted(_HEADER + text, dealer.premise.title, mended, failure)


def _new_game(goal: str, seed: str) -> State:
    if not 0 < len(goal := " ".join(goal.split())) <= LONGEST_WISH:
        raise ValueError(f"Give a goal of 1 to {LONGEST_WISH} characters.")
    rules = content.DEFAULT_RULES
    pack = Content(
        rules=rules,
        catalogue=content.catalogue(rules),
        adventure=content.adventure("wasteland"),
        story=Story(goal=goal),
        revision=engine.REVISION,
    )
    hero = next(iter(content.ready_made(rules).values()))
    begun = engine.begin(pack, [hero.model_copy(update={"name": "the player"})], seed, House())
    assert not isinstance(begun, Refusal)
    return begun.state
