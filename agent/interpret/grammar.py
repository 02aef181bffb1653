"""Cutting a line into clauses, and telling orders from questions, negations and speech."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from agent.interpret.words import (
    CUES,
    DIRECTIONS,
    KIN,
    SPEECH,
    STUNTS,
    VERBS,
    Phrases,
    Word,
    is_adverb,
    is_filler,
    is_past,
    numeral,
)

Mood = Literal["order", "question", "supposing", "negation", "retraction", "address", "setting"]
SPEAKING = ("say", "ask", "persuade", "talk")
# After an address, an order with one of these verbs is still the player's own.
_OWN_DEEDS = (
    *SPEAKING,
    "go",
    "enter",
    "leave",
    "buy",
    "sell",
    "haggle",
    "steal",
    "attack",
    "shoot",
)
_BREAKS = {",", ":", "\u2014", "-", "--"}
_STOPS = {".", "!", "?", ";", "\n"}
_GLANCE = 12  # how many words it takes to see whether a new clause has begun


class Part(NamedTuple):
    """A clause."""

    words: list[Word]  # from the verb on
    mood: Mood
    led: list[Word]  # what came before the verb
    joint: str = ""  # what tied it to the clause before


class Grammar(NamedTuple):
    player: Collection[str]  # the words of the character's name
    hearers: Collection[str]  # and those of the people who could be spoken to
    nouns: Collection[str]
    verbs: Collection[str]  # those that only the ways in sight know

    def parts(self, words: Sequence[Word]) -> Iterator[Part]:
        address: list[Word] = []
        for sentence in _sentences(words):
            said = _untagged([word for word in sentence if word.text not in _STOPS])
            if address and said and self._is_said_too(said):
                address += said
                continue
            yield from [Part(address, "address", [])] * bool(address)
            address = said if self._is_address(said) else []
            if said and not address:
                yield from self._parts(said, asking="?" in [each.text for each in sentence[-3:]])
        yield from [Part(address, "address", [])] * bool(address)

    def _is_said_too(self, words: list[Word]) -> bool:
        """Whether a sentence goes on with an address: "Teague, Remy is back. Pay up." """
        if self._is_address(words) or _quotes(words) or _has(words[:3], "i", *self.player):
            return False
        said = words[self._lead(words) :]
        verb = VERBS.at(said, 0)
        return not (verb and verb.label in _OWN_DEEDS) and not DIRECTIONS.at(said, 0)

    def _is_address(self, words: list[Word]) -> bool:
        """Whether a sentence opens or closes by calling someone's name."""
        commas = [at for at, word in enumerate(words) if word.text in _BREAKS]
        if not commas or _quotes(words):
            return False
        if words[0].text == "excuse":
            return True
        hail = (
            CUES["interjection"].at(words, 0) if _has(words[:2], "on", "sorry", "listen") else None
        )
        first = words[hail.span.stop if hail else 0 : commas[0]]
        first = [word for word in first if word not in CUES["greeting"]]
        last = words[commas[-1] + 1 :] if _is_question(words) else []
        return any(end and all(w.text in self.hearers for w in end) for end in (first, last))

    def _parts(self, words: list[Word], *, asking: bool) -> Iterator[Part]:
        if request := CUES["request"].within(words[:5]):
            verb = words[request[0].span.stop :]
            if verb and (_has(words, "please") or (not asking and _has(words[:5], "you"))):
                words, asking = verb, False
        mood: Mood = "order"
        clauses = list(self._clauses(self._in_order(words)))
        asking = asking and not any(_is_question(clause) for _, clause in clauses)
        for joint, clause in clauses:
            lead = self._lead(clause) % len(clause)
            led, said = clause[:lead], clause[lead:]
            if _is_interjection(said, words):
                continue
            over = joint == "but" or (mood == "negation" and joint != "and")
            if over or mood in ("order", "retraction", "setting"):
                mood = "setting" if _is_setting(said) else self._mood(led, said)
            if joint == "but" and not led and _has(said[:1], "the") and len(said) < 4:
                mood = "negation"  # "anywhere but the cellar"
            if mood == "question" or (asking and not _quotes(said) and not _speaks(said)):
                yield Part([w for w in words if w.start >= clause[0].start], "question", [])
                return
            if joint in _BREAKS and _has(led, "actually") and not self._is_verb(said, 0):
                mood = "retraction" if _has(said[:1], "the", "a") else mood
            yield Part(_affirmed(said) if mood == "order" else said, mood, led, joint)
            if mood == "negation" and not led and said[-1].text.endswith("ing") and len(said) == 2:
                mood = "order"  # "not breathing" denies nothing that follows it
            passing = _is_remark(said) or (_is_postponed(said) and not _has(said, "if", "unless"))
            passing = passing or _has(said[1:2], "need", "be", "come", "use")  # "might need it"
            if mood == "supposing" and (passing or _has(led[-1:], "am", "is", "are")):
                mood = "order"

    def _in_order(self, words: list[Word]) -> list[Word]:
        """Part a leading clause from the order: "before heading north, I take the rope"."""
        opener, lead = CUES["subordinate"].at(words, 0), CUES["lead"].at(words, 0)
        if not opener or (lead and len(lead.span) >= len(opener.span)):
            return words
        for at in range(opener.span.stop + 1, min(_GLANCE, len(words) - 1)):
            if words[at].text in _BREAKS:
                break
            bare = at > opener.span.stop + 1 and words[opener.span.stop].text.endswith("ing")
            bare = bare and words[at] in VERBS and not is_filler(words[at - 1])
            if words[at].text in ("i", *self.player) or (bare and is_filler(words[at + 1])):
                return [*words[:at], words[at]._replace(text=",", forms=frozenset()), *words[at:]]
        return words

    def _mood(self, led: list[Word], said: list[Word]) -> Mood:
        verb = VERBS.at(said, 0)
        if _has(said[-1:], "jk", "kidding") or [w.text for w in said[-2:]] == ["i", "mean"]:
            return "retraction"
        if _has(led[-1:], "i", "we") and _has(said[:1], "could", "should"):
            return "supposing"
        suggested = (lead := CUES["lead"].at(led, 0)) and len(lead.span) > 1
        if (_is_question([*led, *said]) and not suggested) or (_is_question(said) and not verb):
            return "question"
        if any(each.span.start <= len(led) for each in CUES["retraction"].within([*led, *said])):
            return "retraction"
        if _outruns(CUES["negation"], said) and said[0].text not in self.verbs:
            curt = _has(said[-1:], "not", "no", "nah", "nope") and len(said) < 3
            instead = _has(said[1:2], "the", "a", "my") or any(numeral(w) > 1 for w in said[1:2])
            return "retraction" if curt or (instead and _has(said[:1], "no")) else "negation"
        if _outruns(CUES["supposing"], said):
            return "supposing"
        if _speaks(said) or _quotes(said):
            return "order"
        before = said[: next((at for at in range(len(said)) if self._is_verb(said, at)), None)]
        if CUES["supposing"].within(before) or (self._is_verb(said, 0) and _is_remark(said)):
            return "supposing"
        if _has(said[: max(2, len(before))], "not", "never") or _has(said[1:2], "no", "nobody"):
            return "negation"
        if len(said) == 3 and _has(said[2:], "nothing") and said[1] in CUES["article"]:
            return "negation"  # "pay him nothing"
        hedged = _has(said, *CUES["hedging"].words)
        hedged = hedged or (_has(led, "will") and _has(led, "we", "i") and _is_awaiting(said))
        idle = _has(said, *CUES["unhedging"].words)
        return "supposing" if (hedged or _is_postponed(said)) and not idle else "order"

    def _is_verb(self, words: Sequence[Word], at: int) -> bool:
        if any(each.at(words, at) for each in (VERBS, KIN, STUNTS, CUES["gesture"])):
            return True
        return at < len(words) and not words[at].forms.isdisjoint(self.verbs)

    def _lead(self, words: Sequence[Word]) -> int:
        """How many words come before the verb."""
        at = 0
        while at < len(words):
            lead = CUES["lead"].at(words, at)
            rivals = (VERBS, CUES["negation"], CUES["supposing"])
            longest = max(len(found.span) if (found := r.at(words, at)) else 0 for r in rivals)
            if lead and len(lead.span) >= longest:
                at = lead.span.stop
            elif self._is_padding(words, at):
                at += 1
            else:
                break
        if at < len(words) and words[at] in CUES["preposition"] and not VERBS.at(words, at):
            subjects = (
                i for i in range(at, len(words) - 1) if words[i].text in ("i", *self.player)
            )
            if subject := next(subjects, 0):  # "with a roar I charge"
                return subject + self._lead(words[subject:][:_GLANCE])
        return at

    def _is_padding(self, words: Sequence[Word], at: int) -> bool:
        word, following = words[at], words[at + 1 : at + 2]
        if word.forms & {"go", "come"} and following and not is_filler(following[0]):
            verb, own = VERBS.at(words, at + 1), VERBS.at(words, at)  # "go talk to her"
            plain = following[0].text not in self.nouns and following[0] not in DIRECTIONS
            return bool(verb and own and len(own.span) == 1 and plain)
        if word.text == "do":
            return _has(following, "a", "some")
        if word.text in self.player:
            return not word.owns
        telling = word in CUES["claim"] or word in CUES["supposing"]
        return word.text in _BREAKS or (is_adverb(word) and not telling)

    def _clauses(self, words: list[Word]) -> Iterator[tuple[str, list[Word]]]:
        """Each clause, with the word that joined it to the last."""
        clause: list[Word] = []
        joint, at = "", 0
        while at < len(words):
            word, found = words[at], CUES["joint"].at(words, at)
            after = found.span.stop if found else at + 1
            ahead = words[after : after + _GLANCE]
            if (found or word.text in _BREAKS) and self._parts_at(clause[:_GLANCE], word, ahead):
                if clause:
                    yield joint, clause
                joint = words[after - 1].text if clause or found else joint
                clause, at = [], after
                continue
            clause.append(word)
            at += 1
            subject = word.text == SPEECH and _has(ahead[:1], "i", "he", "she", *self.player)
            if subject and not _speaks(ahead[self._lead(ahead) :]):
                yield joint, clause
                clause, joint = [], ""
        if clause:
            yield joint, clause

    def _parts_at(self, clause: list[Word], joint: Word, ahead: list[Word]) -> bool:
        """Whether a comma or an "and" begins a new clause, or only goes on with a list."""
        said, lead = clause[self._lead(clause) :], self._lead(ahead)
        coming = ahead[lead:]
        if joint.text == "before" and not clause:
            return False
        if joint.text == "so" and clause:  # "it bit me so I hit it", but not "so I can see"
            return self._is_verb(coming, 0) and not _speaks(said)
        if not clause or joint.text == "then":
            return bool(said) or not _has(clause, "i")
        if joint.text == "and" and len(said) < 3 and _has(clause[-1:], "try", "go", "ahead", "up"):
            return _has(said[-1:], "up") and not _has(said, "hurry")
        if _quotes(ahead[:1]):
            return not _speaks(said)
        if _quotes(clause[-1:]):
            return joint.text not in _BREAKS or not _speaks(coming)
        if joint.text == "before":
            return self._is_verb(ahead, 0) and ahead[0].text.endswith("ing")
        if joint.text in _BREAKS and (
            _has(ahead[:1], "no", "actually") or CUES["retraction"].at(ahead, 0)
        ):
            return bool(said) and not (_speaks(said) and _has(said[:1], "say", "tell"))
        if not said or not coming:
            return not _has(clause[-1:], "i", *self.player)
        if joint.text == "but":
            return True
        if _has(said[:1], "with", "using") or (said[0].text == "say" and joint.text in _BREAKS):
            return False
        if coming[0].text in ("if", "unless"):
            return not self._is_verb(said, 0) or _has([joint, *ahead[:lead]], "and")
        if _speaks(said) and not self._is_verb(coming, 0):
            return False
        # As in "a bat from this and that".
        listing = _has(said[:1], "a", "an") and _has(said, "from", "of")
        if not (self._is_verb(said, 0) or listing) or CUES["gesture"].at(said, 0):
            return True
        trailing = joint.text in _BREAKS and not _has(said, "from", "of", "with")
        return self._begins_clause(ahead, lead) or (trailing and self._is_comment(ahead))

    def _is_comment(self, ahead: list[Word]) -> bool:
        """Whether words add nothing to the order before them: "drop the plank, dead weight"."""
        if ahead[0] in CUES["article"] or ahead[0] in CUES["preposition"]:
            return False
        telling = ("twice", "aimed", "quietly", "gear", "leg", "arm", "fists", "caps", "proviso")
        named = any(numeral(word) or not word.forms.isdisjoint(self.nouns) for word in ahead)
        cued = any(CUES[cue].within(ahead) for cue in telling)
        return not (named or cued or all(map(is_filler, ahead)))

    def _begins_clause(self, ahead: list[Word], lead: int) -> bool:
        coming = ahead[lead:]
        new_mood = any(CUES[cue].at(coming, 0) for cue in ("negation", "supposing", "retraction"))
        new_subject = _has(ahead[:lead], "i", "then", "and", "he", "she", *self.player)
        if _is_question(ahead) or new_mood or new_subject or coming[0].text == "it":
            return True
        if coming[0] in DIRECTIONS and len(coming[0].text) > 2:
            return True
        objected = any(w in CUES["article"] or w in CUES["preposition"] for w in coming[1:2])
        if coming[0].forms.isdisjoint(self.nouns):
            return self._is_verb(coming, 0) or (objected and not is_filler(coming[0]))
        verb = VERBS.at(coming, 0)  # "and knife" goes on with a list; "and knife him" does not
        plainly_verb = verb is not None and verb.label not in ("stab", "heal", "shoot", "search")
        return plainly_verb or (self._is_verb(coming, 0) and objected)


def _sentences(words: Sequence[Word]) -> Iterator[list[Word]]:
    sentence: list[Word] = []
    for word, following in zip(words, [*words[1:], None], strict=False):
        calibre = following and following.start == word.end and following.text[:1].isdigit()
        if (
            word.text == "."
            and following
            and (calibre or _has(sentence[-1:], *CUES["title"].words))
        ):
            continue
        sentence.append(word)
        if not following or (word.text in _STOPS and following.text not in ("?", "!")):
            yield sentence
            sentence = []


def _untagged(said: list[Word]) -> list[Word]:
    """A sentence, less a closing "I guess"."""
    tags = [each.span for each in CUES["tag"].within(said) if each.span.stop == len(said)]
    return said[: tags[0].start] if tags and tags[0].start else said


def _outruns(phrases: Phrases, said: list[Word]) -> bool:
    """Whether a clause begins with one of these, and not with a longer verb."""
    found, verb = phrases.at(said, 0), VERBS.at(said, 0)
    return found is not None and not (verb and len(verb.span) > len(found.span))


def _is_interjection(said: list[Word], sentence: list[Word]) -> bool:
    found = CUES["interjection"].at(said, 0)
    if not found or len(found.span) < len(said):
        return False
    return _has(sentence[sentence.index(said[-1]) + 1 :][:1], *_BREAKS)


def _is_setting(said: list[Word]) -> bool:
    """Whether a clause tells of another time: "before I go", "I ate it yesterday"."""
    if _has(said[:1], "before", "having", "while", "whilst"):
        return True
    return is_past(said[0]) and not _speaks(said) and bool(CUES["bygone"].within(said[-3:]))


def _is_awaiting(said: list[Word]) -> bool:
    """As in "I will rest when I am dead"."""
    return any(a.text in ("when", "once") and b.text in ("i", "we") for a, b in pairwise(said))


def _is_postponed(said: list[Word]) -> bool:
    """ "Take it later" is put off, but "take it for later" is not."""
    found = CUES["postponing"].within(said)
    return any(said[each.span.start - 1].text != "for" for each in found)


def _is_remark(said: list[Word]) -> bool:
    """Whether what looks like a verb is a subject: "going north is a bad idea"."""
    for at, word in enumerate(said[1:], 1):
        if any(CUES[cue].at(said, at) for cue in ("remark", "relative", "purpose", "question")):
            subject = said[0].text.endswith("ing") or (
                at == 1 and word.text not in ("takes", "will", "can")
            )
            return subject and word.text in CUES["remark"].words
    return False


def _affirmed(said: list[Word]) -> list[Word]:
    """An order, less what it says is not to be done."""
    contrasts = [] if _speaks(said) else CUES["contrast"].within(said)
    cut = next((each.span.start for each in contrasts if each.span.start), None)
    describing = cut and said[cut - 1].text in ("is", "does", "has")  # "the one that is not hurt"
    return said if describing or _has(said, "paying") else said[:cut]


def _has(words: Sequence[Word], *texts: str) -> bool:
    return any(word.text in texts for word in words)


def _is_question(words: Sequence[Word]) -> bool:
    return CUES["question"].at(words, 0) is not None


def _quotes(words: Sequence[Word]) -> bool:
    return _has(words, SPEECH)


def _speaks(said: Sequence[Word]) -> bool:
    verb = VERBS.at(said, 0)
    return verb is not None and verb.label in SPEAKING
