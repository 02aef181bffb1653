"""How likely each candidate is: a weighted sum of its evidence, turned into a probability."""

import json
import math
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from agent.interpret.candidate_meanings import Candidate, candidates
from agent.interpret.clause_details import Wording
from agent.interpret.ranking_evidence import (
    ACTIONS,
    NUMBERED,
    Evidence,
    by_meaning,
    by_words,
    own_stems,
)
from agent.language import encoder
from rules.actions import Action, validated
from rules.base_types import Refusal
from rules.engine import Plan
from rules.view import Thing

# With the encoder and without it, as fitted by `python -m tests.interpret.fit`.
WEIGHTS = json.loads(Path(__file__).with_name("weights.json").read_bytes())
_PLANNED = 10  # the best candidates, which the engine is asked about
_HOPELESS = 3.5  # this far behind the best, a candidate is a thirtieth as likely
_SOME_SKILL = 0.15  # the least vote for a stunt at which its skill is likely the right one
_LOOSE_ENDS = ("unread", "guessed", "missing", "lacking", "outdone")


class Meaning(NamedTuple):
    candidate: Candidate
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
    def outcome(self) -> object:
        """The same for candidates that come to the same thing."""
        if self.plan:
            listener = self.candidate.verb == "talk" and self.things[0].id
            return self.plan.label, bool(self.plan.check), listener
        return self.refusal or (self.candidate.verb, *(each.id for each in self.things))


def exact(wording: Wording) -> Meaning | None:
    """The one meaning that accounts for every word, if there is one. It needs no encoder."""
    found = []
    for each in candidates(wording, exact=True):
        seen = by_words(each, wording)
        if seen["needed"] and (seen["unread"] or not seen["verb"]):
            return None  # it names what an author's way calls for, in other words than the way's
        bare = not wording.verbs and seen["named"] and each.intent.name == "go"
        whole = not any(seen[name] for name in _LOOSE_ENDS) and each.sort not in ("stunt", "idle")
        if seen["missing"]:  # "drop the anvil" is plain, and "take a breath" is not
            whole = each.verb in ("take", "drop", "use", "go") and wording.wants_gear
        meant = not each.choice or (seen["keywords"] and (seen["named"] or each.sort == "topic"))
        if seen["verb"] and whole and seen["named"] and not meant:
            return None  # "check the desk" may be a look, or the author's way of searching it
        if (seen["verb"] or bare) and whole and meant:
            found.append(_planned(Meaning(each, seen, 1), wording))
    best = max((each.evidence["named"] for each in found), default=0)
    found = [each for each in found if each.evidence["named"] == best]
    able = {each.outcome: each for each in found if not each.refusal}
    return next(iter(able.values() or found), None) if len(able) <= 1 else None


def rank(wording: Wording) -> list[Meaning]:
    """The likeliest first."""
    weighed = sorted(weigh(wording, _PLANNED, _HOPELESS), key=lambda each: -score(each.evidence))
    odds = [math.exp(score(each.evidence)) for each in weighed]
    merged: dict[object, Meaning] = {}
    for each, share in zip(weighed, odds, strict=True):
        first = merged.get(each.outcome, each)
        merged[each.outcome] = first._replace(chance=first.chance + share / sum(odds))
    return sorted(merged.values(), key=lambda each: -each.chance)


def weigh(wording: Wording, most: int, margin: float = math.inf) -> list[Meaning]:
    """The best candidates with their evidence, and unless one is clear, a gesture and a ruling."""
    every = list(candidates(wording, exact=False))
    shared = Counter(word for each in every if each.choice for word in own_stems(each.choice))
    found = [Meaning(each, by_meaning(each, wording, shared)) for each in every]
    weights = _weights()
    found.sort(key=lambda each: -score(each.evidence, weights))
    planned: list[Meaning] = []
    for each in found[:most]:
        best = max((score(other.evidence, weights) for other in planned), default=-math.inf)
        if score(each.evidence, weights) < best - margin:
            break
        planned.append(_planned(each, wording))
    if planned[0].plan and planned[0].sort != "stunt" and len(planned) < 3:
        return planned
    rest = [[e for e in found[len(planned) :] if e.sort == sort][:2] for sort in ("idle", "stunt")]
    return [*planned, *(_planned(each, wording) for each in (*rest[0], *rest[1]))]


def score(evidence: Evidence, weights: dict[str, float] | None = None) -> float:
    weights = weights or _weights()
    return sum([value * weights.get(name, 0) for name, value in evidence.items() if value])


def _weights() -> dict[str, float]:
    weights: dict[str, float] = WEIGHTS["encoder" if encoder.load() else "words"]
    return weights


def _planned(meaning: Meaning, wording: Wording) -> Meaning:
    """With its action, and the engine's word on it."""
    candidate, known = meaning.candidate, wording.scene.situation
    if candidate.verb == "again":
        action = known.last or Refusal(code="not-understood", message="You have done nothing yet.")
    elif kind := ACTIONS.get(candidate.verb):
        fields: dict[str, object] = {name: value for name, (value, _) in wording.details.items()}
        if wording.count is not None:
            price = (
                wording.words[wording.count + 1 :][:1] == ["caps"]
                and candidate.intent.name != "give"
            )
            fields |= dict.fromkeys(["caps"] if price else NUMBERED, wording.words[wording.count])
        elif {"all", "both"} & set(wording.words) and meaning.things:
            fields["count"] = getattr(meaning.things[0], "count", 1)
        for name, each in candidate.slots.items():
            if each.value is not None and (name not in fields or each.how in ("named", "fixed")):
                fields[name] = each.value
        seen = meaning.evidence
        if meaning.sort == "stunt" and not seen["verb"] and seen["phrasing-vote"] < _SOME_SKILL:
            del fields["skill"]  # the engine picks one
        weapon = candidate.slots.get("weapon")
        if weapon and weapon.how == "implied" and getattr(weapon.thing, "in_use", False):
            fields["weapon"] = wording.details.get("weapon", [""])[0]
        action = validated(kind, {n: v for n, v in fields.items() if n in kind.model_fields})
    else:
        return meaning
    plan = action if isinstance(action, Refusal) else known.plan(action)
    if meaning.evidence["missing"] and isinstance(plan, Plan):
        plan = Refusal(code="not-here", message=f"You see no {wording.stranger} here.")
    meaning = meaning._replace(action=action if isinstance(action, Action) else None)
    if isinstance(plan, Plan):
        return meaning._replace(plan=plan)
    meaning.evidence[f"illegal-{meaning.sort}"] = not meaning.evidence["missing"]
    return meaning._replace(refusal=plan)
