"""The narrator that needs no model: a turn's events in, prose out."""

from collections.abc import Callable, Sequence

from agent.narrate import english, fights, scenery
from agent.narrate.cast import Beat, beats, last_arrival
from agent.narrate.voice import Voice
from rules.events import Event
from rules.scene import View
from rules.world.names import listed

LONG_PARAGRAPH = 260  # characters
_OWN_PARAGRAPH = ("began", "told", "ended", "arrived", "levelled")
_AUTHORED = ("began", "told", "ended", "attempted", "revealed", "sprung", "searched", "quest")


def narrate(events: Sequence[Event], view: View, variety: int, third_person: bool = False) -> str:
    """Plain paragraphs. The same `variety` gives the same words, and the next gives others."""
    voice, story = Voice(view, variety, third_person), beats(events)
    done = 0
    while done < len(story):
        run = _run(story[done:])
        event, before = run[-1].event, story[done - 1].event if done else None
        if _starts_paragraph(voice, run[0].event, before):
            voice.paragraph()
        if event.kind == "attacked":
            fights.exchange(voice, run)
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
    spoken = event.kind == "said" and event.detail in ("topic", "secret")
    return bool(event.text) and (spoken or event.kind in _AUTHORED)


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
        return True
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
    scenery.arrival(voice, event, [b.event.what.name for b in run[:-1] if b.event.what], how)
    if event is last_arrival(events, voice.view):
        scenery.survey(voice, event, events[at + 1 :])


def _plain(voice: Voice, beat: Beat) -> None:
    """The bank for the event's kind, detail and result, and then any words of its own."""
    event = beat.event
    result = {True: "passed", False: "failed", None: ""}[event.passed]
    key = ".".join(filter(None, (event.kind, event.detail, result)))
    if voice.knows(key):
        name = event.what.name if event.what else "thing"
        voice.tell(
            key,
            event,
            name=name,
            the=english.definite(name),
            a=english.counted(name),
            n=english.number(event.amount or 0),
            caps=english.caps(event.amount or 0),
            detail=event.detail.replace("-", " "),
        )
    voice.quote(event.text)


def _attempted(voice: Voice, beat: Beat) -> None:
    event, name = beat.event, beat.event.what.name if beat.event.what else "it"
    if event.task:
        voice.tell(f"trying.{event.task}", event, the=english.definite(name))
    if event.text:
        voice.quote(event.text)
    else:
        result = "opened" if beat.first("opened") else "passed" if event.passed else "failed"
        voice.tell(f"tried.{result}", event, the=english.definite(name))


def _said(voice: Voice, beat: Beat) -> None:
    event = beat.event
    if event.detail == "secret":
        voice.tell("said.secret", event)
    elif not event.text:
        voice.tell(f"said.nothing.{voice.actor(event.who).nature}", event)
    elif event.detail == "greeting" and event.text.startswith('"') and event.text.count('"') == 2:
        voice.tell("said.greeting", event)
    voice.quote(event.text)


def _goods(voice: Voice, beat: Beat) -> None:
    event, coin = beat.event, beat.first("caps")
    things = [english.counted(e.what.name, e.amount or 1) for e in beat.all(event.kind) if e.what]
    money = english.caps(coin.amount or 0) if coin else "nothing"
    if coin and coin.detail != "trade":
        things.append(money)
    voice.tell(f"{event.kind}.{event.detail}", event, things=listed(things), caps=money)


def _caps(voice: Voice, beat: Beat) -> None:
    amount = beat.event.amount or 0
    key = f"caps.{'up' if amount > 0 else 'down'}.{beat.event.detail}"
    voice.tell(key, beat.event, caps=english.caps(amount))


def _stole(voice: Voice, beat: Beat) -> None:
    event = beat.event
    loot = english.counted(event.what.name) if event.what else english.caps(event.amount or 0)
    how = event.detail or ("passed" if event.what or event.amount else "empty")
    voice.tell(f"stole.{how if event.passed else 'failed'}", event, things=loot)


def _treated(voice: Voice, beat: Beat) -> None:
    event, name = beat.event, beat.event.what.name if beat.event.what else "medicine"
    kinds = english.wordlist("things")["aids"]
    kind = next((k for k, clues in kinds.items() if name.lower().split()[-1] in clues), "dose")
    key = f"treated.{'dressing' if event.task else kind}.{'self' if event.who == event.whom else 'other'}"
    voice.tell(key, event, the=english.definite(name))
    if not event.passed:
        voice.tell("treated.failed", event)
    elif healed := beat.first("healed"):
        whole = healed.left == voice.actor(event.whom).max_hp
        voice.tell("treated.whole" if whole else "treated.better", event)
    if stanched := beat.first("stanched"):
        voice.tell("stanched", stanched)


def _crafted(voice: Voice, beat: Beat) -> None:
    event, name = beat.event, beat.event.what.name if beat.event.what else "thing"
    parts = listed(english.definite(e.what.name) for e in beat.all("lost") if e.what)
    if event.passed:
        voice.tell(f"crafting.{event.task}", event, parts=parts or "the parts")
    key = "passed" if event.passed else "spoiled" if parts else "failed"
    voice.tell(f"crafted.{key}", event, a=english.counted(name), parts=parts)


def _trap_set(voice: Voice, beat: Beat) -> None:
    event = beat.event
    how = "failed" if not event.passed else "breach" if event.whom else "passed"
    trap, door = (english.definite(ref.name) if ref else "" for ref in (event.what, event.whom))
    voice.tell(f"trap-set.{how}", event, the=trap, door=door)


def _waited(voice: Voice, beat: Beat) -> None:
    event = beat.event
    voice.tell(f"waited.{event.detail}", event, time=english.duration(event.amount or 0))
    if any(each.whom == event.who for each in beat.all("healed")):
        voice.tell("waited.better", event)


def _woke(voice: Voice, beat: Beat) -> None:
    voice.tell(f"woke.{beat.event.detail}.{voice.actor(beat.event.whom).nature}", beat.event)
    if coin := beat.first("caps"):
        _caps(voice, Beat(coin, []))


def _of_nature(voice: Voice, beat: Beat) -> None:
    event = beat.event
    nature = voice.actor(event.who).nature
    voice.tell(".".join(filter(None, (event.kind, event.detail, nature))), event)


def _equipped(voice: Voice, beat: Beat) -> None:
    name = beat.event.what.name if beat.event.what else "gear"
    worn = name == voice.view.sheet.armour or name.endswith("armour")
    voice.tell(f"equipped.{'armour' if worn else 'weapon'}", beat.event, the=english.definite(name))


def _wound(voice: Voice, beat: Beat) -> None:
    fights.aftermath(voice, [beat.event])


_TELLERS: dict[str, Callable[[Voice, Beat], None]] = {
    "attempted": _attempted,
    "said": _said,
    "gained": _goods,
    "lost": _goods,
    "caps": _caps,
    "stole": _stole,
    "treated": _treated,
    "crafted": _crafted,
    "trap-set": _trap_set,
    "equipped": _equipped,
    "waited": _waited,
    "woke": _woke,
    "fight-began": fights.began,
    "moved": fights.moved,
    "sprung": fights.sprung,
    "hurt": fights.hurt,
    **dict.fromkeys(("attitude", "fled", "left"), _of_nature),
    **dict.fromkeys(("died", "knocked-out", "bleeding", "crippled", "worn", "broke"), _wound),
}
