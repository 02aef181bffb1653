"""Arriving somewhere, and who and what is there."""

import re
from collections import Counter
from collections.abc import Sequence

from agent.language import inflection
from agent.narrate.phrase_picker import Voice
from rules.events import Event, Ref
from rules.view import PersonView, Thing, listed, words


def arrival(voice: Voice, event: Event, passed: Sequence[str], how: str) -> None:
    """`passed` are the places gone through on the way, and `how` the manner of coming."""
    name = inflection.place(event.what.name) if event.what else "there"
    route = listed(map(inflection.place, passed))
    voice.tell(f"arrived.{'journey' if route else how}", event, place=name, route=route)
    voice.quote(event.text)


def survey(voice: Voice, event: Event, later: Sequence[Event]) -> None:
    """What the place's own text leaves out, as it stood before the `later` events."""
    here, first = voice.view.place, event.detail == "first"
    if first:
        if things := [f.name for f in here.features if not _mentions(event.text, f)]:
            voice.tell("scenery.features", event, things=listed(map(inflection.counted, things)))
        ways = [each for each in here.exits if not (each.back or _mentions(event.text, each))]
        if ways:
            told = (f"{e.direction or 'on'} to {inflection.place(e.name)}" for e in ways)
            voice.tell("scenery.exits", event, ways=listed(told, "or"))
    fell = {each.whom.id for each in later if each.kind == "died" and each.whom}
    if not fell and (here.items or here.caps):
        loot = [inflection.counted(each.name, each.count) for each in here.items]
        loot += [inflection.caps(here.caps)] * bool(here.caps)
        voice.tell("scenery.items", event, things=listed(loot))
    joined = {each.who.id for each in later if each.kind == "joined" and each.who}
    locals_ = [p for p in here.people if p.id in joined or not (p.player or p.companion)]
    living = [each for each in locals_ if not each.dead or each.id in fell]
    if dead := [each for each in locals_ if each not in living]:
        voice.tell(f"scenery.dead.{_how_many(dead)}", event, names=_names(dead))
    if first:
        _introduce(voice, event, living)
    else:
        for mood, group in (
            ("friends", [each for each in living if not each.hostile]),
            ("foes", [each for each in living if each.hostile]),
        ):
            if group:
                voice.tell(f"scenery.{mood}.{_how_many(group)}", event, names=_names(group))
    foes = [each for each in living if each.hostile]
    if foes and all("unaware" in each.condition_ids for each in foes):
        voice.tell("scenery.unseen", event)


def _introduce(voice: Voice, event: Event, people: Sequence[PersonView]) -> None:
    if people:
        voice.paragraph()
    alike = Counter(each.name for each in people)
    for n, each in enumerate({each.name: each for each in people}.values()):
        key = f"meet.{'next' if n else 'first'}.{'foe' if each.hostile else 'friend'}"
        who = voice.actor(Ref(id=each.id, name=each.name))
        name = inflection.counted(each.name, alike[each.name])
        opening = each.text.partition(" ")[0]
        if inflection.is_proper(each.name) and opening == each.name.split()[0]:
            rest = each.text.removeprefix(each.name).removeprefix(opening)
            voice.quote(each.name + rest)
        elif re.match(r"(An?|The) ", each.text):  # reads on from the name
            about = each.text[0].lower() + each.text[1:]
            voice.say(voice.pick(key) + ": {about}", event, whom=who, name=name, about=about)
        else:
            voice.say(voice.pick(key) + ".", event, whom=who, name=name)
            voice.quote(each.text)


def _mentions(text: str, thing: Thing) -> bool:
    said = words(text)
    names = (thing.name, thing.name.split()[-1], *thing.aliases)
    return any(words(name) <= said for name in names)


def _names(people: Sequence[PersonView]) -> str:
    alike = Counter(each.name for each in people)
    return listed(
        inflection.definite(name) if n == 1 else inflection.counted(name, n)
        for name, n in alike.items()
    )


def _how_many(people: Sequence[PersonView]) -> str:
    return "one" if len(people) == 1 else "many"
