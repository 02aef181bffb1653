"""The exact things that a question says: gear, sheets, figures, circumstances and tries."""

import re
from collections import defaultdict
from functools import cache
from typing import Any

from agent.desk.question_cleanup import Text, filler, pattern, tidy, vocabulary
from agent.desk.question_form import ANY_SKILL, UNTRAINED
from agent.desk.reading import labelled_numbers
from agent.desk.reading.labelled_numbers import Figure
from agent.desk.tools import Desk
from rules import content, engine
from rules.queries.special import MISSING_PERK
from rules.queries.two_d6 import DIFFICULTIES, MAX_SCORE, modifier

Fields = dict[str, Any]
_SAME = {"dealt": "damage", "price": "caps", "shown": "rolled", "got": "rolled"}
_LISTS = ("rolled", "damage")
_PRINTED = {"aimed": 2, "cover": -2, "unseen": 2}  # only to know them when a question repeats them


def fields_of(text: Text, desk: Desk) -> Fields:
    """Fields of a `QuestionForm`. A flag that is denied is present, and false."""
    fields: Fields = {"unread": [], "assumed": [], "ignored": []}
    text.take(r"(?:fail|miss|aim)ed (?:\w+ ){0,2}(?:already|earlier|last (?:turn|round|time))")
    _gear(text, desk, fields)
    _tries(text, fields)
    found = labelled_numbers.figures(text, desk.rules)
    _circumstances(text, desk, fields)
    found += labelled_numbers.unnumbered_skills(text, desk.rules, found)
    _numbers(text, desk, sorted(found, key=lambda each: each.start), fields)
    _modifiers(text, desk, fields)
    return fields


@cache
def _names(rules: str) -> dict[str, list[str]]:
    """Every name of an item or a foe, and the ids that each may mean."""
    book, meanings = content.catalogue(rules), defaultdict(list)
    for thing in (*book.items.values(), *book.foes.values()):
        for name in dict.fromkeys(map(tidy, (thing.name, *thing.aliases))):
            meanings[name].append(thing.id)
    meanings |= {word: [each, each] for word, each in vocabulary()["usual"].items()}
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
            fields["assumed"] += [name] * bool(others)


def _tries(text: Text, fields: Fields) -> None:
    for found in text.take("<counted>"):
        fields |= {"how_many": found[1] or "at least", "count": int(found[2] or found[3])}
    for found in text.take(r"(?:(\d\d?) )?(?:out )?of (?:the |his |her )?(\d\d?)(?= <tries>)"):
        fields["tries"] = int(found[2])
        if found[1]:
            fields |= {"how_many": "at least", "count": int(found[1])}
    text.take(r"(?<=all )\d\d?(?= (?:of|<success>|<failure>))")
    if text.take("at least once"):
        fields |= {"how_many": "at least", "count": 1}
    if text.take("twice|thrice|both (?:shots|attacks|swings|tries)|2 (?:normal|regular|unaimed)"):
        fields["tries"] = 3 if text.says("thrice") else 2


def _circumstances(text: Text, desk: Desk, fields: Fields) -> None:
    text.take(r"(?:im|i am|while|from) (?:in |behind )?cover")  # the attacker's own
    for name, source in vocabulary()["flags"].items():
        for _, is_so in text.affirmed(source):
            fields[name] = is_so
    if text.take("unaimed|in the open"):
        fields.setdefault("aimed" if text.says("unaimed") else "cover", False)
    for name, options in vocabulary()["choices"].items():
        is_graded = desk.rules.NAME != "2d6" or text.says("parts|recipe")
        if name in (("difficulty", "tool") if is_graded else ("tier",)):
            continue
        said = [(v, m[0]) for v in options for m, is_so in text.affirmed(options[v]) if is_so]
        if name == "tool" and not said and text.says(options["good"]):
            fields["unread"].append("tools")  # denied, which may mean makeshift ones
        if said:
            fields[name] = int(said[0][0]) if name == "tier" else said[0][0]
        if len(dict(said)) > 1 and name != "purpose":
            fields["unread"].append(" or ".join(word for _, word in reversed(said))[:80])
    for found, is_so in text.affirmed("<crippled-arms>"):
        if is_so and not pattern("<opponent>").search(text.clause_before(found.start())):
            fields["crippled_arms"] = 2 if found[1] else 1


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
        elif each.name == "dexterity" and text.says(vocabulary()["asks"]["initiative"][0]):
            fields["people"] = (first, {"name": "Opponent", "stats": {each.name: each.value}})
        else:
            fields["ignored"].append(f"the other's {text.whole[each.start : each.end][:40]}")
    for each in found:
        name = _SAME.get(each.name, each.name)
        if name in _LISTS:
            fields[name] = (*fields.get(name, ()), each.value)
        elif name == "xp" and name in fields and text.says("<gaining>"):
            fields[name] += each.value
        elif name not in on_a_sheet and fields.setdefault(name, each.value) != each.value:
            fields["unread"].append(text.whole[each.start : each.end])
    for part in text.take(r"(\d+) ?(?:/|of|out of) ?(?:(\d+)(?= ~)|(?=~))"):
        if "hp" in fields:
            fields |= {"hp": int(part[1]), "max_hp": int(part[2] or fields["hp"])}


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
    if desk.rules.NAME == "2d6":
        for found in text.take("<score-modifier>"):
            fields["score_modifier"] = int(found[1])
    counted = [value for flag, value in _PRINTED.items() if fields.get(flag)]
    counted += [DIFFICULTIES[fields["difficulty"]]] if "difficulty" in fields else []
    counted += [1 if fields["tool"] == "good" else -1] if "tool" in fields else []
    if UNTRAINED in fields.get("skills", {}).values():
        counted.append(-3 if desk.rules.NAME == "2d6" else MISSING_PERK)
    if text.take(r"no (?:other )?(?:modifier|bonus\w*|penalt\w+)|flat|unmodified"):
        fields["modifier"] = 0
    for found, is_so in text.affirmed("<modifier>"):
        value = int(found[1] or found[2] or found[3]) * (-1 if "penalty" in found[0] else 1)
        before = re.split(r"[,.;?]|~", text.left[: found.start()])[-1]
        after = re.split(r"[,.;?)]|~", text.left[found.end() :])[0]
        cause = {*re.findall("[a-z]+", before + after)} - filler() - {"modifier", "task", "roll"}
        score = pattern("<score-giving>$").search(text.whole[: found.start()])
        is_the_scores = score and int(score[1]) <= MAX_SCORE and modifier(int(score[1])) == value
        if not cause and value in counted:
            counted.remove(value)
        elif is_so and not (is_the_scores and desk.rules.NAME == "2d6"):
            fields["modifier"] = fields.get("modifier", 0) + value
            if reason := re.match(r" (?:for|from|due to|because)\b\D*", after):
                text.strike(found.end(), found.end() + reason.end())
