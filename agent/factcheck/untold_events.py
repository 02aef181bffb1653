"""Which of a turn's events a narration has not reached, when it was cut short."""

from collections.abc import Sequence

from agent.factcheck.check_narration import split_sentences
from agent.factcheck.mentions import MentionReader
from agent.factcheck.outcomes import reversible
from agent.factcheck.turn_facts import TurnFacts
from agent.language.stems import stems
from rules.events import Event
from rules.view import View

_RETOLD = 0.4  # the share of an author's longer words that shows their text was told


def untold(deeds: Sequence[Sequence[Event]], prose: str, view: View) -> list[Event]:
    """`deeds` are each an event and what came straight of it. In doubt, one is untold."""
    reader = MentionReader(TurnFacts([event for deed in deeds for event in deed], view, ()))
    pieces, said = split_sentences(prose), set(stems(prose))
    clauses = [clause for piece in pieces for clause in reader.read(piece).clauses]
    blows = [found for c in clauses if (found := c.asserts("miss") or c.asserts("hit"))]
    deaths = {name for c in clauses if (dead := c.asserts("dead")) for name in dead.slot("S").ids}

    def is_told(deed: Sequence[Event]) -> bool:
        first = deed[0]
        if any(each.kind == "died" and each.whom and each.whom.id not in deaths for each in deed):
            return False
        if first.kind == "attacked":
            ends = ((blow.slot("A").ids, blow.slot("V").ids) for blow in blows)
            ownerless = first.who.id == view.sheet.id  # the player's own blow is told first
            return any(
                first.who.id in by or first.whom.id in at or (ownerless and not by | at)
                for by, at in ends
            )
        written = {each for each in stems(first.text) if len(each) > 3}
        if written and first.kind != "improvised":
            return len(written & said) >= _RETOLD * len(written)
        if first.passed is not None:
            return any(map(reversible, pieces))
        if first.kind in ("improvised", "fight-began", "said"):
            return bool(prose)
        things = [each.what.name for each in deed if each.what]
        return bool(things) and all(said & set(stems(name)[-1:]) for name in things)

    return [event for deed in deeds if not is_told(deed) for event in deed]
