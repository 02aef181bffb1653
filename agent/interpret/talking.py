"""Speaking to people."""

from collections.abc import Sequence

from agent.interpret import dealing, ways
from agent.interpret.answers import prices
from agent.interpret.clause import Clause
from agent.interpret.nouns import SORT, vocabulary
from agent.interpret.reading import Reading
from agent.interpret.words import CUES, KIN, SPEECH, SUBJECTS, tokens
from rules.actions import Action, Attempt, Talk
from rules.base import Refused
from rules.scene import Choice, Figure

_BEFORE_MATTER = ("about", "if", "whether", "that", "for", "what", "where", "why", "how", "who")


def talk(c: Clause) -> Reading | None:
    c.end = len(c.words)
    people = _addressed(c)
    if spoken := c.speech():
        c.used.update(at for at in c.whole if c.words[at].text == SPEECH)
        c.words += tokens(spoken.replace('"', " "))
        c.end = len(c.words)
    people = people or _called(c)
    c.heed("greeting")
    if not people and not c.people:
        raise Refused("nobody-there", "There is nobody here to talk to.")
    if people and people[0].dead:
        return c.do([Talk(person=people[0].id)])
    present = [each for each in c.people if not each.player]
    speakers = [each for each in present if each.nature == "person" or each.topics] or present
    likely = people or c.listener(speakers)
    if found := _matter(c, likely) or (
        not people and not c.view.talking_to and _matter(c, speakers)
    ):
        return found
    if len(likely) == 1 and likely[0].wares and (deal := _business(c, likely[0])):
        return deal
    if c.verb == "persuade" or any(each.hostile for each in likely):
        pleas = [(p, way) for p in likely for way in p.ways if way.task == "speech"]
        actions = [Attempt(target=p.id, way=way.id) for p, way in pleas]
        if actions:
            vague = c.left() and not any(p.hostile or _bars(c, p) for p in likely)
            shouted = c.verb not in ("persuade", "talk")
            return c.ask(actions) if vague or shouted else c.do(actions)
    topic = c.text(c.left()) if c.says("about") and not spoken else ""
    c.about += [each.id for each in likely[:1]]
    reading = c.do(Talk(person=each.id, topic=topic) for each in likely)
    plain = c.verb in ("talk", "ask", "") or c.words[-1] in CUES["greeting"]
    return reading and reading._replace(certain=reading.certain and plain)


def _bars(c: Clause, person: Figure) -> bool:
    return any(person.name in each.barred_by for each in c.place.exits)


def _addressed(c: Clause) -> list[Figure]:
    """Who is named as the one spoken to. Someone who is not here stops the clause."""
    if not c.verb:
        return c.find(c.place.people, c.after("to", "at")) if c.speech() else []
    span: Sequence[int] = c.before(*_BEFORE_MATTER)
    if c.words[0].forms & {"say", "shout", "yell", "whisper", "reply", "mention", "explain"}:
        to = [at for at in c.free() if c.words[at].text in ("to", "at")]
        span = [at + step for at in to for step in (1, 2, 3) if at + step < c.end]
    if found := c.find(c.people, span) or c.find(c.place.people, span):
        return found
    first = c.left(span)[:1]
    naming = c.verb == "talk" or c.words[0].forms & {"tell", "question"} or c.says("about")
    if first and naming and c.words[first[0]] not in CUES["greeting"]:
        if not c.words[0].forms & {"say", "shout", "yell", "mention", "explain"}:
            raise Refused("not-here", f"You see no {c.stranger(span)} here to talk to.")
    return []


def _called(c: Clause) -> list[Figure]:
    """Someone named at either end of what is said: "Tench, what is wrong with it?" """
    for span in (c.left()[:2], c.left()[-2:]):
        mention = c.spot(c.people, span)
        if mention and mention.fit > SORT and c.words[mention.span.start - 1].text != "about":
            return c.find(c.people, span)
    return []


def _matter(c: Clause, people: Sequence[Figure]) -> Reading | None:
    """The topic or way that best fits what is said."""
    scored: list[tuple[float, Action, Choice, Figure, dict[int, int]]] = []
    for person in people:
        for choice in (*person.topics, *person.ways):
            is_topic = choice in person.topics
            clues = ways.evidence(c.words, c.free(), choice)
            verb = _verb_worth(c, choice, is_topic)
            score = sum(clues.values()) + verb
            if (
                not is_topic
                and c.says("about")
                and c.verb != "persuade"
                and "about" not in choice.label
            ):
                score -= ways.AKIN
            if (any(clues.values()) or verb >= ways.KEYWORD) and score >= _enough(c, is_topic):
                action: Action = (
                    Talk(person=person.id, topic=choice.id)
                    if is_topic
                    else Attempt(target=person.id, way=choice.id)
                )
                labelled = sum(c.words[at].text in ways.label_terms(choice) for at in c.whole)
                score += 0.1 * labelled + 0.25 * (is_topic and not choice.asked) + 0.3 * is_topic
                scored.append((score, action, choice, person, clues))
    if not scored:
        return None
    top, _, choice, person, clues = max(scored, key=lambda each: each[0])
    c.used.update(clues)
    c.used.update(at for at in c.whole if c.words[at].forms & {*vocabulary(person), "know", "tell"})
    c.about.insert(0, person.id)
    best = [action for score, action, *_ in scored if score == top]
    costly = choice in person.ways and not choice.task and top < 2 * ways.KEYWORD - 1
    return c.ask(best) if costly and (ways.is_weighty(choice) or c.left()) else c.do(best)


def _enough(c: Clause, is_topic: bool) -> int:
    """One word of a label is enough only when little else was said."""
    return ways.LABELLED if is_topic and len(c.left()) < 3 else ways.AKIN


def _verb_worth(c: Clause, choice: Choice, is_topic: bool) -> int:
    verb = c.words[0]
    if not c.verb or verb in CUES["vague"] and c.verb != "persuade":
        return 0
    if verb.forms & {*ways.keywords(choice), *ways.label_terms(choice)[:1]}:
        return ways.KEYWORD if c.verb != "persuade" or not c.left() else ways.AKIN
    pleading = c.verb == "persuade" or any(each.label == "speech" for each in KIN.every([verb], 0))
    return ways.AKIN * (pleading and not is_topic and choice.task == "speech")


def _business(c: Clause, trader: Figure) -> Reading | None:
    c.about.insert(0, trader.id)
    if CUES["discount"].within(c.words) and not c.says("about"):
        return dealing.haggle(c)
    if c.spot(trader.wares) and c.says("buy", "take", "want", "like", "need", "for"):
        if not c.says("much", "price", "cost"):
            c.used.update(
                at
                for at in c.free()
                if c.words[at].forms & {"buy", "take", "want", "need", "would"}
            )
            return dealing.buy(c, doubtful=not c.says("buy", "take"))
    if any(each.label == "prices" for each in SUBJECTS.within(c.words)) or c.spot(trader.wares):
        return c.answer(prices(c))
    return None
