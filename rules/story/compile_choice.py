"""A chapter's choice: the outcomes that were written, and those that violence may call for."""

from rules.story.compile_context import CompileContext
from rules.story.outline import OutcomeIdea
from rules.story.played_history import same_name
from rules.story_state import Resolution
from rules.world.name_matching import is_proper, the, words
from rules.world.wasteland.fill_scene_templates import Table

PRICE = 40  # of an outcome that is paid for, for each tier
_STANDING = {"allies": (-1, 1), "opposition": (3, -2), "neither": (0, 0)}  # with each side


def add_choice(c: CompileContext, tale: Table) -> tuple[Resolution, ...]:
    return _ChoiceCompiler(c, tale).add()


class _ChoiceCompiler:
    def __init__(self, c: CompileContext, tale: Table) -> None:
        assert c.outline.choice
        self.c, self.tale, self.choice = c, tale, c.outline.choice
        self.resolutions: list[Resolution] = []
        self.lines = c.dealer.parts["last_resorts"]
        self.parcel = self._parcel()
        following = c.state.game.companions
        self.foes = [
            name
            for name in c.people.values()
            if tale["people"][name].get("side") == c.factions["opposition"]
            and tale["people"][name]["place"] == c.last
            and name not in following
        ]

    def add(self) -> tuple[Resolution, ...]:
        c, outcomes = self.c, self.choice.outcomes
        ways = {f"outcome-{n}": self._way(each) for n, each in enumerate(outcomes, 1)}
        fight = next((each for each in outcomes if each.by == "fighting"), None)
        if self.foes:
            beaten = fight or self._last_resort(self.lines["beaten"])
            self._trigger("beaten", beaten, beaten=self.foes, at=c.last)
        if named := {name for each in outcomes for name in self._named(each)}:
            for name in sorted(named):
                blood = {"when": {"dead": name}, "then": {"set": c.flag("blood")}}
                self.tale["triggers"][c.flag(f"death-{name}")] = blood
            ways["bloodshed"] = self._way(self._last_resort(self.lines["bloodshed"]))
            ways["bloodshed"]["when"] = {"flags": c.flag("blood"), "not_flags": c.quest}
        self._add_escape()
        self.tale["features"][c.fresh(self.choice.name)] = {
            "name": self.choice.name,
            "text": self.choice.text,
            "place": c.last,
            "ways": ways,
        }
        return tuple(self.resolutions)

    def _way(self, outcome: OutcomeIdea) -> Table:
        c = self.c
        label = outcome.label + (f" (cost: {outcome.cost.rstrip('.')})" if outcome.cost else "")
        when = {
            "not_flags": [c.quest, *[c.flag("late")] * outcome.lost_if_late],
            "alive": self._named(outcome),
            "knows": [c.clues[outcome.needs_clue]] if outcome.needs_clue else [],
        }
        way = {"label": label, "when": when, "final": True}
        if outcome.by == "fighting" and self.foes:
            hostile = {"attitude": dict.fromkeys(self.foes, "hostile")}
            return way | {"success": self.lines["fight"], "then": hostile}
        way |= {"success": outcome.result, "then": self._effects(outcome)}
        if outcome.by == "paying":
            way["price"] = PRICE * c.tier
        elif outcome.by not in ("choosing", "fighting"):
            way |= {"task": outcome.by, "grade": c.grade, "failure": outcome.failure}
            way["otherwise"] = {"tick": {c.quest: 1}}
            if outcome.by in ("sneak", "force", "lockpick", "traps"):
                way["otherwise"] = {"attitude": dict.fromkeys(self.foes, "hostile")}
        return way

    def _effects(self, outcome: OutcomeIdea) -> Table:
        c, flag = self.c, self.c.flag(len(self.resolutions) + 1)
        self.resolutions.append(Resolution(flag=flag, text=outcome.result, wins=outcome.wins))
        shifts = zip(c.factions.values(), _STANDING[outcome.favours], strict=True)
        effects: Table = {
            "set": [c.quest, flag],
            "finish": c.quest,
            "standing": {name: by for name, by in shifts if by},
            "join": [c.people[name] for name in outcome.joins[:2]],
            "leave": [c.people[name] for name in outcome.leaves],
            "kill": [c.people[name] for name in outcome.dies],
        }
        if outcome.gains:
            effects["give"] = self._item(c.fresh(outcome.gains), outcome.gains)
        if self.parcel and c.history.last and outcome.wins:
            effects["take"] = self.parcel
        return effects

    def _trigger(self, name: str, outcome: OutcomeIdea, **when: object) -> None:
        self.tale["triggers"][self.c.flag(name)] = {
            "when": when | {"not_flags": self.c.quest},
            "text": outcome.result,
            "then": self._effects(outcome),
        }

    def _last_resort(self, text: str) -> OutcomeIdea:
        """It brings whoever and whatever the first winning outcome would have."""
        prize = next(each for each in self.choice.outcomes if each.wins)
        joins = tuple(name for name in prize.joins if self.c.people[name] not in self.foes)
        plain = OutcomeIdea(label=self.lines["bloodshed_label"], result=text)
        return plain.model_copy(update={"joins": joins, "gains": prize.gains})

    def _add_escape(self) -> None:
        """Someone who was to be rescued, and is simply walked out."""
        c = self.c
        sought = same_name(c.premise.sought, c.people)
        if c.history.last and c.premise.kind == "rescue" and sought:
            last, name = c.outline.places[-1].name, c.people[sought]
            if self.tale["people"][name]["place"] == c.last and name not in c.state.game.companions:
                text = c.dealer.text(self.lines["slipped"], last=the(last), name=sought)
                outside = [place for place in self.tale["places"] if place != c.last]
                escape = OutcomeIdea(label=sought, result=text)
                self._trigger("escape", escape, with_you=name, at=outside)

    def _named(self, outcome: OutcomeIdea) -> list[str]:
        """Those without whom it could not happen as written."""
        said = words(f"{outcome.label} {outcome.result}")
        moved = (*outcome.joins, *outcome.leaves, *outcome.dies)
        return [
            person
            for name, person in self.c.people.items()
            if name in moved or (is_proper(name) and said & _telling_words(name))
        ]

    def _parcel(self) -> str:
        """A thing to be delivered is carried from the first chapter."""
        c = self.c
        is_thing = not (c.premise.sought_is_person or same_name(c.premise.sought, c.premise.places))
        if c.premise.kind != "deliver" or not is_thing:
            return ""
        parcel = self._item(f"parcel-c{c.dealer.began}", c.premise.sought)
        if c.history.number == 1:
            self.tale["then"]["give"] = parcel
        return parcel

    def _item(self, item: str, name: str) -> str:
        """It has no numbers and no price, whatever it is called."""
        self.tale["items"][item] = {"name": name.removeprefix("the ").removeprefix("your ")}
        return item


def _telling_words(name: str) -> frozenset[str]:
    first, *_, last = name.split() * 2
    return words(f"{first} {last}") - {"old", "little", "big", "young", "mother", "father"}
