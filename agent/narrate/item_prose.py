"""Goods, caps, medicine, making things and passing time, in prose."""

from agent.language import inflection
from agent.narrate.event_grouping import Beat
from agent.narrate.phrase_picker import Voice
from rules.view import listed


def goods(voice: Voice, beat: Beat) -> None:
    event, coin = beat.event, beat.first("caps")
    things = [
        inflection.counted(e.what.name, e.amount or 1) for e in beat.all(event.kind) if e.what
    ]
    money = inflection.caps(sum(each.amount for each in beat.all("caps"))) if coin else "nothing"
    if coin and coin.detail != "trade":
        things.append(money)
    voice.tell(f"{event.kind}.{event.detail}", event, things=listed(things), caps=money)


def caps(voice: Voice, beat: Beat) -> None:
    amount = beat.event.amount
    key = f"caps.{'up' if amount > 0 else 'down'}.{beat.event.detail}"
    voice.tell(key, beat.event, caps=inflection.caps(amount))


def stole(voice: Voice, beat: Beat) -> None:
    event = beat.event
    loot = inflection.counted(event.what.name) if event.what else inflection.caps(event.amount)
    how = event.detail or ("passed" if event.what or event.amount else "empty")
    voice.tell(f"stole.{how if event.passed else 'failed'}", event, things=loot)


def treated(voice: Voice, beat: Beat) -> None:
    event, name = beat.event, beat.event.what.name if beat.event.what else "medicine"
    kinds = inflection.wordlist("things")["aids"]
    kind = next((k for k, clues in kinds.items() if name.lower().split()[-1] in clues), "dose")
    patient = "self" if event.who == event.whom else "other"
    voice.tell(
        f"treated.{'dressing' if event.task else kind}.{patient}",
        event,
        the=inflection.definite(name),
    )
    if not event.passed:
        voice.tell("treated.failed", event)
    elif healed := next((each for each in beat.after if each.kind == "healed"), None):
        bleeding = [p.id for p in voice.view.place.people if "bleeding" in p.condition_ids]
        whole = healed.hp == voice.actor(event.whom).max_hp and healed.whom.id not in bleeding
        voice.tell("treated.whole" if whole else "treated.better", event)
    if stanched := beat.first("stanched"):
        voice.tell("stanched", stanched)


def crafted(voice: Voice, beat: Beat) -> None:
    event, name = beat.event, beat.event.what.name if beat.event.what else "thing"
    parts = listed(inflection.definite(e.what.name) for e in beat.all("lost") if e.what)
    if event.passed:
        voice.tell(f"crafting.{event.task}", event, parts=parts or "the parts")
    key = "passed" if event.passed else "spoiled" if parts else "failed"
    voice.tell(f"crafted.{key}", event, a=inflection.counted(name), parts=parts)


def trap_set(voice: Voice, beat: Beat) -> None:
    event = beat.event
    how = "failed" if not event.passed else "breach" if event.whom else "passed"
    trap, door = (inflection.definite(ref.name) if ref else "" for ref in (event.what, event.whom))
    voice.tell(f"trap-set.{how}", event, the=trap, door=door)


def waited(voice: Voice, beat: Beat) -> None:
    event = beat.event
    voice.tell(f"waited.{event.detail}", event, time=inflection.duration(event.amount))
    if any(each.whom == event.who for each in beat.all("healed")):
        voice.tell("waited.better", event)


def woke(voice: Voice, beat: Beat) -> None:
    voice.tell(f"woke.{beat.event.detail}.{voice.actor(beat.event.whom).nature}", beat.event)
    if coin := beat.first("caps"):
        caps(voice, Beat(coin, []))


def equipped(voice: Voice, beat: Beat) -> None:
    name = beat.event.what.name if beat.event.what else "gear"
    worn = name == voice.view.sheet.armour or name.endswith("armour")
    voice.tell(
        f"equipped.{'armour' if worn else 'weapon'}", beat.event, the=inflection.definite(name)
    )
