"""Taking, dropping, using, searching and making things."""

from collections.abc import Sequence

from agent.interpret import dealing, fighting, going, ways
from agent.interpret.answers import describe
from agent.interpret.clause import Clause
from agent.interpret.nouns import ALIAS, SORT
from agent.interpret.reading import Reading
from agent.interpret.words import CUES, DIRECTIONS, SEARCHES
from rules import actions as do
from rules.scene import Figure, Goods, Thing
from rules.world.names import sentence, the

MAX_PARTS = 12


def take(c: Clause) -> Reading | None:
    source = c.after("from", "off")
    span = [at for at in c.free() if at not in source]
    if c.find(c.people, source) or any(c.words[i].owns and c.spot(c.people, [i]) for i in span):
        if not c.spot(c.place.items, span):
            return dealing.steal(c)
    first = c.before("and", ",")
    if items := c.object(c.place.items, [at for at in span if at in first]):
        c.number()
        c.find([*c.place.people, *c.place.features], source)
        c.heed("hereabouts", source)
        rest = c.others()
        c.require_gear()
        return c.do((do.Take(item=each.id) for each in items), rest)
    if c.heed("caps", first):
        c.number()
        if c.place.caps or not c.left():
            return c.do([do.Take(item="caps")], c.others())
    if carried := c.object(c.pack, span):
        return _take_carried(c, carried)
    if any(c.spot(each.wares, span) for each in c.people):
        return dealing.buy(c, doubtful=not c.view.talking_to)
    if c.heed("everything") or not c.left():
        if not c.left() or c.spot([*c.place.features, *c.place.people]):
            return loot(c)
    if c.spot(c.place.exits) or DIRECTIONS.within(c.words[1:]):
        if not c.spot(c.place.features):
            return going.go(c)
    if fixed := c.object(c.place.features):
        reply = sentence(f"{the(fixed[0].name)} is not something you can carry off.")
        return c.ask(_attempts(fixed)) or c.answer(reply)._replace(certain=False)
    if c.spot(c.people) or (c.words[1:2] and c.words[1].text == "a" and not _names_gear(c)):
        return None
    c.miss(c.stranger())


def _attempts(owners: Sequence[ways.Owner]) -> list[do.Attempt]:
    return [do.Attempt(target=each.id, way=way.id) for each in owners for way in each.ways]


def _names_gear(c: Clause) -> bool:
    return any(c.words[at] in CUES["gear"] for at in c.left())


def _take_carried(c: Clause, items: list[Goods]) -> Reading | None:
    """One takes a stimpak, and grabs one's knife."""
    if (items[0].kind == "aid" and c.says("take")) or (items[0].kind == "weapon" and c.says("my")):
        return _apply(c, items)
    return c.answer(f"You have {the(items[0].name)} already.")


def loot(c: Clause) -> Reading | None:
    c.heed("everything")
    if (boxes := c.find(c.place.features)) and not boxes[0].opened:
        return ways.any_way(c, boxes) or c.do([do.Search()])
    found = c.find(c.place.people)
    if found and not any(each.dead for each in found) and not c.place.items:
        return c.ask([do.Trade(how="steal", person=found[0].id)])
    c.heed("pockets")
    if not (found or boxes or c.place.items or c.place.caps) and c.verb == "loot":
        shut = [each for each in c.place.features if any(way.id == "open" for way in each.ways)]
        if shut:
            return ways.any_way(c, shut)
    c.heed("hereabouts")
    return c.do([do.Take(item="all")])


def search(c: Clause) -> Reading | None:
    sought = c.heed(SEARCHES, c.free()) if not c.spot(c.place.features, c.before("for")) else []
    how = sought[0].label if sought and c.verb in ("search", "harvest", "go") else c.verb
    if how not in ("salvage", "harvest", "forage", "scout"):
        how = "here"
    span = c.before("for")
    if how == "here" and not c.words[max(c.verb_words)].text == "for":
        if c.says("my") and c.heed("pockets"):
            return None
        if (boxes := c.spot(c.place.features, span)) and not c.spot([c.place], boxes.span):
            found = c.find(c.place.features, span)
            if found[0].opened and (c.place.items or c.place.caps):
                return c.do([do.Take(item="all")])
            if reading := ways.any_way(c, found):
                return reading
            if c.says("look", "investigate"):
                return c.answer(describe(c, found[0]))
        elif c.spot(c.place.people, span):
            return loot(c)
        elif c.spot(c.place.exits, span) and not c.spot([c.place], span):
            return going.go(c) if c.says("explore", "go") else c.ask([do.Search()])
    if c.verb == "harvest" and c.spot(c.place.items):
        return take(c)
    c.find([c.place])
    c.heed("hereabouts")
    if how != "here" and c.words[1:2] and c.words[1].text == "my":
        return None  # "gather my thoughts"
    return c.do([do.Search.model_validate({"how": how})])


def drop(c: Clause) -> Reading | None:
    if not (items := c.object(c.pack, c.before("and", ","))):
        if c.spot(c.foes):
            return fighting.attack(c) if c.says("drop", "put") else None
        return _lacking(c)
    rest = c.others()
    c.require_gear()
    c.heed("hereabouts")
    if c.left(c.after("on", "onto", "into", "down", "in")):
        return None  # "drop the rock on the raider"
    count = dealing.quantity(c, items[0])
    return c.do((do.Drop(item=each.id, count=count) for each in items), rest)


def _lacking(c: Clause) -> Reading | None:
    c.require_gear()
    left = c.left()
    if left and c.words[left[0]] not in CUES["body"] and not c.spot(c.everything(), left[:2]):
        if (
            c.verb in ("use", "consume", "wear", "drop")
            and c.words[left[0] - 1] not in CUES["preposition"]
        ):
            c.lack(c.stranger())
    return None


def use(c: Clause) -> Reading | None:
    span = c.before("on", "at", "against", "and", "for") if c.verb != "draw" else c.before("at")
    if c.verb == "draw" and c.after("to", "for"):
        span = c.after("to", "for")
        c.find(c.pack, range(span.start))
    if items := c.object([*c.pack, *c.view.at_hand], span):
        return _apply(c, items)
    if c.verb in ("use", "open") and (fixed := c.object(c.place.features, span)):
        return ways.any_way(c, fixed) or c.answer(describe(c, fixed[0]))._replace(certain=False)
    if lying := c.object(c.place.items, span):
        return c.do([do.Take(item=lying[0].id)], c.line[c.words[0].start : c.words[-1].end])
    if c.verb == "draw" and c.says("take") and c.spot(c.foes):
        return fighting.attack(c)
    if c.heed("fists") and c.foes:
        return c.do([do.Attack(target=(c.find(c.foes) or c.foes)[0].id, weapon="fists")])
    if c.verb == "consume" and not c.left():
        word = "food" if c.says("eat") else "water"
        if fare := [item for item in c.pack if word in item.aliases]:
            return c.do(do.Use(item=each.id) for each in fare)
        c.lack(word)
    if c.verb == "draw" and not c.left():
        return c.ask(do.Use(item=i.id) for i in c.pack if i.kind == "weapon" and not i.in_use)
    return _lacking(c)


def _apply(c: Clause, items: list[Goods]) -> Reading | None:
    rest = c.others()
    c.require_gear()
    c.number()
    item = items[0]
    if item.kind == "aid":
        c.heed("self")
    targets: list[Thing] = c.find([*c.people, *c.place.features]) if c.verb != "draw" else []
    if item.kind == "weapon" and targets and isinstance(targets[0], Figure):
        return c.do(do.Attack(target=each.id, weapon=item.id) for each in targets)
    if c.verb == "draw":
        c.find(c.people)
    if item.in_use and not targets:
        return c.answer(
            f"You have {the(item.name)} {'on' if item.kind == 'armour' else 'in hand'}."
        )
    if c.verb in ("draw", "take") and (item.kind in ("part", "stuff") or item.task == "throwing"):
        return c.answer(f"You have {the(item.name)} ready.")
    if item.kind == "weapon" and targets:
        return None
    if item.kind != "trap" and not targets and (on := c.after("on")) and c.left(on):
        c.miss(c.stranger(on))
    on_ids = [each.id for each in targets if item.kind != "trap" or each not in c.people] or [""]
    return c.do((do.Use(item=each.id, on=on) for each in items for on in on_ids), rest)


def heal(c: Clause) -> Reading | None:
    aids = [item for item in (*c.pack, *c.view.at_hand) if item.kind == "aid"]
    named = c.find(aids) or (c.find(aids, c.verb_words) if c.says("stim") else [])
    if not named and c.spot([item for item in c.pack if item.strikes]):
        return repair(c)
    c.require_gear()
    if c.says("stim") and not named:
        named = [item for item in aids if "stim" in item.aliases] or c.lack("stimpak")
    c.heed("self")
    own = c.says("himself", "herself", "myself", "my") or (
        c.words[0].text.endswith("s") and c.says("his", "her")
    )
    patients = c.find(c.people) if not own or c.says("friend", "companion") else []
    if c.left() and not (patients or named) and c.words[c.left()[0] - 1].text in ("the", "a"):
        return None
    carried = [item for item in aids if item in c.pack]
    if c.says("bandage", "bleeding", "bind", "dress", "stitch", "wrap", "aid", "stanch", "staunch"):
        carried = [item for item in carried if item.task]
    medicine = [item for item in carried if not {"food", "water"} & set(item.aliases)]
    on = patients[0].id if patients else ""
    return c.do(
        do.Use(item=each.id, on=on) for each in named or medicine or carried or c.view.at_hand
    )


def put(c: Clause) -> Reading | None:
    """Set a trap, plant a thing on someone, or put it down."""
    mention = c.spot(c.pack, c.before("on", "in", "into", "at"))
    if not mention:
        return fighting.attack(c) if c.foes and CUES["blow"].within(c.words[:4]) else _lacking(c)
    if c.spot(c.people, c.after("on", "in", "into")):
        item = mention.things[0]
        if c.says("plant", "pocket", "slip", "pack", "bag"):
            return dealing.give(c, "plant")
        if item.kind == "weapon":
            return fighting.attack(c)
    if mention.things[0].kind in ("trap", "aid") or c.spot(c.place.features):
        return _apply(c, c.find(c.pack))
    return drop(c) if c.says("ground", "floor") else None


def open_up(c: Clause) -> Reading | None:
    if not (found := c.object([*c.place.features, *c.people])):
        if c.spot(c.place.exits):
            return going.go(c)
        barring = [f for f in c.place.features if any(f.name in e.barred_by for e in c.place.exits)]
        if c.left():
            return None if c.spot(c.everything()) or c.says("my") else c.miss(c.stranger())
        found = [*(barring or [each for each in c.place.features if each.ways])]
    c.require_gear()
    return ways.any_way(c, found) or c.answer(describe(c, found[0]))._replace(certain=False)


def repair(c: Clause) -> Reading | None:
    if items := c.object(c.pack, c.before("with", "using")):
        rest = c.others()
        c.find(c.pack)
        c.heed("bench")
        c.require_gear()
        return c.do((do.Repair(item=each.id) for each in items), rest)
    if c.says("leg", "arm", "wound", "me"):
        return heal(c)
    c.heed("everything")
    if c.left():
        return _lacking(c)
    worn = [each for each in c.pack if each.strikes_left < each.strikes]
    return c.do(do.Repair(item=each.id) for each in worn) or c.answer("Nothing of yours is worn.")


def craft(c: Clause) -> Reading | None:
    c.heed("bench", c.after("at", "on", "over"))
    if into := [
        at
        for at in c.whole
        if c.words[at].text == "into" or (at and c.words[at].text in ("make", "create", "form"))
    ]:
        product, stuff = range(into[0] + 1, len(c.words)), range(1, into[0])
        c.used.add(into[0])
    elif marks := c.heed("parts", c.free()):
        product, stuff = range(marks[0].span.start), range(marks[0].span.stop, c.end)
    else:
        product, stuff = range(c.end), range(0)
    if c.says("turn") and not into:
        return None
    parts, absent = _parts(c, stuff)
    mention = c.spot(c.situation.recipes, product)
    exact = mention and set(c.left(product)) <= set(mention.span)
    if (
        mention
        and mention.fit > SORT
        and (
            exact
            or (
                not parts
                and mention.fit >= ALIAS
                and len(c.left(product))
                == len(mention.span)
                + c.says("another", "improvised", "makeshift", "simple", "crude")
            )
        )
    ):
        recipes = c.find(c.situation.recipes, product)
        return c.do(do.Craft(item=each.id, parts=parts) for each in recipes)
    if not (name := c.text(c.free(product))):
        return c.ask(each.action for each in c.view.options if isinstance(each.action, do.Craft))
    if absent and (parts or c.says("from", "of")):
        c.lack(absent)
    if parts:
        c.used.update(product)
        return c.do([do.Craft(item=name.lower(), parts=parts)])
    if c.says("make", "cook", "mix") and not mention and not _names_gear(c):
        return None
    reply = f"You know no recipe for {name}. To invent one, say what it is made from."
    return c.answer(reply)


def _parts(c: Clause, span: range) -> tuple[tuple[str, ...], str]:
    """The carried things that are listed, and the first that is not carried."""
    parts: list[str] = []
    while mention := c.spot(c.pack, span):
        before = c.words[mention.span.start - 1].text
        count = {"two": 2, "2": 2, "three": 3, "3": 3}.get(before, 1)
        c.used.update([mention.span.start - 1] * (count > 1))
        parts += [c.find(c.pack, span)[0].id] * count
    strange = [at for at in c.left(span) if at + 1 not in c.used and c.words[at].text != "together"]
    return tuple(parts[:MAX_PARTS]), c.stranger(strange)


def improve(c: Clause) -> Reading | None:
    offers = [each.action for each in c.view.options if isinstance(each.action, do.Improve)]
    names = dict.fromkeys(
        [*(each.skill for each in offers), *c.view.sheet.skills, *c.view.sheet.stats]
    )
    c.end = len(c.words)
    skills = c.find([Thing(id=name, name=name.replace("-", " ")) for name in names])
    c.heed("training")
    if c.number() and not c.says("point", "pick"):
        return None  # "raise my strength to 10"
    if skills:
        return c.do(do.Improve(skill=each.id) for each in skills)
    if c.spot(c.everything()):
        return None
    if not c.left():
        return c.ask(offers) or c.answer("You have no picks to spend yet.")
    if len(c.left()) > 2:
        return None
    return c.do([do.Improve(skill=c.stranger().lower())])
