"""The shapes in which a game is shown. `rules.view` fills them with only what has been found."""

from rules.available_actions import Option
from rules.base_types import Attitude, Frozen, Task


class Thing(Frozen):
    id: str
    name: str
    aliases: tuple[str, ...] = ()
    text: str = ""


class Choice(Frozen):
    """A way to try, or a topic to raise."""

    id: str
    label: str
    words: tuple[str, ...] = ()
    task: Task | None = None
    needs: tuple[str, ...] = ()  # item ids
    final: bool = False  # it settles a quest or a chapter
    asked: bool = False
    failed: bool = False  # tried, and closed until its chance improves
    terms: str = ""  # what it would take to be told, such as "15 caps"


class ItemView(Thing):
    kind: str
    task: Task | None = None
    count: int = 1
    numbers: str = ""
    strikes: int = 0
    strikes_left: int = 0
    in_use: bool = False
    price: int | None = None


class FeatureView(Thing):
    opened: bool = False
    ways: tuple[Choice, ...] = ()


class PersonView(Thing):
    pronoun: str = "they"
    nature: str = "person"
    player: bool = False
    companion: bool = False
    attitude: Attitude = "neutral"
    hostile: bool = False
    dead: bool = False
    hp: int
    max_hp: int
    conditions: tuple[str, ...] = ()  # labels, for showing
    condition_ids: tuple[str, ...] = ()
    weapon: str
    position: int
    distance: int
    range: str
    met: bool = False
    voice: str = ""
    wants: str = ""
    story: str = ""  # a cover story and its tell, or the truth once it is out
    topics: tuple[Choice, ...] = ()
    told: tuple[str, ...] = ()  # what they have said on those
    subjects: tuple[Choice, ...] = ()  # small talk, which is never a numbered option
    order: str = ""  # a companion's standing order, in words
    inventory: tuple[ItemView, ...] = ()  # a companion's
    ways: tuple[Choice, ...] = ()
    wares: tuple[ItemView, ...] = ()
    gambles: bool = False
    facts: tuple[str, ...] = ()


class Route(Thing):
    direction: str | None = None
    visited: bool = False
    back: bool = False
    barred_by: tuple[str, ...] = ()  # names


class Location(Thing):
    benches: tuple[str, ...] = ()
    exits: tuple[Route, ...] = ()
    features: tuple[FeatureView, ...] = ()
    people: tuple[PersonView, ...] = ()  # nearest first, the dead included
    items: tuple[ItemView, ...] = ()
    caps: int = 0
    salvage: bool = False
    wild: bool = False
    facts: tuple[str, ...] = ()


class Sheet(Frozen):
    id: str
    name: str
    background: str
    hp: int
    max_hp: int
    xp: int
    level: int
    picks: int
    caps: int
    stats: dict[str, int]
    skills: dict[str, int]
    derived: dict[str, str]
    conditions: tuple[str, ...]  # labels, for showing
    condition_ids: tuple[str, ...] = ()
    weapon: str
    armour: str | None
    inventory: tuple[ItemView, ...]


class FightView(Frozen):
    round: int
    actions_left: int
    position: int
    to_act: tuple[str, ...]


class QuestView(Thing):
    status: str


class FactionView(Thing):
    standing: int  # from -3 to 3
    regard: str  # the same in a word


class DealView(Thing):
    """Named for the other party."""

    status: str  # open, kept, broken or void


class RecipeView(Thing):
    parts: str
    bench: str | None
    task: Task
    grade: int


class MapPlace(Thing):
    visited: bool
    here: bool
    exits: tuple[tuple[str, str | None], ...] = ()  # to, and in which direction


class View(Frozen):
    title: str
    rules: str
    clock: str
    ended: str | None
    place: Location
    sheet: Sheet
    fight: FightView | None
    talking_to: str | None
    at_hand: tuple[ItemView, ...]  # usable but not carried: a dressing, a medbay
    quests: tuple[QuestView, ...]
    options: tuple[Option, ...]
    facts: tuple[str, ...] = ()  # about the player, and the world at large
    goal: str = ""  # of the story under way
    chapter: str = ""  # the id of its latest chapter's quest
    last_chapter: bool = False
    epilogue_due: bool = False
    table_rules: tuple[str, ...] = ()  # a story's own, which its narrator applies
    plain_rolls: bool = False  # its rolls are shown in words, with no figures
    own_purse: bool = False  # the story is about money, which its narrator counts apart from caps
    clues: tuple[Thing, ...] = ()  # oldest first
    factions: tuple[FactionView, ...] = ()
    deals: tuple[DealView, ...] = ()  # oldest first
    odds: dict[Task, tuple[int, int, int]] = {}  # per cent, at easy, normal and hard
    signs: tuple[Thing, ...] = ()  # the latest of each clock that has shown one
