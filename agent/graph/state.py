"""What the turn graph's nodes pass along, and what they are given to work with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypedDict

from agent.campaign.log_entry_types import Entry, Offer, Step
from agent.campaign.store import Campaign
from agent.graph.resolve_steps import Results
from agent.graph.turn_draft import Draft
from agent.graph.turn_model_requests import TurnCalls
from agent.interpret.parser import parse
from agent.interpret.parser_types import Reading, Situation
from agent.model.request_types import ToolCall
from agent.narrate.turn_listener import Audience
from rules.base_types import Refusal


class TurnState(TypedDict, total=False):
    entry: Entry  # the input, and once it is saved the whole turn
    draft: Draft
    unread: str  # what is left of the line
    about: tuple[str, ...]  # the ids that the line has referred to

    guess: Reading  # what the parser made of the words given to the model
    given: str  # those words
    readings: int  # how many the model has made
    parser_only: bool  # the model is not to be asked again
    calls: Sequence[ToolCall]  # to be validated
    results: Results  # of those calls

    steps: Sequence[Step]  # to be resolved
    agreed: bool  # the player chose those steps outright
    sure: bool  # or, as the model reads the line, chose their danger
    refusal: Refusal | None
    reply: str  # an answer or a question, in place of an outcome or after it
    restyled: bool  # all that the line did was to change how the story is told
    voiced: bool  # that reply is in the model's own words
    offers: tuple[Offer, ...]


@dataclass(frozen=True)
class TurnContext:
    campaign: Campaign
    offers: Sequence[Offer]
    audience: Audience
    model: TurnCalls | None = None
    parse: Callable[[str, Situation], Reading] = parse
