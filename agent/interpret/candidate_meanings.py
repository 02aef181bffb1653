"""Everything that a clause could mean here: each phrasing with each thing, each topic and way."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from agent.interpret.clause_verb_and_objects import Wording
from agent.interpret.phrasings import INTENTS, Intent, Sort
from agent.language.similarity import echoes
from agent.language.tokens import keywords
from rules.view import Choice, ItemView, PersonView, Route, Thing

_GUESSES = 4  # things tried in a slot that the clause does not fill by name
_UNLIKELY = 0.004  # an intent less likely than this is not tried, unless its verb is there
_ALWAYS = ("go", "look", "attack", "ask", "gesture", "comment", "wonder", "try-luck")
_TRYING = ("attempt", "permission", "speech")
_ASKING = (("ask", "ask", ""), ("persuade", "press", "persuading"), ("pay", "pay", "caps"))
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
    outdone: bool = False  # the same words fit a likelier thing
    described: bool = False  # an unknown word is in its description
    lead: float = 0  # by that and by likeness to its names, over the best other in the pool


class Candidate(NamedTuple):
    intent: Intent
    sort: Sort
    verb: str
    slots: dict[str, Filler]
    choice: Choice | None = None  # the author's label and words


def candidates(wording: Wording, *, exact: bool) -> Iterator[Candidate]:
    """With `exact`, nothing is guessed by meaning."""
    fillers, kind = dict[str, list[Filler]](), wording.clause.kind
    likely = {*wording.verbs, "go"} if exact else _likely(wording)
    for intent in INTENTS.values():
        if intent.verb == "-" or intent.name not in likely:
            continue
        if intent.sort == "stunt" and kind not in _TRYING:
            continue
        if intent.fields.get("how") == "steal" and kind == "speech":  # "turn out your pockets"
            continue
        for slot in set(intent.fields.values()) - fillers.keys():
            fillers[slot] = _fillers(slot, wording, exact)
        for chosen in product(*(fillers[slot] for slot in intent.fields.values())):
            spans = [each.span for each in chosen if each.span]
            missing = [each.how == "missing" for each in chosen if each.how != "fixed"]
            if len(spans) == len(set(spans)) and (wording.lacking or not any(missing[1:])):
                slots = dict(zip(intent.fields, chosen, strict=True))
                yield Candidate(intent, intent.sort, intent.verb, slots)
    yield from _written(wording)


def _likely(wording: Wording) -> set[str]:
    likely = (e.name for e in INTENTS.values() if wording.intents.get(e.like, 0) > _UNLIKELY)
    return {*wording.verbs, *wording.cues, *likely, *_ALWAYS}


def _written(wording: Wording) -> Iterator[Candidate]:
    """The author's topics and ways, and any option whose action has no phrasing."""
    scene = wording.scene
    is_look = "look" in wording.verbs and wording.naming and not wording.unplaced  # and no more
    for owner, filler in zip(scene.owners, _from_pool(scene.owners, wording), strict=True):
        for topic in scene.topics(owner):
            for how, intent, term in _ASKING:
                if term in topic.terms:
                    slots = {"person": filler, "topic": Filler(topic.id), "how": Filler(how)}
                    yield Candidate(INTENTS[intent], "topic", "talk", slots, topic)
        for way in owner.ways if filler.span or not is_look else ():
            slots = {"target": filler, "way": Filler(way.id)}
            sort: Sort = "spoken" if isinstance(owner, PersonView) else "deed"
            yield Candidate(INTENTS["handle"], sort, "attempt", slots, way)
    phrased = {"attempt", *(each.verb for each in INTENTS.values())}
    for option in scene.view.options:
        if (verb := option.action.verb()) not in phrased:
            slots = {name: Filler(value) for name, value in option.action}
            label = Choice(id=option.command, label=option.label)
            yield Candidate(INTENTS["handle"], "spoken", verb, slots, label)


def _fillers(slot: str, wording: Wording, exact: bool) -> list[Filler]:
    """`{pool}` must be filled; `{pool?}` only if named; `{pool!}` must be named."""
    if not slot.startswith("{"):
        return [Filler(slot)]
    name, mark, scene = slot.strip("{}?!"), slot[-2], wording.scene
    if name not in scene.pools:
        return _worded(name, wording)
    found = _from_pool(scene.pools[name], wording)
    found = found if exact or mark in "?!" else _likened(found, wording)
    named = [each for each in found if each.how == "named"]
    if mark in "?!":
        nearby = [e for e in found if e.value in scene.in_line and not (named or exact)]
        return [*named, *nearby, *[Filler(None)] * (mark == "?")]
    rest = [each for each in found if each.how != "named"]
    rest.sort(key=lambda e: -e.lead - 0.2 * (e.how == "implied") - (e.value in scene.in_line))
    missing = [Filler(wording.stranger, how="missing")]
    kept = rest[: 1 if exact else _GUESSES - 2 * bool(named)]
    return [*named, *kept, *missing * bool(wording.stranger and not named)]


def _likened(pool: list[Filler], wording: Wording) -> list[Filler]:
    """A word that names nothing may be a nickname or a description: "baldy", "the pink one"."""
    said, found, marks = set(keywords(f"{wording.scene.line} {wording.unknown}")), [], []
    said -= {wording.stems[n] for n in (0, *wording.naming)}
    for each in pool:
        assert each.thing
        names = ", ".join((each.thing.name, *each.thing.aliases[:3]))
        near = echoes(wording.text, names) if wording.unplaced else []
        described = not said.isdisjoint(keywords(wording.scene.description(each.thing)))
        marks.append(max((near[n] for n in wording.unplaced), default=0) + 0.3 * described)
        found.append(each._replace(described=described))
    best, second, *_ = *sorted(marks, reverse=True), 0.3, 0.3
    leads = (mark - (second if mark == best else best) for mark in marks)
    return [each._replace(lead=lead) for each, lead in zip(found, leads, strict=True)]


def _from_pool(pool: Sequence[Thing], wording: Wording) -> list[Filler]:
    found, likeliest = [], _likeliest(wording, pool)
    named = [m for each in pool if (m := wording.mention(each))]
    for thing in pool:
        if thing.id in wording.addressed:
            found.append(Filler(thing.id, thing, "named", 1))
        elif mention := next((each for each in named if each.thing is thing), None):
            first = _likeliest(wording, [each.thing for each in named if each.span == mention.span])
            outdone = first is not None and first is not thing  # "the rat" is the nearest rat
            found.append(Filler(thing.id, thing, "named", mention.fit, mention.span, outdone))
        else:
            found.append(Filler(thing.id, thing, "implied" if thing is likeliest else "guessed"))
    return found


def _likeliest(wording: Wording, pool: Sequence[Thing]) -> Thing | None:
    """Who or what is meant when none is singled out: the last spoken of, or the nearest foe."""
    scene, ids = wording.scene, {each.id: each for each in pool}
    recent = [ids[each] for each in scene.situation.recent[:3] if each in ids]
    if "other" in wording.words and recent:
        return next((each for each in pool if each is not recent[0]), None)
    foes = [each for each in pool if each in scene.pools["foe"]]
    held = [each for each in pool if isinstance(each, ItemView) and each.in_use]
    weapons = all(isinstance(each, ItemView) and each.kind == "weapon" for each in pool)
    pointing = {"it", "that", "there", "them", "one", "some"} & set(wording.words)
    in_line = [e for e in pool if e.id in scene.in_line and (pointing or isinstance(e, PersonView))]
    living = [each for each in recent if not getattr(each, "dead", False)]
    pointed = living if foes else recent * bool(pointing)
    spoken_to = [ids[each] for each in [scene.listener()] if each in ids]
    doors = [e.name for e in scene.view.place.features if e.id in scene.situation.recent[:1]]
    opened = [e for e in pool if isinstance(e, Route) and e.name.lower() in "".join(doors).lower()]
    is_vague = not (wording.unplaced or {"out", "up", "down", "off"} & set(wording.words))
    onward = [e for e in pool if is_vague and isinstance(e, Route) and not e.back]  # "keep going"
    only = [each[0] for each in (onward, pool) if len(each) == 1]
    likeliest = [*in_line, *pointed, *foes, *spoken_to, *opened, *held * weapons, *only]
    return next(iter(likeliest), None)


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
