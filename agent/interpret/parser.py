"""The built-in parser: from a line of ordinary English to its first step, with no model."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from agent.interpret import dealing, fighting, going, handling, questions, talking, ways
from agent.interpret.answers import caps, describe, health, options
from agent.interpret.clause import Clause
from agent.interpret.grammar import Grammar, Part
from agent.interpret.nouns import SORT, vocabulary
from agent.interpret.reading import Reading, Situation
from agent.interpret.words import CUES, DIRECTIONS, KIN, Word, corrected, terms, tokens
from agent.text import inert
from rules.actions import Attack, Move, Talk, Use
from rules.base import Refused
from rules.scene import Route

MAX_CLAUSES = 60
MAX_WORDS = 60  # in a clause; the rest is colour
SHORT = 3  # clauses; a longer line is a piece of prose, and most of it is not meant as orders

READERS: dict[str, Callable[[Clause], Reading | None]] = {
    **dict.fromkeys(("attack", "shoot", "stab", "punch", "aim", "throw"), fighting.attack),
    **dict.fromkeys(("go", "enter", "leave", "sneak", "flee"), going.go),
    **dict.fromkeys(("search", "salvage", "harvest", "forage", "scout"), handling.search),
    **dict.fromkeys(("use", "consume", "draw", "wear"), handling.use),
    **dict.fromkeys(("talk", "ask", "say", "persuade"), talking.talk),
    "charge": fighting.charge,
    "back": lambda c: fighting.step(c, "back") if c.foes else going.go(c),
    "cover": fighting.cover,
    "hide": fighting.hide,
    "wait": going.wait,
    "rest": going.rest,
    "look": questions.look,
    "take": handling.take,
    "loot": handling.loot,
    "drop": handling.drop,
    "heal": handling.heal,
    "put": handling.put,
    "open": handling.open_up,
    "craft": handling.craft,
    "repair": handling.repair,
    "improve": handling.improve,
    "buy": dealing.buy,
    "sell": dealing.sell,
    "trade": dealing.trade,
    "haggle": dealing.haggle,
    "give": dealing.give,
    "steal": dealing.steal,
    "gamble": dealing.gamble,
}


class Step(NamedTuple):
    """A clause and what came of it.

    deed:    an action, or a question back about one
    refusal: an order that cannot be carried out, so neither can those after it
    aside:   an answer, which gives way to any deed in the line
    colour:  a gesture or a piece of scene-setting
    puzzle:  an order that was not understood
    """

    role: Literal["deed", "refusal", "aside", "colour", "puzzle"]
    reading: Reading
    clause: Clause
    start: int


def parse(line: str, situation: Situation) -> Reading:
    line = inert(line)
    if chosen := _option(line, situation):
        return chosen
    steps = list(_steps(line, situation))
    for index, step in enumerate(steps):
        if step.role in ("deed", "refusal"):
            return _carry_out(steps, index, line)
    if asides := [step.reading for step in steps if step.role == "aside"]:
        replies = dict.fromkeys(each.reply for each in asides[-SHORT:])
        certain = all(step.reading.certain for step in steps)
        return asides[-1]._replace(reply=" ".join(replies), certain=certain)
    about = tuple(name for step in steps for name in step.clause.about)
    c = Clause([], line, situation)
    c.about += about
    return Reading(
        "unknown", reply=f"You are not sure how to go about that. {options(c)}", about=about
    )


def _option(line: str, situation: Situation) -> Reading | None:
    """An option's label, typed out."""
    for option in situation.view.options if "?" not in line and len(line) < 120 else ():
        if terms(line) in (terms(option.label), terms(option.label.partition("(")[0])):
            about = tuple(each for each in dict(option.action).values() if isinstance(each, str))
            return Reading("act", option.action, certain=True, about=about[:1])
    return None


def _steps(line: str, situation: Situation) -> Iterator[Step]:
    scene = Clause([], line, situation)
    things = scene.everything()
    choices = [way for each in (*scene.place.features, *scene.people) for way in each.ways]
    verbs = {word for way in choices for word in (*way.words, *ways.label_terms(way)[:1])}
    choices += [topic for each in scene.people for topic in each.topics]
    nouns = {word for each in things for word in vocabulary(each)}
    names = nouns.union(
        *(vocabulary(each) for each in situation.recipes),
        *((*ways.keywords(each), *ways.label_terms(each)) for each in choices),
    )
    player = set(terms(scene.view.sheet.name)) - nouns
    prose = {word for each in (scene.place, *things) for word in terms(each.text)}
    words = corrected(tokens(line), names | player, prose)
    for part in islice(Grammar(player, verbs, nouns).parts(words), MAX_CLAUSES):
        led = [word for word in words if part.start <= word.start < part.words[0].start]
        step = _step(part, led, line, situation)
        situation = situation._replace(recent=(*step.clause.about, *situation.recent))
        yield step


def _step(part: Part, led: Sequence[Word], line: str, situation: Situation) -> Step:
    def fresh(words: Sequence[Word] = part.words) -> Clause:
        return Clause(words[:MAX_WORDS], line, situation, led)

    c = fresh()
    try:
        if part.mood == "negation":
            return Step(
                "aside", Reading("answer", reply="You hold off.", certain=True), c, part.start
            )
        if part.mood != "order":
            spoken = part.mood == "question" and _put_to_someone(fresh())
            reading = spoken or questions.wonder(c)
        elif _is_boast(c):
            reply = f"Saying so does not make it so. {health(c)} {caps(c)}"
            return Step("aside", Reading("answer", reply=reply), c, part.start)
        else:
            c = fresh(_reordered(c))
            reading = _order(c, lambda: fresh(c.words))  # type: ignore[assignment]
    except Refused as refused:
        certain = not c.left() or refused.refusal.code == "not-carried" and bool(c.lacking())
        code = refused.refusal.code if part.mood == "order" else ""
        reading = Reading("answer", reply=refused.refusal.message, certain=certain, refused=code)
        return Step("refusal" if part.mood == "order" else "aside", reading, c, part.start)
    if reading:
        c.about[:] = reading.about
        return Step("aside" if reading.kind == "answer" else "deed", reading, c, part.start)
    c = fresh()
    gesture = CUES["gesture"].at(c.words, 0) or any(word in CUES["body"] for word in c.words[:4])
    idle = (
        gesture
        or not c.left(c.whole)
        or c.words[0] in CUES["article"]
        or c.words[0] in CUES["preposition"]
    )
    c.find([*c.people, *c.place.features, *c.place.items, *c.pack], c.whole)
    return Step(
        "colour" if idle else "puzzle",
        Reading("unknown", certain=bool(gesture) or not c.left()),
        c,
        part.start,
    )


def _is_boast(c: Clause) -> bool:
    claim = CUES["claim"].at(c.words, 0)
    if claim and len(claim.span) >= len(c.verb_words) and c.words[0].text not in ("winning",):
        return not c.speech()
    return (
        any(word.text in ("am", "is", "are") for word in c.led[-1:])
        and not (c.words[0].text.endswith("ing") or c.words[0].text == "off")
        and not c.view.talking_to
    )


def _reordered(c: Clause) -> list[Word]:
    """ "Use the bar to force the door" and "with the bar, force the door" as their plain form."""
    words = c.words
    tail = words[c.end + 1 :] if c.end < len(words) and words[c.end].text == "to" else []
    if (
        c.verb in ("use", "draw", "take")
        and tail
        and (tail[0] in KIN or Clause(tail, c.line, c.situation).verb)
    ):
        if c.verb == "use" or c.spot(c.pack):
            return [*tail, *tokens("with"), *words[len(c.verb_words) : c.end]]
    if (
        c.verb == "go"
        and tail
        and not c.spot([*c.place.exits, *c.situation.places])
        and not DIRECTIONS.within(words[: c.end])
    ):
        return tail
    if words[0].text in ("with", "using") and (
        commas := [i for i, w in enumerate(words) if w.text == ","]
    ):
        order = [word for word in words[commas[0] + 1 :] if word.text != "i"]
        return [*order, *words[: commas[0]]]
    return words


def _order(c: Clause, fresh: Callable[[], Clause]) -> Reading | None:
    gesture = CUES["gesture"].at(c.words, 0)
    if c.speech() and c.verb not in ("talk", "ask", "say", "persuade") and not gesture:
        if c.verb and c.words[0].text != '"':
            c.words = [word for word in c.words if word.text != '"']
            c.end = min(c.end, len(c.words))
    if c.speech() or c.verb in ("talk", "ask", "say", "persuade"):
        way = not c.speech() and ways.attempt(fresh(), c.place.features)
        return way or talking.talk(c)
    if way := ways.attempt(fresh()):
        return way
    if gesture and len(gesture.span) >= len(c.verb_words):
        return None
    if c.verb == "again" or (len(c.words) == 1 and c.words[0].text == "again"):
        return _again(c)
    if len(c.words) == 1 and c.words[0] in DIRECTIONS:
        return going.go(c)
    if c.verb and (reading := READERS[c.verb](c)):
        return reading
    return _verbless(fresh())


def _again(c: Clause) -> Reading | None:
    if c.left():
        return None
    if c.situation.last:
        return c.do([c.situation.last])
    return c.do(Attack(target=each.id) for each in c.listener(c.foes)[:1])


def _verbless(c: Clause) -> Reading | None:
    """A name or a direction alone, a verb that no reader took, or words meant for a listener."""
    first = c.words[0]
    if first.text in ("pick", "picks", "picking") and c.says("pocket"):
        c.used.add(0)
        return dealing.steal(c)
    if first.forms & {"leave", "put"} and c.spot(c.pack):
        return handling.drop(c)
    if first.forms & {"slip", "sneak"} and c.spot(c.pack):
        return dealing.give(c, "plant")
    if first.forms & {"pop", "jab", "hit", "stick", "slam"} and c.spot(
        [i for i in c.pack if i.kind == "aid"]
    ):
        c.used.add(0)
        return handling.use(c)
    if first.forms & {"smash", "bash", "hack", "break", "crush"} and c.spot(c.foes):
        c.used.add(0)
        return fighting.attack(c)
    if first.forms & {"pick"} and c.spot(c.place.items):
        c.used.add(0)
        return handling.take(c)
    if c.verb or first in KIN:
        owners = c.object(c.place.features, range(1, c.end))
        if first in KIN and owners and not c.left(range(1, len(c.words))):
            return c.ask(handling._attempts(owners))
        if len(c.words) > 1:
            return None
    c.used.clear()
    asked = questions.subject(c)
    if asked and not set(c.left()) - set(asked.span):
        return questions.look(c)
    if DIRECTIONS.at(c.words, 0) or first.text in (
        "back",
        "to",
        "out",
        "in",
        "into",
        "off",
        "inside",
        "outside",
    ):
        return going.go(c)
    mention = c.spot(c.everything())
    if mention and mention.fit > SORT and set(c.left()) <= set(mention.span):
        if c.view.talking_to and (spoken := _to_listener(c)):
            return spoken
        thing = c.find(c.everything())[0]
        if isinstance(thing, Route) or (thing in c.situation.places and thing.id != c.place.id):
            c.used.clear()
            return going.go(c)
        if thing in c.pack and thing.kind == "aid":  # type: ignore[attr-defined]
            return c.ask([Use(item=thing.id)])
        return c.answer(describe(c, thing))
    if CUES["greeting"].at(c.words, 0) and c.people:
        return talking.talk(c)
    return _to_listener(c) if c.view.talking_to else None


def _to_listener(c: Clause) -> Reading | None:
    """Words with no verb of speaking count only if they raise a topic."""
    c = Clause(c.words, c.line, c.situation)
    c.verb = ""
    c.used.clear()
    reading = talking.talk(c)
    raised = reading and isinstance(reading.action, Talk) and reading.action.topic
    addressed = c.says("you", "your")
    return reading if (raised and (len(c.left()) < 2 or addressed)) or addressed else None


def _put_to_someone(c: Clause) -> Reading | None:
    """A question is speech if it is plainly put to a person."""
    called = (
        c.people and c.situation.recent[:1] and c.line[: c.words[0].start].strip().endswith(",")
    )
    asked = questions.subject(c)
    if not (c.view.talking_to or called) or (c.says("i") and not c.says("you")):
        return None
    if asked and not c.says("you", "your") and not called:
        return None
    reading = _to_listener(c)
    return (
        reading
        if reading and (reading.kind == "answer" or isinstance(reading.action, Talk))
        else None
    )


def _carry_out(steps: list[Step], index: int, line: str) -> Reading:
    step = steps[index]
    if step.role == "refusal":
        later = [each.start for each in steps[index + 1 :] if each.role in ("deed", "refusal")]
        return step.reading._replace(rest=line[later[0] :] if later else "")
    reading, after = step.reading, index + 1
    for later in range(index + 1, len(steps)):
        if steps[later].role in ("deed", "refusal"):
            if not (merged := _merged(step, reading, steps[later])):
                break
            reading, after, step = merged, later + 1, steps[later]
    puzzles = [each for each in steps[:index] if each.role == "puzzle"]
    if puzzles and len(steps) <= SHORT and reading.action and any(p.clause.about for p in puzzles):
        return Reading(
            "ask",
            reply="You are not sure how to do the first part. "
            + step.clause.ask([reading.action]).reply,  # type: ignore[union-attr]
            choices=(step.clause.option(reading.action),),
        )
    pending = [
        each
        for each in steps[after:]
        if each.role in ("deed", "refusal") or (each.role == "puzzle" and each.clause.verb)
    ]
    rest = ", then ".join(
        filter(None, [reading.rest, line[pending[0].start :].strip() if pending else ""])
    )
    stop = steps.index(pending[0]) if pending else len(steps)
    certain = reading.certain and all(each.reading.certain for each in steps[:stop])
    about = dict.fromkeys(
        [*reading.about, *(n for each in steps[:index] for n in each.clause.about)]
    )
    return reading._replace(
        rest=rest if reading.kind == "act" else "", certain=certain, about=tuple(about)
    )


def _merged(step: Step, reading: Reading, later: Step) -> Reading | None:
    """Drawing, aiming and firing are one attack, however many clauses they take."""
    first, second = reading.action, later.reading.action
    if isinstance(first, Talk) and isinstance(second, Talk) and not first.topic:
        return later.reading if first.person == second.person else None
    if not isinstance(second, Attack):
        return None
    if isinstance(first, Use) and any(
        i.id == first.item and i.kind == "weapon" for i in step.clause.pack
    ):
        return later.reading._replace(action=second.model_copy(update={"weapon": first.item}))
    if isinstance(first, Attack) and step.clause.verb in ("aim", "charge"):
        kept = first.model_dump(exclude_defaults=True) | second.model_dump(exclude_defaults=True)
        return later.reading._replace(action=Attack(**kept))
    if isinstance(first, Move) and first.how == "closer" and not step.clause.view.fight:
        return later.reading
    return None
