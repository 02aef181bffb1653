"""The parts of a command that follow its name: flags, counts, fields and dice."""

import re

from rules.base_types import Refused
from rules.dice import MAX_DICE, MAX_SIDES
from rules.overseer import field_name

_FIELD = re.compile(r"(?<!\S)([A-Za-z][\w-]{0,30}) ?= ?")
_COUNT = re.compile(r"(?i)^\+?(\d{1,7}) ?x? +(?!mm\b|pistol$)| +x ?(\d{1,4})$")


def flagged(text: str, flag: str) -> tuple[str, bool]:
    """A text without a flag that is its first or last word, and whether it had it."""
    rest, found = re.subn(rf"(?i)^{flag}(?:ly)?(?:\s+|$)|\s(?:in )?{flag}(?:ly)?$", "", text)
    return rest.strip(), bool(found)


def secretly(text: str) -> tuple[str, bool]:
    """Wherever the word stands, since a secret that is posted cannot be taken back."""
    rest, found = re.subn(
        r"(?i)[(\[]?(?<![\w-])(?:in )?(?:secret(?:ly)?|hidden)\b[)\]:,]?", " ", text
    )
    return " ".join(rest.split()), bool(found)


def head_and_fields(text: str) -> tuple[str, dict[str, str]]:
    """'Scar hp=40 weapon=hunting rifle' as its head and its fields. No value needs quotes."""
    head, *rest = _FIELD.split(" ".join(text.split()))
    values = (value.strip(" ,\"'") for value in rest[1::2])
    return head.strip(" ,\"'"), dict(zip(map(field_name, rest[::2]), values, strict=True))


def counted(text: str) -> tuple[str, int]:
    """'2 raiders' or 'raider x2' as a name and a number."""
    found = _COUNT.search(text)
    return (text.replace(found[0], "").strip(), int(found[1] or found[2])) if found else (text, 1)


def physical_dice(text: str) -> tuple[int, ...]:
    faces = text.replace(",", " ").split()
    fit = all(each.isdecimal() and len(each) < 5 and 1 <= int(each) <= MAX_SIDES for each in faces)
    if not fit or not 0 < len(faces) <= MAX_DICE:
        raise Refused("bad-die", "Give the face of each die, such as: 7 13")
    return tuple(map(int, faces))
