"""Whether a meaning is clear enough to act on. The bar is higher for what cannot be taken back."""

import re
from collections.abc import Sequence

from agent.interpret.ranking import Meaning
from rules.actions import Attack

HARMLESS, WAY, CLEAR, SURE = 0.5, 0.6, 0.7, 0.8
_UNFORESEEN = 0.15  # with a ruling this likely, the line may only share a way's words


def is_clear(steps: Sequence[Meaning], certain: bool) -> bool:
    best, unforeseen = steps[0], sum(each.chance for each in steps if each.sort == "stunt")
    if not best.plan:
        return best.chance >= (SURE if best.evidence["missing"] else HARMLESS)
    if _needs_a_yes(best, set() if certain else set(best.wording.words)):
        return False
    plain = best.evidence["verb"] and best.evidence["named"] and not best.candidate.choice
    if best.wording.clause.kind == "statement":
        return best.chance >= SURE
    if _is_costly(best):
        return best.chance >= (CLEAR if plain else SURE)
    if best.candidate.verb == "attempt":
        return best.chance >= WAY and unforeseen < _UNFORESEEN
    return best.chance >= (CLEAR if best.sort in ("topic", "chat") else HARMLESS)


def _needs_a_yes(best: Meaning, words: set[str]) -> bool:
    """What is never done unasked, however likely it seems."""
    seen, wording = best.evidence, best.wording
    if best.sort in ("topic", "chat") and not _is_costly(best):
        return False
    victim = best.candidate.slots.get("target") if isinstance(best.action, Attack) else None
    if victim and victim.how != "named" and victim.thing in wording.scene.pools["friend"]:
        return not {"him", "her"} & set(wording.words[1:2])
    denied = (
        words & {"not", "never", "except"}
        and best.candidate.verb != "trade"
        and not best.candidate.choice
    )
    lacking = seen["lacking"] and best.candidate.verb == "attack"
    always = best.candidate.intent.costly == "always" and (seen["verb"] or not seen["named"])
    if denied or lacking or always:
        return True
    reserved = words & {"no", "nothing", "if", "unless", "myself"}
    if wording.clause.kind in ("question", "statement") and not wording.says_you:
        return wording.clause.kind == "statement" or _is_costly(best)
    return _is_costly(best) and bool(reserved)


def _is_costly(meaning: Meaning) -> bool:
    """An attack, a payment, a theft, or a way whose label warns of a price, a delay or an end."""
    if (choice := meaning.candidate.choice) and (plan := meaning.plan):
        warned = re.search(r"\(|\d", plan.label) or plan.caution == "final"
        return bool(warned) or choice.task in ("steal", "gambling")
    return bool(meaning.candidate.intent.costly)
