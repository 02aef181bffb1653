"""Matching a clause to the ways and topics that an author wrote."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from agent.interpret.clause import Clause
from agent.interpret.nouns import SORT, mentions, vocabulary
from agent.interpret.reading import Reading
from agent.interpret.words import CUES, KIN, Word, forms, is_filler, terms, tokens
from rules.actions import Attempt
from rules.scene import Choice, Figure, Fixture

Owner = Fixture | Figure
# What a word is worth as evidence: an author's keyword, a word akin to one, a word of the label.
KEYWORD, AKIN, LABELLED = 3, 2, 1


class Match(NamedTuple):
    score: float
    owner: Owner
    way: Choice
    words: set[int]
    doubtful: bool


def label_terms(choice: Choice) -> tuple[str, ...]:
    return terms(re.sub(r"\(.*\)", "", choice.label))


def keywords(choice: Choice) -> set[str]:
    return {form for each in choice.words for term in terms(each) for form in forms(term)}


def evidence(words: Sequence[Word], span: Iterable[int], choice: Choice) -> dict[int, int]:
    """What each of these words says in favour of a way or a topic."""
    keys = keywords(choice)
    label = {form for term in label_terms(choice)[1:] for form in forms(term)}
    found, seen = {}, set[str]()
    for at in span:
        word = words[at]
        if not word.forms.isdisjoint(keys):
            worth = LABELLED if is_filler(word) else KEYWORD
        else:
            worth = LABELLED * (not is_filler(word) and not word.forms.isdisjoint(label))
        if worth:
            found[at] = worth * (word.text not in seen)
            seen.add(word.text)
    return found


def attempt(c: Clause, owners: Sequence[Owner] | None = None) -> Reading | None:
    """The way that the clause describes, if it describes one."""
    owners = [*c.place.features, *c.people] if owners is None else owners
    matches = [match for each in owners for way in each.ways if (match := _match(c, each, way))]
    if not matches:
        return None
    top = max(match.score for match in matches)
    best = [match for match in matches if match.score == top]
    c.used |= best[0].words
    c.about.append(best[0].owner.id)
    c.heed("prop")
    c.require_gear()
    c.find(c.pack)
    actions = [Attempt(target=match.owner.id, way=match.way.id) for match in best]
    return c.ask(actions) if best[0].doubtful else c.do(actions)


def any_way(c: Clause, owners: Sequence[Owner]) -> Reading | None:
    """The clause names a thing, but not how to tackle it."""
    found = [(each, way) for each in owners for way in each.ways]
    actions = [Attempt(target=each.id, way=way.id) for each, way in found]
    plain = all(isinstance(each, Fixture) and not is_weighty(way) for each, way in found)
    return c.do(actions) if plain else c.ask(actions)


def is_weighty(way: Choice) -> bool:
    """A label warns in brackets of what a way costs."""
    return "(" in way.label


def _match(c: Clause, owner: Owner, way: Choice) -> Match | None:
    others = [at for at in c.whole if at and at not in c.verb_words]
    named = [
        each for each in mentions(c.words, others, c.everything(), c.recent) if each.fit >= SORT
    ]
    own = [each for each in named if owner in each.things]
    own += [each for each in mentions(c.words, others, [owner], c.recent) if each.fit > SORT]
    naming = {at for each in own for at in each.span}
    clues = evidence(c.words, range(1, len(c.words)), way)
    for need in way.needs:
        tool = {*need.split("-"), *(w for i in c.pack if i.id == need for w in vocabulary(i))}
        clues |= {at: KEYWORD for at in others if c.words[at].forms & tool}
    telling = sum(worth for at, worth in clues.items() if at not in naming)
    verb = _verb_worth(c, way)
    words = {0, *c.verb_words, *naming, *clues}
    strange = [at for at in c.left() if at not in words and c.words[at] not in CUES["prop"]]
    if not _is_meant(c, way, verb, telling, bool(own)):
        return None
    first = min((at for at in words - c.verb_words if at), default=c.end)
    if strange and strange[0] < first:  # the verb's object is something else
        tool_first = c.spot(c.pack, strange[:1]) and c.verb in ("use", "put", "")
        between = c.words[strange[0] : first]
        elsewhere = any(strange[0] in each.span for each in named)
        apart = first >= c.end or elsewhere or any(w in CUES["preposition"] for w in between)
        if apart and not tool_first:
            return None
    if not own and any(isinstance(t, Figure | Fixture) for e in named for t in e.things):
        if not telling and not all(at in words for each in named for at in each.span):
            return None
    held = {item.id for item in c.pack}
    score = verb + telling + 2 * bool(own) + 0.5 * len(naming & set(clues))
    score += 0.25 * (owner.id in c.recent[:1]) - 0.75 * (not held.issuperset(way.needs))
    slight = verb + telling < KEYWORD + (not own) or len(strange) > 1
    doubtful = (is_weighty(way) and slight) or (len(strange) > 2 and verb + telling <= KEYWORD)
    return Match(score, owner, way, words, doubtful)


def _verb_worth(c: Clause, way: Choice) -> int:
    verb, keys, opening = c.words[0], keywords(way), label_terms(way)[:1]
    if verb.forms & keys or not verb.forms.isdisjoint(opening):
        parted = [c.words[at].text for at in c.verb_words if at]
        if verb not in CUES["vague"] and set(parted) <= {*label_terms(way), "open", "down", "off"}:
            return KEYWORD
        return AKIN if verb.forms & keys and not parted else LABELLED
    families = {each.label for each in KIN.every(c.words, 0)} if len(c.verb_words) < 2 else set()
    if c.verb == "persuade":
        families.add("speech")
    theirs = {
        each.label
        for word in tokens(" ".join([*way.words, *opening]))
        for each in KIN.every([word], 0)
    }
    return AKIN if families & {way.task, *theirs} else 0


def _is_meant(c: Clause, way: Choice, verb: int, telling: int, owned: bool) -> bool:
    """Whether there is enough to prefer the way to the verb's everyday meaning."""
    if c.verb == "look":
        glance = c.words[0].forms & {"look", "x", "l", "see"}
        if c.says("read") or not glance:
            return (verb == KEYWORD and (owned or telling > 0)) or telling >= KEYWORD
        return telling > 0 and (verb > 0 or telling > KEYWORD)
    if verb >= AKIN:
        bare = not c.left(range(1, len(c.words)))
        return (
            owned
            or telling > 0
            or (
                bare
                and (
                    not c.verb
                    or (verb == KEYWORD and c.verb not in ("wait", "leave", "go", "take"))
                )
            )
        )
    if verb:
        return telling >= LABELLED + (not owned)
    if c.verb in ("use", "put", "give", "throw", "open", "search", "go", "sneak", "draw"):
        return telling >= KEYWORD and (
            owned or c.verb in ("use", "open", "give") or telling > KEYWORD
        )
    return not c.verb and telling >= 2 * KEYWORD - owned * 2
