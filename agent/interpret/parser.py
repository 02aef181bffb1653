"""The built-in reader: from a line of ordinary English to its first step, with no language model.

The grammar cuts the line into clauses and says what kind each is. A clause that it accounts for
word by word is certain. Any other is ranked against all that could be meant. A clear winner is
done, a doubtful one is offered, and an attempt that matches nothing is offered as a ruling.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from agent.interpret import clarifying_replies, question_answers
from agent.interpret.clause_details import Wording
from agent.interpret.confidence_threshold import SURE, Judged
from agent.interpret.nameable_things import Scene
from agent.interpret.parser_types import Reading, Situation
from agent.interpret.ranking import Meaning
from agent.language.clauses import Clause, clauses
from agent.language.mentions import mentions
from agent.language.tokens import tokens
from agent.model.safe_text import inert
from rules.actions import Attack, Go, Talk, Use
from rules.engine import Plan
from rules.view import Option

MOST_CLAUSES = 12  # of a longer post, the first and the last are read
_LIKELY = 0.35  # a topic at least this likely is offered, before a shrug is risked
_ROLLED = re.compile(r"(?i)\b(?:roll(?:ed|s)?|nat(?:ural)?) (?:an? |nat(?:ural)? )*\d+\b(?! caps)")


def parse(line: str, situation: Situation) -> Reading:
    line = inert(line)
    if option := _typed_out(line, situation.view.options):
        about = tuple(v for n, v in option.action if n in ("target", "person", "item") and v)
        return Reading("act", option.action, certain=True, about=about)
    if _ROLLED.search(line) and "?" not in line:
        return Reading("answer", reply=question_answers.OWN_DICE, certain=True)
    found, wordings = read_clauses(line, situation)
    judged = list(map(Judged, wordings))
    certain = len(judged) == len(found) and all(each.certain for each in judged)
    if (
        reading := _first_step(judged, certain)
        or _put_to_someone(judged)
        or clarifying_replies.question(judged)
    ):
        return reading
    if not judged:
        return Reading("answer", reply=question_answers.as_you_were(Scene(situation), bool(found)))
    if reading := clarifying_replies.answer(judged, certain):
        return reading if certain else clarifying_replies.with_choices(reading, judged)
    if situation.continuing:
        return Reading("remark")
    return clarifying_replies.with_choices(clarifying_replies.ruling(judged), judged)


def read_clauses(line: str, situation: Situation) -> tuple[list[Clause], list[Wording]]:
    """All of a line's clauses, and the wording of those that are worth ranking."""
    scene = Scene(situation)
    found, scene.typed = clauses(line, scene.names), line
    scene.in_line = {each.thing.id for each in mentions(tokens(line)[:200], scene.present)}
    live = [each for each in found if each.kind != "negation"]
    step = [*live[:1], *takewhile(lambda each: each.joint != "then", live[1:])]
    scene.line, scene.clauses = " ".join(each.text for each in step)[:400], len(step)
    if len(live) > MOST_CLAUSES:
        live = live[: MOST_CLAUSES // 3] + live[-2 * MOST_CLAUSES // 3 :]
    return found, [Wording(each, scene) for each in live]


def _typed_out(line: str, options: Sequence[Option]) -> Option | None:
    """An option's label, with or without its punctuation and what is in brackets."""
    typed = tokens(line.replace(",", " ")) if "?" not in line and len(line) < 160 else None
    labels = ((o, label) for o in options for label in (o.label, o.label.partition("(")[0]))
    return next((o for o, label in labels if typed == tokens(label.replace(",", " "))), None)


def _first_step(judged: Sequence[Judged], certain: bool) -> Reading | None:
    """The first clause that does something, unless it only leads up to a later one."""
    for at, each in enumerate(judged):
        best, later = each.best, judged[at + 1 :]
        deed = next((other for other in later if other.verdict == "act"), None)
        if each.verdict == "pass" or (deed and _leads_to(each, deed)):
            continue
        if each.verdict == "offer":
            named = any(m.evidence["named"] and m.chance > 0.25 for m in each.doings)
            own_step = bool(later) and later[0].wording.clause.joint == "then"
            if (
                deed
                and each.kind == "attempt"
                and (named or own_step or (best.plan and best.chance > 0.4))
            ):
                return clarifying_replies.question([each])
            continue
        rivals = (m for e in judged for m in e.doings if m.sort != "chat" and m.chance > 0.3)
        if best.sort == "chat" and any(m.sort != "deed" or not each.certain for m in rivals):
            return None  # a greeting would waste what was asked
        steps = (other.wording.clause.written() for other in later if _follows(other, best))
        rest, about = ", then ".join(steps), tuple(thing.id for thing in best.things)
        if not best.refusal:
            return Reading("act", best.action, rest, certain=certain, about=about)
        needless = best.refusal.code in ("already-done", "no-fight") or not best.evidence["verb"]
        if not (needless and any(other.verdict != "pass" for other in later)):
            sure = certain or (best.refusal.code == "not-carried" and each.wording.wants_gear)
            refused = Reading("answer", None, rest, best.refusal.message, (), sure, about)
            return clarifying_replies.with_choices(
                refused._replace(refused=best.refusal.code), [each]
            )
    return None


def _put_to_someone(judged: Sequence[Judged]) -> Reading | None:
    """A question that fits no topic well is put as it is, for their own answer or a shrug."""
    if not judged or any(
        m.chance > _LIKELY and (m.sort in ("topic", "spoken") or e.kind == "attempt")
        for e in judged
        for m in e.doings
    ):
        return None
    last, scene = judged[-1], judged[-1].wording.scene
    talking = last.wording.says_you or scene.view.talking_to
    spoken = last.kind == "speech" or (
        last.kind == "question" and talking and last.best.sort != "answer"
    )
    person = min(last.wording.addressed, default=scene.listener())
    if not (spoken and person and "?" in scene.typed) or scene.situation.continuing:
        return None
    talk = Talk(person=person, topic=scene.as_typed(scene.line))
    plan = scene.situation.plan(talk)
    return Reading("act", talk, about=(person,)) if isinstance(plan, Plan) and plan.free else None


def _leads_to(first: Judged, second: Judged) -> bool:
    """Hailing someone, drawing, aiming and laying down arms are part of what comes next."""
    before, after = first.best, second.best
    if before.evidence["missing"]:
        return before.candidate.verb in ("go", "talk", "move")
    if isinstance(after.action, Attack) and before.candidate.intent.name in ("draw", "aim"):
        given = before.action.model_dump(exclude_defaults=True) if before.action else {}
        given = {"weapon": given["item"]} if isinstance(before.action, Use) else given
        own = after.action.model_dump(exclude_defaults=True)
        if "target" in given and not after.evidence["named"]:
            del own["target"]
        second.meanings[0] = after._replace(action=Attack.model_validate(given | own))
        return True
    if before.candidate.intent.name == "leave" and isinstance(after.action, Go):
        return second.wording.clause.joint != "then"
    yielding = after.candidate.intent.name == "surrender" or after.candidate.verb == "trade"
    if yielding and before.candidate.verb == "drop":
        return True
    same = before.things[:1] == after.things[:1] and second.wording.clause.joint != "then"
    if (
        after.candidate.choice
        and len(first.wording.words) == 1
        and second.wording.clause.joint == "and"
    ):
        return True  # "stomp and yell to scare them"
    vaguer = first.verdict != "act" or before.evidence["verb"] < after.evidence["verb"]
    return (before.sort == "chat" and (after.sort != "deed" or not first.certain)) or (
        same and vaguer
    )


def _follows(later: Judged, done: Meaning) -> bool:
    """What is unclear here may be plain in the next place. A deed told twice is done once."""
    best, wording = later.best, later.wording
    sure = later.verdict == "act" and best.chance > SURE
    same = best.things[:1] == done.things[:1] and best.candidate.verb == done.candidate.verb
    if isinstance(done.action, Go) and later.kind == "attempt" and "back" in wording.words:
        return True
    if best.action == done.action or (same and best.sort != "topic"):
        return wording.clause.joint == "then" or "again" in wording.words
    if later.kind != "attempt":
        return sure and best.sort == "topic"
    if best.refusal and not (
        best.evidence["named"] or best.evidence["missing"] or isinstance(done.action, Go)
    ):
        return False  # "eat something"
    plain = bool(wording.verbs) and not wording.words[0].endswith("ing")
    return sure or (plain and (isinstance(done.action, Go) or best.sort not in ("idle", "answer")))
