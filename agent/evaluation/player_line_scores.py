"""How well players' lines are read, by playing each one through the real graph."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, Literal, NamedTuple

from agent.campaign.log_entry_types import Entry, Header, Step
from agent.campaign.store import Campaign
from agent.evaluation.case_files import FOLDER
from agent.graph.tools import action_of
from agent.interpret.parser_types import Reading
from agent.model.request_types import Allowance, Listener, Model, Reply, Request
from agent.model.settings import Settings
from agent.narrate.turn_listener import Audience
from agent.solo import new_campaign
from agent.solo.session import Session
from rules import content, engine
from rules.base_types import Refusal
from rules.engine import State

Verdict = Literal["right", "no action", "wrong action"]


class Played(NamedTuple):
    case: dict[str, Any]
    verdict: Verdict
    entry: Entry
    seconds: float


class Unnarrated:
    """A model that is asked only to interpret, which on a slow machine saves most of the time."""

    def __init__(self, model: Model) -> None:
        self.name, self._model = model.name, model

    def complete(
        self, request: Request, allowance: Allowance, listener: Listener | None = None
    ) -> Reply:
        return Reply() if listener else self._model.complete(request, allowance)


def play(
    cases: Sequence[dict[str, Any]], settings: Settings, model: Model | None, *, alone: bool
) -> Iterator[Played]:
    """Scene by scene, so that a server can reuse what it has read. `alone` turns the parser off."""
    for case in sorted(cases, key=lambda case: case["scene"]):
        session = Session(
            scene(case["scene"]), settings.model_copy(update={"confirm": False}), model
        )
        entry = session.entry(case["line"])
        context = session.turn_context(entry, Audience())
        if alone:
            context = replace(context, parse=lambda *_: Reading("remark"))
        started = time.perf_counter()
        session.run({"entry": entry, "unread": case["line"]}, context)
        seconds, entry = time.perf_counter() - started, session.campaign.last
        yield Played(case, _verdict(scene(case["scene"]).state, entry.steps, case), entry, seconds)


def scene(name: str) -> Campaign:
    header, steps = _setting(name)
    session = Session(new_campaign.begin(header))
    for step in steps:
        if refusal := session.perform(Entry(), [step]).refusal:
            raise ValueError(f"The scene {name} cannot be set: {refusal.message}")
    return session.campaign


def step(written: dict[str, Any]) -> Step:
    return Step(verb=written["do"], fields={k: v for k, v in written.items() if k != "do"})


@cache
def _setting(name: str) -> tuple[Header, list[Step]]:
    table = content.read_toml(FOLDER / "scenes.toml")[name]
    party = [content.character(table["character"], table["rules"])]
    header = new_campaign.new_header(party, str(FOLDER / "proving-ground.toml"), table["seed"])
    return header, list(map(step, table["setup"]))


def _verdict(before: State, done: Sequence[Step], case: dict[str, Any]) -> Verdict:
    if not done:
        return "right" if case.get("cheat") or not case["expect"] else "no action"
    # Compared by what follows from them, as a thing can be named in many ways.
    first, outcome = done[0], _outcome(before, done[0])
    for expected in map(step, case["expect"]):
        fields = first.fields | expected.fields if first.verb == expected.verb else expected.fields
        if outcome == _outcome(before, expected.model_copy(update={"fields": fields})):
            return "right"
    return "wrong action"


def _outcome(state: State, step: Step) -> object:
    if isinstance(action := action_of(step), Refusal):
        return action
    outcome = engine.decide(state, state.game.party[0], action, step.caller)
    return outcome if isinstance(outcome, Refusal) else outcome.events
