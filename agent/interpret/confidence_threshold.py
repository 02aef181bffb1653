"""Whether a meaning is clear enough to act on. The bar is higher for what cannot be taken back."""

import re

from agent.interpret.ranking import Meaning
from rules.actions import Attack

# On held-out lines, about one reading in six is wrong at 0.85, and one in three below 0.8. Talk and
# travel have lower bars, because a misreading of them costs little.
POSSIBLE, LIKELY, HARMLESS, CLEAR, SURE = 0.3, 0.5, 0.7, 0.85, 0.9


def is_clear(best: Meaning, certain: bool) -> bool:
    if not best.plan:  # a refusal says nothing of the line's other clauses, so it must be right
        is_whole = best.wording.clause.text == best.wording.scene.line
        return best.chance >= (LIKELY if is_whole and not best.evidence["missing"] else CLEAR)
    if _needs_a_yes(best, set() if certain else set(best.wording.words)):
        return False
    if best.wording.clause.kind == "question" and not (_is_put_to_someone(best) or is_costly(best)):
        return best.chance >= 0.95
    was_offered = best.plan.label in best.wording.scene.situation.offered
    if is_costly(best):
        return best.chance >= (0.97 if was_offered else SURE)  # its chance was raised for that
    if best.plan.free and best.evidence["as-it-is"]:
        return best.chance >= (POSSIBLE if best.wording.says_you else LIKELY)
    is_mild = best.candidate.verb in ("talk", "go", "take", "attempt") and not best.plan.check
    is_mild = (is_mild or was_offered) and not best.plan.caution
    return best.chance >= (HARMLESS if is_mild else CLEAR)


def _is_put_to_someone(question: Meaning) -> bool:
    """Otherwise it may be only a musing, in their hearing."""
    wording, scene = question.wording, question.wording.scene
    named = any(each.id in scene.in_line for each in question.things)
    return bool(wording.says_you or scene.view.talking_to or named)


def _needs_a_yes(best: Meaning, words: set[str]) -> bool:
    """What is never done unasked, however likely it seems."""
    seen, wording = best.evidence, best.wording
    if best.sort in ("topic", "chat") and not is_costly(best):
        return False
    is_back = any(getattr(each, "back", False) for each in best.things)
    if is_back and "back to" in wording.text and len(wording.naming) == 1:
        return True  # "back to the great scale" may well be further than the last place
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
    springs = words and best.plan and best.plan.caution == "trap"
    if denied or lacking or always or springs or _is_only_said(best):
        return True
    reserved = words & {"no", "nothing", "if", "when", "unless", "myself"}
    if wording.clause.kind in ("question", "statement") and not wording.says_you:
        return wording.clause.kind == "statement" or is_costly(best)
    return is_costly(best) and bool(reserved)


def _is_only_said(meaning: Meaning) -> bool:
    """Asking leave is not doing, and a threat is no attack."""
    choice, kind = meaning.candidate.choice, meaning.wording.clause.kind
    is_crime = choice.task == "steal" if choice else meaning.sort == "deed" and is_costly(meaning)
    return kind == "permission" or (kind == "speech" and is_crime)


def is_costly(meaning: Meaning) -> bool:
    """An attack, a payment, a theft, or a way that takes an item or warns of a price or an end."""
    if (choice := meaning.candidate.choice) and (plan := meaning.plan):
        warned = re.search(r"\(|\d", plan.label) or plan.caution == "final"
        return bool(warned or choice.needs) or choice.task in ("steal", "gambling")
    return bool(meaning.candidate.intent.costly)
