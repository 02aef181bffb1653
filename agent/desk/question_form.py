"""A question as a form. The grammar, a language model and the browser's controls all fill it in."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from agent.desk.tools.calculator_base import Amount, Bonus, Name, Stats, pairs
from agent.desk.tools.two_d6_checks import Difficulty
from rules.base_types import Frozen, Id, Range, title

Ask = Literal[
    "chance", "aim-or-twice", "bare-dice", "critical", "damage", "bleeding", "wear", "hit-points",
    "hit-points-a-level", "healing", "throwing-range", "level", "skill-picks", "may-learn",
    "may-use", "may-try",
    "may-start-with", "in-range", "legal-build", "price", "crafting-cost", "figures",
    "modifier", "initiative", "movement", "training-cost", "skill-list", "stat-uses", "rule",
]  # fmt: skip
Outcome = Literal["success", "failure", "kill", "knockout", "cripple", "double", "triple"]
Amounts = Annotated[tuple[Amount, ...], Field(max_length=10)]
Names = Annotated[tuple[Name, ...], Field(max_length=40)]
UNTRAINED = -1
Skills = Annotated[dict[Id, Annotated[int, Field(ge=UNTRAINED, le=9)]], BeforeValidator(pairs)]
ANY_SKILL = "skill"  # the key in `skills` for "skill 2", where the question names none
MAX_PEOPLE = 8
NOTES = {"carried", "assumed", "unread", "ignored"}  # about the reading, and not part of it


class Participant(Frozen):
    name: Name
    stats: Stats = {}
    skills: Skills = {}
    levels: Amounts = ()


class QuestionForm(Frozen):
    """What a question asks, with its figures. Leave out whatever it does not give."""

    rules: Name = ""
    asks: tuple[Ask, ...] = Field((), max_length=6)
    task: Name = ""
    then: Name = Field("", description="a second task that must succeed too")
    stats: Stats = {}
    skills: Skills = {}
    people: tuple[Participant, ...] = Field((), max_length=MAX_PEOPLE, description="if several try")
    score: Amount | None = Field(None, description="of an unnamed characteristic")
    score_modifier: Bonus | None = Field(None, description="in place of the score")
    tier: int | None = Field(None, ge=1, le=3, description="needed: 1 easy, 2 normal, 3 hard")
    difficulty: Difficulty | None = None
    purpose: Literal["craft", "harvest"] | None = None
    listener: Amount | None = Field(None, title="listener's Charisma")
    item: Name = Field("", description="the weapon or other thing")
    armour: Name = Field("", description="the victim's")
    foe: Name = ""
    range: Range | None = None
    metres: Amount | None = None
    aimed: bool = False
    cover: bool = Field(False, title="target in cover")
    unseen: bool = Field(False, title="attacker unseen")
    helped: bool = False
    tool: Literal["good", "makeshift"] | None = None
    crippled_arms: int | None = Field(None, ge=0, le=2)
    down: bool = Field(False, title="at 0 HP")
    modifier: Bonus | None = Field(None, description="any other, summed")
    target: Amount | None = Field(None, description="number, if given outright")
    rolled: Amounts = Field((), description="on the dice, for each roll")
    total: Amount | None = Field(None, description="rolled, with modifiers")
    outcome: Outcome = "success"
    tries: int = Field(1, ge=1, le=20)
    how_many: Literal["at least", "exactly", "at most", "all", "each", "best"] | None = None
    count: Amount | None = Field(None, description="for at least, exactly or at most")
    critical: bool = Field(False, title="already a critical")
    sneak_murder: bool = False
    table_roll: Amount | None = Field(None, title="critical table")
    wound: Literal["sharp", "blunt", "burn"] | None = None
    damage: Amounts = Field((), description="of each hit")
    threshold: Amount | None = Field(None, title="DT")
    margin: Bonus | None = None
    heavy: bool = Field(False, title="heavy bleeding")
    rate: Amount | None = Field(None, title="HP a turn")
    hp: Amount | None = Field(None, title="HP")
    max_hp: Amount | None = Field(None, title="maximum HP")
    turns: Amount | None = None
    days: Amount | None = None
    strikes: Amount | None = Field(None, title="strikes taken")
    levels: Amounts = Field((), title="level", description="one, or from and to")
    xp: int | None = Field(None, ge=0, le=10**10, title="XP")
    vault: bool = Field(False, title="vault dweller")
    caps: int | None = Field(None, ge=1, le=10**7)
    quantity: Amount | None = None
    selling: bool = False
    point: Name = Field("", title="the same as", description="a settled question")
    entries: Names = Field((), title="rulebook", description="rule ids")

    carried: Names = ()  # fields, such as "stats.agility", that come from the last question
    assumed: Names = ()  # fields that the question left open
    unread: Names = ()  # words that could change the answer, so that a chance is withheld
    ignored: Names = ()  # words that were taken for scenery

    def given(self) -> dict[str, Any]:
        """The fields that are filled in, with each stat and skill as a field of its own."""
        fields = self.model_dump(exclude_defaults=True, exclude=NOTES)
        flat: dict[str, Any] = {}
        for name, value in fields.items():
            parts = value.items() if isinstance(value, dict) else ()
            flat |= {f"{name}.{key}": each for key, each in parts} if parts else {name: value}
        return flat

    def changed(self, **fields: Any) -> "QuestionForm":
        return QuestionForm.model_validate(self.model_dump() | fields)

    def summary(self) -> str:
        """Such as 'SPECIAL rules; chance of success; Agility 9; carried over: Perception 6'."""
        phrases = {n: text + " (assumed)" * (n in self.assumed) for n, text in self._phrases()}
        carried = [
            phrases.pop(name) for name in self.carried if name in phrases and name != "rules"
        ]
        if "rules" in self.carried:
            phrases["rules"] += " (as before)"
        return "; ".join(
            [*phrases.values(), *[f"carried over: {', '.join(carried)}"] * bool(carried)]
        )

    def _phrases(self) -> Iterator[tuple[str, str]]:
        said_elsewhere = ["outcome", "how_many", "count"]
        said_elsewhere += ["stats", "skills"] if self.people else []
        said_elsewhere += ["task"] if self.item and "chance" not in self.asks else []
        for name, value in self.given().items():
            if name == "asks":
                yield name, " and ".join(map(self._asked, self.asks))
            elif name.partition(".")[0] not in said_elsewhere:
                yield name, self._phrase(name, value)

    def _asked(self, ask: str) -> str:
        if ask == "chance" and (self.rolled or self.total is not None):
            return "pass or fail"
        if ask == "bare-dice":
            return f"chance of {self.how_many} {self.count} on the dice"
        if ask != "chance" and (ask != "critical" or self.outcome == "success"):
            return ask.replace("-", " ")
        if "how_many" in self.assumed:
            usual = "all" if self.outcome == "failure" else "at least 1"
            return f"chance of {self.outcome} ({usual}, assumed)"
        how_many = " ".join(str(each) for each in (self.how_many, self.count) if each is not None)
        return f"chance of {self.outcome}" + (f" ({how_many})" if how_many else "")

    def _sheet(self, who: Participant) -> str:
        own = QuestionForm(stats=who.stats, skills=self.skills | who.skills, levels=who.levels)
        return f"{who.name}: {', '.join(self._phrase(*each) for each in own.given().items())}"

    def _phrase(self, name: str, value: Any) -> str:
        if name == "rules":
            return f"{value.upper() if value.isalpha() else value} rules"
        if name == "people":
            return "; ".join(map(self._sheet, self.people))
        if name.startswith("skills."):
            is_tiered = self.rules == "special"
            level = "untrained" if value < is_tiered else f"{'T' * is_tiered}{value}"
            return f"{label(name)} {level}"
        if name == "point":
            return f'{label(name)} "{value}"'
        if isinstance(value, tuple):
            value = ", ".join(map(str, value))
        shown = f"{value:+}" if name.endswith("modifier") else str(value).replace("-", " ")
        return label(name) if value is True else f"{label(name)} {shown}"


def label(name: str) -> str:
    if "." in name:
        return title(name.split(".")[1])
    return QuestionForm.model_fields[name].title or name.replace("_", " ")
