"""Choosing the calculators for a question about the SPECIAL rules."""

from agent.desk.reading import common
from agent.desk.reading.common import Calls
from agent.desk.reading.question import Question
from agent.desk.reading.special_rolls import attack, rolls
from agent.desk.tools import Calculator, Desk
from agent.desk.tools.special_sheet import Derived, Learning, Levels
from agent.desk.tools.special_wounds import Bleeding, Criticals, Damage, Wear, Wound, first_row
from rules.special.tables import E, L, S


def calculators(q: Question, desk: Desk) -> list[Calculator]:
    if common.is_build(q, desk):
        return [common.build(q, desk), *_sheet(q, desk)]
    if learning := list(_learning(q)):
        return learning
    wounds = list(_wounds(q, desk))
    others = [*_sheet(q, desk, wounded=bool(wounds)), *_wear(q), *common.prices(q, desk, "speech")]
    return [*rolls(q, desk, only_if_asked=bool(wounds or others)), *wounds, *others] + list(
        common.crafting(q)
    )


def _learning(q: Question) -> Calls:
    if not q.says("learn") or q.says("odds", "craft", "aim", "price") or q.gives("rolled"):
        return
    if (q.says("xp") and "xp" in q.text) or "roll" in q.text or "target" in q.text:
        return
    if q.items or (q.tasks and common.grade(q) and q.stats):
        return
    tier = q.take("tier")
    for skill, own in q.skills.items():
        yield Learning(
            skill=skill,
            tier=max(own or 1, tier or 1),
            stats=q.stats,
            level=q.take("level") if q.gives("level") else 0 if q.says("start") else None,
            origin="vault" if q.says("vault") and not q.says("outside") else "wasteland",
        )


def _sheet(q: Question, desk: Desk, *, wounded: bool = False) -> Calls:
    known = desk.who(q.stats).stats
    healing = q.says("healing") and not q.item("aid") and "medicine" not in (*q.tasks, *q.skills)
    asks_hp = q.says("hp") and not (wounded or q.gives("hp") or q.item("aid") or q.foes)
    both = S in q.stats or not healing
    if asks_hp and both and (q.stats or desk.character or q.gives("level")):
        levels = q.take_all("level")
        gain = q.says("per-level") and S not in known
        start = [0] if levels and q.says("start") and 0 not in levels else []
        yield Derived(
            wanted="level-gain" if gain else "hit-points", stats=q.stats, levels=(*start, *levels)
        )
    if healing and (E in known or q.gives("days")):
        lost, hp = q.take("lost", "damage", "dealt"), q.take("hp")
        yield Derived(
            wanted="healing",
            stats=q.stats,
            levels=tuple(q.take_all("level")),
            days=q.take("days"),
            hp=hp,
            max_hp=q.take("max") or next(iter(q.take_all("hp")[1:]), None),
            lost=lost,
        )
    throw = "throwing" in q.tasks or any(item.task == "throwing" for item in q.items)
    if throw and S in known and (q.says("how-far") or not q.says("odds", "rolling")):
        if not (q.says("odds", "rolling") and q.which("short", "intermediate", "long")):
            yield Derived(wanted="throwing", stats=q.stats)
    if q.says("picks") and q.gives("level", "xp"):
        yield Levels(xp=q.take("xp"), levels=tuple(q.take_all("level")[:2]), picks=True)
    if q.gives("xp") or (q.says("xp") and (q.gives("level") or desk.character) and not q.foes):
        levels = q.take_all("level")[-2:]
        if q.gives("xp") or "xp" in q.text or not asks_hp:
            if len(levels) == 1 and "next" in q.text and not q.gives("xp"):
                levels.append(levels[0] + 1)
            gained = q.take_all("xp") + (q.take_all("got") if q.gives("xp") else [])
            if len(gained) > 1:
                q.assume(f"I added the XP up: {' + '.join(map(str, gained))}.")
            yield Levels(xp=sum(gained) if gained else None, levels=tuple(levels))


def _wounds(q: Question, desk: Desk) -> Calls:
    weapon = q.item("weapon", "trap")
    armed = bool(weapon) or q.gives("damage", "dealt")
    wound: Wound | None = "blunt" if q.says("blunt") else "sharp" if q.says("sharp") else None
    wound = weapon.wound if weapon else wound
    row = None
    if (
        q.says("crit", "murder")
        or q.gives("table")
        or (q.says("kill", "knockout") and L in q.stats)
    ):
        lucky = L in q.stats or (desk.character is not None and not q.gives("table"))
        dice = q.take_all("rolled", "die", "got", "loose")
        row = q.take("table") or (dice.pop() if len(dice) > lucky else None)
        if row is None and q.says("double", "triple") and armed:
            row = first_row(3 if q.says("triple") else 2)
            q.assume(f"I used the table's row that starts at {row}.")
        if (lucky and (dice or not row)) or (row and not _has_damage(q)):
            yield _critical(q, desk, wound, dice[-1] if dice and lucky else None, row)
        if not (row and _has_damage(q)):
            return
    if not armed and q.says("bleed") and q.gives("loose", "got"):
        q.figures["damage"] = q.take_all("loose", "got")
    elif not armed and not (q.says("damage") and q.gives("threshold", "loose") and q.items):
        if not (q.gives("threshold") and q.gives("loose", "got")):
            return
    damages = (
        q.take_all("damage")
        or q.take_all("dealt")
        or ([] if weapon else q.take_all("loose", "got"))
    )
    hit = {
        "weapon": weapon.id if weapon else "",
        "damage": damages[0] if damages else None,
        "stats": q.stats,
        "armour": q.item_id("armour"),
        "threshold": q.take("threshold"),
        "hp": q.take("hp"),
    }
    melee = weapon is not None and weapon.task in ("melee", "unarmed")
    if weapon and melee and damages:
        q.assume("I took the damage given as the whole of it, with Strength already added.")
    armoured = bool(hit["armour"]) or hit["threshold"] is not None
    bleeding = q.says("bleed") and not row
    asked = q.says("damage", "kill") and ((melee and S in desk.who(q.stats).stats) or hit["hp"])
    if (
        row
        or (armoured and not q.says("price"))
        or (asked and not (bleeding and damages))
        or (bleeding and weapon and q.says("damage") and not damages)
    ):
        if row and not wound:
            q.assume("I assumed a sharp weapon or a bullet.")
        hits = q.take("hits", "shots", "tries") or (2 if q.says("twice") else 1)
        for damage in damages or [None]:
            fields = {"damage": damage, "wound": wound, "table_roll": row, "hits": hits}
            yield Damage.model_validate(hit | fields)
    if bleeding:
        again = (q.take("hits", "shots", "tries") or (2 if q.says("twice") else 1)) - 1
        others = (
            damages[1:] + q.take_all("loose") * (not q.figures["damage"] == q.figures["loose"])
            or damages[:1] * again
        )
        more = {"heavy": q.says("heavy"), "turns": q.take("turns"), "other_wounds": others}
        yield Bleeding.model_validate(hit | more)


def _has_damage(q: Question) -> bool:
    weapon = q.item("weapon", "trap")
    if weapon and weapon.task in ("melee", "unarmed") and S not in q.stats:
        weapon = None
    return bool(weapon) or q.gives("damage", "dealt")


def _critical(
    q: Question, desk: Desk, wound: Wound | None, die: int | None, row: int | None
) -> Criticals:
    each_attack = q.says("per-attack") and (len(q.stats) > 2 or q.gives("target"))
    return Criticals(
        stats=q.stats,
        wound=wound,
        sneak_murder=q.says("murder") or q.skills.get("sneak") == 3,
        luck_roll=die,
        table_roll=row,
        wanted="knockout"
        if q.says("knockout")
        else "kill"
        if q.says("kill") and "crit chance" not in q.text
        else "critical",
        attack=attack(q, desk, "small-guns") if each_attack else None,
    )


def _wear(q: Question) -> Calls:
    item = q.item("weapon", "armour")
    if not item or q.says("odds") or q.gives("damage", "dealt") or len(q.items) > 1:
        return
    if q.says("repair") and (q.says("wear") or not item.repairable):
        yield Wear(item=item.id, repair_tier=q.skills.get("repair") or q.take("tier") or 1)
    elif q.says("wear") and not q.says("aim") and not (q.stats and q.gives("rolled")):
        fumbles = q.take_all("rolled").count(20)
        yield Wear(item=item.id, taken=(q.take("strikes", "hits", "tries") or 0) + fumbles)
