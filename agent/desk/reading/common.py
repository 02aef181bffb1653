"""Questions that are put the same way under either rule set."""

from collections.abc import Iterator

from agent.desk.reading.question import Question
from agent.desk.tools import Calculator, Desk
from agent.desk.tools.common import Craft, Legal, Lookup, Price

Calls = Iterator[Calculator]


def grade(q: Question) -> int | None:
    named = q.which("grade-3", "grade-2", "grade-1")
    return q.take("grade") or (int(named[-1]) if named else None)


def is_build(q: Question, desk: Desk) -> bool:
    most = len(q.stats) >= len(desk.rules.CREATION.stats) - 1
    return most and q.says("legal", "learn") and not q.says("odds")


def build(q: Question, desk: Desk) -> Legal:
    first = desk.rules.CREATION.starting_skills
    named = [skill for skill, value in q.skills.items() if value is None]
    room = [first[min(n, len(first) - 1)] for n in range(len(named))]
    return Legal(
        stats=q.stats,
        skills={s: n for s, n in q.skills.items() if n is not None}
        | dict(zip(named, room, strict=True)),
        level=q.take("level") or 0,
        origin="vault" if q.says("vault") and not q.says("outside") else "wasteland",
    )


def prices(q: Question, desk: Desk, haggler: str) -> Calls:
    if not q.says("price") or "gambling" in (*q.tasks, *q.skills) or q.says("craft"):
        return
    haggled = "barter" in q.tasks or haggler in (*q.skills, *q.lacks) or q.gives("tier", "margin")
    caps = q.take("caps", "price") or (None if q.items else q.take("loose"))
    if caps is None and not q.items:
        return
    tier = 0 if haggler in q.lacks else q.skills.get(haggler) or q.take("tier")
    if haggled and tier is None and not q.gives("margin") and not desk.character:
        q.assume("I assumed the lowest tier or margin of success.")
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
    if q.says("craft") and (q.items or grade(q) or q.gives("tier")):
        yield Craft(item=q.items[0].id if q.items else "", grade=grade(q) or q.take("tier") or 1)


def lookups(q: Question) -> Calls:
    bare = len(q.text.split()) <= 3
    if q.says("figures", "which-skill", "either") or bare:
        names = [item.id for item in q.items] or q.foes
        if q.foes and q.says("hp"):
            names = q.foes
        yield from (Lookup(thing=name) for name in names[:3])
