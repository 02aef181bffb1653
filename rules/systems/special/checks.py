"""Challenge rolls: a d20, at or under two stats added together."""

from rules import conditions
from rules.base_types import Refused, Task, title
from rules.character import Character
from rules.check_odds import Challenge, Check, Modifier
from rules.house_rules import House
from rules.systems.special.tables import CHALLENGE_ROLLS, CONDITIONS, UNLISTED_ROLLS, C, I, L, P

MISSING_PERK = -6
_ROLLS = CHALLENGE_ROLLS | UNLISTED_ROLLS
_PURPOSES = {"craft": ((P, I), "crafting"), "harvest": ((P, L), "harvesting")}


def trained(who: Character, task: Task) -> int:
    return who.skills.get(_ROLLS[task][2] or "", 0)


def speech_tier(charisma: int, listener: int) -> int:
    return 1 if listener < charisma else 2 if listener == charisma else 3


def check(who: Character, challenge: Challenge, house: House) -> Check:
    skill = "explosives" if challenge.purpose == "explosive" else _ROLLS[challenge.task][2]
    return challenge_roll(who, challenge, skill, house)


def challenge_roll(
    who: Character, challenge: Challenge, skill: str | None, house: House, *extra: Modifier
) -> Check:
    task, tier = challenge.task, challenge.grade
    rule = f"{task}-roll".replace("barter", "speech")
    rule = rule if task in CHALLENGE_ROLLS else "unlisted-actions"
    (first, second), rule = _PURPOSES.get(challenge.purpose, (_ROLLS[task][:2], rule))
    if first == second:
        modifiers = [Modifier(label=f"{first.title()} x2", value=2 * who.stats[first], rule=rule)]
    else:
        modifiers = [
            Modifier(label=s.title(), value=who.stats[s], rule=rule) for s in (first, second)
        ]
    if challenge.listener is not None:
        tier = speech_tier(who.stats[C], challenge.listener)
    if skill and who.skills.get(skill, 0) < tier:
        perk = f"{title(skill)} T{tier}"
        if house.missing_perk == "forbid" and who.player and (task, tier) != ("unarmed", 1):
            raise Refused("missing-perk", f"That takes {perk}.")
        why = "missing-perk" if skill not in who.skills else "missing-tier"
        why = "listener" if skill in who.skills and challenge.listener is not None else why
        modifiers.append(Modifier(label=f"no {perk}", value=MISSING_PERK, rule=why))
    steps = challenge.edge - (0 if skill else tier - 1)  # with no tiers, a grade is a circumstance
    modifiers += [
        Modifier(label=label, value=value, rule=rule_id)
        for label, value, rule_id in (
            ("circumstances", max(-4, min(4, 2 * steps)), "circumstances"),
            ("help", 2 * challenge.helped, "help"),
        )
        if value
    ]
    modifiers += [*conditions.modifiers(CONDITIONS, who, task, step=2), *extra]
    return Check(
        name=title(task),
        dice="d20",
        rule=rule,
        modifiers=tuple(modifiers),
        needs="under",
        target=sum(each.value for each in modifiers),
        naturals=house.naturals == "automatic",
    )
