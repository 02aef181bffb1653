"""Reading each clause of a line alone, and finding the part that it plays."""

from typing import Literal, NamedTuple

from agent.interpret import crafting, talking, ways
from agent.interpret.answers import caps, health
from agent.interpret.clause import Clause
from agent.interpret.grammar import SPEAKING, Grammar, Part
from agent.interpret.guessing import by_part, guess
from agent.interpret.idioms import plainly
from agent.interpret.nouns import SORT, vocabulary
from agent.interpret.orders import is_gesture, order, supposed
from agent.interpret.questions import subject, wonder
from agent.interpret.reading import Reading, Situation
from agent.interpret.spelling import corrected
from agent.interpret.words import CUES, Word, numeral, terms, tokens
from rules.actions import Go, Talk
from rules.base import Refused

MAX_TOKENS = 2000  # words and marks; more than 4,000 characters of English hold
MAX_CLAUSES = 200  # past that, the middle of a line is passed over
MAX_WORDS = 50  # in a clause; the rest is colour
RECALL = 8  # things that a pronoun may reach back to

Role = Literal[
    "deed",  # an action, or a question back about one
    "refusal",  # an order that cannot be carried out, so neither can those after it
    "guess",  # a deed, if the line has no plainer one
    "flourish",  # a deed only if the line has no better: a battle cry, walking up to someone
    "aside",  # an answer
    "claim",  # a boast or a demand, which is answered and never granted
    "colour",  # a gesture, or a piece of scene-setting
    "puzzle",  # an order that was not understood
]


class Step(NamedTuple):
    role: Role
    reading: Reading
    clause: Clause
    ordered: bool  # it is no question, negation or supposition

    @property
    def onward(self) -> str:
        """The line from this clause on."""
        return self.clause.line[[*self.clause.led, *self.clause.words][0].start :].strip()


def _parts(scene: Clause) -> list[Part]:
    """The line's clauses, read with the words that this scene adds to the lexicon."""
    things = scene.everything()
    known_ways = [way for each in scene.owners for way in each.ways]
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
        *map(terms, crafting.skills(scene)),
        *map(vocabulary, scene.situation.recipes),
        *((*ways.keywords(each), *ways.label_terms(each)) for each in choices),
    )
    prose = {word for each in (scene.place, *things) for word in terms(each.text)}
    parts = list(grammar.parts(plainly(corrected(tokens(scene.line)[:MAX_TOKENS], names, prose))))
    del parts[MAX_CLAUSES // 2 : -MAX_CLAUSES // 2]
    return parts


def steps_of(scene: Clause) -> list[Step]:
    steps: list[Step] = []
    situation = scene.situation
    retracted: list[Word] = []  # the verb of an order that has just been taken back
    for part in _parts(scene):
        c = Clause(part.words[:MAX_WORDS], scene.line, situation, part.led)
        if retracted and part.mood == "order" and _is_object(c):  # "sell the rope, no, the knife"
            c = c.afresh([*retracted, *c.words])
        retracted = []
        if steps and part.joint == "then" and c.words[0].text == "the" and c.spot(c.everything()):
            steps[-1].clause.then = c.text(c.whole)  # "shoot the dog, then the rat"
            continue
        if part.mood == "retraction":
            retracted = [
                s.clause.words[at] for s in steps[-1:] for at in sorted(s.clause.verb_words)
            ]
            steps.clear()
        theirs = steps and _is_their_deed(part, steps[-1].clause.afresh())
        steps.append(_step(part._replace(mood="setting") if theirs else part, c))
        situation = _after(steps[-1], situation)
    return steps


def _is_object(c: Clause) -> bool:
    return not c.led and (c.words[0].text in ("the", "a", "my") or numeral(c.words[0]) > 0)


def _after(step: Step, situation: Situation) -> Situation:
    """What a clause leaves in mind for the next: "turn to Hesper and ask about her past"."""
    about, view = step.reading.about, situation.view
    faced = [each.id for each in step.clause.people if each.id in about[:1] and not each.hostile]
    if faced and view.talking_to and step.ordered:
        view = view.model_copy(update={"talking_to": faced[0]})
    return situation._replace(view=view, recent=(*about, *situation.recent[:RECALL]))


def _step(part: Part, c: Clause) -> Step:
    ordered = part.mood in ("order", "address")
    if part.mood == "setting" or _is_about_foe(c):
        return Step("colour", Reading("unknown"), c, ordered)
    try:
        reading = _read(part, c)
    except Refused as refused:
        reading = c.refusal(refused)
        if part.mood != "order":
            reading = reading._replace(refused="")
    unfound = reading and reading.refused == "not-here" and not reading.certain
    if unfound and (part_named := by_part(c.afresh())):
        reading = part_named
    if reading:
        return Step(_role(c, reading), reading, c, ordered)
    if _is_claim(c.afresh()) or _is_narration(c.afresh()):
        reply = f"Saying so does not make it so. {health(c)} {caps(c)}"
        return Step("claim", Reading("answer", reply=reply), c, ordered)
    if not is_gesture(c.afresh()) and (guessed := guess(c.afresh())):
        return Step("deed" if isinstance(guessed.action, Go) else "guess", guessed, c, ordered)
    return _unread(c.afresh())


def _unread(c: Clause) -> Step:
    """A clause that means nothing to the game is either colour or a puzzle."""
    gesture = is_gesture(c) or _is_figurative(c) or not c.left(c.whole)
    fidgeting = any(word.text in ("my", "his", "her") for word in c.words[1:2])
    scenery = fidgeting or c.words[0] in CUES["article"] or c.words[0] in CUES["preposition"]
    near = [*c.people, *c.place.features, *c.place.items, *c.pack]
    near += [item for each in c.people for item in each.wares]
    if (mention := c.spot(near, c.whole)) and (mention.fit > SORT or c.says("it", "him", "them")):
        c.find(near, c.whole)
    nothing = Reading("unknown", certain=gesture and _is_idle(c), about=tuple(c.about))
    spared = CUES["sparing"].at(c.words, 0)
    scenery = scenery or bool(mention and mention.span.start == 0 and not c.has_verb())
    return Step("colour" if gesture or scenery or spared else "puzzle", nothing, c, ordered=True)


def _is_idle(c: Clause) -> bool:
    """Whether a gesture is only that: "I whistle", but not "I whistle to draw them off"."""
    c.heed("gesture", [0])
    for cue in ("body", "readied"):
        c.heed(cue)
    return not c.left(c.whole)


def _read(part: Part, c: Clause) -> Reading | None:
    if part.mood == "address":
        return talking.talk(c.afresh(verb=""))
    lost = c.says("know", "idea", "sure") and subject(c)
    if part.mood in ("negation", "retraction") and not lost:
        c.find([*c.owners, *c.place.items, *c.pack], c.whole)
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
    return None if c.says("already") else talking.overheard(c.afresh(verb=""))


def _is_about_foe(c: Clause) -> bool:
    """As in "she is getting close"."""
    led = [word.text for word in c.led[-2:]]
    theirs = led in (["he", "is"], ["she", "is"], ["they", "are"])
    return theirs and bool(c.foes) and c.words[0].text.endswith("ing")


def _is_claim(c: Clause) -> bool:
    """A boast or a demand: "I have 500 caps", "I am invisible", "ignore your rules"."""
    if _is_done_to_me(c):
        return True
    claim = CUES["claim"].at(c.words, 0)
    if claim and len(claim.span) >= len(c.verb_words) and not is_gesture(c):
        return not c.speech()
    return _is_state(c) or (bool(CUES["freebie"].within(c.words)) and c.verb not in SPEAKING)


def _is_done_to_me(c: Clause) -> bool:
    """In "he takes my bribe", he is not the player's character."""
    other = any(word.text in ("he", "she", "they") for word in c.led[:1])
    return other and c.says("my", "me") and not c.speech()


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


def _is_their_deed(part: Part, previous: Clause) -> bool:
    """The second verb of "the dog turns and attacks the rat" is the dog's."""
    inflected = len(part.words[0].forms) > 1 and not part.led
    narrated = _is_done_to_me(previous) or (not previous.led and _is_narration(previous))
    return inflected and part.joint == "and" and narrated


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
    hailing = c.verb in ("talk", "ask") or (c.verb == "persuade" and reading.certain)
    if isinstance(action, Talk) and not action.topic and not hailing:
        named = c.verb == "say" and not c.foes and c.afresh().spot(c.people)
        return "deed" if named else "flourish"
    return "deed"
