"""A story's chapters as one adventure file, in which each begins when the one before is over."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from rules.action_draft import Turn
from rules.adventure_format import Adventure
from rules.base_types import slug
from rules.state import State
from rules.story.random_outline import Dealer
from rules.story_state import Compiled, Resolution
from rules.world.name_matching import is_proper
from rules.world.wasteland.chapter_start_and_end import close, storyline
from rules.world.wasteland.fill_scene_templates import Table

_TABLES = (
    "places", "features", "foes", "items", "quests", "clues", "factions", "clocks", "triggers",
)  # fmt: skip


def assume_played(state: State) -> State:
    """The state in which to write the next chapter, when nobody knows how this one will end."""
    t = Turn.on(state)
    chapter = storyline(t).chapters[-1]
    endings = " Or: ".join(each.text for each in chapter.resolutions[:3])
    for name in storyline(t).cast:
        t.update(t.character(name), met=True)
    close(t, chapter, Resolution(flag=f"{chapter.id}-any", text=f"One of: {endings}", wins=True))
    return t.close()


def merged(chapters: Sequence[Compiled], dealer: Dealer) -> Table:
    """The data of an adventure file."""
    first, title = _data(chapters[0].adventure), dealer.premise.title
    name = slug(" ".join(w for w in title.split() if w.isascii() and w.isalnum())) or "story"
    whole: Table = {"format": 1, "id": name, "title": title, "blurb": dealer.history.story.goal}
    whole |= {key: first[key] for key in ("opening", "start", "then")}
    for table in ("places", "features", "people", *_TABLES[2:]):
        whole[table] = first.get(table, {})
    for before, compiled in pairwise(chapters):
        _append(whole, _data(compiled.adventure), before.chapter.id, compiled.chapter.id)
    _add_endings(whole, chapters[-1], dealer)
    for quest in whole["quests"].values():
        del quest["passages"][0]  # nobody has to find the road
    return {key: value for key, value in whole.items() if value}


def _data(tale: Adventure) -> Table:
    def without_ids(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: without_ids(each) for key, each in value.items() if key != "id"}
        return value

    return dict(without_ids(tale.model_dump(mode="json", exclude_defaults=True)))


def _append(whole: Table, tale: Table, before: str, chapter: str) -> None:
    begins = {"when": {"flags": before}, "text": tale["opening"]}
    for name, person in tale["people"].items():
        if (known := whole["people"].setdefault(name, person)) is person:
            continue
        for topic in person.get("topics", {}).values():
            topic["when"] = {"flags": before}
        known["topics"] = known.get("topics", {}) | person.get("topics", {})
        if "greeting" in person:
            greeting = {"when": {"flags": before}, "text": person["greeting"]}
            known["passages"] = [*known.get("passages", []), greeting]
        whole["triggers"][f"{chapter}-returns-{name}"] = {
            "when": {"flags": before, "not_with_you": name},
            "then": {"send": {name: person["place"]}},
        }
    then = tale["then"] | {"minutes": 180, "go": tale["start"]}
    whole["triggers"][f"{chapter}-opens"] = begins | {"then": then}
    for table in _TABLES:
        whole[table] |= tale.get(table, {})


def _add_endings(whole: Table, last: Compiled, dealer: Dealer) -> None:
    lines, fates = dealer.parts["epilogue"], []
    people = {name: each["name"] for name, each in whole["people"].items() if "topics" in each}
    for n, (name, called) in enumerate(people.items()):
        for status, when in (("dead", "dead"), ("with-the-player", "with_you")):
            text = dealer.text(dealer.card(status, lines[status], n), name=called)
            fates += [{"when": {when: name}, "text": text}] * is_proper(called)
    whole["endings"] = {}
    for ending, wins in (("won", True), ("lost", False)):
        if flags := [each.flag for each in last.chapter.resolutions if each.wins == wins]:
            name = dealer.premise.title if wins else "Another Road"
            text = dealer.text(dealer.goal[ending])
            whole["endings"][ending] = {"name": name, "text": text, "passages": fates}
            whole["triggers"][ending] = {"when": {"any_flag": flags}, "then": {"end": ending}}
