"""How things stand at the table, for the Overseer's eyes: as data, and as text."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from pydantic import JsonValue

from agent.campaign.log_entry_types import Entry
from agent.table import order_syntax, party_gains_and_losses
from agent.table.command_draft import TableDraft, actions_of
from agent.table.compose_forum_post import condition
from agent.table.name_lookup import occupied
from agent.table.records import RoundOrder
from agent.table.resolve_round import awaited, default, due
from rules.actions import Action, Attack
from rules.base_types import Frozen, Refused
from rules.content import Item
from rules.engine import Character, State
from rules.overseer import (
    CallCheck,
    DryRun,
    Place,
    is_lurking,
    lurkers,
    out_of_range,
    stage_of,
    time_of_day,
)
from rules.view import Sheet, listed, sentence, sheet, the

Side = Literal["party", "ally", "foe", "bystander"]
_SOURCES = {"post": "", "awaited": "no post yet; default"}


class Seat(Frozen):
    """Someone on the stage."""

    sheet: Sheet
    side: Side
    position: int
    condition: str
    hidden: bool = False  # from the party


class IntentStep(Frozen):
    """One action of an intent, beside the sentence that it came from."""

    timing: order_syntax.Timing
    verb: str
    fields: dict[str, JsonValue]
    command: str
    label: str
    said: str
    doubt: str


class ShownIntent(Frozen):
    """What someone will do, and how that was arrived at. An `awaited` player's is their default."""

    id: str
    name: str
    source: Literal["post", "default", "proposed", "awaited"]
    actions: tuple[str, ...]  # in words, with chances
    commands: tuple[str, ...]  # joined by '; ', these can be edited and entered as a post
    said: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    locked: bool = False
    steps: tuple[IntentStep, ...] = ()
    condition: str = ""  # of a held action, as `correct` takes it
    question: str = ""  # it is not resolved until the Overseer says yes
    by_model: bool = False
    post: str = ""

    @property
    def text(self) -> str:
        note = "rolled in advance" if self.locked else _SOURCES.get(self.source, self.source)
        note = note or "read by the model" * self.by_model
        head = sentence(self.name) + (f" ({note})" if note else "")
        return f"{head}: {'; '.join(self.actions) or 'does nothing'}"


class Stage(Frozen):
    """A place where some of the party are."""

    id: str
    name: str
    round: int | None  # none outside a fight; 0 is an ambush
    seats: tuple[Seat, ...]
    intents: tuple[ShownIntent, ...]  # in the order in which they will act
    ground: dict[str, str] = {}  # what lies here, by id


class Board(Frozen):
    campaign: str
    rules: str
    clock: str
    scene: int
    title: str
    seed_hash: str
    stages: tuple[Stage, ...]
    rulings: tuple[str, ...]
    hint: str  # what to do next

    @property
    def text(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        title = f": {self.title}" if self.title else ""
        yield f"Scene {self.scene}{title} ({self.rules}; {self.clock})"
        for stage in self.stages:
            fight = {None: "", 0: ", ambush"}.get(stage.round, f", round {stage.round}")
            yield f"\n{sentence(stage.name)}{fight}"
            width = max((len(seat.sheet.name) for seat in stage.seats), default=0)
            for seat in stage.seats:
                name = sentence(seat.sheet.name)
                yield f"  {name:{width}}  {seat.side:9}  {seat.condition}"
            yield from ["\nTo be resolved:"] if stage.intents else []
            for intent in stage.intents:
                yield f"  {intent.text}"
                yield from (f"    ! {doubt}" for doubt in intent.doubts)
        yield f"\n{self.hint}"


def board(draft: TableDraft) -> Board:
    state, scene = draft.state, draft.table.scene
    stages = tuple(_stage(draft, place) for place in occupied(state))
    return Board(
        campaign=draft.campaign.name,
        rules=state.rules.TITLE,
        clock=time_of_day(state.game.minutes),
        scene=scene.number,
        title=draft.table.title,
        seed_hash=scene.commitment,
        stages=stages,
        rulings=draft.table.rulings,
        hint=hint(draft),
    )


def intent(draft: TableDraft, who: Character) -> ShownIntent:
    order = draft.table.orders.get(who.id) or default(draft, who)
    is_awaited = who.player and who.id not in draft.table.orders
    dry_run = DryRun(draft.state, who)
    steps = list(_steps(dry_run, order, "now"))
    actions, doubts = [each.label for each in steps], list(order.doubts)
    if order.fallback:
        actions.append(f"if the target is down, {the(draft.state.character(order.fallback).name)}")
    if held := order.held:
        watched = listed((the(draft.state.character(name).name) for name in held.watched), "or")
        when, before = held.words if held.cue == "call" else f"{watched} {held.cue}", dry_run.state
        if held.cue == "call" or is_lurking(who):
            doubts.append(f"Only you can judge that. If it is so: `trigger {who.name}`.")
        leads: dict[order_syntax.Timing, str] = {
            "held": f"holds until {when}",
            "otherwise": "otherwise",
        }
        for timing, lead in leads.items():
            dry_run.state = before
            steps += (later := list(_steps(dry_run, order, timing)))
            actions += [f"{lead}: {', '.join(each.label for each in later)}"] * bool(later)
    elif order.source == "post" and order.steps and not dry_run.is_over and dry_run.who.spent:
        actions.append("an action to spare")
    if order.dice:
        actions.append(f"physical dice {', '.join(map(str, order.dice))}")
    if is_lurking(who) and order.steps:
        actions.append("comes out of hiding")
    question = order_syntax.question(draft.state, who, order)
    return ShownIntent(
        id=who.id,
        name=who.name,
        source="awaited" if is_awaited else order.source,
        actions=tuple(actions),
        commands=tuple(order_syntax.written(order)),
        said=order.said,
        doubts=tuple(filter(None, (question, *(each.doubt for each in steps), *doubts))),
        locked=order.locked,
        steps=tuple(steps),
        condition=order_syntax.condition(held),
        question=question,
        by_model=order.by_model,
        post=order.text,
    )


def as_read(found: ShownIntent) -> str:
    """An intent with the sentences that it came from, numbered as `correct` takes them."""
    runs = groupby(enumerate(found.steps, 1), key=lambda pair: pair[1].said)
    said = [f'  {", ".join(str(n) for n, _ in run)}. from "{s}"' for s, run in runs if s]
    lines = [*(said or (f'  from "{s}"' for s in found.said)), *(f"  ! {d}" for d in found.doubts)]
    return "\n".join([found.text, *lines])


def hint(draft: TableDraft) -> str:
    state, posted = draft.state, draft.table.orders
    if not state.party:
        return "Next: `add` a player's sheet, or `add juno` for a ready-made character."
    if state.game.ended:
        return f"The story has ended ({state.game.ended}). `undo`, `add` or `set` can reopen it."
    last, places = draft.campaign.last_turn(), occupied(state)
    has_news = last and last.number > draft.table.published and _calls_for_a_post(last)
    if has_news and not posted:
        return "Next: `publish` prints the post. `draft` previews it, and `narrate` rewrites it."
    for who in map(state.character, posted):
        if asked := order_syntax.question(state, who, posted[who.id]):
            return f"{asked} Say `yes {who.name}`, or `correct` it."
    if waiting := [who.name for place in places for who in awaited(draft, place)]:
        return f"Waiting for {listed(waiting)}. Enter each post as `NAME: TEXT`."
    if posted or any(due(state, place) for place in places):
        return "Next: `status` shows what everyone will do, and `resolve` rolls it."
    if any(map(state.hostiles, places)):
        return "Next: `fight` starts round 1, or enter a post as `NAME: TEXT`."
    return "Next: enter a post as `NAME: TEXT`, call a `check`, or bring on a `foe`."


def _calls_for_a_post(entry: Entry) -> bool:
    rolled = any(each.roll and not each.secret for each in entry.events)
    return rolled or "scene" in entry.desk or any(e.kind == "fight-began" for e in entry.events)


def _stage(draft: TableDraft, place: str) -> Stage:
    state, fight = draft.state, draft.state.fight(place)
    present = [
        c for c in state.present(place) if c.player or not c.dead or not fight or c.id in fight.foes
    ]
    present.sort(key=lambda each: (not each.player, not each.ally))
    seats = (_seat(state, c) for c in (*present, *lurkers(state)) if stage_of(c) == place)
    posted = [who for who in map(state.character, draft.table.orders) if stage_of(who) == place]
    acting = {who.id: who for who in (*filter(is_lurking, posted), *due(state, place), *posted)}
    return Stage(
        id=place,
        name=state.get(Place, place).name,
        round=fight.round if fight else None,
        seats=tuple(seats),
        intents=tuple(intent(draft, who) for who in acting.values()),
        ground=dict(party_gains_and_losses.on_the_ground(state, place)),
    )


def _side(who: Character) -> Side:
    if who.ally:
        return "party" if who.player else "ally"
    return "foe" if who.attitude == "hostile" else "bystander"


def _seat(state: State, who: Character) -> Seat:
    shown = condition(state, who) + ", hidden" * is_lurking(who)
    fields = {"side": _side(who), "position": who.position, "hidden": is_lurking(who)}
    return Seat.model_validate(fields | {"sheet": sheet(state, who), "condition": shown})


def _steps(dry_run: DryRun, order: RoundOrder, timing: order_syntax.Timing) -> Iterator[IntentStep]:
    for step in (each for when, each in order_syntax.rows(order) if when == timing):
        for action in actions_of([step]):
            doubt = step.doubt or _blast_warning(dry_run, action) * (not order.confirmed)
            try:
                is_far = timing == "held" and out_of_range(dry_run.state, dry_run.who, [action])
                label = "attack, once in range" if is_far else dry_run.label(action)
            except Refused as refused:
                label = f"{sentence(action.verb())} (not possible)"
                doubt = f"As things stand, cannot {action.verb()}: {refused.refusal.message}"
            yield IntentStep(
                timing=timing,
                verb="check" if isinstance(action, CallCheck) else action.verb(),
                fields=step.fields,
                command=order_syntax.exact(action),
                label=label,
                said=step.said,
                doubt=doubt,
            )


def _blast_warning(dry_run: DryRun, action: Action) -> str:
    state, who = dry_run.state, dry_run.who
    if not isinstance(action, Attack) or not (target := state.find(Character, action.target)):
        return ""
    weapon = state.find(Item, action.weapon or who.weapon)
    friends = (c for c in state.present(who.place) if c.ally == who.ally and not c.dead)
    caught = [c.name for c in friends if c.distance_to(target) <= state.rules.BLAST_RADIUS]
    return f"The blast would catch {listed(caught)}." if weapon and weapon.blast and caught else ""
