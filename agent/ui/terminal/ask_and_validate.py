"""Set-up questions. Each is asked again, with the reason, until its answer will do."""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache

import typer
from rich.text import Text

from agent.model.safe_text import inert
from agent.ui.terminal.screen import Screen
from rules.view import words


@cache
def _screen() -> Screen:
    return Screen()


def say(message: str, style: str = "") -> None:
    _screen().line(message, style)


def text(question: str, longest: int, default: str = "") -> str:
    while True:
        answer = inert(
            typer.prompt(question, default, show_default=bool(default), prompt_suffix=" ")
        )
        answer = " ".join(answer.split())
        if answer.startswith("/"):
            say("Commands work once the game has begun. Ctrl-C leaves now.", "red")
        elif len(answer) > longest:
            say(f"Keep it to {longest} characters.", "red")
        else:
            return answer


def choose(question: str, choices: Mapping[str, tuple[str, str]], own_words: int = 0) -> str:
    """The key of one of the choices, each a label and a description. Enter takes the first.

    If `own_words` allows so many characters, a sentence that is no choice comes back as typed.
    """
    screen = _screen()
    screen.gap()
    screen.line(question, "bold")
    for number, (label, about) in enumerate(choices.values(), 1):
        screen.line(Text.assemble((f"{number:>3} ", "bold yellow"), inert(label)))
        if about:
            screen.line(about, "dim", indent=4)
    keys = list(choices)
    labels = {label.lower(): key for key, (label, _) in choices.items()}
    while True:
        typed = text(">", own_words or 200, "1")
        answer = typed.lower().rstrip(".")
        if answer in map(str, range(1, len(keys) + 1)):
            return keys[int(answer) - 1]
        named = [each for each in labels if words(answer) and words(answer) <= words(each)]
        if len(found := named or get_close_matches(answer, labels, 1, 0.75)) == 1:
            return labels[found[0]]
        if own_words and " " in typed:
            return typed
        say(f"Type {'a few words, or ' * bool(own_words)}a number from 1 to {len(keys)}.", "red")
