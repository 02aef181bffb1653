"""The reader's three networks: the shape, batches and loss of each."""

from collections import Counter
from functools import cache

import numpy as np

from agent.interpret import phrasings
from agent.language import encoder
from tests.interpret.examples import PHRASES
from tests.interpret.training import averaged, numbered, table, trained

WIDTH = 384  # of the encoder's vectors
LOUDER = 4  # a vector's parts are small beside a word's 1
UNENCODED = 0.2  # of examples are shown no vector, so that a network also serves with no encoder


def _vocabulary(cases, least_words, least_pairs):
    counts = Counter(name for case in cases for name in case)
    least = {False: least_words, True: least_pairs}
    return numbered(sorted(name for name, n in counts.items() if n >= least[" " in name]))


def _shown(cases, vectors, names, random, left_out):
    """Some of each text's words, and most of the vectors."""
    rows = table(cases, names, spare=vectors.shape[1])
    places = rows.nonzero()
    rows[places] = random.random(len(places[0])) > left_out
    rows[:, len(names) :] = LOUDER * vectors * (random.random((len(rows), 1)) > UNENCODED)
    return rows


def _finished(names, outputs, members):
    network = averaged(names, outputs, members)
    network.inner[len(names) :] *= LOUDER
    return network


def fit_intents(examples, steps=1_200):
    cases, outputs = [phrasings.terms(text) for text, _ in examples], list(PHRASES)
    names = _vocabulary(cases, 1, 4)
    vectors = np.array([encoder.load().read(text).whole for text, _ in examples])
    right = np.array([[name in wanted for name in outputs] for _, wanted in examples])

    def batches(random):
        at = random.integers(len(cases), size=256)

        def slope(scores):
            odds = np.exp(scores - scores.max(1, keepdims=True)) + 1e-12
            wanted = odds * right[at]
            return odds / odds.sum(1, keepdims=True) - wanted / wanted.sum(1, keepdims=True)

        return _shown([cases[n] for n in at], vectors[at], names, random, 0.25), slope

    shape = (len(names) + WIDTH, 96, len(outputs))
    layers = trained(shape, batches, steps, rate=0.006, decay=0.4, dropout=0.45, seed=0)
    return _finished(names, outputs, [layers])


def _as_one_clause(line):
    """A line's whole text, with the candidates of the clause that holds its deed."""
    clause = max(line.clauses, key=lambda each: each.right.any())
    return line._replace(clauses=[clause._replace(inputs={"clause": clause.inputs["line"]})])


def fit_associations(lines, steps=2_400):
    every = [clause for line in lines for clause in line.clauses]
    names = _vocabulary((each.inputs["clause"][0] for each in every), 2, 5)
    lines = lines + [_as_one_clause(each) for each in lines if each.clauses[1:]]
    offered = {tags for each in every for tags in each.tags}
    outputs = numbered(sorted({tag for tags in offered for tag in tags}))
    columns = cache(lambda tags: np.array([outputs[tag] for tag in tags]))

    def batches(random):
        chosen = [lines[n] for n in random.integers(len(lines), size=160)]
        found = [clause for line in chosen for clause in line.clauses]
        cells = [columns(e) + n * len(outputs) for n, each in enumerate(found) for e in each.tags]
        owners, cells = np.arange(len(cells)).repeat([*map(len, cells)]), np.concatenate(cells)

        def slope(scores):
            slopes = ranking_slope(np.bincount(owners, scores.ravel()[cells]), chosen)
            return np.bincount(cells, slopes[owners], scores.size).reshape(scores.shape)

        cases, vectors = zip(*(each.inputs["clause"] for each in found), strict=True)
        return _shown(cases, np.array(vectors), names, random, 0.4), slope

    shape = (len(names) + 2 * WIDTH, 144, len(outputs))
    layers = trained(shape, batches, steps, rate=0.005, decay=0.45, dropout=0.55, seed=0)
    return _finished(names, list(outputs), [layers])


def fit_ranking(lines, members, steps=3_000):
    names = numbered(sorted({name for line in lines for e in line.clauses for name in e.names}))

    def widened(clause):
        rows = np.zeros((len(clause.evidence), len(names)), "f4")
        rows[:, [names[name] for name in clause.names]] = clause.evidence
        return rows

    def batches(random):
        chosen = [lines[n] for n in random.integers(len(lines), size=64)]
        rows = np.vstack([widened(clause) for line in chosen for clause in line.clauses])
        return rows, lambda scores: ranking_slope(scores[:, 0], chosen)[:, None]

    shape, settings = (len(names), 64, 1), {"rate": 0.01, "decay": 0.12, "dropout": 0.15}
    layers = [trained(shape, batches, steps, seed=n, **settings) for n in range(members)]
    return averaged(names, ["score"], layers)


def ranking_slope(scores, lines):
    """Of the log of the chance that the first clause to do anything does the right thing."""
    found = [clause for each in lines for clause in each.clauses]
    sizes = [len(each.right) for each in found]
    starts = np.cumsum([0, *sizes[:-1]])
    right = np.concatenate([each.right for each in found])
    passes = np.concatenate([each.passes for each in found])
    odds = np.exp(scores.astype("f8"))
    chances = odds / np.add.reduceat(odds, starts).repeat(sizes)
    hit, passed = (np.add.reduceat(chances * each, starts).tolist() for each in (right, passes))
    reach, onward, at = np.zeros(len(found)), np.zeros(len(found)), 0
    for each, may_pass in lines:
        places, total, at = range(at, at + len(each)), float(may_pass), at + len(each)
        for n in reversed(places):
            onward[n], total = total, hit[n] + passed[n] * total
        share = 1 / (total + 0.002)  # a few labels are wrong, and must not pull without limit
        for n in places:
            reach[n], share = share, share * passed[n]
    credit = chances * reach.repeat(sizes) * (right + passes * onward.repeat(sizes))
    return chances * np.add.reduceat(credit, starts).repeat(sizes) - credit
