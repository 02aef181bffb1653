"""A model's narration, let through a sentence at a time once it has passed the fact check."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from agent.campaign.info_pages import percent
from agent.campaign.store import Campaign
from agent.factcheck.check_narration import FactCheck, sentences
from agent.factcheck.untold_events import untold
from agent.graph.model_conversation import Briefing
from agent.graph.story_recap import shortened
from agent.graph.tools import step_of
from agent.graph.turn_draft import Draft
from agent.graph.turn_model_requests import TurnCalls
from agent.model.request_types import ToolCall
from agent.model.safe_text import inert
from agent.narrate.builtin_narrator import narrate, read_aloud
from agent.narrate.event_grouping import beats
from agent.narrate.events_as_facts import facts
from agent.narrate.rolls_and_changes import story_roll_line
from agent.narrate.turn_listener import Telling
from rules.base_types import Refusal
from rules.events import Event
from rules.view import View, visible

_BOOKKEEPING = ("noted", "forgot", "rewarded")
_BRIEFING = re.compile(
    r"^\W*(?:(?:Place|Present|Player|State|Fixtures|To take|Facts|The player"
    r"|Story so far|From long before|Already read out"
    r"|(?:Ways for|Topics for|Remember about) [^:\n]+):|NARRATE\b|INTERPRET\b)",
    re.M,
)
# A capable model may well answer under one of these. A weak one is copying.
_LISTING = re.compile(r"^\W*(?:Exits|Carrying|Quests):", re.M)
_SHORTEST_LOOP = 6  # words; a shorter sentence may be repeated for effect


class SentenceGate:
    """Passes whole sentences on, and shuts for good at the first that is untrue or incoherent."""

    def __init__(
        self,
        check: FactCheck | None,
        show: Callable[[str], object],
        after: str = "",
        *,
        capable: bool = False,
    ):
        """`after` is what has been shown already, if this reply goes on from it."""
        self._check, self._show, self._after = check, show, after
        self._capable, self._unfinished = capable, ""
        self.passed = ""
        self.problem: str | None = None
        if check and after:
            check.problem(after)  # so that it knows who was named, and of any open speech

    def hear(self, piece: str) -> bool:
        whole, self._unfinished = sentences(self._unfinished + inert(piece))
        return all(map(self._admit, whole)) and self.problem is None

    def finish(self) -> bool:
        """Whether the whole reply got through."""
        return self._admit(self._unfinished.rstrip()) and bool(self.passed)

    def _admit(self, sentence: str) -> bool:
        if (words := sentence.strip()) and not self.problem:
            if not self.passed and words in self._after:
                return True  # asked to go on, it has started again
            self.problem = _incoherence(words, self._after + self.passed, capable=self._capable)
            if self._check and not self.problem:
                self.problem = self._check.problem(words)
        if self.problem is None and (sentence := sentence if self.passed else sentence.lstrip()):
            self._show(sentence)
            self.passed += sentence
        return self.problem is None


def contradiction(prose: str, check: FactCheck | None, *, capable: bool = False) -> str:
    """What is first untrue or incoherent in a whole reply, if anything."""
    gate = SentenceGate(check, lambda _: None, capable=capable)
    gate.hear(prose)
    gate.finish()
    return gate.problem or ""


def tell(
    model: TurnCalls,
    briefing: Briefing,
    events: Sequence[Event],
    variety: int,
    telling: Telling,
    notes: Draft | None = None,
) -> None:
    """The model tells the turn. The built-in narrator adds only what it could not.

    A model that is only framing the turn speaks after the author's own words.
    """
    view, framed = briefing.view, not model.whole and briefing.note is None
    if first := read_aloud(events) if framed else 0:
        authored = [event for event in events[:first] if not _is_unscripted(event)]
        briefing.read_aloud = narrate(authored, view, variety)
        telling.paragraph(briefing.read_aloud)
    elif exact := [each for each in events if _is_ruling(each)]:
        telling.paragraph(narrate(exact, view, variety))
    left = [*filter(_is_unscripted, events[:first]), *events[first:]]
    briefing.facts = facts([each for each in left if each.kind not in _BOOKKEEPING], view)
    briefing.rolls = list(_checks(events))
    telling.paragraph()
    told = ""
    for _ in range(2):  # after a rejected sentence, it is asked once to go on
        gate = SentenceGate(
            model.fact_check(events, view), telling.write, told, capable=model.whole
        )
        finished = _listen(model, briefing, gate, notes)
        told += gate.passed
        model.withheld = gate.problem or model.withheld
        if not gate.problem or not left or briefing.withheld:
            break
        model.conversation.said(gate.passed)
        briefing = replace(briefing, withheld=gate.problem, told=shortened(told, 200), results=())
    ending = ""
    if not finished and (left := [each for each in left if not _is_ruling(each)]):
        rest = untold([(deed, *after) for deed, after in beats(left)], told, view) if told else left
        ending = narrate(rest, view, variety) if rest else ""
        telling.paragraph(ending)
    model.conversation.said(f"{gate.passed} {ending}".strip())


def retell(model: TurnCalls, campaign: Campaign, view: View, note: str, telling: Telling) -> int:
    """Tell the last turn again. Returns its number."""
    turn = campaign.last_turn() or next(campaign.entries())
    briefing = Briefing("narrate", turn.label or turn.input, view, note=note, turn=turn.number)
    tell(model, briefing, visible(turn.events), campaign.last.number + 1, telling)
    return turn.number


def translate(model: TurnCalls, briefing: Briefing, telling: Telling) -> None:
    """The game's own reply, in the player's language if the model obliges."""
    gate = SentenceGate(None, telling.write)
    if not _listen(model, briefing, gate, None):
        telling.paragraph(briefing.read_aloud)
    model.conversation.said(telling.text)


def _listen(model: TurnCalls, briefing: Briefing, gate: SentenceGate, notes: Draft | None) -> bool:
    """Whether a whole reply got through the gate."""
    reply = model.brief(briefing, gate.hear)
    if reply and reply.calls:
        results = [_keep_note(call, notes) for call in reply.calls]
        if not reply.text.strip():
            model.conversation.called(reply)
            reply = model.brief(replace(briefing, results=results), gate.hear)
    return bool(reply and not reply.cut_off and gate.finish())


def _incoherence(sentence: str, before: str, *, capable: bool) -> str | None:
    """A small model loses the thread. Once shown, such text would be copied by every later turn."""
    if _BRIEFING.search(sentence) or (not capable and _LISTING.search(sentence)):
        return "It copied the briefing."
    if not before and re.match(r"[a-z,;:)\]}]", sentence):
        return "It began in mid-sentence."
    if len(sentence.split()) >= _SHORTEST_LOOP and sentence in before:
        return "It had been said already."
    return None


def _keep_note(call: ToolCall, notes: Draft | None) -> Refusal | None:
    """The outcome is already saved, so a note is the only call that can still be made."""
    if isinstance(step := step_of(call), Refusal):
        return step
    if notes and step.verb == "note":
        return notes.attempt(step)
    return Refusal(code="too-late", message="The turn is over. Only narrate it.")


def _checks(events: Sequence[Event]) -> Iterator[str]:
    """As the player was shown them, and with their odds, so that a model need not guess."""
    for event, following in pairwise(events):
        if event.roll and event.roll.chance and following.kind in ("improvised", "attempted"):
            yield f"{story_roll_line(event, following)} ({percent(event.roll.chance)})"


def _is_ruling(event: Event) -> bool:
    """An oracle's answer or an invention's numbers, which the player must have word for word."""
    return event.kind == "oracle" or (event.kind == "told" and event.subject == "design")


def _is_unscripted(event: Event) -> bool:
    """What the model itself brought about, for which the built-in narrator has only stock words."""
    trivial = event.kind == "improvised" and event.passed is None
    return trivial or event.kind in _BOOKKEEPING or (event.kind == "said" and not event.text)
