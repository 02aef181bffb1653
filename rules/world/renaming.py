"""The player's own names for the people of their story."""

from rules.action_draft import Plan, Turn
from rules.actions import Rename
from rules.adventure_format import Person
from rules.base_types import Refused
from rules.character import Character
from rules.events import Noted
from rules.state import State
from rules.story_premise import Premise
from rules.world.improvisation_limits import made_up
from rules.world.improvised_content import is_taken
from rules.world.name_matching import pick, sentence, the, words
from rules.world.noted_facts import index_name
from rules.world.people_lookup import handle, others
from rules.world.wasteland.chapter_start_and_end import storyline


def plan_rename(state: State, who: Character, action: Rename) -> Plan:
    """Not for an author's people, whose names are in the author's prose."""
    story = storyline(state)
    living = [each for each in others(state, who) if not (each.player or each.dead)]
    ours = [handle(state, e) for e in living if e.id in story.cast or made_up(state, e.id)]
    person = state.character(
        pick(action.person, ours, "not-here", "Nobody here can be renamed.").id
    )
    if not words(action.name) or is_taken(state, who, action.name):
        raise Refused("name-taken", "Choose another name.")
    text = sentence(f"{the(person.name)} is now called {action.name}.")

    def run(t: Turn) -> None:
        role = t.get(Person, person.id)
        t.update(role, name=action.name, aliases=(*role.aliases, person.name))
        index_name(t, renamed := t.update(person, name=action.name))
        if story.premise:
            t.update(storyline(t), premise=_with_name(story.premise, person.name, action.name))
        t.emit(Noted(who=who, what=renamed, text=text))

    return Plan(text, run)


def _with_name(premise: Premise, old: str, new: str) -> Premise:
    """Or later chapters would bring in a second person under the old name."""

    def now(name: str) -> str:
        return new if words(name) and words(name) <= words(old) else name

    people = tuple(each.model_copy(update={"name": now(each.name)}) for each in premise.people)
    names = {"sought": now(premise.sought), "leader": now(premise.leader), "people": people}
    return premise.model_copy(update=names)
