"""The mechanical side of a turn: each roll, why it was what it was, and what changed."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from agent.narrate.event_wording import statement
from rules.dice import Notation
from rules.events import Check, Event, Modifier, Roll
from rules.queries import rulebook
from rules.view import View, sentence, the

WIDTH = 76
# How a roll is shown in a story: with figures, in words alone, or in signs for another language.
Manner = Literal["figures", "words", "signs"]
_BASES = {"written": "as written", "ruling": "a ruling", "house": "a house rule"}

_SHOWN_FOR_THE_DOER = ("gained", "lost", "caps", "xp", "haggled", "worn", "broke")
_KEPT_ELSEWHERE = (
    "learned",
    "xp",
    "attitude",
    "standing",
    "rewarded",
    "joined",
    "deal",
    "levelled",
    "worn",
    "lost",
)


def roll_line(event: Event) -> str:
    """A roll on one line. Its modifiers' names are shortened only if they would not fit."""
    if event.kind != "roll":
        raise ValueError(f"A {event.kind} event holds no roll.")
    head = f"{sentence(event.who.name)}, {event.roll.check.name}"
    line = f"{head}: {describe_roll(event.roll)}"
    return line if len(line) <= WIDTH else f"{head}: {describe_roll(event.roll, short=True)}"


def describe_roll(roll: Roll, dice: str = "", *, short: bool = False) -> str:
    """The dice, modifiers and result. `dice` replaces the usual 'd20 [9]'."""
    check = roll.check
    if check.waived:
        return "no roll needed, pass"
    label = _short if short else str
    terms = [f"{label(each.label)} {each.value:+}" for each in check.modifiers if each.value]
    if dice and (flat := Notation.parse(check.dice).bonus):
        terms.insert(0, f"{flat:+}")
    dice = dice or f"{check.dice} [{' '.join(map(str, roll.faces))}]"
    modifiers = f" ({', '.join(terms)})" if terms else ""
    result = "pass" if roll.passed else "fail"
    if roll.passed != check.model_copy(update={"naturals": False}).passes(sum(roll.faces)):
        result = f"natural {result}"
    if check.needs == "under":
        return f"{dice}, needs {check.target} or under{modifiers}: {result}"
    total = f"{dice}{modifiers}" + f" = {roll.total}" * bool(terms or roll.faces != (roll.total,))
    return f"{total}, needs {check.target}+: {result}" if check.needs else total


def explain(event: Event, rules: str) -> list[str]:
    """A roll in full: its rule, each modifier and where it comes from, and the exact chance."""
    lines = [roll_line(event)]
    assert event.roll
    roll, check = event.roll, event.roll.check
    if rule := rulebook(rules).get(check.rule):
        lines.append(f"{rule.title} ({_BASES[rule.basis]}): {rule.text}")
    lines += [_cited(each, rules) for each in check.modifiers]
    if check.waived:
        lines.append("It could not fail, so no dice were rolled.")
    elif check.needs and roll.chance:
        chance = Fraction(roll.chance)
        lines.append(f"Needed {_needed(check)}: a chance of {roll.chance} ({float(chance):.0%}).")
    return lines


def story_roll_line(event: Event, following: Event | None, manner: Manner = "figures") -> str:
    """A roll with what it was for, and with its modifiers summed. `explain` gives the working."""
    assert event.roll
    roll, check = event.roll, event.roll.check
    purpose, price = _purpose(event, following), price_paid(following)
    why = f" ({reason(following)})" * bool(reason(following))
    added = check.bonus - Notation.parse(check.dice).bonus
    dice = re.sub(r" \(.*\)", f" {added:+}" * bool(added), describe_roll(roll))
    if manner == "words" and check.needs:
        result = "success" if roll.passed else "success, at a price" if price else "failure"
        return f"{purpose}: {result}."
    if manner == "signs" and check.needs:
        sign = "≤" if check.needs == "under" else "≥"
        result = "✓" if roll.passed else f"≈ {price}" if price else "✗"
        return f"{purpose}{why} · {dice.partition(',')[0]} ({sign} {check.target}) {result}"
    if price:
        dice = f"{dice.rpartition(': ')[0]}: near miss, so it works at a price"
    return f"{purpose} · {check.name}{why}, {dice}"


def _purpose(event: Event, following: Event | None) -> str:
    if following and following.kind in ("improvised", "attempted"):
        purpose = sentence(following.detail.partition(" (")[0].rstrip("."))
        return purpose if len(purpose) <= WIDTH else purpose.partition(",")[0]
    if following and following.kind == "attacked":
        return f"{sentence(following.who.name)} attacks {the(following.whom.name)}"
    if following and following.kind == "said":
        return f"Press {the(following.who.name)}"
    return sentence(event.who.name) if event.who else ""


def reason(following: Event | None) -> str:
    """Why a roll was easy or hard, if a model said. It is kept on the event after the roll."""
    return following.why if following and following.kind == "improvised" else ""


def price_paid(following: Event | None) -> str:
    """What a roll cost, if it only just failed and so worked."""
    return following.price if following and following.kind == "improvised" else ""


def changes(events: Sequence[Event], view: View, *, brief: bool = False) -> list[str]:
    """Short notes. Those about anyone but the viewer begin with a name.

    `brief` is for beside a model's story. It leaves out what the prose has just told,
    if the sheet, the pack or the journal keeps it.
    """
    notes = []
    dead = [each.whom for each in events if each.kind == "died"]
    standings = {each.what.id: each for each in events if each.kind == "standing"}
    props = {each.id for each in view.sheet.inventory if each.kind == "stuff"}
    gone = {each.what.id for each in events if each.kind == "lost"}
    for event in events:
        prop = event.kind == "gained" and event.what.id in props | gone
        edge = event.what and event.what.id == "prepared"
        if brief and (prop or edge or event.kind in _KEPT_ELSEWHERE):
            continue
        if event.kind == "standing" and standings[event.what.id] is not event:
            continue  # only where it ends up
        if event.kind in ("attitude", "cured") and (event.whom or event.who) in dead:
            continue
        if event.kind == "quest" and event.what.id.startswith("chapter-"):
            continue  # a heading says so
        about = event.who if event.kind in _SHOWN_FOR_THE_DOER else event.whom or event.who
        mine = not about or about.id == view.sheet.id
        if brief and event.kind in ("afflicted", "cured") and not mine:
            continue
        if (mine or event.kind != "worn") and (note := statement("changes", event)):
            notes.append(sentence(note if mine or not about else f"{about.name}: {note}"))
    return list(dict.fromkeys(notes)) if brief else notes


def _short(label: str) -> str:
    """'Perception' becomes 'Per', and 'no Small Guns T2' becomes 'no perk'."""
    if label.startswith("no "):
        return "no perk"
    if label == "circumstances":
        return "edge"
    if label.startswith("held to"):
        return "limit"
    first, *rest = label.split()
    return " ".join([first[:3], *rest]) if first.istitle() else label.split()[-1]


def _cited(modifier: Modifier, rules: str) -> str:
    rule = rulebook(rules).get(modifier.rule)
    source = f": {rule.title} ({_BASES[rule.basis]})" if rule else ""
    return f"  {modifier.value:+} {modifier.label}{source}"


def _needed(check: Check) -> str:
    if check.needs == "under":
        return f"{check.target} or under on {check.dice}"
    return f"{(check.target or 0) - check.bonus} or more on {check.dice}"
