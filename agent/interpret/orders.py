"""Reading one order: as an author's way, by its verb, or as words with no verb at all."""

from collections.abc import Callable

from agent.interpret import crafting, dealing, fighting, going, handling, searching, talking, ways
from agent.interpret.answers import describe
from agent.interpret.clause import Clause
from agent.interpret.grammar import SPEAKING
from agent.interpret.nouns import SORT
from agent.interpret.questions import look, subject
from agent.interpret.reading import Reading
from agent.interpret.stunts import stunt
from agent.interpret.words import CUES, DIRECTIONS, KIN, SENSES, VERBS, tokens
from rules.actions import Attack, Use
from rules.base import Refused
from rules.scene import Goods, Route, Waypoint


def _again(c: Clause) -> Reading | None:
    if c.left():
        return None
    if c.situation.last:
        return c.do([c.situation.last])
    return c.do(Attack(target=each.id) for each in c.listener(c.foes)[:1])


READERS: dict[str, Callable[[Clause], Reading | None]] = {
    **dict.fromkeys(("attack", "shoot", "stab", "punch", "aim", "throw"), fighting.attack),
    **dict.fromkeys(("go", "enter", "leave", "sneak", "flee"), going.go),
    **dict.fromkeys(("search", "salvage", "harvest", "forage", "scout"), searching.search),
    **dict.fromkeys(("use", "consume", "draw", "wear"), handling.use),
    **dict.fromkeys(("give", "plant"), dealing.give),
    **dict.fromkeys(SPEAKING, talking.talk),
    "charge": fighting.charge,
    "back": lambda c: fighting.step(c, "back") if c.foes else going.go(c),
    "cover": fighting.cover,
    "hide": fighting.hide,
    "wait": going.wait,
    "rest": going.rest,
    "look": look,
    "take": searching.take,
    "loot": searching.loot,
    "open": searching.open_up,
    "drop": handling.drop,
    "heal": handling.heal,
    "put": handling.put,
    "craft": crafting.craft,
    "repair": crafting.repair,
    "improve": crafting.improve,
    "buy": dealing.buy,
    "sell": dealing.sell,
    "trade": dealing.trade,
    "haggle": dealing.haggle,
    "steal": dealing.steal,
    "gamble": dealing.gamble,
    "again": _again,
}


def order(c: Clause) -> Reading | None:
    """What the clause tells the character to do, or None if that cannot be made out."""
    c = _reordered(c)
    if c.verb in SPEAKING or (c.speech() and not c.verb):
        way = None if c.speech() else ways.attempt(c.afresh(), [*c.place.features, *c.foes])
        return way or stunt(c.afresh()) or talking.talk(c)
    if _is_enquiry(c):
        return look(c.afresh(verb="look"))
    if way := ways.attempt(c.afresh()):
        return way
    if is_gesture(c):
        return talking.talk(c.afresh(verb="say")) if c.speech() else None
    first = _tried(c.afresh()) if c.verb else None
    if not (first and first.certain and first.kind == "act"):
        for sense in _senses(c):
            reading = _tried(c.afresh(verb=sense))
            if reading and reading.certain and reading.action:
                return reading
    return first or stunt(c.afresh()) or _verbless(c.afresh(verb=""))


def is_gesture(c: Clause) -> bool:
    gesture = CUES["gesture"].at(c.words, 0)
    return gesture is not None and len(gesture.span) >= len(c.verb_words)


def _tried(c: Clause) -> Reading | None:
    try:
        return READERS[c.verb](c)
    except Refused as refused:
        return c.refusal(refused)


def _senses(c: Clause) -> list[str]:
    said = [c.words[at] for at in sorted(c.verb_words)] or c.words
    found = SENSES.every(said, 0)
    return [each.label for each in found if len(each.span) == len(c.verb_words) or not c.verb]


def _is_enquiry(c: Clause) -> bool:
    """A word such as "exits" or "inventory", alone."""
    bare = c.afresh(verb="")
    asked = subject(bare)
    ordered = c.verb and (c.words[0].text in VERBS.words and asked and asked.span.start == 0)
    if not asked or (c.verb and (ordered or len(c.words) > 1)):
        return False
    return set(bare.left()) <= set(asked.span) and not talking.raises_topic(bare.afresh(verb=""))


def _reordered(c: Clause) -> Clause:
    """Put the verb that matters first, as in "use the bar to force the door"."""
    words = c.words
    tail = words[c.end + 1 :] if c.end < len(words) and words[c.end].text == "to" else []
    if tail and c.verb in ("use", "draw", "take") and (tail[0] in KIN or VERBS.at(tail, 0)):
        if c.verb == "use" or c.spot(c.pack):
            return c.afresh([*tail, *tokens("with"), *words[len(c.verb_words) : c.end]])
    if tail and c.verb == "go" and not c.spot([*c.place.exits, *c.situation.places]):
        if not any(each.label not in ("up", "down") for each in DIRECTIONS.within(words[: c.end])):
            approached = c.find([*c.people, *c.place.features])
            c.situation = c.situation._replace(recent=(*(t.id for t in approached), *c.recent))
            return c.afresh(tail)
    commas = [at for at, word in enumerate(words) if word.text == ","]
    if commas and words[0].text in ("with", "using"):
        main = [word for word in words[commas[0] + 1 :] if word.text not in ("i", "and")]
        return c.afresh([*main, *words[: commas[0]]])
    verbs = [each for each in VERBS.within(words[:4]) if each.label in ("shoot", "attack")]
    if verbs and not c.verb and c.foes:  # "two quick shots at the rat"
        start = verbs[0].span.start
        if words[start].forms & {"shot", "attack"} and words[0].text not in ("the", "a", "it"):
            if not c.spot(c.people, range(start)):
                return c.afresh([*words[start:], *words[:start]])
    return c


def _verbless(c: Clause) -> Reading | None:
    """A direction or a name alone, or words meant for whoever is listening."""
    first = c.words[0]
    if first.text == "again" or (first.text == "one" and c.says("more") and not c.left()):
        return _again(c)
    if DIRECTIONS.at(c.words, 0) or first.text in (
        "back",
        "to",
        "into",
        "out",
        "outside",
        "inside",
    ):
        return _tried(c.afresh(verb="go", spent=False))
    if CUES["greeting"].at(c.words, 0) and c.people:
        return talking.talk(c)
    if spoken := talking.overheard(c.afresh(verb="")):
        return spoken
    if first in CUES["article"] or c.spot(c.pack, [0]):
        made = c.spot(c.pack, c.after("from", "of")) and c.afresh(verb="craft", spent=False)
        if made and first.text in ("a", "an"):
            return _tried(made)
    if c.line.lower().rstrip(" .!").endswith("please") and not VERBS.at(c.words, 0):
        if (bought := _tried(c.afresh(verb="buy", spent=False))) and bought.certain:
            return bought if bought.action else None
    return _named_alone(c)


def _named_alone(c: Clause) -> Reading | None:
    mention = c.spot(c.everything())
    if not mention or mention.fit <= SORT or not set(c.left()) <= set(mention.span):
        return None
    thing = c.find(c.everything())[0]
    if isinstance(thing, Route | Waypoint) and thing.id != c.place.id:
        return _tried(c.afresh(verb="go", spent=False))
    if isinstance(thing, Goods) and thing.kind == "aid" and thing in c.pack:
        return c.ask([Use(item=thing.id)])
    return c.answer(describe(c, thing))
