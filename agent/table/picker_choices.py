"""Everything that the Overseer can choose from a list, so that no command need be typed."""

from typing import Any, get_args

from agent.table import name_lookup, order_syntax
from agent.table.command_draft import TableDraft
from rules import content
from rules.base_types import Task
from rules.view import view

_IN_OTHER_PICKERS = ("fight",)


def pickers(draft: TableDraft) -> dict[str, Any]:
    state, creation = draft.state, draft.state.rules.CREATION
    foes, book = state.content.catalogue.foes.values(), state.content.catalogue.items.values()
    calm = [each for each in state.party if each.place and not state.fight(each.place)]
    return {
        "stats": creation.stats,
        "skills": creation.skills,
        "tasks": get_args(Task),
        "ready_made": list(content.ready_made(state.rules.NAME)),
        "foes": [each.model_dump(include={"id", "name", "threat"}) for each in foes],
        "items": [
            i.model_dump(include={"id", "name", "kind"})
            for i in name_lookup.items(draft)
            if not i.innate
        ],
        "at_hand": [(i.id, i.name) for i in book if i.innate and i.kind == "aid" and not i.bench],
        "places": [(each.id, each.name) for each in name_lookup.places(state)],
        "defaults": draft.table.defaults,
        "options": {
            who.id: [
                (order_syntax.exact(each.action), each.label)
                for each in view(state, who.id).options
                if each.group not in _IN_OTHER_PICKERS
            ]
            for who in calm
        },
    }
