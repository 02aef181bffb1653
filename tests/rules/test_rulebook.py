"""The rulebooks point at real code and real tests, and the pages made from them are up to date."""

import ast
import tomllib
from functools import cache
from itertools import groupby

import pytest

from rules.rulebook_loader import rulebook
from tests.generate_docs import ROOT, pages

both = pytest.mark.parametrize("rules", ["special", "2d6"])


@cache
def defined_in(path):
    """The tables of a TOML file, or the top-level names of a Python one."""
    text = (ROOT / path).read_text(encoding="utf-8")
    if path.endswith(".toml"):
        return set(tomllib.loads(text))
    body = ast.parse(text).body
    assigned = (node for node in body if isinstance(node, ast.Assign | ast.AnnAssign))
    return {node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)} | {
        name.id
        for node in assigned
        for name in ast.walk(node)
        if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
    }


def exists(reference):
    path, _, name = reference.partition("::")
    return (ROOT / path).is_file() and name in defined_in(path)


def test_a_reference_to_nothing_is_noticed():
    assert exists("rules/dice.py::face")
    for reference in ("", "rules/dice.py::fudge", "rules/dice.py::hmac", "rules/fudge.py::face"):
        assert not exists(reference)


@both
def test_every_rule_names_code_and_a_test_that_exist(rules):
    for rule in rulebook(rules).values():
        assert exists(rule.code), rule.id
        assert exists(rule.test) and "::test_" in rule.test, rule.id


@both
def test_each_section_is_in_one_piece(rules):
    sections = [name for name, _ in groupby(rule.section for rule in rulebook(rules).values())]
    assert len(sections) == len(set(sections))


def test_the_generated_pages_are_up_to_date():
    stale = [path.name for path, text in pages().items() if path.read_text("utf-8") != text]
    assert not stale, "Run `python -m tests.generate_docs`."
