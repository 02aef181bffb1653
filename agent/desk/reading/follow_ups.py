"""A question in the light of those before it."""

from collections.abc import Sequence

from pydantic import ValidationError

from agent.desk.reading.events import Event
from agent.desk.reading.lexicon import lexicon
from agent.desk.reading.question import Question
from agent.desk.reading.routes import MAX_EARLIER, own_calculators, read_alone
from agent.desk.search import settled
from agent.desk.tools import Desk, Missing, calculate

_FRAGMENT = 3  # words: no more than this is not a whole question
_BRIEF = 5  # words: no more than this, with a figure or a circumstance, changes the last question


def understand(question: str, desk: Desk, earlier: Sequence[str] = ()) -> Question:
    first, *later = [*earlier[-MAX_EARLIER:], question]
    q = read_alone(first, desk)
    for text in later:
        q = _following(text, q, desk)
    return q


def changed(earlier: Question, change: Question) -> Question:
    """The earlier question, with whatever the change says in place of what it said."""
    retiered = change.says("untrained") or change.gives("tier", "skill")
    retrained = change.says("trained") or change.skills or change.gives("tier", "skill")
    cues = {cue: said for cue, said in earlier.cues.items() if not _is_displaced(cue, change)}
    if retrained:
        cues.pop("untrained", None)
    figures = dict(earlier.figures)
    if change.says("untrained") or change.skills or change.lacks:
        figures |= {"skill": [], "tier": []}
    kept = {s: n for s, n in earlier.skills.items() if not (retiered or s in change.lacks)}
    kinds = {item.kind for item in change.items}
    settles = change.skills or change.lacks or change.cues.keys() - {"follow-up", "asking"}
    shift = len(earlier.text) + len(", ")
    return Question(
        text=f"{earlier.text}, {change.text}",
        stats=earlier.stats | change.stats,
        skills=dict.fromkeys(earlier.skills) | kept | change.skills,
        held=(earlier.held & set(kept)) | change.held,
        lacks=(set() if retrained else earlier.lacks) | change.lacks,
        repeated=earlier.repeated | change.repeated,
        figures=figures | {name: n for name, n in change.figures.items() if n},
        cues=cues | change.cues,
        tasks=change.tasks or earlier.tasks,
        named_stats=change.named_stats or earlier.named_stats,
        items=change.items + [item for item in earlier.items if item.kind not in kinds],
        foes=change.foes or earlier.foes,
        strange=change.strange,
        doubts=change.doubts + ([] if settles else earlier.doubts),
        explained=earlier.explained + [(a + shift, b + shift) for a, b in change.explained],
        event=change.event if change.event != Event() else earlier.event,
        is_amended=earlier.is_amended or change.is_amended,
        notes=change.notes,
    )


def _is_displaced(cue: str, change: Question) -> bool:
    return any(cue in group and group & change.cues.keys() for group in lexicon().kinds.one_of)


def _following(text: str, earlier: Question, desk: Desk) -> Question:
    """A new subject keeps the sheet, a change keeps everything else, and the rest start afresh."""
    q = read_alone(text, desk)
    if not q.says("follow-up") and _stands_alone(text, desk):
        return q
    linked = q.says("follow-up", "going-on")
    if _has_new_subject(q, earlier):
        return _on_the_same_sheet(q, earlier, linked=linked)
    is_brief = len(text.split()) <= _BRIEF and not q.says("principle")
    return changed(earlier, q) if _changes_something(q) and (linked or is_brief) else q


def _stands_alone(text: str, desk: Desk) -> bool:
    q, is_long = read_alone(text, desk), len(text.split()) > _FRAGMENT
    try:
        calls = own_calculators(q, desk)
    except (ValidationError, Missing):
        return False
    if not calls:
        is_subject = settled(q.text, desk.rules.NAME) is not None
        return is_subject and is_long and not any(q.figures.values())
    is_whole = is_long or q.says(*lexicon().kinds.subjects)
    return is_whole and all(calculate(call, desk).computed for call in calls)


def _has_new_subject(q: Question, earlier: Question) -> bool:
    new_task = bool(q.tasks) and q.tasks != earlier.tasks
    return new_task or any(
        q.says(cue) and not earlier.says(cue) for cue in lexicon().kinds.subjects
    )


def _on_the_same_sheet(q: Question, earlier: Question, *, linked: bool) -> Question:
    if linked or not q.stats:
        q.stats = earlier.stats | q.stats
    if not q.says("learn"):
        q.skills = {s: n for s, n in earlier.skills.items() if s in earlier.held} | q.skills
        q.held |= earlier.held
    if q.says(*lexicon().kinds.same_weapon) and not (q.items or q.gives("damage", "dealt")):
        q.items = earlier.items
        for name in ("damage", "dealt", "threshold"):
            q.figures[name] = q.figures.get(name) or earlier.figures.get(name, [])
    return q


def _changes_something(q: Question) -> bool:
    kinds = lexicon().kinds
    circumstances = kinds.deniable.union(*kinds.one_of, {"odds"})
    named = q.stats or q.skills or q.lacks or q.items
    return bool(named or any(q.figures.values()) or circumstances & q.cues.keys())
