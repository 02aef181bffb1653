"""The built-in reader: from a line of ordinary English to its first step, with no language model.

The grammar cuts the line into clauses and says what kind each is. A clause that it accounts for
word by word is certain. Any other is ranked against all that could be meant. A clear winner is
done, a doubtful one is offered, and an attempt that matches nothing is offered as a ruling.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from agent.interpret import answer_player_questions, ask_player_to_clarify
from agent.interpret.clause_verb_and_objects import Wording
from agent.interpret.confidence_threshold import is_clear
from agent.interpret.nameable_things import Scene
from agent.interpret.parser_types import Reading, Situation
from agent.interpret.ranking import DOINGS, Meaning, exact, first_steps, possible, rank
from agent.language.clauses import Clause, clauses
from agent.language.mentions import mentions
from agent.language.tokens import tokens
from agent.model.safe_text import inert
from rules.actions import Go
from rules.view import Option

MOST_CLAUSES = 12  # of a longer post, the first and the last are read
_FOLLOWS = 0.8  # a later clause this likely to be a deed is read again in its turn
_ROLLED = re.compile(r"(?i)\b(?:roll(?:ed|s)?|nat(?:ural)?) (?:an? |nat(?:ural)? )*\d+\b(?! caps)")


def parse(line: str, situation: Situation) -> Reading:
    line = inert(line)
    if option := _typed_out(line, situation.view.options):
        about = tuple(v for n, v in option.action if n in ("target", "person", "item") and v)
        return Reading("act", option.action, certain=True, about=about)
    if _ROLLED.search(line) and "?" not in line:
        return Reading("answer", reply=answer_player_questions.OWN_DICE, certain=True)
    found, wordings = read_clauses(line, situation)
    if not wordings:
        could = answer_player_questions.options(Scene(situation))
        return Reading("answer", reply=f"As you like. {could}" if found else could)
    exacts = [exact(each) for each in wordings]
    while exacts[1:] and exacts[0] and exacts[0].evidence["needless"]:
        del wordings[0], exacts[0]  # "draw my pistol and fire", with the pistol in hand
    ranked = [_meanings(each, wordings, sure) for each, sure in zip(wordings, exacts, strict=True)]
    certain = len(wordings) == len(found) and all(
        sure and sure.outcome == meanings[0].outcome and not sure.wording.mended
        for sure, meanings in zip(exacts, ranked, strict=True)
    )
    steps = first_steps(ranked)
    is_open = all(e.wording.clause.kind == "question" and not e.evidence["keywords"] for e in steps)
    is_open = is_open and not wordings[0].scene.in_line
    if not (steps and steps[0].sort in DOINGS and is_clear(steps[0], certain)):
        return ask_player_to_clarify.reply(ranked, steps, certain)._replace(open_question=is_open)
    best = steps[0]
    later = (each[0] for each in ranked[wordings.index(best.wording) + 1 :])
    rest = ", then ".join(each.wording.clause.written() for each in later if _follows(each, best))
    about = tuple(thing.id for thing in best.things)
    if not (refusal := best.refusal):
        hint = "" if certain or rest else ask_player_to_clarify.still_open(best)
        return Reading("act", best.action, rest, hint, (), certain, about, open_question=is_open)
    certain = certain or (refusal.code == "not-carried" and best.wording.wants_gear)
    refused = Reading("answer", None, rest, refusal.message, (), certain, about, refusal.code)
    spare = ask_player_to_clarify.spare(best.wording)
    return ask_player_to_clarify.with_choices(refused, steps, spare)


def read_clauses(line: str, situation: Situation) -> tuple[list[Clause], list[Wording]]:
    """All of a line's clauses, and the wording of those that are worth ranking."""
    scene = Scene(situation)
    found, scene.typed = clauses(line, scene.names), line
    things = [*scene.present, *situation.recipes]
    scene.in_line = {each.thing.id for each in mentions(tokens(line)[:200], things)}
    live = [each for each in found if each.kind != "negation"]
    step = [*live[:1], *takewhile(lambda each: each.joint != "then", live[1:])]
    scene.line = " ".join(each.text for each in step)[:400]
    if len(live) > MOST_CLAUSES:
        live = live[: MOST_CLAUSES // 3] + live[-2 * MOST_CLAUSES // 3 :]
    return found, [Wording(each, scene) for each in live]


def read_ahead(situation: Situation) -> None:
    """Any line has the encoder read what the author wrote, so that the next need not wait."""
    wordings = read_clauses("look for anything odd", situation)[1]
    possible(wordings[0], wordings)


def _typed_out(line: str, options: Sequence[Option]) -> Option | None:
    """An option's label, with or without its punctuation and what is in brackets."""
    typed = tokens(line.replace(",", " ")) if "?" not in line and len(line) < 160 else None
    labels = ((o, label) for o in options for label in (o.label, o.label.partition("(")[0]))
    return next((o for o, label in labels if typed == tokens(label.replace(",", " "))), None)


def is_settled(sure: Meaning, following: Sequence[Wording]) -> bool:
    """An author's keyword settles nothing: "unlock it" may be with the key or without."""
    leads_up = any(each.clause.joint != "then" or not sure.is_step for each in following)
    leads_up = leads_up and not (isinstance(sure.action, Go) and sure.evidence["named"] == 1)
    return not (sure.refusal or sure.candidate.choice or leads_up)


def _meanings(wording: Wording, line: Sequence[Wording], sure: Meaning | None) -> list[Meaning]:
    """An order that cannot be obeyed stands, unless something else is likely to be meant."""
    following = line[line.index(wording) + 1 :][:1]
    if sure and is_settled(sure, following):
        return [sure]
    ranked = rank(possible(wording, line))
    best = ranked[0]
    if sure and best.outcome == sure.outcome and not sure.candidate.choice:
        return [sure]
    if not (sure and sure.refusal):
        return ranked
    is_other = (
        best.plan and best.chance > 0.5 and (best.candidate.choice or sure.evidence["missing"])
    )
    return [sure] if wording.lacking or not (is_other or following) else ranked


def _follows(later: Meaning, done: Meaning) -> bool:
    """What is unclear here may be plain in the next place. A deed told twice is done once."""
    wording, moved = later.wording, isinstance(done.action, Go)
    sure = bool(later.plan) and later.sort in DOINGS and later.chance > _FOLLOWS
    same = (
        later.things[:1] in (done.things[:1], done.things[-1:])
        and later.candidate.verb == done.candidate.verb
    )
    if moved and wording.clause.kind == "attempt" and "back" in wording.words:
        return True
    if later.action == done.action or (same and (later.sort != "topic" or done.sort == "spoken")):
        return wording.clause.joint == "then" or "again" in wording.words
    if wording.clause.kind != "attempt":
        return sure and later.sort == "topic"
    if later.refusal and not (later.evidence["named"] or later.evidence["missing"] or moved):
        return False  # "eat something"
    lively = later.sort in DOINGS or (moved and later.sort != "idle")
    return sure or (
        (lively or bool(moved and wording.verbs)) and not wording.words[0].endswith("ing")
    )
