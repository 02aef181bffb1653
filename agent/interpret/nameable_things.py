"""Everything that a player could name just now, in the pools that a phrasing's slots draw on."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property

from agent.interpret.parser_types import Situation
from agent.interpret.phrasings import SORTS, VOCABULARY, likelihoods
from agent.language.clauses import Names
from agent.language.tokens import SMALL, keywords, tokens
from rules.view import Choice, FeatureView, ItemView, PersonView, Route, Thing

_GUNS = ("small-guns", "energy-weapons", "big-guns")


class Scene:
    def __init__(self, situation: Situation) -> None:
        self.situation, self.view = situation, situation.view
        place, sheet = self.view.place, self.view.sheet
        everyone = list(_described(place.people))
        self.people = [each for each in everyone if isinstance(each, PersonView) and not each.dead]
        foes = [each for each in self.people if each.hostile]
        friends = [each for each in self.people if not each.hostile]
        pack = _items(sorted(sheet.inventory, key=lambda each: not each.in_use))
        weapons = [each for each in pack if each.kind == "weapon"]
        near = {each.id for each in place.exits}
        exits = [_also(e, e.direction or "", "back" if e.back else "onward") for e in place.exits]
        caps = [Thing(id="caps", name="caps", aliases=tuple(SORTS["caps"]))]
        self.owners: list[FeatureView | PersonView] = [*place.features, *self.people]
        self.needed = {item for each in self.owners for way in each.ways for item in way.needs}
        worded = {word for each in self.people for way in each.ways for word in way.words}
        self.needed |= {
            each.id for each in pack if each.name.split()[-1] in worded and each.kind == "stuff"
        }
        # What an author's way here calls for is used by that way, and a story item is only shown.
        spare = [each for each in pack if each.id not in self.needed]
        common = {each.id for each in situation.gear}
        self.pools: dict[str, Sequence[Thing]] = {
            "foe": foes,
            "anyone": [*foes, *friends, *(each for each in everyone if each not in self.people)],
            "friend": friends,
            "companion": [each for each in friends if each.companion],
            "trader": [each for each in friends if each.wares],
            "gambler": [each for each in friends if each.gambles],
            "body": [each for each in everyone if each not in self.people],
            "feature": place.features,
            "way-back": [e for e in exits if isinstance(e, Route) and e.back] or exits,
            "barred": [each for each in exits if isinstance(each, Route) and each.barred_by],
            "target": [*self.people, *place.features],
            "haunt": situation.haunts,
            "place": [*exits, *(each for each in situation.places if each.id not in near)],
            "pack": pack,
            "weapon": weapons,
            "gun": [each for each in weapons if each.task in _GUNS],
            "blade": [each for each in weapons if each.task == "melee"],
            "missile": [each for each in weapons if each.task == "throwing"],
            "armour": [each for each in pack if each.kind == "armour"],
            "trap": [each for each in spare if each.kind == "trap"],
            "chem": [each for each in pack if each.kind == "chem"],
            "aid": [each for each in (*pack, *_items(self.view.at_hand)) if each.kind == "aid"],
            "lying": [*_items(place.items), *caps * bool(place.caps)],
            "ware": _items(item for each in friends for item in each.wares),
            "goods": [*(each for each in spare if each.id in common), *caps],
            "proof": [*spare, *self.view.clues],
            "keepsake": [each for each in spare if each.id not in common],
            "lent": _items(item for each in friends for item in each.inventory),
            "recipe": situation.recipes,
            "skill": [Thing(id=name, name=name.replace("-", " ")) for name in situation.skills],
        }
        seen = ("anyone", "feature", "lying", "pack", "ware", "place")
        self.pools["thing"] = [*(e for pool in seen for e in self.pools[pool]), *self.view.clues]
        self.pools["stuff"] = [*self.pools["ware"], *pack]
        self.present = [*self.pools["thing"], *self.pools["aid"], *self.pools["lent"], *caps]
        self.typed = self.line = ""  # all that was typed, and the clauses of its first step
        self.likelihoods = cache(likelihoods)
        self.in_line: set[str] = set()  # the ids of what the line names, in any of its clauses

    @cached_property
    def names(self) -> Names:
        people = _words(self.people) | set(SORTS["address"] if self.people else ())
        own = set(tokens(self.view.sheet.name)) - people - SMALL
        return Names(own, people, _words(self.present), _words(self.pools["foe"]))

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The words that a slip of the fingers may have been meant for."""
        choices = [each for owner in self.owners for each in owner.ways]
        choices += [each for person in self.people for each in person.topics]
        written = " ".join(word for each in choices for word in (each.label, *each.words))
        written += " ".join(f" {each.text}" for each in (self.view.place, *self.owners))
        known = _words([*self.pools["skill"], *self.situation.recipes])
        return VOCABULARY.union(self.names.things, known, tokens(written))

    def as_typed(self, text: str) -> str:
        """Some of the line's words, with their capitals and apostrophes back."""
        typed = {" ".join(tokens(word)): word for word in re.findall(r"[\w'\u2019]+", self.typed)}
        return " ".join(typed.get(word, word) for word in text.split()).replace(" ,", ",")

    def price_of(self, way: Choice) -> list[str]:
        """The caps that a way or a topic costs."""
        labels = (each.label for each in self.view.options if each.label.startswith(way.label))
        return re.findall(r"(\d+) caps", " ".join((*labels, way.terms)))

    def topics(self, owner: Thing) -> list[Choice]:
        """With small talk, where someone elsewhere may be "the almoner" as well as Goodge."""
        if not isinstance(owner, PersonView) or self.view.fight:
            return []
        aliases = {each.id: each.aliases for each in self.situation.cast}
        called = ((each, (*each.words, *aliases.get(each.id, ()))) for each in owner.subjects)
        return [*owner.topics, *(e.model_copy(update={"words": words}) for e, words in called)]

    def description(self, thing: Thing) -> str:
        """Its own, or for a way out, what the description of this place says of it."""
        if not isinstance(thing, Route):
            return thing.text
        marks = set(keywords(f"{thing.name} {thing.direction or ''}"))
        parts = re.split(r"[.;]|, and", self.view.place.text)
        return " ".join(each for each in parts if marks.intersection(keywords(each)))

    def listener(self) -> str:
        """Whoever is being talked to, or else the only person here who could be."""
        able = [each.id for each in self.people if each.topics or each.nature == "person"]
        others = [e.id for e in self.people if e.id in able and not e.companion] or able
        return self.view.talking_to or (others[0] if len(others) == 1 else "")


def _words(things: Iterable[Thing]) -> set[str]:
    return set(tokens(" ".join(n for each in things for n in (each.name, *each.aliases)))) - SMALL


def _also(thing: PersonView | Route | ItemView, *sorts: str, but: Collection[str] = ()) -> Thing:
    """With the words for its sort among its aliases: any hostile is "the enemy"."""
    extra = [word for sort in sorts for word in SORTS.get(sort, ()) if word not in but]
    return thing.model_copy(update={"aliases": (*thing.aliases, *extra)})


def _described(people: Sequence[PersonView]) -> Iterator[Thing]:
    taken, nearest = _words(people), next((e for e in people if e.hostile and not e.dead), None)
    for each in people:
        sorts = {"hostile": each.hostile, "nearest": each is nearest, "hurt": each.hp < each.max_hp}
        yield _also(each, *filter(sorts.get, sorts), each.pronoun, but=taken)


def _items(stacks: Iterable[ItemView]) -> list[ItemView]:
    kinds = {each.id: each for each in reversed(list(stacks))}.values()
    named = (
        _also(e, e.kind, ("gun" if e.task in _GUNS else e.task or "") * (e.kind == "weapon"))
        for e in kinds
    )
    return [each for each in named if isinstance(each, ItemView)][::-1]
