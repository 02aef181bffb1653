"""What a story can ask about the game, and do to it. `rules.world.apply_effects` carries it out."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from rules.base_types import Attitude, Entity, Frozen, Grade, Hazard, Id, Slugged, Stat, Task

Caps = Annotated[int, Field(ge=0, le=100_000)]
Shift = Annotated[int, Field(ge=-6, le=6)]
Ids = Annotated[tuple[Id, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]
"""A list of ids, or one id alone."""
Ratings = dict[Annotated[Stat, Slugged], Annotated[int, Field(ge=1, le=10)]]


class ConditionModifier(Frozen):
    steps: Shift  # a rule set says what one step is worth on its dice
    tasks: tuple[Annotated[Task, Slugged], ...] = ()  # none means every task
    label: str = ""  # in a roll, if not the condition's own; those that share one are added up
    rule: str = "conditions"


class ConditionType(Entity):
    """A state that someone can be in, such as bleeding or irradiated."""

    label: str  # follows "you are"; `{amount}` stands for how much of it there is
    text: str = ""  # what it feels like, told when it comes on
    built_in: bool = False  # the engine's own rules start and end it, and an effect cannot
    minutes: int = Field(0, ge=0)  # how long it lasts; 0 is until it is cured
    modifiers: tuple[ConditionModifier, ...] = ()
    stops_healing: bool = False  # by rest
    worsens_to: Id | None = None  # on another dose
    overdose: Annotated[Hazard, Slugged] | None = None  # the harm of another dose
    leaves: Id | None = None  # when it wears off
    habit: Id | None = None  # comes of a dose before that has passed, and is quiet while this lasts
    wards: Ids = ()  # conditions that cannot be given meanwhile


class Condition(Frozen):
    """Holds when everything it names holds."""

    flags: Ids = ()
    any_flag: Ids = ()
    not_flags: Ids = ()
    has: Ids = ()
    lacks: Ids = ()
    caps: Caps = 0
    at: Ids = ()  # in any of these places
    visited: Ids = ()
    opened: Ids = ()  # features opened, or people out of the way by any means
    not_opened: Ids = ()
    alive: Ids = ()
    dead: Ids = ()
    beaten: Ids = ()  # killed, routed or talked down
    with_you: Ids = ()
    not_with_you: Ids = ()
    knows: Ids = ()  # clues
    not_knows: Ids = ()
    standing: dict[Id, int] = {}  # faction = at least
    standing_below: dict[Id, int] = {}
    peace: bool = False  # no fight is under way here
    stats: Ratings = {}  # stat = at least, from 1 to 10 under any rule set
    stats_below: Ratings = {}
    trained: dict[Annotated[Task, Slugged], Grade] = {}  # task = at least this grade
    origin: Annotated[Literal["vault", "wasteland"], Slugged] | None = None
    afflicted: Ids = ()  # with each of these, or a worse stage of it
    not_afflicted: Ids = ()
    after_hours: int = Field(0, ge=0)


class Effects(Frozen):
    """Everything that a story can do to the game."""

    set: Ids = ()
    unset: Ids = ()
    give: Ids = ()
    take: Ids = ()
    caps: int = Field(0, ge=-100_000, le=100_000)
    xp: int = Field(0, ge=0, le=10_000)  # in SPECIAL's points; a quest is worth 100
    learn: Ids = ()  # clues
    standing: dict[Id, Shift] = {}  # faction = up or down by so much
    tick: dict[Id, Shift] = {}  # clock = forward or back by so much
    open: Ids = ()
    reveal: Ids = ()  # hidden features, and people's secrets
    attitude: dict[Id, Annotated[Attitude, Slugged]] = {}  # "hostile" starts a fight
    join: Ids = ()
    leave: Ids = ()  # these people walk out of the story
    kill: Ids = ()
    send: dict[Id, Id] = {}  # person = place
    start: Ids = ()
    finish: Ids = ()
    fail: Ids = ()
    hazard: Annotated[Hazard, Slugged] | None = None
    heal: bool = False
    afflict: Ids = ()  # conditions, standard or the adventure's own
    cure: Ids = ()
    minutes: int = Field(0, ge=0, le=10_080)
    go: Id | None = None
    end: Id | None = None
