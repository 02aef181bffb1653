"""Commands that call for a check or a roll, there and then."""

import re
from typing import Annotated, get_args

from pydantic import TypeAdapter

from agent.table import dice_log, name_lookup
from agent.table.command_draft import TableDraft
from agent.table.commands.arguments import physical_dice, secretly
from rules.actions import AsTask
from rules.base_types import Refused, Task, slug
from rules.dice import Notation
from rules.engine import RULE_SETS
from rules.overseer import CallCheck, RollDice, is_unseen

_TASK_NAMES = {"spot": "notice", "stealth": "sneak", "lockpicking": "lockpick", "hack": "science"}
_STATS = {stat for each in RULE_SETS.values() for stat in each.CREATION.stats}
_AS_TASK: TypeAdapter[str] = TypeAdapter(Annotated[str, AsTask])


def check(draft: TableDraft, text: str) -> str:
    text, secret = secretly(text)
    text, _, faces = re.sub(r"(?i)\bdice\b[ =]*", "=", text).partition("=")
    people, rest = name_lookup.several(draft.state, text.strip())
    secret = secret or any(is_unseen(draft.state, each) for each in people)
    entered = physical_dice(faces) if faces else ()
    is_one_open_check = len(people) == 1 and not secret
    if not people or (entered and not is_one_open_check):
        raise Refused("usage", "Name who rolls. Physical dice are for one open check at a time.")
    bonus = re.search(r"(?<!\S)[+-]\d{1,6}(?!\S)", rest)
    task, difficulty = _task(rest.replace(bonus[0], "") if bonus else rest)
    for who in people:
        fields = {"difficulty": difficulty, "bonus": int(bonus[0]) if bonus else 0}
        call = CallCheck.model_validate({"who": who.id, "task": task, "secret": secret} | fields)
        needed = Notation.parse(call.check(draft.state).dice)
        if entered and (len(entered) != needed.dice or who.id in draft.state.dice.held):
            raise Refused("bad-die", f"That check takes {needed.dice} d{needed.sides}.")
        draft.do(call, who.id if entered else "", entered)
    draft.tell(people[0].place)
    return "\n".join(dice_log.lines(draft.events))


def roll(draft: TableDraft, text: str) -> str:
    text, secret = secretly(text)
    if text and name_lookup.candidates(draft.state, text.split()[0]) and not text[0].isdigit():
        return check(draft, text + " secret" * secret)
    notation, _, purpose = re.sub(r" ?([+-]) ?(?=\d)", r"\1", text.strip(), count=1).partition(" ")
    draft.do(
        RollDice(dice=notation.lower(), purpose=" ".join(purpose.split()) or "roll", secret=secret)
    )
    return "\n".join(dice_log.lines(draft.events))


def _task(text: str) -> tuple[str, str]:
    """The skill or stat among some words, and the others as a difficulty."""
    said = [word for word in text.lower().split() if word not in ("check", "roll", "for")]
    for size in (2, 1):
        for at in range(len(said) - size + 1):
            name = slug(" ".join(said[at : at + size]))
            stat = next((each for each in _STATS if len(name) > 2 and each.startswith(name)), name)
            if (task := _AS_TASK.validate_python(_TASK_NAMES.get(name, stat))) in get_args(Task):
                return task, " ".join(said[:at] + said[at + size :])
    raise Refused("no-task", f"Name a stat, or one of: {', '.join(get_args(Task))}.")
