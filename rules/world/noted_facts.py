"""Story facts and promises. They change no number, and stay with whoever they are about."""

from rules.action_draft import Plan, Turn
from rules.actions import Forget, Note
from rules.adventure_format import Place
from rules.base_types import Refused
from rules.character import Character
from rules.events import Forgot, Noted
from rules.state import Byname, Fact, Game, Site, State
from rules.world.name_matching import is_proper, matches, pick, words
from rules.world.people_lookup import Handle, handle
from rules.world.travel import routes

IN_VIEW = 8  # for each person, each place, and the world
PROMISES = 6  # of those; a promise is never pushed out of view
Holder = Character | Site | Game


def plan_note(state: State, who: Character, action: Note) -> Plan:
    about = subject_of(state, who, action)
    held = [state.get(Fact, name) for name in _holder(state, about).facts]
    if any(words(each.text) == words(action.text) for each in held):
        raise Refused("already-noted", "That is remembered already.")
    if action.promise and sum(each.promise for each in held) >= PROMISES:
        raise Refused("too-many", f"{PROMISES} promises are open there. Forget one first.")

    def run(t: Turn) -> None:
        record(t, action.text, about, promise=action.promise)
        subject = t.find(Character, about) or t.find(Place, about)
        t.emit(Noted(who=who, what=subject, sort="promise" * action.promise, text=action.text))

    return Plan("Remember that", run)


def plan_forget(state: State, who: Character, action: Forget) -> Plan:
    handles = [Handle(each.id, each.text, ()) for each in remembered(state)]
    name = f"fact-{action.fact}" if action.fact.isdecimal() else action.fact
    fact = state.get(Fact, pick(name, handles, "no-fact", "Nothing like that is noted.").id)

    def run(t: Turn) -> None:
        strike_out(t, fact)
        t.emit(Forgot(who=who, fact=fact.id, text=fact.text))

    return Plan("Forget that", run)


def strike_out(t: Turn, fact: Fact) -> None:
    holder = _holder(t, fact.about)
    t.update(holder, facts=tuple(each for each in holder.facts if each != fact.id))
    t.update(fact, forgotten=True)


def record(t: Turn, text: str, about: str | None, *, promise: bool = False) -> None:
    t.set_mark("count/facts", number := t.mark("count/facts") + 1)
    fact = t.add(Fact(id=f"fact-{number}", text=text, about=about, promise=promise))
    holder = _holder(t, about)
    held = [*holder.facts, fact.id]
    if len(held) > IN_VIEW:
        held.remove(next(name for name in held if not t.get(Fact, name).promise))
    t.update(holder, facts=tuple(held))


def remembered(state: State) -> list[Fact]:
    """Every fact, oldest first. This grows with the game, so no ordinary turn asks for it."""
    facts = (state.get(Fact, f"fact-{n + 1}") for n in range(state.mark("count/facts")))
    return [fact for fact in facts if not fact.forgotten]


def told(state: State, holder: Holder) -> tuple[str, ...]:
    return tuple(state.get(Fact, name).line for name in holder.facts)


def index_name(t: Turn, subject: Character | Place) -> None:
    """Let someone made in play be found by name from anywhere, with no walk over the world."""
    for name in (subject.name, subject.name.split()[0]):
        t.put(Byname(id=_key(name), subject=subject.id), subject=subject.id)


def indexed(state: State, name: str) -> Character | Place | None:
    if not (found := state.find(Byname, _key(name))):
        return None
    return state.find(Character, found.subject) or state.get(Place, found.subject)


def _key(name: str) -> str:
    return " ".join(sorted(words(name)))


def _holder(state: State, about: str | None) -> Holder:
    return state.find(Character, about) or state.find(Site, about) or state.game


def subject_of(state: State, who: Character, action: Note) -> str | None:
    """Who or where a note is about: whoever is named, among those that have been seen."""
    cast = map(state.character, state.content.adventure.people)
    known = [*state.present(who.place), *(each for each in cast if _seen(state, each))]
    people = [handle(state, each) for each in known]
    if not action.about:
        said = words(action.text)
        named = (p for p in people if p.id != who.id and words(p.name) & said and is_proper(p.name))
        closest = max(named, key=lambda each: len(words(each.name) & said), default=None)
        return closest.id if closest else who.talking_to if action.promise else None
    if words(action.about) == {"here"}:
        return who.place
    places = [state.get(Place, name) for name in routes(state, who, passable=False)]
    found = matches(action.about, [*people, *(Handle(p.id, p.name, p.aliases) for p in places)])
    if found:
        return found[0].id
    far = indexed(state, action.about)
    return far.id if far and (isinstance(far, Place) or _seen(state, far)) else None


def _seen(state: State, person: Character) -> bool:
    return person.met or bool(person.place and state.site(person.place).visited is not None)
