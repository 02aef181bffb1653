"""Trying actions out with no real dice: to show what an order would be, and to propose one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from rules import engine
from rules.action_draft import Turn
from rules.actions import Action, Attack, Move
from rules.base_types import Refusal, Refused
from rules.engine import Character, Fight, Plan, State, key
from rules.overseer.hidden_foes import on_stage, stage_of
from rules.overseer.rolls_and_turns import CallCheck, Requeue, StartFight
from rules.world.attacks import attacks_left
from rules.world.fight_start_and_costs import enemies, spend
from rules.world.npc_tactics import choose

MAX_STEPS = 6


class DryRun:
    """One character's turn, as if it came next and nothing that they rolled had any effect."""

    def __init__(self, state: State, who: Character) -> None:
        t, self.id = Turn.on(on_stage(state, who)), who.id
        t.update(t.dice, seed="rehearsal", held={})
        if t.fight(stage_of(who)):
            Requeue(who=who.id).run(t)
        self.state = t.close()

    @property
    def who(self) -> Character:
        return self.state.character(self.id)

    @property
    def is_over(self) -> bool:
        fight = self.state.fight(self.who.place)
        return bool(fight and self.id not in fight.queue)

    def label(self, action: Action) -> str:
        """Take an action, and say what it is and how likely."""
        if self.is_over:
            raise Refused("no-actions", "There are no actions left for it this turn.")
        t = Turn.on(self.state)
        if opens_fight(self.state, self.who, action):
            StartFight(place=str(self.who.place), foes=(self.id,), first=self.id).run(t)
        planned = self._plan(t, action)
        is_cut_short = (
            isinstance(action, Attack)
            and action.mode == "twice"
            and self._plan(t, action.model_copy(update={"mode": "once"})).label == planned.label
        )
        planned.run(t)
        blows = sum(event.kind == "attacked" for event in t.events)
        if isinstance(action, Attack) and action.mode == "twice" and blows == 1:
            spend(t, self.who, "attack")  # the first blow left nobody to strike
        if any(event.roll for event in t.events):
            kept = (key(Character, self.id), key(Fight, str(self.who.place)))
            fresh = {where: t.fresh[where] for where in kept if where in t.fresh}
            self.state = replace(self.state, fresh=self.state.fresh | fresh)
        else:
            self.state = t.close()
        chance: Fraction | None = planned.check.chance if planned.check else None
        aimed = isinstance(action, Attack) and action.mode == "aimed"
        return (
            planned.label
            + " and attack" * aimed
            + ("" if chance is None else f" ({float(chance):.0%})")
            + ", with no time for a second" * (is_cut_short and chance is not None)
        )

    def _plan(self, state: State, action: Action) -> Plan:
        if isinstance(action, CallCheck):
            check = action.check(state)
            return Plan(f"{check.name} check", action.run, check)
        if isinstance(planned := engine.plan(state, self.id, action, "overseer"), Refusal):
            raise Refused(planned.code, planned.message)
        return planned


def opens_fight(state: State, who: Character, action: Action) -> bool:
    """Whether this is one of the Overseer's own people turning on the party."""
    fighting = state.fight(who.place) and who.hostile
    return isinstance(action, Attack) and not who.ally and not fighting


def out_of_range(state: State, who: Character, actions: Sequence[Action]) -> bool:
    """Whether a held attack would be only a charge."""
    if not actions or not isinstance(actions[0], Attack):
        return False
    planned = engine.plan(DryRun(state, who).state, who.id, actions[0], "overseer")
    return isinstance(planned, Plan) and not planned.check


def proposal(state: State, who: Character, *, spread: bool = True) -> list[Action]:
    """What the engine would have them do. An absent player is never made to run."""
    dry_run, actions = DryRun(state, who), list[Action]()
    target = _spread(state, who).get(who.id) if spread and not who.ally else None
    while not dry_run.is_over and len(actions) < MAX_STEPS and enemies(state, who):
        action = choose(dry_run.state, dry_run.who, target)
        if isinstance(action, Attack) and attacks_left(state, dry_run.who) > 1:
            action = action.model_copy(update={"mode": "twice"})
        if actions and action == Move(how="wait"):
            break
        try:
            dry_run.label(action)
        except Refused:
            break
        actions.append(action)
    return actions


def _spread(state: State, who: Character) -> dict[str, Character]:
    """A target for each foe: whoever it is up against, or else the least beset of the nearest."""
    targets: dict[str, Character] = {}
    party, step = enemies(state, who), state.rules.span(1)
    foes = [each for each in state.hostiles(who.place) if party and not each.fleeing]
    for foe in sorted(foes, key=lambda each: min(map(each.distance_to, party))):
        nearest = min(map(foe.distance_to, party))
        leeway = step if nearest and state.item(foe.weapon).range else 0
        beset = Counter(each.id for each in targets.values())
        targets[foe.id] = min(
            (each for each in party if each.distance_to(foe) <= nearest + leeway),
            key=lambda each: (beset[each.id], each.in_cover, each.distance_to(foe), -each.hp),
        )
    return targets
