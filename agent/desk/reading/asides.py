"""Leaving out of a roll what is said of someone else, or of an earlier turn."""

import re

from agent.desk.reading.lexicon import lexicon, phrase, whole
from agent.desk.reading.reader import thing_names
from agent.desk.tools import Desk
from rules import content

_SCORE = r"\b<stat>[ =:]*\d+|\b\d+ <stat>\b"
_THEIRS = r"\b<opponent>s?(?: who| that)?(?: <owns>\b|\W{1,2}(?=<stat>[ =:]*\d))"
_MINE = r"\b(?:i <owns>\b|(?:im|i am|me|my \w+)(?: is| <has>)?\W{1,2}(?=<stat>[ =:]*\d))"
_COVER = r"(?: is| am| are)? (?:\w+ )?(?:in|behind|<has>) (?:\w+ ){0,2}?<shelter>\b"


def without_asides(text: str, desk: Desk) -> str:
    cues = lexicon().cues
    if not whole(f"{cues['odds']}|{cues['needing']}|{cues['to-hit']}").search(text):
        return text
    text = phrase("<earlier-turn>").sub(",", text)
    if phrase(r"\b<comparing>\b").search(text):
        return text
    if phrase(r"\b<at-me>\b").search(text) and not phrase(r"\b<by-me>\b").search(text):
        text = phrase(rf"\b<opponent>{_COVER}").sub("enemy", text)
        return _without_sheets(text, _MINE, "<opponent>|he|she|his", desk, is_needed=False)
    text = phrase(rf"\b(?:i|im|we){_COVER}|\bfrom (?:behind )?(?:\w+ )?<shelter>\b").sub("", text)
    return _without_sheets(text, _THEIRS, "i|im|my|me|pc|player", desk, is_needed=True)


def _without_sheets(text: str, owner: str, roller: str, desk: Desk, *, is_needed: bool) -> str:
    """The roller's own scores may be needed elsewhere, to be sure that these are not they."""
    for start in reversed([each.end() for each in phrase(owner).finditer(text)]):
        stop = phrase(rf"[,.;?!)]|\b(?:{roller}|but|so|vs|odds|chances?|whats?)\b|$")
        end = next(stop.finditer(text, start)).start()
        if not is_needed or desk.character or phrase(_SCORE).search(text[:start] + text[end:]):
            text = text[:start] + _without_a_sheet(text[start:end], desk) + text[end:]
    return text


def _without_a_sheet(said: str, desk: Desk) -> str:
    """What is left, such as cover, armour and a listener's Charisma, bears on the roll."""
    words, rules = lexicon(), desk.rules.NAME
    if whole(words.stats["charisma"]).search(said):
        return said
    skills = "|".join((*words.skills[rules].values(), "skill|perk"))
    said = phrase(_SCORE).sub("", said)
    said = re.sub(rf"\b(?:no )?(?:t\d )?(?:{skills})\b(?: t?\d\b)?", "", said)
    said = whole("|".join(words.cues[cue] for cue in ("arm", "arms", "aim"))).sub("", said)
    (names, ids), items = thing_names(rules), content.catalogue(rules).items
    weapons = {name for name, item in items.items() if item.kind == "weapon"}
    return names.sub(lambda thing: "" if ids[thing[1]] in weapons else thing[0], said)
