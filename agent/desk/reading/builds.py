"""Reading a whole character out of a question, to be checked."""

import re
from itertools import chain, repeat

from agent.desk.reading.common import origin
from agent.desk.reading.figures import labels
from agent.desk.reading.lexicon import lexicon, phrase, whole
from agent.desk.reading.question import Question
from agent.desk.reading.reader import thing_names
from agent.desk.tools import Desk
from agent.desk.tools.legality import Legal

_MOST_UNREAD = 8
_HIGHEST_DIGIT = 9  # a larger number is no attempt at a skill's value


def is_build(q: Question, desk: Desk) -> bool:
    absent = len(desk.rules.CREATION.stats) - len(q.stats)
    if q.says("odds") or q.gives("rolled") or absent > 1:
        return False
    deeds = set(q.tasks) - set(q.skills)
    asks_more = bool(q.says(*lexicon().kinds.beyond_a_build) or q.items or deeds)
    if not absent and q.skills and not asks_more:
        return len(q.skills) > 1 or q.says("legal", "learn")  # a bare sheet is there to be checked
    return q.says("legal") and not q.says("rolling", "hitting", "aim")


def build(q: Question, desk: Desk) -> Legal:
    """A skill named with no value takes the best that a new character has left."""
    skills = {name: value for name, value in q.skills.items() if value is not None}
    starting = desk.rules.CREATION.starting_skills
    left = chain(starting[len(skills) :], repeat(starting[-1]))
    skills |= {name: next(left) for name in q.skills if name not in skills}
    values = q.take_all("tier", "skill", "loose", "bonus")
    unread = _unread_words(q, desk) or [str(n) for n in values if n <= _HIGHEST_DIGIT]
    q.strange = []
    return Legal(
        stats=q.stats,
        skills=skills,
        level=q.take("level") or 0,
        origin=origin(q),
        unread=tuple(word[:40] for word in unread[:_MOST_UNREAD]),
    )


def _unread_words(q: Question, desk: Desk) -> list[str]:
    """Whatever may be a skill that these rules do not have."""
    words, rules = lexicon(), desk.rules.NAME
    text = phrase(r"\b<other-heading>(?::| is) ?[^,.;:]*").sub(",", q.text)
    text = _without_its_introduction(text, rules)
    text = thing_names(rules)[0].sub(lambda gear: gear[0] if gear[0].endswith("s") else ",", text)
    about_it = (words.cues[cue] for cue in ("legal", "vault", "outside", "start", "healing", "hp"))
    for pattern in (*(label.words for label in labels(desk.rules).values()), *about_it):
        text = whole(pattern).sub(",", text)
    harmless = (words.filler | words.plain) - words.like_skills
    text = re.sub(r"[^\W\d]+", lambda word: "," if word[0] in harmless else word[0], text)
    runs = re.findall(r"[^\W\d]{2,}(?: [^\W\d]{2,})*", text)
    return [run for run in dict.fromkeys(runs) if run not in {item.name for item in q.items}]


def _without_its_introduction(text: str, rules: str) -> str:
    """A name or some chat may come before the stats, but so may the skills."""
    first_stat = phrase(r"\b<stat>\W*\d|\d <stat>\b").search(text)
    start = first_stat.start() if first_stat else 0
    skills = whole("|".join((*lexicon().skills[rules].values(), "skills?|perks?")))
    if skills.search(text, 0, start):
        return re.sub(r"^\w+:", "", text)
    return text[start:]
