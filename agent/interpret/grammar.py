"""Cutting a line into clauses, and telling orders from questions, refusals and boasts."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from agent.interpret.words import CUES, DIRECTIONS, KIN, SPEECH, VERBS, Word, is_filler

Mood = Literal["order", "question", "supposing", "negation"]
_TITLES = {"mr", "mrs", "ms", "dr", "st"}
_BREAKS = {",", ":", "\u2014", "-", "--"}
_SPEAKING = {"say", "ask", "persuade", "talk"}


class Part(NamedTuple):
    """A clause, less whatever led up to its verb."""

    words: list[Word]
    mood: Mood
    start: int  # where it begins in the line


class Grammar(NamedTuple):
    player: Collection[str]  # the words of the character's name
    verbs: Collection[str]  # verbs that only the ways in sight know
    nouns: Collection[str]

    def parts(self, words: Sequence[Word]) -> Iterator[Part]:
        for sentence in _sentences(words):
            yield from self._sentence(sentence)

    def is_verb(self, words: Sequence[Word], at: int) -> bool:
        lists = (VERBS, KIN, CUES["gesture"])
        return at < len(words) and (
            any(each.at(words, at) for each in lists) or not words[at].forms.isdisjoint(self.verbs)
        )

    def _sentence(self, words: list[Word]) -> Iterator[Part]:
        request = any(found.span.start < 2 for found in CUES["request"].within(words[:5]))
        polite = request and any(word.text in ("please", "kindly") for word in words)
        asking = words[-1].text == "?" and not polite
        mood: Mood = "order"
        clauses = list(self._clauses(words))
        for index, (joint, clause) in enumerate(clauses):
            said = clause[self._lead(clause) :]
            if polite and (found := CUES["request"].within(clause[:5])):
                said = clause = clause[found[0].span.stop :]
                said = said[self._lead(said) :]
            if mood == "order" or (mood == "negation" and joint != "and"):
                mood = self._mood(clause, said)
            if asking and mood == "order" and not _quotes(clause):
                later = [each for _, each in clauses[index + 1 :]]
                if not _speaks(said) and not any(map(_opens_question, later)):
                    mood = "question"
            if mood == "question":
                remainder = [word for word in words if word.start >= clause[0].start]
                yield Part([word for word in remainder if word.text != "?"], mood, clause[0].start)
                return
            if clause:
                yield Part(said or clause, mood, clause[0].start)

    def _mood(self, clause: list[Word], said: list[Word]) -> Mood:
        if _opens_question(clause) and len(clause) > 1:
            return "question"
        if CUES["question"].at(said, 0) and not self.is_verb(said, 0) and len(said) > 1:
            return "question"
        verb = VERBS.at(said, 0)
        if verb and len(verb.span) > 1 and not CUES["negation"].at(said, 0):
            said = said[:1] + said[verb.span.stop :]
        if CUES["negation"].at(said, 0) and not (verb and len(verb.span) > 1):
            if said[0].text not in self.verbs:
                return "negation"
        if _speaks(said) or _quotes(said):
            return "order"
        before = said[: next((at for at in range(len(said)) if self.is_verb(said, at)), len(said))]
        if CUES["supposing"].at(said, 0) or CUES["supposing"].within(before):
            return "supposing"
        if any(word.text in ("not", "never") for word in said[: max(2, len(before))]):
            return "negation"
        hedged = any(word.text in ("if", "unless", "would", "later") for word in said)
        idle = any(word.text in ("possible", "can", "see", "check", "please") for word in said)
        return "supposing" if hedged and not idle else "order"

    def _lead(self, words: Sequence[Word]) -> int:
        """How many words come before the verb."""
        at = 0
        while at < len(words):
            lead, verb = CUES["lead"].at(words, at), VERBS.at(words, at)
            word = words[at]
            if lead and not (verb and len(verb.span) > len(lead.span)):
                at = lead.span.stop
            elif (word.text in self.player and not word.owns) or _is_padding(words, at):
                at += 1
            else:
                break
        if at < len(words) and words[at] in CUES["preposition"]:  # "with a roar I charge"
            for subject in range(at + 1, len(words) - 1):
                if words[subject].text in ("i", *self.player):
                    return subject + self._lead(words[subject:])
        return at

    def _clauses(self, words: list[Word]) -> Iterator[tuple[str, list[Word]]]:
        """Each clause, with the word that joined it to the last."""
        clause: list[Word] = []
        joint, at = "", 0
        while at < len(words):
            word, found = words[at], CUES["joint"].at(words, at)
            after = found.span.stop if found else at + 1
            if (found or word.text in _BREAKS) and self._parts_here(clause, word, words[after:]):
                if clause:
                    yield joint, clause
                clause, joint, at = [], word.text if clause or not joint else joint, after
                continue
            if word.text not in (".", "!", "?", ";", "\n"):
                clause.append(word)
            at += 1
        if clause:
            yield joint, clause

    def _parts_here(self, clause: list[Word], joint: Word, ahead: list[Word]) -> bool:
        if not clause:
            return True
        ahead = ahead[:12]
        lead, said = self._lead(ahead), clause[self._lead(clause) :]
        if (
            joint.text == "and" and clause[-1].text in ("try", "go", "ahead") and len(said) < 3
        ) or (ahead and ahead[0].text == SPEECH and (_speaks(said) or joint.text != "then")):
            return False
        if clause[-1].text == SPEECH and joint.text in _BREAKS and _speaks(ahead[lead:]):
            return False
        if joint.text == "before":
            return lead == 0 and self.is_verb(ahead, 0) and ahead[0].text.endswith("ing")
        if joint.text == "then" or not said or lead == len(ahead):
            return bool(said) or clause[0].text != "i"
        if said[0].text in ("with", "using") and said[1:2] and said[1].text in ("my", "the"):
            return False
        if said[0].text == "say" and joint.text in _BREAKS:
            return False
        if CUES["negation"].at(ahead, lead) or CUES["supposing"].at(ahead, lead):
            return ahead[lead].text not in ("if", "unless") or not self.is_verb(said, 0)
        if not self.is_verb(said, 0) or CUES["gesture"].at(said, 0) or _opens_question(ahead):
            return not _speaks(said)
        if lead and ahead[0].text in ("i", "then", "and", "he", "she", *self.player):
            return True
        if DIRECTIONS.at(ahead, lead) and len(ahead[lead].text) > 2:
            return True
        objected = ahead[lead + 1 : lead + 2] and (
            ahead[lead + 1] in CUES["article"] or ahead[lead + 1] in CUES["preposition"]
        )
        if ahead[lead].forms.isdisjoint(self.nouns):
            return self.is_verb(ahead, lead) or (bool(objected) and not is_filler(ahead[lead]))
        verb = VERBS.at(ahead, lead)
        return bool(verb and verb.label not in ("stab", "heal")) or (
            self.is_verb(ahead, lead) and bool(objected)
        )


def _sentences(words: Sequence[Word]) -> Iterator[list[Word]]:
    sentence: list[Word] = []
    for word, following in zip(words, [*words[1:], None], strict=False):
        if word.text == "." and (
            (sentence and sentence[-1].text in _TITLES)
            or (following and following.start == word.end and following.text[:1].isdigit())
        ):
            continue
        sentence.append(word)
        ends = word.text in (".", "!", "?", ";", "\n")
        if not following or (ends and following.text not in ("?", "!")):
            yield sentence
            sentence = []


def _is_padding(words: Sequence[Word], at: int) -> bool:
    text = words[at].text
    adverb = len(text) > 5 and text.endswith("ly") and text != "automatically"
    doing = text == "do" and at + 1 < len(words) and words[at + 1].text in ("a", "some")
    return (adverb and text not in CUES["supposing"].words) or doing or text in _BREAKS


def _opens_question(words: Sequence[Word]) -> bool:
    return CUES["question"].at(words, 0) is not None


def _quotes(words: Sequence[Word]) -> bool:
    return any(word.text == SPEECH for word in words)


def _speaks(said: Sequence[Word]) -> bool:
    verb = VERBS.at(said, 0)
    return verb is not None and verb.label in _SPEAKING
