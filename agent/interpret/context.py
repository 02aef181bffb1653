"""Whether the rest of a line lets the action of one clause stand."""

from agent.interpret.reading import Reading
from agent.interpret.steps import HOLDING, Step
from agent.interpret.words import CUES, VERBS, tokens
from rules.actions import Attack, Gamble, Talk, Trade

SHORT = 3  # clauses; a longer line is prose, and most of it is not meant as orders


def second_thoughts(
    before: list[Step], step: Step, passed: list[Step], after: list[Step]
) -> Reading | None:
    """What to say instead of acting, if anything. `passed` are the clauses that go unplayed."""
    c, action = step.clause, step.reading.action
    assert action
    claims = [each for each in passed if each.role == "claim"]
    if claims and step.role != "deed" and len(before) + len(after) <= SHORT:
        return claims[0].reading  # a guess is no way to grant a wish
    if c.verb == "aim" and any(each.reading.reply == HOLDING for each in after):
        return c.answer(HOLDING)  # "I aim, but do not fire"
    check = c.ask([action])
    if check and _skips_a_step(before, step):
        return check._replace(reply=f"You are not sure how to do the first part. {check.reply}")
    # The terms will not be those that the player has in mind.
    misled = claims and isinstance(action, Trade | Gamble)
    offstage = CUES["offstage"].within(tokens(c.line)) and len(before) + len(after) < SHORT
    doubtful = misled or offstage or _is_denied(step, after) or (passed and _is_outburst(step))
    return check if doubtful else None


def _skips_a_step(before: list[Step], step: Step) -> bool:
    """Whether an earlier order about something else was not understood."""
    reading = step.reading
    involved = [*reading.about, *dict(reading.action or {}).values()]
    unread = [
        each.reading
        for each in before
        if each.role in ("puzzle", "guess") and not _is_promise(each)
    ]
    elsewhere = [each for each in unread if any(name not in involved for name in each.about)]
    return len(before) < SHORT and any(each.action != reading.action for each in elsewhere)


def _is_promise(step: Step) -> bool:
    """As in "I will come back with papers", which nothing after it depends on."""
    return any(word.text == "will" for word in step.clause.led) and step.clause.says("back")


def _is_denied(step: Step, after: list[Step]) -> bool:
    """Whether what comes next may be taking the order back: "actually", "not that one"."""
    if isinstance(step.reading.action, Talk):
        return False
    for each in after[:2]:
        c = each.clause
        rethinking = any(word.text in ("actually", "hmm") for word in c.led) or (
            c.words[0].text == "wait" and each.role != "deed"
        )
        if rethinking and each.joint not in ("and", "then"):
            return True
        naming = c.words[0].text == "not" and bool({*each.reading.about} & {*step.reading.about})
        if (naming and not VERBS.at(c.words, 1)) or (
            c.words[-1].text in ("no", "nope", "nah") and not c.speech()
        ):
            return True
    return False


def _is_outburst(step: Step) -> bool:
    """No fight is started by a bare verb among other words: "oh shoot, she has a gun"."""
    c = step.clause
    return isinstance(step.reading.action, Attack) and len(c.words) == 1 and not c.view.fight
