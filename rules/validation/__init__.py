"""Reading an adventure file, and everything that is wrong with it."""

from pathlib import Path

from rules import content
from rules.adventure_format import Adventure
from rules.content.user_file import BadFile, Fault, Source, report
from rules.validation.playtest_coverage import coverage
from rules.validation.reachability import out_of_reach
from rules.validation.references import broken_references

__all__ = ["coverage", "examine", "load", "report"]


def load(name_or_file: str) -> Adventure:
    """An adventure that is safe to hand to the engine, or a ValueError that says why not."""
    path = content.adventure_path(name_or_file)
    if path.is_relative_to(content.FOLDER):  # the tests examine these, so that starting is quick
        return Adventure.model_validate(content.read_toml(path))
    adventure, findings = examine(path)
    if not adventure:
        raise BadFile(path, findings)
    return adventure


def examine(path: Path) -> tuple[Adventure | None, list[Fault]]:
    """The adventure, unless a finding is worse than a warning. Each stage needs the one before."""
    catalogue = content.catalogue(content.DEFAULT_RULES)  # every rule set has the same entries
    try:
        source = Source(path)
        adventure = source.validated(Adventure, source.data)
        source.require(broken_references(adventure, catalogue))
        if adventure.endless and adventure.wastes.scenes:
            from rules.validation.wasteland_scene_checks import (
                faulty_scenes,  # needs the whole engine
            )

            source.require(faulty_scenes(adventure))
            return adventure, []  # its scenes may lead anywhere
    except BadFile as bad:
        return None, bad.findings
    findings = source.locate(out_of_reach(adventure, catalogue))
    return adventure if all(each.warning for each in findings) else None, findings
