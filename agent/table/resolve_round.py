"""Resolving orders: at once outside a fight, and in the rules' sequence in one."""

from collections.abc import Sequence

from agent.language import inflection
from agent.table import order_syntax
from agent.table.command_draft import TableDraft, actions_of
from agent.table.name_lookup import occupied
from agent.table.post_to_order import read_post
from agent.table.records import Cue, HeldAction, RoundOrder
from rules.actions import Action, Attack, Move, Rest, Use
from rules.base_types import Refused
from rules.engine import Character, State
from rules.overseer import (
    EndTurn,
    HoldDice,
    Requeue,
    Reveal,
    SetField,
    StartFight,
    enemies,
    handle,
    is_lurking,
    may_act,
    opens_fight,
    out_of_range,
    proposal,
    stage_of,
)
from rules.view import listed, matches, sentence, the


def due(state: State, place: str) -> list[Character]:
    """Who has yet to act in this round, in order. Nobody chooses for the fleeing or the dazed."""
    queue = map(state.character, fight.queue if (fight := state.fight(place)) else ())
    return [c for c in queue if c.standing and c.place == place and not (c.fleeing or c.dazed)]


def awaited(draft: TableDraft, place: str) -> list[Character]:
    return [c for c in due(draft.state, place) if c.player and c.id not in draft.table.orders]


def default(draft: TableDraft, who: Character) -> RoundOrder:
    """An absent player's standing order if it fits, or else what the engine would have them do."""
    if words := draft.table.defaults.get(who.id):
        order = read_post(draft, who, words)
        if order.steps or order.held:
            return order.model_copy(update={"source": "default"})
    # The first release recorded no proposals, and did not spread them.
    steps = tuple(map(order_syntax.step, proposal(draft.state, who, spread=not draft.recorded)))
    return RoundOrder(source="default" if who.player else "proposed", steps=steps)


def resolve(draft: TableDraft, *, without_absent: bool = False, players_only: bool = False) -> None:
    ready, waiting, filled = [], [], {}
    recorded = draft.recorded.filled if draft.recorded else {}
    for place in filter(draft.state.fight, occupied(draft.state)):
        if (absent := awaited(draft, place)) and not without_absent:
            waiting += absent
            continue
        ready.append(place)
        for who in due(draft.state, place):
            if who.id not in draft.table.orders and (who.player or not players_only):
                filled[who.id] = recorded.get(who.id) or default(draft, who)
                draft.order(who.id, filled[who.id])
    draft.table = draft.table.but(filled=filled)
    for who in map(draft.state.character, draft.table.orders):
        if stage_of(who) in ready or not draft.state.fight(stage_of(who)):
            require_yes(draft, who)
    resolution = _Resolution(draft, players_only)
    resolution.at_peace()
    for place in ready:
        resolution.round(place)
    if waiting:
        message = (
            f"Waiting for {listed(each.name for each in waiting)}. Enter a post, or use "
            f"`absent {waiting[0].name}` or `resolve anyway` for the default."
        )
        if not draft.steps:
            raise Refused("waiting", message)
        draft.notes.append(message)
    elif not draft.steps and not draft.notes:
        raise Refused("nothing-to-resolve", "There is nothing to resolve. Enter a post first.")


def require_yes(draft: TableDraft, who: Character) -> None:
    """What a replay holds was allowed when it was played."""
    if not draft.recorded and (
        asked := order_syntax.question(draft.state, who, draft.table.orders[who.id])
    ):
        raise Refused("needs-yes", f"{asked} Say `yes {who.name}`, or correct it.")


def act_now(draft: TableDraft, who: Character) -> None:
    """Take someone's order out of turn, as if any condition in it had been met."""
    order = draft.table.orders[who.id]
    if draft.state.fight(who.place):
        draft.do(Requeue(who=who.id))
    resolution = _Resolution(draft)
    resolution.take(who.id, actions_of((*order.steps, *(order.held.steps if order.held else ()))))
    resolution.finish(who.id)


class _Resolution:
    def __init__(self, draft: TableDraft, players_only: bool = False) -> None:
        self.draft, self.players_only = draft, players_only
        self.cues: set[tuple[str, Cue]] = set()  # who has done what so far
        self.rested = False

    def at_peace(self) -> None:
        """If a fight breaks out, it goes on only as far as there are orders that have been seen."""
        draft = self.draft
        posted = map(draft.state.character, draft.table.orders)
        for name in [each.id for each in posted if not draft.state.fight(stage_of(each))]:
            place, order = stage_of(draft.state.character(name)), draft.table.orders.get(name)
            if not order or draft.state.fight(place) or (order.held and not order.steps):
                continue
            if is_lurking(draft.state.character(name)) and not self._step_out(name):
                continue
            self.take(name, actions_of(order.steps))
            if order.held and name in draft.table.orders:
                self._revise(name, steps=())
            else:
                self.finish(name)
            if draft.state.fight(place):
                self.round(place)
            draft.tell(draft.state.character(name).place or place)

    def round(self, place: str) -> None:
        draft = self.draft
        number = self._round(place)
        for who in map(draft.state.character, list(draft.table.orders)):
            if is_lurking(who) and stage_of(who) == place and self._step_out(who.id):
                draft.do(Requeue(who=who.id))
                self._turn(who.id)
        while (fight := draft.state.fight(place)) and fight.round == number:
            ready = may_act(draft.state, fight)
            posted = sorted(
                draft.table.orders, key=lambda each: not draft.table.orders[each].locked
            )
            name = next((each for each in posted if each in ready), None)
            if not name or (self.players_only and not draft.state.character(name).player):
                break
            self._turn(name)
        for who in map(draft.state.character, list(draft.table.orders)):
            over = who.place == place and self._round(place) != number
            if not who.standing or over:
                self.finish(who.id, end_turn=False)
        draft.tell(place)

    def take(self, name: str, actions: Sequence[Action]) -> None:
        """Someone's actions, until their turn is over."""
        draft, order = self.draft, self.draft.table.orders[name]
        if order.fallback:  # one blow at a time, so that the second can go to the fallback
            actions = [each for action in actions for each in _singly(action)]
        place = draft.state.character(name).place
        began = self._round(place)
        for action in actions:
            try:
                if opens_fight(draft.state, draft.state.character(name), action):
                    draft.do(StartFight(place=str(place), foes=(name,), first=name))
                began = self._round(place) if began is None else began
                if not self._is_over(name, place, began) and not _is_approach(action):
                    self._interrupt(name, action)
                if self._is_over(name, place, began):
                    return
                self._act(name, action, order.fallback)
                if _is_approach(action):
                    self._interrupt(name, action)
            except Refused as refused:
                if refused.refusal.code == "bad-die":
                    raise
                who = sentence(the(draft.state.character(name).name))
                draft.notes.append(f"{who} could not {action.verb()}: {refused.refusal.message}")
        self._revise(name, steps=())

    def finish(self, name: str, *, end_turn: bool = True) -> None:
        """Their order is spent, with whatever is left of their turn and of their held dice."""
        draft, who = self.draft, self.draft.state.character(name)
        if who.hidden and not who.ally and who.place:  # their attack was never made
            draft.do(SetField(kind="character", id=name, field="hidden", value="no", secret=True))
        if end_turn and who.spent:
            draft.do(EndTurn(who=name))
        if name in draft.state.dice.held:
            draft.do(HoldDice(who=name))
        if (order := draft.table.orders.get(name)) and order.dice:
            draft.notes.append(f"{who.name} did not need: {', '.join(map(str, order.dice))}.")
        draft.order(name, None)

    def _step_out(self, name: str) -> bool:
        """Someone hidden acts before anyone, and is seen from then on."""
        draft, steps = self.draft, self.draft.table.orders[name].steps
        if self.players_only or not steps:
            return False
        draft.tell(stage_of(who := draft.state.character(name)))
        draft.do(Reveal(who=name, pounces=steps[0].verb == Attack.verb()))
        draft.prose.append(sentence(f"{inflection.counted(who.name)} comes out of hiding."))
        return True

    def _turn(self, name: str) -> None:
        draft, order = self.draft, self.draft.table.orders[name]
        place = draft.state.character(name).place
        began = self._round(place)
        self.take(name, actions_of(order.steps))
        if (held := order.held) and not self._is_over(name, place, began):
            to_come = {each.id for each in due(draft.state, str(place))}
            may_yet_be_met = held.cue != "call" and to_come.intersection(held.watched)
            if self._is_met(name, held):
                self.take(name, actions_of(held.steps))
            elif may_yet_be_met and not self._is_last(name):
                draft.do(Requeue(who=name, last=True))
                return
            else:
                who = draft.state.character(name).name
                draft.notes.append(f"{who} held an action ({held.words}), and it was not set off.")
                self.take(name, actions_of(held.otherwise))
        self._end(name, place, began)

    def _end(self, name: str, place: str | None, began: int | None) -> None:
        if began is not None and not self._is_over(name, place, began):
            self.draft.do(EndTurn(who=name))
        self.finish(name, end_turn=False)

    def _act(self, name: str, action: Action, fallback: str | None) -> None:
        draft, dice = self.draft, self.draft.table.orders[name].dice
        if isinstance(action, Rest) and self.rested:
            return  # the clock is the whole party's
        if draft.table.orders[name].source != "post" and draft.state.content.revision:
            action = self._freshened(draft.state.character(name), action)
        if isinstance(action, Attack):
            action = self._retargeted(draft.state.character(name), action, fallback)
        events = draft.do(action, name, dice)
        self.rested = self.rested or isinstance(action, Rest)
        used = sum(event.roll.numbers.count(None) for event in events if event.roll)
        self._revise(name, dice=dice[used:])

    def _freshened(self, who: Character, action: Action) -> Action:
        """One who was proposed to close in, and has been charged since, attacks instead."""
        beside = [each for each in enemies(self.draft.state, who) if not each.distance_to(who)]
        return Attack(target=beside[0].id) if _is_approach(action) and beside else action

    def _retargeted(self, who: Character, attack: Attack, fallback: str | None) -> Attack:
        state = self.draft.state
        meant = matches(attack.target, [handle(state, c) for c in state.present(who.place)])
        if any(state.character(each.id).standing for each in meant):
            return attack
        if not (foes := enemies(state, who)):
            return attack
        target = next((each for each in foes if each.id == fallback), foes[0])
        note = f"{who.name}'s target was gone, so the attack went to {the(target.name)}."
        self.draft.notes += [note] * (note not in self.draft.notes)
        return attack.model_copy(update={"target": target.id})

    def _interrupt(self, name: str, action: Action) -> None:
        """Held actions come just before the deed that sets them off, or just after an approach."""
        draft, who = self.draft, self.draft.state.character(name)
        self.cues |= {(name, cue) for cue in _cues(draft.state, who, action)}
        for other, order in list(draft.table.orders.items()):
            held, began, holder = order.held, self._round(who.place), draft.state.character(other)
            if not held or name not in held.watched or not draft.state.character(name).standing:
                continue
            aimed_at = {"target": name} if len(held.watched) > 1 else {}
            sprung = [_with(each, aimed_at) for each in actions_of(held.steps)]
            ready = holder in due(draft.state, str(who.place)) and (name, held.cue) in self.cues
            if ready and not out_of_range(draft.state, holder, sprung):
                draft.notes.append(f"{holder.name}'s held action was set off.")
                self._revise(other, held=None)
                draft.do(Requeue(who=other))
                self.take(other, [*actions_of(order.steps), *sprung])
                self._end(other, who.place, began)

    def _is_met(self, name: str, held: HeldAction) -> bool:
        state = self.draft.state
        too_far = out_of_range(state, state.character(name), actions_of(held.steps))
        return not too_far and any((each, held.cue) in self.cues for each in held.watched)

    def _is_last(self, name: str) -> bool:
        return due(self.draft.state, str(self.draft.state.character(name).place))[-1].id == name

    def _round(self, place: str | None) -> int | None:
        return fight.round if (fight := self.draft.state.fight(place)) else None

    def _is_over(self, name: str, place: str | None, began: int | None) -> bool:
        """Whether a turn that began in that round has ended."""
        if not self.draft.state.character(name).standing:
            return True
        fight = self.draft.state.fight(place)
        return began is not None and not (fight and fight.round == began and name in fight.queue)

    def _revise(self, name: str, **fields: object) -> None:
        if order := self.draft.table.orders.get(name):
            self.draft.order(name, order.model_copy(update=fields))


def _is_approach(action: Action) -> bool:
    return isinstance(action, Move) and action.how == "closer"


def _singly(action: Action) -> list[Action]:
    if isinstance(action, Attack) and action.mode == "twice":
        return [_with(action, {"mode": "once"})] * 2
    return [action]


def _with(action: Action, fields: dict[str, str]) -> Action:
    return action.model_copy(update=fields) if isinstance(action, Attack) else action


def _cues(state: State, who: Character, action: Action) -> list[Cue]:
    if isinstance(action, Move):
        kinds: dict[str, list[Cue]] = {"closer": ["closes"], "flee": ["flees"], "back": ["flees"]}
        return [] if action.how == "wait" else ["moves", *kinds.get(action.how, [])]
    if isinstance(action, Attack):
        from_afar = state.item(who.weapon).range
        return ["moves", "attacks"] if from_afar else ["moves", "attacks", "closes"]
    armed = isinstance(action, Use) and any(
        stack.item == action.item and state.item(stack.item).kind == "weapon" for stack in who.pack
    )
    return ["moves", "attacks"] if armed else ["moves"]
