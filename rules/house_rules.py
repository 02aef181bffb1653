"""The switches that a campaign may set. Each default is the first value."""

from collections.abc import Iterable
from typing import Literal, get_args

from rules.base_types import Frozen, slug


class House(Frozen):
    missing_perk: Literal["penalty", "forbid"] = "penalty"
    enemy_criticals: Literal["off", "on"] = "off"
    bleeding: Literal["every-hit", "criticals"] = "every-hit"
    turn_order: Literal["players-first", "agility"] = "players-first"
    xp_curve: Literal["written", "fast"] = "written"
    naturals: Literal["plain", "automatic"] = "plain"
    stat_rolls: Literal["assigned", "in-order"] = "assigned"
    death: Literal["written", "left-for-dead"] = "written"

    def switched(self, settings: Iterable[str]) -> "House":
        """A copy with each 'NAME=VALUE' set."""
        changed = {}
        for setting in settings:
            name, _, value = (slug(part) for part in setting.partition("="))
            if name not in SWITCHES:
                raise ValueError(f"No house switch {name!r}. Choose from {', '.join(SWITCHES)}.")
            if value not in SWITCHES[name]:
                raise ValueError(f"Set {name} to {' or '.join(SWITCHES[name])}.")
            changed[name.replace("-", "_")] = value
        return self.model_copy(update=changed)


SWITCHES: dict[str, tuple[str, ...]] = {
    slug(name): get_args(field.annotation) for name, field in House.model_fields.items()
}
