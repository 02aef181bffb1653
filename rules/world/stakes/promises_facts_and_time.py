"""Stakes in promises, facts and time."""

from rules.action_draft import Turn
from rules.actions import Note
from rules.adventure_format import Place
from rules.character import Character, Stack
from rules.effects import Effects
from rules.state import DAY, Deal, Fact
from rules.world import deals, story_clocks
from rules.world.apply_effects import apply_effects
from rules.world.fight_start_and_costs import spend
from rules.world.inventory import kinds
from rules.world.name_matching import matches, sentence, the, words
from rules.world.noted_facts import record, strike_out, subject_of
from rules.world.stakes.goods import UNPRICED
from rules.world.stakes.stake_types import AGAINST, CEILING, Terms, Try, cannot

MINUTES = (10, 30, 60)  # by grade, where no time is named
LONGEST = 7 * DAY
WAGE = 5  # what ten minutes' work counts for, and each hour after that
PROMISE = 15  # what a promise counts for, if it names no sum
REPRIEVE = 6 * 60  # in a story with deadlines and no clocks
MOST_SETBACKS = 2


def fact(attempt: Try) -> Terms:
    if not (text := attempt.stake.detail.rstrip(".")):
        raise cannot("say what becomes true.", "fact: what becomes true", code="malformed")
    target, name = attempt.target, attempt.stake.target
    about = subject_of(attempt.state, attempt.who, Note(text=text, about=name[:120]))
    if target and (name or not about):
        about = target.id if isinstance(target, Character | Place) else attempt.who.place
    return Terms(text, lambda t: record(t, sentence(f"{text}."), about))


def time(attempt: Try) -> Terms:
    who = attempt.who
    if attempt.fighting:
        return Terms("you lose the rest of your turn", lambda t: spend(t, who, "done"))
    minutes = min(LONGEST, deals.minutes_in(attempt.stake.detail) or MINUTES[attempt.grade - 1])
    span = f"{minutes // 60} hours" if minutes >= 120 else f"{minutes} minutes"
    span = f"{minutes // DAY} days" if minutes >= 2 * DAY else span
    return Terms(
        f"you {'lose' if attempt.side == 'lose' else 'spend'} {span}",
        lambda t: apply_effects(t, who, Effects(minutes=minutes)),
        costly=attempt.side == "lose" and minutes > 60,
        spent=True,
        sweetens=min(4, 1 + minutes // 60) * WAGE,
    )


def clock(attempt: Try) -> Terms:
    state, who, by = attempt.state, attempt.who, -1 if attempt.side == "win" else 1
    running = [c for c in story_clocks.running(state, who) if not story_clocks.is_full(state, c)]
    triggers = state.content.adventure.triggers.values()
    deadline = any(t.when.after_hours and not state.mark(f"trigger/{t.id}") for t in triggers)
    if not (running or deadline):
        raise cannot("nothing is closing in that could be held up.", "fact: what you put off")
    found = next(iter(matches(attempt.name, running) or running), None)
    name = found.id if found else "deadline"
    if by < 0 and state.mark(f"set-back/{name}") >= MOST_SETBACKS:
        raise cannot("that has been put off as long as it can be.", code="already-done")

    def run(t: Turn) -> None:
        t.set_mark(f"set-back/{name}", t.mark(f"set-back/{name}") - by)
        if found:
            apply_effects(t, who, Effects(tick={name: by}))
        else:
            t.set_mark("reprieve", t.mark("reprieve") - by * REPRIEVE)

    hours = found.hours if found else REPRIEVE // 60
    if by > 0:
        return Terms(f"trouble closes in {hours} hours sooner", run, costly=True, mild=True)
    return Terms(f"you hold trouble off for {hours} more hours", run, [f"{name}/clock"], CEILING)


def promise(attempt: Try) -> Terms:
    """Won, it is their word to you. Put up or lost, it is yours to them."""
    state, who, person = attempt.state, attempt.who, attempt.person()
    if not (text := attempt.stake.detail.rstrip(".")):
        raise cannot("say what is promised.", f"promise {person.name}: what", code="malformed")
    deals.require_room(state, person)
    deal, caps = Deal(id="new", person=person.id, player=who.id), deals.caps_in(text)
    if attempt.side != "win":
        if deals.distrusts(state, person):
            why = f"{the(person.name)} has had your word before, and knows what it is worth."
            raise cannot(why, "pay: something in hand", code="distrusted")
        limit = deals.minutes_in(text)
        due = state.game.minutes + limit if limit else None
        return Terms(
            f'you promise {the(person.name)}: "{text}"',
            costly=attempt.side == "lose",
            party=person,
            sweetens=min(caps // 2, 4 * PROMISE) if caps else PROMISE,
            deal=deal.model_copy(update={"you_owe": (text,), "due": due}),
        )
    if caps > person.caps:
        why = f"{the(person.name)} could never raise more than {person.caps} caps."
        raise cannot(why, f"promise {person.name}: {person.caps} caps", code="purse-empty")
    goods = [i for i in kinds(state, person.stock) if words(i.name) <= words(text)]
    owed = {"they_owe": (text,), "caps": caps, "goods": tuple(Stack(item=i.id) for i in goods)}
    worth = caps + sum(item.caps or UNPRICED for item in goods)
    return Terms(
        f'{the(person.name)} promises you: "{text}"',
        keys=[f"{person.id}/give"] * bool(worth),
        ceiling=AGAINST[person.threat] if person.hostile else CEILING,
        party=person,
        asks=worth,
        cash=caps,
        deal=deal.model_copy(update=owed),
    )


def keep(attempt: Try) -> Terms:
    """For a deed that the engine cannot see done, or to call in what is owed."""
    if noted := _noted_promise(attempt):
        return Terms("the promise is kept", lambda t: _mark_kept(t, noted))
    deal, person = _deal_meant(attempt)
    if owed := sum(map(deals.caps_in, deal.you_owe)):
        why = f"only {owed} caps will settle that."
        raise cannot(why, f"pay {person.name}: {owed} caps")
    if why := next(filter(None, (deals.undone(attempt.state, each) for each in deal.you_owe)), ""):
        raise cannot(why)
    mine = f"you have kept your word to {the(person.name)}"
    text = mine if deal.you_owe else f"{the(person.name)} makes good"
    return Terms(text, lambda t: deals.keep(t, deal))


def break_(attempt: Try) -> Terms:
    deal, person = _deal_meant(attempt)
    if not deal.you_owe:
        return Terms(f"{the(person.name)} owes you nothing", lambda t: deals.close(t, deal, "void"))
    text = f"your word to {the(person.name)} is broken"
    return Terms(text, lambda t: deals.close(t, deal, "broken"), costly=True)


def _noted_promise(attempt: Try) -> Fact | None:
    """One that was only noted, about someone here with whom there is no deal."""
    state, person = attempt.state, attempt.target
    dealt_with = {deal.person for deal in deals.open_deals(state)}
    if not isinstance(person, Character) or person.id in dealt_with:
        return None
    promises = [fact for name in person.facts if (fact := state.get(Fact, name)).promise]
    said = words(attempt.stake.detail)
    return max(promises, key=lambda each: len(said & words(each.text)), default=None)


def _mark_kept(t: Turn, promise: Fact) -> None:
    strike_out(t, promise)
    record(t, f"A promise that was kept: {promise.text}", promise.about)


def _deal_meant(attempt: Try) -> tuple[Deal, Character]:
    """The other party need not be here."""
    state, said = attempt.state, words(f"{attempt.name} {attempt.stake.detail}")
    pairs = [(deal, state.character(deal.person)) for deal in deals.open_deals(state)]

    def fit(pair: tuple[Deal, Character]) -> int:
        deal, person = pair
        terms = words(" ".join((*deal.you_owe, *deal.they_owe)))
        return 10 * len(said & words(f"{person.name} {person.id}")) + len(said & terms)

    best = max(pairs, key=fit, default=None)
    if not best or not (fit(best) or not said):
        nearest = (f"{attempt.stake.effect} {person.name}" for _, person in pairs)
        raise cannot("no such promise stands.", *nearest, "fact: what you did", code="no-deal")
    return best
