"""The graph that writes a story's next chapter, or its epilogue, with a model or without.

premise --> write --> check --> commit
                       ^  '--> repair --.
                       '----------------'

premise  says what the goal is about, once for a story, and before the first who the player is
write    asks the model for the chapter: whole, or a part at a time in a small context
check    compiles and proves it, with the tables' parts in place of any that are faulty
repair   sends the faults back to the model, twice at most
commit   has the engine take it in, on a draft of the game
"""

from functools import cache
from typing import Any, Literal, TypedDict, cast

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command
from langsmith import tracing_context

from agent.graph.chapter_model_requests import Writer
from agent.graph.turn_draft import Draft
from agent.interpret.story_premise import read_goal
from rules import story
from rules.actions import Action
from rules.story import Dealer, Epilogue, Faults, History, Outline, Premise
from rules.view import words

MOST_REPAIRS = 2
_IF_ROOMY = ("table_rules", "few_people", "plain_rolls", "about_money")  # parts of a premise
_CHAPTER_STEPS = {
    "the places": ("title", "opening", "later", "arrives", "aim", "places"),
    "the clues": ("clues",),
    "the people": ("people",),
    "the dangers": ("obstacles", "clock"),
    "the choice": ("choice",),
}


class PrepState(TypedDict, total=False):
    draft: Draft
    premise: Premise
    guessed: bool  # the premise was read with no model
    written: dict[str, Any]  # as the model sent it
    action: Action  # the best that can be made of that
    faults: Faults  # which the tables have mended in the action
    repairs: int


def premise(state: PrepState, runtime: Runtime[Writer]) -> PrepState:
    writer, history = runtime.context, runtime.context.history
    draft = Draft(history.state, history.who.id)
    if history.story.premise:
        return {"premise": history.story.premise, "draft": draft}
    writer.progress("Thinking about your goal")
    is_new = writer.roomy and not (history.story.written or writer.ahead)
    wanted = dict.fromkeys(_IF_ROOMY, writer.roomy) | {"character": is_new}
    parts = [each for each in Premise.model_fields if wanted.get(each, True)]
    written = story.salvaged(Premise, writer.write(Premise, parts))[0]
    if written.character:
        draft.do(story.fitted(draft.state, written.character), caller="prep")
        writer.history = history = History(draft.state)
    read = read_goal(history.story.goal, backstory := history.state.content.story.backstory)
    fields = {key: getattr(written, key) for key in written.model_fields_set}
    if read.sought and not written.sought:  # it has missed what the goal is about
        fields = {key: each for key, each in fields.items() if key not in read.model_fields_set}
    given = read.model_copy(update=fields)
    if not (writer.lore or writer.roomy):  # a small model lists people whom nobody spoke of
        named = words(f"{history.story.goal} {backstory}") - words(given.sought)
        people = tuple(each for each in given.people if words(each.name) & named)
        given = given.model_copy(update={"people": people})
    guessed = not written.model_fields_set
    return {"premise": Dealer(history, given).premise, "guessed": guessed, "draft": draft}


def write(state: PrepState, runtime: Runtime[Writer]) -> PrepState:
    writer, written = runtime.context, dict[str, Any]()
    kind = _kind(writer)
    whole = writer.roomy or kind is Epilogue
    for step, parts in ({"": (*kind.model_fields,)} if whole else _CHAPTER_STEPS).items():
        writer.progress(f"Writing {_title(writer)}{step and ': '}{step}")
        written |= writer.write(kind, parts, state["premise"], written)
    return {"written": written}


def check(state: PrepState, runtime: Runtime[Writer]) -> Command[Literal["repair", "commit"]]:
    writer = runtime.context
    action: Action
    draft, complaints = story.salvaged(_kind(writer), state["written"])
    if isinstance(draft, Epilogue):
        action, faults = story.epilogue(writer.history, draft)
    else:
        action, faults = story.chapter(writer.history, state["premise"], draft)
    for part, complaint in complaints.items():
        faults.setdefault(part, []).insert(0, complaint)
    checked: PrepState = {"action": action, "faults": faults}
    willing = writer.model and not writer.failure and state.get("repairs", 0) < MOST_REPAIRS
    return Command(goto="repair" if faults and willing else "commit", update=checked)


def repair(state: PrepState, runtime: Runtime[Writer]) -> PrepState:
    writer, kind, faults = runtime.context, _kind(runtime.context), state["faults"]
    parts = [each for each in kind.model_fields if each in faults]
    if kind is Outline and not writer.roomy:
        step = next(each for each in _CHAPTER_STEPS.values() if parts[0] in each)
        parts = [each for each in parts if each in step]
    writer.progress(f"Checking {_title(writer)}")
    lines = [f"{part}: {fault}" for part in parts for fault in faults[part]]
    again = writer.write(kind, parts, state["premise"], state["written"], lines)
    return {"written": state["written"] | again, "repairs": state.get("repairs", 0) + 1}


def commit(state: PrepState, runtime: Runtime[Writer]) -> PrepState:
    draft = state["draft"]
    draft.do(state["action"], caller="prep")
    return {"draft": draft}


@cache
def graph() -> CompiledStateGraph[PrepState, Writer]:
    prep = StateGraph(PrepState, context_schema=Writer)
    prep.add_sequence([premise, write, check])
    prep.add_node(repair)
    prep.add_node(commit)
    prep.add_edge(START, "premise")
    prep.add_edge("repair", "check")
    return prep.compile()


def run(writer: Writer) -> PrepState:
    with tracing_context(enabled=False):  # as for a turn
        return cast("PrepState", graph().invoke({}, context=writer))


def _kind(writer: Writer) -> type[Outline] | type[Epilogue]:
    return Epilogue if story.due(writer.history.state) == "epilogue" else Outline


def _title(writer: Writer) -> str:
    return "the epilogue" if _kind(writer) is Epilogue else f"chapter {writer.history.number}"
