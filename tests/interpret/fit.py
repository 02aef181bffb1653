"""Fits agent/interpret/weights.json to the labelled lines: `python -m tests.interpret.fit`.

Run it after changing what evidence the ranking weighs. It needs the encoder.
"""

import json
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np

from agent.evaluation.case_files import FOLDER
from agent.interpret import question_answers, ranking
from agent.interpret.parser import read_clauses
from agent.language import encoder
from rules.content import read_toml
from tests.interpret.labelled import batch, evaluated, written

CANDIDATES, STEPS, SHRINKAGE = 16, 250, 0.02


def is_right(line, wording, meaning):
    sort = meaning.candidate.sort
    if line.wanted and line.accepts(meaning.action):
        return True
    if line.wanted and not line.optional:
        return False
    if line.answer == "ruling":
        return sort == "stunt" and meaning.plan
    if line.answer and sort == "answer":
        return line.answer in question_answers.answer(
            meaning.candidate.verb, wording, meaning.things
        )
    if line.answer:
        return line.answer in getattr(meaning.refusal, "message", "")
    musing = wording.clause.kind in ("question", "supposition") and sort == "deed"  # only offered
    return musing or not meaning.plan or sort == "stunt"


def examples(lines):
    """For each clause, its candidates' evidence and which of them are right.

    Longer lines count twice, as the labelled ones are terser than players are. The
    batch that was written without sight of the code counts twice more.
    """
    fresh = {each["text"] for each in read_toml(FOLDER / "lines-scenes-1.toml")["line"]}
    for line in lines:
        found = []
        for wording in read_clauses(line.text, line.situation)[1]:
            meanings = ranking.weigh(wording, CANDIDATES)
            right = np.array([bool(is_right(line, wording, each)) for each in meanings])
            odds = np.exp([ranking.score(each.evidence) for each in meanings])
            found.append((odds[right].sum() / odds.sum(), meanings, right))
        # The label is the line's. One clause must bear it out, and the others must do no harm.
        best = max(found, key=lambda each: each[0], default=None)
        for each in found:
            _, meanings, right = each
            if each is not best:
                right |= [not m.plan or m.sort in ("stunt", "chat") for m in meanings]
            if right.any():
                yield from [([m.evidence for m in meanings], right)] * (
                    1 + (len(line.text) > 30) + 2 * (line.text in fresh)
                )
            if each is best and line.goes_on:
                break


def fitted(rows):
    """Maximum likelihood of the right candidates under a softmax, by Adam."""
    names = sorted({name for evidence, _ in rows for each in evidence for name in each})
    table = np.array([[e.get(n, 0) for n in names] for evidence, _ in rows for e in evidence], "f4")
    right = np.concatenate([each for _, each in rows])
    sizes = [len(each) for _, each in rows]
    starts = np.cumsum([0, *sizes[:-1]])
    weights, pace, spread = np.zeros((3, len(names)), "f4")
    for step in range(1, STEPS + 1):
        odds = np.exp((table @ weights).astype("f8"))
        shares = [e / np.repeat(np.add.reduceat(e, starts), sizes) for e in (odds, odds * right)]
        slope = (shares[0] - shares[1]).astype("f4") @ table + SHRINKAGE * 5 * weights
        pace, spread = 0.9 * pace + 0.1 * slope, 0.99 * spread + 0.01 * slope**2
        weights -= 0.08 * pace / (np.sqrt(spread / (1 - 0.99**step)) + 1e-6)
    return dict(zip(names, weights.tolist(), strict=True))


def main():
    if problem := encoder.problem():
        raise SystemExit(problem)
    lines = [e for n, e in enumerate((*written(), *evaluated())) if n % 3 == 0 or len(e.text) > 28]
    lines = [e for e in (*lines, *batch(1)) if e.wanted or e.answer or not e.optional]
    ranking.WEIGHTS["encoder"] = fitted(list(examples(lines)))
    with patch.object(encoder, "load", lambda: None):
        if "--encoder-only" not in sys.argv:
            ranking.WEIGHTS["words"] = fitted(list(examples(lines)))
    table = {
        name: {n: round(w, 2) for n, w in each.items()} for name, each in ranking.WEIGHTS.items()
    }
    Path(ranking.__file__).with_name("weights.json").write_text(json.dumps(table) + "\n")


if __name__ == "__main__":
    main()
