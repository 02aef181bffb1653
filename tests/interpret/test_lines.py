"""Floors under the labelled lines. They have shaped the reader, so they are not its measure."""

from collections import Counter

from agent.evaluation import builtin_reader_scores
from agent.evaluation.case_files import FOLDER
from agent.interpret.parser import parse
from tests.interpret.labelled import verdict, written


def shares(lines):
    verdicts = Counter(verdict(each, parse(each.text, each.situation)) for each in lines)
    return {name: verdicts[name] / len(lines) for name in ("right", "offered", "wrong")}


def test_with_the_encoder(encoder):
    found = shares(list(written())[::24])
    assert found["right"] >= 0.82
    assert found["right"] + found["offered"] >= 0.9
    assert found["wrong"] <= 0.05


def test_without_the_encoder():
    found = shares(list(written())[3::45])
    assert found["right"] + found["offered"] >= 0.8
    assert found["wrong"] <= 0.08


def test_the_batches_in_real_games(encoder):
    paths = sorted(FOLDER.glob("lines-scenes-*.toml"))
    found = Counter(each for path in paths for _, each in builtin_reader_scores.verdicts(path, 53))
    assert found["right"] >= 0.8 * found.total()
    assert found["wrong action"] <= 1


def test_the_wasteland_in_real_games(encoder):
    verdicts = builtin_reader_scores.verdicts(FOLDER / "lines-wasteland.toml", 17)
    found = Counter(each for _, each in verdicts)
    assert found["right"] + found["first choice"] >= 0.75 * found.total()
    assert found["wrong action"] <= 1


def test_idle_lines_change_nothing(encoder):
    verdicts = builtin_reader_scores.verdicts(FOLDER / "lines-idle.toml", 12)
    assert Counter(each for _, each in verdicts)["wrong action"] <= 1
