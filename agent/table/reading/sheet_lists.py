"""Reading a sheet's lists of skills and gear. What is not recognised is named, never replaced."""

import re
from collections.abc import Iterator

from rapidfuzz import fuzz, process

from agent.language.inflection import wordlist
from agent.language.numbers import in_figures
from agent.language.stems import stems
from agent.table.sheet_preview import SheetField, listed_field
from rules.base_types import title
from rules.content import Item
from rules.engine import State

_TIER = r"(?i)(?<![a-z\d])(?:(?:t|tier|rank|level|lvl|lv|x)\.? ?)?(\d|i{1,3})(?![\w%'])"
_NOTHING = re.compile(r"(?i)^(?:none|no\b|n/?a\b|nothing)|untrained|\(-\)|[:=] *-$")
_COUNT = re.compile(
    r"(?i)^\(?x?([1-9]\d?)\)?(?: ?x)? +(?!mm\b|gauge|cal|f[eo]*t|met)"
    r"|[(\[]\s?(?:x|qty:?)? ?([1-9]\d?) ?x?\s?[)\]]|\bx ?([1-9]\d?)\b|[:-] ?([1-9]\d?)$"
)
_AFTER_THE_NOUN = r"(?i)[(\[]| - |:| (?:with|w/|for|from|in|on|named|called|that|which|she|he) "


def skill_fields(text: str, state: State) -> Iterator[SheetField]:
    creation, (lead, colon, rest) = state.rules.CREATION, text.partition(":")
    other = dict(re.findall(r"([\w-]+): ([^;]+)", wordlist("sheets")["names"]["skills"]))
    names = {_key(name): s for s in creation.skills for name in other.get(s, s).split(", ")}
    names |= {_key(skill): skill for skill in creation.skills}
    is_group = colon and "," not in lead and _key(lead).strip(" t012345") not in names
    shared = re.search(_TIER, lead) if is_group else None  # "Tier 1: Sneak, Repair"
    text = re.sub(r"(?<=[a-z]{3})(?=\d)", " ", rest if shared else text)
    text = re.sub(r"(?i)(?<=[a-z][ :+-]\d) +(?=[a-z]+(?: [a-z]+)?[ :+-]+\d)", ", ", text)
    for piece in _pieces("" if colon and _NOTHING.search(lead) else text):
        name = re.split(r"(?i)\s?[:(-]+\s?(?=[a-z]+ [a-z]+ )", piece)[0]
        tier = re.search(_TIER, name) or shared
        said = _key(re.sub(r"(?i)\(.*|\d+%|:.*| - .*|skill|perk", "", re.sub(_TIER, "", name)))
        best = process.extractOne(said, list(names), scorer=fuzz.ratio, score_cutoff=84)
        if not best:
            doubt = f"Not a skill under these rules, so left out: {piece[:60]}."
            yield SheetField(name="skill", source=piece, doubt=doubt)
            continue
        skill = names[best[0]]
        level = (int(tier[1]) if tier[1].isdecimal() else len(tier[1])) if tier else 1
        unsure = not tier and (len(set(creation.starting_skills)) > 1 or re.search(r"\d", name))
        doubt = f"{title(skill)} has no level that can be read, so it is 1." if unsure else ""
        yield listed_field("skill", skill, f"{title(skill)} {level}", level, piece, doubt)


def gear_fields(text: str, state: State) -> Iterator[SheetField]:
    for piece in _pieces(text):
        words = re.sub(
            r"(?i)^.{0,20}?(?:\b(?:carr\w+|has|wear\w*) |: (?=[a-z]))", "", in_figures(piece)
        )
        counted = _COUNT.search(words)
        count = int(next(filter(None, counted.groups()))) if counted else 1
        name = words.replace(counted[0], " ", 1) if counted else words
        (item, guess), *later = (_item_named(e, state) for e in re.split(_AFTER_THE_NOUN, name))
        if not item:
            advice = f" The nearest is the {guess}." * bool(guess)
            doubt = f"Not in the catalogue, so left out: {piece[:60]}.{advice}"
            yield SheetField(name="item", source=piece, doubt=doubt)
            continue
        unsure = guess or any(each not in (None, item) for each, _ in later)
        shown = item.name + f" x{count}" * (count > 1)
        doubt = f"Read as {shown}, and nothing else: {piece[:60]}." if unsure else ""
        yield listed_field("item", item.id, shown, count, piece, doubt)


def _pieces(text: str) -> Iterator[str]:
    """The entries of a list. A comma inside brackets does not end one."""
    text = re.sub(r"[(\[][^)\]]*[)\]]", lambda m: re.sub(r"[,;/]| and ", " ", m[0]), text)
    for piece in re.split(r"[,;|\u2022\u00b7]|(?<!\bw)/(?= ?\D)| (?:and|&|\+) |(?<!Dr)\. ", text):
        if re.search(r"[^\W\d]{2}|[Cc]-?4", piece) and not _NOTHING.search(piece.strip()):
            yield piece.strip().rstrip(".")[:200]


def _key(name: str) -> str:
    return " ".join(stems(name)).replace("armor", "armour")


def _item_named(phrase: str, state: State) -> tuple[Item | None, str]:
    """The item whose name a phrase ends with, and its name again if that is a guess."""
    said = _key(re.sub(r"\w+'s\b(?! [Bb]ag)|\"[^\"]*\"", "", phrase)).split()
    fits = []
    for item in (each for each in state.content.catalogue.items.values() if not each.innate):
        for name in (item.name, *item.aliases):
            written = (words := _key(name)).replace(" ", "")
            size = len(said) if "".join(said) == written else len(words.split())
            if fuzz.ratio("".join(said[-size:]), written) >= (90 if len(written) > 6 else 100):
                fits.append((-size, name != item.name, item.grade, item.caps, item))
    if not fits:
        return None, ""
    size, by_alias, *_, item = min(fits, key=lambda each: each[:4])
    known = stems(" ".join((item.name, *item.aliases, wordlist("sheets")["descriptive"])))
    strange, loose = [w for w in said[:size] if w not in known], by_alias and size == -1
    is_finer = item.grade > 1 and said[-1] not in stems(item.name)  # "sledgehammer"
    if (loose and (is_finer or strange)) or len(strange) > 2:
        return None, item.name
    rivals = {each[-1].id for each in fits if each[:2] == (size, by_alias)}
    return item, item.name if strange or len(rivals) > 1 or (loose and item.grade > 2) else ""
