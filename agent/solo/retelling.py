"""New prose for the same dice: the model's, the player's own, or in a new style."""

from pydantic import ValidationError

from agent.campaign.log_entry_types import Entry, Style
from agent.narrate import builtin_narrator
from agent.narrate.turn_listener import Audience, Telling
from agent.solo.game_base_class import SoloGame
from agent.solo.turn_report import Report
from rules.view import visible

_TRIES = 8  # at finding built-in prose that differs


def retell(
    game: SoloGame, line: str, note: str, audience: Audience, style: Style | None = None
) -> Report:
    campaign, view = game.campaign, game.view
    turn, last, telling = _last_turn(game), campaign.last, Telling(audience)
    if turn.prep:
        return game.refuse("as-written", "That is read out as written. /edit can change it.")
    entry = game.entry(line, retells=turn.number, style=style, **last.pending)
    if calls := game.calls(entry, audience):
        from agent.graph import model_narration

        model_narration.retell(calls, campaign, view, note, telling)
        entry, notice = entry.model_copy(update=calls.record), game.notice(calls)
    else:
        seen = visible(turn.events)
        tellings = (
            builtin_narrator.narrate(seen, view, last.number + 1 + n) for n in range(_TRIES)
        )
        fresh = (prose for prose in tellings if prose not in (turn.narration, last.narration))
        telling.write(prose := next(fresh, turn.narration))
        notice = "Only a model can follow a note." if note else ""
        if prose == turn.narration:
            notice = "Those are the author's own words, and only a model can retell them."
    entry = campaign.append(entry.model_copy(update={"narration": telling.text}))
    return game.report(entry.narration, model_calls=entry.model_calls, notice=notice)


def edit(game: SoloGame, prose: str) -> Report:
    if not prose:
        return game.refuse("malformed", "Give the new words: /edit The door gives way at last.")
    fields = {"retells": _last_turn(game).number, "edited": True} | game.campaign.last.pending
    game.campaign.append(Entry(input="/edit", narration=prose, **fields))
    game.forget_conversation()
    return game.report(prose)


def restyle(game: SoloGame, line: str, audience: Audience, **fields: str) -> Report:
    """Change the style for good, and show it by telling the last turn again."""
    try:
        style = Style(**game.style.model_dump() | fields)
    except ValidationError as error:
        problem = error.errors()[0]
        return game.refuse("malformed", f"{problem['loc'][0]}: {problem['msg']}.".capitalize())
    if game.model and not _last_turn(game).prep:
        return retell(game, line, "", audience, style)
    said = f"A model will tell the story {style}."
    said += "" if game.model else " The built-in narrator has only the one way."
    game.campaign.append(
        Entry(input=line, narration=said, style=style, **game.campaign.last.pending)
    )
    return game.report(said)


def _last_turn(game: SoloGame) -> Entry:
    """Or the chapter that has opened since."""
    campaign = game.campaign
    return next(campaign.entries("turns", newest_first=True), None) or next(campaign.entries())
