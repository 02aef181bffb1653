"""What became of each person, faction and place that a story touched."""

from collections import Counter
from typing import NamedTuple

from rules.story.outline import Epilogue, Fate
from rules.story.outline_repair import Faults
from rules.story.played_history import History, is_named, same_name
from rules.story.random_outline import Dealer
from rules.world.name_matching import the, words


class Touched(NamedTuple):
    name: str
    status: str  # as under [epilogue] in the tables


def touched(history: History) -> list[Touched]:
    people = history.people(this_story=True)
    regard = {-1: "disliked", 0: "ignored", 1: "liked"}
    every = [
        *(Touched(each.name, each.status.replace(" ", "-")) for each in people),
        *(Touched(name, regard[max(-1, min(1, n))]) for name, n in history.standings.items()),
        *(Touched(name, "place") for name in history.places),
    ]
    return [each for each in every if history.was_named(each.name)]


def won(history: History) -> bool:
    premise = history.story.premise
    lost = premise and premise.sought_is_person and history.is_dead(premise.sought)
    return history.played[-1].ending.wins and not lost


def mended_epilogue(draft: Epilogue, history: History) -> tuple[Epilogue, Faults]:
    """With a fate from the tables for anyone whom the draft left out, or brought back to life."""
    assert history.story.premise
    dealer, faults = Dealer(history, history.story.premise), Faults()
    lines, written = dealer.parts["epilogue"], {each.name: each for each in draft.fates}
    fates, dealt = dict(written), Counter[str]()
    for name, fate in written.items():
        if history.is_dead(name) and not fate.dead:
            del fates[name]
    told = words(" ".join([draft.closing, *(each.text for each in fates.values())]))
    for name, status in touched(history):
        in_passing = not history.person(name) and is_named(name, told)
        if not (in_passing or same_name(name, fates)):
            fault = f"{name} is dead." if same_name(name, written) else f"{name} is missing."
            faults.setdefault("fates", []).append(fault)
            dealt[status] += 1
            line = dealer.card(status, lines[status], dealt[status])
            fates[name] = Fate(name=name, text=dealer.text(line, name=the(name)))
    closing = draft.closing
    if not closing:
        faults["closing"] = ["It is missing."]
        closing = "" if history.knows_the_secret else dealer.text(lines["unlearnt"]) + "\n\n"
        closing += dealer.text(dealer.goal["won" if won(history) else "lost"])
    whole = {"fates": tuple(fates.values()), "closing": closing, "next_goals": draft.next_goals[:3]}
    return draft.model_copy(update=whole), faults
