"""Blows, wounds and manoeuvres, in prose."""

from collections.abc import Sequence

from agent.language import inflection
from agent.narrate.event_grouping import Actor, Beat, family, severity
from agent.narrate.phrase_picker import Slot, Voice
from rules.events import Event, HitPointsChanged
from rules.view import listed

FAILING = 0.3  # of full health
_MELEE = ("blade", "point", "club", "fist", "bite", "claw", "pincer", "sting")


def exchange(voice: Voice, run: Sequence[Beat]) -> None:
    """One fighter's turn: any drawing and closing in, then the attacks."""
    attacks = [beat for beat in run if beat.event.kind == "attacked"]
    lead = "drawing" if run[0].event.kind == "equipped" else ""
    if any(beat.event.kind == "moved" for beat in run):
        lead = f"closing.{voice.actor(run[0].event.who).nature}"
    first = attacks[0].event
    same = len(attacks) == 2 and first.whom == attacks[1].event.whom
    if same and not lead and not any(beat.event.passed or beat.after for beat in attacks):
        return voice.tell(f"missed-twice.{_family(first)}", first, weapon=_weapon(first))
    previous = None
    for beat in attacks:
        _attack(voice, beat, "" if previous else lead, previous)
        previous = beat.event
    wounds = [hurt for beat in attacks for hurt in beat.after if hurt.kind == "hurt"]
    if wounds and not attacks[-1].first("died", "knocked-out"):
        _toll(voice, wounds[-1])
    return None


def began(voice: Voice, beat: Beat) -> None:
    event = beat.event
    if event.who and event.detail == "attacked":
        return  # the blow that follows says it all
    foes = [each for each in voice.view.place.people if each.hostile]
    if event.who:
        voice.tell("fight-began.pounce", event)
    elif len(foes) > 1:
        names = listed(dict.fromkeys(inflection.definite(foe.name) for foe in foes))
        voice.tell(f"fight-began.many.{event.detail}", event, foes=names)
    else:
        voice.tell(f"fight-began.{event.detail}.{voice.actor(event.whom).nature}", event)


def moved(voice: Voice, beat: Beat) -> None:
    event = beat.event
    reached = event.kind == "moved" and event.how == "closer" and event.distance == 0
    how = "contact" if reached else event.detail
    voice.tell(f"moved.{how}.{voice.actor(event.who).nature}", event)


def sprung(voice: Voice, beat: Beat) -> None:
    event = beat.event
    if event.text:
        voice.quote(event.text)
    else:
        voice.tell("sprung", event, trap=inflection.definite(_weapon(event)))
    aftermath(voice, beat.after)


def hurt(voice: Voice, beat: Beat) -> None:
    event = beat.event
    if event.detail == "bleeding" and beat.first("died"):
        voice.tell(f"bled-out.{voice.actor(event.whom).nature}", event)
    else:
        aftermath(voice, [event, *beat.after])


def aftermath(voice: Voice, events: Sequence[Event]) -> None:
    """Wounds and wear, told one by one."""
    for event in events:
        victim = voice.actor(event.whom)
        if event.kind == "hurt":
            how = "bleeding" if event.cause == "bleeding" else severity(event, victim)
            voice.tell(f"hurt.{how}.{victim.nature}", event)
        elif event.kind == "blocked":
            _blocked(voice, event)
        elif event.kind in ("died", "knocked-out", "bleeding", "crippled"):
            fallen = event.kind == "died" and victim.ally
            key = f"{event.kind}.{'ally' if fallen else victim.nature}"
            voice.tell(key, event, limb=_limb(event, victim))
        elif event.kind == "broke" or (event.kind == "worn" and event.strikes_left == 1):
            voice.tell(event.kind, event, gear=_weapon(event))


def _attack(voice: Voice, beat: Beat, lead: str, previous: Event | None) -> None:
    event, kind = beat.event, _family(beat.event)
    victim = voice.actor(event.whom)
    slots: dict[str, Slot] = {"weapon": _weapon(event), "part": voice.pick(f"part.{victim.nature}")}
    reach = "melee" if kind in _MELEE else "ranged"
    if previous and previous.whom == event.whom:
        deed = voice.pick(f"again.{kind}")
    elif previous:
        deed = f"{voice.pick('turning')} {voice.pick(f'again.{kind}')}"
    elif event.detail in ("aimed", "sneak") and kind not in ("thrown", "bomb"):
        deed = voice.pick(f"{event.detail}.{reach}")
    else:
        deed = voice.pick(f"attack.{kind}")
    if lead:
        deed = voice.pick(lead) + (", " if " and " in deed else " and ") + deed
    own = [each for each in beat.after if each.whom == event.whom]
    wound = next((each for each in own if each.kind in ("hurt", "blocked")), None)
    if not event.passed:
        result = voice.pick("join.miss") + voice.pick(f"miss.{kind}")
    elif wound and wound.kind == "hurt":
        force = "heavy" if beat.first("critical") else severity(wound, victim)
        result = voice.pick("join.hit") + voice.pick(f"hit.{kind}.{force}")
    else:
        slots["armour"] = wound.what.name if wound and wound.what else "hide"
        result = voice.pick("join.miss") + voice.pick("stopped" if wound and wound.what else "soft")
    if " and " in deed and result.startswith(", and "):
        result = ". " + result.removeprefix(", and ")
    voice.say(f"{{who}} {deed}{result}.", event, **slots)
    if critical := next((e for e in beat.after if e.kind == "critical" and e.kills), None):
        voice.tell("overkill", critical)
    aftermath(voice, [each for each in beat.after if each is not wound])


def _blocked(voice: Voice, event: Event) -> None:
    armour = event.what.name if event.what else ""
    voice.say(voice.pick("stopped" if armour else "soft") + ".", event, armour=armour)


def _toll(voice: Voice, wound: HitPointsChanged) -> None:
    """Say so when someone has just been brought low."""
    victim = voice.actor(wound.whom)
    if 0 < wound.hp <= FAILING * victim.max_hp < wound.hp + wound.points:
        mine = victim.id == voice.reader
        voice.tell(f"failing.{'you' if mine else victim.nature}", wound)


def _limb(event: Event, victim: Actor) -> str:
    limb = event.detail.replace("-", " ")
    return limb.replace("arm", "foreleg") if victim.nature == "beast" else limb


def _weapon(event: Event) -> str:
    return event.what.name if event.what else "weapon"


def _family(event: Event) -> str:
    return family(event.task, _weapon(event))
