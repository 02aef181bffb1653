"""How well the fact check tells false narrations from true ones."""

import json
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from agent.evaluation.case_files import FOLDER
from agent.factcheck.check_narration import FactCheck
from agent.graph.model_narration import contradiction
from rules.events import Event
from rules.view import View


@cache
def turns() -> dict[str, tuple[list[Event], View]]:
    frozen = json.loads((FOLDER / "turns.json").read_text(encoding="utf-8"))["turns"]
    events = TypeAdapter(list[Event])
    return {
        name: (events.validate_python(turn["events"]), View.model_validate(turn["view"]))
        for name, turn in frozen.items()
    }


def rejected(case: dict[str, Any]) -> bool:
    return bool(contradiction(case["text"], FactCheck(*turns()[case["turn"]])))
