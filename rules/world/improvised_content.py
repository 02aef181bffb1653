"""Bringing in what no author wrote. The caller gives the words, and the engine the numbers."""

from collections.abc import Callable

from rules.action_draft import Plan, Turn
from rules.actions import Introduce, Reward
from rules.adventure_format import Exit, Feature, Person, Place, Quest, Way
from rules.base_types import Named, Refused
from rules.character import Character
from rules.effects import Effects
from rules.events import Happened, Introduced
from rules.state import State
from rules.world import improvisation_limits
from rules.world.add_entities import add_feature, add_person, add_site, connect, fresh_id
from rules.world.apply_effects import apply_effects, depart
from rules.world.evaluate_requirements import exits
from rules.world.fight_start_and_costs import require_peace
from rules.world.foe_strength import danger
from rules.world.inventory import some, without
from rules.world.name_matching import is_proper, pick, the, words
from rules.world.noted_facts import index_name, indexed
from rules.world.travel import routes
from rules.world.wasteland.chapter_start_and_end import storyline

CROWD = 8  # the most people, exits or open quests to which one more may be added
QUEST_CAPS = 20
FAIR_FIGHT = 1.0


def plan_introduce(state: State, who: Character, action: Introduce) -> Plan:
    require_peace(state, who)
    if action.kind == "person" and (known := _offstage(state, who, action.name)):
        return Plan(f"Bring in {the(known.name)}", lambda t: _bring_on(t, who, known, action))
    improvisation_limits.require(state, action.kind)
    site = state.site(who.place)
    beside = {"place": exits(state, who, who.place), "quest": state.game.open_quests}
    if len(beside.get(action.kind, site.characters)) >= CROWD:
        raise Refused("too-many", f"There is no room for another {action.kind} here.")
    if not words(action.name) or is_taken(state, who, action.name):
        raise Refused("name-taken", "That name is taken, by someone or something that stays put.")
    place = _scene_of(state, who, action)

    def run(t: Turn) -> None:
        name = fresh_id(t, action.name)
        improvisation_limits.charge(t, action.kind)
        t.set_mark(f"introduced/{name}")
        made = _MAKERS[action.kind](
            t, who, Named(id=name, name=action.name, text=action.text), place
        )
        if action.kind == "encounter" and action.weapon:
            _rename_weapon(t, t.character(name), action.weapon)
        t.emit(Introduced(who=who, what=made, sort=action.kind, text=action.text))
        if action.kind == "quest":
            apply_effects(t, who, Effects(start=(name,)))

    return Plan(f"Bring in {the(action.name)}", run)


def plan_reward(state: State, who: Character, action: Reward) -> Plan:
    if state.game.ended or who.dead:
        raise Refused("ended", "The story is over.")
    improvisation_limits.require(state, "reward")

    def run(t: Turn) -> None:
        improvisation_limits.charge(t, "reward")
        t.set_mark(f"inspired/{who.id}")
        t.emit(Happened(kind="rewarded", who=who, text=action.why))
        t.rules.reward(t, who, "roleplay")

    return Plan("Reward good roleplay", run)


def _offstage(state: State, who: Character, name: str) -> Character | None:
    """Someone from the player's own story who could walk in. Not one who is still sought."""
    story, found = storyline(state), indexed(state, name)
    if not (story.premise and isinstance(found, Character)):
        return None
    if not (found.id in story.cast or improvisation_limits.made_up(state, found.id)):
        return None
    within_reach = found.met and story.premise.kind != "rescue"
    sought = words(found.name) & words(story.premise.sought) and not within_reach
    free = found.standing and found.place != who.place and not (found.hostile or sought)
    return found if free and words(name) <= words(found.name) else None


def _bring_on(t: Turn, who: Character, person: Character, action: Introduce) -> None:
    t.update(t.get(Person, person.id), text=action.text)
    depart(t, person, who.place)
    t.emit(Introduced(who=who, what=person, sort="person", text=action.text))


def is_taken(state: State, who: Character, name: str) -> bool:
    """A name is given once, so that nobody dead can be brought back under it."""
    tale, said = state.content.adventure, words(name)
    proper = [each.name for each in (*tale.people.values(), *tale.places.values())]
    near = [each.name for each in state.present(who.place)]
    earlier = indexed(state, name)
    return bool(earlier and said <= words(earlier.name)) or any(
        said == words(each) or (is_proper(each) and is_proper(name) and said <= words(each))
        for each in (*filter(is_proper, proper), *near)
    )


def _scene_of(state: State, who: Character, action: Introduce) -> Place:
    """A quest is done somewhere that can be reached now: by default, the farthest such place."""
    if action.kind != "quest":
        return state.get(Place, who.place)
    places = [state.get(Place, name) for name in routes(state, who)]
    if not action.at:
        return places[-1]
    return pick(action.at, places, "no-exit", "A quest must lead somewhere within reach.")


def _person(t: Turn, who: Character, new: Named, place: Place) -> Named:
    person = t.add(Person(**dict(new), place=place.id, distance=1))
    index_name(t, t.update(add_person(t, person), caps=0, pack=(), weapon="fists"))
    return person


def _place(t: Turn, who: Character, new: Named, place: Place) -> Named:
    made = t.add(Place(**dict(new), again=new.text, vault=place.vault))
    add_site(t, made)
    connect(t, place.id, Exit(to=made.id))
    index_name(t, made)
    return made


def _encounter(t: Turn, who: Character, new: Named, place: Place) -> Named:
    """The foe that the name suggests if that is a fair fight, or else a weak one of its nature."""
    foes, said = t.content.foes, words(new.name)
    named = (f for f in foes.values() if any(words(n) <= said for n in (f.name, *f.aliases)))
    foe = next(named, foes["thug"])
    if foe.threat == "strong" or danger(t, who, foe) > FAIR_FIGHT:
        weak = (f for f in foes.values() if (f.threat, f.nature) == ("weak", foe.nature))
        foe = max(weak, key=lambda each: each.hp or 0)
    person = Person(
        **dict(new),
        place=place.id,
        foe=foe.id,
        attitude="hostile",
        distance=1 if storyline(t).premise else 2,  # a narrator has brought it close already
        pronoun="they" if foe.nature == "person" else "it",
    )
    body = t.update(add_person(t, t.add(person)), caps=0)
    if is_proper(new.name):
        index_name(t, body)
    return person


def _rename_weapon(t: Turn, foe: Character, weapon: str) -> None:
    """It keeps its numbers under the story's name for its weapon, which cannot be looted."""
    like = t.item(foe.weapon)
    named = {"id": fresh_id(t, weapon), "name": weapon, "aliases": (), "innate": True}
    pack = without(foe.pack, *some(foe.pack, like.id, 1))
    t.update(foe, weapon=t.add(like.model_copy(update=named)).id, pack=pack)


def _quest(t: Turn, who: Character, new: Named, place: Place) -> Named:
    improvisation_limits.charge(
        t, "caps", caps := min(QUEST_CAPS, improvisation_limits.left(t, "caps"))
    )
    done = Effects(finish=(new.id,), caps=caps)
    slowly = done.model_copy(update={"minutes": 240})
    ways = (
        Way(id="look", label=f"{new.name}: look into it", task="notice", success="", then=done),
        Way(id="think", label=f"{new.name}: work it out", task="reason", success="", then=done),
        Way(id="toil", label=f"{new.name}: keep at it (4 hours)", success="", then=slowly),
    )
    goal = Feature(
        id=f"{new.id}-goal",
        name=new.name,
        text=new.text,
        place=place.id,
        ways={way.id: way.model_copy(update={"opens": True}) for way in ways},
    )
    add_feature(t, t.add(goal))
    lead = f"It can be settled at {the(place.name)}."
    return t.add(Quest(id=new.id, name=new.name, text=f"{new.text} {lead}"))


_MAKERS: dict[str, Callable[[Turn, Character, Named, Place], Named]] = {
    "person": _person,
    "place": _place,
    "encounter": _encounter,
    "quest": _quest,
}
