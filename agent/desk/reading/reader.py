"""Filling in a `Question` from tidied text."""

import re
from functools import cache

from agent.desk.reading.figures import Token, labels, pair_up
from agent.desk.reading.lexicon import lexicon, phrase, whole
from agent.desk.reading.question import Question
from agent.desk.reading.shorthand import spell_out_stats
from rules import content
from rules.ruleset import RuleSet

_CLAUSE_END = re.compile(r"[,.;?!]| (?:but|and|so) ")
_LONGEST_CUE = 3  # words; a longer match has swept up words that it does not explain
_HIGHEST_MODIFIER = 3


def read(text: str, rules: RuleSet) -> Question:
    q = Question(spell_out_stats(text, rules.CREATION.stats))
    rest = _read_things(q, rules.NAME)
    understood, deeds = _read_cues(q), q.text
    for label, number in pair_up(rest, labels(rules)):
        understood += [label.text] if label else []
        if on_the_sheet := _read_figure(q, label, number):
            deeds = _blanked(deeds, on_the_sheet.start, on_the_sheet.end)
    understood += _read_tasks(q, deeds)
    understood += phrase(r"[+-]\d+ <because>(?: [a-z]+){1,4}").findall(q.text)  # "-2 for the dark"
    known = {*re.findall("[a-z]+", " ".join(understood)), *lexicon().filler, *lexicon().plain}
    q.strange = [word for word in dict.fromkeys(re.findall("[a-z]{3,}", rest)) if word not in known]
    for clause in _CLAUSE_END.split(q.text):
        _read_denial(q, clause, lexicon().skills[rules.NAME])
    return q


def _read_things(q: Question, rules: str) -> str:
    """Note the gear and foes that are named, and return the text without them."""
    book, (pattern, ids), rest = content.catalogue(rules), thing_names(rules), q.text
    for match in pattern.finditer(q.text):
        if (found := ids[match[1]]) in book.foes:
            q.foes.append(found)
        elif book.items[found] not in q.items:
            q.items.append(book.items[found])
            if match[1] in lexicon().usual:
                q.assume(f"I took '{match[1]}' to be the {book.items[found].name}.")
        rest = _blanked(rest, *match.span())
    q.items.sort(key=lambda item: item.name.lower() not in q.text)  # an alias may be a mere word
    return rest


def _read_cues(q: Question) -> list[str]:
    """Note each cue, and return the words that gave them."""
    understood = []
    for cue, pattern in lexicon().cues.items():
        for match in whole(pattern).finditer(q.text):
            denied = cue in lexicon().kinds.deniable and _follows_a_no(q.text[: match.start()])
            q.cues[cue] = q.says(cue) or not denied
            if len(match[0].split()) <= _LONGEST_CUE:
                understood.append(match[0])
    return understood


def _read_tasks(q: Question, deeds: str) -> list[str]:
    """Note each task, and return the words that gave them."""
    understood = []
    for task, pattern in lexicon().tasks.items():
        if matches := whole(pattern).findall(deeds):
            q.tasks.append(task)
            understood += matches
    return understood


def _read_figure(q: Question, label: Token | None, number: Token | None) -> Token | None:
    """File a label and its number. Returns the label if it is a skill on the sheet, not a deed."""
    if number and number.tier and phrase(r" <graded>\b").match(q.text, number.end):
        q.figures["grade"].append(number.value)
        number = None
    kind, _, name = label.label.partition(":") if label else ("", "", "")
    if label and kind == "skill" and name:
        return label if _read_skill(q, name, label, number) else None
    if label and kind == "stat":
        _read_stat(q, name, label, number)
    elif number:
        if kind == "skill" and q.gives(kind):
            q.repeated.add(kind)
        bare = "tier" if number.tier else "bonus" if number.signed else "loose"
        q.figures[kind or bare].append(number.value)
    return None


def _read_skill(q: Question, name: str, label: Token, tier: Token | None) -> bool:
    """Whether the words tell what is on the sheet."""
    before, after = q.text[: label.start], q.text[label.end :]
    denial = phrase(r"\b(?:<not>|untrained)[ -](?:(?:<between>|<between-skills>) )*$")
    if denial.search(before) or re.match(r":? (?:is )?(?:untrained|none|nope)", after):
        if tier and tier.value > 1:  # "no lockpick t2" leaves them tier 1
            q.skills[name] = tier.value - 1
            q.figures["grade"].append(tier.value)
        else:
            q.lacks.add(name)
        return True
    if tier and q.skills.get(name) is not None:
        q.repeated.add(name)
    q.skills[name] = tier.value if tier else q.skills.get(name)
    if phrase(r"\b<has> (?:the |t\d )?$").search(before):
        q.owned.add(name)
    is_held = bool(tier or name in q.owned or re.match(r" (?:perk|skill)", after))
    if is_held:
        q.held.add(name)
    return is_held


def _read_stat(q: Question, name: str, label: Token, number: Token | None) -> None:
    if not number:
        q.named_stats.append(name)
    elif _is_a_modifier(label, number):
        q.figures["mod"].append(number.value)
        q.named_stats.append(name)
    elif name in q.stats:
        q.figures[name].append(number.value)
        q.repeated.add(name)
    else:
        q.stats[name] = number.value


def _is_a_modifier(label: Token, number: Token) -> bool:
    """As in 'dex +1' or 'dex mod 1'."""
    is_called_one = bool(re.search("mod|bonus", label.text))
    return number.signed or (is_called_one and number.value <= _HIGHEST_MODIFIER)


def _read_denial(q: Question, clause: str, skills: dict[str, str]) -> None:
    """A 'not' that nothing has accounted for must never pass as agreement."""
    stray = phrase(r"(?<!or )\b<plain-not>(?: [a-z]+){1,2}").search(clause)
    denied = [cue for cue, said in q.cues.items() if not said]
    accounted_for = (lexicon().cues[cue] for cue in ("denied", "untrained", *denied))
    if not stray or any(whole(pattern).search(clause) for pattern in accounted_for):
        return
    named = [skill for skill, pattern in skills.items() if whole(pattern).search(clause)]
    if len(named) == 1 and named[0] in q.skills.keys() - q.held - q.lacks:
        del q.skills[named[0]]
        q.lacks.add(named[0])
        q.assume(f"I took '{clause.strip()}' to mean that they lack the skill.")
    elif q.lacks.isdisjoint(named):
        q.strange.append(stray[0])


def _follows_a_no(before: str) -> bool:
    return bool(phrase(r"\b<not>[ -](?:<between> )*$").search(before))


def _blanked(text: str, start: int, end: int) -> str:
    return text[:start] + "#" * (end - start) + text[end:]


@cache
def thing_names(rules: str) -> tuple[re.Pattern[str], dict[str, str]]:
    """A pattern for any item or foe, and the id for each name in it."""
    book = content.catalogue(rules)
    gear = [item for item in book.items.values() if item.kind != "part"]
    things = [*gear, *book.foes.values()]
    ids = {alias: each.id for each in things for alias in each.aliases} | lexicon().usual
    ids |= {each.name.lower().replace("'", ""): each.id for each in things}
    names = sorted(ids.keys() - lexicon().too_common, key=len, reverse=True)
    return re.compile(rf"(?<![\w.])({'|'.join(map(re.escape, names))})s?\b"), ids
