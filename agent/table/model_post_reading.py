"""A model's reading of a post. It is shown what the party can see, and can only list deeds."""

import json

from pydantic import Field

import prompts
from agent.graph.tools import described
from agent.language.markup import unquoted
from agent.model.request_types import Message, Reply, Request
from agent.table.command_draft import TableDraft
from agent.table.deeds_to_orders import Deed, order_of
from agent.table.records import RoundOrder
from rules.base_types import Frozen, Refused, reason_for
from rules.engine import Character
from rules.overseer import BLANK, MAX_STEPS
from rules.view import view, words

_TRIES = 3
_MOST_OPTIONS = 40


class ReadPost(Frozen):
    """Report what the character does in the post, in order. The list may be empty."""

    deeds: tuple[Deed, ...] = Field(max_length=2 * MAX_STEPS)


def read(draft: TableDraft, who: Character, post: str) -> RoundOrder | None:
    """None, with a note, if the model gives nothing that can be used."""
    assert draft.calls
    messages = [
        Message(role="system", content=prompts.render("table_reading")),
        Message(role="user", content=_briefing(draft, who, post)),
    ]
    problem = ""
    for _ in range(_TRIES):
        tools = [described(ReadPost)]
        request = Request(messages=messages, tools=tools, wants="calls", must_call=True)
        if not (reply := draft.calls.ask(request)):
            break
        try:
            deeds = [_with_its_source_checked(each, post) for each in _deeds(reply)]
            return order_of(draft.state, who, deeds).model_copy(update={"by_model": True})
        except (Refused, ValueError, RecursionError) as error:
            problem = reason_for(error)
        said = Message(role="assistant", content=reply.text, calls=reply.calls, extra=reply.extra)
        again = f"{problem} Call read-post again."
        answers = [Message(role="tool", call_id=each.id, content=again) for each in reply.calls]
        messages = [*messages, said, *(answers or [Message(role="user", content=again)])]
    why = draft.calls.failure or f"The model's reading could not be used: {problem[:200]}"
    draft.notes.append(f"{why} The post was read without it.")
    return None


def _briefing(draft: TableDraft, who: Character, post: str) -> str:
    scene, secret = view(draft.state, who.id), draft.table.secret_gear
    is_written = draft.state.content.adventure.id != BLANK.id and not scene.fight
    listed = [
        each for each in scene.options if is_written and each.group in ("story", "talk", "go")
    ]
    return prompts.render(
        "table_post",
        view=scene,
        pronouns={p.id: p.pronoun for p in scene.place.people if not p.player}
        | draft.table.pronouns,
        carried=[e for e in scene.sheet.inventory if e.in_use or (who.id, e.id) not in secret],
        options=[each.label for each in listed[:_MOST_OPTIONS]],
        post=unquoted(post).strip(),
    )


def _deeds(reply: Reply) -> list[Deed]:
    if not reply.calls:
        raise ValueError("There was no call.")
    # Many models fill in every optional field, with null or nothing.
    given = (
        json.loads(
            each.arguments,
            object_hook=lambda d: {k: v for k, v in d.items() if v not in (None, "")},
        )
        for each in reply.calls
    )
    return [deed for each in given for deed in ReadPost.model_validate(each).deeds]


def _with_its_source_checked(deed: Deed, post: str) -> Deed:
    if deed.sentence and words(deed.sentence) <= words(post):
        return deed
    doubt = deed.doubt or "The model showed no words of the post for this."
    return deed.model_copy(update={"sentence": "", "doubt": doubt})
