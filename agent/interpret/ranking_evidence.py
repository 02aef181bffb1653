"""What speaks for or against a candidate. `weights.json` says how much each thing counts."""

import math
from collections import Counter, defaultdict
from functools import lru_cache

from agent.interpret.candidate_meanings import Candidate
from agent.interpret.clause_details import Wording
from agent.language.numbers import in_figures
from agent.language.similarity import similarities
from agent.language.tokens import keywords
from rules.engine import PLANNERS
from rules.view import Choice, ItemView, PersonView, Thing

Evidence = defaultdict[str, float]
ACTIONS = {kind.verb(): kind for kind in PLANNERS}
NUMBERED = ("count", "caps", "hours")
_PARTICLES = [{"up"}, {"down"}, {"back"}, {"out"}]  # they name an exit less often than they seem to
_FIELDS = {verb: frozenset(kind.model_fields) for verb, kind in ACTIONS.items()}


def by_words(candidate: Candidate, wording: Wording) -> Evidence:
    """How much of the clause the candidate accounts for, word by word."""
    seen, fillers = Evidence(float), candidate.slots.values()
    verb = wording.verbs.get(candidate.intent.name, frozenset())
    fields = _FIELDS.get(candidate.verb, frozenset())
    objects = {n for each in fillers for n in each.span}
    read = objects.union(verb, *(s for name, (_, s) in wording.details.items() if name in fields))
    if (at := wording.count) is not None:
        unit = wording.words[at + 1 : at + 2] in (["caps"], ["hours"], ["hour"])
        priced = candidate.choice and wording.words[at] in wording.scene.price_of(candidate.choice)
        if priced or ((verb or unit) and fields.intersection(NUMBERED)):
            read |= {at, at + unit}
        seen["price"] = bool(priced)
    if choice := candidate.choice:
        hits = {n for n in wording.content if wording.stems[n] in own_stems(choice)}
        needed = [each.span for each in wording.named if _serves(each.thing, choice, wording)]
        read |= hits.union(*needed)
        seen.update(keywords=bool(hits - objects), needed=bool(needed), asked=choice.asked)
        verb = verb or frozenset(hits & {0} if candidate.sort != "topic" else ())
    for each in fillers:
        seen[each.how] += (each.fit or 1) * (each.how != "fixed")
        seen["outdone"] += each.outdone
        seen["particle"] += not verb and {wording.words[n] for n in each.span} in _PARTICLES
        seen["verb-as-name"] += bool(verb) and each.span == {0} and len(wording.words) > 1
    unread = wording.content - read
    strays = {each.span for each in wording.named if each.fit > 0.5 and each.span <= unread}
    seen["verb"] = bool(verb) and len(verb) >= wording.longest
    seen["shorter-verb"] = 0 < len(verb) < wording.longest
    seen["unread"], seen["all-read"] = math.log1p(len(unread)), not unread
    seen["stray"], seen["stray-number"] = min(2, len(strays)), wording.count in unread
    seen["lacking"] = bool(
        wording.lacking
        and not (seen["missing"] or choice)
        and candidate.sort == "deed"
        and candidate.verb != "craft"
    )
    seen["missing-by-verb"] = seen["missing"] * bool(verb)
    seen["missing-gear"] = seen["missing"] * bool(wording.absent)
    return seen


def by_meaning(candidate: Candidate, wording: Wording, shared: Counter[str]) -> Evidence:
    """All the evidence. `shared` counts the topics and ways here that use each stem."""
    seen, name, sort = by_words(candidate, wording), candidate.intent.name, candidate.sort
    scene, talk = wording.scene, sort in ("spoken", "topic", "chat")
    group = "topic" if sort == "topic" else "way" if candidate.choice else "phrasing"
    (near, vote), (raw_near, raw_vote) = (each[name] for each in wording.meanings)
    seen[f"{group}-near"], seen[f"{group}-vote"] = (near + raw_near) / 2, (vote + raw_vote) / 2
    seen["masked-near"], seen["masked-vote"] = near - raw_near, vote - raw_vote
    seen[f"{group}-unread"] = seen["unread"]
    seen[f"{wording.mood}-{sort}"] = 1
    seen[f"plain-verb-{sort}"] = len(wording.verbs.get(name, ())) == wording.longest > 0
    seen[f"unknown-words-{sort}"] = math.log1p(len(wording.unknown.split()))
    seen[f"one-of-many-{sort}"] = scene.clauses > 1
    seen[f"asked-in-conversation-{sort}"] = wording.mood == "question" and bool(
        scene.view.talking_to
    )
    seen["costly-with-no-verb"] = bool(candidate.intent.costly) and not seen["verb"]
    seen["stunt-in-a-fight"] = sort == "stunt" and bool(scene.view.fight)
    seen["stunt-on-nothing"] = sort == "stunt" and bool(wording.named) and not seen["named"]
    seen["later-verb"] = not seen["verb"] and name in wording.cues
    seen["said-to-you"] = talk and wording.says_you
    seen["attack-on-foe"] = candidate.verb == "attack" and bool(scene.pools["foe"])
    seen["hedged"] = (
        sort == "deed" and not candidate.choice and bool({"if", "when"} & set(wording.words[2:]))
    )
    seen["name-alone"] = not (wording.verbs or wording.unknown) and candidate.verb in (
        "go",
        "use",
        "look",
    )
    first = next((each for each in candidate.slots.values() if each.how != "fixed"), None)
    for each in candidate.slots.values():
        seen[f"likeness-{each.how}"] += max(each.likeness - 0.3, 0)
        if each.thing:
            seen["forestalled"] += (
                each.thing.id in scene.needed and not candidate.choice and sort != "answer"
            )
            seen["attack-on-friend"] += (
                candidate.verb == "attack"
                and each.thing in scene.pools["friend"]
                and not seen["verb"]
            )
            seen["unlike"] += (
                each is first
                and each.how != "named"
                and bool(wording.stranger)
                and each.likeness < 0.4
                and not candidate.choice
            )
            seen["in-conversation"] += talk and each.value == scene.view.talking_to
            seen["in-the-line"] += each.how != "named" and each.thing.id in scene.in_line
    if candidate.choice:
        seen.update({f"{group}-{n}": v for n, v in _as_written(candidate, wording, shared).items()})
    return seen


def _as_written(candidate: Candidate, wording: Wording, shared: Counter[str]) -> dict[str, float]:
    """How near the clause, and its whole line, is to what the author wrote for a topic or a way."""
    choice, scene, owner = candidate.choice, wording.scene, next(iter(candidate.slots.values()))
    assert choice
    label = choice.label.partition(" (")[0]
    texts = [label, ", ".join(choice.words) or label]
    by_label, by_words = similarities(wording.text, texts)
    hits = own_stems(choice).intersection(wording.stems[n] for n in wording.content - owner.span)
    elsewhere = own_stems(choice).intersection(keywords(scene.line)).difference(wording.stems)
    return {
        "itself": 1,
        "label": by_label,
        "words": by_words,
        "line": sum(similarities(scene.line, texts)) / 2 - (by_label + by_words) / 2,
        "keywords": math.log1p(sum(1 / shared[each] for each in hits)),
        "line-keywords": math.log1p(sum(1 / shared[each] for each in elsewhere)),
        "unnamed": owner.how == "guessed",
        "small-talk": isinstance(owner.thing, PersonView) and choice in owner.thing.subjects,
        "pressed": candidate.sort == "topic" and candidate.intent.name != "ask",
    }


def _serves(thing: Thing, way: Choice, wording: Wording) -> bool:
    """Whether a way calls for it: its key, the tool of its skill, or caps for its price."""
    tool = isinstance(thing, ItemView) and thing.kind == "stuff" and thing.task == (way.task or "")
    return (
        tool or thing.id in way.needs or (thing.id == "caps" and bool(wording.scene.price_of(way)))
    )


@lru_cache(maxsize=1_024)
def own_stems(choice: Choice) -> frozenset[str]:
    written = " ".join(
        [choice.label.partition(" (")[0], choice.id.replace("-", " "), *choice.words]
    )
    return frozenset(keywords(in_figures(written))) - {"ask"}
