"""Asking, showing and accusing. The engine decides what is told, and a narrator only says it."""

from collections.abc import Callable
from dataclasses import replace
from zlib import crc32

from rules.action_draft import Plan, Turn
from rules.actions import Talk
from rules.adventure_format import Clue, Person, Topic
from rules.base_types import COLDER, Named, Refused
from rules.character import Character
from rules.check_odds import Challenge
from rules.events import Said, Showed, Speech
from rules.state import State
from rules.world.apply_effects import apply_effects, set_attitude, unmask
from rules.world.evaluate_requirements import passages
from rules.world.fight_start_and_costs import require_peace
from rules.world.inventory import kinds, pay
from rules.world.name_matching import matches, pick, sentence, the
from rules.world.obstacle_attempts import (
    obstacles,
    plan_way,
    record_failure,
    refuse_retry,
    skill_check,
    ways,
)
from rules.world.people_lookup import handle, labelled, others, somebody
from rules.world.what_people_know import (
    asked,
    held,
    is_open_to,
    nearest,
    remark_on,
    subjects,
    terms,
    topics,
)

SPOKEN_TO = 40  # people kept in the journal


def plan_talk(state: State, who: Character, action: Talk) -> Plan:
    if action.how == "accuse" and not action.show and (verdict := _verdict(state, who, action)):
        return verdict
    listener = somebody(state, who, action.person, [c for c in others(state, who) if not c.player])
    person = state.get(Person, listener.id)
    if listener.hostile:
        raise Refused("hostile", sentence(f"{the(person.name)} is in no mood to chat."))
    require_peace(state, who, hiding_will_do=True)
    if action.show:
        plan = _plan_show(state, who, person, action)
    elif action.how == "accuse":
        plan = _plan_accusation(state, who, person)
    else:
        plan = _plan_question(state, who, person, action)

    def run(t: Turn) -> None:
        t.update(who, talking_to=person.id)
        t.update(listener, met=True)
        if t.content.revision and person.id not in t.game.spoken_to:
            t.update(t.game, spoken_to=(*t.game.spoken_to, person.id)[-SPOKEN_TO:])
        if action.how != "accuse" and not action.show and not (listener.met and action.topic):
            _greet(t, who, person, listener.met)
        plan.run(t)

    return replace(plan, run=run, free=plan.free and bool(state.content.revision))


def tell(t: Turn, who: Character, person: Person, topic: Topic) -> None:
    """For when a topic's terms have been met."""
    t.emit(Said(who=person, whom=who, speech="topic", text=topic.says))
    if t.first_time(f"asked/{person.id}/{topic.id}"):
        apply_effects(t, who, topic.then)


def winnable(state: State, who: Character, person: Person) -> list[Topic]:
    """What they are holding back, and could be paid or talked into telling."""
    untold = (each for each in topics(state, who, person) if not asked(state, person, each))
    return [t for t in untold if (t.price or t.task) and not is_open_to(state, who, t)]


def reacts_to(state: State, who: Character, person: Person, thing: str) -> bool:
    """Whether the author gave them anything to say when shown a clue or an item."""
    breaks = person.secret is not None and thing in person.secret.broken_by
    return breaks or bool(_raised_by(state, who, person, thing) or remark_on(person, thing))


def _saying(
    who: Character, person: Person, speech: Speech, text: str = ""
) -> Callable[[Turn], None]:
    return lambda t: t.emit(Said(who=person, whom=who, speech=speech, text=text))


def _greet(t: Turn, who: Character, person: Person, met: bool) -> None:
    """No greeting is given twice, but a passage is a new one."""
    text = [person.greeting, *passages(t, who, person.passages)][-1]
    if t.content.revision:
        heard = not t.first_time(f"greeted/{person.id}/{crc32(text.encode())}")
    else:
        heard = met and text == person.greeting
    _saying(who, person, "greeting", "" if heard else text)(t)


def _plan_question(state: State, who: Character, person: Person, action: Talk) -> Plan:
    label, question = f"Talk to {the(person.name)}", action.topic
    known = [labelled(each) for each in topics(state, who, person)]
    named = matches(question, known)
    found: Topic | str | None = None
    if question and state.content.revision and not any(question == each.id for each in named):
        if names := dict(subjects(state, who, person)).get(question):
            label = f"Ask {the(person.name)} about {names[0]}"
            found = remark_on(person, question)
        else:
            found = nearest(state, who, person, question)
    if named and not found:
        found = person.topics[pick(question, known, "no-topic", "").id]
    if not question and action.how != "ask":
        found = next(iter(winnable(state, who, person)), None)
    if isinstance(found, Topic):
        return _plan_topic(state, who, person, found, action.how)
    if found:
        return Plan(label, _saying(who, person, "remark", found), free=True)
    if not question:
        return Plan(label, lambda t: None, free=True)
    shrugs = person.shrugs or ("",)
    shrug = shrugs[crc32(question.encode()) % len(shrugs)]
    return Plan(label, _saying(who, person, "nothing", shrug), free=True)


def _plan_topic(state: State, who: Character, person: Person, topic: Topic, how: str) -> Plan:
    if (again := asked(state, person, topic)) or is_open_to(state, who, topic):
        return Plan(topic.label, lambda t: tell(t, who, person, topic), free=again)
    if how == "pay" and topic.price:
        return _plan_payment(who, person, topic)
    withheld = Said(
        who=person, whom=who, speech="withheld", text=topic.refuses, terms=terms(state, who, topic)
    )
    if not (how == "persuade" and topic.task):
        return Plan(topic.label, lambda t: t.emit(withheld), free=True)
    charisma = person.charisma if topic.task == "speech" else None
    challenge = Challenge(task=topic.task, grade=topic.grade, listener=charisma)
    check, tried = skill_check(state, who, challenge), f"{person.id}/topic/{topic.id}"
    refuse_retry(state, tried, check)

    def run(t: Turn) -> None:
        if t.roll(who, check).passed:
            tell(t, who, person, topic)
            t.rules.reward(t, who, "check")
        else:
            record_failure(t, tried, check)
            price = f"{topic.price} caps" if topic.price else ""
            t.emit(withheld.model_copy(update={"terms": price, "passed": False}))

    return Plan(topic.label, run, check, aim=tried)


def _plan_payment(who: Character, person: Person, topic: Topic) -> Plan:
    if who.caps < topic.price:
        raise Refused("too-poor", f"That takes {topic.price} caps, and you have {who.caps}.")

    def run(t: Turn) -> None:
        t.update(seller := t.character(person.id), caps=seller.caps + topic.price)
        pay(t, who, -topic.price, "paid")
        tell(t, who, person, topic)

    return Plan(f"{topic.label} ({topic.price} caps)", run)


def _plan_show(state: State, who: Character, person: Person, action: Talk) -> Plan:
    clues = [state.get(Clue, name) for name in state.game.clues]
    things: list[Named] = [*kinds(state, who.pack), *clues]
    missing = f"You have no {action.show} to show, in your pack or your journal."
    thing, secret = pick(action.show, things, "not-carried", missing), person.secret
    lying = secret and thing.id in secret.broken_by and not state.character(person.id).unmasked
    if topic := _raised_by(state, who, person, thing.id):
        answer = _plan_topic(state, who, person, topic, action.how)
    elif lying:
        answer = _plan_accusation(state, who, person)
    elif remark := remark_on(person, thing.id):
        answer = Plan("", _saying(who, person, "remark", remark), free=True)
    else:
        looked = Said(who=person, whom=who, what=thing, speech="looked")
        answer = Plan("", lambda t: t.emit(looked), free=True)

    def run(t: Turn) -> None:
        t.emit(Showed(who=who, whom=person, what=thing, sort="clue" if thing in clues else "item"))
        answer.run(t)

    return replace(answer, label=f"Show {the(person.name)} {the(thing.name)}", run=run)


def _raised_by(state: State, who: Character, person: Person, thing: str) -> Topic | None:
    untold = (each for each in topics(state, who, person) if not asked(state, person, each))
    return next((t for t in untold if thing in (*t.shown, *t.when.has, *t.when.knows)), None)


def _plan_accusation(state: State, who: Character, person: Person) -> Plan:
    """With no evidence, the guilty and the innocent answer alike."""
    label = f"Confront {the(person.name)} with what you know"
    secret, body = person.secret, state.character(person.id)
    for topic in topics(state, who, person):
        if held(state, who, topic.shown) and not asked(state, person, topic):
            return _plan_topic(state, who, person, topic, "ask")
    if body.unmasked:
        return Plan(label, _saying(who, person, "admitted"), free=True)
    proof = held(state, who, secret.broken_by) if secret else []
    if secret and 0 < len(proof) < secret.proof:
        return Plan(label, _saying(who, person, "shaken", secret.denies), free=True)

    def run(t: Turn) -> None:
        if secret and proof:
            if secret.admits:
                _saying(who, person, "topic", secret.admits)(t)
            unmask(t, who, body)
            return
        _saying(who, person, "denied")(t)
        if not body.follows and t.first_time(f"accused/{person.id}"):
            set_attitude(t, body, COLDER.get(body.attitude, body.attitude))

    return Plan(label, run)


def _verdict(state: State, who: Character, action: Talk) -> Plan | None:
    """The author's way of accusing someone, if there is one here. They need not be present."""
    offered = {
        way.accuses: (thing, way)
        for thing in obstacles(state, who)
        for way in ways(state, who, thing)
        if way.accuses
    }
    suspects = [handle(state, state.character(name)) for name in offered]
    if not matches(action.person, suspects):
        return None
    return plan_way(state, who, *offered[pick(action.person, suspects, "nobody-there", "").id])
