"""The slash commands. Each one's docstring is its line in /help."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import NamedTuple

from agent.campaign import info_pages, lore
from agent.campaign.log_entry_types import Entry, Step
from agent.model import retry_now
from agent.narrate.rolls_and_changes import explain, price_paid
from agent.narrate.turn_listener import Audience
from agent.solo import retelling
from agent.solo.game_base_class import SoloGame
from agent.solo.turn_report import Report
from rules import view
from rules.journal import journal

_MOST_DICE = 20
_MOST_LORE = 6
_INTRODUCTION = """\
Say what you do in your own words, or type an option's number:
  shoot the nearest one      jimmy the locker      use a stimpak then run
Questions cost nothing. Every turn is saved as it happens.
"""


class Typed(NamedTuple):
    line: str
    words: str  # all that follows the command
    audience: Audience


SlashCommand = Callable[[SoloGame, Typed], Report | str]
COMMANDS: dict[str, SlashCommand] = {}
_SHORT = {
    "i": "inventory",
    "inv": "inventory",
    "j": "journal",
    "clues": "journal",
    "q": "quit",
    "exit": "quit",
    "?": "help",
}
BARE = (
    "help",
    "?",
    "quit",
    "undo",
    "recap",
    "journal",
    "clues",
    "sheet",
    "map",
    "quests",
    "options",
    "recipes",
)
"""What a newcomer types without the slash, and no sentence means."""


def run(game: SoloGame, line: str, audience: Audience) -> Report:
    name, _, words = line.lstrip("/ ").partition(" ")
    name = _SHORT.get(name.lower(), name.lower()) or "help"
    if not (command := COMMANDS.get(name)):
        near = "".join(f" Did you mean /{each}?" for each in get_close_matches(name, COMMANDS, 1))
        return game.refuse("no-command", f"There is no /{name[:30]}.{near} /help lists them.")
    result = command(game, Typed(line, words, audience))
    return game.report(result, page=True) if isinstance(result, str) else result


def _command(function: SlashCommand) -> SlashCommand:
    COMMANDS[function.__name__.strip("_")] = function
    return function


@_command
def _help(game: SoloGame, given: Typed) -> str:
    """This page."""
    rows = ((f"/{name}", str(each.__doc__).rstrip(".")) for name, each in COMMANDS.items())
    return f"{_INTRODUCTION}\n{info_pages.table(rows)}"


@_command
def _sheet(game: SoloGame, given: Typed) -> str:
    """Your character."""
    return info_pages.sheet(game.view)


@_command
def _inventory(game: SoloGame, given: Typed) -> str:
    """What you carry, and how worn it is."""
    return info_pages.inventory(game.view)


@_command
def _goal(game: SoloGame, given: Typed) -> Report | str:
    """Start a story of your own: /goal Find my sister Mara."""
    if not given.words:
        now = f"Your goal: {game.view.goal}\n" if game.view.goal else ""
        return f"{now}Type /goal and a new one, in your own words, to have a story written for it."
    step = Step(verb="goal", fields={"text": given.words})
    return game.perform(Entry(input=given.line), [step], given.audience)


@_command
def _map(game: SoloGame, given: Typed) -> str:
    """The places you have found."""
    return info_pages.known_places(view.known_map(game.campaign.state, game.actor))


@_command
def _quests(game: SoloGame, given: Typed) -> str:
    """What you are trying to do."""
    return info_pages.quests(game.view)


@_command
def _recipes(game: SoloGame, given: Typed) -> str:
    """What can be made, and from what."""
    return info_pages.recipes(view.blueprints(game.campaign.state))


@_command
def _options(game: SoloGame, given: Typed) -> str:
    """Every numbered option."""
    return info_pages.options(game.options) or "The story is over. /undo takes back the last turn."


@_command
def _recap(game: SoloGame, given: Typed) -> str:
    """The story so far, and the clues."""
    lines, clues = game.campaign.recap(30), game.view.clues
    earlier = [each.text for each in clues if not any(each.text in line for line in lines)]
    return info_pages.bullets([*earlier, *lines], "Nothing worth telling has happened yet.")


@_command
def _journal(game: SoloGame, given: Typed) -> str:
    """Clues, deals and people. Add a name for all that they have told you."""
    book = journal(game.campaign.state, game.actor)
    if not given.words:
        return info_pages.journal(book)
    found = view.matches(given.words, book.people)
    return (
        "\n\n".join(map(info_pages.testimony, found)) or "You have spoken to nobody of that name."
    )


@_command
def _lore(game: SoloGame, given: Typed) -> str:
    """What your own lore says: /lore Iron Tithe."""
    if not (entries := game.campaign.header.lore):
        return "This campaign has no lore. A new one can be given your own files."
    if not given.words:
        return lore.summary(entries)
    found = lore.called_for(entries, given.words)[:_MOST_LORE]
    lines = [lore.worded(each, game.view.sheet.name) for each in found]
    return info_pages.bullets(lines, "No key in your lore matches that.")


@_command
def _why(game: SoloGame, given: Typed) -> str:
    """How the last roll was worked out."""
    for entry in game.campaign.entries("standing", newest_first=True):
        if rolls := [event for event in view.visible(entry.events) if event.roll]:
            checks = [each for each in rolls if each.roll and each.roll.chance] or rolls
            worked = ["\n".join(explain(each, game.view.rules)) for each in checks]
            prices = filter(None, map(price_paid, entry.events))
            return "\n\n".join([*worked, *(f"A near miss works, at a price: {e}" for e in prices)])
    return "No dice have been rolled yet."


@_command
def _undo(game: SoloGame, given: Typed) -> Report:
    """Take back a turn. The same action will get the same dice."""
    return game.undo(given.line)


@_command
def _retell(game: SoloGame, given: Typed) -> Report:
    """New prose for the same dice. Add a note if you like: /retell grimmer."""
    return retelling.retell(game, given.line, given.words, given.audience)


@_command
def _edit(game: SoloGame, given: Typed) -> Report:
    """Put the last turn in your own words. A model then remembers those."""
    return retelling.edit(game, given.words)


@_command
def _length(game: SoloGame, given: Typed) -> Report:
    """How much a model writes from now on: /length short, medium or long."""
    if (length := given.words.lower()) not in ("short", "medium", "long"):
        return game.refuse("malformed", "Choose /length short, /length medium or /length long.")
    return retelling.restyle(game, given.line, given.audience, length=length)


@_command
def _language(game: SoloGame, given: Typed) -> Report:
    """The language that a model tells the story in: /language French."""
    if not given.words:
        now = game.style.language or "English"
        return game.refuse("malformed", f"The story is told in {now}. Try /language French.")
    return retelling.restyle(game, given.line, given.audience, language=given.words)


@_command
def _style(game: SoloGame, given: Typed) -> Report | str:
    """How a model writes from now on: /style grim, no gore. /style none clears it."""
    if not given.words:
        return f"The story is told {game.style}."
    manner = "" if given.words.lower() == "none" else given.words
    return retelling.restyle(game, given.line, given.audience, manner=manner)


@_command
def _narration(game: SoloGame, given: Typed) -> str:
    """Whether a model tells the whole turn, or adds to the author's words: /narration framed."""
    if (word := given.words.lower()) in ("whole", "framed"):
        game.settings = game.settings.model_copy(update={"narration": word})
    if game.settings.tells_whole_turn:
        return "A model tells the whole turn. /narration framed keeps the author's own words."
    return "The author's words are read out, and a model adds to them. Or try /narration whole."


@_command
def _retry(game: SoloGame, given: Typed) -> Report:
    """Try the model again now, after it has failed. It retells the last turn."""
    if not game.model:
        return game.refuse("no-model", "No model is chosen, so there is nothing to retry.")
    retry_now(game.model)
    return retelling.retell(game, given.line, "", given.audience)


@_command
def _rule(game: SoloGame, given: Typed) -> Report:
    """Ask about the rules: /rule how does bleeding work?"""
    from agent.desk.consultation import Consultation

    if not given.words:
        return game.refuse("malformed", "Ask a question: /rule my chance at an easy lock?")
    state = game.campaign.state
    talk = Consultation(
        state.rules.NAME,
        game.model,
        game.settings,
        state.character(game.actor),
        state.house,
        earlier=game.questions,
        sparing=True,
        cancelled=game.cancelled,
    )
    if game.model:
        given.audience.waiting()
    try:
        answered = talk.ask(given.words)
    except ValueError as error:
        return game.refuse("malformed", str(error))
    game.questions = talk.earlier
    return game.report(
        answered.ruling.text,
        page=True,
        notice=answered.notice,
        model_calls=len(answered.exchanges),
    )


@_command
def _oracle(game: SoloGame, given: Typed) -> Report:
    """A yes or no that then stays true: /oracle is it raining?"""
    if not given.words:
        return game.refuse("malformed", "Ask a yes-or-no question: /oracle is it raining?")
    entry = game.entry(given.line) if game.settings.tells_whole_turn else Entry(input=given.line)
    step = Step(verb="oracle", fields={"question": given.words})
    return game.perform(entry, [step], given.audience)


@_command
def _memory(game: SoloGame, given: Typed) -> str:
    """The story's facts, or what is remembered about something: /memory Ruth."""
    campaign = game.campaign
    if given.words:
        found = campaign.recall(given.words, 10, campaign.last.number + 1)
        return info_pages.bullets(found, "Nothing comes to mind.")
    facts = view.facts(campaign.state)
    rows = (
        (fact.id.removeprefix("fact-"), f"{fact.name}: {fact.text}".lstrip(": ")) for fact in facts
    )
    return (
        info_pages.table(rows)
        or "No facts are noted yet. /remember adds one, and /recap tells the story."
    )


@_command
def _remember(game: SoloGame, given: Typed) -> Report:
    """Note a story fact. It changes no number."""
    if not given.words:
        return game.refuse("malformed", "Say what to note: /remember I owe Ruth a favour.")
    return _perform(game, given, "note", text=given.words)


@_command
def _forget(game: SoloGame, given: Typed) -> Report:
    """Strike out a fact, by its number in /memory or some of its words."""
    if not given.words:
        return game.refuse("malformed", "Name a fact, by its number in /memory or its words.")
    return _perform(game, given, "forget", fact=given.words)


@_command
def _dice(game: SoloGame, given: Typed) -> Report:
    """Use your own dice for your next roll: /dice 14, or /dice 3 5."""
    faces = re.split(r"[\s,+]+", given.words) if given.words else []
    if len(faces) > _MOST_DICE or not all(re.fullmatch(r"[1-9][0-9]{0,2}", n) for n in faces):
        return game.refuse("malformed", f"Give up to {_MOST_DICE} faces, such as /dice 3 5.")
    narration = f"Your next dice: {', '.join(faces)}." if faces else "The Overseer rolls for you."
    pending = game.campaign.last.pending | {"dice": tuple(map(int, faces))}
    game.campaign.append(Entry(input=given.line, narration=narration, **pending))
    return game.report(narration)


@_command
def _confirm(game: SoloGame, given: Typed) -> str:
    """Whether to be asked before a risky improvised action: /confirm off."""
    if (word := given.words.lower()) in ("on", "off"):
        game.settings = game.settings.model_copy(update={"confirm": word == "on"})
    if game.settings.confirm:
        return "You will be asked before a risky improvised action. /confirm off stops that."
    return "Risky improvised actions are rolled at once. /confirm on asks you first."


@_command
def _usage(game: SoloGame, given: Typed) -> str:
    """Model calls and tokens in this campaign."""
    calls, used = 0, []
    for entry in game.campaign.entries():
        calls += entry.model_calls
        used += [exchange.reply.usage for exchange in entry.exchanges if exchange.reply]
    sent, cached = sum(each.prompt for each in used), sum(each.cached for each in used)
    rows = {
        "Narrator": str(game.narrator),
        "Calls": f"{calls:,}",
        "Tokens sent": f"{sent:,}, of which {cached:,} were cached",
        "Tokens received": f"{sum(each.completion for each in used):,}",
    }
    return info_pages.table(rows.items())


@_command
def _quit(game: SoloGame, given: Typed) -> Report:
    """Leave. The game is already saved."""
    return game.report(f"Saved as {game.campaign.name}.", page=True, quit=True)


def _perform(game: SoloGame, given: Typed, verb: str, **fields: str) -> Report:
    return game.perform(Entry(input=given.line), [Step(verb=verb, fields=dict(fields))])
