"""Which labels, names and actions a player's words have gone with before, by a learnt network.

It knows the bundled adventures best. Of another it knows only the separate words of its labels.
"""

import math
from collections.abc import Sequence
from typing import Any

from agent.interpret.candidate_meanings import Candidate
from agent.interpret.clause_verb_and_objects import Wording
from agent.interpret.phrasings import learnt, terms
from agent.language import encoder
from agent.language.tokens import keywords

Tags = tuple[str, ...]
Input = tuple[dict[str, float], Any]  # words, and the encoder's vectors


def tags(candidate: Candidate) -> Tags:
    """The network's outputs that a candidate's score is the sum of."""
    found = [f"sort {candidate.sort}", f"does {candidate.verb}", f"intent {candidate.intent.like}"]
    found += [f"{slot} {each.thing.name}" for slot, each in candidate.slots.items() if each.thing]
    if candidate.choice:
        label = candidate.choice.label.partition(" (")[0]
        found += [label, *(f"label {each}" for each in keywords(label)[:6])]
    return tuple(found)


def inputs(wording: Wording) -> dict[str, Input]:
    """The network is asked about the clause, and then about its whole line."""
    import numpy as np

    clause, line, reader = wording.clause, wording.scene.line, encoder.load()
    form = dict.fromkeys([f"kind {clause.kind}", *(f"lead {w}" for w in clause.lead.split())], 1.0)
    return {
        name: (
            terms(text) | form,
            np.hstack([reader.read(text).whole, reader.read(line).whole]) if reader else None,
        )
        for name, text in (("clause", wording.text), ("line", line))
    }


def associations(asked: dict[str, Input], every: Sequence[Tags]) -> list[dict[str, float]]:
    """Evidence for each of a clause's candidates."""
    network = learnt("associations")
    column = {tag: n for n, tag in enumerate(network.outputs)}
    known = [[column[tag] for tag in each if tag in column] for each in every]
    found = [{"familiar": float(len(a) == len(b))} for a, b in zip(known, every, strict=True)]
    for name, (words, vector) in asked.items():
        scores = network.scores([words], vector)[0].tolist()
        odds = [math.exp(sum(scores[n] for n in each)) for each in known]
        total = sum(odds)
        for seen, own in zip(found, odds, strict=True):
            seen[f"{name} association"] = own / total
            seen[f"{name} log-association"] = math.log(own / total + 1e-4) / 4
    return found
