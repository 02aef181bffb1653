"""What is said when a line does nothing yet: ranked choices, an answer, or a ruling to accept."""

from collections.abc import Sequence

from agent.interpret import question_answers
from agent.interpret.confidence_threshold import CLEAR, Judged
from agent.interpret.parser_types import Reading
from agent.interpret.ranking import Meaning
from rules.actions import Conclude, Improvise, command
from rules.engine import Plan
from rules.events import ratio
from rules.view import Option, listed

MOST_CHOICES, WORTH_OFFERING = 3, 0.05


def question(judged: Sequence[Judged]) -> Reading | None:
    """The best few things that could be done, when doing one of them is what was likely meant."""
    if not (best := _ranked([each for each in judged if each.verdict != "pass"])):
        return None
    choices, about = tuple(map(_option, best)), tuple(each.id for each in best[0].things)
    if best[0].sort == "deed" and not any(each.kind in ("attempt", "speech") for each in judged):
        return Reading(
            "answer",
            reply=question_answers.could(map(question_answers.with_odds, choices)),
            choices=choices,
            about=about,
        )
    stakes = best[0].plan.stakes if best[0].plan and best[0].plan.confirm else ""
    return Reading(
        "ask",
        reply=f"Do you want to {_either(choices)}? {stakes}".strip(),
        choices=choices,
        about=about,
    )


def with_choices(reading: Reading, judged: Sequence[Judged]) -> Reading:
    """With whatever else may have been meant, so that a misreading costs one word."""
    others = [each for each in _ranked(judged) if each.sort != "chat"][: MOST_CHOICES - 1]
    if not (choices := tuple(map(_option, others))):
        return reading
    told = all(question_answers.lowered(each.label) in reading.reply for each in choices)
    reply = reading.reply if told else f"{reading.reply} Or do you want to {_either(choices)}?"
    return reading._replace(reply=reply, choices=(*reading.choices, *choices))


def answer(judged: Sequence[Judged], certain: bool) -> Reading | None:
    asked = [each for each in judged if each.best.sort == "answer"][-2:]
    if not asked or (
        judged[-1].kind != "question"
        and any(
            each.best.sort == "stunt" and each.best.chance > CLEAR and each.kind == "attempt"
            for each in judged
        )
    ):
        return None
    told = (question_answers.answer(e.best.candidate.verb, e.wording, e.best.things) for e in asked)
    tried = not certain and any(each.kind in ("attempt", "speech") for each in judged)
    return Reading(
        "remark" if tried and asked[-1].best.candidate.verb != "claim" else "answer",
        reply=" ".join(dict.fromkeys(told)),
        certain=certain,
        about=tuple(each.id for each in asked[-1].best.things),
    )


def ruling(judged: Sequence[Judged]) -> Reading:
    """An attempt that matches nothing is offered with its skill, odds and stakes."""
    tries = [each for each in judged if each.kind == "attempt"]
    idle = [each for each in tries if each.best.sort == "idle" and each.best.chance > 0.5]
    stunts = [m for e in tries if e not in idle for m in e.meanings if m.sort == "stunt" and m.plan]
    if (best := max(stunts, key=lambda each: each.chance, default=None)) and (plan := best.plan):
        odds = f" {plan.check.name}, {float(plan.check.chance):.0%}." if plan.check else ""
        reply = " ".join(f"{plan.label}.{odds} {plan.stakes} Go ahead?".split())
        return Reading("ask", reply=reply, choices=(_option(best), *_as_an_ending(best, tries[0])))
    if refusal := next((each.best.refusal for each in tries if each.best.refusal), None):
        return Reading("answer", reply=refusal.message, refused=refusal.code)
    if idle:
        return Reading("remark", reply=question_answers.gesture(idle[-1].wording.clause))
    asked = judged[-1].kind in ("question", "supposition", "aside")
    reply = question_answers.answer("wonder" if asked else "idle", judged[-1].wording, ())
    return Reading("answer" if asked else "remark", reply=reply)


def _as_an_ending(stunt: Meaning, judged: Judged) -> list[Option]:
    """At a chapter's last place, a plan of the player's own can settle it."""
    assert isinstance(stunt.action, Improvise)
    ending = Conclude(how=stunt.action.what, skill=stunt.action.skill)
    plan = judged.wording.scene.situation.plan(ending)
    return [_option(stunt._replace(action=ending, plan=plan))] if isinstance(plan, Plan) else []


def _ranked(judged: Sequence[Judged]) -> list[Meaning]:
    """What several clauses point to is likelier. A mere greeting comes after what was asked."""
    merged: dict[object, Meaning] = {}
    for meaning in (m for each in judged if each.kind != "aside" for m in each.doings):
        if meaning.candidate.verb in ("goal", "conclude") and meaning.chance < 0.3:
            continue  # any words would make one, and it is no small thing to suggest
        chance = meaning.chance * (0.3 if meaning.sort == "chat" else 1)
        before = merged.get(meaning.outcome, meaning._replace(chance=0))
        merged[meaning.outcome] = before._replace(chance=before.chance + chance)
    best = sorted(merged.values(), key=lambda each: -each.chance)[:MOST_CHOICES]
    return [each for each in best if each.chance >= WORTH_OFFERING]


def _either(choices: Sequence[Option]) -> str:
    return listed((question_answers.lowered(each.label) for each in choices), "or")


def _option(meaning: Meaning) -> Option:
    action, plan = meaning.action, meaning.plan
    assert action and plan
    chance = ratio(plan.check.chance) if plan.check else None
    label = {"goal": "Take up a {}", "conclude": "End the chapter: {}"}.get(action.verb(), "{}")
    return Option(
        command=command(action),
        label=label.format(question_answers.lowered(plan.label) if label != "{}" else plan.label),
        chance=chance,
        group="story",
        action=action,
    )
