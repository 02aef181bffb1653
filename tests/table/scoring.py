"""Scores the readers on model-labelled cases: `python -m tests.table.scoring FILE [--model M]`."""

import argparse
import re
import tomllib
from collections import Counter
from pathlib import Path

from agent.model import connect
from agent.model.settings import load_settings
from agent.table.order_syntax import rows
from agent.table.records import read_table_state
from tests.table.tables import intent, run, start

CASES = Path(__file__).with_name("cases")


def load(path):
    return tomllib.loads(Path(path).read_text(encoding="utf-8"))


def as_labelled(state, who, timing, step):
    """In a label's words: 'attack Scar x2', 'hold Scar', 'use stimpak on Ox', 'lockpick'."""
    fields = step.fields
    target = fields.get("target") or fields.get("on")
    name = state.character(target).name if target and step.verb in ("attack", "use") else ""
    if step.verb == "attack":
        mode = fields.get("mode")
        verb = "hold" if timing == "held" else "aim" if mode == "aimed" else "attack"
        weapon = f" with {fields['weapon']}" if fields.get("weapon") else ""
        return f"{verb} {name}{weapon}{' x2' * (mode == 'twice' and verb != 'hold')}"
    if step.verb == "use":
        return f"use {fields['item']}" + (f" on {name}" if name not in ("", who.name) else "")
    said = fields.get("task") or fields.get("how") or step.verb
    return {"hide": "sneak"}.get(said, said)


def _by_effect(reading):
    """An attack closes in by itself if it must, and that is all that a charge adds."""
    return re.sub(r"closer; (?=attack )", "", reading)


def score_posts(cases, settings=None):
    """For each post: whether it was read rightly, whether any doubt was shown, and the reading."""
    games = {
        name: start(*each["setup"], rules=each["rules"]) for name, each in cases["tables"].items()
    }
    for case in cases["posts"]:
        game = games[case["table"]]
        game.model, game.settings = settings and connect(settings), settings or game.settings
        run(game, f"{case['by']}: {case['text']}")
        shown, state = intent(game, case["by"]), game.campaign.state
        who, order = state.character(shown.id), read_table_state(game.campaign).orders[shown.id]
        read = "; ".join(as_labelled(state, who, *row) for row in rows(order))
        run(game, f"cancel {case['by']}")
        accepted = [_by_effect(each) for each in case["accept"]]
        yield case, _by_effect(read) in accepted, bool(shown.doubts), (read, shown.doubts)


def score_sheets(cases):
    games = {rules: start(rules=rules) for rules in ("special", "2d6")}
    for case in cases["sheets"]:
        (read, problems), *_ = games[case["rules"]].read_sheets(case["text"])
        wanted, found = case["expected"], {}
        if build := read.build:
            found = build.model_dump(include={*wanted}) | {"items": Counter(build.items or ())}
        wrong = {k: found.get(k) for k in wanted if found.get(k) != wanted[k]}
        # A doubt counts only if it is about something that is wrong.
        about = {"skill": "skills", "item": "items", "line": "items"}
        about |= dict.fromkeys(wanted["stats"], "stats")
        doubted = {about.get(each.name, each.name) for each in read.fields if each.doubt}
        shown = not build or (wrong.keys() <= doubted if wrong else bool(doubted - {"caps"}))
        yield case, not wrong, shown, (wrong, read.notes, problems)


def tally(results):
    return Counter((right, doubted) for _, right, doubted, _ in results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for flag in ("file", "--model", "--base-url"):
        parser.add_argument(flag)
    given = parser.parse_args()
    cases, model = (
        load(given.file),
        given.model and load_settings(given.model, given.base_url, None),
    )
    results = list(score_sheets(cases) if "sheets" in cases else score_posts(cases, model))
    for case, right, doubted, read in results:
        if not right:
            wanted = case.get("accept", "")
            print(f"\n{'IN DOUBT' if doubted else 'SILENT'}: {case['text']}\n  {wanted}\n  {read}")
    counts = tally(results)
    print(f"\nOf {len(results)}: right {counts[True, False]}, in doubt {counts[True, True]},")
    print(f"wrong with a doubt {counts[False, True]}, wrong in silence {counts[False, False]}")
