"""What the party gained and lost, summed up for a post."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from agent.language import inflection
from rules.engine import State
from rules.events import Event
from rules.view import listed, sentence


def gains(events: Iterable[Event], state: State) -> Iterator[str]:
    """People who came by the same things share a sentence. What is used up is not listed."""
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    levels: dict[str, int] = {}
    party = {each.id: each for each in state.party}
    for event in events:
        if not event.who or event.who.id not in party or event.secret:
            continue
        total = totals[event.who.name]
        if event.kind == "xp":
            total[" XP" if event.label == "XP" else event.label] += event.points
        elif event.kind == "caps":
            total[" caps"] += event.change
        elif event.kind == "gained" or (event.kind == "lost" and event.how != "used"):
            total[event.what.name] += event.count if event.kind == "gained" else -event.count
        elif event.kind == "levelled" and event.level <= party[event.who.id].level:
            levels[event.who.name] = event.level
    deeds: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, total in totals.items():
        if xp := total.pop(" XP", 0):
            deeds["earn" if xp > 0 else "lose", f"{abs(xp):,} XP"].append(name)
    for name, level in levels.items():
        deeds["reach", f"level {level}"].append(name)
    for name, total in totals.items():
        for verb, part in (("get", +total), ("lose", -total)):
            if part:
                deeds[verb, listed(map(_amount, part, part.values()))].append(name)
    for names, theirs in groupby(deeds, key=deeds.__getitem__):
        done = listed(
            f"{verb if names[1:] else inflection.with_s(verb)} {what}" for verb, what in theirs
        )
        yield sentence(f"{listed(names)}{' each' * bool(names[1:])} {done}.")


def on_the_ground(state: State, place: str) -> list[tuple[str, str]]:
    """Each thing's id, and its name and number."""
    site, lying = state.site(place), Counter[str]()
    for stack in site.items:
        lying[stack.item] += stack.count
    things = [(item, inflection.counted(state.item(item).name, n)) for item, n in lying.items()]
    return things + [("caps", _amount(" caps", site.caps))] * bool(site.caps)


def _amount(name: str, n: int) -> str:
    return f"{n:,} cap{'s' * (n != 1)}" if name == " caps" else inflection.counted(name, n)
