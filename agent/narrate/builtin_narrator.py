"""The narrator that needs no model: a turn's events in, prose out."""

import re
from collections.abc import Callable, Sequence

from agent.language import inflection
from agent.narrate import fight_prose, item_prose, place_prose
from agent.narrate.event_grouping import Beat, beats, last_arrival
from agent.narrate.phrase_picker import Voice
from rules.events import Event
from rules.view import View, words

LONG_PARAGRAPH = 260  # characters
_OWN_PARAGRAPH = ("began", "told", "ended", "arrived", "levelled", "quest", "introduced")
_AUTHORED = (
    "began", "told", "ended", "attempted", "revealed", "sprung", "searched", "quest", "oracle",
)  # fmt: skip
_BUSY = ("moved", "attacked")
_PHYSICAL = ("lockpick", "force", "repair", "science", "traps", "notice")


def narrate(events: Sequence[Event], view: View, variety: int, third_person: bool = False) -> str:
    """Plain paragraphs. The same `variety` gives the same words, and the next gives others."""
    voice, story = Voice(view, variety, third_person), _edited(beats(events))
    done = 0
    while done < len(story):
        run = _run(story[done:])
        event, before = run[-1].event, story[done - 1].event if done else None
        if _starts_paragraph(voice, run[0].event, before):
            voice.paragraph()
        elif before and event.who != before.who:
            voice.change_subject()
        if event.kind == "attacked":
            fight_prose.exchange(voice, run)
        elif event.kind == "arrived":
            _arrive(voice, run, events)
        else:
            _TELLERS.get(event.kind, _plain)(voice, run[-1])
        done += len(run)
    return voice.text


def read_aloud(events: Sequence[Event]) -> int:
    """How many leading events hold an author's words that no model should retell."""
    return max((n for n, event in enumerate(events, 1) if _is_authored(event)), default=0)


def _is_authored(event: Event) -> bool:
    if event.kind == "arrived":
        return event.detail == "first"
    spoken = event.kind == "said" and event.detail not in ("greeting", "nothing")
    return bool(event.text) and (spoken or event.kind in _AUTHORED)


def _edited(story: Sequence[Beat]) -> list[Beat]:
    """Without what goes without saying, and with a new level saved for a quiet moment."""
    written = words(" ".join(e.text for e, _ in story if e.kind in ("attempted", "said", "told")))
    leaving = [event.who for event, _ in story if event.kind == "left"]

    def is_said(beat: Beat) -> bool:
        event = beat.event
        if event.kind == "waited" and event.detail == "delay" and written:
            return event.amount < 60 or bool(written & {"hour", "hours", "days"})
        if event.kind in ("gained", "lost") and event.detail == "given":
            return all(e.what and words(e.what.name) <= written for e in beat.all(event.kind))
        if event.kind == "caps":
            return words(inflection.caps(event.amount)) <= written
        if event.kind == "moved" and event.detail == "wait":
            return any(e.who == event.who and e is not event for e, _ in story if e.kind in _BUSY)
        if event.kind == "fight-ended":
            return event.detail == "escaped" and any(e.kind == "arrived" for e, _ in story)
        if event.kind in ("learned", "standing"):  # these are shown beside the prose
            return True
        return event.kind == "attitude" and event.who in leaving

    kept = [beat for beat in story if not is_said(beat)]
    return sorted(kept, key=lambda beat: {"levelled": 1, "ended": 2}.get(beat.event.kind, 0))


def _run(story: Sequence[Beat]) -> Sequence[Beat]:
    """The beats at the front that are told as one: a journey, or a fighter's turn."""
    first, end = story[0].event, 1
    for n, (event, _) in enumerate(story, 1):
        if event.who != first.who:
            break
        if first.kind == "arrived":
            if event.kind != "arrived":
                break
            end = n
            if event.detail != "passing":
                break
        elif event.kind == "attacked":
            end = n
        elif story[end - 1].event.kind == "attacked":
            break
        elif event.kind == "moved" and event.detail == "closer":
            end = n if first.kind == "moved" else end
        elif event.kind != "equipped":
            break
    return story[:end]


def _starts_paragraph(voice: Voice, event: Event, before: Event | None) -> bool:
    if not before:
        return False
    if event.kind in _OWN_PARAGRAPH or before.kind in _OWN_PARAGRAPH:
        return not event.kind == before.kind == "quest"
    if not voice.reader and event.who and event.who != before.who:  # each finds their own turn
        return voice.length > LONG_PARAGRAPH / 3
    if event.kind in ("attacked", "moved") and before.kind == "attacked":
        sides = voice.actor(event.who).ally != voice.actor(before.who).ally
        if sides and voice.length > LONG_PARAGRAPH / 2:
            return True
    return voice.length > LONG_PARAGRAPH or event.kind == before.kind == "said"


def _arrive(voice: Voice, run: Sequence[Beat], events: Sequence[Event]) -> None:
    event = run[-1].event
    at = next(n for n, each in enumerate(events) if each is event)
    causes = {"began": "start", "fled": "fled", "woke": "dumped"}
    mine = (e for e in events[:at] if e.kind == "began" or event.who in (e.who, e.whom))
    how = next((causes[e.kind] for e in mine if e.kind in causes), event.detail)
    place_prose.arrival(voice, event, [b.event.what.name for b in run[:-1] if b.event.what], how)
    if event is last_arrival(events, voice.view):
        place_prose.survey(voice, event, events[at + 1 :])


def _plain(voice: Voice, beat: Beat) -> None:
    """The bank for the event's kind, detail and result, and then any words of its own."""
    event = beat.event
    result = {True: "passed", False: "failed", None: ""}[event.passed]
    key = ".".join(filter(None, (event.kind, event.detail, result)))
    name, amount = event.what.name if event.what else "thing", event.amount
    slots = {
        "the": inflection.definite(name),
        "n": inflection.number(amount),
        "caps": inflection.caps(amount),
    }
    voice.tell(key, event, name=name, detail=event.detail.replace("-", " "), **slots)
    voice.quote(event.text)


def _attempted(voice: Voice, beat: Beat) -> None:
    event, name = beat.event, beat.event.what.name if beat.event.what else "it"
    on_a_thing = any(event.what and f.id == event.what.id for f in voice.view.place.features)
    deed = re.sub(r" \(.*\)$", "", event.detail[:1].lower() + event.detail[1:])
    if not voice.reader:  # the others at the table did not see what was chosen
        voice.tell("trying", event, deed=re.sub(r"\byour\b", "their", deed))
    elif event.task and not event.text.startswith("You "):
        fitting = event.task in (_PHYSICAL if on_a_thing else ("speech", "barter"))
        key = f"trying.{event.task}" if fitting else "trying"
        voice.tell(key, event, the=inflection.definite(name), deed=deed)
    if event.text:
        voice.quote(event.text)
    else:
        result = "opened" if beat.first("opened") else "passed" if event.passed else "failed"
        voice.tell(f"tried.{result}", event, the=inflection.definite(name))


def _improvised(voice: Voice, beat: Beat) -> None:
    """The stake's wording is for before the roll. The events that follow tell what came of it."""
    event = beat.event
    deed = re.sub(r"^(i |you )?(try to |attempt to )?", "", event.detail.rstrip(".!"), flags=re.I)
    deed = re.sub(r"\bmy\b", "your" if voice.reader else "their", deed[:1].lower() + deed[1:])
    result = {True: "passed", False: "failed", None: "trivial"}[event.passed]
    is_called = event.passed is not None and event.detail.endswith(" check")  # at a table
    key = f"checked.{result}.{event.task}" if is_called else f"improvised.{result}"
    voice.tell(key, event, deed=deed)


def _introduced(voice: Voice, beat: Beat) -> None:
    event = beat.event
    if event.what and event.detail != "quest":  # a quest's own event follows
        name, place = inflection.counted(event.what.name), inflection.place(event.what.name)
        voice.tell(f"introduced.{event.detail}", event, name=name, place=place)
        voice.quote(event.text)


def _afflicted(voice: Voice, beat: Beat) -> None:
    event = beat.event
    voice.tell("afflicted", event, name=event.what.name if event.what else "")
    if voice.reader:
        voice.quote(event.text)


def _quest(voice: Voice, beat: Beat) -> None:
    """A chapter's beginning and end have words enough of their own."""
    if not (beat.event.what and beat.event.what.id == voice.view.chapter):
        _plain(voice, beat)


def _rewarded(voice: Voice, beat: Beat) -> None:
    voice.tell("rewarded", beat.event)


def _said(voice: Voice, beat: Beat) -> None:
    event = beat.event
    assert event.kind == "said"
    speaker = next((each for each in voice.view.place.people if each.id == event.who.id), None)
    manner = speaker and (speaker.attitude if speaker.nature == "person" else speaker.nature)
    unattributed = event.text.startswith('"') and event.text.count('"') == 2
    if event.speech == "secret" or (event.speech == "greeting" and unattributed):
        voice.tell(f"said.{event.speech}", event)
    elif event.speech == "aside" and unattributed:
        voice.tell("said.aside", event)
    elif event.speech == "greeting" and not event.text:
        voice.tell("said.nothing.beast" if manner == "beast" else "said.listening", event)
    elif event.speech == "looked":
        carried = event.what and event.what.id in [i.id for i in voice.view.sheet.inventory]
        voice.tell("said.looked.item" if carried else "said.looked", event)
    elif not event.text or event.passed is False:
        voice.tell(f"said.{event.speech}.{'failed' if event.passed is False else manner}", event)
    voice.quote(event.text)
    if event.speech == "shaken" and event.text:
        voice.tell("said.shaken", event)
    if event.terms:
        voice.tell("said.terms", event, terms=event.terms)


def _of_nature(voice: Voice, beat: Beat) -> None:
    event = beat.event
    nature = voice.actor(event.who).nature
    voice.tell(".".join(filter(None, (event.kind, event.detail, nature))), event)


def _wound(voice: Voice, beat: Beat) -> None:
    fight_prose.aftermath(voice, [beat.event])


_TELLERS: dict[str, Callable[[Voice, Beat], None]] = {
    "attempted": _attempted,
    "improvised": _improvised,
    "deal": lambda voice, beat: voice.tell(f"deal.{beat.event.detail}", beat.event),
    "introduced": _introduced,
    "rewarded": _rewarded,
    "quest": _quest,
    "said": _said,
    "gained": item_prose.goods,
    "lost": item_prose.goods,
    "caps": item_prose.caps,
    "stole": item_prose.stole,
    "afflicted": _afflicted,
    "treated": item_prose.treated,
    "crafted": item_prose.crafted,
    "trap-set": item_prose.trap_set,
    "equipped": item_prose.equipped,
    "waited": item_prose.waited,
    "woke": item_prose.woke,
    "fight-began": fight_prose.began,
    "moved": fight_prose.moved,
    "sprung": fight_prose.sprung,
    "hurt": fight_prose.hurt,
    **dict.fromkeys(("attitude", "fled", "left"), _of_nature),
    **dict.fromkeys(("died", "knocked-out", "bleeding", "crippled", "worn", "broke"), _wound),
}
