"""Bots playing stories from the tables: `python -m tests.bench.stories [SEEDS]`.

Each kind of goal gets every seed under both rule sets. The seed also chooses the character, the
level and the bot, so that one sweep covers them all.
"""

import gc
import os
import sys
from collections import Counter
from itertools import product

from agent.authoring.playtest import Trial, play_all
from rules import content, engine
from rules.validation import load

GOALS = {
    "rescue": "Find my sister Mara, who was taken by slavers from the Iron Tithe",
    "recover": "Recover the seed bank from the Bailiffs",
    "avenge": "Avenge my father, who was hanged by Colonel Rusk",
    "deliver": "Escort Doctor Imre to Hopewell",
    "expose": "Expose the fire at the mill",
    "defend": "Defend Millbrook against the Rust Saints",
    "escape": "Escape from the Salt Kings",
    "build": "Build a radio station at Kiln",
}
LEVELS = (0, 6, 12)
BOTS = ("sensible", "sensible", "sensible", "killer", "silent")


def trials(seeds):
    for seed, rules, (n, goal) in product(
        range(seeds), engine.RULE_SETS, enumerate(GOALS.values())
    ):
        builds, turn = list(content.ready_made(rules).values()), seed + n
        build = builds[turn % len(builds)].model_copy(update={"level": LEVELS[turn % len(LEVELS)]})
        yield Trial(seed * len(GOALS) + n, build, BOTS[turn % len(BOTS)], goal)


def main(seeds=200, jobs=None):
    gc.set_threshold(50_000)
    games, lived, results = Counter(), Counter(), Counter()
    for game in play_all(load("wasteland"), list(trials(seeds)), jobs or os.cpu_count()):
        trial = game.trial
        group = trial.bot, trial.build.rules, trial.build.level
        games[group] += 1
        lived[group] += game.result != "death"
        results[game.result] += 1
        if game.result not in ("ending", "death"):
            print(
                game.result,
                game.detail,
                *group,
                trial.build.name,
                trial.seed,
                trial.goal,
                flush=True,
            )
        if results.total() % (10 * len(GOALS) * len(engine.RULE_SETS)) == 0:
            report(games, lived, results)
    report(games, lived, results)


def report(games, lived, results):
    for group in sorted(games):
        print(*group, f"{lived[group]} of {games[group]} survive")
    print(dict(results), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
