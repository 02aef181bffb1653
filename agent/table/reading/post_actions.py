"""What a post says that its character does. The solo game's reader says which deed a clause is."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, get_args

from agent.interpret.clause_verb_and_objects import Wording
from agent.interpret.parser import read_clauses
from agent.table.deeds_to_orders import GUESS, VAGUE, Deed, add_deed
from agent.table.reading.post_clauses import Passage, passages, story_and_aside
from agent.table.reading.post_scene import as_seen_by, named
from rules.base_types import Task
from rules.engine import Character, State
from rules.overseer import enemies
from rules.view import PersonView, the

_FAINT, _LIKELY, _SURE = 0.3, 0.5, 0.8
_CERTAIN = 0.95  # a check or a flight seldom shares a turn, so it must be this likely, or likeliest
_DIM = 0.6  # the weight of a clause that may be scenery, which leaves it short of sure
_AID = 0.75  # how often an aid that they handle is used
_KINDS = {
    "attack": "attack attack-twice shoot shoot-at aim stab punch throw",
    "use": "heal nurse",
    "take": "take-all",
    "sneak": "hide slip-by",
    "notice": "observe search",
    "speech": "persuade threaten truce press",
    "steal": "steal",
    "barter": "haggle",
    "lockpick": "pick-lock",
    "science": "hack",
    "repair": "tinker",
    "traps": "disarm",
    "survival": "track forage",
} | {name: name for name in ("draw", "cover", "closer", "back", "flee", "wait", "force", "climb")}
_ARMS = {"shoot": "gun", "shoot-at": "gun", "stab": "blade", "throw": "missile"}
_CUES = {
    "target-down": "down|dead|die|drop|fall|kill",
    "attacks": "dr[ae]w|attack|shoot|fire|swing|lunge|strike|bite|aim|raise|reach|pull|goes for",
    "closes": "charge|rush|close|near|approach|advance|c[ao]me|step|within|runs? at",
    "flees": "flee|run|bolt|escape|retreat|leave",
    "moves": "move|twitch|flinch|anything|budge|blink",
}
_ANYONE = r"(?i)any|some|they|either|whoever|the first (?:one|to|who|that)"
_AGAIN = r"\b(?:again|another|once more|twice|follow\w* up)\b"
_TWICE = r"\b(?:[23]|pair of|both) (?:\w+ )?(?!hands|steps|paces)\w+s\b"
_LIMB = r"\b(?:him|its|(?:at|for) h\w+) (?:\w+ )?(?:arm|leg|knee)"
_LATER = r"(?i)\b(?:when\w*|unless|until|ready to|wait\w* for)\b"
_UNREAL = r"\b(?:wants|wanted|watch(?:es|ed|ing)|sees|seeing) (?!to h|for )"
_EPITHET = r"^The (?:\w+ ){1,2}(?:man|woman|girl|boy|kid|doctor) "


def read_deeds(
    state: State, who: Character, post: str, pronoun: str | None
) -> tuple[list[Deed], list[tuple[str, str]]]:
    """The deeds, and the character's own clauses. What is spelt out of character comes first."""
    reader, (story, aside) = _PostReader(state, who, pronoun), story_and_aside(post)
    deeds, own = reader.read(story, _FAINT), [*reader.own]
    foe, declared = reader.latest["foe"], reader.read(aside, _LIKELY)
    if kinds := {each.action for each in declared} - {"unread"}:
        doubt = "The story has this, but the note out of character does not."
        deeds = [*declared, *(e.but(doubt=doubt) for e in deeds if e.action not in kinds)]
    elif deeds and (declared or foe != reader.latest["foe"] or re.search(_TWICE, aside)):
        deeds.append(Deed(action="unread", sentence=aside, doubt="This may change the action."))
    return deeds, own


class _PostReader:
    def __init__(self, state: State, who: Character, pronoun: str | None) -> None:
        self.who, self.known = who, as_seen_by(state, who)
        self.enemies = [each.id for each in enemies(state, who)]
        self.others = {"he", "she"} - {pronoun} if pronoun else set()
        self.latest = defaultdict[str, list[str]](list)  # what was last named from each pool
        self.foes: set[str] = set()  # all that have been named
        self.own: list[tuple[str, str]] = []  # clauses, with their sentences

    def read(self, text: str, least: float) -> list[Deed]:
        """A faint deed is taken only for want of a likelier one, and never below `least`."""
        found = [each for passage in passages(text) for each in self._deeds(passage)]
        deeds, left, best = list[Deed](), [], max([least, *(each[0] for each in found)])
        for chance, deed, again in found:
            if chance >= min(best, _CERTAIN if deed.skill or deed.action == "flee" else _LIKELY):
                add_deed(deeds, deed, again=again)
            else:
                left.append(deed)
        taken = {(each.action, each.skill, each.target) for each in deeds}
        left = [each for each in left if (each.action, each.skill, each.target) not in taken]
        return [*deeds, *(each.but(action="unread", doubt="") for each in left)]

    def _deeds(self, passage: Passage) -> Iterator[tuple[float, Deed, bool]]:
        """Each with its chance, and whether it is done again."""
        when, last = self._when(passage) | {"sentence": passage.sentence}, None
        for wording, weight in self._own_clauses(passage):
            kind, chance = _kind(wording)
            chance, again = chance * weight, bool(re.search(_AGAIN, wording.text))
            if last and again and not (wording.words[3:] or wording.naming):
                yield *last, True
            elif chance > _FAINT and (fields := self._fields(kind, wording)):
                deed = Deed.model_validate(when | fields)
                may_wait = deed.when == "now" and re.search(_LATER, passage.sentence)
                doubt = GUESS if chance < _SURE else "Is it a held action?" * bool(may_wait)
                last = chance, deed.but(doubt=deed.doubt or doubt)
                yield *last, again
            elif weight == 1 and named(wording, "foe") and not last:
                yield 0, Deed(action="unread", sentence=passage.sentence), False

    def _wordings(self, text: str) -> Iterator[Wording]:
        """A story runs its clauses together more than a command does."""
        subject = "s?he|I" + f"|{re.escape(self.who.name.split()[0])}" * bool(self.who.player)
        text = text.replace(f"{self.who.name} ", "I ")
        text = re.sub(rf"(?i)\b(?:as|while|before|when)\b|(?=\b(?:{subject}) )", ", ", text)
        text = re.sub(r"(?i)\b(?:x2|2x)\b", "twice", re.sub(r"(?<=between )\w+ and ", "", text))
        for wording in read_clauses(text, self.known)[1]:
            for pool in ("foe", "friend", "weapon", "aid"):
                self.latest[pool] = named(wording, pool) or self.latest[pool]
            self.foes.update(named(wording, "foe"))
            yield wording

    def _own_clauses(self, passage: Passage) -> Iterator[tuple[Wording, float]]:
        """A clause with no subject has the last one's. Scenery and participles count for less."""
        is_own, is_verb = True, not passage.text[:1].isupper()
        text, may_be_another = re.subn(_EPITHET, "I ", passage.text)
        for wording in self._wordings(text):
            clause, lead = wording.clause, set(wording.clause.lead.split())
            people = (each for each in wording.named if isinstance(each.thing, PersonView))
            has_subject = lead & {"i", "he", "she", *wording.scene.names.own}
            if has_subject or any(min(e.span) <= (clause.kind == "statement") for e in people):
                is_own = is_verb = bool(has_subject) and not lead & self.others
            if not is_own or re.search(_UNREAL, clause.written()):
                continue
            is_order = wording.verbs and wording.words[1:] and not wording.unplaced
            is_plain = (is_verb and not wording.words[0].endswith("ing")) or "to" in lead
            is_a_state = has_subject or {"is", "are", "was", "were", "had"} & {*wording.words[:5]}
            if clause.kind == "attempt":
                self.own += [(clause.text, passage.sentence)] * (not passage.condition)
                is_sure = (is_plain or is_order or named(wording, "foe")) and not may_be_another
                yield wording, 1 if is_sure else _DIM
            elif clause.kind in ("statement", "question") and not is_a_state:
                yield wording, _DIM

    def _fields(self, kind: str, wording: Wording) -> dict[str, Any]:
        if kind in get_args(Task):
            return {"action": "check", "skill": kind}
        if kind == "attack":
            return self._attack(wording)
        if kind == "use":
            return self._treatment(wording)
        if kind == "draw":
            return {"action": "use", "item": [*named(wording, "weapon"), ""][0]}
        return {"action": kind, "target": [*self.latest["foe"], ""][0] * (kind == "closer")}

    def _attack(self, wording: Wording) -> dict[str, Any]:
        pools, details = wording.scene.pools, {n: v for n, (v, _) in wording.details.items()}
        meant = named(wording, "anyone") or self.latest["foe"] or self.enemies
        if not meant:
            return {}
        how = max(_KINDS["attack"].split(), key=wording.intents.__getitem__)
        fitting = ["fists"] if how == "punch" else [e.id for e in pools[_ARMS.get(how, "weapon")]]
        arms = named(wording, "weapon") or [e for e in self.latest["weapon"] if e in fitting]
        limb = details.get("limb") if re.search(_LIMB, wording.masked) else None
        mode = details.get("mode") or ("aimed" if how == "aim" or limb else "once")
        target = next(each for each in pools["anyone"] if each.id == meant[0])
        could_be = {*meant} if target.id in wording.scene.in_line else {*meant, *self.foes}
        doubts = {
            f"{self.who.name} has no {wording.lacking}.": wording.lacking and wording.absent,
            f"{VAGUE}, so it is {the(target.name)}.": len(could_be & {*self.enemies}) > 1,
            "Is it an aimed attack?": mode == "aimed" and "mode" not in details,
        }
        return {
            "action": "attack",
            "target": target.id,
            "item": [*arms, *fitting * (how in (*_ARMS, "punch")), ""][0],
            "mode": "twice" if how == "attack-twice" or re.search(_TWICE, wording.masked) else mode,
            "limb": limb,
            "doubt": next(filter(doubts.get, doubts), ""),
        }

    def _treatment(self, wording: Wording) -> dict[str, Any]:
        carried = [each.id for each in wording.scene.pools["aid"]]
        aids = named(wording, "chem") or self.latest["aid"] or carried
        is_self = re.search(r"self\b|\b(?:own|my (?!it))", wording.masked)
        sure = named(wording, "anyone") or [""] * bool(is_self)
        patient, item = [*sure, *self.latest["friend"], ""][0], [*aids, "dressing"][0]
        doubt = "It is not clear who is being treated." * bool(patient and not sure)
        doubt = "It does not say with what." if aids[1:] else doubt
        return {"action": "use", "item": item, "target": patient, "doubt": doubt}

    def _when(self, passage: Passage) -> dict[str, Any]:
        if not (words := passage.condition):
            return {"when": "otherwise" if passage.otherwise else "now"}
        people = (each.thing for wording in self._wordings(words) for each in wording.named)
        watched = [each.id for each in people if isinstance(each, PersonView) and not each.player]
        is_anyone = re.match(_ANYONE, words)
        is_a_foe = watched or is_anyone or re.match(r"(?i)(?:s?he|it)\b", words)
        watched = [] if is_anyone else watched or self.latest["foe"]
        cues = (cue for cue in _CUES if is_a_foe and re.search(rf"(?i)\b(?:{_CUES[cue]})", words))
        return {"when": next(cues, "other"), "watched": watched, "condition": words}


def _kind(wording: Wording) -> tuple[str, float]:
    """The likeliest kind of deed. The network sees all gear as "it", and everyone as "him"."""
    shares = wording.intents
    if wording.verbs and not (wording.unplaced or wording.naming):  # a plain verb, and no more
        shares = shares | {max(wording.verbs, key=lambda name: shares.get(name, 0)): 1}
    chances = {kind: sum(shares[name] for name in names.split()) for kind, names in _KINDS.items()}
    if named(wording, "aid") or named(wording, "chem"):
        unused = sum(shares[name] for name in ("comment", "buy", "sell", "craft", "drop"))
        return "use", max(chances["use"], (1 - unused) * _AID)
    if named(wording, "weapon") and named(wording, "foe"):
        chances["attack"] += chances.pop("use") + shares["use"]
    elif named(wording, "friend") and not named(wording, "foe"):
        chances["attack"] *= _LIKELY
    # Charging at someone, or levelling a gun at them, is not yet an attack.
    if "closer" in wording.verbs or ("draw" in wording.verbs and named(wording, "weapon")):
        chances["closer" if "closer" in wording.verbs else "draw"] += chances.pop("attack")
    return max(chances.items(), key=lambda each: each[1])
