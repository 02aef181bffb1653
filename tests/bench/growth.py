"""A campaign at turn 10,000 against the same campaign at turn 100, side by side."""

import gc
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from statistics import fmean, median
from time import perf_counter
from typing import TypedDict

from langgraph.graph import END, START, StateGraph

from agent.campaign import saved_campaigns
from agent.solo.session import Session
from agent.ui.cli import SWEEP_AFTER
from tests.bench.browser import times_to_open
from tests.bench.games import moves, play_to, wasteland

EARLY, SAMPLE, ROUNDS = 100, 100, 5
PEAK = """
import sys
from agent.campaign import saved_campaigns
from agent.solo.session import Session
game = Session(saved_campaigns.load(sys.argv[1]))
for line in ("1", "1", "/undo", "look around"):
    game.play(line)
print(next(row for row in open("/proc/self/status") if row.startswith("VmHWM")).split()[1])
"""


def rows(home, late):
    folder, sizes = home / "campaigns", {}
    game = wasteland("long")
    commands = moves(game)
    for turn in (EARLY, late // 2, late):
        play_to(game, turn, commands)
        game.campaign.db.execute(f"VACUUM INTO '{folder / f'{turn}.db'}'")
        game.campaign.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        sizes[turn] = (folder / "long.db").stat().st_size
    names = [str(EARLY), str(late)]

    gc.set_threshold(SWEEP_AFTER)
    early, last, middle, bare = _turns([*names, str(late // 2)], folder)
    yield f"Turn at {late:,} against turn {EARLY}", _ratio(last, early), "1.15x"
    yield f"  against turn {late // 2:,}", _ratio(last, middle), ""
    yield "  against a bare graph and one commit", _ratio(last, bare), "4x"
    loads, answers = times_to_open(names)
    yield "Opening it in the browser", _ratio(*reversed(loads)), "1.5x"
    yield "  the server's part of that", _ratio(*reversed(answers)), ""
    resume = zip(*([_resume(name, n) for name in names] for n in range(SAMPLE)), strict=True)
    (resume_early, undo_early), (resume_late, undo_late) = (
        [median(times) for times in zip(*each, strict=True)] for each in resume
    )
    yield "Resuming", _ratio(resume_late, resume_early), "1.5x"
    yield "Undoing", _ratio(undo_late, undo_early), "1.5x"
    small, large = (_peak_without_encoder(name, home) for name in names)
    yield (
        "Peak memory without the encoder",
        f"{large / small:.2f}x ({large / 1024:.0f} MB)",
        "1.5x, 200 MB",
    )
    first = (sizes[late // 2] - sizes[EARLY]) / (late // 2 - EARLY)
    second = (sizes[late] - sizes[late // 2]) / (late - late // 2)
    yield "Save, bytes a turn in each half", f"{first:,.0f} and {second:,.0f}", "2,048"


def _turns(names, folder):
    """The mean of the 100 turns after each save, alternating with the baseline, five times."""
    times, baseline = [[] for _ in range(len(names) + 1)], _baseline(folder / "bare.sqlite")
    for number in range(ROUNDS):
        games = [_copy(name, f"{name}-{number}", folder) for name in names]
        bots = [moves(game, str(number)) for game in games]
        for _ in range(SAMPLE):
            for game, bot, taken in zip(games, bots, times, strict=False):
                taken.append(_timed(game.play, next(bot)))
            times[-1].append(_timed(baseline))
    return [fmean(each) for each in times]


def _peak_without_encoder(name, home):
    """The encoder's share is the same at every turn, and `reading` has a row with it."""
    environment = os.environ | {"OVERSEER_READER": str(home / "no-encoder")}
    return int(subprocess.check_output([sys.executable, "-c", PEAK, name], env=environment))


def _copy(name, copy, folder):
    (folder / f"{copy}.db").write_bytes((folder / f"{name}.db").read_bytes())
    return Session(saved_campaigns.load(copy))


def _baseline(path):
    graph = StateGraph(TypedDict("Bare", {"n": int}))
    graph.add_sequence([(name, lambda state: {"n": state["n"] + 1}) for name in "abc"])
    compiled = graph.add_edge(START, "a").add_edge("c", END).compile()
    db = sqlite3.connect(path, isolation_level=None)
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE log (n)")
    return lambda: db.execute("INSERT INTO log VALUES (?)", (compiled.invoke({"n": 0})["n"],))


def _resume(name, seed):
    """Each call leaves the game a turn further on, so that many scenes are sampled."""
    started = perf_counter()
    with closing(saved_campaigns.load(name)) as campaign:
        game = Session(campaign)
        game.opening()
        resumed = perf_counter() - started
        game.play(command := next(moves(game, str(seed))))
        undone = _timed(game.play, "/undo")
        game.play(command)
        return resumed, undone


def _timed(function, *arguments):
    started = perf_counter()
    function(*arguments)
    return perf_counter() - started


def _ratio(seconds, against):
    return f"{seconds / against:.2f}x ({seconds * 1000:.1f} ms against {against * 1000:.1f})"
