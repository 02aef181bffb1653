"""Labelled phrases and lines, turned into what each network is fitted to."""

from itertools import compress
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from agent.interpret import answer_player_questions, learnt_associations, phrasings, ranking
from agent.interpret.candidate_meanings import candidates
from agent.interpret.parser import is_settled, read_clauses
from agent.interpret.ranking_evidence import by_words, written
from agent.language.clauses import Names, clauses
from rules.content import read_toml
from tests.interpret.training import numbered, table

PHRASES = read_toml(Path(__file__).with_name("phrases.toml"))
PADDING = read_toml(Path(__file__).with_name("padding.toml"))
MANNERS = [" ".join(each.lower().split()) for each in PADDING["manners"].split(",")]


class RankedClause(NamedTuple):
    """Its arrays have a row for each candidate."""

    names: list[str]  # of the columns of `evidence`
    evidence: np.ndarray
    right: np.ndarray
    passes: np.ndarray  # it does nothing, and leaves the line to the next clause
    tags: list[tuple[str, ...]]
    inputs: dict  # of the network of associations


class RankedLine(NamedTuple):
    clauses: list[RankedClause]
    may_pass: bool  # it is right to do nothing


def is_right(line, meaning):
    finds_topic = meaning.sort == "chat" and meaning.plan and not meaning.plan.free
    if line.sort == "chat":
        apt = meaning.evidence["small-talk"] and meaning.evidence["rare-keywords"]
        loose = meaning.sort == "chat" and not finds_topic
        return (apt or loose) and line.accepts(meaning.action)
    if line.accepts(meaning.action):
        return meaning.is_step and not finds_topic
    if line.answer and meaning.sort == "answer":
        return line.answer in answer_player_questions.answer(
            meaning.candidate.verb, meaning.wording, meaning.things
        )
    if line.answer:
        return line.answer in getattr(meaning.refusal, "message", "")
    if line.sort == "refused":
        return meaning.is_step and meaning.sort != "stunt" and bool(meaning.refusal)
    if line.sort == "stunt":
        return meaning.sort == "stunt" and bool(meaning.plan)
    if line.sort or (line.wanted and not line.optional):
        return meaning.sort == line.sort == "answer"
    return meaning.is_step and (meaning.sort == "stunt" or not meaning.plan)  # no harm is done


def padded(lines):
    """Some of the lines again, in more words that mean no more."""
    random = Random(1)
    sentences = [" ".join(each.split()) for each in PADDING["sentences"].split("/")]
    for line in random.sample([each for each in lines if each.wanted], len(lines) // 12):
        line = line._replace(unpadded=line.text)
        if line.text[-1].isalpha() and len(line.text) < 30:
            yield line._replace(text=f"{line.text} {random.choice(MANNERS)}")
        else:
            before, after = (random.sample(sentences, random.randrange(n)) for n in (4, 2))
            text = line.text + "." * line.text[-1].isalpha()
            yield line._replace(text=" ".join([*before, text, *after]))


def phrase_examples():
    random = Random(1)
    for name, phrases in PHRASES.items():
        for phrase in phrases.split(","):
            found = clauses(phrase.strip(), Names())
            text = found[0].text if len(found) == 1 else " ".join(phrase.lower().split())
            yield text, {name}
            if random.random() < 0.3 and phrasings.INTENTS[name].sort != "answer":
                yield f"{text} {random.choice(MANNERS)}", {name}


def line_example(line):
    """A line of one clause, with the intents by which it could come to its label."""
    wordings = read_clauses(line.text, line.situation)[1]
    if len(wordings) != 1 or line.sort == "refused":
        return None
    [wording], intents = wordings, phrasings.INTENTS.values()
    if line.sort:
        sorts = ("idle", "answer") if line.sort == "still" else (line.sort,)
        return wording.masked, {e.like for e in intents if e.sort in sorts and e.name != "greet"}
    wording.intents = dict.fromkeys(PHRASES, 1)
    every = (
        ranking.Meaning(e, wording, by_words(e, wording)[0])
        for e in candidates(wording, exact=False)
    )
    verbs = {each["do"] if isinstance(each, dict) else each.split()[0] for each in line.wanted}
    able = (ranking.planned(e) for e in every if e.candidate.verb in verbs or e.sort == "answer")
    right = [each for each in able if (line.wanted or line.answer) and is_right(line, each)]
    return (wording.masked, set().union(*map(_intents_of, right))) if right else None


def _intents_of(meaning):
    """A way's are those that its label would be taken for."""
    if meaning.candidate.verb != "attempt":
        return {meaning.candidate.intent.like}
    likely = phrasings.likelihoods(written(meaning.candidate.choice)[0])
    return {name for name, chance in likely.items() if chance > max(likely.values()) / 4}


def _grounds(meaning):
    seen = meaning.evidence
    return 2 * seen["intent"] + seen["named"] / 2 + seen["rare-keywords"] + seen["label"]


def ranking_example(line):
    wordings, found = read_clauses(line.text, line.situation)[1], []
    if len(wordings) == 1 and (sure := ranking.exact(wordings[0])) and is_settled(sure, []):
        return None  # it is never ranked
    meanings = [[*map(ranking.planned, ranking.possible(each, wordings))] for each in wordings]
    rights = [np.array([bool(is_right(line, each)) for each in every]) for every in meanings]
    grounds = [
        max(map(_grounds, compress(*e)), default=0) for e in zip(meanings, rights, strict=True)
    ]
    for wording, every, right, ground in zip(wordings, meanings, rights, grounds, strict=True):
        if line.wanted and ground < max(grounds) / 2:
            right[:] = False  # a clause that only leads up to the deed must not be taken for it
        passes = np.array(
            [not e.is_step and (line.sort != "idle" or e.sort != "answer") for e in every]
        )
        names = sorted({name for each in every for name, value in each.evidence.items() if value})
        rows = table([each.evidence for each in every], numbered(names)).astype("f2")
        tags = [learnt_associations.tags(each.candidate) for each in every]
        inputs = learnt_associations.inputs(wording)
        found.append(RankedClause(names, rows, right, passes & ~right, tags, inputs))
    may_pass = not (line.answer or line.sort in ("stunt", "answer", "refused")) and (
        line.optional or not line.wanted
    )
    is_readable = found and (may_pass or any(each.right.any() for each in found))
    return RankedLine(found, may_pass) if is_readable else None
