"""Writing the story's next chapter between turns, and saving it before any of it is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, islice

from agent.campaign.log_entry_types import Entry
from agent.graph import chapter_writing_graph
from agent.graph.chapter_model_requests import Writer
from agent.graph.turn_draft import Draft
from agent.narrate.events_as_facts import recap
from agent.narrate.turn_listener import Audience
from agent.solo.game_base_class import SoloGame
from agent.solo.turn_report import Report
from rules.actions import FitCharacter
from rules.events import Event
from rules.story import History, Premise
from rules.view import View, listed

RECENT_TURNS = 30
_BEST_SKILLS = 4
WHOLE_SCENE = 90  # words; an opening this long has described its place and people already
_NOT_DESCRIBED = "No model made a sheet from your backstory, so you have Juno's numbers."


def write_next(game: SoloGame, audience: Audience, next_move: str = "") -> Report:
    """`next_move` is a line that the player has typed, and that is played once this is written."""
    campaign, deeds = game.campaign, _deeds(game) if game.model else []
    all_told = game.settings.tells_whole_turn and len(deeds) < 2 * RECENT_TURNS - 5
    history = History(campaign.state, " ".join(deeds) if all_told else "")
    writer = Writer(history, game.settings, game.model, cancelled=game.cancelled)
    if game.model:
        writer.progress, writer.deeds, writer.next_move = audience.waiting, deeds, next_move
        writer.lore, writer.language = campaign.header.lore, game.style.language
    done = chapter_writing_graph.run(writer)
    notices = [writer.failure and f"{writer.failure} The tables wrote the rest."]
    if game.model and done["faults"] and not writer.failure:
        notices.append(f"The tables mended the model's {listed(done['faults'])}.")
    if done.get("guessed"):
        notices.append(_as_understood(done["premise"]))
    if campaign.header.content.described and not history.story.written:
        fitted = any(step.verb == FitCharacter.verb() for step in done["draft"].steps)
        notices.append(_described(done["draft"].view) if fitted else _NOT_DESCRIBED)
    entry = Entry(prep=True, model_calls=writer.requests, dice=campaign.last.dice)
    narrator_follows = bool(next_move) and not writer.failure
    report = _save(game, done["draft"], entry, narrator_follows=narrator_follows)
    return replace(report, notice=" ".join(filter(None, notices)))


def _save(game: SoloGame, draft: Draft, entry: Entry, *, narrator_follows: bool) -> Report:
    seen = list(dropwhile(lambda each: each.kind == "gained", draft.seen))  # they began with it
    # A narrator tells the opening along with the player's line, so that the two are in order.
    told = islice(_as_written(seen, draft.view), 1 if narrator_follows else None)
    written = {
        "steps": tuple(draft.steps),
        "events": tuple(draft.events),
        "narration": "\n\n".join(told),
        "recap": tuple(recap(seen, draft.view)),
    }
    entry = game.campaign.append(entry.model_copy(update=written))
    game.forget_conversation()
    return game.report(entry.narration, events=tuple(seen), model_calls=entry.model_calls)


def _as_written(events: Sequence[Event], view: View) -> Iterator[str]:
    """The writer's own words, with no narrator's between them."""
    opening = ""
    for event in events:
        if event.kind in ("chapter", "epilogue") and event.what:
            opening = event.text
            yield event.what.name
            if event.what.name.startswith("Chapter 1:") and view.table_rules:
                yield "\n".join(f"- {rule}" for rule in view.table_rules)
            yield from (event.text, *["The End"] * (event.kind == "epilogue"))
        elif event.kind == "arrived" and len(opening.split()) < WHOLE_SCENE:
            yield event.text
            yield from (f"{each.name}: {each.text}" for each in view.place.people)


def _deeds(game: SoloGame) -> list[str]:
    """What was typed and what was told, answers to questions included."""
    told = (e for e in game.campaign.entries("standing", newest_first=True) if e.narration)
    lines = []
    for each in islice((e for e in told if e.events or e.exchanges), RECENT_TURNS):
        lines += [" ".join(f"Told: {each.narration}".split()), f"> {each.label or each.input}"]
    return [line for line in lines if line.strip("> ")][::-1]


def _described(view: View) -> str:
    best = sorted(view.odds, key=lambda task: view.odds[task], reverse=True)[:_BEST_SKILLS]
    skills = listed(task.replace("-", " ") for task in best)
    return f"Your /sheet is made from your words. Best skills: {skills}."


def _as_understood(premise: Premise) -> str:
    aim = f"{premise.kind} {premise.sought}" if premise.kind != "escape" else "escape"
    against = f"{premise.leader} of {premise.opposition}"
    return f"Your goal was read as: {aim}, against {against}. To change it, use /goal."
