"""How a fight is likely to go, found by playing it many times through the engine."""

import re
from collections.abc import Sequence
from contextlib import closing
from math import sqrt
from statistics import fmean, stdev

from agent.campaign import saved_campaigns
from agent.desk.question_form import UNTRAINED
from agent.desk.reading.parse_question import read
from agent.desk.tools import Desk
from agent.language.numbers import in_figures
from rules import content, engine
from rules.base_types import Frozen
from rules.character_export import written_down
from rules.engine import Build, House
from rules.queries import WhatIf
from rules.view import listed, matches_plural

MAX_FOES = 20
MAX_FIGHTS = 10_000
MAX_ROUNDS = 50
MAX_RIVALS = 3  # sets of foes, side by side in a terminal
_Z = 1.96  # for 95% intervals
_COUNTED = re.compile(r"(?:(\d{1,4}) ?x? |one )?(.+?)(?: x ?(\d{1,4}))?")


class Estimate(Frozen):
    """A mean or a share, and its 95% interval."""

    value: float
    low: float
    high: float


class Forecast(Frozen):
    rules: str
    party: tuple[str, ...]
    foes: tuple[str, ...]
    fights: int
    win: Estimate
    any_death: Estimate
    deaths: Estimate  # in the party, in one fight
    rounds: Estimate
    dies: tuple[Estimate, ...]  # for each of the party
    bands: int = 1  # how far off the foes start
    stalemates: int  # still going after MAX_ROUNDS, and counted as not won


def read_foes(text: str, rules: str) -> list[str]:
    """'2 raiders, dog x3 and a veteran' as catalogue ids, one for each foe."""
    known, foes = list(content.catalogue(rules).foes.values()), list[str]()
    for piece in re.split(r"[,+]| and ", " ".join(in_figures(text).lower().split())):
        if not (counted := _COUNTED.fullmatch(piece.strip())):
            continue
        name = counted[2]
        found = matches_plural(name, known)
        if len(found) != 1:
            choices = listed([each.id for each in found or known], "or")
            raise ValueError(f"No one foe is called {name[:40]!r}. Try {choices}.")
        foes += [found[0].id] * int(counted[1] or counted[3] or 1)
    return foes


def party_of(campaign: str) -> tuple[list[Build], House]:
    """The living characters of a saved game or table, unhurt, and its house switches."""
    with closing(saved_campaigns.load(campaign)) as saved:
        state = saved.state
        return [written_down(state, who.id) for who in state.party if not who.dead], state.house


def typed_character(line: str, rules: str) -> Build:
    """'Mae: S5 P7 E6 C4 I5 A8 L5, level 2, small guns, hunting rifle, leathers'."""
    name, colon, sheet = line.partition(":")
    if not colon or re.search(r"\d", name) or not name.strip():
        raise ValueError("Begin each character with a name and a colon, as in 'Mae: S5 P7...'.")
    desk = Desk(engine.rule_set(rules))
    r = read(f"{sheet}. legal?", desk)
    if r.stats.keys() != set(desk.rules.CREATION.stats):
        raise ValueError(f"Give {name[:40]} every stat: {listed(desk.rules.CREATION.stats)}.")
    if r.unread:
        raise ValueError(f"I cannot read {r.unread[0]!r} on the sheet of {name[:40]}.")
    return Build(
        name=name.strip()[:40],
        rules=r.rules,
        stats=r.stats,
        skills={skill: n for skill, n in r.skills.items() if n != UNTRAINED},
        level=max(r.levels, default=0),
        weapon=r.item or None,
        armour=r.armour or None,
    )


def forecast(
    party: Sequence[Build],
    foes: Sequence[str],
    fights: int = 400,
    bands: int = 1,
    house: House = House(),  # noqa: B008 (it is frozen)
    seed: str = "forecast",
) -> Forecast:
    """The party fights as companions do: in the open, to the end, and with no clever ideas."""
    if len(rule_sets := {build.rules for build in party}) != 1:
        raise ValueError("Name at least one character, all under the same rules.")
    if not (1 <= len(foes) <= MAX_FOES and 2 <= fights <= MAX_FIGHTS and 0 <= bands <= 4):
        limits = f"1 to {MAX_FOES} foes, 0 to 4 bands away, and 2 to {MAX_FIGHTS:,} fights"
        raise ValueError(f"A forecast takes {limits}.")
    rules = engine.rule_set(rule_sets.pop()).NAME
    if unknown := set(foes) - content.catalogue(rules).foes.keys():
        raise ValueError(f"No foe is called {min(unknown)!r}.")
    seeds = (f"{seed}/{n}" for n in range(fights))
    what_if = WhatIf(engine.rule_set(rules), house)
    played = list(what_if.fights(party, foes, bands, seeds, MAX_ROUNDS))
    return Forecast(
        rules=rules,
        party=tuple(build.name for build in party),
        foes=tuple(foes),
        fights=fights,
        bands=bands,
        win=_share([each.outcome == "won" and not all(each.dead) for each in played]),
        any_death=_share([any(each.dead) for each in played]),
        deaths=_mean([sum(each.dead) for each in played]),
        rounds=_mean([each.rounds for each in played]),
        dies=tuple(_share([each.dead[n] for each in played]) for n in range(len(party))),
        stalemates=sum(not each.outcome for each in played),
    )


def _share(trials: Sequence[bool]) -> Estimate:
    """Wilson's interval, which stays honest at 0% and 100%."""
    n, share = len(trials), fmean(trials)
    centre = (share + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
    half = _Z * sqrt(share * (1 - share) / n + _Z**2 / (4 * n**2)) / (1 + _Z**2 / n)
    return Estimate(value=share, low=max(0, centre - half), high=min(1, centre + half))


def _mean(values: Sequence[int]) -> Estimate:
    mean, half = fmean(values), _Z * stdev(values) / sqrt(len(values))
    return Estimate(value=mean, low=max(0, mean - half), high=mean + half)
