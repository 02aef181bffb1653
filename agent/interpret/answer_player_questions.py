"""Answers to looks and questions, from what the player already knows. They change nothing."""

import re
from collections.abc import Callable, Iterable, Sequence

from agent.interpret.clause_verb_and_objects import Wording
from agent.interpret.nameable_things import Scene
from agent.language.clauses import Clause
from agent.language.similarity import similarities
from rules.actions import Trade
from rules.base_types import Refusal
from rules.view import (
    FeatureView,
    ItemView,
    Option,
    PersonView,
    RecipeView,
    Route,
    Thing,
    listed,
    sentence,
    the,
)

SUGGESTIONS = 4
OWN_DICE = "To use your own dice, enter them first, as in `/dice 14`, and then say what you do."
_YOURS = {"my": "your", "me": "you", "myself": "yourself", "i": "you", "am": "are", "our": "your"}


def answer(name: str, wording: Wording, things: Sequence[Thing]) -> str:
    scene = wording.scene
    if name in ("look", "price") and things:
        selling = name == "price" and re.search(r"\b(?:my|me|sell|pay|get)\b", wording.text)
        return _sale_price(scene, things[0]) if selling else describe(scene, things[0])
    if name in ("look", "price", "wonder"):
        missed = "You see nothing special about that." if name == "look" else "You cannot be sure."
        return _scenery(wording) or f"{missed} {options(scene)}"
    return ANSWERS[name](scene)


def gesture(clause: Clause) -> str:
    """The player's own words, told back."""
    lead = clause.lead.split()
    third = re.fullmatch(r"\w+([^s]s|ed|ing)", clause.text.split()[0])
    words = [_YOURS.get(word, word) for word in clause.text.split()]
    if (third and "i" not in lead) or len(words) < 2:
        return "The moment passes."
    return f"You {' '.join(words).replace(' ,', ',')}. The moment passes."


def as_you_were(scene: Scene, declined: bool) -> str:
    return _join("As you like." * declined, options(scene))


def _scenery(wording: Wording) -> str:
    """The sentence of the descriptions that bears on the words, if one does."""
    here = wording.scene.view.place
    texts = (each.text for each in (here, *here.features, *wording.scene.people))
    lines = [line for text in texts for line in re.split(r"(?<=[.!?])\s+", text) if line]
    asked = wording.unknown or wording.text
    shares = (0.3 * any(word in line.lower() for word in asked.split()) for line in lines)
    near = [a + b for a, b in zip(similarities(asked, lines), shares, strict=True)]
    return lines[near.index(max(near))] if near and max(near) > 0.45 else ""


def _sale_price(c: Scene, item: Thing) -> str:
    sales = [
        c.situation.plan(Trade(how="sell", person=e.id, item=item.id)) for e in c.pools["trader"]
    ]
    said = (e.message if isinstance(e, Refusal) else could([e.label]) for e in sales)
    return _join(*said) or "Nobody here is buying."


def describe(c: Scene, thing: Thing) -> str:
    name = sentence(the(thing.name))
    if isinstance(thing, PersonView):
        return _join("" if thing.dead else thing.text, _state(c, thing))
    if isinstance(thing, FeatureView):
        return _join(thing.text or f"{name} is as it seems.", could(w.label for w in thing.ways))
    if isinstance(thing, ItemView):
        price = f"It costs {thing.price} caps." if thing.price else ""
        held = f"You have {thing.count}." if thing in c.pools["pack"] and thing.count > 1 else ""
        return _join(
            f"{sentence(thing.name)}: {thing.numbers}." * bool(thing.numbers),
            thing.text,
            price,
            held,
        )
    if isinstance(thing, RecipeView):
        return f"{name} takes {thing.parts}" + (f", at a {thing.bench}." if thing.bench else ".")
    if thing in c.view.clues:
        return thing.text
    if isinstance(thing, Route):
        return f"From here you can reach {_route(thing)}."
    return (
        place(c) if thing.id == c.view.place.id else f"{name} is further off, but you know the way."
    )


def _state(c: Scene, who: PersonView) -> str:
    name = sentence(the(who.name))
    if who.dead:
        return f"{name} is dead."
    if not who.hostile and who.hp == who.max_hp:
        return f"{name} seems {who.attitude}."
    facts = [f"{who.hp} of {who.max_hp} HP", who.weapon, who.range, *who.conditions]
    return f"{name} is {'hostile' if who.hostile else 'hurt'} ({', '.join(facts)})."


def place(c: Scene) -> str:
    lying = [_counted(each) for each in c.view.place.items] + [f"{c.view.place.caps} caps"] * bool(
        c.view.place.caps
    )
    return _join(
        c.view.place.text,
        people(c) if c.view.place.people else "",
        f"Lying here: {listed(lying)}." if lying else "",
        exits(c),
    )


def people(c: Scene) -> str:
    def noted(who: PersonView) -> str:
        note = "dead" if who.dead else f"hostile, {who.range}" if who.hostile else ""
        return the(who.name) + (f" ({note})" if note else "")

    return (
        f"You can see {listed(map(noted, c.view.place.people))}."
        if c.view.place.people
        else "You are alone."
    )


def exits(c: Scene) -> str:
    routes = listed(map(_route, c.view.place.exits), "or")
    return f"You can go to {routes}." if routes else "You see no way out."


def _route(route: Route) -> str:
    barred = f"barred by {listed(map(the, route.barred_by))}" if route.barred_by else ""
    notes = ", ".join(filter(None, [route.direction, barred])).replace("the something", "something")
    return the(route.name) + (f" ({notes})" if notes else "")


def inventory(c: Scene) -> str:
    goods = [_counted(each) + " (in use)" * each.in_use for each in c.view.sheet.inventory]
    return f"You are carrying: {listed([*goods, f'{c.view.sheet.caps} caps'])}."


def _counted(item: ItemView) -> str:
    return item.name + (f" x{item.count}" if item.count > 1 else "")


def health(c: Scene) -> str:
    me = c.view.sheet
    troubles = sentence(f"{listed(me.conditions)}.") if me.conditions else ""
    return _join(f"You have {me.hp} of {me.max_hp} hit points.", troubles)


def caps(c: Scene) -> str:
    return f"You have {c.view.sheet.caps} caps."


def xp(c: Scene) -> str:
    me = c.view.sheet
    return f"You are level {me.level}, with {me.xp} XP and {me.picks or 'no'} picks to spend."


def sheet(c: Scene) -> str:
    me = c.view.sheet
    stats, skills = (
        ", ".join(f"{name.replace('-', ' ')} {value}" for name, value in table.items())
        for table in (me.stats, me.skills)
    )
    return _join(
        f"You are {me.name}.", me.background, f"{sentence(stats)}.", f"Skills: {skills or 'none'}."
    )


def quests(c: Scene) -> str:
    unfinished = [f"{each.name}: {each.text}" for each in c.view.quests if each.status == "open"]
    return _join(*unfinished) or "Nobody is waiting on you just now."


def journal(c: Scene) -> str:
    clues = (f"{sentence(each.name)}: {each.text}" for each in c.view.clues)
    return _join(*clues, quests(c), "`/journal` has everyone you have met, and what they said.")


def prices(c: Scene) -> str:
    traders = [each for each in c.people if each.wares]
    lists = (
        sentence(
            f"{the(each.name)} sells {listed(f'{i.name} ({i.price} caps)' for i in each.wares)}."
        )
        for each in [each for each in traders if each.id in c.in_line] or traders
    )
    return _join(*lists, caps(c)) if traders else "Nobody here is selling anything."


def recipes(c: Scene) -> str:
    ready = could(with_odds(each) for each in c.view.options if each.group == "craft")
    known = listed(each.name for each in c.situation.recipes[:8])
    return ready or f"You lack the parts or the bench just now. Among your recipes are {known}."


def time(c: Scene) -> str:
    fight = c.view.fight
    turn = f"It is round {fight.round}; actions left: {fight.actions_left}." if fight else ""
    return _join(f"It is {c.view.clock}.", turn)


def odds(c: Scene) -> str:
    rolled = [each for each in c.view.options if each.chance]
    return could(map(with_odds, _bearing_on(c, rolled))) or "Nothing here calls for a roll."


def options(c: Scene) -> str:
    return could(map(with_odds, _bearing_on(c, c.view.options))) or "There is nothing left to do."


def hint(c: Scene) -> str:
    return _join(quests(c), options(c))


def _bearing_on(c: Scene, offers: Iterable[Option]) -> list[Option]:
    """Those about what the clause named, or else a few of different sorts."""
    offers = list(offers)
    apt = [each for each in offers if set(c.in_line) & set(map(str, dict(each.action).values()))]
    varied = sorted(offers, key=lambda o: [e for e in offers if e.group == o.group].index(o) // 2)
    return (apt or varied)[:SUGGESTIONS]


def with_odds(option: Option) -> str:
    return option.label + (f" (chance {option.chance})" if option.chance else "")


def could(labels: Iterable[str]) -> str:
    said = listed(map(lowered, labels), "or")
    return f"You could {said}." if said else ""


def lowered(label: str) -> str:
    return label[:1].lower() + label[1:]


def claim(c: Scene) -> str:
    return f"Saying so does not make it so. {options(c)}"


def undo(c: Scene) -> str:
    return "Type `/undo` to take back your last turn."


def idle(c: Scene) -> str:
    return f"Nothing comes of it. {options(c)}"


def _join(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


ANSWERS: dict[str, Callable[[Scene], str]] = {
    each.__name__: each
    for each in (
        odds, hint, options, prices, xp, health, caps, inventory, sheet, quests, recipes, exits,
        people, time, place, claim, idle, journal, undo,
    )
}  # fmt: skip
