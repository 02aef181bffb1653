"""A line cut into clauses, each with its kind. Only an attempt or speech can be acted on."""

import re
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from agent.language.inflection import wordlist
from agent.language.markup import without_bbcode
from agent.language.numbers import in_figures
from agent.language.tokens import CLASSES, GRAMMAR, SMALL, tokens

Kind = Literal[
    "attempt", "permission", "question", "speech", "statement", "negation", "supposition", "aside"
]

_OPENS = {name: re.compile(rf"(?:{each})\b ?") for name, each in GRAMMAR["opens"].items()}
_HOLDS = {name: re.compile(each) for name, each in GRAMMAR["holds"].items()}
_PARTS = re.compile(
    r"(?i)(?P<aside>\(\(.*?(?:\)\)|$)|\([^)]*\)|\[[^\]]*\]|(?://|\booc\b|^(?:system|gm|dm|admin)\s?[:,]).*)"
    r"""|(?P<speech>["“„«][^"“”»]*["”“»]?|(?<![\w.])['\u2018](?=\w\w)[^"]+?['\u2019](?!\w))"""
)
_SENTENCE = re.compile(r"[^.!?;*\n]+[.!?;]*")
_TITLE = re.compile(r"(?i)\b(dr|mrs?|ms|st|sgt)\.")
_PAUSE = re.compile(r"\s-+\s|[\u2013\u2014:]")
_JOINT = re.compile(
    r" ?((?:(?:,|\b(?:and|then|but|so(?=(?: \w+ly)? i\b))\b) ?)+"
    r"|(?=\b(?:rather than|instead of)\b))"
)
_ORDER = re.compile(
    r"(?:tell|told|order|ask|yell)\w* (?P<to>(?:(?!about|if|wh|how)\w+ ){1,5}?)to (?P<what>.+)"
)
_DEED = re.compile(r"(?:do|does|ha(?:ve|s) (?:a|some))\b")  # no helping verb, after a subject
_DEED_ALONE = re.compile(r"(?:do it|have it|has a)\b")  # and with none: "*has a look*"
_NOUN_NEXT = CLASSES["determiners"] | {"2", "3", "4", "5"}
_ASKING = CLASSES["asking"]
_NEW_CLAUSE = CLASSES["subordinators"] | _ASKING | CLASSES["pronouns"]
_HAILS = {"hey", "hi", "hello", "morning", "mr", "mrs", "miss", "ms", "dr", "old", "so", "ok"}


class Clause(NamedTuple):
    kind: Kind
    text: str  # in lower case, from its verb on: "I'll try to pick it" gives "pick it"
    lead: str = ""  # what came before the verb: "i will try to"
    joint: str = ""  # what joins it to the clause before: ",", "and", "then"; "" opens a sentence
    to: str = ""  # the name by which someone was addressed

    def written(self) -> str:
        """Words that would be read as this clause again."""
        if self.kind == "speech":
            return f'"{self.to}, {self.text}"' if self.to else f'"{self.text}"'
        return f"{self.lead} {self.text}{'?' * (self.kind == 'question')}".strip()


class Names(NamedTuple):
    """Lower-case words, by what they name."""

    own: Collection[str] = ()  # the writer's character
    people: Collection[str] = ()  # anyone else
    things: Collection[str] = ()
    foes: Collection[str] = ()


def clauses(line: str, names: Names) -> list[Clause]:
    found: list[Clause] = []
    line, at = _TITLE.sub(r"\1", in_figures(without_bbcode(line))).replace("**", ""), 0
    for part in (*_PARTS.finditer(line), None):
        for sentence in _SENTENCE.findall(line[at : part.start() if part else None]):
            for clause in _sentence(sentence, names):
                foe = next((e.to for e in found if set(e.to.split()) & set(names.foes)), "")
                if foe and clause.kind == "attempt" and not (clause.lead or clause.joint):
                    clause = clause._replace(kind="speech", to=foe)  # "Put the gun down."
                if _HOLDS["retraction"].search(f"{clause.lead} {clause.text}".strip()):
                    found = [each._replace(kind="negation") for each in found]
                    if set(clause.text.split()) <= {"no", "wait", "hang", "hold", "on"}:
                        continue
                sooner = clause.joint == "but" and "first" in clause.lead
                found.insert(0 if sooner else len(found), clause)
        if part and part["aside"]:
            found.append(Clause("aside", _plain(re.sub(r"(?i)\booc\b", "", part[0]))))
        elif part:
            said = (_addressed(_plain(each), names) for each in _SENTENCE.findall(part[0]))
            found += [Clause("speech", text or to, to=to) for text, to in said]
        at = part.end() if part else at
    return [each for each in found if each.text.strip(", ")]


def _plain(text: str) -> str:
    text = " ".join(tokens(_PAUSE.sub(",", text))).strip(", ")
    text = re.sub(r"\b(in|out|up|down|off) (i|we) (go|come|climb)\b", r"\2 \3 \1", text)
    text = re.sub(r"\bafter that\b", "then", text)
    text = re.sub(r"\b(?:an|one)(?= hour\b)", "1", text)
    return re.sub(r"\ba couple(?: of)?\b|\bboth(?= attacks| shots)", "2", text)


def _addressed(text: str, names: Names) -> tuple[str, str]:
    """A sentence without the name of whoever it is said to, and that name."""
    parts = [each.strip() for each in text.split(",")]
    for at, part in enumerate(parts if len(parts) > 1 else ()):
        name = [word for word in part.split() if word not in _HAILS]
        listed = parts[at + 1 : at + 2] and parts[at + 1].startswith("and ")
        if name and not listed and all(word in names.people for word in name):
            return " , ".join(parts[:at] + parts[at + 1 :]), " ".join(name)
    return text, ""


def _sentence(sentence: str, names: Names) -> Iterator[Clause]:
    text, to = _addressed(whole := _plain(sentence), names)
    told = _HOLDS["saying"].match(_opened(text, names)[1]) and not text.startswith("tell me")
    if to and not told:
        plea = r"^(?:please|(?:can|could|will) you(?= [^,]*please)) "
        yield Clause("speech", re.sub(plea, "", text), to=to)
        return
    pieces = ["", *_JOINT.split(whole.replace("no , wait", "no wait"))]
    parts = list(zip(pieces[::2], pieces[1::2], strict=True))
    last = Clause("attempt", "")
    while parts:
        joint, text = parts.pop(0)
        joint = "".join(joint.split()[-1:])
        lead, deed = _opened(text, names)
        kind = _kind(lead, deed, names)
        if joint == "but" and deed.startswith("leave "):  # "take this but leave that"
            kind = "negation"
        if kind == "supposition" and "?" in sentence and " you " in f"{whole} ":
            kind = "question"
        if kind == "attempt" and "?" in sentence and not (told or "you" in lead):
            kind = "question"
        if kind in ("negation", "statement") and "?" in sentence and "i" not in lead.split():
            kind = "question"
        # What is asked, supposed or reported runs on, and so does a list of parts.
        musing = kind == "supposition" and not deed.startswith("could ")
        runs_on = kind in ("question", "permission") or musing or _HOLDS["saying"].match(deed)
        while parts and not _parts_ways(deed, parts[0], names, runs_on=bool(runs_on)):
            deed = " ".join([deed, *" ".join(parts.pop(0)).split()])
        order = _ORDER.fullmatch(deed) if kind == "attempt" else None
        if order and any(w in names.people or w in ("him", "her") for w in order["to"].split()[:3]):
            yield Clause("speech", order["what"], lead, joint, order["to"].strip())
            continue
        if last.kind == "attempt" and " " in last.text and not lead and _is_thing(deed, names):
            kind, lead, deed = "attempt", last.lead, f"{_verb_of(last.text, names)} {deed}"
        elif not lead and kind == "attempt" and last.kind != "attempt":
            carried = (
                joint == "and" and not _OPENS["dismissal"].match(last.text)
            ) or last.kind == "supposition"
            kind = last.kind if carried and not last.lead * (last.kind == "statement") else kind
        if deed:
            yield (last := Clause(kind, deed, lead, joint))


def _parts_ways(deed: str, following: tuple[str, str], names: Names, *, runs_on: bool) -> bool:
    """Whether what follows is a clause of its own. A second whole question is."""
    joint, words = following[0], following[1].split()
    asks_again = "and" in joint and len(words) > 2 and {deed.partition(" ")[0], words[0]} <= _ASKING
    return "then" in joint or asks_again or not (runs_on or _goes_on(deed, following, names))


def _goes_on(deed: str, following: tuple[str, str], names: Names) -> bool:
    joint, text = following
    parts = re.search(r"\b(?:from|with|using|out of)\b|^(?:combine|mix|use)", deed)
    preposition = text.partition(" ")[0] in CLASSES["prepositions"] - {"off", "up", "down", "into"}
    return bool(deed) and (
        (bool(parts) and _is_thing(text, names)) or (preposition and "," in joint)
    )


def _opened(text: str, names: Names) -> tuple[str, str]:
    """The words before the verb, and the rest."""
    deed, subject = text, False
    while deed:
        first, _, rest = deed.partition(" ")
        request = _OPENS["request"].match(deed) or _OPENS["permission"].match(deed)
        openings = (_OPENS[name].match(deed) for name in ("setting", "manners", "intent"))
        if not subject and rest and first in ("i", "we", "she", "he", "you", *names.own):
            deed, subject = rest, rest.partition(" ")[0] not in names.own
        elif _OPENS["supposition"].match(deed) and not request:
            break
        elif opening := request or next(filter(None, openings), None):
            if not subject and first in CLASSES["auxiliaries"] and not request:
                break
            deed = deed[opening.end() :]
        else:
            break
    return text[: len(text) - len(deed)].strip(), deed


def _kind(lead: str, deed: str, names: Names) -> Kind:
    words = [*deed.split(), "", ""]
    subject = {w for w in lead.split() if not _OPENS["manners"].fullmatch(w)} - CLASSES["fillers"]
    helper = words[0] in CLASSES["auxiliaries"]
    if _OPENS["permission"].search(lead):
        return "permission"
    if _OPENS["negation"].match(deed) and not (helper and words[2] in ("i", "you", "we")):
        return "speech" if "you" in subject and names.people else "negation"
    asked = words[1] in CLASSES["pronouns"] | {"there"} or words[0] not in ("do", "have", "could")
    if helper and not subject and asked and not _DEED_ALONE.match(deed):
        return "question"
    if _OPENS["supposition"].match(deed) or _HOLDS["another-time"].search(deed):
        return "supposition"
    if words[0] in CLASSES["asking"] and not subject:
        return "question"
    if helper and subject and "will" not in subject and not _DEED.match(deed):
        return "statement"
    other = words[0] in CLASSES["determiners"] | {"it", "they", "there"} or words[0] in names.people
    is_past = words[1] in wordlist("irregular") or words[1].endswith("ed")
    other = other or (words[0] in names.things and is_past)  # "Garnet went north"
    if (other and not subject and not _is_thing(deed, names)) or words[0] == "already":
        return "statement"
    for word in words[1:]:
        if word in _NEW_CLAUSE or word.endswith("ever"):
            break
        if word in ("is", "are", "was", "were", "would") and not _HOLDS["saying"].match(deed):
            return "statement"
    return "attempt"


def _is_thing(text: str, names: Names) -> bool:
    """Whether it only names something: "the rope", "two stimpaks from her"."""
    words = text.split()
    end = next((n for n, word in enumerate(words) if word in CLASSES["prepositions"]), len(words))
    named = [word for word in words[:end] if word not in SMALL and not word.isdecimal()]
    if end and words[0] in _NOUN_NEXT and len(named) == 1:
        return end == 2 or words[end - 1] == "one" or named[0] in names.things
    known = (word.removesuffix("s") for word in named)
    whole = end == len(words) or words[0] in _NOUN_NEXT
    bare = (
        bool(named) and words[0] in (*_NOUN_NEXT, named[0]) and not SMALL.intersection(words[1:end])
    )
    return bare and whole and all(w in names.things or f"{w}s" in names.things for w in known)


def _verb_of(text: str, names: Names) -> str:
    """What a list's later members share with its first: "pick up", "ask her about"."""
    words = text.split()
    if "about" in words:
        return " ".join(words[: words.index("about") + 1])
    starts = (n for n, w in enumerate(words) if n and (w in _NOUN_NEXT or w in names.things))
    return " ".join(words[: next(starts, 1)])
