"""The questions that a game begins with, where the flags leave them open."""

from collections.abc import Container

from agent.campaign import saved_campaigns
from agent.solo.character_creation import (
    DESCRIBED,
    EXAMPLE_GOALS,
    OWN_STORY,
    STORY_QUESTIONS,
    introduction,
)
from agent.ui.terminal import ask_and_validate as ask
from rules import content, engine
from rules.engine import Build, House

_MOST_TO_CONTINUE = 4


def continued() -> str | None:
    saves = [each for each in saved_campaigns.listings() if each.mode == "solo" and not each.ended]
    if not saves:
        ask.say("\nOVERSEER. The bombs fell long ago. The dice are honest.", "bold yellow")
        return None
    choices = {
        each.name: (f"Continue {each.name}", each.summary) for each in saves[:_MOST_TO_CONTINUE]
    }
    return ask.choose("Welcome back.", choices | {"": ("New game", "")}) or None


def adventure_or_goal(longest: int) -> tuple[str, str]:
    """An adventure's name and, for a story of the player's own, any goal that they typed."""
    ask.say("\nWhat are you after? Type a goal, and the story is written round it:", "bold")
    for example in EXAMPLE_GOALS:
        ask.say(f"    {example}", "italic")
    tales = {name: content.adventure(name) for name in content.adventures() if name != OWN_STORY}
    choices = {name: (tale.title, tale.blurb) for name, tale in tales.items()}
    choices[OWN_STORY] = "Surprise me", "The game offers you three goals."
    answer = ask.choose("Or choose:", choices, own_words=longest)
    return (answer, "") if answer in choices else (OWN_STORY, answer)


def rules() -> str:
    sets = engine.RULE_SETS.items()
    return ask.choose("Which rules?", {name: (each.TITLE, each.BLURB) for name, each in sets})


def character(rules: str, seed: str, house: House, *, may_describe: bool) -> Build | None:
    """None, for one that a model is to make from their backstory."""
    from agent.ui.terminal.character_wizard import create

    ready = content.ready_made(rules)
    choices = {"described": DESCRIBED} if may_describe else {}
    choices |= {key: (build.name, introduction(build)) for key, build in ready.items()}
    key = ask.choose("Who are you?", choices | {"": ("Make your own", "It takes a minute.")})
    return ready.get(key) if key else create(engine.rule_set(rules), seed, house)


def description(longest: int) -> str:
    return ask.text("Give your name, your past and anything that you always carry.", longest)


def background(longest: int, answered: Container[str]) -> dict[str, str]:
    asked = {k: question for k, question in STORY_QUESTIONS.items() if k not in answered}
    asked.pop("goal", None)
    more = f"Add {'my backstory, ' * ('backstory' in asked)}the setting and the tone"
    choices = {"": ("Just begin", ""), "own": (more, "")}
    if not ask.choose("Anything else that the Overseer should know?", choices):
        return {}
    ask.say("Enter skips a question. None of this changes a number.", "dim")
    return {name: ask.text(question, longest) for name, question in asked.items()}
