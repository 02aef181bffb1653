"""What a question says: its figures, the things it names, and what was not understood."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from agent.desk.reading.figures import Token, pair_up
from agent.desk.reading.lexicon import Label, lexicon, whole
from agent.desk.reading.tidy import spell_out_stats
from rules import content
from rules.catalogue import Item
from rules.ruleset import RuleSet

# What a bare word is taken for. The answer says so.
USUAL = {
    "pistol": "10mm-pistol",
    "handgun": "10mm-pistol",
    "rifle": "hunting-rifle",
    "laser": "laser-pistol",
    "plasma": "plasma-pistol",
    "leather": "leathers",
}
_TOO_COMMON = frozenset({
    "32", ".32", "arc", "bag", "blade", "casing", "feet", "first aid", "food", "hands", "jaws",
    "light", "line", "local", "mine", "nails", "plate", "sentry", "tail", "timer", "tough", "trap",
    "water", "monster", "beast", "bug", "spikes", "surgery", "bandage", "dressing",
})  # fmt: skip
_NOT = r"no|not|non|without|lacks?|lacking|missing|never|isnt|doesnt|dont|didnt|hasnt"
_BETWEEN = r"have|has|having|got|take|taken|took|know|in|the|a|any|even|behind|using|being"
_DENIAL = re.compile(rf"\b(?:{_NOT})[ -](?:(?:{_BETWEEN}) )*$")
_LACKING = re.compile(
    rf"\b(?:{_NOT}|untrained)[ -](?:(?:{_BETWEEN}|trained|perk|skill|for|t\d|\w+ n?or) )*$"
)
_STRAY_NO = re.compile(
    r"(?<!or )\b(?:not|no|never|isnt|doesnt|dont|didnt|hasnt|without)(?: [a-z]+){1,2}"
)
_CLAUSE_END = re.compile(r"[,.;?!]| (?:but|and|so) ")
_DENIABLE = (
    "cover", "aim", "twice", "trained", "helped", "modifier", "crit", "heavy", "unseen", "bleed",
    "vault", "good-tool", "nursed",
)  # fmt: skip
_HOLDING = re.compile(r"\b(?:has|have|with|w|got|knows|took|trained in|only) (?:the |t\d )?$")
_GRADED = re.compile(r" (?:lock|terminal|weapons?|gun|item|find|task|door|safe|seam|game|recipe)\b")
_CAUSE = r"(?:bonus|penalty|tools?|gear|equipment|extra|another|situational|circumstance\w*)"
_EXPLAINED = rf"{{0}} (?:for|from|due|because|{_CAUSE})|{_CAUSE}(?: of| gives| is)? {{0}}"
_ONE_OF = (
    ("contact", "short", "intermediate", "long", "very-long"),
    ("grade-1", "grade-2", "grade-3"),
    ("simple", "easy", "routine", "average", "difficult", "very-difficult", "formidable"),
    ("trained", "untrained"),
    ("sharp", "blunt"),
    ("aim", "twice", "either", "both"),
    ("lower", "equal", "higher"),
)


@dataclass
class Question:
    text: str
    stats: dict[str, int] = field(default_factory=dict)
    skills: dict[str, int | None] = field(default_factory=dict)  # None: named, with no tier
    held: set[str] = field(default_factory=set)  # those that are plainly on the sheet
    owned: set[str] = field(default_factory=set)  # "has sneak", as against "take sneak t2"
    lacks: set[str] = field(default_factory=set)
    figures: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    cues: dict[str, bool] = field(default_factory=dict)  # false: denied, as in "no cover"
    tasks: list[str] = field(default_factory=list)
    named_stats: list[str] = field(default_factory=list)  # with no number, as in "a str check"
    items: list[Item] = field(default_factory=list)
    foes: list[str] = field(default_factory=list)
    strange: list[str] = field(default_factory=list)  # words that nothing here knows
    notes: list[str] = field(default_factory=list)  # what has been assumed
    used: set[str] = field(default_factory=set)

    def says(self, *cues: str) -> bool:
        return any(self.cues.get(cue) for cue in cues)

    def which(self, *cues: str) -> str | None:
        return next((cue for cue in cues if self.says(cue)), None)

    def gives(self, *names: str) -> bool:
        return any(self.figures.get(name) for name in names)

    def take(self, *names: str) -> int | None:
        """The first figure of the first of these kinds that was given."""
        for name in names:
            if self.gives(name):
                self.used.add(name)
                return self.figures[name][0]
        return None

    def take_all(self, *names: str) -> list[int]:
        self.used.update(f"all {name}" for name in names)
        return [n for name in names for n in self.figures.get(name, [])]

    def adopt(self, name: str) -> bool:
        """Take a number with no label to be this figure, if it is the only one."""
        bare = [*self.figures.get("loose", ()), *self.figures.get("got", ())]
        if len(bare) == 1:
            self.figures[name] = self.take_all("loose", "got")
            self.assume(f"I took {bare[0]} to be the {name}.")
        return len(bare) == 1

    def bonus(self, *counted: int) -> int:
        """The sum of the modifiers given, less any that only repeat one already counted."""
        given = self.take_all("bonus")
        for n in filter(None, counted):
            if n in given and not re.search(_EXPLAINED.format(re.escape(f"{n:+}")), self.text):
                given.remove(n)
                self.assume(f"I took the {n:+} to be the one that is already counted.")
        return sum(given)

    def unused(self) -> list[int]:
        return [
            n
            for name, numbers in self.figures.items()
            if f"all {name}" not in self.used
            for n in numbers[name in self.used :]
        ]

    def item(self, *kinds: str) -> Item | None:
        return next((item for item in self.items if item.kind in kinds), None)

    def item_id(self, *kinds: str) -> str:
        return item.id if (item := self.item(*kinds)) else ""

    def assume(self, note: str) -> None:
        self.notes.append(note)

    def changes_something(self) -> bool:
        circumstances = {*_DENIABLE, *(cue for group in _ONE_OF for cue in group), "odds"}
        named = self.stats or self.skills or self.lacks or self.items
        return bool(named or any(self.figures.values()) or circumstances & self.cues.keys())

    def after(self, earlier: "Question") -> "Question":
        """This as a change to an earlier question."""
        cues = dict(earlier.cues)
        for group in _ONE_OF:
            if any(cue in self.cues for cue in group):
                cues = {cue: said for cue, said in cues.items() if cue not in group}
        retrained = self.says("trained") or self.skills or self.gives("tier", "skill")
        if retrained:
            cues.pop("untrained", None)
        kept = {} if self.says("untrained") or self.gives("tier", "skill") else earlier.skills
        kinds = {item.kind for item in self.items}
        trained_anew = self.says("untrained") or self.skills or self.lacks
        figures = {
            n: v
            for n, v in earlier.figures.items()
            if not (trained_anew and n in ("skill", "tier"))
        }
        return Question(
            text=f"{earlier.text}, {self.text}",
            stats=earlier.stats | self.stats,
            skills=dict.fromkeys(earlier.skills) | kept | self.skills,
            held=(earlier.held & set(kept)) | self.held,
            lacks=(set() if retrained else earlier.lacks) | self.lacks,
            figures=figures | {name: n for name, n in self.figures.items() if n},
            cues=cues | self.cues,
            tasks=self.tasks or earlier.tasks,
            named_stats=self.named_stats or earlier.named_stats,
            items=self.items + [item for item in earlier.items if item.kind not in kinds],
            foes=self.foes or earlier.foes,
            strange=self.strange,
            notes=self.notes,
        )


def read(text: str, rules: RuleSet) -> Question:
    """Read a question that has been tidied."""
    words, stats = lexicon(), rules.CREATION.stats
    q = Question(text := spell_out_stats(text, stats))
    rest = _read_things(q, rules.NAME)
    understood = [rest]
    for cue, pattern in words.cues.items():
        for match in whole(pattern).finditer(text):
            denied = cue in _DENIABLE and _DENIAL.search(text[: match.start()])
            q.cues[cue] = q.cues.get(cue, False) or not denied
            understood.append(match[0] if len(match[0].split()) < 4 else "")
    signed = rules.NAME in words.signed
    labels = {f"stat:{s}": _stat_label(words.stats[s], signed) for s in stats}
    skills = words.skills[rules.NAME].items()
    labels |= {
        f"skill:{s}": Label(words=p, after=7, before=5, most=4, signs="+" * signed)
        for s, p in skills
    }
    deeds = text
    for label, number in pair_up(rest, labels | words.labels):
        if label:
            understood.append(label.text)
        if _record(q, label, number) and label:
            deeds = _blanked(deeds, label.start, label.end)
    for task, pattern in words.tasks.items():
        if matches := whole(pattern).findall(deeds):
            q.tasks.append(task)
            understood += matches
    known = {*re.findall("[a-z]+", " ".join(understood[1:])), *words.filler, *words.plain}
    q.strange = [word for word in dict.fromkeys(re.findall("[a-z]{3,}", rest)) if word not in known]
    _read_denials(q, words.skills[rules.NAME])
    return q


def _read_denials(q: Question, skills: dict[str, str]) -> None:
    """A 'not' that nothing has accounted for must never pass as agreement."""
    cues = lexicon().cues
    for clause in _CLAUSE_END.split(q.text):
        stray, harmless = _STRAY_NO.search(clause), whole(cues["denied"]).search(clause)
        denies = [c for c in _DENIABLE if q.cues.get(c) is False and whole(cues[c]).search(clause)]
        named = [skill for skill, pattern in skills.items() if whole(pattern).search(clause)]
        if not stray or harmless or denies or whole(cues["untrained"]).search(clause):
            continue
        if (
            len(named) == 1
            and q.skills.get(named[0], 0) is None
            and named[0] not in {*q.held, *q.lacks}
        ):
            del q.skills[named[0]]
            q.lacks.add(named[0])
            q.assume(f"I took '{clause.strip()}' to mean that they lack the skill.")
        elif not q.lacks.intersection(named):
            q.strange.append(stray[0])


def _stat_label(pattern: str, signed: bool) -> Label:
    words = rf"(?:{pattern})(?: mod(?:ifier)?| bonus)?"
    return Label(words=words, after=14, before=13, most=99, signs="+-" * signed)


def _record(q: Question, label: Token | None, number: Token | None) -> bool:
    """File one pair, and say whether it is a skill on the sheet rather than a deed."""
    kind, _, name = label.label.partition(":") if label else ("", "", "")
    if number and number.tier and _GRADED.match(q.text, number.end):
        q.figures["grade"].append(number.value)
        number = None
    if label and kind == "skill" and name:
        before = q.text[: label.start]
        if _LACKING.search(before) or re.match(
            r":? (?:is )?(?:untrained|none|nope)", q.text[label.end :]
        ):
            if number and number.value > 1:
                q.skills[name] = number.value - 1
                q.figures["grade"].append(number.value)
            else:
                q.lacks.add(name)
            return True
        if number or q.skills.get(name) is None:
            q.skills[name] = number.value if number else None
        if _HOLDING.search(before):
            q.owned.add(name)
        if number or name in q.owned or re.match(r" (?:perk|skill)", q.text[label.end :]):
            q.held.add(name)
            return True
    elif label and kind == "stat":
        is_modifier = re.search("mod|bonus", label.text) and number and number.value <= 3
        if not number:
            q.named_stats.append(name)
        elif number.signed or is_modifier:
            q.figures["mod"].append(number.value)
            q.named_stats.append(name)
        elif name in q.stats:
            q.figures[name].append(number.value)
        else:
            q.stats[name] = number.value
    elif number:
        bare = "tier" if number.tier else "bonus" if number.signed else "loose"
        q.figures[kind or bare].append(number.value)
    return False


def _read_things(q: Question, rules: str) -> str:
    """Note the gear and foes that are named, and return the text without them."""
    book, (pattern, ids), rest = content.catalogue(rules), _names(rules), q.text
    for match in pattern.finditer(q.text):
        if (found := ids[match[1]]) in book.foes:
            q.foes.append(found)
        elif book.items[found] not in q.items:
            q.items.append(book.items[found])
            if match[1] in USUAL:
                q.assume(f"I took '{match[1]}' to be the {book.items[found].name}.")
        rest = _blanked(rest, *match.span())
    return rest


def _blanked(text: str, start: int, end: int) -> str:
    return text[:start] + "#" * (end - start) + text[end:]


@cache
def _names(rules: str) -> tuple[re.Pattern[str], dict[str, str]]:
    book = content.catalogue(rules)
    gear = [item for item in book.items.values() if item.kind != "part"]
    things = [*gear, *book.foes.values()]
    ids = {alias: each.id for each in things for alias in each.aliases} | USUAL
    ids |= {each.name.lower().replace("'", ""): each.id for each in things}
    names = sorted(ids.keys() - _TOO_COMMON, key=len, reverse=True)
    return re.compile(rf"(?<![\w.])({'|'.join(map(re.escape, names))})s?\b"), ids
