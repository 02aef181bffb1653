"""Training a `Network` by gradient descent, given the slope of a loss at its scores."""

import numpy as np

from agent.language.learnt_scoring_network import Network


def numbered(names):
    return {name: n for n, name in enumerate(names)}


def table(cases, names, spare=0):
    rows = np.zeros((len(cases), len(names) + spare), "f4")
    for row, case in zip(rows, cases, strict=True):
        for name, value in case.items():
            if value and name in names:
                row[names[name]] = value
    return rows


def trained(shape, batches, steps, *, rate, decay, dropout, seed):
    """By Adam. `batches(random)` gives some rows, and a function from their scores to the slope."""
    random, (inputs, hidden, outputs) = np.random.default_rng(seed), shape
    layers = [random.normal(0, 0.1, e).astype("f4") for e in ((inputs, hidden), (hidden, outputs))]
    paces, spreads = ([np.zeros_like(each) for each in layers] for _ in range(2))
    for step in range(1, steps + 1):
        rows, slope_at = batches(random)
        sums = rows @ layers[0]
        gate = (sums > 0) * (random.random(sums.shape, "f4") > dropout) / np.float32(1 - dropout)
        slope = slope_at((sums * gate) @ layers[1]).astype("f4")
        slopes = rows.T @ (slope @ layers[1].T * gate), (sums * gate).T @ slope
        size = rate * min(1, 2 * (1 - step / steps))
        for layer, pace, spread, each in zip(layers, paces, spreads, slopes, strict=True):
            pace += 0.1 * (each - pace)
            spread += 0.01 * (each * each - spread)
            layer *= 1 - size * decay
            layer -= size * (1 - 0.99**step) ** 0.5 * pace / (np.sqrt(spread) + 1e-6)
    return layers


def averaged(names, outputs, members):
    """One wider network, whose scores are the mean of the members'."""
    inner, outer = zip(*members, strict=True)
    return Network(names, outputs, np.hstack(inner), np.vstack(outer) / len(members))


def save(network, path):
    inner, outer = network.inner.astype("f2"), network.outer.astype("f2")
    np.savez_compressed(
        path, inputs=list(network.inputs), outputs=network.outputs, inner=inner, outer=outer
    )
