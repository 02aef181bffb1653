"""Questions that are put the same way under either rule set."""

import re
from collections.abc import Iterator
from itertools import chain, repeat

from agent.desk.reading.question import Question
from agent.desk.tools import Calculator, Desk
from agent.desk.tools.common import Craft, Legal, Lookup, Price
from rules import content
from rules.catalogue import Foe, Recipe
from rules.character import Origin

Calls = Iterator[Calculator]
_FOE_ATTACKS = r"(?<!hit a )(?<!hit the )(?:{})s?(?: \w+){{0,3}} (?:chance|odds|hit|shoot|attack)"


def grade(q: Question) -> int | None:
    named = q.which("grade-3", "grade-2", "grade-1")
    return q.take("grade") or (int(named[-1]) if named else None)


def origin(q: Question) -> Origin:
    return "vault" if q.says("vault") and not q.says("outside") else "wasteland"


def recipe(q: Question, desk: Desk) -> Recipe | None:
    return content.catalogue(desk.rules.NAME).recipes.get(q.items[0].id) if q.items else None


def foe(q: Question, desk: Desk) -> Foe | None:
    return content.catalogue(desk.rules.NAME).foes[q.foes[0]] if q.foes else None


def as_foe(q: Question, desk: Desk) -> Calls:
    """In 'what is a raider's chance to hit?', the figures are the raider's."""
    who = foe(q, desk)
    if not who or q.stats or q.gives("target") or not q.says("odds") or q.says("crit", "mine"):
        return
    if re.search(_FOE_ATTACKS.format(f"{who.name}|{who.id}"), q.text):
        q.stats, q.skills = dict(who.stats), dict(who.skills)
        q.items = q.items or [desk.item(who.weapon)]
        yield Lookup(thing=who.id)


def is_build(q: Question, desk: Desk) -> bool:
    stats = len(desk.rules.CREATION.stats)
    if q.says("odds") or q.gives("rolled") or len(q.stats) < stats - 1:
        return False
    asks_more = q.says(
        "rolling",
        "hitting",
        "aim",
        "damage",
        "crit",
        "price",
        "craft",
        "hp",
        "healing",
        "movement",
        "initiative",
        "modifier",
        "xp",
    )
    doing = asks_more or q.items or set(q.tasks) - set(q.skills)
    if len(q.stats) == stats and q.skills and not doing:
        return len(q.skills) > 1 or q.says("legal", "learn")  # a bare sheet is there to be checked
    return q.says("legal") and not (doing and q.says("rolling", "hitting", "aim"))


def build(q: Question, desk: Desk) -> Legal:
    """A skill named with no value takes the best that a new character has left."""
    skills = {name: value for name, value in q.skills.items() if value is not None}
    starting = desk.rules.CREATION.starting_skills
    left = chain(starting[len(skills) :], repeat(starting[-1]))
    skills |= {name: next(left) for name in q.skills if name not in skills}
    return Legal(stats=q.stats, skills=skills, level=q.take("level") or 0, origin=origin(q))


def prices(q: Question, desk: Desk, haggler: str) -> Calls:
    if not q.says("price") or q.says("craft") or {"gambling", "steal"} & {*q.tasks, *q.skills}:
        return
    caps = q.take("caps", "price") or (None if q.items else q.take("loose", "dealt"))
    if caps is None and not q.items:
        return
    named = haggler in (*q.skills, *q.lacks)
    haggled = named or "barter" in q.tasks or q.gives("tier", "margin")
    tier = 0 if haggler in q.lacks else q.skills.get(haggler) or q.take("tier")
    if haggled and tier is None and not q.gives("margin") and not desk.character:
        q.assume("I assumed the smallest gain that a success brings.")
    yield Price(
        item=q.items[0].id if q.items else "",
        caps=caps,
        selling=q.says("sell"),
        count=(q.take("loose") if q.items else 1) or 1,
        skills={} if tier is None else {haggler: tier},
        haggled=haggled,
        margin=q.take("margin") or 0,
    )


def crafting(q: Question) -> Calls:
    about_the_roll = q.stats and not q.says("terms")
    if q.says("craft") and not about_the_roll and (q.items or grade(q) or q.gives("tier")):
        yield Craft(item=q.items[0].id if q.items else "", grade=grade(q) or q.take("tier") or 1)


def lookups(q: Question) -> Calls:
    if q.says("uses"):
        return
    if q.says("figures") or len(q.text.split()) <= 3 or (len(q.items) > 1 and q.says("either")):
        names = q.foes if q.foes and q.says("hp") else [item.id for item in q.items] or q.foes
        yield from (Lookup(thing=name) for name in names[:3])
