"""Commands that take posts, resolve them and take them back."""

from agent.table import dice_log, name_lookup, order_syntax, resolve_round
from agent.table.command_draft import TableDraft
from agent.table.commands.arguments import flagged, physical_dice
from agent.table.post_to_order import read_post
from agent.table.reading.post_clauses import pronoun_in
from agent.table.records import ADVANCE, RoundOrder, read_table_state
from agent.table.status_board import as_read, intent
from rules.base_types import Refused, slug
from rules.dice import Notation
from rules.engine import Character, Dice, key
from rules.events import Changed
from rules.overseer import OVERRIDE, HoldDice, Reveal, StartFight, is_lurking, lurkers, stage_of
from rules.view import listed, sentence

MAX_DEFAULT = 300  # characters
_KEPT = 4_000  # characters of a post, to show beside its reading


def post(draft: TableDraft, text: str) -> str:
    who, words = name_lookup.leading(draft.state, text)
    if words:
        require_unlocked(draft, who)
        if not who.standing:
            raise Refused("helpless", f"{sentence(who.name)} is in no state to act.")
        if stage_of(who) not in name_lookup.occupied(draft.state):
            advice = "Use `check` or `set` for what nobody sees."
            raise Refused("elsewhere", f"{sentence(who.name)} is not with the party. {advice}")
        if who.player and who.id not in draft.table.pronouns:
            draft.call(who.id, pronoun_in(words))
        old = draft.table.orders.get(who.id)
        unchanged = old if old and words == "; ".join(order_syntax.written(old)) else None
        known = (draft.recorded and draft.recorded.orders.get(who.id)) or unchanged
        order = known or read_post(draft, who, words, with_model=True)
        draft.order(who.id, known or order.model_copy(update={"text": words[:_KEPT]}))
    return as_read(intent(draft, who))


def absent(draft: TableDraft, text: str) -> str:
    people = _named(draft, text)
    for who in people:
        require_unlocked(draft, who)
        draft.order(who.id, resolve_round.default(draft, who))
    return "\n".join(as_read(intent(draft, who)) for who in people)


def default(draft: TableDraft, text: str) -> str:
    who, words = name_lookup.leading(draft.state, text)
    if len(words) > MAX_DEFAULT:
        raise Refused("too-long", f"A default can hold {MAX_DEFAULT} characters at most.")
    if words:
        defaults = draft.table.defaults | {who.id: "" if slug(words) == "none" else words}
        draft.table = draft.table.but(
            defaults={name: each for name, each in defaults.items() if each}
        )
    standing = draft.table.defaults.get(who.id, "attack the nearest foe")
    return f"When {who.name} is absent: {standing}"


def cancel(draft: TableDraft, text: str) -> str:
    who = name_lookup.character(draft.state, text)
    if _order(draft, who).locked:
        draft.do(HoldDice(who=who.id))
        released = f"{who.name} is let off the roll made in advance."
        draft.events.append(Changed(cause=OVERRIDE, text=released))
        draft.notes.append(f"Override: {released} Its dice are void.")
    draft.order(who.id, None)
    return f"{sentence(who.name)}'s post is taken out."


def dice(draft: TableDraft, text: str) -> str:
    who, rest = name_lookup.leading(draft.state, text)
    require_unlocked(draft, who)
    is_proposed = not who.player and who.id not in draft.table.orders
    order = resolve_round.default(draft, who) if is_proposed else _order(draft, who)
    draft.order(who.id, order.model_copy(update={"dice": physical_dice(rest)}))
    return as_read(intent(draft, who))


def advance(draft: TableDraft, text: str) -> str:
    who, _ = name_lookup.leading(draft.state, text)
    require_unlocked(draft, who)
    if is_lurking(who):
        raise Refused("hidden", f"{sentence(who.name)} is hidden, and that roll would be posted.")
    reading = post(draft, text)
    order, place = _order(draft, who), str(who.place)
    if draft.state.fight(place) and who not in resolve_round.due(draft.state, place):
        raise Refused("not-due", f"{who.name} has already acted in this round.")
    resolve_round.require_yes(draft, who)
    trial = draft.fork()
    resolve_round.act_now(trial, who)
    made = [each for each in trial.events if each.roll and not each.secret]
    held = tuple(
        (number, Notation.parse(event.roll.check.dice).sides)
        for event in made
        if event.roll
        for number in event.roll.numbers
        if number
    )
    if order.dice or not held:
        raise Refused("no-dice", f"{reading}\nThat leaves nothing to roll in advance.")
    draft.do(HoldDice(who=who.id, dice=held))
    draft.events += [e.model_copy(update={"changes": {}, "timing": ADVANCE}) for e in made]
    draft.order(who.id, order.model_copy(update={"locked": True}))
    lines = [f"  {each}" for each in dice_log.lines(trial.events)]
    held_to_it = f"{who.name} is held to this action and these dice. It takes effect at `resolve`."
    return "\n".join([reading, "Rolled in advance:", *lines, held_to_it])


def trigger(draft: TableDraft, text: str) -> str:
    who = name_lookup.character(draft.state, text)
    if not (held := (order := _order(draft, who)).held):
        raise Refused("not-held", f"{sentence(who.name)} is not holding an action.")
    steps = (*order.steps, *held.steps)
    draft.order(who.id, order.model_copy(update={"steps": steps, "held": None}))
    return as_read(intent(draft, who))


def fight(draft: TableDraft, text: str) -> str:
    text, ambush = flagged(text, "ambush")
    for who in filter(is_lurking, _named(draft, text) if text else []):
        draft.do(Reveal(who=who.id))
    state = draft.state
    named = _named(draft, text) if text else []
    if not state.party or any(each.player or not each.standing for each in named):
        raise Refused("usage", "A fight needs a party, and takes the names of living foes only.")
    places = [str(each.place) for each in named] or name_lookup.occupied(state)
    calm = [each for each in places if state.hostiles(each) and not state.fight(each)]
    if (place := (calm or places)[0]) not in name_lookup.occupied(state):
        raise Refused("elsewhere", "None of the party is there.")
    lurking = [each.name for each in lurkers(state) if stage_of(each) == place]
    if lurking and not named and not state.hostiles(place):
        advice = f"`fight {lurking[0]}` shows them, and so does entering their attack."
        raise Refused("no-foes", f"Every foe here is hidden. {advice}")
    draft.do(
        StartFight(place=place, foes=tuple(c.id for c in named if c.place == place), ambush=ambush)
    )
    draft.tell(place)
    return ""


def resolve(draft: TableDraft, text: str) -> str:
    if unknown := set(how := text.lower().split()) - {"anyway", "players"}:
        raise Refused("usage", f"Resolve takes `anyway` or `players`, not {min(unknown)[:40]!r}.")
    before = [draft.state.fight(place) for place in name_lookup.occupied(draft.state)]
    resolve_round.resolve(draft, without_absent="anyway" in how, players_only="players" in how)
    fought = {each.round for each in before if each and each != draft.state.fight(each.id)}
    opened = any(each.kind == "fight-began" for each in draft.events)
    if opened and not fought:
        fought = {1}
    if len(fought) == 1:
        draft.label = f"round {min(fought)}" if min(fought) else "the ambush"
    rolled = "\n  ".join(["Rolls:", *lines]) if (lines := dice_log.lines(draft.events)) else ""
    return "\n\n".join(filter(None, (*draft.prose, rolled)))


def undo(draft: TableDraft, text: str) -> str:
    if text:
        raise Refused("usage", "Undo takes back one step at a time. For a post: cancel NAME")
    entry = draft.campaign.last_turn()
    if not entry or "scene" in entry.desk:
        raise Refused("nothing-to-undo", "There is nothing to undo in this scene.")
    before, after = (read_table_state(draft.campaign, entry.number + n).orders for n in (0, 1))
    changed = [name for name in before | after if before.get(name) != after.get(name)]
    if lost := [n for n in changed if draft.table.orders.get(n) not in (None, after.get(n))]:
        people = listed(draft.state.character(name).name for name in lost)
        draft.notes.append(f"What was entered since for {people} is taken out.")
    kept = {name: order for name, order in draft.table.orders.items() if name not in changed}
    draft.table = draft.table.but(orders={n: before[n] for n in changed if n in before} | kept)
    counters = draft.state.dice.model_dump(
        include={"open", "secret"}
    )  # so that no number comes again
    draft.events.append(Changed(changes={key(Dice, "dice"): counters}))
    draft.undoes = entry.number
    standing = tuple(each for each in draft.table.overruled if each.by != entry.number)
    is_stale = bool(entry.narration) or standing != draft.table.overruled
    draft.table = draft.table.but(
        overruled=standing, drafted=None if is_stale else draft.table.drafted
    )
    if draft.table.narration and draft.table.narration[0] > entry.number:
        draft.notes.append("Your own narration is kept, and may no longer be true.")
    void = " Its rolls are void, and the next post lists them." * any(e.roll for e in entry.events)
    return f"Undone: {entry.input.splitlines()[0][:60]}.{void}"


def _named(draft: TableDraft, text: str) -> list[Character]:
    people, rest = name_lookup.several(draft.state, text)
    return [*people, name_lookup.character(draft.state, rest)] if rest or not people else people


def _order(draft: TableDraft, who: Character) -> RoundOrder:
    if not (order := draft.table.orders.get(who.id)):
        raise Refused("no-post", f"Enter a post first, as `{who.name}: TEXT`.")
    return order


def require_unlocked(draft: TableDraft, who: Character) -> None:
    if (order := draft.table.orders.get(who.id)) and order.locked:
        raise Refused(
            "held-to-it",
            f"{who.name} rolled in advance, and is held to that action. It needs no post. "
            f"To let them off, as an override: cancel {who.name}",
        )
