"""What is said when a line does nothing yet: ranked choices, an answer, or a ruling to accept."""

from collections.abc import Iterable, Sequence

from agent.interpret import answer_player_questions
from agent.interpret.parser_types import Reading
from agent.interpret.ranking import DOINGS, Meaning, merged
from rules.actions import Conclude, Improvise, command
from rules.engine import Plan
from rules.events import ratio
from rules.view import Option, listed

MOST_CHOICES, WORTH_OFFERING = 3, 0.05
_DARING = 0.45  # against a ruling, what an author wrote has the benefit of the doubt
_TRAVEL = 0.6  # a clause so likely to be about going somewhere calls for no ruling
_IDLE_WEIGHT = 0.4  # a needless question costs less than a deed that is passed over


def reply(ranked: Sequence[Sequence[Meaning]], steps: Sequence[Meaning], certain: bool) -> Reading:
    """Whichever is likeliest to be wanted. `ranked` has each clause's meanings."""
    tries = (each for each in steps if each.sort == "stunt" and each.plan)
    stunts = [each for each in tries if each.wording.intents["go"] < _TRAVEL]
    doings, daring = _worth_offering(steps), sum(each.chance for each in stunts)
    benefit = _DARING if doings and doings[0].candidate.choice else 1
    idle = _IDLE_WEIGHT * (1 - sum(each.chance for each in steps if each.plan))
    if all(each[0].candidate.intent.name == "comment" for each in ranked):
        idle /= 3  # there would be nothing else to say
    if (
        doings
        and doings[0].chance >= benefit * daring
        and sum(each.chance for each in doings) >= idle
    ):
        return _question(doings)
    if daring > idle:
        if ranked[0][0].wording.scene.situation.continuing:
            return Reading("remark")
        return with_choices(_ruling(stunts[0]), steps)
    mused = merged(each for meanings in ranked for each in meanings if not each.is_step)
    reading = _answer([meanings[0] for meanings in ranked], certain)
    return reading if certain else with_choices(reading, merged([*steps, *mused]))


def with_choices(reading: Reading, meanings: Iterable[Meaning]) -> Reading:
    """With whatever else may have been meant, so that a misreading costs one word."""
    others = [each for each in _worth_offering(meanings) if each.sort != "chat"][: MOST_CHOICES - 1]
    if not (choices := tuple(map(_option, others))):
        return reading
    told = all(answer_player_questions.lowered(each.label) in reading.reply for each in choices)
    reply = reading.reply if told else f"{reading.reply} Or do you want to {_either(choices)}?"
    return reading._replace(reply=reply, choices=(*reading.choices, *choices))


def _question(best: Sequence[Meaning]) -> Reading:
    choices, about = tuple(map(_option, best)), tuple(each.id for each in best[0].things)
    stakes = best[0].plan.stakes if best[0].plan and best[0].plan.confirm else ""
    reply = f"Do you want to {_either(choices)}? {stakes}".strip()
    return Reading("ask", reply=reply, choices=choices, about=about)


def _ruling(stunt: Meaning) -> Reading:
    """With its skill, odds and stakes. At a chapter's last place it can also settle the chapter."""
    plan, action = stunt.plan, stunt.action
    assert plan and isinstance(action, Improvise)
    odds = f" {plan.check.name}, {float(plan.check.chance):.0%}." if plan.check else ""
    reply = " ".join(f"{plan.label}.{odds} {plan.stakes} Go ahead?".split())
    ending, choices = Conclude(how=action.what, skill=action.skill), [_option(stunt)]
    if isinstance(settling := stunt.wording.scene.situation.plan(ending), Plan):
        choices.append(_option(stunt._replace(action=ending, plan=settling)))
    return Reading("ask", reply=reply, choices=tuple(choices))


def _answer(bests: Sequence[Meaning], certain: bool) -> Reading:
    """To a line that tries nothing, given the best meaning of each of its clauses."""
    last, kinds = bests[-1].wording, {each.wording.clause.kind for each in bests}
    if asked := [each for each in bests if each.sort == "answer"][-2:]:
        told = (
            answer_player_questions.answer(e.candidate.verb, e.wording, e.things) for e in asked
        )
        tried = (
            not certain and kinds & {"attempt", "speech"} and asked[-1].candidate.verb != "claim"
        )
        return Reading(
            "remark" if tried else "answer",
            reply=" ".join(dict.fromkeys(told)),
            certain=certain,
            about=tuple(each.id for each in asked[-1].things),
        )
    if last.scene.situation.continuing:
        return Reading("remark")
    if refusal := next((each.refusal for each in bests if each.refusal), None):
        return Reading("answer", reply=refusal.message, refused=refusal.code)
    if mused := [each for each in bests if each.plan and not each.is_step]:
        return Reading(
            "answer",
            reply=answer_player_questions.could(
                answer_player_questions.with_odds(_option(e)) for e in mused
            ),
        )
    if last.clause.kind == "attempt" and last.intents["go"] >= _TRAVEL:
        return Reading("remark", reply=answer_player_questions.exits(last.scene))
    gestures = [each.wording for each in bests if each.candidate.intent.name == "gesture"]
    if gestures and gestures[-1].clause.kind == "attempt":
        return Reading("remark", reply=answer_player_questions.gesture(gestures[-1].clause))
    if last.clause.kind in ("question", "permission", "supposition", "aside"):
        return Reading("answer", reply=answer_player_questions.answer("wonder", last, ()))
    return Reading("remark", reply=answer_player_questions.answer("idle", last, ()))


def _worth_offering(meanings: Iterable[Meaning]) -> list[Meaning]:
    able = (e for e in meanings if e.plan and e.sort in DOINGS and e.wording.clause.kind != "aside")
    return [each for each in able if each.chance >= _least(each)][:MOST_CHOICES]


def _least(meaning: Meaning) -> float:
    """Any words would make a goal or an ending. Small talk is in no menu, and may be a spoiler."""
    if meaning.candidate.verb in ("goal", "conclude"):
        return 0.3
    return 0.15 if meaning.evidence["small-talk"] else WORTH_OFFERING


def _either(choices: Sequence[Option]) -> str:
    return listed((answer_player_questions.lowered(each.label) for each in choices), "or")


def _option(meaning: Meaning) -> Option:
    action, plan = meaning.action, meaning.plan
    assert action and plan
    chance = ratio(plan.check.chance) if plan.check else None
    label = {"goal": "Take up a {}", "conclude": "End the chapter: {}"}.get(action.verb(), "{}")
    return Option(
        command=command(action),
        label=label.format(
            answer_player_questions.lowered(plan.label) if label != "{}" else plan.label
        ),
        chance=chance,
        group="story",
        action=action,
    )
