"""Answers to looks and questions, from what the player already knows. They change nothing."""

import re
from collections.abc import Callable, Iterable, Sequence

from agent.campaign import info_pages
from agent.interpret.clause_verb_and_objects import Wording
from agent.interpret.nameable_things import Scene
from agent.language.similarity import similarities
from rules.actions import Trade
from rules.engine import Plan
from rules.view import ItemView, Option, PersonView, Route, Thing, listed, sentence, the

SUGGESTIONS = 4
OWN_DICE = "To use your own dice, enter them first, as in `/dice 14`, and then say what you do."


def answer(name: str, wording: Wording, things: Sequence[Thing]) -> str:
    if things:
        return describe(wording.scene, things[0])
    if name in ("look", "wonder"):
        missed = "You see nothing special about that." if name == "look" else "You cannot be sure."
        return missed if wording.says_you else _scenery(wording) or missed
    return _ANSWERS[name](wording.scene)


def _scenery(wording: Wording) -> str:
    """The sentence of the descriptions that bears on the words, if one does."""
    here = wording.scene.view.place
    texts = (each.text for each in (here, *here.features, *wording.scene.people))
    lines = [line for text in texts for line in re.split(r"(?<=[.!?])\s+", text) if line]
    asked = wording.unknown or wording.text
    shares = (0.3 * any(word in line.lower() for word in asked.split()) for line in lines)
    near = [a + b for a, b in zip(similarities(asked, lines), shares, strict=True)]
    return lines[near.index(max(near))] if near and max(near) > 0.45 else ""


def describe(c: Scene, thing: Thing) -> str:
    plain = f"{sentence(the(thing.name))} is as it seems."
    if isinstance(thing, PersonView):
        return _join("" if thing.dead else thing.text, f"That is {_noted(thing)}.")
    if isinstance(thing, ItemView):
        stack = sentence(info_pages.counted(thing))
        numbers = f"{stack}: {thing.numbers}." if thing.numbers else ""
        price = f"It costs {thing.price} caps." if thing.price else ""
        sales = (Trade(how="sell", person=each.id, item=thing.id) for each in c.pools["trader"])
        bids = (each.label for each in map(c.situation.plan, sales) if isinstance(each, Plan))
        return _join(numbers, thing.text, price, could(bids)) or plain
    if thing in c.pools["place"]:
        return place(c)
    ways = (each.label for each in getattr(thing, "ways", ()))
    return _join(thing.text or plain, could(ways))


def _noted(who: PersonView) -> str:
    facts: list[str] = ["hostile" if who.hostile else who.attitude]
    if who.hostile or who.hp < who.max_hp:
        facts += [f"{who.hp} of {who.max_hp} HP", who.weapon, who.range, *who.conditions]
    return f"{the(who.name)} ({'dead' if who.dead else ', '.join(facts)})"


def place(c: Scene) -> str:
    here = c.view.place
    lying = [*map(info_pages.counted, here.items), *[f"{here.caps} caps"] * bool(here.caps)]
    seen = f"You can see {listed(map(_noted, here.people))}." if here.people else "You are alone."
    routes = f"You can go to {listed(map(_route, here.exits), 'or')}." * bool(here.exits)
    return _join(here.text, seen, f"Lying here: {listed(lying)}." * bool(lying), routes)


def _route(route: Route) -> str:
    barred = f"barred by {listed(map(the, route.barred_by))}" if route.barred_by else ""
    notes = ", ".join(filter(None, [route.direction, barred])).replace("the something", "something")
    return the(route.name) + (f" ({notes})" if notes else "")


def status(c: Scene) -> str:
    me, fight = c.view.sheet, c.view.fight
    return _join(
        f"You have {me.hp} of {me.max_hp} hit points and {me.caps} caps.",
        sentence(f"{listed(me.conditions)}.") if me.conditions else "",
        f"You are level {me.level}, with {me.xp} XP and {me.picks or 'no'} picks to spend.",
        f"It is {c.view.clock}.",
        f"It is round {fight.round}; actions left: {fight.actions_left}." if fight else "",
    )


def prices(c: Scene) -> str:
    traders = [each for each in c.people if each.wares]
    lists = (
        f"{the(each.name)} sells {listed(f'{i.name} ({i.price} caps)' for i in each.wares)}."
        for each in [each for each in traders if each.id in c.in_line] or traders
    )
    return _join(*map(sentence, lists)) or "Nobody here is selling anything."


def options(c: Scene) -> str:
    odds = ((each.label, info_pages.percent(each.chance)) for each in bearing_on(c))
    labels = (f"{label} ({chance})" if chance else label for label, chance in odds)
    return could(labels) or "There is nothing left to do."


def _page(text: str) -> str:
    """A reply keeps a page's rows, but not its columns."""
    return re.sub(r"(?<=\S)  +", ": ", info_pages.unwrapped(text))


def bearing_on(c: Scene) -> list[Option]:
    """The options about what the line named, or else a few of different sorts."""
    offers = c.view.options
    varied = sorted(offers, key=lambda o: [e for e in offers if e.group == o.group].index(o) // 2)
    apt = [each for each in offers if c.in_line & set(map(str, dict(each.action).values()))]
    return (apt or varied)[:SUGGESTIONS]


def could(labels: Iterable[str]) -> str:
    said = listed(map(lowered, labels), "or")
    return f"You could {said}." if said else ""


def lowered(label: str) -> str:
    return label[:1].lower() + label[1:]


def _join(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


_ANSWERS: dict[str, Callable[[Scene], str]] = {
    "prices": prices,
    "inventory": lambda c: _page(info_pages.inventory(c.view)),
    "sheet": lambda c: _page(info_pages.sheet(c.view)),
    "recipes": lambda c: _page(info_pages.recipes(c.situation.recipes)),
    "journal": lambda c: _page(info_pages.journal(c.situation.journal())),
    **dict.fromkeys(("place", "people", "exits"), place),
    **dict.fromkeys(("health", "caps", "xp", "time"), status),
    **dict.fromkeys(("options", "odds"), options),
    "quests": lambda c: _page(info_pages.quests(c.view)),
    "hint": lambda c: f"{_page(info_pages.quests(c.view))}\n\n{options(c)}",
    "claim": lambda _: "Saying so does not make it so.",
    "undo": lambda _: "Type `/undo` to take back your last turn.",
}
