"""What speaks for or against a candidate. A learnt network says how much each thing counts."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

from agent.interpret.candidate_meanings import Candidate
from agent.interpret.clause_verb_and_objects import Wording
from agent.interpret.phrasings import INTENTS
from agent.language.numbers import in_figures
from agent.language.similarity import echoes, similarities
from agent.language.tokens import keywords, tokens
from rules.engine import PLANNERS
from rules.view import Choice, ItemView, PersonView, Thing

Evidence = defaultdict[str, float]
ACTIONS = {kind.verb(): kind for kind in PLANNERS}
NUMBERED = ("count", "caps", "hours")
_FIELDS = {verb: frozenset(kind.model_fields) for verb, kind in ACTIONS.items()}


def by_words(candidate: Candidate, wording: Wording) -> tuple[Evidence, set[int]]:
    """How much of the clause the candidate accounts for word by word, and the places left over."""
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
    if choice := candidate.choice:
        hits = {n for n in wording.content if wording.stems[n] in own_stems(choice)}
        needed = [each.span for each in wording.named if _serves(each.thing, choice, wording)]
        read |= hits.union(*needed)
        seen.update(keywords=bool(hits - objects), needed=bool(needed))
        verb = verb or frozenset(hits & {0} if candidate.sort != "topic" else ())
    for each in fillers:
        seen[each.how] += (each.fit or 1) * (each.how != "fixed")
        seen["outdone"] += each.outdone
        seen["verb-as-name"] += each.span == {0} and len(wording.words) > 1
    unread = wording.content - read
    strays = {each.span for each in wording.named if each.fit > 0.5 and each.span <= unread}
    seen["verb"] = bool(verb) and len(verb) >= wording.longest
    seen["unread"], seen["all-read"] = math.log1p(len(unread)), not unread
    seen["stray"], seen["stray-number"] = min(2, len(strays)), wording.count in unread
    plain = candidate.sort == "deed" and candidate.verb != "craft" and not choice
    seen["lacking"] = bool(wording.lacking) and plain and not seen["missing"]
    return seen, unread


def of_the_clause(wording: Wording, line: Sequence[Wording]) -> Evidence:
    """What holds whichever candidate is meant: the clause's form, and its place in the line."""
    scene, clause, at = wording.scene, wording.clause, line.index(wording)
    words, lead, later = set(wording.words), set(clause.lead.split()), line[at + 1 :]
    facts = {
        f"kind {clause.kind}": True,
        f"after {clause.joint if at else 'nothing'}": True,
        f"before {later[0].clause.joint if later else 'nothing'}": True,
        "length": math.log(len(wording.words)),
        "has-subject": bool(lead & {"i", "we", "he", "she", *scene.names.own}),
        "absent-gear": bool(wording.absent),
        "asks": "ask" in wording.verbs,
        "question-mark": "?" in scene.typed,
        "says-i": bool({"i", "my"} & words),
        "line-says-you": any(each.says_you for each in line),
        "line-addressed": any(each.addressed for each in line),
        "in-conversation": bool(scene.view.talking_to),
        "fight": bool(scene.view.fight),
        "foes": bool(scene.pools["foe"]),
    }
    seen = Evidence(float, facts)
    for side, others in (("this", [wording]), ("earlier", line[:at]), ("later", later)):
        for each in others:
            seen[f"{side} {each.clause.kind}"] = 1
            for sort, share in _shares(each).items():
                seen[f"{side} {sort}"] = max(seen[f"{side} {sort}"], share)
    return seen


def by_meaning(
    every: Sequence[Candidate], wording: Wording, line: Sequence[Wording]
) -> list[Evidence]:
    """All the evidence for each of a clause's candidates."""
    scene, common = wording.scene, of_the_clause(wording, line)
    shared = Counter(word for e in {each.choice for each in every} if e for word in own_stems(e))
    others, found = [each for each in line if each is not wording], []
    for candidate in every:
        (seen, unread), intent = by_words(candidate, wording), candidate.intent
        seen.update(common)
        seen[f"sort {candidate.sort}"] = seen[f"does {candidate.verb}"] = 1
        seen["later-verb"] = intent.name in wording.cues
        chance = _fit(candidate, wording)
        seen["intent"], seen["log-intent"] = chance, math.log(chance + 1e-4) / 4
        seen["intent-elsewhere"] = max((_fit(candidate, each) for each in others), default=0)
        for each in candidate.slots.values():
            seen[f"lead {each.how}"] += each.lead
            seen["described"] += each.described
            seen["nothing-to-gain"] += each.value == "nothing"
            seen["comes-first"] += any(n <= 2 for n in each.span)
            if thing := each.thing:
                seen["has-ways"] += bool(getattr(thing, "ways", ()))
                seen["friend"] += isinstance(thing, PersonView) and not thing.hostile
                seen["spoken-to"] += thing.id == scene.view.talking_to
                seen["addressed"] += any(thing.id in other.addressed for other in line)
                seen["named-elsewhere"] += any(other.mention(thing) for other in others)
                seen["in-use"] += getattr(thing, "in_use", False)
        seen["as-it-is"] = candidate.sort == "chat" and "topic" in candidate.slots
        if candidate.choice:
            seen.update(_as_written(candidate, wording, unread, shared))
        found.append(seen)
    _compare([(c.choice, seen) for c, seen in zip(every, found, strict=True) if c.choice])
    return found


def _compare(choices: Sequence[tuple[Choice, Evidence]]) -> None:
    """Being nearer than the other topics and ways says more than being near."""
    for name in ("label", "echo", "response-echo"):
        best, second, *_ = *sorted({c: e[name] for c, e in choices}.values(), reverse=True), 0, 0
        for _, seen in choices:
            seen[f"{name} lead"] = 2 * (seen[name] - (second if seen[name] == best else best))


def _shares(wording: Wording) -> Evidence:
    """The intents' likelihoods, summed by their sort."""
    shares = Evidence(float)
    for name, chance in wording.intents.items():
        shares["way" if INTENTS[name].verb == "-" else INTENTS[name].sort] += chance
    return shares


def _fit(candidate: Candidate, wording: Wording) -> float:
    """How likely its intent is. A way's is whatever its label would be taken for."""
    if candidate.verb == "attempt" and candidate.choice:
        own = wording.scene.likelihoods(written(candidate.choice)[0])
        return sum([math.sqrt(own[name] * each) for name, each in wording.intents.items()]) ** 2
    return wording.intents.get(candidate.intent.like, 0)


def _as_written(
    candidate: Candidate, wording: Wording, unread: set[int], shared: Counter[str]
) -> dict[str, float]:
    """How near the clause, and its whole line, is to what the author wrote for a topic or a way."""
    choice, scene, owner = candidate.choice, wording.scene, next(iter(candidate.slots.values()))
    assert choice
    label, words = texts = written(choice)
    by_label, by_words = similarities(wording.text, texts)
    near = list(map(max, echoes(wording.text, label), echoes(wording.text, words)))
    hits = own_stems(choice).intersection(wording.stems[n] for n in wording.content - owner.span)
    skilled = (e for e in INTENTS.values() if choice.task and e.fields.get("skill") == choice.task)
    price = scene.price_of(choice) if candidate.intent.name in ("pay", "handle") else []
    described = keywords(owner.thing.text) if owner.thing else ()
    key = f"topic {choice.id}" if candidate.sort == "topic" else choice.id
    response = scene.situation.responses.get((str(owner.value), key)) or label
    response = " ".join(response.split()[:40])
    told = echoes(wording.text, response)
    return {
        "response-echo": fmean([max(told[n], near[n]) for n in unread] or [0.6]),
        "response-words": math.log1p(sum(wording.stems[n] in keywords(response) for n in unread)),
        "label": by_label,
        "words": by_words,
        "line": fmean(similarities(scene.line, texts)),
        "echo": fmean([near[n] for n in wording.content - owner.span] or [0]),
        "rare-keywords": math.log1p(sum(1 / shared[each] for each in hits)),
        "described": any(wording.stems[n] in described for n in unread),
        "skill": sum(wording.intents[each.name] for each in skilled),
        "paying": bool(price) * (wording.intents["pay"] + wording.intents["give"]),
        "price-said": not set(price).isdisjoint(scene.line.split()),
        "small-talk": candidate.sort == "topic"
        and choice not in getattr(owner.thing, "topics", ()),
    }


def _serves(thing: Thing, way: Choice, wording: Wording) -> bool:
    """Whether a way calls for it: its key, the tool of its skill, or caps for its price."""
    tool = isinstance(thing, ItemView) and thing.kind == "stuff" and thing.task == (way.task or "")
    paid = thing.id == "caps" and bool(wording.scene.price_of(way))
    return tool or paid or thing.id in way.needs


@lru_cache(maxsize=1_024)
def written(choice: Choice) -> tuple[str, str]:
    """Its label without what is in brackets, and the author's other words for it."""
    label = " ".join(tokens(choice.label.partition(" (")[0])[:40])
    return label, ", ".join(choice.words) or label


@lru_cache(maxsize=1_024)
def own_stems(choice: Choice) -> frozenset[str]:
    name = "" if any(map(str.isdecimal, choice.id)) else choice.id  # "way-2" says nothing
    return frozenset(keywords(in_figures(" ".join([*written(choice), name])))) - {"ask"}
