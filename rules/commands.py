"""Actions as typed commands: `attack raider mode=twice`."""

import shlex
from collections.abc import Iterable
from typing import get_origin

from pydantic import ValidationError

from rules.actions import Action
from rules.base import Refusal


def command(action: Action) -> str:
    """The first field stands alone, and the rest are named."""
    first = next(iter(type(action).model_fields), None)
    parts = [action.verb()]
    for name, value in action.model_dump(mode="json", exclude_defaults=True).items():
        text = ",".join(value) if isinstance(value, list) else str(value)
        text = shlex.quote(text.lower() if isinstance(value, bool) else text)
        parts.append(text if name == first else f"{name}={text}")
    return " ".join(parts)


def read_command(line: str, kinds: Iterable[type[Action]]) -> Action | Refusal | None:
    """The action in a line with a `field=value` in it. Any other line is not a command."""
    try:
        verb, *given = shlex.split(line)
    except ValueError:
        return None
    kind = next((kind for kind in kinds if kind.verb() == verb.lower()), None)
    if not kind or not any("=" in word for word in given):
        return None
    bare = " ".join(word for word in given if "=" not in word)
    fields: dict[str, object] = {next(iter(kind.model_fields), ""): bare} if bare else {}
    for name, _, value in (word.partition("=") for word in given if "=" in word):
        field = kind.model_fields.get(name.lower())
        several = field and get_origin(field.annotation) is tuple
        fields[name.lower()] = value.split(",") if several else value
    return validated(kind, fields)


def validated(kind: type[Action], fields: object) -> Action | Refusal:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        reasons = (f"{'.'.join(map(str, e['loc']))[:40]}: {e['msg']}" for e in error.errors()[:4])
        return Refusal(code="malformed", message=f"{kind.verb()}: {'; '.join(reasons)}.")
