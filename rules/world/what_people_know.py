"""What a person knows, the terms on which they tell it, and which of it a question is about."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from rules.adventure_format import Clue, Faction, Feature, Person, Place, Topic
from rules.base_types import Named, slug
from rules.catalogue import Item
from rules.character import Character
from rules.state import State
from rules.world.evaluate_requirements import holds, is_seen
from rules.world.inventory import count
from rules.world.name_matching import listed, words

Phrase = frozenset[str]
_SUBJECTS = (Person, Place, Feature, Item, Clue, Faction)
# Words that say nothing of a subject.
_EMPTY = words(
    "ask asks tell show confront about what when where which whether with they them their there "
    "your have does from will would could should were been into some else know think like just "
    "only very really nothing somebody someone anybody anyone without because "
    "says said then than anything something"
)


def topics(state: State, who: Character, person: Person) -> list[Topic]:
    """Those that can be raised. One that yields only to evidence is unseen without any."""

    def is_hidden(topic: Topic) -> bool:
        unhinted = not (topic.price or topic.task or topic.freely or topic.refuses)
        return unhinted and not (is_open_to(state, who, topic) or asked(state, person, topic))

    return [t for t in person.topics.values() if holds(state, who, t.when) and not is_hidden(t)]


def asked(state: State, person: Person, topic: Topic) -> bool:
    return bool(state.mark(f"asked/{person.id}/{topic.id}"))


def said_so_far(state: State, person: Person) -> tuple[str, ...]:
    return tuple(topic.says for topic in person.topics.values() if asked(state, person, topic))


def story_of(person: Person, body: Character) -> str:
    """A liar's cover story and tell, or the truth once it is out."""
    if not (secret := person.secret):
        return ""
    return secret.truth if body.unmasked else f"{secret.cover} {secret.tell}"


def held(state: State, who: Character, evidence: Iterable[str]) -> list[str]:
    """Those of some clues and items that are known or carried."""
    names = dict.fromkeys(evidence)
    return [name for name in names if name in state.game.clues or count(who.pack, name)]


def is_open_to(state: State, who: Character, topic: Topic) -> bool:
    """Whether it is told for the asking, with no payment and no roll."""
    if not (topic.price or topic.task or topic.shown or topic.freely):
        return True
    return bool(held(state, who, topic.shown) or (topic.freely and holds(state, who, topic.freely)))


def terms(state: State, who: Character, topic: Topic) -> str:
    """What it would take, as far as the player can tell."""
    if is_open_to(state, who, topic):
        return ""
    known = [f"{topic.price} caps" if topic.price else "", "persuading" if topic.task else ""]
    return listed(filter(None, known), "or") or ("proof" if topic.shown else "a better reason")


def remark_on(person: Person, subject: str) -> str:
    """What they say of the thing with this id, if anything."""
    return next((text for key, text in person.about.items() if subject in _subjects(key)), "")


def subjects(state: State, who: Character, person: Person) -> Iterator[tuple[str, list[str]]]:
    """An id and some names for each remark, leaving out all that the player has not come across."""
    for key in person.about:
        names: dict[str, str] = {}
        for subject in _subjects(key):
            thing = next(_things(state, subject), None)
            if not thing or _is_known(state, who, thing):
                names[subject] = thing.name if thing else subject.replace("-", " ")
        if handle := next((each for each in names if each not in person.topics), None):
            yield handle, list(names.values())


def _is_known(state: State, who: Character, thing: Named) -> bool:
    if isinstance(thing, Clue | Item | Faction):
        return bool(held(state, who, [thing.id])) or thing.id in state.game.factions
    if isinstance(thing, Feature) and not is_seen(state, thing):
        return False
    body = state.find(Character, thing.id)
    place = body.place if body else thing.place if isinstance(thing, Feature) else thing.id
    return bool(body and body.met) or bool(place and state.site(place).visited is not None)


def _things(state: State, subject: str) -> Iterator[Named]:
    found: Iterator[Named | None] = (state.find(kind, subject) for kind in _SUBJECTS)
    return filter(None, found)


def nearest(state: State, who: Character, person: Person, question: str) -> Topic | str | None:
    """The topic or remark that shares the most telling words with a question, if any does."""
    entries: list[tuple[Topic | str, dict[Phrase, float]]] = [
        (topic, _topic_phrases(topic)) for topic in topics(state, who, person)
    ]
    for topic, phrases in entries:
        if isinstance(topic, Topic) and is_open_to(state, who, topic):
            phrases.update(_telling(topic.says, 0.2) | phrases)
    for key, text in person.about.items():
        if phrases := dict(_phrases(state, key)):
            entries.append((text, _telling(text, 0.2) | phrases))
    said, own_name = _singular(question), _singular(" ".join((person.name, *person.aliases)))
    # "I'm sorry for your loss. Did you bake?" is about baking.
    gist = _singular(" ".join(re.findall(r"[^.!?]*\?", question))) or said
    shared = Counter(phrase for _, phrases in entries for phrase in phrases)

    def weight(phrase: Phrase) -> float:
        """Their own name is more often a form of address than a subject."""
        return (0.2 if phrase <= own_name else 1 if phrase <= gist else 0.3) / shared[phrase]

    def fit(entry: tuple[Topic | str, dict[Phrase, float]]) -> float:
        found, phrases = entry
        matched = [each for each in phrases if each and each <= said]
        longest = [each for each in matched if not any(each < other for other in matched)]
        scores = (phrases[each] * len(each) * weight(each) for each in longest)
        repeated = isinstance(found, Topic) and asked(state, person, found)
        return sum(scores) * (0.7 if repeated else 1)

    best = max(entries, key=fit, default=None)
    return best[0] if best and fit(best) >= 0.25 else None


def _topic_phrases(topic: Topic) -> dict[Phrase, float]:
    phrases = _telling(topic.label, 0.6) | {_singular(each): 1 for each in topic.words}
    return phrases | {_singular(topic.id): 1.5}


def _telling(text: str, weight: float) -> dict[Phrase, float]:
    """A long word is seldom shared by chance, so it counts for more."""
    telling = (word for word in sorted(words(text) - _EMPTY) if len(word) > 3)
    return {_singular(word): weight * (1.5 if len(word) > 6 else 1) for word in telling}


def _phrases(state: State, key: str) -> Iterator[tuple[Phrase, float]]:
    for subject in _subjects(key):
        if state.find(Clue, subject) and subject not in state.game.clues:
            continue  # what they would say assumes that the player has found it
        for thing in _things(state, subject):
            yield from ((_singular(alias), 1.0) for alias in (*thing.aliases, thing.name))
        yield _singular(subject), 1.4


def _subjects(key: str) -> list[str]:
    return [slug(each) for each in key.split(",")]


def _singular(text: str) -> Phrase:
    return frozenset(word.removesuffix("s") if len(word) > 3 else word for word in words(text))
