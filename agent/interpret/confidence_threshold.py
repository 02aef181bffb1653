"""Whether a meaning is clear enough to act on. The bar is higher for what cannot be taken back."""

import re

from agent.interpret.ranking import Meaning
from rules.actions import Attack

# On held-out lines, about one reading in six is wrong at 0.85, and one in three below 0.8.
HARMLESS, CLEAR, SURE = 0.5, 0.85, 0.9


def is_clear(best: Meaning, certain: bool) -> bool:
    if not best.plan:
        return best.chance >= (CLEAR if best.evidence["missing"] else HARMLESS)
    if _needs_a_yes(best, set() if certain else set(best.wording.words)):
        return False
    if best.sort == "chat" and best.plan.free:
        return best.chance >= HARMLESS
    is_doubtful = _is_costly(best) or best.wording.clause.kind in ("question", "statement")
    return best.chance >= (SURE if is_doubtful else CLEAR)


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
    if denied or lacking or always or _is_only_said(best):
        return True
    reserved = words & {"no", "nothing", "if", "unless", "myself"}
    if wording.clause.kind in ("question", "statement") and not wording.says_you:
        return wording.clause.kind == "statement" or _is_costly(best)
    return _is_costly(best) and bool(reserved)


def _is_only_said(meaning: Meaning) -> bool:
    """Asking leave is not doing, and "turn out your pockets" is no theft."""
    choice, kind = meaning.candidate.choice, meaning.wording.clause.kind
    is_crime = choice.task == "steal" if choice else meaning.sort == "deed" and _is_costly(meaning)
    return kind == "permission" or (kind == "speech" and is_crime)


def _is_costly(meaning: Meaning) -> bool:
    """An attack, a payment, a theft, or a way whose label warns of a price, a delay or an end."""
    if (choice := meaning.candidate.choice) and (plan := meaning.plan):
        warned = re.search(r"\(|\d", plan.label) or plan.caution == "final"
        return bool(warned) or choice.task in ("steal", "gambling")
    return bool(meaning.candidate.intent.costly)
