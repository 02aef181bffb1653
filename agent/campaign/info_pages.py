"""What a player can look up, as plain text that fits 80 columns."""

import textwrap
from collections.abc import Iterable, Sequence
from fractions import Fraction

from agent.campaign.log_entry_types import Offer
from rules.base_types import title
from rules.journal import Acquaintance, Journal
from rules.view import ItemView, MapPlace, RecipeView, View, sentence

WIDTH = 78


def percent(chance: str | None) -> str:
    """Never 0% or 100% unless it is so."""
    if chance is None:
        return ""
    exact = Fraction(chance)
    return f"{round(exact * 100) if exact in (0, 1) else min(99, max(1, round(exact * 100)))}%"


def bullets(lines: Iterable[str], empty: str = "") -> str:
    return "\n".join(_wrapped(line, "- ") for line in lines) or empty


def table(rows: Iterable[tuple[str, str]]) -> str:
    rows = list(rows)
    width = min(28, max((len(label) for label, _ in rows), default=0))
    return "\n".join(_wrapped(text, f"{label:<{width}}  ") for label, text in rows)


def sheet(view: View) -> str:
    me = view.sheet
    rows = [
        ("Health", ", ".join([f"{me.hp}/{me.max_hp} HP", *me.conditions])),
        ("Stats", scores(me.stats)),
        ("Skills", scores(me.skills)),
        *((sentence(name), value) for name, value in me.derived.items()),
        ("Weapon", me.weapon),
        ("Armour", me.armour or "none"),
        ("Caps", str(me.caps)),
    ]
    heading = _wrapped(f"{me.name}. {me.background}".strip(". ") + ".")
    return f"{heading}\n\n{table(row for row in rows if row[1])}"


def inventory(view: View) -> str:
    rows = [(sentence(counted(item)), _condition(item)) for item in view.sheet.inventory]
    return table([*rows, ("Caps", str(view.sheet.caps))])


def known_places(places: Sequence[MapPlace]) -> str:
    names = {place.id: place.name + ("" if place.visited else " (?)") for place in places}
    blocks = [
        f"{sentence(place.name)}{' <- you are here' if place.here else ''}\n"
        + _wrapped(
            ", ".join(f"{way}: {names[to]}" if way else names[to] for to, way in place.exits),
            "    ",
        )
        for place in places
        if place.visited
    ]
    return "\n".join([*blocks, "\n(?) is not yet explored. Type 'go' and any place on the map."])


def quests(view: View) -> str:
    return bullets(
        (
            f"{quest.name}: {quest.text}"
            if quest.status == "open"
            else f"{quest.name} ({quest.status})"
            for quest in view.quests
        ),
        "Nobody has asked anything of you yet.",
    )


def journal(book: Journal) -> str:
    open_quests = (each for each in book.quests if each.status == "open")
    sections = {
        "In hand": [f"{each.name}: {each.text}" for each in open_quests],
        "Signs of trouble": [each.text for each in book.signs],
        "Deals": [f"{each.text} ({each.status})" for each in book.deals],
        "Clues": [f"{sentence(each.name)}: {each.text}" for each in book.clues],
        "People": [_acquaintance(each) for each in book.people],
        "Factions": [f"{sentence(each.name)}: {each.regard}." for each in book.factions],
    }
    blocks = [f"{heading}\n{bullets(lines)}" for heading, lines in sections.items() if lines]
    if book.clues:
        blocks.append(_wrapped("You can show a clue to anyone, or confront them with it."))
    return "\n\n".join(blocks) or "Your journal is empty so far."


def testimony(person: Acquaintance) -> str:
    return "\n\n".join(map(_wrapped, filter(None, (_acquaintance(person), *person.told))))


def _acquaintance(person: Acquaintance) -> str:
    state = "dead" if person.dead else "with you" if person.companion else person.attitude
    notes = ", ".join(filter(None, (state, person.place)))
    return f"{sentence(person.name)} ({notes}). {person.story}".strip()


def recipes(blueprints: Sequence[RecipeView]) -> str:
    rows = [
        (each.name, each.parts + (f", at a {each.bench}" if each.bench else ""))
        for each in blueprints
    ]
    return table(rows) + "\n\nOr invent something: 'make a nail bat from the plank and the nails'."


def options(offers: Sequence[Offer]) -> str:
    return "\n".join(
        _wrapped(f"{offer.label}  {percent(offer.chance)}", f"{number:>3}  ")
        for number, offer in enumerate(offers, 1)
    )


def _wrapped(text: str, lead: str = "") -> str:
    lines = textwrap.fill(text, WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead))
    return lines or lead.rstrip()


def unwrapped(page: str) -> str:
    """A page with each row on one line, for a screen that wraps to a width of its own."""
    rows, before = list[str](), ""
    for line in page.splitlines():
        first_word = line.strip().partition(" ")[0]
        if line.startswith(" ") and len(before) <= WIDTH < len(f"{before} {first_word}"):
            rows[-1] += " " * (not before.endswith("-")) + line.strip()
        else:
            rows.append(line)
        before = line
    return "\n".join(rows)


def scores(values: dict[str, int]) -> str:
    return ", ".join(f"{title(name)} {value}" for name, value in values.items())


def counted(item: ItemView) -> str:
    return item.name + (f" x{item.count}" if item.count > 1 else "")


def _condition(item: ItemView) -> str:
    worn = item.strikes_left < item.strikes
    notes = (
        "in use" if item.in_use else "",
        item.numbers or item.text,
        f"{item.strikes_left} of {item.strikes} strikes left" if worn else "",
    )
    return "; ".join(filter(None, notes))
