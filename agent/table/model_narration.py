"""A model's draft of the narration, in the Overseer's tone, kept only if it is true to the dice."""

import prompts
from agent.factcheck.check_narration import FactCheck
from agent.graph.model_narration import contradiction
from agent.model.request_types import Message, Request
from agent.model.safe_text import inert
from agent.narrate.events_as_facts import facts
from agent.table import compose_forum_post
from agent.table.command_draft import TableDraft
from agent.table.overruled_death import as_it_stands
from rules.base_types import Refused
from rules.view import visible

_TRIES = 2
_SAMPLE = 1_500  # characters of the Overseer's own prose
_MOST_FACTS = 80


def retell(draft: TableDraft, wish: str) -> str:
    """Draft all that the Overseer's own words do not yet cover."""
    if not draft.calls:
        raise Refused("no-model", "That needs a model. `overseer setup` chooses one.")
    entries = compose_forum_post.untold(draft.campaign, draft.table)
    events = visible(e for entry in entries for e in as_it_stands(entry, draft))
    if not events:
        raise Refused("nothing-to-tell", "Nothing has happened that is not already in your words.")
    scene = draft.onlooker(events)
    if len(told := facts(events, scene)) > _MOST_FACTS:
        raise Refused("too-long", "That is too much for one draft. Publish after each round.")
    own = [
        *(each.own for each in compose_forum_post.published(draft.campaign)),
        compose_forum_post.own(draft.table),
    ]
    briefing = prompts.render(
        "table_narration",
        view=scene,
        facts=told,
        sample="\n\n".join(filter(None, own))[-_SAMPLE:],
        wish=wish,
    )
    messages, problem = [Message(role="user", content=briefing)], ""
    for _ in range(_TRIES):
        if not (reply := draft.calls.ask(Request(messages=messages, tools=[], wants="prose"))):
            break
        prose = inert(reply.text).strip()
        unfinished = "It was empty or cut off." * (reply.cut_off or not prose)
        if not (problem := unfinished or contradiction(prose, FactCheck(events, scene))):
            draft.table = draft.table.but(drafted=(draft.number, prose))
            return prose
        again = f"That does not fit the facts: {problem} Write it again."
        messages = [
            *messages,
            Message(role="assistant", content=prose),
            Message(role="user", content=again),
        ]
    why = draft.calls.failure or f"The model's draft failed the fact check: {problem}"
    raise Refused("not-drafted", f"{why} The narration is as it was.")
