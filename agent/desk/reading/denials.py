"""What each 'not' denies. One that denies nothing known must never pass as agreement."""

import re

from agent.desk.reading.lexicon import lexicon, phrase, whole
from agent.desk.reading.question import Question

_OF_A_CUE = ("<not>|<no-longer>", "<between>")


def denies(q: Question, start: int, end: int, *, skill: bool = False) -> bool:
    """Whether a 'not' governs this stretch of the text. If so, that 'not' is accounted for."""
    denier, gap = ("<not>|<not-learnt>", "<between>|<between-skills>") if skill else _OF_A_CUE
    found = phrase(rf"(?<!or )\b(?:{denier})[ -](?:(?:{gap}) )*$").search(q.text[:start])
    found = found or phrase("<none-after>" if skill else "<undone-after>").match(q.text, end)
    if found:
        q.explained.append(found.span())
    return bool(found)


def read_the_rest(q: Question, rules: str) -> None:
    """Each 'not' that is left denies the one skill in its clause, or else is unread."""
    for found in phrase(r"(?<!or )\b<not>\b").finditer(q.text):
        if any(start <= found.start() < end for start, end in q.explained):
            continue
        before = phrase("<clause-end>").split(q.text[: found.start()])[-1]
        scope = phrase("<clause-end>").split(q.text[found.end() :])[0]
        clause, skills = before + found[0] + scope, lexicon().skills[rules]
        named = [skill for skill, pattern in skills.items() if whole(pattern).search(clause)]
        is_about_the_sheet = phrase(r"\b<about-the-sheet>\b").search(scope)
        if len(named) == 1 and named[0] in q.skills.keys() - q.held and is_about_the_sheet:
            del q.skills[named[0]]
            q.lacks.add(named[0])
            q.assume(f"I took '{clause.strip()}' to mean that they lack the skill.")
        elif q.lacks.isdisjoint(named):
            quoted = " ".join([found[0], *scope.split()[:3]])
            (q.doubts if _bears_on_a_roll(scope, rules) else q.strange).append(quoted)


def _bears_on_a_roll(scope: str, rules: str) -> bool:
    """'but i dont' and 'no time to aim' do. 'never played before' does not."""
    words = lexicon()
    circumstances = (words.cues[cue] for cue in (*sorted(words.kinds.deniable), "hitting"))
    terms = (*circumstances, *words.skills[rules].values(), words.phrases["weighty"])
    near = " ".join(scope.split()[:5])
    return not re.search("[a-z]{3}", near) or any(whole(term).search(near) for term in terms)
