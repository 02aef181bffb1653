"""What a post says that its character does, put together from the chances of its clauses."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from agent.table.deeds_to_orders import GUESS, Deed
from agent.table.reading.post_clauses import Passage
from agent.table.reading.post_evidence import KINDS, MARKS, Told
from rules.base_types import Task
from rules.view import the

_POSSIBLE, _FAINT, _LIKELY, _SURE = 0.07, 0.25, 0.5, 0.9
_ARMS = {"shoot": "gun", "stab": "blade", "throw": "missile"}
_OBJECTS = {"him": "he", "her": "she", "it": "it"}
_MANNERS = {"twice": "two attacks", "aimed": "an aimed attack", "fists": "unarmed"}
_NOTED = "The note out of character may change this."
_CUES = {
    "target-down": "down|dead|die|drop|fall|kill",
    "attacks": "dr[ae]w|attack|shoot|fire|swing|lunge|strike|bite|aim|raise|reach|pull|goes for",
    "closes": "charge|rush|close|near|approach|advance|c[ao]me|step|within|runs? at",
    "flees": "flee|run|bolt|escape|retreat|leave",
    "moves": "move|twitch|flinch|anything|budge|blink",
}
Clauses = Sequence[Told]


def read_deeds(post: Clauses) -> Iterator[Deed]:
    """A faint deed is taken only for want of a likelier one. What is left out is named."""
    chances = {kind: _chance(kind, post) for kind in KINDS}
    chances["draw"] *= 1 - chances["attack"]  # an attack does its own drawing
    least = min(_LIKELY, max(_FAINT, *chances.values()))
    tellings = [(k, each) for k in KINDS if chances[k] > _POSSIBLE for each in _tellings(k, post)]
    notes = [each for each in post if each.passage.voice == "aside"]
    is_noted = any(e.named("foe") for e in notes) or any(own[0] in notes for _, own in tellings)
    for kind, own in sorted(tellings, key=lambda e: (e[1][0] not in notes, post.index(e[1][-1]))):
        sentence = " ".join(dict.fromkeys(each.passage.sentence for each in own))
        doubt = _NOTED if is_noted and own[0] not in notes else GUESS * (chances[kind] < _SURE)
        fields = _fields(kind, own, post) if chances[kind] >= least else None
        if not fields:
            yield Deed(action="unread", sentence=sentence)
            continue
        fields |= {"sentence": sentence, "doubt": fields.get("doubt") or doubt}
        yield Deed.model_validate(fields | _when(own[0].passage, post))


def _chance(name: str, among: Clauses) -> float:
    return 1 - math.prod(1 - each.chances.get(name, 0) for each in among)


def _tellings(kind: str, post: Clauses) -> list[list[Told]]:
    """The clauses of each deed. Aiming, firing and the bullet's flight are one attack, unless
    they differ in target or condition. What is spelt out of character outweighs the story."""
    least = min(_LIKELY, max(_chance(kind, [each]) for each in post))
    found = [each for each in post if _chance(kind, [each]) >= least]
    found = [each for each in found if each.passage.voice == "aside"] or found
    objects = [each.named("aid" if kind == "use" else "foe")[:1] for each in found]
    latest, deeds = next(filter(None, objects), []), defaultdict(list)
    for each, own in zip(found, objects, strict=True):
        latest = own or latest
        deeds[*latest, each.passage.condition, each.passage.otherwise].append(each)
    return [*deeds.values()]


def _meant(pool: str, own: Clauses, post: Clauses) -> dict[str, float]:
    """Likeliest first. What a deed's own clauses name is sure, and all else has its chance."""
    if sure := next(filter(None, (each.named(pool) for each in reversed(own))), None):
        return dict.fromkeys(sure, 1)
    names = dict.fromkeys(name for each in post for name in each.named(pool))
    found = {name: _chance("meant", [e for e in post if name in e.named(pool)]) for name in names}
    return dict(sorted(found.items(), key=lambda each: -each[1]))


def _fields(kind: str, own: Clauses, post: Clauses) -> dict[str, Any]:
    if kind in get_args(Task):
        return {"action": "check", "skill": kind}
    if kind in ("attack", "use"):
        return (_attack if kind == "attack" else _treatment)(own, post)
    if kind == "draw":
        return {"action": "use", "item": [*_meant("weapon", own, post), ""][0]}
    return {"action": kind, "target": [*_meant("foe", own, post), ""][0] * (kind == "closer")}


def _attack(own: Clauses, post: Clauses) -> dict[str, Any]:
    main = max(own, key=lambda each: each.chances["attack"])
    wording, scene = main.wording, main.wording.scene
    foes = _meant("foe", own, post) or {each.id: 1 for each in scene.pools["foe"]}
    called = {_OBJECTS.get(word) for word in wording.words}
    fitting = [name for name in foes for e in scene.people if e.id == name and e.pronoun in called]
    if not (meant := main.named("anyone") or fitting or [*foes]):
        return {}
    target = next(each for each in scene.pools["anyone"] if each.id == meant[0])
    is_vague = any(foes.get(each, 0) > foes.get(target.id, 1) / 5 for each in meant[1:])
    is_apart = main.passage.voice == "aside" or len(_tellings("attack", post)) > 1
    marks = {mark: _chance(mark, own if is_apart else post) for mark in MARKS}
    aiming = max(post, key=lambda each: each.chances["aimed"])
    modes = [mode for mode in ("twice", "aimed") if marks[mode] > _LIKELY]
    implied = {e.id: wording.intents[how] for how in _ARMS for e in scene.pools[_ARMS[how]][:1]}
    named = {name: each for name, each in _meant("weapon", own, post).items() if each > _LIKELY}
    marks["fists"] = max(marks["fists"], wording.intents["punch"])
    arms = {"fists": marks["fists"]} | (named or implied)
    spare = (each.id for each in scene.view.sheet.inventory if not (each.in_use or named))
    lacking = wording.lacking if wording.absent else ""
    doubts = [f"{scene.view.sheet.name} has no {lacking}."] * bool(lacking)
    doubts += [f"The target is not clear, so it is {the(target.name)}."] * is_vague
    doubts += ["Is it a held action?"] * (marks["held"] > _FAINT and not main.passage.condition)
    doubts += [f"Is it {_MANNERS[e]}?" for e in _MANNERS if _POSSIBLE < marks[e] < _SURE]
    doubts += ["It does not say with what."] * any(arms.get(e, 0) > _POSSIBLE for e in spare)
    return {
        "action": "attack",
        "target": target.id,
        "item": next((each for each in arms if arms[each] > _LIKELY), ""),
        "mode": [*modes, "once"][0],
        "limb": aiming.wording.details.get("limb", [None])[0],
        "doubt": [*doubts, ""][0],
    }


def _treatment(own: Clauses, post: Clauses) -> dict[str, Any]:
    carried = [each.id for each in own[0].wording.scene.pools["aid"]]
    aids = [*_meant("chem", own, own)] or [*_meant("aid", own, post)] or carried
    sure, friends = _meant("anyone", own, own), _meant("friend", own, post)
    other = _chance("other", post)
    patient = [*sure, *(friends if other > _LIKELY else ()), ""][0]
    is_vague = not sure and other > _POSSIBLE and (other < _SURE or len(friends) != 1)
    doubt = "It is not clear who is being treated." * is_vague
    doubt = "It does not say with what." if aids[1:] else doubt
    return {"action": "use", "item": [*aids, "dressing"][0], "target": patient, "doubt": doubt}


def _when(passage: Passage, post: Clauses) -> dict[str, Any]:
    if not (words := passage.condition):
        return {"when": "otherwise" if passage.otherwise else "now"}
    own = [e for e in post if e.passage.voice == "condition" and e.passage.text == words]
    people = (e for e in post[0].wording.scene.people if not e.player)
    watched = [each.id for each in people if each.id in _meant("anyone", own, own)]
    is_anyone = re.match(r"(?i)any|some|they|either|whoever|the first (?:one|to|who|that)", words)
    is_a_foe = watched or is_anyone or re.match(r"(?i)(?:s?he|it)\b", words)
    watched = [] if is_anyone else watched or [*_meant("foe", own, post)][:1]
    cues = (cue for cue in _CUES if is_a_foe and re.search(rf"(?i)\b(?:{_CUES[cue]})", words))
    return {"when": next(cues, "other"), "watched": watched, "condition": words}
