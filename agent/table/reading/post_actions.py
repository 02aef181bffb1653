"""What a post says that its character does, read with no model. What is unsure is marked."""

import re
from collections.abc import Sequence
from typing import Any, get_args

from agent.language.inflection import wordlist
from agent.table.deeds_to_orders import GUESS, Deed, add_deed
from agent.table.reading.post_clauses import PostClause, clauses, story_and_aside
from agent.table.reading.post_referents import Referents
from agent.table.reading.post_word_tagging import Tagger, Token, first_of, joined, pattern, shows
from rules.base_types import Task
from rules.engine import Character, State

_ARMS = {"shoot": "GUN", "strike": "MELEE", "throw": "BOMB"}
_SHORT = 5  # words
_ATTACKS = (*_ARMS, "attack", "punch", "aim", "hold")


def read_deeds(
    state: State, who: Character, post: str, pronoun: str | None
) -> tuple[list[Deed], list[PostClause]]:
    """The deeds, and the character's own clauses. What is spelt out of character comes first."""
    reader, (story, aside) = _PostReader(state, who, pronoun), story_and_aside(post)
    told = list(clauses(story, reader.tagger, pronoun))
    deeds, declared = reader.read(told), reader.read(list(clauses(aside, reader.tagger, None)))
    if kinds := {each.action for each in declared if each.doubt != GUESS}:
        doubt = "The story has this, but the note out of character does not."
        deeds = [*declared, *(e.but(doubt=doubt) for e in deeds if e.action not in kinds)]
    elif "FOE" in joined(words := reader.tagger.tokens(aside)) and shows("correction", words):
        deeds.append(Deed(action="unread", sentence=aside, doubt="This may change the target."))
    return deeds, [each for each in told if each.doer == "mine" and not each.condition]


class _PostReader:
    def __init__(self, state: State, who: Character, pronoun: str | None) -> None:
        self.tagger, self.named = Tagger(state, who), Referents(state, who, pronoun)
        self.deeds: list[Deed] = []

    def read(self, found: Sequence[PostClause]) -> list[Deed]:
        self.deeds = []
        for n, clause in enumerate(found):
            tokens, cues = clause.tokens, _cues(clause)
            # In "she fires, twice, at Scar", what follows belongs to the deed.
            for later in found[n + 1 : n + 3]:
                is_new = _cues(later) or later.doer == "theirs" or later.sentence != clause.sentence
                if is_new or ("FOE" in joined(later.tokens) and "heal" in dict(cues)):
                    break
                tokens = [*tokens, *later.tokens]
            unsure = "It is not clear that this is their own deed." * (clause.doer != "mine")
            for (kind, at), (_, end) in zip(cues, [*cues[1:], ("", None)], strict=False):
                self.named.note(tokens[:at])
                deed = self._deed(kind, tokens[at:end], clause)
                named, again = "FOE" in joined(tokens[at:end]), shows("again", clause.tokens)
                add_deed(self.deeds, deed.but(doubt=deed.doubt or unsure), named=named, again=again)
            attack = next((e for e in reversed(self.deeds) if e.action == "attack"), None)
            if attack and not cues and _repeats(clause):
                add_deed(self.deeds, attack, named=False, again=True)
            elif cues and (skill := _unread_skill(clause, [kind for kind, _ in cues])):
                self.deeds[-1] = self.deeds[-1].but(doubt=f"Is it a {skill} check?")
            elif not cues and (kind := _guessed(clause)):
                self.deeds.append(self._deed(kind, tokens, clause).but(doubt=GUESS))
            self.named.note(clause.tokens, gear=clause.doer != "theirs")
        return self.deeds

    def _deed(self, kind: str, said: list[Token], clause: PostClause) -> Deed:
        fields = {"action": kind, "sentence": clause.sentence, **self._when(clause)}
        if kind in get_args(Task):
            fields |= {"action": "check", "skill": kind}
        elif kind in ("heal", "draw"):
            item, lacking = self.named.gear("AID" if kind == "heal" else "", said)
            target, doubt = self.named.patient(said) if kind == "heal" else ("", "")
            fields |= {"action": "use", "item": item, "target": target, "doubt": lacking or doubt}
        elif kind == "closer":
            fields["target"] = self.named.foe(said)[0]
        elif kind in _ATTACKS:
            fields |= self._attack(kind, said, clause)
        return Deed.model_validate(fields)

    def _attack(self, kind: str, said: list[Token], clause: PostClause) -> dict[str, Any]:
        target, doubt = self.named.foe(said)
        item, lacking = self.named.gear(_ARMS.get(kind, ""), said)
        limb = re.search(r"(?:s|his|her|it) (right )?(?:\w+ )?(arm|leg|knee)\b", joined(said))
        whole = self.tagger.tokens(clause.sentence)
        is_careful = kind == "aim" and shows("careful", whole)
        plural = {t.word for t in said} & {"shots", "rounds", "blows", "bolts", "bullets"}
        twice = plural or shows("twice", clause.tokens) or shows("twice", said)
        unsure = "Is it an aimed attack?" * bool((kind == "aim" or limb) and not is_careful)
        may_wait = kind != "hold" and not clause.condition and shows("later", whole)
        held = {"when": first_of("triggers", said[1:]) or "moves", "watched": [target]}
        return (held if kind == "hold" and not clause.condition else {}) | {
            "action": "attack",
            "target": target,
            "item": "fists" if kind == "punch" else item,
            "mode": "twice" if twice else "aimed" if is_careful or limb else "once",
            "limb": limb and (limb[1] or "left ") + limb[2].replace("knee", "leg"),
            "doubt": lacking or doubt or unsure or "Is it a held action?" * may_wait,
        }

    def _when(self, clause: PostClause) -> dict[str, Any]:
        if not (words := clause.condition):
            return {"when": "otherwise" if clause.otherwise else "now"}
        self.named.note(tokens := self.tagger.tokens(words))
        is_anyone = shows("anyone", tokens)
        is_a_foe = is_anyone or re.search(r"FOE|^(s?he|it)\b", joined(tokens))
        named = next((each.ids for each in tokens if each.key == "FOE"), None)
        watched = named or (() if is_anyone else (self.named.foe([])[0],))
        cue = first_of("triggers", tokens) if is_a_foe else ""
        return {"when": cue or "other", "watched": watched, "condition": words}


def _cues(clause: PostClause) -> list[tuple[str, int]]:
    """Each kind of deed that a clause tells of as the character's, here and now, and where."""
    found, text = [], joined(clause.tokens)
    is_own = clause.doer != "theirs" and not shows("past", clause.tokens)
    for kind in wordlist("posts")["deeds"] if is_own else ():
        for match in pattern("deeds", kind).finditer(text):
            before = clause.tokens[: (at := text.count(" ", 0, match.start()))]
            is_noun = shows("noun", before[-1:]) and kind in _ATTACKS[:4] and match[0][0].islower()
            is_anothers = shows("another", before)
            if not (kind == "nothing" or is_noun or is_anothers or shows("unreal", before)):
                found.append((kind, at))
            text = text[: match.start()] + re.sub(r"\S", "-", match[0]) + text[match.end() :]
    return sorted(found, key=lambda each: each[1])


def _repeats(clause: PostClause) -> bool:
    """As in 'and does it again'."""
    is_real = clause.doer == "mine" and not shows("unreal|past|harmless", clause.tokens)
    return is_real and len(clause.tokens) <= _SHORT and shows("again", clause.tokens)


def _unread_skill(clause: PostClause, kinds: Sequence[str]) -> str:
    """A skill whose words were taken for part of a move."""
    skills = (name for name in wordlist("posts")["deeds"] if name in get_args(Task))
    told = (name for name in skills if pattern("deeds", name).search(joined(clause.tokens)))
    return next(told, "") if set(kinds) <= {"cover", "closer", "back"} else ""


def _guessed(clause: PostClause) -> str:
    if clause.doer == "theirs" or shows("unreal|past", clause.tokens):
        return ""
    kind = first_of("hints", clause.tokens)
    is_idle = kind == "attack" and shows("harmless", clause.tokens[:5])
    return "" if is_idle or "be" in joined(clause.tokens[:3]).split() else kind
