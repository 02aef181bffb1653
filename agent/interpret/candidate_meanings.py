"""Everything that a clause could mean here: each phrasing with each thing, each topic and way."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from agent.interpret.clause_details import Wording
from agent.interpret.phrasings import INTENTS, Intent, Sort
from agent.language.similarity import similarities
from agent.language.tokens import keywords
from rules.actions import Talk
from rules.view import Choice, ItemView, PersonView, Thing

_GUESSES = 3  # things tried in a slot that the clause does not fill by name
_ANOTHER_NAME = 0.3  # at this likeness, an unknown word may be a name for something here
_NEAREST, _DESCRIBED = 14, 0.6
_ALWAYS = ("go", "look", "use", "heal", "attack", "ask", "gesture", "try-luck")
_MADE = re.compile(
    r"(?:\b(?:into|to make|make|build|craft|invent|fashion|together|up) (?:me |us )?|^)an? "
    r"(?P<name>\w+(?: \w+){0,2}?)(?= (?:from|out|with|using|at|by)\b|$)"
)


class Filler(NamedTuple):
    """What goes in a slot, and on what evidence."""

    value: object
    thing: Thing | None = None
    how: str = "fixed"  # or the feature that it earns: named, implied, guessed, missing
    fit: float = 0
    span: frozenset[int] = frozenset()
    likeness: float = 0
    outdone: bool = False  # the same words fit a likelier thing


class Candidate(NamedTuple):
    intent: Intent
    sort: Sort
    verb: str
    slots: dict[str, Filler]
    choice: Choice | None = None  # the author's label and words


def candidates(wording: Wording, *, exact: bool) -> Iterator[Candidate]:
    """With `exact`, nothing is guessed by meaning."""
    fillers: dict[str, list[Filler]] = {}
    likely = {*wording.verbs, "go"} if exact else _likely(wording)
    for intent in INTENTS.values():
        if intent.verb == "-" or intent.name not in likely:
            continue
        if intent.sort == "stunt" and (
            wording.clause.kind != "attempt" or wording.is_put_to_someone
        ):
            continue
        for slot in set(intent.fields.values()) - fillers.keys():
            fillers[slot] = _fillers(slot, wording, exact)
        for chosen in product(*(fillers[slot] for slot in intent.fields.values())):
            spans = [each.span for each in chosen if each.span]
            missing = [each.how == "missing" for each in chosen if each.how != "fixed"]
            if len(spans) == len(set(spans)) and (wording.lacking or not any(missing[1:])):
                slots = dict(zip(intent.fields, chosen, strict=True))
                yield Candidate(intent, intent.sort, intent.verb, slots)
    yield from _written(wording, exact)


def _likely(wording: Wording) -> set[str]:
    """The intents worth filling in: those with a verb in the clause, and the nearest in meaning."""
    nearest = sorted(INTENTS, key=lambda name: -sum(sum(m[name]) for m in wording.meanings))
    return {*wording.verbs, *wording.cues, *nearest[:_NEAREST], *_ALWAYS}


def _written(wording: Wording, exact: bool) -> Iterator[Candidate]:
    """The author's topics and ways, and any option whose action has no phrasing."""
    scene = wording.scene
    for owner, filler in zip(scene.owners, _from_pool(scene.owners, wording), strict=True):
        if isinstance(owner, PersonView):
            raised = (
                e for e in owner.subjects if set(wording.stems) & set(keywords(" ".join(e.words)))
            )
            paying = "pay" in wording.verbs or "caps" in scene.in_line
            for topic in (*owner.topics, *(() if paying else raised)):
                hows = ["pay"] if paying and "caps" in topic.terms else ["ask", "persuade", "pay"]
                for how in hows if topic.terms else ["ask"]:
                    slots = {"person": filler, "topic": Filler(topic.id), "how": Filler(how)}
                    talk = Talk.model_validate({name: e.value for name, e in slots.items()})
                    if how == "ask" or any(each.action == talk for each in scene.view.options):
                        yield Candidate(INTENTS[how], "topic", "talk", slots, topic)
        for way in (
            owner.ways if isinstance(owner, PersonView) or not wording.is_put_to_someone else ()
        ):
            slots = {"target": filler, "way": Filler(way.id)}
            sort: Sort = "spoken" if isinstance(owner, PersonView) else "deed"
            yield Candidate(_manner(way, wording, not exact), sort, "attempt", slots, way)
    phrased = {"attempt", *(each.verb for each in INTENTS.values())}
    for option in scene.view.options:
        if (verb := option.action.verb()) not in phrased:
            slots = {name: Filler(value) for name, value in option.action}
            label = Choice(id=option.command, label=option.label)
            yield Candidate(INTENTS["handle"], "spoken", verb, slots, label)


def _manner(way: Choice, wording: Wording, by_meaning: bool) -> Intent:
    """Of the intents that share a verb or a skill with a way, the one most like the clause."""
    akin = _akin(way)
    exact = [each for each in akin if len(wording.verbs.get(each.name, ())) == wording.longest > 0]
    if exact or not by_meaning:
        return (exact or akin)[0]
    return max(akin, key=lambda each: sum(sum(m[each.name]) for m in wording.meanings))


@lru_cache(maxsize=1_024)
def _akin(way: Choice) -> list[Intent]:
    own = {(each,) for each in (*keywords(way.label)[:1], *keywords(" ".join(way.words)))}
    skilled = [e for e in INTENTS.values() if way.task and e.fields.get("skill") == way.task]
    worded = [e for e in INTENTS.values() if e.verbs & own and e.sort != "idle"]
    return [*skilled, *worded] or [INTENTS["handle"]]


def _fillers(slot: str, wording: Wording, exact: bool) -> list[Filler]:
    """`{pool}` must be filled; `{pool?}` only if named; `{pool!}` must be named."""
    if not slot.startswith("{"):
        return [Filler(slot)]
    name, mark = slot.strip("{}?!"), slot[-2]
    if name not in wording.scene.pools:
        return _worded(name, wording)
    pool = wording.scene.pools[name]
    found = _from_pool(pool, wording)
    named = [each for each in found if each.how == "named"]
    if mark == "?":
        return [*named, Filler(None)]
    if mark == "!":
        return named
    if wording.unknown and not exact:
        names = [", ".join((each.name, *each.aliases[:4])) for each in pool]
        near = dict(zip(map(id, pool), similarities(wording.unknown, names), strict=True))
        for each in pool:  # "the pink one", of a rat described as pink
            if isinstance(each, PersonView) and set(keywords(wording.unknown)) & set(
                keywords(each.text)
            ):
                near[id(each)] = max(near[id(each)], _DESCRIBED)
        found = [each._replace(likeness=near[id(each.thing)]) for each in found]
        if name in ("foe", "anyone") and len(named) != 1:
            found = _singled_out(found)
    tied = len(named) > 1  # "the hairless rat"
    named = [each if tied else each._replace(likeness=0) for each in found if each.how == "named"]
    rest = [each for each in found if each.how != "named"]
    rest.sort(key=lambda each: -each.likeness - 0.2 * (each.how == "implied"))
    nearest = max((each.likeness for each in rest), default=0)
    missing = [Filler(wording.stranger, None, "missing", likeness=nearest)] * bool(
        wording.stranger and not named and (wording.absent or nearest < _ANOTHER_NAME)
    )
    return [*named, *rest[: 1 if named or exact else _GUESSES], *missing]


def _singled_out(people: list[Filler]) -> list[Filler]:
    """A nickname or a description outweighs being the nearest: "baldy", "the hairless rat"."""
    likest, *others = sorted(people, key=lambda each: -each.likeness) or [Filler(None)]
    if not others or likest.likeness < max(_ANOTHER_NAME, others[0].likeness + 0.05):
        return people
    chosen = likest._replace(how="named" if likest.span else "implied", outdone=False)
    return [
        chosen,
        *(e._replace(how="named" if e.span else "guessed", outdone=True) for e in others),
    ]


def _from_pool(pool: Sequence[Thing], wording: Wording) -> list[Filler]:
    found, likeliest = [], _likeliest(wording, pool)
    named = [m for each in pool if (m := wording.mention(each))]
    for thing in pool:
        if thing.id in wording.addressed:
            found.append(Filler(thing.id, thing, "named", 1))
        elif mention := wording.mention(thing):
            first = _likeliest(wording, [each.thing for each in named if each.span == mention.span])
            outdone = first is not None and first is not thing  # "the rat" is the nearest rat
            found.append(Filler(thing.id, thing, "named", mention.fit, mention.span, 0, outdone))
        else:
            found.append(Filler(thing.id, thing, "implied" if thing is likeliest else "guessed"))
    return found


def _likeliest(wording: Wording, pool: Sequence[Thing]) -> Thing | None:
    """Who or what is meant when none is singled out: the last spoken of, or the nearest foe."""
    scene, ids = wording.scene, {each.id: each for each in pool}
    recent = [ids[each] for each in scene.situation.recent[:3] if each in ids]
    if "other" in wording.words and recent:
        return next((each for each in pool if each is not recent[0]), None)
    foes = [
        each for each in pool if isinstance(each, PersonView) and each.hostile and not each.dead
    ]
    held = [each for each in pool if isinstance(each, ItemView) and each.in_use]
    weapons = all(isinstance(each, ItemView) and each.kind == "weapon" for each in pool)
    in_line = [each for each in pool if isinstance(each, PersonView) and each.id in scene.in_line]
    pointed = recent if foes or {"it", "that", "there"} & set(wording.words) else []
    spoken_to = [ids[each] for each in [scene.listener()] if each in ids]
    only = pool if len(pool) == 1 else []
    return next(iter([*in_line, *pointed, *foes, *spoken_to, *held * weapons, *only]), None)


def _worded(name: str, wording: Wording) -> list[Filler]:
    """Slots that take the player's own words."""
    words = wording.words
    if name == "words":
        return [Filler(wording.scene.as_typed(wording.clause.text)[:120])]
    if name == "aim":
        aim = re.search(r"\b(?:to|is|goal ,) (?:to )?(.+)", wording.scene.line)
        span = frozenset(wording.content if "goal" in wording.verbs else ())
        return [Filler(wording.scene.as_typed(aim[1] if aim else wording.scene.line), span=span)]
    if name == "gain":  # the most that could be won, and else nothing
        return [Filler("open"), Filler("nothing")]
    made = _MADE.search(wording.text)
    start = len(wording.text[: made.start("name")].split()) if made else 0
    span = frozenset(range(start, start + len(made["name"].split()))) if made else frozenset()
    if name == "made":
        return [Filler(made["name"], None, "named", 0.5, span)] if made else []
    named = [
        (m, m.thing)
        for m in wording.named
        if m.thing in wording.scene.pools["pack"] and not m.span & span
    ]
    parts: list[str] = []
    for mention, each in sorted(named, key=lambda pair: min(pair[0].span)):
        before = words[min(mention.span) - 1]
        parts += [each.id] * (int(before) if before in ("2", "3", "4") else 1)
    span = frozenset(n for m, _ in named for n in m.span)
    return [Filler(parts, None, "named", 1, span)] if parts else []
