"""Making an adventure's effects happen."""

from collections import Counter

from rules.action_draft import Turn
from rules.adventure_format import Clue, Ending, Feature, Person, Quest, Trigger
from rules.base_types import Attitude
from rules.character import Character
from rules.effects import Effects
from rules.events import AttitudeChanged, Happened, QuestChanged, Said, Told, Waited
from rules.world.add_entities import relocate, stand_down
from rules.world.apply_conditions import afflict, cure
from rules.world.arrival import arrive, reveal
from rules.world.evaluate_requirements import holds, is_open, is_seen, passages
from rules.world.factions import change_standing
from rules.world.hit_points import (
    apply_hazard,
    defeat,
    dismiss,
    heal,
    kill,
    stop_bleeding,
)
from rules.world.improvisation_limits import pays_little
from rules.world.inventory import gain, lose, packed, pay
from rules.world.passing_time import pass_time

QUESTS_REMEMBERED = 8


def apply_effects(t: Turn, who: Character, effects: Effects) -> None:
    for flag in (*effects.set, *effects.unset):
        t.set_mark(flag, int(flag in effects.set))
    for item, n in Counter(effects.take).items():
        lose(t, who, item, "given", n)
    gain(t, who, packed(effects.give), "given")
    pay(t, who, effects.caps, "given" if effects.caps > 0 else "paid")
    if effects.xp:
        t.rules.reward(t, who, effects.xp)
    for name in effects.learn:
        learn(t, who, t.get(Clue, name))
    for name, by in effects.standing.items():
        change_standing(t, name, by)
    for name, by in effects.tick.items():
        t.set_mark(f"ticks/{name}", t.mark(f"ticks/{name}") + by)
    for name in effects.reveal:
        if feature := t.find(Feature, name):
            reveal(t, feature)
        else:
            unmask(t, who, t.character(name))
    for name in effects.open:
        open_obstacle(t, who, name)
    _move_people(t, who, effects)
    for status, names in (
        ("started", effects.start),
        ("finished", effects.finish),
        ("failed", effects.fail),
    ):
        for name in names:
            _advance_quest(t, t.get(Quest, name), status)
    if effects.minutes:
        t.emit(Waited(who=who, minutes=effects.minutes, how="delay"))
        pass_time(t, effects.minutes)
    if effects.heal:
        stop_bleeding(t, who)
        heal(t, who, who.max_hp, "aid")
    for name in effects.cure:
        cure(t, who, name)
    for name in effects.afflict:
        afflict(t, who, name)
    if effects.hazard:
        apply_hazard(t, who, effects.hazard)
    if (who := t.character(who.id)).dead:
        return
    if effects.go:
        arrive(t, who, effects.go)
    if effects.end:
        end(t, t.character(who.id), t.content.adventure.endings[effects.end])


def gifts_once(t: Turn, mark: str, effects: Effects) -> Effects:
    """What can be repeated may cost something every time, but it gives only once."""
    if (effects.give or effects.caps > 0 or effects.xp) and not t.first_time(mark):
        return effects.model_copy(update={"give": (), "caps": min(0, effects.caps), "xp": 0})
    return effects


def learn(t: Turn, who: Character, clue: Clue) -> None:
    if clue.id not in t.game.clues:
        t.update(t.game, clues=(*t.game.clues, clue.id))
        t.emit(Happened(kind="learned", who=who, what=clue, text=clue.text))


def open_obstacle(t: Turn, who: Character, name: str) -> None:
    """Open a feature and hand over what it holds, or get a person out of the way."""
    if is_open(t, name):
        return
    if feature := t.find(Feature, name):
        t.set_mark(f"opened/{name}")
        if feature.place == who.place and is_seen(t, feature):
            t.emit(Happened(kind="opened", who=who, what=feature))
        gain(t, who, packed(feature.items), "found")
        pay(t, who, feature.caps, "found")
    elif (person := t.update(t.character(name), aside=True)).hostile:
        set_attitude(t, person, "wary")


def set_attitude(t: Turn, person: Character, attitude: Attitude) -> None:
    person = t.character(person.id)
    if person.dead or person.attitude == attitude:
        return
    hostile = attitude == "hostile"
    if hostile:
        dismiss(t, person)
    t.update(person, attitude=attitude, alerted=hostile, aside=person.aside and not hostile)
    t.emit(AttitudeChanged(who=person, attitude=attitude, secret=not _witnessed(t, person)))
    if person.hostile:
        defeat(t, person)


def join(t: Turn, person: Character, leader: Character) -> None:
    if person.standing and not person.follows:
        t.update(t.game, companions=(*t.game.companions, person.id))
        person = t.update(person, follows=leader.id, attitude="friendly", met=True)
        place = t.character(leader.id).place
        t.emit(
            Happened(
                kind="joined",
                who=stand_down(t, person) if person.place == place else relocate(t, person, place),
            )
        )


def depart(t: Turn, person: Character, to: str | None = None) -> None:
    if not person.dead and person.place != to:
        seen = _witnessed(t, person)
        dismiss(t, person)
        relocate(t, t.update(person, aside=person.aside or to is None), to)
        if seen:
            t.emit(Happened(kind="left", who=person))


def end(t: Turn, who: Character, ending: Ending) -> None:
    if not t.game.ended:
        t.update(t.game, ended=ending.name)
        text = "\n\n".join([ending.text, *passages(t, who, ending.passages)])
        t.emit(Happened(kind="ended", who=who, what=ending, text=text))


def fire_trigger(t: Turn, who: Character) -> bool:
    """Let the next thing happen that has been waiting for this moment, if there is one."""
    for each in t.present(who.place):
        person = t.find(Person, each.id)
        when = person.secret.when if person and person.secret else None
        still_lying = each.met and each.standing and not each.unmasked
        if when and still_lying and holds(t, who, when):
            unmask(t, who, each)
            return True
    added = (t.get(Trigger, name) for name in t.game.triggers)
    for trigger in (*t.content.adventure.triggers.values(), *added):
        if not t.mark(f"trigger/{trigger.id}") and holds(t, who, trigger.when):
            t.set_mark(f"trigger/{trigger.id}")
            if trigger.text:
                t.emit(Told(who=who, text=trigger.text))
            apply_effects(t, who, trigger.then)
            return True
    return False


def unmask(t: Turn, who: Character, person: Character) -> None:
    if (secret := t.get(Person, person.id).secret) and not person.unmasked:
        t.update(person, unmasked=True)
        t.emit(Said(who=person, speech="secret", text=secret.truth))
        apply_effects(t, who, secret.then)


def _move_people(t: Turn, who: Character, effects: Effects) -> None:
    for name, place in effects.send.items():
        depart(t, t.character(name), place)
    for name, attitude in effects.attitude.items():
        set_attitude(t, t.character(name), attitude)
    for name in effects.join:
        join(t, t.character(name), who)
    for name in effects.leave:
        depart(t, t.character(name))
    for name in effects.kill:
        kill(t, t.character(name))


def _advance_quest(t: Turn, quest: Quest, status: str) -> None:
    game, done = t.game, f"closed/{quest.id}"
    under_way = quest.id in game.open_quests
    started_twice = status == "started" and under_way
    failed_unstarted = status == "failed" and not under_way
    if t.mark(done) or started_twice or failed_unstarted:
        return
    if status == "started":
        t.update(game, open_quests=(*game.open_quests, quest.id))
    else:
        close_quest(t, quest.id, status)
    t.emit(QuestChanged(what=quest, status=status, text=quest.text if status == "started" else ""))
    if status == "finished":
        for each in t.party:
            if not each.dead:
                t.rules.reward(t, each, "check" if pays_little(t, quest.id) else "objective")


def close_quest(t: Turn, quest: str, status: str) -> None:
    t.set_mark(f"closed/{quest}")
    t.update(
        t.game,
        open_quests=tuple(name for name in t.game.open_quests if name != quest),
        closed_quests=(*t.game.closed_quests, (quest, status))[-QUESTS_REMEMBERED:],
    )


def _witnessed(t: Turn, person: Character) -> bool:
    return any(each.place == person.place for each in t.party)
