"""The only way in: `begin` a game, then `decide` each action."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple
from zlib import crc32

from rules import actions
from rules.action_draft import Awaited, Plan, Turn
from rules.actions import Action, Caller
from rules.adventure_format import Ending
from rules.base_types import LONGEST_WISH, Refusal, Refused
from rules.character import MAX_LEVEL, Build, Character, Origin, Stack
from rules.events import Event, Happened
from rules.house_rules import SWITCHES, House
from rules.ruleset_interface import RuleSet
from rules.state import (
    KINDS,
    REVISION,
    Content,
    Dice,
    Entities,
    Fact,
    Fight,
    Game,
    Plot,
    State,
    Story,
    dump,
    fingerprint,
    key,
    patched,
)
from rules.systems.registry import RULE_SETS, rule_set
from rules.world import (
    add_entities,
    attacks,
    companions,
    crafting,
    deals,
    factions,
    fight_loop,
    fight_start_and_costs,
    improvisation_limits,
    improvised_checks,
    improvised_content,
    item_actions,
    lured_away,
    movement_in_fights,
    noted_facts,
    obstacle_attempts,
    oracle,
    player_capture,
    renaming,
    rest_and_training,
    searching,
    story_clocks,
    talk,
    trade,
    travel,
    wasteland,
)
from rules.world.apply_effects import apply_effects, end, fire_trigger
from rules.world.arrival import arrive
from rules.world.passing_time import pass_time
from rules.world.wasteland import chapter_start_and_end, character_fitting, player_goal_changes
from rules.world.wasteland.chapter_start_and_end import due as story_due

__all__ = [
    "DEATH", "KINDS", "LONGEST_WISH", "MAX_LEVEL", "PLANNERS", "REVISION", "RULE_SETS", "SWITCHES",
    "Build", "Character", "Content", "Dice", "Fact", "Fight", "Game", "House", "Origin", "Outcome",
    "Plan", "Plot", "RuleSet", "Stack", "State", "Story", "begin", "decide", "dump", "fingerprint",
    "key", "patched", "plan", "resume", "rule_set", "settle", "story_due",
]  # fmt: skip

PLANNERS: dict[type[Action], Callable[[State, Character, Any], Plan]] = {
    actions.Go: travel.plan_go,
    actions.Attack: attacks.plan_attack,
    actions.Move: movement_in_fights.plan_move,
    actions.Attempt: obstacle_attempts.plan_attempt,
    actions.Talk: talk.plan_talk,
    actions.Order: companions.plan_order,
    actions.Search: searching.plan_search,
    actions.Take: item_actions.plan_take,
    actions.Drop: item_actions.plan_drop,
    actions.Use: item_actions.plan_use,
    actions.Craft: crafting.plan_craft,
    actions.Repair: crafting.plan_repair,
    actions.Trade: trade.plan_trade,
    actions.Gamble: trade.plan_gamble,
    actions.Rest: rest_and_training.plan_rest,
    actions.Improve: rest_and_training.plan_improve,
    actions.Improvise: improvised_checks.plan_improvise,
    actions.Introduce: improvised_content.plan_introduce,
    actions.Rename: renaming.plan_rename,
    actions.Reward: improvised_content.plan_reward,
    actions.Note: noted_facts.plan_note,
    actions.Forget: noted_facts.plan_forget,
    actions.Oracle: oracle.plan_oracle,
    actions.Goal: player_goal_changes.plan_goal,
    actions.Conclude: player_goal_changes.plan_conclude,
    actions.FitCharacter: character_fitting.plan_fit_character,
    actions.BeginChapter: chapter_start_and_end.plan_begin_chapter,
    actions.TellEpilogue: chapter_start_and_end.plan_tell_epilogue,
}

DEATH = Ending(id="death", name="Death", text="The wasteland keeps what it takes.")


class Outcome(NamedTuple):
    events: list[Event]
    state: State  # the old state with each event applied


def resume(content: Content, saved: Entities) -> State:
    return State(rule_set(content.rules), content, saved, {})


def begin(content: Content, party: Sequence[Build], seed: str, house: House) -> Outcome | Refusal:
    t, adventure = Turn.on(resume(content, {})), content.adventure
    t.add(Game(id="game", house=house, began=adventure.hour * 60, minutes=adventure.hour * 60))
    t.add(Dice(id="dice", seed=seed))
    for place in adventure.places.values():
        add_entities.add_site(t, place)
    for place in adventure.places.values():
        for way_out in place.exits:
            add_entities.connect(t, place.id, way_out)
    for feature in adventure.features.values():
        add_entities.add_feature(t, feature)
    for person in adventure.people.values():
        add_entities.add_person(t, person)
    try:
        players = [add_entities.add_player(t, build, adventure.start) for build in party]
    except Refused as refused:
        return refused.refusal
    own_opening = chapter_start_and_end.open_game(t)
    t.emit(Happened(kind="began", text="" if own_opening else adventure.opening))
    for who in players[:1]:
        if not own_opening:
            arrive(t, who, adventure.start)
        apply_effects(t, who, adventure.then)
    try:
        settle(t)
    except Refused as refused:  # the wasteland's tables are faulty
        return refused.refusal
    return Outcome(t.events, t.close())


def plan(state: State, actor: str, action: Action, caller: Caller = "player") -> Plan | Refusal:
    """What an action would be and its odds, without doing it."""
    try:
        if caller not in action.callers:
            raise Refused("not-allowed", f"The {caller} may not use {action.verb()}.")
        if not (who := state.find(Character, actor)):
            raise Refused("no-actor", "There is no such character.")
        if not who.place or not (who.player or caller == "overseer"):
            raise Refused("not-allowed", f"You do not play {who.name}.")
        if action.takes_turn:
            _require_turn(state, who)
            player_capture.require_free(who, action)
        if isinstance(action, actions.Ruling) and action.price and caller == "player":
            raise Refused("not-allowed", "Only a model may name the price of a near miss.")
        if isinstance(action, actions.Improvise):
            return improvised_checks.plan_improvise(
                state, who, action, by_player=caller == "player"
            )
        return _plan(state, who, action)
    except Refused as refused:
        return refused.refusal


def decide(
    state: State,
    actor: str,
    action: Action,
    caller: Caller = "player",
    dice: Sequence[int] = (),
    undone: Mapping[str, Sequence[int]] | None = None,
) -> Outcome | Refusal:
    """Do an action and everything that follows from it. `dice` are faces rolled by hand.

    `undone` has the die numbers of checks that were taken back, by their roll's `aim`.
    """
    if isinstance(planned := plan(state, actor, action, caller), Refusal):
        return planned
    t = Turn.on(state, actor, dice)
    if planned.check and undone is not None and state.content.revision:
        aim = planned.aim or f"{action.verb()} {getattr(action, 'how', '')}"
        aim = f"{crc32(f'{state.character(actor).place} {aim}'.encode()):08x}"
        t.awaited.append(Awaited(planned.check, aim, undone.get(aim, ())))
    try:
        planned.run(t)
        who = t.character(actor)
        timed = action.takes_turn and not planned.free
        if timed and not (state.fight(who.place) or t.fight(who.place)):
            t.rules.end_turn(t, who)  # wounds do not wait for a fight
        settle(t)
        if deals.review(t, state):
            settle(t)
        improvisation_limits.note_progress(t)
        factions.note_members(t)
        story_clocks.note_noise(t, who)
        wasteland.note_deeds(t, who)
        chapter_start_and_end.note_straying(t, who)
    except Refused as refused:
        return refused.refusal
    return Outcome(t.events, t.close())


def _plan(state: State, who: Character, action: Action) -> Plan:
    return PLANNERS[type(action)](state, who, action)


def _require_turn(state: State, who: Character) -> None:
    if state.game.ended:
        raise Refused("ended", "The story is over.")
    if not who.standing:
        raise Refused("dead" if who.dead else "helpless", f"{who.name} cannot act.")
    if (current := state.fight(who.place)) and who.id not in fight_start_and_costs.may_act(
        state, current
    ):
        raise Refused("not-your-turn", f"It is not {who.name}'s turn.")


def settle(t: Turn) -> None:
    """Let the world answer, until it is a player's move again."""
    while not t.game.ended and any(_next_reaction(t, t.character(name)) for name in t.game.party):
        pass
    if t.party and all(who.dead for who in t.party):
        end(t, t.party[0], DEATH)


def _next_reaction(t: Turn, who: Character) -> bool:
    """Let one thing happen around a player, and say whether anything did."""
    place, before = str(who.place), len(t.events)
    wasteland.grow(t, who)
    if player_capture.review(t, who):
        return True
    for where in dict.fromkeys(filter(None, (who.came_from, place))):
        if t.fight(where):
            fight_loop.run_fight(t, where, _plan)
    if len(t.events) > before or t.fight(place) or who.dead:
        return len(t.events) > before
    if who.knocked_out:
        pass_time(t, fight_loop.HOUR)
        fight_loop.wake_up(t, who, "helped")
    elif any(foe.alerted for foe in t.hostiles(place)):
        just_came = any(e.kind == "arrived" for e in t.events[-4:])
        waiting = just_came and all(foe.met for foe in t.hostiles(place))
        fight_start_and_costs.begin(t, place, "ambush" if waiting else "spotted")
    else:
        quiet = (fire_trigger, story_clocks.advance, lured_away.bring_back, companions.remark)
        return any(happen(t, who) for happen in quiet)
    return True
