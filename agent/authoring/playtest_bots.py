"""Players made of rules of thumb. They see only the view, and choose only among its options."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable
from fractions import Fraction
from random import Random

from rules import actions as do
from rules.view import FeatureView, ItemView, Option, PersonView, View

LAST_SWEEP = 8
SPARE_AIDS = 3
SNACK = re.compile(r"heals [1-4]\b")  # not worth an action under fire


class RandomBot:
    """Any option at all. It is there to find crashes."""

    def __init__(self, seed: str) -> None:
        self.random = Random(seed)

    def choose(self, view: View) -> Option | None:
        """The next move, or None when it has run out of ideas."""
        group = self.random.choice(sorted({option.group for option in view.options}))
        return self.random.choice([option for option in view.options if option.group == group])


class SensibleBot(RandomBot):
    """Sweeps the map, doing what looks wise, and is less choosy on each new sweep."""

    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.sweep = 0
        self.curiosity = self.random.uniform(0.6, 1)
        self.progress = 0  # things done that may have changed some other place
        self.exhausted: dict[str, int] = {}  # the progress at which each place had nothing left
        self.exits: dict[str, list[str]] = {}
        self.feared: set[str] = set()
        self.tries: Counter[tuple[str, str]] = Counter()
        self.greeted: dict[str, int] = {}
        self.needed: set[str] = set()  # items that some way was seen to call for
        self.dealt: set[str] = set()  # items bought or sold, so as not to deal them back
        self.whims: dict[str, float] = {}
        self.fled = 0
        self.chapter = ""

    def choose(self, view: View) -> Option | None:
        self.view, self.here = view, view.place.id
        if view.chapter != self.chapter:
            self.chapter, self.sweep, self.fled = view.chapter, 0, 0
        self.health = view.sheet.hp / view.sheet.max_hp
        self.foes = [each for each in view.place.people if each.hostile]
        things: list[FeatureView | PersonView] = [*view.place.features, *view.place.people]
        self.needed.update(item for thing in things for way in thing.ways for item in way.needs)
        choice = self._fight() if view.fight else self._explore()
        if choice:
            self.tries[self.here, choice.command] += 1
            self.progress += choice.group in ("story", "craft") or (
                isinstance(choice.action, do.Talk) and bool(choice.action.topic)
            )
        return choice

    def _fight(self) -> Option:
        theirs = sum(foe.hp for foe in self.foes if "fleeing" not in foe.condition_ids)
        losing = self.health < 0.45 and theirs > self.view.sheet.hp * 0.6
        aid = self._aid(at_least=1) if self.health < 0.45 else None
        should_run = losing and not aid and self.fled < 3
        if should_run and (escape := self._move("flee")):
            self.feared.add(self.here)
            self.fled += 1
            return escape
        return aid or self._way(0.5) or self._cover() or self._attack() or self._last_resort()

    def _last_resort(self) -> Option:
        return [each for each in self.view.options if not isinstance(each.action, do.Order)][-1]

    def _cover(self) -> Option | None:
        """Only where it costs no shot."""
        assert self.view.fight
        in_range = self._weapon_skill() not in ("melee", "unarmed") and not self._move("closer")
        two_shots = any(_blows(option) > 1 for option in self._all(do.Attack))
        spare = self.view.fight.actions_left > 1 and not two_shots
        return self._move("cover") if in_range and spare else None

    def _standoff(self) -> Option | None:
        """Foes are here, but have not attacked yet."""
        back = next((route.id for route in self.view.place.exits if route.back), None)
        retreat = self._go(back) if back and self.health < 0.6 else None
        if retreat and not self._tried(retreat):
            return retreat
        if way := self._way(0.4):
            return way
        if self.sweep or self._whim(f"fight {self.here}") < 0.7:
            hide = self._move("hide")
            return hide if hide and _odds(hide) >= 0.5 else self._attack()
        return None

    def _explore(self) -> Option | None:
        self.exits[self.here] = [o.action.to for o in self._all() if isinstance(o.action, do.Go)]
        while self.sweep <= LAST_SWEEP:
            if choice := self._care() or (self._standoff() if self.foes else None):
                return choice
            if choice := self._business() or self._travel():
                return choice
            self.sweep += 1
            self.progress += 1
            self.tries.clear()
            self.feared.clear()
        return None

    def _care(self) -> Option | None:
        bleeding = "bleeding" in self.view.sheet.condition_ids
        if (bleeding or self.health < 0.6) and (aid := self._aid()):
            return aid
        # With a lost fight still to be won, it gets properly well first.
        if self.health < (0.8 if self.feared else 0.5) and (rest := self._first(do.Rest)):
            return rest
        # Training that takes days is not worth it with a story under way.
        lessons = [o for o in self._all(do.Improve) if o.caution != "slow"]
        return max(lessons, key=self._worth_learning, default=None) or self._equip()

    def _business(self) -> Option | None:
        steps: tuple[Callable[[], Option | None], ...] = (
            lambda: self._first(do.Take),
            self._talk,
            lambda: self._way(0.3 if self.sweep < 2 else 0),
            self._trade,
            self._work,
            self._greet,
        )
        return next(filter(None, (step() for step in steps)), None)

    def _talk(self) -> Option | None:
        topics = [
            option
            for option in self._all()
            if isinstance(option.action, do.Talk)
            and (option.action.topic or option.action.how == "accuse")
            and not self._tried(option, 1)
        ]
        return next((option for option in topics if self._minded(option)), None)

    def _greet(self) -> Option | None:
        """Talk to whoever is new, or has something new to offer."""
        for person in self.view.place.people:
            news = sum(not topic.asked for topic in person.topics) + 100 * len(person.ways)
            news += 10_000 * self.sweep
            if person.id == self.view.talking_to:
                self.greeted[person.id] = news
            elif self.greeted.get(person.id) != news:
                for option in self._all(do.Talk):
                    if option.action == do.Talk(person=person.id):
                        return option
        return None

    def _way(self, at_least: float) -> Option | None:
        ways = [
            option
            for option in self._all()
            if option.group == "story"
            and not isinstance(option.action, do.Goal)
            and _odds(option) >= at_least
            and not self._tried(option, 3)
            and self._minded(option)
        ]
        return max(ways, key=lambda o: _odds(o) + self._whim(o.label), default=None)

    def _minded(self, option: Option) -> bool:
        """Each game puts off different things, so that every branch gets its turn."""
        whim = self._whim(option.command)
        if option.caution == "final":
            return self.sweep >= whim * 3 - 0.7
        if any(each.caution == "trap" for each in self._all(do.Go)):
            return True  # a known trap cannot wait
        if isinstance(option.action, do.Attempt):
            whim = max(whim, self._whim(option.action.target))
        return whim < self.curiosity + 0.12 * self.sweep

    def _trade(self) -> Option | None:
        for option in self._all(do.Trade, do.Gamble):
            if not self._tried(option) and self._good_deal(option):
                if isinstance(option.action, do.Trade):
                    self.dealt.add(option.action.item)
                return option
        return None

    def _good_deal(self, option: Option) -> bool:
        deal, whim = option.action, self._whim(option.command)
        if not isinstance(deal, do.Trade):
            return _odds(option) >= 0.5
        if deal.how == "haggle":
            return True
        if deal.how == "steal":
            return _odds(option) >= 0.7 and whim < 0.05
        owned = {item.id: item for item in self.view.sheet.inventory}
        if deal.how == "sell":
            return owned[deal.item].kind in ("weapon", "armour") and deal.item not in self.dealt
        ware = next(i for each in self.view.place.people for i in each.wares if i.id == deal.item)
        if ware.kind == "aid":
            return sum(item.count for item in owned.values() if item.kind == "aid") < SPARE_AIDS
        if ware.id in (*owned, *self.dealt):
            return False
        useful = ware.kind in ("armour", "stuff") or ware.task == self._weapon_skill()
        return ware.id in self.needed or (useful and whim < 0.5)

    def _work(self) -> Option | None:
        owned = {item.id for item in self.view.sheet.inventory}
        for option in self._all(do.Search, do.Craft, do.Repair):
            job, worthwhile = option.action, _odds(option) >= 0.3
            if isinstance(job, do.Craft):
                idle = _odds(option) >= 0.5 and self._whim(option.command) < 0.2
                worthwhile = job.item not in owned and (job.item in self.needed or idle)
            if not self._tried(option) and (worthwhile or self.sweep >= 3):
                return option
        return None

    def _travel(self) -> Option | None:
        """One step towards the nearest place that is new, or else may have changed."""
        self.exhausted[self.here] = self.progress
        steps = {to: option for to in self.exits[self.here] if (option := self._go(to))}
        first = {to: to for to in sorted(steps, key=self._whim) if to not in self.feared}
        frontier = deque(first)
        while frontier:
            place = frontier.popleft()
            for beyond in self.exits.get(place, ()):
                if beyond not in (*first, *self.feared, self.here):
                    first[beyond] = first[place]
                    frontier.append(beyond)
        new = [place for place in first if place not in self.exits]
        stale = [place for place in first if self.exhausted.get(place, -1) < self.progress]
        own = self.chapter.replace("chapter-", "-c")  # how the ids of its places end
        return next((steps[first[place]] for place in (*new, *stale) if place.endswith(own)), None)

    def _go(self, to: str) -> Option | None:
        """Going round in circles for one reason or another, it gives an exit up for this sweep."""
        ways = (o for o in self._all() if isinstance(o.action, do.Go) and o.action.to == to)
        return next((option for option in ways if not self._tried(option, 12)), None)

    def _attack(self) -> Option | None:
        def worth(option: Option) -> float:
            assert isinstance(option.action, do.Attack)
            hits = float(Fraction(option.chance or 0)) * _blows(option)
            return hits + 0.5 * bool(option.action.weapon)

        return max(self._all(do.Attack), key=worth, default=None) or self._move("closer")

    def _aid(self, at_least: float = 0) -> Option | None:
        """Outside a fight, what must be rolled for goes first, and the sure cure is saved."""
        fighting = self.view.fight is not None
        aids = self._usable(lambda i: i.kind == "aid" and not (fighting and SNACK.match(i.numbers)))
        usable = [o for o in aids if _odds(o) >= at_least and not self._tried(o, 6)]
        return max(usable, key=lambda option: float(Fraction(option.chance or 0)), default=None)

    def _equip(self) -> Option | None:
        pack, held = self.view.sheet.inventory, self._weapon_skill()
        suits = {i.id for i in pack if i.kind == "armour" or held in (None, i.task)}
        for option in self._usable(lambda item: item.kind in ("weapon", "armour")):
            assert isinstance(option.action, do.Use)
            if option.action.item in suits and not self._tried(option, 2):
                return option
        return None

    def _weapon_skill(self) -> str | None:
        pack = self.view.sheet.inventory
        return next((item.task for item in pack if item.in_use and item.kind == "weapon"), None)

    def _usable(self, wanted: Callable[[ItemView], bool]) -> list[Option]:
        ids = {i.id for i in (*self.view.sheet.inventory, *self.view.at_hand) if wanted(i)}
        return [o for o in self._all() if isinstance(o.action, do.Use) and o.action.item in ids]

    def _worth_learning(self, option: Option) -> float:
        """Deepen what it is already good at."""
        assert isinstance(option.action, do.Improve)
        return self.view.sheet.skills.get(option.action.skill, -1) + self._whim(option.command)

    def _all(self, *kinds: type[do.Action]) -> Iterable[Option]:
        return [o for o in self.view.options if not kinds or type(o.action) in kinds]

    def _first(self, kind: type[do.Action]) -> Option | None:
        return next(iter(self._all(kind)), None)

    def _move(self, how: str) -> Option | None:
        moves = (o for o in self._all() if isinstance(o.action, do.Move) and o.action.how == how)
        return next(moves, None)

    def _tried(self, option: Option, times: int = 1) -> bool:
        return self.tries[self.here, option.command] >= times

    def _whim(self, about: str) -> float:
        """A number from 0 to 1 that stays the same all game."""
        if about not in self.whims:
            self.whims[about] = self.random.random()
        return self.whims[about]


class RetreatingBot(SensibleBot):
    """Answers every foe with a shot and a step back. That must not be a safe way to play."""

    def _fight(self) -> Option:
        assert self.view.fight
        step = self._move("back") if self.view.fight.actions_left == 1 else None
        for option in () if step else self._all(do.Attack):
            assert isinstance(option.action, do.Attack)
            if option.action.mode != "aimed":
                once = option.action.model_copy(update={"mode": "once"})
                return option.model_copy(update={"action": once})
        return step or self._attack() or self._last_resort()

    def _standoff(self) -> Option | None:
        return self._attack()


class SilentBot(SensibleBot):
    """Ignores everybody. A story must not hang on one conversation."""

    def _greet(self) -> Option | None:
        return None


class KillerBot(SensibleBot):
    """Attacks about one in three of the named people whom it meets, before they can speak."""

    def _business(self) -> Option | None:
        for each in self.view.place.people:
            peaceful = not (each.hostile or each.dead or each.companion) and each.name.istitle()
            command = f"attack {each.id}"
            if peaceful and self._whim(command) < 1 / 3 and not self.tries[self.here, command]:
                blow = do.Attack(
                    target=each.id,
                )
                return Option(command=command, label="", chance=None, group="fight", action=blow)
        return super()._business()


BOTS: dict[str, type[RandomBot]] = {
    "sensible": SensibleBot,
    "random": RandomBot,
    "retreating": RetreatingBot,
    "silent": SilentBot,
    "killer": KillerBot,
}


def _blows(option: Option) -> int:
    return 2 if isinstance(option.action, do.Attack) and option.action.mode == "twice" else 1


def _odds(option: Option) -> float:
    return float(Fraction(option.chance or 1))
