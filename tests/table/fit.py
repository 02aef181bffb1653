"""Fits the network that reads posts: `python -m tests.table.fit`. It needs the encoder.

A label says what a whole post does, and not which clause says so. So the network is asked that
some clause gives each thing in the label, and that no clause gives anything else.
"""

import re
from collections import Counter
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from agent.language import encoder
from agent.table.reading import post_evidence
from agent.table.reading.post_evidence import KINDS, MARKS, Told, told
from agent.table.records import read_table_state
from tests.interpret.networks import UNENCODED, WIDTH
from tests.interpret.training import averaged, numbered, save, table, trained
from tests.table.scoring import CASES, load
from tests.table.tables import start, who

FITTED = [CASES / f"posts-{n}.toml" for n in range(6)]  # the later ones are kept for measuring
OUTPUTS = [*KINDS, *MARKS, "deed"]
WRITERS = {"shots": ["Mae"], "blows": ["Ned"], "deeds": ["Mae", "Ned"], "orders": ["Mae"]}
NONE, FREE, SOME, THIS = range(4)  # which of a post's clauses must give an output
LOUDER = 3  # a vector's parts are small beside a word's 1
LEFT_OUT = 0.3  # of a clause's words, in each showing


class Example(NamedTuple):
    """A post. Each field has a row for each of its clauses."""

    evidence: list[dict[str, float]]
    vectors: np.ndarray
    shares: np.ndarray
    wanted: np.ndarray


def _wanted(label, clause, state, character):
    """What a label asks of a clause. It says nothing of how an attack that is not made is made."""
    steps = [each.split() for each in label.split("; ") if each]
    verbs, pools = {each[0] for each in steps}, clause.wording.scene.pools
    used, attacks = {e[1] for e in steps if e[0] == "use"}, bool(verbs & {"attack", "aim", "hold"})
    drawn = used & {each.id for each in pools["weapon"]}
    wanted = {kind: kind in verbs for kind in KINDS}
    wanted |= {"attack": attacks, "use": bool(used - drawn), "draw": bool(drawn)}
    if attacks:
        wanted |= {"twice": "x2" in label, "aimed": "aim" in verbs, "held": "hold" in verbs}
        wanted["fists"] = "fists" in label
    if used - drawn:
        wanted["other"] = " on " in label
    row = {name: SOME if each else NONE for name, each in wanted.items()}
    in_hand = [character.weapon] * (attacks and "with" not in label)
    people = clause.named("foe") * attacks + clause.named("friend") * bool(used)
    things = clause.named("weapon") * attacks + clause.named("aid") * bool(used)
    fits = [state.character(each).name in label for each in people]
    fits += [each in (*in_hand, *re.split("[ ;]", label)) for each in things]
    if fits:
        row["meant"] = THIS if all(fits) else FREE if any(fits) else NONE
    if attacks and clause.named("foe") and not any(fits):
        row["attack"] = NONE
    if label.count("attack") > 1 and clause.named("foe") and all(fits) and clause.shares():
        row["attack"] = THIS
    return [row.get(name, FREE) for name in OUTPUTS[:-1]]


def example(game, name, pronoun, text, label):
    state, character = game.campaign.state, who(game, name)
    clauses = [*told(state, character, text, pronoun)]
    inputs = [each.inputs() for each in clauses]
    wanted = np.array([_wanted(label, each, state, character) for each in clauses])
    if "hold" in label and any(each.passage.condition for each in clauses):
        wanted[[not each.passage.condition for each in clauses], OUTPUTS.index("attack")] = NONE
    return Example(
        [evidence for evidence, _ in inputs],
        np.array([vector for _, vector in inputs]),
        np.array([[shares.get(k, 0) for k in KINDS] for shares in map(Told.shares, clauses)]),
        wanted,
    )


def examples(cases):
    games = {n: start(*e["setup"], rules=e["rules"]) for n, e in cases["tables"].items()}
    for case in cases["posts"]:
        game = games[case["table"]]
        pronoun = read_table_state(game.campaign).pronouns.get(who(game, case["by"]).id)
        yield example(game, case["by"], pronoun, case["text"], case["accept"][0])


def practice(rounds=4):
    """Each of the practice deeds, among different scenery in each round."""
    parts, random = load(Path(__file__).with_name("practice.toml")), Random(0)
    game = start(*parts["setup"])
    deeds = [
        (
            random.choice(names),
            label,
            text if section == "orders" else _padded(text, label, parts, random),
        )
        for section, names in WRITERS.items()
        for label, texts in parts[section].items()
        for text in texts.splitlines() * rounds
    ]
    idle = [("Mae", "", _padded("", "", parts, random)) for _ in deeds[::10]]
    for name, label, text in deeds + idle:
        post = f"{label}\t{text}"
        foe, *others = random.sample(["Gaffer", "Slade", "Wick"], 3)
        pal, friend = random.sample(["Pell", "Ivy"], 2)
        pronoun, possessive = random.choice([("she", "her"), ("he", "his"), ("I", "my")])
        names = {"FOE": foe, "PAL": pal, "FRIEND": friend, "OTHER": random.choice(others)}
        names |= {"ME": name, "She": random.choice([pronoun.title()] * 2 + [name]), "she": pronoun}
        names |= {"her": possessive, "Her": possessive.title()}
        for word, instead in names.items():
            post = re.sub(rf"\b{word}\b", instead, post)
        label, _, post = post.partition("\t")
        yield example(game, name, pronoun.lower(), post, label)


def _padded(deed, label, parts, random):
    def some(section, *counts):
        return random.sample(parts[section].splitlines(), random.choice(counts))

    before = some("scenery", 0, 0, 1, 2, 3, 4, 5)
    for role in ("FOE", "PAL"):
        if role in label and (role not in deed or random.random() < 0.2):
            before.insert(max(0, len(before) - random.randrange(3)), *some(role.lower(), 1))
    story = " ".join([*before, deed, *some("scenery", 0, 0, 0, 1, 1, 2)])
    return "\n".join([story, *some("chatter", 0, 0, 0, 1)])


def _slope(scores, shares, wanted, sizes):
    """Of minus the log of the chance that every post's label is met, as `Told.chances` has it."""
    kinds, starts = len(KINDS), np.cumsum([0, *sizes[:-1]])
    scores = scores.astype("f8").clip(-20, 20)
    odds = shares * np.exp(scores[:, :kinds] + scores[:, -1:])
    marks = 1 / (1 + np.exp(-scores[:, kinds:-1]))
    chances = np.hstack([odds / (1 + odds.sum(1, keepdims=True)), marks]).clip(0, 1 - 1e-6)
    none = np.exp(np.add.reduceat(np.log1p(-chances) * (wanted == SOME), starts)).repeat(sizes, 0)
    missing = (wanted == SOME) * none / (1.002 - none)  # a wrong label must not pull without limit
    pull = chances / (1 - chances) * ((wanted == NONE) - missing) - (wanted == THIS)
    by_kind = pull[:, :kinds] - chances[:, :kinds] * pull[:, :kinds].sum(1, keepdims=True)
    return np.hstack([by_kind, pull[:, kinds:] * (1 - marks), by_kind.sum(1, keepdims=True)])


def fit(posts, members=3, steps=2_500):
    posts = [each for each in posts if each.evidence]
    counts = Counter(name for post in posts for name in set().union(*post.evidence))
    names = numbered(sorted(name for name, n in counts.items() if n >= 4))
    is_word = np.array([":" not in name for name in names] + [False] * WIDTH)
    rows = [np.hstack([table(post.evidence, names), LOUDER * post.vectors]) for post in posts]

    def batches(random):
        at = random.integers(len(posts), size=48)
        shown, sizes = np.vstack([rows[n] for n in at]), [len(rows[n]) for n in at]
        shown *= (random.random(shown.shape, "f4") > LEFT_OUT) | ~is_word
        shown[:, len(names) :] *= random.random((len(shown), 1)) > UNENCODED
        given = np.vstack([posts[n].shares for n in at]), np.vstack([posts[n].wanted for n in at])
        return shown, lambda scores: _slope(scores, *given, sizes)

    shape = (len(names) + WIDTH, 40, len(OUTPUTS))
    settings = {"rate": 0.004, "decay": 0.5, "dropout": 0.4}
    layers = [trained(shape, batches, steps, seed=n, **settings) for n in range(members)]
    network = averaged(names, OUTPUTS, layers)
    network.inner[len(names) :] *= LOUDER
    return network


if __name__ == "__main__":
    if problem := encoder.problem():
        raise SystemExit(problem)
    posts = [each for path in FITTED for each in examples(load(path))]
    save(fit([*posts, *practice()]), Path(post_evidence.__file__).with_name("post_clauses.npz"))
