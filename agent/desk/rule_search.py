"""Finding the rules that a question is about, and knowing when there are none.

SQLite's full-text search ranks them by their words, and the encoder, if there is one, by meaning.
"""

import re
import sqlite3
from contextlib import closing
from functools import cache
from typing import NamedTuple

from agent.desk.question_cleanup import FILLER, VOCABULARY, tidy
from agent.language import encoder
from agent.language.similarity import similarities
from agent.language.stems import stem
from rules.queries import Rule, rulebook

_COLUMNS = (4.0, 3.0, 1.0)  # what a word counts for in a title, a keyword and the text
_WORDS_SHARE = 0.15  # of a score, beside the encoder's similarity
_SHORTLIST = 12  # rules whose whole text is encoded; for the rest, the heading is enough
_OPTIONAL = 0.8  # of its score, for a rule that is off unless a switch turns it on
_CLOSE, _RIVAL = 0.65, 0.88  # of the best score: worth quoting too; as likely to be meant
_SURE, _POSSIBLE = 0.5, 0.3  # scores, with the encoder


class Found(NamedTuple):
    entries: tuple[str, ...] = ()  # rule ids, best first; none, if no rule answers it
    unheard: tuple[str, ...] = ()  # its words that no rule has
    is_sure: bool = True


def ranked(question: str, rules: str) -> list[tuple[float, Rule]]:
    """The rules that may bear on it, each with a score, best first."""
    book, scores = rulebook(rules), _by_words(telling_words(question), rules)
    if encoder.load():
        asked, words = tidy(question), {name: _WORDS_SHARE * scores.get(name, 0) for name in book}
        heads = dict(zip(book, similarities(asked, [*map(_heading, book.values())]), strict=True))
        names = sorted(book, key=lambda name: -heads[name] - 2 * words[name])[:_SHORTLIST]
        texts = zip(names, similarities(asked, [book[name].text for name in names]), strict=True)
        scores = {name: (heads[name] + text) / 2 + words[name] for name, text in texts}
    for name in scores:
        if book[name].text.startswith("With the switch") and "switch" not in question:
            scores[name] *= _OPTIONAL
    return sorted(((score, book[name]) for name, score in scores.items()), key=lambda x: -x[0])


def answering(question: str, rules: str) -> Found:
    found, asked = ranked(question, rules)[:3], telling_words(question)
    if not (found and asked):
        return Found()
    known = {word for row in _rows(rules) for column in row[1:] for word in column.split()}
    unheard = tuple(word[:40] for key, word in asked.items() if key not in known and key.isalpha())
    (best, rule), share = found[0], 1 - len(unheard) / len(asked)
    in_heading = len(telling_words(_heading(rule)).keys() & asked) / len(asked)
    is_answer, is_sure = share > 0.67 or (share >= 0.5 and in_heading > 0), in_heading > 0.5
    if encoder.load():
        is_sure = best >= _SURE
        is_answer = is_sure or (best >= _POSSIBLE and share >= 0.5) or share == 1
    if not is_answer:
        return Found()
    close = tuple(each.id for score, each in found if score >= _CLOSE * best)
    return Found(close, unheard[:4], is_sure and all(s < _RIVAL * best for s, _ in found[1:]))


def listing(words: str, rules: str) -> list[str]:
    """For a search box: the best few, and then every rule that has all the words."""
    typed = words.lower().split()
    found = ranked(words, rules)[:5] if answering(words, rules).entries else []
    best = [rule.id for _, rule in found]
    texts = {name: f"{_heading(r)} {r.text}".lower() for name, r in rulebook(rules).items()}
    return [*dict.fromkeys((*best, *(n for n in texts if all(w in texts[n] for w in typed))))]


def overlap(question: str, text: str) -> bool:
    """Whether two texts share a word that says what they are about."""
    common = telling_words(" ".join((*VOCABULARY["spellings"], "chance odds first turn")))
    shared = telling_words(question).keys() & telling_words(text).keys() - common.keys()
    return any(map(str.isalpha, shared))


def telling_words(text: str) -> dict[str, str]:
    """The words that carry meaning, by their stems."""
    return {stem(w): w for w in re.findall(r"[a-z0-9]+", tidy(text)) if w not in FILLER}


def _heading(rule: Rule) -> str:
    return f"{rule.title}: {', '.join(rule.keywords)}"


@cache
def _rows(rules: str) -> list[tuple[str, ...]]:
    return [
        (r.id, *(" ".join(telling_words(part)) for part in (r.title, " ".join(r.keywords), r.text)))
        for r in rulebook(rules).values()
    ]


def _by_words(asked: dict[str, str], rules: str) -> dict[str, float]:
    """BM25 scores, as shares of the best."""
    if not asked:
        return {}
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE book USING fts5(id UNINDEXED, title, keywords, text)")
        db.executemany("INSERT INTO book VALUES (?, ?, ?, ?)", _rows(rules))
        query = "SELECT id, -bm25(book, 0, ?, ?, ?) FROM book WHERE book MATCH ?"
        scores = dict(db.execute(query, (*_COLUMNS, " OR ".join(f'"{word}"' for word in asked))))
    return {name: score / max(scores.values()) for name, score in scores.items()}
