"""The exact things that a question says: gear, sheets, figures, circumstances and tries."""

import re
from collections import defaultdict
from functools import cache
from typing import Any

from agent.desk.question_cleanup import FILLER, VOCABULARY, Text, pattern, tidy
from agent.desk.question_form import ANY_SKILL, UNTRAINED
from agent.desk.reading import labelled_numbers
from agent.desk.reading.labelled_numbers import LISTS, Figure
from agent.desk.tools import Desk
from rules import content, engine
from rules.base_types import RANGES
from rules.queries.special import MISSING_PERK
from rules.queries.two_d6 import DIFFICULTIES, MAX_SCORE, modifier

Fields = dict[str, Any]
_PRINTED = {"aimed": 2, "cover": -2, "unseen": 2}  # only to know them when a question repeats them


def fields_of(text: Text, desk: Desk) -> Fields:
    """Fields of a `QuestionForm`. A flag that is denied is present, and false."""
    fields: Fields = {"rules": desk.rules.NAME, "unread": [], "assumed": [], "ignored": []}
    _gear(text, desk, fields)
    _wordings(text, "before-figures", fields)
    found = [*labelled_numbers.figures(text, desk.rules, {desk.rules.NAME, *fields})]
    _wordings(text, "after-figures", fields)
    found += labelled_numbers.unnumbered_skills(text, desk.rules)
    _numbers(text, desk, sorted(found, key=lambda each: each.start), fields)
    _modifiers(text, desk, fields)
    if "stats" not in fields and len(pattern("<lone>").findall(text.left)) == 1:
        _wordings(text, "lone-number", fields)
    _from_the_rules(text, desk, fields)
    return fields


@cache
def _names(rules: str) -> dict[str, list[str]]:
    """Every name of an item or a foe, and the ids that each may mean."""
    book, meanings = content.catalogue(rules), defaultdict(list)
    things = (*book.items.values(), *book.foes.values())
    for thing in sorted(things, key=lambda each: each.id not in VOCABULARY["usual"]):
        for name in dict.fromkeys(map(tidy, (thing.name, *thing.aliases))):
            meanings[name].append(thing.id)
    not_gear = pattern("|".join(("<not-gear>", *engine.rule_set(rules).CREATION.skills)))
    return {name: ids for name, ids in meanings.items() if not not_gear.fullmatch(name)}


def _gear(text: Text, desk: Desk, fields: Fields) -> None:
    meanings = _names(desk.rules.NAME)
    # A pattern for them all would take longer to compile than the question does to answer.
    if not (names := [name for name in meanings if name in text.left]):
        return
    source = f"({'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})s?"
    items = content.catalogue(desk.rules.NAME).items
    for found, is_there in text.affirmed(source):
        first, *others = meanings[found[1]]
        item = items.get(first)
        name = "foe" if not item else "armour" if item.kind == "armour" else "item"
        if not item and text.says(f"my {re.escape(found[0])}|{re.escape(found[0])} <has-a-sheet>"):
            continue  # one who acts, and only happens to be called what a foe is
        held = items.get(fields.get(name, ""))
        if not is_there or (held and held.kind == "weapon" and (others or held is item)):
            continue
        if held and item and held.kind == item.kind:
            fields["unread"].append(item.name)
        elif name not in fields or (item and item.kind == "weapon"):
            fields[name] = first
            fields["assumed"] += [name] * bool(others and found[1] != first)


def _from_the_rules(text: Text, desk: Desk, fields: Fields) -> None:
    """The figures that a question leaves to the rules, as in 'a raider hits me'."""
    is_2d6, item = desk.rules.NAME == "2d6", desk.item(fields["item"]) if "item" in fields else None
    if is_2d6 and "range" in fields:
        fields.setdefault("metres", desk.rules.span(RANGES.index(fields.pop("range"))))
    if item and not fields.keys() & {"range", "metres"} and text.take("<beyond-range>"):
        name = "metres" if is_2d6 else "range"
        fields[name] = item.range + 1 if is_2d6 else RANGES[min(4, item.range + 1)]
        fields["assumed"].append(name)
    if is_2d6 and item and item.kind == "stuff" and item.task:
        fields.setdefault("tool", "good")
    if is_2d6 and len(dice := fields.get("rolled", ())) == 2 and max(dice) <= 6:
        fields["rolled"] = (sum(dice),)
    if is_2d6 and item and {"margin", "rolled"} <= fields.keys() and "damage" not in fields:
        fields |= {"rolled": fields["rolled"][:-1], "damage": fields["rolled"][-1:]}
    if is_2d6 and fields.get("hp") == 0 and "stats" in fields:
        outcome = "failure" if text.take("dies?|dying|death") else "success"
        fields |= {"asks": ["chance"], "down": True, "hp": None, "outcome": outcome}
        text.take(r"surviv\w+")
    if desk.rules.NAME == "special" and text.says("sneak attack") and not desk.character:
        fields["skills"] = {"sneak": 2} | fields.get("skills", {})
    if "foe" in fields and "stats" not in fields and text.says("<foe-attacks>"):
        foe = desk.foe(fields["foe"])
        fields |= {"item": fields.get("item", foe.weapon), "stats": foe.stats, "skills": foe.skills}


def _wordings(text: Text, table: str, fields: Fields) -> None:
    """Each row of the table that is said sets its fields."""
    said: dict[str, str] = {}
    for source, sets, *needs in VOCABULARY[table]:
        if not text.meets(" ".join(needs), {fields["rules"], *fields}):
            continue
        for found, is_so in text.affirmed(source):
            lead = text.clause_before(found.start())
            if "crippled_arms" in sets and pattern("<opponent>").search(lead):
                continue
            named = {k: int(v) if v.isdigit() else v for k, v in found.groupdict().items()}
            for name, value in (sets | named).items():
                if is_so and name in said and fields[name] != value and not isinstance(value, bool):
                    fields["unread"].append(f"{found[0]} or {said[name]}"[:80])
                elif is_so or value is True:
                    fields[name], said[name] = is_so and value, found[0]
                elif value == "good":
                    fields["unread"].append("tools")  # denied, which may mean makeshift ones


def _numbers(text: Text, desk: Desk, found: list[Figure], fields: Fields) -> None:
    creation = desk.rules.CREATION
    has_a_tier = any(f.name in creation.skills and text.whole[f.end - 1].isdigit() for f in found)
    for n, each in enumerate(found):
        describes_a_thing = pattern(" <graded-thing>").match(text.whole, each.end)
        if each.name == "tier" and not (describes_a_thing or has_a_tier):
            found[n] = each._replace(name=ANY_SKILL)
    _amend(text, found)
    on_a_sheet = (*creation.stats, *creation.skills, ANY_SKILL, "levels")
    sheet = [each for each in found if each.name in on_a_sheet]
    own, theirs = labelled_numbers.split_off_opponent(text, sheet)
    first, *others = labelled_numbers.people(text, own, desk.rules)
    asked_of = [who for who in (first, *others) if text.says(f"{who.name.lower()}s <odds>")]
    if len(asked_of) == 1:
        first, others = asked_of[0], []
    fields |= first.model_dump(exclude={"name"}, exclude_defaults=True)
    if others:
        fields["people"] = (first, *others)
    for each in theirs:
        if each.name == "charisma":
            fields["listener"] = each.value
        elif each.name == "dexterity" and text.says("<initiative>"):
            fields["people"] = (first, {"name": "Opponent", "stats": {each.name: each.value}})
        else:
            fields["ignored"].append(f"the other's {text.whole[each.start : each.end][:40]}")
    for each in found:
        if (name := each.name) in LISTS:
            fields[name] = (*fields.get(name, ()), each.value)
        elif name == "xp" and name in fields and text.says("<gaining>"):
            fields[name] += each.value
        elif name not in on_a_sheet and fields.setdefault(name, each.value) != each.value:
            fields["unread"].append(text.whole[each.start : each.end])


def _amend(text: Text, found: list[Figure]) -> None:
    """'agility is down 2', 'luck boosted to 7'."""
    for change in pattern("(<stat>) <amended>").finditer(text.left):
        if given := next((each for each in found if each.name == change[1]), None):
            step = int(change[4]) * (1 if change[2] else -1)
            value = int(change[4]) if change[3] else given.value + step
            found[found.index(given)] = given._replace(value=value)
            text.strike(*change.span())


def _modifiers(text: Text, desk: Desk, fields: Fields) -> None:
    """Sum them, less any that only repeats what the rules already count."""
    counted = [value for flag, value in _PRINTED.items() if fields.get(flag)]
    counted += [DIFFICULTIES[fields["difficulty"]]] if "difficulty" in fields else []
    counted += [1 if fields["tool"] == "good" else -1] if "tool" in fields else []
    if UNTRAINED in fields.get("skills", {}).values():
        counted.append(-3 if desk.rules.NAME == "2d6" else MISSING_PERK)
    for found, is_so in text.affirmed("<signed>"):
        value = int(found[1] or found[2] or found[3]) * (-1 if "penalty" in found[0] else 1)
        before = re.split(r"[,.;?]|~", text.left[: found.start()])[-1]
        after = re.split(r"[,.;?)]|~", text.left[found.end() :])[0]
        cause = {*re.findall("[a-z]+", before + after)} - FILLER - {"modifier", "task", "roll"}
        score = pattern("<score-giving>$").search(text.whole[: found.start()])
        is_the_scores = score and int(score[1]) <= MAX_SCORE and modifier(int(score[1])) == value
        if not cause and value in counted:
            counted.remove(value)
        elif is_so and not (is_the_scores and desk.rules.NAME == "2d6"):
            fields["modifier"] = fields.get("modifier", 0) + value
            if reason := re.match(r" (?:for|from|due to|because)\b\D*", after):
                text.strike(found.end(), found.end() + reason.end())
