"""Every line that the reader was fitted to, with a test of whether an action is the right one."""

import shlex
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from agent.evaluation import builtin_reader_scores
from agent.evaluation import player_line_scores as evaluation
from agent.evaluation.case_files import cases
from agent.interpret.parser_types import Situation, situation
from rules.actions import Action, Improvise, command, validated
from rules.base_types import Refusal
from rules.content import read_toml
from rules.engine import PLANNERS
from tests.interpret.scenes import scene

LINES = Path(__file__).with_name("lines.txt")
BLIND_LINES = [LINES.with_name("blind-lines.txt"), LINES.with_name("blind-wasteland-lines.txt")]
_SORTS = ("answer", "idle", "still", "refused")
KINDS = {kind.verb(): kind for kind in PLANNERS}


class Line(NamedTuple):
    text: str
    where: str
    situation: Situation
    wanted: list[str]  # commands, with * for anything; none when nothing should change
    answer: str = ""
    optional: bool = False  # doing nothing is right too
    sort: str = ""  # of a line that is no listed action: stunt, chat, or one of _SORTS
    unpadded: str = ""  # the line that this is a longer copy of

    def accepts(self, action):
        return bool(action) and any(self._is(action, each) for each in self.wanted)

    def is_refused(self, reply):
        return any(self._is(None, each) == reply for each in self.wanted)

    def _is(self, action, wanted):
        """Two actions are the same if the engine would word them alike."""
        if isinstance(wanted, dict):
            fields = {name: value for name, value in wanted.items() if name != "do"}
            given = dict(action) if action and action.verb() == wanted["do"] else {}
            other = validated(KINDS[wanted["do"]], given | fields)
        elif "*" in wanted:
            return bool(action) and fnmatchcase(command(action), wanted)
        else:
            verb, *words = shlex.split(wanted)
            first = next(iter(KINDS[verb].model_fields))
            pairs = (word.split("=") if "=" in word else (first, word) for word in words)
            other = validated(
                KINDS[verb], {n: v.split(",") if n == "parts" else v for n, v in pairs}
            )
        effect = isinstance(other, Action) and self._effect(other)
        return effect == self._effect(action) if action else effect

    def _effect(self, action):
        plan = self.situation.plan(action)
        return plan.message if isinstance(plan, Refusal) else plan.label


def written(path=LINES):
    for row in path.read_text(encoding="utf-8").splitlines():
        if row.startswith("[") and " => " not in row:
            name = row.strip("[]")
        elif " => " in row:
            text, label = row.split(" => ")
            kind, _, answer = label.partition(" ")
            if kind == "shrug":
                yield Line(text, name, scene(name), [f"talk*{answer} topic=*"], sort="chat")
            elif kind in ("nothing", "answer", "ask", "idle", "still", "refused"):
                sort = "stunt" if answer == "ruling" else kind * (label in _SORTS)
                yield Line(text, name, scene(name), [], answer * (not sort), kind == "ask", sort)
            else:
                wanted = [each.rstrip(" +~") for each in label.split(" | ")]
                yield Line(text, name, scene(name), wanted)


def evaluated():
    scenes = {}
    for case in cases("lines", "working") + cases("lines", "aside"):
        if (name := case["scene"]) not in scenes:
            state = evaluation.scene(name).state
            scenes[name] = situation(state, state.game.party[0])
        yield Line(case["line"], name, scenes[name], case["expect"], "", case.get("cheat", False))


def batch(path):
    """A batch that has been scored at first sight, and may now be fitted to."""
    found, scenes = read_toml(path), {}
    for each in found["scene"]:
        game = builtin_reader_scores.played(each, [])
        scenes[each["id"]] = situation(game.campaign.state, game.actor, game.campaign.last.about)
    for line in found["line"]:
        sort = {"improvise": "stunt", "nothing": "still"}.get(line["label"], "")
        wanted = [each[0] for each in line.get("accept", [])]
        yield Line(line["text"], line["scene"], scenes[line["scene"]], wanted, sort=sort)


def verdict(line, reading):
    if reading.action:
        return "right" if line.accepts(reading.action) else "wrong"
    if line.sort == "stunt":
        first = reading.choices[0].action if reading.choices else None
        if isinstance(first, Improvise):
            return "right"
    elif line.sort == "refused":
        return "right" if reading.refused else "missed"
    elif not line.wanted or line.optional or (reading.refused and line.is_refused(reading.reply)):
        return "right"
    return "offered" if reading.choices and line.accepts(reading.choices[0].action) else "missed"
