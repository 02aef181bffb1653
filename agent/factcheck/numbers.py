"""Figures for caps, hit points and experience."""

import re
from collections.abc import Iterator

from agent.factcheck.clauses import Narrated
from agent.factcheck.patterns import plain
from agent.factcheck.turn_facts import TurnFacts


def problems(facts: TurnFacts, sentence: Narrated) -> Iterator[str]:
    figures = _true_figures(facts)
    deals = (each.asserts(deed) for each in sentence.clauses for deed in ("get", "find", "lose"))
    if facts.view.own_purse:
        del figures["purse"]
    if not facts.all("caps") and (facts.view.own_purse or not any(deals)):
        del figures["caps"], figures["paid"]  # a sum is only talk, such as a bounty or a debt
    for kind, true in figures.items():
        for claim in (c for each in sentence.clauses for c in each.claims(f"figure-{kind}")):
            if int(said := claim.match["n"]) not in true and not claim.denied:
                yield f"{said} is not the game's figure."


def _true_figures(facts: TurnFacts) -> dict[str, list[int]]:
    view, people = facts.view, facts.view.place.people

    def amounts(*kinds: str) -> list[int]:
        each = [abs(event.amount) for event in facts.all(*kinds)]
        return [*each, sum(each)]

    damage = [*amounts("hurt"), *amounts("bleeding")]
    damage += [sum(each.amount for each in facts.wounds([whom])) for whom in facts.people]
    health = [view.sheet.hp, view.sheet.max_hp, *(each.hp for each in people)]
    health += [each.hp + each.points for each in facts.events if each.kind == "hurt"]
    moved = [*amounts("caps"), *amounts("gambled"), view.place.caps]
    before = view.sheet.caps - sum(each.amount for each in facts.all("caps"))
    written = plain(" ".join([facts.authored, *(each.label for each in view.options)]))
    quoted = [int(each) for each in re.findall(r"\b\d{1,9}\b(?!%)", written)]
    if any(each.detail == "trade" for each in facts.all("caps")):
        quoted += [ware.price or 0 for each in people for ware in each.wares]
    return {
        "caps": [*moved, view.sheet.caps, before, *quoted],
        "paid": moved if facts.all("caps") else [*moved, *quoted],
        "purse": [view.sheet.caps, view.place.caps],
        "points": [*damage, *health, *amounts("healed")],
        "damage": damage,
        "natural": [sum(each.roll.faces) for each in facts.events if each.roll],
        "xp": [*amounts("xp"), view.sheet.xp],
    }
