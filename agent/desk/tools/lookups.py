"""Looking up a rule, an item, a foe, a price or a recipe, under any rule set."""

from pydantic import Field

from agent.desk.rule_search import answering
from agent.desk.tools.calculator_base import Calculator, Desk, Finding, Missing, Name, Skills
from agent.desk.tools.formatting import plural
from rules import content
from rules.base_types import Grade, slug, title
from rules.content import Foe, Item
from rules.queries import Rule, rulebook
from rules.view import listed, matches, sentence

MAX_SEARCH = 2_000


class RuleSearch(Calculator):
    """The rulebook's entries on a subject."""

    name = "search"
    words: str = Field(max_length=MAX_SEARCH)

    def run(self, desk: Desk) -> Finding:
        ids, unheard, is_sure = answering(self.words, desk.rules.NAME)
        return Entries(ids=ids, unheard=unheard, is_sure=is_sure).run(desk)


class Entries(Calculator):
    """Entries of the rulebook, quoted. The first is the answer."""

    ids: tuple[Name, ...]
    unheard: tuple[Name, ...] = ()  # words of the question that no rule has
    is_sure: bool = True
    lead: str = ""  # a yes or a no

    def run(self, desk: Desk) -> Finding:
        book = rulebook(desk.rules.NAME)
        if not (rules := [book[name] for name in self.ids if name in book]):
            verdict = "Unanswered: I find no rule that covers this, so it is the Overseer's call."
            return Finding(verdict, computed=False)
        found = Finding(_quoted(rules[0]), [rules[0].id], computed=False)
        if self.lead:
            found.verdict, found.working = self.lead, [f"{rules[0].title}: {rules[0].text}"]
        found.see_also = [rule.id for rule in rules[1:]]
        if self.unheard:
            quoted = listed((f"'{word}'" for word in self.unheard), "or")
            found.add(f"This is the nearest rule: none speaks of {quoted}.")
        elif not self.is_sure:
            found.add("This is the nearest rule, and may not settle your question.")
        found.working += (
            f"See also {rule.title} ({rule.basis}): {rule.text}" for rule in rules[1:]
        )
        return found


class Lookup(Calculator):
    """The figures of a weapon, armour, other item or foe."""

    name = "lookup"
    thing: Name

    def run(self, desk: Desk) -> Finding:
        book = content.catalogue(desk.rules.NAME)
        foes = [] if slug(self.thing) in book.items else list(book.foes.values())
        if found := matches(self.thing, foes):
            return _foe(desk, book.foes.get(self.thing, found[0]))
        return _item(desk, desk.item(self.thing))


class Price(Calculator):
    """What something costs or sells for, with or without haggling."""

    name = "price"
    item: Name = ""
    caps: int | None = Field(None, ge=1, le=10**7, description="the list price")
    selling: bool = False
    count: int = Field(1, ge=1, le=999)
    skills: Skills = Field({}, description="the haggler's")
    haggled: bool = False
    margin: int = Field(0, ge=0, le=30, description="by which the roll passed")

    def run(self, desk: Desk) -> Finding:
        if self.caps is None and not self.item:
            raise Missing("the list price", "prices")
        item = desk.item(self.item) if self.caps is None else _goods(self.caps)
        if not item.caps:
            return Finding(f"No price: {item.name} is not bought or sold.", ["prices"])
        verb = "Sells for" if self.selling else "Costs"
        plain = desk.price(item, selling=self.selling) * self.count
        found = Finding(f"{verb} {plain:,} caps.", ["prices"], figure=plain)
        found.add(f"The list price is {item.caps}{' each' * (self.count > 1)}.")
        if self.haggled:
            margin = desk.haggle(desk.who({}, self.skills), self.margin)
            better = desk.price(item, margin, selling=self.selling) * self.count
            found.verdict = f"{verb} {better:,} caps on a successful roll, or {plain:,} otherwise."
            found.figure = better
            found.add(f"This success improves the price by {margin}%.")
        return found


class CraftingCost(Calculator):
    """The parts, time, bench and skill that making something takes."""

    name = "craft"
    item: Name = ""
    grade: Grade = Field(1, description="if no item is named")

    def run(self, desk: Desk) -> Finding:
        book = rulebook(desk.rules.NAME)
        cites: list[str] = [rule for rule in ("crafting-costs", "crafting") if rule in book]
        item = desk.item(self.item) if self.item else None
        recipe = content.catalogue(desk.rules.NAME).recipes.get(item.id) if item else None
        if item and not recipe:
            verdict = f"There is no recipe for the {item.name}: it would be an invention."
            return Finding(verdict, cites, [book["crafting"].text], computed=False)
        grade = recipe.grade if recipe else self.grade
        work = desk.rules.work(grade)
        parts = plural(work.parts, "part")
        parts += f" ({desk.parts(recipe)})" if recipe else ""
        bench = f"a {recipe.bench if recipe else 'bench'}" if work.bench else "no bench"
        verdict = f"It takes {parts}, {plural(work.minutes // 60, 'hour')} and {bench}."
        skill = f", made with {title(recipe.task)}" if recipe else ""
        working = f"Tier {grade}{skill}. A failure spoils {plural(work.spoiled, 'part')}."
        return Finding(verdict, cites, [working], figure=work.parts)


def _quoted(rule: Rule) -> str:
    """An entry's text leans on its title. A house rule gets a lead of its own."""
    return rule.text if rule.basis == "house" else f"{rule.title}: {rule.text}"


def _goods(caps: int) -> Item:
    return Item(id="goods", name="goods", kind="stuff", caps=caps)


def _item(desk: Desk, item: Item) -> Finding:
    book = rulebook(desk.rules.NAME)
    written = item.basis == "written"
    shown = item.model_copy(update={"caps": 0} if written else {})  # every price is ours
    tiered = "strength-damage" in book
    if tiered and item.task in ("melee", "unarmed"):
        shown = shown.model_copy(update={"damage": f"{item.damage} + Strength"})
    if item.bench:
        shown = shown.model_copy(update={"heals": "all HP"})
    facts = desk.describe(shown).replace("stops", "DT" if tiered else "stops")
    found = Finding(sentence(f"{item.name}: {facts or 'no figures'}."))
    rules = {
        "weapon": ("special-items", "weapons"),
        "trap": ("traps", "weapons"),
        "armour": ("armour",),
        "aid": ("medical-supplies", "first-aid"),
        "chem": ("chems",),
    }.get(item.kind, ("prices",))
    found.cites += ["sample-gear"] if written else [rule for rule in rules if rule in book]
    found.uses(item)
    if item.aimed_range:
        found.verdict += f" Aimed, it reaches {desk.rules.describe_distance(item.aimed_range)}."
    if not item.repairable and item.strikes:
        found.verdict += " It cannot be repaired."
    if tiered and item.task and item.task in book:
        found.add(f"It calls for {title(item.task)} T{item.grade}.")
    if item.kind == "aid":
        found.add(book[found.cites[0]].text)
    return found


def _foe(desk: Desk, foe: Foe) -> Finding:
    hp = foe.hp or desk.rules.hit_points(foe.stats, 0)
    gear = [desk.item(name) for name in (foe.weapon, foe.armour) if name]
    verdict = sentence(f"{foe.name}: {hp} HP, with {listed(item.name for item in gear)}.")
    figures = ", ".join(f"{title(name)} {n}" for name, n in (foe.stats | foe.skills).items())
    rule = "foes" if "foes" in rulebook(desk.rules.NAME) else "foe-actions"
    working = [f"{figures}. Threat: {foe.threat}.", *(_item(desk, each).verdict for each in gear)]
    return Finding(verdict, [rule], working, ours=[foe.name])
