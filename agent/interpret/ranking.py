"""What a line may mean, and how likely each meaning is."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from agent.interpret.candidate_meanings import Candidate, candidates
from agent.interpret.clause_verb_and_objects import Wording
from agent.interpret.learnt_associations import associations, inputs, tags
from agent.interpret.phrasings import learnt
from agent.interpret.ranking_evidence import ACTIONS, NUMBERED, Evidence, by_meaning, by_words
from agent.language import encoder
from rules.actions import Action, Attack, validated
from rules.base_types import Refusal
from rules.engine import Plan
from rules.view import FeatureView, Thing

DOINGS = ("deed", "spoken", "topic", "chat")
_PLANNED = 12  # the most candidates that the engine is asked about
_HOPELESS = 5  # this far behind the best, a candidate is under a hundredth as likely
_SOME_SKILL = 0.15  # the least likelihood of a stunt at which its skill is likely the right one
_OFFERED = 2.5  # an answer to "this or that?" is a dozen times likelier to mean one of them
_FAINT = 0.12  # a clause no likelier to be a deed is scenery, of which a long post has plenty
_LOOSE_ENDS = ("unread", "guessed", "missing", "lacking", "outdone")
_POINTING = frozenset(("it", "him", "her", "them", "a"))
_NEEDLESS = ("already-done", "already-there", "no-fight")


class Meaning(NamedTuple):
    candidate: Candidate
    wording: Wording
    evidence: Evidence
    chance: float = 0
    action: Action | None = None  # none for an answer, or for idle words
    plan: Plan | None = None  # if the engine allows it
    refusal: Refusal | None = None

    @property
    def things(self) -> list[Thing]:
        return [each.thing for each in self.candidate.slots.values() if each.thing]

    @property
    def sort(self) -> str:
        return self.candidate.sort

    @property
    def is_step(self) -> bool:
        """Whether something is tried. A question can only be put to someone."""
        kind, said = self.wording.clause.kind, self.sort in ("spoken", "topic", "chat")
        if kind == "question":
            return said
        return self.sort not in ("idle", "answer") and kind not in ("supposition", "aside")

    @property
    def outcome(self) -> object:
        """The same for candidates that come to the same thing."""
        if self.plan:
            listener = self.candidate.verb == "talk" and self.things[0].id
            return self.plan.label, bool(self.plan.check), listener, self.sort == "stunt"
        return self.refusal or (self.candidate.verb, *(each.id for each in self.things))


def exact(wording: Wording) -> Meaning | None:
    """The one meaning that accounts for every word, if there is one. It needs no encoder."""
    found, kind = [], wording.clause.kind
    for each in candidates(wording, exact=True) if kind not in ("statement", "supposition") else ():
        seen, _ = by_words(each, wording)
        if seen["needed"] and (seen["unread"] or not seen["verb"]):
            return None  # it names what an author's way calls for, in other words than the way's
        bare = not wording.verbs and seen["named"] and each.intent.name == "go"
        bare = bare and _POINTING.isdisjoint(wording.words)  # "step up to it"
        whole = not any(seen[name] for name in _LOOSE_ENDS)
        whole = whole and "{words}" not in (each.intent.fields.values() if not each.choice else ())
        if seen["missing"]:  # "drop the anvil" is plain, and "take a breath" is not
            whole = each.verb in ("take", "drop", "use", "go") and wording.wants_gear
        meant = not each.choice or (seen["keywords"] and (seen["named"] or each.sort == "topic"))
        # A bare "look" is at the place, whatever it may imply or an author may list.
        whole = whole and (bool(wording.words[1:]) or not ("place" in wording.verbs and each.slots))
        if (seen["verb"] or bare) and whole and meant:
            found.append(planned(Meaning(each, wording, seen, 1)))
    best = max((each.evidence["named"] for each in found), default=0)
    found = [each for each in found if each.evidence["named"] == best]
    able = {each.outcome: each for each in found if not each.refusal}
    sure = next(iter(able.values() or found), None) if len(able) <= 1 else None
    if sure and sure.sort == "answer" and kind == "attempt":
        closer = any(isinstance(each, FeatureView) and each.ways for each in sure.things)
        return None if closer else sure  # "examine the desk" may be the author's way of doing so
    if sure and kind == "question" and sure.things and wording.scene.listener():
        return None  # "what is the toll for?" may be put to the tollkeeper
    if sure and kind != "attempt":
        fits = sure.candidate.verb == "order" if kind == "speech" else sure.sort == "answer"
        return sure if fits else None
    return sure


def possible(wording: Wording, line: Sequence[Wording]) -> list[Meaning]:
    """Every candidate with its evidence."""
    every = list(candidates(wording, exact=False))
    evidence = by_meaning(every, wording, line)
    return [Meaning(each, wording, seen) for each, seen in zip(every, evidence, strict=True)]


def rank(found: Sequence[Meaning]) -> list[Meaning]:
    """A clause's meanings, the likeliest first. A gesture and a ruling are always among them."""
    every = [tags(each.candidate) for each in found]
    for each, more in zip(found, associations(inputs(found[0].wording), every), strict=True):
        each.evidence.update(more)
    network = learnt("ranking" if encoder.load() else "ranking-by-words")
    hopes = network.scores([each.evidence for each in found])[:, 0].tolist()
    kept: list[tuple[float, Meaning]] = []
    for hope, each in sorted(zip(hopes, found, strict=True), key=lambda pair: -pair[0]):
        hopeful = len(kept) < _PLANNED and all(hope > score - _HOPELESS for score, _ in kept)
        fallback = each.sort in ("idle", "stunt") and not any(
            other.sort == each.sort and not other.refusal for _, other in kept
        )
        if hopeful or fallback:
            each = planned(each)
            score = float(network.scores([each.evidence])[0, 0]) if each.refusal else hope
            offered = each.plan and each.plan.label in each.wording.scene.situation.offered
            kept.append((score + _OFFERED * bool(offered), each))
    total = sum(math.exp(score) for score, _ in kept)
    return merged(each._replace(chance=math.exp(score) / total) for score, each in kept)


def first_steps(ranked: Sequence[Sequence[Meaning]]) -> list[Meaning]:
    """A clause gives the line's first step only so far as those before it give none."""
    found, unspent = [], 1.0
    for n, meanings in enumerate(ranked, 1):
        steps = [each for each in meanings if each.is_step]
        if any(later[0].sort in ("topic", "chat") for later in ranked[n:]):  # it greets them too
            steps = [each for each in steps if each.candidate.intent.name != "greet"]
        found += [each._replace(chance=each.chance * unspent) for each in steps]
        if (spent := sum(each.chance for each in steps)) > _FAINT:
            unspent *= 1 - spent
    return merged(found)


def merged(meanings: Iterable[Meaning]) -> list[Meaning]:
    """The likeliest first, with the chances of those that come to the same thing added up."""
    found: dict[object, Meaning] = {}
    for each in sorted(meanings, key=lambda each: -each.chance):
        first = found.get(each.outcome, each._replace(chance=0))
        found[each.outcome] = first._replace(chance=first.chance + each.chance)
    return sorted(found.values(), key=lambda each: -each.chance)


def planned(meaning: Meaning) -> Meaning:
    """With its action, and the engine's word on it."""
    candidate, wording = meaning.candidate, meaning.wording
    known = wording.scene.situation
    if candidate.verb == "again":
        action = known.last or Refusal(code="not-understood", message="You have done nothing yet.")
    elif kind := ACTIONS.get(candidate.verb):
        fields: dict[str, object] = {name: value for name, (value, _) in wording.details.items()}
        if wording.count is not None:
            before, number, after = ["", *wording.words, ""][wording.count :][:3]
            price = after == "caps" or (before == "for" and candidate.verb == "trade")
            names = ["caps"] if price and candidate.intent.name != "give" else NUMBERED
            fields |= dict.fromkeys(names, number)
        elif {"all", "both"} & set(wording.words) and meaning.things:
            fields["count"] = getattr(meaning.things[0], "count", 1)
        for name, each in candidate.slots.items():
            if each.value is not None and (name not in fields or each.how in ("named", "fixed")):
                fields[name] = each.value
        if meaning.sort == "stunt" and meaning.evidence["intent"] < _SOME_SKILL:
            del fields["skill"]  # the engine picks one
        weapon = candidate.slots.get("weapon")
        if weapon and weapon.how == "implied" and getattr(weapon.thing, "in_use", False):
            fields["weapon"] = wording.details.get("weapon", [""])[0]
        action = validated(kind, {n: v for n, v in fields.items() if n in kind.model_fields})
    else:
        return meaning
    plan = action if isinstance(action, Refusal) else known.plan(action)
    if isinstance(plan, Refusal) and plan.code == "cannot-aim" and isinstance(action, Attack):
        action = Attack(target=action.target, weapon=action.weapon)  # care is only colour here
        plan = known.plan(action)
    if meaning.evidence["missing"] and isinstance(plan, Plan):
        plan = Refusal(code="not-here", message=f"You see no {wording.stranger} here.")
    meaning = meaning._replace(action=action if isinstance(action, Action) else None)
    if isinstance(plan, Plan):
        return meaning._replace(plan=plan)
    meaning.evidence["needless" if plan.code in _NEEDLESS else "illegal"] = 1
    return meaning._replace(refusal=plan)
