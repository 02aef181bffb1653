"""The player's say in their own story: a new goal, or an ending that nobody wrote."""

from rules.action_draft import Plan, Turn
from rules.actions import Conclude, Goal
from rules.adventure_format import Person, Place
from rules.base_types import Refused
from rules.character import Character
from rules.check_odds import Challenge
from rules.effects import Effects
from rules.events import Attempted, Happened, Told
from rules.state import State
from rules.story_state import Chapter, Resolution
from rules.world.apply_effects import apply_effects
from rules.world.fight_start_and_costs import require_peace
from rules.world.name_matching import matches, the, words
from rules.world.noted_facts import record
from rules.world.obstacle_attempts import record_failure, refuse_retry, skill_check
from rules.world.people_lookup import handle, others
from rules.world.wasteland import near_miss
from rules.world.wasteland.chapter_start_and_end import close, shelve, storyline, under_way

_EDGES = {"trivial": 1, "easy": 1, "normal": 0, "hard": -1}
_MOST_TRIES = 3  # at ending one chapter. A skill that has failed is a step harder
_ANYWHERE = ("build", "defend", "expose")  # kinds of goal
_SETBACK = 2  # ticks of the chapter's clock


def plan_goal(state: State, who: Character, action: Goal) -> Plan:
    if state.game.ended or not who.player:
        raise Refused("ended", "The story is over.")
    if action.text == storyline(state).goal:
        raise Refused("already-done", "That is your goal already.")
    chapter = under_way(state)

    def run(t: Turn) -> None:
        if not (t.content.adventure.endless and len(t.game.party) == 1):
            record(t, f"{who.name}'s goal: {action.text}", who.id)  # its story is written already
        else:
            if chapter:
                text = "You set it aside for another goal."
                close(t, chapter, Resolution(flag=f"{chapter.id}-left", text=text, abandoned=True))
            shelve(t, goal=action.text, offers=())
        t.emit(Happened(kind="goal-set", who=who, text=action.text))

    stakes = "The story under way is left unfinished, and a new one begins." if chapter else ""
    return Plan(f"New goal: {action.text}", run, stakes=stakes, confirm=bool(chapter))


def plan_conclude(state: State, who: Character, action: Conclude) -> Plan:
    if not (chapter := under_way(state)):
        raise Refused("no-chapter", "No chapter is under way.")
    require_peace(state, who)
    at_the_choice, flag = who.place == chapter.places[-1], f"{chapter.id}-own"
    if not action.skill and action.difficulty != "trivial":

        def turn_away(t: Turn) -> None:
            text = f"Your mind is made up: {action.how}"
            t.emit(Told(who=who, text=text))
            close(t, chapter, Resolution(flag=flag, text=text, abandoned=not at_the_choice))

        stakes = "The chapter ends as things stand, and the story goes on from there."
        return Plan(action.how, turn_away, stakes=stakes)

    only_arrives = chapter.last and not (at_the_choice or _can_end_here(state, who))
    present = [each for each in others(state, who) if not (each.player or each.hostile)]
    named = matches(action.leaves_with, [handle(state, each) for each in present])
    freed = tuple(each.id for each in named[:1])

    def settle(t: Turn, result: near_miss.Result) -> None:
        passed, price = result
        task, why = (None, "") if passed is None else (action.skill, action.why)
        t.emit(
            Attempted(
                kind="improvised",
                who=who,
                task=task,
                passed=passed,
                label=action.how,
                why=why,
                price=price,
            )
        )
        if passed is False:
            apply_effects(t, who, Effects(tick={chapter.id: _SETBACK}))
        elif only_arrives:
            way_there = Effects(join=freed, learn=chapter.clues[:1], go=chapter.places[-1])
            apply_effects(t, who, way_there)
        else:
            apply_effects(t, who, Effects(join=freed))
            text = f"At {the(t.get(Place, who.place).name)}, your own plan worked: {action.how}"
            close(t, chapter, Resolution(flag=flag, text=text, wins=True), earned=at_the_choice)

    if action.difficulty == "trivial" and _is_unopposed(state, who, chapter):
        return Plan(action.how, lambda t: settle(t, near_miss.Result()))
    if not action.skill:
        raise Refused("no-skill", "That is not settled yet, so it takes a skill and a roll.")
    if state.mark(tries := f"tries/{chapter.id}") >= _MOST_TRIES:
        raise Refused("already-tried", "Three plans have failed, and they are ready for a fourth.")
    edge = _EDGES[action.difficulty] - state.mark(by_skill := f"{tries}/{action.skill}")
    check = skill_check(state, who, Challenge(task=action.skill, grade=chapter.grade, edge=edge))
    refuse_retry(state, tried := f"{flag}/{' '.join(sorted(words(action.how)))}", check)

    price = near_miss.price_for(state, check, action.price)

    def attempt(t: Turn) -> None:
        if not (result := near_miss.roll(t, who, check, price)).passed:
            record_failure(t, tried, check)
            for count in (tries, by_skill):
                t.set_mark(count, t.mark(count) + 1)
        settle(t, result)

    won = "it takes you to the heart of the matter" if only_arrives else "that settles it"
    stakes = f"If it works, {won}. If not, time is lost.{near_miss.stakes(price)}"
    return Plan(action.how, attempt, check, stakes)


def _can_end_here(state: State, who: Character) -> bool:
    """No story is won from a distance. But some goals have no one place, and people move."""
    premise = storyline(state).premise
    assert premise
    here = [handle(state, each) for each in others(state, who)]
    is_sought = premise.sought_is_person and premise.kind != "avenge"
    needed = premise.sought if is_sought else premise.leader
    return premise.kind in _ANYWHERE or bool(matches(needed, here))


def _is_unopposed(state: State, who: Character, chapter: Chapter) -> bool:
    """They have found the way on, no plan has failed, and none of the opposition stands here."""
    opposition = storyline(state).factions[0]
    in_the_way = (
        each.standing and each.attitude != "friendly" and not state.mark(f"defeated/{each.id}")
        for each in others(state, who)
        if not each.ally and state.get(Person, each.id).faction == opposition
    )
    knows_the_way = chapter.clues[0] in state.game.clues
    return knows_the_way and not (state.mark(f"tries/{chapter.id}") or any(in_the_way))
