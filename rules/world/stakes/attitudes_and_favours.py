"""Stakes in what people feel, tell and do."""

from rules.action_draft import Turn
from rules.adventure_format import Faction, Feature, Person, Place, Topic, Way
from rules.base_types import COLDER, WARMER
from rules.character import Character
from rules.world import (
    companions,
    factions,
    fight_start_and_costs,
    improvisation_limits,
    talk,
    what_people_know,
)
from rules.world.apply_effects import join, set_attitude
from rules.world.attacks import provoke
from rules.world.evaluate_requirements import blockers, exits, is_open
from rules.world.hit_points import dismiss
from rules.world.lured_away import send_away
from rules.world.name_matching import listed, matches, the, words
from rules.world.obstacle_attempts import ways
from rules.world.people_lookup import labelled
from rules.world.stakes.places import by_other_means, get_past
from rules.world.stakes.stake_types import AGAINST, CEILING, Hurdle, Terms, Try, cannot, in_sight
from rules.world.wasteland.chapter_start_and_end import storyline


def befriend(attempt: Try) -> Terms:
    person = attempt.person()
    if person.hostile:
        return get_past(attempt, [person], f"{the(person.name)} stands down", "here")
    if not (attitude := WARMER.get(person.attitude)):
        if attempt.as_released:
            raise cannot(f"{the(person.name)} is a friend already.", code="already-done")
        return Terms(f"{the(person.name)} likes you all the better")
    text, keys = f"{the(person.name)} turns {attitude}", [f"{person.id}/befriend"]
    return Terms(text, lambda t: set_attitude(t, person, attitude), keys, CEILING)


def anger(attempt: Try) -> Terms:
    person = bystander(attempt)
    if not (attitude := COLDER.get(person.attitude)):
        if attempt.side == "lose" and attempt.action.lose:  # a fight is a stake of its own
            return Terms(f"{the(person.name)} takes it badly")
        return attack(attempt)
    text = f"{the(person.name)} turns {attitude}"
    return Terms(text, lambda t: set_attitude(t, person, attitude), costly=True, mild=True)


def attack(attempt: Try) -> Terms:
    person = bystander(attempt)
    return Terms(f"{the(person.name)} attacks", lambda t: provoke(t, person), costly=True)


def bystander(attempt: Try) -> Character:
    """Whoever would take it amiss: the target, or else the one being spoken to."""
    target = attempt.target
    if not isinstance(target, Character) or target.player:
        target = attempt.state.find(Character, attempt.who.talking_to)
    if not (target and target.standing):
        raise cannot("there is nobody here to take it amiss.", code="nobody-there")
    if target.hostile:
        nearest = (f"{effect} {target.name}" for effect in ("distract", "hinder", "close"))
        raise cannot(f"{the(target.name)} is your enemy already.", *nearest)
    return target


def truce(attempt: Try) -> Terms:
    if not (foes := attempt.state.hostiles(attempt.who.place)):
        raise cannot("nobody is fighting you.", code="no-fight")
    names = listed(dict.fromkeys(the(foe.name) for foe in foes))
    return get_past(attempt, foes, f"there is a truce with {names}", "here")


def leave(attempt: Try) -> Terms:
    """A foe goes for good. Anyone whom the story may need only steps out, and comes back."""
    if attempt.side != "win":
        return _desert(attempt)
    state, person = attempt.state, attempt.person()
    authored = person.id in state.content.adventure.people
    if attempt.as_released and authored and not person.hostile:
        return get_past(attempt, [person], f"{the(person.name)} stands aside")
    if person.hostile or attempt.as_released or improvisation_limits.made_up(state, person.id):
        return get_past(attempt, [person], f"{the(person.name)} leaves", "gone")
    here, ways_out = str(person.place), exits(state, attempt.who, person.place)
    on_guard = _is_on_guard(attempt, person)
    aside = get_past(attempt, [person], "") if on_guard else Terms("", ceiling=CEILING)
    wanted = in_sight(state, attempt.who, attempt.stake.detail)
    clear = [e.to for e in ways_out if not (blockers(state, here, e) or state.hostiles(e.to))]
    if not clear:
        raise cannot(f"{the(person.name)} has nowhere to go.", f"distract {person.name}")
    to = wanted.id if wanted and wanted.id in clear else clear[0]

    def run(t: Turn) -> None:
        aside.run(t)
        if t.character(person.id).place == here:
            send_away(t, t.character(person.id), to)

    text = f"{the(person.name)} goes off towards {the(state.get(Place, to).name)} for a while"
    return aside._replace(text=text, run=run, keys=aside.keys or [f"{person.id}/leave"])


def join_(attempt: Try) -> Terms:
    state, who = attempt.state, attempt.who
    person = attempt.person()
    if (person.hostile or person.nature != "person") and not attempt.as_released:
        return _won_over(attempt, person)
    fight_start_and_costs.require_peace(state, who)
    if person.follows:
        raise cannot(f"{the(person.name)} is with you already.", code="already-done")
    role, text = state.get(Person, person.id), f"{the(person.name)} comes with you"
    needed = role.id in state.content.adventure.people or role.stock
    if attempt.as_released and (needed or person.attitude != "friendly"):
        raise cannot(f"{the(person.name)} will not be talked into coming.")
    for way in ways(state, who, role):
        if person.id in way.then.join:
            return by_other_means(attempt, role, way)._replace(text=text)
    won_over = person.model_copy(update={"attitude": "friendly", "aside": True})
    if why := companions.reluctance(state, who, won_over):
        errand = f"leave {person.name}: an exit, to go on ahead"
        raise cannot(why, errand, f"promise {person.name}: what they will do for you")
    if companions.reluctance(state, who, person):
        return _won_over(attempt, person)
    terms = Terms(text, lambda t: join(t, person, who))
    if companions.is_willing(state, who, person):
        return terms
    return terms._replace(keys=[f"{person.id}/join"], ceiling=AGAINST[person.threat])


def learn(attempt: Try) -> Terms:
    """Only what the author has put within reach. A secret still comes out on its own terms."""
    state, who, subject = attempt.state, attempt.who, attempt.stake.detail
    target = attempt.target
    source = target if isinstance(target, Feature) else state.get(Person, attempt.person().id)
    offered = [way for way in ways(state, who, source) if not (way.opens or way.final)]
    topics = what_people_know.topics(state, who, source) if isinstance(source, Person) else []
    known: list[Topic | Way] = [*offered, *topics]
    handles = list(map(labelled, known))
    # A loose match must not spend the roll on something that they would tell anyone.
    held_back = talk.winnable(state, who, source) if isinstance(source, Person) else []
    loose = [
        labelled(each)
        for each in known
        if (each in offered or each in held_back)
        and any(words(name) <= words(subject) for name in (each.id, *each.words))
    ]
    only = handles[:1] * (len(offered) == 1 and not (subject and topics))
    for handle in matches(subject, handles) or loose or only:
        if isinstance(found := known[handles.index(handle)], Way):
            return by_other_means(attempt, source, found)
        return _told(attempt, state.get(Person, source.id), found)
    untold = [each for each in known if not state.mark(f"asked/{source.id}/{each.id}")]
    nearest = [f"learn {source.name}: {each.id}" for each in untold]
    why = f"you will get no more about that from {the(source.name)}, as things stand."
    raise cannot(why, *nearest[:7], f"fact {source.name}: some everyday thing that you learn")


def standing(attempt: Try) -> Terms:
    state, target = attempt.state, attempt.target
    known = [state.get(Faction, name) for name in state.game.factions]
    others = (*state.content.adventure.factions, *storyline(state).factions)
    every = [*known, *(state.get(Faction, name) for name in others)]
    named = matches(attempt.stake.target or attempt.stake.detail, every)
    name = named[0].id if named else target and factions.faction_of(state, target.id)
    if not name:
        nearest = [f"standing {each.name}" for each in known] or ["fact: what people now say"]
        raise cannot("no faction that you know of would hear about it.", *nearest)
    by = -1 if attempt.side != "win" or attempt.stake.detail.lower() == "down" else 1
    faction = the(state.get(Faction, name).name)
    text = f"your standing with {faction} {'falls' if by < 0 else 'rises'}"
    terms = Terms(text, lambda t: factions.change_standing(t, name, by), costly=by < 0, mild=True)
    if by < 0:
        return terms
    if (now := factions.standing(state, name)) >= factions.TRUSTED:
        raise cannot("they trust you as far as they will without some great deed.")
    trusted = now + 1 == factions.TRUSTED  # which opens every door that they guard
    ceiling = AGAINST["strong"] if trusted else CEILING
    return terms._replace(keys=[f"{name}/standing"], ceiling=ceiling, grade=3 if trusted else 1)


def _told(attempt: Try, person: Person, topic: Topic) -> Terms:
    state, who = attempt.state, attempt.who
    if state.character(person.id).hostile:
        raise cannot(f"{the(person.name)} is in no mood to chat.", f"capture {person.name}")
    fight_start_and_costs.require_peace(state, who, hiding_will_do=True)
    subject = topic.label.removeprefix("Ask about ")
    deed = f"tells you about {subject}" if subject != topic.label else f'gives way on "{subject}"'
    text = f"{the(person.name)} {deed}"
    told = Terms(text, lambda t: talk.tell(t, who, person, topic))
    if what_people_know.asked(state, person, topic) or what_people_know.is_open_to(
        state, who, topic
    ):
        return told
    if topic not in talk.winnable(state, who, person):
        needed = what_people_know.terms(state, who, topic)
        raise cannot(f"{the(person.name)} will not speak of that without {needed}.")
    # The same name as `talk` gives a failure, so that neither repeats the other's try.
    asking = Way(id=topic.id, label="", success="", task=topic.task, grade=topic.grade)
    hurdles = [Hurdle(person, [asking.model_copy(update={"id": f"topic/{topic.id}"})])]
    if storyline(state).chapters:  # no author weighed these odds, so they are no limit
        hurdles = []
    return told._replace(keys=[f"{person.id}/topic/{topic.id}"], ceiling=CEILING, hurdles=hurdles)


def _won_over(attempt: Try, foe: Character) -> Terms:
    """A foe, beast, guard or doubter changes sides. It is a step harder than making them yield."""
    state, name = attempt.state, the(foe.name)
    if len(state.game.companions) >= companions.MAX_COMPANIONS or foe.follows:
        raise cannot("you have company enough.", code="party-full")
    if (stays := state.get(Person, foe.id).stays) or foe.threat == "strong":
        raise cannot(stays or f"{name} will follow nobody.", f"befriend {foe.name}")
    in_the_way = foe.hostile or _is_on_guard(attempt, foe)
    aside = get_past(attempt, [foe], "", "here") if in_the_way else Terms("")

    def run(t: Turn) -> None:
        aside.run(t)
        if t.character(foe.id).place == attempt.who.place:
            join(t, t.character(foe.id), attempt.who)

    ceiling = AGAINST["even" if foe.threat == "weak" else "strong"]
    hurdles = [each._replace(eases=False) for each in aside.hurdles]
    return Terms(f"{name} comes with you", run, [f"{foe.id}/join"], ceiling, hurdles=hurdles)


def _is_on_guard(attempt: Try, person: Character) -> bool:
    ways_out = exits(attempt.state, attempt.who, person.place)
    return any(person.id in e.blocked_by for e in ways_out) and not is_open(
        attempt.state, person.id
    )


def _desert(attempt: Try) -> Terms:
    """Only a companion can be lost this way, and they stay where the story can find them."""
    if not (person := bystander(attempt)).follows:
        return anger(attempt)

    def run(t: Turn) -> None:
        dismiss(t, person)
        set_attitude(t, person, "wary")

    return Terms(f"{the(person.name)} stops following you", run, costly=True)
