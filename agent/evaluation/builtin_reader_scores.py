"""Scoring a batch of lines typed in scenes of the bundled adventures, with no language model.

`python -m agent.evaluation.builtin_reader_scores FILE` prints the counts. Each line is played
through a real game from its scene, and compared with its labels by the state that it leaves.
"""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

from agent.solo import new_campaign
from agent.solo.session import Session
from rules import content

Verdict = Literal["right", "first choice", "no action", "wrong action"]
Table = dict[str, Any]


def verdicts(path: Path, stride: int = 1) -> Iterator[tuple[Table, Verdict]]:
    batch = content.read_toml(path)
    scenes = {each["id"]: each for each in batch["scene"]}
    for line in batch["line"][::stride]:
        yield line, verdict(scenes[line["scene"]], line)


def verdict(scene: Table, line: Table) -> Verdict:
    """A line with several steps is right only if all are done, and wrong if any other is."""
    game = played(scene, [line["text"]])
    entry, wanted = game.campaign.last, line.get("accept", [])
    if line["label"] == "nothing":
        return "wrong action" if entry.steps else "right"
    paths = [[_state(scene, each[:n]) for n in range(1, len(each) + 1)] for each in wanted]
    if entry.steps and any(entry.state_hash == path[-1] for path in paths):
        return "right"
    if entry.steps and not any(entry.state_hash in path for path in paths):
        return "wrong action"
    if not entry.offers:
        return "no action"
    if line["label"] == "improvise" and entry.offers[0].steps[0].verb == "improvise":
        return "right"
    agreed = game.play("yes").state_hash
    return "first choice" if any(agreed in path for path in paths) else "no action"


def played(scene: Table, lines: Sequence[str]) -> Session:
    party = [content.character(scene["character"], scene["rules"])]
    game = Session(
        new_campaign.begin(new_campaign.new_header(party, scene["adventure"], str(scene["seed"])))
    )
    for command in scene["setup"]:
        if refusal := game.play(command).refusal:
            raise ValueError(f"The scene {scene['id']} cannot be set: {refusal.message}")
    for line in lines:
        game.play(line)
    return game


def _state(scene: Table, commands: Sequence[str]) -> str:
    return played(scene, commands).campaign.last.state_hash


if __name__ == "__main__":
    counts = Counter(found for _, found in verdicts(Path(sys.argv[1])))
    for name, count in counts.most_common():
        print(f"{name:<14}{count}/{counts.total()} ({count / counts.total():.1%})")
