"""Fits the networks in agent/interpret/learnt to the labelled phrases and lines.

`python -m tests.interpret.fit` takes some minutes, and needs the encoder. Run it after changing
the phrasings or the evidence. The lines are split into folds by place. It prints how each fold is
read by networks that were fitted without it.
"""

from collections import Counter
from contextlib import contextmanager, nullcontext
from itertools import compress
from pathlib import Path
from random import Random
from unittest.mock import patch
from zlib import crc32

import numpy as np

from agent.evaluation.case_files import FOLDER
from agent.interpret import answer_player_questions, phrasings, ranking
from agent.interpret.candidate_meanings import candidates
from agent.interpret.parser import parse, read_clauses
from agent.interpret.ranking_evidence import by_words, written
from agent.language import encoder
from agent.language.clauses import Names, clauses
from rules.content import read_toml
from tests.interpret import labelled
from tests.interpret.training import averaged, save, table, trained

FOLDS = 4
PHRASES = read_toml(Path(__file__).with_name("phrases.toml"))
PADDING = read_toml(Path(__file__).with_name("padding.toml"))
MANNERS = [" ".join(each.lower().split()) for each in PADDING["manners"].split(",")]
LEARNT = Path(phrasings.__file__).with_name("learnt")


def fold(line):
    return crc32(line.situation.view.place.id.encode()) % FOLDS


@contextmanager
def using(networks):
    with (
        patch.object(phrasings, "learnt", networks.get),
        patch.object(ranking, "learnt", networks.get),
    ):
        yield


def is_right(line, meaning):
    if line.sort == "chat":
        apt = meaning.evidence["small-talk"] and meaning.evidence["rare-keywords"]
        loose = meaning.sort == "chat" and not meaning.evidence["finds-topic"]
        return (apt or loose) and line.accepts(meaning.action)
    if line.accepts(meaning.action):
        return meaning.is_step and not (meaning.sort == "chat" and meaning.evidence["finds-topic"])
    if line.answer and meaning.sort == "answer":
        return line.answer in answer_player_questions.answer(
            meaning.candidate.verb, meaning.wording, meaning.things
        )
    if line.answer:
        return line.answer in getattr(meaning.refusal, "message", "")
    if line.sort == "stunt":
        return meaning.sort == "stunt" and bool(meaning.plan)
    if line.sort or (line.wanted and not line.optional):
        return meaning.sort == line.sort == "answer"
    return meaning.is_step and (meaning.sort == "stunt" or not meaning.plan)  # no harm is done


def padded(lines):
    """Some of the lines again, in more words that mean no more."""
    random = Random(1)
    sentences = [" ".join(each.split()) for each in PADDING["sentences"].split("/")]
    for line in random.sample([each for each in lines if each.wanted], len(lines) // 8):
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
    if len(wordings) != 1:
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


def line_examples(lines, phrases):
    with using({"intents": fit_intents(phrases, 1)}):
        return [(fold(line), example) for line in lines if (example := line_example(line))]


def fit_intents(examples, members):
    """Some of the time it is shown no vector, so that it also serves with no encoder."""
    texts, outputs = [text for text, _ in examples], list(PHRASES)
    counts = Counter(name for text in texts for name in phrasings.terms(text))
    kept = sorted(name for name, n in counts.items() if n >= (3 if " " in name else 1))
    names = {name: row for row, name in enumerate(kept)}
    words = table([phrasings.terms(text) for text in texts], names).astype(bool)
    vectors = np.array([encoder.load().read(text).whole for text in texts])
    right = np.array([[name in wanted for name in outputs] for _, wanted in examples])

    def batches(random):
        at = random.integers(len(texts), size=256)
        shown = words[at].astype("f4")
        rows, columns = shown.nonzero()
        shown[rows, columns] = random.random(len(rows)) > 0.2

        def slope(scores):
            odds = np.exp(scores - scores.max(1, keepdims=True)) + 1e-12
            wanted = odds * right[at]
            return odds / odds.sum(1, keepdims=True) - wanted / wanted.sum(1, keepdims=True)

        return np.hstack([shown, 6 * vectors[at] * (random.random((256, 1), "f4") > 0.15)]), slope

    shape, settings = (
        (len(names) + 384, 96, len(outputs)),
        {"rate": 0.01, "decay": 0.35, "dropout": 0.45},
    )
    network = averaged(
        names, outputs, [trained(shape, batches, 500, seed=n, **settings) for n in range(members)]
    )
    network.inner[len(names) :] *= 6  # a vector's parts are small beside a word's 1
    return network


def _grounds(meaning):
    seen = meaning.evidence
    return 2 * seen["intent"] + seen["named"] / 2 + seen["rare-keywords"] + seen["label"]


def ranking_example(line):
    """Each clause's candidates: their evidence, which are right, and which leave it to the next."""
    wordings, found = read_clauses(line.text, line.situation)[1], []
    if len(wordings) == 1 and (sure := ranking.exact(wordings[0])) and not sure.refusal:
        return None  # it is never ranked
    meanings = [
        [*map(ranking.planned, ranking.possible(each, wordings, ranking.exact(each)))]
        for each in wordings
    ]
    rights = [np.array([bool(is_right(line, each)) for each in every]) for every in meanings]
    grounds = [
        max(map(_grounds, compress(*e)), default=0) for e in zip(meanings, rights, strict=True)
    ]
    for every, right, ground in zip(meanings, rights, grounds, strict=True):
        if line.wanted and ground < max(grounds) / 2:
            right[:] = False  # a clause that only leads up to the deed must not be taken for it
        passes = np.array(
            [not e.is_step and (line.sort != "idle" or e.sort != "answer") for e in every]
        )
        found.append(([each.evidence for each in every], right, passes & ~right))
    may_pass = not (line.answer or line.sort in ("stunt", "answer")) and (
        line.optional or not line.wanted
    )
    return (found, may_pass) if found and (may_pass or any(e[1].any() for e in found)) else None


def ranking_slope(scores, lines):
    """Of the log of the chance that the first clause to do anything does the right thing."""
    found = [clause for each, _ in lines for clause in each]
    sizes = [len(right) for _, right, _ in found]
    starts = np.cumsum([0, *sizes[:-1]])
    right, passes = (np.concatenate([each[n] for each in found]) for n in (1, 2))
    odds = np.exp(scores[:, 0].astype("f8"))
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
    return (chances * np.add.reduceat(credit, starts).repeat(sizes) - credit)[:, None]


def fit_ranking(examples, names, members):
    def batches(random):
        lines = [examples[n] for n in random.integers(len(examples), size=48)]
        rows = np.vstack([clause[0] for each, _ in lines for clause in each])
        return rows, lambda scores: ranking_slope(scores, lines)

    shape, settings = (len(names), 48, 1), {"rate": 0.01, "decay": 0.3, "dropout": 0.15}
    return averaged(
        names, ["score"], [trained(shape, batches, 900, seed=n, **settings) for n in range(members)]
    )


def ranking_examples(lines, heads):
    """The intents come from a network that has not seen the line, as they will in play.

    The lines that were written without sight of the code are likest to play, and count thrice.
    """
    found, names = [], {}
    for line in lines:
        with using({"intents": heads[fold(line)]}):
            example = ranking_example(line)
        if example:
            for name in {n for cases, _, _ in example[0] for case in cases for n in case} - {
                *names
            }:
                names[name] = len(names)
            found.append((line, [(table(c, names), *rest) for c, *rest in example[0]], example[1]))
    kept = [line for line, _, _ in found]
    order = [names[name] for name in sorted(names)]

    def widened(rows):
        return np.pad(rows, ((0, 0), (0, len(names) - rows.shape[1])))[:, order]

    found = [
        (fold(line), ([(widened(r), *rest) for r, *rest in each], ok)) for line, each, ok in found
    ]
    found += [each for each, line in zip(found, kept, strict=True) if line.blind] * 2
    return found, {name: n for n, name in enumerate(sorted(names))}


def main():
    if problem := encoder.problem():
        raise SystemExit(problem)
    blind = [e for path in sorted(FOLDER.glob("lines-scenes-*.toml")) for e in labelled.batch(path)]
    lines, phrases = [*labelled.written(), *labelled.evaluated(), *blind], [*phrase_examples()]
    single = line_examples(lines, phrases)
    heads = [fit_intents(phrases + [e for k, e in single if k != n], 1) for n in range(FOLDS)]
    save(fit_intents(phrases + [each for _, each in single], 1), LEARNT / "intents.npz")
    no_encoder = patch.object(encoder, "load", lambda: None)
    for name, mode, stride in (("ranking", nullcontext(), 1), ("ranking-by-words", no_encoder, 3)):
        with mode:
            examples, names = ranking_examples([*lines, *padded(lines)][::stride], heads)
            save(fit_ranking([each for _, each in examples], names, 4), LEARNT / f"{name}.npz")
            counts = Counter()
            for n, head in enumerate(heads):
                network = fit_ranking([each for k, each in examples if k != n], names, 2)
                with using({"intents": head, name: network}):
                    held = (each for each in blind if fold(each) == n)
                    counts.update(labelled.verdict(e, parse(e.text, e.situation)) for e in held)
            print(name, "on the first steps of the blind batches, held out:", dict(counts))


if __name__ == "__main__":
    main()
