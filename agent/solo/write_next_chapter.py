"""Writing the story's next chapter between turns, and saving it before any of it is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from agent.campaign.log_entry_types import Entry
from agent.graph import chapter_writing_graph
from agent.graph.chapter_model_requests import Writer
from agent.graph.turn_draft import Draft
from agent.narrate.events_as_facts import recap
from agent.narrate.turn_listener import Audience
from agent.solo.game_base_class import SoloGame
from agent.solo.turn_report import Report
from rules.events import Event
from rules.story import History, Premise
from rules.view import View, listed

RECENT_TURNS, TOLD_TURNS = 30, 8


def write_next(game: SoloGame, audience: Audience) -> Report:
    campaign, history = game.campaign, History(game.campaign.state)
    writer = Writer(history, game.settings, game.model, cancelled=game.cancelled)
    if game.model:
        writer.progress, writer.deeds = audience.waiting, _deeds(game)
        writer.lore, writer.language = campaign.header.lore, game.style.language
    done = chapter_writing_graph.run(writer)
    notices = [writer.failure and f"{writer.failure} The tables wrote the rest."]
    if game.model and done["faults"] and not writer.failure:
        notices.append(f"The tables mended the model's {listed(done['faults'])}.")
    if done.get("guessed"):
        notices.append(_as_understood(done["premise"]))
    entry = Entry(prep=True, model_calls=writer.requests, dice=campaign.last.dice)
    return replace(_save(game, done["draft"], entry), notice=" ".join(filter(None, notices)))


def _save(game: SoloGame, draft: Draft, entry: Entry) -> Report:
    seen = draft.seen
    written = {
        "steps": tuple(draft.steps),
        "events": tuple(draft.events),
        "narration": "\n\n".join(_as_written(seen, draft.view)),
        "recap": tuple(recap(seen, draft.view)),
    }
    entry = game.campaign.append(entry.model_copy(update=written))
    game.forget_conversation()
    return game.report(entry.narration, events=tuple(seen), model_calls=entry.model_calls)


def _as_written(events: Sequence[Event], view: View) -> Iterator[str]:
    """The writer's own words, with no narrator's between them."""
    for event in events:
        if event.kind in ("chapter", "epilogue") and event.what:
            yield from (event.what.name, event.text, *["The End"] * (event.kind == "epilogue"))
        elif event.kind == "arrived":
            yield event.text
            yield from (f"{each.name}: {each.text}" for each in view.place.people)


def _deeds(game: SoloGame) -> list[str]:
    """What was typed and what came of it. The latest are in full, for the next to go on from."""
    turns = islice(game.campaign.entries("turns", newest_first=True), RECENT_TURNS)
    lines = []
    for n, each in enumerate(turns):
        outcome = f"Told: {each.narration}" if n < TOLD_TURNS else " ".join(each.recap)
        lines += [" ".join(outcome.split()), f"> {each.label or each.input}"]
    return [line for line in lines if line.strip("> ")][::-1]


def _as_understood(premise: Premise) -> str:
    aim = f"{premise.kind} {premise.sought}" if premise.kind != "escape" else "escape"
    against = f"{premise.leader} of {premise.opposition}"
    return f"Your goal was read as: {aim}, against {against}. To change it, use /goal."
