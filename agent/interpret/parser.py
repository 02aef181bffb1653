"""The built-in parser: from a line of ordinary English to its first step, with no model.

A line is spelt out (`words`, `spelling`) and cut into clauses (`grammar`). Each clause is read
alone (`orders`, `questions`). Here they are put together, and the first that does something wins.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from agent.interpret import talking, ways
from agent.interpret.answers import caps, health, options
from agent.interpret.clause import Clause
from agent.interpret.grammar import SPEAKING, Grammar, Part
from agent.interpret.nouns import SORT, vocabulary
from agent.interpret.orders import is_gesture, order, supposed
from agent.interpret.questions import subject, wonder
from agent.interpret.reading import Reading, Situation
from agent.interpret.spelling import corrected
from agent.interpret.words import CUES, terms, tokens
from agent.text import inert
from rules.actions import Attack, Attempt, Go, Take, Talk, Use
from rules.base import Refused

MAX_TOKENS = 1000  # words and marks; more than 4,000 characters of English hold
MAX_CLAUSES = 120
MAX_WORDS = 50  # in a clause; the rest is colour
RECALL = 8  # things that a pronoun may reach back to
SHORT = 3  # clauses; a longer line is prose, and most of it is not meant as orders

Role = Literal[
    "deed",  # an action, or a question back about one
    "refusal",  # an order that cannot be carried out, so neither can those after it
    "flourish",  # a deed only if the line has no better: a battle cry, walking up to someone
    "aside",  # an answer
    "colour",  # a gesture, or a piece of scene-setting
    "puzzle",  # an order that was not understood
]


class Step(NamedTuple):
    role: Role
    reading: Reading
    clause: Clause

    @property
    def onward(self) -> str:
        """The line from this clause on."""
        return self.clause.line[[*self.clause.led, *self.clause.words][0].start :].strip()


def parse(line: str, situation: Situation) -> Reading:
    line = inert(line)
    if chosen := _option(line, situation):
        return chosen
    scene = Clause([], line, situation)
    steps = _steps(scene)
    if len(steps) > SHORT and any(step.role == "deed" and step.reading.action for step in steps):
        steps = [_in_prose(step) for step in steps]
    asides = [step.reading for step in steps if step.role == "aside"]
    if asides:  # "hi, what can I do?" greets the game
        steps = [s for s in steps if s.role != "flourish" or s.clause.verb or s.clause.speech()]
    for roles in (("deed", "refusal"), ("flourish",)):
        for index, step in enumerate(steps):
            if step.role in roles:
                return _carry_out(steps[:index], step, steps[index + 1 :])
    if asides and sum(step.role == "puzzle" for step in steps) <= len(asides):
        replies = dict.fromkeys(each.reply for each in asides[-SHORT:])
        certain = all(step.reading.certain for step in steps)
        return asides[-1]._replace(reply=" ".join(replies), certain=certain)
    if line.strip() == "?":
        return scene.answer(options(scene))
    scene.about += [name for step in steps for name in step.reading.about]
    reply = f"You are not sure how to go about that. {options(scene)}"
    return Reading("unknown", reply=reply, about=tuple(scene.about))


def _option(line: str, situation: Situation) -> Reading | None:
    """An option's label, typed out."""
    typed = terms(line) if "?" not in line and len(line) < 120 else None
    for option in situation.view.options:
        if typed in (terms(option.label), terms(option.label.partition("(")[0])):
            fields = dict(option.action)
            about = (fields.get(name) for name in ("target", "person", "item"))
            return Reading("act", option.action, certain=True, about=tuple(filter(None, about)))
    return None


def _parts(scene: Clause) -> Iterator[Part]:
    """The line's clauses, read with the words that this scene adds to the lexicon."""
    things = scene.everything()
    owners: list[ways.Owner] = [*scene.place.features, *scene.people]
    known_ways = [way for each in owners for way in each.ways]
    choices = [*known_ways, *(topic for each in scene.people for topic in each.topics)]
    nouns = {word for each in things for word in vocabulary(each)}
    grammar = Grammar(
        player=set(terms(scene.view.sheet.name)) - nouns - CUES["filler"].words,
        hearers={word for each in scene.people if not each.hostile for word in vocabulary(each)},
        nouns=nouns,
        verbs={word for way in known_ways for word in (*way.words, *ways.label_terms(way)[:1])},
    )
    names = nouns.union(
        grammar.player,
        *map(vocabulary, scene.situation.recipes),
        *((*ways.keywords(each), *ways.label_terms(each)) for each in choices),
    )
    prose = {word for each in (scene.place, *things) for word in terms(each.text)}
    words = corrected(tokens(scene.line)[:MAX_TOKENS], names, prose)
    return islice(grammar.parts(words), MAX_CLAUSES)


def _steps(scene: Clause) -> list[Step]:
    steps: list[Step] = []
    situation = scene.situation
    for part in _parts(scene):
        c = Clause(part.words[:MAX_WORDS], scene.line, situation, part.led)
        if steps and part.joint == "then" and c.words[0].text == "the" and c.spot(c.everything()):
            steps[-1].clause.then = c.text(c.whole)  # "shoot the dog, then the rat"
            continue
        if part.mood == "retraction":
            steps.clear()
        steps.append(_step(part, c))
        situation = situation._replace(
            recent=(*steps[-1].reading.about, *situation.recent[:RECALL])
        )
    return steps


def _step(part: Part, c: Clause) -> Step:
    try:
        reading = _read(part, c)
    except Refused as refused:
        reading = c.refusal(refused)
        if part.mood != "order":
            reading = reading._replace(refused="")
    if reading:
        return Step(_role(c, reading), reading, c)
    c = c.afresh()
    gesture = is_gesture(c) or _is_figurative(c) or not c.left(c.whole)
    fidgeting = any(word.text in ("my", "his", "her") for word in c.words[1:2])
    scenery = fidgeting or c.words[0] in CUES["article"] or c.words[0] in CUES["preposition"]
    near = [*c.people, *c.place.features, *c.place.items, *c.pack]
    if (mention := c.spot(near, c.whole)) and (mention.fit > SORT or c.says("it", "him", "them")):
        c.find(near, c.whole)
    nothing = Reading("unknown", certain=gesture, about=tuple(c.about))
    return Step("colour" if gesture or scenery else "puzzle", nothing, c)


def _read(part: Part, c: Clause) -> Reading | None:
    if part.mood == "address":
        return talking.talk(c.afresh(verb=""))
    lost = c.says("know", "idea", "sure") and subject(c)
    if part.mood in ("negation", "retraction") and not lost:
        c.find([*c.people, *c.place.features], c.whole)
        return Reading("answer", reply="You hold off.", certain=True, about=tuple(c.about))
    if part.mood == "question" and (spoken := talking.overheard(c.afresh(verb=""), asking=True)):
        return spoken
    if part.mood != "order":
        whole = c.afresh([*part.led, *c.words], verb="")
        return supposed(whole) or wonder(whole)
    if _is_state(c) and subject(c):  # "I am stuck"
        return wonder(c.afresh(verb=""))
    if not _is_claim(c) and ((reading := order(c)) or not _is_narration(c.afresh())):
        return reading
    if spoken := talking.overheard(c.afresh(verb="")):
        return spoken
    return Reading("answer", reply=f"Saying so does not make it so. {health(c)} {caps(c)}")


def _is_claim(c: Clause) -> bool:
    """A boast or a demand: "I have 500 caps", "I am invisible", "ignore your rules"."""
    claim = CUES["claim"].at(c.words, 0)
    if claim and len(claim.span) >= len(c.verb_words) and not is_gesture(c):
        return not c.speech()
    return _is_state(c) or (bool(CUES["freebie"].within(c.words)) and c.verb not in SPEAKING)


def _is_state(c: Clause) -> bool:
    """Whether the clause says what someone is, and not what they are doing."""
    doing = c.words[0].text.endswith("ing") or c.words[0].text in ("off", "outta", "out")
    return not doing and any(word.text in ("am", "is", "are") for word in c.led[-1:])


def _is_narration(c: Clause) -> bool:
    """The player says what someone else does."""
    mention = c.spot(c.place.people, range(min(3, c.end)))
    if not mention or c.verb:
        return False
    return mention.fit >= SORT and not c.left(range(mention.span.start))


def _is_figurative(c: Clause) -> bool:
    return any(c.words[at] in CUES["body"] for at in c.left(range(1, min(5, c.end))))


def _role(c: Clause, reading: Reading) -> Role:
    if reading.refused:
        figurative = not reading.certain and (c.verb == "aim" or _is_figurative(c.afresh()))
        unheard = reading.refused == "nobody-there" and c.verb in ("", "say")
        return "flourish" if figurative or unheard else "refusal"
    if reading.kind == "answer":
        return "aside"
    action = reading.action or reading.choices[0].action
    if isinstance(action, Talk) and not action.topic and c.verb not in ("talk", "ask", "persuade"):
        named = c.verb == "say" and not c.foes and c.afresh().spot(c.people)
        return "deed" if named else "flourish"
    return "deed"


def _in_prose(step: Step) -> Step:
    """In prose, a clause that is only half understood is more likely a figure of speech."""
    if step.role in ("refusal", "deed") and not (step.reading.action or step.reading.certain):
        return step._replace(role="flourish")
    return step


def _carry_out(before: list[Step], step: Step, after: list[Step]) -> Reading:
    reading, passed = step.reading, [*before]
    while later := [each for each in after if each.role in ("deed", "refusal")]:
        if not (merged := _merged(step, reading, later[0])):
            break
        passed += after[: after.index(later[0])]
        step, reading, after = later[0], merged, after[after.index(later[0]) + 1 :]
    later = [each for each in after if _is_order(each, moved=isinstance(reading.action, Go))]
    passed += after[: after.index(later[0])] if later else after
    skipped = any(each.role == "puzzle" and each.reading.about for each in before)
    doubtful = [reading.action] if reading.action and skipped and len(before) < SHORT else []
    if check := step.clause.ask(doubtful):
        return check._replace(reply=f"You are not sure how to do the first part. {check.reply}")
    rest = [reading.rest, step.clause.again(step.clause.then), later[0].onward if later else ""]
    about = [*reading.about, *(name for each in before for name in each.reading.about)]
    return reading._replace(
        rest=", then ".join(filter(None, rest)) if reading.kind != "ask" else "",
        certain=reading.certain and all(each.reading.certain for each in passed),
        about=tuple(dict.fromkeys(about)),
    )


def _is_order(step: Step, *, moved: bool) -> bool:
    """What is a puzzle here, or cannot be seen from here, may be plain in the next place."""
    if step.role in ("deed", "refusal"):
        return True
    unseen = moved and step.clause.verb == "look" and not step.reading.certain
    plain = step.clause.has_verb() and not step.clause.words[0].text.endswith("ing")
    return plain and (step.role == "puzzle" or unseen)


def _merged(step: Step, reading: Reading, later: Step) -> Reading | None:
    """Two clauses that tell of one action: drawing and firing, or hailing and asking."""
    first, second = reading.action, later.reading.action
    if isinstance(first, Talk) and isinstance(second, Talk) and first.person == second.person:
        return later.reading if not first.topic else reading if first == second else None
    if reading.kind == "ask" and second in [each.action for each in reading.choices]:
        return later.reading
    meanwhile = later.clause.words[0].text.endswith("ing")
    if first and first == second and (meanwhile or isinstance(first, Take)):
        return reading
    past_foe = step.clause.verb == "sneak" and any(f.id in reading.about for f in step.clause.foes)
    if isinstance(second, Go) and past_foe and not isinstance(first, Attempt):
        return later.reading._replace(action=Go(to=second.to, sneak=True))
    if not isinstance(second, Attack):
        return None
    arms = [item.id for item in step.clause.pack if item.kind == "weapon"]
    if isinstance(first, Use) and first.item in arms and second.weapon in ("", first.item):
        return later.reading._replace(action=second.model_copy(update={"weapon": first.item}))
    one_blow = step.clause.verb in ("aim", "charge") or meanwhile
    if isinstance(first, Attack) and one_blow:
        both = first.model_dump(exclude_defaults=True) | second.model_dump(exclude_defaults=True)
        return later.reading._replace(action=Attack(**both))
    return None
