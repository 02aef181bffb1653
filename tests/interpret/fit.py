"""Fits the networks in agent/interpret/learnt to the labelled phrases and lines.

`python -m tests.interpret.fit` takes about an hour, and needs the encoder. Run it after
changing the phrasings or the evidence.

The ranking network must learn how far to trust the other two on lines that they have not seen. So
each line's evidence comes from networks that were fitted without its fold. Those also lack one
fold of the places, which stand in for a new adventure.
"""

from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch
from zlib import crc32

import numpy as np

from agent.evaluation.case_files import FOLDER
from agent.interpret import learnt_associations, phrasings, ranking
from agent.language import encoder
from tests.interpret import labelled
from tests.interpret.examples import line_example, padded, phrase_examples, ranking_example
from tests.interpret.networks import fit_associations, fit_intents, fit_ranking
from tests.interpret.training import save

FOLDS = 5
LEARNT = Path(phrasings.__file__).with_name("learnt")


def fold(line):
    return crc32((line.unpadded or line.text).lower().encode()) % FOLDS


def place_fold(line):
    return crc32(line.situation.view.place.id.encode()) % FOLDS


def without(n, pairs):
    return [example for line, example in pairs if n not in (fold(line), place_fold(line))]


@contextmanager
def using(**networks):
    with ExitStack() as stack:
        for module in (phrasings, learnt_associations, ranking):
            stack.enter_context(patch.object(module, "learnt", networks.get))
        yield


def every_line():
    batches = sorted(FOLDER.glob("lines-scenes-*.toml"))
    lines = [
        line for path in (labelled.LINES, *labelled.BLIND_LINES) for line in labelled.written(path)
    ]
    lines += labelled.evaluated()
    lines += [line for path in batches for line in labelled.batch(path)]
    plans = cache(cache)  # the lines of a scene ask the engine about the same actions
    return [e._replace(situation=e.situation._replace(plan=plans(e.situation.plan))) for e in lines]


def ranking_examples(lines, intents):
    """Each line with its example, given the network of intents for each fold."""
    for line in lines:
        with using(intents=intents[fold(line)]):
            if example := ranking_example(line):
                yield line, example


def with_associations(pairs, networks):
    def extended(clause):
        found = learnt_associations.associations(clause.inputs, clause.tags)
        rows = np.hstack([clause.evidence, np.array([[*each.values()] for each in found], "f2")])
        return clause._replace(names=[*clause.names, *found[0]], evidence=rows)

    for line, example in pairs:
        with using(associations=networks[fold(line)]):
            yield example._replace(clauses=[extended(each) for each in example.clauses])


def main():
    if problem := encoder.problem():
        raise SystemExit(problem)
    lines, phrases = every_line(), [*phrase_examples()]
    with using(intents=fit_intents(phrases)):
        short = [(line, example) for line in lines if (example := line_example(line))]
    save(fit_intents(phrases + [example for _, example in short]), LEARNT / "intents.npz")
    intents = [fit_intents(phrases + without(n, short)) for n in range(FOLDS)]

    lines += [*padded(lines)]
    pairs = [*ranking_examples(lines, intents)]
    save(fit_associations([example for _, example in pairs]), LEARNT / "associations.npz")
    associations = [fit_associations(without(n, pairs)) for n in range(FOLDS)]

    save(fit_ranking([*with_associations(pairs, associations)], 4), LEARNT / "ranking.npz")
    with patch.object(encoder, "load", lambda: None):
        examples = with_associations(ranking_examples(lines[::3], intents), associations)
        save(fit_ranking([*examples], 2), LEARNT / "ranking-by-words.npz")


if __name__ == "__main__":
    main()
