"""What a model is told of the past, when it is no longer in the conversation."""

from collections.abc import Iterator
from itertools import islice

from agent.campaign.store import Campaign
from agent.model.token_estimate import tokens

_MOST_TURNS = 30


def story_so_far(campaign: Campaign, budget: float) -> list[str]:
    """The latest things worth remembering, oldest first."""
    lines = campaign.recap(40)
    while sum(map(tokens, lines)) > budget:
        lines.pop(0)
    return lines


def last_turns(campaign: Campaign, budget: float, before: int) -> list[str]:
    """The latest lines and their prose, oldest first, so that the voice carries on."""
    told: list[str] = []
    for line, prose in islice(_kept(campaign, before), _MOST_TURNS):
        if not told:
            prose = shortened(prose, int(budget * 2))
        text = f'Player: "{shortened(line, 600)}" You: {prose}' if line else f"You: {prose}"
        if (budget := budget - tokens(text)) < 0 and told:
            break
        told.insert(0, " ".join(text.split()))
    return told


def shortened(text: str, length: int | None = None) -> str:
    """Its start and its end, which is where a long line says what is done."""
    half = (length or len(text) * 3 // 4) // 2
    text = " ".join(text.split())
    return text if len(text) <= 2 * half else f"{text[:half]} ... {text[-half:]}"


def _kept(campaign: Campaign, before: int) -> Iterator[tuple[str, str]]:
    """Each line, newest first, with the telling of it that the player kept."""
    retold: dict[int, str] = {}
    for entry in campaign.entries("standing", newest_first=True):
        if entry.retells is not None:
            retold.setdefault(entry.retells, entry.narration)
        elif entry.number < before and (entry.events or entry.exchanges):
            yield entry.label or entry.input, retold.get(entry.number, entry.narration)
