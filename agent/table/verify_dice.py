"""Checking a table's dice against its seeds, from pasted posts or from a transcript."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from agent.campaign.transcript_files import Transcript
from agent.table.records import ADVANCE, seed_hash
from rules.dice import MAX_SIDES, Notation, face
from rules.engine import Dice, key

MAX_TEXT = 5_000_000  # characters
MAX_NUMBER = 100_000
OPENS = "Scene {number} opens. Seed hash: {hash}"
CLOSES = "Scene {number} closes after {open} open and {secret} secret dice. Seed: {seed}"
HEADING = "Scene {number} dice {spans}. Seed hash: {hash}"

_SCENE = r"Scene (?P<{}>\d{{1,6}})"
_PIECE = re.compile(
    _SCENE.format("opens") + r" opens\. Seed hash: (?P<promised>[0-9a-f]{64})"
    r"|" + _SCENE.format("closes") + r" closes after (?P<count>\d{1,5}) open and"
    r" (?P<secret>\d{1,5}) secret dice\. Seed: (?P<seed>[0-9a-f]{32})"
    r"|" + _SCENE.format("lists") + r" dice (?P<spans>[\d, -]{1,2000}|none)\."
    r" Seed hash: (?P<hash>[0-9a-f]{64})"
    r"|#(?P<number>\d{1,6}) d(?P<sides>\d{1,4}) ?= ?(?P<face>\d{1,4})"
    r"|(?P<physical>physical d\d+ showing)",
    re.ASCII,
)


class Die(NamedTuple):
    number: int
    sides: int
    face: int


class DiceVerdict(NamedTuple):
    sound: bool
    lines: list[str]


@dataclass
class _SceneClaims:
    """What has been claimed about one scene."""

    hashes: set[str] = field(default_factory=set)
    seed: str | None = None
    opened: bool = False
    count: int | None = None
    dice: list[Die] = field(default_factory=list)
    physical: int = 0
    secret: int = 0
    faults: list[str] = field(default_factory=list)


def defused(text: str) -> str:
    """Anyone's words, changed just enough that they cannot pass for a die or a seed."""
    if not _PIECE.search(_plain(text)):
        return text
    return text.translate(str.maketrans("#:", "\uff03\uff1a"))


def verify_posts(text: str, seeds: Iterable[str] = ()) -> DiceVerdict:
    """Posts in BBCode or Markdown, or as copied from the page, in any order."""
    if len(text) > MAX_TEXT:
        raise ValueError(f"Check at most {MAX_TEXT:,} characters at a time.")
    scenes: dict[int, _SceneClaims] = {}
    lists: list[tuple[_SceneClaims, set[int], list[Die]]] = []
    for piece in _PIECE.finditer(_plain(text)):
        if number := piece["opens"] or piece["closes"] or piece["lists"]:
            scene = scenes.setdefault(int(number), _SceneClaims())
            scene.hashes |= {piece["promised"], piece["hash"]} - {None}
            scene.opened = scene.opened or bool(piece["opens"])
            if piece["closes"]:
                scene.seed, scene.count = piece["seed"], int(piece["count"])
                scene.secret = int(piece["secret"])
            elif piece["lists"]:
                lists.append((scene, _numbers(piece["spans"]), []))
        elif not lists:
            raise ValueError("A die comes before its 'Scene 1 dice ...' line. Paste whole posts.")
        elif piece["physical"]:
            lists[-1][0].physical += 1
        else:
            lists[-1][2].append(Die(*map(int, piece.group("number", "sides", "face"))))
    if not lists:
        raise ValueError("There are no rolls here. Open each post's Rolls before you copy it.")
    for scene, declared, dice in lists:
        scene.dice += dice
        scene.faults += _misnumbered([die.number for die in dice], declared)
    for seed in (each.strip().lower() for each in seeds):
        fitting = [each for each in scenes.values() if seed_hash(seed) in each.hashes]
        if not fitting:
            return DiceVerdict(False, [f"FAILED: {seed[:64]} is not the seed of any scene here."])
        fitting[0].seed = seed
    return _verdict(scenes)


def verify_transcript(transcript: Transcript) -> DiceVerdict:
    """Every die in a table's log, the secret and the undone included."""
    if transcript.header.mode != "table":
        raise ValueError("This is a solo game. Check it with `overseer replay`.")
    scenes: dict[int, _SceneClaims] = {}
    scene, secrets, held = _SceneClaims(), list[Die](), set[int]()
    counters = {"open": 0, "secret": 0}
    for entry in transcript.entries:
        for event in entry.events:
            changed = event.changes.get(key(Dice, "dice"), {})
            if "seed" in changed:
                _close(scene, secrets, counters)
                scene, secrets, held = (
                    _SceneClaims(seed=str(changed["seed"]), opened=True),
                    [],
                    set(),
                )
                scenes[len(scenes) + 1], counters = scene, dict.fromkeys(counters, 0)
            counters |= {name: int(changed[name]) for name in counters if name in changed}
            if not (roll := event.roll):
                continue
            sides = Notation.parse(roll.check.dice).sides
            scene.physical += roll.numbers.count(None)
            dice = [Die(n, sides, f) for n, f in zip(roll.numbers, roll.faces, strict=False) if n]
            if event.secret:
                secrets += dice
                continue
            again = [die for die in dice if die.number in held and die in scene.dice]
            scene.dice += [die for die in dice if die not in again]
            held.update(die.number for die in dice if event.detail == ADVANCE)
    _close(scene, secrets, counters)
    return _verdict(scenes)


def _plain(text: str) -> str:
    """Without Markdown's escapes, or the breaks that a forum puts into a word as long as a hash."""
    text = " ".join(re.sub("[\\\\\xad\u200b]", "", text).replace("\u2013", "-").split())
    broken = r"(?<=Seed hash: )(?:[0-9a-f] ?){63}[0-9a-f]|(?<=Seed: )(?:[0-9a-f] ?){31}[0-9a-f]"
    return re.sub(broken, lambda digits: digits[0].replace(" ", ""), text)


def _close(scene: _SceneClaims, secrets: Sequence[Die], counters: dict[str, int]) -> None:
    scene.count, scene.secret = counters["open"], counters["secret"]
    scene.faults += _repeats([die.number for die in scene.dice])
    scene.faults += _wrong(scene.seed or "", "secret", secrets)
    if [die.number for die in secrets] != list(range(1, min(scene.secret, MAX_NUMBER) + 1)):
        scene.faults.append("The secret dice are not numbered one by one.")


def _verdict(scenes: dict[int, _SceneClaims]) -> DiceVerdict:
    lines, checked = [], 0
    for number, scene in sorted(scenes.items()):
        if faults := list(dict.fromkeys([*scene.faults, *_faults(scene)])):
            more = f" And {len(faults) - 5} more." if len(faults) > 5 else ""
            lines.append(f"Scene {number} FAILED: {' '.join(faults[:5])}{more}")
        elif scene.dice and not scene.seed:
            lines.append(f"Scene {number} is not checked: its seed has not been revealed.")
        elif scene.dice or scene.physical:
            checked += 1
            lines.append(f"Scene {number}: {_summary(scene)}")
    failed = any("FAILED" in line for line in lines)
    if not checked and not failed:
        raise ValueError(" ".join([*lines, "Add the post that closes the scene, or give --seed."]))
    return DiceVerdict(not failed, lines)


def _faults(scene: _SceneClaims) -> list[str]:
    numbers = {die.number for die in scene.dice}
    faults = ["It has more than one seed hash."] * (len(scene.hashes) > 1)
    if scene.seed and scene.hashes and seed_hash(scene.seed) not in scene.hashes:
        return [*faults, "The seed is not the one whose hash was posted."]
    faults += _wrong(scene.seed, "open", scene.dice) if scene.seed else []
    if len(set(scene.dice)) > len(numbers):
        faults.append("One die is listed in two different ways.")
    if scene.count is not None and max(numbers, default=0) > scene.count:
        faults.append(f"It closed after {scene.count} dice, yet lists die #{max(numbers)}.")
    if numbers or (scene.opened and scene.count):
        first = 1 if scene.opened else min(numbers)
        last = min(scene.count or max(numbers), MAX_NUMBER)
        if gaps := [n for n in range(first, last + 1) if n not in numbers]:
            others = f" and {len(gaps) - 1} more are" if gaps[1:] else " is"
            faults.append(f"Die #{gaps[0]}{others} nowhere here. Is a post left out?")
    return faults


def _summary(scene: _SceneClaims) -> str:
    numbers = sorted({die.number for die in scene.dice})
    parts = []
    if numbers:
        parts.append(f"dice {numbers[0]} to {numbers[-1]} match the seed, and none is skipped.")
    if numbers and numbers[0] > 1:
        parts.append("Earlier dice are not in this text.")
    if scene.physical:
        parts.append(f"Physical dice, which cannot be checked: {scene.physical}.")
    if scene.secret:
        how = "which are not shown" if scene.hashes else "which match too"
        parts.append(f"Secret dice, {how}: {scene.secret}.")
    if scene.seed and not scene.hashes:
        parts.append(f"Compare this seed hash with the one posted: {seed_hash(scene.seed)}")
    return " ".join(parts)


def _wrong(seed: str, stream: str, dice: Iterable[Die]) -> list[str]:
    faults = []
    for number, sides, shown in dice:
        if not 2 <= sides <= MAX_SIDES:
            faults.append(f"Die #{number} cannot have {sides} sides.")
        elif (rolled := face(seed, stream, number, sides)) != shown:
            faults.append(f"Die #{number} shows {shown}, but the seed gives {rolled}.")
    return faults


def _misnumbered(numbers: Sequence[int], declared: set[int]) -> list[str]:
    """How a post's dice differ from the numbers in its heading."""
    return [
        *(f"Die #{n} is missing." for n in sorted(declared - set(numbers))),
        *(f"Die #{n} is not of its post." for n in sorted(set(numbers) - declared)),
        *_repeats(numbers),
    ]


def _repeats(numbers: Sequence[int]) -> list[str]:
    ordered = sorted(numbers)
    return [f"Die #{a} is used twice." for a, b in pairwise(ordered) if a == b]


def _numbers(spans: str) -> set[int]:
    ends = re.findall(r"(\d{1,5})(?:-(\d{1,5}))?", spans)
    return {n for first, last in ends for n in range(int(first), int(last or first) + 1)}
