"""The clauses of a post, and what a learnt network makes of each. It is told no names."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from agent.interpret.clause_verb_and_objects import Wording
from agent.interpret.phrasings import INTENTS, terms
from agent.language import encoder
from agent.language.clauses import clauses
from agent.language.learnt_scoring_network import Network
from agent.language.mentions import HEAD
from agent.language.tokens import SMALL
from agent.table.reading.post_clauses import Passage, passages
from agent.table.reading.post_scene import as_seen_by
from rules.engine import Character, State
from rules.view import PersonView

# Each of the solo reader's intents is the kind of deed that its command says, except for these.
_KIND_OF = {"shoot-at": "attack", "nurse": "use", "draw": "draw", "hide": "sneak"}
_KIND_OF |= {"search": "notice", "haggle": "barter", "forage": "survival", "press": "speech"}
_SKILLS = "sneak notice speech steal barter lockpick science repair traps survival force climb"
KINDS = f"attack use draw take cover closer back flee wait {_SKILLS}".split()
# An attack's manner; that someone else is treated; that what a clause names is the deed's object.
MARKS = ("twice", "aimed", "held", "fists", "other", "meant")
_POOLS = ("foe", "friend", "weapon", "missile", "aid", "chem")
_MOST_CLAUSES = 12  # of a sentence
network = cache(lambda: Network.read(Path(__file__).with_name("post_clauses.npz")))


@dataclass(eq=False)
class Told:
    passage: Passage
    wording: Wording
    subject: str
    context: list[str]  # facts about its place in the post

    def named(self, pool: str) -> list[str]:
        """The ids, in the pool's order. "The old man" who does a deed is not its target."""
        found = filter(None, map(self.wording.mention, self.wording.scene.pools[pool]))
        start = 3 * (pool in ("foe", "anyone") and self.wording.words[0] == "the")
        return [each.thing.id for each in found if each.fit >= HEAD and max(each.span) >= start]

    def shares(self) -> dict[str, float]:
        """By its words alone. Another's deed or a denial is nothing, and speech only persuades."""
        shares = dict.fromkeys(KINDS, 0.002)
        for name, share in self.wording.intents.items():
            fields = INTENTS[name].fields
            kind = _KIND_OF.get(name, fields.get("skill") or fields.get("how", INTENTS[name].verb))
            shares[kind] = shares.get(kind, 0) + share
        is_own = self.subject != "other" and self.wording.clause.kind != "negation"
        kinds = {"speech": ["speech"], "condition": []}.get(self.passage.voice, KINDS)
        return {kind: shares[kind] for kind in kinds if is_own}

    def inputs(self) -> tuple[dict[str, float], Any]:
        wording, reader = self.wording, encoder.load()
        facts = [*self.context, f"subject:{self.subject}", f"kind:{wording.clause.kind}"]
        facts += [f"lead:{each}" for each in wording.clause.lead.split()]
        facts += [f"{field}:{value}" for field, (value, _) in wording.details.items()]
        facts += [f"names:{pool}" for pool in _POOLS if self.named(pool)]
        intents = {f"intent:{name}": each**0.5 for name, each in wording.intents.items()}
        vector = reader.read(wording.masked).whole if reader else None
        return terms(wording.masked) | intents | dict.fromkeys(facts, 1.0), vector

    @cached_property
    def chances(self) -> dict[str, float]:
        """That it is the character's deed of each kind, and that each of the marks holds."""
        evidence, vector = self.inputs()
        [row] = network().scores([evidence], vector).tolist()
        odds = dict(zip(network().outputs, map(math.exp, row), strict=True))
        kinds = {kind: share * odds["deed"] * odds[kind] for kind, share in self.shares().items()}
        marks = {mark: odds[mark] / (1 + odds[mark]) for mark in MARKS}
        return marks | {kind: each / (1 + sum(kinds.values())) for kind, each in kinds.items()}


def told(state: State, who: Character, post: str, pronoun: str | None) -> Iterator[Told]:
    """A story runs its clauses together more than a command does, and addresses nobody."""
    scene, every = as_seen_by(state, who), [*passages(post)]
    own_name = "|".join(map(re.escape, (who.name, *map(str.title, scene.names.own))))
    for n, passage in enumerate(every):
        text = re.sub(rf"\b(?:{own_name}) ", "I ", passage.text)
        text = re.sub(r"(?i)\b(?:as|while|before|when)\b|(?=\b(?:s?he|I) )", ", ", text)
        later = sum(each.voice == "story" for each in every[n + 1 :])
        context = [f"voice:{passage.voice}:{bool(passage.condition)}", f"later:{min(later, 3)}"]
        found: list[Told] = []
        for clause in clauses(text, scene.names._replace(people=()))[:_MOST_CLAUSES]:
            shared = found[-1].subject if found and clause.joint == "and" else ""
            subject = _subject(wording := Wording(clause, scene), pronoun) or shared
            found.append(Told(passage, wording, subject, context))
        context += [f"near:{pool}" for pool in _POOLS for each in found if each.named(pool)]
        yield from found


def _subject(wording: Wording, pronoun: str | None) -> str:
    """Empty if there is none. "The old man" may be the character, or anyone else."""
    if lead := {"i", "he", "she"}.intersection(wording.clause.lead.split()):
        return "other" if pronoun and not lead & {"i", pronoun} else "own"
    people = (each for each in wording.named if isinstance(each.thing, PersonView))
    start = min((min(each.span) for each in people if each.fit >= HEAD), default=None)
    if start == 0 and wording.words[1:]:
        return "other"
    return "unsure" * (start in (1, 2) and wording.words[0] in SMALL)
