"""Adding, moving and removing the party, foes, items and places."""

from pydantic import Field

from rules.action_draft import Turn
from rules.adventure_format import Adventure, Exit, Person, Place
from rules.base_types import Attitude, Id, Refused
from rules.catalogue import Foe, Item
from rules.character import Build, Stack
from rules.overseer.action_base_class import OverseerAction, log_override
from rules.overseer.set_field import MAX_SCORE, reopen
from rules.world import add_entities, apply_effects
from rules.world.arrival import arrive
from rules.world.hit_points import dismiss
from rules.world.inventory import gain, lose
from rules.world.passing_time import pass_time

MAX_PRESENT = 40
BLANK = Adventure(
    format=1,
    id="blank",
    title="A blank stage",
    opening="",
    start="stage",
    places={
        "stage": Place(id="stage", name="open ground", depth=4, exits=(Exit(to="road"),)),
        "road": Place(id="road", name="road back", depth=4),  # somewhere to flee to
    },
)


class AddPlayer(OverseerAction):
    """Add a player character. With `waive`, the sheet need not be legal."""

    build: Build
    place: Id
    waive: bool = False

    def run(self, t: Turn) -> None:
        problems = t.rules.problems(self.build, t.house) if self.waive else []
        who = add_entities.add_player(t, self._stand_in(t) if problems else self.build, self.place)
        if problems:
            made = t.rules.create(who.id, self.build, t.house)
            figures = ("stats", "skills", "level", "xp", "hp", "max_hp")
            t.update(who, picks=max(0, made.picks), **{f: getattr(made, f) for f in figures})
            log_override(t, who, f"{who.name}'s sheet is allowed. {' '.join(problems)}")
        reopen(t)
        t.update(who, surfaced=not t.get(Place, self.place).vault)
        if t.first_time("table/began"):
            arrive(t, t.character(who.id), self.place)
            apply_effects.apply_effects(t, t.character(who.id), t.content.adventure.then)

    def _stand_in(self, t: Turn) -> Build:
        """A legal character with the same gear."""
        build, creation = self.build, t.rules.CREATION
        scores = (*build.stats.values(), *build.skills.values())
        known = set(build.stats) == set(creation.stats) and set(build.skills) <= {*creation.skills}
        if not known or not all(0 <= score <= MAX_SCORE for score in scores):
            raise Refused("illegal-character", " ".join(t.rules.problems(build, t.house)))
        by_skill = (arm for skill, arm in creation.weapons.items() if skill in build.skills)
        plain = {"stats": dict.fromkeys(creation.stats, 5), "skills": {}, "picks": None}
        return build.model_copy(update=plain | {"weapon": build.weapon or next(by_skill, None)})


class AddPerson(OverseerAction):
    """Bring on someone who fights with the numbers of a kind of foe."""

    name: str = Field(min_length=1, max_length=40)
    like: Id
    place: Id
    attitude: Attitude = "hostile"

    def run(self, t: Turn) -> None:
        if sum(not each.dead for each in t.present(self.place)) >= MAX_PRESENT:
            raise Refused("crowded", f"A place holds at most {MAX_PRESENT} characters.")
        foe = t.get(Foe, self.like)
        person = Person(
            id=add_entities.fresh_id(t, self.name),
            name=self.name,
            aliases=(foe.name, *foe.aliases),
            place=self.place,
            foe=foe.id,
            pronoun="they" if foe.nature == "person" else "it",
            attitude=self.attitude,
            distance=1,
        )
        add_entities.add_person(t, t.add(person))


class RemoveCharacter(OverseerAction):
    """Take someone out of the game."""

    who: Id

    def run(self, t: Turn) -> None:
        who = t.character(self.who)
        dismiss(t, who)
        t.update(t.game, party=tuple(name for name in t.game.party if name != who.id))
        if t.fight(who.place):
            log_override(t, who, f"{who.name} is taken out of the fight.")
        add_entities.relocate(t, t.update(who, aside=True), None)


class AddItem(OverseerAction):
    """Make up an item, starting from the numbers of another."""

    id: Id
    name: str = Field(min_length=1, max_length=40)
    like: Id | None = None

    def run(self, t: Turn) -> None:
        plain = Item(id=self.id, name=self.name, kind="stuff")
        own = {"id": self.id, "name": self.name, "aliases": (), "text": "", "basis": "house"}
        t.add((t.item(self.like) if self.like else plain).model_copy(update=own))


class GiveItem(OverseerAction):
    """Give someone items or, with a count below zero, take them away."""

    who: Id
    item: Id
    count: int = Field(1, ge=-99, le=99)
    secret: bool = False

    def run(self, t: Turn) -> None:
        who, item = t.character(self.who), t.item(self.item)
        if self.count > 0:
            gain(t, who, (Stack(item=item.id, count=self.count),), "given")
        elif not lose(t, who, item.id, "given", -self.count):
            raise Refused("not-carried", f"{who.name} has no {item.name}.")
        log_override(t, who, f"{who.name}: {self.count:+} {item.name}.", secret=self.secret)


class AddPlace(OverseerAction):
    """Make up a place, with a way to it from another."""

    name: str = Field(min_length=1, max_length=40)
    beside: Id

    def run(self, t: Turn) -> None:
        place = t.add(Place(id=add_entities.fresh_id(t, self.name), name=self.name, depth=4))
        add_entities.add_site(t, place)
        add_entities.connect(t, self.beside, Exit(to=place.id))


class MoveCharacters(OverseerAction):
    """Put characters in a place, whatever lies between."""

    who: tuple[Id, ...]
    place: Id

    def run(self, t: Turn) -> None:
        movers = [each for each in map(t.character, self.who) if each.place != self.place]
        for each in movers:
            if t.fight(each.place):
                log_override(t, each, f"{each.name} is taken out of the fight.")
            add_entities.relocate(t, each, self.place)
        players = [t.character(each.id) for each in movers if each.player]
        for each in players:
            t.update(each, surfaced=each.surfaced or not t.get(Place, self.place).vault)
        for each in players[:1]:
            arrive(t, each, self.place)


class RestParty(OverseerAction):
    """Let the whole party rest."""

    hours: int = Field(8, ge=1, le=24 * 30)

    def run(self, t: Turn) -> None:
        if any(t.fight(each.place) for each in t.party):
            raise Refused("in-fight", "Not in the middle of a fight.")
        pass_time(t, self.hours * 60, resting=True)
