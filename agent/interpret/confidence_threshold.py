"""Whether a clause is clear enough to act on. The bar is higher for what cannot be taken back."""

import re
from typing import Literal

from agent.interpret.clause_details import Wording
from agent.interpret.ranking import Meaning, exact, rank
from agent.language import encoder
from rules.actions import Attack

CLEAR, CLEAR_IF_COSTLY, CLEAR_WITH_NO_VERB, SURE = 0.52, 0.6, 0.68, 0.8
DOINGS = ("deed", "spoken", "topic", "chat")
_RELATED = 0.25  # the least similarity to a topic that is raised with none of its words


class Judged:
    """One clause, what it may mean (best first), and what to do about it."""

    def __init__(self, wording: Wording) -> None:
        self.wording, self.kind = wording, wording.clause.kind
        sure = exact(wording) if self.kind not in ("statement", "supposition") else None
        if (
            sure
            and self.kind != "attempt"
            and not (
                sure.candidate.verb == "order" if self.kind == "speech" else sure.sort == "answer"
            )
        ):
            sure = None
        self.meanings = [sure] if sure and not sure.refusal else rank(wording)
        # A plain order that cannot be obeyed is refused, unless it clearly means something else.
        bar = (
            0.3
            if self.best.candidate.choice
            else CLEAR
            if self.best.plan and self.best.sort in DOINGS
            else 1
        )
        if sure and sure.refusal and self.best.chance <= bar:
            self.meanings = [sure]
        self.certain = self.meanings == [sure] and not wording.mended
        self.doings = [each for each in self.meanings if each.plan and each.sort in DOINGS]
        self.verdict = self._verdict()

    @property
    def best(self) -> Meaning:
        return self.meanings[0]

    def _verdict(self) -> Literal["act", "refuse", "offer", "pass"]:
        best, tried = self.best, self.kind in ("attempt", "speech")
        if self._is_meant() and best.sort in DOINGS and best.chance >= self._bar():
            return "act" if best.plan else "refuse"
        stunts = sum(each.chance for each in self.meanings if each.sort == "stunt" and tried)
        likely = sum(each.chance * _grounds(each) for each in self.doings) >= max(
            stunts, 0.25 if tried else 0.4
        )
        if best.sort == "stunt" and best.evidence["verb"]:
            return "pass"  # its ruling comes first, with these beside it
        if self.kind == "attempt" and (best.sort == "stunt" or best.refusal):
            likely = likely or any(e.evidence["named"] and e.chance > 0.1 for e in self.doings)
        return "offer" if likely and self.kind != "aside" else "pass"

    def _is_meant(self) -> bool:
        """A question can only be put to someone, and speech can do only what words can."""
        best = self.best
        if self.kind == "question":
            coaxing = best.candidate.choice and best.candidate.choice.task == "speech"
            return best.sort == "topic" or bool(
                best.evidence.get("said-to-you") and (best.sort == "chat" or coaxing)
            )
        if best.sort == "chat" and self.kind == "attempt":
            return bool(best.evidence["verb"] or best.evidence["named"])
        return self.kind == "attempt" or (self.kind == "speech" and best.sort != "deed")

    def _bar(self) -> float:
        best, wording = self.best, self.wording
        if not best.plan:
            return 0.45 if best.evidence["verb"] else 0.8
        victim = best.candidate.slots.get("target") if isinstance(best.action, Attack) else None
        if victim and victim.how != "named" and victim.thing in wording.scene.pools["friend"]:
            return SURE if {"him", "her"} & set(wording.words[1:2]) else 2
        if best.sort in ("topic", "chat"):
            near = max(best.evidence["topic-label"], best.evidence["topic-words"]) > _RELATED
            return CLEAR if best.sort == "chat" or near or best.evidence["keywords"] else 2
        said = set() if self.certain else set(wording.words)
        reserved = said & {"no", "nothing", "without", "if", "unless", "when"}
        denied = said & {"not", "never", "except"} and best.evidence["way-label"] < CLEAR
        if denied or best.evidence["lacking"] or best.candidate.intent.costly == "always":
            return 2
        if _is_costly(best):
            unsure = reserved or best.evidence["stray-number"] or "myself" in wording.words
            plain = (
                best.evidence["verb"] or best.evidence["attack-on-foe"]
            ) and best.plan.caution != "final"
            return 2 if unsure else CLEAR_IF_COSTLY if plain else SURE
        if best.candidate.intent.name == "leave" and best.evidence["stray"]:
            return 2  # it names some other place
        if not (best.evidence["verb"] or encoder.load()) or best.evidence["unlike"]:
            return SURE
        return CLEAR if best.evidence["verb"] else CLEAR_WITH_NO_VERB


def _grounds(meaning: Meaning) -> float:
    """A deed that shares no word with the clause may be only the nearest of a bad lot."""
    worded = any(meaning.evidence[name] for name in ("verb", "named", "keywords", "needed"))
    return 1 if worded or meaning.sort != "deed" else 0.6


def _is_costly(meaning: Meaning) -> bool:
    """An attack, a payment, a theft, or a way whose label warns of a price, a delay or an end."""
    if (choice := meaning.candidate.choice) and meaning.plan:
        return bool(re.search(r"\(|\d", meaning.plan.label)) or choice.task in ("steal", "gambling")
    return bool(meaning.candidate.intent.costly)
