"""What is said when a line does nothing yet: ranked choices, an answer, or a ruling to accept."""

from collections.abc import Iterable, Sequence

from agent.interpret import answer_player_questions as answers
from agent.interpret.clause_verb_and_objects import Wording
from agent.interpret.confidence_threshold import LIKELY, POSSIBLE, is_costly
from agent.interpret.parser_types import Reading
from agent.interpret.ranking import DOINGS, Meaning, merged
from agent.language.mentions import PART, WHOLE, mentions
from agent.language.tokens import tokens
from rules.actions import Action, Conclude, Go, Improvise, Talk, command
from rules.engine import Plan
from rules.events import ratio
from rules.view import Option, listed, the

MOST_CHOICES = 3
_DARING = 0.45  # against a ruling, what an author wrote has the benefit of the doubt
_LUCKY = 0.15  # and so has anything, against a ruling for which no skill was found
_TRAVEL = 0.6  # a clause so likely to be about going somewhere calls for no ruling
_IDLE_WEIGHT = 0.4  # a needless question costs less than a deed that is passed over
_LABELS = {"goal": "Take up a {}", "conclude": "End the chapter: {}"}


def reply(ranked: Sequence[Sequence[Meaning]], steps: Sequence[Meaning], certain: bool) -> Reading:
    """Whichever is likeliest to be wanted. `ranked` has each clause's meanings."""
    bests, doings = [each[0] for each in ranked], _worth_offering(steps)
    scene, features = bests[0].wording.scene, bests[0].wording.scene.pools["feature"]
    for best in bests if not doings or doings[0].chance < LIKELY else ():
        if name := _unfound(best):
            lost = Reading("answer", reply=f"You do not know the way to {name} yet.")
            new = (e for e in doings if not all(getattr(t, "visited", True) for t in e.things))
            return with_choices(lost._replace(refused="no-exit"), new, _ways_on(best.wording))
        wording = best.wording
        things = [e.thing for e in wording.named if e.fit > PART and e.thing in features]
        if things and wording.clause.kind == "question" and not wording.says_you:
            seen = Reading("answer", reply=answers.describe(scene, things[0]))
            return with_choices(seen._replace(about=(things[0].id,)), (), spare(wording))
    tries = (each for each in steps if each.sort == "stunt" and each.plan)
    stunts = [each for each in tries if each.wording.intents["go"] < _TRAVEL]
    daring = sum(each.chance for each in stunts)
    benefit = _DARING if doings and doings[0].candidate.choice else 1
    idle = _IDLE_WEIGHT * (1 - sum(each.chance for each in steps if each.plan))
    is_wanted = doings and sum(each.chance for each in doings) >= idle
    if is_wanted and doings[0].chance >= benefit * daring:
        asked, refusal = _question(doings), steps[0].candidate.choice and steps[0].refusal
        return asked._replace(reply=f"{refusal.message} {asked.reply}") if refusal else asked
    if daring > idle and not scene.situation.continuing:
        ruling = _ruling(stunts[0])
        is_luck = getattr(stunts[0].action, "skill", None) in (None, "luck")
        doings = [e for e in doings if e.chance >= _LUCKY * daring and not is_costly(e)]
        if not (is_luck and doings):
            onward = _ways_on(stunts[0].wording)[:1] if is_luck else ()  # "follow the arrows"
            return with_choices(ruling, steps, onward)
        first = _question(doings[: MOST_CHOICES - 1])
        both = (*first.choices, *ruling.choices)
        return first._replace(reply=f"{first.reply} Or else: {ruling.reply}", choices=both)
    reading = _answer(bests, certain)
    mused = merged(each for meanings in ranked for each in meanings if not each.is_step)
    return reading if certain else with_choices(reading, merged([*steps, *mused]))


def with_choices(
    reading: Reading, meanings: Iterable[Meaning], spare: Iterable[Option] = ()
) -> Reading:
    """With whatever else may have been meant, so that a misreading costs one word."""
    others = [e for e in _worth_offering(meanings) if e.sort != "chat" or e.wording.says_you][:2]
    meant, about = _options(others), reading.about or tuple(t.id for e in others for t in e.things)
    offered = {each.label: each for each in meant}
    for each in (*reading.suggestions, *spare):
        offered.setdefault(each.label, each)
    choices, reply = [*offered.values()][:MOST_CHOICES], reading.reply
    if not all(answers.lowered(each.label) in reply for each in choices):
        reply += f" {'Or do' if reading.choices else 'Do'} you want to {_either(choices)}?"
    more, meant = tuple(choices[len(meant) :]), (*reading.choices, *meant)
    return reading._replace(reply=reply, choices=meant, about=about, suggestions=more)


def still_open(done: Meaning) -> str:
    """What else may have been meant, after unasked small talk or an answer heard before."""
    topic, scene = done.candidate.choice, done.wording.scene
    if not (topic and (topic.asked or (done.evidence["small-talk"] and "?" not in scene.typed))):
        return ""
    listener = done.things[0].id
    labels = [e.label for e in scene.view.options if listener in dict(e.action).values()]
    accusing = scene.situation.plan(Talk(person=listener, how="accuse"))
    if isinstance(accusing, Plan) and "you" in tokens(scene.typed):
        labels.append(accusing.label)
    return answers.could([*dict.fromkeys(labels)][-MOST_CHOICES:])


def spare(wording: Wording) -> tuple[Option, ...]:
    """What to offer when nothing was understood: the ways on, or what bears on the line."""
    if (wording.intents["go"] >= _TRAVEL or "go" in wording.verbs) and not wording.naming:
        return _ways_on(wording)
    return tuple(answers.bearing_on(wording.scene))


def _ways_on(wording: Wording) -> tuple[Option, ...]:
    """The nearest places that are still to be explored, and then the ways back."""
    known = wording.scene.situation
    places = (*(each for each in known.places if not each.visited), *known.view.place.exits)
    plans = ((go := Go(to=each.id), known.plan(go)) for each in places)
    return tuple(_option(go, plan) for go, plan in plans if isinstance(plan, Plan))


def _unfound(best: Meaning) -> str:
    """The player's words for someone or somewhere that they seek, and have yet to come across."""
    wording, scene = best.wording, best.wording.scene
    is_other = best.chance >= LIKELY and best.candidate.intent.name not in ("go", "comment")
    if is_other or best.candidate.choice or wording.says_you or wording.clause.kind != "attempt":
        return ""
    for each in mentions(wording.words, scene.situation.cast):
        if each.fit == WHOLE and not each.span <= wording.naming and 0 not in each.span:
            return the(scene.as_typed(" ".join(wording.words[n] for n in sorted(each.span))))
    return ""


def _question(best: Sequence[Meaning]) -> Reading:
    choices, about = _options(best), tuple(thing.id for each in best for thing in each.things)
    stakes = best[0].plan.stakes if best[0].plan and best[0].plan.confirm else ""
    reply = f"Do you want to {_either(choices)}? {stakes}".strip()
    return Reading("ask", reply=reply, choices=choices, about=about)


def _ruling(stunt: Meaning) -> Reading:
    """With its skill, odds and stakes. At a chapter's last place it can also settle the chapter."""
    plan, action = stunt.plan, stunt.action
    assert plan and isinstance(action, Improvise)
    odds = f" {plan.check.name}, {float(plan.check.chance):.0%}." if plan.check else ""
    reply = " ".join(f"{plan.label}.{odds} {plan.stakes} Go ahead?".split())
    ending, choices = Conclude(how=action.what, skill=action.skill), [_option(action, plan)]
    if isinstance(settling := stunt.wording.scene.situation.plan(ending), Plan):
        choices.append(_option(ending, settling))
    return Reading("ask", reply=reply, choices=tuple(choices))


def _answer(bests: Sequence[Meaning], certain: bool) -> Reading:
    """To a line that tries nothing, given the best meaning of each of its clauses."""
    last, kinds = bests[-1].wording, {each.wording.clause.kind for each in bests}
    if asked := [each for each in bests if each.sort == "answer" and each.chance > POSSIBLE][-2:]:
        told = (answers.answer(each.candidate.verb, each.wording, each.things) for each in asked)
        name, about = asked[-1].candidate.verb, tuple(each.id for each in asked[-1].things)
        tried = not certain and kinds & {"attempt", "speech"} and name != "claim"
        is_dead = not about and (name in ("look", "wonder", "claim") or asked[-1].chance < LIKELY)
        return Reading(
            "remark" if tried else "answer",
            reply=" ".join(dict.fromkeys(told)),
            certain=certain,
            about=about,
            suggestions=spare(last) if is_dead else (),
        )
    if last.scene.situation.continuing:
        return Reading("remark")
    dead = Reading("answer", suggestions=spare(last))
    if refusal := next((each.refusal for each in bests if each.refusal), None):
        return dead._replace(reply=refusal.message, refused=refusal.code)
    gestures = (e for e in bests if e.candidate.intent.name == "gesture" and e.chance >= LIKELY)
    if any(e.wording.clause.kind == "attempt" for e in gestures) and last.intents["go"] < _TRAVEL:
        return Reading("remark", reply="You do so, and the moment passes.")
    if last.clause.kind in ("question", "permission", "supposition", "aside"):
        return dead._replace(reply=answers.answer("wonder", last, ()))
    return dead._replace(kind="remark", reply="Nothing comes of it.")


def _worth_offering(meanings: Iterable[Meaning]) -> list[Meaning]:
    able = (e for e in meanings if e.plan and e.sort in DOINGS and e.wording.clause.kind != "aside")
    return [each for each in able if each.chance >= _least(each)][:MOST_CHOICES]


def _least(meaning: Meaning) -> float:
    """Any words would make a goal or an ending. Small talk is in no menu, and may be a spoiler."""
    if meaning.candidate.verb in _LABELS:
        return POSSIBLE
    if meaning.evidence["small-talk"]:
        return 0.15
    return 0.02 if meaning.candidate.choice or meaning.evidence["as-it-is"] else 0.05


def _either(choices: Sequence[Option]) -> str:
    return listed((answers.lowered(each.label) for each in choices), "or")


def _options(meanings: Iterable[Meaning]) -> tuple[Option, ...]:
    return tuple(_option(e.action, e.plan) for e in meanings if e.action and e.plan)


def _option(action: Action, plan: Plan) -> Option:
    chance = ratio(plan.check.chance) if plan.check else None
    frame = _LABELS.get(action.verb())
    label = frame.format(answers.lowered(plan.label)) if frame else plan.label
    if isinstance(action, Talk) and plan.free and " " in action.topic:  # the player's own words
        label = f'{label}: "{action.topic}"'
    return Option(command=command(action), label=label, chance=chance, group="story", action=action)
