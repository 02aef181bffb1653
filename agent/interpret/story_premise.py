"""What a goal is about, read with no model: its kind, and the names in it."""

import re
from pathlib import Path
from typing import Any

from rules.content import read_toml
from rules.story import Premise, salvaged

_WORDS: dict[str, Any] = read_toml(Path(__file__).with_name("story_premise.toml"))
_PRONOUNS = {word: pronoun for pronoun, words in _WORDS["kin"].items() for word in words.split()}
_KINDS = {verb: kind for kind, verbs in _WORDS["kinds"].items() for verb in verbs.split(", ")}
_NAME = r"(?!I\b)[A-ZÀ-Þ][\w-]*(?:(?: of)? (?!I\b)[A-ZÀ-Þ0-9][\w-]*)*"
_KIN = re.compile(rf"\b[Mm]y (?:\w+ ){{0,2}}?({'|'.join(_PRONOUNS)})\b,? ?({_NAME})?")
_NAMED = re.compile(rf"(?:\b(\w+) )?(\b[Tt]he )?({_NAME})")
_OBJECT_END = re.compile(
    rf"[,.;:!?]|(?<!\bthe)(?<!\bmy) (?:{'|'.join(_WORDS['object_ends'].split())})\b"
)


def read_goal(goal: str, backstory: str = "") -> Premise:
    """Only what the words give. The rest is left blank."""
    verbs = [each for each in re.finditer(r"\w+(?: out\b)?", goal) if each[0].lower() in _KINDS]
    verb = next((e for e in verbs if e[0].lower() not in _WORDS["vague"].split()), None)
    verb = verb or next(iter(verbs), None)
    said = verb[0].lower() if verb else "find"
    # In "find Voss and kill him", the first verb has the object.
    echo = verb and re.match(r" (him|her|them|it)\b|\W*$", goal[verb.end() :])
    rest = goal[(verbs[0] if echo else verb).end() :] if verb else _after_a_verb(goal)
    thing = _OBJECT_END.split(re.sub(rf"^(?: (?:{_WORDS['particles']})\b)*", "", rest))[0].strip()
    kin, name = _KIN.search(thing), re.fullmatch(_NAME, thing)
    kind = "rescue" if re.match(r"bring\b.* (home|back)\b", f"{said}{rest}") else _KINDS[said]
    if kind == "expose" and not thing:
        thing = f"the question of {re.split('[,.;:!?]', rest)[0].strip()}"
    found: dict[str, Any] = {"kind": kind, "places": [], "sought": _yours(thing)}
    if kind == "avenge" and said != "avenge":  # its object is the culprit
        kin, found["sought"] = _KIN.search(goal), ""
        found["leader"] = name[0] if name else ""
    if kin:
        found["sought"] = kin[2] or _yours(kin[0].strip(" ,"))
        found["pronoun"] = _PRONOUNS[kin[1]]
    found["sought_is_person"] = kind in ("rescue", "deliver") and bool(kin or name)
    if kind == "rescue" and not (kin or name):
        found["kind"] = "defend" if said == "save" else "recover"
    if kind == "escape":
        found["sought"] = ""
    _add_names(found, rest)
    people = (each for each in _KIN.finditer(f"{goal}. {backstory}") if each[2])
    found["people"] = [
        {"name": each[2], "who": f"your {each[1]}", "pronoun": _PRONOUNS[each[1]]}
        for each in people
        if each[2] not in (found["sought"], found.get("leader"))
        and not _is_mourned(each[2], f"{goal}. {backstory}")
    ]
    return salvaged(Premise, found)[0]


def _after_a_verb(goal: str) -> str:
    """An unlisted verb is known by the article that follows it."""
    return re.sub(r"^.*?\w(?= (?:the|an?|my|our) )", "", f" {goal}")


def _add_names(found: dict[str, Any], text: str) -> None:
    """'The Iron Tithe' is a group, 'to Barstow' a place, and 'by Voss' someone to blame."""
    for before, article, name in _NAMED.findall(text):
        if name in found["sought"] and found["kind"] != "expose":
            continue
        article, before = article or "the " * (before.lower() == "the"), before.lower()
        if before in _WORDS["place_words"].split():
            found["places"].append(name)
        elif article:
            found.setdefault("opposition", f"the {name}")
        elif before in _WORDS["culprit_words"].split() and not found.get("leader"):
            found["leader"] = name


def _is_mourned(name: str, text: str) -> bool:
    sentences = (each for each in re.split(r"[.;!?]", text) if name in each)
    return any(set(each.lower().split()) & set(_WORDS["death"].split()) for each in sentences)


def _yours(phrase: str) -> str:
    return re.sub(r"\b(?:[Mm]y|[Oo]ur)\b", "your", phrase)
