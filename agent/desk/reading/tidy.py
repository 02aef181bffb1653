"""A question in one spelling: abbreviations opened out and typing slips mended."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agent.desk.reading.lexicon import lexicon, whole
from agent.text import inert
from rules import content, engine
from rules.rulebook import rulebook

_PUNCTUATION = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{EM DASH}": ",", "\n": ",", "_": " ", "|": ","}
    | dict.fromkeys("'`*\"\N{RIGHT SINGLE QUOTATION MARK}")
)
_PAIRS = {"st": "s", "pe": "p", "en": "e", "ch": "c", "in": "i", "ag": "a", "lk": "l", "dx": "d"}
_SHORT = "|".join((*_PAIRS, "[speciald]"))
_AFTER = re.compile(rf"(?<![\w.])({_SHORT})([ :=]*)(\d\d?)(?![\w.]\d|\w)")
_BEFORE = re.compile(rf"(?<![\w.+-])(\d\d?)( ?)({_SHORT})\b(?! ?\d)|\b(\d\d?)()({_SHORT})\b")
_REST = re.compile(
    r"\b(?:all|rest|everything(?: else)?|others|straight)(?: stats| are| at| is| of them)* (\d\d?)"
    r"\b(?! ?(?:days|nights|hits?|shots|hp|turns|tries|succe|pass))"
)


def tidy(question: str) -> str:
    text = unicodedata.normalize("NFKC", inert(question)).lower().translate(_PUNCTUATION)
    text = re.sub(r"\[/?\w+\]", " ", text)  # forum tags
    text = re.sub(r"[a-z]{4,}", lambda word: _respelt(word[0]), " ".join(text.split()))
    numbers = lexicon().numbers
    text = re.sub(rf"\b({'|'.join(numbers)})\b", lambda word: str(numbers[word[0]]), text)
    for pattern, replacement in lexicon().rewrites:
        text = re.sub(pattern, replacement, text)
    return " ".join(text.split())


def spell_out_stats(text: str, stats: Sequence[str]) -> str:
    """'S6 E7', '5/7/6/4/5/8/5', 'all 5s' and 'str and agi both 7', as names and numbers."""
    initials = {stat[0]: stat for stat in stats}
    text = re.sub(
        r"\b(?:[speciald]\d\d?){2,}\b", lambda m: re.sub(r"(\d)(?=\D)", r"\1 ", m[0]), text
    )

    def named(short: str, gap: str, score: str, found: re.Match[str], sure: bool) -> str:
        stat = initials.get(_PAIRS.get(short, short))
        is_word = short in ("a", "i", "in") and gap == " "
        if not stat or (short == "d" and score in ("6", "20")) or (is_word and not sure):
            return found[0]
        return f"{stat}={score}"

    def beside_another(found: re.Match[str]) -> bool:
        before, after = text[: found.start()], text[found.end() :]
        others = r"\b(?:[specl]|st|pe|en|ch|ag|lk) ?\d\d?"
        return bool(re.search(rf"{others},? $", before) or re.match(rf",? {others}\b", after))

    text = re.sub(
        r"\b(plant\w*|set\w*|of|some|the|use|does|is) c4\b(?! [spelai]\d)", r"\1 c-4", text
    )
    text = _AFTER.sub(lambda m: named(m[1], m[2], m[3], m, beside_another(m)), text)
    text = re.sub(r"\b(all|rest|else|others?|straight)((?: \w+){0,2}? \d\d?)s\b", r"\1\2", text)
    text = _BEFORE.sub(lambda m: named(m[3] or m[6], m[2], m[1] or m[4], m, False), text)
    row = rf"(?<![\d=])\d\d?(?:(?:, ?|[ /-]| / )\d\d?){{{len(stats) - 1}}}(?!\d)"
    text = re.sub(row, lambda m: _row(m[0], stats), text)
    any_stat = "|".join(lexicon().stats.values())
    shared = rf"(?<!\d )\b({any_stat}) ?(?:and|&) ?({any_stat}) (?:are )?(?:both|at) (?:at )?(\d+)"
    text = re.sub(shared, r"\1=\3 \2=\3", text)
    text = re.sub(rf"\b(\d+) in (?:both )?({any_stat}) and ({any_stat})\b", r"\2=\1 \3=\1", text)
    return _the_rest(text, stats)


def _the_rest(text: str, stats: Sequence[str]) -> str:
    if not (found := _REST.search(text)):
        return text
    others, names = text.replace(found[0], ","), lexicon().stats
    given = {
        s for s in stats if whole(rf"(?:{names[s]})(?=\W*\d)|(?<=\d )(?:{names[s]})").search(others)
    }
    filled = " ".join(f"{stat}={found[1]}" for stat in stats if stat not in given)
    return text.replace(found[0], f", {filled},", 1)


def _row(scores: str, stats: Sequence[str]) -> str:
    pairs = zip(stats, re.findall(r"\d+", scores), strict=True)
    return " ".join(f"{stat}={score}" for stat, score in pairs)


def _respelt(word: str) -> str:
    known, terms = _vocabulary()
    stem = re.sub(r"(?:e?s|e?d|ing|er|ly)$", "", word)
    forms = {stem, f"{stem[:-1]}e", f"{stem}e", re.sub(r"(.)\1$", r"\1", stem)}
    if {word, f"{word}s"} & known or (stem != word and forms & known):
        return word
    near = process.extract(word, terms, scorer=OSA.distance, score_cutoff=1 + (len(word) > 7))
    for term, _, _ in near:
        # One letter away from a short word lies another real word.
        if term[0] == word[0] and (len(term) > 4 or sorted(term) == sorted(word)):
            return term
    return word


@cache
def _vocabulary() -> tuple[frozenset[str], list[str]]:
    """Every word that is spelt right, and those that a slip may be mended to, likeliest first."""
    words = lexicon()
    names = [*words.stats, *sorted(words.spellings), *words.cues, *words.numbers]
    prose = [*words.stats.values(), *words.tasks.values(), *words.cues.values()]
    prose += [label.words for label in words.labels.values()]
    prose += [pattern for pattern, _ in words.rewrites]
    prose += [p for subjects in words.subjects.values() for each, _ in subjects for p in each]
    for rules in engine.RULE_SETS:
        book, entries = content.catalogue(rules), rulebook(rules).values()
        things = (*book.items.values(), *book.foes.values())
        names += [" ".join((rule.title, *rule.keywords)) for rule in entries]
        names += [each.name for each in things]
        prose += [*words.skills[rules].values(), *words.asks[rules].values()]
        prose += [alias for each in things for alias in each.aliases]
        prose += [rule.text for rule in entries]
    terms = dict.fromkeys(re.findall(r"[a-z]{4,}", " ".join(names).lower()))
    others = re.findall(r"[a-z]{3,}", re.sub(r"\\\w", " ", " ".join(prose).lower()))
    return frozenset({*terms, *others, *words.filler, *words.plain}), list(terms)
