"""Writes the rulebook pages of docs/ from rules/content. Run `python -m tests.generate_docs`."""

from itertools import groupby
from pathlib import Path

from rules.content import catalogue
from rules.rulebook_loader import rulebook

ROOT = Path(__file__).parent.parent
TITLES = {"special": "The SPECIAL d20 rules", "2d6": "The 2d6 rules"}
CREDITS = {
    "special": (
        'These rules come from the Roleplayer Guild thread "Fallout d20: a post-apocalyptic\n'
        'roleplaying adventure". The wording here is ours. Its author gives numbers for four\n'
        "weapons and one suit, and no prices. Other entries are ours, though a weapon that the\n"
        "author names keeps its skill and tier."
    ),
    "2d6": (
        "These rules are by Dr Fallout, who posted them on the No Mutants Allowed forum and\n"
        "credits Mongoose Traveller as an influence. The wording here is ours. The post stops\n"
        "after checks, so the skill list, combat, gear, crafting and trade are all house rules."
    ),
}
NOTICE = "<!-- Generated from rules/content by `python -m tests.generate_docs`. -->"
BASES = """\
| Basis | Meaning |
|---|---|
| written | The author says so. |
| ruling | The author can be read in several ways, and we chose one. |
| house | The author is silent, and this is ours. |"""
BANDS = ("contact", "short", "intermediate", "long", "very long")


def table(rows):
    """Rows are dicts. A column with nothing in it is left out."""
    rows = list(rows)
    columns = [column for column in rows[0] if any(row[column] for row in rows)]
    lines = [columns, *([str(row[column] or "") for column in columns] for row in rows)]
    head, *body = ("| " + " | ".join(line) + " |" for line in lines)
    return "\n".join([head, "|" + "---|" * len(columns), *body])


def reach(item, rules):
    if item.kind != "weapon":
        return ""
    if rules == "2d6":
        return f"{item.range} m" if item.range else "contact"
    if item.task == "throwing":
        return "by Strength"
    return BANDS[item.range] + (f" ({BANDS[item.aimed_range]} aimed)" if item.aimed_range else "")


def notes(item):
    flags = {
        "never carried": item.innate,
        "blast": item.blast,
        "fuse": item.fuse,
        "guards limbs": item.guards_limbs,
        "cannot be repaired": not item.repairable,
        "mends limbs": item.mends_limbs,
        "wild": item.wild,
    }
    return ", ".join([*item.materials, *(note for note, holds in flags.items() if holds)])


def item_row(item, rules):
    harms = item.kind in ("weapon", "trap")
    strength = "+S" if rules == "special" and item.task in ("melee", "unarmed") else ""
    return {
        "Item": item.name,
        "Id": f"`{item.id}`",
        "Task": item.task,
        "Grade": item.kind != "stuff" and item.grade,
        "Damage": harms and item.damage + strength,
        "Wound": harms and rules == "special" and item.wound,
        "Range": reach(item, rules),
        "Stops": item.kind == "armour" and str(item.protection),
        "Heals": {"0": "", "999": "all"}.get(item.heals, item.heals),
        "Strikes": item.strikes,
        "Caps": item.caps,
        "Notes": notes(item),
        "Basis": item.basis,
    }


def foe_row(foe, items):
    return {
        "Foe": f"`{foe.id}`",
        "Threat": foe.threat,
        "HP": foe.hp,
        "Stats": ", ".join(f"{stat[:3].title()} {n}" for stat, n in foe.stats.items()),
        "Skills": ", ".join(f"{skill} {n}" for skill, n in foe.skills.items()),
        "Weapon": items[foe.weapon].name,
        "Armour": foe.armour and items[foe.armour].name,
        "Basis": foe.basis,
    }


def recipe_row(recipe, items):
    return {
        "Makes": items[recipe.id].name,
        "Task": recipe.task,
        "Grade": recipe.grade,
        "Bench": recipe.bench,
        "Parts, taken in turn": ", ".join(items[part].name for part in recipe.parts),
        "Basis": recipe.basis,
    }


def pattern_row(pattern, items):
    return {
        "Kind": pattern.id,
        "Task": pattern.task,
        "Bench": pattern.bench,
        "Needs any of": ", ".join(pattern.needs),
        "At best, by grade": ", ".join(items[item].name for item in pattern.ceilings),
        "Basis": pattern.basis,
    }


def rules_page(rules):
    content = catalogue(rules)
    items = content.items
    blocks = [f"# {TITLES[rules]}", NOTICE, CREDITS[rules], BASES]
    for section, members in groupby(rulebook(rules).values(), lambda rule: rule.section):
        blocks.append(f"## {section}")
        blocks += (f"**{r.title}** (`{r.id}`, {r.basis}). {r.text}" for r in members)
    blocks.append("## Catalogue")
    kinds = {"weapon": "Weapons", "trap": "Traps", "armour": "Armour", "aid": "Aid"}
    for kind, heading in (kinds | {"part": "Parts", "stuff": "Stuff"}).items():
        rows = (item_row(item, rules) for item in items.values() if item.kind == kind)
        blocks += [f"### {heading}", table(rows)]
    blocks += ["### Foes", table(foe_row(foe, items) for foe in content.foes.values())]
    blocks += ["### Recipes", table(recipe_row(r, items) for r in content.recipes.values())]
    blocks += ["### Inventions", table(pattern_row(p, items) for p in content.patterns.values())]
    return blocks


def link(reference):
    path, name = reference.split("::")
    return f"[`{name}`](../{path})"


def map_page():
    rows = (
        {
            "Rules": rules,
            "Rule": f"{rule.title} (`{rule.id}`)",
            "Basis": rule.basis,
            "Code": link(rule.code),
            "Test": link(rule.test),
        }
        for rules in TITLES
        for rule in rulebook(rules).values()
    )
    lead = (
        "Each rule of the [SPECIAL d20](rules-special.md) and [2d6](rules-2d6.md) games, with the\n"
        "code that applies it and the test that pins it."
    )
    return ["# Rule map", NOTICE, lead, table(rows)]


def pages():
    blocks = {f"rules-{rules}.md": rules_page(rules) for rules in TITLES}
    blocks["rule-map.md"] = map_page()
    return {ROOT / "docs" / name: "\n\n".join(page) + "\n" for name, page in blocks.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
